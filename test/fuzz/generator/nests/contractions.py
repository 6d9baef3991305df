"""Matrix products and convolutions, in every way that they can be written."""

import math
from collections.abc import Sequence
from contextlib import ExitStack

from .formulas import formula, of_all
from .kernel import Kernel

_NARROW = ["int8"] * 8 + ["uint8"] * 4 + ["int16"] * 2 + ["uint16"]

_WORK = 1100
"""Just enough multiplications for a product to be tiled."""


def narrow_contraction(k: Kernel) -> None:
    """Of ints that mostly fit a dot product, once their zero points are taken off."""
    k.dtype = "int32"
    contraction(k, narrow=True)


def contraction(k: Kernel, narrow: bool = False) -> None:
    batch = _axes(k, 2) if k.chance(0.15) else []
    height, width = k.rng.randint(4, 15), k.rng.randint(9, 70)
    rows, columns = _axes(k, height), _axes(k, width)
    depth = _axes(k, max(4, _WORK // _count(k, rows + columns) + 1))
    a = _factor(k, batch + rows + depth, [], narrow)
    slides = [depth[-1], columns[-1]] if k.chance(0.25) else []
    b = _factor(k, batch * k.chance(0.7) + depth + columns, slides, narrow)
    forms = ["{} * {}"] * (30 if narrow else 6) + ["abs({} - {})", "{} + {}", "{} * {} * 2"]
    term, space = k.pick(*forms).format(*k.rng.sample([a, b], 2)), batch + rows + columns
    result = _element(k, space)
    if k.chance(0.06):  # The result is a factor too, so the order matters.
        term, k.is_exact = f"({a} + {result}) * {b}", False
    styles = [_carried, _in_memory] + [_unordered] * 2 * (k.is_exact or not k.is_float)
    k.pick(*styles)(k, space, depth, term, result)


def triangular_contraction(k: Kernel) -> None:
    """The bounds of one loop move with the counter of another, and may leave it empty."""
    sizes = rows, columns, depth = [k.size(11, 14), k.size(11, 24), k.size(9, 12)]
    is_in_memory = k.chance(0.5)
    order = k.rng.sample(sizes, 3) if is_in_memory else [*k.rng.sample(sizes[:2], 2), depth]
    outer, inner = (order[n] for n in sorted(k.rng.sample(range(3), 2)))
    at, bounds = _counter(outer), {n: n for n in sizes}
    moving = k.pick(f"{at} + 1", at, f"{at} - 2", f"{outer} - {at}")
    bounds[inner] = k.pick(moving, f"{at} + 1, {inner}", f"{at}, {at} + {inner}")
    # Each array is just large enough, so that a stray access is out of bounds.
    reach = {n: n for n in sizes} | {
        inner: inner if bounds[inner].endswith(f", {inner}") else outer
    }
    if bounds[inner].endswith(f"+ {inner}"):
        reach[inner] = f"{inner} + {outer} - 1"

    def element(*axes: str) -> str:
        own = _order(k, axes)
        return k.array(*(reach[n] for n in own)).at(*map(_counter, own))

    left, result = element(rows, depth), element(rows, columns)
    term = f"{k.pick(left, left, formula(k, [left], 1))} * {element(depth, columns)}"
    with ExitStack() as nest:
        for n in order[:2]:
            nest.enter_context(k.loop(bounds[n], n != depth, _counter(n)))
        if is_in_memory and order[2] == depth:
            k.line(k.pick("pass", f"{result} *= 2"))
        elif not is_in_memory and not k.is_float and k.chance(0.5):
            total = f"T.sum({term} for {_counter(depth)} in range({bounds[depth]}))"
            k.line(f"{result} = {k.cast(total)}")
            return
        total = result if is_in_memory else k.let(k.constant(1))
        with k.loop(bounds[order[2]], order[2] != depth, _counter(order[2])):
            k.line(_update(k, total, term))
        if not is_in_memory:
            k.line(f"{result} = {total}")


def _axes(k: Kernel, count: int) -> list[str]:
    """The sizes of one or two loops with at least that many trips. Each names its counter too."""
    inner = k.rng.randint(2, 5)
    counts = [-(-count // inner), inner] if count > 5 and k.chance(0.25) else [count]
    return [k.size(n, n) for n in counts]


def _count(k: Kernel, sizes: Sequence[str]) -> int:
    return math.prod(k.sizes[n] for n in sizes)


def _counter(size: str) -> str:
    return f"at_{size}"


def _order(k: Kernel, sizes: Sequence[str]) -> list[str]:
    return k.rng.sample(sizes, len(sizes)) if k.chance(0.5) else list(sizes)


def _element(k: Kernel, sizes: Sequence[str], dtype: str | None = None) -> str:
    """Of a new array, whose axes may be in any order."""
    order = _order(k, sizes)
    return k.array(*order, dtype=dtype).at(*map(_counter, order))


def _factor(k: Kernel, sizes: Sequence[str], slides: Sequence[str], narrow: bool) -> str:
    """The counters of `slides` are added together, as in a convolution."""
    dtype = k.pick(*_NARROW) if narrow else k.dtype
    if slides:
        others, position = [n for n in sizes if n not in slides], " + ".join(map(_counter, slides))
        padded = k.chance(0.5)
        array = k.array(*others, slides[-1] if padded else " + ".join(slides), dtype=dtype)
        x = array.at(*map(_counter, others), f"{position} - 1" if padded else position)
        x = f"({x} if 1 <= {position} <= {slides[-1]} else 0)" if padded else x
    else:
        x = _element(k, sizes, dtype)
    if narrow:
        zero_point = k.pick(0, 0, 0, 1, -1, 128, -128, 255)
        return f'(T.cast({x}, "int32") - {zero_point})'
    return k.pick(x, x, formula(k, [x], 1))


def _enter(k: Kernel, nest: ExitStack, sizes: Sequence[str], independent: bool) -> None:
    for n in sizes:
        bounds = f"1, {n}" if k.sizes[n] > 30 and k.chance(0.1) else n
        nest.enter_context(k.loop(bounds, independent, _counter(n)))


def _enter_space(k: Kernel, nest: ExitStack, space: Sequence[str]) -> None:
    """The outermost loop may have statements of its own, before and after the others."""
    first, *rest = _order(k, space)
    _enter(k, nest, [first], independent=True)
    if k.chance(0.25):
        note = _element(k, [first])
        k.line(f"{note} += 1")
        nest.callback(k.line, f"{note} *= 3")
    _enter(k, nest, rest, independent=True)


def _update(k: Kernel, total: str, term: str) -> str:
    forms = ["{s} += {x}"] * 8 + ["{s} -= {x}", "{s} = {x} + {s}", "{s} = max({s}, {x})"]
    return k.pick(*forms, "{s} = {x} - {s}").format(s=total, x=term)


def _epilogue(k: Kernel, space: Sequence[str], total: str, result: str, old: str) -> None:
    if k.chance(0.2):
        k.line(f"{result} = 1")
    bias = _element(k, [k.pick(*space)])
    value = k.pick(total, f"max({total} + {bias}, 0)", of_all(k, [total, old]))
    with k.block(f"if {k.pick('True', 'True', 'True', f'{total} > 0')}"):
        k.line(f"{result} {k.pick('=', '=', '+=')} {value}")


def _unordered(k: Kernel, space: list[str], depth: list[str], term: str, result: str) -> None:
    k.may_overlap &= not k.is_float
    with ExitStack() as nest:
        _enter_space(k, nest, space)
        old = k.let(result)
        ranges = " ".join(f"for {_counter(n)} in range({n})" for n in depth)
        total = k.let(k.cast(f"T.{k.pick(*['sum'] * 6, 'max', 'min')}({term} {ranges})"))
        _epilogue(k, space, total, result, old)


def _carried(k: Kernel, space: list[str], depth: list[str], term: str, result: str) -> None:
    with ExitStack() as nest:
        _enter_space(k, nest, space)
        old = k.let(result)
        if k.chance(0.15):
            k.line(f"{result} = 2")
        total = k.let(k.pick(k.constant(0), k.constant(1), old, result))
        with ExitStack() as inner:
            _enter(k, inner, depth, independent=False)
            k.line(_update(k, total, term))
        _epilogue(k, space, total, result, old)


def _in_memory(k: Kernel, space: list[str], depth: list[str], term: str, result: str) -> None:
    with ExitStack() as nest:
        if k.chance(0.5):
            for n in k.rng.sample(space + depth, len(space + depth)):
                _enter(k, nest, [n], independent=n in space)
        else:
            _enter_space(k, nest, space)
            k.line(k.pick("pass", f"{result} = 0", f"{result} *= 2"))
            nest.callback(k.line, k.pick("pass", f"{result} = max({result}, 1)"))
            _enter(k, nest, depth, independent=False)
        k.line(_update(k, result, term))
