// Valid IR that no engine can run. The plain route and the pipeline refuse it in the same words.
// RUN: tir-opt %s --split-input-file --verify-diagnostics --convert-tir-to-llvm
// RUN: tir-opt %s --split-input-file --verify-diagnostics --tir-pipeline

// expected-error @+1 {{only functions can run; put it inside a func.func}}
%loose = tir.constant 1 : i32

// expected-error @+1 {{a symbol's name cannot hold a NUL character}}
func.func @"a\00b"() {
  func.return
}

// expected-error @+1 {{a public function that returns a pointer can return nothing else}}
func.func @returns_pointers(%h: !tir.handle) -> (!tir.handle, !tir.handle) {
  func.return %h, %h : !tir.handle, !tir.handle
}

func.func @tensor_passed_on(%h: !tir.handle, %rank: i32, %i: index) -> !tir.handle {
  %t = tir.tvm_stack_make_array %h, %h, %h, %rank, %i {dtype = f32} : (!tir.handle, !tir.handle, !tir.handle, i32, index) -> !tir.handle
  // expected-error @+1 {{is a tensor only where a packed call uses it directly}}
  func.return %t : !tir.handle
}

func.func @mixed_math(%x: f64, %n: i32) {
  %0 = tir.call_extern "ldexp"(%x, %n) : (f64, i32) -> f64
  // expected-error @+1 {{ldexpf is (f32, i32) -> f32 in C, got (f64, i32) -> f64}}
  %1 = tir.call_extern "ldexpf"(%x, %n) : (f64, i32) -> f64
  func.return
}

func.func @outer() {
  // expected-error @+1 {{a function cannot stand inside another}}
  func.func @inner() {
    func.return
  }
  func.return
}

func.func @shared_buffers(%x: f32) {
  %c0 = tir.constant 0 : index
  %c32 = tir.constant 32 : index
  // expected-error @+1 {{allocate a shared buffer inside the blockIdx loops}}
  %early = memref.alloc() : memref<32xf32, "shared">
  tir.for "blockIdx.x" %b = %c0 to %c32 {
    tir.for "threadIdx.x" %t = %c0 to %c32 {
      // expected-error @+1 {{and outside the threadIdx loops}}
      %late = memref.alloc() : memref<32xf32, "shared">
      memref.store %x, %early[%t] : memref<32xf32, "shared">
    }
  }
  func.return
}

// -----

// expected-error @+1 {{a tensor cannot be passed to or from the C function tensor; use a memref}}
func.func private @tensor(tensor<4xf32>)
// expected-error @+1 {{is not supported, since it has no strides}}
func.func private @layout(memref<4xf32, affine_map<(i) -> (i floordiv 2)>>)
// expected-error @+1 {{is not supported; use "shared" or none}}
func.func private @space(memref<4xf32, "local">)
// expected-error @+1 {{a memref may have 64 axes, not 65}}
func.func private @rank(memref<1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1xi8>)

func.func @axes(%m: memref<4xf32>, %scalar: memref<f32>, %i: index, %p: i1) {
  %c1 = tir.constant 1 : index
  // expected-error @+1 {{memref<4xf32> has no axis 1}}
  %0 = memref.dim %m, %c1 : memref<4xf32>
  // expected-error @+1 {{memref<f32> has no axis at all}}
  %1 = memref.dim %scalar, %i : memref<f32>
  // expected-error @+1 {{a loop cannot count in bools}}
  scf.for %j = %p to %p step %p : i1 {
  }
  func.return
}

func.func @lifetimes() -> f32 {
  %m = memref.alloc() : memref<f32>
  memref.dealloc %m : memref<f32>
  // expected-error @+1 {{memref.load: %m has already been deallocated}}
  %v = memref.load %m[] : memref<f32>
  // expected-error @+1 {{memref.dealloc: %m has already been deallocated}}
  memref.dealloc %m : memref<f32>
  func.return %v : f32
}

// -----

// expected-error @+1 {{llvm.sqrt.f32 is not a C function; use tir.call_llvm_intrin}}
func.func private @llvm.sqrt.f32(f32) -> f32
// expected-error @+1 {{the C function two can return one scalar, handle or string, or nothing}}
func.func private @two() -> (i32, i32)

func.func @externs(%x: f32, %h: f16, %v: vector<4xi32>, %i: i32, %format: !tir.string) {
  // expected-error @+1 {{exp is (f64) -> f64 in C, got (f32) -> f32}}
  %0 = tir.call_pure_extern "exp"(%x) : (f32) -> f32
  // expected-error @+1 {{powf is (f32, f32) -> f32 in C, got (f32) -> f32}}
  %1 = tir.call_pure_extern "powf"(%x) : (f32) -> f32
  // expected-error @+1 {{f16 cannot be passed to or from the C function f}}
  tir.call_extern "f"(%h) : (f16) -> ()
  // expected-error @+1 {{vector<4xi32> cannot be passed to or from the C function g}}
  tir.call_extern "g"(%v) : (vector<4xi32>) -> ()
  // expected-error @+1 {{printf reads no float but f64, and no int below 32 bits; cast the others}}
  %2 = tir.call_extern "printf"(%format, %x) : (!tir.string, f32) -> i32
  %3 = tir.call_extern "abs"(%i) : (i32) -> i32
  // expected-error @+1 {{abs is called as (f32) -> i32 here, but with another signature before}}
  %4 = tir.call_extern "abs"(%x) : (f32) -> i32
  func.return
}

// -----

func.func @unconverted(%x: f32) -> (f32, f32) {
  // expected-error @+1 {{no rule has lowered "relu"; register one with register_intrin_rule}}
  %0 = tir.call_pure_intrin "relu"(%x) : (f32) -> f32
  %1 = math.erfc %x : f32
  func.return %0, %1 : f32, f32
}

// -----

func.func @alignment(%x: f32) {
  // expected-error @+1 {{the alignment must be a power of two up to 2^30, got 2147483648}}
  %m = memref.alloc() {alignment = 2147483648 : i64} : memref<f32>
  memref.store %x, %m[] : memref<f32>
  func.return
}

// -----

func.func @written_by_a_back_end() {
  // expected-error @+1 {{only a back end's passes may write this op, and lower-device-ops must follow them}}
  %x = tir.device_alloc : () -> memref<4xf32>
  // expected-error @+1 {{only a back end's passes may write this op; use tir.tvm_warp_activemask}}
  %lanes = tir.live_lanes : ui32
  func.return
}
