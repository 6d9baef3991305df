"""How `memref.atomic_rmw` runs. `normalize-to-core` has checked its indices."""

import math
from collections.abc import Callable
from typing import Any

from xdsl.ir import Operation

from ...dialects import tir
from ...dialects.scalars import Scalar
from ...dialects.tir.semantics import lane_function
from ...dialects.types import scalar_of
from ...dialects.upstream.memref import atomic_kind
from ...support.forks import fork_safe_lock
from .machine import Action, Frame, Machine, runs
from .memory import Buffer, reader, writer

_LOCK = fork_safe_lock()
"""Python's threads may call interpreted functions on one array."""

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


def _update(kind: str, scalar: Scalar) -> Callable[[Any, Any], Any]:
    """The new element, from the old one and the operand."""
    choose, sign = max if kind.startswith("max") else min, 1 << (scalar.bits - 1)
    match kind:
        case "assign":
            return lambda old, x: x
        case "maxu" | "minu":
            return lambda old, x: choose(old, x, key=scalar.to_bits)
        case "maxs" | "mins":
            return lambda old, x: choose(old, x, key=lambda n: scalar.to_bits(n) ^ sign)
        case "maxnumf" | "minnumf":
            ordered = _update(kind.replace("num", "imum"), scalar)
            return lambda old, x: (
                x if math.isnan(old) else old if math.isnan(x) else ordered(old, x)
            )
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
