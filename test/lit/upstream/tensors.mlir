// The forms in which the ops on tensors reach the passes that fuse and bufferize them.
// RUN: tir-opt %s --normalize-to-core --raise-to-tir -o %t && filecheck %s < %t
// RUN: tir-opt %t --normalize-to-core --raise-to-tir | diff %t -

#ij = affine_map<(i, j) -> (i, j)>
#i = affine_map<(i, j) -> (i)>

// Neither the product nor the sum is strict, so they can fuse.
// CHECK-LABEL: @window
// CHECK-NOT: tir.assert
// CHECK: tir.compute (%[[I:.*]] in %{{.*}}, %[[J:.*]] in %{{.*}}) -> tensor<3x3xf32>
// CHECK-NEXT: %[[INIT:.*]] = tir.tensor_load %out, %[[I]], %[[J]] {tir.checked}
// CHECK: %[[SUM:.*]] = tir.reduce sum (%[[R:.*]] = %{{.*}} to %{{.*}}, %[[S:.*]] = %{{.*}} to
// CHECK-NEXT: %[[Y:.*]] = tir.add %[[I]], %[[R]] : index
// CHECK-NEXT: %[[X:.*]] = tir.add %[[J]], %[[S]] : index
// CHECK-NEXT: %[[A:.*]] = tir.tensor_load %image, %[[Y]], %[[X]] {tir.checked}
// CHECK-NEXT: %[[B:.*]] = tir.tensor_load %filter, %[[R]], %[[S]] {tir.checked}
// CHECK-NEXT: tir.mul %[[A]], %[[B]] : f32
// CHECK: tir.add %[[INIT]], %[[SUM]] : f32
func.func @window(%image: tensor<4x4xf32>, %filter: tensor<2x2xf32>, %out: tensor<3x3xf32>) -> tensor<3x3xf32> {
  %r = linalg.conv_2d ins(%image, %filter : tensor<4x4xf32>, tensor<2x2xf32>) outs(%out : tensor<3x3xf32>) -> tensor<3x3xf32>
  return %r : tensor<3x3xf32>
}

