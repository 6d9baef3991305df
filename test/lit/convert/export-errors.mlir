// Hand-written llvm dialect that the exporter cannot carry over is refused, never changed.
// RUN: tir-opt %s --split-input-file --verify-diagnostics -t llvm

// expected-error @+1 {{only the llvm dialect can be exported; run convert-tir-to-llvm first}}
func.func @not_converted() {
  func.return
}

// -----

llvm.func @atomic(%p: !llvm.ptr) {
  // expected-error @+1 {{its property ordering cannot be exported to LLVM IR}}
  %v = "llvm.load"(%p) <{ordering = 2 : i64}> : (!llvm.ptr) -> i32
  llvm.return
}

// -----

// expected-error @+1 {{the type f128 cannot be exported to LLVM IR}}
llvm.func @type(f128)

// -----

// expected-error @+1 {{the attribute "not a word" cannot be exported}}
llvm.func @attribute() attributes {passthrough = ["not a word"]}

// -----

// expected-error @+1 {{the argument attribute llvm.align = 8 : i64 cannot be exported}}
llvm.func @argument(%p: !llvm.ptr {llvm.align = 8}) {
  llvm.return
}

// -----

llvm.func @constant() -> i32 {
  %c = llvm.mlir.constant(1.0 : f32) : i32
  // expected-error @+1 {{the constant 1.000000e+00 : f32 cannot be exported}}
  llvm.return %c : i32
}

// -----

llvm.func @edges(%p: i1, %a: i32, %b: i32) -> i32 {
  // expected-error @+1 {{two edges with arguments between the same blocks cannot be exported}}
  llvm.cond_br %p, ^join(%a : i32), ^join(%b : i32)
^join(%r: i32):
  llvm.return %r : i32
}

// -----

// expected-error @+1 {{a global that is neither a string nor an array of i8 or i64 cannot be exported}}
llvm.mlir.global private constant @g(1.0 : f32) {addr_space = 0 : i32} : f32

// -----

// expected-error @+1 {{this op cannot be exported to LLVM IR}}
%loose = llvm.mlir.undef : i32
