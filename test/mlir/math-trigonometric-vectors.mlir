// Circular and hyperbolic functions.
func.func private @show(%a: vector<4xf32>, %b: vector<4xf32>) {
  %sin = math.sin %a : vector<4xf32>
  vector.print %sin : vector<4xf32>
  %cos = math.cos %a : vector<4xf32>
  vector.print %cos : vector<4xf32>
  %tan = math.tan %a : vector<4xf32>
  vector.print %tan : vector<4xf32>
  %asin = math.asin %a : vector<4xf32>
  vector.print %asin : vector<4xf32>
  %acos = math.acos %a : vector<4xf32>
  vector.print %acos : vector<4xf32>
  %atan = math.atan %a : vector<4xf32>
  vector.print %atan : vector<4xf32>
  %sinh = math.sinh %a : vector<4xf32>
  vector.print %sinh : vector<4xf32>
  %cosh = math.cosh %a : vector<4xf32>
  vector.print %cosh : vector<4xf32>
  %tanh = math.tanh %a : vector<4xf32>
  vector.print %tanh : vector<4xf32>
  %asinh = math.asinh %a : vector<4xf32>
  vector.print %asinh : vector<4xf32>
  %atanh = math.atanh %a : vector<4xf32>
  vector.print %atanh : vector<4xf32>
  %atan2 = math.atan2 %a, %b : vector<4xf32>
  vector.print %atan2 : vector<4xf32>
  %acosh = math.acosh %b : vector<4xf32>
  vector.print %acosh : vector<4xf32>
  %sincos:2 = math.sincos %b : vector<4xf32>
  vector.print %sincos#0 : vector<4xf32>
  vector.print %sincos#1 : vector<4xf32>
  return
}

func.func @main() {
  // No result is so near a tie in its sixth digit that the last bit would show.
  %a0 = arith.constant dense<[0.125, 0.5, 0.890625, 0.94921875]> : vector<4xf32>
  %b0 = arith.constant dense<[1.5, 2.0, 3.25, 10.0]> : vector<4xf32>
  call @show(%a0, %b0) : (vector<4xf32>, vector<4xf32>) -> ()
  return
}
