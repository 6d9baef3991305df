"""Converts floats to ints, saturating. On x86, LLVM would convert a vector one lane at a time.

x86 truncates whole vectors to i32, and gives the lowest i32 for a NaN and for whatever does not
fit. That is mended for a narrower int. For a wider one, such a vector goes lane by lane after all.
"""

from functools import partial

from xdsl.dialects.builtin import f32, f64, i1, i32
from xdsl.ir import Attribute, SSAValue

from ...dialects.scalars import Scalar
from ...dialects.types import element_type, lanes_of, with_element, with_lanes
from .code import Code
from .context import FunctionContext
from .lanes import if_else

_TRUNCATIONS: dict[Attribute, tuple[str, int]] = {
    f32: ("llvm.x86.avx.cvtt.ps2dq.256", 8),
    f64: ("llvm.x86.avx.cvtt.pd2dq.256", 4),
}
"""The intrinsic that truncates each type of float, with its lanes."""

_LOWEST, _HIGHEST = -(2**31), 2**31 - 1


def float_to_int(cx: FunctionContext, x: SSAValue, type: Attribute, target: Scalar) -> SSAValue:
    """Writes the cast of x to the ints of `target`, which registers hold as `type`."""
    code, lanes = cx.code, lanes_of(x.type) or 1

    def by_llvm() -> list[SSAValue]:
        name = "llvm.fptosi.sat" if target.is_signed else "llvm.fptoui.sat"
        return [code.intrinsic(name, type, x)]

    name, width = _TRUNCATIONS.get(element_type(x.type), ("", 0))
    if not name or "avx2" not in cx.module.features or lanes < width or lanes.bit_count() != 1:
        return by_llvm()[0]
    ints = code.in_pieces(partial(code.vetted_intrinsic, name, with_lanes(i32, width)), width, x)
    if target.highest <= _HIGHEST:
        return code.resize(_saturate(code, x, ints, target), type)
    fits = code.icmp("sgt", ints, _LOWEST if target.is_signed else -1)
    all_fit = code.intrinsic("llvm.vector.reduce.and", i1, fits)
    return if_else(code, all_fit, [type], lambda: [code.resize(ints, type, True)], by_llvm)[0]


def _saturate(code: Code, x: SSAValue, ints: SSAValue, target: Scalar) -> SSAValue:
    """Clamps the truncated `ints` of x to the range of a type that i32 holds."""
    type = with_element(x.type, i32)
    too_high = code.fcmp("oge", x, code.constant(float(target.highest + 1), x.type))
    raised = code.intrinsic("llvm.smax", type, ints, code.constant(target.lowest, type))
    clamped = code.select(too_high, int(target.highest), raised)
    return code.select(code.fcmp("uno", x, x), 0, clamped) if target.is_signed else clamped
