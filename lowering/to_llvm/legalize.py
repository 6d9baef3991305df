"""Rewrites the core ops that LLVM has no sound instruction for, in terms of those it has.

    floordiv(a, b)     =>   div(a, b) - (the remainder is not 0 and differs from b in sign)
    a + b  on bf16     =>   to_bf16(to_f32(a) + to_f32(b)), with both conversions done on bits

Afterwards no op does arithmetic on bf16, and f16 converts only to and from f32.
"""

from collections.abc import Callable, Sequence

from xdsl.dialects.builtin import IntegerAttr, ModuleOp, bf16, f16, f32, f64, i32
from xdsl.ir import Attribute, Operation
from xdsl.rewriter import InsertPoint, Rewriter

from ...dialects import tir
from ...dialects.abi.ffi import Field, Tag
from ...dialects.expr import Expr, apply, build_op, const, emit, inserting, isnan, select
from ...dialects.tir.constant import constant_int
from ...dialects.tir.logic import PredicateOp
from ...dialects.types import element_type, index, number, ui16, ui32, with_element
from ...dialects.upstream.shortcuts import walk
from ...passes.analysis.kinds import is_atomic
from ...passes.rules.expansion import Call, ExpandByRules, Rule, rewrite_once
from ...passes.rules.stock import through_f32
from ...passes.utils.marks import RESULT_TYPE
from .atomics import expand_atomic


def _overshoots(remainder: Expr, b: Expr) -> Expr:
    """Tests whether a truncating division with this remainder gave a quotient above the floor."""
    return (remainder != 0) & ((remainder ^ b) < 0)


def _log2(divisor: Expr) -> int | None:
    """Returns n if `divisor` is the constant 2^n, and otherwise None."""
    known = constant_int(divisor.value) or 0
    return known.bit_length() - 1 if known > 0 and known.bit_count() == 1 else None


def _floordiv(call: Call) -> Expr:
    a, b = call.args
    if (power := _log2(b)) is not None:
        return a >> power
    return a / b - _overshoots(apply(tir.ModOp, a, b), b).cast(a.type)


def _floormod(call: Call) -> Expr:
    a, b = call.args
    if (power := _log2(b)) is not None:
        return a & ((1 << power) - 1)
    remainder = apply(tir.ModOp, a, b)
    return select(_overshoots(remainder, b), remainder + b, remainder)


def _ramp(call: Call) -> Expr:
    base, stride = (x.broadcast(call.lanes) for x in call.args)
    lanes = tuple(range(call.lanes or 1))
    numbers = Expr(emit(tir.ConstantOp.of(lanes, with_element(call.type, i32)))[0])
    return base + numbers.cast(call.type) * stride


def _to_f32_odd(x: Expr) -> Expr:
    """Converts x to f32 by rounding to odd, so that rounding it again is like rounding x once."""
    near = x.cast(f32)
    if x.scalar.bits <= 16 or x.scalar.type == f32:
        return near
    back = near.cast(x.type)
    too_far = select(x < 0, back < x, back > x)
    towards_zero = near.reinterpret(i32) - too_far.cast(i32)
    return select((back < x) | (back > x), (towards_zero | 1).reinterpret(f32), near)


def _f32_to_bf16(x: Expr) -> Expr:
    bits = x.reinterpret(ui32)
    high = bits >> 16
    nearest_even = (bits + 0x7FFF + (high & 1)) >> 16
    # The carry would turn some NaNs into zeros, and dropping bits others into infinities.
    return select(isnan(x), high | 0x40, nearest_even).cast(ui16).reinterpret(bf16)


def _cast(call: Call) -> Expr:
    """Routes a cast from or to f16 or bf16 through f32, and declines any other."""
    (x,), target = call.args, call.scalar.type
    source = x.scalar.type
    if source == target:
        return x
    if source == bf16:
        return (x.reinterpret(ui16).cast(ui32) << 16).reinterpret(f32).cast(target)
    if target == bf16:
        return _f32_to_bf16(_to_f32_odd(x))
    if source == f16 and target != f32:
        return x.cast(f32).cast(target)
    if target == f16 and source != f32:
        # An int that f32 has to round is beyond f16's range either way.
        return (_to_f32_odd(x) if x.scalar.is_float else x.cast(f32)).cast(f16)
    return call


