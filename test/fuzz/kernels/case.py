"""A kernel and its calls as Python text, and the means to run that text."""

import itertools
import linecache
import math
from dataclasses import dataclass
from functools import lru_cache
from types import CodeType, SimpleNamespace
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import as_strided

from .outcome import Outcome

MAIN = "main"

_IMPORTS = """\
import math
from types import SimpleNamespace

import numpy as np
from numpy.lib.stride_tricks import as_strided

from xdsl_tir import frontend as T
"""
_IMPORTED = {"math": math, "SimpleNamespace": SimpleNamespace, "np": np, "as_strided": as_strided}

_file_numbers = itertools.count()


@dataclass(frozen=True)
class Call:
    changes: tuple[str, ...]
    """Statements that change outside names before the call. They hold for later calls too."""
    memory: tuple[tuple[str, str], ...]
    """The name and the expression of each flat array that the arguments are views of."""
    arguments: tuple[str, ...]

    @property
    def expression(self) -> str:
        return f"{MAIN}({', '.join(self.arguments)})"

    def setup(self) -> list[str]:
        return [*self.changes, *(f"{name} = {array}" for name, array in self.memory)]


@dataclass(frozen=True)
class Case:
    seed: int
    source: str
    """A module that defines the outside names, the helpers and the kernel `main`."""
    calls: tuple[Call, ...]

    def script(self) -> str:
        """A program that makes the calls, and prints their results and their memory."""
        lines = [_IMPORTS, self.source]
        for call in self.calls:
            shown = ", ".join([call.expression, *(name for name, _ in call.memory)])
            lines += ["", *call.setup(), f"print({shown})"]
        return "\n".join(lines) + "\n"


def compile_with_source(source: str) -> CodeType:
    """Compiles a module so that `inspect` finds its text, as it finds a notebook's."""
    file = f"<kernel {next(_file_numbers)}>"
    linecache.cache[file] = len(source), None, source.splitlines(keepends=True), file
    return compile(source, file, "exec")


@lru_cache(maxsize=256)
def _expression(text: str) -> CodeType:
    return compile(text, "<call>", "eval")


class Module:
    """A case's source once it has run, with the given meanings for `T` and any other names."""

    def __init__(self, code: CodeType, **names: Any):
        self._names = {"__name__": "fuzzed", **_IMPORTED, **names}
        self._execute(code)

    def _execute(self, code: CodeType | str) -> None:
        with np.errstate(all="ignore"):
            exec(code, self._names)

    def change(self, call: Call) -> None:
        for statement in call.changes:
            self._execute(statement)

    def run(self, call: Call) -> Outcome:
        """Makes a call on fresh memory. Its changes must have been made."""
        with np.errstate(all="ignore"):
            memory = {name: eval(_expression(text), self._names) for name, text in call.memory}
            arguments = [eval(_expression(text), self._names, memory) for text in call.arguments]
            function = self._names[MAIN]
            try:
                return Outcome(function(*arguments), None, memory, arguments)
            except Exception as error:
                return Outcome(None, error, memory)
