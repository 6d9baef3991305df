// RUN: %fails tir-opt %s --vectorize-loops=vector-bits=100 | filecheck %s --check-prefix=BITS
// RUN: %fails tir-opt %s --tile-contractions=vector-bits=0 | filecheck %s --check-prefix=BITS
// RUN: %fails tir-opt %s --shorten-math=vector-bits=-128 | filecheck %s --check-prefix=BITS
// BITS: are wrong: vector-bits must be 128, 256 or 512

// RUN: %fails tir-opt %s --vectorize-loops=interleave=3 | filecheck %s --check-prefix=INTERLEAVE
// INTERLEAVE: interleave must be 1, 2, 4 or 8

// RUN: %fails tir-opt %s --tile-contractions=registers=8 | filecheck %s --check-prefix=REGISTERS
// REGISTERS: registers must be 16 or 32

// RUN: %fails tir-opt %s --tile-contractions=dot=f32 | filecheck %s --check-prefix=DOT
// DOT: dot must be one of i16, i8, ui8

// RUN: %fails tir-opt %s --unroll-and-jam=rows=0 | filecheck %s --check-prefix=ROWS
// ROWS: rows must be 2, 4 or 8

// RUN: %fails tir-opt %s --unroll-and-jam=rows=many | filecheck %s --check-prefix=WRONG
// RUN: %fails tir-opt %s --fuse-loops=rows=2 | filecheck %s --check-prefix=WRONG
// WRONG: error: the options of {{.*}} are wrong
