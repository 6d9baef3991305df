"""Calls out of a kernel, and the remaining builtins, with TVM's names and order of arguments."""

from collections.abc import Callable, Sequence
from itertools import chain, repeat
from typing import Any

from xdsl.dialects.builtin import ArrayAttr, IntAttr, IntegerAttr, StringAttr, f32, i1, i32
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue
from xdsl.irdl import IRDLOperation, OptionalDef, VariadicDef

from ...dialects import tir
from ...dialects.builder import values_of
from ...dialects.expr import Expr, build_op, emit
from ...dialects.tir.matrix import i4, ui4
from ...dialects.tir.threads import ShuffleOp
from ...dialects.types import Must, element_type, handle, is_value, scalar_of
from ...dialects.types import string as string_type
from ..compute.terms import deferrable
from ..values.arrays import Array, allocate, buffer_type
from ..values.building import into
from ..values.promotion import (
    Choice,
    Held,
    Weak,
    convert,
    in_own_type,
    is_constant_number,
    materialise,
    number_type_of,
    to_index,
    to_type,
)

__all__ = [
    "address_of",
    "alloc_fragment",
    "call_extern",
    "call_intrin",
    "call_llvm_intrin",
    "call_llvm_opaque_intrin",
    "call_llvm_pure_intrin",
    "call_packed",
    "call_pure_extern",
    "call_pure_intrin",
    "call_spirv_pure_glsl450",
    "decl_buffer",
    "fragment",
    "isnullptr",
    "prefetch",
    "string",
    "trace",
    "tvm_access_ptr",
    "tvm_bmma_sync",
    "tvm_call_packed",
    "tvm_call_packed_lowered",
    "tvm_call_trace_packed",
    "tvm_call_trace_packed_lowered",
    "tvm_context_id",
    "tvm_fill_fragment",
    "tvm_global_barrier_kinit",
    "tvm_load_matrix_sync",
    "tvm_mma_sync",
    "tvm_stack_alloca",
    "tvm_stack_make_array",
    "tvm_stack_make_shape",
    "tvm_static_handle",
    "tvm_storage_sync",
    "tvm_store_matrix_sync",
    "tvm_struct_get",
    "tvm_struct_set",
    "tvm_thread_allreduce",
    "tvm_thread_context",
    "tvm_throw_last_error",
    "tvm_tuple",
    "tvm_warp_activemask",
    "tvm_warp_shuffle",
    "tvm_warp_shuffle_down",
    "tvm_warp_shuffle_up",
    "vload",
    "vstore",
    "zeros",
]

Function = Callable[..., Any]

_SUB_BYTE = {"int4": i4, "uint4": ui4, "int1": i1}


def _operand(x: Any) -> SSAValue:
    """Emits an array, a string or a number as an SSA value of its own type."""
    if isinstance(x, Array):
        return x.whole()
    if isinstance(x, str):
        return build_op(tir.StringOp, string_type, value=StringAttr(x)).value
    return materialise(x).value


def _emit(
    op: type[Operation],
    operands: Sequence[SSAValue],
    type: Attribute | None,
    **properties: Attribute,
) -> Any:
    """Emits an op, and returns its result, or None if `type` is None."""
    results = emit(
        op.create(operands=operands, result_types=[type] if type else [], properties=properties)
    )
    return Expr(results[0]) if results else None


def _result_type(dtype: Any) -> Attribute | None:
    return None if dtype is None or dtype == "void" else to_type(dtype)


def _c_argument(x: Any, result: Attribute | None) -> SSAValue:
    """Emits an argument of a C function, which has no prototype to convert it.

    A Python float takes the type of a float result. If there is none, a float literal is a float32.
    An int literal is an int32.
    """
    if isinstance(x, Held | Choice):
        x = in_own_type(x)
    if isinstance(x, Weak) or is_constant_number(x):
        own = number_type_of(x)
        if own.weak and own.scalar.is_float:
            if result is not None and is_value(result) and scalar_of(result).is_float:
                return convert(x, element_type(result)).value
            if is_constant_number(x):
                return convert(x, f32).value
        if own.weak and own.scalar.is_int and is_constant_number(x):
            return convert(x, i32).value
    return _operand(x)


def _by_name(name: str, op: type[Operation]) -> Function:
    """Returns the function of `T` for an op that calls a function by its name."""

    def call(dtype: Any, name: str, *args: Any) -> Any:
        type = _result_type(dtype)
        return _emit(op, [_c_argument(x, type) for x in args], type, callee=StringAttr(name))

    call.__name__, call.__qualname__, call.__doc__ = name, name, op.__doc__
    return deferrable(call)


call_extern = _by_name("call_extern", tir.CallExternOp)
call_pure_extern = _by_name("call_pure_extern", tir.CallPureExternOp)
call_intrin = _by_name("call_intrin", tir.CallIntrinOp)
call_pure_intrin = _by_name("call_pure_intrin", tir.CallPureIntrinOp)
call_llvm_intrin = _by_name("call_llvm_intrin", tir.CallLLVMPureIntrinOp)  # TVM's is pure too.
call_llvm_pure_intrin = _by_name("call_llvm_pure_intrin", tir.CallLLVMPureIntrinOp)
call_llvm_opaque_intrin = _by_name("call_llvm_opaque_intrin", tir.CallLLVMIntrinOp)


