"""Converts packed calls, and the ops whose storage lasts for a call, a worker or the module."""

from collections.abc import Callable

from xdsl.dialects.builtin import f64, i1, i32, i64
from xdsl.ir import Operation, SSAValue

from ...dialects import tir
from ...dialects.abi import ffi
from ...dialects.diagnostics import runtime_prefix
from ...dialects.types import element_type, handle, number, scalar_of
from ...passes.utils.marks import RESULT_TYPE
from .context import FunctionContext
from .entry_points import scalar_row
from .failures import fail_unless
from .memory import STACK_BYTES
from .table import converts
from .types import memory_type, ptr, register_type


def _once(cx: FunctionContext, compute: Callable[[], SSAValue]) -> SSAValue:
    """Returns a pointer that is computed at most once in each call of the function."""
    code = cx.code
    done, slot = code.variable(code.constant(False, i1)), code.stack_slot(8)
    with code.when(code.negate(code.load(i1, done))):
        code.store(compute(), slot)
        code.store(code.constant(True, i1), done)
    return code.load(ptr, slot)


@converts(tir.ThreadContextOp)
def _thread_context(cx: FunctionContext, op: tir.ThreadContextOp) -> SSAValue:
    # Each worker runs the body of a parallel loop as one call of a function.
    return _once(cx, lambda: cx.convert_block(op.body.block)[0])


@converts(tir.StaticHandleOp)
def _static_handle(cx: FunctionContext, op: tir.StaticHandleOp) -> SSAValue:
    return cx.code.address_of(cx.module.symbols.table([0], constant=False))


@converts(tir.TupleOp)
def _tuple(cx: FunctionContext, op: tir.TupleOp) -> SSAValue:
    return cx.code.null()  # Nothing but another tuple uses it.


@converts(tir.AccessPtrOp)
def _access_pointer(cx: FunctionContext, op: tir.AccessPtrOp) -> SSAValue:
    return cx.code.offset(cx[op.buffer], cx[op.offset], memory_type(element_type(op.buffer.type)))


@converts(tir.StackAllocaOp)
def _stack(cx: FunctionContext, op: tir.StackAllocaOp) -> SSAValue:
    code, size = cx.code, op.byte_size

    def on_the_heap() -> SSAValue:
        data = cx.module.host.allocate(cx, code.constant(size), 8, zeroed=True, temporary=False)
        failed = f"cannot allocate {size} bytes"
        fail_unless(cx, op, code.negate(code.is_null(data)), "MemoryError", failed)
        return data

    if cx.stack_bytes + size <= STACK_BYTES:
        cx.stack_bytes += size
        data = code.stack_slot(size)
    else:
        data = _once(cx, on_the_heap)
    code.zero(data, code.constant(size))
    return data


@converts(tir.CallPackedLoweredOp)
def _call_packed(cx: FunctionContext, op: tir.CallPackedLoweredOp) -> SSAValue | None:
    code, attempt = cx.code, cx.module.host.attempt
    begin, end, where = number(op.begin), number(op.end), cx.string(runtime_prefix(op))
    slots, name = code.offset(cx[op.stack], begin * ffi.ANY_SIZE), cx.string(op.callee.data)
    attempt(cx, "call_packed", where, name, slots, code.constant(end - begin, i32))
    if op.result is None:
        return None
    type, word = op.attributes.get(RESULT_TYPE) or op.result.type, code.stack_slot(8)
    row = [code.constant(int(n)) for n in scalar_row(type)]
    result = code.offset(cx[op.stack], end * ffi.ANY_SIZE)
    attempt(cx, "convert_result", where, name, cx.string(str(type)), result, *row, word)
    if type == handle or scalar_of(type).is_float:
        return code.load(ptr if type == handle else f64, word)
    return code.resize(code.load(i64, word), register_type(type))


@converts(tir.ThrowLastErrorOp)
def _throw(cx: FunctionContext, op: Operation) -> None:
    cx.module.host.attempt(cx, "throw_last_error", cx.string(runtime_prefix(op)))
