"""Ints of unusual widths give the results of Python's ints, wrapped to that width."""

import itertools
import operator
import random

import numpy as np
import pytest

from xdsl_tir.dialects.diagnostics import CompileError
from xdsl_tir.runtime import interpret


def signed(x, bits):
    return (x + (1 << bits - 1)) % (1 << bits) - (1 << bits - 1)


def quotient(a, b):
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1) if b else 0


def meanings(bits):
    """Maps the text of an op on %a and %b, whose type is T, to its result on signed ints."""

    def unsigned(function):
        return lambda a, b: function(a % (1 << bits), b % (1 << bits))

    binary = {
        "addi": operator.add,
        "subi": operator.sub,
        "muli": operator.mul,
        "xori": operator.xor,
        "divsi": quotient,
        "divui": unsigned(quotient),
        "remsi": lambda a, b: a - b * quotient(a, b) if b else 0,
        "remui": unsigned(lambda a, b: a % b if b else 0),
        "floordivsi": lambda a, b: a // b if b else 0,
        "ceildivui": unsigned(lambda a, b: -(-a // b) if b else 0),
        "maxsi": max,
        "minui": unsigned(min),
        "shli": unsigned(lambda a, b: a << min(b, bits)),
        "shrui": unsigned(lambda a, b: a >> min(b, bits)),
        "shrsi": lambda a, b: a >> min(b % (1 << bits), bits),
    }
    return {f"%r = arith.{name} %a, %b : T": f for name, f in binary.items()} | {
        "%low, %r = arith.mulsi_extended %a, %b : T": lambda a, b: a * b >> bits,
        "%low, %r = arith.mului_extended %a, %b : T": unsigned(lambda a, b: a * b >> bits),
        "%s, %c = arith.addui_extended %a, %b : T, i1  %r = arith.extui %c : i1 to T": unsigned(
            lambda a, b: a + b >> bits
        ),
        "%c = arith.cmpi ult, %a, %b : T  %r = arith.extsi %c : i1 to T": unsigned(
            lambda a, b: -(a < b)
        ),
        "%w = arith.extui %a : T to i64 %n = math.ctpop %w : i64 %r = arith.trunci %n : i64 to T": (
            unsigned(lambda a, _: a.bit_count())
        ),
        "%r = math.ctpop %a : T": unsigned(lambda a, _: a.bit_count()),
        "%r = math.ctlz %a : T": unsigned(lambda a, _: bits - a.bit_length()),
        "%r = math.cttz %a : T": lambda a, _: (a & -a).bit_length() - 1 if a else bits,
        "%r = math.absi %a : T": lambda a, _: abs(a),
    }


@pytest.mark.parametrize("bits", [2, 4, 7, 24, 63])
def test_arithmetic(engine, bits):
    ops, generator, top = meanings(bits), random.Random(bits), 1 << bits - 1
    values = {0, 1, 3, -1, top - 1, -top, *(generator.randrange(-top, top) for _ in range(3))}
    values = sorted({signed(x, bits) for x in values})
    functions = [
        f"func.func @f{n}(%a: T, %b: T) -> T {{ {op}  return %r : T }}".replace("T", f"i{bits}")
        for n, op in enumerate(ops)
    ]
    module = engine("\n".join(functions))
    for n, (op, meaning) in enumerate(ops.items()):
        for a, b in itertools.product(values, values):
            assert module[f"f{n}"](a, b) == signed(meaning(a, b), bits), (op, a, b)


ON_128_BITS = """func.func @NAME(%a0: i64, %a1: i64, %b0: i64, %b1: i64) -> (i64, i64) {
  %a = func.call @join(%a0, %a1) : (i64, i64) -> T
  %b = func.call @join(%b0, %b1) : (i64, i64) -> T
  OP
  %c64 = arith.constant 64 : T
  %upper = arith.shrui %r, %c64 : T
  %low = arith.trunci %r : T to i64
  %high = arith.trunci %upper : T to i64
  return %low, %high : i64, i64
}"""

JOIN = """func.func private @join(%low: i64, %high: i64) -> T {
  %unit = arith.constant 0x10000000000000000 : T
  %l = arith.extui %low : i64 to T
  %h = arith.extsi %high : i64 to T
  %upper = arith.muli %h, %unit : T
  %both = arith.ori %upper, %l : T
  return %both : T
}"""


@pytest.mark.slow
def test_arithmetic_on_128_bits(engine):
    lacking = ("floordiv", "ceildiv", "extended", "math.")
    ops = {op: f for op, f in meanings(128).items() if not any(word in op for word in lacking)}
    for name in ("eq", "ne", "slt", "sle", "sgt", "sge"):
        compare = getattr(operator, name[-2:])
        ops[f"%c = arith.cmpi {name}, %a, %b : T  %r = arith.extui %c : i1 to T"] = compare
    ops["%n = arith.trunci %a : T to i5  %r = arith.extui %n : i5 to T"] = lambda a, _: a % 32
    functions = [ON_128_BITS.replace("NAME", f"f{n}").replace("OP", op) for n, op in enumerate(ops)]
    module = engine("\n".join([JOIN, *functions]).replace("T", "i128"))
    values = [0, 3, 64, 101, -1, -(2**127), 3**79, -(7**30)]
    for n, (op, meaning) in enumerate(ops.items()):
        for a, b in itertools.product(values, values):
            low, high = module[f"f{n}"](signed(a, 64), a >> 64, signed(b, 64), b >> 64)
            assert (int(high) << 64) + int(low) % 2**64 == signed(meaning(a, b), 128), (op, a, b)


def test_a_float_saturates_at_the_narrow_type(engine):
    f = engine("""func.func @f(%x: f32) -> (i4, i4) {
      %signed = arith.fptosi %x : f32 to i4
      %unsigned = arith.fptoui %x : f32 to i4
      return %signed, %unsigned : i4, i4
    }""")["f"]
    assert [tuple(f(x)) for x in (-300.0, 6.5, 9.0, 300.0)] == [(-8, 0), (6, 6), (7, -7), (7, -1)]


def test_a_tensor_is_an_array_of_the_wider_type(engine):
    f = engine("""func.func @f(%a: tensor<2x2xi4>) -> (tensor<2x2xi4>, tensor<2x2xf32>) {
      %start = arith.constant dense<[[1, 15], [-8, 0]]> : tensor<2x2xi4>
      %square = linalg.matmul ins(%a, %a : tensor<2x2xi4>, tensor<2x2xi4>)
                              outs(%start : tensor<2x2xi4>) -> tensor<2x2xi4>
      %real = arith.uitofp %square : tensor<2x2xi4> to tensor<2x2xf32>
      return %square, %real : tensor<2x2xi4>, tensor<2x2xf32>
    }""")["f"]
    a = np.array([[7, -3], [5, 2]], np.int8)
    square, real = f(a)
    expected = signed(a @ a + [[1, 15], [-8, 0]], 4)
    assert square.dtype == np.int8
    assert (square.tolist(), real.tolist()) == (expected.tolist(), (expected % 16).tolist())


def test_a_loop_that_compares_them_as_unsigned_is_refused():
    with pytest.raises(CompileError, match="supported only on ints of 8, 16, 32 or 64 bits"):
        interpret("""func.func @f(%n: i4) {
          "scf.for"(%n, %n, %n) <{unsignedCmp}> ({ ^body(%i: i4): scf.yield }) : (i4, i4, i4) -> ()
          return
        }""")
