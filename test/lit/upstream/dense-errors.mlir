// RUN: tir-opt %s --verify-diagnostics

// expected-error @+1 {{a complex number is not a value of f32}}
%complex = arith.constant dense<(1.0, 2.0)> : tensor<2xf32>

// expected-error @+1 {{values of the shape [3] cannot fill tensor<2xi32>}}
%long = arith.constant dense<[1, 2, 3]> : tensor<2xi32>

// expected-error @+1 {{tensor<2xi32> needs 2 values, but has none}}
%empty = arith.constant dense<> : tensor<2xi32>

// expected-error @+1 {{tensor<100000000xi8> is past the limit of 67108864 elements}}
memref.global @huge : memref<100000000xi8> = dense<0>

// expected-error @+1 {{a dense attribute must have a static shape, got tensor<?xi32>}}
%dynamic = arith.constant dense<1> : tensor<?xi32>

// expected-error @+1 {{the type of a dense attribute must be a tensor, vector or memref of numbers, got i32}}
%scalar = arith.constant dense<1> : i32
