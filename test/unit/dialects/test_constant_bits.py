"""Constants keep their bits, from MLIR's text to the running program and back."""

import pickle
import re
import subprocess

import numpy as np
import pytest
from mlir_tools import mlir_tool

from xdsl_tir.dialects.parsing import parse
from xdsl_tir.dialects.printing import to_text
from xdsl_tir.runtime import CompileError, interpret


def holding(attribute: str) -> str:
    return f"module attributes {{test.a = {attribute}}} {{}}"


def through_mlir(text: str, *flags: str) -> str:
    command = [mlir_tool("mlir-opt"), *flags]
    return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout


def table_of(value: str, count: int) -> str:
    """A function that copies a global of bools to its argument."""
    return f"""
    memref.global "private" constant @table : memref<{count}xi1> = {value}
    func.func @f(%out: memref<{count}xi1>) {{
      %table = memref.get_global @table : memref<{count}xi1>
      memref.copy %table, %out : memref<{count}xi1> to memref<{count}xi1>
      func.return
    }}"""


def read_table(module, count):
    module["f"](out := np.zeros(count, bool))
    return out.tolist()


@pytest.mark.parametrize("op", ["arith.constant", "tir.constant"])
def test_a_hex_string_of_bools_is_packed(engine, op):
    source = f"""
    func.func @f(%out: memref<8xi1>) {{
      %c0 = arith.constant 0 : index
      %v = {op} dense<"0x05"> : vector<8xi1>
      vector.store %v, %out[%c0] : memref<8xi1>, vector<8xi1>
      func.return
    }}"""
    assert read_table(engine(source), 8) == [1, 0, 1, 0, 0, 0, 0, 0]


@pytest.mark.parametrize("count", [101, 104, 1000])
def test_a_table_of_bools_as_mlir_prints_it(engine, count):
    bools = (np.random.default_rng(count).random(count) < 0.5).tolist()
    text = through_mlir(table_of(f"dense<{str(bools).lower()}>", count))
    assert 'dense<"0x' in text
    module = engine(text)
    assert read_table(module, count) == bools
    assert read_table(pickle.loads(pickle.dumps(module)), count) == bools


def test_a_table_of_bools_as_xdsl_prints_it():
    text = table_of(f'dense<"0x{"FF0001" * 40}">', 120)
    assert read_table(interpret(text), 120) == [True, False, True] * 40


ELEMENT_BITS = {"i1": 1, "ui1": 1, "i4": 4, "i24": 24, "index": 64, "bf16": 16, "f8E5M2": 8}
ELEMENT_BITS |= {f"{kind}{bits}": bits for kind in ("i", "ui", "si") for bits in (8, 16, 32, 64)}
ELEMENT_BITS |= {"f16": 16, "f32": 32, "f64": 64, "complex<i32>": 64}


def hex_attributes():
    random = np.random.default_rng(0)
    for element, bits in ELEMENT_BITS.items():
        size, top = (bits + 7) // 8, 16 if bits == 4 else 120 if "f8" in element else 256
        small = "tensor<7x" if "complex" in element else "vector<7x"
        for shape, count in [("tensor<1x", 1), (small, 7), ("tensor<3x35x", 105)]:
            whole = (count + 7) // 8 if bits == 1 else count * size
            data = random.integers(top, size=whole, dtype=np.uint8).tobytes()
            splats = [b"\0", b"\xff"] if bits == 1 else [data[:size]]
            yield from (f'dense<"0x{x.hex()}"> : {shape}{element}>' for x in [data, *splats])


NANS = {
    "f16": [0x7C01, 0xFD23, 0x7E55],
    "bf16": [0x7F81, 0xFFA3, 0x7FD5],
    "f32": [0x7F800123, 0xFFA00001, 0x7FC00555],
    "f64": [0x7FF0000000000123, 0xFFF4000000000001, 0x7FF8000000000555],
}


def nan_attributes():
    for type, patterns in NANS.items():
        yield from (f"{bits:#x} : {type}" for bits in patterns)
        for shaped in ("tensor", "vector"):
            yield f"dense<{patterns[0]:#x}> : {shaped}<300x{type}>"
            yield f"dense<[{', '.join(map(hex, patterns))}]> : {shaped}<3x{type}>"
        yield f"dense<[[{patterns[1]:#x}], [1.5]]> : vector<2x1x{type}>"
        yield f"dense<[0.0, -0.0]> : tensor<2x{type}>"


