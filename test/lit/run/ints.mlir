// Ints wrap, and no input is undefined.
// RUN: tir-run %s --expect

func.func @ring(%a: i32, %b: i32) -> (i32, i32, i32, i32, i32) {
  %0 = tir.add %a, %b : i32
  %1 = tir.sub %a, %b : i32
  %2 = tir.mul %a, %b : i32
  %3 = tir.min %a, %b : i32
  %4 = tir.max %a, %b : i32
  func.return %0, %1, %2, %3, %4 : i32, i32, i32, i32, i32
}
// EXPECT: @ring(7, -3) == 4, 10, -21, -3, 7
// EXPECT: @ring(2147483647, 1) == -2147483648, 2147483646, 2147483647, 1, 2147483647
// EXPECT: @ring(-2147483648, -1) == 2147483647, -2147483647, -2147483648, -2147483648, -1
// EXPECT: @ring(65536, 65537) == 131073, -1, 65536, 65536, 65537

func.func @ring_lanes(%a: vector<4xi32>, %b: vector<4xi32>) -> (vector<4xi32>, vector<4xi32>, vector<4xi32>, vector<4xi32>, vector<4xi32>) {
  %0 = tir.add %a, %b : vector<4xi32>
  %1 = tir.sub %a, %b : vector<4xi32>
  %2 = tir.mul %a, %b : vector<4xi32>
  %3 = tir.min %a, %b : vector<4xi32>
  %4 = tir.max %a, %b : vector<4xi32>
  func.return %0, %1, %2, %3, %4 : vector<4xi32>, vector<4xi32>, vector<4xi32>, vector<4xi32>, vector<4xi32>
}
// EXPECT: @ring_lanes([7, 2147483647, -2147483648, 65536], [-3, 1, -1, 65537]) == [4, -2147483648, 2147483647, 131073], [10, 2147483646, -2147483647, -1], [-21, 2147483647, -2147483648, 65536], [-3, 1, -2147483648, 65536], [7, 2147483647, -1, 65537]

func.func @unsigned_ring(%a: ui8, %b: ui8) -> (ui8, ui8, ui8, ui8, ui8) {
  %0 = tir.add %a, %b : ui8
  %1 = tir.sub %a, %b : ui8
  %2 = tir.mul %a, %b : ui8
  %3 = tir.min %a, %b : ui8
  %4 = tir.max %a, %b : ui8
  func.return %0, %1, %2, %3, %4 : ui8, ui8, ui8, ui8, ui8
}
// EXPECT: @unsigned_ring(200, 100) == 44, 100, 32, 100, 200
// EXPECT: @unsigned_ring(0, 255) == 255, 1, 0, 0, 255

func.func @unsigned_ring_lanes(%a: vector<2xui8>, %b: vector<2xui8>) -> (vector<2xui8>, vector<2xui8>, vector<2xui8>, vector<2xui8>, vector<2xui8>) {
  %0 = tir.add %a, %b : vector<2xui8>
  %1 = tir.sub %a, %b : vector<2xui8>
  %2 = tir.mul %a, %b : vector<2xui8>
  %3 = tir.min %a, %b : vector<2xui8>
  %4 = tir.max %a, %b : vector<2xui8>
  func.return %0, %1, %2, %3, %4 : vector<2xui8>, vector<2xui8>, vector<2xui8>, vector<2xui8>, vector<2xui8>
}
// EXPECT: @unsigned_ring_lanes([200, 0], [100, 255]) == [44, 255], [100, 1], [32, 0], [100, 0], [200, 255]

func.func @signs(%x: i8) -> (i8, i8) {
  %0 = tir.neg %x : i8
  %1 = tir.abs %x : i8
  func.return %0, %1 : i8, i8
}
// EXPECT: @signs(5) == -5, 5
// EXPECT: @signs(-127) == 127, 127
// EXPECT: @signs(-128) == -128, -128

func.func @signs_lanes(%x: vector<3xi8>) -> (vector<3xi8>, vector<3xi8>) {
  %0 = tir.neg %x : vector<3xi8>
  %1 = tir.abs %x : vector<3xi8>
  func.return %0, %1 : vector<3xi8>, vector<3xi8>
}
// EXPECT: @signs_lanes([5, -127, -128]) == [-5, 127, -128], [5, 127, -128]

func.func @unsigned_signs(%x: ui16) -> (ui16, ui16) {
  %0 = tir.neg %x : ui16
  %1 = tir.abs %x : ui16
  func.return %0, %1 : ui16, ui16
}
// EXPECT: @unsigned_signs(65535) == 1, 65535

