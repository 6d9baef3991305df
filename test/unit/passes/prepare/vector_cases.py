"""Random uses of each op of `vector`, with the result that NumPy works out for each."""

import itertools
from functools import reduce

import numpy as np
from vector_programs import ELEMENTS, Base, affine_map, vector, vector_or_scalar


def elementwise(c):
    a = c.data(c.shape(), "f")
    b, type, mask = c.data(a.shape, "f"), vector(a), vector(a < 0)
    x, y = c.give(a), c.emit(f'arith.constant dense<"0x{b.tobytes().hex()}"> : {type}')
    less = c.emit(f"arith.cmpf olt, {x}, {y} : {type}")
    fused, size = c.emit(f"vector.fma {x}, {y}, {x} : {type}"), c.emit(f"math.absf {y} : {type}")
    chosen = c.emit(f"arith.select {less}, {fused}, {size} : {mask}, {type}")
    result = np.where(a < b, a * b + a, abs(b)).astype("i")
    c.expect(c.emit(f"arith.fptosi {chosen} : {type} to {vector(result)}"), result)


def from_elements(c):
    a = c.data([65, 2] if c.is_large else c.shape())
    c.lines.append(f"%each:{a.size} = vector.to_elements {c.give(a)} : {vector(a)}")
    backwards = ", ".join(f"%each#{i}" for i in reversed(range(a.size)))
    c.expect(c.emit(f"vector.from_elements {backwards} : {vector(a)}"), np.flip(a))


def broadcast(c):
    shape = c.shape()
    a = c.data([c.pick([1, n, n]) for n in shape[c.below(len(shape) + 1) :]])
    result = np.broadcast_to(a, shape)
    c.expect(c.emit(f"vector.broadcast {c.give(a)} : {vector(a)} to {vector(result)}"), result)


def transpose(c):
    a = c.data(c.shape(most_rank=4))
    result = a.transpose(order := c.some(a.ndim, a.ndim))
    types = f"{vector(a)} to {vector(result)}"
    c.expect(c.emit(f"vector.transpose {c.give(a)}, {order} : {types}"), result)


def shape_cast(c):
    a = c.data(shape := c.shape())
    result = a.reshape(c.pick([[-1], [1, -1, 1], shape[::-1], [-1, *shape[:1]]]))
    c.expect(c.emit(f"vector.shape_cast {c.give(a)} : {vector(a)} to {vector(result)}"), result)


def extract_and_insert(c):
    a = c.data(c.shape())
    at = tuple(c.below(n) for n in a.shape[: c.below(a.ndim + 1)])
    position = ", ".join(c.index(i) if c.below(2) else str(i) for i in at)
    part, result, v = np.asarray(a[at]), a.copy(), c.give(a)
    result[at] = new = c.data(part.shape, a.dtype)
    inner = vector_or_scalar(part)
    c.expect(c.emit(f"vector.extract {v}[{position}] : {inner} from {vector(a)}"), part, True)
    inserted = f"vector.insert {c.give(new, True)}, {v}[{position}] : {inner} into {vector(a)}"
    c.expect(c.emit(inserted), result)


def strided_slices(c):
    a = c.data(c.shape(1))
    offsets = [c.below(n) for n in a.shape]
    sizes = [1 + c.below(n - first) for n, first in zip(a.shape, offsets, strict=True)]
    box = tuple(slice(first, first + n) for first, n in zip(offsets, sizes, strict=True))
    k, v = 1 + c.below(a.ndim), c.give(a)
    attributes = f"{{offsets = {offsets[:k]}, sizes = {sizes[:k]}, strides = {[1] * k}}}"
    types = f"{vector(a)} to {vector(a[box[:k]])}"
    c.expect(c.emit(f"vector.extract_strided_slice {v} {attributes} : {types}"), a[box[:k]])
    new, result = c.data(sizes[-k:], a.dtype), a.copy()
    result[(*offsets[:-k], *box[-k:])] = new
    attributes = f"{{offsets = {offsets}, strides = {[1] * k}}} : {vector(new)} into {vector(a)}"
    c.expect(c.emit(f"vector.insert_strided_slice {c.give(new)}, {v} {attributes}"), result)


def shuffle(c):
    a = c.data(c.shape())
    b = c.data([1 + c.below(4), *a.shape[1:]][: a.ndim], a.dtype)
    rows = np.concatenate(np.atleast_1d(a, b, np.zeros_like(np.atleast_1d(a)[:1])))
    order = [c.below(len(rows)) - 1 for _ in range(1 + c.below(len(rows)))]
    operands = f"{c.give(a)}, {c.give(b)} {order} : {vector(a)}, {vector(b)}"
    c.expect(c.emit(f"vector.shuffle {operands}"), rows[order])


def interleave(c):
    a = c.data(c.shape(1))
    b = c.data(a.shape, a.dtype)
    both = np.stack([a, b], -1).reshape(*a.shape[:-1], -1)
    v = c.emit(f"vector.interleave {c.give(a)}, {c.give(b)} : {vector(a)} -> {vector(both)}")
    c.expect(v, both)
    c.lines.append(f"%even, %odd = vector.deinterleave {v} : {vector(both)} -> {vector(a)}")
    c.expect("%even", a)
    c.expect("%odd", b)


