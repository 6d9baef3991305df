// RUN: tir-opt %s --tile-transposes | filecheck %s

// Eight rows of b go through the registers, four elements of each at a time.
// CHECK-LABEL: @add
// CHECK: %[[TILE:.*]] = memref.alloca
// CHECK-COUNT-8: vector.load %b{{.*}} vector<4xf32>
// CHECK-COUNT-4: vector.store {{.*}}, %[[TILE]]{{.*}} vector<8xf32>
// CHECK: tir.for vectorized
// CHECK: memref.load %[[TILE]]
// CHECK: memref.load %a
// A nest that is too narrow runs as it was written.
// CHECK: } else {
// CHECK: memref.load %b
func.func @add(%a: memref<?x?xf32>, %b: memref<?x?xf32>, %m: index, %n: index)
    attributes {tir.disjoint} {
  %c0 = tir.constant 0 : index
  tir.for parallel %i = %c0 to %m {
    tir.for vectorized %j = %c0 to %n {
      %x = memref.load %a[%i, %j] : memref<?x?xf32>
      %y = memref.load %b[%j, %i] : memref<?x?xf32>
      %sum = tir.add %x, %y : f32
      memref.store %sum, %a[%i, %j] : memref<?x?xf32>
    }
  }
  func.return
}

// Later iterations read what earlier ones write.
// CHECK-LABEL: @in_place
// CHECK-NOT: vector
func.func @in_place(%a: memref<32x32xf32>) {
  %c0 = tir.constant 0 : index
  %n = tir.constant 32 : index
  tir.for %i = %c0 to %n {
    tir.for %j = %c0 to %n {
      %x = memref.load %a[%j, %i] : memref<32x32xf32>
      memref.store %x, %a[%i, %j] : memref<32x32xf32>
    }
  }
  func.return
}
