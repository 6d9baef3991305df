"""Assignments, branches and loops."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from . import expressions as e
from . import numbers
from .types import BOOLS, FLOATS, INTS, Formula, Value, Variable, spelled
from .writer import Array, Writer

_UPDATES = {
    "+": 12,
    "-": 3,
    "*": 2,
    "//": 0.5,
    "/": 0.5,
    "%": 0.5,
    "^": 1,
    "|": 1,
    "&": 1,
    ">>": 0.3,
}
_ERRORS = ("ValueError", "IndexError", "RuntimeError")


def declare(w: Writer) -> Variable:
    return w.let(e.value(w, w.pick(1, 1, 2)))


def start(w: Writer) -> Variable:
    """A variable as it is before a loop or a branch: mostly a Python number."""
    usual = [e.constant(*x) for x in (("0", int), ("1", int), ("0.0", float), ("-math.inf", float))]
    if w.chance(0.4):
        return w.let(w.pick(e.literal, e.name)(w), "s")
    return w.let(w.weighted(dict(zip(usual, (8, 2, 3, 1), strict=True))), "s")


def _target(w: Writer) -> Variable:
    return w.pick(*w.scope.variables, *w.scope.variables[-1:] * 3)


def assign(w: Writer, target: Variable | None = None) -> None:
    def attempt() -> str:
        variable = target or _target(w)
        value = e.literal(w) if w.chance(0.2) else e.value(w, w.pick(0, 1, 1))
        w.typing.assign([(variable, value)])
        return f"{variable} = {value}"

    w.line(w.retrying(attempt))


def update(w: Writer, target: Variable | None = None) -> None:
    """An accumulation, in one of its spellings."""

    def attempt() -> str:
        variable, sign, term = (
            target or _target(w),
            w.weighted(_UPDATES),
            e.value(w, w.pick(0, 0, 1)),
        )
        if w.chance(0.2):
            term = Formula("{} * {}", (term, e.atom(w)))
            term = Formula("({})", (term,), yields=(0,))
        if w.chance(0.15):
            value = Formula(w.pick("max({}, {})", "min({}, {})"), (variable, term), yields=(0, 1))
        elif w.chance(0.1):
            value = Formula("({} * {} + {})", (variable, e.literal(w), term))
        else:
            value = Formula(f"({{}} {sign} {{}})", (variable, term))
            if w.chance(0.8):
                w.typing.assign([(variable, value)])
                return f"{variable} {sign}= {term}"
        w.typing.assign([(variable, value)])
        return f"{variable} = {value}"

    w.line(w.retrying(attempt))


def assign_pair(w: Writer) -> None:
    def attempt() -> str:
        a, b = _target(w), _target(w)
        if w.chance(0.3):
            operands = e.atom(w), e.value(w, 0)
            pair = Formula("({} // {})", operands), Formula("({} % {})", operands)
            text = "divmod({}, {})".format(*operands)
        else:
            pair = b, e.value(w)
            text = "{}, {}".format(*pair)
        w.typing.assign([(a, pair[0]), (b, pair[1])])
        return f"{a}, {b} = {text}"

    w.line(w.retrying(attempt))


def store(w: Writer, array: Array | None = None) -> None:
    array = array or w.pick(*(x for x in w.scope.arrays if x.is_writeable))

    def attempt() -> str:
        # In a parallel loop, a plain store through an index from data is the user's promise.
        if w.chance(0.65):
            place = w.typing.admit(e.element(w, array, may_read_data=not w.scope.in_parallel))
            return f"{place} = {e.storable(w, array)}"
        sign = w.weighted(_UPDATES)
        place = e.element(w, array, may_read_data=not w.scope.in_parallel or sign in "+-")
        term = e.value(w, w.pick(0, 1))
        w.typing.admit(Formula(f"({{}} {sign} {{}})", (place, term)))
        return f"{place} {sign}= {term}"

    w.line(w.retrying(attempt))


def guard(w: Writer) -> None:
    test = e.condition(w)
    if w.chance(0.6):
        w.line(f"assert {test} or {e.condition(w)}")
        return
    with w.block(f"if {test} and {e.condition(w)}"):
        w.line(f'raise {w.pick(*_ERRORS)}("bad input")')


def simple(w: Writer) -> None:
    can_store = any(x.is_writeable for x in w.scope.arrays)
    if not w.scope.variables:
        (store if can_store else declare)(w)
        return
    in_loop = w.scope.loop is not None
    choices = {assign: 2 if in_loop else 6, update: 6 if in_loop else 3, assign_pair: 0.7}
    w.weighted(choices | {store: 4 if can_store else 0, guard: 0.2})(w)


def branch(w: Writer, arm: Callable[[Writer], None] = simple, test: Value | None = None) -> None:
    with w.block(f"if {test or e.condition(w)}"):
        arm(w)
    if w.chance(0.15):
        with w.block(f"elif {e.condition(w)}"):
            arm(w)
    if w.chance(0.4):
        with w.block("else"):
            arm(w)


def jump(w: Writer, statement: str) -> None:
    with w.block(f"if {e.condition(w)}"):
        if w.chance(0.3):
            simple(w)
        w.line(statement)


@contextmanager
def over_axis(
    w: Writer, array: Array, axis: int = 0, function: str = "range"
) -> Iterator[Variable]:
    """A loop whose counter is an index along one axis."""
    i, n, is_parallel = Variable(w.name("i"), int), array.length(axis), function != "range"
    forms = {n: 10, f"1, {n}": 2, f"0, {n}, 2": 1, f"{n} - 1, -1, -1": 1}
    loop = "parallel" if is_parallel else "serial"
    head = f"for {i} in {function}({w.weighted(forms)})"
    with w.block(head, loop=loop, in_parallel=is_parallel or w.scope.in_parallel):
        w.scope.counters.append((i, array.extents[axis]))
        w.scope.constants.append(i)
        yield i


@contextmanager
def _over_items(w: Writer, array: Array) -> Iterator[None]:
    """A loop over a vector's elements, or a matrix's rows."""
    other = w.pick(*(x for x in w.scope.arrays if len(x.extents) == 1), array)
    i, item, second = Variable(w.name("i"), int), w.name("v"), w.name("v")
    items = w.weighted({array.text: 6, f"reversed({array.text})": 1, f"{array.text}[1:]": 1})
    heads = {
        f"{item} in {items}": 6,
        f"{i}, {item} in enumerate({items})": 2,
        f"{i}, {item} in enumerate({items}, {e.literal(w, int)})": 0.5,
        f"{item}, {second} in zip({items}, {other.text})": 2,
    }
    head = w.weighted(heads)
    with w.block(f"for {head}", loop="serial"):
        if head.startswith(i.text):
            w.scope.constants.append(i)
        if head.endswith(f"enumerate({items})"):
            w.scope.counters.append((i, array.extents[0]))
        for text, source in [(item, array), (second, other)][: 2 if "zip" in head else 1]:
            if len(source.extents) == 1:
                w.scope.constants.append(Variable(text, source.dtype))
            else:
                w.scope.arrays.append(source._replace(text=text, extents=source.extents[1:]))
        yield


@contextmanager
def _over_indices(w: Writer, array: Array) -> Iterator[None]:
    counters = [Variable(w.name("i"), int) for _ in array.extents]
    targets = "".join(f"{i}, " for i in counters)
    with w.block(f"for {targets}in np.ndindex({array.text}.shape)", loop="serial"):
        w.scope.counters += zip(counters, array.extents, strict=True)
        yield


@contextmanager
def _over_numbers(w: Writer) -> Iterator[None]:
    """A short loop over a range that may lie anywhere, or over a tuple."""
    i, first = Variable(w.name("i"), int), e.value(w, 0, INTS | BOOLS | FLOATS)
    step = w.pick(1, 2, 3, -1, -2, 2**62)
    forms = {
        f"range({w.rng.randint(1, 25)})": 2,
        f"range(int({first}) % 24)": 3,
        f"reversed(range(int({first}) % 9))": 1,
        f"range(int({first}), int({first}) + {step * w.pick(1, 1, 3) + 1}, {step})": 2,
        f"range(-3, 9, int({first}) % 7 - 2)": 1,
        f"T.unrolled({w.rng.randint(1, 4)})": 0.5,
        "({}, {}, {})".format(*(e.literal(w, int) for _ in range(3))): 1,
    }
    if first.types <= INTS and w.chance(0.3):
        w.typing.admit(Formula("{}", (first,), INTS))
        forms = {f"range({first} % 12)": 1, f"range({first}, int({first}) + 3)": 1}
    with w.block(f"for {i} in {w.weighted(forms)}", loop="serial"):
        w.scope.constants.append(i)
        yield


@contextmanager
def _while(w: Writer) -> Iterator[None]:
    trips, most = Variable(w.name("k"), int), w.rng.randint(2, 25)
    w.line(f"{trips} = 0")
    w.scope.constants.append(trips)
    test = w.pick("True", f"{trips} < {most}", f"{e.condition(w)} and {trips} < {most}")
    with w.block(f"while {test}", loop="serial"):
        w.line(f"{trips} += 1")
        if test == "True":
            with w.block(f"if {trips} > {most}"):
                w.line("break")
        yield


@contextmanager
def serial_loop(w: Writer) -> Iterator[None]:
    if w.scope.arrays and w.chance(0.85):
        array = w.pick(*w.scope.arrays)
        axis = w.rng.randrange(len(array.extents))
        along = partial(over_axis, axis=axis)
        opening = w.weighted({along: 5, _over_items: 5, _over_indices: 0.5})(w, array)
    else:
        opening = w.pick(_over_numbers, _over_numbers, _while)(w)
    with opening:
        yield


def loop(w: Writer, early_return: Callable[[], str] | None = None) -> None:
    """A loop with a short body that may jump."""
    jumps = {None: 8, "break": 1.5, "continue": 1, "return": 1 if early_return else 0}
    with serial_loop(w):
        if (kind := w.weighted(jumps)) == "continue":
            jump(w, kind)
        if w.chance(0.07):
            with serial_loop(w):
                simple(w)
        else:
            w.weighted({simple: 2, update: 1, branch: 1.5})(w)
        if kind in ("break", "return"):
            jump(w, early_return() if kind == "return" and early_return else kind)
        elif w.chance(0.2):
            simple(w)
    if w.chance(0.4 if kind == "break" else 0.02):
        with w.block("else"):
            simple(w)


def total(w: Writer, array: Array) -> Value:
    """A reduction over an array, or over a generator."""
    x = array.text
    w.has_sums = True
    if w.chance(0.3):
        text = w.pick(f"{x}.max()", f"{x}.min()", f"np.max({x})", f"np.min({x})")
        return Variable(text, array.dtype)
    if w.chance(0.7) or len(array.extents) != 1:
        summed = Formula("np.sum({})", (Variable("", array.dtype),))
        return spelled(w.pick(f"{x}.sum()", f"np.sum({x})", f"T.sum({x})"), summed)
    item = Variable(w.name("v"), array.dtype)
    with w.entering(w.scope.inner()):
        w.scope.constants.append(item)
        kind, term = w.pick(int, float, w.dtype()), e.value(w)
        kept = f" if {e.condition(w)}" if w.chance(0.3) else ""
    # Of no terms, Python's sum is an int whatever they would have been.
    result = float if kind in FLOATS else int
    cast = kind.__name__ if kind in (int, float) else numbers.name_of(kind)
    return Variable(f"{result.__name__}(T.sum({cast}({term}) for {item} in {x}{kept}))", result)
