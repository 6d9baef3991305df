// RUN: tir-opt %s --unroll-channels | filecheck %s
// RUN: tir-opt %s --unroll-channels --vectorize-loops | filecheck %s --check-prefix=WIDE

// The loop uses three columns, so the buffer is guessed to have no more.
// CHECK-LABEL: @scale
// CHECK: %[[FLAT:.*]] = memref.reinterpret_cast %x
// CHECK: scf.if
// CHECK-NEXT: tir.for vectorized
// CHECK-NOT: tir.for
// CHECK-COUNT-3: memref.store {{.*}}, %[[FLAT]]
// CHECK: } else {
// CHECK-NEXT: tir.for
// CHECK-NEXT: tir.for

// One load and one store serve all three.
// WIDE-LABEL: @scale
// WIDE: vector.load {{.*}} vector<24xf32>
// WIDE-NOT: vector.load
// WIDE: vector.store {{.*}} vector<24xf32>
func.func @scale(%x: memref<?x?xf32>, %w: memref<3xf32>, %n: index) attributes {tir.disjoint} {
  %c0 = tir.constant 0 : index
  %c3 = tir.constant 3 : index
  tir.for %i = %c0 to %n {
    tir.for %c = %c0 to %c3 {
      %v = memref.load %x[%i, %c] : memref<?x?xf32>
      %factor = memref.load %w[%c] : memref<3xf32>
      %product = tir.mul %v, %factor : f32
      memref.store %product, %x[%i, %c] : memref<?x?xf32>
    }
  }
  func.return
}

// The loop over channels moves inside. Static extents need no test.
// CHECK-LABEL: @from_planes
// CHECK-NOT: scf.if
// CHECK: tir.for vectorized
// CHECK-NOT: tir.for
// CHECK-COUNT-2: memref.store
// WIDE-LABEL: @from_planes
// WIDE: vector.store {{.*}} vector<64xi16>
func.func @from_planes(%x: memref<2x32xi16>, %y: memref<32x2xi16>) attributes {tir.disjoint} {
  %c0 = tir.constant 0 : index
  %c2 = tir.constant 2 : index
  %n = tir.constant 32 : index
  tir.for %c = %c0 to %c2 {
    tir.for %i = %c0 to %n {
      %v = memref.load %x[%c, %i] : memref<2x32xi16>
      memref.store %v, %y[%i, %c] : memref<32x2xi16>
    }
  }
  func.return
}
