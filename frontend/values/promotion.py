"""The numbers of the front end, and NumPy 2's promotion of their types.

| A number is | When it stands for |
|---|---|
| An `Expr` | A NumPy scalar, or a vector |
| `Weak` | A Python number, such as a loop's variable or an extent. It takes the type beside it |
| `Held` | Either of those, in an SSA value of another type |
| A `Choice` | One of several `Held` numbers, depending on the path that the program has taken |

An *exact* int is one that is a Python int on some path and a NumPy int on another. It promotes as
its type does, but has 64 bits and never wraps.

A number that is known while compiling stays the Python or NumPy number that it is. *Weak* is
NumPy's word, from NEP 50.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, reduce
from typing import Any, NamedTuple

import numpy as np
from xdsl.dialects.builtin import bf16, f16, f32, f64, i1, i64
from xdsl.ir import Attribute, SSAValue

from ...dialects import tir
from ...dialects.expr import Expr, const, emit_assert, parse_dtype, select
from ...dialects.literals import find_scalar
from ...dialects.scalars import BY_TYPE, SCALARS, Scalar
from ...dialects.tir.semantics import cast as cast_number
from ...dialects.types import (
    element_type,
    index,
    is_value,
    lanes_of,
    ui64,
    with_element,
    with_lanes,
)

ConstantNumber = bool | int | float | np.generic
"""A number that is known while compiling."""

Holders = frozenset[Scalar]
"""The types that can hold a number without changing it, whatever its value turns out to be."""


class Weak(Expr):
    """A run-time number that stands for a Python number, or for a variable of an index expression.

    A Python bool, int or float is held in an `i1`, an `index` or an `f64`.
    """


class Type(NamedTuple):
    """The type of a value as the front end sees it: its MLIR type, and how it is promoted."""

    type: Attribute
    weak: bool = False
    """Whether the value is a Python number, which yields to the type beside it."""
    exact: bool = False
    """Whether the value is an exact int."""

    @property
    def scalar(self) -> Scalar:
        return BY_TYPE[element_type(self.type)]

    @property
    def never_wraps(self) -> bool:
        """Whether this is the type of a Python int or of an exact int."""
        return self.exact or self.is_python_int

    @property
    def is_python_int(self) -> bool:
        return self.weak and self.type == index

    @property
    def storage(self) -> Attribute:
        """The MLIR type in which numbers of this type are computed."""
        return index if self.exact and self.type != ui64 else self.type

    def mark(self, x: Expr) -> Expr:
        """Returns a number that has this type and the SSA value of `x`. It emits nothing."""
        if self.exact or x.type != self.type:
            return Held(x.value, self)
        return (Weak if self.weak else Expr)(x.value)


# The types of Python's own numbers.
BOOL = Type(i1, weak=True)
INT = Type(index, weak=True)
FLOAT = Type(f64, weak=True)


class Held(Expr):
    """A number of the type `own`, in an SSA value that may have another type."""

    def __init__(self, value: SSAValue, own: Type, holders: Holders | None = None):
        super().__init__(value)
        self.own, self.holders = own, holders or holders_of_type(self.scalar)

    def cast(self, element: Attribute | str) -> Expr:
        """Casts the number.

        The result has the new type as its own, even if it was held in that before.
        """
        return Expr(self.value).cast(element)


@dataclass(frozen=True, eq=False)
class Choice:
    """A number whose type depends on the path taken: a tagged union, whose value is `options[tag]`.

    The options share one SSA value if some type holds them all. If not, each has its own, and those
    that are not chosen are zero.
    """

    tag: Expr
    options: tuple[Held, ...]

    @property
    def shares_a_value(self) -> bool:
        return all(option.value is self.options[0].value for option in self.options)

    def by_tag(self, values: Sequence[Expr]) -> Expr:
        """Selects the one of `values` that belongs to the chosen option."""
        result = values[-1]
        for position, value in enumerate(values[:-1]):
            result = select(self.tag == position, value, result)
        return result

    def collapsed(self) -> Expr:
        """Converts the number to its options' common type, for ops that need a single type."""
        type = number_type_of(self)
        if self.shares_a_value:
            holders = frozenset.intersection(*(option.holders for option in self.options))
            return type.mark(convert(Held(self.options[0].value, type, holders), type.storage))
        return type.mark(self.by_tag([convert(x, type.storage) for x in self.options]))


Number = ConstantNumber | Expr | Choice
"""Any number of the front end, whether it is known while compiling or only at run time."""


@cache
def holders_of_type(scalar: Scalar) -> Holders:
    """Returns the types that hold every value of `scalar`."""

    def holds(other: Scalar) -> bool:
        if scalar.is_float:
            is_precise_enough = other.is_float and other.precision >= scalar.precision
            return is_precise_enough and other.max_exponent >= scalar.max_exponent
        if other.is_float:
            return scalar.bits <= other.precision
        return other.lowest <= scalar.lowest and scalar.highest <= other.highest

    return frozenset(filter(holds, SCALARS))


