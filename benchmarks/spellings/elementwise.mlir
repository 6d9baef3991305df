#same = affine_map<(i, j) -> (i, j)>

func.func @linalg_generic(%x: memref<?x?xf64>, %y: memref<?x?xf64>, %z: memref<?x?xf64>) {
  %two = arith.constant 2.0 : f64
  linalg.generic {indexing_maps = [#same, #same, #same], iterator_types = ["parallel", "parallel"]}
      ins(%x, %y : memref<?x?xf64>, memref<?x?xf64>) outs(%z : memref<?x?xf64>) {
  ^bb0(%u: f64, %v: f64, %old: f64):
    %twice = arith.mulf %two, %u : f64
    %square = arith.mulf %v, %v : f64
    %sum = arith.addf %twice, %square : f64
    linalg.yield %sum : f64
  }
  return
}
