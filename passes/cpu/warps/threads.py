"""Widens any op that a thread can run, also on vectors and on buffers that differ between threads.

A vector of n lanes becomes one of 32 · n, with the lanes of each thread side by side. A view that
differs between threads has no wide form: whatever uses it runs lane by lane, and makes it again.
"""

from collections.abc import Callable, Sequence

from xdsl.dialects import scf
from xdsl.dialects.builtin import i32, i64
from xdsl.ir import Attribute, Operation, SSAValue

from ....dialects import tir
from ....dialects.diagnostics import CompileError
from ....dialects.expr import Expr, build_op, const, emit, select
from ....dialects.limits import MAX_LANES
from ....dialects.tir.conversions import ScalarToVectorOp
from ....dialects.tir.launch import InsideLaunch
from ....dialects.traits import Vectorizable
from ....dialects.types import element_type, handle, index, is_value, lanes_of, with_lanes
from ...analysis.accesses import Access, access_of
from ...analysis.kinds import is_lane_extract, is_lane_insert
from ...analysis.structure import blocks_of
from ...utils.building import exprs, owner_of, place, repeat_while, values_of
from ...utils.copying import free_values
from ...utils.launches import as_bits, lowest_lane
from ...utils.vectors import load_lanes, numbers, permute, store_lanes, with_lane
from ...utils.widener import Widener
from .phases import NAMING_MEMORY, TENSORS, cannot_differ, is_storable


