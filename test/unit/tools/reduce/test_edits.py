"""Each kind of edit, in programs of each dialect, leaves valid IR with little but the cause."""

import os
import re
import shutil
import subprocess
from dataclasses import replace

import pytest

from xdsl_tir.dialects.parsing import make_context
from xdsl_tir.dialects.source import Source
from xdsl_tir.tools.reduce.drafts import REDUCTIONS, first_drafts
from xdsl_tir.tools.reduce.search import minimize

STRUCTURED = """
memref.global "private" constant @table : memref<4xi32> = dense<[3, 1, 4, 1]> {alignment = 16 : i64}
memref.global @unused : memref<2xf32> = uninitialized
func.func private @helper(%a: i32, %b: i32 {test.note}) -> (i32, i32) {
  %r = arith.remsi %a, %b : i32
  func.return %r, %a : i32, i32
}
func.func @main(%x: memref<8xf32>, %n: index, %c: i1) -> i32 attributes {test.mark} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %table = memref.get_global @table : memref<4xi32>
  %s:2 = scf.for %i = %c0 to %n step %c1 iter_args(%a = %zero, %j = %c0) -> (i32, index) {
    %t = memref.load %table[%i] : memref<4xi32>
    %u = scf.if %c -> i32 {
      %q:2 = func.call @helper(%a, %t) : (i32, i32) -> (i32, i32)
      scf.yield %q#0 : i32
    } else {
      %w:2 = scf.while (%k = %t, %l = %a) : (i32, i32) -> (i32, i32) {
        %more = arith.cmpi slt, %k, %l : i32
        scf.condition(%more) %k, %l : i32, i32
      } do {
      ^bb0(%m: i32, %o: i32):
        %twice = arith.shli %m, %o : i32
        scf.yield %twice, %o : i32, i32
      }
      scf.yield %w#0 : i32
    }
    scf.yield %u, %i : i32, index
  }
  %first = memref.load %x[%c0] : memref<8xf32>
  %sum = affine.for %i = 0 to 8 iter_args(%a = %first) -> (f32) {
    %v = vector.load %x[%i] : memref<8xf32>, vector<4xf32>
    %r = vector.reduction <add>, %v : vector<4xf32> into f32
    %b = arith.addf %a, %r : f32
    affine.yield %b : f32
  }
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      outs(%x : memref<8xf32>) {
  ^bb0(%e: f32):
    %f = arith.divf %e, %sum : f32
    linalg.yield %f : f32
  }
  func.return %s#0 : i32
}
"""

BLOCKS = """
func.func @main(%a: i32, %c: i1) -> i32 {
  cf.br ^head(%a, %a : i32, i32)
^head(%i: i32, %j: i32):
  cf.cond_br %c, ^body(%i : i32), ^exit(%j : i32)
^body(%k: i32):
  cf.switch %k : i32, [default: ^head(%k, %i : i32, i32), 1: ^rare(%j : i32), 2: ^exit(%k : i32)]
^rare(%l: i32):
  %m = arith.muli %l, %l : i32
  cf.cond_br %c, ^head(%m, %l : i32, i32), ^head(%l, %m : i32, i32)
^unreachable:
  cf.br ^exit(%a : i32)
^exit(%r: i32):
  func.return %r : i32
}
"""

LLVM = """
llvm.mlir.global internal @count(0 : i32) : i32
llvm.func @sink(i32, !llvm.ptr) -> i32
llvm.func @main(%a: i32, %c: i1) -> i32 {
  %p = llvm.mlir.addressof @count : !llvm.ptr
  llvm.cond_br %c, ^exit(%a : i32), ^loop(%a : i32)
^loop(%i: i32):
  %v = llvm.load %p : !llvm.ptr -> i32
  %d = llvm.sdiv %v, %i : i32
  %r = llvm.call @sink(%d, %p) : (i32, !llvm.ptr) -> i32
  llvm.cond_br %c, ^loop(%r : i32), ^exit(%d : i32)
^exit(%x: i32):
  llvm.return %x : i32
}
"""

TIR = """
func.func @main(%x: memref<8xui8>, %n: index) {
  %c0 = tir.constant 0 : index
  tir.for %i = %c0 to %n {
    %s = tir.reduce sum (%j = %c0 to %i) -> ui8 {
      %v = memref.load %x[%j] : memref<8xui8>
      %p = tir.popcount %v : ui8
      tir.yield %p : ui8
    }
    memref.store %s, %x[%i] : memref<8xui8>
  }
  func.return
}
"""

UNKNOWN = """
"x.function"() ({
^bb0(%a: !x.t):
  %b = "x.make"(%a) {size = 3 : i32} : (!x.t) -> !x.t
  "x.loop"(%b) ({
    "x.bug"(%a, %b) {fast, wide} : (!x.t, !x.t) -> ()
    "x.end"() : () -> ()
  }) : (!x.t) -> ()
  "x.end"() : () -> ()
}) : () -> ()
"""


