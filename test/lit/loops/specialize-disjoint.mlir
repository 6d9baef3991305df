// A public function gets a copy that may assume its buffers do not overlap.
// RUN: tir-opt %s --specialize-disjoint -o %t && filecheck %s < %t
// RUN: grep '^// EXPECT' %s >> %t && tir-run %t --expect
// RUN: tir-opt %s --specialize-disjoint=defer=true | filecheck %s --check-prefix=DEFER

// DEFER: func.func @copy({{.*}}tir.disjoint, {{.*}}tir.deferred
// DEFER-NOT: @copy.disjoint
// CHECK: func.func @copy({{.*}}tir.specialized = @copy.disjoint
func.func @copy(%x: memref<?xi32>, %y: memref<?xi32>, %n: index) {
  %c0 = tir.constant 0 : index
  tir.for %i = %c0 to %n {
    %v = memref.load %x[%i] : memref<?xi32>
    memref.store %v, %y[%i] : memref<?xi32>
  }
  func.return
}
// EXPECT: @copy([1, 2], [0, 0, 9], 2) writes [1, 2, 9]

// CHECK: func.func @first({{.*}}tir.specialized = @first.disjoint
func.func @first(%x: memref<?xi32>, %y: memref<?xi32>, %n: index) {
  %c0 = tir.constant 0 : index
  tir.for %i = %c0 to %n {
    %v = memref.load %x[%c0] : memref<?xi32>
    memref.store %v, %y[%i] : memref<?xi32>
  }
  func.return
}

// These get none: nothing is written, there is one buffer, or there is a handle and no loop.
// CHECK-NOT: tir.specialized
func.func @reads(%x: memref<i32>, %y: memref<i32>) -> i32 {
  %v = memref.load %x[] : memref<i32>
  func.return %v : i32
}

func.func @one_buffer(%y: memref<i32>, %v: i32) {
  memref.store %v, %y[] : memref<i32>
  func.return
}

func.func @handle(%x: memref<i32>, %y: memref<i32>, %h: !tir.handle) {
  %z = tir.decl_buffer %h : (!tir.handle) -> memref<i32>
  %v = memref.load %z[] : memref<i32>
  memref.store %v, %y[] : memref<i32>
  func.return
}

// Only buffers that are walked in step may be passed in place.
// CHECK: func.func private @copy.disjoint({{.*}} attributes {tir.disjoint, tir.in_place = array<i32: 0, 1>}
// CHECK: func.func private @first.disjoint({{.*}} attributes {tir.disjoint} {
// CHECK-NOT: func.func
