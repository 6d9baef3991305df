// The ops that pass between tensors and memrefs.

func.func @round_trip(%m: memref<?xf32> {test.shape = [4]}, %out: memref<?xf32> {test.shape = [4]}) {
  %t = bufferization.to_tensor %m restrict : memref<?xf32> to tensor<?xf32>
  %squares = arith.mulf %t, %t : tensor<?xf32>
  bufferization.materialize_in_destination %squares in writable %out : (tensor<?xf32>, memref<?xf32>) -> ()
  return
}

// The store changes the buffer, and not the tensor.
func.func @to_buffer(%t: tensor<3xi32>, %x: i32) -> (i32, i32) {
  %one = arith.constant 1 : index
  %u = arith.addi %t, %t : tensor<3xi32>
  %m = bufferization.to_buffer %u : tensor<3xi32> to memref<3xi32, strided<[?], offset: ?>>
  memref.store %x, %m[%one] : memref<3xi32, strided<[?], offset: ?>>
  %kept = tensor.extract %u[%one] : tensor<3xi32>
  %changed = memref.load %m[%one] : memref<3xi32, strided<[?], offset: ?>>
  return %kept, %changed : i32, i32
}

func.func @same_memory(%m: memref<3xi32>, %x: i32) {
  %one = arith.constant 1 : index
  %t = bufferization.to_tensor %m restrict writable : memref<3xi32> to tensor<3xi32>
  %again = bufferization.to_buffer %t : tensor<3xi32> to memref<3xi32>
  memref.store %x, %again[%one] : memref<3xi32>
  return
}

func.func @into_a_tensor(%t: tensor<3xi32>, %m: memref<3xi32>) -> i32 {
  %one = arith.constant 1 : index
  %place = bufferization.to_tensor %m restrict writable : memref<3xi32> to tensor<3xi32>
  %u = bufferization.materialize_in_destination %t in %place : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>
  %x = tensor.extract %u[%one] : tensor<3xi32>
  return %x : i32
}

func.func @into_a_copy(%t: tensor<3xi32>, %m: memref<3xi32>) -> tensor<3xi32> {
  %original = bufferization.to_tensor %m restrict writable : memref<3xi32> to tensor<3xi32>
  %copy = bufferization.alloc_tensor() copy(%original) : tensor<3xi32>
  %u = bufferization.materialize_in_destination %t in %copy : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>
  return %u : tensor<3xi32>
}

func.func @allocations(%t: tensor<3xf64>, %x: f64, %n: index {test.value = 2}) -> (tensor<?xf64>, tensor<3xf64>) {
  %fresh = bufferization.alloc_tensor(%n) : tensor<?xf64>
  %filled = linalg.fill ins(%x : f64) outs(%fresh : tensor<?xf64>) -> tensor<?xf64>
  %copy = bufferization.alloc_tensor() copy(%t) : tensor<3xf64>
  %changed = tensor.insert %x into %copy[%n] : tensor<3xf64>
  %spare = bufferization.alloc_tensor() : tensor<8xf64>
  bufferization.dealloc_tensor %spare : tensor<8xf64>
  return %filled, %changed : tensor<?xf64>, tensor<3xf64>
}

func.func @clone(%m: memref<3xi8>, %x: i8) -> memref<3xi8> {
  %one = arith.constant 1 : index
  %copy = bufferization.clone %m : memref<3xi8> to memref<3xi8>
  memref.store %x, %m[%one] : memref<3xi8>
  return %copy : memref<3xi8>
}
