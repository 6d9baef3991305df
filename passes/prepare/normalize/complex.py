"""Holds a complex number as its real and imaginary parts, and lowers the `complex` dialect.

    complex.mul %z, %w   =>   (a·c − b·d, a·d + b·c)   where z = (a, b) and w = (c, d)

Sums and products round in the number's own type. Every other function is computed in f64, and
rounded once more if the type is narrower. No product is fused without the flag `contract`.
"""

from collections.abc import Callable, Sequence
from typing import Any

from xdsl.dialects.builtin import ComplexType, UnitAttr, f64
from xdsl.ir import Attribute, Operation, SSAValue

from ....dialects import literals, tir
from ....dialects.builder import loop
from ....dialects.expr import Expr, emit
from ....dialects.types import bit_width, is_scalar, scalar_of
from ...rules.lower_intrin import allows_contraction
from ...utils.marks import STRICT
from ..raise_to_tir import as_signed, as_unsigned
from . import complex_math as formulas
from . import complex_tensors as complex_tensors  # It lowers the ops on tensors of these.
from .complex_math import Complex, choose
from .conversion import converts_type, part_types, parts, whole
from .table import lowers

Formula = Callable[..., Complex | Expr]


@converts_type(ComplexType)
def _part_types(type: ComplexType[Any]) -> list[Attribute] | None:
    return [type.element_type] * 2 if is_scalar(type.element_type) else None


def is_complex(type: Attribute) -> bool:
    """Returns whether `type` is a complex number whose parts are scalars."""
    return isinstance(type, ComplexType) and part_types(type) is not None


def _integer_power(z: Complex, n: Expr) -> Complex:
    """Emits z^n by squaring, which is exact for small Gaussian integers."""

    def step(_: Expr, *carried: Expr) -> list[Expr]:
        total, square, rest = Complex(*carried[:2]), Complex(*carried[2:4]), carried[4]
        total = choose((rest & 1) != 0, total.times(square), total)
        return [*total, *square.times(square), rest >> 1]

    n = as_signed(n)
    base = choose(n < 0, formulas.divide(z.like(1), z), z)
    return Complex(*loop(0, n.scalar.bits, 1, [*z.like(1), *base, as_unsigned(abs(n))], step)[:2])


_IN_OWN_TYPE: dict[str, Formula] = {
    "add": Complex.plus,
    "conj": lambda z: Complex(z.re, -z.im),
    "create": Complex,
    "eq": lambda z, w: (z.re == w.re) & (z.im == w.im),
    "im": lambda z: z.im,
    "mul": Complex.times,
    "neg": lambda z: Complex(-z.re, -z.im),
    "neq": lambda z, w: (z.re != w.re) | (z.im != w.im),
    "re": lambda z: z.re,
    "sub": Complex.minus,
}
_IN_F64: dict[str, Formula] = {
    "abs": formulas.magnitude,
    "angle": formulas.angle,
    "atan2": formulas.atan2,
    "cos": formulas.cos,
    "div": formulas.divide,
    "exp": formulas.exp,
    "expm1": formulas.expm1,
    "log": formulas.log,
    "log1p": formulas.log1p,
    "pow": formulas.power,
    "powi": _integer_power,
    "rsqrt": formulas.rsqrt,
    "sign": formulas.sign,
    "sin": formulas.sin,
    "sqrt": formulas.sqrt,
    "tan": formulas.tan,
    "tanh": formulas.tanh,
}


def _operand(value: SSAValue, widened: bool) -> Complex | Expr:
    if not is_complex(value.type):
        return Expr(value)
    return Complex(*(x.cast(f64) if widened else x for x in parts(value)))


@lowers(*(f"complex.{name}" for name in _IN_OWN_TYPE | _IN_F64), on=is_complex)
def _apply_formula(op: Operation) -> Expr:
    name, type, previous = op.name.removeprefix("complex."), op.results[0].type, op.prev_op
    formula = _IN_F64.get(name) or _IN_OWN_TYPE[name]
    outcome = formula(*(_operand(value, name in _IN_F64) for value in op.operands))
    if not allows_contraction(op):
        _forbid_fusion(previous, op)
    given: Sequence[Expr] = [outcome] if isinstance(outcome, Expr) else outcome
    pairs = zip(given, part_types(type) or [type], strict=True)
    return whole(type, [x.cast(part) for x, part in pairs])


def _forbid_fusion(previous: Operation | None, following: Operation) -> None:
    """Marks each float sum and product between two ops."""
    op = following.prev_op
    while op is not None and op is not previous:
        for inner in op.walk():
            if isinstance(inner, tir.AddOp | tir.MulOp) and scalar_of(inner.result.type).is_float:
                inner.attributes[STRICT] = UnitAttr()
        op = op.prev_op


@lowers("complex.constant", on=is_complex)
def _constant(op: Any) -> Expr:
    type = op.complex.type
    constants = (tir.ConstantOp.of(literals.value_of(x), type.element_type) for x in op.value)
    return whole(type, [Expr(emit(constant)[0]) for constant in constants])


@lowers("complex.bitcast", on=is_complex)
def _bitcast(op: Operation) -> Expr:
    """The real part has the low bits, as it has in memory."""
    source, type = Expr(op.operands[0]), op.results[0].type
    if source.type == type:
        return source
    if not is_scalar(number := source.type if is_complex(type) else type):
        return NotImplemented
    half = bit_width(number) // 2
    wide, narrow = f"uint{2 * half}", f"uint{half}"
    if isinstance(type, ComplexType):
        bits, part = source.reinterpret(wide), type.element_type
        return whole(type, [x.cast(narrow).reinterpret(part) for x in (bits, bits >> half)])
    low, high = (x.reinterpret(narrow).cast(wide) for x in parts(source))
    return (low | high << half).reinterpret(type)
