"""Loop fission at barriers: splits a launch into *phases*, each of which is a launch of its own.

    launch t:                          for k in 0..n:
      for k in 0..n:             =>      launch t: a(k, t)
        a(k, t);  sync;  b(k, t)         launch t: b(k, t)

A loop or a branch around a barrier is moved outside the phases, and runs once for the whole group
of threads. If it is divergent, each thread keeps a flag that says whether it is running, and the
group goes on while any flag is set. A barrier then raises unless all of them are set, so a
divergent barrier is an error and never a hang.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import ClassVar

from xdsl.dialects import scf
from xdsl.dialects.builtin import i1, i64
from xdsl.ir import Block, Operation, SSAValue
from xdsl.rewriter import Rewriter

from ....dialects import tir
from ....dialects.builder import (
    Index,
    as_expr,
    branch,
    loop,
    reduce,
    repeat_while,
    values_of,
    when,
    while_loop,
)
from ....dialects.diagnostics import CompileError
from ....dialects.expr import Expr, const, emit_assert, relocating, select
from ....dialects.tir.control import yielded
from ....dialects.types import index, ui8, ui64
from ...analysis.structure import blocks_of
from ...utils.buffers import zeros
from ...utils.building import before, inline, owner_of, place, replace
from ...utils.launches import scope_of
from ...utils.reducing import COMBINERS, accumulator_type, carry_through, identity
from ...utils.slots import Slots
from .flattening import FlatLaunch
from .phases import GroupUniformity, Phase, PhaseValues


class Group(ABC):
    """The threads that meet at one kind of barrier: those of a block, or those of the grid."""

    scope: ClassVar[str]
    """The scope of the barriers at which the group meets."""

    @abstractmethod
    def size(self) -> Index:
        """Returns the number of threads in the group."""

    @abstractmethod
    def launch(self) -> AbstractContextManager[Sequence[Expr]]:
        """Emits a launch of the group around the `with` block, and yields its loop variables."""

    @abstractmethod
    def member(self, ids: Sequence[Expr]) -> Expr:
        """Returns a thread's number in the group, given the variables that `launch` yielded."""

    @abstractmethod
    def report_absence(self, absent: Expr, waiting: Expr) -> None:
        """Emits the error that thread `absent` misses the barrier at which `waiting` waits."""


def split_at_barriers(launch: FlatLaunch, group: Group) -> None:
    """Replaces a launch with its phases, which end at the barriers of `group`."""
    for op in _ops_around_barriers(launch, group.scope):
        if isinstance(op, tir.ReduceOp):
            _expand_reduction(op)
        elif not isinstance(op, scf.IfOp | scf.ForOp | scf.WhileOp | tir.ForOp):
            raise CompileError.at(op, "a barrier cannot stand inside this op")
    with before(launch.root), when(launch.blocks > 0):
        _Fission(launch, group).run(launch.body, [])
    Rewriter.erase_op(launch.root)


def _ops_around_barriers(launch: FlatLaunch, scope: str) -> dict[Operation, None]:
    """Returns, as an ordered set, the ops of a launch's body that enclose a barrier of `scope`."""
    found: dict[Operation, None] = {}
    for op in launch.body.walk():
        if scope_of(op) != scope:
            continue
        parent = op.parent_op()
        while parent is not None and parent is not launch.loops[-1] and parent not in found:
            found[parent] = None
            parent = parent.parent_op()
    return found


def _expand_reduction(op: tir.ReduceOp) -> None:
    """Rewrites a reduction as loops that carry its total, which fission can split."""
    kind, wide = op.kind.data, accumulator_type(op.result.type)

    def add(counters: Sequence[Expr], total: Expr) -> list[Expr]:
        return [COMBINERS[kind](total, inline(op.body.block, counters)[0].cast(wide))]

    with before(op):
        ranges = [(Expr(begin), Expr(end)) for _, begin, end in op.ranges()]
        (total,) = carry_through(ranges, [identity(kind, wide)], add)
        replace(op, [total.cast(op.result.type)])


Step = Callable[[Phase], None]
"""A function that emits a part of a phase."""


