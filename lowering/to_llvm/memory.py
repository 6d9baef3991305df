"""Converts buffers, handles and struct fields to pointers, and their ops to loads and stores."""

import math
from collections.abc import Sequence

from xdsl.dialects import llvm, memref
from xdsl.dialects.builtin import f32, f64, i32, i64
from xdsl.ir import Attribute, Operation, SSAValue

from ...dialects import tir
from ...dialects.abi.ffi import Field
from ...dialects.limits import MAX_EXTENT
from ...dialects.tir.constant import constant_int
from ...dialects.types import (
    element_type,
    is_strided,
    lanes_of,
    layout_of,
    number,
    scalar_of,
    shape_of,
)
from ...dialects.upstream.llvm import AddrSpaceCastOp
from ...passes.analysis.globals import global_name
from ...passes.analysis.lifetimes import alignment_of, is_confined
from ...passes.utils.marks import UNINITIALIZED
from .code import NO_SIGNED_WRAP
from .context import FunctionContext
from .failures import fail_unless
from .messages import Shown
from .table import converts
from .types import memory_type, ptr, register_type

STACK_BYTES = 32 << 10
"""The most stack that one function's `memref.alloca`s may take. The rest go on the heap."""


def extents(cx: FunctionContext, buffer: SSAValue) -> list[SSAValue]:
    """Returns the extent of each axis of a converted buffer."""
    dynamic = iter(cx.flat([buffer])[1:])
    return [next(dynamic) if n is None else cx.code.constant(n) for n in shape_of(buffer.type)]


def _layout(cx: FunctionContext, buffer: SSAValue) -> list[SSAValue]:
    """Returns the offset of a converted buffer, followed by its strides."""
    code, (offset, strides) = cx.code, layout_of(buffer.type)
    if is_strided(buffer.type):
        pairs = zip((offset, *strides), cx.flat([buffer])[-1 - len(strides) :], strict=True)
        return [dynamic if static is None else code.constant(static) for static, dynamic in pairs]
    compact = [code.constant(1)]
    for extent in reversed(extents(cx, buffer)[1:]):
        compact.insert(0, code.binary(llvm.MulOp, compact[0], extent))
    return [code.constant(0), *compact[: len(strides)]]


def address_in(
    cx: FunctionContext, buffer: SSAValue, indices: Sequence[SSAValue], inbounds: bool
) -> SSAValue:
    """Returns the address of an element. `inbounds` promises that it lies inside the buffer."""
    data = cx.module.convention.in_its_space(cx, buffer)
    if not indices:
        return data
    code, flags = cx.code, NO_SIGNED_WRAP if inbounds else {}
    flat, *rest = indices
    if is_strided(buffer.type):
        _, outermost, *strides = _layout(cx, buffer)
        flat = code.binary(llvm.MulOp, flat, outermost, **flags)
        for position, stride in zip(rest, strides, strict=True):
            distance = code.binary(llvm.MulOp, position, stride, **flags)
            flat = code.binary(llvm.AddOp, flat, distance, **flags)
    else:
        for position, extent in zip(rest, extents(cx, buffer)[1:], strict=True):
            rows = code.binary(llvm.MulOp, flat, extent, **flags)
            flat = code.binary(llvm.AddOp, rows, position, **flags)
    return code.offset(data, flat, memory_type(element_type(buffer.type)), inbounds)


@converts(memref.LoadOp, "vector.load")
def _load(cx: FunctionContext, op: Operation) -> SSAValue:
    (buffer, *indices), type = op.operands, op.results[0].type
    address = address_in(cx, buffer, cx.flat(indices), inbounds=True)
    value = cx.code.load(memory_type(type), address, scalar_of(type).size)
    return cx.code.icmp("ne", value, 0) if scalar_of(type).is_bool else value


