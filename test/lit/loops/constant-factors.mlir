// A factor that is a constant global is packed while compiling.
// RUN: tir-opt %s --tile-contractions=vector-bits=128 -o %t && filecheck %s < %t
// RUN: grep '^// EXPECT' %s >> %t && tir-run %t --expect

// A global goes once nothing reads it. Five columns are padded to a panel of eight.
// CHECK: builtin.module {
// CHECK-NEXT: first.packed{{.*}}memref<32xf32>
// CHECK-SAME: dense<[1.000000e+00, 5.000000e+00, 9.000000e+00, 1.300000e+01, 1.700000e+01,
// CHECK-SAME: 0.000000e+00, 0.000000e+00, 0.000000e+00, 2.000000e+00, 6.000000e+00,
// CHECK-NEXT: shared{{.*}}memref<5x4xf32>
// CHECK-NEXT: shared.packed{{.*}}memref<32xf32>
// CHECK-NEXT: variable
// CHECK-COUNT-2: groups.packed
// CHECK-NEXT: func.func
memref.global "private" constant @first : memref<5x4xf32> = dense<[[1.0, 2.0, 3.0, 4.0], [5.0, 6.0, 7.0, 8.0], [9.0, 10.0, 11.0, 12.0], [13.0, 14.0, 15.0, 16.0], [17.0, 18.0, 19.0, 20.0]]>
memref.global "private" constant @shared : memref<5x4xf32> = dense<2.0>
memref.global "private" @variable : memref<5x4xf32> = dense<3.0>
memref.global "private" constant @groups : memref<3x4x4xf32> = dense<2.0>

// The packed copy takes the parameter's place.
// CHECK-SAME: @layer(%y: memref<64x5xf32>, %{{.*}}: memref<32xf32>)
// CHECK: tir.prefetch
// CHECK: tir.mul {{.*}} : vector<8xf32>
// CHECK-NOT: tir.reduce
func.func private @layer(%w: memref<5x4xf32>, %y: memref<64x5xf32>) attributes {tir.disjoint} {
  %c0 = tir.constant 0 : index
  %c4 = tir.constant 4 : index
  %c5 = tir.constant 5 : index
  %c64 = tir.constant 64 : index
  tir.for %i = %c0 to %c64 {
    tir.for %j = %c0 to %c5 {
      %s = tir.reduce sum (%k = %c0 to %c4) -> f32 {
        %n = tir.add %i, %k : index
        %a = tir.cast %n : index to f32
        %b = memref.load %w[%j, %k] : memref<5x4xf32>
        %term = tir.mul %a, %b : f32
        tir.yield %term : f32
      }
      memref.store %s, %y[%i, %j] : memref<64x5xf32>
    }
  }
  func.return
}

// CHECK-LABEL: @two_layers(
// CHECK: memref.get_global @first.packed
// CHECK: memref.get_global @shared.packed
func.func @two_layers(%i: index, %j: index) -> (f32, f32, f32) {
  %y = memref.alloc() : memref<64x5xf32>
  %first = memref.get_global @first : memref<5x4xf32>
  %shared = memref.get_global @shared : memref<5x4xf32>
  func.call @layer(%first, %y) : (memref<5x4xf32>, memref<64x5xf32>) -> ()
  %a = memref.load %y[%i, %j] : memref<64x5xf32>
  func.call @layer(%shared, %y) : (memref<5x4xf32>, memref<64x5xf32>) -> ()
  %b = memref.load %y[%i, %j] : memref<64x5xf32>
  %c = memref.load %shared[%j, %j] : memref<5x4xf32>
  func.return %a, %b, %c : f32, f32, f32
}
// EXPECT: @two_layers(0, 0) == (20.0, 12.0, 2.0)
// EXPECT: @two_layers(63, 3) == (3746.0, 516.0, 2.0)

