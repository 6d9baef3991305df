// RUN: tir-opt %s --normalize-to-core --raise-to-tir --simplify-tensors --fuse-tensors --choose-layouts -o %t
// RUN: filecheck %s < %t
// RUN: grep '^// EXPECT' %s >> %t && tir-run %t --expect

// The filters go last, the padding follows, and the second sum has its channels innermost.
// CHECK-LABEL: @channels_last(
// CHECK-DAG: %[[TWO:\w+]] = tir.constant 2 : index
// CHECK-DAG: %[[EIGHT:\w+]] = tir.constant 8 : index
// CHECK: tir.compute {{.*}} -> tensor<1x2x8xi32>
// CHECK: tir.compute {{.*}} -> tensor<1x3x8xi32>
// CHECK: tir.compute {{.*}} -> tensor<1x1x2xi32>
// CHECK: tir.reduce sum ({{.*}} to %[[TWO]], {{.*}} to %[[EIGHT]])
func.func @channels_last(%x: tensor<1x1x2xi32>, %v: tensor<1x8x2xi32>, %p: i32) -> tensor<1x1x2xi32> {
  %w = arith.constant dense<[[[1]], [[2]], [[3]], [[4]], [[5]], [[6]], [[7]], [[8]]]> : tensor<8x1x1xi32>
  %zeros = arith.constant dense<0> : tensor<1x8x2xi32>
  %a = linalg.conv_1d_ncw_fcw ins(%x, %w : tensor<1x1x2xi32>, tensor<8x1x1xi32>) outs(%zeros : tensor<1x8x2xi32>) -> tensor<1x8x2xi32>
  %padded = tensor.pad %a low[0, 0, 1] high[0, 0, 0] {
  ^bb0(%i: index, %j: index, %k: index):
    %square = arith.muli %p, %p : i32
    %n = arith.index_cast %j : index to i32
    %fill = arith.divsi %n, %square : i32
    %again = arith.divsi %fill, %square : i32
    %more = arith.divsi %again, %square : i32
    %most = arith.divsi %more, %square : i32
    tensor.yield %most : i32
  } : tensor<1x8x2xi32> to tensor<1x8x3xi32>
  %y = linalg.conv_1d_ncw_fcw ins(%padded, %v : tensor<1x8x3xi32>, tensor<1x8x2xi32>) outs(%x : tensor<1x1x2xi32>) -> tensor<1x1x2xi32>
  func.return %y : tensor<1x1x2xi32>
}
// EXPECT: @channels_last([[[1, 10]]], [[[1, 0], [0, 0], [0, 1], [0, 0], [0, 0], [100, 0], [0, 0], [0, 0]]], 1) == [[[504, 641]]]

// A result keeps the layout that the program gives it.
// CHECK-LABEL: @returned(
// CHECK: tir.compute {{.*}} -> tensor<1x8x2xi32>
// CHECK-NOT: tir.compute
func.func @returned(%x: tensor<1x1x2xi32>, %y: tensor<1x8x2xi32>) -> tensor<1x8x2xi32> {
  %w = arith.constant dense<[[[1]], [[2]], [[3]], [[4]], [[5]], [[6]], [[7]], [[8]]]> : tensor<8x1x1xi32>
  %a = linalg.conv_1d_ncw_fcw ins(%x, %w : tensor<1x1x2xi32>, tensor<8x1x1xi32>) outs(%y : tensor<1x8x2xi32>) -> tensor<1x8x2xi32>
  func.return %a : tensor<1x8x2xi32>
}

// The rows and columns stay side by side, so the reshape that merges them is still a view.
// CHECK-LABEL: @flattened(
// CHECK: %[[Y:\w+]] = tir.compute {{.*}} -> tensor<1x2x2x8xi32>
// CHECK: tir.tensor_reshape %[[Y]], {{.*}} -> tensor<4x8xi32>
func.func @flattened(%x: tensor<1x1x2x2xi32>, %v: tensor<8xi32>, %y: tensor<4xi32>) -> tensor<4xi32> {
  %w = arith.constant dense<[[[[1]]], [[[2]]], [[[3]]], [[[4]]], [[[5]]], [[[6]]], [[[7]]], [[[8]]]]> : tensor<8x1x1x1xi32>
  %zeros = arith.constant dense<0> : tensor<1x8x2x2xi32>
  %a = linalg.conv_2d_nchw_fchw ins(%x, %w : tensor<1x1x2x2xi32>, tensor<8x1x1x1xi32>) outs(%zeros : tensor<1x8x2x2xi32>) -> tensor<1x8x2x2xi32>
  %flat = tensor.collapse_shape %a [[0, 1], [2, 3]] : tensor<1x8x2x2xi32> into tensor<8x4xi32>
  %r = linalg.vecmat ins(%v, %flat : tensor<8xi32>, tensor<8x4xi32>) outs(%y : tensor<4xi32>) -> tensor<4xi32>
  func.return %r : tensor<4xi32>
}
// EXPECT: @flattened([[[[1, 2], [3, 4]]]], [1, 0, 10, 0, 0, 0, 0, 0], [0, 0, 0, 0]) == [31, 62, 93, 124]

// A concatenation follows its permuted part, and the other part is transposed into it.
// CHECK-LABEL: @concatenated(
// CHECK: tir.tensor_empty {{.*}} -> tensor<1x2x9xi32>
// CHECK-NOT: tensor<1x9x2xi32>
func.func @concatenated(%x: tensor<1x1x2xi32>, %v: tensor<1x9x1xi32>) -> tensor<1x1x2xi32> {
  %w = arith.constant dense<[[[1]], [[2]], [[3]], [[4]], [[5]], [[6]], [[7]], [[8]]]> : tensor<8x1x1xi32>
  %zeros = arith.constant dense<0> : tensor<1x8x2xi32>
  %a = linalg.conv_1d_ncw_fcw ins(%x, %w : tensor<1x1x2xi32>, tensor<8x1x1xi32>) outs(%zeros : tensor<1x8x2xi32>) -> tensor<1x8x2xi32>
  %all = tensor.concat dim(1) %x, %a : (tensor<1x1x2xi32>, tensor<1x8x2xi32>) -> tensor<1x9x2xi32>
  %y = linalg.conv_1d_ncw_fcw ins(%all, %v : tensor<1x9x2xi32>, tensor<1x9x1xi32>) outs(%x : tensor<1x1x2xi32>) -> tensor<1x1x2xi32>
  func.return %y : tensor<1x1x2xi32>
}
// EXPECT: @concatenated([[[1, 2]]], [[[1000], [0], [0], [10], [0], [0], [0], [0], [100]]]) == [[[1831, 3662]]]
