// Memrefs whose elements are vectors, and a vector that is too long for registers.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %rows = memref.alloc() : memref<2xvector<4xi32>>
  %first = arith.constant dense<[1, 2, 3, 4]> : vector<4xi32>
  %second = arith.muli %first, %first : vector<4xi32>
  vector.store %first, %rows[%c0] : memref<2xvector<4xi32>>, vector<4xi32>
  memref.store %second, %rows[%c1] : memref<2xvector<4xi32>>
  %whole = vector.type_cast %rows : memref<2xvector<4xi32>> to memref<vector<2x4xi32>>
  %tile = memref.load %whole[] : memref<vector<2x4xi32>>
  %doubled = arith.addi %tile, %tile : vector<2x4xi32>
  memref.store %doubled, %whole[] : memref<vector<2x4xi32>>
  %row = vector.load %rows[%c1] : memref<2xvector<4xi32>>, vector<4xi32>
  vector.print %row : vector<4xi32>

  %steps = vector.step : vector<1100xindex>
  %long = arith.index_cast %steps : vector<1100xindex> to vector<1100xi32>
  %triples = scf.for %i = %c0 to %c2 step %c1 iter_args(%v = %long) -> (vector<1100xi32>) {
    %next = arith.addi %v, %long : vector<1100xi32>
    scf.yield %next : vector<1100xi32>
  }
  %sum = vector.reduction <add>, %triples : vector<1100xi32> into i32
  vector.print %sum : i32
  %end = vector.extract_strided_slice %triples {offsets = [1097], sizes = [3], strides = [1]} : vector<1100xi32> to vector<3xi32>
  vector.print %end : vector<3xi32>
  memref.dealloc %rows : memref<2xvector<4xi32>>
  return
}
