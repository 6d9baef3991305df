// A malformed op on tensors is an error at that op.
// RUN: tir-opt %s --split-input-file --verify-diagnostics --normalize-to-core

func.func @syntax(%t: tensor<4x6xf32>, %cell: tensor<f32>) {
  // expected-error @+1 {{linalg.generic: it needs indexing_maps and iterator_types}}
  linalg.generic {iterator_types = []} outs(%cell : tensor<f32>) {}
  // expected-error @+1 {{linalg.generic: an iterator must be "parallel" or "reduction"}}
  linalg.generic {indexing_maps = [], iterator_types = ["other"]} outs(%cell : tensor<f32>) {}
  // expected-error @+1 {{linalg.quantized_matmul: it takes 4 of ins and 1 of outs}}
  %0 = linalg.quantized_matmul ins(%t, %t : tensor<4x6xf32>, tensor<4x6xf32>) outs(%t : tensor<4x6xf32>) -> tensor<4x6xf32>
  // expected-error @+1 {{linalg.transpose: it takes 1 of ins and 1 of outs}}
  %1 = linalg.transpose outs(%t : tensor<4x6xf32>) permutation = [0, 1]
  return
}

// -----

func.func @verifier(%row: tensor<6xf32>, %cell: tensor<f32>) {
  // expected-error @+1 {{linalg.reduce: it needs as many outs as ins}}
  %0 = linalg.reduce outs(%cell : tensor<f32>) dimensions = [] (%old: f32) { linalg.yield %old : f32 }
  // expected-error @+1 {{tensor.parallel_insert_slice: it must stand in an scf.forall.in_parallel}}
  tensor.parallel_insert_slice %row into %row[0] [6] [1] : tensor<6xf32> into tensor<6xf32>
  // expected-error @+1 {{scf.forall: each axis needs two bounds and a step}}
  scf.forall (%i) = (0, 0) to (4) step (1) {}
  // expected-error @+1 {{scf.forall: its body must take index}}
  scf.forall (%i, %j) = (0) to (4) step (1) {}
  // expected-error @+1 {{scf.forall: scf.forall.in_parallel may only insert slices into the shared_outs}}
  %1 = scf.forall (%i) in (4) shared_outs(%out = %row) -> tensor<6xf32> { scf.forall.in_parallel { tensor.parallel_insert_slice %row into %row[0] [6] [1] : tensor<6xf32> into tensor<6xf32> } }
  // expected-error @+1 {{scf.forall: its body must end in scf.forall.in_parallel}}
  "scf.forall"() <{operandSegmentSizes = array<i32: 0, 0, 0, 0>, staticLowerBound = array<i64>, staticStep = array<i64>, staticUpperBound = array<i64>}> ({ tensor.yield }) : () -> ()
  // expected-error @+1 {{scf.forall: its results must be tensor<6xf32>}}
  "scf.forall"(%row) <{operandSegmentSizes = array<i32: 0, 0, 0, 1>, staticLowerBound = array<i64>, staticStep = array<i64>, staticUpperBound = array<i64>}> ({ scf.forall.in_parallel {} }) : (tensor<6xf32>) -> ()
  // expected-error @+1 {{scf.forall.in_parallel: it must end an scf.forall}}
  scf.execute_region { scf.forall.in_parallel {} }
  return
}

// -----

