// The loop passes leave a finished loop alone, and also one that has only a count to unroll by.
// RUN: tir-opt %s --vectorize-loops | filecheck %s

// CHECK-LABEL: @unmarked(
// CHECK: vector.store
func.func @unmarked(%y: memref<64xi32>, %v: i32) {
  %c0 = tir.constant 0 : index
  %c64 = tir.constant 64 : index
  tir.for %i = %c0 to %c64 { memref.store %v, %y[%i] : memref<64xi32> }
  func.return
}

// CHECK-LABEL: @finished(
// CHECK-NOT: vector.store
func.func @finished(%y: memref<64xi32>, %v: i32) {
  %c0 = tir.constant 0 : index
  %c64 = tir.constant 64 : index
  tir.for %i = %c0 to %c64 { memref.store %v, %y[%i] : memref<64xi32> } {tir.finished}
  func.return
}

// CHECK-LABEL: @counted(
// CHECK-NOT: vector.store
func.func @counted(%y: memref<64xi32>, %v: i32) {
  %c0 = tir.constant 0 : index
  %c64 = tir.constant 64 : index
  tir.for %i = %c0 to %c64 { memref.store %v, %y[%i] : memref<64xi32> } {tir.unroll = 2 : i32}
  func.return
}
