// RUN: tir-opt %s --split-long-sums | filecheck %s --check-prefixes=CHECK,WIDE
// RUN: tir-opt %s --split-long-sums=fast-f64=false | filecheck %s --check-prefixes=CHECK,BLOCKS
// RUN: tir-run %s --expect

// CHECK-LABEL: @long(
// WIDE-NOT: scf.while
// WIDE: tir.reduce sum {{.*}} -> f64
// BLOCKS: scf.while
// BLOCKS: tir.reduce sum {{.*}} -> f32
func.func @long(%x: f32, %n: index) -> f32 {
  %c0 = tir.constant 0 : index
  %c1 = tir.constant 1 : index
  %s = tir.reduce sum (%i = %c0 to %n) -> f32 {
    %first = tir.lt %i, %c1 : index
    %one = tir.constant 1.0 : f32
    %t = tir.select %first, %x, %one : f32
    tir.yield %t : f32
  }
  func.return %s : f32
}
// EXPECT: @long(0.5, 1000) == 999.5
// EXPECT: @long(0.5, -3) == 0.0

// No type is wider than f64. The axis of 3 lies whole in each block.
// CHECK-LABEL: @doubles(
// CHECK: scf.while
// CHECK: tir.reduce sum (%{{.*}} = %{{.*}} to %{{.*}}, %{{.*}} = %c0 to %{{.*}}) -> f64
func.func @doubles(%n: index) -> f64 {
  %c0 = tir.constant 0 : index
  %c3 = tir.constant 3 : index
  %s = tir.reduce sum (%i = %c0 to %n, %j = %c0 to %c3) -> f64 {
    %k = tir.mul %i, %j : index
    %t = tir.cast %k : index to f64
    tir.yield %t : f64
  }
  func.return %s : f64
}
// EXPECT: @doubles(100) == 14850.0

// CHECK-LABEL: @short(
// CHECK-NOT: scf.while
// CHECK: tir.reduce sum {{.*}} -> f32
func.func @short(%x: f32) -> f32 {
  %c0 = tir.constant 0 : index
  %n = tir.constant 128 : index
  %s = tir.reduce sum (%i = %c0 to %n) -> f32 {
    tir.yield %x : f32
  }
  func.return %s : f32
}
