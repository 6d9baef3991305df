"""Tensors in a module for a GPU are the host's values, which launches may read."""

import numpy as np

SOURCE = """
func.func @f(%x: tensor<4xf32>, %out: memref<4xf32>, %other: memref<4xf32>) -> tensor<4xf32> {
  %c0 = tir.constant 0 : index
  %c3 = tir.constant 3 : index
  %c4 = tir.constant 4 : index
  %table = arith.constant dense<[10.0, 20.0, 30.0, 50.0]> : tensor<4xf32>
  tir.for "threadIdx.x" %i = %c0 to %c4 {
    %j = tir.sub %c3, %i : index
    %a = tensor.extract %x[%j] : tensor<4xf32>
    %b = tensor.extract %table[%i] : tensor<4xf32>
    %sum = arith.addf %a, %b : f32
    memref.store %sum, %out[%i] : memref<4xf32>
  }
  %doubled = arith.addf %x, %x : tensor<4xf32>
  func.return %doubled : tensor<4xf32>
}
"""


def test_a_launch_reads_tensors_and_cannot_change_them(launcher):
    x = np.array([1, 2, 3, 4], np.float32)
    assert launcher(SOURCE)["f"](x, x, x).tolist() == [2, 4, 6, 8]
    assert x.tolist() == [14, 23, 32, 51]
