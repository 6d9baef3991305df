"""Writes the spending of fuel that `passes/analysis/metering.py` has planned for one function.

Between functions the fuel lies in the state of the call. A function that spends any works on a copy
in a stack slot, which LLVM keeps in a register.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from xdsl.dialects import llvm
from xdsl.dialects.builtin import i1, i64
from xdsl.ir import Block, Operation, SSAValue

from ...dialects.limits import FUEL
from ...passes.analysis.metering import STRIP, Metering
from ...passes.analysis.structure import terminator_of
from ...passes.utils.marks import UNROLL, mark
from ..llvm.library import State
from .code import NO_SIGNED_WRAP
from .frame import Frame

LoopBody = Callable[[SSAValue, Sequence[SSAValue]], Sequence[SSAValue]]


class Fuel:
    """The fuel of one function. When it runs out, the code polls for Ctrl-C."""

    def __init__(self, frame: Frame, plan: Metering):
        self._frame, self._code, self._plan = frame, frame.code, plan
        self._slot: SSAValue | None = None

    def take(self) -> None:
        """Copies the fuel from the state. Until then, the function spends none."""
        self._slot = self._slot or self._code.stack_slot(8)
        self._code.store(self._code.load(i64, self._frame.state(State.FUEL)), self._slot)

    def put_back(self) -> None:
        """Copies the fuel back to the state."""
        if self._slot is not None:
            self._code.store(self._code.load(i64, self._slot), self._frame.state(State.FUEL))

    @contextmanager
    def lent(self) -> Iterator[None]:
        """Leaves the fuel in the state for the code that is written inside, such as a call."""
        self.put_back()
        yield
        if self._slot is not None:
            self.take()

    def pay_before(self, op: Operation) -> None:
        """Spends the fuel that the plan charges just before `op`, if it charges any."""
        if self._slot is not None and (work := self._plan.charges.get(op)) is not None:
            self._pay(work)

    def _pay(self, work: int) -> None:
        with self._when_used_up(self._code.constant(work)):
            pass

    @contextmanager
    def _when_used_up(self, work: SSAValue) -> Iterator[None]:
        """Subtracts `work`. The code that is written inside runs after each successful poll."""
        frame, code, slot = self._frame, self._code, self._slot
        assert slot is not None
        code.store(left := code.binary(llvm.SubOp, code.load(i64, slot), work), slot)
        with code.when(code.icmp("slt", left, 0)):
            frame.leave_if(
                frame.support("poll", i1, frame.state(), attributes=["cold", "nounwind"])
            )
            code.store(code.constant(FUEL), slot)
            yield

    def count(
        self,
        counter: SSAValue,
        begin: SSAValue,
        end: SSAValue,
        initial: Sequence[SSAValue],
        body: LoopBody,
        signed: bool = True,
        unroll: int | None = None,
    ) -> Sequence[SSAValue]:
        """Writes a counted loop as `Code.count` does, and pays for it as the plan says.

        `counter` is the loop's induction variable in the source. An innermost loop is strip-mined,
        and pays once for each strip, so that its body holds no poll.
        """
        code, meter = self._code, self._plan.loops.get(counter)
        if meter is None:
            return code.count(begin, end, initial, body, signed, unroll)

        def paying(i: SSAValue, carried: Sequence[SSAValue]) -> Sequence[SSAValue]:
            updated = body(i, carried)
            self._pay(meter.trip_work)
            return updated

        if not meter.in_strips:
            return code.count(begin, end, initial, paying, signed, unroll)

        longest = code.constant(STRIP // meter.trip_work, begin.type)
        if signed:
            end = code.intrinsic("llvm.smax", begin.type, begin, end)

        def trips_from(start: SSAValue) -> SSAValue:
            left = code.binary(llvm.SubOp, end, start)
            return code.intrinsic("llvm.umin", begin.type, left, longest)

        strip = Block(arg_types=[x.type for x in (begin, begin, *initial)])
        code.jump(strip, begin, trips_from(begin), *initial)
        start, trips, *carried = code.start(strip)
        stop = code.binary(llvm.AddOp, start, trips, **(NO_SIGNED_WRAP if signed else {}))
        carried = code.count(start, stop, carried, body, signed, unroll)
        # A whole strip uses up the fuel, so only the cold path need ask whether another follows.
        work = code.binary(llvm.MulOp, code.resize(trips, i64), meter.trip_work)
        with self._when_used_up(work), code.when(code.icmp("ne", stop, end)):
            code.jump(strip, stop, trips_from(stop), *carried)
            mark(terminator_of(code.block), UNROLL)  # LLVM must not copy the loop inside.
        return carried
