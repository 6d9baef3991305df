// mlir-opt's flags see each step inside the pipeline, and write to standard error.
// RUN: tir-opt %s --tir-pipeline --mlir-print-ir-before=raise-to-tir,tir-simplify --mlir-print-ir-after=tir-simplify 2> %t.err > %t.out
// RUN: filecheck %s < %t.err
// RUN: tir-opt %s --tir-pipeline | diff - %t.out
// CHECK: // -----// IR Dump Before RaiseToTir (raise-to-tir) //----- //
// CHECK-NEXT: builtin.module {
// CHECK: arith.addi
// CHECK: // -----// IR Dump Before Simplify (tir-simplify) //----- //
// CHECK: tir.add
// CHECK: // -----// IR Dump After Simplify (tir-simplify) //----- //
// CHECK-NOT: tir.add
// CHECK-NOT: IR Dump

// RUN: tir-opt %s --cse --tir-pipeline --mlir-print-ir-before-all --mlir-print-ir-after-all 2>&1 > /dev/null | grep 'IR Dump' | filecheck %s --check-prefix=ALL
// ALL: Before CommonSubexpressionElimination (cse)
// ALL-NEXT: After CommonSubexpressionElimination (cse)
// ALL-NEXT: Before Normalize (normalize-to-core)
// ALL-NEXT: After Normalize (normalize-to-core)
// ALL: After VectorizeLoops (vectorize-loops)
// ALL: After SetTarget (set-target)
// ALL-NOT: IR Dump

// RUN: tir-opt %s --tir-pipeline --mlir-print-ir-after-all --mlir-print-ir-after-change 2>&1 > /dev/null | grep 'IR Dump' | filecheck %s --check-prefix=CHANGE
// RUN: tir-opt %s --tir-pipeline --mlir-print-ir-after-change 2>&1 > /dev/null | grep 'IR Dump' | filecheck %s --check-prefix=CHANGE
// CHANGE-NOT: normalize-to-core
// CHANGE: (raise-to-tir)
// CHANGE-NEXT: (tir-simplify)
// CHANGE-NEXT: (make-entry-points)

// The pipeline as a whole can be named too.
// RUN: tir-opt %s --tir-pipeline --mlir-print-ir-after=tir-pipeline 2>&1 > /dev/null | filecheck %s --check-prefix=WHOLE
// WHOLE: IR Dump After TirPipeline (tir-pipeline)
// WHOLE: llvm.func

// RUN: %fails tir-opt %s --tir-pipeline --mlir-print-ir-after=vectorise | filecheck %s --check-prefix=NAME
// NAME: error: there is no pass 'vectorise' to print the IR around

// RUN: tir-opt %s --tir-pipeline -t asm --mlir-timing 2>&1 > /dev/null | filecheck %s --check-prefix=TIME --strict-whitespace
// TIME: ===-------------------------------------------------------------------------===
// TIME-NEXT:                         ... Execution time report ...
// TIME:  Total Execution Time: {{[0-9]+\.[0-9]{4} }}seconds
// TIME:  ----Wall Time----  ----Name----
// TIME-NEXT:%)  Parser
// TIME-NEXT:%)  TirPipeline (tir-pipeline)
// TIME-NEXT:%)    Normalize (normalize-to-core)
// TIME:%)    VectorizeLoops (vectorize-loops)
// TIME:%)  LLVM
// TIME-NEXT:%)  Rest
// TIME-NEXT:(100.0%)  Total

func.func @f(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %r = arith.addi %x, %zero : i32
  func.return %r : i32
}
