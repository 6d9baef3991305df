// RUN: tir-opt %s --verify-diagnostics

llvm.func @compare(%a: f32) {
  // expected-error @below {{'almost' is not a predicate of llvm.fcmp}}
  %0 = llvm.fcmp "almost" %a, %a : f32
  llvm.return
}
