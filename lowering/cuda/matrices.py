"""Matrix ops as wmma instructions. Each thread holds its share of a tile in 32-bit registers.

MLIR's nvvm dialect has ops for f16 and for 8-bit ints. The other types call the intrinsics.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from xdsl.dialects import llvm
from xdsl.dialects.builtin import IntegerAttr, bf16, f16, f32, i1, i8, i32
from xdsl.ir import Attribute, Block, SSAValue

from ...dialects import tir
from ...dialects.tir.device import KERNEL
from ...dialects.tir.launch import WARP_SIZE
from ...dialects.tir.matrix import FragmentType, TileProductOp, TileTransferOp, i4, ui4
from ...dialects.types import number, ui8, with_lanes
from ...dialects.upstream import nvvm
from ...passes.analysis.views import root_of
from ...passes.gpu.memory import VECTOR_BYTES
from ...passes.utils.tiles import element_bits, fragment_type_of, tile_shape, tiles_of
from ..to_llvm.code import Code
from ..to_llvm.context import FunctionContext
from ..to_llvm.types import struct_of
from .convention import in_space
from .table import converts_in_kernels

_PTX_TYPES: dict[Attribute, str] = {f16: "f16", bf16: "bf16", f32: "f32", i32: "s32"}
_PTX_TYPES |= {i8: "s8", ui8: "u8", i4: "s4", ui4: "u4", i1: "b1"}

_LETTERS = {"matrix_a": "a", "matrix_b": "b", "accumulator": "c"}


def _registers(type: FragmentType) -> list[Attribute]:
    """Returns the types of the registers in which each thread holds its share of a tile."""
    rows, columns = tile_shape(type)
    count = rows * columns * element_bits(type) // (32 * WARP_SIZE)
    if type.element == f16:  # Whatever its shape, a factor takes eight.
        return [with_lanes(f16, 2)] * (count if type.role.data == "accumulator" else 8)
    return [f32 if type.element == f32 else i32] * count


@dataclass(frozen=True)
class _Tile:
    """A thread's share of one tile. It lies in a stack slot, which LLVM keeps in registers."""

    code: Code
    type: FragmentType
    address: SSAValue

    def read(self) -> list[SSAValue]:
        places = enumerate(_registers(self.type))
        return [self.code.load(x, self.code.offset(self.address, 4 * i), 4) for i, x in places]

    def write(self, registers: Sequence[SSAValue]) -> None:
        for i, x in enumerate(registers):
            self.code.store(x, self.code.offset(self.address, 4 * i), 4)

    @property
    def result_type(self) -> Attribute:
        first, *others = registers = _registers(self.type)
        return struct_of(registers) if others else first

    def write_result(self, result: SSAValue) -> None:
        count = len(_registers(self.type))
        self.write([self.code.member(result, i) for i in range(count)] if count > 1 else [result])

    @property
    def element(self) -> str:
        return _PTX_TYPES[self.type.element]

    @property
    def has_ops(self) -> bool:
        """Whether the nvvm dialect has ops for such a tile. Others call LLVM's intrinsics."""
        return self.element in nvvm.MmaTypeAttr.KEYWORDS and self.type.k.data == 16

    @property
    def shape(self) -> dict[str, Attribute]:
        return {axis: IntegerAttr(n, i32) for axis, n in zip("mnk", self.type.shape, strict=True)}

    def intrinsic(self, variant: str) -> str:
        return nvvm.wmma_intrinsic(*self.type.shape, variant)


def _tiles(
    cx: FunctionContext, op: TileTransferOp | TileProductOp | tir.FillFragmentOp
) -> list[_Tile]:
    def tile(fragment: SSAValue, i: SSAValue) -> _Tile:
        type = fragment_type_of(fragment)
        start = cx.code.binary(llvm.MulOp, cx[i], 4 * len(_registers(type)))
        return _Tile(cx.code, type, cx.code.offset(cx[fragment], start))

    return [tile(*pair) for pair in tiles_of(op)]


