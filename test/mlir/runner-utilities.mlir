// The runner's other utilities. A function that the program defines keeps its own body.
memref.global "private" constant @wanted : memref<2x2xf32> = dense<[[1.0, 2.0], [3.0, 4.0]]>
memref.global "private" constant @got : memref<2x2xf32> = dense<[[1.0000001, 2.001], [3.0, 0x7FC00000]]>
memref.global "private" constant @row : memref<4xf32> = dense<[1.0, 2.0, 3.0, 4.0]>

func.func private @printF32(f32)
func.func private @printF64(f64)
func.func private @printI64(i64)
func.func private @printU64(i64)
func.func private @printOpen()
func.func private @printClose()
func.func private @printComma()
func.func private @printNewline()
func.func private @rtclock() -> f64
func.func private @nanoTime() -> i64 attributes {llvm.emit_c_interface}
func.func private @verifyMemRefF32(memref<*xf32>, memref<*xf32>) -> i64 attributes {llvm.emit_c_interface}

func.func private @printFlops(%x: f64) {
  %twice = arith.addf %x, %x : f64
  call @printF64(%twice) : (f64) -> ()
  return
}

func.func private @show(%n: i64) {
  call @printI64(%n) : (i64) -> ()
  call @printNewline() : () -> ()
  return
}

func.func @main() {
  %x = arith.constant 0.1 : f32
  %y = arith.constant -1.0e100 : f64
  %n = arith.constant -3 : i64
  call @printOpen() : () -> ()
  call @printF32(%x) : (f32) -> ()
  call @printComma() : () -> ()
  call @printFlops(%y) : (f64) -> ()
  call @printComma() : () -> ()
  call @printI64(%n) : (i64) -> ()
  call @printComma() : () -> ()
  call @printU64(%n) : (i64) -> ()
  call @printClose() : () -> ()
  call @printNewline() : () -> ()

  // Both clocks count from 1970, so they agree to within a minute.
  %seconds = call @rtclock() : () -> f64
  %ticks = call @nanoTime() : () -> i64
  %billion = arith.constant 1.0e9 : f64
  %minute = arith.constant 60.0 : f64
  %nanoseconds = arith.sitofp %ticks : i64 to f64
  %later = arith.divf %nanoseconds, %billion : f64
  %difference = arith.subf %later, %seconds : f64
  %gap = math.absf %difference : f64
  %agree = arith.cmpf olt, %gap, %minute : f64
  %is_recent = arith.cmpf ogt, %seconds, %billion : f64
  %both = arith.andi %agree, %is_recent : i1
  %one = arith.extui %both : i1 to i64
  call @show(%one) : (i64) -> ()

  %wanted = memref.get_global @wanted : memref<2x2xf32>
  %got = memref.get_global @got : memref<2x2xf32>
  %row = memref.get_global @row : memref<4xf32>
  %a = memref.alloc() : memref<2x2xf32>
  %b = memref.alloc() : memref<2x2xf32>
  memref.copy %wanted, %a : memref<2x2xf32> to memref<2x2xf32>
  memref.copy %got, %b : memref<2x2xf32> to memref<2x2xf32>
  %0 = memref.cast %a : memref<2x2xf32> to memref<*xf32>
  %1 = memref.cast %b : memref<2x2xf32> to memref<*xf32>
  %2 = memref.cast %row : memref<4xf32> to memref<*xf32>
  %none = call @verifyMemRefF32(%0, %0) : (memref<*xf32>, memref<*xf32>) -> i64
  %two = call @verifyMemRefF32(%1, %0) : (memref<*xf32>, memref<*xf32>) -> i64
  %other_shape = call @verifyMemRefF32(%2, %0) : (memref<*xf32>, memref<*xf32>) -> i64
  call @show(%none) : (i64) -> ()
  call @show(%two) : (i64) -> ()
  call @show(%other_shape) : (i64) -> ()
  return
}
