"""Large globals pass through builds, the cache, pickles and exports as bytes."""

import gc
import os
import pickle
import subprocess
import tempfile
import tracemalloc
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import tvm_ffi

from xdsl_tir.compiler import cache, driver
from xdsl_tir.dialects.parsing import parse
from xdsl_tir.lowering.llvm import program
from xdsl_tir.runtime import CompileError, build
from xdsl_tir.support.blobs import Spool

WEIGHTS = np.random.default_rng(0).standard_normal(600_001, np.float32)
FLAGS = np.random.default_rng(1).random(5003) < 0.5


def model(weights=WEIGHTS, constant="constant"):
    w, b = f"memref<{len(weights)}xf32>", f"memref<{len(FLAGS)}xi1>"
    bits = np.packbits(FLAGS, bitorder="little").tobytes()
    update = "" if constant else f"memref.store %zero, %w[%i] : {w}"
    return f"""
    memref.global "private" constant @b : {b} = dense<"0x{bits.hex()}">
    memref.global "private" constant @unused : memref<4096xi8> = dense<7>
    memref.global "private" {constant} @w : {w} = dense<"0x{weights.tobytes().hex()}">
    func.func @weight(%i: index) -> f32 {{
      %w = memref.get_global @w : {w}
      %x = memref.load %w[%i] : {w}
      %zero = arith.constant 0.0 : f32
      {update}
      return %x : f32
    }}
    func.func @flag(%i: index) -> i1 {{
      %b = memref.get_global @b : {b}
      %x = memref.load %b[%i] : {b}
      return %x : i1
    }}
    func.func @address() -> !tir.handle {{
      %w = memref.get_global @w : {w}
      %first = arith.constant 0 : index
      %p = tir.address_of %w, %first : ({w}, index) -> !tir.handle
      return %p : !tir.handle
    }}"""


MODEL = model()
SMALL = model(WEIGHTS[:2000])


def check(module, weights=WEIGHTS):
    at = [*range(0, len(weights), 997), len(weights) - 1]
    assert [module["weight"](i) for i in at] == list(weights[at])
    assert [module["flag"](i) for i in range(0, len(FLAGS), 7)] == list(FLAGS[::7])
    address = module["address"]()
    assert getattr(address, "value", address) % 64 == 0


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("TIR_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


def largest(folder):
    return max(folder.iterdir(), key=lambda path: path.stat().st_size)


def test_llvm_never_sees_the_weights():
    check(module := build(MODEL))
    assert len(module._artifact.code.text) + len(module._artifact.image) < 100_000


def test_a_build_for_debugging():
    check(build(SMALL, debug=True), WEIGHTS[:2000])


def test_a_module_from_ir_or_from_mlirs_bindings():
    class Bound:
        operation = SimpleNamespace(get_asm=None)

        def __str__(self):
            return SMALL

    check(build(Bound()), WEIGHTS[:2000])
    for weights in (WEIGHTS[:2000], WEIGHTS[1:2001]):
        check(build(parse(model(weights))), weights)


def test_each_module_has_its_own_mutable_global():
    first, second = (build(model(constant=""))["weight"] for _ in range(2))
    assert [first(5), first(5), second(5)] == [WEIGHTS[5], 0, WEIGHTS[5]]


def test_python_keeps_no_copy_of_the_weights(folder):
    build(SMALL)  # This imports the compiler.
    tracemalloc.start()
    try:
        module = build(model(np.tile(WEIGHTS, 4)))
        gc.collect()
        assert tracemalloc.get_traced_memory()[0] < WEIGHTS.nbytes
    finally:
        tracemalloc.stop()
    assert module["weight"](len(WEIGHTS) + 1) == WEIGHTS[1]


def test_weights_stay_in_memory_if_no_file_can_be_made(monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))
    data = np.random.default_rng(2).bytes(3 << 20)
    blob = Spool().add(data)
    assert bytes(blob) == b"".join(blob.pieces()) == data


def test_the_cache_tells_weights_apart_and_holds_them_once(folder, monkeypatch):
    other = np.append(WEIGHTS[:-1], np.float32(1))
    build(MODEL), build(model(other))
    assert largest(folder).stat().st_size < WEIGHTS.nbytes + 100_000
    monkeypatch.delattr(driver, "compile_program")
    check(build(MODEL))
    check(build(model(other)), other)


