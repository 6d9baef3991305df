"""Each op, attribute and custom form of ours for an upstream dialect is one that xDSL still needs.

A test here fails once xDSL fills the gap, and its message names what can then be deleted.
"""

import re

import pytest
from xdsl.context import Context
from xdsl.dialects import get_all_dialects
from xdsl.parser import Parser

from xdsl_tir.dialects.parsing import parse
from xdsl_tir.dialects.printing import to_text
from xdsl_tir.dialects.upstream.extensions import (
    MODIFIERS,
    SOURCE_DIALECTS,
    TARGET_DIALECTS,
    extension_for,
)

STOCK = Context()
for dialect, factory in get_all_dialects().items():
    STOCK.register_dialect(dialect, factory)

EXTENSIONS = [extension_for(dialect) for dialect in SOURCE_DIALECTS + TARGET_DIALECTS]
OPS = [name for extension in EXTENSIONS for name in extension.ops]
ATTRIBUTES = [name for extension in EXTENSIONS for name in extension.attributes]
SYNTAX_ONLY = [name for extension in EXTENSIONS for name in extension.syntax if name not in OPS]

VALUES = {
    "p": "i1",
    "n": "index",
    "a": "i32",
    "x": "f32",
    "mask": "vector<4xi1>",
    "bytes": "vector<4xi8>",
    "ints": "vector<4xi32>",
    "floats": "vector<4xf32>",
    "one": "vector<1xi1>",
    "tile": "vector<2x2xi32>",
    "tile_mask": "vector<2x2xi1>",
    "vectors": "memref<4xvector<4xf32>>",
    "lone": "vector<f32>",
    "u": "ui32",
    "counts": "memref<4xui32>",
    "row": "memref<4xf32>",
    "any": "memref<?xf32>",
    "unranked": "memref<*xf32>",
    "flags": "memref<4xi1>",
    "total": "memref<f32>",
    "narrow": "memref<4x4xi8>",
    "wide": "memref<4x4xi32>",
    "image": "memref<1x1x1x1xi8>",
    "sums": "memref<1x1x1x1xi32>",
    "window": "memref<1x1xi8>",
    "cell": "tensor<f32>",
    "list": "tensor<?xf32>",
    "pair": "tensor<2xf32>",
    "shape": "tensor<2xindex>",
    "groups": "memref<1x1x1x1x1xi8>",
    "group_sums": "memref<1x1x1x1x1xi32>",
    "byte": "i8",
}
"""The values that a sample may use, with their types."""


def cast(op, source, target):
    return f"%r = arith.{op} %{source} : {VALUES[source]} to vector<4x{target}>"


def linalg(op, *operands, attributes=""):
    def group(names):
        return f"({', '.join(f'%{x}' for x in names)} : {', '.join(VALUES[x] for x in names)})"

    return f"linalg.{op} {attributes} ins{group(operands[:-1])} outs{group(operands[-1:])}"


def tagged(op, *operands):
    """Returns a named linalg op with an attribute, in the place where MLIR prints it."""
    return linalg(op, *operands, attributes="{tag}")


USE_AS_MASK = '"test.op"(%r) : (vector<4xi1>) -> ()'
MASKED_TILE = "%wide[%n, %n], %tile_mask, %tile : memref<4x4xi32>, vector<2x2xi1>, vector<2x2xi32>"

