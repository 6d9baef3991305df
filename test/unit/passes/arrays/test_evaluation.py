"""Folding weights with NumPy gives the bits that the interpreter computes."""

import numpy as np
import pytest

from xdsl_tir.dialects import tir
from xdsl_tir.dialects.parsing import make_context, parse
from xdsl_tir.dialects.scalars import SCALARS
from xdsl_tir.passes.arrays.weights import FoldWeights
from xdsl_tir.runtime import interpret

TYPES = [x for x in SCALARS if x.dtype != "bfloat16"]

ON_ANY = ["eq", "ne", "lt", "le", "gt", "ge"]
ON_NUMBERS = ["add", "sub", "mul", "div", "mod", "min", "max", "neg", "abs"]
ON_BITS = ["bitwise_and", "bitwise_or", "bitwise_xor", "bitwise_not"]
ON_INTS = ["floordiv", "floormod", "shift_left", "shift_right"]
ON_FLOATS = ["sqrt", "isnan", "floor", "exp"]
UNARY = {"neg", "abs", "bitwise_not", *ON_FLOATS}


def edge_values(scalar):
    if scalar.is_bool:
        return [False, True]
    if scalar.is_int:
        return [scalar.wrap(n) for n in (0, 1, -1, 7, 100, scalar.lowest, scalar.highest)]
    tiny = float(np.finfo(scalar.dtype).smallest_subnormal)
    return [0.0, -0.0, 1.5, -300.25, scalar.round(0.1), tiny, scalar.max_finite, -np.inf, np.nan]


def table(scalar, bodies):
    """A function that returns, for each body, its value at all pairs of edge values."""
    values = np.array(edge_values(scalar), scalar.dtype)
    n, source = len(values), f"tensor<{len(values)}x{scalar}>"
    text = "[false, true]" if scalar.is_bool else f'"0x{values.tobytes().hex()}"'
    types = [f"tensor<{n}x{n}x{result}>" for _, result in bodies]
    computes = [
        f"""%r{k} = tir.compute (%i in %n, %j in %n) -> {type} {{
              %a = tir.tensor_load %c, %i : ({source}, index) -> {scalar}
              %b = tir.tensor_load %c, %j : ({source}, index) -> {scalar}
              %v = {body}
              tir.yield %v : {result}
            }}"""
        for k, ((body, result), type) in enumerate(zip(bodies, types, strict=True))
    ]
    return f"""func.func @main() -> ({", ".join(types)}) {{
      %n = tir.constant {n} : index
      %c = tir.tensor_constant {{value = dense<{text}> : {source}}} : {source}
      {" ".join(computes)}
      func.return {", ".join(f"%r{k}" for k in range(len(types)))} : {", ".join(types)}
    }}"""


def bodies_for(scalar):
    names = list(ON_ANY if not scalar.is_bool else ON_ANY[:2])
    names += [] if scalar.is_bool else ON_NUMBERS
    names += ON_FLOATS if scalar.is_float else ON_BITS
    names += ON_INTS if scalar.is_int else []
    for name in names:
        operands = "%a" if name in UNARY else "%a, %b"
        yield f"tir.{name} {operands} : {scalar}", "i1" if name in (*ON_ANY, "isnan") else scalar
    for target in TYPES:
        if target is not scalar:
            yield f"tir.cast %a : {scalar} to {target}", target


@pytest.mark.parametrize("scalar", TYPES, ids=str)
def test_each_op_on_edge_values(scalar):
    bodies = list(bodies_for(scalar))
    module = parse(table(scalar, bodies))
    wanted = interpret(module)["main"]()
    FoldWeights().apply(make_context(), module)
    assert not any(isinstance(op, tir.ComputeOp) for op in module.walk())
    for (body, _), got, right in zip(bodies, interpret(module)["main"](), wanted, strict=True):
        np.testing.assert_array_equal(got, right, err_msg=body, strict=True)
        if right.dtype.kind == "f":
            assert (np.signbit(got) == np.signbit(right))[~np.isnan(right)].all(), body


def test_weights_that_numpy_cannot_hold_are_left_alone():
    module = parse("""func.func @main() -> tensor<2xf32> {
      %n = tir.constant 2 : index
      %c = tir.tensor_constant {value = dense<[1.5, 3.0]> : tensor<2xbf16>} : tensor<2xbf16>
      %r = tir.compute (%i in %n) -> tensor<2xf32> {
        %a = tir.tensor_load %c, %i : (tensor<2xbf16>, index) -> bf16
        %v = tir.cast %a : bf16 to f32
        tir.yield %v : f32
      }
      func.return %r : tensor<2xf32>
    }""")
    FoldWeights().apply(make_context(), module)
    assert interpret(module)["main"]().tolist() == [1.5, 3.0]
