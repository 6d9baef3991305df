// Types that the core lacks are held as parts. What MLIR leaves undefined about them is an error.
// RUN: tir-opt %s --normalize-to-core -o %t && filecheck %s < %t && not grep unrealized %t
// RUN: tir-opt %t --normalize-to-core | filecheck %s
// RUN: tir-run %s --expect

// CHECK-LABEL: func.func private @conjugated(
// CHECK-SAME: f32, %{{[^ ]*}}: f32, %n: index) -> (f32, f32)
// CHECK: scf.for {{.*}} -> (f32, f32)
func.func private @conjugated(%z: complex<f32>, %n: index) -> complex<f32> {
  %r = affine.for %i = 0 to %n iter_args(%w = %z) -> complex<f32> {
    %next = complex.conj %w : complex<f32>
    affine.yield %next : complex<f32>
  }
  return %r : complex<f32>
}

func.func @bits(%x: i64, %n: index) -> i64 {
  %z = complex.bitcast %x : i64 to complex<f32>
  %w = call @conjugated(%z, %n) : (complex<f32>, index) -> complex<f32>
  %y = complex.bitcast %w : complex<f32> to i64
  return %y : i64
}
// The imaginary part has the high bits.
// EXPECT: @bits(0x400000003F800000, 2) == 0x400000003F800000
// EXPECT: @bits(0x400000003F800000, 3) == -0x3FFFFFFFC0800000

// CHECK-LABEL: @element(
// CHECK: memref.alloc() : memref<3x2xf64>
func.func @element(%i: index, %axis: index) -> (f64, index) {
  %m = memref.alloc() : memref<3xcomplex<f64>>
  %z = memref.load %m[%i] : memref<3xcomplex<f64>>
  %im = complex.im %z : complex<f64>
  %n = memref.dim %m, %axis : memref<3xcomplex<f64>>
  return %im, %n : f64, index
}
// EXPECT: @element(2, 0) == 0.0, 3
// EXPECT: @element(3, 0) raises IndexError
// EXPECT: @element(0, 1) raises IndexError

func.func @ranked_again(%m: memref<?xi32>, %axis: index, %as_matrix: i1) -> index {
  %any = memref.cast %m : memref<?xi32> to memref<*xi32>
  scf.if %as_matrix {
    %matrix = memref.cast %any : memref<*xi32> to memref<?x?xi32>
  } else {
    %pair = memref.cast %any : memref<*xi32> to memref<2xi32>
  }
  %n = memref.dim %any, %axis : memref<*xi32>
  return %n : index
}
// EXPECT: @ranked_again([1, 2], 0, False) == 2
// EXPECT: @ranked_again([1, 2], 1, False) raises IndexError
// EXPECT: @ranked_again([1, 2], 0, True) raises ValueError
// EXPECT: @ranked_again([1, 2, 3], 0, False) raises ValueError

func.func @reinterpreted(%m: memref<?xi32>, %offset: index) -> i32 {
  %any = memref.cast %m : memref<?xi32> to memref<*xi32>
  %cell = memref.reinterpret_cast %any to offset: [%offset], sizes: [], strides: [] : memref<*xi32> to memref<i32, strided<[], offset: ?>>
  %x = memref.load %cell[] : memref<i32, strided<[], offset: ?>>
  return %x : i32
}
// EXPECT: @reinterpreted([5, 6], 1) == 6
// EXPECT: @reinterpreted([5, 6], 2) raises IndexError
// EXPECT: @reinterpreted([], 0) raises IndexError

func.func @copied(%from: memref<?xi32>, %step: index, %shape: memref<?xi64>, %to: memref<?x?xi32>) {
  %part = memref.subview %from[0] [4] [%step] : memref<?xi32> to memref<4xi32, strided<[?]>>
  %any = memref.cast %part : memref<4xi32, strided<[?]>> to memref<*xi32>
  %reshaped = memref.reshape %any(%shape) : (memref<*xi32>, memref<?xi64>) -> memref<*xi32>
  %target = memref.cast %to : memref<?x?xi32> to memref<*xi32>
  memref.copy %reshaped, %target : memref<*xi32> to memref<*xi32>
  return
}
// EXPECT: @copied([1, 2, 3, 4], 1, [2, 2], [[0, 0], [0, 0]]) writes [[1, 2], [3, 4]]
// EXPECT: @copied([1, 2, 3, 4], 0, [2, 2], [[0, 0], [0, 0]]) raises ValueError
// EXPECT: @copied([1, 2, 3, 4], 1, [2, 3], [[0, 0, 0], [0, 0, 0]]) raises ValueError
// EXPECT: @copied([1, 2, 3, 4], 1, [-2, -2], [[0, 0], [0, 0]]) raises ValueError
// EXPECT: @copied([1, 2, 3, 4], 1, [4], [[0, 0], [0, 0]]) raises ValueError
// EXPECT: @copied([1, 2, 3, 4], 1, [4, 1], [[0, 0], [0, 0]]) raises ValueError

