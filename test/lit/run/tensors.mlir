// RUN: tir-run %s --expect

func.func @transpose(%x: tensor<?x?xbf16>) -> tensor<?x?xbf16> {
  %c0 = tir.constant 0 : index
  %c1 = tir.constant 1 : index
  %m = tir.tensor_dim %x, %c0 : (tensor<?x?xbf16>, index) -> index
  %n = tir.tensor_dim %x, %c1 : (tensor<?x?xbf16>, index) -> index
  %t = tir.compute (%j in %n, %i in %m) -> tensor<?x?xbf16> {
    %v = tir.tensor_load %x, %i, %j : (tensor<?x?xbf16>, index, index) -> bf16
    tir.yield %v : bf16
  }
  func.return %t : tensor<?x?xbf16>
}
// EXPECT: @transpose([[1, 2, 3], [4, 5, 0x0001]]) == [[1, 4], [2, 5], [3, 0x0001]]
// EXPECT: @transpose([[], []]) == []

func.func @squares(%n: index) -> tensor<?xindex> {
  %t = tir.compute (%i in %n) -> tensor<?xindex> {
    %v = tir.mul %i, %i : index
    tir.yield %v : index
  }
  func.return %t : tensor<?xindex>
}
// EXPECT: @squares(4) == [0, 1, 4, 9]
// EXPECT: @squares(0) == []
// EXPECT: @squares(-2) raises ValueError: a tensor cannot have the negative extent -2
// EXPECT: @squares(0x1000000000000) raises MemoryError

func.func @total(%x: tensor<3xi32>) -> tensor<i32> {
  %c0 = tir.constant 0 : index
  %c3 = tir.constant 3 : index
  %t = tir.compute () -> tensor<i32> {
    %sum = tir.reduce sum (%k = %c0 to %c3) -> i32 {
      %v = tir.tensor_load %x, %k : (tensor<3xi32>, index) -> i32
      tir.yield %v : i32
    }
    tir.yield %sum : i32
  }
  func.return %t : tensor<i32>
}
// EXPECT: @total([1, 20, 300]) == 321

func.func @constants(%i: index) -> (tensor<3xi1>, f32) {
  %flags = tir.tensor_constant {value = dense<[true, false, true]> : tensor<3xi1>} : tensor<3xi1>
  %table = tir.tensor_constant {value = dense<[0.5, 1.5]> : tensor<2xf32>} : tensor<2xf32>
  %v = tir.tensor_load %table, %i : (tensor<2xf32>, index) -> f32
  func.return %flags, %v : tensor<3xi1>, f32
}
// EXPECT: @constants(1) == [true, false, true], 1.5
// EXPECT: @constants(2) raises IndexError: index 2 is out of bounds for axis 0 of %table, whose extent is 2

func.func @one_hot(%n: index, %i: index) -> tensor<?xi8> {
  %one = tir.constant 1 : i8
  %zeros = tir.tensor_empty %n : (index) -> tensor<?xi8>
  %t = tir.tensor_store %one, %zeros, %i : (i8, tensor<?xi8>, index) -> tensor<?xi8>
  func.return %t : tensor<?xi8>
}
// EXPECT: @one_hot(3, 1) == [0, 1, 0]
// EXPECT: @one_hot(3, -1) raises IndexError: index -1 is out of bounds for axis 0 of %zeros, whose extent is 3
// EXPECT: @one_hot(-1, 0) raises ValueError: a tensor cannot have the negative extent -1

func.func @keeps_the_old(%x: tensor<2xi32>, %v: i32) -> (tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) {
  %c0 = tir.constant 0 : index
  %c1 = tir.constant 1 : index
  %y = tir.tensor_store %v, %x, %c0 : (i32, tensor<2xi32>, index) -> tensor<2xi32>
  %z = tir.tensor_store %v, %y, %c1 : (i32, tensor<2xi32>, index) -> tensor<2xi32>
  func.return %x, %y, %z : tensor<2xi32>, tensor<2xi32>, tensor<2xi32>
}
// EXPECT: @keeps_the_old([1, 2], 7) == [1, 2], [7, 2], [7, 7]

func.func @paste(%part: tensor<?xi32>, %x: tensor<?xi32>, %offset: index, %step: index) -> tensor<?xi32> {
  %t = tir.tensor_paste %part, %x, %offset, %step : (tensor<?xi32>, tensor<?xi32>, index, index) -> tensor<?xi32>
  func.return %t : tensor<?xi32>
}
// EXPECT: @paste([7, 8], [1, 2, 3, 4], 1, 2) == [1, 7, 3, 8]
// EXPECT: @paste([7, 8], [1, 2, 3, 4], 2, -1) == [1, 8, 7, 4]
// EXPECT: @paste([7, 8], [1, 2, 3, 4], 2, 0) == [1, 2, 8, 4]
// EXPECT: @paste([], [1, 2], 9, 1) == [1, 2]
// EXPECT: @paste([7, 8], [1, 2, 3], 2, 1) raises IndexError: index 3 is out of bounds for axis 0 of %x, whose extent is 3

func.func @reverse_onto_itself(%n: index) -> tensor<?xindex> {
  %c1 = tir.constant 1 : index
  %back = tir.constant -1 : index
  %last = tir.sub %n, %c1 : index
  %x = func.call @squares(%n) : (index) -> tensor<?xindex>
  %t = tir.tensor_paste %x, %x, %last, %back : (tensor<?xindex>, tensor<?xindex>, index, index) -> tensor<?xindex>
  func.return %t : tensor<?xindex>
}
// EXPECT: @reverse_onto_itself(4) == [9, 4, 1, 0]

