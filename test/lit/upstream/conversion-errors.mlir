// The refusals and the mistakes of unranked memrefs, complex numbers and functions as values.
// RUN: tir-opt %s --split-input-file --verify-diagnostics --normalize-to-core

func.func private @cabs(complex<f64>) -> f64

func.func @no_lowering(%z: complex<f64>) {
  // expected-error @+1 {{passing complex<f64> to or from a C function is not supported}}
  %0 = call @cabs(%z) : (complex<f64>) -> f64
  // expected-error @+1 {{test.op: this op is not supported on complex<f64>}}
  "test.op"(%z) : (complex<f64>) -> ()
  // expected-error @+1 {{test.op: this op is not supported on complex<f32>}}
  %1 = "test.op"() : () -> complex<f32>
  %2 = complex.re %1 : complex<f32>
  vector.print %2 : f32
  return
}

// -----

// expected-error @+1 {{printMemrefF32 takes one memref or tensor of f32, and gives nothing}}
func.func private @printMemrefF32(memref<*xf64>)

// -----

func.func @wrong_function() {
  // expected-error @+1 {{there is no func.func @wrong_function of the type (i32) -> ()}}
  %f = func.constant @wrong_function : (i32) -> ()
  return
}

// -----

func.func @nothing_to_call(%f: () -> ()) {
  // expected-error @+1 {{a call is supported only if some func.constant in the module gives a () -> ()}}
  func.call_indirect %f() : () -> ()
  return
}

// -----

func.func @lowering(%m: memref<4xf32>, %z: memref<2xcomplex<f32>>) {
  // expected-error @+1 {{its layout needs 1 symbols}}
  %0 = memref.alloc() : memref<4xf32, strided<[?]>>
  // expected-error @+1 {{a cast from memref<4xf32> to memref<4xf32, "shared"> is not supported}}
  %1 = memref.memory_space_cast %m : memref<4xf32> to memref<4xf32, "shared">
  // expected-error @+1 {{only a memref.reinterpret_cast or a memref.dealloc may use the base}}
  %base, %offset, %size, %stride = memref.extract_strided_metadata %z : memref<2xcomplex<f32>> -> memref<complex<f32>>, index, index, index
  %2 = memref.load %base[] : memref<complex<f32>>
  return
}

// -----

func.func @racing(%m: memref<f32>, %n: index) {
  tir.for parallel %i = %n to %n {
    // expected-error @+1 {{it is not supported in a tir.for with a kind or a thread tag}}
    %old = memref.generic_atomic_rmw %m[] : memref<f32> {
    ^update(%x: f32):
      memref.atomic_yield %x : f32
    }
  }
  return
}

// -----

func.func @verifier(%m: memref<4xf32>, %odd: memref<4xf32, strided<[2]>>, %shape: memref<2xindex>, %n: index, %f: () -> (), %any: memref<*xf32>) {
  // expected-error @+1 {{it takes a size if, and only if, that of its result is dynamic}}
  %0 = memref.realloc %m : memref<4xf32> to memref<?xf32>
  // expected-error @+1 {{memref<4xf32> and memref<8xi32> hold different types}}
  %1 = memref.realloc %m : memref<4xf32> to memref<8xi32>
  // expected-error @+1 {{its memrefs must have one axis}}
  %2 = memref.realloc %m : memref<4xf32> to memref<2x2xf32>
  // expected-error @+1 {{it needs a memref with no layout}}
  %3 = memref.reshape %odd(%shape) : (memref<4xf32, strided<[2]>>, memref<2xindex>) -> memref<2x2xf32>
  // expected-error @+1 {{memref<2xindex> must have an element for each axis of memref<4xf32>}}
  %4 = memref.reshape %m(%shape) : (memref<4xf32>, memref<2xindex>) -> memref<4xf32>
  // expected-error @+1 {{its shape must be ints along one axis}}
  %5 = memref.reshape %m(%m) : (memref<4xf32>, memref<4xf32>) -> memref<*xf32>
  // expected-error @+1 {{its map must permute 1 axes}}
  %6 = memref.transpose %m (i) -> (i + 1) : memref<4xf32> to memref<4xf32>
  // expected-error @+1 {{its sizes are not those of memref<3xf32>}}
  %7 = memref.reinterpret_cast %any to offset: [0], sizes: [2], strides: [1] : memref<*xf32> to memref<3xf32>
  // expected-error @+1 {{its body must take and yield one f32, which is its result}}
  %8 = memref.generic_atomic_rmw %m[%n] : memref<4xf32> {
  ^update(%x: f32):
    memref.atomic_yield %n : index
  }
  // expected-error @+1 {{its results must have the types of its operands}}
  %9 = "memref.distinct_objects"(%m) : (memref<4xf32>) -> memref<?xf32>
  // expected-error @+1 {{it casts an index to an int, or an int to an index}}
  %10 = index.casts %n : index to index
  // expected-error @+1 {{it calls a () -> () as a (index) -> ()}}
  "func.call_indirect"(%f, %n) : (() -> (), index) -> ()
  return
}

// -----

// expected-error @+1 {{'*' needs a constant or symbols on its right, not a dimension}}
#square = affine_map<(i) -> (i * i)>

// -----

func.func @reshapes(%m: memref<4xf32>, %s: memref<4xf32, strided<[2]>>, %shape: memref<1xindex>) {
  // expected-error @+1 {{it needs a memref with no layout, got memref<4xf32, strided<[2]>>}}
  %0 = memref.reshape %s(%shape) : (memref<4xf32, strided<[2]>>, memref<1xindex>) -> memref<4xf32>
  // expected-error @+1 {{its shape must be ints along one axis, got memref<4xf32>}}
  %1 = memref.reshape %m(%m) : (memref<4xf32>, memref<4xf32>) -> memref<4xf32>
  // expected-error @+1 {{it must stand directly in the body of a linalg op}}
  %2 = linalg.index 0 : index
  return
}
