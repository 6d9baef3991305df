"""How the values of a variable meet, after a branch or round a loop.

Each value has a *form*: what is known of it while compiling. Two forms join into one that holds
either value. What the joined form does not know travels as SSA values.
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
from .building import branch, hoist_common_start, into
from .cases import Cases, form_of_number, join_numbers
from .promotion import Choice, Type, convert, describe, is_number, promote, type_of


class Absent(Enum):
    """What a variable holds in place of a value."""

    UNBOUND = auto()
    """It has not been assigned."""
    UNUSED = auto()
    """Nothing on this path will read it, so it takes whatever form the other paths give it."""


UNBOUND, UNUSED = Absent.UNBOUND, Absent.UNUSED


@dataclass(frozen=True, eq=False)
class Maybe:
    """The value of a variable that has been assigned on some paths only."""

    value: Any
    bound: Expr


class FrozenList(tuple[Any, ...]):
    """A list that a kernel spells out, or picks from a table. It cannot be changed."""


class Row(tuple[Any, ...]):
    """A row that a kernel picks from a NumPy table. It can only be indexed, or looped over."""


@dataclass(frozen=True, eq=False)
class Fixed:
    """The form of something that is wholly known."""

    thing: Any

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Fixed):
            return False
        a, b = self.thing, other.thing
        comparable = type(a) is type(b) and (is_number(a) or isinstance(a, str))
        return a is b or (comparable and repr(a) == repr(b))

    def __hash__(self) -> int:
        return hash(type(self.thing))


class Several(NamedTuple):
    """The form of a tuple, or of an instance of one of its subclasses."""

    items: tuple["Form", ...]
    kind: type[tuple[Any, ...]] = tuple


class Perhaps(NamedTuple):
    """The form of a `Maybe`."""

    form: "Form"


Form = Fixed | Type | Cases | Several | Perhaps

_UNBOUND, _UNUSED = Fixed(UNBOUND), Fixed(UNUSED)


def form_of(x: Any, variable: bool = False) -> Form:
    """With `variable`, a constant number gets the form of a run-time value."""
    if isinstance(x, Array) or (isinstance(x, Expr) and not is_value(x.type)):
        return Type(x.type)
    if isinstance(x, Expr) and x.lanes:
        return type_of(x)
    if isinstance(x, Expr | Choice) or (variable and is_number(x)):
        return form_of_number(x)
    if isinstance(x, Maybe):
        return Perhaps(form_of(x.value, variable))
    if type(x) in (tuple, FrozenList, Row) or (isinstance(x, tuple) and any(map(_is_unknown, x))):
        return Several(tuple(form_of(item, variable) for item in x), type(x))
    return Fixed(x)


def _is_unknown(x: Any) -> bool:
    return any(map(_is_unknown, x)) if isinstance(x, tuple) else isinstance(x, Expr | Array)


def _show(form: Form) -> str:
    match form:
        case Fixed():
            return "None" if form.thing is None else describe(form.thing)
        case Several():
            return f"{describe(tuple.__new__(form.kind))} of {len(form.items)}"
        case Type() if not is_scalar(form.type):
            return str(form.type)
        case _:
            return "a number"


def _is_scalar(form: Form) -> bool:
    return isinstance(form, Cases) or (isinstance(form, Type) and is_scalar(form.type))


def _promoted(form: Form) -> Type | None:
    """The common type of the numbers or the vectors of this form."""
    if isinstance(form, Cases):
        return reduce(promote, (case.type for case in form.cases))
    return form if isinstance(form, Type) and is_value(form.type) else None


def join(a: Form, b: Form) -> Form:
    if (type(a) is type(b) and a == b) or b == _UNUSED:
        return a
    if a == _UNUSED:
        return b
    if any(isinstance(x, Perhaps) or x == _UNBOUND for x in (a, b)):
        forms = [x.form if isinstance(x, Perhaps) else x for x in (a, b) if x != _UNBOUND]
        return Perhaps(join(forms[0], forms[-1]))
    if isinstance(a, Several) and isinstance(b, Several):
        if (len(a.items), a.kind) == (len(b.items), b.kind):
            return Several(tuple(map(join, a.items, b.items)), a.kind)
    elif (joined := _join_values(*map(_as_variable, (a, b)))) is not None:
        return joined
    raise TypeError(f"{_show(a)} on one path and {_show(b)} on another")


def _as_variable(form: Form) -> Form:
    return form_of(form.thing, variable=True) if isinstance(form, Fixed) else form


def _join_values(a: Any, b: Any) -> Form | None:
    if _is_scalar(a) and _is_scalar(b):
        return join_numbers(a, b)
    if (x := _promoted(a)) and (y := _promoted(b)):
        return promote(x, y)
    if isinstance(a, Type) and isinstance(b, Type) and (both := common_buffer_type(a.type, b.type)):
        return Type(both)
    return None


def join_named(name: str, a: Form, b: Form) -> Form:
    try:
        return join(a, b)
    except TypeError as error:
        raise TypeError(f"{name} is {error}") from None


_join_results = partial(join_named, "this expression")


def join_promoting(a: Form, b: Form) -> Form:
    """As `join`, but numbers take their common type, as the operands of an op do."""
    x, y = (_promoted(_as_variable(form)) for form in (a, b))
    if x is None or y is None or (common := promote(x, y)).exact:
        return _join_results(a, b)
    return common


def types_of(form: Form) -> list[Attribute]:
    match form:
        case Fixed():
            return []
        case Cases():
            return form.types
        case Several():
            return [type for item in form.items for type in types_of(item)]
        case Perhaps():
            return [i1, *types_of(form.form)]
        case _:
            return [form.type]


def _as_buffer(array: Array, type: Any) -> SSAValue:
    buffer = array.whole()
    return buffer if buffer.type == type else emit(memref.CastOp.get(buffer, type))[0]


def _placeholder(type: Attribute) -> SSAValue:
    """A value that will never be used."""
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
        case Fixed():
            return []
        case Cases():
            return form.flatten(x)
        case Several():
            return [v for pair in zip(x, form.items, strict=True) for v in flatten(*pair)]
        case Perhaps():
            value, bound = (x.value, x.bound) if isinstance(x, Maybe) else (x, const(True, i1))
            return [bound.value, *flatten(value, form.form)]
        case _ if is_value(form.type):
            return [convert(x, form.type).value]
        case _:
            return [_as_buffer(x, form.type) if isinstance(x, Array) else x.value]


def rebuild(form: Form, values: Iterator[SSAValue]) -> Any:
    """What `flatten` was given, in terms of new SSA values."""
    match form:
        case Fixed():
            return form.thing
        case Cases():
            return form.rebuild(values)
        case Several():
            return tuple.__new__(form.kind, [rebuild(item, values) for item in form.items])
        case Perhaps():
            bound = Expr(next(values))
            return Maybe(rebuild(form.form, values), bound)
        case _:
            return Array(next(values)) if is_buffer(form.type) else form.mark(Expr(next(values)))


def choose(
    cond: Expr,
    arms: Sequence[Callable[[], Any]],
    join: Callable[[Form, Form], Form] = _join_results,
    alike: bool = False,
) -> Any:
    """What the first arm gives if `cond` holds, and otherwise the second. Only that one runs.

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
    return rebuild(form, iter(branch(cond, blocks, results.__getitem__)))
