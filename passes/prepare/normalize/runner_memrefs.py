"""The runner's `printMemref` and `verifyMemRef`, which take a memref or a tensor of any rank.

    Unranked Memref base@ = 0x55d0c0 rank = 2 offset = 0 sizes = [2, 2] strides = [2, 1] data =
    [[1,   2],
     [3,   4]]

Each is one loop over the elements in row-major order, so one function serves every rank.
"""

import math
import re
from collections.abc import Callable
from functools import partial

from xdsl.dialects.builtin import (
    ComplexType,
    MemRefType,
    TensorType,
    UnrankedTensorType,
    VectorType,
    bf16,
    f16,
    f32,
    f64,
    i8,
    i16,
    i32,
    i64,
)
from xdsl.dialects.func import FuncOp
from xdsl.ir import Attribute

from ....dialects.builder import branch, for_each, load, loop, when
from ....dialects.diagnostics import CompileError
from ....dialects.expr import Expr, const, maximum, minimum, select
from ....dialects.limits import MAX_RANK
from ....dialects.types import element_type, index, is_scalar, is_unranked, scalar_of
from .conversion import parts
from .layouts import describe
from .printing import Conversion, Piece, c_string, print_values, write
from .storage import base_address
from .unranked import Unranked

_ELEMENTS: dict[str, Attribute] = {
    "I8": i8,
    "I16": i16,
    "I32": i32,
    "I64": i64,
    "Ind": index,
    "F16": f16,
    "BF16": bf16,
    "F32": f32,
    "F64": f64,
    "C32": ComplexType(f32),
    "C64": ComplexType(f64),
    "Vector4x4xf32": VectorType(f32, [4, 4]),
}
"""The type of the elements, by the end of a utility's name."""

_NAME = re.compile(rf"(printMemref|printMemrefShape|verifyMemRef)(\dd)?({'|'.join(_ELEMENTS)})")

_TOLERANCES: dict[Attribute, float] = {f32: 1e-6, f64: 1e-12}
"""The relative errors that `verifyMemRef` allows. Other types must be equal."""

_MISMATCHES_SHOWN = 10


def body_for(name: str, declaration: FuncOp) -> Callable[..., Expr | None] | None:
    """Returns what emits the utility of this name, or None if there is no such utility."""
    if (match := _NAME.fullmatch(name)) is None:
        return None
    kind, element, type = match[1], _ELEMENTS[match[3]], declaration.function_type
    verifies = kind == "verifyMemRef"
    takes_arrays = len(type.inputs) == 1 + verifies and all(_holds(x, element) for x in type.inputs)
    if not takes_arrays or type.outputs.data != (i64,) * verifies:
        arrays = "two memrefs or tensors" if verifies else "one memref or tensor"
        result = "an i64" if verifies else "nothing"
        raise CompileError.at(
            declaration, f"{name} takes {arrays} of {element}, and gives {result}"
        )
    if verifies:
        return partial(_verify, element)
    title = "Memref " if match[2] or isinstance(element, VectorType) else "Unranked Memref "
    return partial(_print, element, title, kind == "printMemref")


def _holds(type: Attribute, element: Attribute) -> bool:
    """Returns whether `type` is an array of `element`, or of other ints of the same width."""
    if not (isinstance(type, MemRefType | TensorType) or is_unranked(type)):
        return False
    both = element_type(type), element
    if all(is_scalar(x) and scalar_of(x).is_int for x in both):
        return scalar_of(type).bits == scalar_of(element).bits
    return both[0] == element


def _as_unranked(array: Expr) -> Unranked:
    if isinstance(array.type, TensorType | UnrankedTensorType):
        from .unranked_tensors import buffer_of

        return buffer_of(array.value)
    return Unranked.of(array.value)


def _repeated(character: str, count: Expr) -> Conversion:
    return Conversion("%.*s", c_string(character * MAX_RANK), count.cast(i32))


