// One program for each target. Where a target has no rule, or declines, `default` is tried.
// RUN: tir-opt %s --lower-intrin=target=default | filecheck %s --check-prefixes=CHECK,DEFAULT,LIBRARY
// RUN: tir-opt %s --lower-intrin | filecheck %s --check-prefixes=CHECK,LLVM,EXACT
// RUN: tir-opt %s --lower-intrin="target=cuda -arch=sm_90" | filecheck %s --check-prefixes=CHECK,CUDA,EXACT,LIBRARY
// RUN: tir-opt %s --lower-intrin=target=opencl | filecheck %s --check-prefixes=CHECK,OPENCL,LIBRARY
// RUN: tir-opt %s --lower-intrin=target=vulkan | filecheck %s --check-prefixes=CHECK,VULKAN,LIBRARY

// CHECK-LABEL: @exact(
func.func @exact(%x: f32) {
  // DEFAULT-NEXT: tir.call_pure_extern "floorf"(%x)
  // EXACT-NEXT: tir.call_llvm_pure_intrin "llvm.floor"(%x)
  // OPENCL-NEXT: tir.call_pure_extern "floor"(%x)
  // VULKAN-NEXT: tir.call_spirv_pure_glsl450 %x {instruction = 8 : i32}
  %0 = tir.floor %x : f32
  // DEFAULT-NEXT: tir.call_pure_extern "ceilf"(%x)
  // EXACT-NEXT: tir.call_llvm_pure_intrin "llvm.ceil"(%x)
  // OPENCL-NEXT: tir.call_pure_extern "ceil"(%x)
  // VULKAN-NEXT: tir.call_spirv_pure_glsl450 %x {instruction = 9 : i32}
  %1 = tir.ceil %x : f32
  // DEFAULT-NEXT: tir.call_pure_extern "truncf"(%x)
  // EXACT-NEXT: tir.call_llvm_pure_intrin "llvm.trunc"(%x)
  // OPENCL-NEXT: tir.call_pure_extern "trunc"(%x)
  // VULKAN-NEXT: tir.call_spirv_pure_glsl450 %x {instruction = 3 : i32}
  %2 = tir.trunc %x : f32
  // DEFAULT-NEXT: tir.call_pure_extern "rintf"(%x)
  // EXACT-NEXT: tir.call_llvm_pure_intrin "llvm.roundeven"(%x)
  // OPENCL-NEXT: tir.call_pure_extern "rint"(%x)
  // VULKAN-NEXT: tir.call_spirv_pure_glsl450 %x {instruction = 2 : i32}
  %3 = tir.round %x : f32
  // DEFAULT-NEXT: tir.call_pure_extern "sqrtf"(%x)
  // EXACT-NEXT: tir.call_llvm_pure_intrin "llvm.sqrt"(%x)
  // OPENCL-NEXT: tir.call_pure_extern "sqrt"(%x)
  // VULKAN-NEXT: tir.call_spirv_pure_glsl450 %x {instruction = 31 : i32}
  %4 = tir.sqrt %x : f32
  func.return
}

// GLSL has no fmod. For the others `llvm` has formulas, which formulas.mlir tests.
// CHECK-LABEL: @library(
func.func @library(%x: f32, %y: f32) {
  // DEFAULT-NEXT: tir.call_pure_extern "exp2f"(%x)
  // CUDA-NEXT: tir.call_pure_extern "__nv_exp2f"(%x)
  // OPENCL-NEXT: tir.call_pure_extern "exp2"(%x)
  // VULKAN-NEXT: tir.call_spirv_pure_glsl450 %x {instruction = 29 : i32}
  %0 = tir.exp2 %x : f32
  // DEFAULT-NEXT: tir.call_pure_extern "log2f"(%x)
  // CUDA-NEXT: tir.call_pure_extern "__nv_log2f"(%x)
  // OPENCL-NEXT: tir.call_pure_extern "log2"(%x)
  // VULKAN-NEXT: tir.call_spirv_pure_glsl450 %x {instruction = 30 : i32}
  %1 = tir.log2 %x : f32
  // DEFAULT-NEXT: tir.call_pure_extern "sinf"(%x)
  // CUDA-NEXT: tir.call_pure_extern "__nv_sinf"(%x)
  // OPENCL-NEXT: tir.call_pure_extern "sin"(%x)
  // VULKAN-NEXT: tir.call_spirv_pure_glsl450 %x {instruction = 13 : i32}
  %2 = tir.sin %x : f32
  // DEFAULT-NEXT: tir.call_pure_extern "cosf"(%x)
  // CUDA-NEXT: tir.call_pure_extern "__nv_cosf"(%x)
  // OPENCL-NEXT: tir.call_pure_extern "cos"(%x)
  // VULKAN-NEXT: tir.call_spirv_pure_glsl450 %x {instruction = 14 : i32}
  %3 = tir.cos %x : f32
  // DEFAULT-NEXT: tir.call_pure_extern "powf"(%x, %y)
  // CUDA-NEXT: tir.call_pure_extern "__nv_powf"(%x, %y)
  // OPENCL-NEXT: tir.call_pure_extern "pow"(%x, %y)
  // VULKAN-NEXT: tir.call_spirv_pure_glsl450 %x, %y {instruction = 26 : i32}
  %4 = tir.pow %x, %y : f32
  // DEFAULT-NEXT: tir.call_pure_extern "fmodf"(%x, %y)
  // LLVM: tir.call_pure_extern "fmodf"(%x, %y)
  // CUDA-NEXT: tir.call_pure_extern "__nv_fmodf"(%x, %y)
  // OPENCL-NEXT: tir.call_pure_extern "fmod"(%x, %y)
  // VULKAN-NEXT: tir.call_pure_extern "fmodf"(%x, %y)
  %5 = tir.fmod %x, %y : f32
  func.return
}

