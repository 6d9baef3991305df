// RUN: %fails tir-opt %S/Inputs/wrong-expected-errors.mlir --split-input-file --verify-diagnostics \
// RUN:   | filecheck %s
// CHECK: :2:6: error: expected error "never said" was not produced
// CHECK: :10:8: error: unexpected error: tir.reinterpret: f32 has 32 bits but i64 has 64
// CHECK: :18:8: error: unexpected error: tir.reinterpret: f32 has 32 bits but i8 has 8
// CHECK: :17:6: error: expected error "has 32 bits" was not produced
// CHECK: :24:4: error: an expectation must have the form
// CHECK: :28:4: error: bad regular expression

// Each way to place an expectation.
// RUN: tir-opt %s --verify-diagnostics
func.func @f(%x: f32) {
  %0 = tir.reinterpret %x : f32 to i8 // expected-error {{i8 has 8}}
  %1 = tir.reinterpret %x : f32 to i16
  // expected-error @-1 {{i16 has 16}}
  // expected-error @below {{i64 has 64}}
  %2 = tir.reinterpret %x : f32 to i64
  %3 = tir.reinterpret %x : f32 to f64
  // expected-error-re @above {{f32 has {{[0-9]+}} bits but f64}}
  func.return
}
