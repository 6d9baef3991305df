"""The LLVM IR that is generated from the runtime library's C files."""

import os
import re
import shutil
from pathlib import Path

import pytest

from xdsl_tir.lowering.llvm import library, native
from xdsl_tir.lowering.llvm.library.generate import CLANG, compile_to_ir, device_triple, sources

ROOT = Path(__file__).parents[4]

FOR_EVERY_CPU = [source for source in sources() if device_triple(source) is None]


def test_all_ir_is_generated_from_c():
    packages = [path.parent for path in ROOT.glob("*/__init__.py")]
    found = {path for package in packages for path in package.rglob("*.ll")}
    assert found == {source.with_suffix(".ll") for source in sources()}


@pytest.mark.parametrize("source", sources(), ids=lambda path: path.name)
def test_the_committed_ir_is_current(source):
    if not shutil.which(CLANG):
        assert not os.environ.get("TIR_REQUIRE_CLANG"), f"{CLANG} is not installed"
        pytest.skip(f"needs {CLANG}")
    is_current = source.with_suffix(".ll").read_text() == compile_to_ir(source)
    assert is_current, "run `make support`"


@pytest.mark.parametrize("source", FOR_EVERY_CPU, ids=lambda path: path.name)
def test_the_ir_is_tied_to_no_target(source):
    text = source.with_suffix(".ll").read_text()
    particular = (
        r"^target |target-cpu|x86|\b(byval|sret)\(|va_start|thread_local| asm |clang version"
    )
    assert not re.search(particular, text, re.MULTILINE)
    assert native.generate([text], "obj", "aarch64-unknown-linux-gnu", "generic", "", level=1)


def test_the_grid_barrier_keeps_its_fences_and_whole_accesses():
    text = library.read("xdsl_tir.lowering.cuda", "device")
    ptx = native.generate([text], "asm", "nvptx64-nvidia-cuda", "sm_80", "").decode()
    barrier = ptx.partition("grid_barrier(")[2]
    steps = re.findall(r"bar\.sync|membar\.gl|atom\S+|ld\.volatile\S+", barrier)
    sync, fence, poll = "bar.sync", "membar.gl", "ld.volatile.b64"
    assert steps == [sync, fence, "atom.add.u64", poll, poll, fence, sync, poll]
    assert "atom.relaxed.gpu.cas.b64" in ptx
