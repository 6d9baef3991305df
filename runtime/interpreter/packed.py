"""Runs packed calls, and the ops whose storage lasts for a call, a worker or for good."""

import ctypes
import math
from collections.abc import Callable
from ctypes import c_char_p, c_int32, c_int64, c_void_p
from typing import Any

from xdsl.ir import Attribute, Operation

from ...dialects import tir
from ...dialects.abi import ffi
from ...dialects.abi.ffi import Tag
from ...dialects.diagnostics import runtime_prefix
from ...dialects.limits import MAX_RANK
from ...dialects.tir.packed import LoweredCallOp, PackedCallOp
from ...dialects.types import handle, is_buffer, lanes_of, number, scalar_of
from ..calling.abi import DLTensor, Tagged, compact_strides
from ..calling.arguments import to_scalar
from ..calling.library import with_fresh_state
from .machine import Action, Frame, Machine, Running, error_at, runs
from .memory import Buffer


def _storage_of(frame: Frame, op: Operation, make: Callable[[], Any]) -> Any:
    """Returns an op's storage, which is made the first time that a call runs the op."""
    if id(op) not in frame.storage:
        frame.storage[id(op)] = make()
    return frame.storage[id(op)]


@runs(tir.ThreadContextOp)
def _thread_context(op: tir.ThreadContextOp, machine: Machine) -> Action:
    body = machine.prepare(op.body.block)

    def run(frame: Frame) -> Running:
        if id(op) not in frame.storage:
            frame.storage[id(op)] = yield from body.run(frame)
        return frame.storage[id(op)]

    return run


@runs(tir.ContextIdOp, tir.TupleOp)
def _zero(op: Operation, machine: Machine) -> Action:
    return lambda frame, *values: 0  # There is one worker, and nothing uses a tuple.


@runs(tir.StaticHandleOp)
def _static_handle(op: tir.StaticHandleOp, machine: Machine) -> Action:
    slot = c_void_p()
    return lambda frame: ctypes.addressof(slot)


@runs(tir.AccessPtrOp)
def _access_pointer(op: tir.AccessPtrOp, machine: Machine) -> Action:
    size = scalar_of(op.buffer.type).size

    def pointer(frame: Frame, buffer: Buffer, offset: int, extent: int) -> int:
        total = math.prod(buffer.shape)
        if not 0 <= offset <= offset + extent <= total:
            raise error_at(op, IndexError, op.OUT_OF_BOUNDS.format(extent, offset, total))
        return buffer.handle(frame, offset * size)

    return pointer


@runs(tir.StackAllocaOp)
def _stack(op: tir.StackAllocaOp, machine: Machine) -> Action:
    def allocate(frame: Frame) -> int:
        address = ctypes.addressof(_storage_of(frame, op, c_int64 * (op.byte_size // 8)))
        ctypes.memset(address, 0, op.byte_size)
        return address

    return allocate


@runs(tir.StackMakeShapeOp)
def _make_shape(op: tir.StackMakeShapeOp, machine: Machine) -> Action:
    def make(frame: Frame, *extents: int) -> int:
        words = _storage_of(frame, op, c_int64 * len(extents))
        words[:] = extents
        return ctypes.addressof(words)

    return make


@runs(tir.StackMakeArrayOp)
def _make_array(op: tir.StackMakeArrayOp, machine: Machine) -> Action:
    scalar, lanes = scalar_of(op.dtype), lanes_of(op.dtype) or 1
    words, element = ctypes.POINTER(c_int64), (ffi.type_code(scalar), 8 * scalar.size, lanes)

    def make(frame: Frame, data: int, shape: int, strides: int, rank: int, offset: int) -> int:
        if not 0 <= rank <= MAX_RANK:
            raise error_at(op, ValueError, op.WRONG_RANK.format(rank))
        tensor, compact = _storage_of(frame, op, lambda: (DLTensor(), (c_int64 * MAX_RANK)()))
        extents = ctypes.cast(shape, words)
        compact[:rank] = compact_strides(extents[:rank] if rank else [])
        layout = extents, ctypes.cast(strides or compact, words), offset * scalar.size * lanes
        tensor.__init__(data, ffi.CPU, 0, rank, *element, *layout)
        return ctypes.addressof(tensor)

    return make


def _result(op: PackedCallOp | LoweredCallOp, slot: Tagged, traced: Any) -> Any:
    """Converts a callee's result. If that is None, the result is the traced value, or else 0."""
    if not op.results:
        return None
    type: Attribute = op.results[0].type
    if slot.tag == Tag.NONE:
        if traced is not None:
            return traced
        return 0 if type == handle else to_scalar(0, scalar_of(type))
    try:
        if type == handle and slot.tag in (Tag.POINTER, Tag.INT, Tag.BOOL, Tag.UINT64):
            return slot.integer % 2**64
        if type == handle or slot.tag == Tag.POINTER:
            raise TypeError
        return to_scalar(slot.number(), scalar_of(type))
    except (TypeError, ValueError) as error:
        mismatch = f"'{op.callee.data}' returned something that is not a value of {type}"
        raise error_at(op, error.__class__, mismatch) from None


def _caller(op: PackedCallOp | LoweredCallOp) -> Callable[[int, int, Any], Any]:
    """Returns a function that calls an op's callee with some slots, and converts the result."""
    where, name = runtime_prefix(op).encode(), op.callee.data.encode()
    call = with_fresh_state("call_packed", c_char_p, c_char_p, c_void_p, c_int32)

    def run(slots: int, count: int, traced: Any) -> Any:
        call(where, name, slots, count)
        return _result(op, Tagged.from_address(slots + count * ffi.ANY_SIZE), traced)

    return run


@runs(tir.CallPackedLoweredOp, tir.CallTracePackedLoweredOp)
def _call_lowered(op: LoweredCallOp, machine: Machine) -> Action:
    call, begin, count = _caller(op), number(op.begin), number(op.end) - number(op.begin)
    return lambda frame, stack, traced=None: call(stack + begin * ffi.ANY_SIZE, count, traced)


@runs(tir.CallPackedOp, tir.CallTracePackedOp)
def _call_packed(op: PackedCallOp, machine: Machine) -> Action:
    call, tags = _caller(op), list(map(op.tag_of, op.args))

    def run(frame: Frame, *arguments: Any) -> Any:
        slots, tensors = (Tagged * (len(arguments) + 1))(), list[DLTensor]()
        for i, (value, type) in enumerate(zip(arguments, op.operand_types, strict=True)):
            if is_buffer(type):
                tensors.append(DLTensor.compact(value.address, tuple(value.shape), scalar_of(type)))
                value = ctypes.addressof(tensors[-1])
            if tags[i] == Tag.FLOAT:
                slots[i] = Tagged(tags[i], real=value)
            else:
                slots[i] = Tagged(tags[i], integer=value)
        traced = arguments[-1] if isinstance(op, tir.CallTracePackedOp) else None
        return call(ctypes.addressof(slots), len(arguments), traced)

    return run


@runs(tir.ThrowLastErrorOp)
def _throw(op: tir.ThrowLastErrorOp, machine: Machine) -> Action:
    throw = with_fresh_state("throw_last_error", c_char_p)
    return lambda frame: throw(runtime_prefix(op).encode())
