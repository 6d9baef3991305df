// A float sum of linalg may be reordered, once its output is known to overlap no input.
// RUN: tir-opt %s --normalize-to-core --raise-to-tir --normalize-loops --specialize-disjoint --raise-reductions | filecheck %s
// RUN: tir-run %s --expect

// CHECK-LABEL: func.func @dot(
// CHECK-NOT: tir.reduce
// CHECK-LABEL: func.func private @dot.disjoint(
// CHECK: tir.reduce sum
func.func @dot(%a: memref<?xf32>, %b: memref<?xf32>, %total: memref<f32>) -> f32 {
  linalg.dot ins(%a, %b : memref<?xf32>, memref<?xf32>) outs(%total : memref<f32>)
  %r = memref.load %total[] : memref<f32>
  func.return %r : f32
}
// EXPECT: @dot([1, 2, 3], [4, 5, 6], 100) == 132
