// RUN: tir-opt %s --bufferize -o %t && filecheck %s < %t
// There are no allocations but those that are checked below.
// RUN: grep -c memref.alloc %t | grep -x 18
// RUN: grep '^// EXPECT' %s >> %t && tir-run %t --expect --interpret
// RUN: tir-run %s --expect --interpret

!t = tensor<?xi32>
!m = memref<?xi32>


// CHECK: "memref.global"() <{sym_name = "[[TABLE:[a-z.0-9]+]]"{{.*}} constant}>

// An axis of extent 1 has no loop, and a small tensor lies on the stack.
// CHECK-LABEL: @nest(
// CHECK: %table = memref.get_global @[[TABLE]]
// CHECK: %t = memref.alloca() {tir.uninitialized
// CHECK: tir.for %j =
// CHECK-NEXT: %v = memref.load %table[%i, %j] {tir.checked}
// CHECK-NEXT: memref.store %v, %t[%i, %j] {tir.checked}
// CHECK: memref.load %t[%k, %k] {tir.buffer_name = "t"}
func.func @nest(%k: index) -> i32 {
  %c1 = tir.constant 1 : index
  %c2 = tir.constant 2 : index
  %table = tir.tensor_constant {value = dense<[[4, 5]]> : tensor<1x2xi32>} : tensor<1x2xi32>
  %t = tir.compute (%i in %c1, %j in %c2) -> tensor<1x2xi32> {
    %v = tir.tensor_load %table, %i, %j {tir.checked} : (tensor<1x2xi32>, index, index) -> i32
    tir.yield %v : i32
  }
  %r = tir.tensor_load %t, %k, %k : (tensor<1x2xi32>, index, index) -> i32
  func.return %r : i32
}
// EXPECT: @nest(0) == 4
// EXPECT: @nest(1) raises IndexError: axis 0 of %t

// The first compute may not write the argument, and the third reads its operand backwards.
// CHECK-LABEL: @chain(
// CHECK: %a = memref.alloc(%n)
// CHECK: memref.store {{.*}}, %a[
// CHECK: memref.store {{.*}}, %a[
// CHECK: %c = memref.alloc(%n)
// CHECK: memref.store %v, %c[
// CHECK: return %c
func.func @chain(%x: !t, %v: i32) -> !t {
  %c0 = tir.constant 0 : index
  %c1 = tir.constant 1 : index
  %n = tir.tensor_dim %x, %c0 : (!t, index) -> index
  %last = tir.sub %n, %c1 : index
  %a = tir.compute (%i in %n) -> !t {
    %e = tir.tensor_load %x, %i : (!t, index) -> i32
    tir.yield %e : i32
  }
  %b = tir.compute (%i in %n) -> !t {
    %e = tir.tensor_load %a, %i : (!t, index) -> i32
    %square = tir.mul %e, %e : i32
    tir.yield %square : i32
  }
  %c = tir.compute (%i in %n) -> !t {
    %j = tir.sub %last, %i : index
    %e = tir.tensor_load %b, %j : (!t, index) -> i32
    tir.yield %e : i32
  }
  %d = tir.tensor_store %v, %c, %c0 : (i32, !t, index) -> !t
  func.return %d : !t
}
// EXPECT: @chain([1, 2, 3], 7) == [7, 4, 1]

// CHECK-LABEL: @there_and_back(
// CHECK: %t = memref.alloc()
// CHECK: %[[VIEW:.*]] = memref.reinterpret_cast %t {{.*}} to memref<2x2xi32>
// CHECK: memref.store %v, %[[VIEW]][
// CHECK: return %t
func.func @there_and_back(%v: i32) -> tensor<4xi32> {
  %c1 = tir.constant 1 : index
  %c2 = tir.constant 2 : index
  %c4 = tir.constant 4 : index
  %t = tir.tensor_empty %c4 : (index) -> tensor<4xi32>
  %square = tir.tensor_reshape %t, %c2, %c2 : (tensor<4xi32>, index, index) -> tensor<2x2xi32>
  %set = tir.tensor_store %v, %square, %c1, %c1 : (i32, tensor<2x2xi32>, index, index) -> tensor<2x2xi32>
  %flat = tir.tensor_reshape %set, %c4 : (tensor<2x2xi32>, index) -> tensor<4xi32>
  func.return %flat : tensor<4xi32>
}
// EXPECT: @there_and_back(7) == [0, 0, 0, 7]