// GLSL has no erf and no hypot.
// CHECK-LABEL: @doubles(
func.func @doubles(%x: f64) {
  // DEFAULT-NEXT: tir.call_pure_extern "exp"(%x)
  // CUDA-NEXT: tir.call_pure_extern "__nv_exp"(%x)
  // OPENCL-NEXT: tir.call_pure_extern "exp"(%x)
  // VULKAN-NEXT: tir.call_spirv_pure_glsl450 %x {instruction = 27 : i32}
  %0 = tir.exp %x : f64
  // DEFAULT-NEXT: tir.call_pure_extern "log"(%x)
  // CUDA-NEXT: tir.call_pure_extern "__nv_log"(%x)
  // OPENCL-NEXT: tir.call_pure_extern "log"(%x)
  // VULKAN-NEXT: tir.call_spirv_pure_glsl450 %x {instruction = 28 : i32}
  %1 = tir.log %x : f64
  // DEFAULT-NEXT: tir.call_pure_extern "tanh"(%x)
  // CUDA-NEXT: tir.call_pure_extern "__nv_tanh"(%x)
  // OPENCL-NEXT: tir.call_pure_extern "tanh"(%x)
  // VULKAN-NEXT: tir.call_spirv_pure_glsl450 %x {instruction = 21 : i32}
  %2 = tir.tanh %x : f64
  // DEFAULT-NEXT: tir.call_pure_extern "erf"(%x)
  // CUDA-NEXT: tir.call_pure_extern "__nv_erf"(%x)
  // OPENCL-NEXT: tir.call_pure_extern "erf"(%x)
  // VULKAN-NEXT: tir.call_pure_extern "erf"(%x)
  %3 = tir.erf %x : f64
  // DEFAULT-NEXT: tir.call_pure_extern "atan2"(%x, %x)
  // CUDA-NEXT: tir.call_pure_extern "__nv_atan2"(%x, %x)
  // OPENCL-NEXT: tir.call_pure_extern "atan2"(%x, %x)
  // VULKAN-NEXT: tir.call_spirv_pure_glsl450 %x, %x {instruction = 25 : i32}
  %4 = tir.atan2 %x, %x : f64
  // DEFAULT-NEXT: tir.call_pure_extern "hypot"(%x, %x)
  // CUDA-NEXT: tir.call_pure_extern "__nv_hypot"(%x, %x)
  // OPENCL-NEXT: tir.call_pure_extern "hypot"(%x, %x)
  // VULKAN-NEXT: tir.call_pure_extern "hypot"(%x, %x)
  %5 = tir.hypot %x, %x : f64
  func.return
}

// With no taker the op stays.
// CHECK-LABEL: @popcount(
func.func @popcount(%x: ui16) {
  // DEFAULT-NEXT: tir.popcount %x
  // EXACT-NEXT: tir.call_llvm_pure_intrin "llvm.ctpop"(%x) : (ui16) -> ui16
  // OPENCL-NEXT: tir.call_pure_extern "popcount"(%x)
  // VULKAN-NEXT: tir.popcount %x
  %0 = tir.popcount %x : ui16
  func.return
}

// CHECK-LABEL: @fma(
func.func @fma(%x: f32, %y: f32) {
  // DEFAULT-NEXT: tir.fma %x, %y, %y
  // EXACT-NEXT: tir.call_llvm_pure_intrin "llvm.fma"(%x, %y, %y)
  // OPENCL-NEXT: tir.fma %x, %y, %y
  // VULKAN-NEXT: tir.fma %x, %y, %y
  %0 = tir.fma %x, %y, %y : f32
  func.return
}

