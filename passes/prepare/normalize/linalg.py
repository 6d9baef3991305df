"""Lowers linalg, on tensors and on memrefs.

This module finds the indexing maps of each structured op, and `structured_forms.py` emits it.
"""

from collections.abc import Sequence
from typing import Any

from xdsl.dialects.builtin import TensorType
from xdsl.dialects.linalg.abstract_ops import LinalgStructuredOperation
from xdsl.ir import Operation
from xdsl.ir.affine import AffineExpr, AffineMap
from xdsl.utils.exceptions import VerifyException

from ....dialects.diagnostics import type_list, verify_that
from ....dialects.expr import Expr
from ....dialects.types import shape_of
from ....dialects.upstream.linalg import operand_shape
from . import aggregates as aggregates  # Its lowerings load with those of this module.
from .shapes import lowers_ranked
from .structured import StructuredOp
from .structured_forms import lower_structured
from .table import any_type


def _lower(op: Operation, maps: Sequence[AffineMap], output_count: int) -> list[Expr]:
    outputs = op.operand_types[len(op.operands) - output_count :]
    tensors = tuple(type for type in outputs if isinstance(type, TensorType))
    if tuple(op.result_types) != tensors:
        raise VerifyException(f"its results must be {type_list(tensors)}")
    for position, (type, map) in enumerate(zip(op.operand_types, maps, strict=True)):
        rank = len(map.results)
        verify_that(
            len(operand_shape(type)) == rank, "operand {} must have the rank {}", position, rank
        )
    return lower_structured(StructuredOp(op, maps, output_count, op.regions[0].block), op.results)


@lowers_ranked("linalg", on=any_type, outer_first=True)
def _structured(op: Operation) -> Any:
    if not isinstance(op, LinalgStructuredOperation):
        return NotImplemented
    return _lower(op, [map.data for map in op.get_indexing_maps()], len(op.outputs))


@lowers_ranked("linalg.reduce", on=any_type, outer_first=True)
def _reduce(op: Any) -> list[Expr]:
    count = len(op.operands) // 2
    every_axis, kept_axes = _indexing_maps(op, op.operands[0].type)
    return _lower(op, [every_axis] * count + [kept_axes] * count, count)


@lowers_ranked("linalg.broadcast", on=any_type, outer_first=True)
def _broadcast(op: Any) -> list[Expr]:
    every_axis, kept_axes = _indexing_maps(op, op.operands[1].type)
    return _lower(op, [kept_axes, every_axis], 1)


def _indexing_maps(op: Any, larger: Any) -> tuple[AffineMap, AffineMap]:
    """Returns the indexing maps of the op's larger operand, and of the one without `dimensions`."""
    rank, dropped = len(shape_of(larger)), op.dimensions.get_values()
    kept = tuple(AffineExpr.dimension(axis) for axis in range(rank) if axis not in dropped)
    verify_that(len(kept) + len(dropped) == rank, "its dimensions must be axes of {}", larger)
    return AffineMap.identity(rank), AffineMap(rank, 0, kept)


@lowers_ranked("linalg.map", on=any_type, outer_first=True)
def _map(op: Operation) -> list[Expr]:
    identity = AffineMap.identity(len(shape_of(op.operands[-1].type)))
    return _lower(op, [identity] * len(op.operands), 1)
