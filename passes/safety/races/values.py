"""Abstract values: what each thread holds, as far as is known without the kernel's arguments.

What is not known as a number stands as a hash of how it is computed. Sums and products of hashes
are exact modulo 2^64, so threads that get the same number hold the same value for all arguments.
"""

import operator
import zlib
from collections.abc import Callable, Sequence
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from xdsl.ir import Operation

from ....dialects import tir
from ....dialects.tir.logic import ComparisonOp
from ....dialects.types import is_scalar, scalar_of

Numbers = NDArray[np.int64]
Mask = NDArray[np.bool_]

_MULTIPLIER = 0x5851F42D4C957F2D
"""The multiplier of the hash. Any large odd number would do."""


class Level(IntEnum):
    """What the numbers of a value stand for."""

    NUMBER = 0
    """The numbers are the value itself."""
    SIZE = 1
    """They hash a value that grows with an extent or an int argument, taken to be at least 2."""
    HASH = 2
    """They hash a value of which nothing else is known."""


class Values(NamedTuple):
    """One SSA value in all threads. Each array has an element for each thread, or one for all."""

    numbers: Numbers
    level: Level
    valid: Mask = np.ones(1, bool)
    """The threads in which the value is known at all."""

    def surely(self, outcome: bool) -> Mask:
        """Returns the threads in which this condition is known to have the given outcome."""
        return self.valid & ((self.numbers != 0) == outcome) & (self.level is Level.NUMBER)


UNKNOWN = Values(np.zeros(1, np.int64), Level.NUMBER, np.zeros(1, bool))


def known(number: int) -> Values:
    """Returns a number that is the same in every thread."""
    return Values(np.array([number % 2**64], np.uint64).astype(np.int64), Level.NUMBER)


def mix(*parts: Numbers | int) -> Numbers:
    """Returns a hash of the parts, element by element."""
    mixed = np.ones(1, np.int64)
    for part in parts:
        mixed = (mixed + part) * _MULTIPLIER
        mixed ^= mixed >> 29
    return mixed


def hashed(name: str, *inputs: Values, level: Level = Level.HASH) -> Values:
    """Returns the result of an uninterpreted function, which is known only by its name."""
    numbers = mix(zlib.crc32(name.encode()), *(x.numbers for x in inputs))
    return Values(numbers, level, _all_valid(inputs))


def _all_valid(inputs: Sequence[Values]) -> Mask:
    valid = np.ones(1, bool)
    for x in inputs:
        valid = valid & x.valid
    return valid


def merge(first: Mask, a: Values, second: Mask, b: Values) -> Values:
    """Returns a value that is a in the `first` threads, and b in the `second`."""
    first, second = first & a.valid, second & b.valid
    levels = {x.level for x, mask in ((a, first), (b, second)) if mask.any()}
    level = Level.HASH if len(levels) > 1 else max(levels, default=Level.NUMBER)
    return Values(np.where(first, a.numbers, b.numbers), level, first | second)


_RING: dict[type[Operation], Callable[..., Any]] = {
    tir.AddOp: operator.add,
    tir.SubOp: operator.sub,
    tir.MulOp: operator.mul,
    tir.NegOp: operator.neg,
    tir.CastOp: operator.pos,
    tir.LikelyOp: operator.pos,
}

_ON_NUMBERS: dict[type[Operation], Callable[..., Any]] = _RING | {
    tir.AbsOp: np.abs,
    tir.BitwiseAndOp: operator.and_,
    tir.BitwiseNotOp: operator.invert,
    tir.BitwiseOrOp: operator.or_,
    tir.BitwiseXorOp: operator.xor,
    tir.EqOp: operator.eq,
    tir.FloorDivOp: operator.floordiv,
    tir.FloorModOp: operator.mod,
    tir.GeOp: operator.ge,
    tir.GtOp: operator.gt,
    tir.LeOp: operator.le,
    tir.LtOp: operator.lt,
    tir.MaxOp: np.maximum,
    tir.MinOp: np.minimum,
    tir.NeOp: operator.ne,
    tir.ShiftLeftOp: operator.lshift,
    tir.ShiftRightOp: operator.rshift,
}


