// RUN: tir-run %s -p lower-shader --expect

// Our ops and the shader dialect's, each inside the other's reach.
func.func @fade(%x: memref<?xf32>, %dark: f32, %light: f32) {
  %c0 = tir.constant 0 : index
  %n = memref.dim %x, %c0 : memref<?xf32>
  %zero = tir.constant 0.0 : f32
  %four = tir.constant 4.0 : f32
  tir.for %i = %c0 to %n {
    %v = memref.load %x[%i] : memref<?xf32>
    %lit = tir.gt %v, %zero : f32
    %r = tir.if_then_else %lit -> f32 {
      %root = tir.sqrt %v : f32
      %t = shader.smoothstep %zero, %four, %root : f32
      %m = shader.mix %dark, %light, %t : f32
      tir.yield %m : f32
    } else {
      tir.yield %zero : f32
    }
    memref.store %r, %x[%i] : memref<?xf32>
  }
  func.return
}
// EXPECT: @fade([-1, 1, 4, 100], 10, 42) writes [0, 15, 26, 42]
