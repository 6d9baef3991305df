"""Constant folding, and the identities that hold for every bit pattern.

    tir.cast (300 : i32) to i8   =>   44 : i8
    x + 0                        =>   x          on ints only: −0.0 + 0.0 is +0.0

Folding calls the interpreter's meanings, so the two cannot differ. Functions with a ULP bound are
left alone, since compiled code may give other bits for them.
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
"""What an op comes to: a value that exists, a constant, or nothing simpler."""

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

_ABSORBING: dict[type[Operation], int] = {
    MulOp: 0,
    BitwiseAndOp: 0,
    BitwiseOrOp: _ALL_ONES,
}

_WITH_ITSELF: dict[type[Operation], Callable[[SSAValue], Outcome]] = {
    **dict.fromkeys((BitwiseAndOp, BitwiseOrOp, MinOp, MaxOp), lambda x: x),
    **dict.fromkeys((SubOp, BitwiseXorOp), lambda _: 0),
    **dict.fromkeys((EqOp, LeOp, GeOp), lambda _: True),
    **dict.fromkeys((NeOp, LtOp, GtOp), lambda _: False),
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
        case SelectOp():
            if op.a is op.b or _is_everywhere(op.cond, True):
                return op.a
            return op.b if _is_everywhere(op.cond, False) else None
        case CastOp() | ReinterpretOp() if first.type == result:
            return first
        case NegOp() | BitwiseNotOp() | ReinterpretOp():
            inner = first.owner  # Each of these undoes itself.
            original = inner.operands[0] if isinstance(inner, type(op)) else None
            return original if original is not None and original.type == result else None
        case _ if len(op.operands) == 2 and not scalar_of(first.type).is_float:
            return _on_ints(op, *op.operands)
        case _:
            return None


def never_runs(loop: ForOp | ReduceOp) -> bool:
    bounds = [(constant_int(begin), constant_int(end)) for _, begin, end in loop.ranges()]
    return any(begin is not None and end is not None and end <= begin for begin, end in bounds)


class SimplifyTirOp(RewritePattern):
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
