"""xDSL's parser, mended so that it reads what MLIR 22 writes and records where each op stands.

Several of the methods that it overrides are private, which is why the project pins xDSL to one
minor version.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, cast

from xdsl.context import Context
from xdsl.dialects.builtin import FileLineColLoc, FloatAttr, LocationAttr
from xdsl.ir import Attribute, Operation, Region, SSAValue
from xdsl.parser import Parser, ParserState
from xdsl.utils.exceptions import ParseError
from xdsl.utils.lexer import Input

from .. import literals
from ..diagnostics import position_in
from ..scalars import BY_TYPE
from ..source import Source
from .builtin_types import BuiltinTypeParser
from .extensions import SOURCE_DIALECTS, Syntax, extension_for, prefer_stock_class
from .lexer import Lexer
from .resources import ResourceParser

VALUE_NAME = r"%[\w$.-]+"

_GAP = r"(?:\s|//[^\n]*)*+"
_RESULTS = re.compile(rf"(?:{VALUE_NAME}(?::\d+)?{_GAP}[,=]{_GAP})*+")
_HEX_NUMBER = re.compile(r"-?0x[0-9A-Fa-f]+")
_LOCATION_ALIAS = re.compile(r"^[ \t]*(#[\w$.-]+)[ \t]*=[ \t]*(?=loc\()", re.MULTILINE)

_UNPREFIXED = ("call_indirect", "constant")
"""Our ops of `func`, whose prefix MLIR leaves out inside a function."""


class _Scope(dict[str, tuple[SSAValue, ...]]):
    """The values in scope, by name.

    xDSL copies them on entry to each region, which takes quadratic time. This scope is shared
    instead, and the parser pops a region's values when it leaves the region.
    """

    def copy(self) -> "_Scope":
        return self


@dataclass
class _WithOurAttributes:
    """A view of a context, in which our attributes are found before the context's own."""

    context: Context

    def get_optional_attr(self, name: str) -> type[Attribute] | None:
        return extension_for(name).attributes.get(name) or self.context.get_optional_attr(name)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.context, name)


@dataclass
class _CustomForm:
    """Stands for an op's class while xDSL parses its custom form, so as to supply our syntax."""

    op: type[Operation]
    syntax: Syntax | None
    stock: type[Operation] | None

    def dialect_name(self) -> str:
        return self.op.dialect_name()

    def parse(self, parser: Parser) -> Operation:
        parsed = self.syntax(parser, self.op) if self.syntax else self.op.parse(parser)
        return prefer_stock_class(parsed, self.stock)


class MendedParser(BuiltinTypeParser, ResourceParser):
    """Parses a `Source`, and raises a `ParseError` at the first mistake, as xDSL's parser does."""

    def __init__(self, context: Context, source: Source):
        super().__init__(cast(Context, _WithOurAttributes(context)), "")
        self._parser_state = ParserState(Lexer(Input(source.text, source.name)))
        self.ssa_values = _Scope()
        self._source = source
        self._statement_start = 0
        self._locations: dict[str, LocationAttr | None] = {}

    def parse_operation(self) -> Operation:
        """Gives an op that names no place in a file the position of its own name."""
        start = self._statement_start = self.pos
        op = super().parse_operation()
        if position_in(op.location) is None:
            op.location = self._source.position(self._name_offset(start)).to_attribute()
        return op

    def _name_offset(self, start: int) -> int:
        """Returns the offset of the op's name in the statement that begins at `start`."""
        match = _RESULTS.match(self._source.text, start)
        return match.end() if match else start

    def _get_op_by_name(self, name: str) -> Any:
        """Prefers our class and our syntax for the op, where we have them."""
        start = self._name_offset(self._statement_start)
        if name in _UNPREFIXED and "func" in self._parser_state.dialect_stack:
            name = f"func.{name}"
        extension = extension_for(name)
        ours, syntax = extension.ops.get(name), extension.syntax.get(name)
        try:
            op = ours or super()._get_op_by_name(name)
        except ParseError as error:  # xDSL points at the token after the name.
            self.raise_error(error.msg, start)
        is_generic = self._source.text.startswith('"', start)
        if (ours or syntax) and op.name == name and not is_generic:
            return _CustomForm(op, syntax, self._stock_class(op))
        return op

    def _stock_class(self, op: type[Operation]) -> type[Operation] | None:
        """Returns the context's class for an op that we define too, if that may be preferred."""
        if op.dialect_name() not in SOURCE_DIALECTS or op.name not in extension_for(op.name).ops:
            return None
        stock = self.ctx.get_optional_op(op.name)
        return stock if stock is not None and stock.name == op.name else None

    def _parse_generic_operation(self, op_type: type[Operation]) -> Operation:
        """Accepts the properties that xDSL refuses, and prefers xDSL's class where it will do."""
        op = super()._parse_generic_operation(op_type)
        return prefer_stock_class(op, self._stock_class(op_type))

    def parse_optional_region(
        self, arguments: Sequence[Parser.Argument] | None = None
    ) -> Region | None:
        """Takes the region's values and blocks out of scope afterwards, even after a mistake."""
        values_in_scope = len(self.ssa_values)
        blocks, forward_references = self.blocks, self.forward_block_references
        try:
            return super().parse_optional_region(arguments)
        finally:
            self.blocks, self.forward_block_references = blocks, forward_references
            while len(self.ssa_values) > values_in_scope:
                self.ssa_values.popitem()

    def _parse_location(self) -> LocationAttr:
        """Also reads a range of columns, and an alias that is defined later in the file."""
        if self._current_token.text in self._location_aliases:
            return self._parse_location_alias()
        location = super()._parse_location()
        if isinstance(location, FileLineColLoc) and self.parse_optional_keyword("to"):
            self.parse_optional_integer()
            self.parse_punctuation(":")
            self.parse_integer()
        return location

    @cached_property
    def _location_aliases(self) -> dict[str, int]:
        """Maps each alias of a location to the offset of its definition."""
        return {match[1]: match.end() for match in _LOCATION_ALIAS.finditer(self._source.text)}

    def _parse_location_alias(self) -> LocationAttr:
        start, alias = self.pos, self._current_token.text
        if alias not in self._locations:
            self._locations[alias] = None  # This stops a definition that refers to itself.
            self._resume_from(self._location_aliases[alias])
            self._locations[alias] = self.parse_optional_location()
        self._resume_from(start + len(alias))
        if (location := self._locations[alias]) is None:
            self.raise_error(f"{alias} has no valid definition", start)
        return location

    def parse_optional_argument(self, expect_type: Any = True) -> Any:
        """Skips the location of an argument with no type, as in `affine.for %i loc(...) = 0`."""
        argument = super().parse_optional_argument(expect_type)
        if argument is not None and not expect_type:
            self.parse_optional_location()
        return argument

    def parse_optional_builtin_int_or_float_attr(self) -> Any:
        """Keeps the bits of a NaN, and refuses negative hex, which xDSL takes for a value."""
        start = self.pos
        attribute = super().parse_optional_builtin_int_or_float_attr()
        scalar = BY_TYPE.get(attribute.type) if isinstance(attribute, FloatAttr) else None
        if scalar is None or (bits := _HEX_NUMBER.match(self._source.text, start)) is None:
            return attribute
        try:
            return literals.attribute_of(literals.read(bits[0], scalar), scalar.type)
        except ValueError as error:
            self.raise_error(str(error), start)
