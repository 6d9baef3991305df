"""Writes the reference counting that `passes/analysis/ownership.py` has planned for one function.

The owner of a buffer that control passes on lies in a stack slot, which LLVM turns into phi nodes.
So the conversions of loops and branches need know nothing of owners.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from xdsl.ir import Block, Operation, SSAValue

from ...passes.analysis.buffer_flow import Variable
from .types import ptr

if TYPE_CHECKING:
    from .context import FunctionContext


class Owners:
    def __init__(self, cx: "FunctionContext"):
        self._cx, self._plan = cx, cx.module.ownership
        self._known: dict[SSAValue, SSAValue | None] = {}
        self._slots: dict[Variable, SSAValue] = {}

    def define(self, buffer: SSAValue, owner: SSAValue | None) -> None:
        """Sets the owner of an allocation, a parameter or a call's result. The stack has none."""
        self._known[buffer] = owner

    def passed_to(self, variables: Sequence[Variable]) -> list[SSAValue]:
        """The owners that were last handed over to some variables."""
        return [self._cx.code.load(ptr, self._slot(variable)) for variable in variables]

    def _slot(self, variable: Variable) -> SSAValue:
        if variable not in self._slots:
            self._slots[variable] = self._cx.code.stack_slot(8)
        return self._slots[variable]

    def _owner_of(self, buffer: SSAValue) -> SSAValue | None:
        return self._known[buffer] if buffer in self._known else self.passed_to([buffer])[0]

    def hand_over(self, op: Operation, edge: int = 0) -> None:
        """Passes on the references of the buffers that go along one of an op's edges."""
        if not (handovers := self._plan.handovers.get(op)):
            return
        cx, (transfers, releases) = self._cx, handovers[edge]
        # All owners are read before any is written, since a loop may swap two buffers.
        owners = [None if x.source is None else self._owner_of(x.source) for x in transfers]
        for transfer, owner in zip(transfers, owners, strict=True):
            if owner is not None and not transfer.moves:
                cx.support("retain", None, owner)
        self._release(releases)
        for transfer, owner in zip(transfers, owners, strict=True):
            for target in transfer.targets:
                cx.code.store(cx.code.null() if owner is None else owner, self._slot(target))

    def release_dead(self, place: Operation | Block) -> None:
        """Releases the buffers that are dead after an op, or at the start of a block."""
        self._release(self._plan.releases.get(place, ()))

    def _release(self, buffers: Sequence[SSAValue]) -> None:
        for buffer in buffers:
            if (owner := self._owner_of(buffer)) is not None:
                self._cx.module.host.release(self._cx, owner)
