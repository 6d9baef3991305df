// Tensors that loops, branches and calls carry.

func.func private @doubled(%t: tensor<4xi32>) -> tensor<4xi32> {
  %r = arith.addi %t, %t : tensor<4xi32>
  return %r : tensor<4xi32>
}

func.func @loops(%t: tensor<4xi32>, %n: index {test.value = 3}) -> (tensor<4xi32>, tensor<4xi32>) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %a = scf.for %i = %zero to %n step %one iter_args(%u = %t) -> tensor<4xi32> {
    %next = arith.addi %i, %one : index
    %x = tensor.extract %t[%i] : tensor<4xi32>
    %v = tensor.insert %x into %u[%next] : tensor<4xi32>
    scf.yield %v : tensor<4xi32>
  }
  %b = scf.for unsigned %i = %one to %n step %one iter_args(%u = %a) -> (tensor<4xi32>) {
    %x = tensor.extract %u[%i] : tensor<4xi32>
    %square = arith.muli %x, %x : i32
    %v = tensor.insert %square into %u[%i] : tensor<4xi32>
    scf.yield %v : tensor<4xi32>
  }
  return %a, %b : tensor<4xi32>, tensor<4xi32>
}

func.func @switch(%t: tensor<4xi32>, %u: tensor<4xi32>, %k: index {test.value = 2}) -> tensor<4xi32> {
  %r = scf.index_switch %k -> tensor<4xi32>
  case 1 {
    scf.yield %t : tensor<4xi32>
  }
  case 2 {
    %v = scf.execute_region -> tensor<4xi32> {
      %w = func.call @doubled(%u) : (tensor<4xi32>) -> tensor<4xi32>
      scf.yield %w : tensor<4xi32>
    }
    scf.yield %v : tensor<4xi32>
  }
  default {
    scf.yield %u : tensor<4xi32>
  }
  return %r : tensor<4xi32>
}

func.func @tiled_product(%a: tensor<4x3xf32>, %b: tensor<3x6xf32>, %c: tensor<4x6xf32>, %n: index {test.value = 6}) -> tensor<4x6xf32> {
  %r = scf.forall (%i, %j) = (0, 0) to (4, %n) step (2, 3) shared_outs(%out = %c) -> (tensor<4x6xf32>) {
    %rows = tensor.extract_slice %a[%i, 0] [2, 3] [1, 1] : tensor<4x3xf32> to tensor<2x3xf32>
    %columns = tensor.extract_slice %b[0, %j] [3, 3] [1, 1] : tensor<3x6xf32> to tensor<3x3xf32>
    %old = tensor.extract_slice %out[%i, %j] [2, 3] [1, 1] : tensor<4x6xf32> to tensor<2x3xf32>
    %tile = linalg.matmul ins(%rows, %columns : tensor<2x3xf32>, tensor<3x3xf32>) outs(%old : tensor<2x3xf32>) -> tensor<2x3xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %tile into %out[%i, %j] [2, 3] [1, 1] : tensor<2x3xf32> into tensor<4x6xf32>
    }
  }
  return %r : tensor<4x6xf32>
}

func.func @two_shared_tensors(%a: tensor<3x3xi16>, %b: tensor<7x3xi16>) -> (tensor<3x3xi16>, tensor<7x3xi16>) {
  %r:2 = scf.forall (%i) in (3) shared_outs(%x = %a, %y = %b) -> (tensor<3x3xi16>, tensor<7x3xi16>) {
    %row = tensor.extract_slice %a[%i, 0] [1, 3] [1, 1] : tensor<3x3xi16> to tensor<3xi16>
    %lower = affine.apply affine_map<(i) -> (6 - i)>(%i)
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %row into %y[%i, 0] [1, 3] [1, 1] : tensor<3xi16> into tensor<7x3xi16>
      tensor.parallel_insert_slice %row into %x[0, %i] [3, 1] [1, 1] : tensor<3xi16> into tensor<3x3xi16>
      tensor.parallel_insert_slice %row into %y[%lower, 0] [1, 3] [1, 1] : tensor<3xi16> into tensor<7x3xi16>
    }
  }
  return %r#0, %r#1 : tensor<3x3xi16>, tensor<7x3xi16>
}

func.func @forall_on_memrefs(%t: tensor<5x3xf32>, %m: memref<3x5xf32>) {
  scf.forall (%i, %j) = (1, 0) to (5, 3) step (2, 1) {
    %x = tensor.extract %t[%i, %j] : tensor<5x3xf32>
    memref.store %x, %m[%j, %i] : memref<3x5xf32>
  }
  return
}
