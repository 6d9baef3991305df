// What MLIR leaves undefined, or its runner cannot show, has one answer on every engine.
// RUN: tir-run %s --expect

func.func @assert(%p: i1) {
  cf.assert %p, "100% {} wrong"
  return
}
// EXPECT: @assert(False) raises AssertionError

func.func @lane(%v: vector<2xi32>, %i: index) -> i32 {
  %unused = vector.extract %v[%i] : i32 from vector<2xi32>
  %poison = ub.poison : i32
  return %poison : i32
}
// EXPECT: @lane([5, 6], 1) == 0
// EXPECT: @lane([5, 6], 2) raises IndexError
// EXPECT: @lane([5, 6], -1) raises IndexError

func.func @masked(%m: memref<?xi32>, %mask: vector<2xi1>, %v: vector<2xi32>) -> vector<2xi32> {
  %c1 = arith.constant 1 : index
  %r = vector.maskedload %m[%c1], %mask, %v : memref<?xi32>, vector<2xi1>, vector<2xi32> into vector<2xi32>
  return %r : vector<2xi32>
}
// EXPECT: @masked([1, 2], [True, False], [8, 9]) == [2, 9]
// EXPECT: @masked([1, 2], [False, True], [8, 9]) raises IndexError

func.func @step(%m: memref<4xindex>, %step: index) {
  %c0 = arith.constant 0 : index
  %c5 = arith.constant 5 : index
  scf.parallel (%i) = (%c0) to (%c5) step (%step) {
    memref.store %i, %m[%i] : memref<4xindex>
  }
  return
}
// EXPECT: @step([0, 0, 0, 0], 0) raises ValueError
// EXPECT: @step([0, 0, 0, 0], 2) raises IndexError

// A test on one of two edges into a block proves nothing about the load there.
func.func @joined(%m: memref<4xi32>, %i: index, %p: i1) -> i32 {
  %c4 = arith.constant 4 : index
  %inside = arith.cmpi ult, %i, %c4 : index
  cf.cond_br %p, ^load, ^test
^test:
  cf.cond_br %inside, ^load, ^load
^load:
  %x = memref.load %m[%i] : memref<4xi32>
  return %x : i32
}
// EXPECT: @joined([1, 2, 3, 4], 3, True) == 4
// EXPECT: @joined([1, 2, 3, 4], 4, True) raises IndexError
// EXPECT: @joined([1, 2, 3, 4], 4, False) raises IndexError

// A view, and a later block, still see a buffer that was deallocated.
func.func @after_free(%x: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %m = memref.alloc() : memref<10000000xi32>
  %view = memref.cast %m : memref<10000000xi32> to memref<?xi32>
  memref.store %x, %view[%c0] : memref<?xi32>
  memref.dealloc %m : memref<10000000xi32>
  cf.br ^later
^later:
  %r = memref.load %view[%c0] : memref<?xi32>
  return %r : i32
}
// EXPECT: @after_free(7) == 7

// Between 2048 and 2050, f16 has nothing.
func.func @truncf(%x: f32) -> (f16, f16, f16, f16, f16) {
  %even = arith.truncf %x to_nearest_even fastmath<contract> : f32 to f16
  %down = arith.truncf %x downward : f32 to f16
  %up = arith.truncf %x upward : f32 to f16
  %zero = arith.truncf %x toward_zero : f32 to f16
  %away = arith.truncf %x to_nearest_away : f32 to f16
  return %even, %down, %up, %zero, %away : f16, f16, f16, f16, f16
}
// EXPECT: @truncf(2049) == (2048, 2048, 2050, 2048, 2050)
// EXPECT: @truncf(-2049) == (-2048, -2050, -2048, -2048, -2050)
// EXPECT: @truncf(2048.5) == (2048, 2048, 2050, 2048, 2048)
// EXPECT: @truncf(2050) == (2050, 2050, 2050, 2050, 2050)
// EXPECT: @truncf(1e9) == (inf, 65504, inf, 65504, inf)
// EXPECT: @truncf(-1e-30) == (-0.0, -6e-8, -0.0, -0.0, -0.0)
// EXPECT: @truncf(inf) == (inf, inf, inf, inf, inf)

func.func @powers(%x: i8, %n: i8) -> i8 {
  %r = math.ipowi %x, %n : i8
  return %r : i8
}
// EXPECT: @powers(0, -1) == 0
// EXPECT: @powers(-1, -128) == 1
// EXPECT: @powers(3, 5) == -13

