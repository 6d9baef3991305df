// The last line of the dump names every step, and gives the same output.
// RUN: tir-opt %s --tir-pipeline="target=llvm -mtriple=x86_64-linux-gnu -mcpu=znver4" --dump-pass-pipeline > %t.out 2> %t.err
// RUN: filecheck %s < %t.err
// RUN: tail -n 1 %t.err | tr -d '\n' | xargs -0 tir-opt %s --pass-pipeline | diff - %t.out
// CHECK: Pass Manager with {{[0-9]+}} passes:
// CHECK-NEXT: builtin.module(normalize-to-core{keep-subviews=true},raise-to-tir,
// CHECK-SAME: vectorize-loops{vector-bits=512 interleave=8}
// CHECK-SAME: set-target{target="llvm -mtriple=x86_64-linux-gnu -mcpu=znver4"})

// Spaces and a nested func.func are as mlir-opt takes them.
// RUN: tir-opt %s --pass-pipeline='builtin.module( raise-to-tir, func.func(cse, lower-intrin{ target=opencl }) )' | filecheck %s --check-prefix=NESTED
// NESTED: tir.call_pure_extern "exp"

// A flag may have one dash, and the printer's flags have mlir-opt's names too.
// RUN: tir-opt %s -raise-to-tir -pass-pipeline='builtin.module(cse)' -split-input-file -mlir-print-op-generic --mlir-print-debuginfo | filecheck %s --check-prefix=DASH
// DASH: "tir.exp"(%v) : (f32) -> f32 loc(

// RUN: %fails tir-opt %s --pass-pipeline=cse | filecheck %s --check-prefix=BARE
// BARE: error: cannot read the pipeline 'cse': it must have the form builtin.module(
// RUN: %fails tir-opt %s --pass-pipeline='builtin.module(cse' | filecheck %s --check-prefix=OPEN
// OPEN: a ')' is missing
// RUN: %fails tir-opt %s --pass-pipeline='builtin.module(cse),dce' | filecheck %s --check-prefix=STRAY
// STRAY: it has a stray ','
// RUN: %fails tir-opt %s --pass-pipeline='builtin.module(gpu.module(cse))' | filecheck %s --check-prefix=ANCHOR
// ANCHOR: passes can run on builtin.module or func.func, not gpu.module
// RUN: %fails tir-opt %s --run-reproducer | filecheck %s --check-prefix=NONE
// NONE: pass-pipeline.mlir: error: it has no pipeline to run

func.func @f(%x: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %x, %c0 : memref<?xf32>
  tir.for %i = %c0 to %n {
    %v = memref.load %x[%i] : memref<?xf32>
    %e = math.exp %v : f32
    memref.store %e, %x[%i] : memref<?xf32>
  }
  func.return
}