def _show_layout(array: Unranked, as_error: bool) -> None:
    show = partial(write, as_error=as_error)
    address = Conversion("%#llx", base_address(array.memory.value))
    show(["base@ = ", address, " rank = ", array.rank(), " offset = ", array.offset.cast(i64)])
    for title, number in (("sizes", array.size), ("strides", array.stride)):
        show([f" {title} = ["])
        with for_each(0, array.rank()) as axis:
            comma = Conversion("%.*s", c_string(", "), (axis > 0).cast(i32) * 2)
            show([comma, number(axis).cast(i64)])
        show(["]"])


def _spell(element: Attribute, array: Unranked, place: Expr) -> list[Piece]:
    """Returns what shows the element at a place, as C++ shows one of the type `element`."""
    if isinstance(element, VectorType):
        scalars, pieces = parts(array.memory)[0], list[Piece]()
        for row, opening in enumerate(("((", "),   (", "),   (", "),  (")):
            for column in range(4):
                pieces += [", " if column else opening, load(scalars, place, row, column)]
        return [*pieces, "))"]
    x = load(array.memory, place)
    if isinstance(element, ComplexType):
        re, im = parts(x)
        return ["(", re, ",", im, ")"]
    return [Conversion("%c", x.cast(i32)) if element == i8 else x.cast(element)]


def _print(element: Attribute, title: str, with_data: bool, given: Expr) -> None:
    write([title])
    _show_layout(array := _as_unranked(given), as_error=False)
    if with_data:
        depth = maximum(array.rank(), 1)
        write([" data = \n", _repeated("[", depth)])
        with for_each(0, array.element_count()) as number:
            with when(number > 0):
                _separate(array, number)
            write(_spell(element, array, array.place_of(number)))
        write([_repeated("]", depth)])
    print_values(["\n"])


def _separate(array: Unranked, number: Expr) -> None:
    """Emits what precedes an element, with a pair of brackets for each axis that it starts."""

    def step(axis: Expr, inner: Expr, started: Expr) -> list[Expr]:
        inner *= array.size(axis)
        return [inner, started + (number % inner == 0).cast(index)]

    started = array.backwards([const(1, index), const(0, index)], step)[1]
    indent = [_repeated("\n", minimum(started, 1)), _repeated(" ", array.rank() - started)]
    write([_repeated("]", started), ", ", *indent, _repeated("[", started)])


def _agree(element: Attribute, actual: Expr, expected: Expr) -> Expr:
    if element in _TOLERANCES:
        is_close = abs(actual - expected) <= _TOLERANCES[element] * abs(expected)
        return is_close & (abs(actual) < math.inf) & (abs(expected) < math.inf)
    equal = [a == b.cast(a.type) for a, b in zip(parts(actual), parts(expected), strict=True)]
    return equal[0] & equal[-1]


def _verify(element: Attribute, *given: Expr) -> Expr:
    """Emits the number of elements that differ, or −1 if the layouts do."""
    actual, expected = map(_as_unranked, given)

    def compare_axis(axis: Expr, same: Expr) -> Expr:
        same &= actual.size(axis) == expected.size(axis)
        return same & (actual.stride(axis) == expected.stride(axis))

    def compare_element(number: Expr, errors: Expr) -> Expr:
        places = actual.place_of(number), expected.place_of(number)
        agree = _agree(element, load(actual.memory, places[0]), load(expected.memory, places[1]))
        with when(~agree & (errors < _MISMATCHES_SHOWN)):
            a, b = map(partial(_spell, element), (actual, expected), places)
            offset = (places[0] + describe(actual.memory.value).offset).cast(i64)
            write([*a, " != ", *b, " offset = ", offset, "\n"], as_error=True)
        return select(agree, errors, errors + 1)

    def show_layouts() -> Expr:
        for array in (actual, expected):
            _show_layout(array, as_error=True)
        return const(-1, i64)

    def count_errors() -> Expr:
        return loop(0, actual.element_count(), 1, [const(0, i64)], compare_element)[0]

    same = (actual.rank() == expected.rank()) & (actual.offset == expected.offset)
    (same,) = loop(0, minimum(actual.rank(), expected.rank()), 1, [same], compare_axis)
    return branch(same, count_errors, show_layouts)
