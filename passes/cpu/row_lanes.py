"""Runs a cheap loop for several rows at once, with its loads transposed in registers.

    for i in strip: for j: s[i] += a[i, j] · x[j]
        =>   for j in steps of 2:  c₀, c₁ = the columns of a[strip, j : j + 2]
                                   s += c₀ · x[j];  s += c₁ · x[j + 1]

That is the product of a matrix and a vector, with each row's terms added in order. `ordered_sums`
has the general case, which costs a store and a load more for each term.
"""

from collections.abc import Sequence

from xdsl.dialects import scf
from xdsl.dialects.builtin import UnitAttr
from xdsl.ir import Operation, SSAValue

from ...dialects import tir
from ...dialects.builder import exprs, load, loop, store
from ...dialects.expr import Expr, maximum, minimum, relocating
from ...dialects.tir.control import yielded
from ...dialects.types import scalar_of
from ..analysis.accesses import access_of
from ..analysis.flow import FIRST_CARRIED
from ..analysis.indices import Indices
from ..analysis.kinds import is_load
from ..analysis.nests import is_inside, statements_of
from ..analysis.structure import is_arithmetic
from ..analysis.uniformity import Strides
from ..analysis.vectorizability import is_elementwise
from ..loops.costs import weight
from ..loops.sinking import EachIteration
from ..utils.building import before, owner_of, scratch
from ..utils.copying import Copier, backward_slice
from ..utils.marks import STRICT, mark_finished
from ..utils.vectors import GROUP_BYTES, load_lanes, store_lanes, transpose
from ..utils.widener import Widener

_MAX_MATRICES = 2
"""The most loads that may be transposed. Each needs an address for every row."""

_MAX_COST = 12
"""The most that a term may cost. The body is written out for each column of a group."""


