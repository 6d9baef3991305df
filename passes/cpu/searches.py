"""Vectorises argmin and argmax: vectors find the winning iteration, and only that one is run.

    for i: if x[i] > best: best = x[i];  at = i
        =>   for each step of 32 i: each lane keeps its greatest x, and the step that had it
             i = the first place of the greatest of those
             if x[i] > best: best = x[i];  at = i

Ties, signed zeros and NaNs come out as in the serial loop, whatever else it assigns. A step's
number is as wide as a key, so a long search takes several rounds. One that is too short for a step
runs as it was written. One whose outer loop makes better lanes is left to `vectorize-loops`.

With `best = max(x[i], best)` on floats, a NaN ends the search and the zeros have an order. The
vectors then take a NaN for infinity, and a best that is NaN, that infinity or zero is found again
by the old loop.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from xdsl.dialects import scf
from xdsl.dialects.builtin import i1, i16, i32, i64
from xdsl.ir import Block, Operation, SSAValue
from xdsl.rewriter import InsertPoint

from ...dialects import tir
from ...dialects.builder import branch, exprs, loop, values_of
from ...dialects.expr import Expr, const, emit, inserting, maximum, minimum, select
from ...dialects.tir.control import yielded
from ...dialects.types import index, is_scalar, scalar_of, ui8, ui64, with_lanes
from ..analysis.dependence import is_independent
from ..analysis.nests import axes_of, body_of, statements_of, transformable_loops
from ..analysis.searches import Search, Test, search_of
from ..analysis.uniformity import Strides
from ..loops import costs
from ..loops.long_sums import split_sums_inside
from ..loops.loop_pass import LoopPass, on_each_loop
from ..utils import remarks
from ..utils.building import before, owner_of, place, replace
from ..utils.copying import Copier, backward_slice
from ..utils.marks import mark_cold, mark_finished
from ..utils.reducing import COMBINERS, accumulator_type, identity
from ..utils.vectors import check_vector_bits, fold_halves, lane, numbers, reduce_lanes
from ..utils.versioning import add_version
from ..utils.widener import Widener

_VECTORS = 4
"""How many vectors of keys one step takes, so that their comparisons hide each other's latency."""

_MIN_SPEEDUP = 1.5

_NUMBER_TYPES = {8: (ui8, i16), 16: (i16, i16), 32: (i32, i32), 64: (i64, i64)}
"""For each width of key, the type of a step's number and that of a place in a round."""

_MAX_ROUND = 1 << 30


@dataclass(frozen=True)
class VectorizeSearches(LoopPass):
    """Widens the loops that look for the place of a least or a greatest value."""

    name = "vectorize-searches"

    vector_bits: int = 256
    """The width of the CPU's vectors."""

    def __post_init__(self) -> None:
        check_vector_bits(self.vector_bits)

    def may_apply(self, function: Operation) -> bool:
        return any(isinstance(op, scf.ForOp) and op.results for op in transformable_loops(function))

    def transform(self, function: Operation) -> bool:
        return on_each_loop(function, self._vectorize)

    def _vectorize(self, op: Operation) -> bool:
        if not isinstance(op, scf.ForOp) or (search := search_of(op)) is None:
            return False
        if not all(is_scalar(type) for inner in op.walk() for type in inner.result_types):
            return False
        key_type = accumulator_type(_before_widening(search.key).type)
        native = self.vector_bits // scalar_of(key_type).bits
        lanes = native * _VECTORS
        while lanes > max(native, axes_of(op)[0].likely_trips):
            lanes //= 2
        if not _pays(op, native):
            return False
        what = f"the {'last' if search.keeps_last else 'first'} {search.kind}imum"
        remarks.applied(op, remarks.VECTORIZED, f"{native} lanes look for {what}", settles=True)
        if split_sums_inside(op):  # Once they are widened, they no longer show that they are sums.
            search = search_of(op)
            assert search is not None
        _replace_search(op, search, lanes)
        return True


def _pays(op: scf.ForOp, lanes: int) -> bool:
    """Returns whether a search's own iterations make good lanes, and better than its rows do."""
    (axis,), block = axes_of(op), op.body.block
    cost = costs.widened_cost(block, Strides(block, {axis.variable: 1}), lanes)
    if axis.likely_trips < 2 * lanes:
        return False
    if cost * _MIN_SPEEDUP > lanes * costs.widened_cost(block, Strides(block, {}), 1):
        return False
    if not isinstance(rows := op.parent_op(), tir.ForOp) or costs.trips(rows) < lanes:
        return True
    across = costs.widened_cost(block, Strides(body_of(rows), {rows.variable: 1}), lanes)
    return cost < across or not is_independent(axes_of(rows)[0])


def _before_widening(key: SSAValue) -> SSAValue:
    """Returns a key as it is before any casts that keep every value."""
    while isinstance(cast := key.owner, tir.CastOp):
        source, target = scalar_of(cast.x.type), scalar_of(key.type)
        keeps_sign = target.is_signed or not source.is_signed
        are_alike = source.is_float == target.is_float and not source.is_bool
        if not (are_alike and keeps_sign and source.bits < target.bits):
            break
        key = cast.x
    return key


