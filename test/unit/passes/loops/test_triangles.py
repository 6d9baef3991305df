"""Factorisations and solves keep each sum's order when they are blocked."""

import itertools

import numpy as np
import pytest
from written import function_of

from xdsl_tir import frontend as T
from xdsl_tir.passes.analysis.inequalities import may_hold
from xdsl_tir.passes.analysis.polynomial import INDEX, Atom, Polynomial

CHOLESKY_BY_ROWS = """
    for i in range(len(a)):
        for j in range(i + 1):
            s = 0.0
            if i == j:
                for k in range(j):
                    s += a[j, k] * a[j, k]
                a[j, j] = math.sqrt(a[j, j] - s)
            else:
                for k in range(j):
                    s += a[i, k] * a[j, k]
                a[i, j] = (a[i, j] - s) / a[j, j]
"""

LU_BY_ROWS = """
    for i in range(len(a)):
        for j in range(i):
            for k in range(j):
                a[i, j] -= a[i, k] * a[k, j]
            a[i, j] /= a[j, j]
        for j in range(i, len(a)):
            for k in range(i):
                a[i, j] -= a[i, k] * a[k, j]
"""

ELIMINATION = """
    for k in range(len(a)):
        for i in range(k + 1, len(a)):
            factor = a[i, k] / a[k, k]
            for j in range(k, len(a)):
                a[i, j] -= factor * a[k, j]
"""

WITH_EXCHANGES = ELIMINATION.replace(
    "        for i in",
    """        for j in range(len(a)):
            a[k, j], a[len(a) - 1, j] = a[len(a) - 1, j], a[k, j]
        for i in""",
)

SOLVE = """
    for i in range(len(a)):
        for k in range(i):
            a[0, i] -= a[i, k] * a[0, k]
        a[0, i] /= 3
"""

READS_THE_ROW_ABOVE = LU_BY_ROWS.replace("/= a[j, j]", "/= a[j, j] + a[i - 1, j + 1]")

CASES = {
    "Cholesky": (CHOLESKY_BY_ROWS, {"interchanged", "blocked", "tiled"}),
    "LU": (LU_BY_ROWS, {"interchanged", "blocked", "tiled"}),
    "elimination": (ELIMINATION, {"blocked", "tiled"}),
    "exchanges": (WITH_EXCHANGES, {"vectorized"}),
    "solve": (SOLVE, {"blocked"}),
    "wavefront": (READS_THE_ROW_ABOVE, {"blocked"}),
}


@pytest.mark.parametrize("name", CASES)
def test_a_blocked_nest_gives_pythons_bits(name):
    body, actions = CASES[name]
    function = function_of("a", body)
    kernel = T.kernel(fuse_fma=False)(function)
    for n in (0, 1, 16, 17, 53):
        root = np.random.default_rng(n).random((n, n))
        ours = root @ root.T + n * np.eye(n)
        theirs = ours.copy()
        kernel(ours)
        function(theirs)
        np.testing.assert_equal(ours, theirs)
    assert actions <= {x.action for x in kernel.explain(ours).remarks if x.applied}


def test_a_system_with_a_solution_is_never_refuted_and_most_others_are():
    rng, points = np.random.default_rng(0), list(itertools.product(range(4), repeat=3))
    x, y, z = (Polynomial.of(Atom((n, 0), INDEX, None)) for n in range(3))
    box = [x, y, z, -x + 3, -y + 3, -z + 3]
    unsolvable = refuted = 0
    for _ in range(200):
        rows = rng.integers(-2, 3, (4, 4))
        system = [x * a + y * b + z * c + d for a, b, c, d in rows.tolist()]
        solvable = any((rows @ (*point, 1) >= 0).all() for point in points)
        assert may_hold([*box, *system]) or not solvable
        unsolvable += not solvable
        refuted += not may_hold([*box, *system])
    assert refuted > 0.9 * unsolvable > 50