func.func @tensor(%t: tensor<4x6xf32>, %row: tensor<6xf32>, %at: tensor<2x1xindex>, %n: index, %x: f32) {
  // expected-error @+1 {{tensor.empty: tensor<6xf32> needs 0 extents, got 1}}
  %0 = tensor.empty(%n) : tensor<6xf32>
  // expected-error @+1 {{tensor.from_elements: tensor<6xf32> needs 6 values}}
  %1 = tensor.from_elements %x, %x : tensor<6xf32>
  // expected-error @+1 {{tensor.extract: tensor<4x6xf32> needs an index for each of its 2 axes, got 1}}
  %2 = tensor.extract %t[%n] : tensor<4x6xf32>
  // expected-error @+1 {{tensor.cast: tensor<6xf32> and tensor<6xi32> hold different types}}
  %3 = tensor.cast %row : tensor<6xf32> to tensor<6xi32>
  // expected-error @+1 {{tensor.bitcast: the elements of tensor<6xf32> and tensor<6xi64> differ in width}}
  %4 = tensor.bitcast %row : tensor<6xf32> to tensor<6xi64>
  // expected-error @+1 {{tensor.bitcast: tensor<2x3xi32> must have the rank 1}}
  %5 = tensor.bitcast %row : tensor<6xf32> to tensor<2x3xi32>
  // expected-error @+1 {{tensor.collapse_shape: tensor<25xf32> cannot have 24 elements on axis 0}}
  %6 = tensor.collapse_shape %t [[0, 1]] : tensor<4x6xf32> into tensor<25xf32>
  // expected-error @+1 {{tensor.collapse_shape: its groups must list each of 2 axes in order}}
  %7 = tensor.collapse_shape %t [[0]] : tensor<4x6xf32> into tensor<24xf32>
  // expected-error @+1 {{tensor.collapse_shape: axis 0 of its source has the extent 4, but must have 1}}
  %8 = tensor.collapse_shape %t [] : tensor<4x6xf32> into tensor<f32>
  // expected-error @+1 {{tensor.expand_shape: the new extents do not multiply to 6, the extent of axis 0}}
  %9 = tensor.expand_shape %row [[0, 1]] output_shape [4, 2] : tensor<6xf32> into tensor<4x2xf32>
  // expected-error @+1 {{tensor.expand_shape: it needs a group for each axis of its source}}
  %10 = tensor.expand_shape %row [[0], [1]] output_shape [6, 1] : tensor<6xf32> into tensor<6x1xf32>
  // expected-error @+1 {{tensor.reshape: its shape must be a list of 2 ints, got tensor<2x1xindex>}}
  %11 = tensor.reshape %t(%at) : (tensor<4x6xf32>, tensor<2x1xindex>) -> tensor<?x?xf32>
  // expected-error @+1 {{tensor.extract_slice: it needs an offset, a size and a stride for each of 2 axes}}
  %12 = tensor.extract_slice %t[0] [2] [1] : tensor<4x6xf32> to tensor<2xf32>
  // expected-error @+1 {{tensor.extract_slice: this slice of tensor<4x6xf32> cannot be a tensor<4xf32>}}
  %13 = tensor.extract_slice %t[0, 0] [2, 2] [1, 1] : tensor<4x6xf32> to tensor<4xf32>
  // expected-error @+1 {{tensor.insert_slice: axis 0 of the slice has the extent 6, but must have 5}}
  %14 = tensor.insert_slice %row into %t[0, 0] [1, 5] [1, 1] : tensor<6xf32> into tensor<4x6xf32>
  // expected-error @+1 {{tensor.concat: tensor<6xf32> has no axis -1}}
  %15 = tensor.concat dim(-1) %row, %row : (tensor<6xf32>, tensor<6xf32>) -> tensor<6xf32>
  // expected-error @+1 {{tensor.generate: its body must take index}}
  %16 = tensor.generate { tensor.yield %x : f32 } : tensor<6xf32>
  // expected-error @+1 {{tensor.generate: its body must yield f32}}
  %17 = tensor.generate { ^bb0(%i: index): tensor.yield %i : index } : tensor<6xf32>
  // expected-error @+1 {{tensor.pad: it needs a low and a high for each axis}}
  %18 = tensor.pad %row low[] high[1] { ^bb0(%i: index): tensor.yield %x : f32 } : tensor<6xf32> to tensor<6xf32>
  // expected-error @+1 {{tensor.gather: its dims must be axes of tensor<4x6xf32>, in order}}
  %19 = tensor.gather %t[%at] gather_dims([2]) : (tensor<4x6xf32>, tensor<2x1xindex>) -> tensor<2x6xf32>
  // expected-error @+1 {{tensor.gather: its indices must be ints, with 2 along their last axis}}
  %20 = tensor.gather %t[%at] gather_dims([0, 1]) : (tensor<4x6xf32>, tensor<2x1xindex>) -> tensor<2xf32>
  // expected-error @+1 {{tensor.scatter: its source must have the rank 2}}
  %21 = tensor.scatter %row into %t[%at] scatter_dims([0]) : (tensor<6xf32>, tensor<4x6xf32>, tensor<2x1xindex>) -> tensor<4x6xf32>
  // expected-error @+1 {{tensor.pad: tensor<6xf32> cannot have 8 elements on axis 0}}
  %22 = tensor.pad %row low[1] high[1] { ^bb0(%i: index): tensor.yield %x : f32 } : tensor<6xf32> to tensor<6xf32>
  return
}

