"""These ops work on matrix fragments: tiles that a warp loads, multiplies and stores together."""

from abc import ABC
from collections.abc import Sequence
from typing import cast

from xdsl.dialects.builtin import (
    IntAttr,
    IntegerType,
    Signedness,
    StringAttr,
    bf16,
    f16,
    f32,
    i1,
    i8,
    i32,
)
from xdsl.ir import Attribute, ParametrizedAttribute, SSAValue, TypeAttribute
from xdsl.irdl import (
    irdl_attr_definition,
    irdl_op_definition,
    operand_def,
    prop_def,
    result_def,
    traits_def,
)
from xdsl.parser import AttrParser
from xdsl.printer import Printer

from ..diagnostics import verify_that
from ..traits import Arity
from ..types import Handle, Index, Must, i32_between, number, one_of, ui8
from .base import RESULT_ONLY, STATEMENT
from .constant import constant_int
from .threads import ThreadOp

__all__ = [
    "AllocFragmentOp",
    "BmmaSyncOp",
    "FillFragmentOp",
    "FragmentType",
    "LoadMatrixSyncOp",
    "MmaSyncOp",
    "StoreMatrixSyncOp",
]

LAYOUTS = ("row_major", "col_major")
ROLES = ("matrix_a", "matrix_b", "accumulator")

i4, ui4 = IntegerType(4), IntegerType(4, Signedness.UNSIGNED)

_BYTE_OR_WIDER: dict[Attribute, tuple[Attribute, ...]] = {
    f16: (f16, f32),
    bf16: (f32,),
    i8: (i32,),
    ui8: (i32,),
}
PRODUCTS: dict[tuple[int, int, int], dict[Attribute, tuple[Attribute, ...]]] = {
    (16, 16, 16): _BYTE_OR_WIDER,
    (32, 8, 16): _BYTE_OR_WIDER,
    (8, 32, 16): _BYTE_OR_WIDER,
    (8, 8, 32): {i4: (i32,), ui4: (i32,)},
    (8, 8, 128): {i1: (i32,)},
}
"""Maps each (m, n, k) to the element types of A and B, and each of those to its accumulators."""


def _shape_text(shape: Sequence[int]) -> str:
    return "x".join(map(str, shape))


@irdl_attr_definition
class FragmentType(ParametrizedAttribute, TypeAttribute):
    """The type of a warp's tiles: `!tir.fragment<"matrix_a", 16, 16, 16, f16, "row_major">`.

    The parameters are the role, m, n, k, the element and the layout that the tiles load from.
    A `"matrix_a"` is m×k, a `"matrix_b"` k×n, and an `"accumulator"` m×n with the layout `""`.
    """

    name = "tir.fragment"
    role: StringAttr
    m: IntAttr
    n: IntAttr
    k: IntAttr
    element: Attribute
    layout: StringAttr

    @property
    def shape(self) -> tuple[int, int, int]:
        """The extents m, n and k of the product that the tiles take part in."""
        return self.m.data, self.n.data, self.k.data

    def verify(self) -> None:
        role, layout, shape = self.role.data, self.layout.data, _shape_text(self.shape)
        verify_that(
            role in ROLES, "a fragment's role is one of {}, got {}", ", ".join(ROLES), self.role
        )
        shapes = ", ".join(map(_shape_text, PRODUCTS))
        verify_that(
            self.shape in PRODUCTS, "a fragment's shape is one of {}, got {}", shapes, shape
        )
        products = PRODUCTS[self.shape]
        if role == "accumulator":
            elements, layouts = dict.fromkeys(t for ts in products.values() for t in ts), ("",)
        elif products is _BYTE_OR_WIDER:
            elements, layouts = products, LAYOUTS
        else:  # Elements smaller than a byte are packed along k.
            elements, layouts = products, (LAYOUTS[ROLES.index(role)],)
        names = " or ".join(map(str, elements))
        message = "a {} {} holds {}, got {}"
        verify_that(self.element in elements, message, shape, role, names, self.element)
        names = " or ".join(f'"{x}"' for x in layouts)
        message = "the layout of a {} {} is {}, got {}"
        verify_that(layout in layouts, message, shape, role, names, self.layout)

    @classmethod
    def parse_parameters(cls, parser: AttrParser) -> Sequence[Attribute]:
        with parser.in_angle_brackets():
            parameters: list[Attribute] = [StringAttr(parser.parse_str_literal())]
            for _ in "mnk":
                parser.parse_punctuation(",")
                parameters.append(IntAttr(parser.parse_integer()))
            parser.parse_punctuation(",")
            parameters.append(parser.parse_type())
            parser.parse_punctuation(",")
            return [*parameters, StringAttr(parser.parse_str_literal())]

    def print_parameters(self, printer: Printer) -> None:
        parameters = (self.role, *self.shape, self.element, self.layout)
        printer.print_string(f"<{', '.join(map(str, parameters))}>")


def _must_be_fragment(role: str | None = None) -> Must:
    return Must(
        "a fragment" if role is None else f'a fragment of role "{role}"',
        lambda t: isinstance(t, FragmentType) and role in (None, t.role.data),
    )


