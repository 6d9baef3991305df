"""`shorten-math` changes no bit of `exp`, `log` or a division."""

import numpy as np
import pytest

from xdsl_tir import frontend as T
from xdsl_tir.dialects.parsing import make_context, parse
from xdsl_tir.passes.rules.short_math import ShortenMath
from xdsl_tir.runtime import build

LANES = 32

# The scalar loop is marked as finished, so that nothing widens it.
SOURCE = """
func.func @f(%x: memref<?xf32>, %y: memref<?xf32>) {{
  %c0 = tir.constant 0 : index
  %step = tir.constant {step} : index
  %n = memref.dim %x, %c0 : memref<?xf32>
  scf.for %i = %c0 to %n step %step {{
    %v = {dialect}.load %x[%i] : {types}
    %r = tir.{op} %v : {type}
    {dialect}.store %r, %y[%i] : {types}
  }} {{tir.unroll = 1 : i32}}
  func.return
}}
"""

EDGES = [
    0.0,
    1.0,
    44.0148,
    2.0**-64,
    2.0**64,
    86.0,
    87.4,
    88.8,
    104.0,
    2.0**-126,
    np.finfo(np.float32).max,
    np.inf,
]


def arguments() -> np.ndarray:
    """A sweep of all floats, the neighbours of each edge, and those among ordinary numbers."""
    edges = np.array([*EDGES, *(-x for x in EDGES)], np.float32).view(np.uint32)
    near = (edges[:, None] + np.arange(-2 * LANES, 2 * LANES).astype(np.uint32)).ravel()
    bits = np.concatenate([np.arange(1 << 20, dtype=np.uint32) * 4093, near])
    ordinary = np.random.default_rng(0).uniform(0.1, 40, (len(near), LANES)).astype(np.float32)
    # Each of these vectors has one lane near an edge, in each position in turn.
    ordinary[np.arange(len(near)), np.arange(len(near)) % LANES] = near.view(np.float32)
    return np.concatenate([bits.view(np.float32), ordinary.ravel()])


@pytest.mark.parametrize("fuse_fma", [True, False], ids=["fused", "unfused"])
@pytest.mark.parametrize("op", ["exp", "log"])
def test_a_lane_gives_the_bits_of_the_scalar(op, fuse_fma):
    vector, buffer = f"vector<{LANES}xf32>", "memref<?xf32>"
    scalar = SOURCE.format(op=op, step=1, dialect="memref", type="f32", types=buffer)
    types = f"{buffer}, {vector}"
    wide = SOURCE.format(op=op, step=LANES, dialect="vector", type=vector, types=types)
    ShortenMath(512).apply(make_context(), shortened := parse(wide))
    assert any("tir.ordinary" in inner.attributes for inner in shortened.walk())

    x = arguments()
    wanted, got = np.empty_like(x), np.empty_like(x)
    build(scalar, fuse_fma=fuse_fma)["f"](x, wanted)
    build(wide, fuse_fma=fuse_fma)["f"](x, got)
    assert np.array_equal(np.isnan(got), nans := np.isnan(wanted))
    assert np.array_equal(got[~nans].view(np.uint32), wanted[~nans].view(np.uint32))


def test_division_by_one_number_gives_the_bits_of_the_instruction():
    """Divisors that are all ones, or nearly, leave the least room for a wrong rounding."""

    @T.kernel
    def divide(x, d, out):
        for i in range(len(x)):
            out[i] = x[i] / d

    rng = np.random.default_rng(0)
    mantissas = rng.integers(0x3F800000, 0x40000000, 1 << 16, np.uint32).view(np.float32)
    scales = [1, -1, 2.0**69, 2.0**-70, 2.0**126, 2.0**-120]
    x = np.concatenate([*(mantissas * np.float32(s) for s in scales), arguments()[::8]])
    x[:1000:7], x[1:1000:7] = 0.0, -0.0
    near_two = (0x40000000 - np.arange(1, 9, dtype=np.uint32)).view(np.float32)
    odd = [0.0, -0.0, -3.0, np.inf, np.nan, 1e-44, 3e38, 1.5 * 2**39, 1.5 * 2**-40]
    for d in np.float32([*near_two, *mantissas[:30], *odd]):
        divide(x, d, got := np.empty_like(x))
        with np.errstate(all="ignore"):
            wanted = x / d
        assert (
            (got.view(np.uint32) == wanted.view(np.uint32)) | np.isnan([got, wanted]).all(0)
        ).all()
