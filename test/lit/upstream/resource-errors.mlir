// RUN: tir-opt %s --split-input-file --verify-diagnostics

// expected-error @+1 {{resource w: tensor<2xi32> takes 8 bytes after the alignment, but it has 4}}
%w = arith.constant dense_resource<w> : tensor<2xi32>
{-# dialect_resources: {builtin: {w: "0x0400000001000000"}} #-}

// -----

// expected-error @+1 {{resource w is defined twice}}
{-# dialect_resources: {builtin: {w: "0x04000000", w: "0x04000000"}} #-}

// -----

// expected-error @+1 {{resource w must be a string of 0x and then hex digits}}
{-# dialect_resources: {builtin: {w: 4}} #-}

// -----

// expected-error @+1 {{resource w must start with 4 bytes that give its alignment}}
{-# dialect_resources: {builtin: {w: "0x0400"}} #-}
