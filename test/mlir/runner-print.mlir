// The runner's printMemref at each element type, and at each place where its format has a break.
memref.global "private" constant @cube : memref<2x3x2xf32> = dense<[[[1.5, 2.0], [3.0, -4.0], [5.0, 1.0e10]], [[7.0, 0.0], [9.0, 1.0e-5], [11.0, 0x7F800000]]]>
memref.global "private" constant @thin : memref<1x2x1x1xf64> = dense<[[[[0.123456789]], [[-2.0]]]]>
memref.global "private" constant @letters : memref<3xi8> = dense<[72, 105, 33]>
memref.global "private" constant @shorts : memref<2xi16> = dense<[-300, 7]>
memref.global "private" constant @cell : memref<i32> = dense<-5>
memref.global "private" constant @longs : memref<3x1xi64> = dense<[[-9000000000], [1], [2]]>
memref.global "private" constant @places : memref<2xindex> = dense<[-1, 4]>
memref.global "private" constant @halves : memref<2xf16> = dense<[0.333, -2.5]>
memref.global "private" constant @brains : memref<2xbf16> = dense<[0.333, 1000.0]>
memref.global "private" constant @points : memref<2x1xcomplex<f32>> = dense<[[(1.0, -2.0)], [(0.5, 3.0)]]>

func.func private @printMemrefF32(memref<*xf32>)
func.func private @printMemrefF64(memref<*xf64>)
func.func private @printMemrefI8(memref<*xi8>) attributes {llvm.emit_c_interface}
func.func private @printMemrefI16(memref<*xi16>) attributes {llvm.emit_c_interface}
func.func private @printMemrefI32(memref<*xi32>)
func.func private @printMemrefI64(memref<*xi64>)
func.func private @printMemrefInd(memref<*xindex>)
func.func private @printMemrefF16(memref<*xf16>) attributes {llvm.emit_c_interface}
func.func private @printMemrefBF16(memref<*xbf16>) attributes {llvm.emit_c_interface}
func.func private @printMemrefC32(memref<*xcomplex<f32>>)
func.func private @printMemrefShapeF32(memref<*xf32>) attributes {llvm.emit_c_interface}
func.func private @printMemref1dI8(memref<3xi8>) attributes {llvm.emit_c_interface}
func.func private @printMemref3dF32(memref<2x3x2xf32>) attributes {llvm.emit_c_interface}

func.func @main() {
  %cube = memref.get_global @cube : memref<2x3x2xf32>
  %0 = memref.cast %cube : memref<2x3x2xf32> to memref<*xf32>
  call @printMemrefF32(%0) : (memref<*xf32>) -> ()
  call @printMemrefShapeF32(%0) : (memref<*xf32>) -> ()
  call @printMemref3dF32(%cube) : (memref<2x3x2xf32>) -> ()
  %face = memref.subview %cube[0, 2, 1] [2, 2, 1] [1, -2, 1] : memref<2x3x2xf32> to memref<2x2xf32, strided<[6, -4], offset: 5>>
  %1 = memref.cast %face : memref<2x2xf32, strided<[6, -4], offset: 5>> to memref<*xf32>
  call @printMemrefF32(%1) : (memref<*xf32>) -> ()
  %thin = memref.get_global @thin : memref<1x2x1x1xf64>
  %2 = memref.cast %thin : memref<1x2x1x1xf64> to memref<*xf64>
  call @printMemrefF64(%2) : (memref<*xf64>) -> ()
  %letters = memref.get_global @letters : memref<3xi8>
  %3 = memref.cast %letters : memref<3xi8> to memref<*xi8>
  call @printMemrefI8(%3) : (memref<*xi8>) -> ()
  call @printMemref1dI8(%letters) : (memref<3xi8>) -> ()
  %shorts = memref.get_global @shorts : memref<2xi16>
  %4 = memref.cast %shorts : memref<2xi16> to memref<*xi16>
  call @printMemrefI16(%4) : (memref<*xi16>) -> ()
  %cell = memref.get_global @cell : memref<i32>
  %5 = memref.cast %cell : memref<i32> to memref<*xi32>
  call @printMemrefI32(%5) : (memref<*xi32>) -> ()
  %longs = memref.get_global @longs : memref<3x1xi64>
  %6 = memref.cast %longs : memref<3x1xi64> to memref<*xi64>
  call @printMemrefI64(%6) : (memref<*xi64>) -> ()
  %places = memref.get_global @places : memref<2xindex>
  %7 = memref.cast %places : memref<2xindex> to memref<*xindex>
  call @printMemrefInd(%7) : (memref<*xindex>) -> ()
  %halves = memref.get_global @halves : memref<2xf16>
  %8 = memref.cast %halves : memref<2xf16> to memref<*xf16>
  call @printMemrefF16(%8) : (memref<*xf16>) -> ()
  %brains = memref.get_global @brains : memref<2xbf16>
  %9 = memref.cast %brains : memref<2xbf16> to memref<*xbf16>
  call @printMemrefBF16(%9) : (memref<*xbf16>) -> ()
  %points = memref.get_global @points : memref<2x1xcomplex<f32>>
  %10 = memref.cast %points : memref<2x1xcomplex<f32>> to memref<*xcomplex<f32>>
  call @printMemrefC32(%10) : (memref<*xcomplex<f32>>) -> ()
  return
}
