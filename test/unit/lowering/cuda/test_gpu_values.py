"""On a GPU each value op gives its meaning, on edge values of every type, and on vectors."""

from random import Random

import numpy as np
import pytest
from comparing import are_same, are_within
from fuzz.generator.edges import number
from fuzz.generator.signatures import TYPES, VALUE_OPS, operand_types
from xdsl.dialects.builtin import f64

from xdsl_tir.dialects import tir
from xdsl_tir.dialects.literals import numpy_dtype
from xdsl_tir.dialects.tir.math import WithinUlp
from xdsl_tir.dialects.tir.semantics import meaning
from xdsl_tir.dialects.traits import Vectorizable
from xdsl_tir.dialects.types import element_type, lanes_of, scalar_of
from xdsl_tir.runtime.calling.arguments import to_bits

COUNT = 48

BOUNDS = {tir.LogOp: 1, tir.Log2Op: 1, tir.PowOp: 4, tir.RsqrtOp: 2, tir.SigmoidOp: 4}
BOUNDS |= dict.fromkeys((tir.TanOp, tir.AsinOp, tir.AcosOp, tir.Atan2Op, tir.HypotOp), 4)
BOUNDS |= dict.fromkeys((tir.SinhOp, tir.AsinhOp, tir.AcoshOp, tir.AtanhOp), 4)
"""Those of docs/cuda.md that are not 2. They count from the correctly rounded result."""

ELEMENTWISE = [
    op for op in VALUE_OPS if op.has_trait(Vectorizable) and op not in (tir.BroadcastOp, tir.RampOp)
]


def signatures(op, lanes):
    results = (type for type in TYPES if lanes_of(type) == lanes)
    every = ((operands, result) for result in results for operands in operand_types(op, result))
    return [(xs, result) for xs, result in every if {lanes_of(x) for x in xs} == {lanes}]


def function(name: str, op, operands, result) -> str:
    lanes, types = lanes_of(result), [*operands, result]
    buffers = [f"memref<{COUNT}x{element_type(type)}>" for type in types]
    dialect, shown = ("vector", ", {}") if lanes else ("memref", "")
    loads = "\n".join(
        f"%x{i} = {dialect}.load %m{i}[%i] : {buffers[i]}{shown.format(type)}"
        for i, type in enumerate(operands)
    )
    names = ", ".join(f"%x{i}" for i in range(len(operands)))
    return f"""
        func.func @{name}({", ".join(f"%m{i}: {type}" for i, type in enumerate(buffers))}) {{
          %c0 = tir.constant 0 : index
          %lanes = tir.constant {lanes or 1} : index
          %threads = tir.constant {COUNT // (lanes or 1)} : index
          tir.for "threadIdx.x" %t = %c0 to %threads {{
            %i = tir.mul %t, %lanes : index
            {loads}
            %r = "{op.name}"({names}) : ({", ".join(map(str, operands))}) -> {result}
            {dialect}.store %r, %m{len(operands)}[%i] : {buffers[-1]}{shown.format(result)}
          }}
          func.return
        }}"""


@pytest.mark.parametrize("op", ELEMENTWISE, ids=lambda op: op.name)
@np.errstate(invalid="ignore")
def test_an_op(gpu, op):
    rng = Random(0)
    vectors = [case for lanes in (2, 3, 4) for case in signatures(op, lanes)]
    cases = signatures(op, None) + rng.sample(vectors, min(len(vectors), 8))
    module = gpu("".join(function(f"f{i}", op, *case) for i, case in enumerate(cases)))
    for i, (operands, result) in enumerate(cases):
        scalars, scalar = list(map(scalar_of, operands)), scalar_of(result)
        numbers = [[number(rng, x, edgy=n % 2) for n in range(COUNT)] for x in scalars]
        arrays = [
            to_bits(*pair).view(numpy_dtype(pair[1])) for pair in zip(numbers, scalars, strict=True)
        ]
        module[f"f{i}"](*arrays, got := np.zeros(COUNT, numpy_dtype(scalar)))

        approximate = op.has_trait(WithinUlp)
        types = (f64, f64) if approximate else (scalars[-1].type, scalar.type)
        wanted = list(map(meaning(op, *types), *numbers))
        wanted = np.array(wanted, float if scalar.is_float else scalar.dtype)
        got = got.astype(wanted.dtype)
        if approximate:
            # In f64 the meaning is itself up to one place out.
            right = are_within(got, wanted, BOUNDS.get(op, 2) + 0.5 + (scalar.bits == 64), scalar)
        else:
            right = are_same(got, wanted)
        if op is tir.ReinterpretOp:  # Python's floats do not keep a NaN's bits.
            right |= np.isnan(np.array(numbers[0], float))
        assert right.all(), [
            f"{[x[n] for x in numbers]} of {operands} gives {got[n]}, not {wanted[n]} of {result}"
            for n in np.flatnonzero(~right)[:5]
        ]
