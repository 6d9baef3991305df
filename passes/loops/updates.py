"""Finds whether the updates of a loop-carried value make a reduction.

s += x[i]                   a sum
if x[i] > m: m = x[i]       a max
s += x[i];  y[i] = s        no reduction, since the running value has another use
"""

from collections.abc import Iterable

from xdsl.dialects import scf
from xdsl.ir import Operation, SSAValue

from ...dialects import tir
from ...dialects.tir.control import yielded
from ...dialects.types import scalar_of
from ..analysis.structure import BRANCHES, blocks_of
from ..utils.copying import free_values

_KINDS = {tir.AddOp: "sum", tir.SubOp: "sum", tir.MaxOp: "max", tir.MinOp: "min"}
_ABOVE, _BELOW = (tir.GtOp, tir.GeOp), (tir.LtOp, tir.LeOp)


class Updates:
    """Follows a loop's carried value through the ops that combine it with other values."""

    def __init__(self, loop: scf.ForOp, position: int = 0):
        self.compares = False
        """Whether any update is a comparison and a `select`."""
        carried, ops = loop.body.block.args[1 + position], list(loop.body.walk(region_first=True))
        self._kinds: set[str] = set()
        self._explained: set[Operation] = set()
        """The ops that are known to be part of an update."""
        self._dependent: set[SSAValue] = {carried}
        """The values that depend on the carried one."""
        self._counts: dict[SSAValue, int | None] = {carried: 0}
        for op in ops:
            if not self._dependent.isdisjoint(free_values(op)):
                self._dependent.update(op.results)
        self.most_at_once = self._count(yielded(loop.body.block)[position])
        """The most updates that one iteration may run."""
        users = (op for op in ops[:-1] if not self._dependent.isdisjoint(op.operands))
        sound = self.most_at_once and len(self._kinds) == 1 and self._explained.issuperset(users)
        self.kind = min(self._kinds) if sound else None
        """The kind of reduction that the updates make, or None if they make none."""

    def _count(self, value: SSAValue) -> int | None:
        """Returns the most updates between the carried value and `value`.

        Returns None if anything but updates lies between them.
        """
        if value not in self._counts:
            self._counts[value] = self._count_through(value.owner)
        return self._counts[value]

    def _most_updates(self, values: Iterable[SSAValue], more: int = 0) -> int | None:
        counts = list(map(self._count, values))
        return None if None in counts else more + max(count or 0 for count in counts)

    def _count_through(self, op: object) -> int | None:
        if not isinstance(op, Operation) or len(op.results) != 1:
            return None
        self._explained.add(op)
        running = [x for x in op.operands if x in self._dependent]
        if type(op) in _KINDS and len(running) == 1:
            self._kinds.add(_KINDS[type(op)])
            subtracted = isinstance(op, tir.SubOp) and running[0] is op.b
            return None if subtracted else self._most_updates(running, 1)
        if isinstance(op, tir.SelectOp) and op.cond in self._dependent:
            extreme = len(running) == 2 and self._keeps_extreme(op, running[1])
            return self._most_updates(running[1:], 1) if extreme else None
        if isinstance(op, tir.SelectOp):
            return self._most_updates([op.a, op.b])
        if isinstance(op, BRANCHES) and not running:
            self._explained.update(filter(None, (block.last_op for block in blocks_of(op))))
            return self._most_updates(yielded(block)[0] for block in blocks_of(op))
        return None

    def _keeps_extreme(self, op: tir.SelectOp, running: SSAValue) -> bool:
        """Returns whether a `select` keeps the larger or the smaller value, and records which."""
        test = op.cond.owner
        if not isinstance(test, _ABOVE + _BELOW) or {test.a, test.b} != {op.a, op.b}:
            return False
        self._explained.add(test)
        self._kinds.add("max" if isinstance(test, _ABOVE) == (test.a is op.a) else "min")
        self.compares = True
        # A NaN must lose, or it would wipe out what came before it.
        return not (scalar_of(running.type).is_float and running is op.a)
