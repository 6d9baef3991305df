// This file is written as it prints, so it is its own expected output.
// RUN: %source > %t
// RUN: tir-opt %s | grep . | diff %t -
// RUN: tir-opt %s --print-op-generic | tir-opt | grep . | diff %t -
// RUN: xdsl-opt %s | grep . | diff %t -

builtin.module {
  func.func @arithmetic(%a: i32, %b: i32, %u: ui8, %n: index, %x: f32, %h: bf16, %v: vector<4xf16>) {
    %add = tir.add %a, %b : i32
    %sub = tir.sub %u, %u : ui8
    %mul = tir.mul %v, %v : vector<4xf16>
    %div = tir.div %h, %h : bf16
    %mod = tir.mod %x, %x : f32
    %floordiv = tir.floordiv %n, %n : index
    %floormod = tir.floormod %b, %a : i32
    %neg = tir.neg %x : f32
    %abs = tir.abs %a : i32
    %min = tir.min %a, %b : i32
    %max = tir.max %v, %mul : vector<4xf16>
    %fma = tir.fma %x, %mod, %neg : f32
    %scaled = tir.q_multiply_shift %a, %b, %add, %abs : i32
    %noted = tir.add %x, %neg {note = "kept"} : f32
    func.return
  }
  func.func @bits(%a: ui32, %b: ui32, %p: i1, %v: vector<8xi16>) {
    %and = tir.bitwise_and %a, %b : ui32
    %or = tir.bitwise_or %p, %p : i1
    %xor = tir.bitwise_xor %v, %v : vector<8xi16>
    %not = tir.bitwise_not %p : i1
    %left = tir.shift_left %a, %b : ui32
    %right = tir.shift_right %v, %xor : vector<8xi16>
    %ones = tir.popcount %a : ui32
    %wide = tir.large_uint_imm %a, %b : ui64
    func.return
  }
  func.func @logic(%a: i64, %b: i64, %p: i1, %v: vector<4xf64>, %h: !tir.handle) {
    %eq = tir.eq %p, %p : i1
    %ne = tir.ne %a, %b : i64
    %lt = tir.lt %a, %b : i64
    %le = tir.le %b, %a : i64
    %gt = tir.gt %v, %v : vector<4xf64>
    %ge = tir.ge %a, %b : i64
    %nan = tir.isnan %v : vector<4xf64>
    %add_fits = tir.add_fits %a, %b : i64
    %sub_fits = tir.sub_fits %a, %b : i64
    %mul_fits = tir.mul_fits %a, %b : i64
    %likely = tir.likely %lt : i1
    %lanes = tir.select %nan, %v, %v : vector<4xf64>
    %pointer = tir.select %p, %h, %h : !tir.handle
    func.return
  }
  func.func @conversions(%x: f32, %i: i32, %j: i32, %h: !tir.handle) {
    %cast = tir.cast %i : i32 to f32
    %bits = tir.reinterpret %x : f32 to ui32
    %bytes = tir.reinterpret %x : f32 to vector<4xi8>
    %address = tir.reinterpret %h : !tir.handle to i64
    %all = tir.broadcast %x : f32 to vector<8xf32>
    %ramp = tir.ramp %i, %j : i32 to vector<8xi32>
    %low = tir.vectorlow %all : vector<8xf32> to vector<4xf32>
    %high = tir.vectorhigh %all : vector<8xf32> to vector<4xf32>
    %both = tir.vectorcombine %high, %low : vector<4xf32> to vector<8xf32>
    func.return
  }
  func.func @math(%x: f32, %y: f32, %v: vector<2xf64>) {
    %floor = tir.floor %x : f32
    %ceil = tir.ceil %x : f32
    %trunc = tir.trunc %x : f32
    %round = tir.round %x : f32
    %sqrt = tir.sqrt %v : vector<2xf64>
    %fmod = tir.fmod %x, %y : f32
    %exp = tir.exp %x : f32
    %power = tir.exp2 %x : f32
    %log = tir.log %x : f32
    %octaves = tir.log2 %x : f32
    %pow = tir.pow %x, %y : f32
    %rsqrt = tir.rsqrt %x : f32
    %sin = tir.sin %x : f32
    %cos = tir.cos %x : f32
    %tanh = tir.tanh %x : f32
    %sigmoid = tir.sigmoid %v : vector<2xf64>
    %erf = tir.erf %x : f32
    %growth = tir.expm1 %x : f32
    %decades = tir.log10 %x : f32
    %log1p = tir.log1p %x : f32
    %cbrt = tir.cbrt %x : f32
    %tan = tir.tan %x : f32
    %asin = tir.asin %x : f32
    %acos = tir.acos %x : f32
    %atan = tir.atan %x : f32
    %sinh = tir.sinh %x : f32
    %cosh = tir.cosh %x : f32
    %asinh = tir.asinh %x : f32
    %acosh = tir.acosh %x : f32
    %atanh = tir.atanh %x : f32
    %angle = tir.atan2 %x, %y : f32
    %hypot = tir.hypot %x, %y : f32
    func.return
  }
  func.func @constants() {
    %yes = tir.constant true
    %no = tir.constant false
    %byte = tir.constant 255 : ui8
    %lowest = tir.constant -9223372036854775808 : i64
    %highest = tir.constant 18446744073709551615 : ui64
    %index = tir.constant -1 : index
    %tenth = tir.constant 0.1 : f32
    %double = tir.constant 0.30000000000000004 : f64
    %half = tir.constant 0.333 : f16
    %brain = tir.constant 1.5 : bf16
    %subnormal = tir.constant 1.0e-45 : f32
    %zero = tir.constant -0.0 : f32
    %payload = tir.constant 0x7FC01234 : f32
    %special = tir.constant dense<[0x7F800000, -0.0]> : vector<2xf32>
    %splat = tir.constant dense<-7> : vector<4xi8>
    %mask = tir.constant dense<[true, false, true]> : vector<3xi1>
    func.return
  }
}
