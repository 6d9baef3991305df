"""Code for other CPUs, run on emulators: aarch64 with and without `sdot`, and AVX-512 with VNNI."""

from functools import cache
from typing import NamedTuple

import emulators
import mpmath
import numpy as np
import pytest
import threaded_kernels
from written import kernel_of
from xdsl.dialects.builtin import ModuleOp, StringAttr

from xdsl_tir.runtime import build

pytestmark = pytest.mark.slow

ARM = "llvm -mtriple=aarch64-linux-gnu -mcpu="

EACH = "for i in range(len(x)):\n "

PRODUCT = """for i in range(len(a)):
 for j in range(b.shape[1]):
  c[i, j] = T.sum({0}(a[i, k]) * {0}(b[k, j]) for k in range(len(b)))"""

MATH = {
    "exp": np.exp,
    "log": np.log,
    "tanh": np.tanh,
    "sigmoid": lambda x: 1 / (1 + np.exp(-x)),
}

MOST_ULP = 4

LENGTHS = 1, 15, 17, 131
"""These leave a masked end for any width of vector."""

SPARE = 9
"""The elements after the end of a loop, which it must not touch."""


class Case(NamedTuple):
    name: str
    kernel: object
    arrays: tuple
    expected: object
    ulp: int = 0


def numbers(dtype, *shape):
    """Ints of the whole range, or floats whose sums are exact."""
    rng = np.random.default_rng(shape)
    if np.dtype(dtype).kind == "f":
        return rng.integers(-9, 10, shape).astype(dtype)
    return rng.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype, endpoint=True)


def products():
    for left, right, total in [
        ("int8", "int8", "int32"),
        ("uint8", "int8", "int32"),
        ("float32", "float32", "float32"),
    ]:
        kernel = kernel_of("a, b, c", PRODUCT.format(f"np.{total}"))
        a, b = numbers(left, 29, 70), numbers(right, 70, 83)
        a[0], b[:, 0] = a.min(), b.min()  # Pairs of these would saturate 16 bits.
        arrays = a, b, np.ones((29, 83), total)
        yield Case(f"product_{left}", kernel, arrays, a.astype(total) @ b.astype(total))


def math():
    x = np.float32([*np.geomspace(1e-6, 80, 150), *-np.geomspace(1e-6, 80, 150), 0, np.inf, np.nan])
    for name, exact in MATH.items():
        kernel = kernel_of("x, y", f"{EACH}y[i] = T.{name}(x[i])")
        with np.errstate(all="ignore"):
            yield Case(name, kernel, (x, x * 0), exact(x.astype(float)).astype(x.dtype), MOST_ULP)
    x = np.array([*np.geomspace(1e-6, 1e300, 150), *np.linspace(-30, 30, 150), np.nan])
    for name in ("sin", "atan", "cbrt"):
        kernel = kernel_of("x, y", f"{EACH}y[i] = T.{name}(x[i])")
        exact = np.array([float(getattr(mpmath, name)(abs(v))) for v in x]) * np.sign(x)
        yield Case(name, kernel, (x, x * 0), exact, MOST_ULP)


def masked_ends():
    for dtype in ("uint8", "int16", "float32", "float64"):
        kernel = kernel_of("x, y", f"{EACH}if x[i] > 3: y[i] += x[i] * x[i]")
        for n in LENGTHS:
            x, y = numbers(dtype, n), numbers(dtype, n + SPARE)
            expected = np.concatenate([np.where(x > 3, y[:n] + x * x, y[:n]), y[n:]])
            yield Case(f"guarded_{dtype}", kernel, (x, y), expected)
    total = kernel_of("x, y", "\ny[0] = T.sum(v for v in x)\ny[1] = T.max(v - 20 for v in x)\n")
    for n in LENGTHS:
        x = numbers("float32", n)
        yield Case("reductions", total, (x, np.ones(2, "f")), np.float32([x.sum(), x.max() - 20]))


