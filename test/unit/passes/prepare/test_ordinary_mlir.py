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
from xdsl.dialects.math import Math

from xdsl_tir.dialects.parsing import parse
from xdsl_tir.dialects.printing import to_text
from xdsl_tir.dialects.upstream import arith, linalg, math
from xdsl_tir.runtime import build, interpret

PROGRAMS = sorted((Path(__file__).parents[3] / "mlir").glob("*.mlir"))

TO_LLVM = """
    convert-linalg-to-loops convert-vector-to-scf expand-strided-metadata lower-affine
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


@cache
def under_mlir_runner(path):
    # Only this pass lowers integer powers, and it fails on some other math ops.
    passes = ["convert-math-to-funcs"] * ("powi" in path.read_text())
    # MLIR can fold `isinf` and `isnormal`, but not lower them.
    passes += ["inline", "canonicalize"] * ("math.isinf" in path.read_text()) + TO_LLVM.split()
    lowered = output_of(mlir_tool("mlir-opt"), path, *(f"--{name}" for name in passes))
    runner = mlir_tool("mlir-runner")
    library = min((Path(runner).resolve().parents[1] / "lib").glob("libmlir_c_runner_utils.so*"))
    return output_of(runner, "--entry-point-result=void", f"--shared-libs={library}", stdin=lowered)


def through_mlir_opt(texts, *flags):
    joined = "// -----\n".join(texts)
    output = output_of(mlir_tool("mlir-opt"), "--split-input-file", *flags, stdin=joined)
    return dict(zip(PROGRAMS, output.split("// -----\n"), strict=True))


@cache
def reprints(*flags):
    return through_mlir_opt((path.read_text() for path in PROGRAMS), *flags)


def printed(module, capfd):
    module["main"]()
    return capfd.readouterr().out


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


def test_the_programs_use_all_of_arith_and_math():
    used = set(re.findall(r"\w+\.\w+", "".join(path.read_text() for path in PROGRAMS)))
    ops = (*Arith.operations, *Math.operations, *arith.ARITH.operations, *math.MATH.operations)
    assert len(PROGRAMS) >= 30
    assert not {op.name for op in ops} - used


WINDOW = "{strides = dense<[2, 1]> : vector<2xi64>, dilations = dense<[1, 2]> : vector<2xi64>}"
TRANSPOSED = """indexing_maps = [affine_map<(m, n, k) -> (k, m)>, affine_map<(m, n, k) -> (n, k)>,
                                 affine_map<(m, n, k) -> (m, n)>]"""
UNARY = "abs ceil copy erf exp floor log negf reciprocal round rsqrt sqrt square tanh"

NAMED_OPS = [
    *((name, "2x3xf64 2x3xf64") for name in UNARY.split()),
    *((name, "5xf32 5xf32 5xf32") for name in ("add", "sub", "mul", "div", "max", "min")),
    *((name, "5xi8 5xi8 5xi8") for name in ("sub", "div", "div_unsigned", "max", "min")),
    ("add", "5xi1 5xi1 5xi1"),
    ("powf", "5xf64 5xf64 5xf64"),
    ("select", "5xi1 5xi8 5xi8 5xi8"),
    ("copy", "5xi8 5xf32"),
    ("copy", "5xf64 5xi16"),
    ("copy {cast = #linalg.type_fn<cast_unsigned>}", "5xi8 5xi32"),
    ("elementwise kind=#linalg.elementwise_kind<max_unsigned>", "5xi8 5xi8 5xi8"),
    ("map { arith.subf }", "5xf32 5xf32 5xf32"),
    ("dot", "5xf32 5xf32 f64"),
    ("matvec", "2x3xi8 3xi16 2xi32"),
    ("vecmat", "2xf32 2x3xf32 3xf32"),
    ("matmul", "2x3xi8 3x4xi8 2x4xi32"),
    ("matmul {cast = #linalg.type_fn<cast_unsigned>}", "2x3xi8 3x4xi8 2x4xi32"),
    (f"matmul {TRANSPOSED}", "3x3xf32 3x3xf32 3x3xf32"),
    (f"contract {TRANSPOSED}", "3x2xf32 4x3xf32 2x4xf32"),
    ("batch_matvec", "2x3x4xf32 2x4xf32 2x3xf32"),
    ("batch_vecmat", "2x3xf32 2x3x4xf32 2x4xf32"),
    ("batch_matmul", "2x3x4xf32 2x4x5xf32 2x3x5xf32"),
    ("batch_reduce_matmul", "2x3x4xf32 2x4x5xf32 3x5xf32"),
    ("conv_1d", "6xf32 3xf32 4xf32"),
    ("conv_2d", "4x6xf32 2x3xf32 3x4xf32"),
    ("conv_3d", "3x4x6xf32 2x2x3xf32 2x3x4xf32"),
    ("conv_1d_ncw_fcw {strides = dense<2> : vector<1xi64>}", "2x3x7xf32 4x3x3xf32 2x4x3xf32"),
    ("conv_1d_nwc_wcf", "2x6x3xf32 2x3x4xf32 2x5x4xf32"),
    (f"conv_2d_nchw_fchw {WINDOW}", "1x3x6x7xi8 2x3x2x3xi8 1x2x3x3xi32"),
    (f"conv_2d_nhwc_fhwc {WINDOW}", "1x6x7x3xf32 2x2x3x3xf32 1x3x3x2xf32"),
    (f"conv_2d_nhwc_hwcf {WINDOW}", "1x6x7x3xf32 2x3x3x2xf32 1x3x3x2xf32"),
    ("conv_2d_nhwc_hwcf", "1x4x5x3xf32 2x3x3x2xf32 1x3x3x2xf32"),
    (f"conv_2d_ngchw_fgchw {WINDOW}", "1x2x3x6x7xf32 4x2x3x2x3xf32 1x2x4x3x3xf32"),
    (f"conv_2d_ngchw_gfchw {WINDOW}", "1x2x3x6x7xf32 2x4x3x2x3xf32 1x2x4x3x3xf32"),
    (f"conv_2d_nhwgc_gfhwc {WINDOW}", "1x6x7x2x3xf32 2x4x2x3x3xf32 1x3x3x2x4xf32"),
    (f"depthwise_conv_2d_nchw_chw {WINDOW}", "1x2x6x7xf32 2x2x3xf32 1x2x3x3xf32"),
    (f"depthwise_conv_2d_nhwc_hwc {WINDOW}", "1x6x7x2xf32 2x3x2xf32 1x3x3x2xf32"),
    *((f"pooling_nchw_{x} {WINDOW}", "1x2x6x7xf32 2x3xf32 1x2x3x3xf32") for x in ("max", "sum")),
    *(
        (f"pooling_nhwc_{x} {WINDOW}", "1x6x7x2xi8 2x3xi8 1x3x3x2xi8")
        for x in ("max", "min", "sum")
    ),
]


def random_values(random, shape, element):
    ints, signs = random.integers(1, 90, shape), random.choice([-1, 1], shape)
    values = signs > 0 if element == "i1" else ints * signs if element[0] == "i" else ints / 8
    return str(np.asarray(values).tolist()).lower()


def applying(op, operands):
    """A program that applies a linalg op to random buffers, and prints the last of them."""
    random, buffers, lines = np.random.default_rng(0), [], []
    for n, operand in enumerate(operands):
        *shape, element = operand.split("x")
        values = random_values(random, list(map(int, shape)), element)
        buffers.append(f"memref.global @g{n} : memref<{operand}> = dense<{values}>")
        lines.append(f"%{n} = memref.get_global @g{n} : memref<{operand}>")
    *types, output = (f"memref<{operand}>" for operand in operands)
    inputs = ", ".join(f"%{n}" for n in range(len(types)))
    lines.append(f"linalg.{op} ins({inputs} : {', '.join(types)}) outs(%{len(types)} : {output})")
    lines += [f"affine.for %i{axis} = 0 to {extent} {{" for axis, extent in enumerate(shape)]
    position = ", ".join(f"%i{axis}" for axis in range(len(shape)))
    lines += [f"%x = affine.load %{len(types)}[{position}] : {output}"]
    lines += [f"vector.print %x : {element}", "}" * len(shape)]
    return "\n".join([*buffers, "func.func @main() {", *lines, "return }"])


@pytest.mark.parametrize(("op", "operands"), NAMED_OPS, ids=lambda x: x.split()[0])
@pytest.mark.sweep
def test_a_named_linalg_op_computes_what_mlir_does(op, operands, tmp_path, capfd):
    (path := tmp_path / "named.mlir").write_text(text := applying(op, operands.split()))
    generic = output_of(mlir_tool("mlir-opt"), "--mlir-print-op-generic", path)
    reprinted = output_of(mlir_tool("mlir-opt"), stdin=to_text(parse(text)))
    for form in (text, generic, to_text(parse(generic)), reprinted):
        assert printed(interpret(form), capfd) == under_mlir_runner(path)


def test_each_named_linalg_op_is_compared_with_mlir():
    tested = {"fill", *(op.split()[0] for op, _ in NAMED_OPS)}
    assert not {op.name.removeprefix("linalg.") for op in linalg.LINALG.operations} - tested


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
