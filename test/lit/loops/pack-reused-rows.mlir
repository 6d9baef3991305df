// RUN: tir-opt %s --pack-reused-rows | filecheck %s

// Each row of p is read once, and the sums read its copy along the rows.
// CHECK-LABEL: @nearest
// CHECK: %[[PACKED:.*]] = memref.alloc
// CHECK: memref.load %p
// CHECK: tir.for vectorized %i
// CHECK-NOT: %p
// CHECK: memref.load %[[PACKED]]
// CHECK-NEXT: memref.load %q
func.func @nearest(%p: memref<64x8xf32>, %q: memref<8x8xf32>, %out: memref<64xf32>)
    attributes {tir.disjoint} {
  %c0 = tir.constant 0 : index
  %c1 = tir.constant 1 : index
  %c8 = tir.constant 8 : index
  %n = tir.constant 64 : index
  %zero = tir.constant 0.0 : f32
  tir.for %i = %c0 to %n {
    %least = tir.reduce min (%k = %c0 to %c8) -> f32 {
      %sum = scf.for %d = %c0 to %c8 step %c1 iter_args(%s = %zero) -> (f32) {
        %a = memref.load %p[%i, %d] : memref<64x8xf32>
        %b = memref.load %q[%k, %d] : memref<8x8xf32>
        %gap = tir.sub %a, %b : f32
        %size = tir.abs %gap : f32
        %next = tir.add %s, %size : f32
        scf.yield %next : f32
      }
      tir.yield %sum : f32
    }
    memref.store %least, %out[%i] : memref<64xf32>
  }
  func.return
}
