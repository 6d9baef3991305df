// The functions with a ULP bound. Special values are exact, and follow C99. The others are the
// true values, worked out with mpmath and rounded.
// RUN: tir-run %s --expect

func.func @exp(%x: f32) -> f32 {
  %0 = tir.exp %x : f32
  func.return %0 : f32
}
// EXPECT: @exp(1) == 2.7182817 within 1 ulp
// EXPECT: @exp(-0.3) == 0.7408182 within 1 ulp
// EXPECT: @exp(88.7) == 3.3259769e+38 within 1 ulp
// EXPECT: @exp(-100) == 3.8e-44 within 1 ulp
// EXPECT: @exp(-0.0) == 1
// EXPECT: @exp(-inf) == 0
// EXPECT: @exp(inf) == inf
// EXPECT: @exp(89) == inf
// EXPECT: @exp(-105) == 0
// EXPECT: @exp(nan) == nan

func.func @log(%x: f32) -> f32 {
  %0 = tir.log %x : f32
  func.return %0 : f32
}
// EXPECT: @log(2) == 0.6931472 within 2 ulp
// EXPECT: @log(0.99999994) == -5.9604645e-08 within 2 ulp
// EXPECT: @log(1e-42) == -96.708046 within 2 ulp
// EXPECT: @log(3e38) == 88.59685 within 2 ulp
// EXPECT: @log(1) == 0
// EXPECT: @log(0) == -inf
// EXPECT: @log(-0.0) == -inf
// EXPECT: @log(-1) == nan
// EXPECT: @log(inf) == inf
// EXPECT: @log(nan) == nan

func.func @tanh(%x: f32) -> f32 {
  %0 = tir.tanh %x : f32
  func.return %0 : f32
}
// EXPECT: @tanh(1e-10) == 1e-10 within 3 ulp
// EXPECT: @tanh(0.5) == 0.46211717 within 3 ulp
// EXPECT: @tanh(-3) == -0.9950548 within 3 ulp
// EXPECT: @tanh(1e-42) == 1e-42 within 3 ulp
// EXPECT: @tanh(-0.0) == -0.0
// EXPECT: @tanh(inf) == 1
// EXPECT: @tanh(-100) == -1
// EXPECT: @tanh(nan) == nan

func.func @sigmoid(%x: f32) -> f32 {
  %0 = tir.sigmoid %x : f32
  func.return %0 : f32
}
// EXPECT: @sigmoid(1) == 0.7310586 within 3 ulp
// EXPECT: @sigmoid(-20) == 2.0611537e-09 within 3 ulp
// EXPECT: @sigmoid(-89) == 2.227364e-39 within 3 ulp
// EXPECT: @sigmoid(-100) == 3.8e-44 within 3 ulp
// EXPECT: @sigmoid(0) == 0.5
// EXPECT: @sigmoid(inf) == 1
// EXPECT: @sigmoid(-inf) == 0
// EXPECT: @sigmoid(nan) == nan

func.func @erf(%x: f32) -> f32 {
  %0 = tir.erf %x : f32
  func.return %0 : f32
}
// EXPECT: @erf(1e-10) == 1.1283792e-10 within 3 ulp
// EXPECT: @erf(0.5) == 0.5204999 within 3 ulp
// EXPECT: @erf(-2) == -0.9953223 within 3 ulp
// EXPECT: @erf(1e-42) == 1.13e-42 within 3 ulp
// EXPECT: @erf(-0.0) == -0.0
// EXPECT: @erf(inf) == 1
// EXPECT: @erf(-inf) == -1
// EXPECT: @erf(nan) == nan

func.func @exp2(%x: f32) -> f32 {
  %0 = tir.exp2 %x : f32
  func.return %0 : f32
}
// EXPECT: @exp2(0.5) == 1.4142135 within 3 ulp
// EXPECT: @exp2(-140.5) == 5.07e-43 within 3 ulp
// EXPECT: @exp2(-inf) == 0
// EXPECT: @exp2(128) == inf

func.func @log2(%x: f32) -> f32 {
  %0 = tir.log2 %x : f32
  func.return %0 : f32
}
// EXPECT: @log2(10) == 3.321928 within 3 ulp
// EXPECT: @log2(1e-42) == -139.52022 within 3 ulp
// EXPECT: @log2(1) == 0
// EXPECT: @log2(0) == -inf
// EXPECT: @log2(-1) == nan

