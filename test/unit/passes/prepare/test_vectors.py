"""The ops of `vector` compute what NumPy does, on vectors of every rank and size."""

import subprocess

import numpy as np
import pytest
from mlir_tools import mlir_tool
from vector_cases import FAMILIES
from vector_programs import Case

from xdsl_tir.dialects.parsing import parse
from xdsl_tir.dialects.printing import to_text
from xdsl_tir.passes.prepare.normalize.vector import tabulation
from xdsl_tir.runtime import build, interpret

each_family = pytest.mark.parametrize("family", FAMILIES, ids=lambda family: family.__name__)


def cases_of(family, seeds, is_large=False):
    cases = {f"{family.__name__}_{seed}": Case(seed, is_large) for seed in seeds}
    with np.errstate(over="ignore"):
        for case in cases.values():
            family(case)
    return cases


def text_of(cases):
    return "\n".join(case.text(name) for name, case in cases.items())


def check(engine, cases, respell=str):
    module = engine(respell(text_of(cases)))
    for name, case in cases.items():
        module[name](*case.arguments)
        for place, expected in case.expected.items():
            np.testing.assert_array_equal(case.arguments[place], expected, case.text(name))


@each_family
def test_unrolled(family):
    check(interpret, cases_of(family, range(6)))


@each_family
def test_in_loops(family, monkeypatch):
    monkeypatch.setattr(tabulation, "MAX_UNROLLED", 0)
    check(interpret, cases_of(family, range(6, 9)))


@each_family
def test_too_large_for_registers(family):
    check(interpret, cases_of(family, [0], is_large=True))


@pytest.mark.slow
@each_family
def test_compiled(family):
    check(build, cases_of(family, range(10, 14)) | cases_of(family, [1], is_large=True))


@pytest.mark.slow
@pytest.mark.parametrize("flags", [[], ["--mlir-print-op-generic"]])
def test_mlir_reads_what_we_print_and_we_read_what_it_prints(flags):
    def respell(text):
        command, ours = [mlir_tool("mlir-opt"), *flags], to_text(parse(text))
        done = subprocess.run(command, input=ours, capture_output=True, text=True, timeout=60)
        assert done.returncode == 0, done.stderr
        return to_text(parse(done.stdout))

    cases = [cases_of(family, range(20, 22)) for family in FAMILIES]
    check(interpret, {name: case for each in cases for name, case in each.items()}, respell)
