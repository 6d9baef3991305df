// RUN: tir-opt %s --verify-diagnostics

func.func @extents(%n: index, %x: tensor<4xf32>, %v: f32) {
  // expected-error @+1 {{tensor<?x?xf32> needs 2 extents}}
  %0 = tir.tensor_empty %n : (index) -> tensor<?x?xf32>
  // expected-error @+1 {{the extent of axis 0 must be the constant 4}}
  %1 = tir.tensor_empty %n : (index) -> tensor<4xf32>
  // expected-error @+1 {{must be a ranked tensor of bools, ints or floats, got memref<?xf32>}}
  %2 = tir.tensor_empty %n : (index) -> memref<?xf32>
  // expected-error @+1 {{the axis must be a constant below 1}}
  %3 = tir.tensor_dim %x, %n : (tensor<4xf32>, index) -> index
  // expected-error @+1 {{tensor<4xf32> and tensor<?xi32> hold different types}}
  %4 = tir.tensor_reshape %x, %n : (tensor<4xf32>, index) -> tensor<?xi32>
  // expected-error @+1 {{tensor<4xf32> and tensor<?xf32> have different shapes}}
  %5 = tir.tensor_store %v, %x, %n : (f32, tensor<4xf32>, index) -> tensor<?xf32>
  func.return
}

func.func @constants() {
  // expected-error @+1 {{must be a dense tensor, got 1 : i32}}
  %0 = tir.tensor_constant {value = 1 : i32} : tensor<i32>
  // expected-error @+1 {{the value is tensor<2xi32> but the result is tensor<3xi32>}}
  %1 = tir.tensor_constant {value = dense<1> : tensor<2xi32>} : tensor<3xi32>
  func.return
}

func.func @pastes(%n: index, %x: tensor<4xf32>, %part: tensor<f32>) {
  // expected-error @+1 {{the part must have 1 axes}}
  %0 = tir.tensor_paste %part, %x, %n, %n : (tensor<f32>, tensor<4xf32>, index, index) -> tensor<4xf32>
  // expected-error @+1 {{it needs 1 offsets and as many steps}}
  %1 = tir.tensor_paste %x, %x, %n : (tensor<4xf32>, tensor<4xf32>, index) -> tensor<4xf32>
  func.return
}

func.func @impure(%n: index, %m: memref<?xindex>) {
  // expected-error @+1 {{its regions must be pure, but memref.store writes}}
  %0 = tir.compute (%i in %n) -> tensor<?xindex> {
    memref.store %i, %m[%i] : memref<?xindex>
    tir.yield %i : index
  }
  func.return
}

func.func @lanes(%x: tensor<f32>) {
  // expected-error @+1 {{tensor<f32> has no axis for the lanes to lie along}}
  %0 = tir.tensor_load %x : (tensor<f32>) -> vector<2xf32>
  func.return
}
