"""The memory that a kernel allocates. The shared buffers of a block lie one after another."""

import math

from xdsl.dialects import memref
from xdsl.ir import Attribute, Operation

from ...dialects.builder import Index
from ...dialects.expr import Expr, minimum
from ...dialects.tir.launch import BLOCK_AXES, thread_tag
from ...dialects.types import is_shared, scalar_of, shape_of
from ..utils.buffers import shape_allocated_by

SHARED_ALIGNMENT = 128
"""Each shared buffer starts at a multiple of this many bytes."""

VECTOR_BYTES = 16
"""The size of the widest load or store."""

_TOO_MANY = 1 << 30
"""More bytes than any block has. Sizes saturate here, so that they cannot wrap."""


def is_shared_allocation(op: object) -> bool:
    """Returns whether `op` allocates shared memory."""
    if not isinstance(op, memref.AllocOp) or (parent := op.parent_op()) is None:
        return False
    return is_shared(op.memref.type) and thread_tag(parent) in BLOCK_AXES


def static_bytes(type: Attribute) -> int:
    """Returns the size of a buffer, with each of its dynamic extents taken as 1."""
    return math.prod(1 if n is None else n for n in shape_of(type)) * scalar_of(type).size


def shared_bytes(op: Operation) -> Index:
    """Returns the room that a shared allocation takes, and emits the code for it if need be."""
    size: Index = min(static_bytes(op.results[0].type), _TOO_MANY)
    for extent in shape_allocated_by(op):
        if isinstance(extent, Expr):
            size = minimum(minimum(extent, _TOO_MANY) * size, _TOO_MANY)
    return (size + (SHARED_ALIGNMENT - 1)) & -SHARED_ALIGNMENT