@pytest.mark.parametrize("attributes", [hex_attributes, nan_attributes])
def test_mlir_reads_what_we_print_as_it_reads_what_we_were_given(attributes):
    text = holding(f"[{', '.join(attributes())}]")
    as_lists = "--mlir-print-elementsattrs-with-hex-if-larger=-1"
    want = through_mlir(text, as_lists).split("dense")
    for given in (text, through_mlir(text), through_mlir(text, as_lists)):
        printed = to_text(parse(given))
        assert through_mlir(printed, as_lists).split("dense") == want


@pytest.mark.parametrize(
    ("attribute", "message"),
    [
        ('dense<"0x0501"> : tensor<20xi1>', "takes 3 bytes, with a bit for each element"),
        ('dense<"0x05"> : tensor<20xi1>', "but the hex string has 1"),
        ('dense<"0x0102"> : tensor<3xi8>', "takes 3 bytes, or 1 to repeat"),
        ('dense<"0102"> : tensor<1xi8>', "must be 0x and then pairs of hex digits"),
        ('dense<"0x010"> : tensor<2xi8>', "must be 0x and then pairs of hex digits"),
        ("dense<[1, 2]> : tensor<3xi8>", "values of the shape [2] cannot fill"),
        ("dense<> : tensor<3xi8>", "needs 3 values"),
        ("dense<300> : tensor<3xi8>", "300 is out of range for i8"),
        ("-0x7F800123 : f32", "not a pattern of 32 bits"),
    ],
)
def test_a_malformed_constant(attribute, message):
    with pytest.raises(CompileError, match=re.escape(message)):
        parse(holding(attribute))


def storing_nans(type: str, patterns: list[int]) -> str:
    """Row by row: scalars, their folded bits, a vector, splats and a global."""
    bits, listed = int(type[-2:]), ", ".join(map(hex, patterns))
    out, vector = f"memref<4x3x{type}>", f"vector<3x{type}>"
    lanes = "".join(
        f"""
        %x{i} = arith.constant {pattern:#x} : {type}
        memref.store %x{i}, %out[%c0, %c{i}] : {out}
        %b{i} = arith.bitcast %x{i} : {type} to i{bits}
        memref.store %b{i}, %folded[%c{i}] : memref<3xi{bits}>
        %s{i} = arith.constant dense<{pattern:#x}> : {vector}
        %e{i} = vector.extract %s{i}[1] : {type} from {vector}
        memref.store %e{i}, %out[%c2, %c{i}] : {out}
        %g{i} = memref.load %table[%c{i}] : memref<3x{type}>
        memref.store %g{i}, %out[%c3, %c{i}] : {out}"""
        for i, pattern in enumerate(patterns)
    )
    return f"""
    memref.global "private" constant @table : memref<3x{type}> = dense<[{listed}]>
    func.func @f(%out: {out}, %folded: memref<3xi{bits}>) {{
        {" ".join(f"%c{i} = arith.constant {i} : index" for i in range(4))}
        %table = memref.get_global @table : memref<3x{type}>
        %v = arith.constant dense<[{listed}]> : {vector}
        vector.store %v, %out[%c1, %c0] : {out}, {vector}
        {lanes}
        func.return
    }}"""


@pytest.mark.parametrize("type", NANS)
def test_the_bits_of_a_nan_reach_memory(engine, type, tmp_path, monkeypatch):
    monkeypatch.setenv("TIR_CACHE_DIR", str(tmp_path))
    size = int(type[-2:]) // 8
    dtype = pytest.importorskip("ml_dtypes").bfloat16 if type == "bf16" else f"f{size}"

    def check(module, patterns):
        module["f"](out := np.zeros((4, 3), dtype), folded := np.zeros(3, f"i{size}"))
        assert out.view(f"u{size}").tolist() == [patterns] * 4
        assert folded.view(f"u{size}").tolist() == patterns

    # Modules that differ only in a payload must not share an entry of the cache.
    for patterns in (NANS[type], [bits + 2 for bits in NANS[type]]):
        text = storing_nans(type, patterns)
        for source in (text, text, parse(text), to_text(parse(text), generic=True)):
            check(module := engine(source), patterns)
        check(pickle.loads(pickle.dumps(module)), patterns)
