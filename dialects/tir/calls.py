"""These ops call C functions, LLVM's and SPIR-V's intrinsics, and users' own intrinsics."""

from abc import ABC

from xdsl.ir import Attribute
from xdsl.irdl import (
    irdl_op_definition,
    opt_result_def,
    prop_def,
    result_def,
    traits_def,
    var_operand_def,
)

from ..diagnostics import verify_that
from ..traits import Arity, Opaque, PureCall, count_with_noun
from ..types import (
    Must,
    Name,
    NumberLike,
    handle,
    i32_between,
    is_buffer,
    is_value,
    number,
    scalar_of,
    string,
)
from .arithmetic import AbsOp, FmaOp
from .base import SIGNATURE, BuiltinOp, TirOp, ValueOp
from .math import (
    AcoshOp,
    AcosOp,
    AsinhOp,
    AsinOp,
    Atan2Op,
    AtanhOp,
    AtanOp,
    CeilOp,
    CoshOp,
    CosOp,
    Exp2Op,
    ExpOp,
    FloorOp,
    Log2Op,
    LogOp,
    PowOp,
    RoundOp,
    RsqrtOp,
    SinhOp,
    SinOp,
    SqrtOp,
    TanhOp,
    TanOp,
    TruncOp,
)

__all__ = [
    "CallExternOp",
    "CallIntrinOp",
    "CallLLVMIntrinOp",
    "CallLLVMPureIntrinOp",
    "CallPureExternOp",
    "CallPureIntrinOp",
    "CallSpirvPureGlsl450Op",
]


def _is_result(type: Attribute) -> bool:
    return is_value(type) or type in (handle, string)


Result = Must("a scalar, a vector, a handle or a string", _is_result)
Argument = Must(
    "a scalar, a vector, a handle, a string or a memref", lambda t: _is_result(t) or is_buffer(t)
)


class CallOp(TirOp, ABC):
    """An op that calls a function by name, and has one result or none."""

    args = var_operand_def(Argument)
    callee = prop_def(Name)
    result = opt_result_def(Result)
    traits = traits_def(Arity(0, or_more=True))
    assembly_format = f"$callee `(` $args `)` attr-dict {SIGNATURE}"


class ExternCallOp(CallOp, ABC):
    """An op that calls a C function."""

    def verify_(self) -> None:
        message = "{} is not a C function; use tir.call_llvm_intrin"
        verify_that(not self.callee.data.startswith("llvm."), message, self.callee)


@irdl_op_definition
class CallExternOp(ExternCallOp):
    """Calls a C function. A memref operand passes its data pointer."""

    name = "tir.call_extern"
    traits = traits_def(Opaque())


@irdl_op_definition
class CallPureExternOp(ExternCallOp):
    """Calls a C function that touches no state. A C math function takes vectors lane by lane."""

    name = "tir.call_pure_extern"
    traits = traits_def(PureCall())


class LLVMCallOp(CallOp, ABC):
    """An op that calls an LLVM intrinsic."""

    def verify_(self) -> None:
        message = 'the name of an LLVM intrinsic starts with "llvm.", got {}'
        verify_that(self.callee.data.startswith("llvm."), message, self.callee)


@irdl_op_definition
class CallLLVMIntrinOp(LLVMCallOp):
    """Calls an LLVM intrinsic by a name such as `"llvm.ctlz"`, with no overload suffix."""

    name = "tir.call_llvm_intrin"
    traits = traits_def(Opaque())


@irdl_op_definition
class CallLLVMPureIntrinOp(LLVMCallOp):
    """Calls an LLVM intrinsic that touches no state."""

    name = "tir.call_llvm_pure_intrin"
    traits = traits_def(PureCall())


class UserCallOp(CallOp, ABC):
    """An op that means whatever the rule that is registered under the callee's name emits."""


@irdl_op_definition
class CallIntrinOp(UserCallOp):
    """Calls a user's own intrinsic, which a rule must lower."""

    name = "tir.call_intrin"
    traits = traits_def(Opaque())


@irdl_op_definition
class CallPureIntrinOp(UserCallOp):
    """Calls a user's own intrinsic that touches no state, which a rule must lower."""

    name = "tir.call_pure_intrin"
    traits = traits_def(PureCall())


GLSL_INSTRUCTIONS: dict[int, type[ValueOp]] = {
    1: RoundOp,  # Round leaves the direction of ties to us.
    2: RoundOp,
    3: TruncOp,
    4: AbsOp,
    5: AbsOp,
    8: FloorOp,
    9: CeilOp,
    13: SinOp,
    14: CosOp,
    15: TanOp,
    16: AsinOp,
    17: AcosOp,
    18: AtanOp,
    19: SinhOp,
    20: CoshOp,
    21: TanhOp,
    22: AsinhOp,
    23: AcoshOp,
    24: AtanhOp,
    25: Atan2Op,
    26: PowOp,
    27: ExpOp,
    28: LogOp,
    29: Exp2Op,
    30: Log2Op,
    31: SqrtOp,
    32: RsqrtOp,
    50: FmaOp,
}
"""Maps the number of each instruction of GLSL.std.450 to the op that means the same."""

_GLSL_SABS = 5


@irdl_op_definition
class CallSpirvPureGlsl450Op(BuiltinOp):
    """Runs an instruction of GLSL.std.450. On other targets it is the tir op of that meaning.

    The instructions are Round 1, RoundEven 2, Trunc 3, FAbs 4, SAbs 5, Floor 8, Ceil 9, Sin 13, Cos
    14, Tan 15, Asin 16, Acos 17, Atan 18, Sinh 19, Cosh 20, Tanh 21, Asinh 22, Acosh 23, Atanh 24,
    Atan2 25, Pow 26, Exp 27, Log 28, Exp2 29, Log2 30, Sqrt 31, InverseSqrt 32 and Fma 50.
    """

    name = "tir.call_spirv_pure_glsl450"
    args = var_operand_def(NumberLike)
    instruction = prop_def(i32_between(1))
    result = result_def(NumberLike)
    traits = traits_def(Arity(1, or_more=True), PureCall())

    def verify_(self) -> None:
        code, type = number(self.instruction), self.result.type
        known = ", ".join(map(str, GLSL_INSTRUCTIONS))
        verify_that(code in GLSL_INSTRUCTIONS, "instruction {} is not one of {}", code, known)
        arity = len(GLSL_INSTRUCTIONS[code].get_irdl_definition().operands)
        message = "instruction {} takes {} of its result's type, {}"
        verify_that(
            self.operand_types == (type,) * arity,
            message,
            code,
            count_with_noun(arity, "operand"),
            type,
        )
        scalar = scalar_of(type)
        if code == _GLSL_SABS:
            kind, fits = "signed ints", scalar.is_signed
        else:
            kind, fits = "floats", scalar.is_float
        verify_that(fits, "instruction {} works on {}, got {}", code, kind, type)
