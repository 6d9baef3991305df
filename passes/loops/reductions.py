"""Reduction recognition: turns a loop that carries a sum, a max or a min into a `tir.reduce`.

    s = a;  for i: if c(i): s += x[i]   =>   s = a + sum over i of (x[i] if c(i) else 0)

The order of the terms must not matter. That holds for ints, and for the max and min of floats, but
for their sum only if it is marked so, as linalg's is. The new term is the old body, started from
the identity. `if x > m: m = x` on floats keeps the first zero that it meets, whatever its sign, so
a result of zero is found again by the old loop. A loop that makes several reductions or searches
is first split into one for each.
"""

from collections import defaultdict
from dataclasses import dataclass

from xdsl.dialects import scf
from xdsl.dialects.builtin import UnitAttr
from xdsl.ir import Operation
from xdsl.utils.disjoint_set import DisjointSet

from ...dialects import tir
from ...dialects.builder import branch, exprs, reduce
from ...dialects.expr import Expr, select
from ...dialects.tir.control import yielded
from ...dialects.tir.math import WithinUlp
from ...dialects.types import is_scalar, scalar_of
from ..analysis.nests import accesses_in, axes_of, has_loops, statements_of, transformable_loops
from ..analysis.searches import search_of
from ..cleanup.dead_values import remove_dead_values
from ..utils.building import before, owner_of, place, replace
from ..utils.copying import Copier, inputs_of
from ..utils.marks import ANY_ORDER, mark_finished
from ..utils.reducing import COMBINERS, identity
from .loop_pass import LoopPass, on_each_loop
from .promotion import promote
from .updates import Updates

_MAX_CARRIED = 4
"""The most values that a loop may carry and still be split. Each copy reads the data again."""


@dataclass(frozen=True)
class RaiseReductions(LoopPass):
    """Finds the reductions among loops that update one variable or one element."""

    name = "raise-reductions"

    def may_apply(self, function: Operation) -> bool:
        return any(
            isinstance(op, scf.ForOp) or has_loops(op) or any(map(_is_free_sum, statements_of(op)))
            for op in transformable_loops(function)
        )

    def transform(self, function: Operation) -> bool:
        changed = False
        # Inner loops go first. Promotion makes the loops that carry a variable.
        for loop in reversed(list(transformable_loops(function))):
            changed |= promote(loop)
        if on_each_loop(function, _split):
            changed = True
            remove_dead_values(function)
        for loop in reversed(list(transformable_loops(function))):
            changed |= raise_reduction(loop)
        return changed


def _split(loop: Operation) -> bool:
    """Gives each reduction or search in a loop its own copy of it, and returns whether it did."""
    if not isinstance(loop, scf.ForOp) or not 1 < len(loop.results) <= _MAX_CARRIED:
        return False
    if not axes_of(loop) or has_loops(loop) or (accesses := accesses_in(loop)) is None:
        return False
    # Every copy would repeat a check, or a costly function.
    if any(x.writes for x in accesses) or any(map(_is_costly, loop.walk())):
        return False
    block, related = loop.body.block, DisjointSet(range(len(loop.results)))
    for position, value in enumerate(yielded(block)):
        for x in inputs_of(value, loop).intersection(block.args[1:]):
            related.union(position, block.args.index(x) - 1)
    groups = defaultdict[int, list[int]](list)
    for position in range(len(loop.results)):
        groups[related.find(position)].append(position)
    if len(groups) == 1 or not all(_can_widen(loop, group) for group in groups.values()):
        return False
    with before(loop):
        copies = {root: exprs(place(loop.clone())) for root in groups}
    replace(loop, [copies[related.find(n)][n] for n in range(len(loop.results))])
    return True


def _is_free_sum(op: object) -> bool:
    return isinstance(op, tir.AddOp) and ANY_ORDER in op.attributes


def _is_costly(op: Operation) -> bool:
    return isinstance(op, tir.AssertOp) or op.has_trait(WithinUlp)


def _can_widen(loop: scf.ForOp, positions: list[int]) -> bool:
    """Returns whether some of a loop's carried values make a search, or an unordered reduction."""
    if len(positions) == 1 and is_scalar(type := loop.results[positions[0]].type):
        kind = Updates(loop, positions[0]).kind
        if kind is not None and not (kind == "sum" and scalar_of(type).is_float):
            return True
    return search_of(loop, positions) is not None


def raise_reduction(loop: Operation) -> bool:
    """Replaces a loop by a `tir.reduce` if it is one, and returns whether it did."""
    if not isinstance(loop, scf.ForOp) or len(loop.results) != 1 or not axes_of(loop):
        return False
    type, accesses = loop.results[0].type, accesses_in(loop)
    if not is_scalar(type) or scalar_of(type).is_bool or accesses is None:
        return False
    if any(access.writes for access in accesses):
        return False
    updates = Updates(loop)
    kind = updates.kind
    if kind is None:
        return False
    is_float = scalar_of(type).is_float
    exact = [op for op in loop.walk() if isinstance(op, tir.MaxOp | tir.MinOp)]
    is_free = _is_free_sum(yielded(loop.body.block)[0].owner)
    if is_float and ((kind == "sum" and not is_free) or (updates.compares and exact)):
        return False
    initial, (counter, carried) = Expr(loop.iter_args[0]), loop.body.block.args

    def term(i: Expr) -> list[Expr]:
        copier = Copier(loop, {counter: i, carried: identity(kind, type)})
        copier.run(statements_of(loop))
        return [copier[yielded(loop.body.block)[0]]]

    def in_order() -> list[Expr]:
        (again,) = exprs(place(loop.clone()))
        mark_finished(owner_of(again))
        return [again]

    with before(loop):
        total = reduce(kind, (Expr(loop.lb), Expr(loop.ub)), term)
        if is_float and updates.compares:
            best = select(total > initial if kind == "max" else total < initial, total, initial)
            (result,) = branch(best == 0, in_order, lambda: [best])
        else:
            result = COMBINERS[kind](initial, total)
            if is_free:  # A loop around this one may carry the same sum.
                owner_of(result).attributes[ANY_ORDER] = UnitAttr()
    replace(loop, [result])
    return True
