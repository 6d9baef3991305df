// A pass that raises is named, with the exception and its traceback.
// DEFINE: %{faulty} = not tir-opt --load %S/Inputs/faulty_passes.py
// RUN: %{faulty} %s --raise-to-tir --fuse-loops --mlir-print-ir-after-failure 2>&1 | filecheck %s --check-prefix=RAISES
// RAISES-NOT: raise-to-tir
// RAISES: // -----// IR Dump After FuseLoops Failed (fuse-loops) //----- //
// RAISES: tir.mul %a, %a
// RAISES: error: the pass fuse-loops raised KeyError: 'missing'
// RAISES-NEXT: Traceback (most recent call last):
// RAISES: faulty_passes.py", line 9, in look_up_nothing
// RAISES: KeyError: 'missing'

// One that leaves invalid IR is named, and no line of the program is.
// RUN: %{faulty} %s --tir-pipeline --mlir-print-ir-after-failure 2>&1 | filecheck %s --check-prefix=INVALID
// INVALID: // -----// IR Dump After SkipClearing Failed (skip-clearing) //----- //
// INVALID: "tir.mul"(%a, %b) : (i32, f32) -> i32
// INVALID-NOT: .mlir:
// INVALID: error: the pass skip-clearing left invalid IR:
// INVALID-NEXT: tir.mul:
// INVALID-NOT: .mlir:

// A reproducer holds the input and the pipeline. It is written only on a failure.
// RUN: rm -f %t && tir-opt %s --tir-pipeline --mlir-pass-pipeline-crash-reproducer=%t > %t.out && test ! -e %t
// RUN: %{faulty} %s --tir-pipeline --mlir-pass-pipeline-crash-reproducer=%t 2>&1 | filecheck %s --check-prefix=WRITTEN
// RUN: filecheck %s --check-prefix=FILE < %t
// RUN: %{faulty} %t --run-reproducer 2>&1 | filecheck %s --check-prefix=AGAIN
// RUN: tir-opt %t --run-reproducer | diff - %t.out
// WRITTEN: note: the pass skip-clearing failed; reproducer generated at
// FILE: arith.muli %a, %a
// FILE: mlir_reproducer: {
// FILE-NEXT: pipeline: "builtin.module(normalize-to-core{keep-subviews=true},
// AGAIN: error: the pass skip-clearing left invalid IR

// RUN: %{faulty} %s --fuse-loops --mlir-pass-pipeline-crash-reproducer=%t.none/r.mlir 2>&1 | filecheck %s --check-prefix=NOWHERE
// NOWHERE: cannot write the reproducer
// NOWHERE: error: the pass fuse-loops raised KeyError

func.func @f(%a: i32, %b: f32) -> i32 {
  %r = arith.muli %a, %a : i32
  func.return %r : i32
}
