"""The LLVM IR that is generated from the support code in C."""

import os
import re
import shutil

import pytest

from xdsl_tir.lowering.llvm import native
from xdsl_tir.lowering.llvm.library.generate import CLANG, compile_to_ir, sources

each_source = pytest.mark.parametrize("source", sources(), ids=lambda path: path.name)


@each_source
def test_the_committed_ir_is_current(source):
    if not shutil.which(CLANG):
        assert not os.environ.get("TIR_REQUIRE_CLANG"), f"{CLANG} is not installed"
        pytest.skip(f"needs {CLANG}")
    is_current = source.with_suffix(".ll").read_text() == compile_to_ir(source)
    assert is_current, "run `make support`"


@each_source
def test_the_ir_is_tied_to_no_target(source):
    text = source.with_suffix(".ll").read_text()
    particular = r"^target |target-cpu|x86|\b(byval|sret)\(|va_start|thread_local|clang version"
    assert not re.search(particular, text, re.MULTILINE)
    assert native.generate([text], "obj", "aarch64-unknown-linux-gnu", "generic", "", level=1)