REFUSED = {
    "affine.if": "affine.if affine_set<(d0) : (d0 >= 0)>(%n) {}",
    "affine.load": "%r = affine.load %row[symbol(%n)] : memref<4xf32>",
    "affine.parallel": "affine.parallel (%i) = (0) to (4) {}",
    "affine.store": "affine.store %x, %row[symbol(%n)] : memref<4xf32>",
    "affine.vector_load": "%r = affine.vector_load %row[symbol(%n)] : memref<4xf32>, vector<4xf32>",
    "affine.vector_store": (
        "affine.vector_store %floats, %row[symbol(%n)] : memref<4xf32>, vector<4xf32>"
    ),
    "arith.cmpf": f"%r = arith.cmpf olt, %floats, %floats : vector<4xf32> {USE_AS_MASK}",
    "arith.cmpi": f"%r = arith.cmpi slt, %ints, %ints : vector<4xi32> {USE_AS_MASK}",
    "arith.divsi": "%r = arith.divsi %a, %a exact : i32",
    "arith.divui": "%r = arith.divui %a, %a exact : i32",
    "arith.extf": "%r = arith.extf %x fastmath<fast> : f32 to f64",
    "arith.extsi": cast("extsi", "bytes", "i32"),
    "arith.extui": cast("extui", "bytes", "i32"),
    "arith.constant": f"%r = arith.constant dense<0> : tensor<{1 << 60}xi8>",
    "arith.fptosi": cast("fptosi", "floats", "i32"),
    "arith.fptoui": cast("fptoui", "floats", "i32"),
    "arith.index_cast": cast("index_cast", "ints", "index"),
    "arith.select": "%r = arith.select %mask, %ints, %ints : vector<4xi1>, vector<4xi32>",
    "arith.shrsi": "%r = arith.shrsi %a, %a exact : i32",
    "arith.shrui": "%r = arith.shrui %a, %a exact : i32",
    "arith.sitofp": cast("sitofp", "ints", "f32"),
    "arith.truncf": "%r = arith.truncf %x downward : f32 to f16",
    "arith.trunci": cast("trunci", "ints", "i8"),
    "arith.uitofp": cast("uitofp", "ints", "f32"),
    "bufferization.alloc_tensor": (
        '%r = "bufferization.alloc_tensor"() '
        "<{memory_space = 0, operandSegmentSizes = array<i32: 0, 0, 0>}> : () -> tensor<f32>"
    ),
    "bufferization.clone": "%r = bufferization.clone %row : memref<4xf32> to memref<?xf32>",
    "bufferization.materialize_in_destination": (
        "%r = bufferization.materialize_in_destination %pair in %list "
        ": (tensor<2xf32>, tensor<?xf32>) -> tensor<?xf32>"
    ),
    "bufferization.to_buffer": (
        "%r = bufferization.to_buffer %cell {tag} : tensor<f32> to memref<f32>"
    ),
    "linalg.broadcast": linalg("broadcast", "total", "row") + " dimensions = [0] {tag}",
    **{
        f"linalg.conv_2d_{layout}": linalg(f"conv_2d_{layout}", "groups", "groups", "group_sums")
        for layout in ("ngchw_fgchw", "ngchw_gfchw", "nhwgc_gfhwc")
    },
    "linalg.conv_2d_nchw_fchw": linalg("conv_2d_nchw_fchw", "image", "image", "sums"),
    "linalg.conv_2d_nhwc_fhwc": linalg("conv_2d_nhwc_fhwc", "image", "image", "sums"),
    "linalg.conv_2d_nhwc_hwcf": linalg("conv_2d_nhwc_hwcf", "image", "image", "sums"),
    "linalg.exp": tagged("exp", "row", "row"),
    "linalg.generic": (
        "%r:2 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>], "
        "iterator_types = []} outs(%cell, %cell : tensor<f32>, tensor<f32>) { "
        "^body(%b: f32, %c: f32): linalg.yield %b, %c : f32, f32 } -> (tensor<f32>, tensor<f32>)"
    ),
    "linalg.log": tagged("log", "row", "row"),
    "linalg.matmul": linalg("matmul", "narrow", "narrow", "wide"),
    "linalg.max": tagged("max", "wide", "wide", "wide"),
    "linalg.min": tagged("min", "wide", "wide", "wide"),
    "linalg.pooling_nchw_max": linalg("pooling_nchw_max", "image", "window", "sums"),
    "linalg.quantized_matmul": linalg(
        "quantized_matmul", "narrow", "narrow", "byte", "byte", "wide"
    ),
    "linalg.reduce": (
        "linalg.reduce { arith.addf } ins(%row : memref<4xf32>) outs(%total : memref<f32>) "
        "dimensions = [0]"
    ),
    "linalg.select": tagged("select", "flags", "row", "row", "row"),
    "linalg.sqrt": tagged("sqrt", "row", "row"),
    "linalg.sub": linalg("sub", "x", "row", "row"),
    "linalg.transpose": linalg("transpose", "row", "row") + " permutation = [0] {tag}",
    "llvm.fcmp": f'%r = llvm.fcmp "olt" %floats, %floats : vector<4xf32> {USE_AS_MASK}',
    "llvm.select": "%r = llvm.select %mask, %ints, %ints : vector<4xi1>, vector<4xi32>",
    "memref.atomic_rmw": (
        "%r = memref.atomic_rmw addi %u, %counts[%n] : (ui32, memref<4xui32>) -> ui32"
    ),
    "memref.cast": "%r = memref.cast %row : memref<4xf32> to memref<?xf32>",
    "memref.copy": "memref.copy %row, %any : memref<4xf32> to memref<?xf32>",
    "memref.extract_aligned_pointer_as_index": (
        "%r = memref.extract_aligned_pointer_as_index %row : memref<4xf32> -> index"
    ),
    "memref.memory_space_cast": (
        "%r = memref.memory_space_cast %row : memref<4xf32> to memref<4xf32, 1>"
    ),
    "memref.reinterpret_cast": (
        "%r = memref.reinterpret_cast %unranked to offset: [0], sizes: [], strides: [] "
        ": memref<*xf32> to memref<f32>"
    ),
    "memref.global": "builtin.module { memref.global @g : memref<4xf32> }",
    "memref.rank": "%r = memref.rank %row : memref<4xf32>",
    "ml_program.global_load_const": (
        '%r = "ml_program.global_load_const"() <{global = @g}> : () -> tensor<f32>'
    ),
    "scf.execute_region": "scf.execute_region no_inline { scf.yield }",
    "scf.for": "scf.for unsigned %i = %n to %n step %n {}",
    "scf.if": "%r = scf.if %p -> i32 { scf.yield %a : i32 } else { scf.yield %a : i32 }",
    "scf.index_switch": "scf.index_switch %n default {}",
    "scf.parallel": "scf.parallel (%i) = (%n) to (%n) step (%n) {}",
    "tensor.empty": "%r = tensor.empty() {tag} : tensor<f32>",
    "tensor.expand_shape": (
        "%r = tensor.expand_shape %cell [] output_shape [1] : tensor<f32> into tensor<1xf32>"
    ),
    "tensor.pad": (
        "%r = tensor.pad %list low[1] high[1] { ^body(%i: index): tensor.yield %x : f32 } "
        ": tensor<?xf32> to tensor<4xf32>"
    ),
    "tensor.reshape": (
        "%r = tensor.reshape %pair(%shape) : (tensor<2xf32>, tensor<2xindex>) -> tensor<?x?xf32>"
    ),
    "vector.bitcast": "%r = vector.bitcast %ints : vector<4xi32> to vector<2xindex>",
    "vector.create_mask": "%r = vector.create_mask %n : vector<i1>",
    "vector.load": "%r = vector.load %vectors[%n] : memref<4xvector<4xf32>>, vector<4xf32>",
    "vector.maskedload": f"%r = vector.maskedload {MASKED_TILE} into vector<2x2xi32>",
    "vector.maskedstore": f"vector.maskedstore {MASKED_TILE}",
    "vector.print": 'vector.print str "text"',
    "vector.store": "vector.store %floats, %vectors[%n] : memref<4xvector<4xf32>>, vector<4xf32>",
    "vector.transfer_read": (
        "%r = vector.transfer_read %total[], %x, %one : memref<f32>, vector<f32>"
    ),
    "vector.transfer_write": (
        "vector.transfer_write %lone, %total[], %one : vector<f32>, memref<f32>"
    ),
}
"""Uses that we read and xDSL does not, of ops that xDSL has too."""

