"""A memref result is handed to NumPy where it lies."""

import gc
import weakref

import numpy as np
import pytest

from xdsl_tir.runtime import build, interpret

PROGRAM = """
!row = memref<?xi64, strided<[?], offset: ?>>
memref.global "private" @table : memref<3xi64> = dense<[1, 2, 3]>

func.func @backwards(%x: memref<?xi64>, %first: index, %n: index) -> !row {
  %step = arith.constant -2 : index
  %v = memref.subview %x[%first] [%n] [%step] : memref<?xi64> to !row
  func.return %v : !row
}
func.func @whole_and_tail(%v: i64) -> (memref<4xi64>, memref<2xi64, strided<[1], offset: 2>>) {
  %m = memref.alloca() : memref<4xi64>
  %three = arith.constant 3 : index
  memref.store %v, %m[%three] : memref<4xi64>
  %t = memref.subview %m[2] [2] [1] : memref<4xi64> to memref<2xi64, strided<[1], offset: 2>>
  func.return %m, %t : memref<4xi64>, memref<2xi64, strided<[1], offset: 2>>
}
func.func @global() -> memref<3xi64> {
  %g = memref.get_global @table : memref<3xi64>
  func.return %g : memref<3xi64>
}
func.func @declared(%v: i64) -> memref<2xi64> {
  %m = memref.alloca() : memref<4xi64>
  %two = arith.constant 2 : index
  memref.store %v, %m[%two] : memref<4xi64>
  %h = tir.address_of %m, %two : (memref<4xi64>, index) -> !tir.handle
  %d = tir.decl_buffer %h : (!tir.handle) -> memref<2xi64>
  func.return %d : memref<2xi64>
}
"""


@pytest.fixture(scope="module", params=[build, interpret])
def module(request):
    return request.param(PROGRAM)


def test_a_view_of_an_argument_shares_its_memory_and_keeps_it_alive(module):
    x = np.arange(6)
    view, argument = module["backwards"](x, 5, 3), weakref.ref(x)
    view[1] = -1
    assert x.tolist() == [0, 1, 2, -1, 4, 5]
    del x
    gc.collect()
    assert argument() is not None
    assert view.tolist() == [5, -1, 1]
    del view
    gc.collect()
    assert argument() is None


def test_a_view_of_a_read_only_argument_is_read_only(module):
    x = np.arange(6)
    x.flags.writeable = False
    assert not module["backwards"](x, 5, 3).flags.writeable


def test_an_empty_view(module):
    assert module["backwards"](np.arange(6), 6, 0).shape == (0,)


def test_two_results_share_an_allocation_and_either_keeps_it(module):
    whole, tail = module["whole_and_tail"](7)
    whole[2] = 5
    del whole
    others = [module["whole_and_tail"](9) for _ in range(8)]
    assert tail.tolist() == [5, 7]
    assert all(other.tolist() == [0, 0, 0, 9] for other, _ in others)


def test_a_global_is_copied(module):
    module["global"]()[0] = 9
    assert module["global"]().tolist() == [1, 2, 3]


def test_a_buffer_over_the_address_of_an_allocation_outlives_the_call(module):
    results = [module["declared"](v) for v in range(4)]
    assert [x.tolist() for x in results] == [[v, 0] for v in range(4)]
