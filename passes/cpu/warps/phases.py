"""The values of a launch that has been cut into phases, and how each reaches a later phase.

| A value that is | |
|---|---|
| the same for the whole group, by arithmetic alone | is computed once, between the phases |
| a view, or a few ops on ints | is computed again |
| anything else | is kept in a slot for each thread |
"""

from collections.abc import Container, Sequence

from xdsl.dialects import memref
from xdsl.ir import Block, Operation, SSAValue

from ....dialects import tir
from ....dialects.diagnostics import CompileError
from ....dialects.expr import Expr
from ....dialects.types import handle, is_scalar, is_value, scalar_of
from ...analysis.structure import is_arithmetic
from ...analysis.uniformity import Stride, Strides
from ...analysis.views import DERIVED
from ...analysis.warp_uniformity import WarpStrides
from ...utils.buffers import zeros
from ...utils.building import Index, after, before, owner_of, place
from ...utils.copying import free_values
from ...utils.launches import shuffle
from ...utils.slots import Slots

NAMING_MEMORY = (
    *DERIVED,
    memref.ExtractStridedMetaDataOp,
    memref.GetGlobalOp,
    tir.DeclBufferOp,
    tir.StringOp,
)
"""Ops that only name memory, and so can be repeated wherever their result is needed."""

TENSORS = (tir.StackMakeShapeOp, tir.StackMakeArrayOp)
"""Ops that fill one struct for all threads, and so must be repeated just before each use."""

_MAX_REPEATED = 24
"""Ops that are repeated to give one value."""


def is_storable(value: SSAValue) -> bool:
    return is_value(value.type) or value.type == handle


def cannot_differ(value: SSAValue) -> CompileError:
    message = f"the threads of a launch cannot each get a {value.type} of their own from this op"
    return CompileError.at(owner_of(Expr(value)), message)


class Common(Strides):
    """Gives the stride 0 to what can be computed once for a whole group, outside its phases."""

    def __init__(self, body: Block, ids: Sequence[SSAValue], cut: Container[Operation]):
        self._cut = cut
        super().__init__(body, dict.fromkeys(ids))

    def _visit_regions(self, op: Operation) -> bool:
        if op in self._cut:
            return super()._visit_regions(op)
        self._make_varying(op.results)
        return False

    def _stride_of(self, op: Operation) -> Stride:
        repeatable = is_arithmetic(op) or isinstance(op, NAMING_MEMORY)
        return 0 if repeatable and self.are_uniform(op.operands) else None


class Values:
    """Slots are allocated just before `start`, with `size` places each."""

    def __init__(self, strides: WarpStrides, start: Operation, size: Index):
        self.strides, self._start, self._size = strides, start, size
        self.common: dict[SSAValue, SSAValue] = {}
        self._homes: dict[SSAValue, tuple[SSAValue, Expr]] = {}
        self._slots: dict[SSAValue, Slots] = {}
        self._costs: dict[SSAValue, int] = {}

    def define(self, old: Operation, new: Operation, member: Expr) -> None:
        """Notes that a phase has run `new` in place of `old`."""
        cost = 1 + sum(self._costs.get(x, 0) for x in old.operands)
        for value, copy in zip(old.results, new.results, strict=True):
            self._homes[value] = copy, member
            on_ints = is_scalar(value.type) and not scalar_of(value.type).is_float
            cheap = is_arithmetic(old) and (on_ints or not is_storable(value))
            if isinstance(old, NAMING_MEMORY + TENSORS) or (cheap and cost <= _MAX_REPEATED):
                self._costs[value] = cost

    def is_repeated(self, value: SSAValue) -> bool:
        return value in self._costs

    def is_kept(self, value: SSAValue) -> bool:
        return value in self._homes or value in self._slots

    def slots(self, value: SSAValue) -> Slots:
        if value not in self._slots:
            if not is_storable(value):
                raise cannot_differ(value)
            with before(self._start):
                self._slots[value] = Slots(value.type, self._size, zeros)
            if value in self._homes:
                copy, member = self._homes[value]
                with after(owner_of(Expr(copy))):
                    self._slots[value][member] = Expr(copy)
        return self._slots[value]

    def identify(self, value: SSAValue, other: SSAValue) -> None:
        """Makes `value` whatever `other` last was."""
        self._slots[value] = self.slots(other)


class Phase:
    """What one thread sees of the values. In a phase that is `converged`, warps run whole."""

    def __init__(
        self, values: Values, ids: dict[SSAValue, SSAValue], member: Expr, converged: bool
    ):
        self._values, self._known, self.member, self._converged = values, ids, member, converged

    def __getitem__(self, value: SSAValue) -> Expr:
        values = self._values
        if value in self._known:
            return Expr(self._known[value])
        if values.is_repeated(value):
            self._copy(owner_of(Expr(value)))
        elif values.is_kept(value):
            uniform = values.strides[value] == 0
            self._known[value] = self.read(values.slots(value), uniform).value
        else:
            self._known[value] = values.common.get(value, value)
        return Expr(self._known[value])

    def read(self, slots: Slots, uniform: bool) -> Expr:
        """The thread's slot. A shuffle shows later passes that a warp agrees on it."""
        x = slots[self.member]
        agreed = uniform and self._converged and is_value(x.type)
        return shuffle(tir.WarpShuffleOp, x, 0) if agreed else x

    def assign(self, targets: Sequence[SSAValue], sources: Sequence[Expr]) -> None:
        for target, source in zip(targets, sources, strict=True):
            self._values.slots(target)[self.member] = source

    def run(self, op: Operation) -> None:
        self._values.define(op, self._copy(op), self.member)

    def _copy(self, op: Operation) -> Operation:
        copy = op.clone({x: self[x].value for x in free_values(op)})
        self._known.update(zip(op.results, place(copy), strict=True))
        return copy