// One call passes a global that may change, so nothing is packed.
// CHECK-LABEL: @mixed(%w: memref<5x4xf32>, %y: memref<64x5xf32>)
// CHECK-NOT: tir.prefetch
// CHECK-NOT: .packed
func.func private @mixed(%w: memref<5x4xf32>, %y: memref<64x5xf32>) attributes {tir.disjoint} {
  %c0 = tir.constant 0 : index
  %c4 = tir.constant 4 : index
  %c5 = tir.constant 5 : index
  %c64 = tir.constant 64 : index
  tir.for %i = %c0 to %c64 {
    tir.for %j = %c0 to %c5 {
      %s = tir.reduce sum (%k = %c0 to %c4) -> f32 {
        %a = tir.cast %i : index to f32
        %b = memref.load %w[%j, %k] : memref<5x4xf32>
        %term = tir.mul %a, %b : f32
        tir.yield %term : f32
      }
      memref.store %s, %y[%i, %j] : memref<64x5xf32>
    }
  }
  func.return
}

func.func @changing(%x: f32) -> f32 {
  %c1 = tir.constant 1 : index
  %y = memref.alloc() : memref<64x5xf32>
  %shared = memref.get_global @shared : memref<5x4xf32>
  %variable = memref.get_global @variable : memref<5x4xf32>
  memref.store %x, %variable[%c1, %c1] : memref<5x4xf32>
  func.call @mixed(%shared, %y) : (memref<5x4xf32>, memref<64x5xf32>) -> ()
  func.call @mixed(%variable, %y) : (memref<5x4xf32>, memref<64x5xf32>) -> ()
  %r = memref.load %y[%c1, %c1] : memref<64x5xf32>
  func.return %r : f32
}
// EXPECT: @changing(7.0) == 16.0

// Three groups of four columns take turns on each strip of rows, whose loop has 8 iterations.
// CHECK-LABEL: @grouped(
// CHECK-DAG: %[[STRIPS:.*]] = tir.constant 8 : index
// CHECK-DAG: %[[GROUPS:.*]] = tir.constant 3 : index
// CHECK: tir.for {{.*}} to %[[STRIPS]] {
// CHECK: tir.for {{.*}} to %[[GROUPS]] {
// CHECK: tir.mul {{.*}} : vector<4xf32>
func.func @grouped(%x: memref<64x3x4xf32>, %y: memref<64x3x4xf32>) attributes {tir.disjoint} {
  %c0 = tir.constant 0 : index
  %c3 = tir.constant 3 : index
  %c4 = tir.constant 4 : index
  %c64 = tir.constant 64 : index
  %w = memref.get_global @groups : memref<3x4x4xf32>
  tir.for %i = %c0 to %c64 {
    tir.for %g = %c0 to %c3 {
      tir.for %j = %c0 to %c4 {
        %s = tir.reduce sum (%k = %c0 to %c4) -> f32 {
          %a = memref.load %x[%i, %g, %k] : memref<64x3x4xf32>
          %b = memref.load %w[%g, %j, %k] : memref<3x4x4xf32>
          %term = tir.mul %a, %b : f32
          tir.yield %term : f32
        }
        memref.store %s, %y[%i, %g, %j] : memref<64x3x4xf32>
      }
    }
  }
  func.return
}

// The rows of %x are evenly spaced, so only those of %y are found by dividing. As k is one block,
// no tile adds to earlier sums.
// CHECK-LABEL: @even_rows(
// CHECK: memref.reinterpret_cast %x
// CHECK-NOT: tir.floordiv
// CHECK: tir.for unrolled
// CHECK-NOT: scf.if {{.*}} -> (vector
func.func @even_rows(%x: memref<12x7x4xf32>, %y: memref<12x7x4xf32>) attributes {tir.disjoint} {
  %c0 = tir.constant 0 : index
  %c4 = tir.constant 4 : index
  %c7 = tir.constant 7 : index
  %c12 = tir.constant 12 : index
  %w = memref.get_global @groups : memref<3x4x4xf32>
  tir.for %h = %c0 to %c12 {
    tir.for %i = %c0 to %c7 {
      tir.for %j = %c0 to %c4 {
        %s = tir.reduce sum (%k = %c0 to %c4) -> f32 {
          %a = memref.load %x[%h, %i, %k] : memref<12x7x4xf32>
          %b = memref.load %w[%c0, %j, %k] : memref<3x4x4xf32>
          %term = tir.mul %a, %b : f32
          tir.yield %term : f32
        }
        memref.store %s, %y[%h, %i, %j] : memref<12x7x4xf32>
      }
    }
  }
  func.return
}
