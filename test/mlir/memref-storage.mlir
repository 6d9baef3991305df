// Reallocating, reshaping, transposing, viewing bytes, and updating by a body.
memref.global "private" constant @extents : memref<2xindex> = dense<[2, 3]>

func.func private @printMemrefI32(memref<*xi32>)

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %c6 = arith.constant 6 : index
  %one = memref.alloc(%c0) : memref<?xi32>
  %grown = scf.for %i = %c0 to %c6 step %c1 iter_args(%m = %one) -> (memref<?xi32>) {
    %n = arith.addi %i, %c1 : index
    %longer = memref.realloc %m(%n) : memref<?xi32> to memref<?xi32>
    %square = arith.muli %n, %n : index
    %x = arith.index_cast %square : index to i32
    memref.store %x, %longer[%i] : memref<?xi32>
    scf.yield %longer : memref<?xi32>
  }
  %extents = memref.get_global @extents : memref<2xindex>
  %matrix = memref.reshape %grown(%extents) : (memref<?xi32>, memref<2xindex>) -> memref<?x?xi32>
  %old = memref.generic_atomic_rmw %matrix[%c1, %c0] : memref<?x?xi32> {
  ^update(%x: i32):
    %y = arith.muli %x, %x : i32
    memref.atomic_yield %y : i32
  }
  vector.print %old : i32
  %turned = memref.transpose %matrix (i, j) -> (j, i) : memref<?x?xi32> to memref<?x?xi32, strided<[1, ?]>>
  %0 = memref.cast %turned : memref<?x?xi32, strided<[1, ?]>> to memref<*xi32>
  call @printMemrefI32(%0) : (memref<*xi32>) -> ()
  %short = memref.realloc %grown : memref<?xi32> to memref<2xi32>
  %1 = memref.cast %short : memref<2xi32> to memref<*xi32>
  call @printMemrefI32(%1) : (memref<*xi32>) -> ()

  // Views of one buffer's bytes see each other's stores.
  %bytes = memref.alloc() : memref<16xi8>
  %three = arith.constant 3 : i8
  linalg.fill ins(%three : i8) outs(%bytes : memref<16xi8>)
  %floats = memref.view %bytes[%c4][%c2] : memref<16xi8> to memref<?xf32>
  %ints = memref.view %bytes[%c0][] : memref<16xi8> to memref<2x2xi32>
  %half = arith.constant 0.5 : f32
  %before = memref.load %ints[%c1, %c0] : memref<2x2xi32>
  memref.store %half, %floats[%c1] : memref<?xf32>
  %after = memref.load %ints[%c1, %c0] : memref<2x2xi32>
  memref.store %three, %bytes[%c4] : memref<16xi8>
  vector.print %before : i32
  vector.print %after : i32
  %2 = memref.cast %ints : memref<2x2xi32> to memref<*xi32>
  call @printMemrefI32(%2) : (memref<*xi32>) -> ()

  // A subview has its source's base, and a view of bytes has its own.
  %tail = memref.subview %bytes[3] [2] [1] : memref<16xi8> to memref<2xi8, strided<[1], offset: 3>>
  %base = memref.extract_aligned_pointer_as_index %bytes : memref<16xi8> -> index
  %same = memref.extract_aligned_pointer_as_index %tail : memref<2xi8, strided<[1], offset: 3>> -> index
  %shifted = memref.extract_aligned_pointer_as_index %floats : memref<?xf32> -> index
  %zero = arith.subi %same, %base : index
  %four = arith.subi %shifted, %base : index
  vector.print %zero : index
  vector.print %four : index
  memref.dealloc %bytes : memref<16xi8>
  return
}
