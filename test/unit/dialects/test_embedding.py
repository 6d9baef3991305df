"""Another xDSL project can use our dialect and patterns, and is not changed by them."""

from xdsl.context import Context
from xdsl.dialects.builtin import Builtin
from xdsl.dialects.test import Test
from xdsl.parser import Parser
from xdsl.pattern_rewriter import GreedyRewritePatternApplier, PatternRewriteWalker

from xdsl_tir.dialects.tir import Tir
from xdsl_tir.passes import ApplyIntrinRules, FuseMultiplyAdd, LowerIntrin

MIXED = """
%x, %c = "test.op"() : () -> (f64, i1)
"test.op"() ({
  %r = tir.if_then_else %c -> f64 {
    %p = "test.pureop"(%x) : (f64) -> f64
    %e = tir.fmod %p, %x : f64
    %m = tir.mul %e, %x : f64
    %s = tir.add %m, %x : f64
    tir.yield %s : f64
  } else {
    tir.yield %x : f64
  }
  "test.termop"(%r) : (f64) -> ()
}) : () -> ()
"""


def parsed():
    context = Context()
    for dialect in (Builtin, Test, Tir):
        context.load_dialect(dialect)
    return context, Parser(context, MIXED).parse_module()


def test_the_pass_and_its_patterns_leave_other_ops_alone():
    (context, by_pass), (_, by_walker) = parsed(), parsed()
    LowerIntrin().apply(context, by_pass)
    patterns = GreedyRewritePatternApplier([ApplyIntrinRules("llvm"), FuseMultiplyAdd("llvm")])
    PatternRewriteWalker(patterns).rewrite_module(by_walker)
    for module in (by_pass, by_walker):
        module.verify()
        names = [op.name for op in module.walk()]
        assert [name for name in names if "call" in name or "test" in name] == [
            *("test.op", "test.op", "test.pureop"),
            *("tir.call_pure_extern", "tir.call_llvm_pure_intrin", "test.termop"),
        ]


def test_importing_and_building_change_nothing_in_xdsl(python):
    script = """
import sys
import xdsl.dialects.arith, xdsl.dialects.func, xdsl.dialects.llvm, xdsl.dialects.memref
import xdsl.dialects.scf, xdsl.parser, xdsl.pattern_rewriter, xdsl.printer

modules = [module for name, module in sys.modules.items() if name.startswith("xdsl.")]
owners = [*modules, *(x for m in modules for x in vars(m).values() if isinstance(x, type))]

def functions():
    return {(id(x), k): v for x in owners for k, v in vars(x).items() if callable(v)}

before, limit = functions(), sys.getrecursionlimit()
import xdsl_tir.frontend
from xdsl_tir.runtime import build
build("func.func @f(%x: f32) -> f32 { %r = arith.negf %x : f32 func.return %r : f32 }")["f"](1)
after = functions()
print([key for key in before if after[key] is not before[key]], sys.getrecursionlimit() - limit)
"""
    assert python(script) == "[] 0\n"
