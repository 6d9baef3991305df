"""Prints numbers through C's `printf`, in the formats of MLIR's runtime library."""

import math
from collections.abc import Sequence

from xdsl.dialects.builtin import StringAttr, f64, i32, i64

from ....dialects import tir
from ....dialects.expr import Expr, build_op, call_extern, const, isnan, select
from ....dialects.types import handle, index, string, ui64

_PIECES_PER_CALL = 64


def _conversion(x: Expr) -> tuple[str, Expr]:
    """Returns the `printf` conversion for `x`, and `x` in the type that the conversion reads."""
    if x.scalar.is_float:
        wide = x.cast(f64)
        # C shows a NaN's sign, which differs between engines.
        return "%g", select(isnan(wide), math.nan, wide)
    if x.scalar.is_signed and x.type != index:
        return "%lld", x.cast(i64)
    return "%llu", x.cast(ui64)


def print_values(pieces: Sequence[str | Expr]) -> None:
    """Emits code that prints texts and numbers, and then flushes standard output.

    Flushing keeps the text in its place among Python's own output.
    """
    for start in range(0, len(pieces), _PIECES_PER_CALL):
        format, values = "", list[Expr]()
        for piece in pieces[start : start + _PIECES_PER_CALL]:
            if isinstance(piece, str):
                format += piece.replace("%", "%%")
            else:
                conversion, value = _conversion(piece)
                format += conversion
                values.append(value)
        call_extern(
            i32, "printf", build_op(tir.StringOp, string, value=StringAttr(format)), *values
        )
    call_extern(i32, "fflush", build_op(tir.ReinterpretOp, handle, const(0, i64)))
