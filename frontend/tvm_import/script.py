"""Prints a function as TVMScript, so that compile-time and run-time errors can point to lines."""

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
"""The statements that get no mark: they may share a line, and TVM prints one mark to a line."""


class Script:
    """The TVMScript of one function, which is printed when a line is first needed."""

    def __init__(self, function: Node, name: str):
        self._function, self._name = function, name

    @cached_property
    def _printed(self) -> tuple[list[str], dict[Node, int]]:
        """The lines of the script, and the number of each statement's line.

        The numbers come from having TVM print a comment, the mark, after each statement or above
        its body. The marks are then taken out again.
        """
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
                if code := marked[1]:
                    lines.append(code)
            else:
                lines.append(line)
        return lines, numbers

    @contextmanager
    def at(self, statement: Node) -> Iterator[None]:
        """Gives the ops that are emitted inside the location of `statement`.

        A statement with no line of its own, as in a `grid`, keeps the location of the one around
        it.
        """
        lines, numbers = self._printed
        if (number := numbers.get(statement)) is None:
            yield
            return
        line = lines[number - 1]
        position = Position(self._name, number, len(line) - len(line.lstrip()) + 1)
        with at(position), relocating(position.to_attribute()):
            yield

    def quoted(self, mistake: Diagnostic) -> Diagnostic:
        """Returns `mistake` with the line of the script that it points to."""
        if not isinstance(mistake.where, Position):
            return replace(mistake, where=self._name)
        return replace(mistake, source_line=self._printed[0][mistake.where.line - 1])

    def underlined(self, error: Unsupported) -> Diagnostic:
        """Returns the diagnostic for `error`, placed where TVM draws carets under its node."""
        lines = self._function.script(obj_to_underline=[error.node]).splitlines()
        lines = lines[lines.index(self._printed[0][0]) :]  # Before that comes a path to the node.
        for number, line in enumerate(lines):
            if set(line) - {" "} == {"^"}:
                position = Position(self._name, number, line.index("^") + 1)
                return Diagnostic(position, str(error), lines[number - 1])
        return Diagnostic(self._name, str(error))
