// Every op of the complex dialect, on ordinary operands in each quadrant.
!z = complex<f64>

func.func private @show(%z: !z) {
  %re = complex.re %z : !z
  %im = complex.im %z : !z
  vector.print %re : f64 punctuation <comma>
  vector.print %im : f64
  return
}

func.func private @apply(%z: !z, %w: !z) {
  %conj = complex.conj %z : !z
  call @show(%conj) : (!z) -> ()
  %cos = complex.cos %z : !z
  call @show(%cos) : (!z) -> ()
  %exp = complex.exp %z : !z
  call @show(%exp) : (!z) -> ()
  %expm1 = complex.expm1 %z : !z
  call @show(%expm1) : (!z) -> ()
  %log = complex.log %z : !z
  call @show(%log) : (!z) -> ()
  %log1p = complex.log1p %z : !z
  call @show(%log1p) : (!z) -> ()
  %neg = complex.neg %z : !z
  call @show(%neg) : (!z) -> ()
  %rsqrt = complex.rsqrt %z : !z
  call @show(%rsqrt) : (!z) -> ()
  %sign = complex.sign %z : !z
  call @show(%sign) : (!z) -> ()
  %sin = complex.sin %z : !z
  call @show(%sin) : (!z) -> ()
  %sqrt = complex.sqrt %z : !z
  call @show(%sqrt) : (!z) -> ()
  %tan = complex.tan %z : !z
  call @show(%tan) : (!z) -> ()
  %tanh = complex.tanh %z : !z
  call @show(%tanh) : (!z) -> ()
  %add = complex.add %z, %w : !z
  call @show(%add) : (!z) -> ()
  %atan2 = complex.atan2 %z, %w : !z
  call @show(%atan2) : (!z) -> ()
  %div = complex.div %z, %w : !z
  call @show(%div) : (!z) -> ()
  %mul = complex.mul %z, %w : !z
  call @show(%mul) : (!z) -> ()
  %pow = complex.pow %z, %w : !z
  call @show(%pow) : (!z) -> ()
  %sub = complex.sub %z, %w : !z
  call @show(%sub) : (!z) -> ()
  %abs = complex.abs %z : !z
  vector.print %abs : f64
  %angle = complex.angle %z : !z
  vector.print %angle : f64
  %eq = complex.eq %z, %w : !z
  vector.print %eq : i1
  %neq = complex.neq %z, %w : !z
  vector.print %neq : i1
  %n = arith.constant -3 : i32
  %powi = complex.powi %z, %n : !z, i32
  call @show(%powi) : (!z) -> ()
  return
}

func.func @main() {
  %a = complex.constant [1.25, 0.5] : !z
  %b = complex.constant [-0.75, 2.5] : !z
  %c = complex.constant [-3.0, -0.125] : !z
  %re = arith.constant 0.375 : f64
  %im = arith.constant -1.5 : f64
  %d = complex.create %re, %im : !z
  call @apply(%a, %b) : (!z, !z) -> ()
  call @apply(%b, %c) : (!z, !z) -> ()
  call @apply(%c, %d) : (!z, !z) -> ()
  call @apply(%d, %a) : (!z, !z) -> ()

  %narrow = complex.constant [1.0 : f32, -2.0 : f32] : complex<f32>
  %same = complex.bitcast %narrow : complex<f32> to complex<f32>
  %equal = complex.eq %same, %narrow : complex<f32>
  vector.print %equal : i1
  return
}
