"""No valid program makes LLVM end the process. `python -m aborts` is the whole search."""

import os
import re

import aborts
import pytest

from xdsl_tir.lowering.llvm import native
from xdsl_tir.runtime import CompileError, build


@pytest.mark.parametrize("name", [".Ltmp0", r"\01", "__xdsl_tir_begin"])
def test_a_name_that_llvm_or_the_runtime_library_keeps_is_refused(name):
    text = f'func.func @f() {{\n  tir.call_extern "{name}"() : () -> ()\n  func.return\n}}'
    with pytest.raises(CompileError, match=r"2:3: error: tir.call_extern: .* is no C function"):
        build(text)


def test_the_search_finds_a_planted_abort(monkeypatch):
    generate = native.generate

    def aborting(texts, *job, **options):
        return os.abort() if "llvm.fshr" in texts[0] else generate(texts, *job, **options)

    monkeypatch.setattr(native, "generate", aborting)
    functions = list(aborts.intrinsics())[8:12]
    (found,) = aborts.search(aborts.compile_functions, functions, ["llvm"])
    assert "llvm.fshr" in found


@pytest.mark.slow
def test_a_sample_of_ops_and_intrinsics():
    functions = [*aborts.intrinsics(), *aborts.value_ops()][::7]
    assert not list(aborts.search(aborts.compile_functions, functions, aborts.TARGETS))


@pytest.mark.slow
@pytest.mark.parametrize("target", aborts.TARGETS)
def test_a_sample_of_programs(target):
    assert not list(aborts.search(aborts.compile_programs, aborts.fuzzed(range(1, 20)), [target]))


def test_llvm_may_give_up_on_the_llvm_dialect(tool):
    text = 'llvm.func @".Lx"()\nllvm.func @f() {\n  llvm.call @".Lx"() : () -> ()\n  llvm.return\n}'
    error = tool("tir-opt", "-t", "obj", input=text).stderr
    assert re.search(r"error: .*LLVM cannot compile it .*Undefined temporary symbol", error)
