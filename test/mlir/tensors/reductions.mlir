// Reductions with the combiners that `tir.reduce` has, and with others.

#ij = affine_map<(i, j) -> (i, j)>
#i = affine_map<(i, j) -> (i)>

func.func @of_ints(%a: tensor<3x7xi8>, %init: tensor<3xi8>) -> (tensor<3xi8>, tensor<3xi8>, tensor<3xi8>, tensor<3xi8>, tensor<3xi8>) {
  %sum = linalg.reduce { arith.addi } ins(%a : tensor<3x7xi8>) outs(%init : tensor<3xi8>) dimensions = [1]
  %signed = linalg.reduce { arith.maxsi } ins(%a : tensor<3x7xi8>) outs(%init : tensor<3xi8>) dimensions = [1]
  %unsigned = linalg.reduce { arith.minui } ins(%a : tensor<3x7xi8>) outs(%init : tensor<3xi8>) dimensions = [1]
  %bits = linalg.reduce { arith.ori } ins(%a : tensor<3x7xi8>) outs(%init : tensor<3xi8>) dimensions = [1]
  %rest = linalg.reduce { arith.subi } ins(%a : tensor<3x7xi8>) outs(%init : tensor<3xi8>) dimensions = [1]
  return %sum, %signed, %unsigned, %bits, %rest : tensor<3xi8>, tensor<3xi8>, tensor<3xi8>, tensor<3xi8>, tensor<3xi8>
}

func.func @of_bools(%a: tensor<2x16xi1>, %init: tensor<16xi1>) -> (tensor<16xi1>, tensor<16xi1>, tensor<16xi1>, tensor<16xi1>) {
  %any = linalg.reduce { arith.ori } ins(%a : tensor<2x16xi1>) outs(%init : tensor<16xi1>) dimensions = [0]
  %all = linalg.reduce { arith.andi } ins(%a : tensor<2x16xi1>) outs(%init : tensor<16xi1>) dimensions = [0]
  %odd = linalg.reduce { arith.addi } ins(%a : tensor<2x16xi1>) outs(%init : tensor<16xi1>) dimensions = [0]
  %signed = linalg.reduce { arith.maxsi } ins(%a : tensor<2x16xi1>) outs(%init : tensor<16xi1>) dimensions = [0]
  return %any, %all, %odd, %signed : tensor<16xi1>, tensor<16xi1>, tensor<16xi1>, tensor<16xi1>
}

// The roots of the negative elements are NaNs.
func.func @with_nans(%a: tensor<16x2xf64>, %b: tensor<16xf64>) -> (tensor<16xf64>, tensor<16xf64>) {
  %roots = math.sqrt %a : tensor<16x2xf64>
  %init = math.sqrt %b : tensor<16xf64>
  %keeps = linalg.reduce { arith.minimumf } ins(%roots : tensor<16x2xf64>) outs(%init : tensor<16xf64>) dimensions = [1]
  %ignores = linalg.reduce { arith.maxnumf } ins(%roots : tensor<16x2xf64>) outs(%init : tensor<16xf64>) dimensions = [1]
  return %keeps, %ignores : tensor<16xf64>, tensor<16xf64>
}

func.func @over_nothing(%a: tensor<2x?x3xf32> {test.shape = [2, 0, 3]}, %init: tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>) {
  %sum = linalg.reduce { arith.addf } ins(%a : tensor<2x?x3xf32>) outs(%init : tensor<2xf32>) dimensions = [1, 2]
  %max = linalg.reduce { arith.maximumf } ins(%a : tensor<2x?x3xf32>) outs(%init : tensor<2xf32>) dimensions = [1, 2]
  return %sum, %max : tensor<2xf32>, tensor<2xf32>
}

func.func @keeps_its_axis(%a: tensor<3x5xf32>, %init: tensor<3x1xf32>) -> tensor<3x1xf32> {
  %r = linalg.generic {indexing_maps = [#ij, affine_map<(i, j) -> (i, 0)>], iterator_types = ["parallel", "reduction"]}
      ins(%a : tensor<3x5xf32>) outs(%init : tensor<3x1xf32>) {
  ^bb0(%p: f32, %total: f32):
    %square = arith.mulf %p, %p : f32
    %sum = arith.addf %square, %total : f32
    linalg.yield %sum : f32
  } -> tensor<3x1xf32>
  return %r : tensor<3x1xf32>
}

func.func @argmax(%a: tensor<3x6xf32>, %peaks: tensor<3xf32>, %places: tensor<3xindex>) -> (tensor<3xf32>, tensor<3xindex>) {
  %r:2 = linalg.generic {indexing_maps = [#ij, #i, #i], iterator_types = ["parallel", "reduction"]}
      ins(%a : tensor<3x6xf32>) outs(%peaks, %places : tensor<3xf32>, tensor<3xindex>) {
  ^bb0(%p: f32, %peak: f32, %place: index):
    %j = linalg.index 1 : index
    %higher = arith.maximumf %p, %peak : f32
    %wins = arith.cmpf ogt, %p, %peak : f32
    %chosen = arith.select %wins, %j, %place : index
    linalg.yield %higher, %chosen : f32, index
  } -> (tensor<3xf32>, tensor<3xindex>)
  return %r#0, %r#1 : tensor<3xf32>, tensor<3xindex>
}

// The term of the second sum is the running total of the first.
func.func @variadic(%a: tensor<4x3xi32>, %b: tensor<4x3xi64>, %x: tensor<3xi32>, %y: tensor<3xi64>) -> (tensor<3xi32>, tensor<3xi64>) {
  %r:2 = linalg.reduce ins(%a, %b : tensor<4x3xi32>, tensor<4x3xi64>) outs(%x, %y : tensor<3xi32>, tensor<3xi64>) dimensions = [0]
    (%p: i32, %q: i64, %first: i32, %second: i64) {
      %0 = arith.addi %first, %p : i32
      %1 = arith.extsi %first : i32 to i64
      %2 = arith.muli %1, %q : i64
      %3 = arith.addi %second, %2 : i64
      linalg.yield %0, %3 : i32, i64
    }
  return %r#0, %r#1 : tensor<3xi32>, tensor<3xi64>
}

// Rows and columns are reduced in one pass, and the third result does not reduce.
func.func @different_axes(%a: tensor<3x4xi32>, %rows: tensor<3xi32>, %columns: tensor<4xi32>) -> (tensor<3xi32>, tensor<4xi32>, tensor<3x4xi32>) {
  %r:3 = linalg.generic {indexing_maps = [#i, affine_map<(i, j) -> (j)>, #ij], iterator_types = ["reduction", "reduction"]}
      outs(%rows, %columns, %a : tensor<3xi32>, tensor<4xi32>, tensor<3x4xi32>) {
  ^bb0(%row: i32, %column: i32, %p: i32):
    %square = arith.muli %p, %p : i32
    %sum = arith.addi %row, %square : i32
    %least = arith.minsi %p, %column : i32
    linalg.yield %sum, %least, %square : i32, i32, i32
  } -> (tensor<3xi32>, tensor<4xi32>, tensor<3x4xi32>)
  return %r#0, %r#1, %r#2 : tensor<3xi32>, tensor<4xi32>, tensor<3x4xi32>
}
