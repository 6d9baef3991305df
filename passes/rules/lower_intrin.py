"""Expands intrinsics into the core ops and calls that a target can run.

    tir.sigmoid(x)   =>   select(x < 0, e, 1) / (1 + e)   where e = exp(-|x|)
    a * b + c        =>   fma(a, b, c)                    where the target has an fma rule

A rule may emit other intrinsics, and those are expanded too. Each new op keeps the source location
of the op that it replaces. Nothing is simplified here, and nothing depends on the host.
"""

from dataclasses import dataclass

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation
from xdsl.pattern_rewriter import PatternRewriter, RewritePattern
from xdsl.rewriter import InsertPoint

from ...dialects import tir
from ...dialects.expr import Expr, emitting, fma
from ...dialects.target import Target
from ...dialects.types import is_value, lanes_of, scalar_of
from ..utils.base_pass import Pass
from ..utils.marks import STRICT
from .expansion import ExpandByRules, Expansion, replace, rewrite_once
from .formulas import fusing
from .registry import has_rule, rules_for

__all__ = ["ApplyIntrinRules", "FuseMultiplyAdd", "LowerIntrin", "WidenAfterBroadcast"]


class ApplyIntrinRules(ExpandByRules):
    """Tries the rule `<target>.<name>` on each intrinsic, and then `default.<name>`."""

    def __init__(self, target: str):
        name = Target.parse(target).name
        super().__init__(rules_for(name), name)


class WidenAfterBroadcast(RewritePattern):
    """Rewrites broadcast(cast(x)) as cast(broadcast(x)), in a factor of a `mul` under an `add`.

    With a cast that doubles the width, LLVM then picks a widening multiply-accumulate.
    """

    def match_and_rewrite(self, op: Operation, rewriter: PatternRewriter, /) -> None:
        if not isinstance(op, tir.MulOp):
            return
        if not any(isinstance(use.operation, tir.AddOp) for use in op.result.uses):
            return
        for position in range(2):
            broadcast = op.operands[position].owner
            if not isinstance(broadcast, tir.BroadcastOp):
                continue
            cast, wide = broadcast.x.owner, broadcast.result.type
            if (
                isinstance(cast, tir.CastOp)
                and scalar_of(wide).bits == 2 * scalar_of(cast.x.type).bits
            ):
                swapped = Expansion(broadcast, lambda _: ())
                with emitting(swapped):
                    factor = Expr(cast.x).broadcast(lanes_of(wide)).cast(wide)
                rewriter.insert(swapped.ops, InsertPoint.before(op))
                op.operands[position] = factor.value
                rewriter.notify_op_modified(op)
                _erase_unused(rewriter, broadcast, cast)


def _erase_unused(rewriter: PatternRewriter, *ops: Operation) -> None:
    for op in ops:
        if op.results[0].first_use is None:
            rewriter.erase(op)


_IN_ARITH: dict[type[Operation], str] = {tir.AddOp: "arith.addf", tir.MulOp: "arith.mulf"}
"""The arith op that matches each tir op, by name, so that arith's classes need not be imported."""


def _may_fuse(op: object, kind: type[Operation]) -> bool:
    """Returns whether `op` is a float op of that `kind`, in tir or arith, that allows fusion."""
    if isinstance(op, kind):
        return STRICT not in op.attributes and scalar_of(op.results[0].type).is_float
    if isinstance(op, Operation) and op.name == _IN_ARITH[kind]:
        return allows_contraction(op) and is_value(op.results[0].type)
    return False


def allows_contraction(arith_op: Operation) -> bool:
    """Returns whether an arith op has the fast-math flag `contract`, which permits an fma."""
    return "contract" in getattr(arith_op.properties.get("fastmath"), "data", ())


class FuseMultiplyAdd(RewritePattern):
    """Contracts a * b + c to the target's fma(a, b, c), if the product has no other use."""

    def __init__(self, target: str):
        self.target = Target.parse(target).name
        self.lookup = rules_for(self.target)

    def match_and_rewrite(self, op: Operation, rewriter: PatternRewriter, /) -> None:
        if not (_may_fuse(op, tir.AddOp) and has_rule(self.target, "fma")):
            return
        left, right = op.operands
        for product, addend in ((right, left), (left, right)):
            mul = product.owner
            if product.has_one_use() and _may_fuse(mul, tir.MulOp):
                assert isinstance(mul, Operation)
                fused = Expansion(op, self.lookup, self.target)
                with emitting(fused):
                    result = fma(*map(Expr, (*mul.operands, addend)))
                replace(op, fused.ops, [result.value], rewriter)
                rewriter.erase(mul)
                return


@dataclass(frozen=True)
class LowerIntrin(Pass):
    """Lowers intrinsics by the rules of `target`."""

    name = "lower-intrin"

    target: str = "llvm"
    fuse_fma: bool = True

    def run(self, module: ModuleOp) -> None:
        with fusing(self.fuse_fma):
            rewrite_once(module, ApplyIntrinRules(self.target))
        rewrite_once(module, WidenAfterBroadcast())
        # Fusion comes last and once, so a rule that spells fma as a * b + c still ends.
        if self.fuse_fma:
            rewrite_once(module, FuseMultiplyAdd(self.target))