func.func @division(%a: i32, %b: i32) -> (i32, i32, i32, i32) {
  %0 = tir.div %a, %b : i32
  %1 = tir.mod %a, %b : i32
  %2 = tir.floordiv %a, %b : i32
  %3 = tir.floormod %a, %b : i32
  func.return %0, %1, %2, %3 : i32, i32, i32, i32
}
// EXPECT: @division(7, 2) == 3, 1, 3, 1
// EXPECT: @division(-7, 2) == -3, -1, -4, 1
// EXPECT: @division(7, -2) == -3, 1, -4, -1
// EXPECT: @division(-7, -2) == 3, -1, 3, -1
// EXPECT: @division(-6, 3) == -2, 0, -2, 0
// EXPECT: @division(-7, 0) == 0, 0, 0, 0
// EXPECT: @division(7, -1) == -7, 0, -7, 0
// EXPECT: @division(-2147483648, -1) == -2147483648, 0, -2147483648, 0

func.func @division_lanes(%a: vector<8xi32>, %b: vector<8xi32>) -> (vector<8xi32>, vector<8xi32>, vector<8xi32>, vector<8xi32>) {
  %0 = tir.div %a, %b : vector<8xi32>
  %1 = tir.mod %a, %b : vector<8xi32>
  %2 = tir.floordiv %a, %b : vector<8xi32>
  %3 = tir.floormod %a, %b : vector<8xi32>
  func.return %0, %1, %2, %3 : vector<8xi32>, vector<8xi32>, vector<8xi32>, vector<8xi32>
}
// EXPECT: @division_lanes([7, -7, 7, -7, -6, -7, 7, -2147483648], [2, 2, -2, -2, 3, 0, -1, -1]) == [3, -3, -3, 3, -2, 0, -7, -2147483648], [1, -1, 1, -1, 0, 0, 0, 0], [3, -4, -4, 3, -2, 0, -7, -2147483648], [1, 1, -1, -1, 0, 0, 0, 0]

func.func @index_division(%a: index, %b: index) -> (index, index, index, index) {
  %0 = tir.div %a, %b : index
  %1 = tir.mod %a, %b : index
  %2 = tir.floordiv %a, %b : index
  %3 = tir.floormod %a, %b : index
  func.return %0, %1, %2, %3 : index, index, index, index
}
// EXPECT: @index_division(-0x8000000000000000, -1) == -0x8000000000000000, 0, -0x8000000000000000, 0
// EXPECT: @index_division(-1, 0x7FFFFFFFFFFFFFFF) == 0, -1, -1, 0x7FFFFFFFFFFFFFFE

func.func @unsigned_division(%a: ui64, %b: ui64) -> (ui64, ui64, ui64, ui64) {
  %0 = tir.div %a, %b : ui64
  %1 = tir.mod %a, %b : ui64
  %2 = tir.floordiv %a, %b : ui64
  %3 = tir.floormod %a, %b : ui64
  func.return %0, %1, %2, %3 : ui64, ui64, ui64, ui64
}
// EXPECT: @unsigned_division(0xFFFFFFFFFFFFFFFF, 2) == 0x7FFFFFFFFFFFFFFF, 1, 0x7FFFFFFFFFFFFFFF, 1
// EXPECT: @unsigned_division(5, 0xFFFFFFFFFFFFFFFF) == 0, 5, 0, 5
// EXPECT: @unsigned_division(5, 0) == 0, 0, 0, 0

func.func @unsigned_division_lanes(%a: vector<3xui64>, %b: vector<3xui64>) -> (vector<3xui64>, vector<3xui64>, vector<3xui64>, vector<3xui64>) {
  %0 = tir.div %a, %b : vector<3xui64>
  %1 = tir.mod %a, %b : vector<3xui64>
  %2 = tir.floordiv %a, %b : vector<3xui64>
  %3 = tir.floormod %a, %b : vector<3xui64>
  func.return %0, %1, %2, %3 : vector<3xui64>, vector<3xui64>, vector<3xui64>, vector<3xui64>
}
// EXPECT: @unsigned_division_lanes([0xFFFFFFFFFFFFFFFF, 5, 5], [2, 0xFFFFFFFFFFFFFFFF, 0]) == [0x7FFFFFFFFFFFFFFF, 0, 0], [1, 5, 0], [0x7FFFFFFFFFFFFFFF, 0, 0], [1, 5, 0]

func.func @order(%a: i16, %b: i16) -> (i1, i1, i1, i1, i1, i1) {
  %0 = tir.eq %a, %b : i16
  %1 = tir.ne %a, %b : i16
  %2 = tir.lt %a, %b : i16
  %3 = tir.le %a, %b : i16
  %4 = tir.gt %a, %b : i16
  %5 = tir.ge %a, %b : i16
  func.return %0, %1, %2, %3, %4, %5 : i1, i1, i1, i1, i1, i1
}
// EXPECT: @order(-1, 1) == false, true, true, true, false, false
// EXPECT: @order(4, 4) == true, false, false, true, false, true
// EXPECT: @order(32767, -32768) == false, true, false, false, true, true

