// Inner loops and reductions fill four AVX2 registers, with bounds checks on and dynamic shapes.
// REQUIRES: x86_64
// RUN: cd %kernels/dynamic
// RUN: cat saxpy.mlir sum.mlir exp.mlir hash.mlir %s \
// RUN:   | tir-opt --tir-pipeline="target=llvm -mcpu=x86-64-v3" -t llvm | filecheck %s

// CHECK-LABEL: define {{.*}}saxpy.disjoint.parallel(
// CHECK: @llvm.fma.v32f32
// CHECK: store <32 x float>

// CHECK-LABEL: define {{.*}}sum.disjoint(
// CHECK: fadd <32 x float>

// CHECK-LABEL: define {{.*}}exp.disjoint.parallel(
// CHECK: store <32 x float>

// CHECK-LABEL: define {{.*}}hash.disjoint.parallel(
// CHECK: mul <32 x i32>

// CHECK-LABEL: define {{.*}}largest.disjoint(
// CHECK: @llvm.smax.v64i16
func.func @largest(%x: memref<?xi16>, %n: index, %out: memref<i16>) {
  %c0 = tir.constant 0 : index
  %r = tir.reduce max (%i = %c0 to %n) -> i16 {
    %v = memref.load %x[%i] : memref<?xi16>
    tir.yield %v : i16
  }
  memref.store %r, %out[] : memref<i16>
  func.return
}
