// RUN: tir-opt %s -g --convert-tir-to-llvm -t llvm | filecheck %s
// RUN: tir-opt %s --convert-tir-to-llvm -t llvm | filecheck %s --check-prefix=WITHOUT

// The mark and the locations are all that is needed, so the steps may be run one by one.
// RUN: tir-opt %s -g --inline-calls --print-debuginfo -o %t && filecheck %s --check-prefix=CALLSITE < %t
// RUN: tir-opt %t -g --convert-tir-to-llvm -t llvm | filecheck %s --check-prefix=INLINED

// Invalid IR is still an error at its op. With debug metadata, LLVM's parser would abort on it.
// RUN: tir-opt %S/pipeline-errors.mlir -g --split-input-file --verify-diagnostics --tir-pipeline="target=llvm -mcpu=x86-64" -t obj -o %t.o

func.func private @square(%a: i32) -> i32 {
  %r = tir.mul %a, %a : i32 loc("math.py":2:12)
  func.return %r : i32
} loc("math.py":1:1)

func.func private @negated_square(%a: i32) -> i32 {
  %s = func.call @square(%a) : (i32) -> i32 loc("math.py":5:13)
  %r = tir.sub %a, %s : i32 loc("other.py":7:3)
  func.return %r : i32
} loc("math.py":4:1)

func.func @outer(%a: i32) -> i32 {
  %r = func.call @negated_square(%a) : (i32) -> i32 loc("kernel.py":9:16)
  func.return %r : i32
} loc("kernel.py":8:1)

// CHECK: uwtable
// CHECK-NEXT: define internal i32 @square({{.*}} !dbg ![[SQUARE:[0-9]+]] {
// CHECK: mul i32 {{.*}}, !dbg ![[MUL:[0-9]+]]
// CHECK: sub i32 {{.*}}, !dbg ![[SUB:[0-9]+]]
// CHECK: ![[MATH:[0-9]+]] = !DIFile(filename: "math.py"
// CHECK: ![[SQUARE]] = distinct !DISubprogram(name: "square", {{.*}}file: ![[MATH]], line: 1,
// CHECK: !DILocalVariable(name: "__scope", scope: ![[ENTRY:[0-9]+]],
// CHECK-NEXT: ![[ENTRY]] = distinct !DILexicalBlock(scope: ![[SQUARE]],
// CHECK: ![[MUL]] = !DILocation(line: 2, column: 12, scope: ![[ENTRY]])

// An op from another file than its function's has a scope that says so.
// CHECK: ![[SUB]] = !DILocation(line: 7, column: 3, scope: ![[BLOCK:[0-9]+]])
// CHECK-NEXT: ![[BLOCK]] = !DILexicalBlockFile({{.*}}file: ![[OTHER:[0-9]+]],
// CHECK-NEXT: ![[OTHER]] = !DIFile(filename: "other.py"

// WITHOUT-NOT: {{uwtable|!dbg}}
// WITHOUT: define i32 @outer
// WITHOUT-NOT: {{uwtable|!dbg|!DI}}

// CALLSITE-LABEL: @outer(
// CALLSITE-NEXT: tir.mul {{.*}} loc(callsite("negated_square"(callsite("square"("math.py":2:12) at "math.py":5:13)) at "kernel.py":9:16))

// INLINED: define i32 @outer({{.*}} !dbg ![[OUTER:[0-9]+]] {
// INLINED: mul i32 {{.*}}, !dbg ![[MUL:[0-9]+]]
// INLINED: ![[ENTRY:[0-9]+]] = distinct !DILexicalBlock(scope: ![[OUTER]],
// INLINED: ![[MUL]] = !DILocation(line: 2, column: 12, scope: !{{[0-9]+}}, inlinedAt: ![[MIDDLE:[0-9]+]])
// INLINED: ![[MIDDLE]] = !DILocation(line: 5, column: 13, scope: ![[NEGATED:[0-9]+]], inlinedAt: ![[CALL:[0-9]+]])
// INLINED-NEXT: ![[NEGATED]] = distinct !DISubprogram(name: "negated_square",
// INLINED-NEXT: ![[CALL]] = !DILocation(line: 9, column: 16, scope: ![[ENTRY]])
