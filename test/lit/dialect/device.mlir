// This file is written as it prints, so it is its own expected output.
// RUN: %source > %t
// RUN: tir-opt %s | grep . | diff %t -
// RUN: tir-opt %s --print-op-generic | tir-opt | grep . | diff %t -

builtin.module {
  func.func @host(%n: index, %one: index, %zero: index, %first: memref<1xf32>) {
    %x = tir.device_alloc %n : (index) -> memref<?xf32>
    %kept = tir.device_alloc {until_return} : () -> memref<4xi8>
    tir.launch_kernel "fill" %n, %one, %one, %zero, %x : index, index, index, index, memref<?xf32>
    tir.device_copy %one, %first, %x, %zero {to = "host"} : index, memref<1xf32>, memref<?xf32>, index
    func.return
  }
  builtin.module @tir.device {
    func.func @fill(%x: memref<?xf32>) attributes {tir.kernel = array<i32: 32, 1, 1>} {
      %present = tir.live_lanes : ui32
      func.return
    }
  }
}
