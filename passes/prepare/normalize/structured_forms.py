"""The two forms that a structured op becomes: a `tir.compute` for each result, or plain loops.

    linalg.matvec ins(%a, %x) outs(%y)   =>   compute(i): y[i] + reduce sum(k): a[i, k] · x[k]

Each compute holds only the ops that its result needs. A sum, a max or a min becomes a `tir.reduce`,
which combines in any order, and any other reduction a loop inside the compute.

Plain loops visit the points in order. They serve for memrefs, which may overlap, for a body with
side effects, and for an output such as a diagonal, whose elements the loops do not each reach.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from xdsl.dialects import arith
from xdsl.dialects.builtin import TensorType, UnitAttr, i1
from xdsl.dialects.utils import FastMathFlag
from xdsl.ir import Operation, SSAValue
from xdsl.ir.affine import AffineConstantExpr, AffineDimExpr

from ....dialects.builder import reduce
from ....dialects.expr import Expr
from ....dialects.tensor_builder import compute
from ....dialects.types import is_scalar, shape_of
from ...utils.marks import ANY_ORDER
from ...utils.reducing import COMBINERS, carry_through
from ..raise_to_tir import as_signed, as_unsigned, truncated
from .structured import Operand, StructuredOp
from .widths import WIDTHS

View = Callable[[Expr], Expr]
"""Reads a signless value as the type in which an op of arith works on it."""

_REDUCTIONS: dict[str, tuple[str, View]] = {
    "arith.addf": ("sum", as_signed),
    "arith.addi": ("sum", as_signed),
    "arith.maximumf": ("max", as_signed),
    "arith.minimumf": ("min", as_signed),
    "arith.maxsi": ("max", as_signed),
    "arith.minsi": ("min", as_signed),
    "arith.maxui": ("max", as_unsigned),
    "arith.minui": ("min", as_unsigned),
}
"""The combiners that `tir.reduce` has. `maxnumf` is not one, since it ignores a NaN."""

_ON_BOOLS = _REDUCTIONS | {"arith.ori": ("max", as_unsigned), "arith.andi": ("min", as_unsigned)}


class Reduction(NamedTuple):
    """An output that the body combines with a term, which does not depend on any running total."""

    kind: str
    view: View
    term: SSAValue


def lower_structured(op: StructuredOp, results: Sequence[SSAValue]) -> list[Expr]:
    """Emits the op, and returns a value for each of its `results`."""
    for position in range(len(op.outputs)):
        _relax_sum(op, position)
    computes = _plan_computes(op, results) if results and op.is_pure() else None
    if computes is None:
        return _as_loops(op)[: len(results)]
    # Nothing uses a result that has no compute, so any value of its type will do.
    return [
        computes[position].emit() if position in computes else Expr(output.value)
        for position, output in enumerate(op.outputs)
    ]


def _find_reduction(op: StructuredOp, position: int) -> Reduction | None:
    """Matches the update of an output with `total + term`, or the like for max and min."""
    output, step = op.outputs[position], op.yielded[position].owner
    total = output.argument
    if not (isinstance(step, Operation) and is_scalar(total.type) and op.reduced_loops(output)):
        return None
    if WIDTHS in step.attributes:  # It works on narrower ints than its type says.
        return None
    combiner = (_ON_BOOLS if total.type == i1 else _REDUCTIONS).get(step.name)
    terms = [x for x in step.operands if x is not total]
    if combiner is None or len(terms) != 1 or total in op.slice(terms).needs:
        return None
    return Reduction(*combiner, terms[0])


def _relax_sum(op: StructuredOp, position: int) -> None:
    """Lets a float sum fuse with its products, and lets the loop passes reorder a lone sum."""
    reduction, addition = _find_reduction(op, position), op.yielded[position].owner
    if reduction is None or not isinstance(addition, arith.AddfOp):
        return
    if not op.outputs[position].map.used_dims():  # Otherwise whole sums run side by side.
        addition.attributes[ANY_ORDER] = UnitAttr()
    for inner in (addition, reduction.term.owner):
        if isinstance(inner, arith.AddfOp | arith.MulfOp) and inner in op.ops:
            flags = {*inner.fastmath.data, FastMathFlag.ALLOW_CONTRACT}
            inner.fastmath = arith.FastMathFlagsAttr(tuple(flags))


class _Compute:
    """The compute for one result. `statements` are the assertions that it must run as well."""

    def __init__(self, op: StructuredOp, position: int, statements: Sequence[Operation]):
        self._op, self._position, self._statements = op, position, statements
        self._output = op.outputs[position]
        self._reduced = op.reduced_loops(self._output)
        self._carried = self._find_carried()

    def _find_carried(self) -> list[int]:
        """Returns this output, and then those whose running totals it needs, as an argmax does."""
        op, carried = self._op, [self._position]
        while True:
            needs = op.slice([op.yielded[k] for k in carried], self._statements).needs
            needed = (k for k, x in enumerate(op.outputs) if x.argument in needs)
            others = [k for k in needed if k not in carried and not _is_visited_once(op, k)]
            if not others:
                return carried
            carried += others

    def is_possible(self) -> bool:
        """Returns whether each element can be computed by itself."""
        outputs = (self._op.outputs[k] for k in self._carried)
        return all(_is_covered(x) and self._op.reduced_loops(x) == self._reduced for x in outputs)

    def emit(self) -> Expr:
        return compute(self._op.extents[self._output.value], self._element)

    def _element(self, *position: Expr) -> Expr:
        op = self._op
        subscripts = zip(self._output.map.results, position, strict=True)
        kept = {x.position: i for x, i in subscripts if isinstance(x, AffineDimExpr)}
        counters: list[Any] = [kept.get(loop) for loop in range(len(op.loops))]
        if not self._reduced:
            return self._run([op.yielded[self._position]], counters, ())[0]
        ranges = [(0, op.loops[loop]) for loop in self._reduced]
        initial = [op.load(op.outputs[k], counters) for k in self._carried]
        if (reduction := self._reduction()) is None:
            return carry_through(ranges, initial, lambda ks, *xs: self._step(counters, ks, xs))[0]
        kind, view, term = reduction
        total = reduce(kind, ranges, lambda *ks: view(self._run([term], counters, ks)[0]))
        return truncated(COMBINERS[kind](view(initial[0]), total), initial[0].type)

    def _reduction(self) -> Reduction | None:
        is_watched = self._output.argument in self._op.slice([], self._statements).needs
        is_alone = len(self._carried) == 1 and not is_watched
        return _find_reduction(self._op, self._position) if is_alone else None

    def _step(
        self, outer: Sequence[Any], inner: Sequence[Expr], totals: Sequence[Expr]
    ) -> list[Expr]:
        arguments = (self._op.outputs[k].argument for k in self._carried)
        given = dict(zip(arguments, totals, strict=True))
        return self._run([self._op.yielded[k] for k in self._carried], outer, inner, given)

    def _run(
        self,
        wanted: Sequence[SSAValue],
        outer: Sequence[Any],
        inner: Sequence[Expr],
        given: dict[SSAValue, Expr] | None = None,
    ) -> list[Expr]:
        """Emits `wanted` at the point where the reduced loops have the counters `inner`."""
        counters = list(outer)
        for loop, counter in zip(self._reduced, inner, strict=True):
            counters[loop] = counter
        return self._op.run(self._op.slice(wanted, self._statements), counters, given or {}, wanted)


def _is_covered(output: Operand) -> bool:
    """Returns whether each axis of an output has a loop of its own, or else just one element."""
    loops: list[int] = []
    for subscript, extent in zip(output.map.results, shape_of(output.value.type), strict=True):
        if isinstance(subscript, AffineDimExpr):
            loops.append(subscript.position)
        elif subscript != AffineConstantExpr(0) or extent != 1:
            return False
    return len(set(loops)) == len(loops)


def _is_visited_once(op: StructuredOp, position: int) -> bool:
    """Returns whether the body only ever sees the first values of an output's elements."""
    output = op.outputs[position]
    return _is_covered(output) and not op.reduced_loops(output)