MISREAD = {
    "linalg.add": (linalg("add", "flags", "flags", "flags"), "arith.ori"),
    "linalg.copy": (linalg("copy", "narrow", "wide"), "arith.extsi"),
    "linalg.fill": (linalg("fill", "a", "row"), "arith.sitofp"),
    "linalg.mul": (linalg("mul", "flags", "flags", "flags"), "arith.andi"),
}
"""Uses that xDSL accepts, each with an op that is missing from the hidden body that it builds."""

SCHEDULES = {
    "transform.named_sequence": "transform.named_sequence @main(%op: !transform.any_op) {",
    "transform.sequence": "transform.sequence failures(propagate) { ^body(%op: !transform.any_op):",
}
"""The start of each kind of schedule, which we skip."""

SAMPLED = REFUSED.keys() | MISREAD.keys() | SCHEDULES.keys()

REFUSED_MODIFIERS = {
    "alignment": '%r = "memref.load"(%row, %n) <{alignment = 4}> : (memref<4xf32>, index) -> f32',
    "fastmath": '%r = "arith.extf"(%x) <{fastmath = #arith.fastmath<fast>}> : (f32) -> f64',
    "isExact": '%r = "arith.divsi"(%a, %a) <{isExact}> : (i32, i32) -> i32',
    "no_inline": '"scf.execute_region"() <{no_inline}> ({ scf.yield }) : () -> ()',
    "overflowFlags": (
        '%r = "arith.trunci"(%a) <{overflowFlags = #arith.overflow<nsw>}> : (i32) -> i8'
    ),
    "roundingmode": '%r = "arith.truncf"(%x) <{roundingmode = 0 : i32}> : (f32) -> f16',
    "unsignedCmp": (
        '"scf.for"(%n, %n, %n) <{unsignedCmp}> ({ ^body(%i: index): scf.yield }) '
        ": (index, index, index) -> ()"
    ),
}
"""For each property that the parser turns into an attribute, an op on which xDSL refuses it."""


