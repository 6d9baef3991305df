// Each value is computed once, outside the loops that it does not depend on.
// RUN: tir-opt %s --hoist-invariants -o %t && filecheck %s < %t
// RUN: grep '^// EXPECT' %s >> %t && tir-run %t --expect

// CHECK-LABEL: @squares(
// CHECK: tir.add %k, %k
// CHECK: tir.for
// CHECK-NEXT: %[[V:.*]] = memref.load
// CHECK-NEXT: tir.mul %[[V]], %[[V]]
func.func @squares(%x: memref<?xi32>, %y: memref<?xi32>, %k: index, %n: index) {
  %c0 = tir.constant 0 : index
  tir.for %i = %c0 to %n {
    %at = tir.add %k, %k : index
    %a = memref.load %x[%at] : memref<?xi32>
    %b = memref.load %x[%at] : memref<?xi32>
    %v = tir.mul %a, %b : i32
    memref.store %v, %y[%i] : memref<?xi32>
  }
  func.return
}
// The load stays inside, so an empty loop raises nothing.
// EXPECT: @squares([1, 2, 3], [0, 0], 1, 2) writes [9, 9]
// EXPECT: @squares([1], [7], 5, 0) writes [7]

// The buffers may overlap, so the second load stays.
// CHECK-LABEL: @overwritten(
// CHECK-COUNT-2: memref.load
func.func @overwritten(%x: memref<i32>, %y: memref<i32>, %v: i32) -> (i32, i32) {
  %a = memref.load %x[] : memref<i32>
  memref.store %v, %y[] : memref<i32>
  %b = memref.load %x[] : memref<i32>
  func.return %a, %b : i32, i32
}

// CHECK-LABEL: @choice(
// CHECK-NEXT: tir.select %c, %a, %b
func.func @choice(%c: i1, %a: f32, %b: f32) -> f32 {
  %r = tir.if_then_else %c -> f32 { tir.yield %a : f32 } else { tir.yield %b : f32 }
  func.return %r : f32
}

// An arm that allocates is kept, and its store still counts.
// CHECK-LABEL: @known_arm(
// CHECK: scf.if
// CHECK: memref.alloc
func.func @known_arm(%x: memref<1xi32>, %v: i32) -> (i32, i32) {
  %c0 = tir.constant 0 : index
  %yes = tir.constant true
  %old = memref.load %x[%c0] : memref<1xi32>
  scf.if %yes {
    %t = memref.alloc() : memref<1xi32>
    memref.store %v, %t[%c0] : memref<1xi32>
    memref.store %v, %x[%c0] : memref<1xi32>
  }
  %new = memref.load %x[%c0] : memref<1xi32>
  func.return %old, %new : i32, i32
}
// EXPECT: @known_arm([1], 2) == 1, 2 writes [2]

func.func @zeros() -> (f32, f32) {
  %a = tir.constant 0.0 : f32
  %b = tir.constant -0.0 : f32
  func.return %a, %b : f32, f32
}
// EXPECT: @zeros() == 0.0, -0.0

// CHECK-LABEL: @never_runs(
// CHECK-NEXT: func.return
func.func @never_runs(%y: memref<1xindex>) {
  %c4 = tir.constant 4 : index
  tir.for %i = %c4 to %c4 { memref.store %i, %y[%i] : memref<1xindex> }
  func.return
}
