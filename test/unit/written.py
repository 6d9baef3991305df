"""Kernels from text, for tests that vary a kernel's source."""

import itertools
import linecache
import math
import textwrap
import warnings

import numpy as np

from xdsl_tir import frontend as T

_cells = itertools.count()


def function_of(parameters, body, **names):
    """The function `f`, as a notebook would hold it. A body with no `return` is an expression."""
    body = textwrap.dedent(body).strip() if "return" in body or "\n" in body else f"return {body}"
    text, file = (
        f"def f({parameters}):\n{textwrap.indent(body, '    ')}\n",
        f"<cell {next(_cells)}>",
    )
    linecache.cache[file] = (len(text), None, text.splitlines(True), file)
    exec(compile(text, file, "exec"), names := {"math": math, "np": np, "T": T} | names)
    return names["f"]


def kernel_of(parameters, body, **names):
    return T.kernel(function_of(parameters, body, **names))


def plain(x):
    """A result in Python's own types, which compare exactly."""
    if isinstance(x, tuple | list):
        return type(x)(map(plain, x))
    return x.tolist() if isinstance(x, np.ndarray | np.generic) else x


def outcome(function, *arguments):
    """What a call gives and leaves in its arrays, or else the class of what it raises."""
    copies = [x.copy() if isinstance(x, np.ndarray) else x for x in arguments]
    try:
        with warnings.catch_warnings(action="ignore"):
            return plain((function(*copies), copies))
    except (ArithmeticError, ValueError, TypeError, IndexError) as error:
        return next(kind for kind in type(error).__mro__ if kind.__module__ == "builtins")


def assert_as_in_python(parameters, body, *calls, **names):
    kernel = kernel_of(parameters, body, **names)
    for arguments in calls:
        ours, theirs = outcome(kernel, *arguments), outcome(kernel.__wrapped__, *arguments)
        assert ours == theirs or str(ours) == str(theirs), (body, arguments, ours, theirs)
