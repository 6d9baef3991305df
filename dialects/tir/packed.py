"""These ops call packed functions, in tvm-ffi's calling convention and global registry."""

from abc import ABC
from typing import ClassVar

from xdsl.ir import Attribute, SSAValue
from xdsl.irdl import (
    irdl_op_definition,
    operand_def,
    opt_result_def,
    prop_def,
    result_def,
    traits_def,
    var_operand_def,
)

from ..abi.ffi import ANY_SIZE, DLTENSOR_SIZE, Field, Tag, tag_of
from ..diagnostics import verify_that
from ..limits import MAX_RANK
from ..traits import Arity, Opaque, Read, Update
from ..types import (
    I32,
    AnyInt,
    Handle,
    Index,
    Must,
    Name,
    ValueLike,
    handle,
    i32_between,
    is_buffer,
    is_scalar,
    number,
    one_of,
    string,
)
from .base import RESULT_ONLY, SIGNATURE, STATEMENT, BuiltinOp, TirOp

__all__ = [
    "CallPackedLoweredOp",
    "CallPackedOp",
    "CallTracePackedLoweredOp",
    "CallTracePackedOp",
    "StackAllocaOp",
    "StackMakeArrayOp",
    "StackMakeShapeOp",
    "StructGetOp",
    "StructSetOp",
    "ThrowLastErrorOp",
]

Packable = Must(
    "a scalar, a handle, a string or a memref",
    lambda t: is_scalar(t) or t in (handle, string) or is_buffer(t),
)
Unpackable = Must("a scalar or a handle", lambda t: is_scalar(t) or t == handle)

_SLOT_SIZES = {"shape": 8, "array": DLTENSOR_SIZE, "tvm_ffi_any": ANY_SIZE}


def _verify_field(field: int, type: Attribute) -> None:
    message = "field {} is neither a DLTensor's (0 to 10) nor a tagged value's (13 to 15)"
    verify_that(field in list(Field), message, field)
    allowed = Field(field).types
    verify_that(
        type in allowed, "field {} holds {}, got {}", field, " or ".join(map(str, allowed)), type
    )


def _verify_traced(op: TirOp) -> None:
    traced, result = op.operands[-1].type, op.results[0].type
    verify_that(
        traced == result, "the result must be {} like the traced value, got {}", traced, result
    )


class PackedCallOp(TirOp, ABC):
    """An op that packs its operands into tagged values, and calls a registered function."""

    args = var_operand_def(Packable)
    callee = prop_def(Name)
    traits = traits_def(Opaque())
    assembly_format = f"$callee `(` $args `)` attr-dict {SIGNATURE}"

    @staticmethod
    def tag_of(operand: SSAValue) -> Tag:
        """Returns the type index with which `operand` is packed."""
        return Tag.DLTENSOR if isinstance(operand.owner, StackMakeArrayOp) else tag_of(operand.type)


@irdl_op_definition
class CallPackedOp(PackedCallOp):
    """Calls a registered function. A memref operand is packed as a tensor.

    The result is converted to the op's type, with none as 0 and a mismatch as `TypeError`.
    """

    name = "tir.tvm_call_packed"
    result = opt_result_def(Unpackable)
    traits = traits_def(Arity(0, or_more=True))


@irdl_op_definition
class CallTracePackedOp(PackedCallOp):
    """Passes every operand to a registered function, and returns that function's value.

    If the function returns none, the result is the last operand. `"tvm.default_trace_action"`
    prints the operands.
    """

    name = "tir.tvm_call_trace_packed"
    result = result_def(Unpackable)
    traits = traits_def(Arity(1, or_more=True))

    def verify_(self) -> None:
        _verify_traced(self)


@irdl_op_definition
class StackMakeShapeOp(BuiltinOp):
    """Returns the handle of an `int64[]` that holds its operands."""

    name = "tir.tvm_stack_make_shape"
    extents = var_operand_def(AnyInt)
    result = result_def(Handle)
    traits = traits_def(Arity(0, or_more=True), Opaque())


@irdl_op_definition
class StackMakeArrayOp(BuiltinOp):
    """Returns the handle of a DLTensor, which a packed call passes as a tensor.

    Null strides mean a compact layout.
    """

    name = "tir.tvm_stack_make_array"

    WRONG_RANK: ClassVar = f"a tensor has from 0 to {MAX_RANK} axes, got {{}}"
    data = operand_def(Handle)
    shape = operand_def(Handle)
    strides = operand_def(Handle)
    ndim = operand_def(I32)
    elem_offset = operand_def(Index)
    dtype = prop_def(ValueLike)
    result = result_def(Handle)
    traits = traits_def(Arity(5, tvm=6), Opaque())


