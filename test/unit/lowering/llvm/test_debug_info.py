"""What `debug=True` adds to the code, and what it leaves as it was."""

import ast
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from simulator.tools import assemble

from xdsl_tir import frontend as T
from xdsl_tir.dialects.parsing import parse
from xdsl_tir.passes.utils.frames import frames_in
from xdsl_tir.runtime import build
from xdsl_tir.runtime.calling import perf

KERNELS = sorted((Path(__file__).parents[4] / "benchmarks" / "kernels").glob("*.mlir"))

DWARFDUMP = shutil.which("llvm-dwarfdump-22")

ODD_LOCATIONS = [
    r'"a \"b\" \\ c.py":3:4',
    r'"größe/日本.py":3:4',
    r'"a\0A.invalid\00b":3:4',
    '"":3:4',
    '"a.py":0:0',
    '"a.py":99999999999:99999',
    'callsite(unknown at "a.py":3:4)',
    'callsite("a.py":3:4 at unknown)',
    'callsite("a\\0Ab"("a.py":3:4) at ""("b.py":1:1))',
    'fused["a.py":3:4, "b.py":5:6]',
]


@pytest.fixture(autouse=True)
def private_perf_map(tmp_path, monkeypatch):
    monkeypatch.setattr(perf, "_PATH", str(tmp_path / "perf-{}.map"))


def instructions(assembly):
    """The instructions alone, since directives, comments and the numbers of labels may differ."""
    lines = re.findall(r"^\t([a-z].*?)\s*(?:# .*|// .*)?$", assembly, re.MULTILINE)
    assert len(lines) > 10
    return [re.sub(r"tir\.worker|tir\.func\.\w+\.parallel", "worker", line) for line in lines]


def subprograms(module):
    return set(re.findall(r'DISubprogram\(name: "(.*?)"', module.source("llvm")))


@pytest.mark.parametrize("path", KERNELS, ids=lambda path: path.stem)
@pytest.mark.sweep
def test_the_instructions_stay_the_same(path):
    plain, debugged = (build(path, debug=debug).source("asm") for debug in (False, True))
    assert ".loc\t" in debugged and ".cfi_startproc" in debugged
    assert ".loc\t" not in plain
    assert instructions(plain) == instructions(debugged)


@pytest.mark.skipif(not DWARFDUMP, reason="llvm-dwarfdump is not installed")
def test_any_location_gives_valid_dwarf(tmp_path):
    functions = [
        f"""func.func @f{i}(%a: i32) -> i32 {{
          %r = tir.mul %a, %a : i32 loc({location})
          func.return %r : i32
        }} loc({location})"""
        for i, location in enumerate(ODD_LOCATIONS)
    ]
    module = build("\n".join(functions), debug=True)
    assert [module[f"f{i}"](3) for i in range(len(functions))] == [9] * len(functions)
    assert not re.search(r"^\.invalid", module.source("asm"), re.MULTILINE)
    module.export(path := tmp_path / "odd.o")
    subprocess.run([DWARFDUMP, "--verify", "--quiet", path], check=True)
    table = subprocess.check_output([DWARFDUMP, "--debug-line", path], text=True)
    names = re.findall(r'(?:name:|\] =) (".*")', table)
    decoded = {
        ast.literal_eval(f"b{name}").decode() for name in names
    }  # It prints strings as C does.
    assert {'a "b" \\ c.py', "größe", "日本.py", "a?.invalid?b"} <= decoded


def test_copies_of_a_function_keep_its_name():
    @T.kernel
    def twice(a):
        return a + a

    @T.kernel
    def scale(x, y, n):
        for i in T.parallel(x.shape[0]):
            y[i] = twice(x[i]) + twice(n)

    x = np.ones(4, np.float32)
    module = build(scale.ir(x, x, 1), "llvm -mcpu=native", debug=True)
    assert "scale.disjoint" in module.source("llvm")
    assert subprograms(module) == {"__tvm_ffi_scale", "scale", "scale.parallel", "twice"}


def test_an_error_in_an_inlined_function_keeps_its_position():
    text = """func.func private @at(%x: memref<?xi32>, %i: index) -> i32 {
      %r = memref.load %x[%i] : memref<?xi32>
      func.return %r : i32
    }
    func.func @f(%x: memref<?xi32>, %i: index) -> i32 {
      %r = func.call @at(%x, %i) : (memref<?xi32>, index) -> i32
      func.return %r : i32
    }"""
    with pytest.raises(IndexError, match=r"^<string>:2:12: "):
        build(text, debug=True)["f"](np.zeros(2, np.int32), 2)


def test_a_location_that_doubles_with_each_alias_is_cut_short():
    aliases = [f"#l{i + 1} = loc(callsite(#l{i} at #l{i}))" for i in range(12)]
    text = "\n".join(['#l0 = loc("a.py":1:1)', *aliases, "func.func private @f() loc(#l12)"])
    assert len(frames_in(parse(text).body.block.first_op.location)) == 64


LAUNCH = """
func.func private @square(%a: i32) -> i32 {
  %r = tir.mul %a, %a : i32 loc(LOCATION)
  func.return %r : i32
}
func.func @squares(%x: memref<32xi32>) {
  %c0 = tir.constant 0 : index
  %c32 = tir.constant 32 : index
  tir.for "threadIdx.x" %i = %c0 to %c32 {
    %a = memref.load %x[%i] : memref<32xi32>
    %r = func.call @square(%a) : (i32) -> i32
    memref.store %r, %x[%i] : memref<32xi32>
  }
  func.return
}
"""


@pytest.mark.parametrize("location", ODD_LOCATIONS)
@pytest.mark.sweep
def test_ptx_with_lines_assembles(location):
    module = build(LAUNCH.replace("LOCATION", location), "cuda -arch=sm_80", debug=True)
    ptx = module.source("ptx")
    assert re.search(r"\.loc\t\d+ 12 5", ptx)
    assert "squares" in subprograms(module)
    assemble(ptx, "sm_80")


def test_a_launch_with_lines_runs(gpu):
    x = np.arange(32, dtype=np.int32)
    gpu(LAUNCH.replace("LOCATION", '"a.py":3:4'), debug=True)["squares"](x)
    assert x.tolist() == [i * i for i in range(32)]
