// RUN: tir-opt %s --normalize-to-core --raise-to-tir --simplify-tensors --fuse-tensors --fold-scales -o %t
// RUN: filecheck %s < %t
// RUN: grep '^// EXPECT' %s >> %t && tir-run %t --expect

// CHECK-LABEL: @batch_norm(
// CHECK-DAG: dense<[2.{{.*}}, 4.{{.*}}]>
// CHECK-DAG: dense<[8.{{.*}}, 1.2{{.*}}]>
// CHECK-NOT: tir.sub
func.func @batch_norm(%x: tensor<2x2xf32>) -> tensor<2xf32> {
  %zeros = arith.constant dense<0.0> : tensor<2xf32>
  %mean = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %gain = arith.constant dense<[2.0, 4.0]> : tensor<2xf32>
  %bias = arith.constant dense<[10.0, 20.0]> : tensor<2xf32>
  %s = linalg.reduce { arith.addf } ins(%x : tensor<2x2xf32>) outs(%zeros : tensor<2xf32>) dimensions = [1]
  %a = arith.subf %s, %mean : tensor<2xf32>
  %b = arith.mulf %a, %gain : tensor<2xf32>
  %c = arith.addf %b, %bias : tensor<2xf32>
  func.return %c : tensor<2xf32>
}
// EXPECT: @batch_norm([[1.0, 2.0], [3.0, 4.0]]) == [14.0, 40.0]

// Without a sum, each op keeps its own rounding.
// CHECK-LABEL: @no_sum(
// CHECK: tir.sub
func.func @no_sum(%x: tensor<2xf32>) -> tensor<2xf32> {
  %mean = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %a = arith.subf %x, %mean : tensor<2xf32>
  %b = arith.mulf %a, %mean : tensor<2xf32>
  %c = arith.addf %b, %mean : tensor<2xf32>
  func.return %c : tensor<2xf32>
}

// The two scales multiply to 2^200, which no f32 holds.
// CHECK-LABEL: @overflow(
// CHECK-COUNT-2: tir.mul
func.func @overflow(%x: tensor<2x1xf32>) -> tensor<2xf32> {
  %zeros = arith.constant dense<0.0> : tensor<2xf32>
  %gain = arith.constant dense<[0x71800000, 2.0]> : tensor<2xf32>
  %s = linalg.reduce { arith.addf } ins(%x : tensor<2x1xf32>) outs(%zeros : tensor<2xf32>) dimensions = [1]
  %a = arith.mulf %s, %gain : tensor<2xf32>
  %b = arith.mulf %a, %gain : tensor<2xf32>
  func.return %b : tensor<2xf32>
}
// EXPECT: @overflow([[0.0], [3.0]]) == [0.0, 12.0]
