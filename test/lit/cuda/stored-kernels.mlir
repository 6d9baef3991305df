// A device module that was stored as text, with either way of marking a kernel.
// RUN: tir-opt %s --split-input-file --verify-diagnostics --convert-tir-to-nvvm -t ptx | filecheck %s

// CHECK: .entry fill(
// CHECK: .reqntid 4, 1, 1
builtin.module {
  builtin.module @tir.device {
    func.func @fill(%x: memref<4xindex>) attributes {nvvm.kernel, nvvm.reqntid = array<i32: 4, 1, 1>} {
      %c0 = tir.constant 0 : index
      %c4 = tir.constant 4 : index
      tir.for "threadIdx.x" %t = %c0 to %c4 {
        memref.store %t, %x[%t] : memref<4xindex>
      }
      func.return
    }
  }
}

// -----

builtin.module {
  builtin.module @tir.device {
    // expected-error @+1 {{tir.kernel must be three i32 extents, got unit}}
    func.func @fill() attributes {tir.kernel} {
      func.return
    }
  }
}
