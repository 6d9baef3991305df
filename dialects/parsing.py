"""Text to IR. This is xDSL's parser, with locations, limits, and more than one error.

After a mistake it skips to the next statement. Whatever uses a skipped result is skipped
too, in silence, so each message is about a mistake of its own.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from xdsl.context import Context
from xdsl.dialects import get_all_dialects
from xdsl.dialects.builtin import FileLineColLoc, FloatAttr, LocationAttr, ModuleOp
from xdsl.ir import Block, Dialect, Operation, Region, SSAValue
from xdsl.parser import Parser, ParserState, UnresolvedOperand
from xdsl.traits import IsolatedFromAbove
from xdsl.utils.exceptions import ParseError
from xdsl.utils.lexer import Input

from ..support.recursion import raised_recursion_limit
from . import literals, tir, upstream
from .dense import parse_dense
from .diagnostics import CompileError, Diagnostic, position_in
from .limits import MAX_CONSTANT_ELEMENTS, MAX_LANES, MAX_NESTING
from .scalars import BY_TYPE
from .source import Source
from .types import constraints_deferred
from .upstream.lexer import Lexer
from .verifier import find_mistakes, find_mistakes_in_fragment

__all__ = ["make_context", "parse"]

MAX_ERRORS = 100

_VALUE_NAME = r"%[\w$.-]+"
_HEX_NUMBER = re.compile(r"-?0x[0-9A-Fa-f]+")
_GAP = r"(?:\s|//[^\n]*)*+"
_RESULTS = re.compile(rf"(?:{_VALUE_NAME}(?::\d+)?{_GAP}[,=]{_GAP})*+")
_SKIPPED = re.compile(r'"(?:[^"\\\n]|\\.)*+"|//[^\n]*|[{}\n]')
_LOCATION_ALIAS = re.compile(r"^[ \t]*(#[\w$.-]+)[ \t]*=[ \t]*(?=loc\()", re.MULTILINE)
_STATEMENT = re.compile(r'[ \t]*(?:%[^=(\n]*=|"?[a-z_]\w*\.[\w.]+|return\b|module\b|[}^]|\Z)')


def _llvm_dialect() -> Dialect:
    from .upstream.llvm import LLVM

    return LLVM


def _nvvm_dialect() -> Dialect:
    from .upstream.nvvm import NVVM

    return NVVM


OWN_DIALECTS = {"tir": lambda: tir.Tir, "llvm": _llvm_dialect, "nvvm": _nvvm_dialect}


def make_context(allow_unregistered: bool = False) -> Context:
    """A context with tir and each of xDSL's dialects, which load when first used."""
    context = Context(allow_unregistered=allow_unregistered)
    for name, factory in (get_all_dialects() | OWN_DIALECTS).items():
        context.register_dialect(name, factory)
    return context


def parse(
    source: Source | str,
    context: Context | None = None,
    *,
    verify: bool = True,
    implicit_module: bool = True,
) -> ModuleOp:
    """The module that `source` spells, or a `CompileError` with all of its mistakes."""
    source = source if isinstance(source, Source) else Source(source)
    errors: list[Diagnostic] = []
    with source.quoted_in_errors(), raised_recursion_limit():
        try:
            with constraints_deferred():
                parser = _Parser(context or make_context(), source, errors)
                module = parser.parse_file(implicit_module)
        except ParseError as error:  # The lexer's, at a place that nothing can be resumed from.
            errors.append(Diagnostic(source.position(error.span.start), error.msg))
        except _GiveUp:
            pass
        else:
            if verify:
                errors += find_mistakes_in_fragment(module) if errors else find_mistakes(module)
            if not errors:
                return module
        in_order = sorted(errors, key=lambda e: e.where if isinstance(e.where, tuple) else ())
        raise CompileError(*dict.fromkeys(in_order))


class _GiveUp(BaseException):
    """Ends the parse. The reason is already among the errors."""


class _UsesSkippedValue(Exception):
    pass


class _Scope(dict[str, tuple[SSAValue, ...]]):
    """The values in scope. xDSL copies them for each region, which is quadratic; we pop them."""

    def copy(self) -> "_Scope":
        return self


@dataclass
class _CustomForm:
    """Stands for an op's class while xDSL parses its custom form."""

    op: type[Operation]
    syntax: upstream.Syntax | None
    stock: type[Operation] | None

    def dialect_name(self) -> str:
        return self.op.dialect_name()

    def parse(self, parser: Parser) -> Operation:
        parsed = self.syntax(parser, self.op) if self.syntax else self.op.parse(parser)
        return upstream.settle(parsed, self.stock)