func.func @order_lanes(%a: vector<3xi16>, %b: vector<3xi16>) -> (vector<3xi1>, vector<3xi1>, vector<3xi1>, vector<3xi1>, vector<3xi1>, vector<3xi1>) {
  %0 = tir.eq %a, %b : vector<3xi16>
  %1 = tir.ne %a, %b : vector<3xi16>
  %2 = tir.lt %a, %b : vector<3xi16>
  %3 = tir.le %a, %b : vector<3xi16>
  %4 = tir.gt %a, %b : vector<3xi16>
  %5 = tir.ge %a, %b : vector<3xi16>
  func.return %0, %1, %2, %3, %4, %5 : vector<3xi1>, vector<3xi1>, vector<3xi1>, vector<3xi1>, vector<3xi1>, vector<3xi1>
}
// EXPECT: @order_lanes([-1, 4, 32767], [1, 4, -32768]) == [false, true, false], [true, false, true], [true, false, false], [true, true, false], [false, false, true], [false, true, true]

func.func @unsigned_order(%a: ui64, %b: ui64) -> (i1, i1, i1, i1) {
  %0 = tir.lt %a, %b : ui64
  %1 = tir.le %a, %b : ui64
  %2 = tir.gt %a, %b : ui64
  %3 = tir.ge %a, %b : ui64
  func.return %0, %1, %2, %3 : i1, i1, i1, i1
}
// EXPECT: @unsigned_order(0x8000000000000000, 1) == false, false, true, true

func.func @bool_order(%a: i1, %b: i1) -> (i1, i1, i1) {
  %0 = tir.eq %a, %b : i1
  %1 = tir.lt %a, %b : i1
  %2 = tir.ge %a, %b : i1
  func.return %0, %1, %2 : i1, i1, i1
}
// EXPECT: @bool_order(false, true) == false, true, false

func.func @scale(%x: i32, %y: i32, %q: i32, %s: i32) -> i32 {
  %0 = tir.q_multiply_shift %x, %y, %q, %s : i32
  func.return %0 : i32
}
// Ties go up on both sides of zero.
// EXPECT: @scale(5, 1073741824, 31, 0) == 3
// EXPECT: @scale(-5, 1073741824, 31, 0) == -2
// Rounding does not overflow, and a power of two is no special case.
// EXPECT: @scale(2147483647, 1073741824, 31, 0) == 1073741824
// EXPECT: @scale(100, 1073741824, 30, 0) == 100
// EXPECT: @scale(-2147483648, -2147483648, 31, 0) == -2147483648
// EXPECT: @scale(-2147483648, -2147483648, 63, 0) == 1
// No shift, a left shift, and shifts past 64 bits or past an i32.
// EXPECT: @scale(-7, 3, 4, 4) == -21
// EXPECT: @scale(7, 3, 0, 4) == 336
// EXPECT: @scale(7, 3, 0, 64) == 0
// EXPECT: @scale(-7, 3, 64, 0) == 0
// EXPECT: @scale(-7, 3, 2147483647, -2147483648) == 0
// EXPECT: @scale(7, 3, -2147483648, 2147483647) == 0

func.func @scale_lanes(%x: vector<12xi32>, %y: vector<12xi32>, %q: vector<12xi32>, %s: vector<12xi32>) -> vector<12xi32> {
  %0 = tir.q_multiply_shift %x, %y, %q, %s : vector<12xi32>
  func.return %0 : vector<12xi32>
}
// EXPECT: @scale_lanes([5, -5, 2147483647, 100, -2147483648, -2147483648, -7, 7, 7, -7, -7, 7], [1073741824, 1073741824, 1073741824, 1073741824, -2147483648, -2147483648, 3, 3, 3, 3, 3, 3], [31, 31, 31, 30, 31, 63, 4, 0, 0, 64, 2147483647, -2147483648], [0, 0, 0, 0, 0, 0, 4, 4, 64, 0, -2147483648, 2147483647]) == [3, -2, 1073741824, 100, -2147483648, 1, -21, 336, 0, 0, 0, 0]

func.func @fits(%a: i64, %b: i64) -> (i1, i1, i1) {
  %sum = tir.add_fits %a, %b : i64
  %difference = tir.sub_fits %a, %b : i64
  %product = tir.mul_fits %a, %b : i64
  func.return %sum, %difference, %product : i1, i1, i1
}
// EXPECT: @fits(9223372036854775806, 1) == (true, true, true)
// EXPECT: @fits(9223372036854775807, 1) == (false, true, true)
// EXPECT: @fits(-9223372036854775808, 1) == (true, false, true)
// EXPECT: @fits(-9223372036854775808, -1) == (false, true, false)
// EXPECT: @fits(4294967296, -2147483648) == (true, true, true)
// EXPECT: @fits(4294967296, 2147483648) == (true, true, false)