// -----

func.func @linalg(%t: tensor<4x6xf32>, %row: tensor<6xf32>, %short: tensor<3xf32>, %tiles: tensor<2x6x2xf32>, %at: tensor<2x1xindex>, %m: memref<6xf32>, %n: index, %x: f32, %uneven: tensor<2x6x3xf32>) {
  // expected-error @+1 {{linalg.exp: its results must be tensor<6xf32>}}
  %0 = linalg.exp ins(%row : tensor<6xf32>) outs(%row : tensor<6xf32>) -> tensor<4x6xf32>
  // expected-error @+1 {{linalg.map: operand 0 must have the rank 1}}
  %1 = linalg.map { math.exp } ins(%t : tensor<4x6xf32>) outs(%row : tensor<6xf32>)
  // expected-error @+1 {{linalg.map: axis 0 of operand 1 has the extent 6, but must have 3}}
  %2 = linalg.map { math.exp } ins(%short : tensor<3xf32>) outs(%row : tensor<6xf32>)
  // expected-error @+1 {{linalg.map: its body must take f32, got ()}}
  %4 = linalg.map outs(%row : tensor<6xf32>) () { linalg.yield %x : f32 }
  // expected-error @+1 {{linalg.map: its body must yield f32, got index}}
  %5 = linalg.map outs(%row : tensor<6xf32>) (%old: f32) { linalg.yield %n : index }
  // expected-error @+1 {{linalg.map: its body must end in linalg.yield}}
  %6 = linalg.map outs(%row : tensor<6xf32>) (%old: f32) { tensor.yield %x : f32 }
  // expected-error @+1 {{linalg.map: it has no loop 2 for linalg.index}}
  %7 = linalg.map outs(%at : tensor<2x1xindex>) (%old: index) { %i = linalg.index 2 : index linalg.yield %i : index }
  // expected-error @+1 {{linalg.reduce: its dimensions must be axes of tensor<4x6xf32>}}
  %8 = linalg.reduce { arith.addf } ins(%t : tensor<4x6xf32>) outs(%row : tensor<6xf32>) dimensions = [2]
  // expected-error @+1 {{linalg.softmax: tensor<6xf32> has no axis 1}}
  %9 = linalg.softmax dimension(1) ins(%row : tensor<6xf32>) outs(%row : tensor<6xf32>) -> tensor<6xf32>
  // expected-error @+1 {{linalg.softmax: it needs floats, got tensor<2x1xindex>}}
  %10 = linalg.softmax dimension(1) ins(%at : tensor<2x1xindex>) outs(%at : tensor<2x1xindex>) -> tensor<2x1xindex>
  // expected-error @+1 {{linalg.softmax: it must have a result just if it is on tensors}}
  %11 = linalg.softmax dimension(0) ins(%m : memref<6xf32>) outs(%m : memref<6xf32>) -> tensor<6xf32>
  // expected-error @+1 {{linalg.pack: each tile needs an axis of tensor<4x6xf32> to itself}}
  %12 = linalg.pack %t inner_dims_pos = [0, 0] inner_tiles = [2, 2] into %tiles : tensor<4x6xf32> -> tensor<2x6x2xf32>
  // expected-error @+1 {{linalg.pack: outer_dims_perm must list each axis once}}
  %13 = linalg.pack %t outer_dims_perm = [1, 1] inner_dims_pos = [0] inner_tiles = [2] into %tiles : tensor<4x6xf32> -> tensor<2x6x2xf32>
  // expected-error @+1 {{linalg.pack: tensor<2x6x2xf32> must have the rank 4}}
  %14 = linalg.pack %t inner_dims_pos = [0, 1] inner_tiles = [2, 2] into %tiles : tensor<4x6xf32> -> tensor<2x6x2xf32>
  // expected-error @+1 {{linalg.pack: a tile cannot have the size 0}}
  %15 = linalg.pack %t inner_dims_pos = [0] inner_tiles = [0] into %tiles : tensor<4x6xf32> -> tensor<2x6x2xf32>
  // expected-error @+1 {{linalg.pack: tensor<4x6xf32> and index hold different types}}
  %16 = linalg.pack %t padding_value(%n : index) inner_dims_pos = [0] inner_tiles = [2] into %tiles : tensor<4x6xf32> -> tensor<2x6x2xf32>
  // expected-error @+1 {{linalg.unpack: axis 0 of the packed array has the extent 2, but must have 4}}
  %17 = linalg.unpack %tiles inner_dims_pos = [1] inner_tiles = [2] into %t : tensor<2x6x2xf32> -> tensor<4x6xf32>
  // expected-error @+1 {{linalg.pack: with no padding_value, tiles of 3 cannot cover 4}}
  %18 = linalg.pack %t inner_dims_pos = [0] inner_tiles = [3] into %uneven : tensor<4x6xf32> -> tensor<2x6x3xf32>
  return
}