def reduce(text, *patterns):
    """Returns the smallest text that has each pattern, and all the candidates on the way."""
    tested = []

    def test(draft):
        assert draft.reads_back()
        tested.append(draft.text)
        return all(re.search(pattern, draft.text) for pattern in patterns)

    start = first_drafts(Source(text), make_context(allow_unregistered=text is UNKNOWN))[0]
    assert test(start)
    result = minimize(start, REDUCTIONS, test, lambda draft: draft.key)
    assert len(set(tested)) == len(tested)
    return result, tested


def names(draft):
    return " ".join(op.name for op in draft.module.body.walk())


def check_with_mlir(texts):
    """MLIR's verifier knows rules that xDSL's does not."""
    if (tool := shutil.which("mlir-opt-22")) or os.environ.get("TIR_REQUIRE_MLIR"):
        command = [tool or "mlir-opt-22", "--split-input-file"]
        done = subprocess.run(
            command, input="// -----\n".join(texts), capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr


@pytest.mark.sweep
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        *((STRUCTURED, f"arith.{name}") for name in ("remsi", "cmpi", "shli", "divf")),
        (STRUCTURED, "vector.reduction"),
        (BLOCKS, "arith.muli"),
        (LLVM, "llvm.sdiv"),
        (TIR, "tir.popcount"),
    ],
    ids=lambda x: "" if "\n" in x else x,
)
def test_one_op_ends_alone_in_a_function_with_one_parameter(text, cause):
    result, tested = reduce(text, cause)
    dialect = "llvm" if text is LLVM else "func"
    assert names(result) == f"{dialect}.func {cause} {dialect}.return"
    assert re.search(r"@\w+\(%\w+: [\w<>]+\) \{\n", result.text), result.text
    if text is not TIR:
        check_with_mlir(tested)


@pytest.mark.sweep
@pytest.mark.parametrize(
    ("text", "patterns", "expected"),
    [
        (STRUCTURED, ["scf.for"], r"scf.for %i = (%\w+) to \1 step \1 \{\s*\}"),
        (STRUCTURED, [r"iter_args.*%j ="], r"iter_args\(%j = %\w+\) -> \(index\)"),
        (STRUCTURED, ["scf.if"], r"\n *scf.if %c \{\s*\}\n"),
        (STRUCTURED, ["scf.while"], r"scf.while \(\) : \(\) -> \(\)"),
        (STRUCTURED, ["affine.for"], r'\n *"?affine.for'),
        (STRUCTURED, ["func.call"], r"private @helper\(\) -> \(\)\n.*@main\(\) \{\s*func.call"),
        (STRUCTURED, ["get_global"], r"initial_value = dense<3> : tensor<4xi32>}>"),
        (BLOCKS, ["cf.switch"], r"default: \^bb\d,\s*1: \^bb\d,\s*2: \^bb\d\s*\]"),
        (BLOCKS, [r"cond_br.*(\^\w+)\(.*\), \1\("], r"\^\w+\(%\w+: i32\):"),
        (LLVM, ["llvm.call"], r"llvm.func @sink\(\)\n"),
        (UNKNOWN, ["x.bug.*wide"], r'\A[^\n]*\n *"x.bug"\(\) \{wide\}[^\n]*\n\}\n\Z'),
    ],
    ids=lambda x: x[0] if isinstance(x, list) else "",
)
def test_what_the_test_needs_loses_all_else(text, patterns, expected):
    result, tested = reduce(text, *patterns)
    assert re.search(expected, result.text), result.text
    if text is not UNKNOWN:
        check_with_mlir(tested)


@pytest.mark.slow
def test_a_test_that_needs_the_signature_gets_operands_and_constants():
    signature = r"@main\(%x: memref<8xf32>, %n: index, %c: i1\) -> i32"
    result, tested = reduce(STRUCTURED, signature, r"(?s)@main.*arith.shli")
    assert names(result) == "func.func arith.constant arith.shli func.return"
    check_with_mlir(tested)


def test_a_function_is_made_public_so_that_its_caller_can_go():
    text = """
    llvm.func internal @callee(%a: i32) { llvm.br ^next  ^next: llvm.return }
    llvm.func @caller(%a: i32) { llvm.call @callee(%a) : (i32) -> ()  llvm.return }
    """
    result, _ = reduce(text, "llvm.br", r"(llvm.call|llvm.func) @callee")
    assert names(result) == "llvm.func llvm.br llvm.return"


def test_the_original_module_is_left_alone():
    draft = first_drafts(Source(BLOCKS), make_context())[0]
    minimize(draft, REDUCTIONS, lambda x: "muli" in x.text, lambda x: x.key)
    assert replace(draft).text == draft.text


@pytest.mark.slow
def test_a_long_program_takes_few_tests():
    lines = (f"%{n + 1} = arith.addi %{n}, %{n // 2} {{n{n}}} : i32" for n in range(2000))
    text = "func.func @f(%0: i32) -> i32 {\n" + "\n".join(lines) + "\nfunc.return %2000 : i32\n}"
    result, tested = reduce(text, "n300}", "n1000}", "n1700}")
    assert names(result) == "func.func arith.addi arith.addi arith.addi func.return"
    assert len(tested) < 150