class _Parser(Parser):
    def __init__(self, context: Context, source: Source, errors: list[Diagnostic]):
        super().__init__(context, "")
        self._parser_state = ParserState(Lexer(Input(source.text, source.name)))
        self.ssa_values = _Scope()
        self._source, self._errors = source, errors
        self._depth = self._statement = 0
        self._skipped_values: set[str] = set()
        self._first_use: dict[str, int] = {}
        self._locations: dict[str, LocationAttr | None] = {}

    def parse_file(self, implicit_module: bool) -> ModuleOp:
        module = ModuleOp([])
        if self.pos < len(self._source.text) or not implicit_module:
            try:
                module = self.parse_module(implicit_module)
            except ParseError as error:
                if self.forward_ssa_references and self.pos >= len(self._source.text):
                    self._report_undefined(since=0)
                elif not self._errors:
                    self._report(error.span.start, self._reword(error))
                raise _GiveUp from None
            except Exception as error:
                self._report(self.pos, _describe(error))
                raise _GiveUp from None
        if position_in(module.location) is None:
            module.location = self._source.position(0).to_attribute()
        return module

    def _reword(self, error: ParseError) -> str:
        if error.msg == "Could not parse entire input!":
            return f"expected an operation, got {error.span.text[:20]!r}"
        return error.msg

    def _report(self, offset: int, message: str) -> None:
        self._errors.append(Diagnostic(self._source.position(offset), " ".join(message.split())))
        if len(self._errors) >= MAX_ERRORS:
            raise _GiveUp

    def _report_undefined(self, since: int) -> None:
        for name in list(self.forward_ssa_references):
            if (offset := self._first_use[name]) >= since:
                del self.forward_ssa_references[name]
                if name not in self._skipped_values:
                    self._report(offset, f"%{name} is not defined here")

    def parse_optional_operation(self) -> Operation | None:
        while True:
            start, dialects = self.pos, len(self._parser_state.dialect_stack)
            try:
                return super().parse_optional_operation()
            except _UsesSkippedValue:
                pass
            except ParseError as error:
                self._report(error.span.start, error.msg)
            except Exception as error:
                self._report(self._name_offset(start), _describe(error))
            del self._parser_state.dialect_stack[dialects:]
            self._skip_statement(start)

    def _name_offset(self, start: int) -> int:
        """Where the op's name stands in the statement at `start`."""
        match = _RESULTS.match(self._source.text, start)
        return match.end() if match else start

    def _skip_statement(self, start: int) -> None:
        text, depth = self._source.text, 0
        results = text[start : self._name_offset(start)]
        self._skipped_values.update(name[1:] for name in re.findall(_VALUE_NAME, results))
        for match in _SKIPPED.finditer(text, start):
            depth += {"{": 1, "}": -1}.get(match[0], 0)
            ends_here = depth == 0 and match[0] == "\n" and _STATEMENT.match(text, match.end())
            if ends_here or depth < 0:
                if match.start() <= start:
                    break
                self._resume_from(match.start())
                return
        raise _GiveUp

    def parse_operation(self) -> Operation:
        start = self._statement = self.pos
        op = super().parse_operation()
        if position_in(op.location) is None:
            op.location = self._source.position(self._name_offset(start)).to_attribute()
        if self.forward_ssa_references and op.regions and _is_isolated(op):
            self._report_undefined(since=start)
        return op

    def _get_op_by_name(self, name: str) -> Any:
        start, (ours, syntax) = self._name_offset(self._statement), upstream.extension(name)
        try:
            op = ours or super()._get_op_by_name(name)
        except ParseError as error:  # It points at the token after the name.
            self.raise_error(error.msg, start)
        if (ours or syntax) and op.name == name and not self._source.text.startswith('"', start):
            return _CustomForm(op, syntax, self._stock(op))
        return op

    def _stock(self, op: type[Operation]) -> type[Operation] | None:
        """xDSL's class for an op that we define too."""
        found = self.ctx.get_optional_op(op.name) if upstream.extension(op.name)[0] else None
        return found if found and found.name == op.name else None

    def _parse_generic_operation(self, op_type: type[Operation]) -> Operation:
        return upstream.settle(super()._parse_generic_operation(op_type), self._stock(op_type))

    def _parse_extended_type_or_attribute(self, attr_or_dialect_name: str, is_type: Any) -> Any:
        if not is_type and (ours := upstream.attribute(attr_or_dialect_name)):
            return ours(ours.parse_parameter(self))
        return super()._parse_extended_type_or_attribute(attr_or_dialect_name, is_type)

    @cached_property
    def _location_aliases(self) -> dict[str, int]:
        return {match[1]: match.end() for match in _LOCATION_ALIAS.finditer(self._source.text)}

    def _parse_location(self) -> LocationAttr:
        """MLIR defines most aliases of locations at the end of the file, and writes ranges."""
        start, alias = self.pos, self._current_token.text
        if alias.startswith("#") and alias in self._location_aliases:
            if alias not in self._locations:
                self._locations[alias] = None
                self._resume_from(self._location_aliases[alias])
                self._locations[alias] = self.parse_optional_location()
            self._resume_from(start + len(alias))
            if (location := self._locations[alias]) is None:
                self.raise_error(f"{alias} has no valid definition", start)
            return location
        location = super()._parse_location()
        if isinstance(location, FileLineColLoc) and self.parse_optional_keyword("to"):
            self.parse_optional_integer()
            self.parse_punctuation(":")
            self.parse_integer()
        return location

    def parse_optional_argument(self, expect_type: Any = True) -> Any:
        argument = super().parse_optional_argument(expect_type)
        if argument is not None and not expect_type:
            self.parse_optional_location()  # As in `affine.for %i loc(...) = 0`.
        return argument

    def _parse_vector_attrs(self) -> Any:
        start, type = self.pos, super()._parse_vector_attrs()
        if type.element_count() > MAX_LANES:
            self.raise_error(f"{type} is past the limit of {MAX_LANES} lanes", start)
        return type

    def _parse_dense_literal_type(self) -> Any:
        start, type = self.pos, super()._parse_dense_literal_type()
        if math.prod(type.get_shape()) > MAX_CONSTANT_ELEMENTS:
            self.raise_error(f"{type} is past the limit of {MAX_CONSTANT_ELEMENTS} elements", start)
        return type

    def resolve_operand(self, operand: UnresolvedOperand, type: Any) -> SSAValue[Any]:
        name = operand.operand_name
        if name not in self.ssa_values:
            if name in self._skipped_values:
                raise _UsesSkippedValue
            if name not in self.forward_ssa_references:
                self._first_use[name] = operand.span.start
        return super().resolve_operand(operand, type)

    def parse_optional_region(
        self, arguments: Sequence[Parser.Argument] | None = None
    ) -> Region | None:
        # One more than the limit, for a module that is written out. The verifier is exact.
        if self._depth > MAX_NESTING + 1:
            self._report(self.pos, f"regions are nested deeper than the limit of {MAX_NESTING}")
            raise _GiveUp
        in_scope, blocks = len(self.ssa_values), (self.blocks, self.forward_block_references)
        self._depth += 1
        try:
            return super().parse_optional_region(arguments)
        finally:
            self._depth -= 1
            self.blocks, self.forward_block_references = blocks
            while len(self.ssa_values) > in_scope:
                self.ssa_values.popitem()

    def _parse_block(self) -> Block:
        if not self._current_token.text.startswith("^"):
            found = repr(self._current_token.text[:20]) if self._current_token.text else "the end"
            self.raise_error(f"expected an operation or '}}', got {found}")
        return super()._parse_block()

    def parse_dense_int_or_fp_elements_attr(self, type: Any) -> Any:
        return parse_dense(self, type)

    def parse_optional_builtin_int_or_float_attr(self) -> Any:
        """xDSL changes the bits of a NaN, and takes negative hex for the value of a float."""
        start, attribute = self.pos, super().parse_optional_builtin_int_or_float_attr()
        scalar = BY_TYPE.get(attribute.type) if isinstance(attribute, FloatAttr) else None
        if scalar is None or (bits := _HEX_NUMBER.match(self._source.text, start)) is None:
            return attribute
        try:
            return literals.attribute_of(literals.read(bits[0], scalar), scalar.type)
        except ValueError as error:
            self.raise_error(str(error), start)


def _is_isolated(op: Operation) -> bool:
    return op.has_trait(IsolatedFromAbove, value_if_unregistered=False)


def _describe(error: Exception) -> str:
    """Many of xDSL's parsers let bad text reach a constructor or an assertion."""
    if isinstance(error, RecursionError):
        return "a type or an attribute is nested too deeply"
    return str(error).split("\n\n")[0] or "this operation is malformed"
