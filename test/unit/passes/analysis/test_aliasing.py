"""Alias analysis follows buffers through loops and branches."""

import pytest

from xdsl_tir.dialects.parsing import make_context, parse
from xdsl_tir.passes.analysis.aliasing import Overlap, overlap

SOURCE = """
!m = memref<4xi8>
memref.global @table : !m = uninitialized
func.func private @same(%m: !m) -> !m {
  func.return %m : !m
}
func.func @f(%p: !m, %q: !m, %n: index, %c: i1) {
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  %either = scf.if %c -> (!m) {
    scf.yield %a : !m
  } else {
    scf.yield %b : !m
  }
  %g = memref.get_global @table : !m
  %called = func.call @same(%a) : (!m) -> !m
  %last = memref.alloc() : !m
  %swapped:2 = scf.for %i = %n to %n step %n iter_args(%front = %a, %back = %b) -> (!m, !m) {
    scf.yield %back, %front : !m, !m
  }
  %merged:2 = scf.for %i = %n to %n step %n iter_args(%one = %a, %other = %b) -> (!m, !m) {
    scf.yield %other, %other : !m, !m
  }
  %rolled:2 = scf.for %i = %n to %n step %n iter_args(%old = %p, %new = %b) -> (!m, !m) {
    %next = memref.alloc() : !m
    scf.yield %new, %next : !m, !m
  }
  func.return
}
"""

APART = "either:p either:g either:last called:last front:back front:p old:new old:next new:next"
UNKNOWN = "either:a either:called called:a called:p front:a one:other old:q old:b old:g new:either"


@pytest.fixture(scope="module")
def values():
    ops = list(parse(SOURCE, make_context()).walk())
    arguments = (x for op in ops for region in op.regions for x in region.block.args)
    return {x.name_hint: x for x in (*arguments, *(x for op in ops for x in op.results))}


@pytest.mark.parametrize("pair", [*APART.split(), *UNKNOWN.split()])
def test_overlap(values, pair):
    a, b = (values[name] for name in pair.split(":"))
    wanted = Overlap.NONE if pair in APART.split() else Overlap.UNKNOWN
    assert overlap(a, b) is overlap(b, a) is wanted
