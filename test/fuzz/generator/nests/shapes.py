"""Searches, transposes, channels, arithmetic on widened ints, and loads that do not move."""

from .formulas import condition, formula, of_all, of_counter, on_values
from .kernel import Kernel

_ON_WIDE_INTS = ["({a} + {b})", "({a} - {b})", "({a} * {b})", "({a} * 77)", "(255 - {a})", "(-{a})"]
_ON_WIDE_INTS += ["({a} >> 3)", "({a} << 5)", "({a} // 9)", "({a} % 7)", "abs({a})", "(~{a})"]
_ON_WIDE_INTS += ["({a} & {b})", "({a} ^ {b})", "({a} | 300)", "min({a}, 255)", "max({a}, {b})"]
_ON_WIDE_INTS += ["({a} if {b} > 100 else {b})", "({a} if {a} < {b} else 40000)"]


def search(k: Kernel) -> None:
    """An argmax or an argmin, or a loop that only just is not one."""
    rows, n = k.size(1, 5), k.size(*k.pick((9, 70), (120, 300)))
    x, z, found = k.array(rows, n), k.array(n), k.array(rows, dtype="int64")
    with k.loop(rows, independent=True) as i:
        key = formula(k, [x.at(i, "{j}")] * 3 + [z.at("{j}")], k.pick(0, 0, 1))
        at, label = k.let(k.pick("0", "0", "1")), k.let(k.constant(0))
        by_index = k.chance(0.25)
        best = key.format(j=at) if by_index else k.let(k.pick(k.constant(0), z.at("0")))
        with k.loop(k.pick(n, f"1, {n}")) as j:
            own, sign = key.format(j=j), k.pick("<", "<=", ">", ">=")
            test = k.pick(*[f"{own} {sign} {best}"] * 3, f"{best} {sign} {own}")
            guard = condition(k, [x.at(i, j), z.at(j)], [j], [n])
            tests = [f"{guard} and {test}", f"{test} and {guard}", f"{test} or {guard}"]
            with (
                k.block(f"if {k.pick('True', 'True', 'True', guard)}"),
                k.block(f"if {k.pick(*[test] * 6, *tests, f'not {test}')}"),
            ):
                k.line(f"{at} = {j}")
                if not by_index:
                    k.line(f"{best} = {k.pick(*[own] * 9, z.at(j))}")
                k.line(f"{label} = {k.pick(*[z.at(j)] * 5, *[label] * 4, f'{label} + {z.at(j)}')}")
        k.line(f"{found.at(i)} = {at}")
        k.line(f"{k.array(rows).at(i)} = {k.pick(label, label if by_index else best)}")


def all_pairs(k: Kernel) -> None:
    """A search for the nearest row to each row, and then two reductions in one loop."""
    k.dtype = k.pick("float32", "float64")
    m, n, depth = k.size(32, 40), k.size(4, 5), k.size(1, 6)
    x, z, out = k.array(m, depth), k.array(n, depth), k.array(m)
    with k.loop(m, independent=True) as i:
        best, label = k.let(k.constant(9)), k.let(k.constant(0))
        with k.loop(n) as j:
            total = k.let(k.constant(0))
            with k.loop(k.pick(depth, depth, f"1, {depth}")) as d:
                k.line(f"{total} += abs({of_all(k, [x.at(i, d), z.at(j, d)])})")
            k.line(f"if {total} < {best}: {best}, {label} = {total}, {of_counter(k, j)}")
            if k.chance(0.2):
                k.line(f"{x.at(i, '0')} = {total}")
        k.line(f"{out.at(i)} = {best} + {label}")
    low, high, at = (k.let(x) for x in (k.constant(1), k.constant(0), "0"))
    with k.loop(m) as i:
        k.line(f"{low} = min({low}, {k.pick(*[out.at(i)] * 4, high)})")
        k.line(f"if {out.at(i)} > {high}: {high}, {at} = {out.at(i)}, {i}")
    k.results += [low, high, at]


def transpose(k: Kernel) -> None:
    long = k.pick((16, 24), (16, 24), (30, 40))
    sizes = [*[k.size(1, 2)] * k.chance(0.3), k.size(*long), k.size(16, 20)]
    k.rng.shuffle(sizes)
    out = k.array(*sizes)
    with k.loops(sizes, independent=True) as at:
        atoms = [out.at(*at), of_counter(k, at[0])][: k.pick(0, 0, 1, 2)]
        for _ in range(k.pick(1, 1, 2)):
            order = k.rng.sample(range(len(sizes)), len(sizes))
            order = order[::-1] if order == sorted(order) and k.chance(0.7) else order
            other = k.array(*(sizes[n] for n in order), dtype=k.pick(k.dtype, k.dtype, "uint8"))
            ways = (k.pick(at[n], at[n], f"{sizes[n]} - 1 - {at[n]}") for n in order)
            atoms.append(k.cast(other.at(*ways)))
        value = k.let(of_all(k, atoms))
        with k.block(f"if {k.pick('True', 'True', on_values(k, atoms))}"):
            k.line(f"{out.at(*at)} = {value}")


