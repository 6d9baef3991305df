"""Widening: emits a region again for many lanes at once, with if-conversion and masked loops.

    if x[i] > 0: y[i] = x[i]   =>   v = x[i : i + 8];  masked_store(v, y, v > 0, i)

A value with a stride stays a scalar, that of lane 0. A branch on which the lanes disagree narrows
the mask, and a loop runs while any lane does. An op that has no wider form runs lane by lane. Some
lane is always on, so what is uniform can run once, with no mask.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from xdsl.dialects import scf
from xdsl.dialects.builtin import i1, i64
from xdsl.ir import Attribute, Block, Operation, SSAValue

from ...dialects import tir
from ...dialects.builder import branch, exprs, loop, repeat_while, values_of, while_loop
from ...dialects.expr import Expr, build_op, const, emit, emit_assert, relocating, select
from ...dialects.tir.base import ValueOp
from ...dialects.tir.control import yielded
from ...dialects.tir.math import WithinUlp
from ...dialects.types import handle, index, ui64, with_lanes
from ..analysis.accesses import Access, access_of
from ..analysis.flow import FIRST_CARRIED
from ..analysis.interleaving import Group, interleaved_groups
from ..analysis.structure import BRANCHES, LOOPS, blocks_of
from ..analysis.uniformity import Strides
from ..analysis.vectorizability import is_contiguous, is_elementwise
from .building import owner_of
from .interleaved import load_interleaved, store_interleaved
from .marks import unrolling_of
from .reducing import COMBINERS, accumulator_type, identity
from .vectors import (
    any_lane,
    lane,
    load_lanes,
    ramp,
    require_in_each_lane,
    store_lanes,
    with_lane,
)

_MAX_SPECULATED = 24
"""The most ops in an arm that runs even if no lane takes it. A test would cost more than they."""


class Widener:
    """Emits the wide form of ops. Values that vary must be scalars or handles.

    `mask` holds the lanes that are running, and is None while all of them are.
    """

    def __init__(self, strides: Strides, lanes: int, mask: Expr | None = None):
        self.strides, self.lanes, self.mask = strides, lanes, mask
        self._values: dict[SSAValue, SSAValue] = {}

    def __getitem__(self, value: SSAValue) -> Expr:
        """Returns what a value has become: a vector if it varies, and otherwise its lane 0."""
        return Expr(self._values.get(value, value))

    def bind(self, values: Sequence[SSAValue], new: Sequence[Expr]) -> None:
        """Records what some values of the original region have become."""
        self._values.update(zip(values, values_of(new), strict=True))

    def vector_type(self, type: Attribute) -> Attribute:
        return with_lanes(i64 if type == handle else type, self.lanes)

    def vector(self, value: SSAValue) -> Expr:
        """Emits all the lanes of a value, whatever its stride."""
        x, stride = self[value], self.strides[value]
        if stride is None:
            return x
        if stride:
            return ramp(x, stride, self.lanes)
        return _as_number(x).broadcast(self.lanes)

    def in_lane(self, value: SSAValue, i: Expr) -> Expr:
        """Emits the scalar that a value holds in lane i."""
        x, stride = self[value], self.strides[value]
        if stride == 0:
            return x
        if stride is not None:
            return x + i.cast(x.type) * x.scalar.wrap(stride)
        return (
            build_op(tir.ReinterpretOp, handle, lane(x, i)) if value.type == handle else lane(x, i)
        )

    def active(self) -> Expr:
        """Returns the mask of the running lanes, as a vector even if all of them run."""
        return const(True, with_lanes(i1, self.lanes)) if self.mask is None else self.mask

    def among_active(self, cond: Expr) -> Expr:
        """Emits the mask of the running lanes in which `cond` holds."""
        return cond if self.mask is None else self.mask & cond

    def blend(self, mask: Expr, a: Expr, b: Expr) -> Expr:
        """Emits a in the lanes that are on in `mask`, and b in the others."""
        return select(mask, a, b)

    @contextmanager
    def masked(self, mask: Expr | None) -> Iterator[None]:
        """Runs only the lanes of `mask` in what is emitted inside."""
        outer, self.mask = self.mask, mask
        yield
        self.mask = outer

    def run(self, block: Block, arguments: Sequence[Expr]) -> Sequence[SSAValue]:
        """Emits the wide form of a block, and returns the original values that it yields."""
        self.bind(block.args, arguments)
        groups = interleaved_groups(block, self.strides)
        for op in list(block.ops)[:-1]:
            with relocating(op.location):
                if op in groups:
                    self._interleave(op, groups[op])
                else:
                    self.bind(op.results, self.widen(op))
        return yielded(block)

    def widen(self, op: Operation) -> Sequence[Expr]:
        """Emits the wide form of one op, and returns its results."""
        if (access := access_of(op)) is not None and not self.strides.are_uniform(op.operands):
            return self._access(access)
        if isinstance(op, BRANCHES):
            return self._branch(op)
        if isinstance(op, tir.ForOp | scf.ForOp):
            return self._for(op)
        if isinstance(op, tir.ReduceOp):
            return self._reduce(op)
        if isinstance(op, scf.WhileOp):
            return self._while(op)
        if self._runs_once(op):
            return exprs(emit(op.clone(self._values)))
        if isinstance(op, tir.AssertOp):
            return self._assert(op)
        if is_elementwise(op):
            operands, type = values_of(self.vectors(op.operands)), op.results[0].type
            wide = op.create(
                operands=operands,
                result_types=[self.vector_type(type)],
                properties=dict(op.properties),
                attributes=dict(op.attributes),
            )
            return exprs(emit(wide))
        return self.lane_by_lane(op)

    def vectors(self, values: Sequence[SSAValue]) -> list[Expr]:
        return list(map(self.vector, values))

    def shaped_as(self, values: Sequence[SSAValue], models: Sequence[SSAValue]) -> list[Expr]:
        """Returns what `values` have become, each as a vector if its model varies."""
        pairs = zip(values, models, strict=True)
        return [self.vector(x) if self.strides[model] is None else self[x] for x, model in pairs]

    def _type_of(self, value: SSAValue) -> Attribute:
        return self.vector_type(value.type) if self.strides[value] is None else value.type

    def _runs_once(self, op: Operation) -> bool:
        """Returns whether one scalar copy of `op` serves all the lanes."""
        if op.results:
            return all(self.strides[result] is not None for result in op.results)
        repeatable = access_of(op) is not None or isinstance(op, tir.AssertOp)
        return repeatable and self.strides.are_uniform(op.operands)

    def lane_by_lane(self, op: Operation) -> list[Expr]:
        """Scalarises an op: emits a loop that runs it for each running lane in turn."""

        def run(i: Expr, *results: Expr) -> list[Expr]:
            copy = op.clone({x: self.in_lane(x, i).value for x in op.operands})
            pairs = zip(results, exprs(emit(copy)), strict=True)
            return [with_lane(vector, i, _as_number(x)) for vector, x in pairs]

        def run_if_on(i: Expr, *results: Expr) -> list[Expr]:
            return branch(lane(self.active(), i), lambda: run(i, *results), lambda: results)

        blank = [const(0, self.vector_type(type)) for type in op.result_types]
        return loop(0, self.lanes, 1, blank, run if self.mask is None else run_if_on)

    def _access(self, access: Access) -> list[Expr]:
        mask, position = self.mask, [self[i] for i in access.indices]
        if not is_contiguous(access, self.strides):
            mask = self.active()
            position = [self[i] if self.strides[i] == 0 else self.vector(i) for i in access.indices]
            if position and self.strides.are_uniform(access.indices):
                position[-1] = self.vector(access.indices[-1])
        if not access.writes:
            return [load_lanes(self[access.buffer].value, position, self.lanes, mask)]
        store_lanes(self.vector(access.value), self[access.buffer].value, position, mask)
        return []

    def _interleave(self, op: Operation, group: Group) -> None:
        """Emits all the loads of a group at the first of them, or all its stores at the last."""
        access, offsets = access_of(op), group.offsets
        assert access is not None
        if op is not list(offsets)[-1 if access.writes else 0]:
            return
        low, buffer = min(offsets.values()), self[access.buffer].value
        position = [self[i] for i in access.indices]
        position[-1] += low - offsets[op]
        if access.writes:
            last = {offset: store.operands[0] for store, offset in offsets.items()}
            vectors = self.vectors([last[offset] for offset in range(group.factor)])
            store_interleaved(vectors, buffer, position, self.mask)
            return
        count = max(offsets.values()) - low + 1
        vectors = load_interleaved(buffer, position, group.factor, count, self.lanes, self.mask)
        for load, offset in offsets.items():
            self.bind(load.results, [vectors[offset - low]])

    def _assert(self, op: tir.AssertOp) -> list[Expr]:
        def check(i: Expr) -> None:
            emit(op.clone({x: self.in_lane(x, i).value for x in op.operands}))

        require_in_each_lane(self.among_active(~self.vector(op.cond)), check)
        return []

    def _branch(self, op: Operation) -> list[Expr]:
        types, arms = list(map(self._type_of, op.results)), list(blocks_of(op))

        def arm(position: int) -> list[Expr]:
            if position == len(arms):  # An `scf.if` may lack its else arm.
                return []
            return self.shaped_as(self.run(arms[position], []), op.results)

        def skip() -> list[Expr]:
            return [const(0, type) for type in types]

        if not self.strides.diverges(op):
            return branch(self[op.operands[0]], partial(arm, 0), partial(arm, 1))
        cond, outcomes = self.vector(op.operands[0]), list[list[Expr]]()
        for position, block in enumerate(arms):
            with self.masked(self.among_active(~cond if position else cond)):
                if self._may_speculate(block):
                    outcomes.append(arm(position))
                else:
                    taken = any_lane(self.active())
                    outcomes.append(branch(taken, partial(arm, position), skip))
        return [self.blend(cond, a, b) for a, b in zip(outcomes[0], outcomes[-1], strict=True)]

    def _may_speculate(self, block: Block) -> bool:
        """Returns whether an arm is short, and harmless with every lane off."""

        def is_harmless(op: Operation) -> bool:
            if (access := access_of(op)) is not None:
                return is_contiguous(access, self.strides)
            return isinstance(op, (ValueOp, tir.ConstantOp, tir.YieldOp, scf.YieldOp, *BRANCHES))

        ops = list(block.walk())
        math = [op for op in ops if op.has_trait(WithinUlp)]
        if len(math) > 1 or any(isinstance(op, tir.PowOp) for op in math):
            return False  # Each of these is a long formula.
        return len(ops) <= _MAX_SPECULATED and all(map(is_harmless, ops))

    def _for(self, op: tir.ForOp | scf.ForOp) -> list[Expr]:
        block, (begin, end), carried = op.body.block, op.operands[:2], op.body.block.args[1:]
        step = op.step if isinstance(op, scf.ForOp) else const(1, index).value
        initial = self.shaped_as(op.operands[FIRST_CARRIED:], carried)

        def body(i: Expr, *values: Expr) -> list[Expr]:
            return self.shaped_as(self.run(block, [i, *values]), carried)

        def hinted(i: Expr, *values: Expr) -> list[Expr]:
            owner_of(i).attributes.update(unrolling_of(op))
            return body(i, *values)

        if not self.strides.diverges(op):
            return loop(self[begin], self[end], self[step], initial, hinted)
        return self._count_apart(
            self.vector(begin), self.vector(end), self.vector(step), initial, body
        )

    def _count_apart(
        self,
        begin: Expr,
        end: Expr,
        step: Expr,
        initial: Sequence[Expr],
        body: Callable[..., Sequence[Expr]],
    ) -> list[Expr]:
        """Emits a loop in which each lane has bounds of its own, and returns its results."""
        message = "the step of a loop must be positive, got {}"
        require_in_each_lane(
            self.among_active(step <= 0),
            lambda i: emit_assert(lane(step, i) > 0, "ValueError", message, lane(step, i)),
        )

        def iterate(running: Expr, i: Expr, *values: Expr) -> list[Expr]:
            with self.masked(running):
                pairs = zip(body(i, *values), values, strict=True)
            # The distance to the end cannot overflow as an unsigned number, and i + step could.
            left = (end.cast(i64) - i.cast(i64)).cast(ui64)
            kept = [self.blend(running, new, old) for new, old in pairs]
            return [running & (left > step.cast(ui64)), i + step, *kept]

        start = [self.among_active(begin < end), begin, *initial]
        return repeat_while(start, lambda running, *_: any_lane(running), iterate)[2:]

    def _reduce(self, op: tir.ReduceOp) -> list[Expr]:
        kind, block, type = op.kind.data, op.body.block, self._type_of(op.result)
        wide, diverges = accumulator_type(type), self.strides.diverges(op)
        ranges = [bounds for _, *bounds in op.ranges()]

        def nest(counters: Sequence[Expr], total: Expr) -> list[Expr]:
            if len(counters) == len(ranges):
                (term,) = self.shaped_as(self.run(block, counters), op.results)
                return [COMBINERS[kind](total, term.cast(wide))]

            def inner(i: Expr, total: Expr) -> list[Expr]:
                return nest([*counters, i], total)

            if not diverges:
                begin, end = ranges[len(counters)]
                return loop(self[begin], self[end], 1, [total], inner)
            begin, end = self.vectors(ranges[len(counters)])
            return self._count_apart(begin, end, const(1, begin.type), [total], inner)

        # With its additions written out, they can fuse with the products that they add.
        return [nest([], identity(kind, wide))[0].cast(type)]

    def _may_rotate(self, op: scf.WhileOp) -> bool:
        """Returns whether a divergent loop may be rotated, so that it carries fewer vectors.

        Its head is then emitted twice, which would cost exponential time if loops nested there.
        """
        return not any(isinstance(inner, LOOPS) for inner in op.before_region.walk())

    def _while(self, op: scf.WhileOp) -> list[Expr]:
        head, rest = op.before_region.block, op.after_region.block
        initial, types = self.shaped_as(op.operands, head.args), [*map(self._type_of, op.results)]

        def run_head(*values: Expr) -> list[Expr]:
            cond, *passed = self.run(head, values)
            more = self.vector(cond) if self.strides.diverges(op) else self[cond]
            return [more, *self.shaped_as(passed, op.results)]

        def run_rest(*values: Expr) -> list[Expr]:
            return self.shaped_as(self.run(rest, values), head.args)

        if not self.strides.diverges(op):
            return while_loop(initial, types, run_head, run_rest)

        # A lane that has left the loop keeps the results that it left with.
        def iterate(running: Expr, *results: Expr) -> list[Expr]:
            with self.masked(running):
                more, *passed = run_head(*run_rest(*results))
            pairs = zip(passed, results, strict=True)
            return [running & more, *(self.blend(running, new, old) for new, old in pairs)]

        if self._may_rotate(op):
            more, *passed = run_head(*initial)
            start = [self.among_active(more), *passed]
            return repeat_while(start, lambda running, *_: any_lane(running), iterate)[1:]

        def masked_head(running: Expr, *values: Expr) -> list[Expr]:
            with self.masked(running):
                more, *passed = run_head(*values[: len(initial)])
            pairs = zip(passed, values[len(initial) :], strict=True)
            results = [self.blend(running, new, old) for new, old in pairs]
            return [any_lane(running & more), running & more, *results]

        def masked_rest(running: Expr, *results: Expr) -> list[Expr]:
            with self.masked(running):
                return [running, *run_rest(*results), *results]

        start = [self.active(), *initial, *(const(0, type) for type in types)]
        return while_loop(start, [start[0].type, *types], masked_head, masked_rest)[1:]


def _as_number(x: Expr) -> Expr:
    return build_op(tir.ReinterpretOp, i64, x) if x.type == handle else x