// -----

func.func @others(%row: tensor<6xf32>, %at: tensor<2x1xindex>, %m: memref<6xf32>) {
  // expected-error @+1 {{bufferization.to_buffer: its result must be a memref of the same shape, got tensor<6xf32>}}
  %0 = bufferization.to_buffer %row : tensor<6xf32> to tensor<6xf32>
  // expected-error @+1 {{bufferization.to_buffer: its result must be a memref of the same shape, got memref<5xf32>}}
  %1 = bufferization.to_buffer %row : tensor<6xf32> to memref<5xf32>
  // expected-error @+1 {{bufferization.clone: it clones a memref, got tensor<6xf32>}}
  %2 = bufferization.clone %row : tensor<6xf32> to memref<6xf32>
  // expected-error @+1 {{bufferization.materialize_in_destination: tensor<6xf32> and tensor<2x1xindex> hold different types}}
  %3 = bufferization.materialize_in_destination %row in %at : (tensor<6xf32>, tensor<2x1xindex>) -> tensor<2x1xindex>
  // expected-error @+1 {{bufferization.materialize_in_destination: it must have a result just if it fills a tensor}}
  %4 = bufferization.materialize_in_destination %row in writable %m : (tensor<6xf32>, memref<6xf32>) -> tensor<6xf32>
  // expected-error @+1 {{ml_program.global_load: only a tensor of a static shape is supported as a global, got tensor<?xf32>}}
  %5 = ml_program.global_load @state : tensor<?xf32>
  // expected-error @+1 {{tm_tensor.scan: it takes 1 of ins and 2 of outs}}
  %6 = tm_tensor.scan dimension(0) inclusive(true) ins(%row : tensor<6xf32>) outs(%row : tensor<6xf32>) { tm_tensor.yield } -> tensor<6xf32>
  // expected-error @+1 {{tm_tensor.scatter: it takes 2 of ins and 1 of outs}}
  %7 = tm_tensor.scatter {dimension_map = array<i64: 0>} outs(%row : tensor<6xf32>) { tm_tensor.yield } -> tensor<6xf32>
  // expected-error @+1 {{tm_tensor.scatter: its updates and its dimension_map do not suit tensor<6xf32>}}
  %8 = tm_tensor.scatter {dimension_map = array<i64: 1>} ins(%row, %at : tensor<6xf32>, tensor<2x1xindex>) outs(%row : tensor<6xf32>) { ^bb0(%a: f32, %b: f32): tm_tensor.yield %a : f32 } -> tensor<6xf32>
  // expected-error @+1 {{tm_tensor.sort: it takes only outs}}
  %9 = tm_tensor.sort dimension(0) ins(%row : tensor<6xf32>) { tm_tensor.yield } -> tensor<6xf32>
  // expected-error @+1 {{tm_tensor.sort: tensor<6xf32> has no axis 1}}
  %10 = tm_tensor.sort dimension(1) outs(%row : tensor<6xf32>) { tm_tensor.yield } -> tensor<6xf32>
  // expected-error @+1 {{tm_tensor.sort: its body must take (f32, f32)}}
  %11 = tm_tensor.sort dimension(0) outs(%row : tensor<6xf32>) { tm_tensor.yield } -> tensor<6xf32>
  // expected-error @+1 {{tm_tensor.sort: its body must yield i1}}
  %12 = tm_tensor.sort dimension(0) outs(%row : tensor<6xf32>) { ^bb0(%a: f32, %b: f32): tm_tensor.yield %a : f32 } -> tensor<6xf32>
  return
}

// -----

// expected-error @+1 {{ml_program.global: only a dense value is supported for a global; put it in the module}}
ml_program.global private @weights("elsewhere") : tensor<4xf32>

// -----

// expected-error @+1 {{this schedule does not end}}
transform.sequence failures(propagate) {
