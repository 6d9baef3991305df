"""Each named op of linalg computes what MLIR's does, on tensors and on memrefs."""

from functools import cache

import pytest
from mlir_arrays import assert_agrees_with_mlir, output_of

from xdsl_tir.dialects.parsing import parse
from xdsl_tir.dialects.printing import to_text
from xdsl_tir.dialects.upstream import linalg
from xdsl_tir.runtime import build, interpret


def window(*steps):
    """Returns attributes that give each axis a stride and a dilation, in this order."""
    type = f"vector<{len(steps) // 2}xi64>"
    strides, dilations = list(steps[::2]), list(steps[1::2])
    return f"{{strides = dense<{strides}> : {type}, dilations = dense<{dilations}> : {type}}}"


W1, W2, W3 = window(2, 3), window(2, 1, 1, 2), window(1, 2, 2, 1, 1, 3)
TRANSPOSED = """indexing_maps = [affine_map<(m, n, k) -> (k, m)>, affine_map<(m, n, k) -> (n, k)>,
                                 affine_map<(m, n, k) -> (m, n)>]"""
BROADCAST = """indexing_maps = [affine_map<(i, j) -> (j)>, affine_map<(i, j) -> (j, i)>,
                                affine_map<(i, j) -> (i, j)>]"""
UNARY = "abs ceil copy erf exp floor log negf reciprocal round rsqrt sqrt square tanh"
EVERY_POOLING = ("sum", "max", "min", "max_unsigned", "min_unsigned")

QUANTIZED = {
    "matmul": "2x3 3x4 2x4",
    "batch_matmul": "2x3x4 2x4x5 2x3x5",
    f"conv_2d_nchw_fchw {W2}": "1x3x6x7 2x3x2x3 1x2x3x3",
    f"conv_2d_nhwc_fhwc {W2}": "1x6x7x3 2x2x3x3 1x3x3x2",
    f"conv_2d_nhwc_hwcf {W2}": "1x6x7x3 2x3x3x2 1x3x3x2",
    f"conv_2d_ngchw_gfchw {W2}": "1x2x3x4x6 2x4x3x2x3 1x2x4x2x2",
    f"conv_2d_nhwgc_gfhwc {W2}": "1x4x6x2x3 2x4x2x3x3 1x2x2x2x4",
    f"conv_3d_ndhwc_dhwcf {W3}": "1x4x4x5x2 2x2x2x2x3 1x2x2x2x3",
    f"depthwise_conv_2d_nhwc_hwc {W2}": "1x6x7x2 2x3x2 1x3x3x2",
    f"depthwise_conv_2d_nhwc_hwcm {W2}": "1x6x7x2 2x3x2x3 1x3x3x2x3",
}
"""The shapes for the contractions that have a quantized form too."""

CONTRACTIONS = {
    **QUANTIZED,
    f"matmul {TRANSPOSED}": "3x3 3x3 3x3",
    f"contract {TRANSPOSED}": "3x2 4x3 2x4",
    "vecmat": "2 2x3 3",
    "mmt4d": "2x3x4x2 3x3x2x2 2x3x4x2",
    "batch_mmt4d": "2x1x3x4x2 2x2x3x3x2 2x1x2x4x3",
    "batch_matvec": "2x3x4 2x4 2x3",
    "batch_vecmat": "2x3 2x3x4 2x4",
    "batch_reduce_matmul": "2x3x4 2x4x5 3x5",
    "conv_1d": "6 3 4",
    "conv_2d": "4x6 2x3 3x4",
    "conv_3d": "3x4x6 2x2x3 2x3x4",
    f"conv_1d_ncw_fcw {W1}": "2x3x8 4x3x2 2x4x3",
    f"conv_1d_nwc_wcf {W1}": "2x8x3 2x3x4 2x3x4",
    "conv_2d_nhwc_hwcf": "1x4x5x3 2x3x3x2 1x3x3x2",
    f"conv_2d_ngchw_fgchw {W2}": "1x2x3x4x6 4x2x3x2x3 1x2x4x2x2",
    f"conv_3d_ncdhw_fcdhw {W3}": "1x2x4x4x5 3x2x2x2x2 1x3x2x2x2",
    f"depthwise_conv_1d_ncw_cw {W1}": "2x4x8 4x2 2x4x3",
    f"depthwise_conv_1d_nwc_wc {W1}": "2x8x4 2x4 2x3x4",
    f"depthwise_conv_1d_nwc_wcm {W1}": "1x8x4 2x4x2 1x3x4x2",
    f"depthwise_conv_2d_nchw_chw {W2}": "1x2x6x7 2x2x3 1x2x3x3",
    f"depthwise_conv_3d_ncdhw_cdhw {W3}": "1x3x4x4x5 3x2x2x2 1x3x2x2x2",
    f"depthwise_conv_3d_ndhwc_dhwc {W3}": "1x4x4x5x3 2x2x2x3 1x2x2x2x3",
    f"depthwise_conv_3d_ndhwc_dhwcm {W3}": "1x4x4x5x3 2x2x2x3x2 1x2x2x2x3x2",
}


def holding(shapes, *elements):
    """Returns the types of operands of these shapes. The last element type is repeated."""
    kinds = [*elements, *elements[-1:] * 2]
    return " ".join(f"{shape}x{kind}" for shape, kind in zip(shapes.split(), kinds, strict=False))


def quantized(op, shapes):
    name, space, attributes = op.partition(" ")
    a, b, output = holding(shapes, "i8", "i8", "i32").split()
    name = f"quantized_{name}" if "matmul" in name else f"{name}_q"
    return name + space + attributes, f"{a} {b} %i32 %i32 {output}"


