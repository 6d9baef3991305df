"""Builders for loops, reductions, branches, loads and stores, whose values are `Expr`s.

    with inserting(InsertPoint.before(op), op.location), for_each(0, extent(y)) as i:
        store(reduce("sum", (0, extent(h)), lambda k: load(h, k) * load(x, i + k)), y, i)

Each emits where `Expr`'s operators do. A Python int may stand for an index or a bound, and nothing
else is converted. Values that would make an op invalid raise `TypeError` or `ValueError` at once.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from numbers import Integral, Number
from typing import Any, cast, overload

from xdsl.dialects import memref, scf
from xdsl.dialects.builtin import MemRefType, StringAttr, i1
from xdsl.ir import Attribute, Block, Operation, OpResult, Region, SSAValue, SSAValues
from xdsl.rewriter import InsertPoint

from . import tir
from .diagnostics import type_list
from .expr import Expr, const, emit, inserting
from .tir.control import LOOP_KINDS, REDUCTIONS
from .types import AnyInt, NumberLike, element_type, index, shape_of

__all__ = [
    "branch",
    "extent",
    "for_each",
    "load",
    "loop",
    "reduce",
    "repeat_while",
    "store",
    "when",
]

Index = Expr | int
"""An index, which is a Python int if it is known already. Arithmetic on those emits nothing."""

Value = Expr | SSAValue
"""An SSA value, with or without operators."""

Body = Callable[..., Sequence[Expr]]
"""Emits the ops of a block. It takes the block's arguments, and returns the values to yield."""

AnyBody = Callable[..., Expr | Sequence[Expr] | None]
"""A `Body` that may also return one value without a list, or None for no values."""

_Arm = Callable[[], Sequence[Expr] | None]

Range = tuple[Index, Index]
"""The first index of a loop, and the one past its last."""


def exprs(values: Sequence[SSAValue]) -> list[Expr]:
    """Wraps SSA values, so that Python's operators emit ops on them."""
    return list(map(Expr, values))


def as_expr(x: Index) -> Expr:
    """Returns an index as a value, emitting a constant if it is a Python int."""
    return x if isinstance(x, Expr) else const(x, index)


def values_of(xs: Sequence[Index]) -> list[SSAValue]:
    """Unwraps indices or other expressions, emitting a constant for each Python int."""
    return [as_expr(x).value for x in xs]


def extent(buffer: Value, axis: int = 0) -> Expr:
    """Emits the extent of a buffer along an axis, as a constant if it is static."""
    source = _buffer(buffer, "extent")
    shape = shape_of(source.type)
    if axis not in range(len(shape)):
        raise ValueError(f"{source.type} has no axis {axis!r}")
    if (static := shape[axis]) is not None:
        return const(static, index)
    return Expr(emit(memref.DimOp(source, const(axis, index).value))[0])


def load(buffer: Value, *indices: Index) -> Expr:
    """Emits a load of one element, given an index for each axis."""
    source = _buffer(buffer, "load")
    return Expr(emit(memref.LoadOp.get(source, _position(source, indices, "load")))[0])


def store(x: Expr, buffer: Value, *indices: Index) -> None:
    """Emits a store of x to one element, given an index for each axis."""
    target, value = _buffer(buffer, "store"), _value(x, "the value to store")
    if value.type != element_type(target.type):
        raise TypeError(f"{target.type} cannot store a value of {value.type}; cast it")
    emit(memref.StoreOp.get(value, target, _position(target, indices, "store")))


@contextmanager
def for_each(begin: Index, end: Index, kind: str | None = None) -> Iterator[Expr]:
    """Emits a `tir.for` around what is emitted inside, and provides its induction variable."""
    properties = {} if kind is None else {"kind": _kind(kind, LOOP_KINDS, "for_each")}
    bounds = [_index(bound, "a bound of for_each") for bound in (begin, end)]
    block = Block([last := tir.YieldOp.create()], arg_types=[index])
    emit(op := tir.ForOp.create(operands=bounds, properties=properties, regions=[Region(block)]))
    with inserting(InsertPoint.before(last), op.location):
        yield Expr(block.args[0])


