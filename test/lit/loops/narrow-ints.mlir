// RUN: tir-opt %s --narrow-ints -o %t && filecheck %s < %t
// RUN: grep '^// EXPECT' %s >> %t && tir-run %t --expect

// The sum of two bytes needs nine bits, and the shift needs all of those.
// CHECK-LABEL: @mean
// CHECK-NOT: i64
// CHECK: tir.add {{.*}} : ui16
// CHECK: tir.shift_right {{.*}} : ui16
// CHECK-NOT: i64
// CHECK: func.return
func.func @mean(%x: memref<3xui8>) -> ui8 {
  %c0 = tir.constant 0 : index
  %c3 = tir.constant 3 : index
  %one = tir.constant 1 : i64
  %offset = tir.constant 255 : i64
  %greatest = tir.reduce max (%i = %c0 to %c3) -> ui8 {
    %v = memref.load %x[%i] : memref<3xui8>
    %wide = tir.cast %v : ui8 to i64
    %sum = tir.add %wide, %offset : i64
    %half = tir.shift_right %sum, %one : i64
    %low = tir.cast %half : i64 to ui8
    tir.yield %low : ui8
  }
  func.return %greatest : ui8
}
// EXPECT: @mean([3, 201, 77]) == 228

// A difference may be negative, so it is divided as a signed number.
// CHECK-LABEL: @signed
// CHECK: tir.floordiv {{.*}} : i16
func.func @signed(%x: memref<2xui8>) -> i64 {
  %c0 = tir.constant 0 : index
  %c2 = tir.constant 2 : index
  %seven = tir.constant 7 : i64
  %least = tir.reduce min (%i = %c0 to %c2) -> i64 {
    %v = memref.load %x[%i] : memref<2xui8>
    %wide = tir.cast %v : ui8 to i64
    %less = tir.sub %seven, %wide : i64
    %quotient = tir.floordiv %less, %seven : i64
    tir.yield %quotient : i64
  }
  func.return %least : i64
}
// EXPECT: @signed([255, 0]) == -36

// Nothing bounds the product, and the shift brings its high bits down.
// CHECK-LABEL: @unbounded
// CHECK: tir.mul {{.*}} : i64
// CHECK: tir.shift_right {{.*}} : i64
func.func @unbounded(%x: memref<2xui8>, %scale: i64) -> ui8 {
  %c0 = tir.constant 0 : index
  %c2 = tir.constant 2 : index
  %count = tir.constant 40 : i64
  %greatest = tir.reduce max (%i = %c0 to %c2) -> ui8 {
    %v = memref.load %x[%i] : memref<2xui8>
    %wide = tir.cast %v : ui8 to i64
    %product = tir.mul %wide, %scale : i64
    %high = tir.shift_right %product, %count : i64
    %low = tir.cast %high : i64 to ui8
    tir.yield %low : ui8
  }
  func.return %greatest : ui8
}
// EXPECT: @unbounded([9, 200], 0x8000000000) == 100

// Each block of the sum fits 32 bits.
// CHECK-LABEL: @squares
// CHECK: tir.reduce sum {{.*}} -> i64
// CHECK: tir.reduce sum {{.*}} -> i32
// CHECK: tir.mul {{.*}} : ui16
func.func @squares(%x: memref<1xui8>, %n: index) -> i64 {
  %c0 = tir.constant 0 : index
  %sum = tir.reduce sum (%i = %c0 to %n) -> i64 {
    %v = memref.load %x[%c0] : memref<1xui8>
    %wide = tir.cast %v : ui8 to i64
    %square = tir.mul %wide, %wide : i64
    tir.yield %square : i64
  }
  func.return %sum : i64
}
// EXPECT: @squares([255], 3) == 195075
// EXPECT: @squares([255], -3) == 0
