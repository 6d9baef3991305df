"""Finds everything that one iteration of a loop may read or write, in the functions it calls too.

    for i: row = m[i];  scale(row)      touches m, through a view, in a frame of `scale`

Each access is traced to its *root*, the buffer from outside the loop that it is a view of. Buffers
that an iteration allocates for itself are left out, and so are constant tables.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from xdsl.dialects import memref, scf
from xdsl.dialects.builtin import ModuleOp
from xdsl.dialects.func import CallOp, FuncOp
from xdsl.ir import Block, BlockArgument, Operation, OpResult, SSAValue

from ....dialects import tir
from ....dialects.tir.control import yielded
from ....dialects.tir.launch import thread_tag
from ....dialects.traits import own_effects
from ....dialects.types import is_buffer, is_scalar
from ...analysis.accesses import access_of, atomic_of
from ...analysis.externs import C_MATH_SIGNATURES
from ...analysis.flow import sources_of
from ...analysis.globals import global_name, globals_of
from ...analysis.graphs import reachable
from ...analysis.kinds import ALLOCATIONS, is_atomic
from ...analysis.nests import body_of, is_inside, kind_of
from ...analysis.signatures import callee_of, callers_of, functions, written_values
from ...analysis.structure import BRANCHES, LOOPS
from ...analysis.views import VIEWS, root_of
from ...safety.disjoint import may_reach_any_memory
from ..obstacles import describe_effect

_MAX_CALL_DEPTH, _MAX_CALLS = 8, 256
"""The limits on following calls. Past them, a call may touch all of each buffer it is given."""

_HARMLESS = (
    *ALLOCATIONS,
    *VIEWS,
    memref.ExtractStridedMetaDataOp,
    tir.AssertOp,
    tir.ContextIdOp,
    tir.PrefetchOp,
)
"""The ops with effects that do not keep a loop from running in parallel."""


class MustRunInOrder(Exception):
    """Raised when a loop cannot run in parallel. The message gives the reason."""


def needs_its_thread(op: Operation) -> bool:
    """Returns whether an op keeps the loop around it from getting threads that it did not ask for.

    A pure C function may still have a static buffer, and a parallel loop has the threads already.
    """
    if isinstance(op, tir.CallPureExternOp):
        return op.callee.data not in C_MATH_SIGNATURES
    return isinstance(op, tir.ContextIdOp) or is_atomic(op) or kind_of(op) == "parallel"


class Program:
    """What the analysis of a loop needs to know of the module around it."""

    def __init__(self, module: ModuleOp):
        self._module = module
        self.functions = functions(module)
        self.variables = {name for name, x in globals_of(module).items() if not x.is_constant}
        """The globals that may be written."""

    @cached_property
    def opaque(self) -> set[str]:
        """The functions that may touch more than the buffers they are given."""
        if self.variables:
            return set(self.functions)
        return may_reach_any_memory(self.functions, callers_of(self._module))

    @cached_property
    def called_by_threads(self) -> set[Operation]:
        """The functions that run inside launches."""
        pending: list[Operation] = list(filter(thread_tag, self._module.walk()))
        found = set[Operation]()
        while pending:
            calls = (op for op in pending.pop().walk() if isinstance(op, CallOp))
            callees = {self.functions[callee_of(call)] for call in calls} - found
            found |= callees
            pending += callees
        return found

    @cached_property
    def tied_to_a_thread(self) -> set[str]:
        """The functions in which, or in whose callees, some op `needs_its_thread`."""
        tied = (name for name, x in self.functions.items() if any(map(needs_its_thread, x.walk())))
        return set(reachable(tied, callers_of(self._module)))

    @cached_property
    def written(self) -> set[SSAValue]:
        return written_values(self._module)


Frame = tuple[CallOp, ...]
"""The calls that lead from the loop to a function, outermost first."""


class Value(NamedTuple):
    """An SSA value in one frame. A function that is called twice has two frames."""

    ssa: SSAValue
    frame: Frame = ()

    def beside(self, other: SSAValue) -> "Value":
        """Returns another SSA value as it is in this value's frame."""
        return Value(other, self.frame)


class Scope(NamedTuple):
    """A block of a loop or a branch, in one frame."""

    block: Block
    frame: Frame


class Guard(NamedTuple):
    """A condition whose outcome is known, from a branch or from an assert."""

    cond: Value
    holds: bool


class Kind(Enum):
    """The way in which an access touches memory."""

    READ = auto()
    WRITE = auto()
    ATOMIC = auto()


@dataclass(frozen=True, eq=False)
class Touch:
    """One access that an iteration may make, traced to its root."""

    op: Operation
    frame: Frame
    kind: Kind
    root: SSAValue
    view: Value
    """The root, or the view of it that is indexed."""
    indices: Sequence[SSAValue] | None
    """The indices into the view, or None if any of its elements may be touched."""
    scopes: tuple[Scope, ...]
    """The blocks around the access inside the loop, outermost first."""
    guards: tuple[Guard, ...]
    """The conditions that are known wherever the access runs."""

    @property
    def writes(self) -> bool:
        return self.kind is not Kind.READ


