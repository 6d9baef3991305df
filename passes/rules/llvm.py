"""The rules for CPUs: LLVM's own intrinsics where they are exact, and inline formulas."""

from collections.abc import Callable
from functools import partial

from xdsl.dialects.builtin import UnitAttr, f32, f64, i64
from xdsl.ir import Operation

from ...dialects import tir
from ...dialects.expr import Expr, call_llvm_intrin, select
from ..utils.marks import ORDINARY, STRICT
from .expansion import Call
from .formulas import FORMULAS, ORDINARY_OPERANDS
from .registry import as_rule_function, register_intrin_rule, rule
from .stock import is_small_float, widening_small_floats

EXACT_INTRINSICS = {
    tir.PopcountOp: "llvm.ctpop",
    tir.SqrtOp: "llvm.sqrt",
    tir.FloorOp: "llvm.floor",
    tir.CeilOp: "llvm.ceil",
    tir.TruncOp: "llvm.trunc",
    tir.RoundOp: "llvm.roundeven",
}
"""The LLVM intrinsic for each op whose result is the same on every machine."""


def fma(a: Expr, b: Expr, c: Expr) -> Expr:
    if not is_small_float(a):
        return call_llvm_intrin(a.type, "llvm.fma", a, b, c)
    # LLVM rounds twice here: in bf16, fma(7, 37, -2^-40) would give 260 and not 258. So add in
    # f64, where the product is exact, and make an inexact sum odd, which can never be a tie.
    product, addend = a.cast(f64) * b.cast(f64), c.cast(f64)
    total = product + addend
    from_addend = total - product
    error = (product - (total - from_addend)) + (addend - from_addend)  # Knuth's two-sum.
    bits = total.reinterpret(i64)
    towards_zero = bits - ((error < 0) ^ (total < 0)).cast(i64)
    return select(abs(error) > 0, (towards_zero | 1).reinterpret(f64), total).cast(a.type)


def _intrinsic(name: str) -> Callable[[Expr], Expr]:
    return lambda x: call_llvm_intrin(x.type, name, x)


def register_exact_intrinsics(target: str) -> None:
    """Registers the rules for `EXACT_INTRINSICS` and `fma` on a target that LLVM compiles."""
    for op, name in EXACT_INTRINSICS.items():
        function = widening_small_floats(as_rule_function(_intrinsic(name)))
        register_intrin_rule(target, op.name, function)
    rule(target, tir.FmaOp)(fma)


def _expand_formula(op: type[Operation], call: Call) -> Expr:
    """Expands a math function on f32 or f64. The default rule widens the smaller floats."""
    if call.scalar.type not in (f32, f64):
        return call
    formula = FORMULAS[op]
    if ORDINARY in call.op.attributes and op in ORDINARY_OPERANDS:
        return formula(*call.args, ordinary=True)
    result = formula(*call.args)
    if isinstance(last := result.value.owner, tir.MulOp):
        last.attributes[STRICT] = UnitAttr()  # An add that follows must see the rounded result.
    return result


register_exact_intrinsics("llvm")
for op in FORMULAS:
    register_intrin_rule("llvm", op.name, partial(_expand_formula, op))
