// Flags run in the order given, with -p in its place among them, and the file may come anywhere.
// RUN: tir-opt --raise-to-tir %s --lower-intrin="target=opencl fuse-fma=false" --cse | filecheck %s
// RUN: tir-opt -p 'raise-to-tir,lower-intrin{target=opencl}' --cse < %s | filecheck %s
// RUN: xdsl-opt %s -p 'raise-to-tir,lower-intrin{target=opencl},cse' | filecheck %s
// CHECK: %[[R:.*]] = tir.call_pure_extern "exp"(%x)
// CHECK-NEXT: return %[[R]], %[[R]]

// RUN: tir-opt %s --lower-intrin=target=opencl -p cse --raise-to-tir | filecheck %s --check-prefix=REVERSED
// REVERSED: tir.exp %x
// REVERSED-NEXT: tir.call_pure_extern "exp"(%x)

// RUN: tir-opt %s --raise-to-tir --cse --print-between-passes --time-passes | filecheck %s --check-prefix=STEPS
// STEPS: Pass raise-to-tir took
// STEPS: IR after raise-to-tir:
// STEPS-COUNT-2: tir.exp
// STEPS: Pass cse took

// RUN: tir-opt --help | filecheck %s --check-prefix=HELP
// HELP: --lower-intrin
// HELP: fuse-fma=true
// HELP: --tir-pipeline

// RUN: %fails 2 tir-opt %s --lower-intrinsics | filecheck %s --check-prefix=FLAG
// FLAG: error: unrecognized arguments: --lower-intrinsics

// RUN: %fails tir-opt %s -p lower-intrinsics | filecheck %s --check-prefix=PASS
// PASS: error: there is no pass 'lower-intrinsics'; tir-opt --help lists

// RUN: %fails tir-opt %s --lower-intrin=fuse=false | filecheck %s --check-prefix=KEY
// KEY: error: the options of lower-intrin are wrong: {{.*}}fuse

// RUN: %fails tir-opt %s --lower-intrin=fuse-fma=perhaps | filecheck %s --check-prefix=VALUE
// VALUE: error: the options of lower-intrin are wrong: {{.*}}perhaps

// RUN: %fails tir-opt %s -p 'lower-intrin{' | filecheck %s --check-prefix=SYNTAX
// SYNTAX: error: cannot read the passes 'lower-intrin{'

func.func @f(%x: f32) -> (f32, f32) {
  %0 = math.exp %x : f32
  %1 = tir.exp %x : f32
  func.return %0, %1 : f32, f32
}

// RUN: %fails tir-opt %s --lower-intrin=cuda | filecheck %s --check-prefix=BARE
// BARE: it takes target and fuse-fma, got cuda; write "target=cuda"
