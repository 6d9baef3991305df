// RUN: tir-opt %s --vectorize-searches=vector-bits=128 -o %t && filecheck %s < %t
// RUN: grep '^// EXPECT' %s >> %t && tir-run %t --expect

// Vectors find the winner, and one scalar iteration assigns it.
// CHECK-LABEL: @argmax
// CHECK: vector.load %x{{.*}} vector<8xf32>
// CHECK: tir.reduce min
// CHECK: memref.load %x
func.func @argmax(%x: memref<10xf32>, %floor: f32) -> index {
  %c0 = tir.constant 0 : index
  %c1 = tir.constant 1 : index
  %n = tir.constant 10 : index
  %none = tir.constant -1 : index
  %at, %best = scf.for %i = %c0 to %n step %c1 iter_args(%a = %none, %b = %floor) -> (index, f32) {
    %v = memref.load %x[%i] : memref<10xf32>
    %wins = tir.gt %v, %b : f32
    %next_at = tir.select %wins, %i, %a : index
    %next_best = tir.select %wins, %v, %b : f32
    scf.yield %next_at, %next_best : index, f32
  }
  func.return %at : index
}
// The first of equals wins, zeros are equal, and a NaN never wins.
// EXPECT: @argmax([1, 2, 3, 4, 5, 6, 7, 9, 9, 8], 0) == 7
// EXPECT: @argmax([-1, -2, -3, -0.0, -5, -6, -7, -9, 0.0, -8], -20) == 3
// EXPECT: @argmax([nan, 2, 3, 4, 5, 6, 7, 1, nan, 8], 0) == 9
// EXPECT: @argmax([1, 2, 3, 4, 5, 6, 7, 9, 9, 8], 9) == -1

// The best key is loaded again from its place.
// CHECK-LABEL: @last_argmin
// CHECK: vector.load %x{{.*}} vector<8xi32>
// CHECK: tir.reduce max
func.func @last_argmin(%x: memref<10xi32>) -> index {
  %c0 = tir.constant 0 : index
  %c1 = tir.constant 1 : index
  %n = tir.constant 10 : index
  %at = scf.for %i = %c0 to %n step %c1 iter_args(%a = %c0) -> (index) {
    %v = memref.load %x[%i] : memref<10xi32>
    %best = memref.load %x[%a] : memref<10xi32>
    %wins = tir.le %v, %best : i32
    %next = tir.select %wins, %i, %a : index
    scf.yield %next : index
  }
  func.return %at : index
}
// EXPECT: @last_argmin([5, 1, 3, 4, 5, 6, 1, 9, 9, 8]) == 6

// This counts the records, which takes every iteration that sets one.
// CHECK-LABEL: @records
// CHECK-NOT: vector
func.func @records(%x: memref<10xi32>) -> i32 {
  %c0 = tir.constant 0 : index
  %c1 = tir.constant 1 : index
  %n = tir.constant 10 : index
  %zero = tir.constant 0 : i32
  %one = tir.constant 1 : i32
  %count, %best = scf.for %i = %c0 to %n step %c1 iter_args(%k = %zero, %b = %zero) -> (i32, i32) {
    %v = memref.load %x[%i] : memref<10xi32>
    %wins = tir.gt %v, %b : i32
    %more = tir.add %k, %one : i32
    %next_count = tir.select %wins, %more, %k : i32
    %next_best = tir.select %wins, %v, %b : i32
    scf.yield %next_count, %next_best : i32, i32
  }
  func.return %count : i32
}
// EXPECT: @records([5, 1, 3, 4, 5, 6, 1, 9, 9, 8]) == 3