def reduce(kind: str, ranges: Range | Sequence[Range], body: AnyBody) -> Expr:
    """Emits a `tir.reduce`: the sum, max or min, in any order, of the terms that `body` returns.

    `body` takes an induction variable for each range. The result has the type of a term.
    """
    properties = {"kind": _kind(kind, REDUCTIONS, "reduce")}
    bounds = [_index(bound, "a bound of reduce") for both in _ranges(ranges) for bound in both]
    block = Block(arg_types=[index] * (len(bounds) // 2))
    emit(op := tir.ReduceOp.create(operands=bounds, properties=properties, regions=[Region(block)]))
    types = fill_block(op, block, body, tir.YieldOp, "the body of reduce")
    if len(types) != 1 or not NumberLike.test(types[0]):
        raise TypeError(f"the body of reduce must return one int or float, got {type_list(types)}")
    return define_results(op, types)[0]


def loop(
    begin: Index, end: Index, step: Index, initial: Sequence[Expr], body: AnyBody
) -> list[Expr]:
    """Emits an `scf.for`, which runs in order, and returns the last values that it carries.

    `body` takes the induction variable and the carried values, and returns their next values.
    """
    # Unlike tir's loops, this one may count in any type of int.
    counter = begin.type if isinstance(begin, Expr) and AnyInt.test(begin.type) else index
    first, last = (_index(bound, "a bound of loop", counter) for bound in (begin, end))
    stride = _index(step, "the step of loop", counter)
    start = _values(initial, "an initial value of loop")
    block = Block(arg_types=[counter, *(x.type for x in start)])
    emit(op := scf.ForOp(first, last, stride, start, block))
    _check_carried(
        op, fill_block(op, block, body, scf.YieldOp, "the body of loop"), op.result_types
    )
    return exprs(op.results)


def while_loop(
    initial: Sequence[Value], types: Sequence[Attribute], head: Body, rest: AnyBody
) -> list[Expr]:
    """Emits an `scf.while`, and returns its results.

    `head` returns a condition and then values of `types`. These go to `rest` if the condition
    holds, and are the results otherwise.
    """
    start = _values(initial, "an initial value of a while loop")
    blocks = Block(arg_types=[x.type for x in start]), Block(arg_types=types)
    emit(op := scf.WhileOp(start, types, [blocks[0]], [blocks[1]]))
    fill_block(op, blocks[0], head, scf.ConditionOp, "the test of a while loop")
    following = fill_block(op, blocks[1], rest, scf.YieldOp, "the body of a while loop")
    _check_carried(op, following, op.operand_types)
    return exprs(op.results)


def repeat_while(initial: Sequence[Expr], test: Callable[..., Expr], body: AnyBody) -> list[Expr]:
    """Emits an `scf.while`, and returns the last values that it carries.

    `test` and `body` both take the carried values, and `body` returns their next values.
    """

    def head(*carried: Expr) -> list[Expr]:
        return [Expr(_condition(test(*carried), "repeat_while")), *carried]

    start = _values(initial, "an initial value of repeat_while")
    return while_loop(start, [x.type for x in start], head, body)


@contextmanager
def when(cond: Expr) -> Iterator[None]:
    """Emits an `scf.if` around what is emitted inside."""
    arm = Block([last := scf.YieldOp()])
    emit(op := scf.IfOp(_condition(cond, "when"), [], [arm]))
    with inserting(InsertPoint.before(last), op.location):
        yield


@overload
def branch(cond: Expr, then: Callable[[], Expr], otherwise: Callable[[], Expr]) -> Expr: ...
@overload
def branch(cond: Expr, then: _Arm, otherwise: _Arm) -> list[Expr]: ...
def branch(cond: Expr, then: AnyBody, otherwise: AnyBody) -> Expr | list[Expr]:
    """Emits an `scf.if`, and returns what the arm that runs returns: one value, or a list."""
    for arm in (then, otherwise):
        if not callable(arm):
            raise TypeError(f"an arm of branch must be a function, got {_describe(arm)}")
    arms, is_single = (Block(), Block()), False

    def first_arm() -> Expr | Sequence[Expr] | None:
        nonlocal is_single
        is_single = isinstance(returned := then(), Expr | SSAValue)
        return returned

    emit(op := scf.IfOp(_condition(cond, "branch"), [], [arms[0]], [arms[1]]))
    types = fill_block(op, arms[0], first_arm, scf.YieldOp, "an arm of branch")
    if (others := fill_block(op, arms[1], otherwise, scf.YieldOp, "an arm of branch")) != types:
        given = f"{type_list(types)} and {type_list(others)}"
        raise TypeError(f"the arms of branch must return the same types, got {given}")
    results = define_results(op, types)
    return results[0] if is_single else results


def fill_block(
    op: Operation, block: Block, body: AnyBody, terminator: type[Operation], what: str
) -> Sequence[Attribute]:
    """Emits `body` and a terminator into a block of `op`, and returns the types that it yields."""
    with inserting(InsertPoint.at_end(block), op.location):
        values = _values(body(*exprs(block.args)), f"a result of {what}")
        emit(last := terminator.create(operands=values))
    return last.operand_types


def define_results(op: Operation, types: Sequence[Attribute]) -> list[Expr]:
    """Gives an op its results, whose types are known only once its regions are filled."""
    op.results = SSAValues(OpResult(type, op, position) for position, type in enumerate(types))
    return exprs(op.results)


def _check_carried(op: Operation, given: Sequence[Attribute], carried: Sequence[Attribute]) -> None:
    if given != carried:
        wanted, got = type_list(carried), type_list(given)
        raise TypeError(f"this {op.name} carries {wanted}, but its body returns {got}")


def _describe(x: object) -> str:
    if isinstance(x, Expr | SSAValue):
        return f"a value of {cast(Expr, x).type}"
    return f"the Python number {x}" if isinstance(x, Number) else f"a {type(x).__name__}"


def _unwrapped(x: object) -> SSAValue | None:
    if isinstance(x, Expr):
        return x.value
    return cast(SSAValue, x) if isinstance(x, SSAValue) else None


def _value(x: object, what: str) -> SSAValue:
    if (value := _unwrapped(x)) is None:
        hint = f"; give it a type with const({x}, dtype)" if isinstance(x, Number) else ""
        raise TypeError(f"{what} must be an Expr, got {_describe(x)}{hint}")
    return value


def _values(xs: Any, what: str) -> list[SSAValue]:
    """Unwraps a list of values, one value, or None."""
    items: Any = () if xs is None else xs if isinstance(xs, Sequence) else [xs]
    return [_value(x, what) for x in items]


def _buffer(x: object, builder: str) -> SSAValue:
    if (value := _unwrapped(x)) is None or not isinstance(value.type, MemRefType):
        raise TypeError(f"the buffer of {builder} must be a memref, got {_describe(x)}")
    return value


def _condition(x: object, builder: str) -> SSAValue:
    if (value := _unwrapped(x)) is None or value.type != i1:
        raise TypeError(f"the condition of {builder} must be a value of i1, got {_describe(x)}")
    return value


def _index(x: object, what: str, type: Attribute = index) -> SSAValue:
    """Unwraps a value of `type`, or emits a Python int as one."""
    if (value := _unwrapped(x)) is not None and value.type == type:
        return value
    if isinstance(x, Integral):
        return const(int(x), type).value
    advice = '; convert it with .cast("index")' if type == index else "; cast it"
    hint = "" if value is None else advice
    raise TypeError(f"{what} must be an int or a value of {type}, got {_describe(x)}{hint}")


def _position(buffer: SSAValue, indices: Sequence[object], builder: str) -> list[SSAValue]:
    if indices and isinstance(indices[0], list | tuple):
        raise TypeError(f"{builder} takes each index as an argument of its own; unpack them with *")
    if len(indices) != (rank := len(shape_of(buffer.type))):
        axes = "1 axis" if rank == 1 else f"{rank} axes"
        given = "1 index" if len(indices) == 1 else f"{len(indices)} indices"
        raise TypeError(f"{buffer.type} has {axes}, but {builder} got {given}")
    return [_index(i, f"an index of {builder}") for i in indices]


def _ranges(given: Any) -> Sequence[Range]:
    """Returns one range, or a list of them, as a list."""

    def is_range(x: Any) -> bool:
        match x:
            case [begin, end]:
                return not (isinstance(begin, Sequence) or isinstance(end, Sequence))
            case _:
                return False

    ranges: Any = [given] if is_range(given) or not isinstance(given, list | tuple) else given
    if isinstance(given, range) or not (ranges and all(map(is_range, ranges))):
        raise TypeError(f"reduce takes a pair (begin, end) or a list of pairs, got {given!r}")
    return ranges


def _kind(kind: str, kinds: Sequence[str], builder: str) -> StringAttr:
    if kind not in kinds:
        raise ValueError(f"the kind of {builder} must be one of {', '.join(kinds)}, got {kind!r}")
    return StringAttr(kind)
