// A clamp goes if the range of a counter decides it.
// RUN: tir-opt %s --simplify-clamps -o %t && filecheck %s < %t
// RUN: grep '^// EXPECT' %s >> %t && tir-run %t --expect

// CHECK-LABEL: @neighbours(
// CHECK-NOT: tir.max
// CHECK: tir.min
func.func @neighbours(%x: memref<4xi32>, %y: memref<4xi32>) {
  %c0 = tir.constant 0 : index
  %c1 = tir.constant 1 : index
  %c3 = tir.constant 3 : index
  %c4 = tir.constant 4 : index
  tir.for %i = %c1 to %c4 {
    %before = tir.sub %i, %c1 : index
    %left = tir.max %before, %c0 : index
    %after = tir.add %i, %c1 : index
    %right = tir.min %after, %c3 : index
    %a = memref.load %x[%left] : memref<4xi32>
    %b = memref.load %x[%right] : memref<4xi32>
    %sum = tir.add %a, %b : i32
    memref.store %sum, %y[%i] : memref<4xi32>
  }
  func.return
}
// EXPECT: @neighbours([1, 2, 4, 8], [0, 0, 0, 0]) writes [0, 5, 10, 12]