class _Fission:
    """Emits the phases of one launch.

    Each op is queued as a step. A barrier, or the edge of a region that holds one, emits the queued
    steps as a phase.
    """

    def __init__(self, launch: FlatLaunch, group: Group):
        self._group, self._ids = group, [loop.variable for loop in launch.loops]
        self._around_barriers = _ops_around_barriers(launch, group.scope)
        self._uniformity = GroupUniformity(launch.body, self._ids, self._around_barriers)
        self._size = group.size()
        self._values = PhaseValues(launch.strides(), owner_of(const(0, index)), self._size)
        self._steps: list[Step] = []
        """The steps that are queued for the next phase."""
        self._running: Slots | None = None
        """A flag for each thread that says whether it runs the current code, or None if all do."""
        self._converged = True
        """Whether the threads of each warp have the same flag in `_running`."""

    def run(self, block: Block, targets: Sequence[SSAValue], *final_steps: Step) -> list[Expr]:
        """Emits a block, assigns what it yields to `targets`, and returns the uniform values."""
        for op in list(block.ops)[:-1]:
            with relocating(op.location):
                self._add_op(op)
        sources = yielded(block)[len(yielded(block)) - len(targets) :]
        return self._end_phase_assigning(sources, targets, *final_steps)

    def _add_op(self, op: Operation) -> None:
        """Ends the phase at a barrier, emits a uniform op at once, or queues any other op."""
        if scope_of(op) == self._group.scope:
            self._end_phase()
            self._require_all_running()
        elif op in self._around_barriers:
            self._split_control_flow(op)
        elif op.results and self._uniformity.are_uniform(op.results):
            place(op.clone(self._values.uniform_copies))
        else:
            self._steps.append(lambda phase: phase.run(op))

    def _split_control_flow(self, op: Operation) -> None:
        """Emits a loop or a branch that holds a barrier, with phases inside it."""
        if isinstance(op, scf.WhileOp):
            self._while(op)
        elif isinstance(op, scf.IfOp):
            if self._uniformity.diverges(op):
                self._divergent_if(op)
            else:
                self._uniform_if(op)
        elif isinstance(op, tir.ForOp | scf.ForOp):
            if self._uniformity.diverges(op):
                self._divergent_for(op)
            else:
                self._uniform_for(op)

    def _end_phase(self) -> None:
        """Emits the queued steps as one launch, in which only the running threads take part."""
        steps, self._steps = self._steps, []
        if not steps:
            return
        with self._group.launch() as ids, ExitStack() as guard:
            known = dict(zip(self._ids, values_of(ids), strict=True))
            phase = Phase(self._values, known, self._group.member(ids), self._converged)
            if self._running is not None:
                guard.enter_context(when(phase.read(self._running, uniform=True)))
            for step in steps:
                step(phase)

    def _end_phase_assigning(
        self, sources: Sequence[SSAValue], targets: Sequence[SSAValue], *final_steps: Step
    ) -> list[Expr]:
        """Ends the phase with a parallel assignment of `sources` to `targets`.

        Each thread reads its sources, runs `final_steps`, and stores to the slots of the targets
        that vary. The sources of the uniform targets are returned, for the caller to pass on as SSA
        values.
        """
        pairs = list(zip(sources, targets, strict=True))
        varying = {target: source for source, target in pairs if self._uniformity[target] != 0}

        def assign(phase: Phase) -> None:
            values = [phase[source] for source in varying.values()]
            for step in final_steps:
                step(phase)
            phase.assign(list(varying), values)

        if varying or final_steps:
            self._steps.append(assign)
        self._end_phase()
        return [self._uniform_copy(source) for source, target in pairs if target not in varying]

    def _uniform_copy(self, value: SSAValue) -> Expr:
        """Returns the copy of a uniform value that is visible between the phases."""
        return Expr(self._values.uniform_copies.get(value, value))

    def _only_uniform(self, values: Sequence[SSAValue]) -> list[SSAValue]:
        return [value for value in values if self._uniformity[value] == 0]

    def _bind_uniform(self, values: Sequence[SSAValue], new: Sequence[Expr]) -> None:
        """Records `new` as the copies of those of `values` that are uniform."""
        self._values.uniform_copies.update(
            zip(self._only_uniform(values), values_of(new), strict=True)
        )

    def _share_slots(self, values: Sequence[SSAValue], others: Sequence[SSAValue]) -> None:
        """Makes each of `values` that varies use the slots of its counterpart in `others`."""
        for value, other in zip(values, others, strict=True):
            if self._uniformity[value] != 0:
                self._values.share_slots(value, other)

    def _new_flags(self) -> Slots:
        return Slots(i1, self._size, zeros)

    def _any_set(self, flags: Slots) -> Expr:
        return reduce("max", (0, self._size), lambda i: flags[i].cast(ui8)) != 0

    def _require_all_running(self) -> None:
        """Emits a check that every thread of the group has reached the current barrier."""
        if (flags := self._running) is None:
            return

        def first(running: bool) -> Expr:
            def term(i: Expr) -> list[Expr]:
                return [select(flags[i] == running, i, as_expr(self._size))]

            return reduce("min", (0, self._size), term)

        with when(reduce("min", (0, self._size), lambda i: flags[i].cast(ui8)) == 0):
            self._group.report_absence(first(running=False), first(running=True))

    @contextmanager
    def _restricted_to(self, flags: Slots | None, op: Operation) -> Iterator[None]:
        """Restricts the phases emitted inside to the threads whose flag is set, if there are flags.

        The flags select the threads that take one path through `op`.
        """
        outer = self._running, self._converged
        if flags is not None:
            self._running = flags
            self._converged &= not self._values.strides.diverges(op)
        yield
        self._running, self._converged = outer

    def _uniform_if(self, op: scf.IfOp) -> None:
        """Emits a branch that the whole group takes in the same way."""

        def arm(position: int) -> list[Expr]:
            region = op.regions[position]
            return self.run(region.block, op.results) if region.blocks else []

        self._end_phase()
        cond = self._uniform_copy(op.cond)
        self._bind_uniform(op.results, branch(cond, lambda: arm(0), lambda: arm(1)))

    def _divergent_if(self, op: scf.IfOp) -> None:
        """Emits each arm of a branch in turn, for the threads that take it."""
        arms = [(block, self._new_flags()) for block in blocks_of(op)]

        def choose(phase: Phase) -> None:
            for position, (_, flags) in enumerate(arms):
                flags[phase.member] = ~phase[op.cond] if position else phase[op.cond]

        self._end_phase_assigning([], [], choose)
        for block, flags in arms:
            with when(self._any_set(flags)), self._restricted_to(flags, op):
                self.run(block, op.results)

    def _uniform_for(self, op: tir.ForOp | scf.ForOp) -> None:
        """Emits a counted loop whose bounds are the same for the whole group."""
        counter, *carried = op.body.block.args

        def iteration(*values: Expr) -> list[Expr]:
            self._bind_uniform([counter, *carried], values)
            return self.run(op.body.block, carried)

        initial = self._end_phase_assigning(op.operands[3:], carried)
        begin, end = map(self._uniform_copy, op.operands[:2])
        step = self._uniform_copy(op.step) if isinstance(op, scf.ForOp) else 1
        self._bind_uniform(op.results, loop(begin, end, step, initial, iteration))
        self._share_slots(op.results, carried)

    def _divergent_for(self, op: tir.ForOp | scf.ForOp) -> None:
        """Emits a loop that runs until each thread has finished its own iterations."""
        counter, *carried = op.body.block.args
        begin, end = op.operands[:2]
        flags = self._new_flags()

        def step_in(phase: Phase) -> Expr:
            return phase[op.step] if isinstance(op, scf.ForOp) else const(1, index)

        def start(phase: Phase) -> None:
            step = step_in(phase)
            emit_assert(step > 0, "ValueError", "the step of a loop must be positive, got {}", step)
            flags[phase.member] = phase[begin] < phase[end]
            phase.assign([counter], [phase[begin]])

        def advance(phase: Phase) -> None:
            i, step = phase[counter], step_in(phase)
            # The distance to the end cannot overflow as an unsigned number, and i + step could.
            remaining = (phase[end].cast(i64) - i.cast(i64)).cast(ui64)
            flags[phase.member] = remaining > step.cast(ui64)
            phase.assign([counter], [i + step])

        self._end_phase_assigning(op.operands[3:], carried, start)
        with self._restricted_to(flags, op):
            repeat_while(
                [], lambda: self._any_set(flags), lambda: self.run(op.body.block, carried, advance)
            )
        self._share_slots(op.results, carried)

    def _while(self, op: scf.WhileOp) -> None:
        """Emits a while loop, with a flag for each thread if the loop is divergent."""
        head, rest = op.before_region.block, op.after_region.block
        cond = yielded(head)[0]
        flags = self._new_flags() if self._uniformity.diverges(op) else None

        def set_flag(value: Callable[[Phase], Expr]) -> list[Step]:
            """Returns the step that sets each thread's flag, or none for a uniform loop."""

            def step(phase: Phase) -> None:
                assert flags is not None
                flags[phase.member] = value(phase)

            return [] if flags is None else [step]

        def test(*values: Expr) -> list[Expr]:
            self._bind_uniform(head.args, values)
            passed = self.run(head, op.results, *set_flag(lambda phase: phase[cond]))
            return [self._uniform_copy(cond) if flags is None else self._any_set(flags), *passed]

        def iteration(*values: Expr) -> list[Expr]:
            self._bind_uniform(rest.args, values)
            return self.run(rest, head.args)

        initial = self._end_phase_assigning(
            op.operands, head.args, *set_flag(lambda _: const(True, i1))
        )
        types = [x.type for x in self._only_uniform(op.results)]
        self._share_slots(rest.args, op.results)
        with self._restricted_to(flags, op):
            self._bind_uniform(op.results, while_loop(initial, types, test, iteration))
