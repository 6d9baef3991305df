// RUN: tir-run %s --expect
// RUN: tir-opt %s --tir-pipeline="target=llvm -mtriple=x86_64-linux-gnu -mcpu=x86-64-v4" -t asm -o %t
// RUN: tir-opt %s --tir-pipeline="target=llvm -mtriple=aarch64-linux-gnu" -t asm -o %t

// LLVM 22 ends the process on the plain translation of each of these.

func.func @half_to_mask(%x: f16) -> vector<16xi1> {
  %y = tir.add %x, %x : f16
  %mask = tir.reinterpret %y : f16 to vector<16xi1>
  func.return %mask : vector<16xi1>
}
// EXPECT: @half_to_mask(-0.5) == [False, False, False, False, False, False, False, False, False, False, True, True, True, True, False, True]

func.func @through_an_int(%x: f16, %v: vector<16xi8>) -> (vector<16xi8>, f16) {
  %y = tir.add %x, %x : f16
  %bits = tir.reinterpret %y : f16 to i16
  %mask = tir.reinterpret %bits : i16 to vector<16xi1>
  %zeros = tir.constant dense<0> : vector<16xi8>
  %chosen = tir.select %mask, %v, %zeros : vector<16xi8>
  %positive = tir.gt %v, %zeros : vector<16xi8>
  %number = tir.reinterpret %positive : vector<16xi1> to i16
  %half = tir.reinterpret %number : i16 to f16
  %twice = tir.add %half, %half : f16
  func.return %chosen, %twice : vector<16xi8>, f16
}
// EXPECT: @through_an_int(1.0, [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 3, 4, -5, -6]) == [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -5, 0], 2.0

func.func @bytes_to_half(%x: vector<2xi8>) -> f16 {
  %r = tir.reinterpret %x : vector<2xi8> to f16
  func.return %r : f16
}
// EXPECT: @bytes_to_half([-128, -63]) == -2.75

func.func @joined_bytes_to_half(%x: vector<2xui8>) -> f16 {
  %first = vector.extract %x[0] : ui8 from vector<2xui8>
  %second = vector.extract %x[1] : ui8 from vector<2xui8>
  %low = tir.cast %first : ui8 to ui16
  %wide = tir.cast %second : ui8 to ui16
  %eight = tir.constant 8 : ui16
  %high = tir.shift_left %wide, %eight : ui16
  %bits = tir.bitwise_or %high, %low : ui16
  %r = tir.reinterpret %bits : ui16 to f16
  func.return %r : f16
}
// EXPECT: @joined_bytes_to_half([0x80, 0xc1]) == -2.75

func.func @one_lane(%n: vector<1xui32>, %x: vector<2xui32>) -> (vector<1xui32>, vector<1xui32>) {
  %four = tir.constant dense<4> : vector<1xui32>
  %counts = tir.vectorcombine %four, %n : vector<1xui32> to vector<2xui32>
  %shifted = tir.shift_right %x, %counts : vector<2xui32>
  %rest = tir.sub %counts, %shifted : vector<2xui32>
  %low = tir.vectorlow %rest : vector<2xui32> to vector<1xui32>
  func.return %low, %n : vector<1xui32>, vector<1xui32>
}
// EXPECT: @one_lane([9], [48, 6]) == [1], [9]

// A mask that is only tested keeps its one instruction.
// RUN: tir-opt %s --convert-tir-to-llvm | filecheck %s
// CHECK-LABEL: @any_negative(
// CHECK: llvm.bitcast {{.*}} : vector<16xi1> to i16
func.func @any_negative(%v: vector<16xi8>) -> i1 {
  %zeros = tir.constant dense<0> : vector<16xi8>
  %negative = tir.lt %v, %zeros : vector<16xi8>
  %bits = tir.reinterpret %negative : vector<16xi1> to ui16
  %none = tir.constant 0 : ui16
  %any = tir.ne %bits, %none : ui16
  func.return %any : i1
}
// EXPECT: @any_negative([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, -1]) == True
