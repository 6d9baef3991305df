// A function that only its own module can call is refused by name.
// RUN: not tir-run %s --interpret 2>&1 | filecheck %s

// CHECK: error: calling @rank from outside its module is not supported, since it takes or gives a memref<*xf32>
func.func @rank(%m: memref<*xf32>) -> index {
  %n = memref.rank %m : memref<*xf32>
  return %n : index
}
