"""Each function of test/mlir/tensors gives the same under both engines as under MLIR's runner."""

from pathlib import Path

import pytest
from mlir_arrays import assert_agrees_with_mlir, functions_in, output_of

from xdsl_tir.dialects.parsing import parse
from xdsl_tir.dialects.printing import to_text
from xdsl_tir.runtime import interpret

PROGRAMS = sorted((Path(__file__).parents[3] / "mlir" / "tensors").glob("*.mlir"))

each_program = pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: path.stem)


def assert_all_agree(module, path):
    text = path.read_text()
    assert functions_in(text)
    for name in functions_in(text):
        assert_agrees_with_mlir(module, name, text)


@each_program
def test_it_computes_what_mlir_does(engine, path):
    assert_all_agree(engine(path), path)


@each_program
@pytest.mark.slow
def test_it_reads_each_form_that_mlir_prints(path):
    for flag in ("--mlir-print-debuginfo", "--mlir-print-op-generic", "--cse"):
        assert_all_agree(interpret(output_of("mlir-opt", flag, stdin=path.read_text())), path)


@each_program
@pytest.mark.sweep
def test_what_we_print_reads_back_here_and_in_mlir(path):
    text = to_text(parse(path.read_text()), locations=True)
    for form in (text, output_of("mlir-opt", stdin=text)):
        assert_all_agree(interpret(form), path)
