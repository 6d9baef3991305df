// RUN: tir-opt %s --prepare-launches --place-buffers --outline-launches | filecheck %s
// RUN: tir-opt %s --prepare-launches --place-buffers --outline-launches --lower-device-ops | filecheck %s --check-prefix=CALLS

// The host launches nothing for an empty grid.
// CHECK-LABEL: func.func @fill.rows
// CHECK: scf.if
// CHECK: "on a GPU the extent of blockIdx.y may be at most 65535, got {}"
// CHECK: tir.launch_kernel "fillkrows_kernel" %{{.*}}, %n, %{{.*}}, %x, %root
// CHECK-NOT: tir.for

// A memref becomes two words here, its address and its dynamic extent, and the float a third.
// CALLS: tir.string "fillkrows_kernel"
// CALLS: tir.tvm_call_packed "xdsl_tir.device.launch"({{.*}} : (!tir.string, index, index, index, index, index, index, index) -> ()
func.func @fill.rows(%x: memref<?x8xf32>, %v: f32) {
  %c0 = tir.constant 0 : index
  %c8 = tir.constant 8 : index
  %n = memref.dim %x, %c0 : memref<?x8xf32>
  %root = tir.sqrt %v : f32
  tir.for "blockIdx.y" %i = %c0 to %n {
    tir.for "threadIdx.x" %j = %c0 to %c8 {
      %twice = func.call @twice(%root) : (f32) -> f32
      memref.store %twice, %x[%i, %j] : memref<?x8xf32>
    }
  }
  func.return
}

// CHECK-NOT: @twice
func.func private @twice(%x: f32) -> f32 {
  %y = tir.add %x, %x : f32
  func.return %y : f32
}

// A buffer that a launch uses is allocated on the GPU, and the host reads a copy of its element.
// CHECK-LABEL: func.func @scratch
// CHECK: %device = tir.device_alloc
// CHECK: %host = memref.alloc()
// CHECK: tir.launch_kernel "scratch_kernel"
// CHECK: tir.device_copy %{{.*}}, %{{.*}}, %device, %c0 {to = "host"}
// CHECK: memref.load
// CHECK-NEXT: memref.store %{{.*}}, %host

// CALLS-LABEL: func.func @scratch
// CALLS: tir.tvm_call_packed "xdsl_tir.device.allocate"
// CALLS-NEXT: tir.decl_buffer {{.*}}tir.freed_by = "xdsl_tir.device.free"
// CALLS: tir.tvm_call_packed "xdsl_tir.device.launch"
// CALLS: tir.tvm_call_packed "xdsl_tir.device.read"
func.func @scratch() {
  %c0 = tir.constant 0 : index
  %c4 = tir.constant 4 : index
  %device = memref.alloc() : memref<4xindex>
  %host = memref.alloc() : memref<4xindex>
  %shared = memref.alloc() : memref<4xindex, "shared">
  tir.for "threadIdx.x" %t = %c0 to %c4 {
    memref.store %t, %shared[%t] : memref<4xindex, "shared">
    memref.store %t, %device[%t] : memref<4xindex>
  }
  %x = memref.load %device[%c0] : memref<4xindex>
  memref.store %x, %host[%c0] : memref<4xindex>
  func.return
}

// Constants and extents are computed again in a kernel. Float arithmetic stays where it was.
// CHECK-LABEL: builtin.module @tir.device
// CHECK-SAME: threads = array<i32: 8, 1, 1>, words = ["address", "int64", "float32"]
// CHECK: func.func private @twice
// CHECK: func.func @fillkrows_kernel(%x: memref<?x8xf32>, %root: f32) attributes {tir.kernel = array<i32: 8, 1, 1>}
// CHECK: memref.dim %x
// CHECK: tir.for "blockIdx.y"

// A launch of threads alone gets one block, which holds its shared buffer.
// CHECK-LABEL: func.func @scratch_kernel
// CHECK: tir.for "blockIdx.x"
// CHECK-NEXT: memref.alloc() : memref<4xindex, "shared">
// CHECK-NEXT: tir.for "threadIdx.x"