func.func @rsqrt(%x: f32) -> f32 {
  %0 = tir.rsqrt %x : f32
  func.return %0 : f32
}
// EXPECT: @rsqrt(2) == 0.70710677 within 3 ulp
// EXPECT: @rsqrt(1e-42) == 9.9973656e+20 within 3 ulp
// EXPECT: @rsqrt(0) == inf
// EXPECT: @rsqrt(-0.0) == -inf
// EXPECT: @rsqrt(inf) == 0
// EXPECT: @rsqrt(-1) == nan

func.func @sin(%x: f32) -> f32 {
  %0 = tir.sin %x : f32
  func.return %0 : f32
}
// EXPECT: @sin(1) == 0.84147096 within 3 ulp
// EXPECT: @sin(1e30) == -0.79116344 within 3 ulp
// EXPECT: @sin(-0.0) == -0.0
// EXPECT: @sin(inf) == nan

func.func @cos(%x: f32) -> f32 {
  %0 = tir.cos %x : f32
  func.return %0 : f32
}
// EXPECT: @cos(1) == 0.5403023 within 3 ulp
// EXPECT: @cos(1.5707964) == -4.371139e-08 within 3 ulp
// EXPECT: @cos(0) == 1
// EXPECT: @cos(inf) == nan

func.func @pow(%x: f32, %y: f32) -> f32 {
  %0 = tir.pow %x, %y : f32
  func.return %0 : f32
}
// EXPECT: @pow(2, 0.5) == 1.4142135 within 2 ulp
// EXPECT: @pow(-1.5, 3) == -3.375 within 2 ulp
// EXPECT: @pow(nan, 0) == 1
// EXPECT: @pow(1, nan) == 1
// EXPECT: @pow(-1, inf) == 1
// EXPECT: @pow(-0.0, -1) == -inf
// EXPECT: @pow(-8, 0.5) == nan

func.func @lanes(%x: vector<4xf32>) -> (vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>) {
  %0 = tir.exp %x : vector<4xf32>
  %1 = tir.log %x : vector<4xf32>
  %2 = tir.tanh %x : vector<4xf32>
  %3 = tir.sigmoid %x : vector<4xf32>
  %4 = tir.erf %x : vector<4xf32>
  %5 = tir.sin %x : vector<4xf32>
  func.return %0, %1, %2, %3, %4, %5 : vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>
}
// EXPECT: @lanes([0.25, 3, 1e-42, 80]) == [1.2840254, 20.085537, 1.0, 5.5406225e+34], [-1.3862944, 1.0986123, -96.708046, 4.3820267], [0.24491866, 0.9950548, 1e-42, 1.0], [0.5621765, 0.95257413, 0.5, 1.0], [0.2763264, 0.9999779, 1.13e-42, 1.0], [0.24740396, 0.14112, 1e-42, -0.9938887] within 3 ulp

func.func @doubles(%x: f64) -> (f64, f64, f64, f64, f64, f64) {
  %0 = tir.exp %x : f64
  %1 = tir.log %x : f64
  %2 = tir.tanh %x : f64
  %3 = tir.sigmoid %x : f64
  %4 = tir.erf %x : f64
  %5 = tir.rsqrt %x : f64
  func.return %0, %1, %2, %3, %4, %5 : f64, f64, f64, f64, f64, f64
}
// EXPECT: @doubles(0.75) == 2.117000016612675, -0.2876820724517809, 0.6351489523872873, 0.679178699175393, 0.7111556336535151, 1.1547005383792515 within 3 ulp

func.func @halves(%x: f16) -> (f16, f16, f16, f16, f16, f16) {
  %0 = tir.exp %x : f16
  %1 = tir.log %x : f16
  %2 = tir.tanh %x : f16
  %3 = tir.sigmoid %x : f16
  %4 = tir.erf %x : f16
  %5 = tir.rsqrt %x : f16
  func.return %0, %1, %2, %3, %4, %5 : f16, f16, f16, f16, f16, f16
}
// EXPECT: @halves(0.75) == 2.117, -0.2876, 0.6353, 0.679, 0.711, 1.154 within 1 ulp