def on_the_pool():
    n = 200_003
    x, positions, y = numbers("float32", 100), np.arange(n) % 100, np.ones(n, "f")
    yield Case("gather", threaded_kernels.gather, (x, positions, y), x[positions])
    wrong = positions.copy()
    wrong[[n // 4, n // 2, n - 1]] = 700, 800, 900
    yield Case("gather", threaded_kernels.gather, (x, wrong, y), "index 700 is out of bounds")
    counting = kernel_of("x, y", "for i in T.parallel(len(x)):\n y[x[i]] += 1")
    yield Case("histogram", counting, (positions, np.zeros(100, int)), np.bincount(positions))
    workers = kernel_of("y", "for i in T.parallel(len(y)):\n y[i] = T.tvm_context_id()")
    yield Case("workers", workers, (np.zeros(3, np.int32),), np.int32([0, 1, 2]))


@cache
def on_vectors():
    return [*products(), *math(), *masked_ends()]


def export(cases, target, folder):
    """Writes one object file with every kernel. Returns what to link, and the assembly."""
    functions = []
    for case in {case.name: case for case in cases}.values():
        (function,) = case.kernel.ir(*case.arrays).ops
        function.detach()
        function.sym_name = StringAttr(case.name)
        functions.append(function)
    module = build(ModuleOp(functions), target)
    module.export(folder / "kernels.o")
    calls = [(case.name, *case.arrays) for case in cases]
    return [emulators.write_calls(folder, calls), "kernels.o"], module.source("asm")


def check(cases, printed):
    results = emulators.results_in(printed, [case.arrays for case in cases])
    for case, result in zip(cases, results, strict=True):
        if isinstance(case.expected, str):
            assert case.expected in result
        elif case.ulp:
            is_finite = np.isfinite(case.expected)
            np.testing.assert_array_equal(result[~is_finite], case.expected[~is_finite], case.name)
            np.testing.assert_array_max_ulp(result[is_finite], case.expected[is_finite], case.ulp)
        else:
            np.testing.assert_array_equal(result, case.expected, case.name, strict=True)


def test_aarch64_with_dot_products_and_the_pool(tmp_path):
    emulators.require_arm()
    cases = [*on_vectors(), *on_the_pool()]
    sources, assembly = export(cases, ARM + "neoverse-n1", tmp_path)
    assert "sdot" in assembly and "threaded_for" in assembly
    program = emulators.link_for_arm(tmp_path, *sources)
    check(cases, emulators.run_on_arm(program, "neoverse-n1", TIR_NUM_THREADS="3"))


def test_aarch64_without_dot_products(tmp_path):
    emulators.require_arm()
    cases = on_vectors()[:1]
    sources, assembly = export(cases, ARM + "cortex-a53", tmp_path)
    assert "sdot" not in assembly
    check(cases, emulators.run_on_arm(emulators.link_for_arm(tmp_path, *sources), "cortex-a53"))


def test_avx512_with_vnni(tmp_path):
    emulators.require_bochs()
    sources, assembly = export(on_vectors(), "llvm -mcpu=icelake-server", tmp_path)
    assert "vpdpbusd" in assembly and "%zmm" in assembly and "{%k" in assembly
    check(on_vectors(), emulators.run_on_bochs(tmp_path, *sources))


REPORT_FEATURES = r"""
#include <stdio.h>
#include <sys/auxv.h>
int main(void) {
  printf("{%d: %lu, %d: %lu}", AT_HWCAP, getauxval(AT_HWCAP), AT_HWCAP2, getauxval(AT_HWCAP2));
}
"""

ON_AN_ARM_HOST = """
import ast, sys
from xdsl_tir.lowering.llvm import cpu, native

# LLVM's own list for an Arm host has only a few features, and `dotprod` is not among them.
native.llvm.get_process_triple = lambda: "aarch64-unknown-linux-gnu"
native.llvm.get_host_cpu_name = lambda: "generic"
native.llvm.get_host_cpu_features = lambda: {"neon": True, "fp-armv8": True, "crc": True}
cpu._auxiliary_value = ast.literal_eval(sys.argv[1]).get
for target in ("llvm", "llvm -mcpu=neoverse-n1", "llvm -mattr=+dotprod", "llvm -mcpu=cortex-a53"):
    found = cpu.find_cpu(target)
    print(found.narrowest_dot, "dotprod" in (found.why_host_cannot_run() or ""))
print("+dotprod" in cpu.host_cpu().flags)
"""


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        ("neoverse-n1", ["i8 False", "i8 False", "i8 False", "i16 False", "True"]),
        ("cortex-a53", ["i16 False", "i8 True", "i8 True", "i16 False", "False"]),
    ],
)
def test_an_arm_host_finds_its_dot_products(python, tmp_path, model, expected):
    emulators.require_arm()
    (tmp_path / "report.c").write_text(REPORT_FEATURES)
    reported = emulators.run_on_arm(emulators.link_for_arm(tmp_path, "report.c"), model)
    assert python(ON_AN_ARM_HOST, reported).splitlines() == expected
