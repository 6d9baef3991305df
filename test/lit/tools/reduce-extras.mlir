// What a file holds besides its module survives reduction, where a script can use it.

// RUN: tir-reduce %s --test %S/Inputs/reproduces.sh | filecheck %s
// CHECK-NOT: //
// CHECK-NOT: weights
// CHECK: mlir_reproducer: { pipeline: "builtin.module(raise-to-tir)" }

// RUN: tir-reduce %s --test grep --test-arg 'dense<[7]>\|resource<[k]ept>' | filecheck %s --check-prefix=DENSE
// DENSE-NOT: dense<8>
// DENSE: weights = dense<{{7}}>
// DENSE-NOT: dense<8>

// RUN: tir-reduce %s --test grep --test-arg '^// EXPECT: @square(3' | filecheck %s --check-prefix=COMMENT
// COMMENT-NOT: //
// COMMENT: {{^}}}
// COMMENT-NEXT: // EXPECT: @square(3) == 9
// COMMENT-NOT: //

func.func private @a() attributes {weights = dense_resource<kept> : tensor<1xi32>}
func.func private @b() attributes {weights = dense_resource<other> : tensor<1xi32>}

func.func @square(%x: i32) -> i32 attributes {note = "// not a comment"} {
  %r = arith.muli %x, %x : i32
  func.return %r : i32
}
// EXPECT: @square(2) == 4
// EXPECT: @square(3) == 9

{-#
  dialect_resources: { builtin: { kept: "0x0400000007000000", other: "0x0400000008000000" } },
  external_resources: { mlir_reproducer: { pipeline: "builtin.module(raise-to-tir)" } }
#-}