def _keys_block(op: scf.ForOp, search: Search) -> Block:
    """Returns a block that takes a counter, and yields its key and whether its guards pass."""
    block, key = Block(arg_types=[index]), _before_widening(search.key)
    copier, type = Copier(op, {op.body.block.args[0]: Expr(block.args[0])}), key.type

    def under(guards: Sequence[Test]) -> list[Expr]:
        if not guards:
            return [copier[key], const(True, i1)]
        (cond, holds), *rest = guards
        passes = copier[cond] if holds else ~copier[cond]
        return branch(passes, lambda: under(rest), lambda: [const(0, type), const(False, i1)])

    with inserting(InsertPoint.at_end(block), op.location):
        # What the loop loads in every iteration needs no mask.
        needed = backward_slice([key, *(cond for cond, _ in search.guards)], op)
        copier.run(x for x in needed if x.parent_op() is op)
        found, passes = under(search.guards)
        found = found.cast(accumulator_type(type))
        if search.extremum is not None:
            found = select(_is_beatable(found, search), found, _unbeatable(search))
        emit(tir.YieldOp.create(operands=values_of([found, passes])))
    return block


def _unbeatable(search: Search) -> float:
    return math.inf if search.kind == "max" else -math.inf


def _is_beatable(key: Expr, search: Search) -> Expr:
    """Emits whether a float is neither NaN nor the best that there can be."""
    return key < math.inf if search.kind == "max" else key > -math.inf


class _Round:
    """Emits the search for the winner among some consecutive iterations."""

    def __init__(self, search: Search, keys: Block, lanes: int):
        self._search, self._keys, self._lanes = search, keys, lanes
        self._type = yielded(keys)[0].type
        self._step_type, self._place_type = _NUMBER_TYPES[scalar_of(self._type).bits]
        places = min(scalar_of(self._place_type).highest, _MAX_ROUND)
        self.length = lanes * int(min(scalar_of(self._step_type).highest, places // lanes))
        """The most iterations that a round can take."""

    def winner(self, first: Expr, count: Expr) -> Expr:
        """Emits the counter of the winner, or any of the round's if no iteration can win.

        There must be enough iterations for a step. The last step moves back to end with them.
        """
        lanes, last = self._lanes, count - self._lanes
        strides = Strides(self._keys, {self._keys.args[0]: 1})

        def step(offset: Expr, best: Expr, steps: Expr) -> list[Expr]:
            mark_finished(owner_of(offset))
            widener = Widener(strides, lanes)
            key, passes = widener.vectors(widener.run(self._keys, [first + minimum(offset, last)]))
            wins = passes & self._beats(key, best, self._search.keeps_last)
            number = (offset // lanes + 1).cast(self._step_type).broadcast(lanes)
            better = select(passes, self._better(key, best), best)
            return [better, select(wins, number, steps)]

        nothing = identity(self._search.kind, with_lanes(self._type, lanes))
        never = const(0, with_lanes(self._step_type, lanes))
        best, steps = loop(0, count, lanes, [nothing, never], step)
        return first + maximum(self._place_of_best(best, steps, last), 0).cast(index)

    def _place_of_best(self, best: Expr, steps: Expr, last: Expr) -> Expr:
        """Emits the winner's offset in the round. That of a lane which never won is negative."""
        lanes, type = self._lanes, self._place_type
        starts = minimum((steps.cast(type) - 1) * lanes, last.cast(type).broadcast(lanes))
        places = starts + numbers(range(lanes), type)
        overall = lane(fold_halves(best, 1, self._better), 0).broadcast(lanes)
        kind = "max" if self._search.keeps_last else "min"
        return reduce_lanes(kind, select(best == overall, places, identity(kind, places.type)))

    def _beats(self, key: Expr, best: Expr, if_equal: bool = False) -> Expr:
        high, low = (key, best) if self._search.kind == "max" else (best, key)
        return high >= low if if_equal else high > low

    def _better(self, key: Expr, best: Expr) -> Expr:
        """Emits the better of two keys, of which only the first may be NaN."""
        if key.scalar.is_float:
            return select(self._beats(key, best), key, best)
        return COMBINERS[self._search.kind](key, best)


def _replace_search(op: scf.ForOp, search: Search, lanes: int) -> None:
    block, begin, end = op.body.block, Expr(op.lb), Expr(op.ub)
    keys = _keys_block(op, search)
    round = _Round(search, keys, lanes)

    def run_winner(start: Expr, *carried: Expr) -> list[Expr]:
        mark_finished(owner_of(start))
        # An iteration that comes up again changes nothing.
        first = minimum(start, end - lanes)
        count = minimum((end - first).cast(ui64), round.length).cast(index)
        arguments = [round.winner(first, count), *carried]
        copier = Copier(op, dict(zip(block.args, arguments, strict=True)))
        copier.run(statements_of(op))
        return [copier[x] for x in yielded(block)]

    def in_order() -> list[Expr]:
        again = exprs(place(op.clone()))
        mark_cold(owner_of(again[0]))
        return again

    with before(op):
        fills_a_step = (begin < end) & (end - begin >= lanes)
    mark_cold(add_version(op, fills_a_step))
    with before(op):
        results = found = loop(begin, end, round.length, exprs(op.iter_args), run_winner)
        if search.extremum is not None:
            best = found[search.extremum]
            results = branch(_is_beatable(best, search) & (best != 0), lambda: found, in_order)
    keys.erase(safe_erase=False)
    replace(op, results)
