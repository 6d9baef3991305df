"""Converts calls to the module's own functions, to C, and to LLVM's intrinsics."""

from collections.abc import Callable, Sequence

from xdsl.dialects import func, llvm
from xdsl.dialects.builtin import bf16, i32, i64
from xdsl.ir import Attribute, Operation, SSAValue

from ...dialects import tir
from ...dialects.diagnostics import CompileError
from ...dialects.tir.calls import ExternCallOp, LLVMCallOp
from ...dialects.types import element_type, is_scalar, is_value, lanes_of, scalar_of
from ...passes.abi.entry_points import HAND_OVER, REFUSE_UNLESS
from ...passes.analysis.externs import VARIADIC_C_FUNCTIONS
from ...passes.analysis.signatures import callee_of
from ...passes.utils.marks import ENTRY
from ..llvm.library import PREFIX
from .context import FunctionContext
from .failures import ask_for_deferred_code_unless
from .symbols import Attributes
from .table import converts
from .types import ptr, register_type

# Without `nobuiltin` LLVM folds a call such as sinf(1.0), to other bits than libm gives.
_EXTERN: Attributes = ["nobuiltin"]

_RESERVED_PREFIXES = (".L", "\x01", PREFIX)
"""These start the assembler's labels, LLVM's unmangled names and the runtime library's symbols.
LLVM ends the process at an undefined label."""


@converts(func.CallOp)
def _call(cx: FunctionContext, op: func.CallOp) -> Sequence[SSAValue] | SSAValue | None:
    if cx.module.functions[callee_of(op)].body.blocks:
        return cx.module.convention.call(cx, op)
    return _call_c(cx, callee_of(op), op)


@converts(tir.CallExternOp, tir.CallPureExternOp)
def _call_extern(cx: FunctionContext, op: ExternCallOp) -> SSAValue | None:
    function = op.parent_op()
    is_in_entry_point = function is not None and ENTRY in function.attributes
    if is_in_entry_point and op.callee.data == REFUSE_UNLESS:
        ask_for_deferred_code_unless(cx, cx[op.args[0]])
        return cx[op.args[0]]
    if is_in_entry_point and op.callee.data == HAND_OVER:
        owner = cx.call_c(HAND_OVER, ptr, cx.state(), cx[op.args[0]])
        return cx.code.make(llvm.PtrToIntOp, i64, owner)
    return _call_c(cx, op.callee.data, op)


def _promoted(cx: FunctionContext, value: SSAValue) -> SSAValue:
    """Returns an argument of a C function, widened as C does if it is narrower than an int."""
    if not is_scalar(value.type) or scalar_of(value.type).bits >= 32:
        return cx[value]
    return cx.code.resize(cx[value], i32, scalar_of(value.type).is_signed)


def _call_c(cx: FunctionContext, name: str, op: Operation) -> SSAValue | None:
    if name.startswith(_RESERVED_PREFIXES):
        raise CompileError.at(op, f"{name!r} is no C function; the compiler keeps such names")
    code, arguments = cx.code, [_promoted(cx, operand) for operand in op.operands]
    result = register_type(op.results[0].type) if op.results else None
    fixed = VARIADIC_C_FUNCTIONS.get(name)
    signature = llvm.LLVMFunctionType(
        [element_type(argument.type) for argument in arguments[:fixed]],
        None if result is None else element_type(result),
        is_variadic=fixed is not None,
    )
    cx.module.symbols.declare(name, signature, _EXTERN)
    if result is None or lanes_of(result) is None:
        return code.call(name, signature, *arguments)
    return _lane_by_lane(cx, arguments, lambda xs: code.call(name, signature, *xs))


def _lane_by_lane(
    cx: FunctionContext, vectors: Sequence[SSAValue], call: Callable[[list[SSAValue]], SSAValue]
) -> SSAValue:
    """Applies `call` to each lane of `vectors`, and returns the vector of its results.

    It loops over copies in memory, since LLVM's compile time is quadratic in unrolled calls.
    """
    code, type = cx.code, vectors[0].type
    element, size, lanes = element_type(type), scalar_of(type).size, lanes_of(type) or 1
    with code.in_memory(vectors) as slots:

        def call_on_lane(i: SSAValue, _: object) -> Sequence[SSAValue]:
            places = [code.offset(slot, i, element) for slot in slots]
            code.store(call([code.load(element, place) for place in places]), places[0])
            return []

        code.count(code.constant(0), code.constant(lanes), [], call_on_lane)
        return code.load(type, slots[0], size)


def _intrinsic_type(type: Attribute) -> Attribute:
    """Returns the type in which an intrinsic takes a value, where bf16 is a float, not bits."""
    return type if is_value(type) and element_type(type) == bf16 else register_type(type)


@converts(tir.CallLLVMIntrinOp, tir.CallLLVMPureIntrinOp)
def call_intrinsic(cx: FunctionContext, op: LLVMCallOp) -> SSAValue | None:
    """Converts a call of an LLVM intrinsic, for the CPU's table and for a device's."""
    code = cx.code
    arguments = [code.bitcast(cx[operand], _intrinsic_type(operand.type)) for operand in op.args]
    if op.result is None:
        return code.intrinsic(op.callee.data, None, *arguments)
    result = code.intrinsic(op.callee.data, _intrinsic_type(op.result.type), *arguments)
    return code.bitcast(result, register_type(op.result.type))
