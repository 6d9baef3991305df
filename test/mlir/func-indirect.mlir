// Functions as values: passed, returned, chosen, carried by a loop, and called recursively.
!unary = (i32) -> i32

func.func private @printI64(i64)
func.func private @printNewline()

func.func private @double(%x: i32) -> i32 {
  %y = arith.addi %x, %x : i32
  return %y : i32
}

func.func private @square(%x: i32) -> i32 {
  %y = arith.muli %x, %x : i32
  return %y : i32
}

func.func private @factorial(%n: i32) -> i32 {
  %one = arith.constant 1 : i32
  %is_last = arith.cmpi sle, %n, %one : i32
  %r = scf.if %is_last -> i32 {
    scf.yield %one : i32
  } else {
    %self = func.constant @factorial : (i32) -> i32
    %less = arith.subi %n, %one : i32
    %rest = func.call @apply(%self, %less) : (!unary, i32) -> i32
    %product = arith.muli %n, %rest : i32
    scf.yield %product : i32
  }
  return %r : i32
}

func.func private @apply(%f: (i32) -> i32, %x: i32) -> i32 {
  %y = call_indirect %f(%x) : (i32) -> i32
  return %y : i32
}

func.func private @choose(%first: i1) -> ((i32) -> i32) {
  %double = constant @double : (i32) -> i32
  %square = constant @square : (i32) -> i32
  %f = arith.select %first, %double, %square : (i32) -> i32
  return %f : (i32) -> i32
}

func.func private @show(%print: (i64) -> (), %x: i32) {
  %wide = arith.extsi %x : i32 to i64
  func.call_indirect %print(%wide) : (i64) -> ()
  %newline = func.constant @printNewline : () -> ()
  func.call_indirect %newline() : () -> ()
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %three = arith.constant 3 : i32
  %print = func.constant @printI64 : (i64) -> ()
  %factorial = func.constant @factorial : (i32) -> i32
  %last:2 = scf.for %i = %c0 to %c4 step %c1 iter_args(%f = %factorial, %x = %three) -> (!unary, i32) {
    %y = func.call_indirect %f(%x) : (i32) -> i32
    func.call @show(%print, %y) : ((i64) -> (), i32) -> ()
    %is_one = arith.cmpi eq, %i, %c1 : index
    %next = func.call @choose(%is_one) : (i1) -> !unary
    scf.yield %next, %y : !unary, i32
  }
  return
}
