"""Compiled code gives each op's meaning on all inputs, where those are 16 bits or fewer."""

import itertools
from collections.abc import Iterator
from functools import cache

import numpy as np
import pytest
from comparing import are_same, are_within
from fuzz.engines import TARGETS
from fuzz.generator.signatures import VALUE_OPS, operand_types
from xdsl.dialects.builtin import bf16, f16, f64, i1, i8

from xdsl_tir.dialects import tir
from xdsl_tir.dialects.literals import numpy_dtype
from xdsl_tir.dialects.scalars import BY_TYPE, Scalar, ui8
from xdsl_tir.dialects.tir.math import WithinUlp
from xdsl_tir.dialects.tir.semantics import meaning
from xdsl_tir.runtime import build

OPERANDS = [(t,) * n for t in (i1, i8, ui8) for n in (1, 2)] + [(f16,), (bf16,)]


def cases() -> Iterator[object]:
    for op, result in itertools.product(VALUE_OPS, BY_TYPE):
        for operands in (types for types in operand_types(op, result) if types in OPERANDS):
            yield pytest.param(op, operands, result, id=f"{op.name}-{operands[0]}-{result}")


@cache
def all_inputs(scalar: Scalar, arity: int) -> tuple[list[np.ndarray], list[list[object]]]:
    """Each operand as an array, and as the numbers that a meaning takes."""
    columns = np.indices([2**scalar.bits] * arity, f"u{scalar.size}").reshape(arity, -1)
    numbers = [scalar.from_bits(bits) for bits in range(2**scalar.bits)]
    arrays = [column.view(numpy_dtype(scalar)) for column in columns]
    return arrays, [[numbers[bits] for bits in column.tolist()] for column in columns]


def kernel(op, operands, result, count: int) -> str:
    """Two loops: one that LLVM may vectorise, and one whose bounds checks keep it scalar."""
    source, target = (f"memref<{count}x{type}>" for type in (operands[0], result))
    names, types = "ab"[: len(operands)], ", ".join(map(str, operands))

    def body(out: str) -> str:
        loads = "".join(f"%{x}i = memref.load %{x}[%i] : {source}\n" for x in names)
        return f"""{loads}
            %r = "{op.name}"({", ".join(f"%{x}i" for x in names)}) : ({types}) -> {result}
            memref.store %r, {out}[%i] : {target}"""

    return f"""
        func.func @f(%wide: {target}, %narrow: {target}, %order: memref<{count}xindex>,
                     {", ".join(f"%{x}: {source}" for x in names)}) {{
          %c0 = tir.constant 0 : index
          %n = tir.constant {count} : index
          tir.for %i = %c0 to %n {{ {body("%wide")} }}
          tir.for %j = %c0 to %n {{
            %i = memref.load %order[%j] : memref<{count}xindex>
            {body("%narrow")}
          }}
          func.return
        }}"""


@pytest.mark.slow
@pytest.mark.parametrize(("op", "operands", "result"), list(cases()))
@np.errstate(invalid="ignore")  # Signalling NaNs are among the inputs.
def test_every_input(op, operands, result):
    arrays, numbers = all_inputs(BY_TYPE[operands[0]], len(operands))
    scalar, count, approximate = BY_TYPE[result], len(arrays[0]), op.get_trait(WithinUlp)
    function = meaning(op, f64, f64) if approximate else meaning(op, operands[0], result)
    wanted = np.array(list(map(function, *numbers)), float if scalar.is_float else scalar.dtype)

    for target in TARGETS:
        wide, narrow = np.zeros((2, count), numpy_dtype(scalar))
        compiled = build(kernel(op, operands, result, count), target)["f"]
        compiled(wide, narrow, np.arange(count), *arrays)
        wide, narrow = wide.astype(wanted.dtype), narrow.astype(wanted.dtype)
        if approximate:
            right = are_within(wide, wanted, approximate.bound, scalar)
        else:
            right = are_same(wide, wanted)
        wrong = np.flatnonzero(~(right & are_same(narrow, wide)))
        assert not len(wrong), [
            f"{target}: {[x[i] for x in numbers]} gives {wide[i]} and {narrow[i]}, not {wanted[i]}"
            for i in wrong[:5]
        ]


@pytest.mark.parametrize("type", [i8, ui8], ids=str)
@pytest.mark.parametrize("op", [tir.DivOp, tir.ModOp, tir.FloorDivOp, tir.FloorModOp])
def test_constant_divisors(op, type):
    """They take shorter code than variables do."""
    scalar, ((array,), (numbers,)) = BY_TYPE[type], all_inputs(BY_TYPE[type], 1)
    divisors = [scalar.wrap(n) for n in (0, 1, 2, 3, 64, 127, 128, -2, -1)]
    rows = f"memref<{len(divisors)}x256x{type}>"
    statements = "".join(
        f"""%k{k} = tir.constant {k} : index
            %b{k} = tir.constant {divisor} : {type}
            %r{k} = {op.name} %a, %b{k} : {type}
            memref.store %r{k}, %out[%k{k}, %i] : {rows}
        """
        for k, divisor in enumerate(divisors)
    )
    out = np.zeros((len(divisors), 256), array.dtype)
    build(f"""
        func.func @f(%x: memref<256x{type}>, %out: {rows}, %begin: index, %end: index) {{
          tir.for %i = %begin to %end {{
            %a = memref.load %x[%i] : memref<256x{type}>
            {statements}
          }}
          func.return
        }}""")["f"](array, out, 0, 256)
    assert out.tolist() == [[meaning(op, type, type)(a, b) for a in numbers] for b in divisors]