def holders_of(x: Any) -> Holders:
    """Returns the types that hold the number `x`.

    For a Python constant, they depend on its value.
    """
    if isinstance(x, Held):
        return x.holders
    if isinstance(x, Expr | np.generic | bool):
        return holders_of_type(number_type_of(x).scalar)
    if isinstance(x, int) and not -(2**63) <= x < 2**64:
        return frozenset()

    def holds(scalar: Scalar) -> bool:
        if scalar.is_float:
            return math.isnan(x) or _rounded(x, scalar) == x
        return scalar.is_int and isinstance(x, int) and scalar.lowest <= x <= scalar.highest

    return frozenset(filter(holds, SCALARS))


def _rounded(x: float, scalar: Scalar) -> float:
    """Rounds a Python number to a float type by way of a double, as NumPy does."""
    return scalar.round(float(x))


def is_constant_number(x: object) -> bool:
    """Returns whether `x` is a number that is known while compiling."""
    if isinstance(x, np.generic):
        return not isinstance(x, np.flexible)
    return isinstance(x, bool | int | float)


_USERS_NAMES = {
    "Array": "whole array",
    "FrozenList": "list",
    "Inline": "lambda",
    "Iteration": "loop's range",
    "Row": "whole array",
}
"""The words by which messages refer to the front end's own classes."""


def describe(x: object) -> str:
    """Returns a phrase for `x` in an error message, such as "a value of float32" or "a list"."""
    name = type(x).__name__
    if isinstance(x, Expr | Choice):
        name = f"value of {x.dtype if type(x) is Expr else number_type_of(x).scalar.dtype}"
    name = _USERS_NAMES.get(name, name)
    return f"{'an' if name[0].lower() in 'aeio' else 'a'} {name}"


def number_type_of(x: object) -> Type:
    """Returns the type of a number or a vector, and raises `TypeError` for anything else."""
    if isinstance(x, Choice):
        return reduce(promote, (option.own for option in x.options))
    if isinstance(x, Held):
        return x.own
    if isinstance(x, Expr) and is_value(x.type):
        return Type(x.type, isinstance(x, Weak))
    if not is_constant_number(x):
        raise TypeError(f"expected a number, got {describe(x)}")
    if isinstance(x, np.generic):
        return Type(find_scalar(x.dtype.name).type)
    if isinstance(x, bool):
        return BOOL
    return INT if isinstance(x, int) else FLOAT


def to_type(dtype: Any) -> Attribute:
    """Returns the MLIR type for a dtype, which may be named as in TVM or as in NumPy."""
    if dtype == "index":
        return index
    return parse_dtype(dtype if isinstance(dtype, str | Attribute) else np.dtype(dtype).name)


def _kind_rank(scalar: Scalar) -> int:
    """Orders the kinds of number: bools come before ints, and ints before floats."""
    if scalar.is_bool:
        return 0
    return 2 if scalar.is_float else 1


@cache
def _numpy_promote(a: Scalar, b: Scalar) -> Attribute:
    if {a.type, b.type} == {f16, bf16}:
        return f32
    # bf16 holds the same ints exactly as f16 does, as far as whole types go.
    names = ("float16" if x.type == bf16 else x.dtype for x in (a, b))
    type = find_scalar(np.promote_types(*names).name).type
    if type == f16 and bf16 in (a.type, b.type):
        return bf16
    return index if type == i64 and index in (a.type, b.type) else type


def promote(a: Type, b: Type) -> Type:
    """Returns the type in which an operator combines values of these two types."""
    lanes = {lanes_of(a.type), lanes_of(b.type)} - {None}
    if len(lanes) > 1:
        raise TypeError(f"{a.type} and {b.type} differ in lanes")
    # The two names are apt only if just one side is weak. Otherwise their order does not matter.
    weak, strong = (a.scalar, b.scalar) if a.weak else (b.scalar, a.scalar)
    if a.weak and b.weak:
        element = _numpy_promote(weak, strong)
    elif a.weak == b.weak or (weak.is_int and weak.type != index and not strong.is_float):
        element = _numpy_promote(weak, strong)  # An index variable yields only to a float.
    elif _kind_rank(weak) <= _kind_rank(strong):
        element = strong.type
    else:
        element = f64 if weak.is_float else i64
    exact = (a.exact or b.exact) and BY_TYPE[element].is_int and not lanes
    return Type(with_lanes(element, next(iter(lanes), None)), a.weak and b.weak, exact)


def common_type(*values: Number) -> Type:
    """Promotes the types of some numbers.

    A literal takes the type of an index variable beside it.
    """
    types = list(map(number_type_of, values))
    pairs = zip(values, types, strict=True)
    narrow = [t for x, t in pairs if isinstance(x, Weak) and t.scalar.is_int and t != INT]
    if narrow:
        pairs = zip(values, types, strict=True)
        types = [narrow[0] if t == INT and is_constant_number(x) else t for x, t in pairs]
    return reduce(promote, types)