// The argument is copied once. The branch, the call and the loop then all work on that copy.
// CHECK-LABEL: @set(
// CHECK-NEXT: memref.store %v, %t[%i]
func.func private @set(%t: !t, %i: index, %v: i32) -> !t {
  %u = tir.tensor_store %v, %t, %i : (i32, !t, index) -> !t
  func.return %u : !t
}
// CHECK-LABEL: @set_some(
// CHECK: %[[COPY:.*]] = memref.alloc(
// CHECK: tir.for %i = %c0 to %n
// CHECK: scf.if %is_odd {
// CHECK-NEXT: func.call @set(%[[COPY]], %i, %v)
// CHECK: return %[[COPY]]
func.func @set_some(%x: !t, %n: index, %v: i32) -> !t {
  %c0 = tir.constant 0 : index
  %c1 = tir.constant 1 : index
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%t = %x) -> (!t) {
    %bit = tir.bitwise_and %i, %c1 : index
    %is_odd = tir.ne %bit, %c0 : index
    %next = scf.if %is_odd -> (!t) {
      %u = func.call @set(%t, %i, %v) : (!t, index, i32) -> !t
      scf.yield %u : !t
    } else {
      scf.yield %t : !t
    }
    scf.yield %next : !t
  }
  func.return %r : !t
}
// EXPECT: @set_some([1, 2, 3, 4], 4, 7) == [1, 7, 3, 7]

// A choice that is only read copies nothing, and its operand is updated in place once it is dead.
// CHECK-LABEL: @borrow(
// CHECK: memref.alloc(
func.func @borrow(%x: !t, %c: i1, %v: i32) -> (i32, !t) {
  %c0 = tir.constant 0 : index
  %c1 = tir.constant 1 : index
  %t = tir.tensor_store %v, %x, %c0 : (i32, !t, index) -> !t
  %either = tir.if_then_else %c -> !t {
    tir.yield %t : !t
  } else {
    tir.yield %x : !t
  }
  %e = tir.tensor_load %either, %c0 : (!t, index) -> i32
  %u = tir.tensor_store %e, %t, %c1 : (i32, !t, index) -> !t
  func.return %e, %u : i32, !t
}
// EXPECT: @borrow([1, 2], true, 7) == 7, [7, 7]
// EXPECT: @borrow([1, 2], false, 7) == 1, [7, 1]

// Here the choice is still needed, so the second store copies too.
// CHECK-LABEL: @pinned(
// CHECK: memref.alloc(
// CHECK: memref.alloc(
func.func @pinned(%x: !t, %c: i1, %v: i32) -> (i32, !t) {
  %c0 = tir.constant 0 : index
  %c1 = tir.constant 1 : index
  %t = tir.tensor_store %v, %x, %c0 : (i32, !t, index) -> !t
  %either = tir.if_then_else %c -> !t {
    tir.yield %t : !t
  } else {
    tir.yield %x : !t
  }
  %u = tir.tensor_store %v, %t, %c1 : (i32, !t, index) -> !t
  %e = tir.tensor_load %either, %c1 : (!t, index) -> i32
  func.return %e, %u : i32, !t
}
// EXPECT: @pinned([1, 2], true, 7) == 2, [7, 7]

