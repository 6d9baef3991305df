"""Carries values from one phase of a launch to a later one, after `fission` has split it.

| A value that is | Reaches a later phase by |
|---|---|
| Uniform across the group, and made by arithmetic alone | Being computed once, between the phases |
| A view, or the result of a few ops on ints | Rematerialisation: it is computed again |
| Anything else | Scalar expansion: it is stored in a *slot* for each thread |
"""

from collections.abc import Container, Sequence

from xdsl.dialects import memref
from xdsl.ir import Block, Operation, SSAValue

from ....dialects import tir
from ....dialects.builder import Index
from ....dialects.diagnostics import CompileError
from ....dialects.expr import Expr
from ....dialects.types import handle, is_scalar, is_value, scalar_of
from ...analysis.structure import is_arithmetic
from ...analysis.uniformity import Stride, Strides
from ...analysis.views import DERIVED
from ...analysis.warp_uniformity import WarpStrides
from ...utils.buffers import zeros
from ...utils.building import after, before, owner_of, place
from ...utils.copying import free_values
from ...utils.launches import shuffle
from ...utils.slots import Slots

MEMORY_NAMING_OPS = (
    *DERIVED,
    memref.ExtractStridedMetaDataOp,
    memref.GetGlobalOp,
    tir.DeclBufferOp,
    tir.StringOp,
)
"""The ops that only name memory, and so can be repeated wherever their result is needed."""

TENSOR_STRUCT_OPS = (tir.StackMakeShapeOp, tir.StackMakeArrayOp)
"""The ops that fill one struct for all threads, and so must be repeated just before each use."""

_MAX_REMATERIALISED_OPS = 24
"""The most ops of arithmetic that a phase repeats to compute one value again."""


def is_storable(value: SSAValue) -> bool:
    """Returns whether a value can be kept in a slot, which a view cannot."""
    return is_value(value.type) or value.type == handle


def cannot_differ_error(value: SSAValue) -> CompileError:
    """Returns the error for a value that differs between threads but cannot be stored for each."""
    message = f"the threads of a launch cannot each get a {value.type} of their own from this op"
    return CompileError.at(owner_of(Expr(value)), message)


class GroupUniformity(Strides):
    """Finds the values that can be computed once for a whole group, and gives them the stride 0."""

    def __init__(self, body: Block, ids: Sequence[SSAValue], around_barriers: Container[Operation]):
        self._around_barriers = around_barriers
        super().__init__(body, dict.fromkeys(ids))

    def _visit_regions(self, op: Operation) -> bool:
        if op in self._around_barriers:
            return super()._visit_regions(op)
        self._make_varying(op.results)
        return False

    def _stride_of(self, op: Operation) -> Stride:
        repeatable = is_arithmetic(op) or isinstance(op, MEMORY_NAMING_OPS)
        return 0 if repeatable and self.are_uniform(op.operands) else None


class PhaseValues:
    """Records how each value of the original launch is made available to later phases.

    Slots are allocated just before the op `start`, with room for `size` threads.
    """

    def __init__(self, strides: WarpStrides, start: Operation, size: Index):
        self.strides, self._start, self._size = strides, start, size
        self.uniform_copies: dict[SSAValue, SSAValue] = {}
        """The copy, outside the phases, of each value that is uniform across the group."""
        self._definitions: dict[SSAValue, tuple[SSAValue, Expr]] = {}
        """The copy of each value that a phase computed, and the thread's number in that phase."""
        self._slots: dict[SSAValue, Slots] = {}
        self._costs: dict[SSAValue, int] = {}
        """The number of ops that it takes to compute each rematerialised value."""

    def define(self, old: Operation, new: Operation, member: Expr) -> None:
        """Records that a phase has run `new` in place of `old`."""
        cost = 1 + sum(self._costs.get(x, 0) for x in old.operands)
        for value, copy in zip(old.results, new.results, strict=True):
            self._definitions[value] = copy, member
            on_ints = is_scalar(value.type) and not scalar_of(value.type).is_float
            cheap = is_arithmetic(old) and (on_ints or not is_storable(value))
            names_memory = isinstance(old, MEMORY_NAMING_OPS + TENSOR_STRUCT_OPS)
            if names_memory or (cheap and cost <= _MAX_REMATERIALISED_OPS):
                self._costs[value] = cost

    def is_rematerialised(self, value: SSAValue) -> bool:
        """Returns whether a later phase computes the value again."""
        return value in self._costs

    def is_in_slots(self, value: SSAValue) -> bool:
        """Returns whether a later phase can load the value from its slots."""
        return value in self._definitions or value in self._slots

    def slots(self, value: SSAValue) -> Slots:
        """Returns the slots of a value.

        The first call allocates them and stores the value where it was computed, so a value that no
        later phase needs is never stored.
        """
        if value not in self._slots:
            if not is_storable(value):
                raise cannot_differ_error(value)
            with before(self._start):
                self._slots[value] = Slots(value.type, self._size, zeros)
            if value in self._definitions:
                copy, member = self._definitions[value]
                with after(owner_of(Expr(copy))):
                    self._slots[value][member] = Expr(copy)
        return self._slots[value]

    def share_slots(self, value: SSAValue, other: SSAValue) -> None:
        """Makes `value` use the slots of `other`, so that it reads what was last stored there."""
        self._slots[value] = self.slots(other)


class Phase:
    """Emits one phase, and maps each value of the original launch to the running thread's copy.

    In a `converged` phase, either all the threads of a warp run or none does.
    """

    def __init__(
        self, values: PhaseValues, ids: dict[SSAValue, SSAValue], member: Expr, converged: bool
    ):
        self._values, self._known, self._converged = values, ids, converged
        self.member = member
        """The number of the running thread within its group."""

    def __getitem__(self, value: SSAValue) -> Expr:
        values = self._values
        if value in self._known:
            return Expr(self._known[value])
        if values.is_rematerialised(value):
            self._copy(owner_of(Expr(value)))
        elif values.is_in_slots(value):
            uniform = values.strides[value] == 0
            self._known[value] = self.read(values.slots(value), uniform).value
        else:
            self._known[value] = values.uniform_copies.get(value, value)
        return Expr(self._known[value])

    def read(self, slots: Slots, uniform: bool) -> Expr:
        """Loads the thread's slot. A shuffle tells later passes if it is `uniform` in a warp."""
        x = slots[self.member]
        agreed = uniform and self._converged and is_value(x.type)
        return shuffle(tir.WarpShuffleOp, x, 0) if agreed else x

    def assign(self, targets: Sequence[SSAValue], sources: Sequence[Expr]) -> None:
        """Stores each source in the thread's slot for the corresponding target."""
        for target, source in zip(targets, sources, strict=True):
            self._values.slots(target)[self.member] = source

    def run(self, op: Operation) -> None:
        """Emits a copy of `op` in this phase, and makes its results available to later ones."""
        self._values.define(op, self._copy(op), self.member)

    def _copy(self, op: Operation) -> Operation:
        copy = op.clone({x: self[x].value for x in free_values(op)})
        self._known.update(zip(op.results, place(copy), strict=True))
        return copy
