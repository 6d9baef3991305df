// RUN: tir-opt %s --grant-requests | filecheck %s

// CHECK-LABEL: @independent(
// CHECK-NOT: scf.if
// CHECK: tir.for parallel %i
// CHECK-NOT: tir.requested
func.func @independent(%x: memref<?xf32>, %y: memref<?xf32>, %n: index) attributes {tir.disjoint} {
  %c0 = tir.constant 0 : index
  tir.for %i = %c0 to %n {
    %v = memref.load %x[%i] : memref<?xf32>
    memref.store %v, %y[%i] : memref<?xf32>
  } {tir.requested = "parallel"}
  func.return
}

// Without `tir.disjoint`, the addresses decide.
// CHECK-LABEL: @may_overlap(
// CHECK: tir.address_of
// CHECK: scf.if
// CHECK-NEXT: tir.for vectorized %i
// CHECK: else
// CHECK-NEXT: tir.for %i
func.func @may_overlap(%x: memref<?xf32>, %y: memref<?xf32>, %n: index) {
  %c0 = tir.constant 0 : index
  tir.for %i = %c0 to %n {
    %v = memref.load %x[%i] : memref<?xf32>
    memref.store %v, %y[%i] : memref<?xf32>
  } {tir.requested = "vectorized"}
  func.return
}

// CHECK-LABEL: @dependent(
// CHECK-NOT: parallel
// CHECK: func.return
func.func @dependent(%x: memref<?xf32>, %n: index) {
  %c1 = tir.constant 1 : index
  tir.for %i = %c1 to %n {
    %previous = tir.sub %i, %c1 : index
    %v = memref.load %x[%previous] : memref<?xf32>
    memref.store %v, %x[%i] : memref<?xf32>
  } {tir.requested = "parallel"}
  func.return
}

// Each chunk is a reduction, and the chunks are added up in f64.
// CHECK-LABEL: @sum(
// CHECK: tir.for parallel
// CHECK: tir.reduce sum
// CHECK: scf.for {{.*}} -> (f64)
func.func @sum(%x: memref<?xf32>, %n: index, %zero: f32) -> f32 {
  %c0 = tir.constant 0 : index
  %c1 = tir.constant 1 : index
  %total = scf.for %i = %c0 to %n step %c1 iter_args(%s = %zero) -> (f32) {
    %v = memref.load %x[%i] : memref<?xf32>
    %next = tir.add %s, %v : f32
    scf.yield %next : f32
  } {tir.requested = "parallel"}
  func.return %total : f32
}

// A chunk counts into an array of its own, with no atomics.
// CHECK-LABEL: @histogram(
// CHECK: tir.for parallel
// CHECK: %[[OWN:.*]] = memref.alloc() {{.*}} : memref<256xi32>
// CHECK: tir.for %i
// CHECK: memref.load %[[OWN]][
// CHECK-NOT: atomic
func.func @histogram(%x: memref<?xui8>, %counts: memref<256xi32>, %n: index) attributes {tir.disjoint} {
  %c0 = tir.constant 0 : index
  %one = tir.constant 1 : i32
  tir.for %i = %c0 to %n {
    %byte = memref.load %x[%i] : memref<?xui8>
    %k = tir.cast %byte : ui8 to index
    %old = memref.load %counts[%k] : memref<256xi32>
    %new = tir.add %old, %one : i32
    memref.store %new, %counts[%k] : memref<256xi32>
  } {tir.requested = "parallel"}
  func.return
}
