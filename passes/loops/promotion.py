"""Scalar promotion: keeps in a variable an element that a loop updates in every iteration.

    for k: y[i] += x[i, k]   =>   s = y[i];  for k: s += x[i, k];  y[i] = s

Nothing else in the loop may touch that element. An empty loop touches no element, so unless the
element has just been accessed anyway, the new code stands in a test of the range.
"""

import itertools
from functools import partial

from xdsl.ir import Operation

from ...dialects import tir
from ...dialects.builder import exprs, load, loop, store, when
from ...dialects.expr import Expr
from ...dialects.types import is_scalar
from ..analysis.accesses import Access, access_of
from ..analysis.aliasing import Overlap, overlap
from ..analysis.instances import Instances, is_in_a_triangle
from ..analysis.nests import accesses_in, axes_of, is_inside, kind_of, ops_before, statements_of
from ..analysis.structure import is_arithmetic
from ..utils.building import before, place, replace
from ..utils.copying import Copier
from ..utils.marks import TILED, TRIPS


def promote(op: Operation) -> bool:
    """Promotes an element that the loop `op` updates, and returns whether there was one."""
    if not isinstance(op, tir.ForOp) or kind_of(op) or {TILED, TRIPS} & op.attributes.keys():
        return False
    if (update := _updated_element(op)) is None:
        return False
    read, write = update
    if not _was_just_accessed(read, op):
        if any(isinstance(x, tir.AssertOp) for x in ops_before(read.op)):
            return False  # It may be what keeps the element in bounds.
        _skip_if_empty(op)

    def iteration(k: Expr, running: Expr) -> list[Expr]:
        copier = Copier(op, {op.variable: k, read.value: running})
        copier.run(x for x in statements_of(op) if x not in (read.op, write.op))
        return [copier[write.value]]

    with before(op):
        position = exprs(read.indices)
        (total,) = loop(Expr(op.begin), Expr(op.end), 1, [load(read.buffer, *position)], iteration)
        store(total, write.buffer, *position)
    replace(op)
    return True


def _was_just_accessed(element: Access, loop: Operation) -> bool:
    """Returns whether one of the few ops before the loop accesses the element, without a mask."""
    for op in itertools.islice(ops_before(loop), 16):
        access = access_of(op)
        if access is None or access.mask is not None:
            continue
        if (access.buffer, *access.indices) == (element.buffer, *element.indices):
            return True
    return False


def _updated_element(op: tir.ForOp) -> tuple[Access, Access] | None:
    """Returns the load and the store of a loop-invariant element that nothing else touches."""
    accesses = accesses_in(op) or []
    for write in (x for x in accesses if x.writes and x.op.parent_op() is op):
        if any(is_inside(x, op) for x in write.op.operands[1:]) or not is_scalar(write.value.type):
            continue
        sharing = [x for x in accesses if overlap(x.buffer, write.buffer) is not Overlap.NONE]
        if len(sharing) > 2 and is_in_a_triangle(write.op):
            sharing = list(filter(partial(Instances(op).may_meet, write), sharing))
        match sharing:
            case [read, last] if last.op is write.op and read.op.parent_op() is op:
                same = not read.writes and read.op.operands[:] == write.op.operands[1:]
                if same and read.value.type == write.value.type:
                    return read, write
            case _:
                pass
    return None


def _skip_if_empty(op: tir.ForOp) -> None:
    """Puts a loop under a test that it has iterations.

    The test also goes around any outer loops that do nothing but run this one.
    """
    (axis,), outermost = axes_of(op), op
    while isinstance(parent := outermost.parent_op(), tir.ForOp) and axis.is_fixed_in(parent):
        others = [x for x in statements_of(parent) if x is not outermost]
        if parent.thread is not None or not all(map(is_arithmetic, others)):
            break
        outermost = parent
    with before(outermost), when(Expr(op.begin) < Expr(op.end)):
        outermost.detach()
        place(outermost)
