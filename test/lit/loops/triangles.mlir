// A recurrence over a triangle goes by columns, and then in blocks that start with a product.
// RUN: tir-opt %s --interchange-triangles | filecheck %s --check-prefix=COLUMNS
// RUN: tir-opt %s --interchange-triangles --block-triangular-sums -o %t && filecheck %s < %t
// RUN: grep '^// EXPECT' %s >> %t && tir-run %t --expect

// COLUMNS: tir.for %[[J:[a-z0-9_]+]] = %c0 to %n {
// COLUMNS-NEXT: %[[BELOW:.*]] = tir.add %[[J]],
// COLUMNS-NEXT: tir.for %[[I:[a-z0-9_]+]] = %[[BELOW]] to %n {
// COLUMNS: memref.store %{{.*}}, %a[%[[I]], %[[J]]]

// CHECK: %[[PARTS:.*]] = memref.alloc({{.*}} : memref<?x16xi32>
// CHECK: memref.store %{{.*}}, %[[PARTS]][
// CHECK: memref.load %[[PARTS]][
// CHECK: tir.trips = 16
func.func @lower_triangle(%a: memref<?x?xi32>, %n: index) {
  %c0 = tir.constant 0 : index
  %c1 = tir.constant 1 : index
  tir.for %i = %c0 to %n {
    tir.for %j = %c0 to %i {
      %old = memref.load %a[%i, %j] : memref<?x?xi32>
      %new = scf.for %k = %c0 to %j step %c1 iter_args(%s = %old) -> (i32) {
        %x = memref.load %a[%i, %k] : memref<?x?xi32>
        %y = memref.load %a[%j, %k] : memref<?x?xi32>
        %term = tir.mul %x, %y : i32
        %next = tir.sub %s, %term : i32
        scf.yield %next : i32
      }
      memref.store %new, %a[%i, %j] : memref<?x?xi32>
    }
  }
  func.return
}
// EXPECT: @lower_triangle([[0, 0, 0], [2, 0, 0], [3, 7, 0]], 3) writes [[0, 0, 0], [2, 0, 0], [3, 1, 0]]
