"""Sums, maxima and minima, however they are written."""

from collections.abc import Callable, Sequence

from .formulas import condition, formula, of_all, of_counter
from .kernel import Kernel

Atoms = Callable[[Sequence[str]], list[str]]
"""What a term may use, given the counters."""

_UPDATES = ["{s} += {x}", "{s} -= {x}", "{s} = max({s}, {x})", "{s} = min({x}, {s})"]
_UPDATES += [f"{{s}} = {{x}} if {{x}} {test} {{s}} else {{s}}" for test in ("<", ">", ">=")]
_UPDATES += ["if {x} > {s}: {s} = {x}", "if {s} > {x}: {s} = {x}", "if {s} <= {x}: {s} = {x}"]
_NEAR_MISSES = ["{s} = {x} - {s}", "{s} = {s} * 2 + {x}", "{s} = {s} if {s} > {x} else {x}"]
_NEAR_MISSES += ["if {x} > {s}: {s} += {x}", "if {x} > 0: {s} = {x}"]


def unordered(k: Kernel, sizes: Sequence[str], atoms: Atoms) -> str:
    """A `tir.reduce`. The atoms must be small whole numbers if the kernel is exact."""
    kind = k.pick("max", "min", *["sum"] * 3 * (k.is_exact or not k.is_float))
    k.may_overlap &= not (k.is_float and kind == "sum")
    counters = [k.name("i") for _ in sizes]
    term = formula(k, known := atoms(counters), k.pick(0, 1, 1))
    if k.chance(0.3):
        term = f"({term} if {condition(k, known, counters, sizes)} else {k.constant(1)})"
    ranges = " ".join(f"for {i} in range({n})" for i, n in zip(counters, sizes, strict=True))
    return k.cast(f"T.{kind}({term} {ranges})")  # Ints are summed in 64 bits.


def in_order(k: Kernel, total: str, sizes: Sequence[str], atoms: Atoms) -> None:
    """Loops that update `total`, which is a variable or an element."""
    updates = [k.pick(*_UPDATES, *_UPDATES, *_NEAR_MISSES) for _ in range(2)]
    with k.loops(sizes) as at:
        known = atoms(at)
        for update in k.pick(updates[:1], updates[:1], updates[:1] * 2, updates):
            with k.block(f"if {k.pick('True', 'True', condition(k, known, at, sizes))}"):
                k.line(update.format(s=total, x=k.let(formula(k, known, k.pick(0, 1)))))


def reduction(k: Kernel, sizes: Sequence[str], atoms: Atoms) -> str:
    """A variable that holds one of either kind."""
    if k.chance(0.4):
        return k.let(unordered(k, sizes, atoms))
    total = k.let(k.pick(k.constant(0), k.constant(2), k.array("1").at("0")))
    in_order(k, total, sizes, atoms)
    return total


def whole(k: Kernel) -> None:
    sizes = k.space(k.pick(1, 1, 2))
    x, z = k.array(*sizes), k.array(*sizes[::-1])

    def atoms(at: Sequence[str]) -> list[str]:
        return [x.at(*at), x.at(*at), z.at(*at[::-1]), of_counter(k, at[0])]

    k.results += [reduction(k, sizes, atoms) for _ in range(k.pick(1, 2))]


def rows_or_columns(k: Kernel) -> None:
    kept, reduced = k.size(9, 40), [k.size(17, 24), *[k.size(1, 2)] * k.chance(0.2)]
    down = k.chance(0.65)
    x = k.array(*reduced, kept) if down else k.array(kept, *reduced)
    y, scale = k.array(kept), k.array(kept)

    def element(j: str, at: Sequence[str]) -> str:
        return x.at(*at, j) if down else x.at(j, *at)

    if k.chance(0.25):
        with k.loops(reduced) as at, k.loop(kept, independent=True) as j:
            k.line(k.pick(*_UPDATES).format(s=y.at(j), x=element(j, at)))
        return
    with k.loop(kept, independent=True) as j:
        factor = k.let(scale.at(j))
        if k.chance(0.3):
            k.line(f"{scale.at(j)} += 1")

        def atoms(at: Sequence[str]) -> list[str]:
            return [element(j, at)] * 3 + [factor]

        if k.chance(0.25):
            k.line(f"{y.at(j)} = 0")
            in_order(k, y.at(j), reduced, atoms)
            return
        total = reduction(k, reduced, atoms)
        k.line(f"{y.at(j)} = {of_all(k, [total, factor])}")
        if k.chance(0.3):
            out = x._replace(name=k.array(*x.shape).name)
            with k.loops(reduced, independent=True) as at:
                k.line(f"{element(j, at).replace(x.name, out.name)} = {element(j, at)} - {total}")


def ordered_rows(k: Kernel) -> None:
    """Float sums along rows, whose order shows in their rounding."""
    k.dtype, k.is_exact = k.pick("float32", "float32", "float64"), False
    m, n = k.size(4, 19), k.size(*k.pick((32, 45), (32, 45), (120, 135)))
    x, y = k.array(m, n), k.array(m)
    with k.loop(m, independent=True) as i:
        totals = [k.let(k.pick(k.constant(0), y.at(i))) for _ in range(k.pick(1, 1, 2))]
        with k.loop(k.pick(n, n, f"1, {n}")) as j:
            atoms = [x.at(i, j), x.at(i, j), y.at(i), *totals[1:] * k.chance(0.2)]
            for total in totals:
                with k.block(f"if {k.pick('True', 'True', condition(k, atoms, [j], [n]))}"):
                    k.line(f"{total} {k.pick('+=', '+=', '-=')} {formula(k, atoms, 1)}")
            if k.chance(0.3):
                k.line(f"{k.array(m, n).at(i, j)} = {k.pick(*atoms, *totals)}")
        k.line(f"{y.at(i)} = {of_all(k, totals)}")
