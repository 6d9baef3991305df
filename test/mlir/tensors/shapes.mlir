// The ops that change a tensor's shape, take a slice of it, or put one in.

func.func @reshapes(%t: tensor<?x3x4xi16> {test.shape = [2, 3, 4]}, %n: index {test.value = 8}) -> (tensor<?x4xi16>, tensor<?x2x2xi16>, tensor<2x?x4xi16>, tensor<3x?xi16>) {
  %zero = arith.constant 0 : index
  %three = arith.constant 3 : index
  %rows = tensor.collapse_shape %t [[0, 1], [2]] : tensor<?x3x4xi16> into tensor<?x4xi16>
  %count = tensor.dim %rows, %zero : tensor<?x4xi16>
  %cubes = tensor.expand_shape %rows [[0], [1, 2]] output_shape [%count, 2, 2] : tensor<?x4xi16> into tensor<?x2x2xi16>
  %cast = tensor.cast %t : tensor<?x3x4xi16> to tensor<2x?x4xi16>
  %shape = tensor.from_elements %three, %n : tensor<2xindex>
  %other = tensor.reshape %t(%shape) : (tensor<?x3x4xi16>, tensor<2xindex>) -> tensor<3x?xi16>
  return %rows, %cubes, %cast, %other : tensor<?x4xi16>, tensor<?x2x2xi16>, tensor<2x?x4xi16>, tensor<3x?xi16>
}

func.func @no_axes(%t: tensor<1x1xf32>) -> (tensor<f32>, tensor<1x1x1xf32>) {
  %single = tensor.collapse_shape %t [] : tensor<1x1xf32> into tensor<f32>
  %cube = tensor.expand_shape %single [] output_shape [1, 1, 1] : tensor<f32> into tensor<1x1x1xf32>
  return %single, %cube : tensor<f32>, tensor<1x1x1xf32>
}

func.func @extract_slices(%t: tensor<4x5x6xf32>, %i: index {test.value = 1}, %n: index {test.value = 2}) -> (tensor<2x?x3xf32>, tensor<1x3xf32>, tensor<4xf32>) {
  %box = tensor.extract_slice %t[%i, 0, 1] [2, %n, 3] [%n, 3, 2] : tensor<4x5x6xf32> to tensor<2x?x3xf32>
  %row = tensor.extract_slice %t[3, %i, 2] [1, 1, 3] [1, 1, 1] : tensor<4x5x6xf32> to tensor<1x3xf32>
  %backwards = tensor.extract_slice %t[3, %n, 5] [4, 1, 1] [-1, 1, 1] : tensor<4x5x6xf32> to tensor<4xf32>
  return %box, %row, %backwards : tensor<2x?x3xf32>, tensor<1x3xf32>, tensor<4xf32>
}

func.func @insert_slices(%t: tensor<4x6xi32>, %box: tensor<?x3xi32> {test.shape = [2, 3]}, %column: tensor<4xi32>, %n: index {test.value = 2}) -> (tensor<4x6xi32>, tensor<4x6xi32>) {
  %a = tensor.insert_slice %box into %t[1, 0] [%n, 3] [%n, 2] : tensor<?x3xi32> into tensor<4x6xi32>
  %b = tensor.insert_slice %column into %a[0, %n] [4, 1] [1, 1] : tensor<4xi32> into tensor<4x6xi32>
  return %a, %b : tensor<4x6xi32>, tensor<4x6xi32>
}

// The slice and its new place overlap.
func.func @shift(%t: tensor<8xi32>) -> tensor<8xi32> {
  %head = tensor.extract_slice %t[0] [6] [1] : tensor<8xi32> to tensor<6xi32>
  %shifted = tensor.insert_slice %head into %t[2] [6] [1] : tensor<6xi32> into tensor<8xi32>
  return %shifted : tensor<8xi32>
}

func.func @concat(%a: tensor<2x3xf32>, %b: tensor<?x?xf32> {test.shape = [2, 2]}) -> (tensor<2x?xf32>, tensor<4x3xf32>) {
  %wide = tensor.concat dim(1) %a, %b, %a : (tensor<2x3xf32>, tensor<?x?xf32>, tensor<2x3xf32>) -> tensor<2x?xf32>
  %tall = tensor.concat dim(0) %a, %a : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<4x3xf32>
  return %wide, %tall : tensor<2x?xf32>, tensor<4x3xf32>
}

func.func @pads(%t: tensor<2x?xi64> {test.shape = [2, 3]}, %x: i64, %n: index {test.value = 2}) -> (tensor<5x?xi64>, tensor<4x4xi64>) {
  %same = tensor.pad %t low[1, 0] high[2, %n] {
  ^bb0(%i: index, %j: index):
    tensor.yield %x : i64
  } : tensor<2x?xi64> to tensor<5x?xi64>
  %varied = tensor.pad %t nofold low[%n, 1] high[0, 0] {
  ^bb0(%i: index, %j: index):
    %difference = arith.subi %i, %j : index
    %y = arith.index_cast %difference : index to i64
    tensor.yield %y : i64
  } : tensor<2x?xi64> to tensor<4x4xi64>
  return %same, %varied : tensor<5x?xi64>, tensor<4x4xi64>
}
