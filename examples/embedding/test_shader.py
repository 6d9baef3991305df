"""Run these where this project and xdsl-tir are both installed."""

import subprocess
import sys
from pathlib import Path

import numpy as np
from xdsl_shader import compile_shader

FADE = Path(__file__).parent / "lit" / "fade.mlir"


def run(tool, *arguments, **options):
    command = [Path(sys.executable).with_name(tool), *arguments]
    return subprocess.run(command, text=True, check=True, capture_output=True, **options).stdout


def test_a_shader_runs():
    x = np.float32([-1, 1, 4, 100])
    compile_shader(FADE.read_text(), "fade")(x, 10, 42)
    assert x.tolist() == [0, 15, 26, 42]


def test_xdsl_opt_knows_both_projects():
    lowered = run("xdsl-opt", FADE, "-p", "lower-intrin")
    assert "llvm.sqrt" in lowered and "shader.smoothstep" in lowered


def test_tir_opt_offers_the_pass_as_a_flag():
    lowered = run("tir-opt", FADE, "--lower-shader")
    assert run("tir-run", "-", "[1, 4]", "10", "42", input=lowered) == "x = [15.0f, 26.0f]\n"
