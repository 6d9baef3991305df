// RUN: tir-opt %s --split-input-file --verify-diagnostics

func.func @arity(%x: i32, %h: !tir.handle) {
  // expected-error @+1 {{tir.popcount takes 1 operand, got 2}}
  %0 = tir.popcount %x, %x : i32
  // expected-error @+1 {{tir.add takes 2 operands, got 1}}
  %1 = tir.add %x : i32
  // expected-error @+1 {{tir.q_multiply_shift takes 4 operands, got 3}}
  %2 = tir.q_multiply_shift %x, %x, %x : i32
  // expected-error @+1 {{tir.decl_buffer takes at least 1 operand, got 0}}
  %3 = tir.decl_buffer : () -> memref<4xf32>
  func.return
}

// -----

func.func @loops(%n: index, %i: i32) {
  // expected-error @+1 {{expected sum, max or min}}
  %0 = tir.reduce (%j = %n to %n) -> index {
    tir.yield %j : index
  }
  // expected-error @+1 {{'to'}}
  tir.for %j = %n, %n {
  }
  // expected-error-re @+1 {{{{i32.*index|index.*i32}}}}
  tir.for %j = %n to %i {
  }
  func.return
}

// -----

// Each mistake is reported once, and the uses of what it would have defined are passed over.
func.func @recovery(%x: i32, %y: f32) -> i32 {
  // expected-error @+1 {{tir.frobnicate}}
  %a = tir.frobnicate %x : i32
  %b = tir.add %a, %a : i32
  %c = tir.mul %b, %x : i32
  // expected-error-re @+1 {{{{i32.*f32|f32.*i32}}}}
  %d = tir.add %x, %y : i32
  // The verifier still sees the ops that did parse.
  // expected-error @+1 {{f32 has 32 bits but i64 has 64}}
  %e = tir.reinterpret %y : f32 to i64
  func.return %c : i32
}

// -----

func.func @undefined(%x: i32) -> i32 {
  // expected-error @+1 {{%y is not defined here}}
  %r = tir.add %x, %y : i32
  func.return %r : i32
}

// -----

func.func @out_of_scope(%n: index) -> index {
  tir.for %i = %n to %n {
  }
  // expected-error @+1 {{%i is not defined here}}
  func.return %i : index
}

// -----

// expected-error @+1 {{%nothing is not defined here}}
%r = tir.neg %nothing : i32

// -----

func.func @twice(%x: i32) {
  %r = tir.neg %x : i32
  // expected-error @+1 {{%r is already defined}}
  %r = tir.abs %x : i32
  func.return
}

// -----

func.func @stray() {
  // expected-error @+1 {{expected an operation or '}', got '42'}}
  42
}

// -----

func.func @closed_twice() {
  func.return
}
// expected-error @+1 {{expected an operation, got '}'}}
}

// -----

// expected-error @+1 {{vector<8192x4096xf32> is past the limit of 16777216 lanes}}
func.func private @lanes(vector<8192x4096xf32>)
// expected-error @+1 {{a fragment's role is one of matrix_a, matrix_b, accumulator, got "matrix_c"}}
func.func private @role(!tir.fragment<"matrix_c", 16, 16, 16, f16, "row_major">)
// expected-error @+1 {{a fragment's shape is one of 16x16x16, 32x8x16, 8x32x16, 8x8x32, 8x8x128, got 4x4x4}}
func.func private @shape(!tir.fragment<"matrix_a", 4, 4, 4, f16, "row_major">)
// expected-error @+1 {{a 16x16x16 matrix_a holds f16 or bf16 or i8 or ui8, got f32}}
func.func private @element(!tir.fragment<"matrix_a", 16, 16, 16, f32, "row_major">)
// expected-error @+1 {{the layout of a 16x16x16 accumulator is "", got "row_major"}}
func.func private @layout(!tir.fragment<"accumulator", 16, 16, 16, f32, "row_major">)
// expected-error @+1 {{the layout of a 8x8x32 matrix_b is "col_major", got "row_major"}}
func.func private @sub_byte(!tir.fragment<"matrix_b", 8, 8, 32, i4, "row_major">)
