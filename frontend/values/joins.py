"""Joins the values that a variable has on two paths, after a branch or at the head of a loop.

Each value has a *form*: what is known of it while compiling. Forms make a lattice, as in abstract
interpretation: two of them join into one that holds either value. Whatever the joined form does not
know travels as SSA values. `flatten` emits those on each path, and `rebuild` makes a value of them.

    (x32, 1) on one path, and (y32, 1) on the other   =>   TupleForm(Type(f32), ConstantForm(1))

Here only one f32 passes through the branch.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial, reduce
from typing import Any, NamedTuple

from xdsl.dialects import memref
from xdsl.dialects.builtin import StringAttr, i1
from xdsl.ir import Attribute, Block, SSAValue

from ...dialects import tir
from ...dialects.expr import Expr, build_op, const, emit
from ...dialects.types import element_type, is_buffer, is_scalar, is_value, shape_of
from .arrays import Array, allocate, common_buffer_type
from .building import hoist_common_start, into, join_arms
from .cases import Cases, form_of_number, join_numbers
from .promotion import Choice, Type, convert, describe, is_constant_number, number_type_of, promote


class Absent(Enum):
    """The markers that a variable holds in place of a value."""

    UNBOUND = auto()
    """The variable has not been assigned."""
    UNUSED = auto()
    """Nothing on this path will read the variable, so it takes the form that other paths give it.
    """


UNBOUND, UNUSED = Absent.UNBOUND, Absent.UNUSED


@dataclass(frozen=True, eq=False)
class MaybeBound:
    """The value of a variable that has been assigned on some paths only."""

    value: Any
    bound: Expr
    """Whether the path that was taken has assigned the variable."""


class FrozenList(tuple[Any, ...]):
    """A list that a kernel spells out, or picks from a table. It cannot be changed."""


class Row(tuple[Any, ...]):
    """A row that a kernel picks from a NumPy table. It can only be indexed, or looped over."""


@dataclass(frozen=True, eq=False)
class ConstantForm:
    """The form of a value that is wholly known, and so needs no SSA value.

    Numbers and strings are compared by type and spelling, which tells 0.0 from -0.0. Anything else
    is compared by identity.
    """

    thing: Any

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, ConstantForm):
            return False
        a, b = self.thing, other.thing
        comparable = type(a) is type(b) and (is_constant_number(a) or isinstance(a, str))
        return a is b or (comparable and repr(a) == repr(b))

    def __hash__(self) -> int:
        return hash(type(self.thing))


class TupleForm(NamedTuple):
    """The form of a tuple, or of an instance of one of its subclasses."""

    items: tuple["Form", ...]
    kind: type[tuple[Any, ...]] = tuple


class MaybeBoundForm(NamedTuple):
    """The form of a `MaybeBound`, which travels as a flag and then its value."""

    form: "Form"


Form = ConstantForm | Type | Cases | TupleForm | MaybeBoundForm
"""What is known of a value while compiling. A `Type` is the form of a single SSA value."""

_UNBOUND, _UNUSED = ConstantForm(UNBOUND), ConstantForm(UNUSED)


def form_of(x: Any, variable: bool = False) -> Form:
    """Returns the form of a value.

    With `variable`, a constant number gets a run-time value's form.
    """
    if isinstance(x, Array) or (isinstance(x, Expr) and not is_value(x.type)):
        return Type(x.type)
    if isinstance(x, Expr) and x.lanes:
        return number_type_of(x)
    if isinstance(x, Expr | Choice) or (variable and is_constant_number(x)):
        return form_of_number(x)
    if isinstance(x, MaybeBound):
        return MaybeBoundForm(form_of(x.value, variable))
    if type(x) in (tuple, FrozenList, Row) or (
        isinstance(x, tuple) and any(map(_has_run_time_part, x))
    ):
        return TupleForm(tuple(form_of(item, variable) for item in x), type(x))
    return ConstantForm(x)


def _has_run_time_part(x: Any) -> bool:
    return any(map(_has_run_time_part, x)) if isinstance(x, tuple) else isinstance(x, Expr | Array)


def _describe_form(form: Form) -> str:
    match form:
        case ConstantForm():
            return "None" if form.thing is None else describe(form.thing)
        case TupleForm():
            return f"{describe(tuple.__new__(form.kind))} of {len(form.items)}"
        case Type() if not is_scalar(form.type):
            return str(form.type)
        case _:
            return "a number"


def _is_scalar(form: Form) -> bool:
    return isinstance(form, Cases) or (isinstance(form, Type) and is_scalar(form.type))


def _promoted(form: Form) -> Type | None:
    """Returns the common type of the numbers or vectors of a form, or None if it holds neither."""
    if isinstance(form, Cases):
        return reduce(promote, (case.type for case in form.cases))
    return form if isinstance(form, Type) and is_value(form.type) else None


def join(a: Form, b: Form) -> Form:
    """Returns the least form that holds the values of both, or raises `TypeError`."""
    if (type(a) is type(b) and a == b) or b == _UNUSED:
        return a
    if a == _UNUSED:
        return b
    if any(isinstance(x, MaybeBoundForm) or x == _UNBOUND for x in (a, b)):
        forms = [x.form if isinstance(x, MaybeBoundForm) else x for x in (a, b) if x != _UNBOUND]
        return MaybeBoundForm(join(forms[0], forms[-1]))
    if isinstance(a, TupleForm) and isinstance(b, TupleForm):
        if (len(a.items), a.kind) == (len(b.items), b.kind):
            return TupleForm(tuple(map(join, a.items, b.items)), a.kind)
    elif (joined := _join_values(_as_variable(a), _as_variable(b))) is not None:
        return joined
    raise TypeError(f"{_describe_form(a)} on one path and {_describe_form(b)} on another")


def _as_variable(form: Form) -> Form:
    return form_of(form.thing, variable=True) if isinstance(form, ConstantForm) else form


def _join_values(a: Any, b: Any) -> Form | None:
    """Joins the forms of two scalars, vectors or arrays, or returns None if they do not match."""
    if _is_scalar(a) and _is_scalar(b):
        return join_numbers(a, b)
    x, y = _promoted(a), _promoted(b)
    if x is not None and y is not None:
        return promote(x, y)
    if not (isinstance(a, Type) and isinstance(b, Type)):
        return None
    buffer = common_buffer_type(a.type, b.type)
    return None if buffer is None else Type(buffer)


def join_named(name: str, a: Form, b: Form) -> Form:
    """Joins two forms, and calls the value `name` in the error if they cannot be joined."""
    try:
        return join(a, b)
    except TypeError as error:
        raise TypeError(f"{name} is {error}") from None


_join_results = partial(join_named, "this expression")


def join_promoting(a: Form, b: Form) -> Form:
    """Joins two forms, but gives numbers their common type, as the operands of an op get."""
    x, y = (_promoted(_as_variable(form)) for form in (a, b))
    if x is None or y is None:
        return _join_results(a, b)
    common = promote(x, y)
    return _join_results(a, b) if common.exact else common


def types_of(form: Form) -> list[Attribute]:
    """Returns the types of the SSA values that carry a value of this form."""
    match form:
        case ConstantForm():
            return []
        case Cases():
            return form.types
        case TupleForm():
            return [type for item in form.items for type in types_of(item)]
        case MaybeBoundForm():
            return [i1, *types_of(form.form)]
        case _:
            return [form.type]


def _as_buffer(array: Array, type: Any) -> SSAValue:
    buffer = array.whole()
    return buffer if buffer.type == type else emit(memref.CastOp.get(buffer, type))[0]


def _placeholder(type: Attribute) -> SSAValue:
    """Emits a value that will never be used, for a path that has none to give."""
    if is_buffer(type):
        shape = [const(0, "int64") if n is None else n for n in shape_of(type)]
        return _as_buffer(allocate(shape, element_type(type)), type)
    if is_value(type):
        return const(0, type).value
    if isinstance(type, tir.HandleType):
        return build_op(tir.ReinterpretOp, type, const(0, "int64")).value
    if isinstance(type, tir.StringType):
        return build_op(tir.StringOp, type, value=StringAttr("")).value
    raise TypeError(f"a variable of {type} must be assigned on every path")


def flatten(x: Any, form: Form) -> list[SSAValue]:
    """Emits the SSA values that stand for `x`, whose own form has been joined into `form`."""
    if isinstance(x, Absent):
        return list(map(_placeholder, types_of(form)))
    match form:
        case ConstantForm():
            return []
        case Cases():
            return form.flatten(x)
        case TupleForm():
            return [v for pair in zip(x, form.items, strict=True) for v in flatten(*pair)]
        case MaybeBoundForm():
            value, bound = (x.value, x.bound) if isinstance(x, MaybeBound) else (x, const(True, i1))
            return [bound.value, *flatten(value, form.form)]
        case _ if is_value(form.type):
            return [convert(x, form.type).value]
        case _:
            return [_as_buffer(x, form.type) if isinstance(x, Array) else x.value]


def rebuild(form: Form, values: Iterator[SSAValue]) -> Any:
    """Undoes `flatten`: takes SSA values from `values`, and returns the value that they form."""
    match form:
        case ConstantForm():
            return form.thing
        case Cases():
            return form.rebuild(values)
        case TupleForm():
            return tuple.__new__(form.kind, [rebuild(item, values) for item in form.items])
        case MaybeBoundForm():
            bound = Expr(next(values))
            return MaybeBound(rebuild(form.form, values), bound)
        case _:
            return Array(next(values)) if is_buffer(form.type) else form.mark(Expr(next(values)))


def choose(
    cond: Expr,
    arms: Sequence[Callable[[], Any]],
    join: Callable[[Form, Form], Form] = _join_results,
    alike: bool = False,
) -> Any:
    """Emits a branch, and returns the first arm's value if `cond` holds and otherwise the second's.

    If the arms are `alike`, the ops that both start with are emitted once, before the branch.
    """
    blocks, values = [Block(), Block()], list[Any]()
    for block, arm in zip(blocks, arms, strict=True):
        with into(block):
            values.append(arm())
    form = join(*map(form_of, values))
    results: list[list[SSAValue]] = []
    for block, value in zip(blocks, values, strict=True):
        with into(block):
            results.append(flatten(value, form))
    if alike:
        merged = hoist_common_start(*blocks)
        results[1] = [merged.get(value, value) for value in results[1]]
    return rebuild(form, iter(join_arms(cond, blocks, results.__getitem__)))
