// Ordinary MLIR that is wrong, or cannot run, is an error at its op.
// RUN: tir-opt %s --split-input-file --verify-diagnostics --tir-pipeline

func.func @verifier(%v: vector<4xi32>, %f: vector<4xf32>, %m: memref<4xf32>, %n: memref<5xf32>, %k: vector<2xi1>) {
  // expected-error @+1 {{arith.extsi: it cannot cast vector<4xi32> to vector<2xi64>}}
  %0 = arith.extsi %v : vector<4xi32> to vector<2xi64>
  // expected-error @+1 {{it cannot compare vector<4xf32>}}
  %1 = arith.cmpi eq, %f, %f : vector<4xf32>
  // expected-error @+1 {{there is no predicate 10}}
  %2 = "arith.cmpi"(%v, %v) <{predicate = 10}> : (vector<4xi32>, vector<4xi32>) -> vector<4xi1>
  // expected-error @+1 {{the result must be vector<4xi1>, got i1}}
  %3 = "math.isnan"(%f) : (vector<4xf32>) -> i1
  // expected-error @+1 {{vector<2xi1> cannot choose a vector<4xi32>}}
  %4 = arith.select %k, %v, %v : vector<2xi1>, vector<4xi32>
  // expected-error @+1 {{it cannot copy memref<4xf32> to memref<5xf32>}}
  memref.copy %m, %n : memref<4xf32> to memref<5xf32>
  return
}

// -----

func.func @control(%x: i32) {
  // expected-error @+1 {{the arguments of its region must be (), got i32}}
  "scf.execute_region"() ({
  ^bb0(%y: i32):
    scf.yield
  }) : () -> ()
  %r = scf.execute_region -> f32 {
    // expected-error @+1 {{the yielded values must be f32, got i32}}
    scf.yield %x : i32
  }
  // expected-error @+1 {{the block's arguments must be (), got i32}}
  cf.switch %x : i32, [default: ^end, 1: ^end(%x : i32)]
^end:
  return
}

// -----

// expected-error @+1 {{memref.global: the type must be a static memref, got memref<?xf32>}}
memref.global @dynamic : memref<?xf32> = uninitialized

func.func @syntax(%x: i32) {
  // expected-error @+1 {{arith.cmpi: there is no predicate less}}
  %0 = arith.cmpi less, %x, %x : i32
  return loc(#loop)
}
// expected-error @+1 {{#loop has no valid definition}}
#loop = loc(#loop)

// -----

func.func @shapes(%m: memref<4x4xf32>) {
  // expected-error @+1 {{memref.cast: the result cannot be a memref<4x4xi32>}}
  %0 = memref.cast %m : memref<4x4xf32> to memref<4x4xi32>
  // expected-error @+1 {{it needs an offset, a size and a stride for each of 2 axes}}
  %1 = memref.subview %m[0] [1] [1] : memref<4x4xf32> to memref<1xf32>
  return
}

// -----

// expected-error @+1 {{@elsewhere is only declared; give it a value, or `= uninitialized`}}
memref.global @elsewhere : memref<f32>
// expected-error @+1 {{is past the limit of 67108864 elements}}
memref.global @huge : memref<100000x100000xf32> = uninitialized
// expected-error @+1 {{the alignment must be a power of two up to 4096}}
memref.global @aligned : memref<f32> = uninitialized {alignment = 8192}
memref.global constant @one : memref<f32> = dense<1.0>

func.func @cannot_run(%x: f32, %m: memref<4xf32, strided<[2]>>, %i: index) {
  // expected-error @+1 {{there is no memref.global @missing}}
  %missing = memref.get_global @missing : memref<f32>
  // expected-error @+1 {{@one is a memref<f32>, got memref<8xf32>}}
  %larger = memref.get_global @one : memref<8xf32>
  %one = memref.get_global @one : memref<f32>
  // expected-error @+1 {{memref.store: @one is constant}}
  memref.store %x, %one[] : memref<f32>
  // expected-error @+1 {{the last axis of memref<4xf32, strided<[2]>> must have the stride 1}}
  %v = vector.load %m[%i] : memref<4xf32, strided<[2]>>, vector<2xf32>
  // expected-error @+1 {{it needs a memref with no layout}}
  tir.tvm_call_packed "f"(%m) : (memref<4xf32, strided<[2]>>) -> ()
  // expected-error @+1 {{only a memref.reinterpret_cast or a memref.dealloc may use the base buffer}}
  %base, %offset, %size, %stride = memref.extract_strided_metadata %m : memref<4xf32, strided<[2]>> -> memref<f32>, index, index, index
  %first = memref.load %base[] : memref<f32>
  // expected-error @+1 {{ub.unreachable is not supported}}
  ub.unreachable
}

// -----

!m = memref<?x?xf32>
!v = memref<?xf32>
func.func @named_linalg_ops(%m: !m, %v: !v) {
  // expected-error @+1 {{operand #1 of rank 1}}
  linalg.add ins(%m, %v : !m, !v) outs(%m : !m)
  // expected-error @+1 {{it needs indexing_maps}}
  linalg.contract ins(%m, %m : !m, !m) outs(%m : !m)
  // expected-error @+1 {{it needs 1 strides and as many dilations}}
  linalg.conv_1d {strides = dense<1> : vector<2xi64>} ins(%v, %v : !v, !v) outs(%v : !v)
  return
}

// -----

!m = memref<?x?xf32>
func.func @linalg_syntax(%m: !m) {
  // expected-error @+1 {{linalg.matmul: it takes 2 of ins and 1 of outs}}
  linalg.matmul ins(%m : !m) outs(%m : !m)
  // expected-error @+1 {{linalg.elementwise: expected kind=#linalg.elementwise_kind<...>}}
  linalg.elementwise ins(%m : !m) outs(%m : !m)
  // expected-error @+1 {{expected one of cast_signed, cast_unsigned}}
  linalg.copy {cast = #linalg.type_fn<round>} ins(%m : !m) outs(%m : !m)
  return
}

// -----

func.func @affine_parallel() {
  // expected-error @+1 {{it needs two bounds and a step for each variable}}
  affine.parallel (%i, %j) = (0) to (2) {}
  // expected-error @+1 {{its body must yield a value for each result}}
  %r = affine.parallel (%i) = (0) to (2) reduce ("addf") -> f32 {}
  return
}

// -----

func.func @affine_reduction() {
  // expected-error @+1 {{expected one of addf, addi}}
  %r = affine.parallel (%i) = (0) to (2) reduce ("sum") -> f32 {}
  return
}
