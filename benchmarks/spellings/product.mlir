func.func @linalg_matmul(%a: memref<?x?xf64>, %b: memref<?x?xf64>, %c: memref<?x?xf64>) {
  %zero = arith.constant 0.0 : f64
  linalg.fill ins(%zero : f64) outs(%c : memref<?x?xf64>)
  linalg.matmul ins(%a, %b : memref<?x?xf64>, memref<?x?xf64>) outs(%c : memref<?x?xf64>)
  return
}

func.func @affine_for(%a: memref<?x?xf64>, %b: memref<?x?xf64>, %c: memref<?x?xf64>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f64
  %rows = memref.dim %a, %c0 : memref<?x?xf64>
  %depth = memref.dim %a, %c1 : memref<?x?xf64>
  %columns = memref.dim %b, %c1 : memref<?x?xf64>
  affine.for %i = 0 to %rows {
    affine.for %j = 0 to %columns {
      %sum = affine.for %k = 0 to %depth iter_args(%s = %zero) -> (f64) {
        %x = affine.load %a[%i, %k] : memref<?x?xf64>
        %y = affine.load %b[%k, %j] : memref<?x?xf64>
        %term = arith.mulf %x, %y : f64
        %next = arith.addf %s, %term : f64
        affine.yield %next : f64
      }
      affine.store %sum, %c[%i, %j] : memref<?x?xf64>
    }
  }
  return
}
