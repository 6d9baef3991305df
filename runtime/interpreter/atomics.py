"""Runs `memref.atomic_rmw`, whose indices `normalize-to-core` has already checked."""

import math
from collections.abc import Callable
from typing import Any

from xdsl.ir import Operation

from ...dialects import tir
from ...dialects.scalars import Scalar
from ...dialects.tir.base import ValueOp
from ...dialects.tir.semantics import lane_function
from ...dialects.types import scalar_of
from ...dialects.upstream.memref import atomic_kind
from ...support.forks import fork_safe_lock
from .machine import Action, Frame, Machine, runs
from .memory import Buffer, reader, writer

_LOCK = fork_safe_lock()
"""Makes each update atomic, since several threads may interpret functions on one array."""

_OPS = {
    "addf": tir.AddOp,
    "addi": tir.AddOp,
    "andi": tir.BitwiseAndOp,
    "maximumf": tir.MaxOp,
    "minimumf": tir.MinOp,
    "mulf": tir.MulOp,
    "muli": tir.MulOp,
    "ori": tir.BitwiseOrOp,
    "xori": tir.BitwiseXorOp,
}
"""The kinds of update that mean the same as an op of tir."""


def _ignoring_nan(op: type[ValueOp], scalar: Scalar) -> Callable[[Any, Any], Any]:
    """Returns the meaning of a binary op, changed so that a NaN yields the other operand."""
    combine = lane_function(op, scalar, scalar)

    def update(old: float, x: float) -> Any:
        if math.isnan(old):
            return x
        return old if math.isnan(x) else combine(old, x)

    return update


def _update(kind: str, scalar: Scalar) -> Callable[[Any, Any], Any]:
    """Returns the function that computes the new element from the old one and the operand."""
    choose = max if kind.startswith("max") else min
    match kind:
        case "assign":
            return lambda old, x: x
        case "maxu" | "minu":
            return lambda old, x: choose(old, x, key=scalar.to_bits)
        case "maxs" | "mins":
            sign = 1 << (scalar.bits - 1)  # With this bit flipped, bits sort as signed ints.
            return lambda old, x: choose(old, x, key=lambda n: scalar.to_bits(n) ^ sign)
        case "maxnumf" | "minnumf":
            return _ignoring_nan(tir.MaxOp if kind == "maxnumf" else tir.MinOp, scalar)
        case _:
            return lane_function(_OPS[kind], scalar, scalar)


@runs("memref.atomic_rmw")
def _read_modify_write(op: Operation, machine: Machine) -> Action:
    type = op.results[0].type
    scalar, read, write = scalar_of(type), reader(type), writer(type)
    update = _update(atomic_kind(op), scalar)

    def run(frame: Frame, x: Any, buffer: Buffer, *indices: int) -> Any:
        address = buffer.address + buffer.flat_index(indices) * scalar.size
        with _LOCK:
            old = read(address)
            write(address, update(old, x))
        return old

    return run
