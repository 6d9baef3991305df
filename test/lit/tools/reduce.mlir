// The file's path comes after the script's own arguments. Comments go, unless the script needs them.
// RUN: tir-reduce - --test grep --test-arg -q --test-arg=tir.popcount < %s | filecheck %s
// CHECK-NOT: //
// CHECK: builtin.module {
// CHECK-NEXT: func.func @count(%v: i32) {
// CHECK-NEXT: %bits = tir.popcount %v : i32
// CHECK-NEXT: func.return
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NOT: //

// RUN: tir-reduce %s --test true 2>&1 | filecheck %s --check-prefix=EMPTY
// EMPTY: true: warning: it exits 0 even for an empty module

// A script that needs an op's line gets the original locations.
// RUN: tir-reduce %s --test grep --test-arg 'tir[.]popcount.*reduce[.]mlir":[0-9]' | filecheck %s --check-prefix=LINE
// LINE-NOT: tir.reduce
// LINE: tir.popcount %v : i32 loc("{{.*}}reduce.mlir":28:13)

// RUN: echo 'tir.nothing' | not tir-reduce --test true 2>&1 | filecheck %s --check-prefix=INVALID
// INVALID: <stdin>:1:1: error:

func.func @count(%x: memref<4xi32>) -> i32 {
  %c0 = tir.constant 0 : index
  %c4 = tir.constant 4 : index
  %sum = tir.reduce sum (%i = %c0 to %c4) -> i32 {
    %v = memref.load %x[%i] : memref<4xi32>
    %bits = tir.popcount %v : i32
    tir.yield %bits : i32
  }
  func.return %sum : i32
}
