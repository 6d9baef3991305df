"""Statements that make a tensor from others: maps, changes of shape, windows and reductions."""

import operator

from xdsl_tir.dialects import tensor_builder
from xdsl_tir.dialects.builder import as_expr, branch, reduce
from xdsl_tir.dialects.expr import Expr, const, maximum, minimum, select
from xdsl_tir.dialects.types import index

from .control import if_then_else
from .writer import MAX_RANK, SMALL, USABLE, Size, Tensor, Writer, replaced, usable, volume

_COMBINERS = (
    operator.add,
    operator.add,
    operator.sub,
    operator.mul,
    maximum,
    minimum,
    lambda a, b: select(a < b, a + 1, b),
)


def _axis_of(g: Writer, least: int = 0) -> tuple[Tensor, int] | None:
    """A tensor, and an axis on which it has at least so many elements."""
    if t := g.pick(lambda t: any(size.plus >= least for size in t.shape)):
        return t, g.rng.choice([axis for axis, size in enumerate(t.shape) if size.plus >= least])
    return None


def elementwise(g: Writer) -> Tensor | None:
    """Combines a tensor with a number, a counter, or another tensor that may be broadcast."""
    t, combine = g.pick(), g.rng.choice(_COMBINERS)
    other = g.pick(lambda u: u is not t and all(n in t.shape or n == Size(1) for n in u.shape))
    if other is None or g.chance(0.3):
        k, adds_counter = g.number(), t.shape and g.chance(0.3)

        def body(*at: Expr) -> Expr:
            return combine(g.at(t, at), (at[-1] % 4).cast(g.element) if adds_counter else k)

        return g.compute(t.shape, body, usable(t) * SMALL + SMALL)
    axes = range(len(t.shape))
    if other.shape != t.shape or g.chance(0.1):
        axes = [
            g.rng.choice([axis for axis in axes if t.shape[axis] == n] or [None])
            for n in other.shape
        ]

    def both(*at: Expr) -> Expr:
        return combine(g.at(t, at), g.at(other, [0 if axis is None else at[axis] for axis in axes]))

    a, b = usable(t), usable(other)
    return g.compute(t.shape, both, a * b if combine is operator.mul else a + b + 1)


def transpose(g: Writer) -> Tensor | None:
    t = g.pick()
    order = g.rng.sample(range(len(t.shape)), len(t.shape))

    def body(*at: Expr) -> Expr:
        return g.at(t, [at[order.index(axis)] for axis in range(len(order))])

    return g.compute([t.shape[axis] for axis in order], body, usable(t))


def mirror(g: Writer) -> Tensor | None:
    """Reads a tensor in step and backwards too, so that it must not be overwritten."""
    if not (found := _axis_of(g)):
        return None
    t, axis = found
    last = g.extent(t.shape[axis]) - 1

    def body(*at: Expr) -> Expr:
        return g.at(t, at) - g.at(t, replaced(at, axis, last - at[axis])) * 2

    return g.compute(t.shape, body, 3 * usable(t))


def broadcast(g: Writer) -> Tensor | None:
    t = g.pick()
    axis, size = g.rng.randint(0, len(t.shape)), g.rng.choice((Size(1), Size(3), Size(0, 1)))
    shape = (*t.shape[:axis], size, *t.shape[axis:])
    return g.compute(shape, lambda *at: g.at(t, replaced(at, axis)), usable(t))


