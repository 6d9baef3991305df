"""The disk cache saves work, and changes nothing else."""

import ctypes
import os
import pickle
import shutil
import stat
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from xdsl_tir import frontend as T
from xdsl_tir.compiler import cache
from xdsl_tir.compiler import driver as compiler
from xdsl_tir.dialects.parsing import parse
from xdsl_tir.dialects.source import Source
from xdsl_tir.passes import register_intrin_rule
from xdsl_tir.passes.rules import registry
from xdsl_tir.runtime import CompileError, build, register_extern, register_func
from xdsl_tir.runtime.calling import symbols
from xdsl_tir.runtime.calling.loading import core_library

ROOT = Path(__file__).parents[3]

PICK = """
func.func @pick(%table: memref<?xf32>, %i: index, %out: memref<1xf32>) -> f32 {
  %c0 = tir.constant 0 : index
  %x = memref.load %table[%i] : memref<?xf32>
  %y = tir.add %x, %x : f32
  memref.store %y, %out[%c0] : memref<1xf32>
  func.return %y : f32
}"""

TABLE = np.float32([1.5, 2.5, 4])

SCRIPT = f"""
import sys, numpy as np
from xdsl_tir.runtime import build
print(build({PICK!r})["pick"](np.float32([1.5, 2.5, 4]), 1, np.empty(1, "float32")))
"""


def unary(body):
    return f"func.func @f(%x: f32) -> f32 {{\n  %y = {body}\n  func.return %y : f32\n}}"


def pick(module, index=1):
    return module["pick"](TABLE, index, np.empty(1, "float32"))


