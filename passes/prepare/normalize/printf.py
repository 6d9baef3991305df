"""Lowers xDSL's `printf` dialect to calls of C, which print what xDSL's interpreter does.

    printf.print_format "{}: {}\\n", %i : i32, %x : f64
    =>   @spell_float(x, text);  printf("%lld: %s\\n", i, text);  fflush(NULL)

The format is that of Python's `str.format`, with no field but `{}`. Python shows a float with the
fewest digits that read back the same. C has no conversion for that, so a module that prints floats
gains a private function, which searches for those digits.
"""

import math
import re
from collections.abc import Iterator
from string import Formatter

from xdsl.dialects import func, printf
from xdsl.dialects.builtin import MemRefType, ModuleOp, UnitAttr, f64, i1, i8, i32, i64
from xdsl.ir import Operation
from xdsl.rewriter import InsertPoint
from xdsl.utils.exceptions import VerifyException

from ....dialects.builder import branch, exprs, load, repeat_while, store, when
from ....dialects.diagnostics import verify_that
from ....dialects.expr import Expr, call_extern, const, emit, inserting, isnan, select
from ....dialects.types import index, is_scalar, ui8
from ...utils.building import scratch
from ...utils.symbols import unused_symbol
from .printing import Conversion, Piece, c_string, null, print_values
from .table import lowers

_SPELLS_FLOATS = "tir.spells_floats"
"""The attribute of the function that writes the text of a float into a buffer."""

_TEXT_BYTES = 32
"""The size of a buffer that can hold the text of any double."""


@lowers("printf.print_format")
def _print_format(op: printf.PrintFormatOp) -> None:
    texts = list(_split(op.format_str.data))
    verify_that(texts.count(None) <= len(op.format_vals), "its format has more fields than values")
    values, pieces = iter(exprs(op.format_vals)), list[Piece]()
    for text in texts:
        if text is None:
            x = next(values)
            verify_that(is_scalar(x.type), "it prints bools, ints and floats, got {}", x.type)
            pieces.append(_float(x, op) if x.scalar.is_float else _integer(x))
        else:
            pieces.append(Conversion("%c", const(0, i32)) if text == "\0" else text)
    print_values(pieces)


@lowers("printf.print_int")
def _print_int(op: printf.PrintIntOp) -> None:
    print_values([_integer(Expr(op.int))])


@lowers("printf.print_char")
def _print_char(op: printf.PrintCharOp) -> None:
    print_values([Conversion("%c", Expr(op.char).reinterpret(ui8).cast(i32))])


def _split(format: str) -> Iterator[str | None]:
    """Yields the texts of a format, with None for each field. A NUL is a text of its own."""
    advice = "write {} for a value, and {{ or }} for a brace"
    try:
        parts = list(Formatter().parse(format))
    except ValueError:
        raise VerifyException(f"its format has a brace with no partner; {advice}") from None
    for text, name, specification, conversion in parts:
        yield from filter(None, re.split("(\0)", text))
        if name is not None:
            is_plain = not (name or specification or conversion)
            verify_that(is_plain, "a field of its format is not empty; {}", advice)
            yield None


def _integer(x: Expr) -> Piece:
    """Returns an int for printing. xDSL takes every signless int for signed, so true is -1."""
    if x.type == i1:
        return -x.cast(i64)
    return x.cast(i64) if x.type == index else x


def _float(x: Expr, user: Operation) -> Piece:
    """Emits the text of a float. Printing it here would let other threads break into the line."""
    text = scratch(i8, [_TEXT_BYTES], on_stack=True)
    emit(func.CallOp(_float_speller(user), [x.cast(f64).value, text], []))
    return Conversion("%s", Expr(text))


def _float_speller(user: Operation) -> str:
    """Returns the name of the function that spells a float, after adding it if it is missing."""
    module = user.get_toplevel_object()
    assert isinstance(module, ModuleOp)
    for op in reversed(module.body.block.ops):
        if isinstance(op, func.FuncOp) and _SPELLS_FLOATS in op.attributes:
            return op.sym_name.data
    name = unused_symbol(module, "spell_float")
    function = func.FuncOp(name, ([f64, MemRefType(i8, [_TEXT_BYTES])], []), visibility="private")
    function.attributes[_SPELLS_FLOATS] = UnitAttr()
    with inserting(InsertPoint.at_end(module.body.block), user.location):
        emit(function)
    with inserting(InsertPoint.at_end(function.body.block), user.location):
        _spell_as_python_does(*exprs(function.args))
        emit(func.ReturnOp())
    return name


def _spell_as_python_does(given: Expr, text: Expr) -> None:
    """Emits code that puts a float's `repr` in `text`: it adds decimals until that reads back."""
    x = select(isnan(given), math.nan, given)  # C would show a NaN's sign.
    size, magnitude = const(_TEXT_BYTES, i64), abs(x)
    has_exponent = (magnitude >= 1e16) | ((magnitude > 0) & (magnitude < 1e-4))

    def spell(format: str, decimals: Expr) -> Expr:
        return call_extern(i32, "snprintf", text, size, c_string(format), decimals, x)

    def read_back() -> Expr:
        return abs(call_extern(f64, "strtod", text, null()))

    def is_too_few(decimals: Expr) -> Expr:
        branch(has_exponent, lambda: spell("%.*e", decimals), lambda: spell("%.*f", decimals))
        # The floats just above a power of two lie twice as far apart as those below. So the nearest
        # decimal may be too low, while the next one up reads back: 2^-44 is 5.684341886080802e-14.
        with when(has_exponent & (read_back() < magnitude)):
            last = (x < 0).cast(index) + select(decimals == 0, 0, decimals + 1).cast(index)
            digit = load(text, last)
            store(select(digit == ord("9"), digit, digit + 1), text, last)
        return (read_back() != magnitude) & ~isnan(x)

    repeat_while([(~has_exponent).cast(i32)], is_too_few, lambda decimals: decimals + 1)
