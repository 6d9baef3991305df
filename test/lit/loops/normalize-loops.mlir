// Loops that count become plain counted loops.
// RUN: tir-opt %s --normalize-loops -o %t && filecheck %s < %t
// RUN: grep '^// EXPECT' %s >> %t && tir-run %t --expect

// CHECK-LABEL: @counting_while(
// CHECK: tir.for %[[I:[a-z0-9_]+]] = %{{.*}} to %n {
// CHECK-NEXT: memref.store %v, %y[%[[I]]]
// CHECK-NOT: scf.
func.func @counting_while(%y: memref<?xi32>, %first: index, %n: index, %v: i32) -> index {
  %c1 = tir.constant 1 : index
  %last = scf.while (%i = %first) : (index) -> index {
    %more = tir.lt %i, %n : index
    scf.condition(%more) %i : index
  } do {
  ^bb0(%i: index):
    memref.store %v, %y[%i] : memref<?xi32>
    %next = tir.add %i, %c1 : index
    scf.yield %next : index
  }
  func.return %last : index
}
// EXPECT: @counting_while([0, 0, 0, 0], 1, 3, 7) writes [0, 7, 7, 0]
// EXPECT: @counting_while([0], 5, 3, 7) == 5

// With a step of 2 this counter may wrap past its bound, and go on.
// CHECK-LABEL: @may_wrap(
// CHECK: scf.while
func.func @may_wrap(%first: index, %n: index) -> index {
  %c2 = tir.constant 2 : index
  %last = scf.while (%i = %first) : (index) -> index {
    %more = tir.lt %i, %n : index
    scf.condition(%more) %i : index
  } do {
  ^bb0(%i: index):
    %next = tir.add %i, %c2 : index
    scf.yield %next : index
  }
  func.return %last : index
}

// CHECK-LABEL: @step_and_counter(
// CHECK-NOT: scf.for
// CHECK: tir.for
// CHECK-NOT: scf.for
func.func @step_and_counter(%y: memref<?xi32>, %n: i32) -> index {
  %c0 = tir.constant 0 : index
  %c2 = tir.constant 2 : index
  %first = tir.constant -1 : i32
  %step = tir.constant 3 : i32
  %last = scf.for %i = %first to %n step %step iter_args(%p = %c0) -> (index) : i32 {
    memref.store %i, %y[%p] : memref<?xi32>
    %next = tir.add %p, %c2 : index
    scf.yield %next : index
  }
  func.return %last : index
}
// EXPECT: @step_and_counter([9, 9, 9, 9, 9, 9], 6) writes [-1, 9, 2, 9, 5, 9]
// EXPECT: @step_and_counter([9, 9, 9, 9, 9, 9], 5) == 4
// EXPECT: @step_and_counter([9], -2147483648) == 0
