// A helper need not be private to work in place. Only a call from outside copies its argument.
// RUN: tir-opt %s --normalize-to-core --raise-to-tir --bufferize | filecheck %s
// RUN: tir-run %s --expect

// CHECK-LABEL: func.func @bump(
// CHECK: memref.alloc
// CHECK-LABEL: func.func private @bump.body(
// CHECK-NOT: memref.alloc
func.func @bump(%t: tensor<?xindex>, %i: index) -> tensor<?xindex> {
  %v = tensor.extract %t[%i] : tensor<?xindex>
  %w = arith.addi %v, %i : index
  %u = tensor.insert %w into %t[%i] : tensor<?xindex>
  func.return %u : tensor<?xindex>
}
// EXPECT: @bump([5, 6], 1) == [5, 7]

// CHECK-LABEL: func.func @each(
// CHECK: memref.alloc
// CHECK-NOT: memref.alloc
// CHECK: func.call @bump.body
func.func @each(%x: tensor<?xindex>) -> tensor<?xindex> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %x, %c0 : tensor<?xindex>
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%t = %x) -> tensor<?xindex> {
    %u = func.call @bump(%t, %i) : (tensor<?xindex>, index) -> tensor<?xindex>
    scf.yield %u : tensor<?xindex>
  }
  func.return %r : tensor<?xindex>
}
// EXPECT: @each([5, 5, 5]) == [5, 6, 7]