def bitcast(c):
    wide = (c.data(c.shape(1), "l") * 0x0102030405060708 // 7).astype(c.pick("hil"))
    a, result = [wide, wide.view(c.pick("bh"))][:: c.pick([1, -1])]
    c.expect(c.emit(f"vector.bitcast {c.give(a)} : {vector(a)} to {vector(result)}"), result)


def create_mask(c):
    shape = c.shape(1)
    sizes = [c.below(n + 3) - 1 for n in shape]
    result = reduce(np.logical_and, map(np.less, np.indices(shape), sizes))
    operands = ", ".join(map(c.index, sizes))
    c.expect(c.emit(f"vector.create_mask {operands} : {vector(result)}"), result)


def fold(combine, start, terms, mask, kept):
    """Combines the terms that are on into `start`, whose axes are those of `terms` in `kept`."""
    reduced = [axis for axis in range(terms.ndim) if axis not in kept]
    terms, mask = (x.transpose(*reduced, *kept).reshape(-1, *start.shape) for x in (terms, mask))
    for term, is_on in zip(terms, mask, strict=True):
        start = np.where(is_on, combine(start, term), start)
    return start


def contract(c):
    extents = c.shape(1, 4)
    count = len(extents)
    # An iterator is in both factors and is reduced, or is kept and is in either or both.
    roles = ["lr", *(c.pick(["lr", "lk", "rk", "lrk"]) for _ in range(count - 1))]
    roles = [roles[i] for i in c.some(count, count)]
    left, right, kept = ([i for i in c.some(count, count) if x in roles[i]] for x in "lrk")
    narrow, wide = c.pick(["ff", "fd", "bb", "bi", "hl", "ii"])
    a, b = (c.data([extents[i] for i in axes], narrow) for axes in (left, right))
    acc = c.data([extents[i] for i in kept], wide)
    name, combine = c.kind(acc)
    maps = ", ".join(affine_map(count, axes) for axes in (left, right, kept))
    iterators = ", ".join('"parallel"' if i in kept else '"reduction"' for i in range(count))
    trait = f"indexing_maps = [{maps}], iterator_types = [{iterators}], kind = #vector.kind<{name}>"
    operands, type = f"{c.give(a)}, {c.give(b)}, {c.give(acc, True)}", vector_or_scalar(acc)
    op = f"vector.contract {{{trait}}} {operands} : {vector(a)}, {vector(b)} into {type}"
    op, mask = c.maybe_masked(op, extents, type)
    terms = np.einsum(a.astype(wide), left, b.astype(wide), right, range(count))
    c.expect(c.emit(op), fold(combine, acc, terms, mask, kept), True)


def outerproduct(c):
    acc = c.data(c.shape(1, 2))
    a, b = c.data(acc.shape[:1], acc.dtype), c.data(acc.shape[1:], acc.dtype)
    name, combine = c.kind(acc)
    factors, types = f"{c.give(a)}, {c.give(b, True)}", f"{vector(a)}, {vector_or_scalar(b)}"
    c.expect(c.emit(f"vector.outerproduct {factors} : {types}"), product := np.multiply.outer(a, b))
    op = f"vector.outerproduct {factors}, {c.give(acc)} {{kind = #vector.kind<{name}>}} : {types}"
    op, mask = c.maybe_masked(op, acc.shape, vector(acc))
    c.expect(c.emit(op), np.where(mask, combine(acc, product), acc))


def multi_reduction(c):
    a = c.data(c.shape(1))
    reduced = sorted(c.some(c.below(a.ndim + 1), a.ndim))
    kept = [axis for axis in range(a.ndim) if axis not in reduced]
    acc = c.data([a.shape[axis] for axis in kept], a.dtype)
    (name, combine), type = c.kind(a), vector_or_scalar(acc)
    operands = f"{c.give(a)}, {c.give(acc, True)} {reduced} : {vector(a)} to {type}"
    op, mask = c.maybe_masked(f"vector.multi_reduction <{name}>, {operands}", a.shape, type)
    c.expect(c.emit(op), fold(combine, acc, a, mask, kept), True)


def reduction(c):
    a = c.data(c.shape(1, 1))
    (name, combine), type = c.kind(a), ELEMENTS[a.dtype.char]
    op = f"vector.reduction <{name}>, {c.give(a)} : {vector(a)} into {type}"
    op, mask = c.maybe_masked(op, a.shape, type)
    if mask.any():
        c.expect(c.emit(op), reduce(combine, a[mask]), True)


def scan(c):
    a = c.data(c.shape(1))
    axis, is_inclusive, (name, combine) = c.below(a.ndim), c.below(2), c.kind(a)
    lines = np.moveaxis(a, axis, 0)
    start = c.data(lines.shape[1:], a.dtype)
    terms = lines if is_inclusive else [start, *lines[:-1]]
    totals = np.array(list(itertools.accumulate(terms, combine)))
    attributes = f"{{inclusive = {['false', 'true'][is_inclusive]}, reduction_dim = {axis}}}"
    operands = f"{c.give(a)}, {c.give(start)} {attributes} : {vector(a)}, {vector(start)}"
    c.lines.append(f"%all, %last = vector.scan <{name}>, {operands}")
    c.expect("%all", np.moveaxis(totals, 0, axis))
    c.expect("%last", totals[-1])


def _transfer(c, reads):
    shape = c.shape()
    rank = len(shape) + c.below(2)
    along = [None if reads and not c.below(5) else axis for axis in c.some(len(shape), rank)]
    lengths = {axis: n for axis, n in zip(along, shape, strict=True) if axis is not None}
    array = c.data([max(1, lengths.get(axis, 1) + c.below(5) - 1) for axis in range(rank)])
    start = [c.below(min(n + (axis in lengths), 3)) for axis, n in enumerate(array.shape)]
    fits = [a is None or start[a] + lengths[a] <= array.shape[a] for a in along]
    in_bounds = ", ".join(c.pick(["true", "false"]) if each else "false" for each in fits)
    attributes = f"{{in_bounds = [{in_bounds}], permutation_map = {affine_map(rank, along)}}}"
    base, v = Base(c, array), c.data(shape, array.dtype)
    padding = c.data((), array.dtype)
    mask_shape = [lengths[axis] for axis in sorted(lengths)] or [1]
    mask, is_own = c.mask(mask_shape), not c.below(3)
    tail = f"{f', {c.give(mask)}' if is_own else ''} {attributes}"
    if reads:
        operands = f"{base.at(start)}, {c.give(padding, True)}{tail}"
        op, result = f"vector.transfer_read {operands} : {base.type}, {vector(v)}", vector(v)
    else:
        op = f"vector.transfer_write {c.give(v)}, {base.at(start)}{tail} : {vector(v)}, {base.type}"
        result = base.type * base.is_tensor
    if not is_own:
        op, mask = c.maybe_masked(op, mask_shape, result)
    for at in np.ndindex(*shape):
        steps = {axis: i for axis, i in zip(along, at, strict=True) if axis is not None}
        position = tuple(first + steps.get(axis, 0) for axis, first in enumerate(start))
        is_on = mask[tuple(steps[axis] for axis in sorted(steps)) or 0]
        is_on = is_on and all(np.less(position, array.shape))
        if reads:
            v[at] = array[position] if is_on else padding
        elif is_on:
            array[position] = v[at]
    if reads:
        c.expect(c.emit(op), v)
    else:
        base.expect_after(op, array)


def transfer_read(c):
    _transfer(c, reads=True)


def transfer_write(c):
    _transfer(c, reads=False)


def masked_and_packed(c):
    v = c.data(c.shape(1, 2))
    array, mask = c.data([2, *(n + 1 for n in v.shape)], v.dtype), c.mask(v.shape)
    base, start = Base(c, array, ["plain", "dynamic"]), [c.below(2) for _ in array.shape]
    load, store = c.pick([("maskedload", "maskedstore"), ("expandload", "compressstore")])
    operands = f"{base.at(start)}, {c.give(mask)}, {c.give(v)}"
    operands += f" : {base.type}, {vector(mask)}, {vector(v)}"
    *rows, lanes = np.indices(v.shape)
    lanes = np.cumsum(mask, -1) - 1 if load == "expandload" else lanes
    where = (
        start[0],
        *(first + i[mask] for first, i in zip(start[1:], [*rows, lanes], strict=True)),
    )
    loaded = v.copy()
    loaded[mask], array[where] = array[where], v[mask]
    c.expect(c.emit(f"vector.{load} {operands} into {vector(v)}"), loaded)
    base.expect_after(f"vector.{store} {operands}", array)


def gather_and_scatter(c):
    v = c.data(c.shape(1, 2))
    array, mask = c.data([3, 4, 5][c.below(3) :], v.dtype), c.mask(v.shape)
    base, start = Base(c, array), [c.below(n) for n in array.shape]
    targets = c.random.integers(array.size, size=v.shape)
    offsets = np.where(mask, targets - np.ravel_multi_index(start, array.shape), 99)
    offsets = offsets.astype(c.pick("bil"))
    operands = f"{base.at(start)}[{c.give(offsets)}], {c.give(mask)}, {c.give(v)}"
    operands += f" : {base.type}, {vector(offsets)}, {vector(mask)}, {vector(v)}"
    op, outer = c.maybe_masked(f"vector.gather {operands} into {vector(v)}", v.shape, vector(v))
    c.expect(c.emit(op), np.where(mask & outer, array.flat[targets], v))
    for target, x in zip(targets[mask], v[mask], strict=True):
        array.flat[target] = x
    base.expect_after(f"vector.scatter {operands}{f' -> {base.type}' * base.is_tensor}", array)


FAMILIES = [
    *(elementwise, broadcast, transpose, shape_cast, extract_and_insert, strided_slices, shuffle),
    *(interleave, bitcast, create_mask, contract, outerproduct, multi_reduction, reduction, scan),
    *(transfer_read, transfer_write, masked_and_packed, gather_and_scatter, from_elements),
]
