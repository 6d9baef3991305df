"""Targets, and what LLVM would end the process for."""

import platform
import re

import pytest

from xdsl_tir.lowering.llvm.cpu import find_cpu, host_cpu
from xdsl_tir.runtime import CompileError, build

x86_only = pytest.mark.skipif(platform.machine() != "x86_64", reason="needs x86-64")

MUL_ADD = """
func.func @plain(%a: f32, %b: f32, %c: f32) -> f32 {
  %p = tir.mul %a, %b : f32
  %r = tir.add %p, %c : f32
  func.return %r : f32
}
func.func @fused(%a: f32, %b: f32, %c: f32) -> f32 {
  %r = tir.fma %a, %b, %c : f32
  func.return %r : f32
}
"""
CANCELLING = (1 + 2**-23, 1 - 2**-23, -1)


def test_fusion_follows_the_option_and_the_hardware():
    assert build(MUL_ADD)["plain"](*CANCELLING) == (-(2**-46) if host_cpu().has_fma else 0)
    assert build(MUL_ADD, fuse_fma=False)["plain"](*CANCELLING) == 0


@x86_only
def test_without_the_hardware_only_fma_itself_rounds_once():
    module = build(MUL_ADD, "llvm -mcpu=x86-64")
    assert module["plain"](*CANCELLING) == 0
    assert module["fused"](*CANCELLING) == -(2**-46)
    assert "vfmadd" not in module.source("asm")


@x86_only
def test_a_named_cpu_has_its_features():
    assert {"avx2", "fma"} <= find_cpu("llvm -mcpu=x86-64-v3").features
    assert not find_cpu("llvm -mcpu=x86-64-v3 -mattr=-fma").has_fma


@x86_only
@pytest.mark.parametrize(
    ("target", "why"),
    [
        ("llvm -mtriple=aarch64-linux-gnu", "it is for aarch64"),
        ("llvm -mtriple=x86_64-linux-android30 -mattr=+fma", "it is for Android"),
        ("llvm -mcpu=sapphirerapids -mattr=+xop", "this CPU lacks"),  # None has all of those.
    ],
)
def test_code_for_another_cpu_builds_but_does_not_run(target, why):
    module = build(MUL_ADD, target)
    assert "fmadd" in module.source("asm")
    with pytest.raises(RuntimeError, match=f"plain cannot run here: {why}"):
        module["plain"]


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ("llvm -mcpu=pentium9", "'pentium9' is not a recognized processor"),
        ("llvm -mattr=+warp", "'+warp' is not a recognized feature"),
        ("llvm -O3", "the target llvm takes -mcpu"),
        ("llvm -mtriple=wasm32-wasi", "not for wasm32-wasi"),
        ("llvm -mtriple=x86_64-apple-darwin", "64-bit Linux (-mtriple=x86_64-linux-gnu), not for"),
        ("llvm -mtriple=arm64-apple-macosx14.0", "not for arm64-apple-macosx14.0"),
        ("llvm -mtriple=x86_64-pc-windows-msvc", "not for x86_64-pc-windows-msvc"),
        ("llvm -mtriple=x86_64-w64-mingw32", "not for x86_64-w64-mingw32"),
        ("llvm -mtriple=x86_64-unknown-freebsd", "not for x86_64-unknown-freebsd"),
        ("llvm -mtriple=aarch64-none-elf", "not for aarch64-none-elf"),
        ("llvm -mtriple=x86_64-linux-gnux32", "not for x86_64-linux-gnux32"),
        ("llvm -mtriple=x86_64-pc-linux-gnu-macho", "not for x86_64-pc-linux-gnu-macho"),
        ("opencl", 'only the targets "llvm" and "cuda" can be compiled'),
        ("", "the target is empty"),
    ],
)
def test_a_wrong_target_is_an_error(target, message, capfd):
    with pytest.raises(CompileError, match=re.escape(message)):
        build(MUL_ADD, target)
    assert capfd.readouterr().err == ""


def calling(op, name, type):
    return f"""func.func @f(%x: {type}) -> {type} {{
  %r = tir.{op} "{name}"(%x) : ({type}) -> {type}
  func.return %r : {type}
}}"""


@pytest.mark.parametrize(
    ("name", "type"),
    [("llvm.nonsense", "i32"), ("llvm.sqrt", "i32"), ("llvm.nvvm.rcp.rn.f", "f32")],
)
def test_a_wrong_intrinsic_is_an_error_at_its_op(engine, name, type):
    with pytest.raises(CompileError, match=rf":2:8: error: .*{re.escape(name)}"):
        engine(calling("call_llvm_pure_intrin", name, type))


@x86_only
def test_a_target_intrinsic_needs_its_feature():
    text = calling("call_llvm_pure_intrin", "llvm.x86.avx.rcp.ps.256", "vector<8xf32>")
    assert "vrcpps" in build(text, "llvm -mcpu=x86-64-v3").source("asm")
    with pytest.raises(CompileError, match=r":2:8: error: .*cannot compile it for x86-64"):
        build(text, "llvm -mcpu=x86-64")


def test_a_missing_extern_is_an_error_at_its_op(engine):
    with pytest.raises(CompileError, match=r":2:8: error: .*there is no C function 'no_such'"):
        engine(calling("call_extern", "no_such", "i32"))


def test_the_forms_of_source():
    module = build(MUL_ADD)
    assert "llvm.func @__tvm_ffi_plain" in module.source("mlir")
    assert "@llvm.fma.f32" in module.source("llvm")
    assert "__tvm_ffi_plain:" in module.source("asm")
    with pytest.raises(ValueError, match="got 'c'"):
        module.source("c")


def test_a_target_must_be_a_string():
    with pytest.raises(TypeError, match='a target is a string such as "llvm", got NoneType'):
        build("", target=None)
