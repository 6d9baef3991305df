// On `llvm` a math function has no call in it that would stop a loop from being vectorised.
// RUN: tir-opt %s --lower-intrin | filecheck %s
// RUN: tir-opt %s --lower-intrin=fuse-fma=false | filecheck %s --check-prefix=UNFUSED
// RUN: tir-opt %s --lower-intrin --convert-tir-to-llvm -t asm -o %t

// UNFUSED-NOT: {{llvm.fma|call_pure_extern}}

// CHECK-LABEL: @log(
// CHECK-NOT: {{call_pure_extern|tir.log}}
func.func @log(%x: vector<8xf32>) -> vector<8xf32> {
  %r = tir.log %x : vector<8xf32>
  func.return %r : vector<8xf32>
}

// CHECK-LABEL: @widened(
// CHECK-NEXT: tir.cast %x : f16 to f32
// CHECK-NOT: {{call_pure_extern|tir.sigmoid}}
func.func @widened(%x: f16) -> f16 {
  %r = tir.sigmoid %x : f16
  func.return %r : f16
}

// CHECK-LABEL: @power(
// CHECK-NOT: {{call_pure_extern|tir.pow}}
func.func @power(%x: f64, %y: f64) -> f64 {
  %r = tir.pow %x, %y : f64
  func.return %r : f64
}

// Only if some lane is huge does a loop visit the lanes.
// CHECK-LABEL: @sine(
// CHECK: scf.if
// CHECK-NEXT: scf.yield
// CHECK-NEXT: else
// CHECK: scf.for
func.func @sine(%x: vector<4xf64>) -> vector<4xf64> {
  %r = tir.sin %x : vector<4xf64>
  func.return %r : vector<4xf64>
}

// A formula's last product is not fused into the program's sum.
// CHECK-LABEL: @rounded_before_use(
// CHECK: %[[E:.*]] = tir.mul {{.*}} {tir.strict}
// CHECK-NEXT: tir.add %[[E]], %x
func.func @rounded_before_use(%x: f32) -> f32 {
  %e = tir.exp %x : f32
  %r = tir.add %e, %x : f32
  func.return %r : f32
}
