"""Emits the front end's ops into blocks, verified and located at the user's line of Python.

The front end learns the types of a region's results only by translating its body. So it fills a
detached block first, and builds the op around it afterwards. Where the types are known beforehand,
it uses the builders in `passes/utils/building.py`.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from typing import Generic, TypeVar

from xdsl.dialects import scf
from xdsl.dialects.builtin import UnknownLoc
from xdsl.ir import Block, Operation, Region, SSAValue
from xdsl.rewriter import Rewriter
from xdsl.utils.exceptions import VerifyException

from ...dialects import tir
from ...dialects.diagnostics import Position
from ...dialects.expr import Expr, emit, emitting, select
from ...dialects.traits import changes_state
from ...dialects.types import is_scalar
from ...dialects.upstream.shortcuts import insert
from ...dialects.verifier import reword
from ...passes.utils.building import place

T = TypeVar("T")

_FREE_OPS = (tir.ConstantOp, tir.CastOp)
"""The ops that cost less than a branch around them."""

_position: ContextVar[Position] = ContextVar("position")

_location_of = lru_cache(maxsize=64)(Position.to_attribute)  # Making an attribute is slow.


@contextmanager
def at(position: Position) -> Iterator[None]:
    """Gives this source position to the ops that are emitted inside the `with`."""
    token = _position.set(position)
    try:
        yield
    finally:
        _position.reset(token)


@contextmanager
def into(block: Block) -> Iterator[None]:
    """Emits at the end of `block`. An op that does not verify raises `TypeError`."""

    def append(op: Operation) -> Sequence[SSAValue]:
        op.location = _location_of(where) if (where := _position.get(None)) else UnknownLoc()
        if isinstance(op, tir.TirOp) and not op.regions:
            try:
                op.verify_()
            except VerifyException as error:
                raise TypeError(f"{op.name}: {reword(error)}") from None
        insert(op, block)
        return op.results

    with emitting(append):
        yield


@contextmanager
def with_positions() -> Iterator[None]:
    """Checks and locates ops as `into` does, inside a loop that one of the passes' builders made.

    Those builders would give every op the location of the loop.
    """
    block = Block()
    with into(block):
        yield
    place_block(block)


def join_arms(
    cond: Expr, arms: Sequence[Block], results: Callable[[int], Sequence[SSAValue]]
) -> Sequence[SSAValue]:
    """Emits a branch between two detached blocks, and returns the values that they join.

    `results` takes an arm's number, and returns that arm's values. It may emit ops at the arm's
    end. Arms that cost nothing become `select`s, and pure ones with one result a
    `tir.if_then_else`.
    """
    yielded: list[Sequence[SSAValue]] = []
    for number, arm in enumerate(arms):
        with into(arm):
            yielded.append(results(number))
    differing = [pair for pair in zip(*yielded, strict=True) if pair[0] is not pair[1]]
    types = [first.type for first, _ in differing]
    if all(map(is_scalar, types)) and all(isinstance(op, _FREE_OPS) for x in arms for op in x.ops):
        for arm in arms:
            place_block(arm)
        pairs = zip(*yielded, strict=True)
        return [a if a is b else select(cond, Expr(a), Expr(b)).value for a, b in pairs]
    pure = len(types) == 1 and not any(changes_state(op) for arm in arms for op in arm.walk())
    op, end = (tir.IfThenElseOp, tir.YieldOp) if pure else (scf.IfOp, scf.YieldOp)
    for number, arm in enumerate(arms):
        with into(arm):
            emit(end.create(operands=[pair[number] for pair in differing]))
    regions = list(map(Region, arms))
    joined = iter(emit(op.create(operands=[cond.value], result_types=types, regions=regions)))
    return [a if a is b else next(joined) for a, b in zip(*yielded, strict=True)]


def place_block(block: Block) -> None:
    """Moves the ops of a detached block to where ops are being emitted."""
    for op in list(block.ops):
        op.detach()
        place(op)


class Deferred(Generic[T]):
    """Ops that are emitted into a detached block, so that their place can be chosen later."""

    def __init__(self, emit_ops: Callable[[], T]):
        self.block = Block()
        with into(self.block):
            self.result = emit_ops()

    def place(self) -> T:
        """Moves the ops to where ops are being emitted, and returns what they compute."""
        place_block(self.block)
        return self.result


def hoist_common_start(first: Block, second: Block) -> dict[SSAValue, SSAValue]:
    """Emits the ops that two detached blocks both start with, and takes them out of the blocks.

    It returns the replacement for each result that the second block has lost.
    """
    merged: dict[SSAValue, SSAValue] = {}
    while first.first_op is not None and second.first_op is not None:
        kept, twin = first.first_op, second.first_op
        is_equivalent = kept.is_structurally_equivalent(twin, {first: second})
        if not is_equivalent or kept.result_types != twin.result_types:
            break
        merged.update(zip(twin.results, kept.results, strict=True))
        Rewriter.replace_op(twin, [], kept.results)
        kept.detach()
        place(kept)
    return merged


def name_value(value: SSAValue, name: str) -> None:
    """Gives a value the name that messages will call it by, if MLIR can spell that."""
    if name.isascii() and name.isidentifier() and value.name_hint is None:
        value.name_hint = name
