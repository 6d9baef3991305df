// Small functions take the place of their calls.
// RUN: tir-opt %s --inline-calls -o %t && filecheck %s < %t
// RUN: grep '^// EXPECT' %s >> %t && tir-run %t --expect

// A private function goes with its last call.
// CHECK-NOT: func.func private @{{get|twice}}
func.func private @get(%table: memref<?xi32>, %i: index) -> i32 {
  %v = memref.load %table[%i] : memref<?xi32>
  func.return %v : i32
}

func.func private @twice(%table: memref<?xi32>, %i: index) -> i32 {
  %v = func.call @get(%table, %i) : (memref<?xi32>, index) -> i32
  %r = tir.add %v, %v : i32
  func.return %r : i32
}

// CHECK-LABEL: func.func @through_two_levels(
// CHECK-NOT: func.call
// CHECK: return
func.func @through_two_levels(%x: memref<?xi32>, %i: index) -> i32 {
  %r = func.call @twice(%x, %i) : (memref<?xi32>, index) -> i32
  func.return %r : i32
}
// An error names the buffer as the callee does.
// EXPECT: @through_two_levels([3, 4], 1) == 8
// EXPECT: @through_two_levels([3, 4], 2) raises IndexError: index 2 is out of bounds for axis 0 of %table

func.func private @calls_out() {
  %r = tir.tvm_call_packed "test.anything"() : () -> i32
  func.return
}

// CHECK-LABEL: func.func @left_alone(
// CHECK: func.call @calls_out
// CHECK: func.call @left_alone
func.func @left_alone(%again: i1) {
  %no = tir.constant false
  func.call @calls_out() : () -> ()
  scf.if %again { func.call @left_alone(%no) : (i1) -> () }
  func.return
}
