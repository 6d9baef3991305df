"""A function's TVMScript, to whose lines its errors point, when it is compiled and when it runs."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property

from tvm.tirx import Stmt

from ...dialects.diagnostics import Diagnostic, Position
from ...dialects.expr import relocating
from ..values.building import at
from .scope import Node, Unsupported, kind_of, nodes_in

_MARKED = re.compile(r"(.*?) *# @(\d+)")

_UNMARKED = ("SeqStmt", "AllocBuffer", "DeclBuffer")
"""These may share a line with another statement, and TVM prints only one mark on a line."""


class Script:
    def __init__(self, function: Node, name: str):
        self._function, self._name = function, name

    @cached_property
    def _printed(self) -> tuple[list[str], dict[Node, int]]:
        """The lines, and each statement's. A mark comes after a statement, or above its body."""
        nodes = nodes_in(
            self._function.body, lambda x: isinstance(x, Stmt) and kind_of(x) not in _UNMARKED
        )
        try:
            text = self._function.script(obj_to_annotate={x: f"@{n}" for n, x in enumerate(nodes)})
        except ValueError:
            text = self._function.script()
        lines, numbers = list[str](), dict[Node, int]()
        for line in text.splitlines():
            if marked := _MARKED.fullmatch(line):
                numbers[nodes[int(marked[2])]] = len(lines) + 1
                lines += filter(None, [marked[1]])
            else:
                lines.append(line)
        return lines, numbers

    @contextmanager
    def at(self, statement: Node) -> Iterator[None]:
        """One that has no line of its own, as in a `grid`, stays at that of the one around it."""
        lines, numbers = self._printed
        if (number := numbers.get(statement)) is None:
            yield
            return
        line = lines[number - 1]
        position = Position(self._name, number, len(line) - len(line.lstrip()) + 1)
        with at(position), relocating(position.to_attribute()):
            yield

    def quoted(self, mistake: Diagnostic) -> Diagnostic:
        if not isinstance(mistake.where, Position):
            return replace(mistake, where=self._name)
        return replace(mistake, source_line=self._printed[0][mistake.where.line - 1])

    def underlined(self, error: Unsupported) -> Diagnostic:
        """TVM draws carets under a node, in a line of their own."""
        lines = self._function.script(obj_to_underline=[error.node]).splitlines()
        lines = lines[lines.index(self._printed[0][0]) :]  # Before that comes a path to the node.
        for number, line in enumerate(lines):
            if set(line) - {" "} == {"^"}:
                position = Position(self._name, number, line.index("^") + 1)
                return Diagnostic(position, str(error), lines[number - 1])
        return Diagnostic(self._name, str(error))
