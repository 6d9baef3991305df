"""Input at a limit works, input past it is refused, and any text gets a module or a diagnostic."""

import random
import re
from pathlib import Path

import numpy as np
import pytest

from xdsl_tir.dialects.parsing import parse
from xdsl_tir.dialects.printing import to_text
from xdsl_tir.runtime import CompileError


def nested(depth):
    loops = "".join(f"tir.for %i{k} = %c0 to %n {{\n" for k in range(depth - 1))
    return f"""func.func @f(%m: memref<?xindex>, %n: index) {{
%c0 = tir.constant 0 : index
{loops}memref.store %n, %m[%i{depth - 2}] : memref<?xindex>
{"}" * (depth - 1)}
func.return
}}"""


@pytest.mark.slow
def test_regions_nest_100_deep(engine):
    f, m = engine(to_text(parse(nested(100))))["f"], np.zeros(1, np.int64)
    f(m, 1)
    assert m[0] == 1
    with pytest.raises(IndexError):
        f(m, 2)


@pytest.mark.parametrize("depth", [101, 20_000])
def test_deeper_regions_are_refused(depth):
    with pytest.raises(CompileError, match="nested deeper than the limit of 100"):
        parse(nested(depth))


def doubling(lanes):
    return """func.func @f(%v: T) -> T {
  %r = tir.add %v, %v : T
  func.return %r : T
}""".replace("T", f"vector<{lanes}xi16>")


def test_a_vector_has_up_to_1024_lanes(engine):
    lanes = np.arange(1024, dtype=np.int16)
    assert engine(doubling(1024))["f"](lanes).tolist() == (2 * lanes).tolist()
    with pytest.raises(CompileError, match="past the limit of 1024 lanes"):
        engine(doubling(1025))


@pytest.mark.parametrize("dialect", ["tir", "arith"])
def test_a_huge_constant_is_refused_before_it_is_made(dialect):
    with pytest.raises(CompileError, match="16777216 lanes"):
        parse(f"%c = {dialect}.constant dense<1> : vector<99999999999xi32>")


def test_source_past_64_mib_is_refused(engine, tmp_path):
    (path := tmp_path / "huge.mlir").write_bytes(b" " * ((64 << 20) + 1))
    with pytest.raises(CompileError, match="larger than the limit of 64 MiB"):
        engine(path)


def samples():
    root = Path(__file__).parents[3]
    files = sorted([*root.glob("benchmarks/kernels/*.mlir"), *root.glob("test/lit/dialect/*.mlir")])
    texts = (re.sub(r"//.*", "", path.read_text(encoding="utf-8")) for path in files)
    return [
        f for text in texts for f in re.findall(r"(?ms)^func\.func.*?^}", text) if len(f) < 2500
    ]


def mutate(text, rng, vocabulary):
    tokens = re.findall(r"[%@!#^]?[\w.]+|\s+|.", text)
    for _ in range(rng.randint(1, 3)):
        i, j = rng.randrange(len(tokens)), rng.randrange(len(tokens))
        tokens[i] = rng.choice(["", tokens[j], tokens[i] * 2, rng.choice(vocabulary)])
    return "".join(tokens[: rng.choice([None] * 9 + [rng.randrange(len(tokens))])])


@pytest.mark.parametrize("generic", [False, True], ids=["custom", "generic"])
def test_mutated_text_is_a_module_or_a_diagnostic(generic, request):
    rng = random.Random(generic)
    texts = [to_text(parse(text), generic=generic) for text in samples()]
    odd = ["-1", "9" * 5000, "1e999", "0x", '"', "\\", "é", "\0", "{", "}", "<", ">", "?", "i0"]
    vocabulary = sorted({w for text in texts for w in re.findall(r"[%@!]?[\w.]+", text)}) + odd * 9
    refused = 0
    for _ in range(trials := request.config.getoption("--mutations")):
        text = mutate(rng.choice(texts), rng, vocabulary)
        try:
            module = parse(text)
        except CompileError as error:
            assert all(isinstance(d.where, tuple) and d.message for d in error.diagnostics), text
            refused += 1
        else:
            assert to_text(parse(printed := to_text(module))) == printed, text
    assert 0 < refused < trials
