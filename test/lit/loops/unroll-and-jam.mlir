// Rows that share elements are worked on together.
// RUN: tir-opt %s --unroll-and-jam=rows=2 -o %t && filecheck %s < %t
// RUN: grep '^// EXPECT' %s >> %t && tir-run %t --expect

// CHECK-LABEL: @digits(
// CHECK: tir.for %{{.*}} = %c0 to %n
// CHECK: tir.for unrolled
// CHECK: memref.load %y
func.func @digits(%x: memref<?x?xi32>, %y: memref<?xi32>, %m: index, %n: index) attributes {tir.disjoint} {
  %c0 = tir.constant 0 : index
  %ten = tir.constant 10 : i32
  tir.for %i = %c0 to %m {
    tir.for %j = %c0 to %n {
      %s = memref.load %y[%j] : memref<?xi32>
      %v = memref.load %x[%i, %j] : memref<?x?xi32>
      %tens = tir.mul %s, %ten : i32
      %next = tir.add %tens, %v : i32
      memref.store %next, %y[%j] : memref<?xi32>
    }
  }
  func.return
}
// Each column still sees its rows in order, and the last row is left over.
// EXPECT: @digits([[1, 2], [3, 4], [5, 6]], [0, 0], 3, 2) writes [135, 246]
// EXPECT: @digits([[1, 2]], [7, 8], -3, 2) writes [7, 8]

// A row stores to other columns than it loads from.
// CHECK-LABEL: @skewed(
// CHECK-NOT: unrolled
func.func @skewed(%x: memref<?x?xi32>, %y: memref<?xi32>, %m: index, %n: index) attributes {tir.disjoint} {
  %c0 = tir.constant 0 : index
  %ten = tir.constant 10 : i32
  tir.for %i = %c0 to %m {
    tir.for %j = %c0 to %n {
      %at = tir.add %i, %j : index
      %s = memref.load %y[%j] : memref<?xi32>
      %v = memref.load %x[%i, %j] : memref<?x?xi32>
      %tens = tir.mul %s, %ten : i32
      %next = tir.add %tens, %v : i32
      memref.store %next, %y[%at] : memref<?xi32>
    }
  }
  func.return
}

// No column reads what another writes, so the columns go in strips that are aligned with the store.
// CHECK-LABEL: @differences(
// CHECK: tir.address_of %y
// CHECK: tir.for vectorized
// CHECK: tir.for unrolled
func.func @differences(%x: memref<?x?xi64>, %y: memref<?x?xi64>, %m: index, %n: index) attributes {tir.disjoint} {
  %c0 = tir.constant 0 : index
  %c1 = tir.constant 1 : index
  tir.for %i = %c0 to %m {
    tir.for %j = %c1 to %n {
      %below = tir.add %i, %c1 : index
      %u = memref.load %x[%i, %j] : memref<?x?xi64>
      %v = memref.load %x[%below, %j] : memref<?x?xi64>
      %d = tir.sub %v, %u : i64
      memref.store %d, %y[%i, %j] : memref<?x?xi64>
    }
  }
  func.return
}
// The strips overlap but stay within columns 1 to 5, and a row of two columns takes no strip.
// EXPECT: @differences([[0, 0, 0, 0, 0, 0, 0], [1, 2, 3, 4, 5, 6, 7], [9, 9, 9, 9, 9, 9, 9]], [[0, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 0]], 2, 6) writes [[0, 2, 3, 4, 5, 6, 0], [0, 7, 6, 5, 4, 3, 0]]
// EXPECT: @differences([[0, 0, 0], [1, 2, 3], [9, 9, 9]], [[0, 0, 0], [0, 0, 0]], 2, 3) writes [[0, 2, 3], [0, 7, 6]]
