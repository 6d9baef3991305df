"""Converts value ops to LLVM instructions, with guards where LLVM leaves a result undefined."""

import math
from collections.abc import Callable
from functools import partial

from xdsl.dialects import llvm
from xdsl.dialects.builtin import IntegerType, bf16, i1, i8, i16, i32, i64
from xdsl.ir import Attribute, Operation, SSAValue

from ...dialects import tir
from ...dialects.literals import is_splat, value_of
from ...dialects.scalars import Scalar
from ...dialects.tir.base import ValueOp
from ...dialects.tir.constant import constant_int, constant_value
from ...dialects.types import lanes_of, scalar_of, with_element, with_lanes
from ...dialects.upstream.llvm import ExtractElementOp, UIToFPOp
from ...passes.utils.marks import LENT
from .code import Code
from .context import FunctionContext
from .float_to_int import float_to_int
from .table import converts
from .types import ptr, register_type, struct_of

Instruction = Callable[..., SSAValue]
"""A function that writes one op. It takes the `Code` to write to, and then the operands."""


def _binary(op: type[Operation]) -> Instruction:
    return lambda code, a, b: code.binary(op, a, b)


def _intrinsic(name: str) -> Instruction:
    return lambda code, *operands: code.intrinsic(name, operands[0].type, *operands)


def _icmp(predicate: str) -> Instruction:
    return lambda code, a, b: code.icmp(predicate, a, b)


def _fcmp(predicate: str) -> Instruction:
    return lambda code, a, b: code.fcmp(predicate, a, b)


def _negate(code: Code, x: SSAValue) -> SSAValue:
    return code.binary(llvm.SubOp, code.constant(0, x.type), x)


def _signed_abs(code: Code, x: SSAValue) -> SSAValue:
    lowest_is_poison = code.constant(False, i1)
    return code.intrinsic("llvm.abs", x.type, x, lowest_is_poison)


def _unsigned_division(op: type[Operation]) -> Instruction:
    def divide(code: Code, a: SSAValue, b: SSAValue) -> SSAValue:
        by_zero = code.icmp("eq", b, 0)
        return code.select(by_zero, 0, code.binary(op, a, code.select(by_zero, 1, b)))

    return divide


def _may_trap(code: Code, divisor: SSAValue) -> SSAValue:
    """Tests whether a signed divisor is 0 or −1, the two for which LLVM's division may trap."""
    return code.icmp("ule", code.binary(llvm.AddOp, divisor, 1), 1)


def _signed_div(code: Code, a: SSAValue, b: SSAValue) -> SSAValue:
    special = _may_trap(code, b)
    quotient = code.binary(llvm.SDivOp, a, code.select(special, 1, b))
    return code.select(special, code.binary(llvm.MulOp, a, b), quotient)  # a / 0 = 0, a / −1 = −a


def _signed_mod(code: Code, a: SSAValue, b: SSAValue) -> SSAValue:
    return code.binary(llvm.SRemOp, a, code.select(_may_trap(code, b), 1, b))


def _logical_shift(op: type[Operation]) -> Instruction:
    def shift(code: Code, a: SSAValue, n: SSAValue) -> SSAValue:
        return code.select(code.icmp("ult", n, scalar_of(a.type).bits), code.binary(op, a, n), 0)

    return shift


def _arithmetic_shift(code: Code, a: SSAValue, n: SSAValue) -> SSAValue:
    most = code.constant(scalar_of(a.type).bits - 1, a.type)
    return code.binary(llvm.AShrOp, a, code.intrinsic("llvm.umin", a.type, n, most))


def _fits(operation: str) -> Instruction:
    def fits(code: Code, a: SSAValue, b: SSAValue) -> SSAValue:
        pair = struct_of([a.type, with_element(a.type, i1)])
        outcome = code.intrinsic(f"llvm.{operation}.with.overflow", pair, a, b)
        return code.negate(code.member(outcome, 1))

    return fits


def _ints(instruction: Instruction) -> tuple[Instruction, Instruction]:
    """Returns the two columns for ints of an op that does not depend on their sign."""
    return instruction, instruction


_Table = dict[type[Operation], tuple[Instruction | None, ...]]
"""Instructions by op. The columns are for signed ints, unsigned ints or bools, and floats."""

