"""Weights are read as bytes, whether they are written in place or as resources."""

import io
import random
import re

import pytest

from xdsl_tir.dialects import source as source_module
from xdsl_tir.dialects.abridged import abridge
from xdsl_tir.dialects.diagnostics import CompileError
from xdsl_tir.dialects.parsing import make_context, parse
from xdsl_tir.dialects.printing import to_text
from xdsl_tir.dialects.source import Source
from xdsl_tir.dialects.upstream import dense, printer

DATA = random.Random(0).randbytes(4096)
DIGITS = DATA.hex().upper()


def holding(*attributes):
    entries = ", ".join(f"a{i} = {attribute}" for i, attribute in enumerate(attributes))
    return f"module attributes {{{entries}}} {{}}\n"


def section(entries):
    return f"{{-# dialect_resources: {{ builtin: {{ {entries} }} }} #-}}\n"


def held(source):
    return [attribute.data.data for attribute in parse(source).attributes.values()]


def test_pieces_may_end_anywhere():
    text = (
        f'dense<"0x{DIGITS}"> x = "0x{DIGITS}" dense<"0x{DIGITS}F"> dense< "0x{DIGITS}Z{DIGITS}">'
        f'dense<"0x00"> w: "0x04000000{DIGITS}", v: "0x04000000{DIGITS}'
    )
    whole = abridge([text], 1 << 20, 1 << 20)
    assert list(map(bytes, whole.blobs.values())) == [DATA] * 5
    assert str(whole) == text
    for size in (1, 2, 3, 63, 2047, 2052, 5000):
        pieces = [text[at : at + size] for at in range(0, len(text), size)]
        assert abridge(pieces, 1 << 20, 1 << 20) == whole


def test_weights_are_not_in_the_text_and_uses_share_them():
    uses = ["dense_resource<w> : tensor<1024xf32>", 'dense_resource<"w"> : tensor<2x1024xbf16>']
    text = holding(f'dense<"0x{DIGITS}"> : tensor<512xi64>', *uses)
    source = Source.read(io.BytesIO((text + section(f'w: "0x40000000{DIGITS}"')).encode()), "a")
    inline, first, second = held(source)
    assert len(source.text) < 300 and inline == first == DATA and first is second


@pytest.mark.parametrize(
    ("type", "digits", "values"),
    [
        ("3xi1", "010001", "[true, false, true]"),
        ("1xi1", "01", "true"),
        ("2xbf16", "803F00C0", "[1.0, -2.0]"),
        ("2xf16", "003C00C0", "[1.0, -2.0]"),
        ("2xi4", "070F", "[7, -1]"),
        ("300xi4", "0F" * 300, "-1"),
        ("1xindex", "0500000000000000", "5"),
        ("0xf32", "", ""),
    ],
)
def test_elements_of_a_resource(type, digits, values):
    text = holding(f"dense_resource<w> : tensor<{type}>", f"dense<{values}> : tensor<{type}>")
    found, expected = held(text + section(f'w: "0x08000000{digits}"'))
    assert found == expected


@pytest.mark.parametrize(
    ("name", "entries", "message"),
    [
        ("__elided__", "", "1:40: error: this constant's values were left out"),
        ("w", 'v: "0x04000000"', "1:40: error: resource w has no data"),
        ("w", 'w: "0x0400000000000000"', "takes 8 bytes after the alignment, but it has 4"),
        ("w", f'w: "0x04000000{DIGITS}"', "takes 8 bytes after the alignment, but it has 4096"),
        ("w", 'w: "0x0400"', "2:40: error: resource w must start with 4 bytes"),
        ("w", 'w: "0x0000803F0000803F"', "must start with 4 bytes that give its alignment"),
        ("w", 'w: "0x04000000", w: "0x04000000"', "resource w is defined twice"),
        ("w", "w: true", "resource w must be a string"),
        ("w", f'w: "0x04000000{DIGITS}G0"', "0x and then pairs of hex digits"),
        ("w", f'w: "0x04000000{DIGITS}', "no closing quote"),
    ],
    ids=lambda text: text[:30],
)
def test_mistakes_in_resources(name, entries, message):
    with pytest.raises(CompileError) as caught:
        parse(holding(f"dense_resource<{name}> : tensor<2xf32>") + section(entries))
    assert message in str(caught.value) and len(caught.value.diagnostics) == 1


@pytest.mark.parametrize(
    "type", ["f32", "tensor<*xf32>", "tensor<?xf32>", "tensor<1xvector<1xf32>>"]
)
def test_types_that_hold_no_weights(type):
    with pytest.raises(CompileError, match=f"1:45: error: .*must .*, got {re.escape(type)}"):
        parse(holding(f"dense_resource<w> : {type}") + section('w: "0x0400000000000000"'))


def test_columns_count_the_digits():
    line = holding(f'dense<"0x{DIGITS}"> : tensor<4096xi8>', "oops")
    with pytest.raises(CompileError) as caught:
        parse("\n" + line)
    assert caught.value.diagnostics[0].where[1:] == (2, line.index("oops") + 1)


def test_each_chunk_keeps_its_blobs():
    texts = [holding(f'dense<"0x{d.hex()}"> : tensor<4096xi8>') for d in (DATA, DATA[::-1])]
    chunks = Source("// -----\n".join(texts)).chunks()
    assert [held(chunk) for chunk in chunks] == [[DATA], [DATA[::-1]]]


def test_strings_that_are_not_weights_stay_whole():
    text = holding(f'"0x{DIGITS}"', f'#other.a<dense<"0x{DIGITS}">>', f'#other<b c: "0x{DIGITS}">')
    assert to_text(parse(text, make_context(allow_unregistered=True))).count(DIGITS) == 3


def test_a_long_vector_in_tirs_own_syntax():
    (constant,) = parse(f'%c = tir.constant dense<"0x{DIGITS}"> : vector<1024xi32>').ops
    assert constant.value.data.data == DATA


def test_a_message_quotes_no_weights():
    name = f'dense<"0x{DIGITS}"> : tensor<4096xi8>'
    with pytest.raises(CompileError, match=r'memref.global: dense<"0x\.\.\."> ') as caught:
        parse(f'"memref.global"() <{{sym_name = {name}, type = memref<1xi8>}}> : () -> ()')
    assert len(str(caught.value)) < 500


def test_weights_have_a_limit_of_their_own(monkeypatch):
    monkeypatch.setattr(source_module, "MAX_SOURCE_BYTES", 1000)
    text = holding(f'dense<"0x{DIGITS}"> : tensor<4096xi8>')
    assert held(text) == [DATA]
    monkeypatch.setattr(source_module, "MAX_WEIGHT_BYTES", 4000)
    with pytest.raises(CompileError, match="the weights are larger than the limit"):
        parse(text)


def test_equal_elements_past_the_limit_of_a_splat_read_back(monkeypatch):
    for module in (dense, printer):
        monkeypatch.setattr(module, "MAX_CONSTANT_ELEMENTS", 200)
    text = holding(f'dense<"0x{"07" * 201}"> : tensor<201xi8>')
    assert held(to_text(parse(text))) == [b"\7" * 201]


@pytest.mark.parametrize("splat", ["0 : i8", '"0x00" : i8', '"0xFF" : i1'])
def test_a_huge_splat_is_refused(splat):
    value, element = splat.split(" : ")
    with pytest.raises(CompileError, match="past the limit of 67108864 elements in a splat"):
        parse(holding(f"dense<{value}> : tensor<{1 << 30}x{element}>"))