@converts(memref.StoreOp, "vector.store")
def _store(cx: FunctionContext, op: Operation) -> None:
    value, buffer, *indices = op.operands
    scalar = scalar_of(value.type)
    stored = cx.code.resize(cx[value], memory_type(value.type)) if scalar.is_bool else cx[value]
    if isinstance(value.owner, tir.SelectOp) and scalar.type in (f32, f64) and lanes_of(value.type):
        # LLVM would turn a choice of the old value back into a store under a mask.
        stored = cx.code.vetted_intrinsic("llvm.arithmetic.fence", stored.type, stored)
    cx.code.store(stored, address_in(cx, buffer, cx.flat(indices), inbounds=True), scalar.size)


@converts(memref.DimOp)
def _dim(cx: FunctionContext, op: memref.DimOp) -> SSAValue:
    code, (buffer, axis) = cx.code, op.operands
    result, *others = choices = extents(cx, buffer)
    if (known := constant_int(axis)) is not None and 0 <= known < len(choices):
        return choices[known]
    exists = code.icmp("ult", cx[axis], len(choices))
    fail_unless(cx, op, exists, "IndexError", f"{buffer.type} has no axis ", Shown(cx[axis]))
    for position, extent in enumerate(others, start=1):
        result = code.select(code.icmp("eq", cx[axis], position), extent, result)
    return result


def _byte_size(cx: FunctionContext, op: Operation, type: Attribute) -> SSAValue:
    """Returns the size of an allocation in bytes, after checks that its extents are in range."""
    code, known = cx.code, [n for n in shape_of(type) if n is not None]
    fixed = math.prod(known) * scalar_of(type).size
    size, extents = code.constant(min(fixed, MAX_EXTENT + 1)), cx.flat(op.operands)
    extents += [code.constant(n) for n in known if n > MAX_EXTENT]
    if not extents and fixed <= MAX_EXTENT:
        return size
    for extent in extents:
        negative = "a buffer cannot have the negative extent "
        fail_unless(cx, op, code.icmp("sge", extent, 0), "ValueError", negative, Shown(extent))
        too_long = ("cannot allocate a buffer with the extent ", Shown(extent))
        fail_unless(cx, op, code.icmp("sle", extent, MAX_EXTENT), "MemoryError", *too_long)
        # The product saturates, so that a later extent of 0 still makes it 0.
        size = code.intrinsic("llvm.umul.fix.sat", i64, size, extent, code.constant(0, i32))
    too_large = f"cannot allocate more than {MAX_EXTENT} bytes"
    fail_unless(cx, op, code.icmp("ule", size, MAX_EXTENT), "MemoryError", too_large)
    return size


@converts(memref.AllocOp, memref.AllocaOp)
def _allocate(cx: FunctionContext, op: Operation) -> Sequence[SSAValue]:
    code, convention, buffer = cx.code, cx.module.host, op.results[0]
    shape, alignment = shape_of(buffer.type), alignment_of(op)
    confined, zeroed = is_confined(buffer, cx.module.escaping), UNINITIALIZED not in op.attributes
    if isinstance(op, memref.AllocaOp) and confined and None not in shape:
        size = math.prod(n or 0 for n in shape) * scalar_of(buffer.type).size
        if cx.stack_bytes + size + alignment <= STACK_BYTES:
            cx.stack_bytes += size + alignment
            data = code.stack_slot(size, alignment)
            if zeroed:
                code.zero(data, code.constant(size))
            cx.owners.define(buffer, None)
            return [data]
    size = _byte_size(cx, op, buffer.type)
    data = convention.allocate(cx, size, alignment, zeroed, buffer in cx.module.ownership.temporary)
    failed = ("cannot allocate ", Shown(size), " bytes")
    fail_unless(cx, op, code.negate(code.is_null(data)), "MemoryError", *failed)
    cx.owners.define(buffer, data)
    return [data, *cx.flat(op.operands)]


@converts(memref.DeallocOp)
def _deallocate(cx: FunctionContext, op: memref.DeallocOp) -> None:
    buffer = op.operands[0]
    if buffer not in cx.module.ownership.counted and not isinstance(buffer.owner, memref.AllocaOp):
        cx.module.host.deallocate(cx, cx[buffer])


