// RUN: tir-opt %s --hoist-loads -o %t && filecheck %s < %t
// RUN: grep '^// EXPECT' %s >> %t && tir-run %t --expect

// An index depends on the load. A loop of no iterations does not make it, and so cannot fail.
// CHECK-LABEL: @window
// CHECK: scf.if
// CHECK-NEXT: memref.load %starts
// CHECK: tir.reduce
// CHECK-NOT: %starts
// CHECK: func.return
func.func @window(%x: memref<4xi32>, %starts: memref<2xindex>, %k: index, %n: index) -> i32 {
  %c0 = tir.constant 0 : index
  %sum = tir.reduce sum (%i = %c0 to %n) -> i32 {
    %start = memref.load %starts[%k] : memref<2xindex>
    %at = tir.add %start, %i : index
    %v = memref.load %x[%at] : memref<4xi32>
    tir.yield %v : i32
  }
  func.return %sum : i32
}
// EXPECT: @window([1, 20, 300, 4000], [0, 1], 1, 2) == 320
// EXPECT: @window([1, 20, 300, 4000], [0, 1], 7, 0) == 0

// The stores start after the element that is loaded.
// CHECK-LABEL: @after
// CHECK: memref.load %x[%k]
// CHECK: tir.for
func.func @after(%x: memref<3xi32>, %k: index) -> i32 {
  %c1 = tir.constant 1 : index
  %c2 = tir.constant 2 : index
  %c3 = tir.constant 3 : index
  %next = tir.add %k, %c1 : index
  %is_inside = tir.lt %k, %c3 : index
  scf.if %is_inside {
    tir.for %i = %next to %c3 {
      %pivot = memref.load %x[%k] : memref<3xi32>
      %v = memref.load %x[%i] : memref<3xi32>
      %less = tir.sub %v, %pivot : i32
      memref.store %less, %x[%i] : memref<3xi32>
    }
  }
  %last = memref.load %x[%c2] : memref<3xi32>
  func.return %last : i32
}
// EXPECT: @after([1, 20, 300], 0) == 299

// The first iteration overwrites the element.
// CHECK-LABEL: @overwritten
// CHECK: tir.for
// CHECK-NEXT: memref.load %x[%c0]
func.func @overwritten(%x: memref<3xi32>) -> i32 {
  %c0 = tir.constant 0 : index
  %c2 = tir.constant 2 : index
  %c3 = tir.constant 3 : index
  tir.for %i = %c0 to %c3 {
    %pivot = memref.load %x[%c0] : memref<3xi32>
    %v = memref.load %x[%i] : memref<3xi32>
    %less = tir.sub %v, %pivot : i32
    memref.store %less, %x[%i] : memref<3xi32>
  }
  %last = memref.load %x[%c2] : memref<3xi32>
  func.return %last : i32
}
// EXPECT: @overwritten([1, 20, 300]) == 300

// A guard may be what keeps the load in bounds.
// CHECK-LABEL: @guarded
// CHECK: tir.reduce
// CHECK: memref.load %starts
func.func @guarded(%x: memref<4xi32>, %starts: memref<2xindex>, %k: index) -> i32 {
  %c0 = tir.constant 0 : index
  %c2 = tir.constant 2 : index
  %zero = tir.constant 0 : i32
  %sum = tir.reduce sum (%i = %c0 to %c2) -> i32 {
    %late = tir.gt %i, %k : index
    %term = tir.if_then_else %late -> i32 {
      %start = memref.load %starts[%k] : memref<2xindex>
      %v = memref.load %x[%start] : memref<4xi32>
      tir.yield %v : i32
    } else {
      tir.yield %zero : i32
    }
    tir.yield %term : i32
  }
  func.return %sum : i32
}
// EXPECT: @guarded([1, 20, 300, 4000], [3, 1], 7) == 0