class ThreadWidener(Widener):
    def vector_type(self, type: Attribute) -> Attribute:
        if (count := lanes_of(type)) is None:
            return super().vector_type(type)
        return with_lanes(element_type(type), self.lanes * count)

    def spread(self, x: Expr, count: int | None) -> Expr:
        """Each lane of x, `count` times in a row."""
        return x if count is None else permute(x, self._table(count, lambda i: i // count))

    def _table(self, count: int, entry: Callable[[int], int]) -> Expr:
        return numbers([entry(i) for i in range(self.lanes * count)])

    def places(self, count: int) -> Expr:
        """The place of each lane in its thread's vector of `count`."""
        return self._table(count, lambda i: i % count)

    def blend(self, mask: Expr, a: Expr, b: Expr) -> Expr:
        count = (a.lanes or 1) // self.lanes
        return select(self.spread(mask, count) if count > 1 else mask, a, b)

    def _is_postponed(self, value: SSAValue) -> bool:
        chooses = isinstance(value.owner, tir.SelectOp) and not is_storable(value)
        return self.strides[value] is None and (
            chooses or isinstance(value.owner, NAMING_MEMORY + TENSORS)
        )

    def vector(self, value: SSAValue) -> Expr:
        if self._is_postponed(value):
            return self._in_turn([value.type], lambda i: [self.in_lane(value, i)])[0]
        if self.strides[value] == 0 and (count := lanes_of(value.type)) is not None:
            return permute(self[value], self.places(count))
        return super().vector(value)

    def in_lane(self, value: SSAValue, i: Expr) -> Expr:
        return Expr(self._provide([value], i, {})[value])

    def _provide(
        self, values: Sequence[SSAValue], i: Expr, known: dict[SSAValue, SSAValue]
    ) -> dict[SSAValue, SSAValue]:
        """Adds to `known` what lane i holds of each value."""
        for value in (value for value in values if value not in known):
            if self._is_postponed(value):
                op = owner_of(Expr(value))
                place(op.clone(self._provide(op.operands, i, known)))
            elif self.strides[value] is None and (count := lanes_of(value.type)) is not None:
                first = (i.cast(i32) * count).broadcast(count)
                known[value] = permute(self[value], first + numbers(range(count))).value
            else:
                known[value] = super().in_lane(value, i).value
        return known

    def lane_by_lane(self, op: Operation) -> list[Expr]:
        for inner in op.walk():
            if inner.has_trait(InsideLaunch):
                where = "" if inner is op else f" inside {op.name}"
                raise CompileError.at(inner, f"a warp cannot run this op{where}")
        return self._in_turn(op.result_types, lambda i: exprs(self.run_in_lane(op, i).results))

    def run_in_lane(self, op: Operation, i: Expr) -> Operation:
        """Emits `op` as scalar code, for one thread."""
        place(copy := op.clone(self._provide(free_values(op), i, {})))
        return copy

    def _in_turn(self, types: Sequence[Attribute], run: Callable[[Expr], list[Expr]]) -> list[Expr]:
        """Emits `run` for each lane that is on, and collects what it gives."""

        def step(left: Expr, *results: Expr) -> list[Expr]:
            i = lowest_lane(left)
            updated = (self._with_lane(v, i, x) for v, x in zip(results, run(i), strict=True))
            return [left & (left - 1), *updated]

        blank = [const(0, self.vector_type(type)) for type in types]
        return repeat_while([as_bits(self.active()), *blank], lambda left, *_: left != 0, step)[1:]

    def _with_lane(self, v: Expr, i: Expr, x: Expr) -> Expr:
        if x.lanes is None:
            return with_lane(v, i, build_op(tir.ReinterpretOp, i64, x) if x.type == handle else x)
        here = numbers(range(self.lanes)) == i.cast(i32).broadcast(self.lanes)
        return self.blend(here, permute(x, self.places(x.lanes)), v)

    def has_wide_form(self, value: SSAValue) -> bool:
        fits = is_storable(value) and (lanes_of(value.type) or 1) * self.lanes <= MAX_LANES
        return fits or self.strides[value] is not None

    def widen(self, op: Operation) -> Sequence[Expr]:
        if op.results and all(map(self._is_postponed, op.results)):
            return exprs(op.results)
        arguments = [x for block in blocks_of(op) for x in block.args]
        for value in (*op.results, *arguments):
            if not self.has_wide_form(value):
                raise cannot_differ(value)
        if isinstance(op, scf.ExecuteRegionOp):
            return self.lane_by_lane(op)
        on_vectors = any(map(lanes_of, (*op.operand_types, *op.result_types)))
        if op.regions or access_of(op) or not on_vectors or self._runs_once(op):
            return super().widen(op)
        return self._on_vectors(op)

    def _on_vectors(self, op: Operation) -> list[Expr]:
        types = (*op.operand_types, *op.result_types)
        lane_wise = op.has_trait(Vectorizable) and not isinstance(op, ScalarToVectorOp)
        if lane_wise and all(map(is_value, types)):
            wide = op.create(
                operands=values_of(self.vectors(op.operands)),
                result_types=list(map(self.vector_type, op.result_types)),
                properties=dict(op.properties),
                attributes=dict(op.attributes),
            )
            return exprs(emit(wide))
        if isinstance(op, tir.BroadcastOp):
            return [self.spread(self.vector(op.x), lanes_of(op.result.type))]
        if is_lane_extract(op):
            v, position = self.vectors(op.operands)
            starts = numbers(range(0, v.lanes or 1, lanes_of(types[0]) or 1))
            return [permute(v, starts + position.cast(i32))]
        if is_lane_insert(op):
            (x, v, position), count = self.vectors(op.operands), lanes_of(types[1]) or 1
            here = self.spread(position.cast(i32), count) == self.places(count)
            return [select(here, self.spread(x, count), v)]
        return self.lane_by_lane(op)

    def _may_rotate(self, op: scf.WhileOp) -> bool:
        """A warp emits the head of each loop only once."""
        return False

    def _access(self, access: Access) -> list[Expr]:
        if self.strides[access.buffer] != 0 or access.mask is not None:
            return self.lane_by_lane(access.op)
        if (count := lanes_of(access.value.type)) is None:
            return super()._access(access)
        steps, position = (
            [self.strides[i] for i in access.indices],
            [self[i] for i in access.indices],
        )
        mask = None if self.mask is None else self.spread(self.mask, count)
        if steps != [0] * (len(steps) - 1) + [count]:
            mask = self.spread(self.active(), count)
            position = [self.spread(i, count) for i in self.vectors(access.indices)]
            position[-1] += self.places(count).cast(index)
        if not access.writes:
            return [load_lanes(self[access.buffer].value, position, self.lanes * count, mask)]
        store_lanes(self.vector(access.value), self[access.buffer].value, position, mask)
        return []
