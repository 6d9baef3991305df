// RUN: tir-opt %s --skip-clearing | filecheck %s
// RUN: tir-run %s --expect

// Both arms store to the element, so every path fills the buffer.
// CHECK-LABEL: @filled
// CHECK: memref.alloc{{.*}}tir.uninitialized
func.func @filled(%n: index, %c: i1) -> memref<?xindex> {
  %c0 = tir.constant 0 : index
  %t = memref.alloc(%n) : memref<?xindex>
  tir.for %i = %c0 to %n {
    scf.if %c {
      memref.store %i, %t[%i] : memref<?xindex>
    } else {
      memref.store %n, %t[%i] : memref<?xindex>
    }
  }
  func.return %t : memref<?xindex>
}
// EXPECT: @filled(3, true) == [0, 1, 2]

// CHECK-LABEL: @guarded
// CHECK-NOT: tir.uninitialized
func.func @guarded(%n: index, %c: i1) -> memref<?xindex> {
  %c0 = tir.constant 0 : index
  %t = memref.alloc(%n) : memref<?xindex>
  tir.for %i = %c0 to %n {
    scf.if %c {
      memref.store %n, %t[%i] : memref<?xindex>
    }
  }
  func.return %t : memref<?xindex>
}
// EXPECT: @guarded(2, false) == [0, 0]

// The loop reads an element that it has yet to store.
func.func @reads_ahead(%last: index) -> memref<3xindex> {
  %c0 = tir.constant 0 : index
  %c3 = tir.constant 3 : index
  %t = memref.alloc() : memref<3xindex>
  tir.for %i = %c0 to %c3 {
    memref.store %last, %t[%i] : memref<3xindex>
    %ahead = memref.load %t[%last] : memref<3xindex>
    memref.store %ahead, %t[%i] : memref<3xindex>
  }
  func.return %t : memref<3xindex>
}
// EXPECT: @reads_ahead(2) == [0, 0, 2]

// Only the diagonal is stored.
func.func @diagonal(%n: index) -> memref<?x?xindex> {
  %c0 = tir.constant 0 : index
  %t = memref.alloc(%n, %n) : memref<?x?xindex>
  tir.for %i = %c0 to %n {
    memref.store %n, %t[%i, %i] : memref<?x?xindex>
  }
  func.return %t : memref<?x?xindex>
}
// EXPECT: @diagonal(2) == [[2, 0], [0, 2]]
