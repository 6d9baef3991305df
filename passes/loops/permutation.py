"""Finds perfect nests whose loops may run in any order, and emits their bodies under new loops."""

from collections.abc import Mapping, Sequence

from xdsl.ir import Operation, SSAValue

from ...dialects import tir
from ...dialects.expr import Expr
from ..analysis.dependence import is_independent
from ..analysis.nests import Axis, axes_of, is_transformable, statements_of
from ..analysis.structure import is_arithmetic
from ..utils.copying import Copier
from ..utils.marks import TILED, TRIPS


def perfect_nest(loop: Operation) -> list[Axis]:
    """Returns the axes of `loop` and of each `tir.for` that is all that the one before it runs.

    The bounds of all are fixed in `loop`. A loop that an earlier pass has made ends the nest.
    """
    nest: list[Axis] = []
    while isinstance(loop, tir.ForOp) and is_transformable(loop):
        (axis,) = axes_of(loop)
        if {TILED, TRIPS} & loop.attributes.keys() or (nest and not axis.is_fixed_in(nest[0].loop)):
            break
        nest.append(axis)
        inside = [op for op in statements_of(loop) if not is_arithmetic(op)]
        if len(inside) != 1:
            break
        (loop,) = inside
    return nest


def is_permutable(nest: Sequence[Axis]) -> bool:
    """Returns whether the iterations of a perfect nest may run in any order."""
    return all(map(is_independent, nest))


def emit_body(
    nest: Sequence[Axis], given: Mapping[SSAValue, Expr], leaving_out: Sequence[Operation] = ()
) -> None:
    """Emits the body of a perfect nest. Its counters are `given`, as are the results left out."""
    ops = (op for op in statements_of(nest[-1].loop) if op not in leaving_out)
    Copier(nest[0].loop, given).run(ops)
