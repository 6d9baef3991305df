// An independent loop that walks down through memory runs upwards.
// RUN: tir-opt %s --reverse-loops --vectorize-loops -o %t && filecheck %s < %t
// RUN: grep '^// EXPECT' %s >> %t && tir-run %t --expect

// CHECK-LABEL: @count_down(
// CHECK: vector.store
func.func @count_down(%y: memref<?xindex>, %last: index, %n: index) {
  %c0 = tir.constant 0 : index
  tir.for %i = %c0 to %n {
    %at = tir.sub %last, %i : index
    memref.store %i, %y[%at] : memref<?xindex>
  }
  func.return
}
// EXPECT: @count_down([9, 9, 9, 9, 9, 9, 9], 5, 5) writes [9, 4, 3, 2, 1, 0, 9]

// Each iteration reads what the next one overwrites.
func.func @shift_up(%x: memref<4xi32>) {
  %c0 = tir.constant 0 : index
  %c2 = tir.constant 2 : index
  %c3 = tir.constant 3 : index
  tir.for %i = %c0 to %c3 {
    %from = tir.sub %c2, %i : index
    %to = tir.sub %c3, %i : index
    %v = memref.load %x[%from] : memref<4xi32>
    memref.store %v, %x[%to] : memref<4xi32>
  }
  func.return
}
// EXPECT: @shift_up([1, 2, 3, 4]) writes [1, 1, 2, 3]
