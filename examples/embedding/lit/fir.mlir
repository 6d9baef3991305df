// RUN: tir-opt %s --lower-shader | filecheck %s
// RUN: tir-run %s -p lower-shader --expect

// CHECK-LABEL: @blur
// CHECK: tir.for
// CHECK: tir.reduce sum
// CHECK-NOT: shader.fir
func.func @blur(%x: memref<?xf32>, %h: memref<?xf32>, %y: memref<?xf32>) {
  shader.fir %x, %h, %y : memref<?xf32>, memref<?xf32>, memref<?xf32>
  func.return
}
// EXPECT: @blur([1, 2, 4, 8], [1, 10], [0, 0, 0]) writes [21, 42, 84]
// EXPECT: @blur([1, 2], [], [7]) writes [0]

// The input is too short for the last output. The lowering itself checks nothing.
// EXPECT: @blur([1, 2, 4], [1, 10], [0, 0, 0]) raises IndexError: index 3 is out of bounds
