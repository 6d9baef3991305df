"""Python's operators and tests, on any mix of constants and run-time values."""

import ast
import operator
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from xdsl.dialects.builtin import i1
from xdsl.ir import Block

from ...dialects.expr import Expr
from ...dialects.tir.base import ValueOp
from ...dialects.tir.constant import ConstantOp
from ..builtins.reductions import Generator
from ..values.arrays import Array
from ..values.building import into, placed
from ..values.iteration import Iteration
from ..values.joins import FrozenList, Row, choose
from ..values.operators import truth
from ..values.promotion import BOOL, Choice, convert, describe, is_number, type_of
from ..values.spreading import spread
from .arithmetic import calculate
from .source import Unsupported, unsupported

PYTHON_OPERATORS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Invert: operator.invert,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}

Condition = bool | Expr
"""A Python bool, known now or at run time."""


def is_constant(x: Any) -> bool:
    if isinstance(x, tuple):
        return all(map(is_constant, x))
    if isinstance(x, slice):
        return is_constant((x.start, x.stop, x.step))
    return not isinstance(x, Expr | Choice | Array | Iteration | Generator)


def thawed(x: Any) -> Any:
    """`x` with real lists in it, so that Python's own operators and functions can take it."""
    if type(x) is FrozenList:
        return list(map(thawed, x))
    return tuple(map(thawed, x)) if type(x) is tuple else x


def fold(function: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
    """Calls a pure function of constants while compiling, without NumPy's warnings."""
    with np.errstate(all="ignore"):
        result = function(*map(thawed, arguments), **keywords)
    if type(result) is np.ndarray and not result.ndim:
        return result[()]  # As from `np.where` of numbers.
    return FrozenList(result) if type(result) is list else result


def as_condition(x: Any) -> Condition:
    if is_constant(x) or type(x) in (tuple, FrozenList):
        return bool(x)
    return spread(truth, x)


def negation(x: Any) -> Condition:
    cond = as_condition(x)
    return not cond if isinstance(cond, bool) else BOOL.mark(~cond)


def either(cond: Condition, a: Callable[[], Any], b: Callable[[], Any]) -> Any:
    return (a() if cond else b()) if isinstance(cond, bool) else choose(cond, [a, b])


def short_circuit(is_and: bool, first: Any, second: Callable[[], Any]) -> Any:
    """`first and second()`, or `first or second()`."""
    cond = as_condition(first)
    if isinstance(cond, bool):
        return second() if cond == is_and else first
    with into(block := Block()):
        other = second()
    take_second = partial(placed, block, other)
    is_harmless = all(isinstance(op, ValueOp | ConstantOp) for op in block.ops)
    if is_harmless and _are_bools_of_one_type(first, other):
        # With no branch, the range analysis and the vectoriser see all of the condition.
        return calculate(operator.and_ if is_and else operator.or_, first, take_second())
    return choose(cond, [take_second, lambda: first] if is_and else [lambda: first, take_second])


def _are_bools_of_one_type(*values: Any) -> bool:
    are_bools = all(isinstance(x, Expr) and x.type == i1 for x in values)
    return are_bools and len(set(map(type_of, values))) == 1


def operate(sign: ast.AST, *operands: Any) -> Any:
    if isinstance(sign, ast.Is | ast.IsNot):
        same = spread(_identical, *operands)
        return same if isinstance(sign, ast.Is) else negation(same)
    if isinstance(sign, ast.In | ast.NotIn):
        found = _membership(*operands)
        return found if isinstance(sign, ast.In) else negation(found)
    if (function := PYTHON_OPERATORS.get(type(sign))) is None:
        raise unsupported(sign)
    if any(isinstance(x, Array | Row) for x in operands):
        raise Unsupported("an operator on a whole array; loop over its elements")
    if all(map(is_constant, operands)):
        return _on_constants(function, operands)
    if any(isinstance(x, tuple | list) for x in operands):
        return _on_sequences(function, operands)
    return calculate(function, *operands)


def _on_constants(function: Callable[..., Any], operands: Sequence[Any]) -> Any:
    try:
        result = fold(function, *operands)
    except (ArithmeticError, ValueError):
        if not all(map(is_number, operands)):
            raise
        return calculate(function, *operands)  # It raises only if it is reached.
    if isinstance(result, complex):
        raise Unsupported("a complex number")
    return result


def _on_sequences(function: Callable[..., Any], operands: Sequence[Any]) -> Any:
    """Tuples and lists of run-time values can be joined, repeated and tested for equality."""
    are_sequences = all(type(x) in (tuple, list, FrozenList) for x in operands)
    if function in (operator.eq, operator.ne) and are_sequences:
        same = _equal_sequences(*operands)
        return same if function is operator.eq else negation(same)
    repeats = function is operator.mul and any(type(x) in (int, bool) for x in operands)
    if repeats or (function is operator.add and are_sequences):
        return fold(function, *operands)
    raise Unsupported(f"this operator on {' and '.join(map(describe, operands))}")


def _identical(a: Any, b: Any) -> Condition:
    if is_constant(a) and is_constant(b):
        return a is b
    known, unknown = (a, b) if is_constant(a) else (b, a)
    if known is None or known is Ellipsis:
        return False
    if not isinstance(known, bool | np.bool_):
        raise Unsupported("`is` on a run-time value, except with None, True or False; use ==")
    if not isinstance(unknown, Expr) or type_of(unknown) != type_of(known):
        return False
    return BOOL.mark(convert(unknown, i1) == bool(known))


def _matches(a: Any, b: Any) -> Condition:
    """How Python compares the items of sequences: by identity first, which matters for a NaN."""
    return a is b or as_condition(operate(ast.Eq(), a, b))


def _equal_sequences(a: Sequence[Any], b: Sequence[Any]) -> Condition:
    same: Condition = len(a) == len(b) and (type(a) is tuple) == (type(b) is tuple)
    for pair in zip(a, b, strict=False):
        same = short_circuit(True, same, partial(_matches, *pair))
    return same


def _membership(x: Any, items: Any) -> Condition:
    if is_constant(x) and is_constant(items):
        return fold(operator.contains, items, x)
    if type(items) not in (tuple, list, FrozenList):
        raise Unsupported(f"`in` on {describe(items)}")
    found: Condition = False
    for item in items:
        found = short_circuit(False, found, partial(_matches, x, item))
    return found
