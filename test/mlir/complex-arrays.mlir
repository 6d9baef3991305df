// Complex numbers in memrefs, tensors, linalg bodies and loops.
!z = complex<f32>
#each = affine_map<(i, j) -> (i, j)>

memref.global "private" constant @left : memref<2x2xcomplex<f32>> = dense<[[(1.0, 2.0), (0.0, -1.0)], [(3.0, 0.5), (-2.0, 4.0)]]>

func.func private @printMemrefC32(memref<*x!z>)

func.func private @show(%z: !z) {
  %re = complex.re %z : !z
  %im = complex.im %z : !z
  vector.print %re : f32 punctuation <comma>
  vector.print %im : f32
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %start = complex.constant [0.5 : f32, -1.0 : f32] : !z
  %left = memref.get_global @left : memref<2x2x!z>
  %square = memref.alloc(%c2) : memref<?x2x!z>
  linalg.fill ins(%start : !z) outs(%square : memref<?x2x!z>)
  linalg.matmul ins(%left, %left : memref<2x2x!z>, memref<2x2x!z>) outs(%square : memref<?x2x!z>)
  %column = memref.subview %square[0, 1] [2, 1] [1, 1] : memref<?x2x!z> to memref<2x!z, strided<[2], offset: 1>>
  %0 = memref.cast %column : memref<2x!z, strided<[2], offset: 1>> to memref<*x!z>
  call @printMemrefC32(%0) : (memref<*x!z>) -> ()
  %flat = memref.collapse_shape %left [[0, 1]] : memref<2x2x!z> into memref<4x!z>
  %product = affine.for %i = 0 to 4 iter_args(%total = %start) -> (!z) {
    %x = affine.load %flat[%i] : memref<4x!z>
    %next = complex.mul %total, %x : !z
    affine.yield %next : !z
  }
  call @show(%product) : (!z) -> ()

  %values = arith.constant dense<[[(1.0, -1.0), (2.0, 3.0)], [(0.0, 5.0), (-4.0, 0.25)]]> : tensor<2x2x!z>
  %changed = tensor.insert %product into %values[%c1, %c0] : tensor<2x2x!z>
  %empty = tensor.empty() : tensor<2x2x!z>
  %conjugates = linalg.generic {indexing_maps = [#each, #each], iterator_types = ["parallel", "parallel"]} ins(%changed : tensor<2x2x!z>) outs(%empty : tensor<2x2x!z>) {
  ^body(%x: !z, %unused: !z):
    %y = complex.conj %x : !z
    linalg.yield %y : !z
  } -> tensor<2x2x!z>
  %sum = linalg.matmul ins(%conjugates, %values : tensor<2x2x!z>, tensor<2x2x!z>) outs(%values : tensor<2x2x!z>) -> tensor<2x2x!z>
  %row = tensor.extract_slice %sum[1, 0] [1, 2] [1, 1] : tensor<2x2x!z> to tensor<2x!z>
  %mixed = tensor.insert_slice %row into %values[0, 0] [2, 1] [1, 1] : tensor<2x!z> into tensor<2x2x!z>
  scf.for %i = %c0 to %c2 step %c1 {
    scf.for %j = %c0 to %c2 step %c1 {
      %x = tensor.extract %mixed[%i, %j] : tensor<2x2x!z>
      func.call @show(%x) : (!z) -> ()
    }
  }
  %held = bufferization.to_tensor %square restrict : memref<?x2x!z> to tensor<?x2x!z>
  %corner = tensor.extract %held[%c1, %c0] : tensor<?x2x!z>
  call @show(%corner) : (!z) -> ()
  %buffer = bufferization.to_buffer %conjugates : tensor<2x2x!z> to memref<2x2x!z>
  %1 = memref.cast %buffer : memref<2x2x!z> to memref<*x!z>
  call @printMemrefC32(%1) : (memref<*x!z>) -> ()
  return
}
