"""Cuts the code of a group of threads at its barriers, into *phases* that are each a launch.

    launch t:                          for k in 0..n:
      for k in 0..n:             =>      launch t: a(k, t)
        a(k, t);  sync;  b(k, t)         launch t: b(k, t)

A loop or a branch around a barrier runs once for the group, between the phases. If the threads may
disagree on it, each keeps a flag that says whether it is running, and the group goes on while any
does. A barrier then raises unless all do, so a divergent barrier is an error and never a hang.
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
from ....dialects.diagnostics import CompileError
from ....dialects.expr import Expr, const, emit_assert, relocating, select
from ....dialects.tir.control import yielded
from ....dialects.types import index, ui8, ui64
from ...analysis.structure import blocks_of
from ...utils.buffers import zeros
from ...utils.building import (
    Index,
    as_expr,
    before,
    branch,
    inline,
    loop,
    owner_of,
    place,
    reduce,
    repeat_while,
    replace,
    values_of,
    when,
    while_loop,
)
from ...utils.launches import scope_of
from ...utils.reducing import COMBINERS, accumulator_type, carry_through, identity
from ...utils.slots import Slots
from .flattening import FlatLaunch
from .phases import Common, Phase, Values


class Group(ABC):
    """The threads that meet at one kind of barrier."""

    scope: ClassVar[str]

    @abstractmethod
    def size(self) -> Index: ...

    @abstractmethod
    def launch(self) -> AbstractContextManager[Sequence[Expr]]:
        """A launch of the group around what is emitted inside. It gives the loops' variables."""

    @abstractmethod
    def member(self, ids: Sequence[Expr]) -> Expr:
        """The number of a thread in the group."""

    @abstractmethod
    def report(self, absent: Expr, waiting: Expr) -> None:
        """Raises, because one member is not at the barrier that another has reached."""


def split(launch: FlatLaunch, group: Group) -> None:
    for op in _around_barriers(launch, group.scope):
        if isinstance(op, tir.ReduceOp):
            _spell_out(op)
        elif not isinstance(op, scf.IfOp | scf.ForOp | scf.WhileOp | tir.ForOp):
            raise CompileError.at(op, "a barrier cannot stand inside this op")
    with before(launch.root), when(launch.blocks > 0):
        _Fission(launch, group).run(launch.body, [])
    Rewriter.erase_op(launch.root)


def _around_barriers(launch: FlatLaunch, scope: str) -> dict[Operation, None]:
    """The ops in the threads' code that hold a barrier."""
    found: dict[Operation, None] = {}
    for op in (op for op in launch.body.walk() if scope_of(op) == scope):
        while (op := op.parent_op()) not in (launch.loops[-1], None) and op not in found:
            assert op is not None
            found[op] = None
    return found


def _spell_out(op: tir.ReduceOp) -> None:
    kind, wide = op.kind.data, accumulator_type(op.result.type)

    def add(counters: Sequence[Expr], total: Expr) -> list[Expr]:
        return [COMBINERS[kind](total, inline(op.body.block, counters)[0].cast(wide))]

    with before(op):
        ranges = [(Expr(begin), Expr(end)) for _, begin, end in op.ranges()]
        (total,) = carry_through(ranges, [identity(kind, wide)], add)
        replace(op, [total.cast(op.result.type)])


Step = Callable[[Phase], None]


