"""A quick estimate of the worst error on a run of consecutive f32s, which clears most runs cheaply.

Over a block of 512 neighbours, a smooth function is all but a parabola. So the reference is taken
only at four nodes: three for the parabola, and one to see how far off that is, which is added to
the estimate. Where the function is not smooth, the estimate is large, and clears nothing.
"""

import ctypes
from collections.abc import Callable
from functools import cache

import numpy as np

from .. import c_compiler
from .reference import from_c

BLOCK = 512
_NODES = np.uint32([0, 110, 255, 511])

_SOURCE = """
#include <math.h>
#include <string.h>

enum { BLOCK = 512, MAGNITUDE = 0x7FFFFFFF, EXPONENT = 0xFF << 23 };

static int bits(float x) { int w; memcpy(&w, &x, sizeof w); return w; }
static float from_bits(int w) { float x; memcpy(&x, &w, sizeof x); return x; }
static int differ(float a, float b) { return (bits(a) != bits(b)) & ((a == a) | (b == b)); }

static float in_block(const float *results, const double *node) {
  float base = node[0];
  int faults = 0, worst = 0;
  if (base == 0 || !isfinite(base) || !isfinite((float)node[3])) {
    for (int i = 0; i < BLOCK; i++) faults |= differ(results[i], base);
    return faults || differ(node[3], base) ? INFINITY : 0;
  }
  double least = fmin(fabs(node[0]), fabs(node[3]));
  float binade = from_bits(bits(least) & EXPONENT);
  binade = fmaxf(least < binade ? binade / 2 : binade, 0x1p-126f);
  double slope = (node[2] - node[0]) / 255;
  double c = ((node[3] - node[0]) / 511 - slope) / 256, b = slope - 255 * c;
  double doubt = 2 * fabs(node[0] + 110 * (b + 110 * c) - node[1]) + BLOCK * fabs(b) * 0x1p-22;
  float scale = 1 / binade, c0 = (node[0] - base) * scale, c1 = b * scale, c2 = c * scale;
  for (int i = 0; i < BLOCK; i++) {
    int error = bits((results[i] - base) * scale - (c0 + i * (c1 + i * c2))) & MAGNITUDE;
    worst = error > worst ? error : worst;
    faults |= bits(results[i]) ^ bits(base);
  }
  float ulps = (from_bits(worst) + doubt * scale) * 0x1p23;
  return faults < 0 || ulps != ulps ? INFINITY : ulps;
}

float estimate(const float *results, const double *nodes, int count) {
  float worst = 0;
  for (int i = 0; i < count / BLOCK && worst < 16; i++)
    worst = fmaxf(worst, in_block(results + i * BLOCK, nodes + 4 * i));
  return worst < 16 ? worst : INFINITY;
}
"""


def at_nodes(name: str, first: int, count: int) -> np.ndarray:
    """The true values at the nodes of each block, for `count` bit patterns from `first` on."""
    patterns = np.add.outer(np.arange(0, count, BLOCK, np.uint32) + first, _NODES)
    return from_c(name, patterns.view(np.float32).reshape(1, -1)).reshape(-1, len(_NODES))


@cache
def estimator() -> Callable[[int, int, int], float]:
    """The estimate in ULP, from the addresses of results and of their nodes, and the count."""
    function = c_compiler.load(_SOURCE, "-fno-trapping-math -fno-math-errno").estimate
    function.argtypes = [ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int]
    function.restype = ctypes.c_float
    return function
