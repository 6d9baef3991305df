// A flat counter becomes a row and a column. The old loop runs what fills no row.
// RUN: tir-opt %s --split-flat-loops -o %t && filecheck %s < %t
// RUN: grep '^// EXPECT' %s >> %t && tir-run %t --expect

// CHECK-LABEL: @unflatten(
// CHECK: tir.for %[[ROW:[a-z0-9_]+]]
// CHECK: tir.for %[[COLUMN:[a-z0-9_]+]] = %{{.*}} to %n {
// CHECK: memref.store %{{.*}}, %y[%[[ROW]], %[[COLUMN]]]
// CHECK: tir.floordiv %p, %n
// CHECK: tir.finished
func.func @unflatten(%y: memref<?x?xindex>, %count: index, %n: index) {
  %c0 = tir.constant 0 : index
  tir.for %p = %c0 to %count {
    %i = tir.floordiv %p, %n : index
    %j = tir.floormod %p, %n : index
    memref.store %p, %y[%i, %j] : memref<?x?xindex>
  }
  func.return
}
// EXPECT: @unflatten([[9, 9, 9], [9, 9, 9]], 5, 3) writes [[0, 1, 2], [3, 4, 9]]
// EXPECT: @unflatten([[9, 9, 9], [9, 9, 9]], 1, -3) writes [[0, 9, 9], [9, 9, 9]]