// A rule's result is lowered again, so the default sigmoid gets the target's exp.
// CHECK-LABEL: @sigmoid(
// LIBRARY-NEXT: %[[ABS:.*]] = tir.abs %x
// LIBRARY-NEXT: %[[NEG:.*]] = tir.neg %[[ABS]]
// DEFAULT-NEXT: %[[E:.*]] = tir.call_pure_extern "exp"(%[[NEG]])
// CUDA-NEXT: %[[E:.*]] = tir.call_pure_extern "__nv_exp"(%[[NEG]])
// OPENCL-NEXT: %[[E:.*]] = tir.call_pure_extern "exp"(%[[NEG]])
// VULKAN-NEXT: %[[E:.*]] = tir.call_spirv_pure_glsl450 %[[NEG]] {instruction = 27 : i32}
// LIBRARY: %[[TOP:.*]] = tir.select %{{.*}}, %[[E]], %[[ONE:\w+]] : f64
// LIBRARY: %[[BOTTOM:.*]] = tir.add
// LIBRARY-NEXT: tir.div %[[TOP]], %[[BOTTOM]]
func.func @sigmoid(%x: f64) {
  %0 = tir.sigmoid %x : f64
  func.return
}

// CHECK-LABEL: @rsqrt(
// DEFAULT: %[[ROOT:.*]] = tir.call_pure_extern "sqrtf"(%x)
// EXACT: %[[ROOT:.*]] = tir.call_llvm_pure_intrin "llvm.sqrt"(%x)
// OPENCL: %[[ROOT:.*]] = tir.call_pure_extern "sqrt"(%x)
// DEFAULT: tir.div %{{.*}}, %[[ROOT]]
// EXACT: tir.div %{{.*}}, %[[ROOT]]
// OPENCL: tir.div %{{.*}}, %[[ROOT]]
// VULKAN-NEXT: tir.call_spirv_pure_glsl450 %x {instruction = 32 : i32}
func.func @rsqrt(%x: f32) {
  %0 = tir.rsqrt %x : f32
  func.return
}

// CHECK-LABEL: @through_f32(
// CHECK-NEXT: %[[WIDE:.*]] = tir.cast %x : vector<4xbf16> to vector<4xf32>
// DEFAULT-NEXT: %[[R:.*]] = tir.call_pure_extern "sinf"(%[[WIDE]])
// CUDA-NEXT: %[[R:.*]] = tir.call_pure_extern "__nv_sinf"(%[[WIDE]])
// OPENCL-NEXT: %[[R:.*]] = tir.call_pure_extern "sin"(%[[WIDE]])
// VULKAN-NEXT: %[[R:.*]] = tir.call_spirv_pure_glsl450 %[[WIDE]] {instruction = 13 : i32}
// LIBRARY-NEXT: tir.cast %[[R]] : vector<4xf32> to vector<4xbf16>
// LLVM: tir.cast {{.*}} : vector<4xf32> to vector<4xbf16>
func.func @through_f32(%x: vector<4xbf16>) {
  %0 = tir.sin %x : vector<4xbf16>
  func.return
}

// OpenCL and GLSL have f16 functions of their own.
// CHECK-LABEL: @halves(
// DEFAULT: "cosf"
// LLVM: "cosf"
// CUDA: "__nv_cosf"
// OPENCL-NEXT: tir.call_pure_extern "cos"(%x) : (f16) -> f16
// VULKAN-NEXT: tir.call_spirv_pure_glsl450 %x {instruction = 14 : i32} : (f16) -> f16
func.func @halves(%x: f16) {
  %0 = tir.cos %x : f16
  func.return
}

// On other targets a GLSL instruction is the tir op of that meaning, lowered in turn.
// CHECK-LABEL: @glsl(
// DEFAULT-NEXT: "rintf"(%x)
// EXACT-NEXT: "llvm.roundeven"(%x)
// OPENCL-NEXT: "rint"(%x)
// VULKAN-NEXT: tir.call_spirv_pure_glsl450 %x {instruction = 1 : i32}
func.func @glsl(%x: f32) {
  %0 = tir.call_spirv_pure_glsl450 %x {instruction = 1 : i32} : (f32) -> f32
  func.return
}

// CHECK-LABEL: @plain_ops(
// CHECK-NOT: tir.call
// CHECK: tir.mul {{.*}} : i64
// CHECK: tir.cast {{.*}} : i64 to i32
// CHECK: tir.shift_left {{.*}} : ui64
// CHECK: tir.bitwise_or {{.*}} : ui64
// CHECK-NEXT: func.return
func.func @plain_ops(%x: i32, %u: ui32) {
  %0 = tir.q_multiply_shift %x, %x, %x, %x : i32
  %1 = tir.large_uint_imm %u, %u : ui64
  func.return
}

// Other dialects, core ops, dead code and users' intrinsics with no rule are left alone.
// CHECK-LABEL: @untouched(
// CHECK-NEXT: math.exp %x
// CHECK-NEXT: tir.constant 0 : i32
// CHECK-NEXT: tir.add %zero, %zero
// CHECK-NEXT: tir.call_pure_intrin "relu"(%x)
func.func @untouched(%x: f32) {
  %0 = math.exp %x : f32
  %zero = tir.constant 0 : i32
  %1 = tir.add %zero, %zero : i32
  %2 = tir.call_pure_intrin "relu"(%x) : (f32) -> f32
  func.return
}