// The first store waits for the second load.
// CHECK-LABEL: @swap(
// CHECK: memref.alloc(
// CHECK: %b = memref.load
// CHECK-NEXT: memref.store %a
// CHECK-NEXT: memref.store %b
func.func @swap(%x: !t, %i: index, %j: index, %v: i32) -> !t {
  %t = tir.tensor_store %v, %x, %i : (i32, !t, index) -> !t
  %a = tir.tensor_load %t, %i : (!t, index) -> i32
  %u = tir.tensor_store %a, %t, %j : (i32, !t, index) -> !t
  %b = tir.tensor_load %t, %j : (!t, index) -> i32
  %w = tir.tensor_store %b, %u, %i : (i32, !t, index) -> !t
  func.return %w : !t
}
// EXPECT: @swap([1, 2, 3], 0, 2, 7) == [3, 2, 7]

// Each tile is read and written with one index.
// CHECK-LABEL: @square_tiles(
// CHECK: %[[COPY:.*]] = memref.alloc(
// CHECK: scf.for %k =
// CHECK: %e = memref.load %[[COPY]][%[[AT:.*]]]
// CHECK: memref.store %square, %[[COPY]][%[[AT]]]
func.func @square_tiles(%x: !t, %n: index) -> !t {
  %c0 = tir.constant 0 : index
  %c1 = tir.constant 1 : index
  %c2 = tir.constant 2 : index
  %r = scf.for %k = %c0 to %n step %c2 iter_args(%t = %x) -> (!t) {
    %tile = tir.compute (%i in %c2) -> tensor<2xi32> {
      %at = tir.add %i, %k : index
      %e = tir.tensor_load %t, %at : (!t, index) -> i32
      %square = tir.mul %e, %e : i32
      tir.yield %square : i32
    }
    %u = tir.tensor_paste %tile, %t, %k, %c1 : (tensor<2xi32>, !t, index, index) -> !t
    scf.yield %u : !t
  }
  func.return %r : !t
}
// EXPECT: @square_tiles([1, 2, 3, 4, 5], 4) == [1, 4, 9, 16, 5]

// Each tile gets a buffer of its own, which is cheaper than a second copy of the whole.
// CHECK-LABEL: @swap_tiles(
// CHECK: memref.alloc(
// CHECK: %front = memref.alloca()
// CHECK: %back = memref.alloca()
func.func @swap_tiles(%x: !t, %v: i32) -> !t {
  %c0 = tir.constant 0 : index
  %c1 = tir.constant 1 : index
  %c2 = tir.constant 2 : index
  %t = tir.tensor_store %v, %x, %c0 : (i32, !t, index) -> !t
  %front = tir.compute (%i in %c2) -> tensor<2xi32> {
    %e = tir.tensor_load %t, %i : (!t, index) -> i32
    tir.yield %e : i32
  }
  %back = tir.compute (%i in %c2) -> tensor<2xi32> {
    %at = tir.add %i, %c2 : index
    %e = tir.tensor_load %t, %at : (!t, index) -> i32
    tir.yield %e : i32
  }
  %u = tir.tensor_paste %front, %t, %c2, %c1 : (tensor<2xi32>, !t, index, index) -> !t
  %w = tir.tensor_paste %back, %u, %c0, %c1 : (tensor<2xi32>, !t, index, index) -> !t
  func.return %w : !t
}
// EXPECT: @swap_tiles([1, 2, 3, 4], 7) == [3, 4, 7, 2]

// Only the tensor with a gap in it is cleared.
// CHECK-LABEL: @twice(
// CHECK: %full = memref.alloc(%total) {tir.uninitialized
// CHECK: %gapped = memref.alloc(%total) :
func.func @twice(%x: !t) -> (!t, !t) {
  %c0 = tir.constant 0 : index
  %c1 = tir.constant 1 : index
  %n = tir.tensor_dim %x, %c0 : (!t, index) -> index
  %total = tir.add %n, %n : index
  %full = tir.tensor_empty %total : (index) -> !t
  %a = tir.tensor_paste %x, %full, %n, %c1 : (!t, !t, index, index) -> !t
  %b = tir.tensor_paste %x, %a, %c0, %c1 : (!t, !t, index, index) -> !t
  %gapped = tir.tensor_empty %total : (index) -> !t
  %c = tir.tensor_paste %x, %gapped, %n, %c1 : (!t, !t, index, index) -> !t
  %d = tir.tensor_paste %x, %c, %c1, %c1 : (!t, !t, index, index) -> !t
  func.return %b, %d : !t, !t
}
// EXPECT: @twice([1, 2]) == [1, 2, 1, 2], [0, 1, 2, 2]

