// Cheaper forms, which give the same bits. test_short_math.py compares those of the math functions.
// RUN: tir-opt %s --shorten-math=vector-bits=128 -o %t && filecheck %s < %t
// RUN: grep '^// EXPECT' %s >> %t && tir-run %t --expect

// CHECK-LABEL: @from_the_high_word(
// CHECK-NOT: tir.q_multiply_shift
func.func @from_the_high_word(%x: i32, %y: i32) -> i32 {
  %q = tir.constant 31 : i32
  %s = tir.constant -8 : i32
  %r = tir.q_multiply_shift %x, %y, %q, %s : i32
  func.return %r : i32
}
// That is x / 512, with ties going up. The largest product is 2^62.
// EXPECT: @from_the_high_word(256, 0x40000000) == 1
// EXPECT: @from_the_high_word(255, 0x40000000) == 0
// EXPECT: @from_the_high_word(-256, 0x40000000) == 0
// EXPECT: @from_the_high_word(-257, 0x40000000) == -1
// EXPECT: @from_the_high_word(-2147483648, -2147483648) == 0x800000

// CHECK-LABEL: @from_both_words(
// CHECK-NOT: tir.q_multiply_shift
func.func @from_both_words(%x: i32, %y: i32) -> i32 {
  %q = tir.constant 31 : i32
  %s = tir.constant 0 : i32
  %r = tir.q_multiply_shift %x, %y, %q, %s : i32
  func.return %r : i32
}
// EXPECT: @from_both_words(-3, 0x40000000) == -1
// EXPECT: @from_both_words(-2147483648, -2147483648) == -2147483648

// CHECK-LABEL: @unknown_shift(
// CHECK: tir.q_multiply_shift
func.func @unknown_shift(%x: i32, %y: i32, %s: i32) -> i32 {
  %q = tir.constant 31 : i32
  %r = tir.q_multiply_shift %x, %y, %q, %s : i32
  func.return %r : i32
}

// CHECK-LABEL: @two_registers(
// CHECK: scf.if
// CHECK-NEXT: tir.exp %x {tir.ordinary}
// CHECK: else
// CHECK-NEXT: tir.exp %x :
func.func @two_registers(%x: vector<8xf32>) -> vector<8xf32> {
  %r = tir.exp %x : vector<8xf32>
  func.return %r : vector<8xf32>
}

// CHECK-LABEL: @one_register(
// CHECK-NEXT: tir.log
func.func @one_register(%x: vector<4xf32>) -> vector<4xf32> {
  %r = tir.log %x : vector<4xf32>
  func.return %r : vector<4xf32>
}

// CHECK-LABEL: @doubles(
// CHECK: tir.log2 %x {tir.ordinary}
func.func @doubles(%x: vector<4xf64>) -> vector<4xf64> {
  %r = tir.log2 %x : vector<4xf64>
  func.return %r : vector<4xf64>
}
// EXPECT: @doubles([1, 2, 0.25, 1024]) == [0.0, 1.0, -2.0, 10.0]
// EXPECT: @doubles([1, 2, 5e-324, 1024]) == [0.0, 1.0, -1074.0, 10.0]

// CHECK-LABEL: @halves(
// CHECK-NEXT: tir.exp
func.func @halves(%x: vector<32xf16>) -> vector<32xf16> {
  %r = tir.exp %x : vector<32xf16>
  func.return %r : vector<32xf16>
}
