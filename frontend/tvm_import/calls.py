"""Translates the calls of TVM's builtins. Most become the tir op of the same name."""

import math
from collections.abc import Callable
from typing import cast

from tvm.target.codegen import llvm_get_intrinsic_name
from tvm_ffi import structural_equal
from xdsl.dialects.builtin import (
    DYNAMIC_INDEX,
    ArrayAttr,
    IntegerAttr,
    MemRefType,
    StringAttr,
    f64,
    i1,
    i32,
    i64,
)
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue

from ...dialects import tir
from ...dialects.builder import exprs, values_of
from ...dialects.expr import Expr, apply, build_op, call_pure_extern, const, emit, isnan, select
from ...dialects.math_functions import MATH_FUNCTION_OF_OP, MATH_FUNCTIONS
from ...dialects.tir.matrix import FragmentType
from ...dialects.types import element_type, handle, index, lanes_of, ui32
from ...dialects.upstream.memref import ATOMIC_KINDS, AtomicRMWOp
from ...passes.utils.launches import synchronize
from ..values.building import into
from .expressions import Expressions
from .scope import Node, Unsupported, flattened, ir_type_of, kind_of, op_name

Builtin = Callable[[Expressions, Node], Expr | None]

_OPS: dict[str, type[Operation]] = {
    "ctpop": tir.PopcountOp,
    "isnullptr": tir.IsNullPtrOp,
    "likely": tir.LikelyOp,
    "nearbyint": tir.RoundOp,
    "popcount": tir.PopcountOp,
    "reinterpret": tir.ReinterpretOp,
    "round": tir.RoundOp,  # TVM takes ties to even, unlike C's function of this name.
    "rsqrt": tir.RsqrtOp,
    "sigmoid": tir.SigmoidOp,
    "tvm_context_id": tir.ContextIdOp,
    "tvm_warp_activemask": tir.WarpActiveMaskOp,
    "vectorcombine": tir.VectorCombineOp,
    "vectorhigh": tir.VectorHighOp,
    "vectorlow": tir.VectorLowOp,
    **{function.name: op for op, function in MATH_FUNCTION_OF_OP.items()},
}
"""The builtins that are one tir op on the same operands."""

_BUILTINS: dict[str, Builtin] = {}


def _builtin(*names: str) -> Callable[[Builtin], Builtin]:
    """Registers a function as the translation of the builtins with these names."""

    def register(function: Builtin) -> Builtin:
        _BUILTINS.update(dict.fromkeys(names, function))
        return function

    return register


def call(e: Expressions, node: Node) -> Expr | None:
    """Emits a call of a builtin, and returns its result, or None if it has no result."""
    if (name := op_name(node)) is None:
        raise Unsupported(node, "a call of another function")
    if name in _BUILTINS:
        return _BUILTINS[name](e, node)
    if name in _OPS:
        return build_op(_OPS[name], ir_type_of(node), *map(e.value, node.args))
    if name in MATH_FUNCTIONS:
        return MATH_FUNCTIONS[name].emit(*map(e.value, node.args)).cast(ir_type_of(node))
    raise Unsupported(node, f"the builtin {node.op.name}")


def _emit(
    op: type[Operation], operands: list[Expr], type: Attribute | None, **names: str
) -> Expr | None:
    """Emits an op with at most one result, whose properties are the strings in `names`."""
    properties: dict[str, Attribute] = {key: StringAttr(name) for key, name in names.items()}
    new = op.create(
        operands=values_of(operands), result_types=[type] if type else [], properties=properties
    )
    results = emit(new)
    return Expr(results[0]) if results else None


def _result_type(node: Node) -> Attribute | None:
    return None if str(getattr(node.ty, "dtype", "handle")) in ("", "void") else ir_type_of(node)


@_builtin("isnan")
def _is_nan(e: Expressions, node: Node) -> Expr:
    return isnan(e.value(node.args[0]))


@_builtin("isinf")
def _is_infinite(e: Expressions, node: Node) -> Expr:
    return abs(e.value(node.args[0])) == math.inf


@_builtin("isfinite")
def _is_finite(e: Expressions, node: Node) -> Expr:
    return abs(e.value(node.args[0])) < math.inf


@_builtin("clz")
def _leading_zeros(e: Expressions, node: Node) -> Expr:
    x = e.value(node.args[0])
    x = x.reinterpret(f"uint{x.scalar.bits}")
    for n in range(x.scalar.bits.bit_length() - 1):
        x |= x >> (1 << n)
    return apply(tir.PopcountOp, ~x).cast(ir_type_of(node))


def _operands(e: Expressions, node: Node) -> list[Expr]:
    """Emits the call's arguments, each broadcast to the lanes of its result."""
    lanes = lanes_of(ir_type_of(node))
    return [x if x.lanes else x.broadcast(lanes) for x in map(e.value, node.args)]


@_builtin("q_multiply_shift")
def _requantise(e: Expressions, node: Node) -> Expr:
    return apply(tir.QMultiplyShiftOp, *_operands(e, node))