func.func @reshape(%x: tensor<?xi16>, %m: index, %n: index) -> tensor<?x?xi16> {
  %t = tir.tensor_reshape %x, %m, %n : (tensor<?xi16>, index, index) -> tensor<?x?xi16>
  func.return %t : tensor<?x?xi16>
}
// EXPECT: @reshape([1, 2, 3, 4, 5, 6], 3, 2) == [[1, 2], [3, 4], [5, 6]]
// EXPECT: @reshape([], 2, 0) == [[], []]
// EXPECT: @reshape([1, 2], 3, 1) raises ValueError: the new extents do not multiply to 2
// EXPECT: @reshape([1, 2], -1, -2) raises ValueError: a tensor cannot have the negative extent
// EXPECT: @reshape([], 0x100000000, 0x100000000) raises ValueError: the new extents do not multiply to 0

func.func @snapshot(%m: memref<2xi32>) -> tensor<2xi32> {
  %c0 = tir.constant 0 : index
  %nine = tir.constant 9 : i32
  %t = tir.to_tensor %m : (memref<2xi32>) -> tensor<2xi32>
  memref.store %nine, %m[%c0] : memref<2xi32>
  func.return %t : tensor<2xi32>
}
// EXPECT: @snapshot([1, 2]) == [1, 2] writes [9, 2]

func.func @own_buffer(%x: tensor<2xi32>) -> (tensor<2xi32>, memref<2xi32>) {
  %c0 = tir.constant 0 : index
  %nine = tir.constant 9 : i32
  %m = tir.to_buffer %x : (tensor<2xi32>) -> memref<2xi32>
  memref.store %nine, %m[%c0] : memref<2xi32>
  func.return %x, %m : tensor<2xi32>, memref<2xi32>
}
// EXPECT: @own_buffer([1, 2]) == [1, 2], [9, 2]

func.func @choose(%c: i1, %a: tensor<2xi32>, %b: tensor<2xi32>) -> (tensor<2xi32>, tensor<2xi32>) {
  %first = arith.select %c, %a, %b : tensor<2xi32>
  %second = tir.if_then_else %c -> tensor<2xi32> {
    tir.yield %b : tensor<2xi32>
  } else {
    tir.yield %a : tensor<2xi32>
  }
  func.return %first, %second : tensor<2xi32>, tensor<2xi32>
}
// EXPECT: @choose(true, [1, 2], [3, 4]) == [1, 2], [3, 4]
// EXPECT: @choose(false, [1, 2], [3, 4]) == [3, 4], [1, 2]

// Each iteration writes its counter into the newer tensor, and keeps the one before.
func.func @last_two(%x: tensor<3xindex>, %n: index) -> (tensor<3xindex>, tensor<3xindex>) {
  %c0 = tir.constant 0 : index
  %c1 = tir.constant 1 : index
  %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%old = %x, %new = %x) -> (tensor<3xindex>, tensor<3xindex>) {
    %next = tir.tensor_store %i, %new, %i : (index, tensor<3xindex>, index) -> tensor<3xindex>
    scf.yield %new, %next : tensor<3xindex>, tensor<3xindex>
  }
  func.return %r#0, %r#1 : tensor<3xindex>, tensor<3xindex>
}
// EXPECT: @last_two([7, 8, 9], 0) == [7, 8, 9], [7, 8, 9]
// EXPECT: @last_two([7, 8, 9], 3) == [0, 1, 9], [0, 1, 2]

func.func @blocks(%x: tensor<3xindex>, %n: index) -> (tensor<3xindex>, tensor<3xindex>) {
  %c0 = tir.constant 0 : index
  %c1 = tir.constant 1 : index
  %start = tir.tensor_store %n, %x, %c0 : (index, tensor<3xindex>, index) -> tensor<3xindex>
  cf.br ^head(%c1, %start : index, tensor<3xindex>)
^head(%i: index, %t: tensor<3xindex>):
  %more = tir.lt %i, %n : index
  cf.cond_br %more, ^body, ^done
^body:
  %u = tir.tensor_store %i, %t, %i : (index, tensor<3xindex>, index) -> tensor<3xindex>
  %j = tir.add %i, %c1 : index
  cf.br ^head(%j, %u : index, tensor<3xindex>)
^done:
  func.return %start, %t : tensor<3xindex>, tensor<3xindex>
}
// EXPECT: @blocks([7, 8, 9], 3) == [3, 8, 9], [3, 1, 2]

func.func @move_lanes(%x: tensor<2x3xi32>, %j: index) -> tensor<2x3xi32> {
  %c0 = tir.constant 0 : index
  %c1 = tir.constant 1 : index
  %v = tir.tensor_load %x, %c0, %c0 : (tensor<2x3xi32>, index, index) -> vector<2xi32>
  %t = tir.tensor_store %v, %x, %c1, %j : (vector<2xi32>, tensor<2x3xi32>, index, index) -> tensor<2x3xi32>
  func.return %t : tensor<2x3xi32>
}
// EXPECT: @move_lanes([[1, 2, 3], [4, 5, 6]], 1) == [[1, 2, 3], [4, 1, 2]]
// EXPECT: @move_lanes([[1, 2, 3], [4, 5, 6]], 2) raises IndexError: 2 lanes from index 2 are out of bounds for axis 1 of %x
