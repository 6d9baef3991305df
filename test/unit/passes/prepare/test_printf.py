"""The ops of xDSL's `printf` dialect print what Python, and so xDSL's interpreter, does."""

import io
import math
import shutil

import numpy as np
import pytest
import tvm_ffi
from xdsl.interpreter import Interpreter
from xdsl.interpreters import register_implementations

from xdsl_tir.dialects.parsing import make_context, parse
from xdsl_tir.runtime import build, interpret

EACH = r"""
func.func @each(%x: memref<?xf64>) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %x, %c0 : memref<?xf64>
  affine.parallel (%i) = (0) to (symbol(%n)) {
    %v = affine.load %x[%i] : memref<?xf64>
    printf.print_format "{}\n", %v : f64
  }
  func.return
}
"""

EDGES = [0.0, -0.0, 0.1, 1 / 3, 100.0, 123456.789, 5e-324, 2.0**-44, 2.0**50 + 0.25, 1e22, 1e23]
EDGES += [math.inf, -math.inf, math.nan, -math.nan, 1.7976931348623157e308, -1.2345678901234567e16]
EDGES += [math.nextafter(x, toward) for x in (1e-4, 1e16) for toward in (0, x, math.inf)]


def check_floats(function, floats, capfd):
    function(np.array(floats))
    assert capfd.readouterr().out.splitlines() == [repr(float(x)) for x in floats]


def test_the_interpreter_prints_floats_as_python_does(capfd):
    check_floats(interpret(EACH)["each"], EDGES, capfd)


def test_compiled_code_prints_floats_as_python_does(capfd):
    random = np.random.default_rng(0)
    floats = [
        *EDGES,
        *(sign * 2.0**k for k in range(-1074, 1024) for sign in (1, -1)),
        *random.integers(0, 2**64, 2000, np.uint64).view(np.float64),
        *random.normal(size=2000) * 10.0 ** random.integers(-6, 18, 2000),
    ]
    check_floats(build(EACH)["each"], floats, capfd)


@pytest.mark.skipif(not shutil.which("cc"), reason="needs cc")
def test_an_export_prints(tmp_path, capfd):
    build(EACH).export(tmp_path / "each.so")
    check_floats(tvm_ffi.load_module(str(tmp_path / "each.so"))["each"], EDGES, capfd)


def test_threads_print_whole_lines(engine, capfd):
    text = r"""
    func.func @main() {
      %c0 = tir.constant 0 : index
      %n = tir.constant 40 : index
      tir.for "threadIdx.x" %i = %c0 to %n {
        %x = tir.cast %i : index to f32
        printf.print_format "{} {} {}\n", %x : f32, %i : index, %x : f32
      }
      func.return
    }"""
    engine(text)["main"]()
    assert sorted(capfd.readouterr().out.splitlines()) == sorted(
        f"{i}.0 {i} {i}.0" for i in range(40)
    )


def test_the_output_is_that_of_xdsls_interpreter(engine, capfd):
    constants = ["true", "false", "200 : i8", "-7 : i16", "2147483647 : i32", "-1 : index"]
    constants += [f"{-(2**63)} : i64", *(f"0.1 : {type}" for type in ("f16", "bf16", "f32", "f64"))]
    lines = []
    for n, constant in enumerate(constants):
        operand = f"%c{n} : {constant.partition(' : ')[2] or 'i1'}"
        lines.append(f"%c{n} = arith.constant {constant}")
        lines.append(rf'printf.print_format "%s {{{{{{}}}}}} é\00{{}}\n", {operand}, {operand}')
    many = ", ".join(["%c3 : i16"] * 100)
    lines += [f'printf.print_format "{"{}," * 100}", {many}', 'printf.print_format ""']
    module = parse("\n".join(["func.func @main() {", *lines, "func.return }"]))

    reference = Interpreter(module, file=(wanted := io.StringIO()))
    register_implementations(reference, make_context())
    reference.call_op("main", ())
    assert wanted.getvalue().startswith("%s {-1} é\0-1\n")
    engine(module)["main"]()
    assert capfd.readouterr().out == wanted.getvalue()
