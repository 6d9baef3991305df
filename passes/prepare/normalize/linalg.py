"""Lowers linalg on memrefs to loops, through xDSL's `convert-linalg-to-loops`.

That pass takes only structured ops, so `map`, `reduce` and `broadcast` first become `generic`.
"""

from collections.abc import Sequence
from typing import Any

from xdsl.dialects.builtin import AffineMapAttr
from xdsl.dialects.linalg.abstract_ops import LinalgStructuredOperation
from xdsl.dialects.linalg.attrs import IteratorTypeAttr
from xdsl.dialects.linalg.ops import GenericOp, YieldOp
from xdsl.ir import Block, Operation, Region, SSAValue
from xdsl.ir.affine import AffineDimExpr, AffineExpr, AffineMap
from xdsl.pattern_rewriter import PatternRewriter
from xdsl.transforms.convert_linalg_to_loops import LowerLinalgStructuredOpPattern

from ....dialects.builder import Index
from ....dialects.diagnostics import position_in
from ....dialects.expr import emit
from ....dialects.types import element_type, is_buffer, shape_of
from ...utils.buffers import extents
from .memref import check
from .table import lowers


def _check_extents(op: LinalgStructuredOperation) -> None:
    """Emits checks that all the axes that one loop runs along have the same extent.

    The verifier compares only the extents that are static.
    """
    if all(None not in shape_of(x.type) for x in op.operands if is_buffer(x.type)):
        return
    loop_extents: dict[int, Index] = {}
    for number, (operand, map) in enumerate(zip(op.operands, op.get_indexing_maps(), strict=True)):
        for axis, subscript in enumerate(map.data.results):
            if isinstance(subscript, AffineDimExpr):
                extent = extents(operand)[axis]
                wanted = loop_extents.setdefault(subscript.position, extent)
                message = f"axis {axis} of operand {number} has the extent {{}}, but must have {{}}"
                check(wanted is extent or extent == wanted, "ValueError", message, extent, wanted)


@lowers("linalg")
def _to_loops(op: Operation) -> Any:
    if not isinstance(op, LinalgStructuredOperation):
        return NotImplemented
    _check_extents(op)
    block, before, after = op.parent, op.prev_op, op.next_op
    assert block is not None
    LowerLinalgStructuredOpPattern().match_and_rewrite(op, PatternRewriter(op))
    # The ops that xDSL made have no source location, so they take that of `op`.
    new = before.next_op if before else block.first_op
    while new is not None and new is not after:
        for inner in new.walk():
            if position_in(inner.location) is None:
                inner.location = op.location
        new = new.next_op
    return None


@lowers("linalg.reduce")
def _reduce(op: Any) -> None:
    source, destination = op.operands
    every_axis, kept_axes = _indexing_maps(op)
    _as_generic([source], destination, op.regions[0].detach_block(0), [every_axis, kept_axes])


@lowers("linalg.broadcast")
def _broadcast(op: Any) -> None:
    source, destination = op.operands
    every_axis, kept_axes = _indexing_maps(op)
    block = Block(arg_types=list(map(element_type, op.operand_types)))
    block.add_op(YieldOp(block.args[0]))
    _as_generic([source], destination, block, [kept_axes, every_axis])


def _indexing_maps(op: Any) -> tuple[AffineMapAttr, AffineMapAttr]:
    """Returns the indexing maps of the op's larger operand, and of the one without `dimensions`."""
    rank, dropped = max(len(shape_of(x.type)) for x in op.operands), op.dimensions.get_values()
    kept = tuple(AffineExpr.dimension(axis) for axis in range(rank) if axis not in dropped)
    return AffineMapAttr(AffineMap.identity(rank)), AffineMapAttr(AffineMap(rank, 0, kept))


@lowers("linalg.map")
def _map(op: Operation) -> None:
    *sources, destination = op.operands
    identity = AffineMapAttr(AffineMap.identity(len(shape_of(destination.type))))
    _as_generic(sources, destination, op.regions[0].detach_block(0), [identity] * len(op.operands))


def _as_generic(
    sources: Sequence[SSAValue], destination: SSAValue, body: Block, maps: Sequence[AffineMapAttr]
) -> None:
    """Emits a `linalg.generic` with this body and these indexing maps, and lowers it to loops."""
    # xDSL writes a serial loop for every kind of iterator, so the kind does not matter.
    iterators = [IteratorTypeAttr.reduction()] * maps[0].data.num_dims
    emit(generic := GenericOp(sources, [destination], Region(body), maps, iterators))
    generic.verify_()
    _to_loops(generic)