@_builtin("q_multiply_shift_per_axis")
def _requantise_per_axis(e: Expressions, node: Node) -> Expr:
    x, y, left, right, q, shifts_left, _ = _operands(e, node)
    return apply(tir.QMultiplyShiftOp, select(shifts_left.cast(i1), x << left, x), y, q, -right)


@_builtin("ldexp")
def _scale(e: Expressions, node: Node) -> Expr:
    x, n = _operands(e, node)
    wide = x.cast(f64)
    return call_pure_extern(wide.type, "ldexp", wide, n.cast(i32)).cast(x.type)


@_builtin("undef")
def _undefined(e: Expressions, node: Node) -> Expr:
    return const(0, ir_type_of(node))


@_builtin("tvm_thread_invariant", "ignore_loop_partition")
def _hint(e: Expressions, node: Node) -> Expr:
    return e.value(node.args[0])


@_builtin("assume", "prefetch")
def _ignore(e: Expressions, node: Node) -> None:
    pass


def data_of(node: Node) -> Node | None:
    """Returns the buffer whose address `node` is, or None if it is anything else."""
    return node.args[0] if op_name(node) == "buffer_data" else None


@_builtin("buffer_data")
def _data(e: Expressions, node: Node) -> Expr:
    return _address(flattened(e.buffer(node.args[0], node).memory), [const(0, index)])


def _address(memory: SSAValue, position: list[Expr]) -> Expr:
    return build_op(tir.AddressOfOp, handle, Expr(memory), *position)


@_builtin("address_of")
def _address_of(e: Expressions, node: Node) -> Expr:
    if kind_of(element := node.args[0]) != "TensorLoad":
        raise Unsupported(node, "the address of anything but an element")
    buffer = e.buffer(element.source, node)
    return _address(buffer.memory, buffer.position(list(map(e.index, element.indices))))


@_builtin("atomic_add")
def _atomic_add(e: Expressions, node: Node) -> Expr:
    pointer, x = node.args
    if op_name(pointer) != "address_of" or kind_of(element := pointer.args[0]) != "TensorLoad":
        raise Unsupported(node, "an atomic_add at anything but the address of an element")
    buffer = e.buffer(element.source, node)
    position = buffer.position(list(map(e.index, element.indices)))
    value = e.value(x).cast(ir_type_of(element))
    kind = ATOMIC_KINDS.index("addf" if value.scalar.is_float else "addi")
    operands = value, Expr(buffer.memory), *position
    return build_op(AtomicRMWOp, value.type, *operands, kind=IntegerAttr(kind, i64))


@_builtin("tvm_access_ptr")
def _access_pointer(e: Expressions, node: Node) -> Expr:
    """Emits the address of an element. TVM's extent is ignored, since it may overrun the buffer."""
    element, data, offset, *_ = node.args
    if (var := data_of(data)) is None or ir_type_of(element) != ir_type_of(var, var.ty.dtype):
        raise Unsupported(node, "a tvm_access_ptr into anything but a buffer of its own type")
    return _address(flattened(e.buffer(var, node).memory), [e.index(offset)])


@_builtin("tvm_stack_make_array")
def _tensor(e: Expressions, node: Node) -> Expr:
    """Emits the memref that a packed call will pass as a tensor."""
    data, shape, strides, _, element, offset = node.args
    if op_name(shape) != "tvm_stack_make_shape" or any(
        kind_of(x) != "IntImm" or x.value for x in (strides, offset)
    ):
        raise Unsupported(node, "a tensor with strides or an offset")
    var, type = data_of(data), ir_type_of(element)
    if var is not None and structural_equal(var.ty.shape, shape.args):
        buffer = e.buffer(var, node)
        if buffer.strides is None and type == element_type(buffer.memory.type):
            return Expr(buffer.memory)
    view = MemRefType(type, [DYNAMIC_INDEX] * len(shape.args))
    return build_op(tir.DeclBufferOp, view, e.value(data), *map(e.index, shape.args))


_CALLS = {
    "call_extern": tir.CallExternOp,
    "call_pure_extern": tir.CallPureExternOp,
    "tvm_call_packed": tir.CallPackedOp,
    "tvm_call_trace_packed": tir.CallTracePackedOp,
}


def evaluate(e: Expressions, node: Node) -> None:
    """Emits an expression that stands as a statement."""
    if op_name(node) == "tvm_call_packed":
        # TVM gives every packed call the type int32, but an unused result may be anything.
        _call_by_name(e, node, None)
    elif kind_of(node) == "Call":
        e.call(node)
    else:
        e.wide(node)


@_builtin(*_CALLS)
def _call_for_result(e: Expressions, node: Node) -> Expr | None:
    return _call_by_name(e, node, _result_type(node))


def _call_by_name(e: Expressions, node: Node, type: Attribute | None) -> Expr | None:
    name, *arguments = node.args
    if kind_of(name) != "StringImm":
        raise Unsupported(node, "a callee that is not a name")
    operands = list(map(e.value, arguments))
    return _emit(_CALLS[op_name(node) or ""], operands, type, callee=name.value)


