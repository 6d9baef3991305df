"""Converts `tir.assert` to a branch to a failure, whose message `printf` formats."""

from xdsl.dialects import llvm
from xdsl.dialects.builtin import f64, i32, i64
from xdsl.ir import SSAValue

from ...dialects import tir
from ...dialects.diagnostics import runtime_prefix
from ...dialects.tir.control import SHORTEST
from ...dialects.types import scalar_of
from ...passes.utils.marks import DEFERRED
from .context import FunctionContext, HostConvention
from .failures import ask_for_deferred_code_unless
from .messages import Shown
from .table import converts
from .types import ptr

_SNPRINTF = llvm.LLVMFunctionType([ptr, i64, ptr], i32, is_variadic=True)

_NUMBER_BYTES = 32
"""The size of a buffer that can hold the text of any double."""


@converts(tir.AssertOp)
def _assert(cx: FunctionContext, op: tir.AssertOp) -> None:
    if DEFERRED in op.attributes and cx.call_state is not None:
        ask_for_deferred_code_unless(cx, cx[op.cond])
        return
    with cx.code.when(cx.code.negate(cx[op.cond])):
        first, *pieces = op.text_around_values()
        message: list[str | Shown] = [runtime_prefix(op), first]
        for value, format, piece in zip(op.values, op.value_formats(), pieces, strict=True):
            message += [_shown(cx, value, format), piece]
        cx.module.convention.fail(cx, op.kind.data, message)


def _shown(cx: FunctionContext, value: SSAValue, format: str) -> Shown:
    """Returns a value of the message as `printf` takes it, with the conversion for `format`."""
    code, scalar = cx.code, scalar_of(value.type)
    if not scalar.is_float:
        conversion = "lld" if scalar.is_signed else "llu"
        wide = code.resize(cx[value], i64, scalar.is_signed)
        return Shown(wide, (format.removesuffix("d") or "%") + conversion)
    wide = cx[value] if scalar.bits == 64 else code.make(llvm.FPExtOp, f64, cx[value])
    if format:  # Python shows no sign on a NaN.
        wide = code.select(code.fcmp("uno", wide, wide), code.constant(float("nan"), f64), wide)
    if format == SHORTEST and isinstance(cx.module.convention, HostConvention):
        return Shown(_shortest(cx, wide), "%s")
    return Shown(wide, format or ("%.17g" if scalar.bits == 64 else "%.9g"))


def _shortest(cx: FunctionContext, x: SSAValue) -> SSAValue:
    """Emits a C string of x with the fewest of 15, 16 or 17 digits that read back as x."""
    code, text = cx.code, cx.code.stack_slot(_NUMBER_BYTES)
    cx.module.symbols.declare("snprintf", _SNPRINTF)

    def write(format: SSAValue, digits: SSAValue) -> None:
        code.call("snprintf", _SNPRINTF, text, code.constant(_NUMBER_BYTES), format, digits, x)

    digits = code.constant(17, i32)
    for fewer in (code.constant(16, i32), code.constant(15, i32)):
        write(cx.string("%.*g"), fewer)
        is_enough = code.fcmp("oeq", cx.call_c("strtod", f64, text, code.null()), x)
        digits = code.select(is_enough, fewer, digits)
    # Python writes a whole number in full up to 1e16, and ends it with ".0".
    is_short = code.fcmp("olt", code.intrinsic("llvm.fabs", f64, x), code.constant(1e16, f64))
    is_whole = code.fcmp("oeq", code.intrinsic("llvm.trunc", f64, x), x)
    in_full = code.binary(llvm.AndOp, is_short, is_whole)
    format = code.select(in_full, cx.string("%.*f"), cx.string("%.*g"))
    write(format, code.select(in_full, 1, digits))
    return text