def strided_slice(g: Writer) -> Tensor | None:
    if not (found := _axis_of(g, 1)):
        return None
    t, axis = found
    size = t.shape[axis]
    first, step = g.rng.randrange(size.plus), 1 if size.scale else g.rng.choice((1, 2))
    kept = size.more(-first) if step == 1 else Size((size.plus - first + 1) // 2)

    def body(*at: Expr) -> Expr:
        return g.at(t, replaced(at, axis, first + at[axis] * step))

    return g.compute(replaced(t.shape, axis, kept), body, usable(t))


def gather(g: Writer) -> Tensor | None:
    """Reads at an index that depends on the data."""
    if not (found := _axis_of(g, 1)):
        return None
    t, axis = found

    def body(*at: Expr) -> Expr:
        return g.at(t, replaced(at, axis, g.at(t, at).cast(index) % t.shape[axis].plus))

    return g.compute(t.shape, body, usable(t))


def window(g: Writer) -> Tensor | None:
    if not (found := _axis_of(g, 2)):
        return None
    t, axis = found
    width = g.rng.randint(2, min(3, t.shape[axis].plus))
    kind = g.rng.choice(("sum", "max", None))

    def body(*at: Expr) -> Expr:
        def term(k: Expr | int) -> Expr:
            return g.at(t, replaced(at, axis, at[axis] + k))

        return reduce(kind, (0, width), term) if kind else term(0) - term(width - 1)

    return g.compute(replaced(t.shape, axis, t.shape[axis].more(1 - width)), body, 3 * usable(t))


def pad(g: Writer, t: Tensor | None = None, axes: tuple[int, ...] = ()) -> Tensor | None:
    if t is None:
        if not (found := _axis_of(g)):
            return None
        t, axes = found[0], found[1:]
    low, high = g.rng.randint(0, 2), g.rng.randint(0, 2)
    ends, fill = {axis: as_expr(g.extent(t.shape[axis])) for axis in axes}, g.rng.choice((0, -1))
    choose = g.rng.choice((branch, if_then_else))

    def body(*at: Expr) -> Expr:
        source, inside = [i - low if axis in axes else i for axis, i in enumerate(at)], None
        for axis, end in ends.items():
            here = (source[axis] >= 0) & (source[axis] < end)
            inside = here if inside is None else inside & here
        return choose(inside, lambda: g.at(t, source), lambda: const(fill, g.element))

    shape = [n.more(low + high) if axis in axes else n for axis, n in enumerate(t.shape)]
    return g.compute(shape, body, max(usable(t), 1))


def reduction(g: Writer) -> Tensor | None:
    """Reduces some axes, which may stay with the extent 1."""
    if not (t := g.pick(lambda t: t.shape)):
        return None
    axes = sorted(g.rng.sample(range(len(t.shape)), g.rng.randint(1, min(2, len(t.shape)))))
    is_nonempty, keeps = all(t.shape[axis].plus for axis in axes), g.chance(0.3)
    kind = g.rng.choice(("sum", "sum", "max", "min")) if is_nonempty else "sum"
    ranges = [(0, g.extent(t.shape[axis])) for axis in axes]
    kept = [axis for axis in range(len(t.shape)) if keeps or axis not in axes]

    def body(*at: Expr) -> Expr:
        def term(*ks: Expr) -> Expr:
            indices = dict(zip(kept, at, strict=True)) | dict(zip(axes, ks, strict=True))
            return g.at(t, [indices[axis] for axis in range(len(t.shape))])

        return reduce(kind, ranges, term)

    shape = [Size(1) if axis in axes else t.shape[axis] for axis in kept]
    return g.compute(shape, body, USABLE * volume([t.shape[axis] for axis in axes]))


def reshape(g: Writer) -> Tensor | None:
    """Merges two axes, splits one, adds or drops one of extent 1, or does none of that."""
    t = g.pick()
    shapes = [t.shape]
    for axis, size in enumerate(t.shape):
        for n in (1, 2, 3, 4):
            if size.plus % n == 0 and size.scale % n == 0:
                rest = Size(size.plus // n, size.scale // n)
                shapes += [replaced(t.shape, axis, *x) for x in ((rest, Size(n)), (Size(n), rest))]
        if axis and not ((last := t.shape[axis - 1]).scale and size.scale):
            merged = Size(last.plus * size.plus, last.plus * size.scale + last.scale * size.plus)
            shapes += [(*t.shape[: axis - 1], merged, *t.shape[axis + 1 :])] * 3
    shapes += [u.shape for u in g.tensors if _holds_as_many(u, t)]
    shape = g.rng.choice([shape for shape in shapes if len(shape) <= MAX_RANK])
    x = tensor_builder.reshape(t.x, [g.extent(size) for size in shape])
    return Tensor(g.vouch(x), shape, t.bound)


def _holds_as_many(a: Tensor, b: Tensor) -> bool:
    def counts(t: Tensor) -> list[int]:  # Enough points to tell two such polynomials apart.
        return [volume([Size(size.given(n)) for size in t.shape]) for n in range(MAX_RANK + 1)]

    return counts(a) == counts(b)


def constant(g: Writer) -> Tensor | None:
    shape = g.pick().shape
    return None if any(size.scale for size in shape) else g.constant(*(n.plus for n in shape))