_TABLE: _Table = {
    tir.AddOp: (*_ints(_binary(llvm.AddOp)), _binary(llvm.FAddOp)),
    tir.SubOp: (*_ints(_binary(llvm.SubOp)), _binary(llvm.FSubOp)),
    tir.MulOp: (*_ints(_binary(llvm.MulOp)), _binary(llvm.FMulOp)),
    tir.DivOp: (_signed_div, _unsigned_division(llvm.UDivOp), _binary(llvm.FDivOp)),
    tir.ModOp: (_signed_mod, _unsigned_division(llvm.URemOp), _binary(llvm.FRemOp)),
    tir.NegOp: (*_ints(_negate), lambda code, x: code.make(llvm.FNegOp, x.type, x)),
    tir.AbsOp: (_signed_abs, lambda code, x: x, _intrinsic("llvm.fabs")),
    tir.MinOp: (_intrinsic("llvm.smin"), _intrinsic("llvm.umin"), _intrinsic("llvm.minimum")),
    tir.MaxOp: (_intrinsic("llvm.smax"), _intrinsic("llvm.umax"), _intrinsic("llvm.maximum")),
    tir.EqOp: (*_ints(_icmp("eq")), _fcmp("oeq")),
    tir.NeOp: (*_ints(_icmp("ne")), _fcmp("une")),
    tir.LtOp: (_icmp("slt"), _icmp("ult"), _fcmp("olt")),
    tir.LeOp: (_icmp("sle"), _icmp("ule"), _fcmp("ole")),
    tir.GtOp: (_icmp("sgt"), _icmp("ugt"), _fcmp("ogt")),
    tir.GeOp: (_icmp("sge"), _icmp("uge"), _fcmp("oge")),
    tir.IsNanOp: (None, None, lambda code, x: code.fcmp("uno", x, x)),
    tir.AddFitsOp: (_fits("sadd"), _fits("uadd")),
    tir.SubFitsOp: (_fits("ssub"), _fits("usub")),
    tir.MulFitsOp: (_fits("smul"), _fits("umul")),
    tir.BitwiseAndOp: _ints(_binary(llvm.AndOp)),
    tir.BitwiseOrOp: _ints(_binary(llvm.OrOp)),
    tir.BitwiseXorOp: _ints(_binary(llvm.XOrOp)),
    tir.BitwiseNotOp: _ints(lambda code, x: code.binary(llvm.XOrOp, x, -1)),
    tir.ShiftLeftOp: _ints(_logical_shift(llvm.ShlOp)),
    tir.ShiftRightOp: (_arithmetic_shift, _logical_shift(llvm.LShrOp)),
}


_BY_POSITIVE_CONSTANT: _Table = {
    tir.DivOp: (_binary(llvm.SDivOp), _binary(llvm.UDivOp), _binary(llvm.FDivOp)),
    tir.ModOp: (_binary(llvm.SRemOp), _binary(llvm.URemOp), _binary(llvm.FRemOp)),
}
"""The rows that replace those of `_TABLE` where the divisor is a constant that needs no guard."""


def _table_for(op: ValueOp) -> _Table:
    if type(op) in _BY_POSITIVE_CONSTANT and (constant_int(op.operands[1]) or 0) > 0:
        return _BY_POSITIVE_CONSTANT
    return _TABLE


def instruction_for(op: type[Operation], scalar: Scalar, table: _Table = _TABLE) -> Instruction:
    """Returns the function that writes `op` for operands whose elements are `scalar`."""
    int_column = 0 if scalar.is_signed else 1
    instruction = table[op][2 if scalar.is_float else int_column]
    assert instruction is not None
    return instruction


def _has_faster_extreme(cx: FunctionContext, op: tir.MinOp | tir.MaxOp) -> bool:
    """Returns whether LLVM's own minimum or maximum would spend three blends on NaNs and zeros."""
    features, scalar = cx.module.features, scalar_of(op.result.type)
    wide = lanes_of(op.result.type) is not None and scalar.is_float and scalar.bits >= 32
    variable = not any(isinstance(x.owner, tir.ConstantOp) for x in op.operands)
    return wide and variable and "avx2" in features