def _fragment_type(fragment: SSAValue) -> FragmentType:
    return cast(FragmentType, fragment.type)


def _verify_tile(fragment: SSAValue, index: SSAValue) -> None:
    """Checks a constant tile index against the number of tiles that were allocated."""
    source, tile = fragment.owner, constant_int(index)
    if isinstance(source, AllocFragmentOp) and "count" in source.properties and tile is not None:
        tiles = number(source.count)
        verify_that(0 <= tile < tiles, "tile {} is outside a fragment of {}", tile, tiles)


@irdl_op_definition
class AllocFragmentOp(ThreadOp):
    """Allocates `count` tiles, which the warp holds."""

    name = "tir.alloc_fragment"
    count = prop_def(i32_between(1))
    result = result_def(_must_be_fragment())
    traits = traits_def(Arity(0))
    assembly_format = RESULT_ONLY


@irdl_op_definition
class FillFragmentOp(ThreadOp):
    """Sets every element of tile `index` to `value`."""

    name = "tir.tvm_fill_fragment"
    fragment = operand_def(_must_be_fragment())
    index = operand_def(Index)
    value = operand_def()
    traits = traits_def(Arity(3))
    assembly_format = STATEMENT

    def verify_(self) -> None:
        element, given = _fragment_type(self.fragment).element, self.value.type
        verify_that(given == element, "the fragment holds {}, but the value is {}", element, given)
        _verify_tile(self.fragment, self.index)


class TileTransferOp(ThreadOp, ABC):
    """An op that moves one tile between a fragment and memory."""

    fragment = operand_def(_must_be_fragment())
    index = operand_def(Index)
    handle = operand_def(Handle)
    stride = operand_def(Index)
    layout = prop_def(one_of(*LAYOUTS))
    traits = traits_def(Arity(4))
    assembly_format = STATEMENT


@irdl_op_definition
class LoadMatrixSyncOp(TileTransferOp):
    """Loads tile `index` from the memory h at a handle. The stride counts elements.

    Element (r, c) is h[r · stride + c] if `"row_major"`, and h[c · stride + r] if `"col_major"`.
    Elements smaller than a byte are packed low bits first.
    """

    name = "tir.tvm_load_matrix_sync"

    def verify_(self) -> None:
        own = _fragment_type(self.fragment).layout
        message = "this fragment loads from {} memory, got {}"
        verify_that(own.data in ("", self.layout.data), message, own, self.layout)
        _verify_tile(self.fragment, self.index)


@irdl_op_definition
class StoreMatrixSyncOp(TileTransferOp):
    """Stores tile `index` of an accumulator where `tir.tvm_load_matrix_sync` would load it from."""

    name = "tir.tvm_store_matrix_sync"

    def verify_(self) -> None:
        role = _fragment_type(self.fragment).role
        verify_that(role.data == "accumulator", "only an accumulator can be stored, got {}", role)
        _verify_tile(self.fragment, self.index)


class TileProductOp(ThreadOp, ABC):
    """An op that multiplies a tile of A by a tile of B, and adds a tile of C."""

    d = operand_def(_must_be_fragment("accumulator"))
    d_index = operand_def(Index)
    a = operand_def(_must_be_fragment("matrix_a"))
    a_index = operand_def(Index)
    b = operand_def(_must_be_fragment("matrix_b"))
    b_index = operand_def(Index)
    c = operand_def(_must_be_fragment("accumulator"))
    c_index = operand_def(Index)
    traits = traits_def(Arity(8))
    assembly_format = STATEMENT

    def verify_(self) -> None:
        d, a, b, c = map(_fragment_type, self.operands[::2])
        shapes = dict.fromkeys(_shape_text(fragment.shape) for fragment in (d, a, b, c))
        verify_that(
            len(shapes) == 1, "its fragments must share one shape, got {}", " and ".join(shapes)
        )
        message = "A and B must share one type, got {} and {}"
        verify_that(a.element == b.element, message, a.element, b.element)
        for total in (c.element, d.element):
            fits = total in PRODUCTS[a.shape][a.element]
            verify_that(fits, "products of {} cannot accumulate into {}", a.element, total)
        wanted = BmmaSyncOp if a.element == i1 else MmaSyncOp
        verify_that(isinstance(self, wanted), "use {} for tiles of {}", wanted.name, a.element)
        for fragment, index in zip(self.operands[::2], self.operands[1::2], strict=True):
            _verify_tile(fragment, index)


@irdl_op_definition
class MmaSyncOp(TileProductOp):
    """Computes D = A · B + C on one tile of each fragment. D may be C, and int sums wrap.

    The shapes 16×16×16, 32×8×16 and 8×32×16 take f16 into f16 or f32, bf16 into f32, and i8 or
    ui8 into i32. The shape 8×8×32 takes i4 or ui4 into i32.
    """

    name = "tir.tvm_mma_sync"


@irdl_op_definition
class BmmaSyncOp(TileProductOp):
    """Computes D[i, j] = C[i, j] + popcount(row i of A xor column j of B).

    The tiles have the shape 8×8×128, and A and B hold i1.
    """

    name = "tir.tvm_bmma_sync"
