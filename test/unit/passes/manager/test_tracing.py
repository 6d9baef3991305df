"""`build` shows its pipeline as `tir-opt` does, and names a pass that is at fault."""

import pickle
import re
import sys
from pathlib import Path

import numpy as np
import pytest
from xdsl.utils.exceptions import PassFailedException

from xdsl_tir import frontend as T
from xdsl_tir.dialects import tir
from xdsl_tir.lowering import TirPipeline
from xdsl_tir.passes.loops.fills import SkipClearing
from xdsl_tir.passes.manager.spelling import spell_pipeline, split_pipeline
from xdsl_tir.runtime import CompileError, PassError, build
from xdsl_tir.tools.pass_flags import make_passes
from xdsl_tir.tools.universe import UNIVERSE

SQUARE = """
func.func @f(%a: i32, %b: f32) -> i32 {
  %r = arith.muli %a, %a : i32
  func.return %r : i32
}
"""


def banners(text):
    return re.findall(r"^// -----// IR Dump (.*) //----- //$", text, re.MULTILINE)


@pytest.mark.parametrize(
    "pipeline",
    [
        TirPipeline(sanitize=True, debug=True, defer_fallbacks=True),
        TirPipeline("llvm -mtriple=aarch64-linux-gnu -mcpu=neoverse-n1", fuse_fma=False),
        TirPipeline("cuda -arch=sm_90", check_bounds=False),
    ],
    ids=["sanitized", "arm", "cuda"],
)
def test_every_step_has_a_flag_and_its_spelling_reads_back(pipeline):
    steps = make_passes(split_pipeline(spell_pipeline([pipeline])), UNIVERSE.all_passes)
    assert steps == pipeline.passes()


@pytest.mark.parametrize("target", ["llvm", "cuda"])
def test_the_dump_of_a_build_replays(target, tool, capsys):
    file = Path(__file__).parents[4] / "benchmarks" / "kernels" / "softmax.mlir"
    module = build(file, target, dump_pass_pipeline=True)
    replayed = tool("tir-opt", file, "--pass-pipeline", capsys.readouterr().err.splitlines()[-1])
    assert replayed.stdout.strip() == module.source("mlir").strip()


def test_a_traced_build_does_not_come_from_the_cache(shared_cache, capsys):
    build(SQUARE)
    module = build(SQUARE, print_ir_before="raise-to-tir", print_ir_after=["tir-simplify"])
    out, err = capsys.readouterr()
    assert banners(err) == ["Before RaiseToTir (raise-to-tir)", "After Simplify (tir-simplify)"]
    assert (out, module["f"](3, 0.0)) == ("", 9)
    assert pickle.loads(pickle.dumps(module))["f"](4, 0.0) == 16
    assert capsys.readouterr().err == ""


def test_the_times_add_up(capsys):
    build(SQUARE, timing=True)
    rows = re.findall(r"^ +([\d.]+) \( *[\d.]+%\)  (\S.*)$", capsys.readouterr().err, re.MULTILINE)
    times = {name: float(seconds) for seconds, name in rows}
    assert {"Parser", "VectorizeLoops (vectorize-loops)", "LLVM"} < times.keys()
    assert times.pop("Total") == pytest.approx(sum(times.values()), abs=5e-5 * len(rows))


def test_a_kernel_takes_the_same_keywords(capsys):
    @T.kernel(print_ir_after="vectorize-loops")
    def double(x):
        for i in range(len(x)):
            x[i] *= 2

    double(np.ones(9, np.float32))
    err = capsys.readouterr().err
    assert banners(err) == ["After VectorizeLoops (vectorize-loops)"]
    assert "vector.load" in err


def test_wrong_keywords_are_refused():
    with pytest.raises(TypeError, match="unexpected keyword argument 'print_ir'"):
        build(SQUARE, print_ir=True)
    with pytest.raises(TypeError, match="expected the name of a pass or a list of names, got True"):
        build(SQUARE, print_ir_after=True)
    with pytest.raises(CompileError, match="there is no pass 'cse'"):
        build(SQUARE, print_ir_after="cse")


def test_a_pass_that_raises_is_named_and_reproduced(monkeypatch, tmp_path, tool):
    monkeypatch.setattr(SkipClearing, "run", lambda self, module: 1 // 0)
    for options in ({}, {"crash_reproducer": tmp_path / "r.mlir"}):
        with pytest.raises(PassError, match="skip-clearing raised ZeroDivisionError") as raised:
            build(SQUARE, **options)
        assert isinstance(raised.value.__cause__, ZeroDivisionError)
    assert "llvm.mul" in tool("tir-opt", tmp_path / "r.mlir", "--run-reproducer").stdout


def reject(error):
    def run(self, module):
        module.ops.first.emit_error("a strange shape", error)

    return run


@pytest.mark.parametrize(
    ("run", "kind", "message"),
    [
        (lambda self, module: sys.exit(), PassError, "raised SystemExit$"),
        (reject(ValueError("x")), PassError, "raised ValueError: x; a strange shape$"),
        (reject(PassFailedException()), CompileError, "skip-clearing failed: a strange shape"),
    ],
    ids=["exit", "fault", "refusal"],
)
def test_other_ways_for_a_pass_to_stop(run, kind, message, monkeypatch):
    monkeypatch.setattr(SkipClearing, "run", run)
    with pytest.raises(kind, match=message):
        build(SQUARE)


def mix_types(op):
    op.operands[1] = op.parent.args[1]


def drop_an_operand(op):
    op.operands = op.operands[:1]


@pytest.mark.parametrize("spoil", [mix_types, drop_an_operand])
def test_invalid_ir_is_traced_to_its_pass_whatever_then_fails(spoil, monkeypatch):
    def run(self, module):
        spoil(next(op for op in module.walk() if isinstance(op, tir.MulOp)))

    monkeypatch.setattr(SkipClearing, "run", run)
    with pytest.raises(PassError, match=r"skip-clearing left invalid IR:\n  tir.mul") as raised:
        build(SQUARE)
    assert "<string>" not in str(raised.value)
