"""Nests that are not written in the normal form: counters, flat loops and views."""

from collections.abc import Iterator
from contextlib import contextmanager

from .formulas import formula, of_all, of_counter
from .kernel import Kernel


@contextmanager
def _counting(k: Kernel, n: str) -> Iterator[str]:
    """A loop in any spelling whose counter stays within 0..n."""
    i, step = k.name("i"), k.pick(1, 1, 1, 2, 3)
    match k.pick("up", "up", "down", "own", "range"):
        case "up":
            k.line(f"{i} = {k.pick(0, 0, 1)}")
            tests = [f"{i} < {n}", f"{n} > {i}", f"{i} <= {n} - 1", f"{i} + 2 < {n}"]
            with k.block(f"while {k.pick(*tests)}"):
                yield i
                k.line(f"{i} += {step}")
        case "down":
            k.line(f"{i} = {n}")
            with k.block(f"while {k.pick(f'{i} >= {step}', f'{step - 1} < {i}')}"):
                k.line(f"{i} -= {step}")
                yield i
        case "own":
            k.line(f"{i} = 0")
            with k.loop(f"{k.pick(0, 2)}, {n} // {step}"):
                yield i
                k.line(f"{i} += {step}")
        case _:
            with k.loop(k.pick(f"0, {n}, {step}", f"{n} - 1, -1, -{step}"), counter=i):
                yield i


def counters(k: Kernel) -> None:
    """Counts by hand, in a nest and across it."""
    m, n = k.space(2)
    x, y, flat = k.array(m, n), k.array(m, n), k.array(f"2 * {m} * {n} + 1")
    p = k.let("0")
    with _counting(k, m) as i, _counting(k, n) as j:
        value = of_all(k, [formula(k, [x.at(i, j)], 1), of_counter(k, p)])
        k.line(f"{k.pick(y.at(i, j), flat.at(p), x.at('0', j))} {k.pick('=', '+=')} {value}")
        k.line(f"{p} += {k.pick(1, 1, 2)}")
    k.results.append(p)


def flat_counter(k: Kernel) -> None:
    """Divides one counter into two or three indices, with or without a last row that is short."""
    sizes = k.space(k.pick(2, 2, 3))
    x, y, sums = k.array(*sizes), k.array(*sizes), k.array(sizes[0])
    *_, m, n = sizes
    total = k.let("0")
    with k.loop(" * ".join(sizes) + k.pick("", "", " - 3")) as p:
        middle = [k.pick(f"{p} // {n} % {m}", f"{p} % ({m} * {n}) // {n}")] * (len(sizes) - 2)
        first = k.pick(f"{p} // {n} // {m}", f"{p} // ({m} * {n})") if middle else f"{p} // {n}"
        at = [first, *middle, k.pick(f"{p} % {n}", f"{p} - {p} // {n} * {n}")]
        value = of_all(k, [x.at(*at), of_counter(k, p)])
        k.line(f"{k.pick(y.at(*at), y.at(*at), sums.at(first))} += {value}")
        if k.chance(0.3):
            k.line(f"{total} = ({total} * 3 + {at[-1]}) % 1001")
    k.results.append(total)


def views(k: Kernel) -> None:
    """Loads and stores through rows, columns and slices, which may be of one array."""
    m, n = k.space(2)
    x, y = k.array(m, n), k.array(m, n)
    k.may_be_short = False  # A view that is never used need not raise.

    def line_of(i: str) -> str:
        base = k.pick(x, x, y, y, y).name
        part = k.pick(":", ":", "1:", ":-1", "::2", "::-1", f"{i}:", f"{i}:{i} + 3", f"{i} - 2:")
        forms = [f"{base}[{i}, {part}]", f"{base}[{i}][{part}]", f"{base}[{part}, {i}]"]
        return k.let(k.pick(*forms, f"{base}[::-1, 1:][{i}][{part}]"))

    with k.loop(f"min({m}, {n})") as i:
        u, v, w = (line_of(i) for _ in range(3))
        with k.loop(f"min(len({u}), len({v}), len({w}))") as j:
            k.line(f"{u}[{j}] {k.pick('=', '+=')} {of_all(k, [f'{v}[{j}]', f'{w}[{j}]'])}")
