// Each new op keeps the location of the op that it stands for.
// RUN: tir-opt %s --print-debuginfo | filecheck %s --check-prefixes=CHECK,PARSED
// RUN: tir-opt %s --print-debuginfo --raise-to-tir --canonicalize --insert-bounds-checks --lower-intrin \
// RUN:   | filecheck %s --check-prefixes=CHECK,LOWERED
// RUN: tir-opt %s --print-debuginfo --tir-pipeline | filecheck %s --check-prefixes=CHECK,LLVM

// CHECK: builtin.module
func.func @f(%m: memref<?xf64>, %i: index, %a: i32, %b: i32) -> (f64, i32, i32) {
  // PARSED: memref.load {{.*}} loc("{{.*}}locations.mlir":[[# @LINE + 3]]:8)
  // LOWERED: tir.assert {{.*}}locations.mlir":[[# @LINE + 2]]:8)
  // LLVM: llvm.load {{.*}}locations.mlir":[[# @LINE + 1]]:8)
  %x = memref.load %m[%i] : memref<?xf64>
  // LOWERED: tir.div {{.*}}locations.mlir":[[# @LINE + 2]]:8)
  // LLVM: llvm.fdiv {{.*}}locations.mlir":[[# @LINE + 1]]:8)
  %s = tir.sigmoid %x : f64
  %p = tir.mul %s, %x : f64
  // LOWERED: "llvm.fma"{{.*}}locations.mlir":[[# @LINE + 1]]:8)
  %r = tir.add %p, %x : f64
  // A location in the source wins over the place in the file.
  // PARSED: arith.divui {{.*}} loc("model.py":12:5)
  // LOWERED: tir.div {{.*}} loc("model.py":12:5)
  // LLVM: llvm.udiv {{.*}} loc("model.py":12:5)
  %q = arith.divui %a, %b : i32 loc("model.py":12:5)
  %six = tir.constant 6 : i32
  // LOWERED: tir.constant 36 {{.*}}locations.mlir":[[# @LINE + 1]]:8)
  %k = tir.mul %six, %six : i32
  func.return %r, %q, %k : f64, i32, i32
}
// LOWERED-NOT: loc(unknown)
