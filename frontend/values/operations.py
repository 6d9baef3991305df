"""Python's operators on any mix of constants, run-time numbers and sequences."""

import math
import operator
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from xdsl.dialects import memref
from xdsl.dialects.builtin import i1

from ...dialects import tir
from ...dialects.expr import Expr, emit_assert, isnan
from ...dialects.tir.base import ValueOp
from .arithmetic import calculate
from .arrays import Array
from .conditions import Condition, as_condition, logical_and, logical_or, negation
from .constants import fold, is_constant
from .errors import Unsupported
from .joins import FrozenList, Row
from .promotion import (
    BOOL,
    Number,
    convert,
    describe,
    is_constant_number,
    materialise,
    number_type_of,
)
from .spreading import spread


def operate(function: Callable[..., Any], *operands: Any) -> Any:
    """Applies an arithmetic, bitwise or comparison function of the module `operator`."""
    if any(isinstance(x, Array | Row) for x in operands):
        raise Unsupported("an operator on a whole array; loop over its elements")
    if all(map(is_constant, operands)):
        return _on_constants(function, operands)
    if any(isinstance(x, tuple | list) for x in operands):
        return _on_sequences(function, operands)
    return calculate(function, *operands)


def _on_constants(function: Callable[..., Any], operands: Sequence[Any]) -> Any:
    """Folds an operator. An arithmetic error is left to run time, which may never reach it."""
    try:
        result = fold(function, *operands)
    except (ArithmeticError, ValueError):
        if not all(map(is_constant_number, operands)):
            raise
        return calculate(function, *operands)
    if isinstance(result, complex):
        raise Unsupported("a complex number")
    return result


def _on_sequences(function: Callable[..., Any], operands: Sequence[Any]) -> Any:
    """Concatenates, repeats or compares for equality tuples and lists of run-time values."""
    are_sequences = all(type(x) in (tuple, list, FrozenList) for x in operands)
    if function in (operator.eq, operator.ne) and are_sequences:
        same = _equal_sequences(*operands)
        return same if function is operator.eq else negation(same)
    repeats = function is operator.mul and any(type(x) in (int, bool) for x in operands)
    if repeats or (function is operator.add and are_sequences):
        return fold(function, *operands)
    raise Unsupported(f"this operator on {' and '.join(map(describe, operands))}")


def are_identical(a: Any, b: Any) -> Condition:
    """Evaluates `a is b`."""
    return spread(_identical, a, b)


def _identical(a: Any, b: Any) -> Condition:
    if is_constant(a) and is_constant(b):
        return a is b
    known, unknown = (a, b) if is_constant(a) else (b, a)
    if known is None or known is Ellipsis:
        return False
    if not isinstance(known, bool | np.bool_):
        raise Unsupported("`is` on a run-time value, except with None, True or False; use ==")
    if not isinstance(unknown, Expr) or number_type_of(unknown) != number_type_of(known):
        return False
    return BOOL.mark(convert(unknown, i1) == bool(known))


def _matches(a: Any, b: Any) -> Condition:
    """Compares items of sequences as Python does: by identity first, which matters for a NaN."""
    if a is b:
        return True
    if all(isinstance(x, Number) for x in (a, b)) and not (is_constant(a) and is_constant(b)):
        spread(_require_known_identity, a, b)
    return as_condition(operate(operator.eq, a, b))


def _require_known_identity(a: Any, b: Any) -> None:
    """Emits a check against two NaNs that may be one object, which a kernel cannot tell."""
    type = number_type_of(a)
    if type != number_type_of(b) or not type.scalar.is_float or _are_distinct_objects(a, b):
        return
    if any(is_constant(x) and not math.isnan(x) for x in (a, b)):
        return
    message = "two NaNs in a tuple or a list match only if they are one object; use == or isnan"
    emit_assert(~(isnan(materialise(a)) & isnan(materialise(b))), "ValueError", message)


def _are_distinct_objects(a: Any, b: Any) -> bool:
    """Returns whether each number is a constant or is made by an op of its own."""

    def is_made_here(x: Expr) -> bool:
        op = x.value.owner
        if isinstance(op, memref.LoadOp):  # A tuple with a run-time index lies on the stack.
            return not isinstance(op.memref.owner, memref.AllocaOp)
        return isinstance(op, ValueOp) and not isinstance(op, tir.SelectOp | tir.CastOp)

    values = [x for x in (a, b) if isinstance(x, Expr)]
    return all(map(is_made_here, values)) and len({x.value for x in values}) == len(values)


def _equal_sequences(a: Sequence[Any], b: Sequence[Any]) -> Condition:
    same: Condition = len(a) == len(b) and (type(a) is tuple) == (type(b) is tuple)
    for pair in zip(a, b, strict=False):
        same = logical_and(same, partial(_matches, *pair))
    return same


def is_member(x: Any, items: Any) -> Condition:
    """Evaluates `x in items`."""
    if is_constant(x) and is_constant(items):
        return fold(operator.contains, items, x)
    if type(items) not in (tuple, list, FrozenList):
        raise Unsupported(f"`in` on {describe(items)}")
    found: Condition = False
    for item in items:
        found = logical_or(found, partial(_matches, x, item))
    return found
