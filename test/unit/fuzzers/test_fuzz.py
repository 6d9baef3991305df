"""The engines agree on random programs, and the fuzzer would notice if they did not."""

import os
import shlex
import signal
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from fuzz import campaign
from fuzz.campaign import report, search
from fuzz.check import check, reference
from fuzz.engines import Engine
from fuzz.generator import generate
from fuzz.generator.signatures import VALUE_OPS
from fuzz.isolation import in_child
from fuzz.program import Inputs, Pool, Program, View
from xdsl.dialects import llvm
from xdsl.dialects.builtin import i32, i64

from xdsl_tir.dialects import tir
from xdsl_tir.dialects.expr import apply, select
from xdsl_tir.dialects.parsing import parse
from xdsl_tir.dialects.printing import to_text
from xdsl_tir.dialects.scalars import BY_TYPE
from xdsl_tir.lowering.to_llvm import legalize, values
from xdsl_tir.passes.analysis.ranges.atoms import Atoms
from xdsl_tir.passes.rules import registry
from xdsl_tir.runtime import build
from xdsl_tir.tools import tir_opt, tir_run


@pytest.mark.slow
def test_engines_agree():
    reports = [report(program, failure) for program, failure in search(range(100)) if failure]
    assert not reports, "\n".join(reports)


UNUSED_LOAD = """
func.func private @peek(%m: memref<2xi32>, %i: index) {
  %unused = memref.load %m[%i] : memref<2xi32>
  func.return
}
func.func @main(%m: memref<2xi32>, %i: index) {
  func.call @peek(%m, %i) : (memref<2xi32>, index) -> ()
  func.return
}
"""


def test_an_unused_load_that_was_inlined_need_not_raise():
    inputs = Inputs((View(0, 0, (2,)), 5), (Pool(BY_TYPE[i32], (1, 2)),))
    program = Program(0, parse(UNUSED_LOAD), (inputs,), fuse_fma=False, ulps={})
    assert isinstance(reference(program)[0].error, IndexError)
    assert build(program.module)["main"](np.int32([1, 2]), 5) is None
    assert check(program, [Engine(target="llvm")]) is None


def test_a_seed_gives_one_program():
    first, second = generate(7), generate(7)
    assert to_text(first.module) == to_text(second.module)
    assert repr(first.calls) == repr(second.calls)


@pytest.mark.slow
def test_every_op_and_type_is_generated():
    missing = {op.name for op in VALUE_OPS} | set(BY_TYPE)
    missing |= {"tir.for", "tir.reduce", "tir.if_then_else", "tir.assert", "func.call"}
    missing |= {"scf.for", "scf.while", "scf.if", "vector.load", "vector.store", "arith.addi"}
    missing |= {f"memref.{name}" for name in ("load", "store", "alloc", "alloca", "dealloc")}
    for seed in range(2000):
        for op in generate(seed).module.walk():
            missing -= {op.name, *op.result_types}
        if not missing:
            break
    assert not missing


def test_a_crash_is_reported_with_its_seed(monkeypatch):
    def crash_on_seed_3(program, engines, compiled=None):
        if program.seed == 3 and engines[-1].target:
            os.kill(os.getpid(), signal.SIGKILL)

    monkeypatch.setattr(campaign, "check", crash_on_seed_3)
    ((program, failure),) = [found for found in search(range(5)) if found[1]]
    assert report(program, failure).startswith(
        '// RUN: tir-run %s --expect --no-fuse-fma --target "llvm"\n\n'
        '// Seed 3, with code compiled for "llvm": the process died of SIGKILL\n'
    )


def plant_rule(monkeypatch, target, name, formula):
    rules = registry._rules[target]
    wrong = replace(rules[name], function=registry.as_rule_function(formula))
    monkeypatch.setitem(rules, name, wrong)


def q_multiply_shift_truncates(monkeypatch):
    def formula(x, y, q, s):
        product, right = x.cast(i64) * y.cast(i64), q.cast(i64) - s.cast(i64)
        return select(right > 0, product >> right, product << -right).cast(i32)

    plant_rule(monkeypatch, "default", "q_multiply_shift", formula)


def round_adds_a_half(monkeypatch):
    plant_rule(monkeypatch, "llvm", "round", lambda x: apply(tir.FloorOp, x + 0.5))


def floormod_truncates(monkeypatch):
    (rule,) = legalize._RULES[tir.FloorModOp]
    wrong = replace(rule, function=lambda call: apply(tir.ModOp, *call.args))
    monkeypatch.setitem(legalize._RULES, tir.FloorModOp, [wrong])


def unsigned_shifts_are_arithmetic(monkeypatch):
    signed, _ = values._TABLE[tir.ShiftRightOp]
    monkeypatch.setitem(values._TABLE, tir.ShiftRightOp, (signed, signed))


def remainders_are_unguarded(monkeypatch):
    """x mod 0 is then undefined, and may end the process."""
    signed, unsigned = values._binary(llvm.SRemOp), values._binary(llvm.URemOp)
    monkeypatch.setitem(values._TABLE, tir.ModOp, (signed, unsigned, values._TABLE[tir.ModOp][2]))


def range_analysis_misses_the_last_trip(monkeypatch):
    counter = Atoms.counter

    def one_short(self, variable, begin, end, step):
        return counter(self, variable, begin, end - 1, step)

    monkeypatch.setattr(Atoms, "counter", one_short)


BUGS = [
    q_multiply_shift_truncates,
    round_adds_a_half,
    floormod_truncates,
    unsigned_shifts_are_arithmetic,
    remainders_are_unguarded,
    range_analysis_misses_the_last_trip,
]


def passes_as_lit_test(text: str, folder: Path) -> bool:
    """Follows the RUN line in forks of this process, so that a planted bug takes part."""
    source, scratch = folder / "test.mlir", folder / "test.tmp"
    source.write_text(text)
    line = text.splitlines()[0].removeprefix("// RUN: ")

    def status(command: str) -> object:
        words = shlex.split(command.replace(" > ", " -o "))
        sys.argv = [{"%s": str(source), "%t": str(scratch)}.get(word, word) for word in words]
        try:
            return {"tir-opt": tir_opt, "tir-run": tir_run}[words[0]].main() or 0
        except SystemExit as exit:
            return exit.code or 0

    *transform, run = line.split(" && ")
    if transform:
        assert in_child(lambda: status(transform[0]), 60) == 0
        scratch.write_text(scratch.read_text() + text[text.index("\n// EXPECT") :])
    return in_child(lambda: status(run), 60) == 0


@pytest.mark.slow
@pytest.mark.parametrize("plant", BUGS, ids=lambda plant: plant.__name__)
def test_a_planted_bug_is_found_and_shrunk(plant, tmp_path):
    with pytest.MonkeyPatch.context() as monkeypatch:
        plant(monkeypatch)
        program, failure = next(found for found in search(range(2000)) if found[1])
        text = report(program, failure)
        print(text)
        assert not passes_as_lit_test(text, tmp_path)
    assert passes_as_lit_test(text, tmp_path)
    assert len(list(parse(text).walk())) <= 25
