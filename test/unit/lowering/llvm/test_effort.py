"""Only a module that leaves LLVM nothing to vectorise or inline skips most of its optimiser."""

import pytest

from xdsl_tir.dialects.parsing import make_context, parse
from xdsl_tir.lowering.llvm.effort import is_fully_scheduled
from xdsl_tir.lowering.pipeline import TirPipeline

NEST = """
func.func @f(%x: memref<?x?xf32>, %y: memref<?x?xf32>) {{
  %c0 = tir.constant 0 : index
  %c1 = tir.constant 1 : index
  %rows = memref.dim %x, %c0 : memref<?x?xf32>
  %n = memref.dim %x, %c1 : memref<?x?xf32>
  tir.for %i = %c0 to %rows {{
    tir.for %j = %c0 to %n {{
      %v = memref.load %x[%i, %j] : memref<?x?xf32>
      memref.store %v, %y[%i, %j] : memref<?x?xf32>
    }}
  }}
  {}
  func.return
}}
"""

ORDERED_SUM = """
  %zero = tir.constant 0.0 : f32
  %sum = scf.for %k = %c0 to %n step %c1 iter_args(%s = %zero) -> (f32) {
    %v = memref.load %x[%c0, %k] : memref<?x?xf32>
    %t = tir.add %s, %v : f32
    scf.yield %t : f32
  }
  memref.store %sum, %y[%c0, %c0] : memref<?x?xf32>
"""

REMAINDER = """
  %a = memref.load %x[%c0, %c0] : memref<?x?xf32>
  %b = memref.load %x[%c0, %c1] : memref<?x?xf32>
  %r = tir.fmod %a, %b : f32
  memref.store %r, %y[%c0, %c0] : memref<?x?xf32>
"""


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        pytest.param(NEST.format(""), True, id="vector loops"),
        pytest.param(NEST.format(ORDERED_SUM), False, id="a scalar loop too"),
        pytest.param(NEST.format(REMAINDER), False, id="a call of C's library too"),
        pytest.param("func.func @f() {\n  func.return\n}", False, id="no loop"),
    ],
)
def test_what_is_fully_scheduled(text, expected):
    TirPipeline(defer_fallbacks=True).apply(make_context(), module := parse(text))
    assert is_fully_scheduled(module) == expected