@deferrable
def call_packed(name: str, *args: Any, dtype: Any = "int32") -> Any:
    """Calls a registered function. As a statement of a kernel, it ignores what that returns."""
    return _emit(
        tir.CallPackedOp, list(map(_operand, args)), _result_type(dtype), callee=StringAttr(name)
    )


@deferrable
def trace(args: Sequence[Any], trace_action: str = "tvm.default_trace_action") -> Any:
    """Passes a list of values to a registered function, and returns its result or else the last."""
    if not isinstance(args, list | tuple) or not args:
        raise TypeError("trace takes a list, whose last item is the traced value")
    operands = list(map(_operand, args))
    traced = _emit(
        tir.CallTracePackedOp, operands, operands[-1].type, callee=StringAttr(trace_action)
    )
    return (
        number_type_of(args[-1]).mark(traced)
        if isinstance(args[-1], Weak | Held | Choice)
        else traced
    )


def zeros(shape: Any, dtype: Any = "float64", scope: str = "") -> Array:
    """Returns a local array of zeros. In the scope `"shared"`, each block of a launch has one."""
    return allocate(shape if isinstance(shape, tuple) else (shape,), to_type(dtype), scope)


def decl_buffer(data: Expr, shape: Any, dtype: Any) -> Array:
    """Returns an array that views the memory at a handle."""
    extents = shape if isinstance(shape, tuple) else (shape,)
    sizes = [to_index(n) for n in extents if not is_constant_number(n)]
    return Array(
        build_op(tir.DeclBufferOp, buffer_type(extents, to_type(dtype)), data, *sizes).value
    )


@deferrable
def address_of(array: Array, *indices: Any) -> Any:
    """Returns the handle of an element. In a kernel, `address_of(x[i])` works too."""
    position = array.indices(indices or (0,) * array.ndim)
    return _emit(tir.AddressOfOp, [array.buffer, *values_of(position)], handle)


def vload(array: Array, indices: Any, lanes: int) -> Expr:
    """Loads a vector of the elements from `indices` on, along the last axis."""
    return array.load_lanes(indices, lanes)


def vstore(array: Array, indices: Any, value: Expr) -> None:
    """Stores a vector where `vload` would load it from."""
    array.store_lanes(indices, value)


def fragment(role: str, m: int, n: int, k: int, dtype: Any, layout: str = "") -> Attribute:
    """Returns a type for `alloc_fragment`.

    The dtype may also be `"int4"`, `"uint4"` or `"int1"`.
    """
    element = _SUB_BYTE[dtype] if dtype in _SUB_BYTE else to_type(dtype)
    return tir.FragmentType(
        StringAttr(role), IntAttr(m), IntAttr(n), IntAttr(k), element, StringAttr(layout)
    )


def tvm_fill_fragment(fragment: Expr, index: Any, value: Any) -> None:
    """Sets every element of a tile. A Python number takes the type of the elements."""
    tiles = _operand(fragment)
    adapts = _is_numeric(value) and number_type_of(value).weak
    element = tiles.type.element if adapts and isinstance(tiles.type, tir.FragmentType) else None
    _emit(tir.FillFragmentOp, [tiles, to_index(index).value, _typed_operand(value, element)], None)


def _region(
    function: Function, argument_types: Sequence[Attribute], result_types: Sequence[Attribute]
) -> Region:
    """Builds a region from a lambda, given the types of its arguments and of its results."""
    block = Block(arg_types=argument_types)
    with into(block):
        results = function(*map(Expr, block.args))
        pairs = zip(
            results if isinstance(results, tuple) else (results,), result_types, strict=True
        )
        emit(tir.YieldOp.create(operands=[_typed_operand(x, type) for x, type in pairs]))
    return Region(block)


def tvm_thread_context(compute: Function) -> Expr:
    """Returns the handle that the lambda `compute` returns, which runs once for each worker."""
    body = _region(compute, [], [handle])
    return Expr(emit(tir.ThreadContextOp.create(result_types=[handle], regions=[body]))[0])


def tvm_thread_allreduce(
    combine: Function, values: Any, identities: Any, axes: Any = "threadIdx.x", cond: Any = True
) -> Any:
    """Reduces a value, or a tuple, over threads. `combine` is a lambda of both sides' items."""
    given, neutral, tags = (x if isinstance(x, tuple) else (x,) for x in (values, identities, axes))
    operands = list(map(_operand, given))
    types = [x.type for x in operands]
    op = tir.ThreadAllreduceOp.create(
        operands=[_operand(cond), *operands, *map(_typed_operand, neutral, types)],
        result_types=types,
        properties={"axes": ArrayAttr(map(StringAttr, tags))},
        regions=[_region(combine, types * 2, types)],
    )
    results = tuple(map(Expr, emit(op)))
    return results if isinstance(values, tuple) else results[0]