func.func @bools(%a: i1, %b: i1) -> (i1, i1, i1, i1, i1, i1) {
  %sum, %carry = arith.addui_extended %a, %b : i1, i1
  %low, %high = arith.mulsi_extended %a, %b : i1
  %leading = math.ctlz %a : i1
  %trailing = math.cttz %b : i1
  return %sum, %carry, %low, %high, %leading, %trailing : i1, i1, i1, i1, i1, i1
}
// EXPECT: @bools(True, True) == (False, True, True, False, False, False)
// EXPECT: @bools(False, False) == (False, False, False, False, True, True)

func.func @halves(%x: f16, %y: bf16) -> (f16, i1, bf16, i1) {
  %atan = math.atan %x : f16
  %normal = math.isnormal %x : f16
  %minus = arith.constant -1.0 : bf16
  %signed = math.copysign %y, %minus : bf16
  %infinite = math.isinf %y : bf16
  return %atan, %normal, %signed, %infinite : f16, i1, bf16, i1
}
// EXPECT: @halves(1, inf) == (0.7854, True, -inf, True)

// xDSL gives `arith.extsi` no effect trait, yet it is pure.
func.func @pure(%p: i1, %x: i8) -> i32 {
  %r = tir.if_then_else %p -> i32 {
    %signed = arith.extsi %x : i8 to i32
    tir.yield %signed : i32
  } else {
    %unsigned = arith.extui %x : i8 to i32
    tir.yield %unsigned : i32
  }
  return %r : i32
}
// EXPECT: @pure(False, -1) == 255

// An empty slice touches nothing, so it may start past the end, as the last tiles of a loop do.
func.func @empty_slices(%m: memref<?xi32>, %t: tensor<?xi32>, %i: index, %n: index)
    -> (memref<?xi32, strided<[1], offset: ?>>, tensor<?xi32>) {
  %view = memref.subview %m[%i] [%n] [1] : memref<?xi32> to memref<?xi32, strided<[1], offset: ?>>
  %part = tensor.extract_slice %t[%i] [%n] [1] : tensor<?xi32> to tensor<?xi32>
  %whole = tensor.insert_slice %part into %t[%i] [%n] [1] : tensor<?xi32> into tensor<?xi32>
  return %view, %whole : memref<?xi32, strided<[1], offset: ?>>, tensor<?xi32>
}
// EXPECT: @empty_slices([1, 2], [3, 4], 9, 0) == [], [3, 4]
// EXPECT: @empty_slices([1, 2], [3, 4], 2, 1) raises IndexError
// EXPECT: @empty_slices([1, 2], [3, 4], -1, 0) raises IndexError

// Elements that are only moved may be of any type.
func.func @moved(%x: tensor<2xindex>, %re: f32, %im: f32) -> (tensor<2x2xindex>, f32) {
  %c0 = arith.constant 0 : index
  %e = tensor.empty() : tensor<2x2xindex>
  %rows = linalg.broadcast ins(%x : tensor<2xindex>) outs(%e : tensor<2x2xindex>) dimensions = [0]
  %t = linalg.transpose ins(%rows : tensor<2x2xindex>) outs(%e : tensor<2x2xindex>) permutation = [1, 0]
  %z = complex.create %re, %im : complex<f32>
  %zs = tensor.splat %z : tensor<1x1xcomplex<f32>>
  %u = linalg.transpose ins(%zs : tensor<1x1xcomplex<f32>>) outs(%zs : tensor<1x1xcomplex<f32>>) permutation = [1, 0]
  %w = tensor.extract %u[%c0, %c0] : tensor<1x1xcomplex<f32>>
  %part = complex.im %w : complex<f32>
  return %t, %part : tensor<2x2xindex>, f32
}
// EXPECT: @moved([5, 6], 1.0, 2.0) == [[5, 5], [6, 6]], 2.0

// A dense constant and a choice may have unsigned elements, as in MLIR.
func.func @unsigned(%p: i1, %x: tensor<2xui8>, %v: vector<2xui16>) -> (tensor<2xui8>, vector<2xui16>) {
  %t = arith.constant dense<[200, 7]> : tensor<2xui8>
  %w = arith.constant dense<[65535, 1]> : vector<2xui16>
  %a = arith.select %p, %t, %x : tensor<2xui8>
  %b = arith.select %p, %w, %v : vector<2xui16>
  return %a, %b : tensor<2xui8>, vector<2xui16>
}
// EXPECT: @unsigned(True, [1, 2], [3, 4]) == [200, 7], [65535, 1]
