"""Describes what a matrix op touches: tiles of fragments, and strided lines of memory."""

from dataclasses import dataclass
from typing import cast

from xdsl.dialects.builtin import IntegerType
from xdsl.ir import Operation, SSAValue

from ...dialects import tir
from ...dialects.builder import exprs
from ...dialects.expr import Expr, const, emit_assert, maximum, minimum
from ...dialects.limits import MAX_EXTENT
from ...dialects.tir.matrix import FragmentType, TileProductOp, TileTransferOp
from ...dialects.types import index, number, scalar_of, ui64
from ..analysis.views import root_of
from .buffers import distance, layout, reach

MATRIX_OPS = (tir.FillFragmentOp, TileTransferOp, TileProductOp)


def fragment_type_of(fragment: SSAValue) -> FragmentType:
    """Returns the type of a value that is known to be a fragment."""
    return cast(FragmentType, fragment.type)


def tiles_of(op: Operation) -> list[tuple[SSAValue, SSAValue]]:
    """Returns each fragment that `op` takes, with the index of its tile."""
    pairs = zip(op.operands, op.operands[1:], strict=False)
    return [(x, i) for x, i in pairs if isinstance(x.type, FragmentType)]


def tile_shape(type: FragmentType) -> tuple[int, int]:
    """Returns the rows and the columns of one tile, which depend on the fragment's role."""
    m, n, k = type.shape
    return {"matrix_a": (m, k), "matrix_b": (k, n), "accumulator": (m, n)}[type.role.data]


def element_bits(type: FragmentType) -> int:
    """Returns the width of a fragment's elements, which may be less than a byte."""
    element = type.element
    return element.bitwidth if isinstance(element, IntegerType) else scalar_of(element).bits


@dataclass(frozen=True)
class Transfer:
    """A load or a store of a tile, seen as lines of memory that lie a stride apart."""

    op: TileTransferOp

    @property
    def by_rows(self) -> bool:
        return self.op.layout.data == "row_major"

    @property
    def bits(self) -> int:
        return element_bits(fragment_type_of(self.op.fragment))

    @property
    def lines(self) -> int:
        """The number of lines: the tile's rows if it is row-major, and otherwise its columns."""
        rows, columns = tile_shape(fragment_type_of(self.op.fragment))
        return rows if self.by_rows else columns

    @property
    def length(self) -> int:
        """The number of elements in a line."""
        rows, columns = tile_shape(fragment_type_of(self.op.fragment))
        return columns if self.by_rows else rows

    def origin(self) -> tuple[SSAValue, Expr] | None:
        """Returns the buffer that the handle points into, and emits its `distance` there.

        The result is None if the handle is not directly the address of an element.
        """
        match source := self.op.handle.owner:
            case tir.AddressOfOp():
                start = distance(source.buffer, exprs(source.indices))
            case tir.AccessPtrOp():
                start = Expr(source.offset)
            case _:
                return None
        root = root_of(source.buffer)
        return root, start + layout(source.buffer)[0] - layout(root)[0]


def require_in_bounds(op: Operation) -> None:
    """Emits checks of a matrix op's tile indices, and of the memory that it loads or stores."""
    for fragment, i in map(exprs, tiles_of(op)):
        count = const(number(cast(tir.AllocFragmentOp, fragment.value.owner).count), index)
        message = "tile {} is outside a fragment of {}"
        emit_assert(i.cast(ui64) < count.cast(ui64), "IndexError", message, i, count)
    if isinstance(op, TileTransferOp):
        _require_inside(Transfer(op))


def _require_inside(transfer: Transfer) -> None:
    if (origin := transfer.origin()) is None:
        return
    (buffer, start), stride = origin, Expr(transfer.op.stride)
    size, (low, high) = 8 * scalar_of(buffer.type).size, reach(buffer)
    # Clamping keeps the products below from wrapping, and leaves what is outside outside.
    near, step = (maximum(minimum(x, 8 * MAX_EXTENT), -8 * MAX_EXTENT) for x in (start, stride))
    last = step * ((transfer.lines - 1) * transfer.bits)
    first_bit = near * size + minimum(last, 0)
    end_bit = near * size + maximum(last, 0) + transfer.length * transfer.bits
    message = "a tile at offset {} with the stride {} is out of bounds for a buffer of {}"
    inside = (first_bit >= low * size) & (end_bit <= high * size)
    emit_assert(inside, "IndexError", message, start, stride, high - low)
