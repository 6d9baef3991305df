"""Runs value ops, loops, branches and assertions."""

import builtins
from collections.abc import Iterator, Sequence
from typing import Any

from xdsl.dialects import scf
from xdsl.dialects.builtin import f32
from xdsl.ir import Operation

from ...dialects import tir
from ...dialects.literals import value_of
from ...dialects.scalars import Number, Scalar
from ...dialects.tir.base import ValueOp
from ...dialects.tir.semantics import meaning, reduction_identity
from ...dialects.types import lanes_of, scalar_of, with_element
from .launches import prepare_launch
from .machine import Action, Frame, Machine, Running, error_at, runs

_BLOCK = 128
"""The number of consecutive terms of a reduction that are combined in order."""


@runs(*(op for op in tir.Tir.operations if issubclass(op, ValueOp)))
def _value(op: ValueOp, machine: Machine) -> Action:
    function = meaning(type(op), op.operands[0].type, op.results[0].type)
    return lambda frame, *operands: function(*operands)


@runs(tir.ConstantOp)
def _constant(op: tir.ConstantOp, machine: Machine) -> Action:
    value = value_of(op.value)
    return lambda frame: value


@runs("vector.extract")
def _extract(op: Operation, machine: Machine) -> Action:
    return lambda frame, vector, i: vector[i]


@runs("vector.insert")
def _insert(op: Operation, machine: Machine) -> Action:
    return lambda frame, x, vector, i: (*vector[:i], x, *vector[i + 1 :])


@runs(tir.ForOp)
def _for(op: tir.ForOp, machine: Machine) -> Action:
    if op.thread is not None:
        return prepare_launch(op, machine)
    body = machine.prepare(op.body.block)

    def run(frame: Frame, begin: int, end: int, work: int = 0) -> Running:
        # The body of a parallel loop has storage of its own, as each worker would.
        worker = Frame(frame.values, frame.kept) if op.is_parallel else frame
        for i in range(begin, end):
            yield from body.run(worker, [i])
        return ()

    return run


def points(bounds: Sequence[int]) -> Iterator[tuple[int, ...]]:
    """Yields each point of a box, given the begin and the end of each axis in turn.

    `itertools.product` would do the same, but would first make a list of each range.
    """
    if not bounds:
        yield ()
    elif all(begin < end for begin, end in zip(bounds[::2], bounds[1::2], strict=True)):
        yield from ((i, *rest) for i in range(*bounds[:2]) for rest in points(bounds[2:]))


@runs(tir.ReduceOp)
def _reduce(op: tir.ReduceOp, machine: Machine) -> Action:
    body, type = machine.prepare(op.body.block), op.result.type
    scalar, lanes = scalar_of(type), lanes_of(type)
    wide = with_element(type, f32) if scalar.is_float and scalar.bits < 32 else type
    combiner = {"sum": tir.AddOp, "max": tir.MaxOp, "min": tir.MinOp}[op.kind.data]
    combine, narrow = meaning(combiner, wide, wide), meaning(tir.CastOp, wide, type)
    identity = reduction_identity(op.kind.data, scalar)

    def run(frame: Frame, *bounds: int) -> Running:
        """Combines each block of terms in order, and the blocks pairwise."""
        total = start = identity if lanes is None else (identity,) * lanes
        pending: list[Any] = []  # The results of 2^k blocks, for each bit k of their count.
        for count, point in enumerate(points(bounds), 1):
            total = combine(total, *(yield from body.run(frame, point)))
            if count % _BLOCK == 0:
                blocks = count // _BLOCK
                while blocks % 2 == 0:
                    total, blocks = combine(pending.pop(), total), blocks // 2
                pending.append(total)
                total = start
        while pending:
            total = combine(pending.pop(), total)
        return [narrow(total)]

    return run


@runs(tir.IfThenElseOp, scf.IfOp)
def _if(op: Operation, machine: Machine) -> Action:
    then, otherwise = (
        machine.prepare(region.block) if region.blocks else None for region in op.regions
    )

    def run(frame: Frame, cond: bool) -> Running:
        arm = then if cond else otherwise
        if arm is None:
            return ()
        return (yield from arm.run(frame))

    return run


@runs(scf.ExecuteRegionOp)
def _execute_region(op: scf.ExecuteRegionOp, machine: Machine) -> Action:
    return machine.prepare_region(op.region).run


@runs(scf.ForOp)
def _stepped_for(op: scf.ForOp, machine: Machine) -> Action:
    body = machine.prepare(op.body.block)

    def run(frame: Frame, begin: int, end: int, step: int, *initial: Any) -> Running:
        if step <= 0:
            raise error_at(op, ValueError, f"the step of a loop must be positive, got {step}")
        carried: Sequence[Any] = initial
        for i in range(begin, end, step):
            carried = yield from body.run(frame, [i, *carried])
        return carried

    return run


@runs(scf.WhileOp)
def _while(op: scf.WhileOp, machine: Machine) -> Action:
    before, after = (machine.prepare(region.block) for region in op.regions)

    def run(frame: Frame, *initial: Any) -> Running:
        cond, *passed = yield from before.run(frame, initial)
        while cond:
            carried = yield from after.run(frame, passed)
            cond, *passed = yield from before.run(frame, carried)
        return passed

    return run


def _show(value: Number, scalar: Scalar, format: str) -> str:
    """Formats a value in an assertion's message as compiled code does."""
    if format:
        return format % value
    return f"{value:.{17 if scalar.bits == 64 else 9}g}" if scalar.is_float else str(int(value))


@runs(tir.AssertOp)
def _assert(op: tir.AssertOp, machine: Machine) -> Action:
    def check(frame: Frame, cond: bool, *values: Number) -> None:
        if not cond:
            shown = map(_show, values, map(scalar_of, op.values.types), op.value_formats())
            message, *following = op.text_around_values()
            for value, text in zip(shown, following, strict=True):
                message += value + text
            raise error_at(op, getattr(builtins, op.kind.data), message)

    return check
