"""Nests that work in place on a triangle, as factorisations do, or that only just do not."""

from .kernel import Array, Kernel


def _element(k: Kernel, a: Array, i: str, j: str) -> str:
    """Mostly the element at (i, j), and sometimes one that brings a dependence."""
    if k.chance(0.12):
        i, j = k.pick((j, i), (f"{i} + 1", j), (i, f"{j} + 1"), (i, f"{j} + 2"), ("0", j), (i, i))
    return a.at(i, j)


def _settle(k: Kernel, value: str) -> str:
    """Keeps floats finite, so that a wrong term shows."""
    return f"T.fmod({value}, {k.constant(3)})" if k.is_float else value


def _update(k: Kernel, target: str, end: str, term: str, pivot: str) -> None:
    """Subtracts from an element its terms up to `end`, in any of the ways to write a sum."""
    if k.chance(0.4):
        with k.loop(end, counter="p"):
            k.line(f"{target} -= {term}")
        total = target
    elif k.is_float or k.chance(0.7):
        k.line(f"s = {k.pick(target, k.constant(0))}")
        with k.loop(end, counter="p"):
            k.line(f"s {k.pick('+', '-')}= {term}")
        total = "s"
    else:
        total = k.cast(f"T.sum({term} for p in range({end}))")
    k.line(f"{target} = {_settle(k, f'{total} + {pivot}')}")


def factorisation(k: Kernel) -> None:
    """Cholesky's or an LU factorisation by rows or by columns, or a triangular solve."""
    k.is_static, n = False, k.size(17, 22)
    a, x = k.array(f"{n} + 2", f"{n} + 2"), k.array(f"{n} + 2")
    right = k.pick(("j", "p"), ("p", "j"))

    def update(i: str, j: str) -> None:
        factors = _element(k, a, i, "p"), _element(k, a, *(j if v == "j" else v for v in right))
        end = k.pick(*[j] * 8, f"{j} + 1", f"{j} - 1")
        _update(k, _element(k, a, i, j), end, " * ".join(factors), _element(k, a, j, j))

    match k.pick("rows", "rows", "columns", "columns", "solve"):
        case "rows":
            with k.loop(n, counter="i"):
                with k.loop(k.pick("i", "i + 1"), counter="j"):
                    update("i", "j")
                if k.chance(0.5):
                    update("i", "i")
        case "columns":
            with k.loop(k.pick(n, f"1, {n}"), counter="j"):
                if k.chance(0.5):
                    update("j", "j")
                with k.loop(f"{k.pick('j + 1', 'j + 1', 'j', '0')}, {n}", counter="i"):
                    update("i", "j")
        case _:
            with k.loop(n, counter="j"):
                term = f"{a.at(*right)} * {x.at(k.pick('p', 'p', 'p', 'p + 1', 'p + 2'))}"
                _update(k, x.at("j"), "j", term, a.at("j", "j"))


def elimination(k: Kernel) -> None:
    """Subtracts a multiple of each row from the rows below it."""
    k.is_static, n = False, k.size(17, 24)
    a = k.array(f"{n} + 2", f"{n} + 2")
    with k.loop(n, counter="p"), k.loop(f"{k.pick(*['p + 1'] * 5, 'p')}, {n}", counter="i"):
        factor, pivot = _element(k, a, "i", "p"), _element(k, a, "p", "p")
        k.line(f"{factor} = {_settle(k, f'{factor} + {pivot}')}")
        factor = k.let(factor) if k.chance(0.5) else factor
        bounds = k.pick(*[f"p + 1, {n}"] * 3, f"p, {n}", "p + 1, i + 1", f"i, {n}")
        with k.loop(bounds, counter="j"):
            right = _element(k, a, *k.pick("pj", "pj", "jp"))
            k.line(f"{_element(k, a, 'i', 'j')} -= {factor} * {right}")
