"""The memory that a kernel allocates. The shared buffers of a block lie one after another."""

import math

from xdsl.dialects import memref
from xdsl.ir import Attribute, Operation

from ...dialects.expr import Expr, minimum
from ...dialects.tir.launch import BLOCK_AXES, thread_tag
from ...dialects.types import is_shared, scalar_of, shape_of
from ..utils.buffers import shape_allocated_by
from ..utils.building import Index

SHARED_ALIGNMENT = 128

LOCAL_BYTES = 64 << 10
"""Of one buffer of a thread."""

VECTOR_BYTES = 16
"""Of the widest load or store."""

_TOO_MANY = 1 << 30


def is_of_the_block(op: object) -> bool:
    """Whether `op` allocates shared memory."""
    if not isinstance(op, memref.AllocOp) or (parent := op.parent_op()) is None:
        return False
    return is_shared(op.memref.type) and thread_tag(parent) in BLOCK_AXES


def static_bytes(type: Attribute) -> int:
    """Of a buffer whose dynamic extents are all 1."""
    return math.prod(1 if n is None else n for n in shape_of(type)) * scalar_of(type).size


def shared_bytes(op: Operation) -> Index:
    """The room that an allocation takes. One that is far too large does not wrap."""
    size: Index = min(static_bytes(op.results[0].type), _TOO_MANY)
    for extent in shape_allocated_by(op):
        if isinstance(extent, Expr):
            size = minimum(minimum(extent, _TOO_MANY) * size, _TOO_MANY)
    return (size + (SHARED_ALIGNMENT - 1)) & -SHARED_ALIGNMENT
