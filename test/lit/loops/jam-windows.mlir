// Neighbouring windows are reduced in one loop.
// RUN: tir-opt %s --jam-windows -o %t && filecheck %s < %t
// RUN: grep '^// EXPECT' %s >> %t && tir-run %t --expect

// Eleven rows are two groups of five, and one that is left over.
// CHECK-LABEL: @pool(
// CHECK: scf.for {{.*}} -> (index, index, index, index, index)
// CHECK-COUNT-7: memref.load %x
// CHECK-NOT: memref.load %x
// CHECK: scf.yield
// CHECK: tir.reduce sum
func.func @pool(%row: index, %channel: index) -> index {
  %c0 = tir.constant 0 : index
  %c1 = tir.constant 1 : index
  %c2 = tir.constant 2 : index
  %c3 = tir.constant 3 : index
  %c12 = tir.constant 12 : index
  %c14 = tir.constant 14 : index
  %x = memref.alloc() : memref<3x14x2xindex>
  %y = memref.alloc() : memref<12x2xindex>
  tir.for %r = %c0 to %c3 {
    tir.for %i = %c0 to %c14 {
      %v = tir.mul %i, %r : index
      memref.store %v, %x[%r, %i, %c0] : memref<3x14x2xindex>
      memref.store %r, %x[%r, %i, %c1] : memref<3x14x2xindex>
    }
  }
  tir.for %i = %c1 to %c12 {
    tir.for %c = %c0 to %c2 {
      %total = tir.reduce sum (%r = %c0 to %c3, %s = %c0 to %c3) -> index {
        %at = tir.add %i, %s : index
        %v = memref.load %x[%r, %at, %c] : memref<3x14x2xindex>
        %term = tir.add %v, %s : index
        tir.yield %term : index
      }
      memref.store %total, %y[%i, %c] : memref<12x2xindex>
    }
  }
  %result = memref.load %y[%row, %channel] : memref<12x2xindex>
  func.return %result : index
}
// Channel 0 holds 9 i + 18, and channel 1 holds 18.
// EXPECT: @pool(0, 0) == 0
// EXPECT: @pool(1, 0) == 27
// EXPECT: @pool(10, 0) == 108
// EXPECT: @pool(11, 0) == 117
// EXPECT: @pool(7, 1) == 18

// Each row reads what the one before it has stored.
// CHECK-LABEL: @in_place(
// CHECK-NOT: scf.for
func.func @in_place(%x: memref<3x14x8xi32>) attributes {tir.disjoint} {
  %c0 = tir.constant 0 : index
  %c1 = tir.constant 1 : index
  %c3 = tir.constant 3 : index
  %c8 = tir.constant 8 : index
  tir.for %i = %c0 to %c8 {
    tir.for %c = %c0 to %c8 {
      %total = tir.reduce sum (%r = %c0 to %c3, %s = %c0 to %c3) -> i32 {
        %at = tir.add %i, %s : index
        %v = memref.load %x[%r, %at, %c] : memref<3x14x8xi32>
        tir.yield %v : i32
      }
      %next = tir.add %i, %c1 : index
      memref.store %total, %x[%c1, %next, %c] : memref<3x14x8xi32>
    }
  }
  func.return
}
