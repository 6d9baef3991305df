// RUN: tir-opt %s --normalize-to-core --raise-to-tir --simplify-tensors --fuse-tensors -o %t
// RUN: filecheck %s < %t
// RUN: grep '^// EXPECT' %s >> %t && tir-run %t --expect

// CHECK-LABEL: @chain(
// CHECK: tir.compute
// CHECK-NOT: tir.compute
func.func @chain(%x: tensor<?xi32>) -> tensor<?xi32> {
  %a = arith.muli %x, %x : tensor<?xi32>
  %b = arith.addi %a, %x : tensor<?xi32>
  %c = arith.muli %b, %a : tensor<?xi32>
  func.return %c : tensor<?xi32>
}
// EXPECT: @chain([1, 2, 3]) == [2, 24, 108]

// A product takes its transposed factor, its initial value and its epilogue.
// CHECK-LABEL: @dense(
// CHECK: tir.compute
// CHECK: tir.reduce sum
// CHECK: tir.max
// CHECK-NOT: tir.compute
func.func @dense(%x: tensor<2x2xi32>, %w: tensor<2x2xi32>) -> tensor<2x2xi32> {
  %zeros = arith.constant dense<0> : tensor<2x2xi32>
  %t = linalg.transpose ins(%w : tensor<2x2xi32>) outs(%zeros : tensor<2x2xi32>) permutation = [1, 0]
  %p = linalg.matmul ins(%x, %t : tensor<2x2xi32>, tensor<2x2xi32>) outs(%zeros : tensor<2x2xi32>) -> tensor<2x2xi32>
  %y = arith.maxsi %p, %zeros : tensor<2x2xi32>
  func.return %y : tensor<2x2xi32>
}
// EXPECT: @dense([[1, 2], [3, 4]], [[1, 10], [2, -2]]) == [[21, 0], [43, 0]]

// The squares go into the sum. The sums stay, since each is read for a whole row.
// CHECK-LABEL: @rows(
// CHECK: tir.compute
// CHECK-NEXT: tir.reduce sum
// CHECK: tir.mul
// CHECK: tir.compute
// CHECK-NOT: tir.reduce
// CHECK-NOT: tir.compute
func.func @rows(%x: tensor<2x2xi32>) -> tensor<2x2xi32> {
  %zeros = arith.constant dense<0> : tensor<2xi32>
  %squares = arith.muli %x, %x : tensor<2x2xi32>
  %sums = linalg.reduce { arith.addi } ins(%squares : tensor<2x2xi32>) outs(%zeros : tensor<2xi32>) dimensions = [1]
  %wide = linalg.broadcast ins(%sums : tensor<2xi32>) outs(%x : tensor<2x2xi32>) dimensions = [1]
  %y = arith.subi %wide, %x : tensor<2x2xi32>
  func.return %y : tensor<2x2xi32>
}
// EXPECT: @rows([[1, 2], [3, 4]]) == [[4, 3], [22, 21]]

// Each exponential would be computed once for every column.
// CHECK-LABEL: @costly(
// CHECK: tir.exp
// CHECK: tir.compute
// CHECK-NOT: tir.exp
func.func @costly(%x: tensor<2xf32>, %m: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %e = math.exp %x : tensor<2xf32>
  %wide = linalg.broadcast ins(%e : tensor<2xf32>) outs(%m : tensor<2x3xf32>) dimensions = [1]
  %y = arith.mulf %wide, %m : tensor<2x3xf32>
  func.return %y : tensor<2x3xf32>
}
// EXPECT: @costly([0.0, -inf], [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]) == [[1.0, 2.0, 3.0], [0.0, 0.0, 0.0]]

// Only element 0 is read, but element 1 may raise.
// CHECK-LABEL: @may_raise(
// CHECK: tir.compute
func.func @may_raise(%x: tensor<2xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %nine = arith.constant 9 : i32
  %t = tensor.generate {
  ^bb0(%i: index):
    %v = tensor.extract %x[%i] : tensor<2xi32>
    %is_small = arith.cmpi slt, %v, %nine : i32
    cf.assert %is_small, "too large"
    tensor.yield %v : i32
  } : tensor<2xi32>
  %v = tensor.extract %t[%c0] : tensor<2xi32>
  func.return %v : i32
}
// EXPECT: @may_raise([5, 6]) == 5
// EXPECT: @may_raise([5, 9]) raises AssertionError

// CHECK-LABEL: @negative_extent(
// CHECK-NOT: tir.compute
func.func @negative_extent(%n: index) -> index {
  %zero = arith.constant dense<0> : tensor<index>
  %t = tensor.generate %n {
  ^bb0(%i: index):
    tensor.yield %i : index
  } : tensor<?xindex>
  %c0 = arith.constant 0 : index
  %sum = tir.reduce sum (%i = %c0 to %n) -> index {
    %v = tensor.extract %t[%i] : tensor<?xindex>
    tir.yield %v : index
  }
  func.return %sum : index
}
// EXPECT: @negative_extent(5) == 10
// EXPECT: @negative_extent(-1) raises ValueError

// The buffer changes between the producer and its consumer.
// CHECK-LABEL: @overwritten(
// CHECK: tir.compute
// CHECK: memref.store
func.func @overwritten(%m: memref<2xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %nine = arith.constant 9 : i32
  %t = tensor.generate {
  ^bb0(%i: index):
    %v = memref.load %m[%i] : memref<2xi32>
    tensor.yield %v : i32
  } : tensor<2xi32>
  memref.store %nine, %m[%c0] : memref<2xi32>
  %v = tensor.extract %t[%c0] : tensor<2xi32>
  func.return %v : i32
}
// EXPECT: @overwritten([1, 2]) == 1

// Reading the slice after the insertion would cost a copy of the whole tensor.
// CHECK-LABEL: @updated_in_place(
// CHECK: tir.compute
// CHECK: tir.tensor_store
func.func @updated_in_place(%x: tensor<4xi32>) -> (tensor<4xi32>, i32) {
  %c0 = arith.constant 0 : index
  %nine = arith.constant 9 : i32
  %head = tensor.extract_slice %x[0] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %y = tensor.insert %nine into %x[%c0] : tensor<4xi32>
  %v = tensor.extract %head[%c0] : tensor<2xi32>
  func.return %y, %v : tensor<4xi32>, i32
}
// EXPECT: @updated_in_place([1, 2, 3, 4]) == [9, 2, 3, 4], 1

// The product is cheap, but copying it to both sums would store the exponentials in its place.
// CHECK-LABEL: @stored_once(
// CHECK: tir.exp
// CHECK-NOT: tir.compute
// CHECK: tir.mul
// CHECK: tir.reduce
// CHECK-NOT: tir.mul
func.func @stored_once(%x: tensor<2x2xf32>, %y: tensor<2x2xf32>) -> (tensor<2xf32>, tensor<2xf32>) {
  %zeros = arith.constant dense<0.0> : tensor<2xf32>
  %e = math.exp %x : tensor<2x2xf32>
  %p = arith.mulf %e, %y : tensor<2x2xf32>
  %rows = linalg.reduce { arith.addf } ins(%p : tensor<2x2xf32>) outs(%zeros : tensor<2xf32>) dimensions = [1]
  %columns = linalg.reduce { arith.addf } ins(%p : tensor<2x2xf32>) outs(%zeros : tensor<2xf32>) dimensions = [0]
  func.return %rows, %columns : tensor<2xf32>, tensor<2xf32>
}
// EXPECT: @stored_once([[0.0, 0.0], [0.0, -inf]], [[1.0, 2.0], [4.0, 8.0]]) == [3.0, 4.0], [5.0, 2.0]