// CHECK-LABEL: @fill_in_tiles(
// CHECK: memref.alloc(%n) {tir.uninitialized
func.func @fill_in_tiles(%n: index, %v: i32) -> !t {
  %c0 = tir.constant 0 : index
  %c1 = tir.constant 1 : index
  %c2 = tir.constant 2 : index
  %empty = tir.tensor_empty %n : (index) -> !t
  %r = scf.for %k = %c0 to %n step %c2 iter_args(%t = %empty) -> (!t) {
    %left = tir.sub %n, %k : index
    %size = tir.min %left, %c2 : index
    %tile = tir.compute (%i in %size) -> !t {
      tir.yield %v : i32
    }
    %u = tir.tensor_paste %tile, %t, %k, %c1 : (!t, !t, index, index) -> !t
    scf.yield %u : !t
  }
  func.return %r : !t
}
// EXPECT: @fill_in_tiles(3, 7) == [7, 7, 7]

// One allocation serves as each memref and each tensor in turn.
// CHECK-LABEL: @adopt(
// CHECK-NEXT: %c0 =
// CHECK-NEXT: %m = memref.alloc(%n)
// CHECK-NOT: memref.dealloc
// CHECK: return %m
func.func @adopt(%n: index, %v: i32) -> !t {
  %c0 = tir.constant 0 : index
  %m = memref.alloc(%n) : !m
  %t = tir.to_tensor %m : (!m) -> !t
  memref.dealloc %m : !m
  %again = tir.to_buffer %t : (!t) -> !m
  memref.store %v, %again[%c0] : !m
  %r = tir.to_tensor %again : (!m) -> !t
  func.return %r : !t
}
// EXPECT: @adopt(2, 7) == [7, 0]

// CHECK-LABEL: @only_read(
// CHECK: memref.load %in[
// CHECK: memref.load %x[
func.func @only_read(%in: !m, %x: !t, %i: index) {
  %t = tir.to_tensor %in : (!m) -> !t
  %m = tir.to_buffer %x : (!t) -> !m
  %a = tir.tensor_load %t, %i : (!t, index) -> i32
  %b = memref.load %m[%i] : !m
  %sum = tir.add %a, %b : i32
  memref.store %sum, %in[%i] : !m
  func.return
}
// EXPECT: @only_read([1, 2], [10, 20], 1) writes [1, 22]

// The store may change the tensor's memref, so that is copied if the two overlap.
// CHECK-LABEL: @copy_first(
// CHECK: scf.if
// CHECK-NEXT: scf.yield %in
// CHECK: memref.alloc(
func.func private @copy_first(%in: !m, %out: !m, %v: i32) -> i32 {
  %c0 = tir.constant 0 : index
  %t = tir.to_tensor %in : (!m) -> !t
  memref.store %v, %out[%c0] : !m
  %e = tir.tensor_load %t, %c0 : (!t, index) -> i32
  func.return %e : i32
}
func.func @apart_and_not(%a: !m, %b: !m, %v: i32) -> (i32, i32) {
  %apart = func.call @copy_first(%a, %b, %v) : (!m, !m, i32) -> i32
  %same = func.call @copy_first(%a, %a, %v) : (!m, !m, i32) -> i32
  func.return %apart, %same : i32, i32
}
// EXPECT: @apart_and_not([1], [2], 7) == 1, 1 writes [7], [7]