def _minimum_by_bits(code: Code, a: SSAValue, b: SSAValue) -> SSAValue:
    """Writes a float minimum as two of x86's `min` instructions and an `or`.

    That instruction returns its second operand if the two are equal or unordered. With both orders
    of the operands, the union of the bits is −0 for mixed zeros, and NaN if either is a NaN.
    """
    bits = with_element(a.type, IntegerType(scalar_of(a.type).bits))
    one, other = (code.select(code.fcmp("olt", x, y), x, y) for x, y in ((a, b), (b, a)))
    union = code.binary(llvm.OrOp, code.bitcast(one, bits), code.bitcast(other, bits))
    return code.bitcast(union, a.type)


def _maximum_by_bits(code: Code, a: SSAValue, b: SSAValue) -> SSAValue:
    least = _minimum_by_bits(code, *(code.make(llvm.FNegOp, x.type, x) for x in (a, b)))
    return code.make(llvm.FNegOp, a.type, least)


def _extreme_by_range(code: Code, is_max: bool, a: SSAValue, b: SSAValue) -> SSAValue:
    """Writes a minimum or maximum with AVX-512's `vrange`, which orders zeros but ignores NaNs."""
    bits, lanes = scalar_of(a.type).bits, lanes_of(a.type) or 1
    keep_sign, all_lanes, current_rounding = 4, -1, 4
    control = keep_sign | (1 if is_max else 0)
    result = code.vetted_intrinsic(
        f"llvm.x86.avx512.mask.range.p{'s' if bits == 32 else 'd'}.512",
        a.type,
        a,
        b,
        code.constant(control, i32),
        a,  # The value of masked lanes, of which there are none.
        code.constant(all_lanes, IntegerType(lanes)),
        code.constant(current_rounding, i32),
    )
    return code.select(code.fcmp("uno", a, b), code.constant(math.nan, a.type), result)


def _faster_extreme(cx: FunctionContext, op: tir.MinOp | tir.MaxOp) -> SSAValue:
    is_max, lanes = isinstance(op, tir.MaxOp), lanes_of(op.result.type) or 1
    width = 512 // scalar_of(op.result.type).bits
    if "avx512dq" in cx.module.features and lanes >= width and lanes.bit_count() == 1:
        extreme = partial(_extreme_by_range, cx.code, is_max)
        return cx.code.in_pieces(extreme, width, cx[op.a], cx[op.b])
    by_bits = _maximum_by_bits if is_max else _minimum_by_bits
    return by_bits(cx.code, cx[op.a], cx[op.b])


@converts(*_TABLE)
def _from_table(cx: FunctionContext, op: ValueOp) -> SSAValue:
    if isinstance(op, tir.MinOp | tir.MaxOp) and _has_faster_extreme(cx, op):
        return _faster_extreme(cx, op)
    scalar, operands = scalar_of(op.operands[0].type), cx.flat(op.operands)
    if isinstance(op, tir.ShiftLeftOp | tir.ShiftRightOp) and _is_known_below(op.b, scalar.bits):
        right = llvm.AShrOp if scalar.is_signed else llvm.LShrOp
        return cx.code.binary(llvm.ShlOp if isinstance(op, tir.ShiftLeftOp) else right, *operands)
    return instruction_for(type(op), scalar, _table_for(op))(cx.code, *operands)


def _is_known_below(count: SSAValue, limit: int) -> bool:
    """Returns whether `count` is a constant whose lanes are all at least 0 and below `limit`."""
    known = constant_value(count)
    lanes = known if isinstance(known, tuple) else (known,)
    return all(lane in range(limit) for lane in set(lanes))


@converts(tir.ConstantOp)
def _constant(cx: FunctionContext, op: tir.ConstantOp) -> SSAValue:
    type, scalar = register_type(op.result.type), scalar_of(op.result.type)
    value = value_of(op.value)
    if scalar.type == bf16 or not scalar.is_float:  # LLVM holds these bits in a signless int.
        lanes, signless = value if isinstance(value, tuple) else (value,), scalar_of(type)
        lanes = lanes[:1] if is_splat(lanes) else lanes
        bits = tuple(signless.from_bits(scalar.to_bits(lane)) for lane in lanes)
        value = bits if isinstance(value, tuple) else bits[0]
    return cx.code.constant(value, type)