class _Fission:
    def __init__(self, launch: FlatLaunch, group: Group):
        self._group, self._ids = group, [loop.variable for loop in launch.loops]
        self._cut = _around_barriers(launch, group.scope)
        self._common = Common(launch.body, self._ids, self._cut)
        self._size = group.size()
        self._values = Values(launch.strides(), owner_of(const(0, index)), self._size)
        self._steps: list[Step] = []
        """What the next phase does."""
        self._running: Slots | None = None
        """The flags of the threads that run the current block, unless all do."""
        self._converged = True
        """Whether the threads of each warp agree on those flags."""

    def run(self, block: Block, targets: Sequence[SSAValue], *last: Step) -> list[Expr]:
        """Emits a block, and passes what it yields to `targets`. It gives the common ones."""
        for op in list(block.ops)[:-1]:
            with relocating(op.location):
                self._add(op)
        sources = yielded(block)[len(yielded(block)) - len(targets) :]
        return self._pass(sources, targets, *last)

    def _add(self, op: Operation) -> None:
        if scope_of(op) == self._group.scope:
            self._end_phase()
            self._require_all()
        elif op in self._cut:
            self._enter(op)
        elif op.results and self._common.are_uniform(op.results):
            place(op.clone(self._values.common))
        else:
            self._steps.append(lambda phase: phase.run(op))

    def _enter(self, op: Operation) -> None:
        if isinstance(op, scf.WhileOp):
            self._while(op)
        elif isinstance(op, scf.IfOp):
            (self._branch_apart if self._common.diverges(op) else self._branch)(op)
        elif isinstance(op, tir.ForOp | scf.ForOp):
            (self._count_apart if self._common.diverges(op) else self._count)(op)

    def _end_phase(self) -> None:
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

    def _pass(
        self, sources: Sequence[SSAValue], targets: Sequence[SSAValue], *last: Step
    ) -> list[Expr]:
        """Ends the phase by assigning to the threads' own targets, and gives the common sources."""
        pairs = list(zip(sources, targets, strict=True))
        own = {target: source for source, target in pairs if self._common[target] != 0}

        def assign(phase: Phase) -> None:
            values = [phase[source] for source in own.values()]
            for step in last:
                step(phase)
            phase.assign(list(own), values)

        self._steps += [assign] if own or last else []
        self._end_phase()
        return [self._outside(source) for source, target in pairs if target not in own]

    def _outside(self, value: SSAValue) -> Expr:
        return Expr(self._values.common.get(value, value))

    def _only_common(self, values: Sequence[SSAValue]) -> list[SSAValue]:
        return [value for value in values if self._common[value] == 0]

    def _bind(self, values: Sequence[SSAValue], new: Sequence[Expr]) -> None:
        self._values.common.update(zip(self._only_common(values), values_of(new), strict=True))

    def _identify(self, values: Sequence[SSAValue], others: Sequence[SSAValue]) -> None:
        for value, other in zip(values, others, strict=True):
            if self._common[value] != 0:
                self._values.identify(value, other)

    def _flags(self) -> Slots:
        return Slots(i1, self._size, zeros)

    def _any(self, flags: Slots) -> Expr:
        return reduce("max", [(0, self._size)], ui8, lambda i: [flags[i].cast(ui8)]) != 0

    def _require_all(self) -> None:
        if (flags := self._running) is None:
            return

        def first(running: bool) -> Expr:
            def term(i: Expr) -> list[Expr]:
                return [select(flags[i] == running, i, as_expr(self._size))]

            return reduce("min", [(0, self._size)], index, term)

        with when(reduce("min", [(0, self._size)], ui8, lambda i: [flags[i].cast(ui8)]) == 0):
            self._group.report(first(running=False), first(running=True))

    @contextmanager
    def _only(self, flags: Slots | None, op: Operation) -> Iterator[None]:
        """Emits for the threads that have a flag, and so take some path through `op`."""
        outer = self._running, self._converged
        if flags is not None:
            self._running = flags
            self._converged &= not self._values.strides.diverges(op)
        yield
        self._running, self._converged = outer

    def _branch(self, op: scf.IfOp) -> None:
        def arm(position: int) -> list[Expr]:
            region = op.regions[position]
            return self.run(region.block, op.results) if region.blocks else []

        self._end_phase()
        cond, types = self._outside(op.cond), [x.type for x in self._only_common(op.results)]
        self._bind(op.results, branch(cond, types, lambda: arm(0), lambda: arm(1)))

    def _branch_apart(self, op: scf.IfOp) -> None:
        arms = [(block, self._flags()) for block in blocks_of(op)]

        def choose(phase: Phase) -> None:
            for position, (_, flags) in enumerate(arms):
                flags[phase.member] = ~phase[op.cond] if position else phase[op.cond]

        self._pass([], [], choose)
        for block, flags in arms:
            with when(self._any(flags)), self._only(flags, op):
                self.run(block, op.results)

    def _count(self, op: tir.ForOp | scf.ForOp) -> None:
        counter, *carried = op.body.block.args

        def trip(*values: Expr) -> list[Expr]:
            self._bind([counter, *carried], values)
            return self.run(op.body.block, carried)

        initial = self._pass(op.operands[3:], carried)
        begin, end, step = [*map(self._outside, op.operands[:3]), 1][:3]
        self._bind(op.results, loop(begin, end, step, initial, trip))
        self._identify(op.results, carried)

    def _count_apart(self, op: tir.ForOp | scf.ForOp) -> None:
        (counter, *carried), (begin, end), flags = (
            op.body.block.args,
            op.operands[:2],
            self._flags(),
        )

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
            left = (phase[end].cast(i64) - i.cast(i64)).cast(ui64)
            flags[phase.member] = left > step.cast(ui64)
            phase.assign([counter], [i + step])

        self._pass(op.operands[3:], carried, start)
        with self._only(flags, op):
            repeat_while(
                [], lambda: self._any(flags), lambda: self.run(op.body.block, carried, advance)
            )
        self._identify(op.results, carried)

    def _while(self, op: scf.WhileOp) -> None:
        head, rest = op.before_region.block, op.after_region.block
        cond, flags = yielded(head)[0], self._flags() if self._common.diverges(op) else None

        def set_flag(value: Callable[[Phase], Expr]) -> list[Step]:
            def step(phase: Phase) -> None:
                assert flags is not None
                flags[phase.member] = value(phase)

            return [] if flags is None else [step]

        def test(*values: Expr) -> list[Expr]:
            self._bind(head.args, values)
            passed = self.run(head, op.results, *set_flag(lambda phase: phase[cond]))
            return [self._outside(cond) if flags is None else self._any(flags), *passed]

        def trip(*values: Expr) -> list[Expr]:
            self._bind(rest.args, values)
            return self.run(rest, head.args)

        initial = self._pass(op.operands, head.args, *set_flag(lambda _: const(True, i1)))
        types = [x.type for x in self._only_common(op.results)]
        self._identify(rest.args, op.results)
        with self._only(flags, op):
            self._bind(op.results, while_loop(initial, types, test, trip))
