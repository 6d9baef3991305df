// Structured ops with each kind of indexing map.

#ij = affine_map<(i, j) -> (i, j)>
#ji = affine_map<(i, j) -> (j, i)>
#i = affine_map<(i, j) -> (i)>
#j = affine_map<(i, j) -> (j)>

func.func @permuted(%a: tensor<?x3xf32> {test.shape = [2, 3]}, %b: tensor<3xf32>, %x: f32, %out: tensor<3x?xf32> {test.shape = [3, 2]}) -> tensor<3x?xf32> {
  %r = linalg.generic {indexing_maps = [#ij, #j, affine_map<(i, j) -> ()>, #ji], iterator_types = ["parallel", "parallel"]}
      ins(%a, %b, %x : tensor<?x3xf32>, tensor<3xf32>, f32) outs(%out : tensor<3x?xf32>) {
  ^bb0(%p: f32, %q: f32, %s: f32, %old: f32):
    %0 = arith.subf %p, %q : f32
    %1 = arith.mulf %0, %s : f32
    %2 = arith.subf %1, %old : f32
    linalg.yield %2 : f32
  } -> tensor<3x?xf32>
  return %r : tensor<3x?xf32>
}

func.func @subscripts(%a: tensor<?xi32> {test.shape = [12]}, %out: tensor<3x4xi32>) -> tensor<3x4xi32> {
  %r = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (9 - 3 * i + j - 1)>, affine_map<(i, j) -> ((i + j) floordiv 2 + j mod 3)>, #ij],
      iterator_types = ["parallel", "parallel"]} ins(%a, %a : tensor<?xi32>, tensor<?xi32>) outs(%out : tensor<3x4xi32>) {
  ^bb0(%p: i32, %q: i32, %old: i32):
    %j = linalg.index 1 : index
    %looked_up = tensor.extract %a[%j] : tensor<?xi32>
    %0 = arith.muli %p, %q : i32
    %1 = arith.addi %0, %looked_up : i32
    linalg.yield %1 : i32
  } -> tensor<3x4xi32>
  return %r : tensor<3x4xi32>
}

// The loops reach only some elements of these outputs, or reach one several times.
func.func @sparse_outputs(%a: tensor<3x2xi32>, %square: tensor<3x3xi32>, %line: tensor<5xi32>, %wide: tensor<3x2xi32>) -> (tensor<3x3xi32>, tensor<5xi32>, tensor<3x2xi32>) {
  %r:3 = linalg.generic {
      indexing_maps = [#ij, affine_map<(i, j) -> (i, i)>, affine_map<(i, j) -> (i + j)>, affine_map<(i, j) -> (i, 0)>],
      iterator_types = ["parallel", "reduction"]}
      ins(%a : tensor<3x2xi32>) outs(%square, %line, %wide : tensor<3x3xi32>, tensor<5xi32>, tensor<3x2xi32>) {
  ^bb0(%p: i32, %diagonal: i32, %sum: i32, %first: i32):
    %0 = arith.subi %p, %diagonal : i32
    %1 = arith.addi %p, %sum : i32
    %2 = arith.addi %p, %first : i32
    linalg.yield %0, %1, %2 : i32, i32, i32
  } -> (tensor<3x3xi32>, tensor<5xi32>, tensor<3x2xi32>)
  return %r#0, %r#1, %r#2 : tensor<3x3xi32>, tensor<5xi32>, tensor<3x2xi32>
}

// The first result shows each running total of the second.
func.func @prefix_sums(%a: tensor<2x4xi32>, %totals: tensor<2xi32>) -> (tensor<2x4xi32>, tensor<2xi32>) {
  %r:2 = linalg.generic {indexing_maps = [#ij, #i], iterator_types = ["parallel", "reduction"]}
      outs(%a, %totals : tensor<2x4xi32>, tensor<2xi32>) {
  ^bb0(%p: i32, %total: i32):
    %sum = arith.addi %total, %p : i32
    linalg.yield %sum, %sum : i32, i32
  } -> (tensor<2x4xi32>, tensor<2xi32>)
  return %r#0, %r#1 : tensor<2x4xi32>, tensor<2xi32>
}

func.func @rearranged(%a: tensor<2x3x4xi8>, %b: tensor<3xi8>) -> (tensor<3x4x2xi8>, tensor<2x3x4xi8>, tensor<3xindex>) {
  %empty = tensor.empty() : tensor<3x4x2xi8>
  %rotated = linalg.transpose ins(%a : tensor<2x3x4xi8>) outs(%empty : tensor<3x4x2xi8>) permutation = [1, 2, 0] {tag}
  %spread = linalg.broadcast ins(%b : tensor<3xi8>) outs(%a : tensor<2x3x4xi8>) dimensions = [0, 2]
  %indices = tensor.empty() : tensor<3xindex>
  %iota = linalg.map outs(%indices : tensor<3xindex>) (%old: index) {
    %i = linalg.index 0 : index
    linalg.yield %i : index
  }
  return %rotated, %spread, %iota : tensor<3x4x2xi8>, tensor<2x3x4xi8>, tensor<3xindex>
}

func.func @body_writes(%a: tensor<4xi32>, %total: memref<i32>) -> tensor<4xi32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%a : tensor<4xi32>) {
  ^bb0(%p: i32):
    %old = memref.load %total[] : memref<i32>
    %new = arith.addi %old, %p : i32
    memref.store %new, %total[] : memref<i32>
    linalg.yield %old : i32
  } -> tensor<4xi32>
  return %r : tensor<4xi32>
}