DAMAGE = {
    "changed": lambda data: data[:-1000] + bytes(4) + data[-996:],
    "truncated": lambda data: data[:-1],
    "extended": lambda data: data + b"\0",
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_damaged_weights_in_the_cache_are_never_used(folder, damage):
    text = MODEL.replace(WEIGHTS.tobytes().hex(), "0000803F")  # A splat is not part of the key.
    build(text)
    gc.collect()
    earlier, whole = build(text), (entry := largest(folder)).read_bytes()
    entry.write_bytes(damage(whole))
    assert build(text)["weight"](len(WEIGHTS) - 250) == earlier["weight"](0) == 1
    assert entry.read_bytes()[-2000:] == whole[-2000:]


def test_large_entries_push_out_only_each_other(folder, monkeypatch):
    monkeypatch.setattr(cache, "LARGE_FILE", 2000)
    monkeypatch.setattr(cache, "MAX_BYTES", 2000)
    monkeypatch.setattr(cache, "MAX_BYTES_IN_LARGE_FILES", 25_000)
    sizes = {"small": 1000, "old": 10_000, "new": 10_000, "newest": 10_000, "huge": 30_000}
    for key, size in sizes.items():
        cache.cached(lambda: key, lambda: bytes(size))  # noqa: B023
        for path in folder.iterdir():  # A second passes.
            os.utime(path, (0, path.stat().st_mtime - 1))
    lost = [key for key in sizes if cache.cached(lambda: key, lambda: None) is None]  # noqa: B023
    assert lost == ["old", "huge"]


def test_a_pickle_holds_the_weights_as_bytes(engine):
    pickled = pickle.dumps(engine(MODEL))
    assert len(pickled) < WEIGHTS.nbytes + 20_000
    check(pickle.loads(pickled))


def test_a_stored_pickle_of_format_2_opens():
    stored = Path(__file__).with_name("data") / "format_2.pickle"
    square = pickle.loads(stored.read_bytes())["square"]
    assert [square(i) for i in (0, 7, 299)] == [0, 49, 89401]


def test_a_pickle_opens_in_a_new_process(tmp_path, python):
    (path := tmp_path / "model.pickle").write_bytes(pickle.dumps(build(MODEL)["weight"]))
    script = f"import pickle; print(pickle.load(open({str(path)!r}, 'rb'))(600_000))"
    assert float(python(script)) == WEIGHTS[-1]


def test_an_export_holds_the_weights(tmp_path):
    build(MODEL).export(path := tmp_path / "model.so")
    assert path.stat().st_size < WEIGHTS.nbytes + 200_000
    check(tvm_ffi.load_module(str(path)))


def test_the_globals_of_two_exported_objects_do_not_clash(tmp_path):
    build(MODEL).export(tmp_path / "a.o")
    build(model(-WEIGHTS).replace("func.func @", "func.func @other_")).export(tmp_path / "b.o")
    subprocess.run(["cc", "-shared", "-o", "both.so", "a.o", "b.o"], cwd=tmp_path, check=True)
    check(both := tvm_ffi.load_module(str(tmp_path / "both.so")))
    assert both["other_weight"](9) == -WEIGHTS[9]


def test_an_export_for_another_architecture_holds_the_weights(tmp_path):
    build(MODEL, "llvm -mtriple=aarch64-linux-gnu").export(path := tmp_path / "model.o")
    assert WEIGHTS.tobytes() in path.read_bytes()


def test_an_export_that_is_too_large_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(program, "MAX_EXPORTED_BYTES", 1 << 20)
    with pytest.raises(CompileError, match="take 2 MiB, which is past the limit of 1 MiB"):
        build(MODEL).export(tmp_path / "model.so")


def test_text_is_whole():
    module = build(model(np.frombuffer(b"text" * 1999 + b"ends", np.float32)))
    assert "text" * 1999 + "ends" in module.source("llvm")
    assert "text" * 1999 + "ends" in module.source("asm")
    assert (b"text" * 1999 + b"ends").hex().upper() in module.source("mlir")


def test_dumps_leave_the_weights_out(capsys):
    build(MODEL, print_ir_after="inline-calls,convert-tir-to-llvm")
    dumps = capsys.readouterr().err
    assert "dense_resource<__elided__> : tensor<600001xf32>" in dumps and len(dumps) < 200_000


def test_a_kernel_on_a_gpu_has_its_table_in_its_code():
    table = (b"\1\2\3\4" * 1999 + b"\5\6\7\10").hex()
    text = f"""
    memref.global "private" constant @table : memref<2000xi32> = dense<"0x{table}">
    func.func @copy(%out: memref<2000xi32>) {{
      %first = arith.constant 0 : index
      %end = arith.constant 2000 : index
      tir.for "blockIdx.x" %i = %first to %end {{
        %table = memref.get_global @table : memref<2000xi32>
        %x = memref.load %table[%i] : memref<2000xi32>
        memref.store %x, %out[%i] : memref<2000xi32>
      }}
      return
    }}"""
    ptx = build(text, "cuda -arch=sm_90").source("ptx")
    assert "{" + "1, 2, 3, 4, " * 1999 + "5, 6, 7, 8}" in ptx
