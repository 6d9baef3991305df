"""Packed call lowering: expands the calls, and the ops that build their arguments, into stores.

    tvm_call_packed "f"(%n)    =>    %stack = tvm_stack_alloca "tvm_ffi_any" × 2
                                     tvm_struct_set %stack[0] = int, %n
                                     tvm_call_packed_lowered "f" %stack[0, 1)

The calls of one function share their stacks, which are allocated at its start. A parallel loop has
stacks of its own, so each worker does.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from xdsl.dialects.builtin import (
    IntegerAttr,
    MemRefType,
    ModuleOp,
    StringAttr,
    f64,
    i1,
    i32,
    i64,
)
from xdsl.ir import Attribute, Block, Operation, SSAValue
from xdsl.rewriter import InsertPoint, Rewriter
from xdsl.traits import IsolatedFromAbove

from ...dialects import tir
from ...dialects.abi import ffi
from ...dialects.abi.ffi import Field
from ...dialects.builder import exprs, extent, load, loop, store
from ...dialects.expr import Expr, build_op, const, emit, emit_assert, inserting, select
from ...dialects.limits import MAX_RANK
from ...dialects.tir.constant import constant_int
from ...dialects.tir.packed import PackedCallOp
from ...dialects.types import (
    handle,
    index,
    is_buffer,
    is_scalar,
    lanes_of,
    scalar_of,
    shape_of,
    ui64,
)
from ...dialects.upstream.shortcuts import walk
from ..utils.base_pass import Pass
from ..utils.buffers import lent_address, row_major_strides
from ..utils.building import before

_ANY, _ARRAY, _SHAPE = "tvm_ffi_any", "array", "shape"
"""The kinds of stack, which hold tagged values, DLTensors, and extents and strides."""


@dataclass(frozen=True)
class LowerTVMBuiltin(Pass):
    """Expands packed calls into stacks of tagged values."""

    name = "lower-tvm-builtin"

    def run(self, module: ModuleOp) -> None:
        ops = list(walk(module))
        frames: dict[Block, list[PackedCallOp]] = {}
        for op in ops:
            if isinstance(op, PackedCallOp):
                frames.setdefault(_frame_of(op), []).append(op)
        # Calls go first, while it still shows which of their handles are tensors.
        for frame, calls in frames.items():
            needs = Counter[str]()
            for call in calls:
                needs |= _stack_sizes(call)  # The union of counters takes the larger counts.
            with inserting(InsertPoint.at_start(frame), calls[0].location):
                stacks = {kind: _allocate(kind, count) for kind, count in needs.items()}
            for call in calls:
                with before(call):
                    Rewriter.replace_op(call, [], _lower_call(call, stacks))
        for op in ops:
            if isinstance(op, tir.StackMakeShapeOp):
                with before(op):
                    Rewriter.replace_op(op, [], [_make_shape(op).value])
            elif isinstance(op, tir.StackMakeArrayOp):
                with before(op):
                    Rewriter.replace_op(op, [], [_make_array(op).value])


def _frame_of(op: Operation) -> Block:
    """Returns the block that holds the stacks for `op`: that of its function or parallel loop."""
    owner, block = op.parent_op(), op.parent
    assert owner is not None and block is not None
    concurrent = isinstance(owner, tir.ForOp) and (owner.thread is not None or owner.is_parallel)
    if concurrent or owner.has_trait(IsolatedFromAbove):
        return owner.regions[0].blocks[0] if len(owner.regions) == 1 else block
    return _frame_of(owner)


def _stack_sizes(call: PackedCallOp) -> Counter[str]:
    """Returns the number of slots that a call needs in each kind of stack that it uses."""
    sizes = Counter({_ANY: len(call.args) + 1})  # The last slot receives the result.
    ranks = [len(shape_of(type)) for type in call.operand_types if is_buffer(type)]
    if ranks:
        sizes[_ARRAY] = len(ranks)
        sizes[_SHAPE] = 2 * sum(ranks) + 1  # A tensor of rank 0 still points at a shape.
    return sizes


def _allocate(kind: str, count: int) -> Expr:
    return build_op(tir.StackAllocaOp, handle, kind=StringAttr(kind), count=IntegerAttr(count, i32))


def _set_field(stack: Expr, slot: int, field: Field, value: Expr | int) -> None:
    content = value if isinstance(value, Expr) else const(int(value), field.types[0])
    operands = [stack.value, const(slot, index).value, content.value]
    emit(tir.StructSetOp.create(operands=operands, properties={"field": IntegerAttr(field, i32)}))


def _as_words(stack: Expr, count: int) -> Expr:
    """Emits a view of a stack as a buffer of `count` i64s."""
    return build_op(tir.DeclBufferOp, MemRefType(i64, [count]), stack)


def _store_words(words: Expr, start: int, values: Sequence[Expr]) -> Expr:
    """Stores `values` from word `start` on, and returns the handle of the first."""
    for position, value in enumerate(values, start):
        store(value.cast(i64), words.value, position)
    return build_op(tir.AddressOfOp, handle, words, const(start, index))


def _fill_tensor(
    stack: Expr, slot: int, element: Attribute, fields: dict[Field, Expr | int]
) -> Expr:
    """Fills the DLTensor in a slot of a stack, and returns its handle."""
    scalar = scalar_of(element)
    shared = {
        Field.TYPE_CODE: ffi.type_code(scalar),
        Field.TYPE_BITS: 8 * scalar.size,
        Field.TYPE_LANES: lanes_of(element) or 1,
        Field.DEVICE_TYPE: ffi.CPU,
        Field.DEVICE_ID: 0,
    }
    for field, value in (fields | shared).items():
        _set_field(stack, slot, field, value)
    address = IntegerAttr(Field.ADDRESS, i32)
    return build_op(tir.StructGetOp, handle, stack, const(slot, index), field=address)


def _fill_tensors(call: PackedCallOp, stacks: dict[str, Expr]) -> Iterator[Expr]:
    """Fills a DLTensor for each memref operand in turn, and yields its handle."""
    words, used = _as_words(stacks[_SHAPE], _stack_sizes(call)[_SHAPE]), 0
    for slot, buffer in enumerate(x for x in call.args if is_buffer(x.type)):
        rank = len(shape_of(buffer.type))
        extents = [extent(buffer, axis) for axis in range(rank)]
        strides = row_major_strides(rank, extents.__getitem__, const(1, index))
        data = lent_address(buffer)
        fields = {
            Field.DATA: data,
            Field.SHAPE: _store_words(words, used, extents),
            Field.STRIDES: _store_words(words, used + rank, strides),
            Field.NDIM: rank,
            Field.BYTE_OFFSET: 0,
        }
        used += 2 * rank
        yield _fill_tensor(stacks[_ARRAY], slot, scalar_of(buffer.type).type, fields)


def _lower_call(call: PackedCallOp, stacks: dict[str, Expr]) -> Sequence[SSAValue]:
    """Stores a call's tagged arguments, emits the lowered call, and returns its results."""
    stack, tensors = stacks[_ANY], _fill_tensors(call, stacks)
    for slot, operand in enumerate(call.args):
        payload = next(tensors) if is_buffer(operand.type) else Expr(operand)
        if is_scalar(payload.type):
            payload = payload.cast(f64 if payload.scalar.is_float else i64)
        _set_field(stack, slot, Field.TYPE_INDEX, call.tag_of(operand))
        _set_field(stack, slot, Field.PADDING, 0)
        _set_field(stack, slot, Field.PAYLOAD, payload)
    tracing = isinstance(call, tir.CallTracePackedOp)
    traced = call.args[-1:] if tracing else ()
    begin, end = IntegerAttr(0, i32), IntegerAttr(len(call.args), i32)
    return emit(
        (tir.CallTracePackedLoweredOp if tracing else tir.CallPackedLoweredOp).create(
            operands=[stack.value, *traced],
            result_types=call.result_types,
            properties={"callee": call.callee, "begin": begin, "end": end},
        )
    )


