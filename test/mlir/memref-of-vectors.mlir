// Memrefs whose elements are vectors, with views, copies and the runner's format for tiles.
!tiles = memref<?x?xvector<4x4xf32>>
!column = memref<2xvector<2xi32>, strided<[?], offset: ?>>

memref.global "private" @spare : memref<2xvector<2xi32>>

func.func private @printMemrefVector4x4xf32(!tiles) attributes {llvm.emit_c_interface}

func.func private @show(%m: !column) {
  %base, %offset, %size, %stride = memref.extract_strided_metadata %m : !column -> memref<vector<2xi32>>, index, index, index
  vector.print %offset : index
  vector.print %stride : index
  affine.for %i = 0 to 2 {
    %v = affine.load %m[%i] : !column
    vector.print %v : vector<2xi32>
  }
  return
}

func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %pairs = memref.alloc(%c2) : memref<?x3xvector<2xi32>>
  affine.for %i = 0 to 2 {
    affine.for %j = 0 to 3 {
      %row = arith.index_cast %i : index to i32
      %column = arith.index_cast %j : index to i32
      %v = vector.from_elements %row, %column : vector<2xi32>
      affine.store %v, %pairs[%i, %j] : memref<?x3xvector<2xi32>>
    }
  }
  %last = memref.subview %pairs[0, 2] [2, 1] [1, 1] : memref<?x3xvector<2xi32>> to memref<2xvector<2xi32>, strided<[3], offset: 2>>
  %any = memref.cast %last : memref<2xvector<2xi32>, strided<[3], offset: 2>> to !column
  call @show(%any) : (!column) -> ()
  %copy = memref.get_global @spare : memref<2xvector<2xi32>>
  memref.copy %any, %copy : !column to memref<2xvector<2xi32>>
  %compact = memref.cast %copy : memref<2xvector<2xi32>> to !column
  call @show(%compact) : (!column) -> ()
  %rank = memref.rank %pairs : memref<?x3xvector<2xi32>>
  vector.print %rank : index
  memref.dealloc %pairs : memref<?x3xvector<2xi32>>

  %tiles = memref.alloc(%c1, %c2) : !tiles
  %tile = arith.constant dense<[[1.0, 2.0, 3.0, 4.0], [5.0, 6.0, 7.0, 8.0], [9.0, 10.0, 11.0, 12.0], [13.0, 14.0, 15.0, 16.5]]> : vector<4x4xf32>
  %negated = arith.negf %tile : vector<4x4xf32>
  affine.store %tile, %tiles[0, 0] : !tiles
  affine.store %negated, %tiles[0, 1] : !tiles
  call @printMemrefVector4x4xf32(%tiles) : (!tiles) -> ()
  return
}
