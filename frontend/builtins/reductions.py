"""`T.sum`, `T.max` and `T.min`, which may combine their terms in any order."""

import builtins
import functools
from collections.abc import Callable, Sequence
from typing import Any

from xdsl.dialects.builtin import i64
from xdsl.ir import Block

from ...dialects import tir
from ...dialects.builder import reduce
from ...dialects.expr import Expr, const, emit, is_emitting, maximum, minimum
from ...dialects.scalars import BY_TYPE, Scalar
from ...dialects.types import element_type, index, ui64, with_element
from ...passes.utils.building import inline
from ...passes.utils.reducing import carry_through, identity
from ..compute.terms import Applied, IterVar, Scope, Term, dry_run
from ..values import integers
from ..values.arrays import Array
from ..values.building import into
from ..values.iteration import Generator, Iteration, iterate
from ..values.joins import choose
from ..values.operators import in_type, number_type, truth
from ..values.promotion import (
    INT,
    Weak,
    as_int,
    common_type,
    convert,
    describe,
    holders_of,
    is_constant_number,
    number_type_of,
    to_index,
)

__all__ = ["max", "min", "sum"]


def _as_term(x: Any) -> Expr:
    """Converts a term of a reduction. A bool becomes an int, and anything else keeps its type."""
    type = common_type(x, 0)
    return type.mark(convert(x, type.storage))


def _as_summand(x: Any) -> Expr:
    """Converts a term of a sum as NumPy does, which adds ints of any width in 64 bits."""
    type = common_type(x, 0)
    if type.weak or not type.scalar.is_int:
        return _as_term(x)
    is_unsigned = type.storage == type.type and not type.scalar.is_signed
    return convert(x, with_element(type.type, ui64 if is_unsigned else i64))


def emit_reduction(
    kind: str,
    axes: Sequence[Iteration],
    body: Callable[[Sequence[Any]], Any],
    as_in_numpy: bool = True,
) -> Expr:
    """Emits a reduction over some axes. `body` takes an item of each, and returns a term.

    Unless it is `as_in_numpy`, a sum keeps the type of its terms and wraps, as in TVM.
    """
    is_widened = kind == "sum" and as_in_numpy
    block = Block(arg_types=[index] * len(axes))
    with into(block):
        value = body([axis.item(Expr(i)) for axis, i in zip(axes, block.args, strict=True)])
        term = _as_summand(value) if is_widened else _as_term(value)
        emit(tir.YieldOp.create(operands=[term.value]))
    if is_widened and number_type_of(value).is_python_int:
        return INT.mark(_sum_without_wrapping(axes, block))
    ranges = [(axis.begin, axis.end) for axis in axes]
    result = reduce(kind, ranges, lambda *counters: inline(block, counters))
    return number_type_of(term).mark(result)


def _sum_without_wrapping(axes: Sequence[Iteration], term: Block) -> Expr:
    """Sums Python ints in order, with an overflow check on each addition."""

    def add_term(counters: Sequence[Expr], total: Expr) -> list[Expr]:
        return [integers.add(total, *inline(term, counters))]

    return carry_through([(x.begin, x.end) for x in axes], [const(0, index)], add_term)[0]


def over_elements(kind: str, x: Any) -> Expr:
    """Reduces all the elements of an array."""
    if not isinstance(x, Array):
        return x
    if not x.ndim:
        return emit_reduction(kind, [iterate(range(1))], lambda _: x.load(()))
    return emit_reduction(kind, [iterate(x)], lambda rows: over_elements(kind, rows[0]))


def filtered(kind: str, cond: Any, term: Callable[[], Any]) -> Expr:
    """Emits `term()` where `cond` holds, and elsewhere the reduction's identity element."""
    terms: list[Expr] = []

    def kept() -> Expr:
        terms.append(_as_term(term()))
        return terms[0]

    def neutral() -> Expr:
        return number_type_of(terms[0]).mark(identity(kind, terms[0].type))

    return choose(truth(cond), [kept, neutral])


