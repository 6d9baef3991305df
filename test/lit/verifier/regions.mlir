// RUN: tir-opt %s --verify-diagnostics

func.func @loops(%n: index, %i: i32, %x: f32, %p: i1) {
  // expected-error @+1 {{must be one of "parallel", "vectorized", "unrolled", got "serial"}}
  tir.for serial %j = %n to %n {
  }
  // expected-error @+1 {{tir.for: its body must yield (), got f32}}
  tir.for %j = %n to %n {
    tir.yield %x : f32
  }
  // expected-error @+1 {{its body must take index, got i32}}
  "tir.for"(%n, %n) ({
  ^bb0(%j: i32):
    tir.yield
  }) : (index, index) -> ()
  // expected-error @+1 {{operand 'end' must be index, got i32}}
  "tir.for"(%n, %i) ({
  ^bb0(%j: index):
    tir.yield
  }) : (index, i32) -> ()
  // expected-error @+1 {{its body must be one block that ends in tir.yield}}
  "tir.for"(%n, %n) ({}) : (index, index) -> ()
  func.return
}

func.func @reductions(%n: index, %x: f32, %p: i1) {
  // expected-error @+1 {{must be one of "sum", "max", "min", got "product"}}
  %0 = tir.reduce product (%j = %n to %n) -> f32 {
    tir.yield %x : f32
  }
  // expected-error @+1 {{its body must yield f64, got f32}}
  %1 = tir.reduce sum (%j = %n to %n) -> f64 {
    tir.yield %x : f32
  }
  // expected-error @+1 {{must be an int, a float or a vector of them, got i1}}
  %2 = tir.reduce max (%j = %n to %n) -> i1 {
    tir.yield %p : i1
  }
  // expected-error @+1 {{tir.reduce takes at least 2 operands, got 0}}
  %3 = tir.reduce sum () -> f32 {
    tir.yield %x : f32
  }
  // expected-error @+1 {{each range needs a begin and an end, got 3 bounds}}
  %4 = "tir.reduce"(%n, %n, %n) <{kind = "sum"}> ({
  ^bb0(%j: index):
    tir.yield %x : f32
  }) : (index, index, index) -> f32
  func.return
}

func.func @arms(%p: i1, %mask: vector<2xi1>, %x: f32, %i: i32, %n: index, %out: memref<f32>) {
  // expected-error @+1 {{its else arm must yield f32, got i32}}
  %0 = tir.if_then_else %p -> f32 {
    tir.yield %x : f32
  } else {
    tir.yield %i : i32
  }
  // expected-error @+1 {{its then arm must be one block that ends in tir.yield}}
  %1 = tir.if_then_else %p -> f32 {
    %y = tir.neg %x : f32
  } else {
    tir.yield %x : f32
  }
  // expected-error @+1 {{operand 'cond' must be i1, got vector<2xi1>}}
  %2 = "tir.if_then_else"(%mask) ({
    tir.yield %x : f32
  }, {
    tir.yield %x : f32
  }) : (vector<2xi1>) -> f32
  // expected-error @+1 {{its regions must be pure, but memref.store writes; use scf.if for arms that do}}
  %3 = tir.if_then_else %p -> f32 {
    tir.yield %x : f32
  } else {
    tir.for %j = %n to %n {
      memref.store %x, %out[] : memref<f32>
    }
    tir.yield %x : f32
  }
  // expected-error @+1 {{its regions must be pure, but tir.call_extern is opaque}}
  %4 = tir.if_then_else %p -> i32 {
    %r = tir.call_extern "rand"() : () -> i32
    tir.yield %r : i32
  } else {
    tir.yield %i : i32
  }
  // Reads and asserts are allowed.
  %5 = tir.if_then_else %p -> f32 {
    tir.assert %p {kind = "ValueError", message = "no"} : i1
    %y = memref.load %out[] : memref<f32>
    tir.yield %y : f32
  } else {
    tir.yield %x : f32
  }
  func.return
}

func.func @yield_from_a_function() {
  // expected-error @+1 {{tir.yield: it ends the regions of tir ops, not those of func.func}}
  tir.yield
}

func.func @asserts(%p: i1, %h: !tir.handle) {
  // expected-error @+1 {{must be one of "AssertionError", "IndexError", }}
  tir.assert %p {kind = "SystemExit", message = "no"} : i1
  // expected-error @+1 {{must be a string with no NUL character}}
  tir.assert %p {kind = "ValueError", message = "a\00b"} : i1
  // expected-error @+1 {{must be a bool, an int or a float, got !tir.handle}}
  tir.assert %p, %h {kind = "ValueError", message = "{}"} : i1, !tir.handle
  // expected-error @+1 {{must be a list of strings}}
  tir.assert %p, %p {kind = "ValueError", message = "{}", formats = "%d"} : i1, i1
  // expected-error @+1 {{it needs a format for each value}}
  tir.assert %p, %p {kind = "ValueError", message = "{}", formats = []} : i1, i1
  // expected-error @+1 {{'%s' is no format for i1}}
  tir.assert %p, %p {kind = "ValueError", message = "{}", formats = ["%s"]} : i1, i1
  func.return
}

func.func @thread_contexts(%n: index, %h: !tir.handle, %buffer: memref<?xi8>) {
  // expected-error @+1 {{its region must yield !tir.handle, got index}}
  %0 = tir.tvm_thread_context {
    tir.yield %n : index
  }
  %1 = tir.tvm_thread_context {
    // expected-error @+1 {{it cannot stand inside another}}
    %inner = tir.tvm_thread_context {
      tir.yield %h : !tir.handle
    }
    tir.yield %inner : !tir.handle
  }
  tir.for parallel %i = %n to %n {
    // expected-error @+1 {{its region runs once per worker, so tir.address_of in it cannot use a value that is defined inside the loops around it}}
    %2 = tir.tvm_thread_context {
      %element = tir.address_of %buffer, %i : (memref<?xi8>, index) -> !tir.handle
      tir.yield %element : !tir.handle
    }
  }
  func.return
}
