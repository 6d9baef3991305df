"""Constant folding, and the identities that hold for every bit pattern.

    tir.cast (300 : i32) to i8   =>   44 : i8
    x + 0                        =>   x          on ints only: −0.0 + 0.0 is +0.0

Folding calls the interpreter's meanings, so the two cannot differ. Functions with a ULP bound are
left alone, since compiled code may give other bits for them.
"""

from collections.abc import Callable

from xdsl.ir import Operation, SSAValue
from xdsl.pattern_rewriter import PatternRewriter, RewritePattern
from xdsl.rewriter import InsertPoint
from xdsl.traits import Commutative

from . import tir
from .literals import Value
from .semantics import meaning, reduction_identity
from .tir.base import ValueOp
from .tir.constant import constant_int, constant_value
from .tir.math import WithinUlp
from .types import is_value, scalar_of

Outcome = SSAValue | Value | None
"""What an op comes to: a value that exists, a constant, or nothing simpler."""

_ALL_ONES = -1

_RIGHT_IDENTITY: dict[type[Operation], int] = {
    tir.AddOp: 0,
    tir.SubOp: 0,
    tir.MulOp: 1,
    tir.DivOp: 1,
    tir.FloorDivOp: 1,
    tir.BitwiseAndOp: _ALL_ONES,
    tir.BitwiseOrOp: 0,
    tir.BitwiseXorOp: 0,
    tir.ShiftLeftOp: 0,
    tir.ShiftRightOp: 0,
}

_ABSORBING: dict[type[Operation], int] = {
    tir.MulOp: 0,
    tir.BitwiseAndOp: 0,
    tir.BitwiseOrOp: _ALL_ONES,
}

_WITH_ITSELF: dict[type[Operation], Callable[[SSAValue], Outcome]] = {
    **dict.fromkeys((tir.BitwiseAndOp, tir.BitwiseOrOp, tir.MinOp, tir.MaxOp), lambda x: x),
    **dict.fromkeys((tir.SubOp, tir.BitwiseXorOp), lambda _: 0),
    **dict.fromkeys((tir.EqOp, tir.LeOp, tir.GeOp), lambda _: True),
    **dict.fromkeys((tir.NeOp, tir.LtOp, tir.GtOp), lambda _: False),
}


def _is_everywhere(value: SSAValue, number: int | None) -> bool:
    if number is None or (known := constant_value(value)) is None:
        return False
    lanes = known if isinstance(known, tuple) else (known,)
    return all(lane == scalar_of(value.type).wrap(number) for lane in lanes)


def _on_ints(op: Operation, a: SSAValue, b: SSAValue) -> Outcome:
    if a is b and type(op) in _WITH_ITSELF:
        return _WITH_ITSELF[type(op)](a)
    for x, other in [(a, b), (b, a)] if op.has_trait(Commutative) else [(a, b)]:
        if _is_everywhere(other, _RIGHT_IDENTITY.get(type(op))):
            return x
        if _is_everywhere(other, _ABSORBING.get(type(op))):
            return other
    return None


def simplify_value(op: ValueOp) -> Outcome:
    first, result = op.operands[0], op.results[0].type
    constants = [constant_value(operand) for operand in op.operands]
    if None not in constants and is_value(result) and not op.has_trait(WithinUlp):
        return meaning(type(op), first.type, result)(*constants)
    match op:
        case tir.SelectOp():
            if op.a is op.b or _is_everywhere(op.cond, True):
                return op.a
            return op.b if _is_everywhere(op.cond, False) else None
        case tir.CastOp() | tir.ReinterpretOp() if first.type == result:
            return first
        case tir.NegOp() | tir.BitwiseNotOp() | tir.ReinterpretOp():
            inner = first.owner  # Each of these undoes itself.
            original = inner.operands[0] if isinstance(inner, type(op)) else None
            return original if original is not None and original.type == result else None
        case _ if len(op.operands) == 2 and not scalar_of(first.type).is_float:
            return _on_ints(op, *op.operands)
        case _:
            return None


def never_runs(loop: tir.ForOp | tir.ReduceOp) -> bool:
    bounds = [(constant_int(begin), constant_int(end)) for _, begin, end in loop.ranges()]
    return any(begin is not None and end is not None and end <= begin for begin, end in bounds)


class SimplifyTirOp(RewritePattern):
    def match_and_rewrite(self, op: Operation, rewriter: PatternRewriter, /) -> None:
        outcome: Outcome = None
        match op:
            case ValueOp():
                outcome = simplify_value(op)
            case tir.IfThenElseOp() if (cond := constant_int(op.cond)) is not None:
                arm = (op.then_region if cond else op.else_region).block
                end = arm.last_op
                assert end is not None
                outcome = end.operands[0]
                rewriter.erase(end)
                rewriter.inline_block(arm, InsertPoint.before(op))
            case tir.ReduceOp() if never_runs(op):
                outcome = reduction_identity(op.kind.data, scalar_of(op.result.type))
            case tir.ForOp() if never_runs(op):
                rewriter.erase(op)
            case tir.AssertOp() if constant_int(op.cond):
                rewriter.erase(op)
            case _:
                pass
        if isinstance(outcome, SSAValue):
            rewriter.replace(op, [], [outcome])
        elif outcome is not None:
            constant = tir.ConstantOp.of(outcome, op.results[0].type)
            constant.location = op.location
            rewriter.replace(op, constant)
