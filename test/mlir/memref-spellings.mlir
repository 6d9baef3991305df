// Layouts that are affine maps, numbered memory spaces, and semi-affine maps.
#rows = affine_map<(i, j)[start, step] -> (i * step + j + start)>
#identity = affine_map<(i, j) -> (i, j)>

memref.global "private" constant @table : memref<3x3xi32, 0> = dense<[[1, 2, 3], [4, 5, 6], [7, 8, 9]]>

func.func private @corner(%m: memref<2x2xi32, #rows>) -> i32 {
  %x = affine.load %m[1, 1] : memref<2x2xi32, #rows>
  return %x : i32
}

func.func private @semi_affine(%i: index, %n: index, %m: memref<3x3xi32>) {
  %0 = affine.apply affine_map<(i)[n] -> (n * i + i mod n)>(%i)[%n]
  %1 = affine.apply affine_map<(i)[n] -> ((i - 20) floordiv n + 100)>(%i)[%n]
  %2 = affine.min affine_map<(i)[n] -> (i ceildiv n, i * (n + 1))>(%i)[%n]
  affine.prefetch %m[0, symbol(%n) - 1], read, locality<3>, data : memref<3x3xi32>
  %3 = affine.load %m[symbol(%i) floordiv symbol(%n), symbol(%i) mod symbol(%n)] : memref<3x3xi32>
  vector.print %0 : index
  vector.print %1 : index
  vector.print %2 : index
  vector.print %3 : i32
  return
}

func.func @main() {
  %c3 = arith.constant 3 : index
  %c7 = arith.constant 7 : index
  %table = memref.get_global @table : memref<3x3xi32, #identity>
  %part = memref.subview %table[1, 0] [2, 2] [1, 1] : memref<3x3xi32> to memref<2x2xi32, strided<[3, 1], offset: 3>>
  %mapped = memref.cast %part : memref<2x2xi32, strided<[3, 1], offset: 3>> to memref<2x2xi32, #rows>
  %x = call @corner(%mapped) : (memref<2x2xi32, #rows>) -> i32
  vector.print %x : i32
  call @semi_affine(%c7, %c3, %table) : (index, index, memref<3x3xi32>) -> ()

  %near = memref.alloc() : memref<2xi32>
  %far = memref.memory_space_cast %near : memref<2xi32> to memref<2xi32, 1>
  affine.store %x, %far[1] : memref<2xi32, 1>
  %y = affine.load %near[1] : memref<2xi32>
  vector.print %y : i32
  return
}