@converts_in_kernels(tir.AllocFragmentOp)
def _allocate(cx: FunctionContext, op: tir.AllocFragmentOp) -> SSAValue:
    size = 4 * len(_registers(fragment_type_of(op.result))) * number(op.count)
    cx.code.zero(data := cx.code.stack_slot(size, VECTOR_BYTES), cx.code.constant(size))
    return data


@converts_in_kernels(tir.FillFragmentOp)
def _fill(cx: FunctionContext, op: tir.FillFragmentOp) -> None:
    (tile,), value = _tiles(cx, op), cx[op.value]
    if (lanes := 32 // element_bits(tile.type)) > 1:
        value = cx.code.splat(value, with_lanes(value.type, lanes))
    tile.write([cx.code.bitcast(value, type) for type in _registers(tile.type)])


def _memory(cx: FunctionContext, op: TileTransferOp) -> tuple[SSAValue, SSAValue, str]:
    """Returns the pointer, the stride and the layout that wmma takes for a tile in memory."""
    pointer = cx.module.convention.in_its_space(cx, op.handle)
    origin = root_of(op.handle, through_declarations=True).owner
    function = origin.parent_op() if isinstance(origin, Block) else None
    if function is not None and KERNEL in function.attributes:
        pointer = in_space(cx.code, pointer, nvvm.GLOBAL_SPACE)
    return pointer, cx.code.resize(cx[op.stride], i32), op.layout.data[:3]


@converts_in_kernels(tir.LoadMatrixSyncOp)
def _load(cx: FunctionContext, op: tir.LoadMatrixSyncOp) -> None:
    (tile,), (*memory, layout) = _tiles(cx, op), _memory(cx, op)
    letter = _LETTERS[tile.type.role.data]
    if not tile.has_ops or len(_registers(tile.type)) == 1:
        name = tile.intrinsic(f"load.{letter}.{layout}.stride.{tile.element}")
        return tile.write_result(cx.code.intrinsic(name, tile.result_type, *memory))
    properties = tile.shape | {
        "frag": nvvm.MmaFragAttr(letter),
        "layout": nvvm.MmaLayoutAttr(layout),
        "eltype": nvvm.MmaTypeAttr(tile.element),
    }
    tile.write_result(cx.code.make(nvvm.WmmaLoadOp, tile.result_type, *memory, **properties))


@converts_in_kernels(tir.StoreMatrixSyncOp)
def _store(cx: FunctionContext, op: tir.StoreMatrixSyncOp) -> None:
    (tile,), (pointer, stride, layout) = _tiles(cx, op), _memory(cx, op)
    operands = [pointer, *tile.read(), stride]
    if not tile.has_ops:
        name = tile.intrinsic(f"store.d.{layout}.stride.{tile.element}")
        return cx.code.intrinsic(name, None, *operands)
    kinds = {"layout": nvvm.MmaLayoutAttr(layout), "eltype": nvvm.MmaTypeAttr(tile.element)}
    cx.code.add(nvvm.WmmaStoreOp.create(operands=operands, properties=tile.shape | kinds))


@converts_in_kernels(tir.MmaSyncOp, tir.BmmaSyncOp)
def _multiply(cx: FunctionContext, op: TileProductOp) -> None:
    d, a, b, c = _tiles(cx, op)
    operands, layouts = [*a.read(), *b.read(), *c.read()], [x.type.layout.data[:3] for x in (a, b)]
    if not a.has_ops or c.element != d.element:
        kind = "mma.xor.popc" if isinstance(op, tir.BmmaSyncOp) else "mma"
        types = [d.element, c.element] if a.element == "f16" else [a.element]
        name = d.intrinsic(".".join([kind, *layouts, *types]))
        return d.write_result(cx.code.intrinsic(name, d.result_type, *operands))
    properties = d.shape | {
        "layoutA": nvvm.MmaLayoutAttr(layouts[0]),
        "layoutB": nvvm.MmaLayoutAttr(layouts[1]),
        "eltypeA": nvvm.MmaTypeAttr(a.element),
        "eltypeB": nvvm.MmaTypeAttr(d.element),
    }
    d.write_result(cx.code.make(nvvm.WmmaMmaOp, d.result_type, *operands, **properties))
