// RUN: tir-opt %s --normalize-to-core --raise-to-tir --simplify-tensors -o %t && filecheck %s < %t
// RUN: grep '^// EXPECT' %s >> %t && tir-run %t --expect

// A load sees through a reshape that splits an axis.
// CHECK-LABEL: @split(
// CHECK-NOT: tir.tensor_reshape
// CHECK: tir.tensor_load %x
func.func @split(%x: tensor<6xi32>) -> tensor<3x1x2xi32> {
  %r = tensor.expand_shape %x [[0, 1, 2]] output_shape [2, 1, 3] : tensor<6xi32> into tensor<2x1x3xi32>
  %e = tensor.empty() : tensor<3x1x2xi32>
  %t = linalg.transpose ins(%r : tensor<2x1x3xi32>) outs(%e : tensor<3x1x2xi32>) permutation = [2, 1, 0]
  func.return %t : tensor<3x1x2xi32>
}
// EXPECT: @split([1, 2, 3, 4, 5, 6]) == [[[1, 4]], [[2, 5]], [[3, 6]]]

// Merged axes would need a division, and are free as a view.
// CHECK-LABEL: @merged(
// CHECK: tir.tensor_reshape
func.func @merged(%x: tensor<2x2xi32>) -> tensor<4xi32> {
  %r = tensor.collapse_shape %x [[0, 1]] : tensor<2x2xi32> into tensor<4xi32>
  %y = arith.addi %r, %r : tensor<4xi32>
  func.return %y : tensor<4xi32>
}
// EXPECT: @merged([[1, 2], [3, 4]]) == [2, 4, 6, 8]

// Element [0, 3] lies inside the source, but not inside the reshape.
// CHECK-LABEL: @unproved(
// CHECK: tir.tensor_reshape
func.func @unproved(%x: tensor<6xi32>, %j: index) -> i32 {
  %c0 = arith.constant 0 : index
  %r = tensor.expand_shape %x [[0, 1]] output_shape [2, 3] : tensor<6xi32> into tensor<2x3xi32>
  %t = tensor.generate {
    %v = tensor.extract %r[%c0, %j] : tensor<2x3xi32>
    tensor.yield %v : i32
  } : tensor<i32>
  %v = tensor.extract %t[] : tensor<i32>
  func.return %v : i32
}
// EXPECT: @unproved([1, 2, 3, 4, 5, 6], 2) == 3
// EXPECT: @unproved([1, 2, 3, 4, 5, 6], 3) raises IndexError

// CHECK-LABEL: @proved(
// CHECK: tir.tensor_load {{.*}}tir.checked
func.func @proved(%x: tensor<?xi32>) -> tensor<?xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %x, %c0 : tensor<?xi32>
  %last = arith.subi %n, %c1 : index
  %t = tensor.generate %n {
  ^bb0(%i: index):
    %j = arith.subi %last, %i : index
    %v = tensor.extract %x[%j] : tensor<?xi32>
    tensor.yield %v : i32
  } : tensor<?xi32>
  func.return %t : tensor<?xi32>
}
// EXPECT: @proved([1, 2, 3]) == [3, 2, 1]

// A window of one element is no loop.
// CHECK-LABEL: @pointwise(
// CHECK: tir.reduce sum (%{{\w+}} = %{{\w+}} to %{{\w+}}) -> i32
func.func @pointwise(%x: tensor<1x2x2xi32>, %w: tensor<1x2x1xi32>, %y: tensor<1x1x2xi32>) -> tensor<1x1x2xi32> {
  %r = linalg.conv_1d_ncw_fcw ins(%x, %w : tensor<1x2x2xi32>, tensor<1x2x1xi32>) outs(%y : tensor<1x1x2xi32>) -> tensor<1x1x2xi32>
  func.return %r : tensor<1x1x2xi32>
}
// EXPECT: @pointwise([[[1, 2], [3, 4]]], [[[10], [100]]], [[[5, 6]]]) == [[[315, 426]]]

// The table's elements are all valid indices, so none needs wrapping or checking.
// CHECK-LABEL: @table(
// CHECK-NOT: tir.select
// CHECK: tir.tensor_load %x{{.*}}tir.checked
func.func @table(%x: tensor<3xi32>) -> tensor<2xi32> {
  %at = arith.constant dense<[2, 0]> : tensor<2xindex>
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %t = tensor.generate {
  ^bb0(%i: index):
    %j = tensor.extract %at[%i] : tensor<2xindex>
    %is_negative = arith.cmpi slt, %j, %c0 : index
    %wrapped = arith.addi %j, %c3 : index
    %k = arith.select %is_negative, %wrapped, %j : index
    %v = tensor.extract %x[%k] : tensor<3xi32>
    tensor.yield %v : i32
  } : tensor<2xi32>
  func.return %t : tensor<2xi32>
}
// EXPECT: @table([5, 6, 7]) == [7, 5]

// CHECK-LABEL: @table_past_the_end(
func.func @table_past_the_end(%x: tensor<3xi32>) -> tensor<2xi32> {
  %at = arith.constant dense<[0, 3]> : tensor<2xindex>
  %t = tensor.generate {
  ^bb0(%i: index):
    %j = tensor.extract %at[%i] : tensor<2xindex>
    %v = tensor.extract %x[%j] : tensor<3xi32>
    tensor.yield %v : i32
  } : tensor<2xi32>
  func.return %t : tensor<2xi32>
}
// EXPECT: @table_past_the_end([5, 6, 7]) raises IndexError
