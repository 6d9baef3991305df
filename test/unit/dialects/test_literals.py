"""Literals convert between Python, attributes, arrays and text without losing a bit."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from xdsl_tir.dialects import tir
from xdsl_tir.dialects.literals import Literal
from xdsl_tir.dialects.parsing import parse
from xdsl_tir.dialects.printing import to_text
from xdsl_tir.dialects.scalars import BY_DTYPE, SCALARS
from xdsl_tir.dialects.types import index, with_lanes

seeded = settings(derandomize=True, max_examples=500, deadline=None, database=None)


def values_of(scalar):
    return st.integers(0, 2**scalar.bits - 1).map(scalar.from_bits)


literals = st.sampled_from(SCALARS).flatmap(
    lambda scalar: values_of(scalar).map(lambda value: Literal(value, scalar.type))
)


@seeded
@given(literals)
def test_everything_printed_reads_back(literal):
    back = Literal.parse(str(literal))
    assert back == literal or (math.isnan(back.value) and math.isnan(literal.value))
    assert back.type == literal.type


@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
def test_a_stride_of_small_floats_reads_back(dtype):
    scalar = BY_DTYPE[dtype]
    for value in filter(math.isfinite, map(scalar.from_bits, range(0, 2**16, 7))):
        literal = Literal(value, scalar.type)
        assert Literal.parse(str(literal)) == literal


@seeded
@given(st.floats(width=32, allow_nan=False))
def test_f32_prints_as_few_digits_as_numpy(value):
    assert float(str(Literal.of(value)).removesuffix("f")) == float(str(np.float32(value)))


@seeded
@given(literals)
def test_attributes_and_arrays_keep_the_bits(literal):
    assert Literal.from_attribute(literal.to_attribute()) == literal
    array = literal.to_array()
    assert array.shape == ()
    assert Literal.from_array(array).bits == literal.bits
    assert literal.type in (Literal.from_array(array).type, index)


@pytest.mark.parametrize("generic", [False, True])
@settings(seeded, max_examples=150)
@given(data=st.data())
def test_a_constant_survives_printing(generic, data):
    scalar = data.draw(st.sampled_from(SCALARS))
    lanes = data.draw(st.sampled_from([None, 1, 3]))
    value = data.draw(st.tuples(*[values_of(scalar)] * lanes) if lanes else values_of(scalar))
    module = parse("")
    module.body.block.add_op(op := tir.ConstantOp.of(value, with_lanes(scalar.type, lanes)))
    assert parse(to_text(module, generic=generic)).body.block.first_op.value == op.value


@pytest.mark.parametrize(
    ("text", "value", "dtype"),
    [
        ("5i16", 5, "int16"),
        ("5", 5, "int32"),
        ("-5i64", -5, "int64"),
        ("255u8", 255, "uint8"),
        ("1.5f16", 1.5, "float16"),
        ("1.5f", 1.5, "float32"),
        ("0.1f64", 0.1, "float64"),
        ("1.5bf16", 1.5, "bfloat16"),
        ("-inff", -math.inf, "float32"),
        ("True", True, "bool"),
    ],
)
def test_spelling(text, value, dtype):
    assert Literal.parse(text) == Literal.of(value, dtype)
    assert str(Literal.of(value, dtype)) == text


def test_a_float_rounds_once():
    # Just above the tie between 1 and the next f32. As a double it is the tie, which goes down.
    assert Literal.parse("1.00000005960464477539062500001f").value == 1 + 2**-23


@pytest.mark.parametrize("text", ["128i8", "-1u8", "2147483648", "65505f16", "1e39f", "1e309f64"])
def test_a_value_out_of_range_is_refused(text):
    with pytest.raises(ValueError, match="out of range"):
        Literal.parse(text)


def test_a_suffix_must_agree_with_the_type():
    assert Literal.parse("5", "float64") == Literal.of(5.0, "float64")
    with pytest.raises(ValueError, match="has type i16, but i32 is expected"):
        Literal.parse("5i16", "int32")
