// Each mistake in an op of the vector dialect is an error at that op.
// RUN: tir-opt %s --split-input-file --verify-diagnostics --tir-pipeline

!v = vector<4xf32>
!t = vector<2x3xf32>
func.func @values(%v: !v, %t: !t, %x: f32, %i: index) {
  // expected-error @+1 {{the slice must lie inside vector<4xf32>, with a stride of 1}}
  %0 = vector.extract_strided_slice %v {offsets = [3], sizes = [2], strides = [1]} : !v to vector<2xf32>
  // expected-error @+1 {{the slice must lie inside vector<2x3xf32>, with a stride of 1}}
  %1 = vector.insert_strided_slice %v, %t {offsets = [0, 0], strides = [1]} : !v into !t
  // expected-error @+1 {{the result must be vector<8xf32>, got vector<4xf32>}}
  %2 = vector.interleave %v, %v : !v -> !v
  // expected-error @+1 {{the source must be vector<2x6xf32>, got vector<2x3xf32>}}
  %3:2 = vector.deinterleave %t : !t -> !t
  // expected-error @+1 {{vector<2x3xf32> consists of 6 values of f32}}
  %4 = vector.from_elements %x, %x : !t
  // expected-error @+1 {{vector<2x3xi1> needs 2 sizes, got 1}}
  %5 = vector.create_mask %i : vector<2x3xi1>
  // expected-error @+1 {{vector<2x3xf32> and vector<3x2xi32> must differ only in how their last axis is cut into lanes}}
  %6 = vector.bitcast %t : !t to vector<3x2xi32>
  // expected-error @+1 {{vector<2x3xf32> and vector<4xf32> differ in their number of lanes}}
  %7 = vector.shape_cast %t : !t to !v
  // expected-error @+1 {{it must list each axis of vector<2x3xf32> once}}
  %8 = vector.transpose %t, [1, 1] : !t to vector<3x3xf32>
  return
}

// -----

!v = vector<4xf32>
!m = memref<4x4xf32>
func.func @memory(%m: !m, %z: memref<f32>, %n: memref<4xvector<2xf32>>, %t: tensor<4xf32>, %v: !v,
                  %k: vector<2xi1>, %on: vector<4xi1>, %p: vector<2xf32>, %x: f32, %i: index) {
  // expected-error @+1 {{it needs an index for each axis of memref<4x4xf32>}}
  %0 = vector.load %m[%i] : !m, !v
  // expected-error @+1 {{memref<4x4xf32> does not hold the elements of vector<4xi32>}}
  %1 = vector.load %m[%i, %i] : !m, vector<4xi32>
  // expected-error @+1 {{memref<4x4xf32> has too few axes for the lanes of vector<2x2x2xf32> to lie along}}
  %2 = vector.load %m[%i, %i] : !m, vector<2x2x2xf32>
  // expected-error @+1 {{the vector must be vector<2xf32>, got vector<4xf32>}}
  vector.store %v, %n[%i] : memref<4xvector<2xf32>>, !v
  // expected-error @+1 {{the mask must be vector<4xi1>, got vector<2xi1>}}
  vector.compressstore %m[%i, %i], %k, %v : !m, vector<2xi1>, !v
  // expected-error @+1 {{memref<f32> has no axis for the lanes to lie along}}
  vector.scatter %z[][%v], %on, %v : memref<f32>, !v, vector<4xi1>, !v
  // expected-error @+1 {{vector<4xf32> cannot index vector<4xf32>}}
  vector.scatter %m[%i, %i][%v], %on, %v : !m, !v, vector<4xi1>, !v
  // expected-error @+1 {{it must return tensor<4xf32>, got ()}}
  vector.scatter %t[%i][%on], %on, %v : tensor<4xf32>, vector<4xi1>, vector<4xi1>, !v
  // expected-error @+1 {{memref<4x4xf32> and memref<vector<16xf32>> must have the same static extents and scalars}}
  %3 = vector.type_cast %m : !m to memref<vector<16xf32>>
  // expected-error @+1 {{vector<3x4xf32> must end in the axes of vector<2xf32>}}
  %4 = vector.transfer_read %n[%i], %p : memref<4xvector<2xf32>>, vector<3x4xf32>
  // expected-error @+1 {{the permutation_map must take 2 indices to 1 distinct ones, or in a read to 0}}
  vector.transfer_write %v, %m[%i, %i] {permutation_map = affine_map<(i, j) -> (0)>} : !v, !m
  // expected-error @+1 {{in_bounds must have 1 entries}}
  %5 = vector.transfer_read %m[%i, %i], %x {in_bounds = [true, true]} : !m, !v
  return
}

