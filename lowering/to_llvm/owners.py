"""Writes the reference counting that `passes/analysis/ownership.py` has planned for one function.

The owner of a buffer that control passes on lies in a stack slot, which LLVM turns into phi nodes.
So the conversions of loops and branches need know nothing of owners.
"""

from collections.abc import Callable, Sequence

from xdsl.ir import Block, Operation, SSAValue

from ...passes.analysis.flow import Variable
from ...passes.analysis.ownership import Ownership
from .frame import Frame
from .types import ptr


class Owners:
    """The owners of one function's buffers. `release` writes the code that drops a reference."""

    def __init__(self, frame: Frame, plan: Ownership, release: Callable[[SSAValue], None]):
        self._frame, self._plan, self._release_owner = frame, plan, release
        self._known: dict[SSAValue, SSAValue | None] = {}
        self._slots: dict[Variable, SSAValue] = {}

    def define(self, buffer: SSAValue, owner: SSAValue | None) -> None:
        """Sets the owner of an allocation, a parameter or a call's result. The stack has none."""
        self._known[buffer] = owner

    def passed_to(self, variables: Sequence[Variable]) -> list[SSAValue]:
        """Returns the owners that were last handed over to some variables."""
        return [self._frame.code.load(ptr, self._slot(variable)) for variable in variables]

    def _slot(self, variable: Variable) -> SSAValue:
        if variable not in self._slots:
            self._slots[variable] = self._frame.code.stack_slot(8)
        return self._slots[variable]

    def _owner_of(self, buffer: SSAValue) -> SSAValue | None:
        return self._known[buffer] if buffer in self._known else self.passed_to([buffer])[0]

    def hand_over(self, op: Operation, edge: int = 0) -> None:
        """Passes on the references of the buffers that go along one of an op's edges."""
        if not (handovers := self._plan.handovers.get(op)):
            return
        frame, (transfers, releases) = self._frame, handovers[edge]
        # All owners are read before any is written, since a loop may swap two buffers.
        owners = [None if x.source is None else self._owner_of(x.source) for x in transfers]
        for transfer, owner in zip(transfers, owners, strict=True):
            if owner is not None and not transfer.moves:
                frame.support("retain", None, owner)
        self._release(releases)
        for transfer, owner in zip(transfers, owners, strict=True):
            for target in transfer.targets:
                frame.code.store(frame.code.null() if owner is None else owner, self._slot(target))

    def release_dead(self, place: Operation | Block) -> None:
        """Releases the buffers that are dead after an op, or at the start of a block."""
        self._release(self._plan.releases.get(place, ()))

    def _release(self, buffers: Sequence[SSAValue]) -> None:
        for buffer in buffers:
            if (owner := self._owner_of(buffer)) is not None:
                self._release_owner(owner)
