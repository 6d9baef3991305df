// RUN: tir-opt %s --verify-diagnostics

func.func @host(%n: index, %x: memref<?xf32>, %y: memref<4xi32>, %z: memref<4xf32, strided<[2]>>) {
  // expected-error @+1 {{memref<?xf32> needs 1 size, got 0}}
  %b = tir.device_alloc : () -> memref<?xf32>
  // expected-error @+1 {{it cannot convert, so memref<4xi32> and memref<?xf32> must have the same element type}}
  tir.device_copy %n, %y, %x, %n {to = "host"} : index, memref<4xi32>, memref<?xf32>, index
  // expected-error @+1 {{the host's buffer cannot have a layout, got memref<4xf32, strided<[2]>>}}
  tir.device_copy %n, %z, %x, %n {to = "device"} : index, memref<4xf32, strided<[2]>>, memref<?xf32>, index
  // expected-error @+1 {{memref<?xf32> needs an index for each of its 1 axes, got 0}}
  tir.device_copy %n, %x, %x {to = "host"} : index, memref<?xf32>, memref<?xf32>
  // expected-error @+1 {{the module @tir.device has no kernel "helper"}}
  tir.launch_kernel "helper" %n, %n, %n, %n : index, index, index, index
  // expected-error @+1 {{the kernel takes memref<?xf32>, got memref<4xi32>}}
  tir.launch_kernel "fill" %n, %n, %n, %n, %y : index, index, index, index, memref<4xi32>
  %v = tir.constant dense<1> : vector<2xi32>
  // expected-error @+1 {{a scalar, a handle or a memref}}
  tir.launch_kernel "fill" %n, %n, %n, %n, %v : index, index, index, index, vector<2xi32>
  func.return
}

builtin.module @tir.device {
  func.func @fill(%x: memref<?xf32>) attributes {tir.kernel = array<i32: 32, 1, 1>} {
    func.return
  }
  func.func private @helper() {
    func.return
  }
}
