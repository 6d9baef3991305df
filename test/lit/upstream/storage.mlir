// The ops of memref that concern memory itself, where MLIR's runner cannot show what they do.
// RUN: tir-opt %s --normalize-to-core | filecheck %s
// RUN: tir-run %s --expect

!spread = memref<2x?xi32, strided<[?, 2], offset: ?>>
func.func @with_layout(%n: index, %offset: index, %stride: index) -> memref<2x?xi32> {
  %m = memref.alloc(%n)[%offset, %stride] : !spread
  %one = arith.constant 1 : i32
  affine.store %one, %m[0, 1] : !spread
  %copy = memref.alloc(%n) : memref<2x?xi32>
  memref.copy %m, %copy : !spread to memref<2x?xi32>
  memref.dealloc %m : !spread
  return %copy : memref<2x?xi32>
}
// EXPECT: @with_layout(2, 3, 1) == [[0, 1], [0, 0]]
// With the stride 2, element [1, 0] is element [0, 1].
// EXPECT: @with_layout(2, 0, 2) == [[0, 1], [1, 0]]
// EXPECT: @with_layout(2, 5, -5) == [[0, 1], [0, 0]]
// EXPECT: @with_layout(2, 4, -5) raises ValueError
// EXPECT: @with_layout(2, 0, 0x4000000000000000) raises ValueError

#map = affine_map<(i, j)[m, n] -> ((i + 1) * (m + n) + 3 * j)>
func.func @with_map(%m: index, %n: index) -> (index, index, index) {
  %buffer = memref.alloca()[%m, %n] : memref<2x2xi8, #map>
  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %buffer : memref<2x2xi8, #map> -> memref<i8>, index, index, index, index, index
  return %offset, %strides#0, %strides#1 : index, index, index
}
// EXPECT: @with_map(4, 6) == 10, 10, 3

func.func @grown(%n: index) -> memref<?xi32> {
  %m = memref.alloc() : memref<2xi32>
  %seven = arith.constant 7 : i32
  affine.store %seven, %m[0] : memref<2xi32>
  %new = memref.realloc %m(%n) : memref<2xi32> to memref<?xi32>
  return %new : memref<?xi32>
}
// EXPECT: @grown(4) == [7, 0, 0, 0]
// EXPECT: @grown(1) == [7]
// EXPECT: @grown(-1) raises ValueError

func.func @reshaped(%m: memref<?xi32>, %shape: memref<2xi32>) -> i32 {
  %matrix = memref.reshape %m(%shape) : (memref<?xi32>, memref<2xi32>) -> memref<?x2xi32>
  %x = affine.load %matrix[1, 0] : memref<?x2xi32>
  return %x : i32
}
// EXPECT: @reshaped([1, 2, 3, 4], [2, 2]) == 3
// EXPECT: @reshaped([1, 2, 3, 4], [3, 2]) raises ValueError
// EXPECT: @reshaped([1, 2, 3, 4], [4, 1]) raises ValueError

func.func @viewed(%shift: index, %n: index) -> memref<?xi16> {
  %bytes = memref.alloc() : memref<6xi8>
  %one = arith.constant 1 : i8
  affine.store %one, %bytes[5] : memref<6xi8>
  %view = memref.view %bytes[%shift][%n] : memref<6xi8> to memref<?xi16>
  return %view : memref<?xi16>
}
// EXPECT: @viewed(2, 2) == [0, 256]
// EXPECT: @viewed(2, 3) raises IndexError
// EXPECT: @viewed(-2, 1) raises IndexError
// EXPECT: @viewed(1, 1) raises ValueError

func.func @distinct(%a: memref<1xi32>, %b: memref<1xi32>) {
  %from, %to = memref.distinct_objects %a, %b : memref<1xi32>, memref<1xi32>
  memref.copy %from, %to : memref<1xi32> to memref<1xi32>
  return
}
// EXPECT: @distinct([1], [2]) writes [1]

// The update keeps the loop around it off the threads.
// CHECK-LABEL: @count
// CHECK-NOT: parallel
func.func @count(%n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %m = memref.alloc() : memref<i32>
  scf.parallel (%i) = (%c0) to (%n) step (%c1) {
    %old = memref.generic_atomic_rmw %m[] : memref<i32> {
    ^update(%x: i32):
      %y = arith.addi %x, %one : i32
      memref.atomic_yield %y : i32
    }
  }
  %r = memref.load %m[] : memref<i32>
  return %r : i32
}
// EXPECT: @count(100) == 100