class RowLanes:
    """A loop that carries sums, seen with a lane for each iteration of the loop over `rows`."""

    def __init__(self, rows: tir.ForOp, sums: scf.ForOp):
        self._rows, self._sums, self._body = rows, sums, sums.body.block
        self._strides = Strides(rows.body.block, {rows.variable: 1})
        ops = statements_of(sums)
        self._matrices = [x for x in ops if is_load(x) and self._strides[x.results[0]] is None]
        self._terms = [x for x in ops if x not in self._matrices and self._varies(x)]
        used = dict.fromkeys(x for op in self._terms for x in op.operands)
        self._of_each_row = [x for x in used if is_inside(x, rows) and not is_inside(x, sums)]
        """The values from before the loop that its terms use."""

    def _varies(self, op: Operation) -> bool:
        return any(self._strides[x] is None for x in op.results)

    @property
    def is_possible(self) -> bool:
        """Whether the loop only computes cheap terms, from rows of the type of its sums."""
        ops, indices, (counter, *_) = statements_of(self._sums), Indices(), self._body.args
        if not all(is_load(x) or (is_arithmetic(x) and not x.regions) for x in ops):
            return False
        if not 0 < len(self._matrices) <= _MAX_MATRICES or sum(map(weight, ops)) > _MAX_COST:
            return False
        accesses = list(filter(None, map(access_of, self._matrices)))
        positions = backward_slice([i for x in accesses for i in x.indices], self._rows)
        uniform = backward_slice(self._uniform_operands(), self._rows)
        return (
            all(map(is_arithmetic, positions))
            and all(is_arithmetic(x) or self._sums.is_ancestor(x) for x in uniform)
            and all(indices.step(x, counter) == 1 for x in accesses)
            and all(x.value.type == self._sums.results[0].type for x in accesses)
            and all(is_elementwise(x) and self._has_no_ramp(x) for x in self._terms)
        )

    def _has_no_ramp(self, op: Operation) -> bool:
        return all(self._strides[x] in (0, None) for x in op.operands)

    def _uniform_operands(self) -> list[SSAValue]:
        used = dict.fromkeys(x for op in self._terms for x in op.operands)
        return [x for x in used if is_inside(x, self._sums) and self._strides[x] == 0]

    def emit(
        self, first: Expr, count: Expr, height: int, each: EachIteration, states: Sequence[SSAValue]
    ) -> None:
        """Adds the terms of `count` rows from `first` on to their sums, which are in `states`."""
        group = GROUP_BYTES // scalar_of(self._sums.results[0].type).size
        begin, end = exprs([self._sums.lb, self._sums.ub])
        middle = end - ((maximum(end, begin) - begin) & (2 * group - 1))
        for op in (x for x in self._terms if isinstance(x, tir.MulOp)):
            # The sums wait on their additions, and those are quicker than fused ones.
            op.attributes[STRICT] = UnitAttr()
        per_row = self._gather_row_values(height, each)
        # The lanes past the last row repeat it.
        rows = [first + minimum(count - 1, lane) for lane in range(height)]

        def add_group(j: Expr, totals: Sequence[Expr]) -> Sequence[Expr]:
            columns = {
                op.results[0]: transpose(self._load_rows(op, rows, j, group))
                for op in self._matrices
            }
            for offset in range(group):
                given = dict(zip(self._body.args[1:], totals, strict=True)) | per_row
                given |= {loaded: x[offset] for loaded, x in columns.items()}
                totals = self._add_column(j + offset, given, height)
            return totals

        def add_two_groups(j: Expr, *totals: Expr) -> Sequence[Expr]:
            """Each step advances an address for every row, so it had better be a long one."""
            mark_finished(owner_of(j))
            return add_group(j + group, add_group(j, totals))

        initial = [load_lanes(state, [0], height) for state in states]
        results = loop(begin, middle, 2 * group, initial, add_two_groups)
        for totals, state in zip(results, states, strict=True):
            store_lanes(totals, state, [0])
        self._add_rest(middle, each, states)

    def _gather_row_values(self, height: int, each: EachIteration) -> dict[SSAValue, Expr]:
        arrays = {x: scratch(x.type, [height], on_stack=True) for x in self._of_each_row}
        with each() as (given, row):
            mark_finished(owner_of(row))
            for x, array in arrays.items():
                store(Copier(self._rows, given)[x], array, row)
        return {
            x: load(array, 0) if self._strides[x] == 0 else load_lanes(array, [0], height)
            for x, array in arrays.items()
        }

    def _load_rows(self, op: Operation, rows: Sequence[Expr], j: Expr, group: int) -> list[Expr]:
        buffer, *position = op.operands
        copiers = (
            Copier(self._rows, {self._rows.variable: i, self._body.args[0]: j}) for i in rows
        )
        with relocating(op.location):
            return [load_lanes(buffer, [copier[x] for x in position], group) for copier in copiers]

    def _add_column(self, j: Expr, given: dict[SSAValue, Expr], height: int) -> tuple[Expr, ...]:
        """Emits one iteration for all the rows, and returns the new sums."""
        copier, widener = (
            Copier(self._rows, {self._body.args[0]: j}),
            Widener(self._strides, height),
        )
        given = given | {x: copier[x] for x in self._uniform_operands()}
        widener.bind(list(given), list(given.values()))
        for op in self._terms:
            with relocating(op.location):
                widener.bind(op.results, widener.widen(op))
        return tuple(map(widener.vector, yielded(self._body)))

    def _add_rest(self, middle: Expr, each: EachIteration, states: Sequence[SSAValue]) -> None:
        """Adds the columns that fill no step, a row at a time."""
        with each() as (given, row):
            mark_finished(owner_of(row))
            copier = Copier(self._rows, given)
            copier.run([self._sums])
            rest = owner_of(copier[self._sums.results[0]])
            with before(rest):
                totals = [load(state, row).value for state in states]
            rest.operands = [middle.value, *rest.operands[1:FIRST_CARRIED], *totals]
            mark_finished(rest)
            for total, state in zip(exprs(rest.results), states, strict=True):
                store(total, state, row)
