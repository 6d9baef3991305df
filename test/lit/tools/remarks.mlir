// A file that expects remarks needs no flag for them, and must expect every one.
// RUN: tir-opt %s --tir-pipeline="target=\"llvm -mcpu=x86-64-v3\"" --split-input-file --verify-diagnostics -o /dev/null

// They go to standard error in source order, each with its line.
// RUN: tir-opt %s --tir-pipeline --split-input-file --remarks 2>&1 -o /dev/null | filecheck %s
// CHECK: remarks.mlir:[[#LINE:]]:3: remark: bounds checks removed
// CHECK: remarks.mlir:[[#LINE]]:3: remark: not vectorized: x[i] depends on x[i - 1]
// CHECK-NEXT: {{^}}  affine.for %i = 1 to 64 {
// CHECK-NEXT: {{^}}  ^
// CHECK: remarks.mlir:{{.*}}: warning: not threaded

// A single pass reports too, and only on what it decides.
// RUN: tir-opt %s --vectorize-loops --split-input-file --remarks 2>&1 -o /dev/null \
// RUN:   | filecheck %s --check-prefix=ALONE
// ALONE: remark: not vectorized: y may overlap x (left to LLVM)

func.func @prefix(%x: memref<64xf32>) {
  // expected-remark @below {{bounds checks removed: every index is proved in bounds}}
  // expected-remark @below {{not vectorized: x[i] depends on x[i - 1]}}
  affine.for %i = 1 to 64 {
    %a = affine.load %x[%i - 1] : memref<64xf32>
    affine.store %a, %x[%i] : memref<64xf32>
  }
  func.return
}

// -----

// The copies for overlapping arguments and for failing checks say nothing.
func.func @gather(%x: memref<?xf32>, %y: memref<?xf32>, %at: memref<?xindex>, %n: index) {
  %c0 = tir.constant 0 : index
  // expected-remark @+3 {{bounds checks removed: a test before it covers them}}
  // expected-remark @+2 {{threaded: whenever it has enough work}}
  // expected-remark-re @+1 {{{{^}}vectorized: {{[0-9]+}} lanes}}
  tir.for %i = %c0 to %n {
    %v = memref.load %x[%i] : memref<?xf32>
    memref.store %v, %y[%i] : memref<?xf32>
  }
  // expected-remark @+3 {{bounds checks not removed: the loop checks y[at[i]]}}
  // expected-remark @+2 {{not vectorized: vectors would gain too little, since y[at[i]] is not contiguous}}
  // expected-remark @+1 {{threaded: no two iterations may store to one element of y}}
  tir.for %i = %c0 to %n {
    %j = memref.load %at[%i] : memref<?xindex>
    %v = memref.load %x[%i] : memref<?xf32>
    memref.store %v, %y[%j] : memref<?xf32>
  } {tir.requested = "parallel"}
  func.return
}

// -----

func.func @matmul(%a: memref<64x64xf32>, %b: memref<64x64xf32>, %c: memref<64x64xf32>) {
  // expected-remark @+2 {{bounds checks removed}}
  // expected-remark @+1 {{tiled: a product in vectorized tiles}}
  linalg.matmul ins(%a, %b : memref<64x64xf32>, memref<64x64xf32>) outs(%c : memref<64x64xf32>)
  func.return
}

// -----

func.func @by_hand(%0: memref<64xf32>, %v: vector<8xf32>, %first: index, %n: index, %step: index) {
  // expected-remark @+2 {{bounds checks not removed: the loop checks the store at line}}
  // expected-remark @+1 {{not vectorized: it already works on vectors}}
  scf.for %i = %first to %n step %step {
    %j = tir.mul %i, %i : index
    %k = tir.bitwise_xor %j, %n : index
    vector.store %v, %0[%k] : memref<64xf32>, vector<8xf32>
  }
  func.return
}

// -----

// A file that expects only warnings may leave the remarks out.
func.func @total(%x: memref<64xi32>, %zero: i32) -> i32 {
  // expected-warning @+1 {{not threaded: a reduction runs in order}}
  %total = affine.parallel (%i) = (0) to (64) reduce ("addi") -> i32 {
    %v = affine.load %x[%i] : memref<64xi32>
    affine.yield %v : i32
  }
  func.return %total : i32
}

// -----

// A loop of branches is reported at the end of its header. A join is no loop.
func.func @branches(%x: memref<?xf32>, %zero: index, %one: index, %n: index, %v: f32, %skip: i1) {
  cf.cond_br %skip, ^exit, ^header(%zero : index)
^header(%i: index):
  %more = arith.cmpi slt, %i, %n : index
  // expected-remark @+1 {{not vectorized: it is made of branches between blocks}}
  cf.cond_br %more, ^body, ^exit
^body:
  memref.store %v, %x[%i] : memref<?xf32>
  %next = arith.addi %i, %one : index
  cf.br ^header(%next : index)
^exit:
  func.return
}

// -----

func.func @fast_sum(%x: memref<64xf32>, %zero: f32) -> f32 {
  // expected-remark @+2 {{bounds checks removed}}
  // expected-remark @+1 {{s is a float sum that keeps its order, since fast-math flags allow no reordering}}
  %total = affine.for %i = 0 to 64 iter_args(%s = %zero) -> f32 {
    %v = affine.load %x[%i] : memref<64xf32>
    %next = arith.addf %s, %v fastmath<fast> : f32
    affine.yield %next : f32
  }
  func.return %total : f32
}
