"""Statements that change part of a tensor, or that go between tensors and memrefs."""

from xdsl.dialects import memref

from xdsl_tir.dialects import tir
from xdsl_tir.dialects.builder import as_expr, load, loop, store, values_of
from xdsl_tir.dialects.expr import Expr, build_op, emit, minimum
from xdsl_tir.dialects.tensor_builder import (
    compute,
    empty,
    extents_of,
    paste,
    reshape,
    with_element_at,
)
from xdsl_tir.dialects.types import with_lanes

from .writer import (
    LARGE,
    MAX_ELEMENTS,
    SMALL,
    Size,
    Tensor,
    Writer,
    buffer_type,
    is_full,
    replaced,
    type_of,
    usable,
    volume,
)


def _scalar(g: Writer) -> Expr:
    """A number, which may come from a tensor or a memref."""
    if g.chance(0.2) and (buffers := list(filter(is_full, g.buffers))):
        m = g.rng.choice(buffers)
        return load(m.x, *g.position(m))
    if g.chance(0.4) and (t := g.pick(is_full)):
        return g.at(t, g.position(t)) + g.number()
    return g.number() * 5


def store_element(g: Writer) -> Tensor | None:
    if not (t := g.pick(is_full)):
        return None
    return Tensor(g.vouch(with_element_at(t.x, g.position(t), _scalar(g))), t.shape)


def store_lanes(g: Writer) -> Tensor | None:
    if not (t := g.pick(lambda t: is_full(t) and t.shape and t.shape[-1].plus >= 2)):
        return None
    source, target = ([*g.position(t)[:-1], g.index(t.shape[-1].plus - 1)] for _ in range(2))
    other = g.like(t)
    lanes = build_op(tir.TensorLoadOp, with_lanes(g.element, 2), other.x, *source)
    return Tensor(with_element_at(t.x, target, lanes), t.shape, max(t.bound, other.bound))


def _placement(g: Writer, whole: Size, part: Size) -> tuple[Expr, Expr]:
    """An offset and a step by which a part fits. The step may be 0, or be negative."""
    room = whole.plus - part.plus
    steps = [1] * 6 + [0] * (whole.plus > 0) + [-1] + [2] * (not part.scale and room >= part.plus)
    step = g.rng.choice(steps)
    offset = g.index({0: whole.plus, 2: room - part.plus + 1}.get(step, room + 1))
    if step < 0:
        offset += g.extent(part) - 1
    return offset, as_expr(step) if g.chance(0.9) else step + g.n - g.n


def _fits(part: Tensor, whole: Tensor) -> bool:
    pairs = zip(part.shape, whole.shape, strict=False)
    is_inside = all(a.plus <= b.plus and a.scale <= b.scale for a, b in pairs)
    return len(part.shape) == len(whole.shape) and is_inside


def paste_part(g: Writer) -> Tensor | None:
    t = g.pick()
    part = g.pick(lambda u: _fits(u, t) and (u is not t or g.chance(0.2))) or t
    placed = [_placement(g, *sizes) for sizes in zip(t.shape, part.shape, strict=True)]
    x = paste(part.x, t.x, [offset for offset, _ in placed], [step for _, step in placed])
    return Tensor(g.vouch(x), t.shape, max(t.bound, part.bound))


def update_tile(g: Writer) -> Tensor | None:
    """Pastes a compute that reads the destination where it will go, or nearly there."""
    t = g.pick()
    shape = [n if g.chance(0.4) else Size(g.rng.randint(min(n.plus, 1), n.plus)) for n in t.shape]
    target = [_placement(g, *sizes) for sizes in zip(t.shape, shape, strict=True)]
    source = [
        _placement(g, *sizes) if g.chance(0.2) else same
        for same, *sizes in zip(target, t.shape, shape, strict=True)
    ]
    read, k = t if g.chance(0.8) else g.like(t), g.number()

    def body(*at: Expr) -> Expr:
        position = [offset + i * step for i, (offset, step) in zip(at, source, strict=True)]
        return g.at(read, position) * 2 + k

    if g.chance(0.4) and Size(1) in shape:  # The compute lacks an axis, as a row does.
        axis = shape.index(Size(1))
        sizes = [g.extent(size) for size in replaced(shape, axis)]
        row = compute(sizes, lambda *at: body(*at[:axis], as_expr(0), *at[axis:]))
        part = reshape(row, [g.extent(size) for size in shape])
    else:
        part = compute([g.extent(size) for size in shape], body)
    if g.chance(0.3):  # Something comes between the two.
        g.statements(1)
        t = g.like(t)
    x = paste(part, t.x, [offset for offset, _ in target], [step for _, step in target])
    return Tensor(g.vouch(x), t.shape, max(t.bound, 2 * usable(read) + SMALL))


