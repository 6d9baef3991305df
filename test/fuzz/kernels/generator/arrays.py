"""Statements on whole arrays: new ones, views, slice assignments, and arrays that paths choose."""

from . import expressions as e
from . import numbers, statements
from .writer import Array, Writer


def _slice(w: Writer) -> str:
    forms = {"1:": 4, ":-1": 3, "1:-1": 2, "::2": 2, "::-1": 2, "-2:": 1, "3:0:-2": 1, ":": 1}
    if w.chance(0.25):
        bound = f"int({e.value(w, 0)})"
        return w.pick(f"{bound}:", f":{bound}", f"{bound}::-1", f"1:{bound}:2")
    return w.weighted(forms)


def view_of(w: Writer, array: Array) -> Array:
    """Its text is an expression."""
    x, (first, *rest), part = array.text, array.extents, _slice(w)
    label = first if part in (":", "::-1") else w.name("n")
    forms = [(f"{x}[{part}]", (label, *rest))]
    if rest:
        forms += [(f"{x}[{w.pick(0, 1)}]", tuple(rest)), (f"{x}[{part}, {w.pick(0, 1)}]", (label,))]
        forms += [(f"{x}[..., {_slice(w)}]", (first, w.name("n")))]
    text, extents = w.pick(*forms)
    return array._replace(text=text, extents=extents)


def _new_like(w: Writer, array: Array) -> Array:
    x, dtype, filler = array.text, w.dtype(), e.value(w, 0)
    name = numbers.name_of(dtype)
    forms = {
        (f"{x}.copy()", array.dtype): 5,
        (f"np.copy({x})", array.dtype): 0.5,
        (f"np.zeros_like({x})", array.dtype): 2,
        (f"np.ones_like({x}, dtype={name})", dtype): 1,
        (f"np.full_like({x}, {filler})", array.dtype): 1,
        (f"np.zeros({x}.shape, {name})", dtype): 3,
        (f"np.full({x}.shape, {filler}, {name})", dtype): 1,
    }
    return Array(*w.weighted(forms), array.extents)


def bind(w: Writer, array: Array) -> Array:
    named = array._replace(text=w.name("y"))
    w.line(f"{named.text} = {array.text}")
    w.scope.arrays.append(named)
    return named


def _any(w: Writer) -> Array:
    return w.pick(*w.scope.arrays, w.scope.arrays[-1])


def _writeable(w: Writer) -> Array:
    return w.pick(*(x for x in w.scope.arrays if x.is_writeable))


def new(w: Writer) -> Array:
    return bind(w, _new_like(w, _any(w)))


def small(w: Writer) -> Array:
    """A new array of a constant length."""
    dtype = w.dtype()
    text = f"np.{w.pick('zeros', 'ones')}({w.rng.randint(2, 4)}, {numbers.name_of(dtype)})"
    return bind(w, Array(text, dtype, (w.name("n"),)))


def view(w: Writer) -> None:
    bind(w, view_of(w, _any(w)))


def fill(w: Writer) -> None:
    target = _writeable(w)
    value = e.storable(w, target, 0)
    if w.chance(0.25):
        w.line(f"{target.text}.fill({value})")
    elif len(target.extents) == 1 and w.chance(0.3):
        w.line(f"{target.text}[:2] = ({value}, {e.storable(w, target, 0)})")
    else:
        w.line(f"{target.text}[{_slice(w)}] = {value}")


def assign_slice(w: Writer) -> None:
    """The two sides often overlap."""
    target = _writeable(w)
    source = w.pick(*(x for x in w.scope.arrays if x.extents == target.extents))
    left, right = w.pick(("1:", ":-1"), (":-1", "1:"), (":", "::-1"), (":", ":"), ("::2", "::-2"))
    w.line(f"{target.text}[{left}] = {source.text}[{right}]")


def choose(w: Writer) -> None:
    """One variable is either of two arrays."""
    first = _any(w)
    others = [x for x in w.scope.arrays if x[1:3] == first[1:3] and x is not first]
    second = w.pick(*others, first._replace(text=f"{first.text}.copy()", is_writeable=True))
    if w.chance(0.3):
        second = second._replace(text=f"{second.text}[::-1]")
    either = first._replace(is_writeable=first.is_writeable and second.is_writeable)
    if w.chance(0.5):
        bind(w, either._replace(text=f"{first.text} if {e.condition(w)} else {second.text}"))
        return
    test, chosen = e.condition(w), bind(w, either)
    with w.block(f"if {test}"):
        w.line(f"{chosen.text} = {second.text}")


def carry(w: Writer) -> None:
    """A loop passes arrays from one trip to the next."""
    source = _writeable(w)
    current = bind(w, source._replace(text=w.pick(source.text, f"{source.text}.copy()")))
    form = w.pick("copy", "copy", "swap", "narrow")
    if form == "swap":
        spare = bind(w, current._replace(text=f"np.zeros_like({current.text})"))
    with w.block(f"for {w.name('i')} in range(int({e.value(w, 0)}) % 5)", loop="serial"):
        if form == "narrow":
            w.line(f"{current.text} = {current.text}[1:]")
        elif form == "swap":
            statements.store(w, spare)
            w.line(f"{current.text}, {spare.text} = {spare.text}, {current.text}")
        else:
            following = bind(w, current._replace(text=f"{current.text}.copy()"))
            statements.store(w, following)
            w.line(f"{current.text} = {following.text}")
    if form == "narrow":
        w.scope.arrays[-1] = current._replace(extents=(w.name("n"), *current.extents[1:]))


def reduce(w: Writer) -> None:
    array = _any(w)
    w.let(statements.total(w, view_of(w, array) if w.chance(0.3) else array))
