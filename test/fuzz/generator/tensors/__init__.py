"""Makes a program on tensors for the array passes, from a seed.

Its floats are whole numbers that stay small, so that sums are exact in any order. A program is
either a network, which is a long chain of computes, or is made to find a buffer that is overwritten
too soon: it mixes updates with control flow, and goes on using old values.
"""

import math
from random import Random

from xdsl.dialects import func
from xdsl.dialects.builtin import ModuleOp, f32, f64, i16, i32
from xdsl.ir import Block, Region
from xdsl.rewriter import InsertPoint

from xdsl_tir.dialects import tir
from xdsl_tir.dialects.expr import Expr, build_op, emit, inserting
from xdsl_tir.dialects.tensor_builder import element_at, tensor_type
from xdsl_tir.dialects.types import index, is_tensor, scalar_of
from xdsl_tir.passes.utils.buffers import zeros

from ...program import MAIN, Inputs, Pool, Program, View, locate
from . import computes, control, products, updates
from .writer import LOG_LENGTH, SMALL, Tensor, Writer, buffer_type, type_of

NETWORK = {
    computes.elementwise: 6,
    computes.transpose: 2,
    computes.broadcast: 1,
    computes.window: 2,
    computes.pad: 2,
    computes.reduction: 2,
    computes.strided_slice: 2,
    computes.reshape: 4,
    computes.gather: 1,
    computes.constant: 1,
    products.product: 5,
    products.convolution: 3,
    products.depthwise_strip: 1,
    products.batch_product: 1,
    updates.concatenation: 1,
    updates.paste_part: 1,
    control.probe: 1,
}
"""Each kind of statement, and how often it is written."""

UPDATES = {
    computes.elementwise: 6,
    computes.transpose: 1,
    computes.reduction: 0.5,
    computes.strided_slice: 1,
    computes.reshape: 2,
    computes.mirror: 2,
    computes.constant: 0.5,
    products.accumulation: 1,
    updates.store_element: 6,
    updates.store_lanes: 0.5,
    updates.paste_part: 2,
    updates.update_tile: 4,
    updates.concatenation: 1,
    updates.tiled_fill: 1.5,
    updates.fresh_zeros: 1,
    updates.to_buffer: 1.5,
    updates.to_tensor: 2.5,
    updates.store_to_buffer: 3,
    control.counted_loop: 4,
    control.repetition: 1,
    control.while_loop: 1,
    control.branch: 3,
    control.choice: 2,
    control.blocks: 2,
    control.call: 2.5,
    control.probe: 3,
}


def generate_tensors(seed: int) -> Program:
    rng = Random(seed)
    is_network = seed % 3 == 0
    element = rng.choice((f32, f32, f64, i32) if is_network else (i32, i32, i16, f32))
    module, entry = ModuleOp([]), Block(arg_types=[index])
    kinds, curiosity = (NETWORK, 0) if is_network else (UPDATES, rng.choice((0.2, 0.6)))
    g = Writer(rng, module, element, kinds, curiosity, Expr(entry.args[0]))
    with inserting(InsertPoint.at_end(entry), module.location):
        shapes = _add_parameters(g, entry, is_network)
        g.log = zeros(element, [LOG_LENGTH])
        if not is_network:  # Unlike an argument, this one may be overwritten.
            g.tensors.append(computes.elementwise(g))
        g.statements(rng.choice((3, 6, 10, 30) if is_network else (2, 4, 7, 10)))
        results = [g.tensors[-1].x, *(g.pick().x for _ in range(rng.randrange(3)))]
        if g.chance(0.1) and g.tensors[-1].shape:  # This may be out of bounds.
            results.append(element_at(results[0], [g.n] * len(g.tensors[-1].shape)))
        log = build_op(tir.ToTensorOp, tensor_type(element, [LOG_LENGTH]), Expr(g.log))
        end = func.ReturnOp(*(x.value for x in (*results, log)))
        emit(end)
    module.body.block.add_op(func.FuncOp(MAIN, (entry.arg_types, end.operand_types), Region(entry)))
    for number, op in enumerate(module.walk(), 1):
        locate(op, number, pinned=index in op.result_types)
    calls = tuple(_inputs(g, entry, shapes, n) for n in (rng.choice((0, 1, 2)), rng.choice((3, 5))))
    return Program(seed, module, calls, fuse_fma=False, ulps={}, has_tensors=True)


def _add_parameters(g: Writer, entry: Block, is_network: bool) -> list[tuple]:
    """Adds memrefs and then tensors, mostly of one shape, and returns the shape of each."""
    usual, shapes = g.new_shape(large=is_network), []
    for position in range(-g.rng.randrange(1 if is_network else 3), g.rng.randint(1, 3)):
        shapes.append(shape := usual if g.chance(0.7) else g.new_shape(large=is_network))
        type = type_of(g.element, shape)
        x = Expr(entry.insert_arg(buffer_type(type) if position < 0 else type, len(entry.args)))
        (g.buffers if position < 0 else g.tensors).append(Tensor(x, shape, SMALL))
    return shapes


def _inputs(g: Writer, entry: Block, shapes: list[tuple], n: int) -> Inputs:
    """Two tensors may be the same array, and so may two memrefs."""
    scalar, arguments, pools, shared = scalar_of(g.element), [n], [], {}
    for parameter, sizes in zip(entry.args[1:], shapes, strict=True):
        shape = tuple(size.given(n) for size in sizes)
        kind = is_tensor(parameter.type), shape
        if kind not in shared or g.chance(0.6):
            shared[kind] = len(pools)
            pools.append(Pool(scalar, tuple(map(scalar.to_bits, g.numbers(math.prod(shape))))))
        arguments.append(View(shared[kind], 0, shape))
    return Inputs(tuple(arguments), tuple(pools))
