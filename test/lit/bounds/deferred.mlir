// With `defer`, a test that needs only the arguments moves to the start, and its loop has no copy.
// RUN: tir-opt %s --insert-bounds-checks=defer=true | filecheck %s
// RUN: tir-run %s --expect

// The call is refused before its first store.
// CHECK-LABEL: @fill(
// CHECK-NOT: memref.store
// CHECK: tir.assert {{.*}}tir.deferred
// CHECK: memref.store
// CHECK-NOT: scf.if
// CHECK-NOT: IndexError
func.func @fill(%y: memref<4xi32>, %n: index) -> i32 {
  %c0 = tir.constant 0 : index
  %c3 = tir.constant 3 : index
  %one = tir.constant 1 : i32
  memref.store %one, %y[%c3] : memref<4xi32>
  tir.for %i = %c0 to %n {
    %v = memref.load %y[%i] : memref<4xi32>
    %w = tir.add %v, %one : i32
    memref.store %w, %y[%i] : memref<4xi32>
  }
  %last = memref.load %y[%c3] : memref<4xi32>
  func.return %last : i32
}
// EXPECT: @fill([0, 0, 0, 0], 4) == 2
// EXPECT: @fill([0, 0, 0, 0], 5) raises IndexError

// This bound is in memory, which the function may have written by then.
// CHECK-LABEL: @loaded_bound(
// CHECK-NOT: tir.deferred
// CHECK: scf.if
// CHECK: IndexError
func.func @loaded_bound(%y: memref<4xindex>) {
  %c0 = tir.constant 0 : index
  %n = memref.load %y[%c0] : memref<4xindex>
  tir.for %i = %c0 to %n {
    memref.store %i, %y[%i] : memref<4xindex>
  }
  func.return
}

// CHECK-LABEL: @in_a_branch(
// CHECK-NOT: tir.deferred
// CHECK: IndexError
func.func @in_a_branch(%y: memref<4xindex>, %n: index, %is_wanted: i1) {
  %c0 = tir.constant 0 : index
  scf.if %is_wanted {
    tir.for %i = %c0 to %n {
      memref.store %i, %y[%i] : memref<4xindex>
    }
  }
  func.return
}

// Its caller may have stored something already.
// CHECK-LABEL: @called(
// CHECK-NOT: tir.deferred
// CHECK: IndexError
func.func @called(%y: memref<4xindex>, %n: index) {
  %c0 = tir.constant 0 : index
  tir.for %i = %c0 to %n {
    memref.store %i, %y[%i] : memref<4xindex>
  }
  func.return
}

func.func @caller(%y: memref<4xindex>, %n: index) {
  func.call @called(%y, %n) : (memref<4xindex>, index) -> ()
  func.return
}
