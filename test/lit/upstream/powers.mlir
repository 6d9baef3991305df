// A power with a constant exponent is a few products, with no loop.
// RUN: tir-opt %s --normalize-to-core | filecheck %s
// RUN: tir-run %s --expect

// CHECK-LABEL: @cube
// CHECK-NEXT: arith.constant 3
// CHECK-NEXT: %[[SQUARE:.*]] = tir.mul %x, %x
// CHECK-NEXT: %r = tir.mul %x, %[[SQUARE]]
// CHECK-NEXT: return %r
func.func @cube(%x: f32) -> f32 {
  %three = arith.constant 3 : i64
  %r = math.fpowi %x, %three : f32, i64
  return %r : f32
}
// EXPECT: @cube(-1.5) == -3.375

func.func @inverse_and_one(%x: vector<2xf64>) -> vector<2xf64> {
  %negative = arith.constant dense<-2> : vector<2xi8>
  %zero = arith.constant dense<0> : vector<2xi8>
  %inverse = math.fpowi %x, %negative : vector<2xf64>, vector<2xi8>
  %one = math.fpowi %x, %zero : vector<2xf64>, vector<2xi8>
  %r = arith.addf %inverse, %one : vector<2xf64>
  return %r : vector<2xf64>
}
// EXPECT: @inverse_and_one([2.0, -0.25]) == [1.25, 17.0]

func.func @tenth(%x: i32) -> i32 {
  %ten = arith.constant 10 : i32
  %r = math.ipowi %x, %ten : i32
  return %r : i32
}
// EXPECT: @tenth(-3) == 59049
