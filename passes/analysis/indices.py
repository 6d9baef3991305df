"""Expresses indices as polynomials in the values of a program, for dependence tests.

Unlike the range analysis this needs no walk of the function, and knows no bounds. Its polynomials
are exact modulo 2^64, which for an index inside a buffer is exact.
"""

from xdsl.dialects.builtin import i64
from xdsl.ir import Operation, SSAValue

from ...dialects.expr import Expr
from ...dialects.tir.constant import constant_int
from ...dialects.types import index, layout_of
from .accesses import Access
from .linear import decode
from .nests import is_inside
from .polynomial import INDEX, Atom, Polynomial

_MAX_TERMS, _MAX_DEGREE, _MAX_DEPTH = 12, 4, 32

_WIDE = (index, i64)
"""The types whose arithmetic is exact modulo 2^64. A value of any other type is an atom."""


class Indices:
    """Maps each value to a polynomial, whose atoms are the values that cannot be decoded."""

    def __init__(self) -> None:
        self._forms: dict[SSAValue, Polynomial] = {}
        self._values: dict[Atom, SSAValue] = {}

    def __getitem__(self, value: SSAValue) -> Polynomial:
        return self._form(value, _MAX_DEPTH)

    def identify(self, value: SSAValue, same: SSAValue) -> None:
        """Makes `value`, which must not have been looked up yet, stand for `same`."""
        self._forms[value] = self[same]

    def values_in(self, form: Polynomial) -> list[SSAValue]:
        """Returns the values that the atoms of `form` stand for."""
        return list(dict.fromkeys(self._values[atom] for term in form.terms for atom in term))

    def varies_in(self, form: Polynomial, loop: Operation) -> bool:
        """Returns whether `form` depends on a value that is defined inside `loop`."""
        return any(is_inside(value, loop) for value in self.values_in(form))

    def split(self, form: Polynomial, variable: SSAValue) -> tuple[Polynomial, Polynomial]:
        """Returns a and b such that `form` is a · variable + b."""
        atom = self[variable].last
        having = [(list(term), c) for term, c in form.terms.items() if atom in term]
        for term, _ in having:
            term.remove(atom)  # pyright: ignore[reportArgumentType]
        slope = Polynomial((tuple(term), c) for term, c in having)
        return slope, form - slope * self[variable]

    def step(self, access: Access, variable: SSAValue) -> int | None:
        """Returns by how many elements an access moves when `variable` grows by 1.

        The result is None unless it stays put, or moves by a constant along a compact last axis.
        """
        slopes = [self.split(self[i], variable)[0].constant for i in access.indices]
        if all(slope == 0 for slope in slopes):
            return 0
        along_last = all(slope == 0 for slope in slopes[:-1])
        return slopes[-1] if along_last and layout_of(access.buffer.type).strides[-1] == 1 else None

    def _form(self, value: SSAValue, depth: int) -> Polynomial:
        if (form := self._forms.get(value)) is None:
            form = self._evaluate(value, depth - 1) if depth else None
            if form is None or len(form.terms) > _MAX_TERMS or form.degree > _MAX_DEGREE:
                atom = Atom((len(self._values), 0), INDEX, lambda: Expr(value).cast(index))
                self._values[atom], form = value, Polynomial.of(atom)
            self._forms[value] = form
        return form

    def _evaluate(self, value: SSAValue, depth: int) -> Polynomial | None:
        if value.type not in _WIDE:
            return None
        if (number := constant_int(value)) is not None:
            return Polynomial.of(number)
        op = value.owner
        if not isinstance(op, Operation) or any(x.type not in _WIDE for x in op.operands):
            return None
        if (formula := decode(op)) is None:
            return None
        return formula.unwrapped(lambda x: self._form(x, depth))
