"""The data beside a module, which `dense_resource` attributes name.

    %w = arith.constant dense_resource<w> : tensor<2xf32>
    {-# dialect_resources: {builtin: {w: "0x040000000000803F00000040"}} #-}

Each such attribute becomes an ordinary dense one. xDSL keeps the digits as a string, in a table
that all the contexts of a process share.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any

from xdsl.dialects.builtin import DenseIntOrFPElementsAttr, UnregisteredAttr
from xdsl.parser import Parser
from xdsl.utils.mlir_lexer import MLIRTokenKind

from ..abridged import ELLIPSIS
from ..source import Source
from .dense import HexString, from_resource, parse_dense, parse_dense_type, read_hex

_ELIDED = "__elided__"

_ALIGNMENT_BYTES = 4

# Strings and comments are matched whole, so that a section's opening in them does not count.
_SECTION = re.compile(r'"(?:[^"\\\n]|\\.)*+"|//[^\n]*|\{-#')


class ResourceParser(Parser):
    """Reads dense attributes from a `Source`, whose long hex strings are already decoded."""

    _source: Source

    def parse_elements(self, type: Any) -> DenseIntOrFPElementsAttr:
        """Parses `dense<...>` or `dense_resource<...>` with no type after it."""
        if self.parse_optional_keyword("dense_resource"):
            return self._parse_resource_use(type)
        self.parse_keyword("dense")
        return self.parse_dense_int_or_fp_elements_attr(type)

    def parse_dense_int_or_fp_elements_attr(self, type: Any) -> Any:
        return parse_dense(self, self._parse_optional_hex, type)

    def _parse_builtin_dense_resource_attr(self) -> Any:
        return self._parse_resource_use(None)

    def _parse_resource_use(self, type: Any) -> DenseIntOrFPElementsAttr:
        with self.in_angle_brackets():
            start, name = self.pos, self.parse_identifier_or_str_literal(" for a resource")
        if type is None:
            self.parse_punctuation(":", " in dense_resource attribute")
            type = parse_dense_type(self)
        if name not in self._resources:
            self.raise_error(_describe_missing(name), start)
        try:
            self._resources[name] = data = bytes(self._resources[name])  # Its uses share this.
            return from_resource(data, type)
        except ValueError as error:
            self.raise_error(f"resource {name}: {error}", start)

    @cached_property
    def _resources(self) -> dict[str, HexString | bytes]:
        """The data by name. Sections follow the ops, so this reads ahead."""
        resume, found = self.pos, dict[str, HexString | bytes]()
        for match in _SECTION.finditer(self._source.text):
            if match[0] == "{-#":
                self._resume_from(match.start())
                self._parse_section(found)
        self._resume_from(resume)
        return found

    def _parse_file_metadata_dictionary(self) -> None:
        self._parse_section({})

    def _parse_section(self, found: dict[str, HexString | bytes]) -> None:
        """Adds the builtin dialect's resources to `found`, and skips what other tools keep here."""

        def kind(name: str, start: int) -> None:
            if name == "dialect_resources":
                self._parse_entries(dialect)
            elif name == "external_resources":
                self._skip_value()
            else:
                expected = "expected dialect_resources or external_resources"
                self.raise_error(f"{expected}, got {name[:40]!r}", start)

        def dialect(name: str, start: int) -> None:
            return self._parse_entries(resource) if name == "builtin" else self._skip_value()

        def resource(name: str, start: int) -> None:
            if name in found:
                self.raise_error(f"resource {name} is defined twice", start)
            found[name] = self._parse_resource_data(name)

        self._parse_entries(kind, self.Delimiter.METADATA_TOKEN)

    def _parse_entries(
        self,
        parse_value: Callable[[str, int], None],
        delimiter: Parser.Delimiter = Parser.Delimiter.BRACES,
    ) -> None:
        def entry() -> None:
            start, name = self.pos, self.parse_identifier_or_str_literal()
            self.parse_punctuation(":")
            parse_value(name, start)

        self.parse_comma_separated_list(delimiter, entry)

    def _skip_value(self) -> None:
        is_string = self._parse_optional_token(MLIRTokenKind.STRING_LIT) is not None
        if not is_string and self.parse_optional_boolean() is None:
            self._parse_entries(lambda *_: self._skip_value())

    def _parse_resource_data(self, name: str) -> HexString:
        start = self.pos
        string = self._parse_optional_hex()
        if string is None:
            self.raise_error(f"resource {name} must be a string of 0x and then hex digits")
        alignment = string.before[:_ALIGNMENT_BYTES]
        if len(alignment) < _ALIGNMENT_BYTES or int.from_bytes(alignment).bit_count() > 1:
            needed = "4 bytes that give its alignment, a power of two, such as 0x04000000"
            self.raise_error(f"resource {name} must start with {needed}", start)
        return replace(string, before=string.before[_ALIGNMENT_BYTES:])

    def parse_optional_str_literal(self) -> str | None:
        """Puts the digits back into a string that an op's own syntax reads."""
        span = self._current_token.span
        string = super().parse_optional_str_literal()
        if string is None or ELLIPSIS not in string:
            return string
        whole = self._source.abridged.between(span.start + 1, span.end - 1)
        return str(whole) if whole.blobs else string

    def _parse_dialect_type_or_attribute_body(
        self, attr_name: str, is_type: bool, is_opaque: bool, starting_opaque_pos: int | None
    ) -> Any:
        """Puts the digits back into an unregistered attribute, which is kept as text."""
        start = self.pos if starting_opaque_pos is None else starting_opaque_pos
        found = super()._parse_dialect_type_or_attribute_body(
            attr_name, is_type, is_opaque, starting_opaque_pos
        )
        if not isinstance(found, UnregisteredAttr) or ELLIPSIS not in found.value.data:
            return found
        start = self._source.text.index(found.value.data, start)
        body = str(self._source.abridged.between(start, start + len(found.value.data)))
        return type(found)(found.attr_name, found.is_type, found.is_opaque, body)

    def _parse_optional_hex(self) -> HexString | None:
        if (token := self._parse_optional_token(MLIRTokenKind.STRING_LIT)) is None:
            return None
        try:
            return read_hex(self._source.abridged.between(token.span.start + 1, token.span.end - 1))
        except ValueError as error:
            self.raise_error(str(error), token.span.start)


def _describe_missing(name: str) -> str:
    if name == _ELIDED:
        return (
            "this constant's values were left out when the module was printed; "
            "print it with no limit on large elements, as str(module) does"
        )
    return (
        f"resource {name} has no data; "
        "it should be under dialect_resources, in a {-# ... #-} section at the end of the file"
    )
