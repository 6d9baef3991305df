"""Predicates for the kinds of op that one `isinstance` test cannot recognise.

Some kinds span several classes, such as allocations and loads. For others the class is not at hand.
xDSL's `arith` and `vector` dialects take 80 ms to import, which a program that uses neither should
not pay, and a few `memref` ops have a second class in `dialects/upstream/`. Those ops are
recognised by name here, so that no pass tests a name. Only the tables that say how each
upstream op is rewritten are keyed by name too.
"""

from typing import TypeGuard

from xdsl.dialects import memref
from xdsl.ir import Operation

ALLOCATIONS = (memref.AllocOp, memref.AllocaOp)

LOADS = ("memref.load", "vector.load", "tir.masked_load")
STORES = ("memref.store", "vector.store", "tir.masked_store")


def is_allocation(owner: object) -> TypeGuard[memref.AllocOp | memref.AllocaOp]:
    """Returns whether an op, or the owner of a value, allocates on the heap or on the stack."""
    return type(owner) in ALLOCATIONS


def is_load(op: Operation) -> bool:
    """Returns whether `op` is a scalar, vector or masked load."""
    return op.name in LOADS


def is_store(op: Operation) -> bool:
    """Returns whether `op` is a scalar, vector or masked store."""
    return op.name in STORES


def is_atomic(op: Operation) -> bool:
    """Returns whether `op` is a `memref.atomic_rmw`, of xDSL's class or of ours."""
    return op.name == "memref.atomic_rmw"


def is_compare_exchange(op: Operation) -> bool:
    """Returns whether `op` is the step of the loop into which the lowering expands an atomic."""
    return op.name == "tir.compare_exchange"


def is_global(op: Operation) -> bool:
    """Returns whether `op` is a `memref.global`, of xDSL's class or of ours."""
    return op.name == "memref.global"


def is_select(op: Operation) -> bool:
    """Returns whether `op` is a `tir.select`, or an `arith.select` that has yet to become one."""
    return op.name in ("tir.select", "arith.select")


def is_lane_extract(op: Operation) -> bool:
    """Returns whether `op` is a `vector.extract`."""
    return op.name == "vector.extract"


def is_lane_insert(op: Operation) -> bool:
    """Returns whether `op` is a `vector.insert`."""
    return op.name == "vector.insert"


_LAYOUT_INDEPENDENT = (
    "affine.load",
    "affine.store",
    "memref.atomic_rmw",
    "memref.copy",
    "memref.dealloc",
    "memref.dim",
    "memref.prefetch",
    "memref.rank",
    "vector.transfer_read",
    "vector.transfer_write",
)


def takes_any_layout(op: Operation) -> bool:
    """Returns whether an upstream op means the same whatever the strides of its memrefs."""
    return op.name in _LAYOUT_INDEPENDENT or op.dialect_name() == "linalg"
