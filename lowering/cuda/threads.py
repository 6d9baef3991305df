"""Launch loops, barriers, shuffles and the memory of a kernel, in the nvvm dialect."""

from collections.abc import Sequence

from xdsl.dialects import llvm, memref
from xdsl.dialects.builtin import i1, i32, i64
from xdsl.ir import Operation, SSAValue

from ...dialects import tir
from ...dialects.tir.launch import THREAD_TAGS
from ...dialects.upstream import nvvm
from ...dialects.upstream.llvm import AddrSpaceCastOp
from ...passes.gpu.memory import SHARED_ALIGNMENT, VECTOR_BYTES, is_shared_allocation, static_bytes
from ...passes.utils.launches import ALL_LANES
from ...passes.utils.marks import UNINITIALIZED
from ..to_llvm.calls import call_intrinsic
from ..to_llvm.context import FunctionContext
from ..to_llvm.control import convert_range
from ..to_llvm.types import ptr
from .convention import OnDevice
from .table import converts_in_kernels

_REGISTERS = (
    *(nvvm.BlockIdXOp, nvvm.BlockIdYOp, nvvm.BlockIdZOp),
    *(nvvm.ThreadIdXOp, nvvm.ThreadIdYOp, nvvm.ThreadIdZOp),
)

_SHUFFLES = {
    f"llvm.nvvm.shfl.sync.{kind}.{type}": kind for kind in nvvm.ShflKind for type in ("i32", "f32")
}


@converts_in_kernels(tir.ForOp)
def _for(cx: FunctionContext, op: tir.ForOp) -> None:
    if op.thread is None:
        return convert_range(cx, op, cx[op.begin], cx[op.end])
    register = cx.code.make(_REGISTERS[THREAD_TAGS.index(op.thread.data)], i32)
    cx.convert_block(op.body.block, [cx.code.resize(register, i64)])


@converts_in_kernels(tir.StorageSyncOp)
def _barrier(cx: FunctionContext, op: tir.StorageSyncOp) -> None:
    match op.scope.data:
        case "warp":  # Lanes that do not exist count as having ended.
            cx.code.add(nvvm.SyncWarpOp(operands=[cx.code.constant(ALL_LANES, i32)]))
        case "shared":
            cx.code.add(nvvm.Barrier0Op())
        case _:
            cx.support("grid_barrier", None, cx.state(), attributes=["convergent"])


@converts_in_kernels(tir.GlobalBarrierKinitOp)
def _prepare_grid_barrier(cx: FunctionContext, op: Operation) -> None:
    pass  # The host clears the record.


@converts_in_kernels(tir.LiveLanesOp)
def _live_lanes(cx: FunctionContext, op: Operation) -> SSAValue:
    every_lane, yes = cx.code.constant(ALL_LANES, i32), cx.code.constant(True, i1)
    return cx.code.intrinsic("llvm.nvvm.vote.ballot.sync", i32, every_lane, yes)


@converts_in_kernels(tir.CallLLVMIntrinOp)
def _intrinsic(cx: FunctionContext, op: tir.CallLLVMIntrinOp) -> SSAValue | None:
    operands, kind = cx.flat(op.args), _SHUFFLES.get(op.callee.data)
    if kind is not None and len(operands) == 4 and op.result_types == op.operand_types[1:2]:
        mask, value, n, control = operands
        if {mask.type, n.type, control.type} == {i32} and op.callee.data.endswith(f".{value.type}"):
            return cx.code.make(nvvm.ShflOp, value.type, *operands, kind=nvvm.ShflKindAttr(kind))
    return call_intrinsic(cx, op)


@converts_in_kernels(memref.AllocOp, memref.AllocaOp)
def _allocate(cx: FunctionContext, op: Operation) -> Sequence[SSAValue]:
    code, size = cx.code, static_bytes(op.results[0].type)
    if is_shared_allocation(op):
        return [_take_shared_memory(cx, code.constant(size), op), *cx.flat(op.operands)]
    data = code.stack_slot(size, SHARED_ALIGNMENT if "alignment" in op.properties else VECTOR_BYTES)
    if UNINITIALIZED not in op.attributes:
        code.zero(data, code.constant(size))
    return [data]


def _take_shared_memory(cx: FunctionContext, size: SSAValue, op: Operation) -> SSAValue:
    """Cuts a buffer from dynamic shared memory, since a kernel can declare only 48 KiB."""
    code, convention = cx.code, cx.module.convention
    assert isinstance(convention, OnDevice)
    free = convention.free_shared_memory
    if cx not in free:
        symbol = cx.module.symbols.shared_memory(nvvm.SHARED_SPACE, SHARED_ALIGNMENT)
        free[cx] = code.address_of(symbol, nvvm.SHARED_SPACE)
    for extent in cx.flat(op.operands):
        size = code.binary(llvm.MulOp, size, extent)
    size = code.binary(llvm.AddOp, size, SHARED_ALIGNMENT - 1)
    data = free[cx]
    free[cx] = code.offset(data, code.binary(llvm.AndOp, size, -SHARED_ALIGNMENT))
    return code.make(AddrSpaceCastOp, ptr, data)


@converts_in_kernels(memref.DeallocOp)
def _deallocate(cx: FunctionContext, op: Operation) -> None:
    pass