def in_range(x: Expr, target: Scalar) -> Expr | None:
    """Emits the test whether the int `x` fits in `target`, or returns None if it always does."""
    source, tests = x.scalar, list[Expr]()
    if source.lowest < target.lowest:
        tests.append(x >= target.lowest)
    if source.highest > target.highest:
        tests.append(x <= target.highest)
    return reduce(Expr.__and__, tests) if tests else None


def require_in_range(x: Expr, target: Scalar) -> None:
    """Emits a check that raises `OverflowError` unless the int `x` fits in `target`."""
    if target not in holders_of(x) and (fits := in_range(x, target)) is not None:
        message = f"the int {{}} is out of bounds for {target.dtype}"
        if (own := number_type_of(x)).exact and own.scalar == target:
            message += f"; it would wrap if it were a np.{target.dtype} on every path"
        emit_assert(fits, "OverflowError", message, x)


def _constant(x: Any, type: Attribute) -> Expr:
    source, target = number_type_of(x), BY_TYPE[element_type(type)]
    number = x.item() if isinstance(x, np.generic) else x
    if target.is_float and (source.weak or isinstance(number, float)):
        return const(_rounded(number, target), type)
    if source == INT and not target.lowest <= number <= target.highest:
        raise OverflowError(f"the int {number} is out of bounds for {target.dtype}")
    return const(cast_number(number, target), type)


def as_int(x: Expr) -> Expr:
    """Moves an int or a bool that is held in a float into an int. Other numbers are left alone."""
    if not (isinstance(x, Held) and x.scalar.is_float) or x.own.scalar.is_float:
        return x
    types = (x.own.type, index, ui64)
    return Held(x.cast(next(t for t in types if BY_TYPE[t] in x.holders)).value, x.own, x.holders)


def _cast(x: Expr, target: Scalar) -> Expr:
    source = number_type_of(x)
    if target.is_int:
        x = as_int(x)
        if source.never_wraps:
            require_in_range(x, target)
    elif source.is_python_int and target.is_float and BY_TYPE[f64] not in holders_of(x):
        x = x.cast(f64)  # NumPy rounds twice.
    elif isinstance(x, Held) and x.type == f64 and target.is_float and target.bits < 64:
        return _narrowed(x, target.type)
    return x.cast(target.type)


def _narrowed(x: Expr, type: Attribute, depth: int = 4) -> Expr:
    """Narrows a double by casting the sides of the `select`s that chose it, up to `depth` deep.

    That way `max(x32, 0.1) * y32` needs no doubles.
    """
    op = x.value.owner
    if isinstance(op, tir.CastOp) and op.x.type == type:
        return Expr(op.x)
    if isinstance(op, tir.SelectOp) and depth:
        return select(Expr(op.cond), *(_narrowed(Expr(y), type, depth - 1) for y in (op.a, op.b)))
    return x.cast(type)


def convert(x: Number, type: Attribute) -> Expr:
    """Converts a number to `type`. An int that never wraps must fit, and anything else is cast."""
    if isinstance(x, Choice):
        x = x.collapsed()
    if not isinstance(x, Expr):
        return _constant(x, type)
    if lanes_of(number_type_of(x).type) not in (None, lanes_of(type)):
        raise TypeError(f"a {x.dtype} has other lanes than {type}")
    cast = _cast(x, BY_TYPE[element_type(type)])
    return Expr((cast.broadcast(lanes_of(type)) if x.lanes is None else cast).value)


def materialise(x: Number) -> Expr:
    """Returns `x` as a run-time value of its own type, or of 64 bits if it is an exact int."""
    if isinstance(x, Expr) and not isinstance(x, Held):
        return x
    type = number_type_of(x)
    return type.mark(convert(x, type.storage))


def in_own_type(x: Number) -> Expr:
    """Returns `x` as a run-time value of exactly its own type, which an exact int must then fit.

    Ops whose result depends on the width use this in place of `materialise`.
    """
    if not isinstance(x, Held | Choice):
        return materialise(x)
    type = number_type_of(x)._replace(exact=False)
    return type.mark(convert(x, type.type))


def with_scalar(type: Type, element: Attribute) -> Type:
    """Returns `type` with another element type. It keeps its lanes and its weakness."""
    return Type(with_element(type.type, element), type.weak)


def to_index(x: Number) -> Expr:
    """Converts an int of any type to a Python int, and raises `TypeError` for other values."""
    type = number_type_of(x)
    if not type.scalar.is_int or lanes_of(type.type):
        raise TypeError(f"an index or a size must be an int, got {describe(x)}")
    if isinstance(x, np.generic):
        x = x.item()
    elif type == Type(ui64):
        x = INT.mark(convert(x, ui64))
    return Weak(convert(x, index).value)