def in_a_function(sample):
    used = sorted(VALUES.keys() & set(re.findall(r"%(\w+)", sample)))
    arguments = ", ".join(f"%{name}: {VALUES[name]}" for name in used)
    return f"func.func @f({arguments}) {{\n{sample}\nfunc.return\n}}"


def read_by_xdsl(sample):
    """Returns the generic form of what xDSL makes of the sample, or None if it refuses it."""
    try:
        module = Parser(STOCK, in_a_function(sample)).parse_module()
        module.verify()
    except Exception:
        return None
    return to_text(module, generic=True)


def read_by_us(sample):
    return to_text(parse(in_a_function(sample), STOCK), generic=True)


def where(name):
    return f"dialects/upstream/{name.partition('.')[0]}.py"


def test_a_sample_with_no_gap_is_read_alike():
    sample = f"%r = arith.addi %mask, %mask : vector<4xi1> {USE_AS_MASK}"
    assert read_by_xdsl(sample) == read_by_us(sample)


def test_xdsl_lacks_each_op_that_has_no_sample():
    supplied = [name for name in OPS if name not in SAMPLED and STOCK.get_optional_op(name)]
    assert not supplied, (
        f"xDSL has {supplied}. Delete ours from dialects/upstream/, or add to this file a sample "
        "that only ours reads."
    )


def test_xdsl_lacks_each_attribute():
    supplied = [name for name in ATTRIBUTES if STOCK.get_optional_attr(name)]
    assert not supplied, f"xDSL has {supplied}. Delete ours from dialects/upstream/."


def test_the_samples_are_those_that_are_needed():
    assert set(SYNTAX_ONLY) <= SAMPLED <= {*OPS, *SYNTAX_ONLY}
    assert REFUSED_MODIFIERS.keys() == set(MODIFIERS)


@pytest.mark.parametrize("name", REFUSED)
def test_xdsl_refuses_a_use_of_the_op(name):
    assert f'"{name}"' in read_by_us(REFUSED[name])
    assert read_by_xdsl(REFUSED[name]) is None, (
        f"xDSL now reads this {name}. Delete our class and syntax for it from {where(name)}, "
        "unless another sample shows a gap."
    )


@pytest.mark.parametrize("name", SCHEDULES)
def test_xdsl_cannot_read_a_schedule(name):
    body = "transform.structured.vectorize %op : !transform.any_op transform.yield"
    assert "transform.skipped" in read_by_us(sample := f"{SCHEDULES[name]} {body} }}")
    assert read_by_xdsl(sample) is None, f"xDSL now reads this {name}. See {where(name)}."


@pytest.mark.parametrize("name", MISREAD)
def test_xdsl_misreads_a_use_of_the_op(name):
    sample, needed = MISREAD[name]
    assert needed in read_by_us(sample)
    assert needed not in (read_by_xdsl(sample) or ""), (
        f"xDSL now puts {needed} in the body of {name}. Delete our class and syntax for it from "
        f"{where(name)}, unless another sample shows a gap."
    )


@pytest.mark.parametrize("name", REFUSED_MODIFIERS)
def test_xdsl_refuses_the_modifier(name):
    assert name in read_by_us(REFUSED_MODIFIERS[name])
    assert read_by_xdsl(REFUSED_MODIFIERS[name]) is None, (
        f"xDSL now takes the property {name}. Delete it from MODIFIERS in "
        "dialects/upstream/extensions.py."
    )
