// What vectors of several axes become, and where their accesses raise.
// RUN: tir-opt %s --normalize-to-core | filecheck %s
// RUN: tir-run %s --expect

#product = {
  indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>,
                   affine_map<(i, j, k) -> (i, j)>],
  iterator_types = ["parallel", "parallel", "reduction"]
}

// A loop carries each row of a tile, and a product is a multiply-add on rows, with no shuffle.
// CHECK-LABEL: @carried
// CHECK: scf.for {{.*}} -> (vector<3xi32>, vector<3xi32>)
// CHECK-NOT: tir.permute
// CHECK-COUNT-2: tir.mul {{.*}} : vector<3xi32>
// CHECK-NEXT: tir.add {{.*}} : vector<3xi32>
// CHECK-NEXT: scf.yield
func.func @carried(%a: memref<2x?xi32>, %b: memref<?x3xi32>, %n: index) -> vector<6xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zeros = arith.constant dense<0> : vector<2x3xi32>
  %c = scf.for %k = %c0 to %n step %c1 iter_args(%acc = %zeros) -> (vector<2x3xi32>) {
    %column = vector.load %a[%c0, %k] : memref<2x?xi32>, vector<2x1xi32>
    %row = vector.load %b[%k, %c0] : memref<?x3xi32>, vector<1x3xi32>
    %next = vector.contract #product %column, %row, %acc : vector<2x1xi32>, vector<1x3xi32> into vector<2x3xi32>
    scf.yield %next : vector<2x3xi32>
  }
  %flat = vector.shape_cast %c : vector<2x3xi32> to vector<6xi32>
  return %flat : vector<6xi32>
}
// EXPECT: @carried([[1, 2], [3, 4]], [[1, 10, 100], [2, 20, 200]], 2) == [5, 50, 500, 11, 110, 1100]
// EXPECT: @carried([[1, 2], [3, 4]], [[1, 10, 100]], 2) raises IndexError

// A reduction computes the products that it sums, in rows along the axis that it keeps.
// CHECK-LABEL: @spelled_out
// CHECK: %[[P:.*]] = arith.muli {{.*}}, %b : vector<3xi32>
// CHECK-NEXT: tir.add %acc, %[[P]]
func.func @spelled_out(%a: vector<2xi32>, %b: vector<3xi32>, %acc: vector<3xi32>, %on: index) -> vector<3xi32> {
  %c3 = arith.constant 3 : index
  %left = vector.broadcast %a : vector<2xi32> to vector<3x2xi32>
  %rows = vector.broadcast %b : vector<3xi32> to vector<2x3xi32>
  %right = vector.transpose %rows, [1, 0] : vector<2x3xi32> to vector<3x2xi32>
  %terms = arith.muli %left, %right : vector<3x2xi32>
  %mask = vector.create_mask %c3, %on : vector<3x2xi1>
  %sums = vector.mask %mask {
    vector.multi_reduction <add>, %terms, %acc [1] : vector<3x2xi32> to vector<3xi32>
  } : vector<3x2xi1> -> vector<3xi32>
  return %sums : vector<3xi32>
}
// EXPECT: @spelled_out([1, 10], [2, 3, 4], [100, 200, 300], 0x100000000) == [122, 233, 344]
// EXPECT: @spelled_out([1, 10], [2, 3, 4], [100, 200, 300], 1) == [102, 203, 304]

// A vector that is too large for registers is a tensor, so its ops stay few.
// CHECK-LABEL: @large
// CHECK: tir.compute {{.*}} -> tensor<40x40xi32>
func.func @large(%x: i32, %i: index) -> i32 {
  %all = vector.broadcast %x : i32 to vector<40x40xi32>
  %squares = arith.muli %all, %all : vector<40x40xi32>
  %one = vector.extract %squares[%i, 7] : i32 from vector<40x40xi32>
  return %one : i32
}
// EXPECT: @large(9, 39) == 81
// EXPECT: @large(9, 40) raises IndexError

// Only lanes past the end are padded. One before the start, or outside `in_bounds`, raises.
// CHECK-LABEL: @padded
func.func @padded(%m: memref<?x?xi32>, %i: index, %j: index) -> vector<4xi32> {
  %padding = arith.constant -1 : i32
  %tile = vector.transfer_read %m[%i, %j], %padding {in_bounds = [true, false]} : memref<?x?xi32>, vector<2x2xi32>
  %flat = vector.shape_cast %tile : vector<2x2xi32> to vector<4xi32>
  return %flat : vector<4xi32>
}
// EXPECT: @padded([[1, 2], [3, 4]], 0, 1) == [2, -1, 4, -1]
// EXPECT: @padded([[1, 2], [3, 4]], 0, 0x7fffffffffffffff) == [-1, -1, -1, -1]
// EXPECT: @padded([[1, 2], [3, 4]], 0, -1) raises IndexError
// EXPECT: @padded([[1, 2], [3, 4]], 0, -0x8000000000000000) raises IndexError
// EXPECT: @padded([[1, 2], [3, 4]], 1, 0) raises IndexError

// The offsets of a gather run on from row to row, but not out of the memref.
func.func @gathered(%m: memref<?x?xi32>, %offsets: vector<2xi32>) -> vector<2xi32> {
  %c1 = arith.constant 1 : index
  %on = arith.constant dense<true> : vector<2xi1>
  %r = vector.gather %m[%c1, %c1][%offsets], %on, %offsets : memref<?x?xi32>, vector<2xi32>, vector<2xi1>, vector<2xi32> into vector<2xi32>
  return %r : vector<2xi32>
}
// EXPECT: @gathered([[1, 2], [3, 4], [5, 6]], [-3, 2]) == [1, 6]
// EXPECT: @gathered([[1, 2], [3, 4], [5, 6]], [0, 3]) raises IndexError
// EXPECT: @gathered([[1, 2], [3, 4], [5, 6]], [-4, 0]) raises IndexError

// In a memref of vectors, the padding is a vector too.
func.func @of_vectors(%x: vector<2xi32>, %padding: vector<2xi32>) -> vector<4xi32> {
  %c0 = arith.constant 0 : index
  %m = memref.alloca() : memref<1xvector<2xi32>>
  memref.store %x, %m[%c0] : memref<1xvector<2xi32>>
  %tile = vector.transfer_read %m[%c0], %padding : memref<1xvector<2xi32>>, vector<2x2xi32>
  %flat = vector.shape_cast %tile : vector<2x2xi32> to vector<4xi32>
  return %flat : vector<4xi32>
}
// EXPECT: @of_vectors([1, 2], [8, 9]) == [1, 2, 8, 9]

// Poison is zero, and lanes that a mask turns off come from its passthru.
func.func @passed_through(%v: vector<2xi32>, %on: vector<2xi1>) -> vector<2xi32> {
  %tile = vector.broadcast %v : vector<2xi32> to vector<3x2xi32>
  %poison = vector.extract %tile[-1] : vector<2xi32> from vector<3x2xi32>
  %r = vector.mask %on, %v { vector.yield %poison : vector<2xi32> } : vector<2xi1> -> vector<2xi32>
  return %r : vector<2xi32>
}
// EXPECT: @passed_through([5, 6], [True, False]) == [0, 6]
