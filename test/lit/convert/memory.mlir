// RUN: tir-opt %s --convert-tir-to-llvm -o %t
// RUN: filecheck %s --input-file %t
// RUN: %if mlir %{ %mlir-translate --mlir-to-llvmir %t | filecheck %s --check-prefix=IR %}

// A memref is its data pointer, then its dynamic extents. Nothing is checked by this route.
// CHECK-LABEL: llvm.func @element(
// CHECK-SAME: %[[DATA:.*]]: !llvm.ptr, %[[N:.*]]: i64, %[[I:.*]]: i64, %[[J:.*]]: i64) -> f32
// CHECK: %[[ROW:.*]] = llvm.mul %[[I]], %[[N]]
// CHECK-NEXT: %[[FLAT:.*]] = llvm.add %[[ROW]], %[[J]]
// CHECK-NEXT: llvm.getelementptr inbounds %[[DATA]][%[[FLAT]]] : (!llvm.ptr, i64) -> !llvm.ptr, f32
// CHECK-NEXT: llvm.load
// IR-LABEL: define float @element(ptr %0, i64 %1, i64 %2, i64 %3)
// IR-NOT: br
func.func @element(%m: memref<4x?xf32>, %i: index, %j: index) -> f32 {
  %v = memref.load %m[%i, %j] : memref<4x?xf32>
  func.return %v : f32
}

// A vector is aligned only as its element is, and a bool takes a byte.
// CHECK-LABEL: @vectors(
// CHECK: llvm.load {{.*}}{alignment = 2 : i64} : !llvm.ptr -> vector<8xf16>
// CHECK: llvm.zext {{.*}} : vector<8xi1> to vector<8xi8>
// IR-LABEL: @vectors(
// IR: store <8 x i8> {{.*}}, align 1
func.func @vectors(%m: memref<64xf16>, %flags: memref<64xi1>, %i: index) {
  %v = vector.load %m[%i] : memref<64xf16>, vector<8xf16>
  %nan = tir.isnan %v : vector<8xf16>
  vector.store %nan, %flags[%i] : memref<64xi1>, vector<8xi1>
  func.return
}

// An alloca in a loop takes one slot, not one for each trip.
// CHECK-LABEL: @on_the_stack(
// CHECK: llvm.alloca
// CHECK: llvm.br
// CHECK-NOT: llvm.alloca
// IR-LABEL: @on_the_stack(
// IR-NEXT: alloca i8, i64 64, align 64
func.func @on_the_stack(%m: index, %n: index) {
  tir.for %i = %m to %n {
    %small = memref.alloca() : memref<16xf32>
  }
  func.return
}

// A buffer is freed after its last use, whether or not the program frees it, and nothing twice.
// CHECK-LABEL: @on_the_heap(
// CHECK: %[[A:.*]] = llvm.call @aligned_alloc
// CHECK: llvm.call @free(%[[A]])
// CHECK: %[[B:.*]] = llvm.call @aligned_alloc
// CHECK: llvm.call @free(%[[B]])
// CHECK-NEXT: llvm.return
// IR-LABEL: @on_the_heap(
// IR: @aligned_alloc(i64 256,
func.func @on_the_heap(%n: index) {
  %a = memref.alloc(%n) {alignment = 256 : i64} : memref<?xf32>
  %b = memref.alloc(%n) : memref<?xf32>
  memref.dealloc %a : memref<?xf32>
  func.return
}

// An address need not be inside its buffer.
// CHECK-LABEL: @handles(
// CHECK: llvm.getelementptr %
// CHECK: "llvm.prefetch"
// IR-LABEL: @handles(
// IR: getelementptr double, ptr %0, i64 %1
// IR: @llvm.prefetch.p0(ptr %{{.*}}, i32 1, i32 2, i32 0)
func.func @handles(%m: memref<4xf64>, %i: index) -> i1 {
  %h = tir.address_of %m, %i : (memref<4xf64>, index) -> !tir.handle
  tir.prefetch %h {rw = 1 : i32, locality = 2 : i32, cache = 0 : i32} : !tir.handle
  %null = tir.isnullptr %h : (!tir.handle) -> i1
  func.return %null : i1
}
