// Products get packed factors, and a tile of sums in registers.
// RUN: tir-opt %s --tile-contractions=dot=ui8 -o %t && filecheck %s < %t
// RUN: grep '^// EXPECT' %s >> %t && tir-run %t --expect

// CHECK-LABEL: @of_counters(
// CHECK: scf.for {{.*}} iter_args({{.*}}vector<
// CHECK: tir.mul {{.*}} : vector<
func.func @of_counters(%n: index, %row: index, %column: index) -> index {
  %c0 = tir.constant 0 : index
  %c = memref.alloc(%n, %n) : memref<?x?xindex>
  tir.for %i = %c0 to %n {
    tir.for %j = %c0 to %n {
      %s = tir.reduce sum (%k = %c0 to %n) -> index {
        %a = tir.add %i, %k : index
        %b = tir.sub %k, %j : index
        %term = tir.mul %a, %b : index
        tir.yield %term : index
      }
      memref.store %s, %c[%i, %j] : memref<?x?xindex>
    }
  }
  %r = memref.load %c[%row, %column] : memref<?x?xindex>
  func.return %r : index
}
// The sum of (i + k)(k - j) is S2 + (i - j) S1 - n i j, where S1 and S2 add up k and its square.
// EXPECT: @of_counters(17, 16, 3) == 2448
// EXPECT: @of_counters(17, 0, 16) == -680
// EXPECT: @of_counters(3, 2, 1) == 2

// The left factor is made unsigned. Small sizes still take the old loops.
// CHECK-LABEL: @bytes(
// CHECK: tir.dot_add {{.*}}xui8>, vector<{{.*}}xi8>
// CHECK: tir.for %k
func.func @bytes(%a: memref<?x?xi8>, %b: memref<?x?xi8>, %c: memref<?x?xi32>, %n: index) attributes {tir.disjoint} {
  %c0 = tir.constant 0 : index
  tir.for %k = %c0 to %n {
    tir.for %i = %c0 to %n {
      tir.for %j = %c0 to %n {
        %p = memref.load %a[%i, %k] : memref<?x?xi8>
        %q = memref.load %b[%k, %j] : memref<?x?xi8>
        %u = tir.cast %p : i8 to i32
        %v = tir.cast %q : i8 to i32
        %term = tir.mul %u, %v : i32
        %s = memref.load %c[%i, %j] : memref<?x?xi32>
        %next = tir.add %s, %term : i32
        memref.store %next, %c[%i, %j] : memref<?x?xi32>
      }
    }
  }
  func.return
}

// CHECK-LABEL: @may_overlap(
// CHECK-NOT: vector<
func.func @may_overlap(%a: memref<?x?xi32>, %b: memref<?x?xi32>, %c: memref<?x?xi32>, %n: index) {
  %c0 = tir.constant 0 : index
  tir.for %k = %c0 to %n {
    tir.for %i = %c0 to %n {
      tir.for %j = %c0 to %n {
        %u = memref.load %a[%i, %k] : memref<?x?xi32>
        %v = memref.load %b[%k, %j] : memref<?x?xi32>
        %term = tir.mul %u, %v : i32
        %s = memref.load %c[%i, %j] : memref<?x?xi32>
        %next = tir.add %s, %term : i32
        memref.store %next, %c[%i, %j] : memref<?x?xi32>
      }
    }
  }
  func.return
}

// CHECK-LABEL: @too_small(
// CHECK-NOT: vector<
func.func @too_small(%a: memref<3x3xi32>, %b: memref<3x3xi32>, %c: memref<3x3xi32>) attributes {tir.disjoint} {
  %c0 = tir.constant 0 : index
  %n = tir.constant 3 : index
  tir.for %k = %c0 to %n {
    tir.for %i = %c0 to %n {
      tir.for %j = %c0 to %n {
        %u = memref.load %a[%i, %k] : memref<3x3xi32>
        %v = memref.load %b[%k, %j] : memref<3x3xi32>
        %term = tir.mul %u, %v : i32
        %s = memref.load %c[%i, %j] : memref<3x3xi32>
        %next = tir.add %s, %term : i32
        memref.store %next, %c[%i, %j] : memref<3x3xi32>
      }
    }
  }
  func.return
}

// Neither factor is copied and nothing is allocated: the microkernel reads the arguments themselves.
// CHECK-LABEL: @in_place(
// CHECK-NOT: memref.alloc(
// CHECK-DAG: %[[A:.*]] = memref.reinterpret_cast %a
// CHECK-DAG: %[[B:.*]] = memref.reinterpret_cast %b
// CHECK-NOT: memref.alloc(
// CHECK: vector.load %[[B]][
// CHECK: memref.load %[[A]][
func.func @in_place(%a: memref<12x16xf32>, %b: memref<16x16xf32>, %c: memref<12x16xf32>) attributes {tir.disjoint} {
  %c0 = tir.constant 0 : index
  %m = tir.constant 12 : index
  %n = tir.constant 16 : index
  tir.for %i = %c0 to %m {
    tir.for %j = %c0 to %n {
      %s = tir.reduce sum (%k = %c0 to %n) -> f32 {
        %u = memref.load %a[%i, %k] : memref<12x16xf32>
        %v = memref.load %b[%k, %j] : memref<16x16xf32>
        %term = tir.mul %u, %v : f32
        tir.yield %term : f32
      }
      memref.store %s, %c[%i, %j] : memref<12x16xf32>
    }
  }
  func.return
}

// The range of k grows with i, and is empty in the first row.
// CHECK-LABEL: @triangle(
// CHECK: scf.for {{.*}} iter_args({{.*}}vector<
func.func @triangle(%n: index, %row: index, %column: index) -> index {
  %c0 = tir.constant 0 : index
  %c = memref.alloc(%n, %n) : memref<?x?xindex>
  tir.for %i = %c0 to %n {
    tir.for %j = %c0 to %n {
      %s = tir.reduce sum (%k = %c0 to %i) -> index {
        %a = tir.add %i, %k : index
        %b = tir.sub %k, %j : index
        %term = tir.mul %a, %b : index
        tir.yield %term : index
      }
      %r = tir.add %s, %n : index
      memref.store %r, %c[%i, %j] : memref<?x?xindex>
    }
  }
  %r = memref.load %c[%row, %column] : memref<?x?xindex>
  func.return %r : index
}
// It is n + S2 + (i - j) S1 - i i j, where S1 and S2 add up the k below i, and their squares.
// EXPECT: @triangle(11, 10, 3) == 311
// EXPECT: @triangle(11, 0, 10) == 11
