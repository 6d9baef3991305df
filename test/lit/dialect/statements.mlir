// This file is written as it prints, so it is its own expected output.
// RUN: %source > %t
// RUN: tir-opt %s | grep . | diff %t -
// RUN: tir-opt %s --print-op-generic | tir-opt | grep . | diff %t -
// RUN: xdsl-opt %s | grep . | diff %t -

builtin.module {
  func.func @loops(%m: index, %n: index, %p: i1, %x: f32, %y: f32, %out: memref<?xf32>) {
    tir.for %i = %m to %n {
      memref.store %x, %out[%i] : memref<?xf32>
    }
    tir.for %t = %m to %n threaded(%n) {
    }
    tir.for parallel %j = %m to %n {
      tir.for vectorized %k = %j to %n {
        tir.for unrolled %l = %m to %k {
        }
      }
    } {note = "kept"}
    %sum = tir.reduce sum (%a = %m to %n, %b = %m to %n) -> f32 {
      tir.yield %x : f32
    }
    %max = tir.reduce max (%c = %m to %n) -> index {
      tir.yield %c : index
    }
    %min = tir.reduce min (%d = %m to %n) -> f32 {
      tir.yield %y : f32
    }
    %chosen = tir.if_then_else %p -> f32 {
      tir.yield %x : f32
    } else {
      tir.yield %y : f32
    }
    tir.assert %p, %m, %x {kind = "ValueError", message = "{} and {}"} : i1, index, f32
    func.return
  }
  func.func @memory(%buffer: memref<4x?xf32>, %i: index, %j: index) {
    %element = tir.address_of %buffer, %i, %j : (memref<4x?xf32>, index, index) -> !tir.handle
    %null = tir.isnullptr %element : (!tir.handle) -> i1
    tir.prefetch %element {rw = 0 : i32, locality = 3 : i32, cache = 1 : i32} : !tir.handle
    %window = tir.tvm_access_ptr %buffer, %i, %j {rw_mask = 3 : i32} : (memref<4x?xf32>, index, index) -> !tir.handle
    %slot = tir.tvm_static_handle : !tir.handle
    %worker = tir.tvm_context_id : i32
    %context = tir.tvm_thread_context {
      tir.yield %slot : !tir.handle
    }
    %tuple = tir.tvm_tuple %i, %null : (index, i1) -> !tir.handle
    %text = tir.string "a \22quoted\22 \\ word"
    %view = tir.decl_buffer %element, %j : (!tir.handle, index) -> memref<?x2xi8>
    func.return
  }
  func.func @calls(%x: f32, %i: i32, %p: i1, %buffer: memref<4xf32>) {
    tir.call_extern "fill"(%buffer, %x) : (memref<4xf32>, f32) -> ()
    %root = tir.call_pure_extern "cbrtf"(%x) : (f32) -> f32
    %cycles = tir.call_llvm_intrin "llvm.readcyclecounter"() : () -> i64
    %zeros = tir.call_llvm_pure_intrin "llvm.ctlz"(%i, %p) : (i32, i1) -> i32
    %exp = tir.call_spirv_pure_glsl450 %x {instruction = 27 : i32} : (f32) -> f32
    tir.call_intrin "log_it"(%x) : (f32) -> ()
    %relu = tir.call_pure_intrin "relu"(%x) : (f32) -> f32
    func.return
  }
  func.func @packed(%x: f64, %n: i32, %i: index, %data: !tir.handle, %buffer: memref<4xf32>) {
    %answer = tir.tvm_call_packed "demo.f"(%x, %buffer) : (f64, memref<4xf32>) -> i32
    %traced = tir.tvm_call_trace_packed "tvm.default_trace_action"(%n, %x) : (i32, f64) -> f64
    %shape = tir.tvm_stack_make_shape %i, %n : (index, i32) -> !tir.handle
    %tensor = tir.tvm_stack_make_array %data, %shape, %data, %n, %i {dtype = f32} : (!tir.handle, !tir.handle, !tir.handle, i32, index) -> !tir.handle
    %stack = tir.tvm_stack_alloca {kind = "tvm_ffi_any", count = 3 : i32} : !tir.handle
    %rank = tir.tvm_struct_get %tensor, %i {field = 4 : i32} : (!tir.handle, index) -> i32
    tir.tvm_struct_set %stack, %i, %x {field = 15 : i32} : !tir.handle, index, f64
    %result = tir.tvm_call_packed_lowered %stack {callee = "demo.f", begin = 0 : i32, end = 2 : i32} : (!tir.handle) -> i32
    %again = tir.tvm_call_trace_packed_lowered %stack, %x {callee = "demo.f", begin = 0 : i32, end = 1 : i32} : (!tir.handle, f64) -> f64
    tir.tvm_throw_last_error
    func.return
  }
}
