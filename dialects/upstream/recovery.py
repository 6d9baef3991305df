"""Error recovery and size limits for the parser, since xDSL's has neither.

This is panic-mode recovery: after a mistake the parser skips to the next statement. A statement
that uses a skipped result is skipped too, silently, so each message is about a mistake of its own.
"""

import re
from collections.abc import Sequence
from typing import Any

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block, Operation, Region, SSAValue
from xdsl.parser import Parser, UnresolvedOperand
from xdsl.traits import IsolatedFromAbove
from xdsl.utils.exceptions import ParseError

from ..diagnostics import CompileError, Diagnostic, position_in
from ..limits import MAX_NESTING, MAX_VECTOR_LANES
from ..source import Source
from .parser import VALUE_NAME, MendedParser
from .unsupported import without_blame

MAX_ERRORS = 100

# Strings and comments are matched whole, so that the braces in them do not count.
_BRACE_OR_NEWLINE = re.compile(r'"(?:[^"\\\n]|\\.)*+"|//[^\n]*|[{}\n]')
_STATEMENT = re.compile(r'[ \t]*(?:%[^=(\n]*=|"?[a-z_]\w*\.[\w.]+|return\b|module\b|[}^]|\Z)')


class GiveUp(BaseException):
    """Ends the parse. The reason is already among the errors.

    It is not an `Exception`, so that the recovery of the enclosing statements lets it pass.
    """


class _UsesSkippedValue(Exception):
    """Abandons a statement that uses the result of a skipped one."""


class RecoveringParser(MendedParser):
    """Parses a `Source`, and appends each mistake to `errors` instead of raising it."""

    def __init__(self, context: Context, source: Source, errors: list[Diagnostic]):
        super().__init__(context, source)
        self._errors = errors
        self._depth = 0
        self._skipped_values: set[str] = set()
        self._first_use: dict[str, int] = {}

    def parse_file(self, implicit_module: bool) -> ModuleOp:
        """Returns the module without the statements that were skipped, or raises `GiveUp`."""
        module = ModuleOp([])
        if self.pos < len(self._source.text) or not implicit_module:
            try:
                module = self.parse_module(implicit_module)
            except ParseError as error:
                if self.forward_ssa_references and self.pos >= len(self._source.text):
                    self._report_undefined(since=0)
                elif not self._errors:
                    self._report(error.span.start, _describe_top_level(error))
                raise GiveUp from None
            except Exception as error:
                self._report(self.pos, _describe_crash(error))
                raise GiveUp from None
        if position_in(module.location) is None:
            module.location = self._source.position(0).to_attribute()
        return module

    def _report(self, offset: int, message: str) -> None:
        self._errors.append(Diagnostic(self._source.position(offset), " ".join(message.split())))
        if len(self._errors) >= MAX_ERRORS:
            raise GiveUp

    def _report_undefined(self, since: int) -> None:
        """Reports each value that is still undefined, and was first used from offset `since` on."""
        for name in list(self.forward_ssa_references):
            if (offset := self._first_use[name]) >= since:
                del self.forward_ssa_references[name]
                if name not in self._skipped_values:
                    self._report(offset, f"%{name} is not defined here")

    def parse_optional_operation(self) -> Operation | None:
        """Returns the next op that has no mistake, after reporting and skipping those that do."""
        while True:
            start, open_dialects = self.pos, len(self._parser_state.dialect_stack)
            try:
                return super().parse_optional_operation()
            except _UsesSkippedValue:
                pass
            except ParseError as error:
                message = without_blame(error.msg, self._source.text, self._name_offset(start))
                self._report(error.span.start, message)
            except Exception as error:
                self._report(self._name_offset(start), _describe_crash(error))
            del self._parser_state.dialect_stack[open_dialects:]
            self._skip_statement(start)

    def _skip_statement(self, start: int) -> None:
        """Resumes at the next line that starts a statement, or at the end of the region."""
        text, depth = self._source.text, 0
        results = text[start : self._name_offset(start)]
        self._skipped_values.update(name[1:] for name in re.findall(VALUE_NAME, results))
        for match in _BRACE_OR_NEWLINE.finditer(text, start):
            if match[0] == "{":
                depth += 1
            elif match[0] == "}":
                depth -= 1
            ends_here = depth == 0 and match[0] == "\n" and _STATEMENT.match(text, match.end())
            if ends_here or depth < 0:
                if match.start() <= start:
                    break
                self._resume_from(match.start())
                return
        raise GiveUp

    def parse_operation(self) -> Operation:
        """Reports a function's undefined values where it ends, rather than where the file does."""
        start = self.pos
        op = super().parse_operation()
        if self.forward_ssa_references and op.regions and _is_isolated(op):
            self._report_undefined(since=start)
        return op

    def resolve_operand(self, operand: UnresolvedOperand, type: Any) -> SSAValue[Any]:
        """Notes where a value that is not yet defined is first used."""
        name = operand.operand_name
        if name not in self.ssa_values:
            if name in self._skipped_values:
                raise _UsesSkippedValue
            if name not in self.forward_ssa_references:
                self._first_use[name] = operand.span.start
        return super().resolve_operand(operand, type)

    def _parse_block(self) -> Block:
        """Says what is wrong with a stray token in a region, which xDSL takes for a bad label."""
        token = self._current_token.text
        if not token.startswith("^"):
            found = repr(token[:20]) if token else "the end"
            self.raise_error(f"expected an operation or '}}', got {found}")
        return super()._parse_block()

    def parse_optional_region(
        self, arguments: Sequence[Parser.Argument] | None = None
    ) -> Region | None:
        """Refuses deep nesting before it overflows Python's stack."""
        # An explicit module takes one more level than the limit. The verifier's check is exact.
        if self._depth > MAX_NESTING + 1:
            self._report(self.pos, f"regions are nested deeper than the limit of {MAX_NESTING}")
            raise GiveUp
        self._depth += 1
        try:
            return super().parse_optional_region(arguments)
        finally:
            self._depth -= 1

    def _parse_vector_attrs(self) -> Any:
        """Refuses a vector type with too many lanes."""
        start = self.pos
        type = super()._parse_vector_attrs()
        if type.element_count() > MAX_VECTOR_LANES:
            self.raise_error(f"{type} is past the limit of {MAX_VECTOR_LANES} lanes", start)
        return type


def _is_isolated(op: Operation) -> bool:
    return op.has_trait(IsolatedFromAbove, value_if_unregistered=False)


def _describe_top_level(error: ParseError) -> str:
    if error.msg == "Could not parse entire input!":
        return f"expected an operation, got {error.span.text[:20]!r}"
    return without_blame(error.msg)


def _describe_crash(error: Exception) -> str:
    """Returns a message for bad text that xDSL let reach a constructor or an assertion."""
    if isinstance(error, CompileError):  # From a plug-in that cannot be loaded.
        return error.diagnostics[0].message
    if isinstance(error, RecursionError):
        return "a type or an attribute is nested too deeply"
    return str(error).split("\n\n")[0] or "this operation is malformed"
