// RUN: %fails tir-opt %s --vectorize-loops --split-input-file --verify-diagnostics | filecheck %s
// RUN: %fails tir-opt %s --vectorize-loops --split-input-file --verify-diagnostics=only-expected \
// RUN:   | filecheck %s --check-prefix=ONLY

// CHECK: error: unexpected remark: vectorized
// CHECK: error: expected remark "tiled" was not produced
// ONLY-NOT: error: unexpected
// ONLY: error: expected remark "tiled" was not produced
func.func @wrong_text(%x: memref<64xf32>, %v: f32, %first: index, %n: index) {
  // expected-remark @+1 {{tiled}}
  tir.for %i = %first to %n {
    memref.store %v, %x[%i] : memref<64xf32>
  }
  func.return
}

// -----

// CHECK: error: 'remark' diagnostic emitted when expecting a 'note'
// CHECK: error: expected note "vectorized" was not produced
func.func @wrong_severity(%x: memref<64xf32>, %v: f32, %first: index, %n: index) {
  // expected-note @+1 {{vectorized}}
  tir.for %i = %first to %n {
    memref.store %v, %x[%i] : memref<64xf32>
  }
  // expected-remark @+1 {{vectorized}}
  tir.for %i = %first to %n {
    memref.store %v, %x[%i] : memref<64xf32>
  }
  func.return
}