// -----

func.func @syntax(%m: memref<4xf32>, %long: vector<2000xf32>, %x: f32, %i: index) {
  // expected-error @+1 {{vector.to_elements: more than 1024 results are not supported}}
  %all:2000 = vector.to_elements %long : vector<2000xf32>
  // expected-error @+1 {{vector.transfer_read: these operands and types do not make a transfer}}
  %0 = vector.transfer_read %m[%i] : memref<4xf32>, vector<4xf32>
  // expected-error @+1 {{vector.transfer_read: vector<2x2xf32> needs a permutation_map of 2 results}}
  %1 = vector.transfer_read %m[%i], %x : memref<4xf32>, vector<2x2xf32>
  return
}

// -----

!v = vector<4xf32>
!t = vector<2x3xf32>
#all = affine_map<(i) -> (i)>
#none = affine_map<(i) -> ()>
func.func @combining(%v: !v, %t: !t, %on: vector<4xi1>, %x: f32) {
  // expected-error @+1 {{its three indexing_maps must take 1 iterators to the axes of its operands}}
  %0 = vector.contract {indexing_maps = [#all, #all], iterator_types = ["reduction"]} %v, %v, %x : !v, !v into f32
  // expected-error @+1 {{the result must have just the parallel iterators}}
  %1 = vector.contract {indexing_maps = [#all, #all, #none], iterator_types = ["parallel"]} %v, %v, %x : !v, !v into f32
  // expected-error @+1 {{it cannot multiply vector<2x3xf32> by f32}}
  %2 = vector.outerproduct %t, %x : !t, f32
  // expected-error @+1 {{it must reduce distinct axes below 1}}
  %3 = vector.multi_reduction <add>, %v, %x [1] : !v to f32
  // expected-error @+1 {{<xor> cannot combine values of f32}}
  %4 = vector.multi_reduction <xor>, %v, %x [0] : !v to f32
  // expected-error @+1 {{the initial value must be vector<3xf32>, got vector<4xf32>}}
  %5:2 = vector.scan <add>, %t, %v {inclusive = true, reduction_dim = 0} : !t, !v
  // expected-error @+1 {{it must hold at most one op, and yield and return that op's results}}
  %6 = vector.mask %on { vector.reduction <add>, %v : !v into f32 } : vector<4xi1> -> !v
  // expected-error @+1 {{it must return one value of the passthru's type}}
  "vector.mask"(%on, %v) ({ vector.yield }) : (vector<4xi1>, !v) -> ()
  return
}

// -----

!v = vector<4xf32>
!t = vector<2x3xf32>
func.func @found_by_lowering(%v: !v, %t: !t, %m: memref<4xf32>, %k: vector<2xi1>) {
  // expected-error @+1 {{vector<4xf32> has no lane 4}}
  %0 = vector.extract %v[4] : f32 from !v
  // expected-error @+1 {{vector<2x3xf32> has no index 2}}
  %1 = vector.extract %t[2, 0] : f32 from !t
  // expected-error @+1 {{vector<4xf32> is not a part of vector<2x3xf32>}}
  %2 = vector.insert %v, %t[0] : !v into !t
  // expected-error @+1 {{vector<4xf32> cannot be stretched to vector<2x3xf32>}}
  %3 = vector.broadcast %v : !v to !t
  // expected-error @+1 {{the mask must be vector<4xi1>, got vector<2xi1>}}
  %4 = vector.mask %k { vector.reduction <add>, %v : !v into f32 } : vector<2xi1> -> f32
  // expected-error @+1 {{arith.addf cannot be masked}}
  %5 = vector.mask %k { arith.addf %v, %v : !v } : vector<2xi1> -> !v
  // expected-error @+1 {{it cannot print a memref<4xf32>}}
  vector.print %m : memref<4xf32>
  // expected-error @+1 {{it prints a value or a string, not both}}
  vector.print %v : !v str "text"
  // expected-error @+1 {{scalable vectors are not supported; use vectors of a fixed length}}
  %6 = vector.vscale
  return
}
