"""Atomic updates of an array's element. Each returns the value that the element had before."""

from collections.abc import Callable
from typing import Any

from xdsl.dialects.builtin import IntegerAttr, i64

from ...dialects.builder import values_of
from ...dialects.expr import Expr, emit
from ...dialects.types import scalar_of
from ...dialects.upstream.memref import ATOMIC_KINDS, AtomicRMWOp
from ..values.arrays import Array
from ..values.promotion import convert, describe

__all__ = [
    "atomic_add",
    "atomic_and",
    "atomic_exchange",
    "atomic_max",
    "atomic_min",
    "atomic_mul",
    "atomic_or",
    "atomic_xor",
]

Atomic = Callable[[Array, Any, Any], Expr]


def _atomic(name: str, what: str, signed: str, unsigned: str, real: str | None) -> Atomic:
    """Returns an atomic function, given its kind of `atomic_rmw` for each class of element."""

    def atomic(array: Array, indices: Any, value: Any) -> Expr:
        if not isinstance(array, Array):
            raise TypeError(f"{name} takes an array, an index and a value, got {describe(array)}")
        scalar = scalar_of(array.buffer.type)
        if scalar.is_float:
            kind = real
        elif scalar.is_signed:
            kind = signed
        else:
            kind = unsigned
        if kind is None or scalar.is_bool:
            raise TypeError(f"{name} cannot update an array of {scalar.dtype}")
        op = AtomicRMWOp.create(
            operands=[
                convert(value, scalar.type).value,
                array.buffer,
                *values_of(array.indices(indices)),
            ],
            result_types=[scalar.type],
            properties={"kind": IntegerAttr(ATOMIC_KINDS.index(kind), i64)},
        )
        return Expr(emit(op)[0])

    atomic.__name__ = atomic.__qualname__ = name
    atomic.__doc__ = f"Sets `array[indices]` to {what} in one step, and returns its old value."
    return atomic


atomic_add = _atomic("atomic_add", "its sum with `value`", "addi", "addi", "addf")
atomic_mul = _atomic("atomic_mul", "its product with `value`", "muli", "muli", "mulf")
atomic_max = _atomic("atomic_max", "`value` if that is greater", "maxs", "maxu", "maximumf")
atomic_min = _atomic("atomic_min", "`value` if that is less", "mins", "minu", "minimumf")
atomic_and = _atomic("atomic_and", "itself & `value`", "andi", "andi", None)
atomic_or = _atomic("atomic_or", "itself | `value`", "ori", "ori", None)
atomic_xor = _atomic("atomic_xor", "itself ^ `value`", "xori", "xori", None)
atomic_exchange = _atomic("atomic_exchange", "`value`", "assign", "assign", "assign")
