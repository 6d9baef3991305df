// RUN: tir-opt %s --verify-diagnostics

func.func @memory(%buffer: memref<4x?xf32>, %nested: memref<4xvector<2xf32>>, %n: index, %h: !tir.handle) {
  // expected-error @+1 {{memref<4x?xf32> needs an index for each of its 2 axes, got 1}}
  %0 = tir.address_of %buffer, %n : (memref<4x?xf32>, index) -> !tir.handle
  // expected-error @+1 {{must be a memref of bools, ints or floats, got memref<4xvector<2xf32>>}}
  %1 = tir.address_of %nested, %n : (memref<4xvector<2xf32>>, index) -> !tir.handle
  // expected-error @+1 {{must be !tir.handle, got index}}
  %2 = tir.isnullptr %n : (index) -> i1
  // expected-error @+1 {{tir.prefetch: property 'locality' must be an i32 from 0 to 3, got 4 : i32}}
  tir.prefetch %h {rw = 0 : i32, locality = 4 : i32, cache = 1 : i32} : !tir.handle
  // expected-error @+1 {{must be an i32 from 1 to 3, got 1 : i64}}
  %3 = tir.tvm_access_ptr %buffer, %n, %n {rw_mask = 1} : (memref<4x?xf32>, index, index) -> !tir.handle
  // expected-error @+1 {{rw_mask}}
  %4 = tir.tvm_access_ptr %buffer, %n, %n : (memref<4x?xf32>, index, index) -> !tir.handle
  // expected-error @+1 {{memref<?x?xf32> needs 2 sizes, got 1}}
  %5 = tir.decl_buffer %h, %n : (!tir.handle, index) -> memref<?x?xf32>
  // expected-error @+1 {{must be a string with no NUL character}}
  %6 = tir.string "a\00b"
  func.return
}

func.func @calls(%x: f32, %i: i32, %u: ui32, %t: tensor<4xf32>) {
  // expected-error @+1 {{"llvm.sqrt" is not a C function; use tir.call_llvm_intrin}}
  %0 = tir.call_pure_extern "llvm.sqrt"(%x) : (f32) -> f32
  // expected-error @+1 {{the name of an LLVM intrinsic starts with "llvm.", got "ctpop"}}
  %1 = tir.call_llvm_pure_intrin "ctpop"(%i) : (i32) -> i32
  // expected-error @+1 {{must be a name with no NUL character, got ""}}
  tir.call_extern ""() : () -> ()
  // expected-error @+1 {{must be a scalar, a vector, a handle, a string or a memref, got tensor<4xf32>}}
  tir.call_extern "f"(%t) : (tensor<4xf32>) -> ()
  // expected-error @+1 {{must be a scalar, a vector, a handle or a string, got memref<4xf32>}}
  %2 = tir.call_intrin "f"() : () -> memref<4xf32>
  // expected-error @+1 {{instruction 6 is not one of 1, 2, 3, 4, 5, 8, 9, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, 50}}
  %3 = tir.call_spirv_pure_glsl450 %x {instruction = 6 : i32} : (f32) -> f32
  // expected-error @+1 {{instruction 26 takes 2 operands of its result's type, f32}}
  %4 = tir.call_spirv_pure_glsl450 %x {instruction = 26 : i32} : (f32) -> f32
  // expected-error @+1 {{instruction 4 works on floats, got i32}}
  %5 = tir.call_spirv_pure_glsl450 %i {instruction = 4 : i32} : (i32) -> i32
  // expected-error @+1 {{instruction 5 works on signed ints, got ui32}}
  %6 = tir.call_spirv_pure_glsl450 %u {instruction = 5 : i32} : (ui32) -> ui32
  func.return
}

func.func @packed(%x: f32, %v: vector<2xf32>, %n: index, %i: i32, %h: !tir.handle) {
  // expected-error @+1 {{must be a scalar, a handle, a string or a memref, got vector<2xf32>}}
  tir.tvm_call_packed "f"(%v) : (vector<2xf32>) -> ()
  // expected-error @+1 {{must be a scalar or a handle, got vector<2xf32>}}
  %0 = tir.tvm_call_packed "f"() : () -> vector<2xf32>
  // expected-error @+1 {{the result must be f32 like the traced value, got i32}}
  %1 = tir.tvm_call_trace_packed "f"(%i, %x) : (i32, f32) -> i32
  // expected-error @+1 {{must be an int, got f32}}
  %2 = tir.tvm_stack_make_shape %x : (f32) -> !tir.handle
  // expected-error @+1 {{must be a bool, an int, a float or a vector of them, got "float32"}}
  %3 = tir.tvm_stack_make_array %h, %h, %h, %i, %n {dtype = "float32"} : (!tir.handle, !tir.handle, !tir.handle, i32, index) -> !tir.handle
  // expected-error @+1 {{must be one of "shape", "array", "tvm_ffi_any", got "arg_value"}}
  %4 = tir.tvm_stack_alloca {kind = "arg_value", count = 1 : i32} : !tir.handle
  // expected-error @+1 {{must be an i32 of at least 0, got -1 : i32}}
  %5 = tir.tvm_stack_alloca {kind = "shape", count = -1 : i32} : !tir.handle
  // expected-error @+1 {{field 11 is neither a DLTensor's (0 to 10) nor a tagged value's (13 to 15)}}
  %6 = tir.tvm_struct_get %h, %n {field = 11 : i32} : (!tir.handle, index) -> i32
  // expected-error @+1 {{field 7 holds ui16, got i32}}
  %7 = tir.tvm_struct_get %h, %n {field = 7 : i32} : (!tir.handle, index) -> i32
  // expected-error @+1 {{field 15 holds i64 or f64 or !tir.handle}}
  tir.tvm_struct_set %h, %n, %x {field = 15 : i32} : !tir.handle, index, f32
  // expected-error @+1 {{field 0 is the struct's address, which cannot be set}}
  tir.tvm_struct_set %h, %n, %h {field = 0 : i32} : !tir.handle, index, !tir.handle
  func.return
}

func.func @lowered(%x: f32) {
  %shape = tir.tvm_stack_alloca {kind = "shape", count = 4 : i32} : !tir.handle
  %stack = tir.tvm_stack_alloca {kind = "tvm_ffi_any", count = 2 : i32} : !tir.handle
  // expected-error @+1 {{its slots begin at 1, after their end at 0}}
  tir.tvm_call_packed_lowered %stack {callee = "f", begin = 1 : i32, end = 0 : i32} : (!tir.handle) -> ()
  // expected-error @+1 {{its stack must hold "tvm_ffi_any" slots, got "shape"}}
  tir.tvm_call_packed_lowered %shape {callee = "f", begin = 0 : i32, end = 1 : i32} : (!tir.handle) -> ()
  // expected-error @+1 {{slot 2 receives the result, but the stack has only 2}}
  tir.tvm_call_packed_lowered %stack {callee = "f", begin = 0 : i32, end = 2 : i32} : (!tir.handle) -> ()
  // expected-error @+1 {{the result must be f32 like the traced value, got f64}}
  %0 = tir.tvm_call_trace_packed_lowered %stack, %x {callee = "f", begin = 0 : i32, end = 1 : i32} : (!tir.handle, f32) -> f64
  func.return
}
