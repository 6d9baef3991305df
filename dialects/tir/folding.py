"""Constant folding, and algebraic simplification by identities that hold for every bit pattern.

    tir.cast (300 : i32) to i8   =>   44 : i8
    x + 0                        =>   x          on ints only: −0.0 + 0.0 is +0.0

A branch on a constant becomes its chosen arm, and a loop with no iterations is removed.

Folding calls the functions that the interpreter does, so the two cannot differ. Math functions with
a ULP bound are left alone, since compiled code may give other bits for them.
"""

from collections.abc import Callable, Iterable

from xdsl.ir import Operation, SSAValue
from xdsl.pattern_rewriter import PatternRewriter, RewritePattern
from xdsl.rewriter import InsertPoint
from xdsl.traits import Commutative, HasCanonicalizationPatternsTrait

from ..literals import Value
from ..types import is_value, scalar_of
from .arithmetic import AddOp, DivOp, FloorDivOp, MaxOp, MinOp, MulOp, NegOp, SubOp
from .base import ValueOp
from .bits import BitwiseAndOp, BitwiseNotOp, BitwiseOrOp, BitwiseXorOp, ShiftLeftOp, ShiftRightOp
from .constant import ConstantOp, constant_int, constant_value
from .control import AssertOp, ForOp, IfThenElseOp, ReduceOp
from .conversions import CastOp, ReinterpretOp
from .logic import EqOp, GeOp, GtOp, LeOp, LtOp, NeOp, SelectOp
from .math import WithinUlp
from .semantics import meaning, reduction_identity

Outcome = SSAValue | Value | None
"""What an op simplifies to: an existing value, a constant, or None if nothing is simpler."""

_ALL_ONES = -1

_RIGHT_IDENTITY: dict[type[Operation], int] = {
    AddOp: 0,
    SubOp: 0,
    MulOp: 1,
    DivOp: 1,
    FloorDivOp: 1,
    BitwiseAndOp: _ALL_ONES,
    BitwiseOrOp: 0,
    BitwiseXorOp: 0,
    ShiftLeftOp: 0,
    ShiftRightOp: 0,
}
"""Maps an op to the e for which `x op e` is x."""

_ABSORBING: dict[type[Operation], int] = {
    MulOp: 0,
    BitwiseAndOp: 0,
    BitwiseOrOp: _ALL_ONES,
}
"""Maps an op to the z for which `x op z` is z."""

_ON_EQUAL_OPERANDS: dict[type[Operation], Callable[[SSAValue], Outcome]] = {
    **dict.fromkeys((BitwiseAndOp, BitwiseOrOp, MinOp, MaxOp), lambda x: x),
    **dict.fromkeys((SubOp, BitwiseXorOp), lambda _: 0),
    **dict.fromkeys((EqOp, LeOp, GeOp), lambda _: True),
    **dict.fromkeys((NeOp, LtOp, GtOp), lambda _: False),
}
"""Maps an op to a function that returns `x op x`."""


def _all_lanes_are(value: SSAValue, number: int | None) -> bool:
    if number is None or (known := constant_value(value)) is None:
        return False
    lanes = known if isinstance(known, tuple) else (known,)
    return all(lane == scalar_of(value.type).wrap(number) for lane in lanes)


def _apply_int_identities(op: Operation, a: SSAValue, b: SSAValue) -> Outcome:
    if a is b and type(op) in _ON_EQUAL_OPERANDS:
        return _ON_EQUAL_OPERANDS[type(op)](a)
    orders = [(a, b), (b, a)] if op.has_trait(Commutative) else [(a, b)]
    for x, other in orders:
        if _all_lanes_are(other, _RIGHT_IDENTITY.get(type(op))):
            return x
        if _all_lanes_are(other, _ABSORBING.get(type(op))):
            return other
    return None


def simplify_value(op: ValueOp) -> Outcome:
    """Returns what `op` folds or simplifies to. It changes no IR."""
    first, result = op.operands[0], op.results[0].type
    constants = [constant_value(operand) for operand in op.operands]
    if None not in constants and is_value(result) and not op.has_trait(WithinUlp):
        return meaning(type(op), first.type, result)(*constants)
    match op:
        case SelectOp():
            if op.a is op.b or _all_lanes_are(op.cond, True):
                return op.a
            return op.b if _all_lanes_are(op.cond, False) else None
        case CastOp() | ReinterpretOp() if first.type == result:
            return first
        case NegOp() | BitwiseNotOp() | ReinterpretOp():
            inner = first.owner  # Each of these ops is its own inverse.
            if isinstance(inner, type(op)) and inner.operands[0].type == result:
                return inner.operands[0]
            return None
        case _ if len(op.operands) == 2 and not scalar_of(first.type).is_float:
            return _apply_int_identities(op, *op.operands)
        case _:
            return None


def never_runs(loop: ForOp | ReduceOp) -> bool:
    """Returns whether constant bounds show that a loop has no iterations."""
    bounds = [(constant_int(begin), constant_int(end)) for _, begin, end in loop.ranges()]
    return any(begin is not None and end is not None and end <= begin for begin, end in bounds)


class SimplifyTirOp(RewritePattern):
    """Rewrites one tir op, if it folds or simplifies. It leaves any other op alone."""

    def match_and_rewrite(self, op: Operation, rewriter: PatternRewriter, /) -> None:
        outcome: Outcome = None
        match op:
            case ValueOp():
                outcome = simplify_value(op)
            case IfThenElseOp() if (cond := constant_int(op.cond)) is not None:
                arm = (op.then_region if cond else op.else_region).block
                end = arm.last_op
                assert end is not None
                outcome = end.operands[0]
                rewriter.erase(end)
                rewriter.inline_block(arm, InsertPoint.before(op))
            case ReduceOp() if never_runs(op):
                outcome = reduction_identity(op.kind.data, scalar_of(op.result.type))
            case ForOp() if never_runs(op):
                rewriter.erase(op)
            case AssertOp() if constant_int(op.cond):
                rewriter.erase(op)
            case _:
                pass
        if isinstance(outcome, SSAValue):
            rewriter.replace(op, [], [outcome])
        elif outcome is not None:
            constant = ConstantOp.of(outcome, op.results[0].type)
            constant.location = op.location
            rewriter.replace(op, constant)


class _Canonicalizes(HasCanonicalizationPatternsTrait):
    @classmethod
    def get_canonicalization_patterns(cls) -> tuple[RewritePattern, ...]:
        return (SimplifyTirOp(),)


def add_canonicalization(ops: Iterable[type[Operation]]) -> None:
    """Gives `ops` the trait through which xDSL's `canonicalize` finds `SimplifyTirOp`.

    The ops cannot declare the trait themselves, because its pattern imports them.
    """
    for op in ops:
        op.traits.add_trait(_Canonicalizes())
