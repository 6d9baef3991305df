"""The rules for CPUs: LLVM's own intrinsics where they are exact, and inline polynomials."""

from collections.abc import Callable

from xdsl.dialects.builtin import f32, f64, i64

from ...dialects import tir
from ...dialects.expr import Expr, call_llvm_intrin, select
from . import polynomials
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


_POLYNOMIALS = {
    tir.ExpOp: polynomials.exp,
    tir.LogOp: polynomials.log,
    tir.TanhOp: polynomials.tanh,
    tir.SigmoidOp: polynomials.sigmoid,
    tir.ErfOp: polynomials.erf,
}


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


def _on_f32(formula: Callable[[Expr], Expr]) -> Callable[[Expr], Expr]:
    """Restricts a formula to f32, so that its rule declines any other type."""
    return lambda x: formula(x) if x.scalar.type == f32 else NotImplemented


register_exact_intrinsics("llvm")
for op, polynomial in _POLYNOMIALS.items():
    rule("llvm", op)(_on_f32(polynomial))
