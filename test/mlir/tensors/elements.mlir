// The ops that make tensors, and that read and replace single elements.

func.func @constants() -> (tensor<2x2xf32>, tensor<3xf64>, tensor<3xi1>, tensor<i8>) {
  %table = arith.constant dense<[[1.5, -2.0], [0.25, 8.0]]> : tensor<2x2xf32>
  %splat = arith.constant dense<-0.5> : tensor<3xf64>
  %flags = arith.constant dense<[true, false, true]> : tensor<3xi1>
  %single = arith.constant dense<-7> : tensor<i8>
  return %table, %splat, %flags, %single : tensor<2x2xf32>, tensor<3xf64>, tensor<3xi1>, tensor<i8>
}

func.func @makers(%x: i32, %y: i32, %n: index {test.value = 3}) -> (tensor<2x2xi32>, tensor<?x2xi32>, tensor<2x?xindex>) {
  %listed = tensor.from_elements %x, %y, %y, %y : tensor<2x2xi32>
  %splat = tensor.splat %y[%n] : tensor<?x2xi32>
  %generated = tensor.generate %n {
  ^bb0(%i: index, %j: index):
    %row = arith.muli %i, %n : index
    %position = arith.addi %row, %j : index
    tensor.yield %position : index
  } : tensor<2x?xindex>
  return %listed, %splat, %generated : tensor<2x2xi32>, tensor<?x2xi32>, tensor<2x?xindex>
}

// The first tensor keeps its element.
func.func @insert(%t: tensor<2x3xf32>, %x: f32, %i: index {test.value = 1}) -> (tensor<2x3xf32>, f32, f32) {
  %two = arith.constant 2 : index
  %new = tensor.insert %x into %t[%i, %two] : tensor<2x3xf32>
  %before = tensor.extract %t[%i, %two] : tensor<2x3xf32>
  %after = tensor.extract %new[%i, %two] : tensor<2x3xf32>
  return %new, %before, %after : tensor<2x3xf32>, f32, f32
}

func.func @extents(%t: tensor<?x4x?xi8> {test.shape = [2, 4, 3]}, %axis: index {test.value = 2}) -> (index, index, index) {
  %zero = arith.constant 0 : index
  %first = tensor.dim %t, %zero : tensor<?x4x?xi8>
  %chosen = tensor.dim %t, %axis : tensor<?x4x?xi8>
  %rank = tensor.rank %t : tensor<?x4x?xi8>
  return %first, %chosen, %rank : index, index, index
}

func.func @elementwise(%a: tensor<?x3xf32> {test.shape = [2, 3]}, %b: tensor<?x3xf32> {test.shape = [2, 3]}, %p: i1) -> (tensor<?x3xf32>, tensor<?x3xi16>, tensor<?x3xf32>) {
  %less = arith.cmpf olt, %a, %b : tensor<?x3xf32>
  %size = math.absf %b : tensor<?x3xf32>
  %mixed = math.fma %a, %b, %size : tensor<?x3xf32>
  %each = arith.select %less, %mixed, %a : tensor<?x3xi1>, tensor<?x3xf32>
  %ints = arith.fptosi %each : tensor<?x3xf32> to tensor<?x3xi16>
  %whole = arith.select %p, %a, %b : tensor<?x3xf32>
  return %each, %ints, %whole : tensor<?x3xf32>, tensor<?x3xi16>, tensor<?x3xf32>
}

func.func @two_results(%a: tensor<4xi8>, %b: tensor<4xi8>) -> (tensor<4xi8>, tensor<4xi8>) {
  %low, %high = arith.mulsi_extended %a, %b : tensor<4xi8>
  return %low, %high : tensor<4xi8>, tensor<4xi8>
}