@converts(tir.CastOp)
def _cast(cx: FunctionContext, op: tir.CastOp) -> SSAValue:
    code, x, type = cx.code, cx[op.x], register_type(op.result.type)
    source, target = scalar_of(op.x.type), scalar_of(op.result.type)
    if target.is_bool:
        return instruction_for(tir.NeOp, source)(code, x, code.constant(0, x.type))
    if source.is_float and target.is_float:
        return code.make(llvm.FPExtOp if source.bits < target.bits else llvm.FPTruncOp, type, x)
    if source.is_float:
        return float_to_int(cx, x, type, target)
    if target.is_float:
        return code.make(llvm.SIToFPOp if source.is_signed else UIToFPOp, type, x)
    return code.resize(x, type, source.is_signed)


_MASK_OF_16, _TWO_BYTES = with_lanes(i1, 16), with_lanes(i8, 2)


def _join_two_bytes(code: Code, x: SSAValue) -> SSAValue:
    """Makes an i16 of two bytes by arithmetic. On Arm, LLVM 22 aborts on their bitcast to f16."""
    wide = code.resize(x, with_lanes(i16, 2))
    placed = code.binary(llvm.ShlOp, wide, code.constant((0, 8), wide.type))
    return code.intrinsic("llvm.vector.reduce.add", i16, placed)


def _reinterpret_mask_of_16(code: Code, x: SSAValue, type: Attribute) -> SSAValue:
    """Reinterprets between 16 bools and 16 bits by arithmetic, rather than by a bitcast.

    LLVM 22 merges consecutive bitcasts, and aborts on one between f16 and an AVX-512 mask.
    """
    bits = code.constant((*(1 << lane for lane in range(15)), -(1 << 15)), with_lanes(i16, 16))
    if type == _MASK_OF_16:
        number = code.splat(code.bitcast(x, i16), bits.type)
        return code.icmp("ne", code.binary(llvm.AndOp, number, bits), 0)
    return code.bitcast(
        code.intrinsic("llvm.vector.reduce.add", i16, code.select(x, bits, 0)), type
    )


@converts(tir.ReinterpretOp)
def _reinterpret(cx: FunctionContext, op: tir.ReinterpretOp) -> SSAValue:
    code, x, type = cx.code, cx[op.x], register_type(op.result.type)
    if x.type == type:
        return x
    users = (use.operation for use in op.result.uses)
    only_tested = type == i16 and all(isinstance(user, tir.EqOp | tir.NeOp) for user in users)
    if _MASK_OF_16 in (x.type, type) and not only_tested:
        return _reinterpret_mask_of_16(code, x, type)
    if x.type == _TWO_BYTES:
        x = _join_two_bytes(code, x)
    if type == ptr:
        return code.make(llvm.IntToPtrOp, ptr, code.bitcast(x, i64))
    if x.type == ptr:  # A number that is only compared need not be a generic address.
        x = cx.module.convention.in_its_space(cx, op.x) if LENT in op.attributes else x
        x = code.make(llvm.PtrToIntOp, i64, x)
    return code.bitcast(x, type)


@converts(tir.SelectOp)
def _select(cx: FunctionContext, op: tir.SelectOp) -> SSAValue:
    return cx.code.select(*cx.flat(op.operands))


@converts(tir.LikelyOp)
def _likely(cx: FunctionContext, op: tir.LikelyOp) -> SSAValue:
    if op.cond.type != i1:  # Nothing branches on a vector.
        return cx[op.cond]
    return cx.code.intrinsic("llvm.expect", i1, cx[op.cond], cx.code.constant(True, i1))


@converts(tir.BroadcastOp)
def _broadcast(cx: FunctionContext, op: tir.BroadcastOp) -> SSAValue:
    return cx.code.splat(cx[op.x], register_type(op.result.type))


@converts(tir.VectorLowOp, tir.VectorHighOp, tir.VectorCombineOp)
def _take_lanes(cx: FunctionContext, op: ValueOp) -> SSAValue:
    lanes = lanes_of(op.results[0].type) or 1
    first = lanes if isinstance(op, tir.VectorHighOp) else 0
    return cx.code.shuffle(cx[op.operands[0]], cx[op.operands[-1]], range(first, first + lanes))


@converts("vector.extract")
def _extract(cx: FunctionContext, op: Operation) -> SSAValue:
    return cx.code.make(ExtractElementOp, register_type(op.results[0].type), *cx.flat(op.operands))


@converts("vector.insert")
def _insert(cx: FunctionContext, op: Operation) -> SSAValue:
    x, vector, position = cx.flat(op.operands)
    return cx.code.make(llvm.InsertElementOp, vector.type, vector, x, position)