def fresh_zeros(g: Writer) -> Tensor:
    shape = g.pick().shape
    return Tensor(empty(g.element, [g.extent(size) for size in shape]), shape, 0)


def concatenation(g: Writer) -> Tensor | None:
    """Pastes two tensors into an empty one, and may leave a gap or look at it halfway."""
    if not (a := g.pick(lambda t: t.shape)):
        return None
    b, axis = g.like(a), g.rng.randrange(len(a.shape))
    gaps = [int(g.chance(0.1)) for _ in range(3)]
    size = a.shape[axis]
    shape = replaced(a.shape, axis, Size(2 * size.plus + sum(gaps), 2 * size.scale))
    if g.chance(0.1):
        shape = replaced(shape, 0, shape[0].more(1))
    if volume(shape) > MAX_ELEMENTS:
        return None
    x, bound = empty(g.element, [g.extent(n) for n in shape]), max(a.bound, b.bound)
    parts = [(a, gaps[0]), (b, g.extent(size) + gaps[0] + gaps[1])]
    for part, offset in g.rng.sample(parts, 2):
        g.tensors += [Tensor(x, shape, bound)] * g.chance(0.05)
        x = g.vouch(paste(part.x, x, replaced([0] * len(shape), axis, offset), [1] * len(shape)))
    return Tensor(x, shape, bound)


def tiled_fill(g: Writer) -> Tensor | None:
    """Fills an empty tensor in a loop over tiles, which may miss some elements."""
    if not (t := g.pick(lambda t: t.shape)):
        return None
    axis, step, sizes = g.rng.randrange(len(t.shape)), g.rng.choice((1, 2, 3)), extents_of(t.x)
    n, width = as_expr(sizes[axis]), step - g.chance(0.3)
    begin, end = int(g.chance(0.1)), n - int(g.chance(0.1))
    is_whole = step == 1 or not (t.shape[axis].scale or t.shape[axis].plus % step or begin)

    def tile(i: Expr, x: Expr) -> Expr:
        count = width if is_whole else minimum(as_expr(width), end - i)
        part = compute(
            replaced(sizes, axis, count), lambda *at: g.at(t, replaced(at, axis, i + at[axis])) + 1
        )
        return g.vouch(paste(part, x, replaced([0] * len(sizes), axis, i), [1] * len(sizes)))

    (filled,) = loop(as_expr(begin), end, step, [empty(g.element, sizes)], tile)
    return Tensor(filled, t.shape, usable(t) + 1)


def to_buffer(g: Writer) -> None:
    """Makes a memref from a tensor, or allocates one of a tensor's shape."""
    t = g.pick()
    if g.chance(0.7):
        m = build_op(tir.ToBufferOp, buffer_type(t.x.type), t.x)
    else:
        sizes = values_of([g.extent(size) for size in t.shape if size.scale])
        op = memref.AllocOp.build(operands=[sizes, []], result_types=[buffer_type(t.x.type)])
        m = Expr(emit(op)[0])
    g.buffers.append(Tensor(m, t.shape))


def to_tensor(g: Writer) -> Tensor | None:
    if not g.buffers:
        return None
    m = g.rng.choice(g.buffers)
    return Tensor(build_op(tir.ToTensorOp, type_of(g.element, m.shape), m.x), m.shape, LARGE)


def store_to_buffer(g: Writer) -> None:
    if buffers := list(filter(is_full, g.buffers)):
        m = g.rng.choice(buffers)
        store(_scalar(g), m.x, *g.position(m))