// The checks precede the compute, and the output is not read.
// CHECK-LABEL: @dynamic
// CHECK: tir.assert
// CHECK: tir.compute
// CHECK-NEXT: %[[X:.*]] = tir.tensor_load %a, %{{.*}} {tir.checked}
// CHECK-NEXT: %[[Y:.*]] = tir.mul %[[X]], %[[X]] {tir.strict}
// CHECK-NEXT: tir.yield %[[Y]]
func.func @dynamic(%a: tensor<?xf32>, %out: tensor<?xf32>) -> tensor<?xf32> {
  %r = linalg.square ins(%a : tensor<?xf32>) outs(%out : tensor<?xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}

// Nothing is left of the result that is not used.
// CHECK-LABEL: @unused_argmax
// CHECK-NOT: %places,
// CHECK: tir.reduce max
// CHECK-NEXT: %[[X:.*]] = tir.tensor_load %a,
// CHECK-NEXT: tir.yield %[[X]]
// CHECK-NOT: tir.compute
func.func @unused_argmax(%a: tensor<3x6xf32>, %peaks: tensor<3xf32>, %places: tensor<3xindex>) -> tensor<3xf32> {
  %r:2 = linalg.generic {indexing_maps = [#ij, #i, #i], iterator_types = ["parallel", "reduction"]}
      ins(%a : tensor<3x6xf32>) outs(%peaks, %places : tensor<3xf32>, tensor<3xindex>) {
  ^bb0(%x: f32, %peak: f32, %place: index):
    %j = linalg.index 1 : index
    %higher = arith.maximumf %x, %peak : f32
    %wins = arith.cmpf ogt, %x, %peak : f32
    %chosen = arith.select %wins, %j, %place : index
    linalg.yield %higher, %chosen : f32, index
  } -> (tensor<3xf32>, tensor<3xindex>)
  return %r#0 : tensor<3xf32>
}

// CHECK-LABEL: @asserts_once
// CHECK: tir.compute
// CHECK: tir.assert
// CHECK: tir.compute
// CHECK-NOT: tir.assert
func.func @asserts_once(%a: tensor<2x2xi1>) -> (tensor<2x2xi1>, tensor<2x2xi1>) {
  %r:2 = linalg.generic {indexing_maps = [#ij, #ij], iterator_types = ["parallel", "parallel"]}
      outs(%a, %a : tensor<2x2xi1>, tensor<2x2xi1>) {
  ^bb0(%p: i1, %q: i1):
    cf.assert %p, "false"
    linalg.yield %q, %p : i1, i1
  } -> (tensor<2x2xi1>, tensor<2x2xi1>)
  return %r#0, %r#1 : tensor<2x2xi1>, tensor<2x2xi1>
}

// CHECK-LABEL: @other_combiner
// CHECK: tir.compute
// CHECK: scf.for {{.*}} -> (f32)
func.func @other_combiner(%a: tensor<3x6xf32>, %out: tensor<3xf32>) -> tensor<3xf32> {
  %r = linalg.reduce { arith.mulf } ins(%a : tensor<3x6xf32>) outs(%out : tensor<3xf32>) dimensions = [1]
  return %r : tensor<3xf32>
}

// CHECK-LABEL: @on_memrefs
// CHECK: %[[PRODUCT:.*]] = tir.mul %{{[0-9]+}}, %{{[0-9]+}} : f32
// CHECK-NEXT: %[[SUM:.*]] = tir.add %{{[0-9]+}}, %[[PRODUCT]] {tir.any_order} : f32
// CHECK-NEXT: memref.store %[[SUM]], %out[]
func.func @on_memrefs(%a: memref<8xf32>, %out: memref<f32>) {
  linalg.dot ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%out : memref<f32>)
  return
}

// Zeros of both signs are no splat.
// CHECK-LABEL: @constants
// CHECK: tir.compute
// CHECK-NEXT: tir.constant 2.5
// CHECK: tir.tensor_constant
func.func @constants() -> (tensor<9000xf32>, tensor<2xf32>) {
  %splat = arith.constant dense<2.5> : tensor<9000xf32>
  %zeros = arith.constant dense<[0.0, -0.0]> : tensor<2xf32>
  return %splat, %zeros : tensor<9000xf32>, tensor<2xf32>
}

// Only the side that is padded has a test.
// CHECK-LABEL: @pad
// CHECK: tir.compute (%[[I:.*]] in %{{.*}}, %[[J:.*]] in
// CHECK-NEXT: %[[END:.*]] = tir.constant 3
// CHECK-NEXT: %[[INSIDE:.*]] = tir.lt %[[J]], %[[END]]
// CHECK-NEXT: tir.if_then_else %[[INSIDE]]
// CHECK-NEXT: tir.tensor_load %t, %[[I]], %[[J]] {tir.checked}
func.func @pad(%t: tensor<2x3xf32>, %x: f32) -> tensor<2x5xf32> {
  %r = tensor.pad %t low[0, 0] high[0, 2] {
  ^bb0(%i: index, %j: index):
    tensor.yield %x : f32
  } : tensor<2x3xf32> to tensor<2x5xf32>
  return %r : tensor<2x5xf32>
}

// CHECK-LABEL: @concat
// CHECK: %[[BLANK:.*]] = tir.tensor_empty {{.*}}tir.uninitialized
// CHECK: %[[HALF:.*]] = tir.tensor_paste %a, %[[BLANK]], {{.*}} {tir.checked}
// CHECK: tir.tensor_paste %b, %[[HALF]], {{.*}} {tir.checked}
func.func @concat(%a: tensor<2xi8>, %b: tensor<3xi8>) -> tensor<5xi8> {
  %r = tensor.concat dim(0) %a, %b : (tensor<2xi8>, tensor<3xi8>) -> tensor<5xi8>
  return %r : tensor<5xi8>
}
