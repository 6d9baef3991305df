// A constant is laid out so that it is contiguous along the loop that will get the lanes.
// RUN: tir-opt %s --permute-constants -o %t && filecheck %s < %t
// RUN: grep '^// EXPECT' %s >> %t && tir-run %t --expect

// CHECK: builtin.module {
// CHECK-NEXT: taps.permuted{{.*}}memref<2x8xi32>
// CHECK-SAME: dense<[[1, 3, 5, 7, 9, 11, 13, 15], [2, 4, 6, 8, 10, 12, 14, 16]]>
// CHECK-NEXT: rows{{.*}}memref<8x2xi32>
// CHECK-NEXT: func.func
memref.global "private" constant @taps : memref<8x2xi32> = dense<[[1, 2], [3, 4], [5, 6], [7, 8], [9, 10], [11, 12], [13, 14], [15, 16]]>
memref.global "private" constant @rows : memref<8x2xi32> = dense<[[1, 2], [3, 4], [5, 6], [7, 8], [9, 10], [11, 12], [13, 14], [15, 16]]>

// CHECK-SAME: @depthwise(
// CHECK: memref.load %w{{.*}}[%r, %c] : memref<2x8xi32>
func.func @depthwise(%at: index) -> i32 {
  %c0 = tir.constant 0 : index
  %c2 = tir.constant 2 : index
  %c8 = tir.constant 8 : index
  %w = memref.get_global @taps : memref<8x2xi32>
  %x = memref.alloc() : memref<2x8xi32>
  %y = memref.alloc() : memref<8xi32>
  %one = tir.constant 1 : i32
  %hundred = tir.constant 100 : i32
  %c1 = tir.constant 1 : index
  memref.store %hundred, %x[%c0, %at] : memref<2x8xi32>
  memref.store %one, %x[%c1, %at] : memref<2x8xi32>
  tir.for %c = %c0 to %c8 {
    %s = tir.reduce sum (%r = %c0 to %c2) -> i32 {
      %a = memref.load %x[%r, %c] : memref<2x8xi32>
      %b = memref.load %w[%c, %r] : memref<8x2xi32>
      %term = tir.mul %a, %b : i32
      tir.yield %term : i32
    }
    memref.store %s, %y[%c] : memref<8xi32>
  }
  %result = memref.load %y[%at] : memref<8xi32>
  func.return %result : i32
}
// EXPECT: @depthwise(1) == 304
// EXPECT: @depthwise(7) == 1516

// The sum is contiguous in the other factor too, so it is the better loop for lanes.
// CHECK-LABEL: @matrix_times_vector(
// CHECK: memref.load %w[%c, %r] : memref<8x2xi32>
func.func @matrix_times_vector(%x: memref<2xi32>, %y: memref<8xi32>) {
  %c0 = tir.constant 0 : index
  %c2 = tir.constant 2 : index
  %c8 = tir.constant 8 : index
  %w = memref.get_global @rows : memref<8x2xi32>
  tir.for %c = %c0 to %c8 {
    %s = tir.reduce sum (%r = %c0 to %c2) -> i32 {
      %a = memref.load %x[%r] : memref<2xi32>
      %b = memref.load %w[%c, %r] : memref<8x2xi32>
      %term = tir.mul %a, %b : i32
      tir.yield %term : i32
    }
    memref.store %s, %y[%c] : memref<8xi32>
  }
  func.return
}