@irdl_op_definition
class StackAllocaOp(BuiltinOp):
    """Returns the handle of `count` slots that last until the function returns.

    A `"shape"` slot is an int64, an `"array"` a DLTensor and a `"tvm_ffi_any"` a tagged value.
    Each time that one call of the function runs this op, it gives the same slots, zeroed.
    """

    name = "tir.tvm_stack_alloca"
    kind = prop_def(one_of(*_SLOT_SIZES))
    count = prop_def(i32_between(0))
    result = result_def(Handle)
    traits = traits_def(Arity(0, tvm=2), Opaque())
    assembly_format = RESULT_ONLY

    @property
    def byte_size(self) -> int:
        return number(self.count) * _SLOT_SIZES[self.kind.data]


@irdl_op_definition
class StructGetOp(BuiltinOp):
    """Returns a field of struct number `index` at a handle.

    A DLTensor's fields are 0 its address, 1 data, 2 shape, 3 strides (handles), 4 ndim (i32), 5
    type code, 6 bits (ui8), 7 lanes (ui16), 8 byte offset (ui64), 9 device id and 10 device type
    (i32). A tagged value's are 13 type index, 14 padding (i32) and 15 payload (i64, f64, handle or
    string).
    """

    name = "tir.tvm_struct_get"
    handle = operand_def(Handle)
    index = operand_def(Index)
    field = prop_def(i32_between(0))
    result = result_def()
    traits = traits_def(Arity(2, tvm=3), Read())

    def verify_(self) -> None:
        _verify_field(number(self.field), self.result.type)


@irdl_op_definition
class StructSetOp(BuiltinOp):
    """Sets a field that `tir.tvm_struct_get` reads, other than field 0."""

    name = "tir.tvm_struct_set"
    handle = operand_def(Handle)
    index = operand_def(Index)
    value = operand_def()
    field = prop_def(i32_between(0))
    traits = traits_def(Arity(3, tvm=4), Update())
    assembly_format = STATEMENT

    def verify_(self) -> None:
        verify_that(number(self.field) != 0, "field 0 is the struct's address, which cannot be set")
        _verify_field(number(self.field), self.value.type)


class LoweredCallOp(BuiltinOp, ABC):
    """An op that calls a registered function with arguments that are already packed."""

    callee = prop_def(Name)
    begin = prop_def(i32_between(0))
    end = prop_def(i32_between(0))
    traits = traits_def(Opaque())

    def verify_(self) -> None:
        begin, end = number(self.begin), number(self.end)
        verify_that(begin <= end, "its slots begin at {}, after their end at {}", begin, end)
        stack = self.operands[0].owner
        if isinstance(stack, StackAllocaOp) and {"kind", "count"} <= stack.properties.keys():
            message = 'its stack must hold "tvm_ffi_any" slots, got {}'
            verify_that(stack.kind.data == "tvm_ffi_any", message, stack.kind)
            message = "slot {} receives the result, but the stack has only {}"
            verify_that(end < number(stack.count), message, end, number(stack.count))


@irdl_op_definition
class CallPackedLoweredOp(LoweredCallOp):
    """Calls a registered function with slots `begin` up to `end` of a stack of tagged values.

    Slot `end` is zeroed before the call and receives the result.
    """

    name = "tir.tvm_call_packed_lowered"
    stack = operand_def(Handle)
    result = opt_result_def(Unpackable)
    traits = traits_def(Arity(1))


@irdl_op_definition
class CallTracePackedLoweredOp(LoweredCallOp):
    """Calls as `tir.tvm_call_packed_lowered` does, for a trace.

    It returns the callee's value, or `traced` if the callee returns none.
    """

    name = "tir.tvm_call_trace_packed_lowered"
    stack = operand_def(Handle)
    traced = operand_def(Unpackable)
    result = result_def(Unpackable)
    traits = traits_def(Arity(2))

    def verify_(self) -> None:
        super().verify_()
        _verify_traced(self)


@irdl_op_definition
class ThrowLastErrorOp(BuiltinOp):
    """Leaves the function with the pending error, or a `RuntimeError` if there is none."""

    name = "tir.tvm_throw_last_error"
    traits = traits_def(Arity(0), Opaque())
    assembly_format = "attr-dict"