@pytest.fixture
def folder(tmp_path, monkeypatch):
    core_library()  # So that the folder holds only what the test builds.
    monkeypatch.setenv("TIR_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(registry, "_rules", {k: dict(v) for k, v in registry._rules.items()})
    return tmp_path / "cache"


@pytest.fixture
def compiled(folder, monkeypatch):
    """Gains an item each time that LLVM compiles a program."""
    calls, real = [], compiler.compile_module
    monkeypatch.setattr(compiler, "compile_module", lambda *x: calls.append(x) or real(*x))
    return calls


def test_a_module_from_the_cache_is_like_a_fresh_one(compiled, tmp_path):
    fresh, again = build(PICK), build(PICK)
    assert len(compiled) == 1
    assert pick(again) == 5
    assert again.signatures == fresh.signatures
    assert pickle.dumps(again) == pickle.dumps(fresh)
    assert pick(pickle.loads(pickle.dumps(again))) == 5
    for form in ("mlir", "llvm", "asm"):
        assert again.source(form) == fresh.source(form)
    fresh.export(tmp_path / "fresh.o")
    again.export(tmp_path / "again.o")
    assert (tmp_path / "again.o").read_bytes() == (tmp_path / "fresh.o").read_bytes()
    with pytest.raises(IndexError, match="<string>:4:8: "):
        pick(again, 3)
    with pytest.raises(ValueError, match=r"argument 3 \(out\): .* read-only"):
        again["pick"](TABLE, 0, np.broadcast_to(np.float32(0), 1))


def test_c_functions_are_found_anew(compiled, monkeypatch):
    text = unary('tir.call_extern "cache_test"(%x) : (f32) -> f32')
    for _ in range(2):
        with pytest.raises(CompileError, match=r"no C function 'cache_test'\n  %y = tir.call_ext"):
            build(text)
    monkeypatch.setitem(symbols.registered_externs, "cache_test", 0)
    prototype = ctypes.CFUNCTYPE(ctypes.c_float, ctypes.c_float)
    for step in (1, 2):
        register_extern("cache_test", prototype(lambda x, step=step: x + step), override=True)
        assert build(text)["f"](10) == 10 + step
    assert len(compiled) == 1


def test_a_call_back_is_lent_the_arguments(compiled):
    text = """func.func @f(%m: memref<3xf32>) {
      tir.tvm_call_packed "cache_test.keep"(%m) : (memref<3xf32>) -> ()
      func.return
    }"""
    kept, array = [], TABLE.copy()
    register_func("cache_test.keep", kept.append, override=True)
    build(text)
    build(text)["f"](array)
    assert len(compiled) == 1
    assert np.shares_memory(kept[0], array)


@pytest.mark.parametrize(
    "options", [{"fuse_fma": False}, {"check_bounds": False}, {"target": "llvm -mcpu=native"}]
)
def test_each_option_is_in_the_key(compiled, options):
    build(PICK), build(PICK, **options), build(PICK, **options)
    assert len(compiled) == 2


def test_a_file_is_known_by_its_content_and_its_name(folder, tmp_path):
    for name, op, expected in [("a", "add", 5), ("a", "mul", 6.25), ("b", "mul", 6.25)]:
        (path := tmp_path / f"{name}.mlir").write_text(PICK.replace("tir.add", f"tir.{op}"))
        assert pick(build(path)) == expected
        with pytest.raises(IndexError, match=f"{name}.mlir:4:8: "):
            pick(build(path), 3)


def test_ir_is_known_by_its_locations_too(compiled):
    for line in (1, 1, 11):
        with pytest.raises(IndexError, match=f"a.mlir:{line + 3}:8: "):
            pick(build(parse(Source(PICK, "a.mlir", line))), 3)
    assert len(compiled) == 2


def test_constants_that_print_alike_are_told_apart(folder):
    text = """func.func @f() -> ui16 {{
      %x = tir.constant {:#x} : f16
      %bits = tir.reinterpret %x : f16 to ui16
      func.return %bits : ui16
    }}"""
    for bits in (0x0000, 0x8000, 0x7E01, 0x7E02):
        assert build(parse(text.format(bits)))["f"]() == bits


def test_a_kernel_is_known_by_the_values_that_it_closes_over(compiled):
    def scaled(factor):
        @T.kernel
        def scale(x):
            return x[1] * factor

        return scale(TABLE)

    assert [scaled(2), scaled(2), scaled(4)] == [5, 5, 10]
    assert len(compiled) == 2


def test_a_users_intrinsic_is_known_by_what_its_rule_emits(compiled):
    text = unary('tir.call_pure_intrin "scale"(%x) : (f32) -> f32')
    for factor in (2, 2, 3):
        register_intrin_rule("llvm", "scale", lambda c, k=factor: c.args[0] * k, override=True)
        assert build(text)["f"](5) == 5 * factor
    assert len(compiled) == 2


def test_a_rule_counts_even_if_only_another_rule_leads_to_it(compiled):
    text = unary("tir.rsqrt %x : f32")
    assert build(text)["f"](4) == 0.5
    for root in (4, 4, 8):
        register_intrin_rule("llvm", "sqrt", lambda call, root=root: root, override=True)
        assert build(text)["f"](4) == 1 / root
    assert len(compiled) == 3


def test_a_rule_that_arrives_during_a_build_spoils_nothing(folder, monkeypatch):
    def interrupted():
        register_intrin_rule("llvm", "exp", lambda call: 3, override=True)
        return real()

    real, text = compiler.make_context, unary("tir.exp %x : f32")
    with monkeypatch.context() as patch:
        patch.setattr(registry, "_rules", {k: dict(v) for k, v in registry._rules.items()})
        patch.setattr(compiler, "make_context", interrupted)
        assert build(text)["f"](0) == 3
    assert build(text)["f"](0) == 1


def test_a_hit_in_a_new_process_loads_no_compiler(folder, python):
    python(SCRIPT)
    before = {path: path.stat().st_ino for path in folder.iterdir()}
    assert len(before) == 2  # The program, and the runtime library.
    result, *loaded = python(SCRIPT + "print(*sys.modules)").split()
    assert result == "5.0"
    assert {path: path.stat().st_ino for path in folder.iterdir()} == before
    heavy = ("xdsl.parser", "xdsl.dialects.llvm", "xdsl_tir.dialects.tir", "xdsl_tir.passes.")
    assert not [name for name in loaded if name.startswith(heavy)]


def test_an_edit_to_the_compiler_is_noticed(folder, python, tmp_path):
    for layer in ("support", "dialects", "passes", "lowering", "compiler", "runtime"):
        shutil.copytree(ROOT / layer, tmp_path / "edited" / layer)
    script = SCRIPT.replace("xdsl_tir", "edited")
    python(script, cwd=tmp_path)
    with (tmp_path / "edited/passes/rules/llvm.py").open("a") as file:
        file.write("\n")
    python(script, cwd=tmp_path)
    assert len(list(folder.iterdir())) == 4


def test_many_processes_may_fill_it_at_once(folder, python):
    command = [sys.executable, "-c", SCRIPT]
    children = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(4)]
    assert [child.communicate()[0] for child in children] == [b"5.0\n"] * 4
    assert len(list(folder.iterdir())) == 2


