"""Lowers `vector.print`, which writes a matrix as `( ( 1, 2 ), ( 3, 4 ) )`."""

from collections.abc import Sequence
from typing import Any

from xdsl.dialects.builtin import VectorType
from xdsl.ir import Operation, SSAValue

from .....dialects.builder import loop, when
from .....dialects.diagnostics import verify_that
from .....dialects.expr import Expr
from .....dialects.types import is_scalar
from ....utils.building import owner_of
from ....utils.marks import mark_finished
from ..printing import Piece, print_values
from .layout import layout, lowers_vector
from .shapes import elements_of
from .tabulation import element_reader

_MAX_LISTED = 16
"""The most elements that are printed by straight code. For more, loops compile sooner."""

_PUNCTUATION = {"no_punctuation": "", "newline": "\n", "comma": ", ", "open": "( ", "close": " )"}


def _bracketed(elements: Sequence[Expr], shape: Sequence[int]) -> list[Piece]:
    if not shape:
        return [elements[0]]
    size, pieces = len(elements) // shape[0], list[Piece]()
    for first in range(0, len(elements), size):
        pieces += [", " if first else "( ", *_bracketed(elements[first : first + size], shape[1:])]
    return [*pieces, " )"]


def _print_in_loops(x: SSAValue) -> None:
    shape, element = layout(x.type).shape, element_reader(x)

    def print_part(*at: Expr) -> None:
        def print_item(i: Expr) -> None:
            mark_finished(owner_of(i))
            with when(i > 0):
                print_values([", "])
            print_part(*at, i)

        if len(at) == len(shape):
            print_values([element(*at)])
            return
        print_values(["( "])
        loop(0, shape[len(at)], 1, [], print_item)
        print_values([" )"])

    print_part()


@lowers_vector("print")
def _print(op: Operation) -> None:
    properties: dict[str, Any] = op.properties
    if (literal := properties.get("stringLiteral")) is not None:
        verify_that(not op.operands, "it prints a value or a string, not both")
        print_values([literal.data.partition("\0")[0]])
        return
    pieces: list[Piece] = []
    for x in op.operands:
        if not isinstance(x.type, VectorType):
            verify_that(is_scalar(x.type), "it cannot print a {}", x.type)
            pieces = [Expr(x)]
        elif layout(x.type).size <= _MAX_LISTED:
            pieces = _bracketed(elements_of(x), layout(x.type).shape or (1,))
        else:
            _print_in_loops(x)
    ending = properties["punctuation"].data if "punctuation" in properties else "newline"
    print_values([*pieces, _PUNCTUATION[ending]])
