// RUN: tir-opt %s --thread-loops -o %t && filecheck %s < %t
// RUN: tir-opt %t --vectorize-loops | filecheck %s --check-prefix=WIDE

// The time loop carries a dependence, so the loop inside it gets the threads.
// CHECK-LABEL: @in_time(
// CHECK: tir.for %t = %c0 to %steps {
// CHECK: tir.for %i = %c0 to %n threaded(
// Its whole steps keep them, and the masked end runs afterwards.
// WIDE-LABEL: @in_time(
// WIDE: tir.for {{.*}} threaded(
// WIDE: vector.store {{.*}} vector<32xf32>
// WIDE: scf.for
// WIDE: tir.masked_store
func.func @in_time(%x: memref<?xf32>, %n: index, %steps: index) {
  %c0 = tir.constant 0 : index
  tir.for %t = %c0 to %steps {
    tir.for %i = %c0 to %n {
      %v = memref.load %x[%i] : memref<?xf32>
      %w = tir.mul %v, %v : f32
      memref.store %w, %x[%i] : memref<?xf32>
    }
  }
  func.return
}

// Known sizes give a constant: 4000 rows of 2, and of 800 terms of 2 ops in 8 lanes.
// CHECK-LABEL: @rows(
// CHECK: %[[WORK:.*]] = tir.constant 808000 : index
// CHECK-NEXT: tir.for %i = %c0 to %rows threaded(%[[WORK]]) {
// CHECK-NOT: threaded
func.func @rows(%x: memref<4000x800xf32>, %y: memref<4000xf32>) attributes {tir.disjoint} {
  %c0 = tir.constant 0 : index
  %rows = tir.constant 4000 : index
  %columns = tir.constant 800 : index
  tir.for %i = %c0 to %rows {
    %s = tir.reduce sum (%j = %c0 to %columns) -> f32 {
      %v = memref.load %x[%i, %j] : memref<4000x800xf32>
      tir.yield %v : f32
    }
    memref.store %s, %y[%i] : memref<4000xf32>
  }
  func.return
}

// Only the loop itself can find the length of a segment.
// CHECK-LABEL: @segments(
// CHECK: tir.for %i = %c0 to %n threaded(
// CHECK: } {tir.uneven
func.func @segments(%ends: memref<?xindex>, %y: memref<?xindex>, %n: index) attributes {tir.disjoint} {
  %c0 = tir.constant 0 : index
  tir.for %i = %c0 to %n {
    %end = memref.load %ends[%i] : memref<?xindex>
    %s = tir.reduce sum (%j = %c0 to %end) -> index {
      tir.yield %j : index
    }
    memref.store %s, %y[%i] : memref<?xindex>
  }
  func.return
}

// A batch of two leaves most machines idle, so the nest inside it may take the threads too.
// CHECK-LABEL: @batch(
// CHECK: tir.for %b = %c0 to %c2 threaded(
// CHECK: tir.for %i = %c0 to %n threaded(
// CHECK: tir.for %j = %c0 to %n {
func.func @batch(%x: memref<2x?x?xf32>, %n: index, %v: f32) {
  %c0 = tir.constant 0 : index
  %c2 = tir.constant 2 : index
  tir.for %b = %c0 to %c2 {
    tir.for %i = %c0 to %n {
      tir.for %j = %c0 to %n {
        memref.store %v, %x[%b, %i, %j] : memref<2x?x?xf32>
      }
    }
  }
  func.return
}

// None of the rest gets threads.
// CHECK-LABEL: @small(
// CHECK-NOT: threaded
func.func @small(%x: memref<1000xf32>, %v: f32) {
  %c0 = tir.constant 0 : index
  %n = tir.constant 1000 : index
  tir.for %i = %c0 to %n {
    memref.store %v, %x[%i] : memref<1000xf32>
  }
  func.return
}

func.func @may_overlap(%x: memref<?xf32>, %y: memref<?xf32>, %n: index) {
  %c0 = tir.constant 0 : index
  tir.for %i = %c0 to %n {
    %v = memref.load %x[%i] : memref<?xf32>
    memref.store %v, %y[%i] : memref<?xf32>
  }
  func.return
}

// A promise is no proof, and neither is what an earlier run of the pass has found.
func.func @scatter(%at: memref<?xindex>, %y: memref<?xindex>, %n: index) attributes {tir.disjoint} {
  %c0 = tir.constant 0 : index
  tir.for vectorized %i = %c0 to %n threaded(%n) {
    %k = memref.load %at[%i] : memref<?xindex>
    memref.store %i, %y[%k] : memref<?xindex>
  }
  func.return
}

func.func @atomic(%x: memref<?xf32>, %y: memref<f32>, %n: index) attributes {tir.disjoint} {
  %c0 = tir.constant 0 : index
  tir.for %i = %c0 to %n {
    %v = memref.load %x[%i] : memref<?xf32>
    %old = memref.atomic_rmw addf %v, %y[] : (f32, memref<f32>) -> f32
  }
  func.return
}

// Outside a parallel loop, the number of the worker is 0.
func.func @worker(%x: memref<?xi32>, %n: index) {
  %c0 = tir.constant 0 : index
  tir.for %i = %c0 to %n {
    %id = tir.tvm_context_id : i32
    memref.store %id, %x[%i] : memref<?xi32>
  }
  func.return
}

// If the product did not wrap, the index would grow with i.
func.func @hashed(%x: memref<256xindex>, %n: index) {
  %c0 = tir.constant 0 : index
  %c56 = tir.constant 56 : index
  %c128 = tir.constant 128 : index
  %odd = tir.constant 0x61C8864680B583EB : index
  tir.for %i = %c0 to %n {
    %hash = tir.mul %i, %odd : index
    %top = tir.shift_right %hash, %c56 : index
    %k = tir.add %top, %c128 : index
    memref.store %i, %x[%k] : memref<256xindex>
  }
  func.return
}

// The program has said where its threads go.
func.func @around_parallel(%x: memref<?x?xf32>, %n: index, %v: f32) {
  %c0 = tir.constant 0 : index
  tir.for %i = %c0 to %n {
    tir.for parallel %j = %c0 to %n {
      memref.store %v, %x[%i, %j] : memref<?x?xf32>
    }
  }
  func.return
}
