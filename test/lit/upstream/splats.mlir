// A splat too large to store, such as the zeros of a batch's attention scores, takes no memory.
// RUN: tir-opt %s | tir-opt | filecheck %s
// RUN: tir-run %s 3 | filecheck %s --check-prefix=RESULT

// CHECK: tensor.generate
// RESULT: 1.5f
func.func @main(%i: index) -> f32 {
  %t = arith.constant dense<0.5> : tensor<64x12x4096x4096xf32>
  %zero = arith.constant dense<0.0> : tensor<f32>
  %part = tensor.extract_slice %t[%i, 0, 0, 0] [1, 1, 1, 3] [1, 1, 1, 1] : tensor<64x12x4096x4096xf32> to tensor<3xf32>
  %sum = linalg.reduce { arith.addf } ins(%part : tensor<3xf32>) outs(%zero : tensor<f32>) dimensions = [0]
  %v = tensor.extract %sum[] : tensor<f32>
  func.return %v : f32
}
