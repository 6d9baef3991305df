// RUN: tir-opt %s --narrow-sums | filecheck %s
// RUN: tir-run %s --expect

// Only the low 8 bits of the sum are used, so nothing needs more.
// CHECK-LABEL: @low
// CHECK: tir.reduce sum {{.*}} -> i8 {
// CHECK-NOT: i64
// CHECK: tir.mul {{.*}} : i8
// CHECK: func.return
func.func @low(%x: memref<3xi16>) -> i8 {
  %c0 = tir.constant 0 : index
  %c3 = tir.constant 3 : index
  %sum = tir.reduce sum (%i = %c0 to %c3) -> i64 {
    %v = memref.load %x[%i] : memref<3xi16>
    %wide = tir.cast %v : i16 to i64
    %square = tir.mul %wide, %wide : i64
    tir.yield %square : i64
  }
  %low = tir.cast %sum : i64 to i8
  func.return %low : i8
}
// 90000 + 49 + 4 is 351 · 256 + 197.
// EXPECT: @low([300, -7, 2]) == -59

// The low bits of a maximum depend on the high bits of its terms.
// CHECK-LABEL: @greatest
// CHECK: tir.reduce max {{.*}} -> i16 {
func.func @greatest(%x: memref<3xi16>) -> i8 {
  %c0 = tir.constant 0 : index
  %c3 = tir.constant 3 : index
  %most = tir.reduce max (%i = %c0 to %c3) -> i16 {
    %v = memref.load %x[%i] : memref<3xi16>
    tir.yield %v : i16
  }
  %low = tir.cast %most : i16 to i8
  func.return %low : i8
}
// EXPECT: @greatest([257, 100, 2]) == 1
