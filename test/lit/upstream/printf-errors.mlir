// RUN: tir-opt %s --normalize-to-core --verify-diagnostics

func.func @f(%x: f32, %v: vector<2xf32>, %m: memref<2xf32>) {
  // expected-error @+1 {{its format has a brace with no partner}}
  printf.print_format "{ {}", %x : f32
  // expected-error @+1 {{a field of its format is not empty}}
  printf.print_format "{:.2f} {}", %x : f32
  // expected-error @+1 {{its format has more fields than values}}
  printf.print_format "{:}"
  // expected-error @+1 {{it prints bools, ints and floats, got vector<2xf32>}}
  printf.print_format "{}", %v : vector<2xf32>
  // expected-error @+1 {{it prints bools, ints and floats, got memref<2xf32>}}
  printf.print_format "{}", %m : memref<2xf32>
  func.return
}
