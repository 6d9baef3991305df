// A product of matrices in tiles that a loop carries, and that overhang the edges.
#product = {
  indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>,
                   affine_map<(i, j, k) -> (i, j)>],
  iterator_types = ["parallel", "parallel", "reduction"]
}
#transposed = affine_map<(i, j) -> (j, i)>
!matrix = memref<?x?xf32>
memref.global "private" constant @a : memref<3x5xf32> =
  dense<[[1.0, 2.0, 3.0, 4.0, 5.0], [-2.0, 0.5, 7.0, 1.0, 3.0], [6.0, -1.0, 8.0, 2.0, -4.0]]>

// Adds a · aᵀ to c.
func.func private @gram(%a: !matrix, %c: !matrix) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %zero = arith.constant 0.0 : f32
  %n = memref.dim %a, %c0 : !matrix
  %depth = memref.dim %a, %c1 : !matrix
  scf.for %i = %c0 to %n step %c2 {
    %start = vector.transfer_read %c[%i, %c0], %zero : !matrix, vector<2x4xf32>
    %sums = scf.for %k = %c0 to %depth step %c2 iter_args(%acc = %start) -> (vector<2x4xf32>) {
      %left = vector.transfer_read %a[%i, %k], %zero : !matrix, vector<2x2xf32>
      %right = vector.transfer_read %a[%c0, %k], %zero {permutation_map = #transposed} : !matrix, vector<2x4xf32>
      %next = vector.contract #product %left, %right, %acc : vector<2x2xf32>, vector<2x4xf32> into vector<2x4xf32>
      scf.yield %next : vector<2x4xf32>
    }
    vector.transfer_write %sums, %c[%i, %c0] : vector<2x4xf32>, !matrix
  }
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %padding = arith.constant -1.0 : f32
  %u = arith.constant dense<[1.0, 10.0, 100.0]> : vector<3xf32>
  %outer = vector.outerproduct %u, %u : vector<3xf32>, vector<3xf32>
  %c = memref.alloc() : memref<3x3xf32>
  vector.transfer_write %outer, %c[%c0, %c0] : vector<3x3xf32>, memref<3x3xf32>
  %a = memref.get_global @a : memref<3x5xf32>
  %any_a = memref.cast %a : memref<3x5xf32> to !matrix
  %any_c = memref.cast %c : memref<3x3xf32> to !matrix
  call @gram(%any_a, %any_c) : (!matrix, !matrix) -> ()
  %result = vector.transfer_read %c[%c0, %c0], %padding : memref<3x3xf32>, vector<4x3xf32>
  vector.print %result : vector<4x3xf32>

  %start = arith.constant dense<20.0> : vector<3x3xf32>
  %most = vector.outerproduct %u, %u, %start {kind = #vector.kind<maxnumf>} : vector<3xf32>, vector<3xf32>
  vector.print %most : vector<3x3xf32>
  %mask = vector.constant_mask [2] : vector<3xi1>
  %sum = vector.mask %mask { vector.reduction <add>, %u : vector<3xf32> into f32 } : vector<3xi1> -> f32
  vector.print %sum : f32
  memref.dealloc %c : memref<3x3xf32>
  return
}