NAMED_OPS = [
    *((name, "2x3xf64 2x3xf64") for name in UNARY.split()),
    *((name, "5xf32 5xf32 5xf32") for name in ("add", "sub", "mul", "div", "max", "min")),
    *((name, "5xi8 5xi8 5xi8") for name in ("sub", "div", "div_unsigned", "max", "min")),
    ("add", "5xi1 5xi1 5xi1"),
    ("powf", "5xf64 5xf64 5xf64"),
    ("select", "5xi1 5xi8 5xi8 5xi8"),
    ("fill", "%f32 2x3xf32"),
    ("fill_rng_2d", "%f64 %f64 %i32 2x3xf32"),
    ("copy", "5xi8 5xf32"),
    ("copy", "5xf64 5xi16"),
    ("copy {cast = #linalg.type_fn<cast_unsigned>}", "5xi8 5xi32"),
    ("elementwise kind=#linalg.elementwise_kind<max_unsigned>", "5xi8 5xi8 5xi8"),
    (f"elementwise kind=#linalg.elementwise_kind<sub> {BROADCAST}", "3xf32 3x2xf32 2x3xf32"),
    ("map { arith.subf }", "5xf32 5xf32 5xf32"),
    ("dot", "5xf32 5xf32 f64"),
    ("matvec", "2x3xi8 3xi16 2xi32"),
    ("matmul", "2x3xi1 3x4xi1 2x4xi1"),
    ("matmul {cast = #linalg.type_fn<cast_unsigned>}", "2x3xi8 3x4xi8 2x4xi32"),
    (f"conv_2d_nchw_fchw {W2}", "1x3x6x7xi8 2x3x2x3xi8 1x2x3x3xi32"),
    *((op, holding(shapes, "f32")) for op, shapes in CONTRACTIONS.items()),
    *(quantized(op, shapes) for op, shapes in QUANTIZED.items()),
    *((f"pooling_ncw_{x} {W1}", holding("1x2x8 2 1x2x3", "f32")) for x in EVERY_POOLING[:2]),
    *(
        (f"pooling_nwc_{x} {W1}", holding("1x8x2 2 1x3x2", "i8", "i8", "i16"))
        for x in EVERY_POOLING
    ),
    *((f"pooling_nchw_{x} {W2}", holding("1x2x6x7 2x3 1x2x3x3", "f32")) for x in ("sum", "max")),
    *((f"pooling_nhwc_{x} {W2}", holding("1x6x7x2 2x3 1x3x3x2", "i8")) for x in EVERY_POOLING),
    *(
        (f"pooling_ndhwc_{x} {W3}", holding("1x4x4x5x3 2x2x2 1x2x2x2x3", "f64"))
        for x in EVERY_POOLING[:3]
    ),
]
"""Each op with the types of its operands. A `%` marks a scalar."""


def applying(number, container):
    """Returns a function that applies a named op to tensors or to memrefs."""
    op, operands = NAMED_OPS[number]
    types = [x[1:] if x[0] == "%" else f"{container}<{x}>" for x in operands.split()]
    *inputs, output = (f"%a{position}" for position in range(len(types)))
    arguments = ", ".join(f"%a{position}: {type}" for position, type in enumerate(types))
    name, result = f"@on_{container}_{number}", types[-1]
    body = (
        f"linalg.{op} ins({', '.join(inputs)} : {', '.join(types[:-1])}) outs({output} : {result})"
    )
    if container == "memref":
        return f"func.func {name}({arguments}) {{\n{body}\nreturn\n}}\n"
    body = f"%r = {body}" if op.startswith("map") else f"%r = {body} -> {result}"
    return f"func.func {name}({arguments}) -> {result} {{\n{body}\nreturn %r : {result}\n}}\n"


PROGRAMS = [applying(n, "tensor") + applying(n, "memref") for n in range(len(NAMED_OPS))]
SEPARATOR = "// -----\n"

each_op = pytest.mark.parametrize(
    "number", range(len(NAMED_OPS)), ids=[op.split()[0] for op, _ in NAMED_OPS]
)


def assert_both_agree(module, number):
    for container in ("tensor", "memref"):
        assert_agrees_with_mlir(module, f"on_{container}_{number}", PROGRAMS[number])


def through_mlir_opt(texts, *flags):
    joined = SEPARATOR.join(texts)
    return output_of("mlir-opt", "--split-input-file", *flags, stdin=joined).split(SEPARATOR)


@cache
def other_forms():
    """Returns the generic forms, and those that MLIR prints of what we print."""
    generic = through_mlir_opt(PROGRAMS, "--mlir-print-op-generic")
    return generic, through_mlir_opt(to_text(parse(text)) for text in PROGRAMS)


@each_op
@pytest.mark.sweep
def test_both_engines_compute_what_mlir_does(number):
    for engine in (interpret, build):
        assert_both_agree(engine(PROGRAMS[number]), number)


@each_op
@pytest.mark.slow
def test_each_form_means_the_same(number):
    generic, reprinted = (forms[number] for forms in other_forms())
    for text in (to_text(parse(generic)), reprinted):
        assert_both_agree(interpret(text), number)


def test_each_named_op_is_compared_with_mlir():
    tested = {f"linalg.{op.split()[0]}" for op, _ in NAMED_OPS}
    named = {op.name for op in linalg.LINALG.operations if issubclass(op, linalg.NamedOp)}
    assert len(named) > 80
    assert not named - tested
