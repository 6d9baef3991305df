"""Recognises the int sums that a loop carries, so that their results can be bounded."""

from typing import NamedTuple

from xdsl.dialects import scf
from xdsl.ir import Operation, SSAValue

from ....dialects import tir
from ....dialects.tir.control import yielded
from ..flow import sources_of
from ..structure import BRANCHES


class Update(NamedTuple):
    """An op that adds a term to a running sum, or subtracts one from it."""

    op: tir.AddOp | tir.SubOp
    term: SSAValue
    inner: tuple[scf.ForOp, ...] = ()
    """The loops that repeat the op within one iteration. Their bounds are the same in each."""

    @property
    def sign(self) -> int:
        return 1 if isinstance(self.op, tir.AddOp) else -1


def updates_of(loop: scf.ForOp, position: int) -> list[Update] | None:
    """Returns all that an iteration may add to a carried value, or None if it does more."""
    block = loop.body.block
    sums: dict[SSAValue, list[Update]] = {block.args[position + 1]: []}
    for op in block.walk(region_first=True):
        for result in op.results:
            if (updates := _leading_to(result, op, sums)) is not None:
                sums[result] = updates
    updates = sums.get(yielded(block)[position])
    bounds = (x for update in updates or () for y in update.inner for x in (y.lb, y.ub))
    return None if any(loop.is_ancestor(x.owner) for x in bounds) else updates


def _leading_to(
    result: SSAValue, op: Operation, sums: dict[SSAValue, list[Update]]
) -> list[Update] | None:
    """Returns the updates by which `result` comes from the running sum, or None if it does not."""
    if isinstance(op, tir.AddOp | tir.SubOp):
        if op.a in sums and op.b not in sums:
            return [*sums[op.a], Update(op, op.b)]
        if op.b in sums and op.a not in sums and isinstance(op, tir.AddOp):
            return [*sums[op.b], Update(op, op.a)]
        return None
    if isinstance(op, scf.ForOp):
        position = op.results.index(result)
        if op.iter_args[position] not in sums or (inside := updates_of(op, position)) is None:
            return None
        repeated = (update._replace(inner=(op, *update.inner)) for update in inside)
        return [*sums[op.iter_args[position]], *repeated]
    if not isinstance(op, (tir.SelectOp, *BRANCHES)):
        return None
    sources = sources_of(result)
    if not all(source in sums for source in sources):
        return None
    return list(dict.fromkeys(update for source in sources for update in sums[source]))
