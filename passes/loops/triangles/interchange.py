"""Triangular loop interchange: makes a factorisation that goes row by row go column by column.

    for i in 0..n:                     for j in 0..n:
      for j in 0..i: a(i, j)     =>      b(j)
      b(i)                               for i in j + 1..n: a(i, j)

In Cholesky's or an LU factorisation, each element of a row waits for the one before it, but those
of a column are independent. A row's last statements run as soon as its last column is done. If the
inner loop includes j = i, that iteration runs with them.

This is done only where `a` holds a sum up to j of products from row i and from row or column j,
which `block-triangular-sums` then turns into a matrix product.
"""

from dataclasses import dataclass

from xdsl.ir import Operation

from ....dialects import tir
from ....dialects.builder import for_each
from ....dialects.expr import Expr
from ....dialects.tir.constant import constant_int
from ...analysis.instances import Instances
from ...analysis.nests import (
    accesses_in,
    axes_of,
    is_transformable,
    statements_of,
    transformable_loops,
)
from ...analysis.structure import is_arithmetic
from ...cleanup.hoisting import simplify_function
from ...utils import remarks
from ...utils.building import before, owner_of, replace
from ...utils.copying import Copier
from ...utils.naming import line_of
from ..loop_pass import LoopPass, on_each_loop
from ..normal_form.clamps import propagate_ranges
from .blocks import ends_at, has_factors_along, is_plain_nest, reads_its_results


@dataclass(frozen=True)
class InterchangeTriangles(LoopPass):
    """Interchanges the rows and columns of a triangular nest, where that exposes a product."""

    name = "interchange-triangles"

    def may_apply(self, function: Operation) -> bool:
        return any(map(_columns_of, transformable_loops(function)))

    def transform(self, function: Operation) -> bool:
        if changed := on_each_loop(function, _interchange):
            simplify_function(function)
            propagate_ranges(function)  # A test for the diagonal now has one outcome.
        return changed


def _columns_of(rows: Operation) -> tir.ForOp | None:
    """Returns the loop over the columns up to the diagonal, if a row starts with one that sums."""
    if not isinstance(rows, tir.ForOp):
        return None
    columns = next((op for op in statements_of(rows) if not is_arithmetic(op)), None)
    if not (
        isinstance(columns, tir.ForOp) and is_transformable(columns) and ends_at(columns, rows)
    ):
        return None
    first = constant_int(rows.begin)
    if columns.begin is not rows.begin and (first is None or first != constant_int(columns.begin)):
        return None
    sums = (op for op in transformable_loops(columns) if ends_at(op, columns))
    products = (op for op in sums if has_factors_along(op, rows, columns))
    is_a_recurrence = any(reads_its_results(op, rows) for op in products)
    return columns if is_a_recurrence and is_plain_nest(rows) else None


def _interchange(rows: Operation) -> bool:
    if (columns := _columns_of(rows)) is None:
        return False
    assert isinstance(rows, tir.ForOp)
    instances = Instances(rows)
    diagonal = (instances.first(columns.end) - instances.first(rows.variable)).constant
    if diagonal not in (0, 1) or not _keeps_dependences(rows, columns, instances):
        return False
    remarks.applied(rows, "interchanged", lambda: f"it runs inside the loop{line_of(columns)}")
    statements = statements_of(rows)

    def run_element(i: Expr, j: Expr) -> None:
        Copier(rows, {rows.variable: i, columns.variable: j}).run(statements_of(columns))

    with before(rows), for_each(Expr(rows.begin), Expr(rows.end)) as j:
        if diagonal:
            run_element(j, j)
        Copier(rows, {rows.variable: j}).run(statements[statements.index(columns) + 1 :])
        with for_each(j + 1, Expr(rows.end)) as i:
            owner_of(i).location = columns.location
            run_element(i, j)
    replace(rows)
    return True


def _keeps_dependences(rows: tir.ForOp, columns: tir.ForOp, instances: Instances) -> bool:
    """Returns whether no access meets one of a later row that would now run before it.

    That one is in a column before its own. The statements that end row i count as in column i.
    """
    accesses = accesses_in(rows) or []
    later_row = instances.second(rows.variable) - instances.first(rows.variable) - 1
    for a in accesses:
        (own,) = axes_of(columns if columns.is_ancestor(a.op) else rows)
        earlier_column = instances.first(own.variable) - instances.second(columns.variable) - 1
        rivals = (b for b in accesses if columns.is_ancestor(b.op) and (a.writes or b.writes))
        if any(instances.may_meet(a, b, later_row, earlier_column) for b in rivals):
            return False
    return True
