// No engine runs test.pureop, so each part of this file runs only once dce has erased that.
// RUN: %fails tir-run %s --entry twice 3 | filecheck %s --check-prefix=UNLOWERED
// RUN: tir-run %s -p dce --expect --split-input-file
// RUN: tir-run %s --pass-pipeline='builtin.module(func.func(dce))' --expect --interpret
// UNLOWERED: error: test.pureop: this op cannot run

// The passes run in the order of their flags, and the tracing flags see them and then the build.
// DEFINE: %{twice} = tir-run %s --entry twice -3
// RUN: %{twice} -p raise-to-tir -p dce,cse --mlir-print-ir-after=dce,raise-to-tir --mlir-print-ir-before=set-target 2>&1 | filecheck %s --check-prefix=DUMPS
// DUMPS: IR Dump After RaiseToTir
// DUMPS: test.pureop
// DUMPS: IR Dump After DeadCodeElimination
// DUMPS-NOT: test.pureop
// DUMPS: IR Dump After RaiseToTir
// DUMPS: IR Dump Before SetTarget
// DUMPS: {{^}}-6{{$}}

// RUN: %{twice} -p dce -g --dump-pass-pipeline --mlir-timing --mlir-print-ir-after=dce --mlir-print-ir-after-change 2>&1 | filecheck %s --check-prefix=REPORTS
// REPORTS: builtin.module(dce)
// REPORTS: IR Dump After DeadCodeElimination
// REPORTS: %) DeadCodeElimination (dce)
// REPORTS: builtin.module({{.*}}request-debug-info
// REPORTS-NOT: IR Dump
// REPORTS: %) ConvertTirToLLVM

// RUN: %fails %{twice} -p nothing | filecheck %s --check-prefix=UNKNOWN
// RUN: %fails %{twice} --mlir-print-ir-after=nothing | filecheck %s --check-prefix=UNKNOWN
// UNKNOWN: error: there is no pass 'nothing'

// A faulty pass is named, whether -p or the build runs it.
// DEFINE: %{faulty} = not tir-run %s --load %S/Inputs/faulty_passes.py
// RUN: %{faulty} -p fuse-loops --expect 2>&1 | filecheck %s --check-prefix=RAISES
// RUN: %{faulty} -p dce,raise-to-tir,skip-clearing --interpret 2>&1 | filecheck %s --check-prefix=INVALID
// RUN: env TIR_CACHE_DIR= %{faulty} -p dce 2>&1 | filecheck %s --check-prefix=BUILD
// RAISES: error: the pass fuse-loops raised KeyError: 'missing'
// RAISES-NEXT: Traceback
// INVALID: error: the pass skip-clearing left invalid IR
// BUILD: error: the pass {{skip-clearing|fuse-loops}}

func.func @square(%x: i32, %y: f32) -> i32 {
  %unused = "test.pureop"(%x) : (i32) -> i32
  %r = arith.muli %x, %x : i32
  func.return %r : i32
}
// EXPECT: @square(4, 0) == 16

// -----

func.func @twice(%x: i32) -> i32 {
  %unused = "test.pureop"(%x) : (i32) -> i32
  %r = tir.add %x, %x : i32
  func.return %r : i32
}
// EXPECT: @twice(4) == 8
