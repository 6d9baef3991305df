"""Questions about the structure of any op: whether it loops, branches or only computes."""

from collections.abc import Iterator

from xdsl.dialects import memref, scf
from xdsl.ir import Block, Operation

from ...dialects import tir
from ...dialects.tir.base import ValueOp
from ...dialects.tir.constant import constant_int
from ...dialects.upstream.shortcuts import walk

LOOPS = (tir.ForOp, tir.ReduceOp, scf.ForOp, scf.WhileOp)

NESTS = (*LOOPS, tir.ComputeOp)
"""The ops that run their bodies many times: loops, and the computes that become loops."""

BRANCHES = (tir.IfThenElseOp, scf.IfOp)

_ARITHMETIC = (ValueOp, tir.ConstantOp, tir.TensorDimOp)


def is_arithmetic(op: Operation) -> bool:
    """Returns whether the result of `op` depends only on its operands, and it can never fail."""
    if isinstance(op, _ARITHMETIC):
        return True
    return isinstance(op, memref.DimOp) and constant_int(op.index) is not None


def blocks_of(op: Operation) -> Iterator[Block]:
    """Yields the blocks of the regions of `op`, but not those nested deeper."""
    return (block for region in op.regions for block in region.blocks)


def ancestors(op: Operation) -> Iterator[Operation]:
    """Yields the ops that hold `op`, innermost first."""
    while (parent := op.parent_op()) is not None:
        yield parent
        op = parent


def ops_around(op: Operation, outside: Operation) -> list[Operation] | None:
    """Returns the ancestors of `op`, innermost first, up to the one in the block of `outside`.

    The result is None if `op` is not in that block at any depth.
    """
    found: list[Operation] = []
    for parent in ancestors(op):
        if op.parent is outside.parent:
            return found
        found.append(op := parent)
    return None


def always_ends(op: Operation) -> bool:
    """Returns whether a loop or a branch is sure to terminate, if the ops inside it do."""
    if isinstance(op, scf.ForOp):
        return (constant_int(op.step) or 0) > 0
    return not isinstance(op, scf.WhileOp)


def terminator_of(block: Block) -> Operation:
    """Returns the last op of a block, which must not be empty."""
    assert block.last_op is not None
    return block.last_op


def fingerprint(root: Operation) -> int:
    """Returns a number that changes when an op in `root` is added, erased, moved or edited.

    Like MLIR's `OperationFingerPrint`, it hashes addresses, so it serves only to save work.
    """
    parts: list[object] = []
    for op in walk(root):
        parts += op, type(op), op.parent, *op.operands, *op.results
        parts += *op.properties.values(), *op.attributes.values()
    return hash(tuple(map(id, parts)))