def _on_bf16(rule: Callable[[Call], Expr]) -> Callable[[Call], Expr]:
    """Restricts a rule to operands of bf16, so that it declines any other type."""
    return lambda call: rule(call) if call.args[0].scalar.type == bf16 else call


def _predicate_through_f32(call: Call) -> Expr:
    return build_op(type(call.op), call.type, *(x.cast(f32) for x in call.args))


_ARITHMETIC = (tir.AddOp, tir.SubOp, tir.MulOp, tir.DivOp, tir.ModOp, tir.MinOp, tir.MaxOp)
_FUNCTIONS: dict[type[Operation], Callable[[Call], Expr]] = {
    tir.FloorDivOp: _floordiv,
    tir.FloorModOp: _floormod,
    tir.RampOp: _ramp,
    tir.CastOp: _cast,
    tir.NegOp: _on_bf16(lambda call: (call.args[0].reinterpret(ui16) ^ 0x8000).reinterpret(bf16)),
    tir.AbsOp: _on_bf16(lambda call: (call.args[0].reinterpret(ui16) & 0x7FFF).reinterpret(bf16)),
    **dict.fromkeys(_ARITHMETIC, _on_bf16(through_f32)),
    **{
        op: _on_bf16(_predicate_through_f32)
        for op in tir.Tir.operations
        if issubclass(op, PredicateOp)
    },
}
_RULES = {op: [Rule(op.name, function, built_in=True)] for op, function in _FUNCTIONS.items()}


def _lookup(op: Operation) -> Sequence[Rule]:
    return _RULES.get(type(op), ())


def _accumulate_in_f32(op: tir.ReduceOp) -> None:
    """Makes a reduction of f16 or bf16 keep its total in f32, and round it once at the end."""
    end = op.body.block.last_op
    assert end is not None
    with inserting(InsertPoint.before(end), op.location):
        end.operands[0] = Expr(end.operands[0]).cast(f32).value
    _compute_wider(op, f32)


def _compute_wider(op: Operation, element: Attribute) -> None:
    """Gives the op's result another element type, and casts it back for its users."""
    narrow, uses = op.results[0].type, list(op.results[0].uses)
    wide = Rewriter.replace_value_with_new_type(op.results[0], with_element(narrow, element))
    with inserting(InsertPoint.after(op), op.location):
        result = Expr(wide).cast(narrow).value
    for use in uses:
        use.operation.operands[use.index] = result


def _show_as_f32(op: tir.AssertOp) -> None:
    """Widens the bf16 values that an assertion's message shows."""
    with inserting(InsertPoint.before(op), op.location):
        op.operands = [Expr(x).cast(f32).value if x.type == bf16 else x for x in op.operands]


def _split_trace(op: tir.CallTracePackedLoweredOp) -> Operation:
    """Replaces a traced call by a plain one, which it returns, and a select.

    The select picks the traced value if the callee returned nothing.
    """
    call = tir.CallPackedLoweredOp.create(
        operands=[op.stack], result_types=op.result_types, properties=dict(op.properties)
    )
    with inserting(InsertPoint.before(op), op.location):
        returned, field = Expr(emit(call)[0]), IntegerAttr(Field.TYPE_INDEX, i32)
        tag = build_op(
            tir.StructGetOp, i32, Expr(op.stack), const(number(op.end), index), field=field
        )
        chosen = select(tag == int(Tag.NONE), Expr(op.traced), returned)
    Rewriter.replace_op(op, [], [chosen.value])
    return call


def legalize(module: ModuleOp) -> None:
    """Rewrites the module in place, so that each op that is left has a conversion."""
    for op in list(walk(module)):
        if isinstance(op, tir.CallTracePackedLoweredOp):
            op = _split_trace(op)
        if isinstance(op, tir.CallPackedLoweredOp) and {f16, bf16, f32} & {*op.result_types}:
            op.attributes[RESULT_TYPE] = op.results[0].type
            _compute_wider(op, f64)
        elif isinstance(op, tir.ReduceOp) and element_type(op.result.type) in (f16, bf16):
            _accumulate_in_f32(op)
        elif isinstance(op, tir.AssertOp) and bf16 in op.operand_types:
            _show_as_f32(op)
        elif is_atomic(op):
            expand_atomic(op)
    rewrite_once(module, ExpandByRules(_lookup))