def ring_op(kind: type[Operation], *inputs: Values) -> Values:
    """Returns a sum, a difference, a product, a negation or a copy, without wrapping to a type."""
    level = max(x.level for x in inputs)
    if level is Level.SIZE and not _result_is_size(kind, inputs):
        level = Level.HASH
    return Values(_RING[kind](*(x.numbers for x in inputs)), level, _all_valid(inputs))


def _result_is_size(kind: type[Operation], inputs: Sequence[Values]) -> bool:
    """Returns whether the result of an op is a size, given inputs that are sizes and numbers."""
    if kind in (tir.MulOp, tir.FloorDivOp):
        are_positive = all(x.level is Level.SIZE or (x.numbers > 0).all() for x in inputs)
        return are_positive and (kind is tir.MulOp or inputs[0].level is Level.SIZE)
    if kind in (tir.SubOp, tir.ShiftRightOp):
        return inputs[1].level is Level.NUMBER
    return kind in (tir.AddOp, tir.CastOp, tir.MaxOp, tir.AbsOp)


def compute(op: Operation, inputs: Sequence[Values], block: Numbers) -> Values:
    """Returns the result of a pure op. `block` holds the number of each thread's block."""
    kind, type_ = type(op), op.results[0].type
    if isinstance(op, tir.SelectOp):
        return _select(*inputs)
    name, level = f"{op.name} {op.properties} {type_}", max(x.level for x in inputs)
    types = (type_, *op.operand_types)
    are_ints = all(is_scalar(t) and not scalar_of(t).is_float for t in types)
    if kind not in _ON_NUMBERS or not are_ints:
        return hashed(name, *inputs)
    scalar = scalar_of(type_)
    if level is Level.NUMBER:
        return _compute_on_numbers(op, inputs)
    if level is Level.SIZE and isinstance(op, ComparisonOp):
        return _compare_with_a_size(kind, inputs[0], inputs[1], block)
    if scalar.is_bool and kind in (tir.BitwiseAndOp, tir.BitwiseOrOp):
        return _compute_on_numbers(op, [x if x.level is Level.NUMBER else UNKNOWN for x in inputs])
    if kind in _RING and scalar.bits >= 32:
        return ring_op(kind, *inputs)
    is_a_size = level is Level.SIZE and scalar.bits >= 32 and _result_is_size(kind, inputs)
    return hashed(name, *inputs, level=Level.SIZE if is_a_size else Level.HASH)


def _select(cond: Values, a: Values, b: Values) -> Values:
    return merge(cond.surely(True), a, cond.surely(False), b)


def _compute_on_numbers(op: Operation, inputs: Sequence[Values]) -> Values:
    scalar, valid = scalar_of(op.results[0].type), _all_valid(inputs)
    with np.errstate(all="ignore"):
        numbers = _ON_NUMBERS[type(op)](*(x.numbers for x in inputs)).astype(np.int64)
    if not scalar.is_bool:
        # A result that wraps is left unknown.
        fits = (numbers >= int(scalar.lowest)) & (numbers <= min(int(scalar.highest), 2**63 - 1))
        return Values(numbers, Level.NUMBER, valid & fits)
    if isinstance(op, tir.BitwiseAndOp | tir.BitwiseOrOp):
        for x in inputs:  # One operand may decide the result.
            valid = valid | x.surely(isinstance(op, tir.BitwiseOrOp))
    numbers = numbers != 0 if isinstance(op, tir.CastOp) else numbers & 1
    return Values(numbers.astype(np.int64), Level.NUMBER, valid)


def _compare_with_a_size(kind: type[Operation], a: Values, b: Values, block: Numbers) -> Values:
    """Returns the outcome of comparing a number with a size, in the threads where that is known.

    A size exceeds 0 and 1. It also exceeds an index into the whole grid, as in `if i < n`. Nothing
    is known of `t < n` in the other threads, since n may be meant to be small.
    """
    if a.level is b.level:
        return UNKNOWN
    number = a if a.level is Level.NUMBER else b
    in_blocks = np.broadcast_to(number.numbers, block.shape).reshape(block[-1] + 1, -1)
    is_global = bool((in_blocks != in_blocks[0]).any())
    # The levels compare as the values do, since NUMBER is below SIZE.
    outcome = _ON_NUMBERS[kind](int(a.level), int(b.level))
    valid = a.valid & b.valid & ((number.numbers < 2) | is_global)
    return known(outcome)._replace(valid=valid)
