"""Shifts of 64-bit ints, in a form that LLVM 22 compiles correctly for a GPU.

LLVM turns select(n < 64, a << n, 0) into PTX's shift alone, which reads only 32 bits of n. Masking
the count keeps it from matching that pattern.
"""

from xdsl.dialects import llvm
from xdsl.ir import SSAValue

from ...dialects import tir
from ...dialects.types import scalar_of
from ..to_llvm.context import FunctionContext
from ..to_llvm.values import instruction_for
from .table import converts_in_kernels


@converts_in_kernels(tir.ShiftLeftOp, tir.ShiftRightOp)
def _shift(cx: FunctionContext, op: tir.ShiftLeftOp | tir.ShiftRightOp) -> SSAValue:
    code, (a, n), scalar = cx.code, cx.flat(op.operands), scalar_of(op.result.type)
    is_left = isinstance(op, tir.ShiftLeftOp)
    if scalar.bits < 64 or (scalar.is_signed and not is_left):
        return instruction_for(type(op), scalar)(code, a, n)
    shifted = code.binary(llvm.ShlOp if is_left else llvm.LShrOp, a, code.binary(llvm.AndOp, n, 63))
    return code.select(code.icmp("ult", n, 64), shifted, 0)
