"""Prints through C's `printf`. A number takes the format of MLIR's runtime library by default."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from xdsl.dialects.builtin import StringAttr, f64, i32, i64

from ....dialects import tir
from ....dialects.expr import Expr, build_op, call_extern, const, isnan, select
from ....dialects.types import handle, index, string, ui64

_PIECES_PER_CALL = 64

_STANDARD_ERROR = 2


class Conversion(NamedTuple):
    """A conversion of `printf`, and a value in the type that it reads."""

    format: str
    value: Expr
    precision: Expr | None = None
    """The i32 that a `*` in the format stands for."""


Piece = str | Expr | Conversion
"""A part of the output: text, a number in its default format, or a value with its own format."""


def _default_conversion(x: Expr) -> Conversion:
    if x.scalar.is_float:
        wide = x.cast(f64)
        # C shows a NaN's sign, which differs between engines.
        return Conversion("%g", select(isnan(wide), math.nan, wide))
    if x.scalar.is_signed and x.type != index:
        return Conversion("%lld", x.cast(i64))
    return Conversion("%llu", x.cast(ui64))


def c_string(text: str) -> Expr:
    """Emits a constant C string."""
    return build_op(tir.StringOp, string, value=StringAttr(text))


def null() -> Expr:
    """Emits C's null pointer."""
    return build_op(tir.ReinterpretOp, handle, const(0, i64))


def print_values(pieces: Sequence[Piece]) -> None:
    """Emits code that prints texts and numbers, and then flushes standard output.

    Flushing keeps the text in its place among Python's own output.
    """
    write(pieces)
    call_extern(i32, "fflush", null())


def write(pieces: Sequence[Piece], as_error: bool = False) -> None:
    """Emits code that adds to the buffer of standard output, or writes to standard error."""
    for start in range(0, len(pieces), _PIECES_PER_CALL):
        format, values = "", list[Expr]()
        for piece in pieces[start : start + _PIECES_PER_CALL]:
            if isinstance(piece, str):
                format += piece.replace("%", "%%")
            else:
                conversion = _default_conversion(piece) if isinstance(piece, Expr) else piece
                format += conversion.format
                values += (x for x in (conversion.precision, conversion.value) if x is not None)
        if as_error:
            call_extern(i32, "dprintf", _STANDARD_ERROR, c_string(format), *values)
        else:
            call_extern(i32, "printf", c_string(format), *values)
