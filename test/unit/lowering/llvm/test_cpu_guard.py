"""An exported library names the features that its CPU lacks, and runs where it has them all."""

import platform
import shutil
import subprocess

import emulators
import pytest

from xdsl_tir.lowering.llvm.cpu import find_cpu, host_cpu
from xdsl_tir.lowering.llvm.cpu_features import USED_BY_INTRINSICS, USED_UNASKED
from xdsl_tir.lowering.llvm.cpu_guard import guarded
from xdsl_tir.runtime import build

pytestmark = pytest.mark.skipif(
    platform.machine() != "x86_64" or not shutil.which("cc"), reason="needs x86-64 and cc"
)

KERNELS = """
func.func @f(%x: f32) -> f32 {
  %r = tir.fma %x, %x, %x : f32
  func.return %r : f32
}
func.func @"g (é)"(%x: i32) -> i32 {
  func.return %x : i32
}
"""

LACKS = "this library was compiled for another CPU; this one lacks "

CALLER = r"""
#include <stdint.h>
#include <stdio.h>

typedef struct { int32_t tag, padding; double real; } Any;
int __tvm_ffi_f(void *self, Any *arguments, int32_t count, Any *result);

void TVMFFIErrorSetRaisedFromCStr(const char *kind, const char *text) {
  printf("%s: %s\n", kind, text);
}

int main(void) {
  for (int i = 0; i < 2; i++) {
    Any x = {3, 0, 3.0}, result = {0};
    if (__tvm_ffi_f(0, &x, 1, &result) == 0) printf("%g\n", result.real);
  }
}
"""

LOADER = """
import sys, tvm_ffi
module = tvm_ffi.load_module(sys.argv[1])
for name in ("f", "g (é)"):
    try:
        print(module[name](3))
    except RuntimeError as error:
        print(error)
"""


def test_a_library_runs_where_it_was_compiled(python, tmp_path):
    build(KERNELS).export(library := tmp_path / "k.so")
    assert python(LOADER, library).split() == ["12.0", "3"]


def test_each_feature_is_found_where_llvm_finds_it(python, tmp_path):
    """No CPU has all of them. The intrinsic asks for those that are otherwise left out."""
    known = {*USED_UNASKED["x86_64"], *USED_BY_INTRINSICS["x86_64"]}
    crc = """
    func.func @crc(%x: i32) -> i32 {
      %r = tir.call_llvm_pure_intrin "llvm.x86.sse42.crc32.32.32"(%x, %x) : (i32, i32) -> i32
      func.return %r : i32
    }"""
    target = f"llvm -mcpu=x86-64 -mattr={','.join(sorted(known))}"
    build(KERNELS + crc, target).export(library := tmp_path / "k.so")
    message = LACKS + ", ".join(sorted(known - host_cpu().features))
    assert python(LOADER, library).splitlines() == [message] * 2


def test_a_library_for_the_oldest_cpu_has_no_check():
    text = "define i32 @__tvm_ffi_f(ptr %a, ptr %b, i32 %c, ptr %d) {\n  ret i32 0\n}"
    assert guarded(text, find_cpu("llvm -mcpu=x86-64"), calls_intrinsics=False) == [text]


def test_all_code_of_an_object_file_is_executable(tmp_path):
    """A linker would merge it into one section, but a JIT maps each section as it is marked."""
    build(KERNELS, "llvm -mcpu=x86-64-v3").export(tmp_path / "k.o")
    sections = subprocess.check_output(["readelf", "-SW", tmp_path / "k.o"], text=True)
    code = [line.split() for line in sections.splitlines() if " .text" in line]
    assert code
    assert all("AX" in fields for fields in code)


def emulated(architecture, target, folder, link):
    """A function that runs a program with the exported kernels on one of QEMU's CPUs."""
    emulators.require(qemu := f"qemu-{architecture}", link[0])
    build(KERNELS, target).export(folder / "k.o")
    (folder / "main.c").write_text(CALLER)
    unused = "-Wl,--unresolved-symbols=ignore-all"
    subprocess.run([*link, "-static", unused, "main.c", "k.o", "-o", "k"], cwd=folder, check=True)

    def run(cpu):
        done = subprocess.run([qemu, "-cpu", cpu, folder / "k"], capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        first, second = done.stdout.splitlines()
        assert first == second
        return first.removeprefix(f"RuntimeError: {LACKS}")

    return run


def test_on_older_x86_cpus(tmp_path):
    run = emulated("x86_64", "llvm -mcpu=x86-64-v3", tmp_path, ["cc"])
    assert run("Haswell") == "12"
    assert run("IvyBridge") == "avx2, bmi, bmi2, fma, lzcnt, movbe"
    assert run("Nehalem") == "avx, avx2, bmi, bmi2, f16c, fma, lzcnt, movbe"
    assert "sse4.2" in run("Opteron_G1")
    assert run("Haswell,-xsave") == "avx, avx2, f16c, fma"  # The system saves no wide registers.


def test_a_library_for_amd_runs_on_intel(tmp_path):
    assert emulated("x86_64", "llvm -mcpu=znver2", tmp_path, ["cc"])("Broadwell") == "12"


def test_on_older_arm_cpus(tmp_path):
    link = ["clang-22", "--target=aarch64-linux-gnu", "-fuse-ld=lld"]
    emulators.require_arm()
    run = emulated("aarch64", "llvm -mtriple=aarch64-linux-gnu -mcpu=neoverse-v2", tmp_path, link)
    assert run("max") == "12"
    assert {"dotprod", "lse", "sve", "sve2"} <= set(run("cortex-a53").split(", "))
    assert {"dotprod", "lse", "sve", "sve2"} & set(run("neoverse-n1").split(", ")) == {
        "sve",
        "sve2",
    }