def _typed_operand(x: Any, type: Attribute | None) -> SSAValue:
    """Emits an operand.

    A number is converted to `type` if that is given, or is a handle's address.
    """
    if type == handle and is_constant_number(x):
        return build_op(tir.ReinterpretOp, handle, to_index(x)).value
    if type is not None and is_value(type) and _is_numeric(x):
        return convert(x, type).value
    return _operand(x)


def _is_numeric(x: Any) -> bool:
    return (
        is_constant_number(x) or isinstance(x, Choice) or (isinstance(x, Expr) and is_value(x.type))
    )


def _only_type(constraint: Any) -> Attribute | None:
    """Returns the type that a constraint allows, or None if it allows several."""
    while not isinstance(constraint, Must | None):  # xDSL wraps it in a range and a length.
        constraint = getattr(constraint, "constr", None) or getattr(constraint, "constraint", None)
    return None if constraint is None else constraint.only


def _property(name: str, x: Any) -> Attribute:
    if name == "dtype":
        return to_type(x)
    return StringAttr(x) if isinstance(x, str) else IntegerAttr(x, i32)


def _inferred_result_type(op: type[Operation], operands: Sequence[SSAValue]) -> Attribute | None:
    """Returns the result's type, for the ops whose result has the type of one of their operands."""
    if issubclass(op, ShuffleOp) and len(operands) > 1:
        return operands[1].type
    if op in (tir.CallSpirvPureGlsl450Op, tir.CallTracePackedLoweredOp) and operands:
        return operands[-1].type
    return None


def _from_signature(op: type[IRDLOperation]) -> Function:
    """Derives a function of `T` from an op's definition.

    The function takes the op's operands, then its properties, and `dtype` if the result's type can
    vary.
    """
    definition, name = op.get_irdl_definition(), op.name.removeprefix("tir.")
    is_variadic = any(isinstance(x, VariadicDef) for _, x in definition.operands)

    def function(*arguments: Any, **keywords: Any) -> Any:
        count = len(arguments) if is_variadic else len(definition.operands)
        if len(arguments) > count + len(definition.properties):
            raise TypeError(f"{name} takes {count + len(definition.properties)} arguments at most")
        wanted = chain((_only_type(x.constr) for _, x in definition.operands), repeat(None))
        operands = list(map(_typed_operand, arguments[:count], wanted))
        type = None
        for _, result in definition.results:
            type = _only_type(result.constr) or _inferred_result_type(op, operands)
            if type is None:
                type = _result_type(keywords.pop("dtype", None))
            if type is None and not isinstance(result, OptionalDef):
                raise TypeError(f"{name} needs the type of its result, as dtype=...")
        given = dict(zip(definition.properties, arguments[count:], strict=False)) | keywords
        return _emit(op, operands, type, **{key: _property(key, x) for key, x in given.items()})

    function.__name__, function.__qualname__, function.__doc__ = name, name, op.__doc__
    return deferrable(function)


alloc_fragment = _from_signature(tir.AllocFragmentOp)
call_spirv_pure_glsl450 = _from_signature(tir.CallSpirvPureGlsl450Op)
isnullptr = _from_signature(tir.IsNullPtrOp)
prefetch = _from_signature(tir.PrefetchOp)
string = _from_signature(tir.StringOp)
tvm_access_ptr = _from_signature(tir.AccessPtrOp)
tvm_bmma_sync = _from_signature(tir.BmmaSyncOp)
tvm_call_packed_lowered = _from_signature(tir.CallPackedLoweredOp)
tvm_call_trace_packed_lowered = _from_signature(tir.CallTracePackedLoweredOp)
tvm_context_id = _from_signature(tir.ContextIdOp)
tvm_global_barrier_kinit = _from_signature(tir.GlobalBarrierKinitOp)
tvm_load_matrix_sync = _from_signature(tir.LoadMatrixSyncOp)
tvm_mma_sync = _from_signature(tir.MmaSyncOp)
tvm_stack_alloca = _from_signature(tir.StackAllocaOp)
tvm_stack_make_array = _from_signature(tir.StackMakeArrayOp)
tvm_stack_make_shape = _from_signature(tir.StackMakeShapeOp)
tvm_static_handle = _from_signature(tir.StaticHandleOp)
tvm_storage_sync = _from_signature(tir.StorageSyncOp)
tvm_store_matrix_sync = _from_signature(tir.StoreMatrixSyncOp)
tvm_struct_get = _from_signature(tir.StructGetOp)
tvm_struct_set = _from_signature(tir.StructSetOp)
tvm_throw_last_error = _from_signature(tir.ThrowLastErrorOp)
tvm_tuple = _from_signature(tir.TupleOp)
tvm_warp_activemask = _from_signature(tir.WarpActiveMaskOp)
tvm_warp_shuffle = _from_signature(tir.WarpShuffleOp)
tvm_warp_shuffle_down = _from_signature(tir.WarpShuffleDownOp)
tvm_warp_shuffle_up = _from_signature(tir.WarpShuffleUpOp)
tvm_call_packed = call_packed


def tvm_call_trace_packed(name: str, *args: Any) -> Any:
    """Calls `trace`, with TVM's order of arguments."""
    return trace(args, name)
