// RUN: %fails tir-opt %s --tir-pipeline='target="cuda -arch=sm_35"' | filecheck %s --check-prefix=OLD
// RUN: %fails tir-opt %s --tir-pipeline -t ptx | filecheck %s --check-prefix=CPU
// RUN: %fails tir-opt %s --tir-pipeline="target=cuda" -t obj | filecheck %s --check-prefix=OBJECT
// RUN: %fails tir-opt %s --convert-tir-to-nvvm | filecheck %s --check-prefix=EARLY
// RUN: %fails tir-opt %s --prepare-launches=lacks=float64 | filecheck %s --check-prefix=LACKS
// RUN: %fails tir-opt %s --outline-launches=max-blocks=1,0,1 | filecheck %s --check-prefix=GRID
// RUN: tir-run %s --target cuda --expect
// The marks of a GPU's passes mean nothing to a CPU.
// RUN: tir-opt %s --place-buffers | sed 's/tir.on_gpu = {}/tir.on_gpu = {bits = true}/' > %t
// RUN: grep 'bits = true' %t && grep '^// EXPECT' %s >> %t && tir-run %t --expect

// OLD: error: the target cuda takes -arch=, one of sm_80, {{.*}}; got -arch=sm_35
// CPU: error: there are no kernels to print; run tir-pipeline with target="cuda"
// OBJECT: error: code for the target cuda cannot be exported
// LACKS: error: {{.*}} lacks takes some of warps, {{.*}}f64{{.*}}; got float64
// GRID: error: {{.*}} max-blocks must be three numbers from 1
// EARLY: error: {{.*}} run outline-launches first

// A function that launches nothing runs on the CPU.
func.func @bits(%x: ui32) -> ui32 {
  %n = tir.popcount %x : ui32
  func.return %n : ui32
}
// EXPECT: @bits(255) == 8
