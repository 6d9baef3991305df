// RUN: tir-opt %s --remove-dead-values | filecheck %s
// RUN: tir-run %s --expect

// %count only feeds itself. Every trip sets %ran to true, so it is found before the loop.
// CHECK-LABEL: @flags
// CHECK: tir.lt
// CHECK: scf.for {{.*}} -> (i32) {
// CHECK-NOT: scf.if
// CHECK: func.return
func.func @flags(%n: index, %term: i32) -> (i32, i1) {
  %c0 = tir.constant 0 : index
  %c1 = tir.constant 1 : index
  %zero = tir.constant 0 : i32
  %false = tir.constant false
  %true = tir.constant true
  %r:3 = scf.for %i = %c0 to %n step %c1 iter_args(%count = %zero, %sum = %zero, %ran = %false) -> (i32, i32, i1) {
    %more = scf.if %ran -> (i32) {
      %twice = tir.add %count, %count : i32
      scf.yield %twice : i32
    } else {
      scf.yield %term : i32
    }
    %next = tir.add %sum, %term : i32
    scf.yield %more, %next, %true : i32, i32, i1
  }
  func.return %r#1, %r#2 : i32, i1
}
// EXPECT: @flags(3, 5) == (15, true)
// EXPECT: @flags(0, 5) == (0, false)

// A while loop may not end, so it stays, with only what its test needs.
// CHECK-LABEL: @halve
// CHECK: scf.while {{.*}} : (i32) -> i32 {
func.func @halve(%x: i32) -> i32 {
  %one = tir.constant 1 : i32
  %r:2 = scf.while (%steps = %one, %y = %x) : (i32, i32) -> (i32, i32) {
    %more = tir.gt %y, %one : i32
    scf.condition(%more) %y, %steps : i32, i32
  } do {
  ^bb0(%z: i32, %counted: i32):
    %half = tir.shift_right %z, %one : i32
    %next = tir.add %counted, %one : i32
    scf.yield %next, %half : i32, i32
  }
  func.return %r#0 : i32
}
// EXPECT: @halve(40) == 1
// EXPECT: @halve(-3) == -3
