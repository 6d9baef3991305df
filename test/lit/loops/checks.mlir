// RUN: tir-opt %s --hoist-invariants --remove-proved-checks | filecheck %s --check-prefix=PROVED
// RUN: tir-opt %s --hoist-invariants --insert-bounds-checks=indices=false | filecheck %s --check-prefix=MOVED
// RUN: tir-run %s --expect

// A counter that an extent bounds cannot overflow when 1 is added to it.
// PROVED-LABEL: @shifted
// PROVED-NOT: tir.assert
// PROVED: func.return
func.func @shifted(%y: memref<?xindex>) {
  %c0 = tir.constant 0 : index
  %c1 = tir.constant 1 : index
  %n = memref.dim %y, %c0 : memref<?xindex>
  tir.for %i = %c0 to %n {
    %fits = tir.add_fits %i, %c1 : index
    tir.assert %fits {kind = "OverflowError", message = "too large"} : i1
    %next = tir.add %i, %c1 : index
    memref.store %next, %y[%i] : memref<?xindex>
  }
  func.return
}

// A sum of i32s is safe if its start and its length are moderate, which is tested before the loop.
// PROVED-LABEL: @total
// PROVED: tir.assert
// MOVED-LABEL: @total
// MOVED: scf.if
// MOVED-NOT: tir.assert
// MOVED: } else {
// MOVED: tir.assert
func.func @total(%x: memref<?xi32>, %start: index) -> index {
  %c0 = tir.constant 0 : index
  %c1 = tir.constant 1 : index
  %n = memref.dim %x, %c0 : memref<?xi32>
  %total = scf.for %i = %c0 to %n step %c1 iter_args(%s = %start) -> (index) {
    %v = memref.load %x[%i] : memref<?xi32>
    %term = tir.cast %v : i32 to index
    %fits = tir.add_fits %s, %term : index
    tir.assert %fits {kind = "OverflowError", message = "too large"} : i1
    %next = tir.add %s, %term : index
    scf.yield %next : index
  }
  func.return %total : index
}
// EXPECT: @total([5, -7], 100) == 98
// EXPECT: @total([5, -7], 9223372036854775802) == 9223372036854775800
// EXPECT: @total([5, -7], 9223372036854775803) raises OverflowError: too large

// Nothing bounds a product that the loop carries, so its check stays.
// MOVED-LABEL: @power
// MOVED-NOT: scf.if
// MOVED: tir.assert
func.func @power(%base: index, %n: index) -> index {
  %c0 = tir.constant 0 : index
  %c1 = tir.constant 1 : index
  %power = scf.for %i = %c0 to %n step %c1 iter_args(%p = %c1) -> (index) {
    %fits = tir.mul_fits %p, %base : index
    tir.assert %fits, %p {kind = "OverflowError", message = "{} is too large", formats = ["%+d"]} : i1, index
    %next = tir.mul %p, %base : index
    scf.yield %next : index
  }
  func.return %power : index
}
// EXPECT: @power(2, 62) == 4611686018427387904
// EXPECT: @power(2, 63) raises OverflowError: +4611686018427387904 is too large

// A sum of bytes over a nest of short loops needs no test at all.
// PROVED-LABEL: @window
// PROVED-NOT: tir.assert
// PROVED: func.return
// MOVED-LABEL: @window
func.func @window(%x: memref<3x3xi8>) -> index {
  %c0 = tir.constant 0 : index
  %c1 = tir.constant 1 : index
  %c3 = tir.constant 3 : index
  %total = scf.for %i = %c0 to %c3 step %c1 iter_args(%r = %c0) -> (index) {
    %row = scf.for %j = %c0 to %c3 step %c1 iter_args(%s = %r) -> (index) {
      %v = memref.load %x[%i, %j] : memref<3x3xi8>
      %term = tir.cast %v : i8 to index
      %fits = tir.add_fits %s, %term : index
      tir.assert %fits {kind = "OverflowError", message = "too large"} : i1
      %next = tir.add %s, %term : index
      scf.yield %next : index
    }
    scf.yield %row : index
  }
  func.return %total : index
}
// EXPECT: @window([[1, 2, 3], [4, 5, 6], [127, 127, -128]]) == 147
