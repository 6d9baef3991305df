// Other tests run the tools as forks of a warm process. These are the installed commands themselves.
// RUN: %installed/tir-opt --tir-pipeline < %s | %installed/filecheck %s
// RUN: %installed/tir-run %s 20 | filecheck %s --check-prefix=RESULT
// RUN: %fails %installed/tir-run %s | filecheck %s --check-prefix=REFUSED

// CHECK: llvm.func {{.*}}@__tvm_ffi_twice
// RESULT: {{^}}40{{$}}
// REFUSED: error: {{.*}}1 argument
func.func @twice(%x: i32) -> i32 {
  %r = tir.add %x, %x : i32
  func.return %r : i32
}