def _plan_computes(op: StructuredOp, results: Sequence[SSAValue]) -> dict[int, _Compute] | None:
    """Returns the compute for each result that needs one, or None if the op needs plain loops."""
    first, *others = [k for k, result in enumerate(results) if result.first_use] or [0]
    computes = {first: _Compute(op, first, op.assertions())}
    computes |= {k: _Compute(op, k, ()) for k in others}
    return computes if all(x.is_possible() for x in computes.values()) else None


def _as_loops(op: StructuredOp) -> list[Expr]:
    """Emits the loops in their order, and returns the outputs if they are tensors."""
    whole, arrays = op.slice(op.yielded, op.ops), [Expr(x.value) for x in op.outputs]
    carried = [x for x in arrays if isinstance(x.type, TensorType)]

    def visit(counters: Sequence[Expr], *tensors: Expr) -> list[Expr]:
        outputs = list(zip(op.outputs, tensors or arrays, strict=True))
        given = {
            output.argument: op.load(output, counters, tensor)
            for output, tensor in outputs
            if tensors and output.argument in whole.needs
        }
        elements = op.run(whole, counters, given, op.yielded)
        pairs = zip(elements, outputs, strict=True)
        stored = [op.store(x, output, counters, array) for x, (output, array) in pairs]
        return stored[: len(tensors)]

    return list(carry_through([(0, trips) for trips in op.loops], carried, visit))
