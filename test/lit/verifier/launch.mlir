// RUN: tir-opt %s --verify-diagnostics

func.func @loops(%n: index, %x: f32, %out: memref<f32>) {
  %c0 = tir.constant 0 : index
  %c1 = tir.constant 1 : index
  %c64 = tir.constant 64 : index
  // expected-error @+1 {{must be one of "blockIdx.x", "blockIdx.y", "blockIdx.z", "threadIdx.x", "threadIdx.y", "threadIdx.z", got "vthread"}}
  tir.for "vthread" %t = %c0 to %c64 {
  }
  // expected-error @+1 {{a loop bound to "threadIdx.x" cannot be "parallel"}}
  tir.for parallel "threadIdx.x" %t = %c0 to %c64 {
  }
  // expected-error @+1 {{a loop bound to "threadIdx.x" cannot be threaded}}
  tir.for "threadIdx.x" %t = %c0 to %c64 threaded(%n) {
  }
  // expected-error @+1 {{a loop bound to blockIdx.x must start at 0}}
  tir.for "blockIdx.x" %b = %c1 to %n {
  }
  // expected-error @+1 {{the extent of threadIdx.x must be a constant}}
  tir.for "threadIdx.x" %t = %c0 to %n {
  }
  tir.for "blockIdx.y" %b = %c0 to %n {
    // expected-error @+1 {{blockIdx.y is already bound by an enclosing loop}}
    tir.for "blockIdx.y" %c = %c0 to %n {
    }
  }
  tir.for "threadIdx.x" %t = %c0 to %c64 {
    // expected-error @+1 {{blockIdx.x must be bound outside the threadIdx loops}}
    tir.for "blockIdx.x" %b = %c0 to %n {
    }
  }
  tir.for "threadIdx.y" %t = %c0 to %c64 {
    // expected-error @+1 {{a block may have at most 1024 threads, got 4096}}
    tir.for "threadIdx.x" %u = %c0 to %c64 {
    }
  }
  tir.for "blockIdx.x" %b = %c0 to %n {
    tir.for %i = %c0 to %n {
      // expected-error @+1 {{the loop of threadIdx.x must stand directly inside the loop of blockIdx.x}}
      tir.for "threadIdx.x" %t = %c0 to %c64 {
      }
    }
  }
  tir.for "blockIdx.x" %b = %c0 to %n {
    memref.store %x, %out[] : memref<f32>
    // expected-error @+1 {{only pure ops, and in a block loop shared allocations, may stand between the loops of a launch, got memref.store}}
    tir.for "threadIdx.x" %t = %c0 to %c64 {
    }
  }
  tir.for "threadIdx.y" %t = %c0 to %c1 {
    %shared = memref.alloc() : memref<4xf32, "shared">
    // expected-error @+1 {{may stand between the loops of a launch, got memref.alloc}}
    tir.for "threadIdx.x" %u = %c0 to %c64 {
    }
  }
  func.return
}

func.func @outside() {
  // expected-error @+1 {{it is valid only inside a launch, such as a `tir.for "threadIdx.x"`}}
  tir.tvm_storage_sync {scope = "shared"}
  // expected-error @+1 {{it is valid only inside a launch}}
  %mask = tir.tvm_warp_activemask : ui32
  func.return
}

func.func @collectives(%p: i1, %x: f32, %mask: ui32, %n: i32, %out: memref<f32>) {
  %c0 = tir.constant 0 : index
  %c64 = tir.constant 64 : index
  %twelve = tir.constant 12 : i32
  %warp = tir.constant 32 : i32
  tir.for "threadIdx.x" %t = %c0 to %c64 {
    // expected-error @+1 {{a "global" sync needs a tir.tvm_global_barrier_kinit before it}}
    tir.tvm_storage_sync {scope = "global"}
    tir.tvm_global_barrier_kinit
    // expected-error @+1 {{a warp has 32 lanes, got 12}}
    %0 = tir.tvm_warp_shuffle %mask, %x, %n, %warp, %twelve : f32
    // expected-error @+1 {{the width must be a power of two up to 32, got 12}}
    %1 = tir.tvm_warp_shuffle_up %mask, %x, %n, %twelve, %warp : f32
    // expected-error @+1 {{it takes a value and then an identity for each result, so (f32, f32), got (f32, i32)}}
    %2 = tir.tvm_thread_allreduce %p, %x, %n {axes = ["threadIdx.x"]} : (i1, f32, i32) -> f32 {
    ^bb0(%a: f32, %b: f32):
      tir.yield %a : f32
    }
    // expected-error @+1 {{no enclosing loop is bound to "threadIdx.y"}}
    %3 = tir.tvm_thread_allreduce %p, %x, %x {axes = ["threadIdx.y"]} : (i1, f32, f32) -> f32 {
    ^bb0(%a: f32, %b: f32):
      tir.yield %a : f32
    }
    // expected-error @+1 {{its region must take (f32, f32), got f32}}
    %4 = tir.tvm_thread_allreduce %p, %x, %x {axes = ["threadIdx.x"]} : (i1, f32, f32) -> f32 {
    ^bb0(%a: f32):
      tir.yield %a : f32
    }
    // expected-error @+1 {{its regions must be pure, but memref.store writes}}
    %5 = tir.tvm_thread_allreduce %p, %x, %x {axes = ["threadIdx.x"]} : (i1, f32, f32) -> f32 {
    ^bb0(%a: f32, %b: f32):
      memref.store %a, %out[] : memref<f32>
      tir.yield %a : f32
    }
  }
  func.return
}

func.func @properties(%p: i1, %x: f32) {
  %c0 = tir.constant 0 : index
  %c64 = tir.constant 64 : index
  tir.for "threadIdx.x" %t = %c0 to %c64 {
    // expected-error @+1 {{must be one of "warp", "shared", "global", got "block"}}
    tir.tvm_storage_sync {scope = "block"}
    // expected-error @+1 {{must be a list of distinct threadIdx axes, got ["threadIdx.x", "threadIdx.x"]}}
    %0 = tir.tvm_thread_allreduce %p, %x, %x {axes = ["threadIdx.x", "threadIdx.x"]} : (i1, f32, f32) -> f32 {
    ^bb0(%a: f32, %b: f32):
      tir.yield %a : f32
    }
  }
  func.return
}