func.func @tensor(%m: memref<?xi32>, %shape: tensor<?xi32>) -> (tensor<?x2xi32>, i32) {
  %any = memref.cast %m : memref<?xi32> to memref<*xi32>
  %t = bufferization.to_tensor %any : memref<*xi32> to tensor<*xi32>
  %reshaped = tensor.reshape %t(%shape) : (tensor<*xi32>, tensor<?xi32>) -> tensor<*xi32>
  %pairs = tensor.cast %reshaped : tensor<*xi32> to tensor<?x2xi32>
  %buffer = bufferization.to_buffer %reshaped : tensor<*xi32> to memref<*xi32>
  %matrix = memref.cast %buffer : memref<*xi32> to memref<?x?xi32>
  %x = affine.load %matrix[1, 0] : memref<?x?xi32>
  return %pairs, %x : tensor<?x2xi32>, i32
}
// EXPECT: @tensor([1, 2, 3, 4], [2, 2]) == [[1, 2], [3, 4]], 3
// EXPECT: @tensor([1, 2, 3, 4], [4, 1]) raises ValueError
// EXPECT: @tensor([1, 2, 3, 4], [4]) raises ValueError
// EXPECT: @tensor([1, 2, 3, 4], [3, 2]) raises ValueError

func.func @indirect(%is_known: i1, %x: i64) -> i64 {
  %n = arith.constant 0 : index
  %known = func.constant @bits : (i64, index) -> i64
  %poison = ub.poison : (i64, index) -> i64
  %f = arith.select %is_known, %known, %poison : (i64, index) -> i64
  %y = func.call_indirect %f(%x, %n) : (i64, index) -> i64
  return %y : i64
}
// EXPECT: @indirect(True, 7) == 7
// EXPECT: @indirect(False, 7) raises ValueError

!z = complex<f32>
func.func @flow(%n: index) -> (f32, f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = complex.constant [1.0 : f32, 1.0 : f32] : !z
  %s = scf.parallel (%i) = (%c0) to (%n) step (%c1) init (%one) -> !z {
    scf.reduce(%one : !z) {
    ^bb0(%a: !z, %b: !z):
      %r = complex.mul %a, %b : !z
      scf.reduce.return %r : !z
    }
  }
  %w:2 = scf.while (%z = %s, %i = %c0) : (!z, index) -> (index, !z) {
    %c = index.cmp slt(%i, %n)
    scf.condition(%c) %i, %z : index, !z
  } do {
  ^bb0(%i: index, %z: !z):
    %t = scf.index_switch %i -> !z
    case 1 {
      %u = complex.neg %z : !z
      scf.yield %u : !z
    }
    default {
      scf.yield %z : !z
    }
    %j = index.add %i, %c1
    scf.yield %t, %j : !z, index
  }
  %f = index.casts %n : index to i32
  cf.switch %f : i32, [default: ^a(%w#1 : !z), 0: ^a(%one : !z)]
^a(%q: !z):
  %re = complex.re %q : !z
  %im = complex.im %q : !z
  return %re, %im : f32, f32
}
// (1 + i)^3, negated.
// EXPECT: @flow(2) == 2.0, -2.0

func.func @padded_sum(%n: index) -> f32 {
  %one = complex.constant [1.0 : f32, 2.0 : f32] : !z
  %t = tensor.splat %one[%n] : tensor<?x!z>
  %p = tensor.pad %t low[1] high[1] {
  ^fill(%i: index):
    tensor.yield %one : !z
  } : tensor<?x!z> to tensor<?x!z>
  %f = tensor.from_elements %one, %one : tensor<2x!z>
  %c = tensor.concat dim(0) %p, %f : (tensor<?x!z>, tensor<2x!z>) -> tensor<?x!z>
  %u = tensor.cast %c : tensor<?x!z> to tensor<*x!z>
  %b = tensor.cast %u : tensor<*x!z> to tensor<?x!z>
  %init = arith.constant dense<(0.0, 1.0)> : tensor<!z>
  %s = linalg.reduce { complex.add } ins(%b : tensor<?x!z>) outs(%init : tensor<!z>) dimensions = [0]
  %x = tensor.extract %s[] : tensor<!z>
  %im = complex.im %x : !z
  return %im : f32
}
// EXPECT: @padded_sum(3) == 15.0

func.func @every_other(%n: index) -> f32 {
  %m = memref.alloc() : memref<2x3x!z>
  %e = memref.expand_shape %m [[0], [1, 2]] output_shape [2, 3, 1] : memref<2x3x!z> into memref<2x3x1x!z>
  %r = memref.reinterpret_cast %e to offset: [%n], sizes: [2], strides: [2] : memref<2x3x1x!z> to memref<2x!z, strided<[2], offset: ?>>
  %g = memref.alloc() : memref<2x!z, strided<[3]>>
  memref.copy %r, %g : memref<2x!z, strided<[2], offset: ?>> to memref<2x!z, strided<[3]>>
  %z = affine.load %g[1] : memref<2x!z, strided<[3]>>
  %x = complex.abs %z : !z
  return %x : f32
}
// EXPECT: @every_other(3) == 0.0
// EXPECT: @every_other(4) raises IndexError
