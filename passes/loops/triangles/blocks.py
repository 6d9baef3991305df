"""What the passes on triangles share: which nests they take, and how they cut one into blocks."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from xdsl.ir import Operation, SSAValue

from ....dialects import tir
from ....dialects.expr import Expr
from ...analysis.dependence import is_written
from ...analysis.indices import Indices
from ...analysis.kinds import is_load
from ...analysis.nests import accesses_in, axes_of, body_of, is_inside, kind_of, must_be_pure
from ...utils.building import before, place
from ...utils.copying import inputs_of
from ...utils.marks import TILED, TRIPS, mark
from ..sinking import strips

BLOCK = 16
"""The length of a block. A longer one makes a wider product, but leaves more work outside it."""


def ends_at(inner: Operation, outer: Operation) -> bool:
    """Returns whether a loop has one range, whose end grows in step with the counter of `outer`."""
    if len(axes_of(inner)) != 1 or not isinstance(outer, tir.ForOp):
        return False
    (axis,) = axes_of(inner)
    if is_inside(axis.begin, outer) or not is_inside(axis.end, outer):
        return False
    indices = Indices()
    return not indices.varies_in(indices[axis.end] - indices[outer.variable], outer)


def has_factors_along(sum: Operation, *loops: tir.ForOp) -> bool:
    """Returns whether each of some loops has a factor of the sum, and no two of them share one."""
    outermost = next(x for x in loops if all(map(x.is_ancestor, loops)))
    counters = {x.variable for x in loops}
    loads = (inputs_of(op.results[0], outermost) for op in sum.walk() if is_load(op))
    used = [counters & inputs for inputs in loads if body_of(sum).args[0] in inputs]
    return all(len(x) <= 1 for x in used) and counters <= set[SSAValue]().union(*used)


def reads_its_results(sum: Operation, nest: Operation) -> bool:
    """Returns whether a sum reads what its nest writes. If not, it can be tiled as it stands."""
    counter, reads = body_of(sum).args[0], accesses_in(sum) or ()
    factors = (x for x in reads if not x.writes and counter in inputs_of(x.value, sum))
    return is_written(factors, accesses_in(nest) or ())


def is_plain_nest(loop: tir.ForOp) -> bool:
    """Returns whether a nest is long and serial, and only computes, loads and stores."""
    if {TILED, TRIPS} & loop.attributes.keys() or axes_of(loop)[0].likely_trips < 3 * BLOCK:
        return False
    if any(isinstance(op, tir.AssertOp) or kind_of(op) == "parallel" for op in loop.walk()):
        return False
    return accesses_in(loop) is not None and not must_be_pure(loop)


@contextmanager
def in_blocks(loop: tir.ForOp) -> Iterator[tuple[Expr, Expr, Callable[[], None]]]:
    """Emits a loop over the blocks of `loop`.

    Provides a block's first iteration, its length, and a function that moves `loop` to the
    insertion point, to run just that block.
    """
    with before(loop), strips(loop, BLOCK) as (first, count):

        def run_block() -> None:
            loop.operands = [first.value, (first + count).value]
            mark(loop, TRIPS, BLOCK)
            loop.detach()
            place(loop)

        yield first, count, run_block