class Footprint:
    """The accesses of one iteration of a loop, grouped by root.

    The constructor raises `MustRunInOrder` if the loop has an effect that is not a load, a store or
    an error.
    """

    def __init__(self, loop: Operation, program: Program, may_wrap: bool = False):
        self.loop, self.program = loop, program
        self.may_wrap = may_wrap
        """Whether arithmetic on `index` may wrap, as it may unless the program asks for threads."""
        self.touches: dict[SSAValue, list[Touch]] = {}
        """The accesses to each root, in program order."""
        self._frames: set[Frame] = set()
        self._visit(body_of(loop), (), (), ())
        self.written = [root for root in self.touches if any(x.writes for x in self.touches[root])]
        """The roots that the loop may write."""

    def is_outside(self, value: Value) -> bool:
        """Returns whether a value is defined outside the loop, and so is loop-invariant."""
        return not value.frame and not is_inside(value.ssa, self.loop)

    def callee(self, call: CallOp) -> FuncOp:
        return self.program.functions[callee_of(call)]

    def resolve(self, value: Value) -> Value:
        """Returns the value that a parameter, or the result of a followed call, stands for."""
        while True:
            ssa, frame = value
            if (
                frame
                and isinstance(ssa, BlockArgument)
                and isinstance(ssa.block.parent_op(), FuncOp)
            ):
                value = Value(frame[-1].operands[ssa.index], frame[:-1])
            elif isinstance(call := ssa.owner, CallOp) and (*frame, call) in self._frames:
                assert isinstance(ssa, OpResult)
                value = Value(yielded(self.callee(call).body.block)[ssa.index], (*frame, call))
            else:
                return value

    def base_of(self, buffer: Value) -> Value:
        """Returns the root of a memref, following parameters and results from frame to frame."""
        buffer = self.resolve(buffer)
        while (root := root_of(buffer.ssa)) is not buffer.ssa:
            buffer = self.resolve(buffer.beside(root))
        return buffer

    def _visit(
        self, block: Block, frame: Frame, scopes: tuple[Scope, ...], guards: tuple[Guard, ...]
    ) -> None:
        """Records the accesses in a block, and in the blocks and callees that it runs."""
        for op in list(block.ops)[:-1]:
            if isinstance(op, tir.AssertOp):
                guards = (*guards, Guard(Value(op.cond, frame), True))
            elif isinstance(op, LOOPS + BRANCHES) and not thread_tag(op):
                for inner, known in _blocks_with_guards(op, frame):
                    self._visit(inner, frame, (*scopes, Scope(inner, frame)), (*guards, *known))
            elif isinstance(op, CallOp) and self._may_follow(op, frame):
                self._frames.add((*frame, op))
                self._visit(self.callee(op).body.block, (*frame, op), scopes, guards)
            else:
                for kind, buffer, indices in self._accesses(op):
                    for view, is_exact in self._views(Value(buffer, frame)):
                        root, where = self.base_of(view).ssa, indices if is_exact else None
                        touch = Touch(op, frame, kind, root, view, where, scopes, guards)
                        self.touches.setdefault(root, []).append(touch)

    def _may_follow(self, call: CallOp, frame: Frame) -> bool:
        if len(frame) >= _MAX_CALL_DEPTH or len(self._frames) >= _MAX_CALLS:
            return False
        is_recursive = callee_of(call) in map(callee_of, frame)
        return len(self.callee(call).body.blocks) == 1 and not is_recursive

    def _accesses(
        self, op: Operation
    ) -> Iterator[tuple[Kind, SSAValue, Sequence[SSAValue] | None]]:
        """Yields the kind, the buffer and the indices of each access that one op makes."""
        if (access := access_of(op)) is not None:
            kind = Kind.WRITE if access.writes else Kind.READ
            yield kind, access.buffer, access.indices if is_scalar(access.value.type) else None
        elif (atomic := atomic_of(op)) is not None:
            yield Kind.ATOMIC, atomic.buffer, atomic.indices
        elif isinstance(op, memref.DeallocOp):
            yield Kind.WRITE, op.memref, None
        elif isinstance(op, CallOp) and callee_of(op) not in self.program.opaque:
            for argument, parameter in zip(op.operands, self.callee(op).args, strict=True):
                if is_buffer(argument.type):
                    yield Kind.READ, argument, None
                    if parameter in self.program.written:
                        yield Kind.WRITE, argument, None
        elif isinstance(op, memref.GetGlobalOp):
            if global_name(op) in self.program.variables:
                raise MustRunInOrder("it uses a global that may be written")
        elif op.regions or not (isinstance(op, _HARMLESS) or own_effects(op) == set()):
            raise MustRunInOrder(describe_effect(op))

    def _views(self, buffer: Value) -> Iterator[tuple[Value, bool]]:
        """Yields each view of a root that a memref may lie in, and whether it is that view."""
        pending, seen = [(buffer, True)], set[Value]()
        while pending:
            view, is_exact = pending.pop()
            if self.is_outside(base := self.base_of(view)):
                yield self.resolve(view), is_exact
            elif base not in seen:
                seen.add(base)
                pending += ((base.beside(x), False) for x in _sources(base.ssa))


def _sources(buffer: SSAValue) -> list[SSAValue]:
    """Returns the memrefs whose memory a memref that is made inside the loop may share."""
    if isinstance(buffer.owner, (*ALLOCATIONS, memref.GetGlobalOp)):
        return []
    if isinstance(buffer.owner, CallOp):
        return [x for x in buffer.owner.operands if is_buffer(x.type)]
    if merged := sources_of(buffer):
        return merged
    raise MustRunInOrder("it uses a buffer of unknown origin")


def _blocks_with_guards(op: Operation, frame: Frame) -> Iterator[tuple[Block, list[Guard]]]:
    """Yields each block of a loop or a branch, with what is known on entering it."""
    for position, region in enumerate(op.regions):
        guards: list[Guard] = []
        if isinstance(op, BRANCHES):
            guards.append(Guard(Value(op.operands[0], frame), position == 0))
        elif isinstance(op, scf.WhileOp) and region is op.after_region:
            guards.append(Guard(Value(yielded(op.before_region.block)[0], frame), True))
        yield from ((block, guards) for block in region.blocks)