def test_a_full_disk_leaves_nothing_behind(folder, python):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))"
    assert python(limit + SCRIPT, env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}) == "5.0\n"
    assert not list(folder.iterdir())


# The store alone. `fetch` gives the stored value, or else the one that it is offered.


def fetch(key, offered):
    return cache.cached(lambda: key, lambda: offered)


def test_it_is_private(folder):
    umask = os.umask(0)
    try:
        assert [fetch("key", 1), fetch("key", 2)] == [1, 1]
    finally:
        os.umask(umask)
    assert [stat.S_IMODE(x.stat().st_mode) for x in (folder, *folder.iterdir())] == [0o700, 0o600]


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({}, "/home/me/.cache/xdsl-tir"),
        ({"XDG_CACHE_HOME": "/var/mine"}, "/var/mine/xdsl-tir"),
        ({"XDG_CACHE_HOME": "relative"}, "/home/me/.cache/xdsl-tir"),
        ({"XDG_CACHE_HOME": "/var/mine", "TIR_CACHE_DIR": "~/tir"}, "/home/me/tir"),
        ({"TIR_CACHE_DIR": ""}, None),
    ],
)
def test_where_it_is(monkeypatch, variables, expected):
    monkeypatch.setattr(os, "environ", {"HOME": "/home/me", **variables})
    assert cache.location() == (expected and Path(expected))


def _replace_by(make):
    return lambda path: (path.rename(moved := path.with_name("moved")), make(path, moved))


DAMAGE = {
    "empty": lambda path: path.write_bytes(b""),
    "truncated": lambda path: path.write_bytes(path.read_bytes()[:-1]),
    "extended": lambda path: path.write_bytes(path.read_bytes() + b"."),
    "changed": lambda path: path.write_bytes(path.read_bytes().replace(b"first", b"worst")),
    "group-writable": lambda path: path.chmod(0o660),
    "world-writable": lambda path: path.chmod(0o606),
    "a link": _replace_by(Path.symlink_to),
    "a pipe": _replace_by(lambda path, moved: os.mkfifo(path, 0o600)),
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_a_bad_file_is_replaced(folder, damage):
    fetch("key", "first")
    damage(*folder.iterdir())
    assert [fetch("key", "second"), fetch("key", "third")] == ["second", "second"]


def test_a_file_serves_only_under_its_own_name(folder):
    fetch("a", 1), fetch("b", 2)
    shutil.copy(*folder.iterdir())
    assert [fetch("a", 1), fetch("b", 2)] == [1, 2]


@pytest.mark.parametrize("mode", [0o770, 0o707, 0o1777])
def test_a_shared_folder_is_neither_read_nor_written(folder, mode):
    fetch("old", 1)
    folder.chmod(mode)
    assert [fetch("old", 2), fetch("new", 3)] == [2, 3]
    assert len(list(folder.iterdir())) == 1


def test_the_folder_of_another_user_is_not_read(folder, monkeypatch):
    fetch("key", 1)
    monkeypatch.setattr(os, "geteuid", lambda: folder.stat().st_uid + 1)
    assert fetch("key", 2) == 2


def test_a_read_only_folder_still_serves(folder):
    fetch("old", 1)
    folder.chmod(0o500)
    assert [fetch("old", 2), fetch("new", 3)] == [1, 3]
    folder.chmod(0o700)


def test_a_folder_that_cannot_be_made_turns_it_off(folder):
    folder.write_text("a file")
    assert [fetch("key", 1), fetch("key", 2)] == [1, 2]


@pytest.mark.parametrize(("limit", "value"), [("MAX_FILES", 4), ("MAX_BYTES", 4500)])
def test_the_least_recently_used_files_go(folder, monkeypatch, limit, value):
    monkeypatch.setattr(cache, limit, value)
    folder.mkdir(0o700)
    (other := folder / "notes.txt").write_text("not ours")
    for key in "abcdae":
        fetch(key, bytes(1000))
        for path in folder.iterdir():  # A second passes.
            os.utime(path, (0, path.stat().st_mtime - 1))
    assert other.exists()
    assert [key for key in "acdeb" if fetch(key, None) is None] == ["b"]
