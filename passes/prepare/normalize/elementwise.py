"""Lowers the ops of arith and math on tensors, and constant tensors.

arith.addf %a, %b : tensor<4xf32>   =>   compute(i): arith.addf a[i], b[i]
"""

from typing import Any

from xdsl.dialects import arith
from xdsl.dialects.builtin import DenseIntOrFPElementsAttr, TensorType
from xdsl.ir import Operation

from ....dialects import tir
from ....dialects.builder import branch, exprs
from ....dialects.diagnostics import verify_that
from ....dialects.expr import Expr, build_op, emit
from ....dialects.scalars import BY_TYPE
from ....dialects.tensor_builder import compute, extents_of
from ....dialects.types import element_type
from ...utils.tensors import read
from .shapes import check_extents, fit_extents, lowers_ranked, written_extents


@lowers_ranked("arith", "math")
def _on_tensors(op: Operation) -> Any:
    """Lowers an op whose results are tensors to the same op on each position's elements."""
    if isinstance(op, arith.ConstantOp):
        return constant_tensor(op.value)
    operands = exprs(op.operands)
    if not isinstance(operands[0].type, TensorType):  # A select of one whole tensor or the other.
        cond, a, b = operands
        return branch(cond, lambda: a, lambda: b)
    extents = extents_of(operands[0])
    for position, x in enumerate(operands[1:], 1):
        check_extents(x, extents, f"operand {position}")

    def element(result: int, position: tuple[Expr, ...]) -> Expr:
        on_scalars = op.create(
            operands=[read(x, position).value for x in operands],
            result_types=list(map(element_type, op.result_types)),
            properties=dict(op.properties),
            attributes=dict(op.attributes),
        )
        return Expr(emit(on_scalars)[result])

    return [
        compute(fit_extents(extents, type), lambda *position, k=k: element(k, position))
        for k, type in enumerate(op.result_types)
    ]


def constant_tensor(value: Any) -> Expr:
    """Emits a dense attribute as a tensor. One whose elements are all alike takes no memory."""
    verify_that(isinstance(value, DenseIntOrFPElementsAttr), "only dense tensors are supported")
    data, scalar = value.data.data, BY_TYPE.get(element_type(value.type))
    if scalar is None or not _is_splat(memoryview(data), scalar.size):
        return build_op(tir.TensorConstantOp, value.type, value=value)
    x = scalar.from_bits(int.from_bytes(data[: scalar.size], "little"))
    extents = written_extents(value.type, ())
    return compute(extents, lambda *_: Expr(emit(tir.ConstantOp.of(x, scalar.type))[0]))


_CHUNK = 1 << 12
"""The elements that `_is_splat` compares at a time."""


def _is_splat(data: memoryview, size: int) -> bool:
    """Returns whether all the elements have the same bits, and stops early if they do not."""
    pattern = bytes(data[:size]) * _CHUNK
    chunks = (data[i : i + size * _CHUNK] for i in range(0, len(data), size * _CHUNK))
    return all(pattern.startswith(chunk) for chunk in chunks)
