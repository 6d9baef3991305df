func.func @missing(%x: f32) {
  // expected-error @+1 {{never said}}
  %r = tir.neg %x : f32
  func.return
}

// -----

func.func @unexpected(%x: f32) {
  %r = tir.reinterpret %x : f32 to i64
  func.return
}

// -----

func.func @wrong_line(%x: f32) {
  // expected-error @+2 {{has 32 bits}}
  %r = tir.reinterpret %x : f32 to i8
  func.return
}

// -----

// expected-warning @here {{anything}}

// -----

// expected-error-re @+1 {{{{(}}}}
