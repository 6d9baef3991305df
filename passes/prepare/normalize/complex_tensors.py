"""Holds a tensor of complex numbers as two tensors, of the real and of the imaginary parts.

The `tensor` and `linalg` dialects are lowered to tir's ops whatever the elements are. Each of those
is then done twice, once for each part, and what a copy does not need of a body is dead code.
"""

from functools import partial
from typing import Any

from xdsl.dialects.builtin import (
    BytesAttr,
    ComplexType,
    DenseIntOrFPElementsAttr,
    TensorType,
)
from xdsl.ir import Attribute, Operation

from ....dialects import tir
from ....dialects.builder import branch, define_results
from ....dialects.expr import Expr, build_op, emit, select
from ....dialects.tensor_builder import compute, element_at, extents_of
from ....dialects.types import element_type, is_scalar, scalar_of
from ...utils.building import before, inline
from .conversion import (
    converts_type,
    copy_of,
    first_part_type,
    is_converted,
    part_types,
    parts,
    whole,
)
from .table import lowers

_WORD_FORMATS: dict[int, Any] = {1: "B", 2: "H", 4: "I", 8: "Q"}


@converts_type(TensorType)
def _part_types(type: TensorType[Any]) -> list[Attribute] | None:
    element = type.element_type
    if not (isinstance(element, ComplexType) and is_scalar(element.element_type)):
        return None
    part = TensorType(element.element_type, type.get_shape(), type.encoding)
    return [part, part]


def _has_complex_elements(type: Attribute) -> bool:
    return isinstance(element_type(type), ComplexType) and is_converted(type)


def _on_part(op: Operation, part: int) -> Expr:
    operands = [parts(x)[part] if is_converted(x.type) else Expr(x) for x in op.operands]
    return copy_of(op, operands, [first_part_type(op.results[0].type)])[0]


@lowers(
    "tir.tensor_empty",
    "tir.tensor_load",
    "tir.tensor_paste",
    "tir.tensor_reshape",
    "tir.tensor_store",
    on=_has_complex_elements,
)
def _on_each_part(op: Operation) -> Expr:
    return whole(op.results[0].type, [_on_part(op, 0), _on_part(op, 1)])


@lowers("tir.tensor_dim", on=_has_complex_elements)
def _dim(op: Operation) -> Expr:
    return _on_part(op, 0)


@lowers("tir.compute", "tir.reduce", on=_has_complex_elements)
def _yield_each_part(op: Operation) -> Expr:
    type, results = op.results[0].type, list[Expr]()
    for part, part_type in enumerate(part_types(type) or ()):
        emit(copy := op.clone())
        last = copy.regions[0].block.last_op
        assert last is not None
        with before(last):
            last.operands = [parts(last.operands[0])[part].value]
        results += define_results(copy, [part_type])
    return whole(type, results)


@lowers("tir.if_then_else", on=_has_complex_elements)
def _choose(op: Any) -> list[Expr]:
    """Becomes an `scf.if`, which can yield both parts."""
    then, otherwise = (partial(inline, region.block) for region in op.regions)
    return branch(Expr(op.cond), then, otherwise)


@lowers("arith.constant", "tir.tensor_constant", on=_has_complex_elements)
def _constant(op: Operation) -> Expr:
    type, value = op.results[0].type, op.properties["value"]
    if not isinstance(value, DenseIntOrFPElementsAttr):
        return NotImplemented
    part_type = first_part_type(type)
    words = memoryview(value.data.data).cast(_WORD_FORMATS[scalar_of(part_type).size])
    halves = (DenseIntOrFPElementsAttr(part_type, BytesAttr(words[i::2].tobytes())) for i in (0, 1))
    return whole(type, [build_op(tir.TensorConstantOp, part_type, value=half) for half in halves])


@lowers("tir.to_tensor", on=_has_complex_elements)
def _to_tensor(op: Any) -> Expr:
    (scalars,) = parts(op.buffer)
    type: Any = scalars.type
    both = build_op(tir.ToTensorOp, TensorType(type.element_type, type.get_shape()), scalars)

    def half(part: int) -> Expr:
        return compute(extents_of(both)[:-1], lambda *at: element_at(both, [*at, part]))

    return whole(op.result.type, [half(0), half(1)])


@lowers("tir.to_buffer", on=_has_complex_elements)
def _to_buffer(op: Any) -> Expr:
    re, im = parts(op.tensor)
    both = compute(
        [*extents_of(re), 2],
        lambda *at: select(at[-1] == 0, element_at(re, at[:-1]), element_at(im, at[:-1])),
    )
    type = first_part_type(op.result.type)
    return whole(op.result.type, [build_op(tir.ToBufferOp, type, both)])
