"""Random loops whose iterations only just do, or only just do not, depend on each other.

Each parallel loop that `grant-requests` makes is run backwards, and must change no result.
"""

import random
import runpy

import numpy as np
import pytest
from granting import granted, run_backwards

from xdsl_tir.runtime import interpret

HEAD = """
from xdsl_tir import frontend as T

@T.kernel
def f(x, m, t, keys, p, q):
    s, best, last = 0.0, -1.0, -1
    for i in T.parallel({}):
"""

RANGES = ["6", "1, 6", "p, 6", "0, 6, 2", "5, 0, -1", "0, 6, p", "q + 3"]
INNER = ["2", "p", "q", "i", "i + 1", "i, 6", "1, 3", "i + 1, 6", "p - 1, -1, -1", "i % 2, 6, 2"]
FLAT = [
    *("i", "i + 1", "i + p", "2 * i", "2 * i + 1", "11 - i", "i // 2", "i % p", "(i + q) % 6"),
    *("i * p + j", "i * 2 + j", "j * 6 + i", "j * p + i", "i + j", "j", "min(i * p + j, 7)", "0"),
]
AXIS = ["i", "i", "j", "j", "0", "i + 1", "j + 1", "5 - i", "i // p", "i % p", "q"]
SLICES = ["i * p : (i + 1) * p", "i * q : i * q + p", "i : i + 1", "i :: 6", "i - q : i", "i :: 2"]


def statement(rng):
    def element():
        return rng.choice(
            [
                f"x[{rng.choice(FLAT)}]",
                f"m[{rng.choice(AXIS)}, {rng.choice(AXIS)}]",
                f"m[:, {rng.choice(AXIS)}][{rng.choice(AXIS)}]",
                f"t[{rng.choice(['j', 'j', '0', '1', 'j + 1'])}]",
            ]
        )

    target, source = element(), rng.choice([element(), "keys[i]", "keys[i + j]", "i - j"])
    return rng.choice(
        [
            f"{target} = {source} + i",
            f"{target} = {source} + i",
            f"{target} += {source}",
            f"{target} = 2 * {target} + 1",
            f"{target} = max({target}, {source})",
            f"x[{rng.choice(SLICES)}] = i",
            f"m[{rng.choice(SLICES)}, {rng.choice(AXIS)}] = i",
            f"t[:{rng.choice(['', '2', 'p', 'i'])}] = i",
            f"s += {source}",
            f"best = max(best, 1.0 * ({source}))",
            "last = i + j",
        ]
    )


def program(rng):
    lines = []
    for _ in range(rng.randint(1, 2)):
        lines.append(f"for j in range({rng.choice(INNER)}):")
        for _ in range(rng.choice([1, 1, 2])):
            guard = rng.choice(["", "", "", "if j < i: ", "if i % 2 == 0: ", "if keys[i] > 3: "])
            lines.append(f"    {guard}{statement(rng)}")
    body = "".join(f"        {line}\n" for line in lines)
    return f"{HEAD.format(rng.choice(RANGES))}{body}    return s, best, last\n"


def arguments(p, q):
    rng = np.random.default_rng(0)
    return [*(rng.integers(0, 9, n).astype(float) for n in (48, (8, 8), 8, 16)), p, q]


def outcome(module, p, q):
    given = arguments(p, q)
    return module["f"](*given), [x.tolist() for x in given[:3]]


def check(seed, path):
    """Returns in how many calls a loop ran in parallel."""
    path.write_text(source := program(random.Random(seed)))
    ir = runpy.run_path(str(path))["f"].ir(*arguments(1, 1))
    trips = run_backwards(module := granted(ir))
    in_order, backwards, count = interpret(ir), interpret(module), 0
    for p, q in [(1, 0), (2, 1), (2, 2), (3, 2), (1, 3)]:
        trips.clear()
        assert outcome(backwards, p, q) == outcome(in_order, p, q), (source, p, q)
        count += bool(trips)
    return count


@pytest.mark.parametrize("seeds", [range(20), pytest.param(range(20, 400), marks=pytest.mark.slow)])
def test_no_loop_is_granted_wrongly(seeds, tmp_path):
    assert sum(check(seed, tmp_path / f"k{seed}.py") for seed in seeds) > len(seeds)
