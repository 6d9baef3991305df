"""A kernel is compiled from the text that its function was compiled from, or is refused."""

import doctest
import importlib
import linecache
import os
import subprocess
import sys

import pytest

from xdsl_tir import frontend as T
from xdsl_tir.runtime import CompileError

TWO_FUNCTIONS = "def f(x):\n    return x + 1\ndef g(x):\n    return x * 100\n"


@pytest.fixture
def file(tmp_path):
    return tmp_path / "edited_module.py"


@pytest.fixture
def load(file, monkeypatch):
    """Imports a text as a module, or reloads that."""
    monkeypatch.syspath_prepend(file.parent)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def load(text):
        file.write_bytes(text if isinstance(text, bytes) else text.encode())
        importlib.invalidate_caches()
        known = sys.modules.get(file.stem)
        return importlib.reload(known) if known else importlib.import_module(file.stem)

    yield load
    sys.modules.pop(file.stem, None)


def test_lines_are_added_above_the_function(load, file):
    module = load(TWO_FUNCTIONS)
    file.write_text("# One\n# Two\n" + TWO_FUNCTIONS)
    assert (T.kernel(module.f)(5), T.kernel(module.g)(5)) == (6, 500)


@pytest.mark.parametrize(
    "edited", ["x + 2", "x - 1", "x + 1.0", "x + True", "1 + x", "y + 1", "x + (", "x\n    x + 1"]
)
def test_a_function_that_has_been_edited_is_refused(load, file, edited):
    module = load(TWO_FUNCTIONS)
    file.write_text(TWO_FUNCTIONS.replace("x + 1", edited))
    with pytest.raises(CompileError, match=r"module.py:1:1: error: the text of f does not compile"):
        T.kernel(module.f)


def test_an_edit_inside_a_lambda_is_refused(load, file):
    module = load(text := "def f(x):\n    return (lambda: 0.0)()\n")
    file.write_text(text.replace("0.0", "-0.0"))
    with pytest.raises(CompileError, match="does not compile"):
        T.kernel(module.f)


def test_a_reload_that_leaves_the_size_and_the_time_of_the_file_as_they_were(load, file):
    old, status = load(TWO_FUNCTIONS).f, file.stat()
    assert linecache.getline(str(file), 2) == "    return x + 1\n"
    new = load(TWO_FUNCTIONS.replace("+ 1", "+ 2")).f
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert (T.kernel(new)(0), T.kernel(old)(0)) == (2, 1)


def test_a_kernel_keeps_its_text_once_it_is_made(load, file):
    f = T.kernel(load("def f(x):\n    return x.nothing\n").f)
    file.write_text("\nsomething = 'else'\n")
    linecache.clearcache()
    with pytest.raises(CompileError, match=r"return x\.nothing"):
        f(1)


TEXTS = {
    "future": "from __future__ import annotations\ndef f(x: Unknown) -> Other:\n    return x + 1",
    "imported": "import math\ndef f(x):\n    return math.floor(x + 1.5)\n",
    "closure": "def make(k):\n  def f(x):\n    return x + k\n  return f\nf = make(1)\n",
    "decorated": "def same(f): return f\n@same\n\n@(\n  same\n)\ndef f(x): return x + 1\n",
    "margin": 'if 1:\n\tdef f(x):\n\t\t"""a\nb"""\n# c\n\t\treturn (x +\n1)\n',
    "latin-1": "# coding: latin-1\ndef f(x):\n    é = len('é'); return x + é\n".encode("latin-1"),
    "bom": "\ufeffdef f(x):\n    return x + 1\n",
    "crlf": "def f(x):\r\n    '''a\r\n    b'''\r\n    return x + \\\r\n 1\r\n",
    "form feed": "\f\n# \f \u2028\ndef f(x):\n\f    return x + len('\f')\n",
    "twice": "def f(x): return x + 1\nfirst = f\ndef f(x): return x + 2\nf = first\n",
    "nan": "def f(x):\n    return x + (1e999 * 0 != 0)\n",
    "private": "class _C:\n  def f(__x):\n    return __x + __k\n_C__k, __k, f = 1, 2, _C.f\n",
    "renamed": "def g(x):\n    return x + 1\nf = g\nf.__name__ = f.__qualname__ = 'other'\n",
}


@pytest.mark.parametrize("text", TEXTS.values(), ids=TEXTS)
def test_unusual_text_is_accepted(load, text):
    assert T.kernel(load(text).f)(5) == 6


def test_an_assert_that_pytest_has_rewritten():
    @T.kernel
    def f(x):
        assert x > 0, "not positive"
        return x

    assert "@pytest_ar" in f.__wrapped__.__code__.co_names
    with pytest.raises(AssertionError, match="not positive"):
        f(0)


def test_a_notebook_compiles_each_statement_alone(monkeypatch):
    cell = "import math\n\ndef f(x):\n    return math.floor(x)\n\nawait something\n"
    monkeypatch.setitem(linecache.cache, "<cell>", (0, None, cell.splitlines(True), "<cell>"))
    names = {"math": importlib.import_module("math")}
    exec(compile("\n\ndef f(x):\n    return math.floor(x)\n", "<cell>", "exec"), names)
    assert T.kernel(names["f"])(2.5) == 2


def test_a_doctest():
    text = ">>> @T.kernel\n... def f(x):\n...     return x + 1\n>>> f(1)\n2\n"
    example = doctest.DocTestParser().get_doctest(text, {"T": T}, "example", None, 0)
    assert tuple(doctest.DocTestRunner().run(example)) == (0, 2)


def test_python_without_asserts_or_docstrings(file):
    file.write_text(
        "from xdsl_tir import frontend as T\n"
        "@T.kernel\ndef f(x):\n    'Text.'\n    assert x\n    return x + __debug__\n"
        "print(f(0))\n"
    )
    done = subprocess.run([sys.executable, "-OO", file], capture_output=True, text=True)
    assert done.stdout == "0\n", done.stderr