def channels(k: Kernel) -> None:
    """Loads and stores of a few neighbours for each pixel, in any order."""
    count, is_flat = k.pick(2, 3, 3, 3, 4), k.chance(0.3)
    sizes = [*[k.size(1, 2)] * k.chance(0.5), k.size(16, 70)]
    depth = k.size(count, count + k.chance(0.2))
    shape = [*sizes[:-1], f"{count} * {sizes[-1]}"] if is_flat else [*sizes, depth]
    x, y, weights = k.array(*shape), k.array(*shape), k.array(depth)
    bound = str(count) if is_flat else k.pick(str(count), depth)

    def place(at: list[str], c: object) -> list[str]:
        return [*at[:-1], f"{count} * {at[-1]} + {c}"] if is_flat else [*at, str(c)]

    if k.chance(0.2):
        planes = k.array(depth, *sizes)
        with k.loop(bound) as c, k.loops(sizes, independent=True) as at:
            sides = [planes.at(c, *at), x.at(*place(at, c))]
            k.line(" = ".join(k.rng.sample(sides, 2)))
        return
    with k.loops(sizes, independent=True) as at:

        def atoms(c: object) -> list[str]:
            fixed = [k.pick(x, x, y).at(*place(at, k.rng.randrange(count))) for _ in "ab"]
            return [x.at(*place(at, c)), y.at(*place(at, c)), weights.at(str(c)), *fixed]

        with k.block(f"if {k.pick('True', 'True', condition(k, atoms(0), at, sizes))}"):
            if k.chance(0.3):
                total = k.let(k.constant(0))
                with k.loop(bound) as c:
                    k.line(f"{total} += {formula(k, atoms(c), 1)}")
                k.line(f"{k.array(*sizes).at(*at)} = {total}")
            if k.chance(0.6):
                with k.loop(bound) as c:
                    k.line(f"{y.at(*place(at, c))} = {formula(k, atoms(c), 1)}")
                return
            for c in k.rng.sample([*range(count)] * 2, k.rng.randint(count, 2 * count)):
                k.line(f"{k.pick(y, y, y, y, x).at(*place(at, c))} = {formula(k, atoms(c), 1)}")


def widened_ints(k: Kernel) -> None:
    """Arithmetic in 64 bits on narrow ints, of which some or all bits are used."""
    k.dtype, n = "int64", k.size(9, 80)
    arrays = [k.array(f"{n} + 2", dtype=k.pick("uint8", "uint8", "int8", "int16")) for _ in "ab"]

    def value(atoms: list[str], depth: int) -> str:
        if not depth:
            return k.pick(*atoms)
        a, b = (k.let(value(atoms, depth - k.pick(1, 1, depth))) for _ in "ab")
        return k.pick(*_ON_WIDE_INTS).format(a=a, b=b)

    total = k.let(k.constant(0))
    with k.loop(n) as i:
        atoms = [k.cast(x.at(f"{i} + {k.pick(0, 1, 2)}")) for x in arrays * 2]
        atoms.append(f"T.sum({k.cast(arrays[0].at(f'{i} + w'))} for w in range(3))")
        atoms.append(f"({k.cast(arrays[1].at(f'{i} - 1'))} if {i} > 0 else {k.constant(-5)})")
        result = k.let(value(atoms, 3))
        if k.chance(0.25):
            k.line(f"{total} += {result}")
        else:
            for dtype in k.rng.sample(["uint8", "int16", "int32", "int64", "float32", "bool"], 2):
                k.line(f'{k.array(n, dtype=dtype).at(i)} = T.cast({result}, "{dtype}")')
    k.results.append(total)


def invariant_load(k: Kernel) -> None:
    """A load that each iteration repeats, of an element that the loop may or may not write."""
    m, n = k.size(2, 5), k.size(9, 40)
    x, rows, table = k.array(m, f"{n} + 3"), k.array(m, dtype="int32", below=m), k.array(m, n)
    with k.loop(m) as i, k.loop(f"{k.pick(0, 1, 2, i, f'{i} + 1')}, {n}") as j:
        fixed = x.at(k.pick(i, i, "0"), k.pick("0", "1", i, n, f"{n} - 1"))
        atoms = [x.at(i, j), fixed, table.at(rows.at(i), j)]
        with k.block(f"if {k.pick('True', 'True', 'True', on_values(k, atoms[:1]))}"):
            k.line(f"{x.at(i, j)} = {of_all(k, atoms[: k.pick(2, 3)])}")
