// A program on tensors shrinks to the op that matters, with parameters for its operands.

// RUN: tir-reduce %s --test grep --test-arg 'tir.tensor_past[e] %%' -o %t && filecheck %s < %t
// RUN: tir-opt %t --bufferize
// CHECK: func.func
// CHECK-NOT: {{compute|scf.for|tensor_store}}
// CHECK: tir.tensor_paste
// CHECK-NOT: {{compute|scf.for|tensor_store}}

func.func @f(%x: tensor<?xi32>, %n: index, %v: i32) -> tensor<?xi32> {
  %c0 = tir.constant 0 : index
  %c1 = tir.constant 1 : index
  %c2 = tir.constant 2 : index
  %first = tir.tensor_store %v, %x, %c0 : (i32, tensor<?xi32>, index) -> tensor<?xi32>
  %r = scf.for %k = %c0 to %n step %c2 iter_args(%t = %first) -> (tensor<?xi32>) {
    %tile = tir.compute (%i in %c2) -> tensor<2xi32> {
      %e = tir.tensor_load %t, %i : (tensor<?xi32>, index) -> i32
      tir.yield %e : i32
    }
    %u = tir.tensor_paste %tile, %t, %k, %c1 : (tensor<2xi32>, tensor<?xi32>, index, index) -> tensor<?xi32>
    scf.yield %u : tensor<?xi32>
  }
  func.return %r : tensor<?xi32>
}

// A function that has callers keeps its parameters, so a constant stands in for a tensor.
// RUN: tir-reduce %s --test grep --test-arg=-zP --test-arg '(?s)tensor_reshap[e] %%.*func.cal[l] @' | filecheck %s --check-prefix=CALLED
// CALLED: %[[ZEROS:.*]] = tir.tensor_constant {value = dense<0>
// CALLED: tir.tensor_reshape %[[ZEROS]]
func.func private @callee(%v: i32) -> tensor<1x2xi32> {
  %c1 = tir.constant 1 : index
  %c2 = tir.constant 2 : index
  %pair = tir.compute (%i in %c2) -> tensor<2xi32> {
    tir.yield %v : i32
  }
  %row = tir.tensor_reshape %pair, %c1, %c2 : (tensor<2xi32>, index, index) -> tensor<1x2xi32>
  func.return %row : tensor<1x2xi32>
}
func.func @caller(%v: i32) -> tensor<1x2xi32> {
  %row = func.call @callee(%v) : (i32) -> tensor<1x2xi32>
  func.return %row : tensor<1x2xi32>
}
