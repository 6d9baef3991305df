// RUN: tir-opt %s | tir-opt | filecheck %s
// RUN: tir-opt %s --print-op-generic | tir-opt | filecheck %s

// CHECK-LABEL: @tensors(
func.func @tensors(%x: tensor<?xf32>, %buffer: memref<4xf32>, %c0: index, %one: f32) {
  %axis = tir.constant 0 : index
  // CHECK: %n = tir.tensor_dim %x, %axis : (tensor<?xf32>, index) -> index
  %n = tir.tensor_dim %x, %axis : (tensor<?xf32>, index) -> index
  // CHECK-NEXT: %squares = tir.compute (%i in %n) -> tensor<?xf32> {
  // CHECK-NEXT: %v = tir.tensor_load %x, %i : (tensor<?xf32>, index) -> f32
  %squares = tir.compute (%i in %n) -> tensor<?xf32> {
    %v = tir.tensor_load %x, %i : (tensor<?xf32>, index) -> f32
    %square = tir.mul %v, %v : f32
    tir.yield %square : f32
  }
  // CHECK: %w = tir.tensor_constant {value = dense<[1, 2]> : tensor<2xi32>} : tensor<2xi32>
  %w = tir.tensor_constant {value = dense<[1, 2]> : tensor<2xi32>} : tensor<2xi32>
  // CHECK-NEXT: %zeros = tir.tensor_empty %n : (index) -> tensor<?xf32>
  %zeros = tir.tensor_empty %n : (index) -> tensor<?xf32>
  // CHECK-NEXT: %y = tir.tensor_store %one, %zeros, %c0 : (f32, tensor<?xf32>, index) -> tensor<?xf32>
  %y = tir.tensor_store %one, %zeros, %c0 : (f32, tensor<?xf32>, index) -> tensor<?xf32>
  // CHECK-NEXT: %t = tir.to_tensor %buffer : (memref<4xf32>) -> tensor<4xf32>
  %t = tir.to_tensor %buffer : (memref<4xf32>) -> tensor<4xf32>
  // CHECK-NEXT: %z = tir.tensor_paste %t, %y, %c0, %n : (tensor<4xf32>, tensor<?xf32>, index, index) -> tensor<?xf32>
  %z = tir.tensor_paste %t, %y, %c0, %n : (tensor<4xf32>, tensor<?xf32>, index, index) -> tensor<?xf32>
  // CHECK-NEXT: %m = tir.tensor_reshape %z, %n, %n : (tensor<?xf32>, index, index) -> tensor<?x?xf32>
  %m = tir.tensor_reshape %z, %n, %n : (tensor<?xf32>, index, index) -> tensor<?x?xf32>
  // CHECK-NEXT: %copy = tir.to_buffer %t : (tensor<4xf32>) -> memref<4xf32>
  %copy = tir.to_buffer %t : (tensor<4xf32>) -> memref<4xf32>
  func.return
}
