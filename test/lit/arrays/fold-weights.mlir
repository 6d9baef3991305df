// RUN: tir-opt %s --normalize-to-core --raise-to-tir --simplify-tensors --fold-weights -o %t
// RUN: filecheck %s < %t
// RUN: grep '^// EXPECT' %s >> %t && tir-run %t --expect

// CHECK-LABEL: @folded(
// CHECK: dense<[3.{{.*}}, 8.{{.*}}]> : tensor<2xf32>
// CHECK-NOT: tir.sqrt
func.func @folded(%x: tensor<2xf32>) -> tensor<2xf32> {
  %variance = arith.constant dense<[9.0, 16.0]> : tensor<2xf32>
  %gain = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %deviation = math.sqrt %variance : tensor<2xf32>
  %scale = arith.mulf %deviation, %gain : tensor<2xf32>
  %y = arith.mulf %x, %scale : tensor<2xf32>
  func.return %y : tensor<2xf32>
}
// EXPECT: @folded([1.0, 10.0]) == [3.0, 80.0]

// CHECK-LABEL: @product(
// CHECK-NOT: tir.compute
func.func @product() -> tensor<2x2xi32> {
  %a = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %t = linalg.transpose ins(%a : tensor<2x2xi32>) outs(%a : tensor<2x2xi32>) permutation = [1, 0]
  %p = linalg.matmul ins(%a, %t : tensor<2x2xi32>, tensor<2x2xi32>) outs(%a : tensor<2x2xi32>) -> tensor<2x2xi32>
  func.return %p : tensor<2x2xi32>
}
// EXPECT: @product() == [[6, 13], [14, 29]]

// CHECK-LABEL: @padded(
// CHECK-NOT: tir.compute
func.func @padded() -> tensor<4xi32> {
  %a = arith.constant dense<[1, 2]> : tensor<2xi32>
  %seven = arith.constant 7 : i32
  %p = tensor.pad %a low[1] high[1] {
  ^bb0(%i: index):
    tensor.yield %seven : i32
  } : tensor<2xi32> to tensor<4xi32>
  func.return %p : tensor<4xi32>
}
// EXPECT: @padded() == [7, 1, 2, 7]

// An outer product is far larger than its factors.
// CHECK-LABEL: @would_grow(
// CHECK: tir.compute
func.func @would_grow(%i: index) -> i32 {
  %a = arith.constant dense<[1, 2]> : tensor<2xi32>
  %t = tensor.generate {
  ^bb0(%j: index, %k: index):
    %v = tensor.extract %a[%k] : tensor<2xi32>
    %n = arith.index_cast %j : index to i32
    %p = arith.muli %v, %n : i32
    tensor.yield %p : i32
  } : tensor<50000x2xi32>
  %v = tensor.extract %t[%i, %i] : tensor<50000x2xi32>
  func.return %v : i32
}

// CHECK-LABEL: @raises(
// CHECK: tir.compute
func.func @raises() -> tensor<2xi32> {
  %a = arith.constant dense<[1, 2]> : tensor<2xi32>
  %at = arith.constant dense<[0, -1]> : tensor<2xindex>
  %t = tensor.generate {
  ^bb0(%i: index):
    %j = tensor.extract %at[%i] : tensor<2xindex>
    %v = tensor.extract %a[%j] : tensor<2xi32>
    tensor.yield %v : i32
  } : tensor<2xi32>
  func.return %t : tensor<2xi32>
}
// EXPECT: @raises() raises IndexError
