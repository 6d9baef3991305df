"""Type conversion: a value of a type that the core lacks is held as several *parts* that it has.

    func.func @f(%z: complex<f32>) -> complex<f32>
        =>   func.func @f(%re: f32, %im: f32) -> (f32, f32)

A module says with `converts_type` what the parts of its types are. Its lowerings take an operand
apart with `parts`, and put a result together with `whole`. Each leaves a cast at the seam, as in
MLIR's dialect conversion. Once every op is lowered, `boundaries.py` converts the ops that only pass
values on, and the casts cancel. A part may have parts of its own.
"""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from xdsl.dialects.builtin import UnrealizedConversionCastOp, i1
from xdsl.ir import Attribute, Operation, SSAValue

from ....dialects.builder import exprs
from ....dialects.expr import Expr, emit
from ....support.memo import cached_by_identity
from .table import is_core, load_modules_of, lowers

Conversion = Callable[[Any], Sequence[Attribute] | None]
"""A function that returns the types of the parts of a type, or None if it does not apply."""

C = TypeVar("C", bound=Conversion)

_CONVERSIONS: list[tuple[type[Attribute], Conversion]] = []


def converts_type(kind: type[Attribute]) -> Callable[[C], C]:
    """Registers a conversion for the types of one class. It never sees a type of the core."""

    def register(conversion: C) -> C:
        _CONVERSIONS.append((kind, conversion))
        return conversion

    return register


@cached_by_identity
def part_types(type: Attribute) -> tuple[Attribute, ...] | None:
    """Returns the types of the parts of `type`, or None if it is not converted."""
    if is_core(type):
        return None
    load_modules_of(type)
    for kind, conversion in _CONVERSIONS:
        if isinstance(type, kind) and (found := conversion(type)) is not None:
            return tuple(found)
    return None


def first_part_type(type: Attribute) -> Any:
    """Returns the type of the first part of `type`, which is `type` if it is not converted."""
    return (part_types(type) or (type,))[0]


def is_converted(type: Attribute) -> bool:
    """Returns whether a value of `type` is held as parts."""
    return part_types(type) is not None


def parts(x: Expr | SSAValue) -> list[Expr]:
    """Returns the parts of a value. One of a type that is not converted is its own only part."""
    value = x.value if isinstance(x, Expr) else x
    if (types := part_types(value.type)) is None:
        return [Expr(value)]
    if (given := parts_at_hand(value)) is not None:
        return exprs(given)
    return exprs(emit(UnrealizedConversionCastOp.create(operands=[value], result_types=types)))


def whole(type: Attribute, given: Sequence[Expr]) -> Expr:
    """Returns the value of `type` that has these parts."""
    wanted, values = part_types(type), [x.value for x in given]
    if (types := tuple(x.type for x in values)) != (wanted if wanted is not None else (type,)):
        raise TypeError(f"{type} cannot be made of {', '.join(map(str, types))}")
    if wanted is None:
        return given[0]
    return Expr(emit(UnrealizedConversionCastOp.create(operands=values, result_types=[type]))[0])


def parts_at_hand(value: SSAValue) -> Sequence[SSAValue] | None:
    """Returns the parts that `whole` has made a value of, or None if it comes from elsewhere."""
    op = value.owner
    if isinstance(op, UnrealizedConversionCastOp) and len(op.results) == 1:
        return op.operands if tuple(op.operand_types) == part_types(value.type) else None
    return None


def copy_of(op: Operation, operands: Sequence[Expr], types: Sequence[Attribute]) -> list[Expr]:
    """Emits an op like `op`, which has no regions, with other operands and types of results."""
    new = op.create(
        operands=[x.value for x in operands],
        result_types=types,
        properties=dict(op.properties),
        attributes=dict(op.attributes),
    )
    return exprs(emit(new))


@lowers("arith.select", on=is_converted)
def _select(op: Operation) -> Expr:
    """Chooses each part by the one condition."""
    cond, a, b = exprs(op.operands)
    if cond.type != i1:
        return NotImplemented
    pairs = zip(parts(a), parts(b), strict=True)
    return whole(a.type, [copy_of(op, [cond, x, y], [x.type])[0] for x, y in pairs])


@lowers("ub.poison", on=is_converted)
def _poison(op: Operation) -> Expr:
    type = op.results[0].type
    return whole(type, [copy_of(op, [], [part])[0] for part in part_types(type) or ()])
