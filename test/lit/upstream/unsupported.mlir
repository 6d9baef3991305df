// Valid MLIR that cannot run is called unsupported, with what to do, and never a mistake.
// RUN: tir-opt %s --split-input-file --verify-diagnostics --tir-pipeline

func.func @unknown_to_the_parser(%m: memref<4xf32>, %p: i1) {
  // expected-error @+1 {{the async dialect is not supported; use scf.parallel}}
  %token = async.execute {
    async.yield
  }
  // expected-error @+1 {{bufferization.dealloc is not supported; run `mlir-opt --bufferization-lower-deallocations` first}}
  bufferization.dealloc (%m : memref<4xf32>) if (%p)
  // expected-error @+1 {{the gpu dialect is not supported; write the kernel as a launch of tir's}}
  %id = gpu.thread_id x
  // expected-error @+1 {{sparse<...> is not supported; write the constant as dense<...>}}
  %t = arith.constant sparse<[[0]], [1.0]> : tensor<4xf32>
  return
}

// -----

// expected-error @+1 {{the sparse_tensor dialect is not supported; use dense tensors}}
#rows = #sparse_tensor.encoding<{map = (i) -> (i : compressed)}>

// -----

// expected-error @+1 {{the async dialect is not supported}}
func.func private @unknown_type(!async.token)

// -----

// expected-error @+1 {{the torch dialect is not supported; export the model with output_type="linalg-on-tensors"}}
func.func private @model(!torch.vtensor<[4],f32>)

// -----

func.func @known_to_the_parser(%t: tensor<2xf32>) {
  // expected-error @+1 {{the tosa dialect is not supported; run `mlir-opt --tosa-to-linalg-pipeline}}
  %0 = "tosa.sin"(%t) : (tensor<2xf32>) -> tensor<2xf32>
  // expected-error @+1 {{the llvm dialect is not supported}}
  %1 = llvm.mlir.constant(1 : i32) : i32
  return
}

// -----

// expected-error @+1 {{is not supported, since it has no strides; run `mlir-opt --normalize-memrefs` first}}
func.func private @tiled(memref<8xf32, affine_map<(i) -> (i floordiv 4, i mod 4)>>)
// expected-error @+1 {{vector<[4]xf32> is scalable, which is not supported}}
func.func private @scalable(vector<[4]xf32>)
// expected-error @+1 {{i256 is not supported, since ints have 1 to 64 bits here}}
func.func private @long(i256)
// expected-error @+1 {{memref<2xf80> is not supported, since the floats here are}}
func.func private @extended(memref<2xf80>)
