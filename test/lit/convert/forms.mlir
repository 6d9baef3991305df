// REQUIRES: x86_64

// By the plain route, LLVM IR comes out as it was written.
// RUN: tir-opt %s --lower-intrin --convert-tir-to-llvm -t llvm | filecheck %s --check-prefix=PLAIN
// PLAIN: define float @f(ptr %{{.*}}, i64 %{{.*}}, float
// PLAIN: call float @llvm.fma.f32

// RUN: tir-opt %s --tir-pipeline="target=llvm -mcpu=x86-64-v3" -t asm | filecheck %s --check-prefix=ASM
// ASM-DAG: __tvm_ffi_f:
// ASM-DAG: vfmadd
// ASM-DAG: IndexError

// Nothing is fused for a CPU that would have to call fmaf.
// RUN: tir-opt %s --tir-pipeline="target=llvm -mcpu=x86-64" -t asm | filecheck %s --check-prefix=BARE
// RUN: tir-opt %s --tir-pipeline="target=llvm -mcpu=x86-64-v3 fuse-fma=false check-bounds=false" -t asm \
// RUN:   | filecheck %s --check-prefixes=BARE,UNCHECKED
// BARE: mulss
// BARE-NOT: fma
// UNCHECKED-NOT: IndexError

// RUN: tir-opt %s --tir-pipeline="target=llvm -mtriple=aarch64-linux-gnu" -t asm | filecheck %s --check-prefix=ARM
// ARM: fmadd s0,

// An object carries the parts of the runtime library that it needs.
// RUN: tir-opt %s --tir-pipeline -t obj -o %t.o
// RUN: %if nm %{ nm -g %t.o | filecheck %s --check-prefix=OBJECT %}
// OBJECT: T __tvm_ffi_f
// OBJECT-NOT: __xdsl_tir

func.func @f(%m: memref<4xf32>, %i: index, %a: f32) -> f32 {
  %x = memref.load %m[%i] : memref<4xf32>
  %p = tir.mul %a, %x : f32
  %r = tir.add %p, %a : f32
  func.return %r : f32
}
