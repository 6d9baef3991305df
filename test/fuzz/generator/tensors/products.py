"""Statements that sum products: with weights and an epilogue, or of two tensors."""

from collections.abc import Callable, Sequence

from xdsl_tir.dialects.builder import reduce
from xdsl_tir.dialects.expr import Expr, maximum

from .computes import pad
from .writer import SMALL, Size, Tensor, Writer, replaced, usable, volume

_MAX_TERMS = 6000
"""The most products in one statement, which is as many as the interpreter does in 50 ms."""


def _weights(g: Writer, *extents: int) -> Callable[..., Expr]:
    """Reads a constant, which may be stored in another order or be computed from another."""
    order = g.rng.sample(range(len(extents)), len(extents))
    stored = g.constant(*(extents[axis] for axis in order))
    if g.chance(0.2):
        stored = g.compute(stored.shape, lambda *at, t=stored: -g.at(t, at), SMALL) or stored
    return lambda *at: g.at(stored, [at[axis] for axis in order])


def _with_epilogue(g: Writer, t: Tensor | None, axis: int) -> Tensor | None:
    """Adds some steps of a layer, each as a compute of its own: shifts, scales and a ReLU."""
    for step in g.rng.choices("+-*+-*ra", k=g.rng.randint(0, 4)) if t else ():
        if t.bound * 2 * SMALL > 1 << 21:
            break
        c, residual = g.constant(t.shape[axis].plus), g.like(t)
        # These steps take the sum as it is, with no clamp, as those of a network do.
        exact = t._replace(bound=0)

        def body(*at: Expr, step=step, c=c, residual=residual, exact=exact) -> Expr:
            x = g.at(exact, at)
            if step in "ra":
                return maximum(x, 0) if step == "r" else x + g.at(residual, at)
            y = g.at(c, [at[axis]])
            return x * y if step == "*" else x + y if step == "+" else x - y

        g.tensors += [t] * g.chance(0.15)
        t = g.compute(t.shape, body, t.bound * (SMALL if step == "*" else 1) + 64)
    return t


def _sum(g: Writer, shape: Sequence[Size], depth: Sequence[Size], term, most: int) -> Tensor | None:
    """`term` takes the position and the summed indices, and is at most `most` in size."""
    if volume(shape) * volume(depth) > _MAX_TERMS:
        return None
    ranges = [(0, g.extent(size)) for size in depth]
    return g.compute(
        shape, lambda *at: reduce("sum", ranges, lambda *ks: term(at, *ks)), most * volume(depth)
    )


def product(g: Writer) -> Tensor | None:
    """Multiplies one axis of a tensor by a constant matrix."""
    if not (t := g.pick(lambda t: any(size.plus and not size.scale for size in t.shape))):
        return None
    axis = g.rng.choice([a for a, size in enumerate(t.shape) if size.plus and not size.scale])
    columns = g.rng.choice((t.shape[axis].plus, 4, 8, 16, 19))
    weights = _weights(g, t.shape[axis].plus, columns)

    def term(at: Sequence[Expr], k: Expr) -> Expr:
        return g.at(t, replaced(at, axis, k)) * weights(k, at[axis])

    shape = replaced(t.shape, axis, Size(columns))
    return _with_epilogue(g, _sum(g, shape, [t.shape[axis]], term, SMALL * usable(t)), axis)


def convolution(g: Writer) -> Tensor | None:
    """Convolves the last axes of a tensor, whose channels are on the axis before those."""
    if not (t := g.pick(lambda t: len(t.shape) >= 2)):
        return None
    channel = max(len(t.shape) - 3, 0)
    space = tuple(range(channel + 1, len(t.shape)))
    if t.shape[channel].scale or not t.shape[channel].plus:
        return None
    if g.chance(0.5):
        t = pad(g, t, space) or t
    widths = [min(g.rng.choice((1, 2, 3)), max(t.shape[axis].plus, 1)) for axis in space]
    stride = 1 if any(t.shape[axis].scale for axis in space) else g.rng.choice((1, 1, 2))
    is_depthwise = g.chance(0.2)
    filters = t.shape[channel].plus if is_depthwise else g.rng.choice((2, 4, 8))
    depth = [Size(1) if is_depthwise else t.shape[channel], *map(Size, widths)]
    weights = _weights(g, filters, *(size.plus for size in depth))

    def term(at: Sequence[Expr], c: Expr, *rs: Expr) -> Expr:
        shifted = (at[axis] * stride + r for axis, r in zip(space, rs, strict=True))
        x = g.at(t, [*at[:channel], at[channel] if is_depthwise else c, *shifted])
        return x * weights(at[channel], c, *rs)

    outputs = (
        Size((t.shape[axis].plus - width) // stride + 1, t.shape[axis].scale)
        for axis, width in zip(space, widths, strict=True)
    )
    shape = (*t.shape[:channel], Size(filters), *outputs)
    return _with_epilogue(g, _sum(g, shape, depth, term, SMALL * usable(t)), channel)


def depthwise_strip(g: Writer) -> Tensor | None:
    """Slides a window over an image that has its channels last, and is wide enough to be tiled."""
    if not (t := g.pick(lambda t: t.shape and all(size.plus for size in t.shape))):
        return None
    width, channels = g.rng.choice((5, 8, 11)), g.rng.choice((8, 9))

    def pixel(i: Expr, j: Expr, c: Expr) -> Expr:
        return g.at(t, [(i * 5 + j * 3 + c + n) % size.plus for n, size in enumerate(t.shape)])

    if not (image := g.compute((Size(3), Size(width + 2), Size(channels)), pixel, usable(t))):
        return None
    weights = _weights(g, channels, 3, 3)

    def term(at: Sequence[Expr], r: Expr, s: Expr) -> Expr:
        return g.at(image, [r, at[0] + s, at[1]]) * weights(at[1], r, s)

    total = _sum(g, (Size(width), Size(channels)), [Size(3)] * 2, term, SMALL * usable(image))
    return _with_epilogue(g, total, 1)


def batch_product(g: Writer) -> Tensor | None:
    """Multiplies the rows of two tensors, as attention does."""
    if not (a := g.pick(lambda t: len(t.shape) >= 2)):
        return None
    b = g.like(a)

    def term(at: Sequence[Expr], k: Expr) -> Expr:
        return g.at(a, [*at[:-1], k]) * g.at(b, [*at[:-2], at[-1], k])

    return _sum(g, (*a.shape[:-1], a.shape[-2]), a.shape[-1:], term, usable(a) * usable(b))


def accumulation(g: Writer) -> Tensor | None:
    """Adds a product to a tensor, which may also be its left factor."""
    if not (c := g.pick(lambda t: t.shape and t.shape[-1].plus and not t.shape[-1].scale)):
        return None
    a, count = g.like(c), c.shape[-1].plus
    weights = _weights(g, count, count)

    def body(*at: Expr) -> Expr:
        total = reduce("sum", (0, count), lambda k: g.at(a, [*at[:-1], k]) * weights(k, at[-1]))
        return g.at(c, at) + total

    return g.compute(c.shape, body, usable(c) + usable(a) * SMALL * count)
