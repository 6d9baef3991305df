// RUN: tir-run %s | filecheck %s --match-full-lines
// RUN: tir-run %s --interpret | filecheck %s --match-full-lines
// RUN: tir-opt %s --normalize-to-core --normalize-to-core | filecheck %s --check-prefix=IR

// One function spells every float, and its name gives way to the program's own.
// IR-NOT: printf.print
// IR: func.func private @spell_float1(
// IR-NOT: func.func
func.func private @spell_float() {
  func.return
}

// A tensor language lowered to affine, as in xDSL's Toy tutorial: an outer product.
func.func private @outer_product() {
  %out = memref.alloc() : memref<2x2xf64>
  %v = memref.alloc() : memref<2xf64>
  %a = arith.constant 1.500000e+00 : f64
  %b = arith.constant -4.000000e+00 : f64
  affine.store %a, %v[0] : memref<2xf64>
  affine.store %b, %v[1] : memref<2xf64>
  affine.for %i = 0 to 2 {
    affine.for %j = 0 to 2 {
      %x = affine.load %v[%i] : memref<2xf64>
      %y = affine.load %v[%j] : memref<2xf64>
      %p = arith.mulf %x, %y : f64
      affine.store %p, %out[%i, %j] : memref<2x2xf64>
    }
  }
  %0 = affine.load %out[0, 0] : memref<2x2xf64>
  %1 = affine.load %out[0, 1] : memref<2x2xf64>
  %2 = affine.load %out[1, 0] : memref<2x2xf64>
  %3 = affine.load %out[1, 1] : memref<2x2xf64>
  printf.print_format "[[{}, {}], [{}, {}]]", %0 : f64, %1 : f64, %2 : f64, %3 : f64
  memref.dealloc %v : memref<2xf64>
  memref.dealloc %out : memref<2x2xf64>
  func.return
}

func.func @main() -> i32 {
  // No op adds a newline.
  // CHECK{LITERAL}: [[2.25, -6.0], [-6.0, 16.0]]é-42
  func.call @outer_product() : () -> ()
  %c3 = arith.constant 0xC3 : i8
  %a9 = arith.constant 0xA9 : i8
  %newline = arith.constant 10 : i8
  %n = arith.constant -42 : i32
  "printf.print_char"(%c3) : (i8) -> ()
  "printf.print_char"(%a9) : (i8) -> ()
  "printf.print_int"(%n) : (i32) -> ()
  "printf.print_char"(%newline) : (i8) -> ()

  // The text keeps its place among other output, and before the result.
  // CHECK-NEXT: -42
  // CHECK-NEXT: [-42]
  // CHECK-NEXT: 214 65494 4294967254 18446744073709551574
  // CHECK-NEXT: -42
  vector.print %n : i32
  %traced = tir.tvm_call_trace_packed "tvm.default_trace_action"(%n) : (i32) -> i32
  %u8 = tir.cast %n : i32 to ui8
  %u16 = tir.cast %n : i32 to ui16
  %u32 = tir.cast %n : i32 to ui32
  %u64 = tir.cast %n : i32 to ui64
  printf.print_format "{} {} {} {}\n", %u8 : ui8, %u16 : ui16, %u32 : ui32, %u64 : ui64
  func.return %n : i32
}