// A lane gives the same bits as the scalar, and a constant the same as an argument.
func.func @same_bits(%x: f32) -> (vector<4xi1>, i1) {
  %all = tir.broadcast %x : f32 to vector<4xf32>
  %lanes = tir.tanh %all : vector<4xf32>
  %scalar = tir.tanh %x : f32
  %spread = tir.broadcast %scalar : f32 to vector<4xf32>
  %0 = tir.eq %lanes, %spread : vector<4xf32>
  %known = tir.constant 0.7 : f32
  %early = tir.sin %known : f32
  %late = tir.sin %x : f32
  %1 = tir.eq %early, %late : f32
  func.return %0, %1 : vector<4xi1>, i1
}
// EXPECT: @same_bits(0.7) == [true, true, true, true], true

// The last angle is within 2^-55 of a multiple of π/2.
func.func @circular(%x: f64) -> (f64, f64, f64) {
  %0 = tir.sin %x : f64
  %1 = tir.cos %x : f64
  %2 = tir.tan %x : f64
  func.return %0, %1, %2 : f64, f64, f64
}
// EXPECT: @circular(-2.5) == -0.5984721441039565, -0.8011436155469337, 0.7470222972386603 within 3 ulp
// EXPECT: @circular(1e+22) == -0.8522008497671888, 0.523214785395139, -1.6287782256068988 within 3 ulp
// EXPECT: @circular(6.123038577885125e+65) == 1.0, 1.772668681835905e-17, 5.641212090261149e+16 within 3 ulp
// EXPECT: @circular(-0.0) == -0.0, 1.0, -0.0
// EXPECT: @circular(inf) == nan, nan, nan

func.func @arcs(%x: f64) -> (f64, f64, f64) {
  %0 = tir.asin %x : f64
  %1 = tir.acos %x : f64
  %2 = tir.atan %x : f64
  func.return %0, %1, %2 : f64, f64, f64
}
// EXPECT: @arcs(-0.75) == -0.848062078981481, 2.4188584057763776, -0.6435011087932844 within 3 ulp
// EXPECT: @arcs(1) == 1.5707963267948966, 0.0, 0.7853981633974483
// EXPECT: @arcs(-inf) == nan, nan, -1.5707963267948966

func.func @growing(%x: f64) -> (f64, f64, f64) {
  %0 = tir.expm1 %x : f64
  %1 = tir.sinh %x : f64
  %2 = tir.cosh %x : f64
  func.return %0, %1, %2 : f64, f64, f64
}
// EXPECT: @growing(1e-09) == 1.0000000005000001e-09, 1e-09, 1.0 within 3 ulp
// EXPECT: @growing(-710.0) == -1.0, -1.1169973830808555e+308, 1.1169973830808555e+308 within 3 ulp
// EXPECT: @growing(-1000) == -1.0, -inf, inf

func.func @slowing(%x: f64) -> (f64, f64, f64, f64, f64) {
  %0 = tir.asinh %x : f64
  %1 = tir.acosh %x : f64
  %2 = tir.log1p %x : f64
  %3 = tir.log10 %x : f64
  %4 = tir.cbrt %x : f64
  func.return %0, %1, %2, %3, %4 : f64, f64, f64, f64, f64
}
// EXPECT: @slowing(1e+300) == 691.4686750787737, 691.4686750787737, 690.7755278982137, 300.0, 1e+100 within 3 ulp
// EXPECT: @slowing(-0.0) == -0.0, nan, -0.0, -inf, -0.0

func.func @poles(%x: f32) -> (f32, f32) {
  %0 = tir.atanh %x : f32
  %1 = tir.log1p %x : f32
  func.return %0, %1 : f32, f32
}
// EXPECT: @poles(0.5) == 0.54930615, 0.4054651 within 2 ulp
// EXPECT: @poles(-1) == -inf, -inf
// EXPECT: @poles(-2) == nan, nan

func.func @polar(%y: f64, %x: f64) -> (f64, f64) {
  %0 = tir.atan2 %y, %x : f64
  %1 = tir.hypot %y, %x : f64
  func.return %0, %1 : f64, f64
}
// EXPECT: @polar(3e+300, -4e+300) == 2.498091544796509, 5e+300 within 2 ulp
// EXPECT: @polar(-0.0, -0.0) == -3.141592653589793, 0.0
// EXPECT: @polar(inf, -inf) == 2.356194490192345, inf
// EXPECT: @polar(nan, inf) == nan, inf