@_builtin("call_llvm_intrin", "call_llvm_pure_intrin")
def _call_llvm(e: Expressions, node: Node) -> Expr | None:
    number, *arguments = node.args
    op = tir.CallLLVMIntrinOp if op_name(node) == "call_llvm_intrin" else tir.CallLLVMPureIntrinOp
    name = str(llvm_get_intrinsic_name(number.value))
    return _emit(op, list(map(e.value, arguments)), _result_type(node), callee=name)


_SHUFFLES = {
    "tvm_warp_shuffle": tir.WarpShuffleOp,
    "tvm_warp_shuffle_up": tir.WarpShuffleUpOp,
    "tvm_warp_shuffle_down": tir.WarpShuffleDownOp,
}


@_builtin(*_SHUFFLES)
def _shuffle(e: Expressions, node: Node) -> Expr:
    mask, x, *numbers = map(e.value, node.args)
    operands = mask.cast(ui32), x, *(n.cast(i32) for n in numbers)
    return build_op(_SHUFFLES[op_name(node) or ""], x.type, *operands)


@_builtin("tvm_warp_shuffle_xor")
def _butterfly(e: Expressions, node: Node) -> Expr:
    if (launch := e.scope.launch) is None:
        raise Unsupported(node, "a shuffle outside a launch")
    mask, x, *numbers = map(e.value, node.args)
    bits, width, size = (n.cast(i32) for n in numbers)
    source = (launch.thread().cast(i32) ^ bits) & (width - 1)
    return build_op(tir.WarpShuffleOp, x.type, mask.cast(ui32), x, source, width, size)


@_builtin("tvm_storage_sync")
def _barrier(e: Expressions, node: Node) -> None:
    if (scope := node.args[0].value.removesuffix(".dyn")) == "global":
        emit(tir.GlobalBarrierKinitOp.create())
    synchronize(scope)


@_builtin("tvm_thread_allreduce")
def _allreduce(e: Expressions, node: Node) -> None:
    """Emits an allreduce from its count n, n values, a condition, n destinations and its axes."""
    if (reducer := e.scope.reducer) is None:
        raise Unsupported(node, "a tvm_thread_allreduce outside a reduce_scope")
    count, arguments = node.args[0].value, list(node.args)[1:]
    values, cond = list(map(e.value, arguments[:count])), e.value(arguments[count])
    places, axes = arguments[count + 1 : 2 * count + 1], arguments[2 * count + 1 :]
    identities = [
        e.value(x).cast(v.type) for x, v in zip(reducer.identity_element, values, strict=True)
    ]
    types = [x.type for x in values]
    with into(combiner := Block(arg_types=types * 2)):
        e.scope.values.update(zip([*reducer.lhs, *reducer.rhs], exprs(combiner.args), strict=True))
        emit(tir.YieldOp.create(operands=values_of(list(map(e.value, reducer.result)))))
    # An axis of one thread has been simplified to 0.
    if tags := [StringAttr(e.scope.axes[x]) for x in axes if x in e.scope.axes]:
        allreduce = tir.ThreadAllreduceOp.create(
            operands=values_of([cond, *values, *identities]),
            result_types=types,
            properties={"axes": ArrayAttr(tags)},
            regions=[Region(combiner)],
        )
        values = exprs(emit(allreduce))
    for x, place in zip(values, places, strict=True):
        e.store(x, place.source, place.indices, node)


def _tile(e: Expressions, data: Node, number: Node) -> list[Expr]:
    """Returns the two operands that name a tile: its fragment, and its number in that."""
    if (var := data_of(data)) is None or var not in e.scope.fragments:
        raise Unsupported(data, "a matrix op on anything but a wmma buffer")
    return [e.scope.fragments[var], e.index(number)]


@_builtin("tvm_fill_fragment")
def _fill(e: Expressions, node: Node) -> None:
    data, _, _, _, number, value = node.args
    fragment, i = _tile(e, data, number)
    element = cast(FragmentType, fragment.type).element
    _emit(tir.FillFragmentOp, [fragment, i, e.value(value).cast(element)], None)


@_builtin("tvm_load_matrix_sync", "tvm_store_matrix_sync")
def _transfer(e: Expressions, node: Node) -> None:
    data, _, _, _, number, pointer, stride, layout = node.args
    op = tir.LoadMatrixSyncOp if op_name(node) == "tvm_load_matrix_sync" else tir.StoreMatrixSyncOp
    _emit(
        op, [*_tile(e, data, number), e.value(pointer), e.index(stride)], None, layout=layout.value
    )


@_builtin("tvm_mma_sync", "tvm_bmma_sync")
def _multiply(e: Expressions, node: Node) -> None:
    arguments = list(node.args)
    tiles = [
        x for pair in zip(arguments[::2], arguments[1::2], strict=True) for x in _tile(e, *pair)
    ]
    _emit(tir.MmaSyncOp if op_name(node) == "tvm_mma_sync" else tir.BmmaSyncOp, tiles, None)
