from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass
from xdsl.pattern_rewriter import (
    GreedyRewritePatternApplier,
    PatternRewriter,
    PatternRewriteWalker,
    RewritePattern,
    op_type_rewrite_pattern,
)
from xdsl.rewriter import InsertPoint

from xdsl_tir.dialects.builder import extent, for_each, load, reduce, store
from xdsl_tir.dialects.expr import Expr, inserting, maximum, minimum

from .dialect import FirOp, MixOp, ShaderOp, SmoothStepOp


def mix(low: Expr, high: Expr, x: Expr) -> Expr:
    return low + (high - low) * x


def smoothstep(low: Expr, high: Expr, x: Expr) -> Expr:
    t = minimum(maximum((x - low) / (high - low), 0), 1)
    return t * t * (3 - 2 * t)


FORMULAS = {MixOp: mix, SmoothStepOp: smoothstep}


class ExpandShaderOp(RewritePattern):
    @op_type_rewrite_pattern
    def match_and_rewrite(self, op: ShaderOp, rewriter: PatternRewriter) -> None:
        with inserting(InsertPoint.before(op), op.location):
            result = FORMULAS[type(op)](*map(Expr, op.operands))
        rewriter.replace(op, [], [result.value])


class ExpandFir(RewritePattern):
    @op_type_rewrite_pattern
    def match_and_rewrite(self, op: FirOp, rewriter: PatternRewriter) -> None:
        x, h, y = op.operands
        with inserting(InsertPoint.before(op), op.location), for_each(0, extent(y)) as i:
            store(reduce("sum", (0, extent(h)), lambda k: load(h, k) * load(x, i + k)), y, i)
        rewriter.erase(op)


@dataclass(frozen=True)
class LowerShader(ModulePass):
    name = "lower-shader"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        patterns = GreedyRewritePatternApplier([ExpandShaderOp(), ExpandFir()])
        PatternRewriteWalker(patterns).rewrite_module(op)