class Reduction(Term):
    """A reduction in an index expression, over some `IterVar`s."""

    def __init__(self, kind: str, term: Any, axis: Any, where: Any):
        self.kind, self.term, self.where = kind, term, where
        self.axes = list(axis) if isinstance(axis, list | tuple) else [axis]
        if not self.axes or not all(isinstance(x, IterVar) for x in self.axes):
            raise TypeError(f"T.{kind} reduces over a list of IterVars, got {axis}")
        if len(set(self.axes)) < len(self.axes):
            raise ValueError(f"T.{kind} cannot reduce over one axis twice, as in {axis}")
        if unbounded := [x.name for x in self.axes if x.dom is None]:
            raise ValueError(f"T.{kind} cannot reduce over {unbounded[0]}, which has no domain")
        sample = dry_run(
            lambda stand_in: _as_term(stand_in(term) if isinstance(term, Term) else term)
        )
        bounds = [(x.dom.begin, x.dom.end) for x in self.axes]
        super().__init__(sample.type, isinstance(sample, Weak), [term, where, bounds], eager=False)

    def emit(self, scope: Scope) -> Any:
        return self._over(self.axes, scope)

    def _over(self, axes: Sequence[IterVar], scope: Scope) -> Any:
        """Nests one reduction for each axis, since a range may depend on the axes before it."""
        if not axes:
            if self.where is None:
                return scope.value(self.term)
            return filtered(
                self.kind, scope.value(self.where), lambda: scope.inner().value(self.term)
            )
        axis, *inner = axes
        assert axis.dom is not None
        range = Iteration(
            to_index(scope.index(axis.dom.begin)), to_index(scope.index(axis.dom.end))
        )
        return emit_reduction(
            self.kind,
            [range],
            lambda i: self._over(inner, scope.inner({axis: i[0]})),
            as_in_numpy=False,
        )

    def __str__(self) -> str:
        where = "" if self.where is None else f", where={self.where}"
        return f"{self.kind}({self.term}, {self.axes}{where})"


def _reduce(kind: str, terms: Any, axis: Any, where: Any) -> Any:
    if axis is not None:
        return Reduction(kind, terms, axis, where)
    if isinstance(terms, Generator):
        return terms.reduce(kind)
    if isinstance(terms, Array):
        return over_elements(kind, terms)
    wanted = "a generator or an array" if is_emitting() else "an expression and a list of IterVars"
    raise TypeError(f"T.{kind} takes {wanted}, got {describe(terms)}")


def sum(terms: Any, axis: Any = None, where: Any = None) -> Any:
    """Sums a generator or an array in a kernel, or an expression over some `IterVar`s."""
    return _reduce("sum", terms, axis, where)


def _clamped(kind: str, x: Any, scalar: Scalar) -> Any:
    """Clamps a Python int to the range of `scalar`, on the side where it could not win anyway.

    So `T.max(u8, -1)` does not raise, though -1 is no uint8.
    """
    if not (scalar.is_int and number_type_of(x).is_python_int) or scalar in holders_of(x):
        return x
    if is_constant_number(x):
        return builtins.max(x, scalar.lowest) if kind == "max" else builtins.min(x, scalar.highest)
    x = as_int(x)
    if kind == "max":
        return INT.mark(maximum(x, builtins.max(scalar.lowest, x.scalar.lowest)))
    return INT.mark(minimum(x, builtins.min(scalar.highest, x.scalar.highest)))


def _extreme(
    kind: str, pick: Callable[[Expr, Expr], Expr], values: Sequence[Any], axis: Any, where: Any
) -> Any:
    if len(values) == 2 and isinstance(values[1], list | tuple):
        values, axis = values[:1], values[1]
    if len(values) == 1:
        return _reduce(kind, values[0], axis, where)

    def of(*operands: Any) -> Expr:
        type = number_type(*operands)
        clamped = [_clamped(kind, x, BY_TYPE[element_type(type.storage)]) for x in operands]
        return in_type(type, lambda *xs: functools.reduce(pick, xs), *clamped)

    return of(*values) if is_emitting() else Applied(kind, of, values, {})


def max(*values: Any, axis: Any = None, where: Any = None) -> Any:
    """Returns the greatest of several values, or reduces as `sum` does. A NaN gives NaN."""
    return _extreme("max", maximum, values, axis, where)


def min(*values: Any, axis: Any = None, where: Any = None) -> Any:
    """Returns the least of several values, or reduces as `sum` does. A NaN gives NaN."""
    return _extreme("min", minimum, values, axis, where)
