"""Widens any op that a thread can run, even on vectors or on buffers that differ between threads.

A vector of n lanes becomes one of 32 · n, in which the lanes of each thread are adjacent. A view
that differs between threads has no wide form. An op that uses one is scalarised: it runs for one
lane at a time, and computes that lane's view again.
"""

from collections.abc import Callable, Sequence

from xdsl.dialects import scf
from xdsl.dialects.builtin import i32, i64
from xdsl.ir import Attribute, Operation, SSAValue

from ....dialects import tir
from ....dialects.builder import exprs, repeat_while, values_of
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
from ...utils.building import owner_of, place
from ...utils.copying import free_values
from ...utils.launches import as_bits, lowest_lane
from ...utils.vectors import load_lanes, numbers, permute, store_lanes, with_lane
from ...utils.widener import Widener
from .phases import MEMORY_NAMING_OPS, TENSOR_STRUCT_OPS, cannot_differ_error, is_storable


class ThreadWidener(Widener):
    """A widener whose lanes are threads, each of which may hold vectors and views of its own."""

    def vector_type(self, type: Attribute) -> Attribute:
        if (count := lanes_of(type)) is None:
            return super().vector_type(type)
        return with_lanes(element_type(type), self.lanes * count)

    def repeat_lanes(self, x: Expr, count: int | None) -> Expr:
        """Returns a vector that has each lane of `x` `count` times in a row, or `x` for None."""
        return x if count is None else permute(x, self._lane_table(count, lambda i: i // count))

    def _lane_table(self, count: int, entry: Callable[[int], int]) -> Expr:
        """Returns a constant with `count` lanes for each thread, whose lane i is `entry(i)`."""
        return numbers([entry(i) for i in range(self.lanes * count)])

    def lane_positions(self, count: int) -> Expr:
        """Returns the position of each wide lane within its thread's vector of `count` lanes."""
        return self._lane_table(count, lambda i: i % count)

    def blend(self, mask: Expr, a: Expr, b: Expr) -> Expr:
        """Selects `a` for the threads that are set in `mask`, and `b` for the others."""
        count = (a.lanes or 1) // self.lanes
        return select(self.repeat_lanes(mask, count) if count > 1 else mask, a, b)

    def _is_rematerialised(self, value: SSAValue) -> bool:
        """Returns whether a value is computed again at each use, for one lane at a time."""
        if self.strides[value] is not None:
            return False
        if isinstance(value.owner, tir.SelectOp):
            return not is_storable(value)
        return isinstance(value.owner, MEMORY_NAMING_OPS + TENSOR_STRUCT_OPS)

    def vector(self, value: SSAValue) -> Expr:
        if self._is_rematerialised(value):
            return self._for_each_active_lane([value.type], lambda i: [self.in_lane(value, i)])[0]
        if self.strides[value] == 0 and (count := lanes_of(value.type)) is not None:
            return permute(self[value], self.lane_positions(count))
        return super().vector(value)

    def in_lane(self, value: SSAValue, i: Expr) -> Expr:
        return Expr(self._extract_lane([value], i, {})[value])

    def _extract_lane(
        self, values: Sequence[SSAValue], i: Expr, known: dict[SSAValue, SSAValue]
    ) -> dict[SSAValue, SSAValue]:
        """Maps each of `values` to its copy for thread i in `known`, and returns `known`."""
        for value in values:
            if value in known:
                continue
            if self._is_rematerialised(value):
                op = owner_of(Expr(value))
                place(op.clone(self._extract_lane(op.operands, i, known)))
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
        return self._for_each_active_lane(
            op.result_types, lambda i: exprs(self.run_in_lane(op, i).results)
        )

    def run_in_lane(self, op: Operation, i: Expr) -> Operation:
        """Emits a copy of `op` for thread i alone, and returns the copy."""
        place(copy := op.clone(self._extract_lane(free_values(op), i, {})))
        return copy

    def _for_each_active_lane(
        self, types: Sequence[Attribute], run: Callable[[Expr], list[Expr]]
    ) -> list[Expr]:
        """Emits a loop of `run` over the active lanes, and returns its results as wide vectors."""

        def step(remaining: Expr, *results: Expr) -> list[Expr]:
            i = lowest_lane(remaining)
            updated = (self._insert_lane(v, i, x) for v, x in zip(results, run(i), strict=True))
            return [remaining & (remaining - 1), *updated]

        blank = [const(0, self.vector_type(type)) for type in types]
        initial = [as_bits(self.active()), *blank]
        return repeat_while(initial, lambda remaining, *_: remaining != 0, step)[1:]

    def _insert_lane(self, v: Expr, i: Expr, x: Expr) -> Expr:
        """Returns the wide vector `v` with the part of thread i replaced by `x`."""
        if x.lanes is None:
            return with_lane(v, i, build_op(tir.ReinterpretOp, i64, x) if x.type == handle else x)
        here = numbers(range(self.lanes)) == i.cast(i32).broadcast(self.lanes)
        return self.blend(here, permute(x, self.lane_positions(x.lanes)), v)

    def has_wide_form(self, value: SSAValue) -> bool:
        """Returns whether one SSA value can represent `value` for all the threads."""
        fits = is_storable(value) and (lanes_of(value.type) or 1) * self.lanes <= MAX_LANES
        return fits or self.strides[value] is not None

    def widen(self, op: Operation) -> Sequence[Expr]:
        if op.results and all(map(self._is_rematerialised, op.results)):
            return exprs(op.results)
        arguments = [x for block in blocks_of(op) for x in block.args]
        for value in (*op.results, *arguments):
            if not self.has_wide_form(value):
                raise cannot_differ_error(value)
        if isinstance(op, scf.ExecuteRegionOp):
            return self.lane_by_lane(op)
        on_vectors = any(map(lanes_of, (*op.operand_types, *op.result_types)))
        if op.regions or access_of(op) or not on_vectors or self._runs_once(op):
            return super().widen(op)
        return self._widen_vector_op(op)

    def _widen_vector_op(self, op: Operation) -> list[Expr]:
        """Widens an op that takes or returns vectors, and has no regions or memory accesses."""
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
            return [self.repeat_lanes(self.vector(op.x), lanes_of(op.result.type))]
        if is_lane_extract(op):
            v, position = self.vectors(op.operands)
            starts = numbers(range(0, v.lanes or 1, lanes_of(types[0]) or 1))
            return [permute(v, starts + position.cast(i32))]
        if is_lane_insert(op):
            x, v, position = self.vectors(op.operands)
            count = lanes_of(types[1]) or 1
            here = self.repeat_lanes(position.cast(i32), count) == self.lane_positions(count)
            return [select(here, self.repeat_lanes(x, count), v)]
        return self.lane_by_lane(op)

    def _may_rotate(self, op: scf.WhileOp) -> bool:
        """Forbids loop rotation, so that the condition of each loop is emitted only once."""
        return False

    def _access(self, access: Access) -> list[Expr]:
        if self.strides[access.buffer] != 0 or access.mask is not None:
            return self.lane_by_lane(access.op)
        if (count := lanes_of(access.value.type)) is None:
            return super()._access(access)
        steps = [self.strides[i] for i in access.indices]
        position = [self[i] for i in access.indices]
        mask = None if self.mask is None else self.repeat_lanes(self.mask, count)
        is_contiguous = steps == [0] * (len(steps) - 1) + [count]
        if not is_contiguous:  # The access becomes a gather or a scatter.
            mask = self.repeat_lanes(self.active(), count)
            position = [self.repeat_lanes(i, count) for i in self.vectors(access.indices)]
            position[-1] += self.lane_positions(count).cast(index)
        if not access.writes:
            return [load_lanes(self[access.buffer].value, position, self.lanes * count, mask)]
        store_lanes(self.vector(access.value), self[access.buffer].value, position, mask)
        return []
