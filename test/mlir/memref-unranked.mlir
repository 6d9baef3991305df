// Unranked memrefs pass through calls, branches and loops, and keep their memory alive.
memref.global "private" constant @table : memref<2x3xi32> = dense<[[1, 2, 3], [4, 5, 6]]>
memref.global "private" constant @extents : memref<3xi32> = dense<[3, 1, 2]>

func.func private @printMemrefI32(memref<*xi32>)

func.func private @filled(%n: index, %x: i32) -> memref<*xi32> {
  %m = memref.alloc(%n) : memref<?xi32>
  linalg.fill ins(%x : i32) outs(%m : memref<?xi32>)
  %u = memref.cast %m : memref<?xi32> to memref<*xi32>
  return %u : memref<*xi32>
}

func.func private @of_higher_rank(%a: memref<*xi32>, %b: memref<*xi32>) -> memref<*xi32> {
  %m = memref.rank %a : memref<*xi32>
  %n = memref.rank %b : memref<*xi32>
  %is_first = arith.cmpi sgt, %m, %n : index
  cf.cond_br %is_first, ^done(%a : memref<*xi32>), ^done(%b : memref<*xi32>)
^done(%chosen: memref<*xi32>):
  return %chosen : memref<*xi32>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %seven = arith.constant 7 : i32
  %table = memref.get_global @table : memref<2x3xi32>
  %any = memref.cast %table : memref<2x3xi32> to memref<*xi32>
  %sevens = call @filled(%c1, %seven) : (index, i32) -> memref<*xi32>
  %higher = call @of_higher_rank(%sevens, %any) : (memref<*xi32>, memref<*xi32>) -> memref<*xi32>
  %columns = memref.dim %higher, %c1 : memref<*xi32>
  vector.print %columns : index

  %last = scf.for %i = %c1 to %c3 step %c1 iter_args(%old = %any) -> (memref<*xi32>) {
    %rank = memref.rank %old : memref<*xi32>
    %x = arith.index_cast %rank : index to i32
    %new = func.call @filled(%i, %x) : (index, i32) -> memref<*xi32>
    scf.yield %new : memref<*xi32>
  }
  %is_wide = arith.cmpi eq, %columns, %c3 : index
  %chosen = arith.select %is_wide, %last, %any : memref<*xi32>
  call @printMemrefI32(%chosen) : (memref<*xi32>) -> ()

  // A store through the ranked view shows in the unranked one.
  %row = memref.cast %last : memref<*xi32> to memref<2xi32>
  memref.store %seven, %row[%c1] : memref<2xi32>
  call @printMemrefI32(%last) : (memref<*xi32>) -> ()

  %diagonal = memref.reinterpret_cast %any to offset: [1], sizes: [2], strides: [4] : memref<*xi32> to memref<2xi32, strided<[4], offset: 1>>
  %strided = memref.cast %diagonal : memref<2xi32, strided<[4], offset: 1>> to memref<*xi32>
  memref.copy %strided, %last : memref<*xi32> to memref<*xi32>
  call @printMemrefI32(%last) : (memref<*xi32>) -> ()
  %copy = memref.alloca() : memref<2x3xi32>
  memref.copy %any, %copy : memref<*xi32> to memref<2x3xi32>
  %corner = memref.load %copy[%c1, %c0] : memref<2x3xi32>
  vector.print %corner : i32

  %extents = memref.get_global @extents : memref<3xi32>
  %some = memref.cast %extents : memref<3xi32> to memref<?xi32>
  %wide = memref.alloca(%c3) : memref<?xindex>
  scf.for %i = %c0 to %c3 step %c1 {
    %n = memref.load %some[%i] : memref<?xi32>
    %size = arith.index_cast %n : i32 to index
    memref.store %size, %wide[%i] : memref<?xindex>
  }
  %cube = memref.reshape %any(%wide) : (memref<*xi32>, memref<?xindex>) -> memref<*xi32>
  call @printMemrefI32(%cube) : (memref<*xi32>) -> ()
  memref.dealloc %sevens : memref<*xi32>
  return
}