def _make_shape(op: tir.StackMakeShapeOp) -> Expr:
    stack = _allocate(_SHAPE, len(op.operands))
    _store_words(_as_words(stack, len(op.operands)), 0, exprs(op.operands))
    return stack


def _make_array(op: tir.StackMakeArrayOp) -> Expr:
    """Emits a DLTensor on a stack of its own. Null strides are replaced by row-major ones."""
    data, shape, strides, rank, offset = map(Expr, op.operands)
    known = constant_int(op.ndim)
    if known is None or not 0 <= known <= MAX_RANK:
        emit_assert(rank.cast(ui64) <= MAX_RANK, "ValueError", op.WRONG_RANK, rank)
        known = MAX_RANK
    compact = _allocate(_SHAPE, known)
    is_null = build_op(tir.IsNullPtrOp, i1, strides)
    _compute_strides(_as_words(shape, known), _as_words(compact, known), rank.cast(index))
    size = scalar_of(op.dtype).size * (lanes_of(op.dtype) or 1)
    fields: dict[Field, Expr | int] = {
        Field.DATA: data,
        Field.SHAPE: shape,
        Field.STRIDES: select(is_null, compact, strides),
        Field.NDIM: rank,
        Field.BYTE_OFFSET: (offset * size).cast(ui64),
    }
    return _fill_tensor(_allocate(_ARRAY, 1), 0, op.dtype, fields)


def _compute_strides(extents: Expr, strides: Expr, rank: Expr) -> None:
    """Emits a loop that stores row-major strides, for a rank that is known only at run time."""

    def store_stride(done: Expr, stride: Expr) -> list[Expr]:
        axis = rank - 1 - done
        store(stride, strides.value, axis)
        return [stride * load(extents.value, axis)]

    loop(0, rank, 1, [const(1, i64)], store_stride)
