// Accesses to subviews become accesses to whole buffers, behind checks of the views' extents.
// RUN: tir-opt %s --normalize-to-core=keep-subviews=true --fold-views -o %t && filecheck %s < %t
// RUN: grep '^// EXPECT' %s >> %t && tir-run %t --expect

// CHECK-LABEL: @every_other_in_a_column(
// CHECK-NOT: memref.{{subview|reinterpret_cast}}
// CHECK: tir.assert {{.*}} of %column
// CHECK: memref.load %a[%{{.*}}, %j] {tir.checked}
func.func @every_other_in_a_column(%a: memref<5x2xi32>, %j: index, %i: index) -> i32 {
  %column = memref.subview %a[1, %j] [2, 1] [2, 1] : memref<5x2xi32> to memref<2xi32, strided<[4], offset: ?>>
  %v = memref.load %column[%i] : memref<2xi32, strided<[4], offset: ?>>
  func.return %v : i32
}
// EXPECT: @every_other_in_a_column([[0, 1], [2, 3], [4, 5], [6, 7], [8, 9]], 1, 1) == 7
// EXPECT: @every_other_in_a_column([[0, 1], [2, 3], [4, 5], [6, 7], [8, 9]], 1, 2) raises IndexError: index 2 is out of bounds for axis 0 of %column

// A view that is needed as a value is expanded.
// CHECK-LABEL: @tail(
// CHECK: memref.reinterpret_cast %x
func.func @tail(%x: memref<4xi32>) -> memref<2xi32, strided<[1], offset: 2>> {
  %v = memref.subview %x[2] [2] [1] : memref<4xi32> to memref<2xi32, strided<[1], offset: 2>>
  func.return %v : memref<2xi32, strided<[1], offset: 2>>
}
