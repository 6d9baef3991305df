// Loops and reductions run on vectors, with masks for their guards and their last iterations.
// RUN: tir-opt %s --vectorize-loops="vector-bits=128 interleave=1" -o %t && filecheck %s < %t
// RUN: grep '^// EXPECT' %s >> %t && tir-run %t --expect

// CHECK-LABEL: @positives(
// CHECK: vector.load {{.*}}vector<4xi32>
// CHECK: tir.masked_store
// CHECK: tir.masked_load
// CHECK: tir.masked_store
func.func @positives(%x: memref<?xi32>, %y: memref<?xi32>, %n: index) attributes {tir.disjoint} {
  %c0 = tir.constant 0 : index
  %zero = tir.constant 0 : i32
  tir.for %i = %c0 to %n {
    %v = memref.load %x[%i] : memref<?xi32>
    %positive = tir.gt %v, %zero : i32
    scf.if %positive { memref.store %v, %y[%i] : memref<?xi32> }
  }
  func.return
}
// A lane that is off touches no memory, even where there is none.
// EXPECT: @positives([1, -2, 3, -4, 5, -6], [9, 9, 9, 9, 9], 6) writes [1, 9, 3, 9, 5]
// EXPECT: @positives([1], [9], -1) writes [9]

// CHECK-LABEL: @largest(
// CHECK: vector.load
func.func @largest(%x: memref<?xf32>, %n: index) -> f32 {
  %c0 = tir.constant 0 : index
  %r = tir.reduce max (%i = %c0 to %n) -> f32 {
    %v = memref.load %x[%i] : memref<?xf32>
    tir.yield %v : f32
  }
  func.return %r : f32
}
// EXPECT: @largest([-5.0, -2.0, -3.0, -4.0, -6.0], 5) == -2.0
// EXPECT: @largest([-0.0, -1.0, -0.0, -1.0, 0.0], 5) == 0.0
// EXPECT: @largest([1.0, 0xFFC00000, 2.0, 3.0, 4.0], 5) == 0x7FC00000
// EXPECT: @largest([1.0], 0) == 0xFF800000

// Both arms store to one element, so no mask is needed. One of them stores its own index.
// CHECK-LABEL: @either(
// CHECK: vector.store
func.func @either(%y: memref<?xindex>, %n: index) {
  %c0 = tir.constant 0 : index
  tir.for %i = %c0 to %n {
    %v = memref.load %y[%i] : memref<?xindex>
    %empty = tir.eq %v, %c0 : index
    scf.if %empty {
      memref.store %i, %y[%i] : memref<?xindex>
    } else {
      memref.store %c0, %y[%i] : memref<?xindex>
    }
  }
  func.return
}
// EXPECT: @either([0, 7, 0, 7, 0], 5) writes [0, 0, 2, 0, 4]

// CHECK-LABEL: @bound_by_another(
// CHECK-COUNT-4: scf.for
func.func @bound_by_another(%x: memref<?xindex>, %n: index) -> index {
  %c0 = tir.constant 0 : index
  %m = tir.reduce max (%i = %c0 to %n) -> index {
    %v = memref.load %x[%i] : memref<?xindex>
    tir.yield %v : index
  }
  %r = tir.reduce sum (%i = %c0 to %m) -> index {
    %v = memref.load %x[%i] : memref<?xindex>
    tir.yield %v : index
  }
  func.return %r : index
}
// EXPECT: @bound_by_another([1, 3, 20, 400], 2) == 24

// CHECK-LABEL: @recurrence(
// CHECK-NOT: vector<
func.func @recurrence(%y: memref<?xi32>, %n: index) {
  %c0 = tir.constant 0 : index
  %c1 = tir.constant 1 : index
  tir.for %i = %c0 to %n {
    %next = tir.add %i, %c1 : index
    %v = memref.load %y[%i] : memref<?xi32>
    memref.store %v, %y[%next] : memref<?xi32>
  }
  func.return
}
// EXPECT: @recurrence([1, 2, 3, 4, 5], 4) writes [1, 1, 1, 1, 1]

// CHECK-LABEL: @may_overlap(
// CHECK-NOT: vector<
func.func @may_overlap(%x: memref<?xi32>, %y: memref<?xi32>, %n: index) {
  %c0 = tir.constant 0 : index
  tir.for %i = %c0 to %n {
    %v = memref.load %x[%i] : memref<?xi32>
    memref.store %v, %y[%i] : memref<?xi32>
  }
  func.return
}

// The loop over the rows is finished too, or LLVM would write it out.
// CHECK-LABEL: @short_rows(
// CHECK: vector.store
// CHECK-NEXT: } {tir.finished, tir.unroll = 1 : i32}
// CHECK-NEXT: } {tir.finished, tir.unroll = 1 : i32}
func.func @short_rows(%y: memref<16x4xi32>, %v: i32) {
  %c0 = tir.constant 0 : index
  %c4 = tir.constant 4 : index
  %c16 = tir.constant 16 : index
  tir.for %i = %c0 to %c16 {
    tir.for %j = %c0 to %c4 { memref.store %v, %y[%i, %j] : memref<16x4xi32> }
  }
  func.return
}

// A loop that asks for lanes and is half a vector long gets half a vector, with no mask.
// CHECK-LABEL: @half_a_vector(
// CHECK-NOT: mask
// CHECK: vector.store {{.*}} vector<2xi32>
// CHECK-NOT: mask
func.func @half_a_vector(%y: memref<3xi32>, %v: i32) {
  %c0 = tir.constant 0 : index
  %c2 = tir.constant 2 : index
  tir.for vectorized %i = %c0 to %c2 {
    %n = tir.cast %i : index to i32
    %w = tir.add %v, %n : i32
    memref.store %w, %y[%i] : memref<3xi32>
  }
  func.return
}
// EXPECT: @half_a_vector([1, 2, 3], 7) writes [7, 8, 3]
