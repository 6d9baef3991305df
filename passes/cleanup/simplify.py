"""Constant folding and algebraic simplification: `canonicalize` for tir's ops alone.

    (x + 0) * (2 + 3)   =>   x * 5

`dialects/tir/folding.py` has the rules. Ops of other dialects are not rewritten, but any unused op
without an effect is erased.
"""

from dataclasses import dataclass

from xdsl.dialects import scf
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation
from xdsl.pattern_rewriter import (
    GreedyRewritePatternApplier,
    PatternRewriter,
    PatternRewriteWalker,
    RewritePattern,
)
from xdsl.transforms.dead_code_elimination import is_trivially_dead

from ...dialects.tir.folding import SimplifyTirOp
from ..utils.base_pass import Pass


class _EraseUnused(RewritePattern):
    """Erases dead ops as xDSL does, but keeps a loop that may never end."""

    def match_and_rewrite(self, op: Operation, rewriter: PatternRewriter) -> None:
        if is_trivially_dead(op) and not any(isinstance(x, scf.WhileOp) for x in op.walk()):
            rewriter.erase(op)


@dataclass(frozen=True)
class Simplify(Pass):
    """Folds and simplifies tir ops, and erases unused ones."""

    name = "tir-simplify"

    def run(self, module: ModuleOp) -> None:
        patterns = GreedyRewritePatternApplier([_EraseUnused(), SimplifyTirOp()], dce_enabled=False)
        PatternRewriteWalker(patterns).rewrite_module(module)
