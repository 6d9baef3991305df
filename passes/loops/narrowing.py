"""Bit-width reduction: adds up a sum in the narrow type to which its result is cut.

    int32(sum over k of int64(a[k]) · int64(b[k]))   =>   sum over k of int32(a[k]) · int32(b[k])

The low bits of a sum or a product depend only on those of its operands. NumPy adds ints in 64 bits,
and narrowing wins back the extra lanes and the dot-product instructions of narrow ints.
"""

from dataclasses import dataclass

from xdsl.dialects import scf
from xdsl.ir import Attribute, Operation, SSAValue
from xdsl.rewriter import Rewriter

from ...dialects import tir
from ...dialects.expr import Expr, apply, select
from ...dialects.types import is_scalar, scalar_of
from ..analysis.nests import is_transformable
from ..analysis.structure import terminator_of
from ..cleanup.dead_values import remove_dead_values
from ..utils.building import after, before, replace
from .loop_pass import LoopPass
from .reductions import raise_reduction

_KEEP_LOW_BITS = (tir.AddOp, tir.SubOp, tir.MulOp)


@dataclass(frozen=True)
class NarrowSums(LoopPass):
    """Computes an int sum in the type that its result is truncated to."""

    name = "narrow-sums"

    def may_apply(self, function: Operation) -> bool:
        return any(map(_truncates_a_loop, function.walk()))

    def transform(self, function: Operation) -> bool:
        remove_dead_values(function)
        casts = [op for op in function.walk() if _truncates_a_loop(op)]
        for cast in casts:
            loop = cast.operands[0].owner
            assert isinstance(loop, Operation)
            if cast.parent is None or not is_transformable(loop):
                continue
            if not cast.operands[0].has_one_use():
                continue
            if isinstance(loop, tir.ReduceOp) or raise_reduction(loop):
                with before(cast):
                    narrow = _emit_narrowed(cast.operands[0], cast.results[0].type)
                replace(cast, [narrow])
        return bool(casts)


def _is_an_int(type: Attribute) -> bool:
    return is_scalar(type) and scalar_of(type).is_int


def _truncates_a_loop(op: Operation) -> bool:
    """Returns whether `op` casts the int result of a loop to a narrower int."""
    if not (isinstance(op, tir.CastOp) and isinstance(op.x.owner, tir.ReduceOp | scf.ForOp)):
        return False
    source, target = op.x.type, op.result.type
    are_ints = _is_an_int(source) and _is_an_int(target)
    return are_ints and scalar_of(target).bits < scalar_of(source).bits


def _emit_narrowed(value: SSAValue, type: Attribute) -> Expr:
    """Emits the low bits of `value`. The wide ops that only it needed are left unused."""
    op = value.owner
    if isinstance(op, tir.CastOp) and _is_an_int(op.x.type):
        is_wide = scalar_of(op.x.type).bits == scalar_of(value.type).bits
        return (
            _emit_narrowed(op.x, type) if is_wide and value.has_one_use() else Expr(op.x).cast(type)
        )
    if not value.has_one_use():
        return Expr(value).cast(type)
    if isinstance(op, _KEEP_LOW_BITS):
        return apply(op.__class__, *(_emit_narrowed(x, type) for x in list(op.operands)))
    if isinstance(op, tir.SelectOp):
        return select(Expr(op.cond), _emit_narrowed(op.a, type), _emit_narrowed(op.b, type))
    if isinstance(op, tir.IfThenElseOp) or (isinstance(op, tir.ReduceOp) and op.kind.data == "sum"):
        return _narrow_in_place(op, type)
    return Expr(value).cast(type)


def _narrow_in_place(op: Operation, type: Attribute) -> Expr:
    """Makes a branch or a sum yield the narrow type, and returns its new result."""
    for region in op.regions:
        end = terminator_of(region.block)
        with before(end):
            end.operands[0] = _emit_narrowed(end.operands[0], type).value
    wide, (use,) = op.results[0].type, op.results[0].uses
    narrow = Expr(Rewriter.replace_value_with_new_type(op.results[0], type))
    with after(op):
        use.operation.operands[use.index] = narrow.cast(wide).value
    return narrow
