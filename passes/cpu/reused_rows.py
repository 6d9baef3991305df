"""Packs the rows that a nest sums along again and again, so that each row can have a lane.

    for i: argmin over k of: for d: s += (p[i, d] − c[k, d])²
        =>   for each strip of 32 i:
               for d: for i: t[d, i] = p[i, d]
               for i: argmin over k of: for d: s += (t[d, i] − c[k, d])²      i is to be widened

That is the search for a nearest centre. Each sum keeps its order, and the rows must be independent.
A nest that stores every sum is left to `tile-contractions`.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from operator import and_
from typing import NamedTuple

from xdsl.dialects import scf
from xdsl.dialects.builtin import StringAttr
from xdsl.ir import Operation

from ...dialects import tir
from ...dialects.builder import for_each, load, store, values_of
from ...dialects.expr import Expr
from ...dialects.types import is_scalar, scalar_of
from ..analysis.accesses import Access
from ..analysis.dependence import is_independent, is_written
from ..analysis.nests import (
    Axis,
    accesses_in,
    axes_of,
    has_loops,
    is_inside,
    is_transformable,
    must_be_pure,
    statements_of,
    transformable_loops,
)
from ..analysis.polynomial import INDEX
from ..analysis.structure import always_ends
from ..analysis.uniformity import Strides
from ..analysis.vectorizability import is_contiguous
from ..loops.loop_pass import LoopPass, on_each_loop
from ..loops.sinking import strips
from ..utils import remarks
from ..utils.building import before, owner_of, place, replace, scratch
from ..utils.marks import FALLBACK, TILED, TRIPS, is_finished, mark, mark_cold
from ..utils.naming import listing, spell
from ..utils.versioning import add_version

_STRIP = 32
"""How many rows are packed at a time. They fill several vectors."""

_MIN_ROWS = 8

_MAX_TERMS = 4096
"""The longest rows that are packed. A strip of them takes at most a megabyte."""

_MIN_USES = 4
"""The fewest sums along a row that make up for packing it."""


class _Reuse(NamedTuple):
    """The loads in a sum along `terms` that each iteration along `uses` makes again."""

    uses: Axis
    terms: Axis
    loads: list[Access]


@dataclass(frozen=True)
class PackReusedRows(LoopPass):
    """Transposes a strip of rows once, where many sums that keep their order read each."""

    name = "pack-reused-rows"

    def may_apply(self, function: Operation) -> bool:
        return any(any(_sums_in(loop)) for loop in transformable_loops(function))

    def transform(self, function: Operation) -> bool:
        return on_each_loop(function, _pack)


def _sums_in(rows: Operation) -> Iterator[tuple[Axis, Axis]]:
    """Yields each loop in a loop over rows that has results, with each sum of floats in it."""
    if not isinstance(rows, tir.ForOp) or {TILED, TRIPS} & rows.attributes.keys():
        return
    for middle in filter(is_transformable, statements_of(rows)):
        for inner in statements_of(middle) if middle.results and len(axes_of(middle)) == 1 else ():
            if isinstance(inner, scf.ForOp) and axes_of(inner) and not has_loops(inner):
                types = inner.result_types
                if types and all(is_scalar(x) and scalar_of(x).is_float for x in types):
                    yield axes_of(middle)[0], axes_of(inner)[0]


def _reuse_in(rows: tir.ForOp, uses: Axis, terms: Axis) -> _Reuse | None:
    """Describes a sum that reads rows again, if packing those leaves it nothing to gather."""
    if not (uses.is_fixed_in(rows) and terms.is_fixed_in(rows)) or uses.likely_trips < _MIN_USES:
        return None
    strides = Strides(rows.body.block, {rows.variable: 1})
    gathered = [
        x
        for x in accesses_in(terms.loop) or ()
        if not (strides.are_uniform(x.indices) or is_contiguous(x, strides))
    ]

    def is_a_row(access: Access) -> bool:
        inside = [x for x in access.op.operands if is_inside(x, rows)]
        is_plain = access.op.parent_op() is terms.loop and is_scalar(access.value.type)
        return is_plain and not access.writes and inside == [rows.variable, terms.variable]

    if not gathered or not all(map(is_a_row, gathered)):
        return None
    return None if is_written(gathered, accesses_in(rows) or ()) else _Reuse(uses, terms, gathered)


def _pack(rows: Operation) -> bool:
    """Packs the rows that a loop reuses, and returns whether there were any."""
    if not isinstance(rows, tir.ForOp):
        return False
    reuses = list(filter(None, (_reuse_in(rows, *axes) for axes in _sums_in(rows))))
    (axis,) = axes_of(rows)
    if not reuses or axis.likely_trips < _STRIP or must_be_pure(rows) or not is_independent(axis):
        return False
    if any(isinstance(op, tir.AssertOp) or not always_ends(op) for op in rows.walk()):
        return False  # The program may never come to a load that would be out of bounds.
    if any(map(is_finished, rows.walk())):
        return False  # That loop would still gather.
    names = [spell(x.op) for reuse in reuses for x in reuse.loads]
    remarks.applied(rows, "packed", f"{listing(names)} is transposed, {_STRIP} rows at a time")
    with before(rows):
        pays = reduce(and_, (_pays(axis, reuse) for reuse in reuses))
    mark(add_version(rows, pays), FALLBACK)
    with before(rows), strips(rows, _STRIP) as (first, count):
        for reuse in reuses:
            for access in reuse.loads:
                _pack_load(access, rows, reuse, first, count)
        rows.operands = values_of([first, first + count])
        rows.detach()
        place(rows)
    rows.properties["kind"] = StringAttr("vectorized")
    mark(rows, TILED)
    return True


def _pays(rows: Axis, reuse: _Reuse) -> Expr:
    """Emits a test that there are enough rows and uses, and that a strip has a fair size."""

    def has(axis: Axis, least: int, most: int = INDEX.high) -> Expr:
        begin, end = Expr(axis.begin), Expr(axis.end)
        return (begin < end) & (end - begin >= least) & (end - begin <= most)

    return has(rows, _MIN_ROWS) & has(reuse.uses, _MIN_USES) & has(reuse.terms, 1, _MAX_TERMS)


def _pack_load(access: Access, rows: tir.ForOp, reuse: _Reuse, first: Expr, count: Expr) -> None:
    """Emits a transposed copy of what a load reads in a strip of rows, and makes it read that."""
    begin, end = Expr(reuse.terms.begin), Expr(reuse.terms.end)
    length = end - begin
    packed = scratch(access.value.type, [length, _STRIP])
    with for_each(0, length) as term, for_each(0, count) as row:
        given = {rows.variable: first + row, reuse.terms.variable: begin + term}
        position = [given.get(i, Expr(i)) for i in access.indices]
        store(load(access.buffer, *position), packed, term, row)
    mark_cold(owner_of(term))
    with before(access.op):
        offsets = Expr(reuse.terms.variable) - begin, Expr(rows.variable) - first
        replace(access.op, [load(packed, *offsets)])
