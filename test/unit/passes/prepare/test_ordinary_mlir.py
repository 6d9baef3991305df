"""Each program of test/mlir prints the same under both engines as under MLIR's own runner."""

import pickle
import re
import subprocess
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from mlir_tools import mlir_tool
from xdsl.dialects.arith import Arith
from xdsl.dialects.complex import Complex
from xdsl.dialects.math import Math

from xdsl_tir.dialects.parsing import parse
from xdsl_tir.dialects.printing import to_text
from xdsl_tir.dialects.upstream import arith, complex, index, math
from xdsl_tir.runtime import build, interpret

PROGRAMS = sorted((Path(__file__).parents[3] / "mlir").glob("*.mlir"))

TO_LLVM = """
    convert-linalg-to-loops expand-realloc convert-vector-to-scf memref-expand
    expand-strided-metadata lower-affine convert-complex-to-standard
    math-expand-ops=ops=clampf convert-scf-to-cf arith-expand
    convert-vector-to-llvm convert-math-to-llvm convert-math-to-libm convert-vector-to-llvm
    convert-to-llvm reconcile-unrealized-casts
"""

REPRINTS = [
    [],
    ["--mlir-print-op-generic"],
    ["--mlir-print-debuginfo"],
    ["--mlir-print-op-generic", "--mlir-print-debuginfo"],
    [
        "--convert-linalg-to-loops",
        "--expand-strided-metadata",
        "--lower-affine",
        "--convert-scf-to-cf",
    ],
    ["--linalg-generalize-named-ops", "--canonicalize", "--cse"],
    ["--convert-linalg-to-affine-loops", "--affine-parallelize", "--fold-memref-alias-ops"],
]

each_program = pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: path.stem)


def output_of(*command, stdin=None):
    done = subprocess.run(command, input=stdin, capture_output=True, text=True, timeout=60)
    assert done.returncode == 0, done.stderr
    return done.stdout


def without_addresses(text):
    return re.sub(r"base@ = 0x[0-9a-f]+ ", "base@ = ADDRESS ", text)


@cache
def under_mlir_runner(path):
    # Only this pass lowers integer powers, and it fails on some other math ops.
    passes = ["convert-math-to-funcs"] * ("powi" in path.read_text())
    # MLIR can fold `isinf` and `isnormal`, but not lower them.
    passes += ["inline", "canonicalize"] * ("math.isinf" in path.read_text()) + TO_LLVM.split()
    if re.search(r"\btensor\.", path.read_text()):
        passes.insert(0, "one-shot-bufferize=bufferize-function-boundaries")
    lowered = output_of(mlir_tool("mlir-opt"), path, *(f"--{name}" for name in passes))
    runner = mlir_tool("mlir-runner")
    folder = Path(runner).resolve().parents[1] / "lib"
    libraries = (min(folder.glob(f"libmlir_{x}runner_utils.so*")) for x in ("", "c_"))
    flags = [f"--shared-libs={library}" for library in libraries]
    return without_addresses(output_of(runner, "--entry-point-result=void", *flags, stdin=lowered))


def through_mlir_opt(texts, *flags):
    joined = "// -----\n".join(texts)
    output = output_of(mlir_tool("mlir-opt"), "--split-input-file", *flags, stdin=joined)
    return dict(zip(PROGRAMS, output.split("// -----\n"), strict=True))


@cache
def reprints(*flags):
    return through_mlir_opt((path.read_text() for path in PROGRAMS), *flags)


def printed(module, capfd):
    module["main"]()
    return without_addresses(capfd.readouterr().out)


@each_program
def test_both_engines_print_what_mlir_runner_prints(path, capfd):
    compiled = printed(build(path), capfd)
    assert compiled
    assert printed(interpret(path), capfd) == compiled
    assert compiled == under_mlir_runner(path)


@pytest.mark.slow
@each_program
def test_it_reads_each_form_that_mlir_opt_prints(path, capfd):
    for flags in REPRINTS:
        text = reprints(*flags)[path]
        assert printed(interpret(text), capfd) == under_mlir_runner(path), flags


@each_program
@pytest.mark.sweep
def test_what_we_print_reads_back(path, capfd):
    text, module = to_text(parse(path.read_text())), interpret(path)
    copy, expected = pickle.loads(pickle.dumps(module)), printed(module, capfd)
    assert printed(copy, capfd) == expected
    assert printed(interpret(text), capfd) == expected


def test_mlir_reads_what_we_print():
    through_mlir_opt(to_text(parse(path.read_text()), locations=True) for path in PROGRAMS)


def test_tir_run_prints_what_mlir_runner_prints(tool):
    path = next(path for path in PROGRAMS if path.stem == "vector-print")
    for flags in ([], ["--interpret"]):
        assert tool("tir-run", path, *flags).stdout == under_mlir_runner(path)


def test_the_programs_use_all_of_arith_math_complex_and_index():
    used = set(re.findall(r"\w+(?:\.\w+)+", "".join(path.read_text() for path in PROGRAMS)))
    ops = (*Arith.operations, *Math.operations, *arith.ARITH.operations, *math.MATH.operations)
    ops += (*Complex.operations, *complex.COMPLEX.operations, *index.INDEX.operations)
    assert len(PROGRAMS) >= 30
    assert not {op.name for op in ops} - used


def test_dynamic_extents_of_a_linalg_op_must_agree():
    text = """func.func @f(%a: memref<?xf32>, %b: memref<?xf32>) {
      linalg.copy ins(%a : memref<?xf32>) outs(%b : memref<?xf32>)
      return
    }"""
    with pytest.raises(ValueError, match="axis 0 of operand 1 has the extent 3, but must have 2"):
        build(text)["f"](np.ones(2, np.float32), np.ones(3, np.float32))


@pytest.mark.parametrize("engine", [build, interpret])
def test_clampf_keeps_both_bounds(engine):
    clamp = engine("""func.func @f(%x: f32, %low: f32, %high: f32) -> f32 {
      %r = math.clampf %x to [%low, %high] : f32
      return %r : f32
    }""")["f"]
    assert [clamp(x, -1.0, 2.0) for x in (-3.0, 0.5, 3.0)] == [-1, 0.5, 2]