@converts(tir.DeclBufferOp)
def _view(cx: FunctionContext, op: tir.DeclBufferOp) -> Sequence[SSAValue]:
    """Converts a buffer at a handle, whose sizes are clamped to [0, `MAX_EXTENT`]."""
    code, most = cx.code, cx.code.constant(MAX_EXTENT)
    if op.result in cx.module.ownership.counted:
        owner = cx.support("adopt", ptr, cx.state(), cx[op.handle])
        fail_unless(
            cx, op, code.negate(code.is_null(owner)), "MemoryError", "cannot allocate a buffer"
        )
        cx.owners.define(op.result, owner)
    natural = (code.intrinsic("llvm.smax", i64, n, code.constant(0)) for n in cx.flat(op.sizes))
    return [cx[op.handle], *(code.intrinsic("llvm.smin", i64, n, most) for n in natural)]


@converts(memref.ReinterpretCastOp)
def _checked_view(cx: FunctionContext, op: memref.ReinterpretCastOp) -> Sequence[SSAValue]:
    code, type, dynamic = cx.code, op.result.type, iter(cx.flat([*op.offsets, *op.strides]))
    offset, strides = layout_of(type)
    layout = [next(dynamic) if n is None else code.constant(n) for n in (offset, *strides)]
    distance = code.binary(llvm.SubOp, layout[0], _layout(cx, op.source)[0])
    data = code.offset(cx[op.source], distance, memory_type(element_type(type)))
    return [data, *cx.flat(op.sizes), *(layout if is_strided(type) else ())]


@converts(memref.ExtractStridedMetaDataOp)
def _metadata(cx: FunctionContext, op: memref.ExtractStridedMetaDataOp) -> Sequence[SSAValue]:
    offset, *strides = _layout(cx, op.source)
    return [cx[op.source], offset, *extents(cx, op.source), *strides]  # Nothing uses the base.


@converts(memref.GetGlobalOp)
def _get_global(cx: FunctionContext, op: memref.GetGlobalOp) -> SSAValue:
    return cx.code.address_of(cx.module.globals[global_name(op)])


@converts(tir.AddressOfOp)
def _address_of(cx: FunctionContext, op: tir.AddressOfOp) -> SSAValue:
    address = address_in(cx, op.buffer, cx.flat(op.indices), inbounds=False)
    return address if address.type == ptr else cx.code.make(AddrSpaceCastOp, ptr, address)


@converts(tir.IsNullPtrOp)
def _is_null(cx: FunctionContext, op: tir.IsNullPtrOp) -> SSAValue:
    return cx.code.is_null(cx[op.handle])


@converts(tir.StringOp)
def _string(cx: FunctionContext, op: tir.StringOp) -> SSAValue:
    return cx.string(op.value.data)


@converts(tir.PrefetchOp)
def _prefetch(cx: FunctionContext, op: tir.PrefetchOp) -> None:
    hints = (cx.code.constant(number(hint), i32) for hint in (op.rw, op.locality, op.cache))
    cx.code.intrinsic("llvm.prefetch", None, cx[op.handle], *hints)


def _field_address(cx: FunctionContext, op: tir.StructGetOp | tir.StructSetOp) -> SSAValue:
    code, field = cx.code, Field(number(op.field))
    struct = code.offset(cx[op.handle], code.binary(llvm.MulOp, cx[op.index], field.struct_size))
    return code.offset(struct, field.offset)


@converts(tir.StructGetOp)
def _struct_get(cx: FunctionContext, op: tir.StructGetOp) -> SSAValue:
    address = _field_address(cx, op)
    if number(op.field) == Field.ADDRESS:
        return address
    return cx.code.load(register_type(op.result.type), address)


@converts(tir.StructSetOp)
def _struct_set(cx: FunctionContext, op: tir.StructSetOp) -> None:
    cx.code.store(cx[op.value], _field_address(cx, op))
