"""These ops make addresses, views and per-worker state."""

from typing import ClassVar

from xdsl.ir import Operation
from xdsl.irdl import (
    irdl_op_definition,
    operand_def,
    prop_def,
    region_def,
    result_def,
    traits_def,
    var_operand_def,
)

from ..diagnostics import verify_that
from ..traits import Arity, CallArgument, Info, Opaque, Pure, Read
from ..types import (
    I32,
    AnyBuffer,
    Bool,
    Handle,
    Index,
    Text,
    exactly,
    handle,
    i32_between,
    string,
)
from .base import RESULT_ONLY, STATEMENT, BuiltinOp, TirOp, verify_index_count, verify_size_count
from .control import EndsInYield, ForOp, ReduceOp, verify_region

__all__ = [
    "AccessPtrOp",
    "AddressOfOp",
    "ContextIdOp",
    "DeclBufferOp",
    "IsNullPtrOp",
    "PrefetchOp",
    "StaticHandleOp",
    "StringOp",
    "ThreadContextOp",
    "TupleOp",
]


@irdl_op_definition
class AddressOfOp(BuiltinOp):
    """Returns the handle of an element. Nothing is loaded or checked."""

    name = "tir.address_of"
    buffer = operand_def(AnyBuffer)
    indices = var_operand_def(Index)
    result = result_def(Handle)
    traits = traits_def(Arity(1, or_more=True, tvm=1), Pure())

    def verify_(self) -> None:
        verify_index_count(self.buffer.type, len(self.indices))


@irdl_op_definition
class IsNullPtrOp(BuiltinOp):
    """Returns whether a handle is null."""

    name = "tir.isnullptr"
    handle = operand_def(Handle)
    result = result_def(Bool)
    traits = traits_def(Arity(1), Pure())


@irdl_op_definition
class PrefetchOp(BuiltinOp):
    """Asks for the cache line at a handle, as `llvm.prefetch` does.

    `rw` is 0 to read or 1 to write, `locality` runs from 0 (none) to 3 (keep it close), and
    `cache` is 0 for instructions or 1 for data.
    """

    name = "tir.prefetch"
    handle = operand_def(Handle)
    rw = prop_def(i32_between(0, 1))
    locality = prop_def(i32_between(0, 3))
    cache = prop_def(i32_between(0, 1))
    traits = traits_def(Arity(1), Opaque())
    assembly_format = STATEMENT


@irdl_op_definition
class AccessPtrOp(BuiltinOp):
    """Returns the handle of the element at the flat position `offset`.

    It declares that `extent` elements from there are read (`rw_mask` 1), written (2) or both (3).
    """

    name = "tir.tvm_access_ptr"

    OUT_OF_BOUNDS: ClassVar = "{} elements from offset {} are out of bounds for a buffer of {}"
    buffer = operand_def(AnyBuffer)
    offset = operand_def(Index)
    extent = operand_def(Index)
    rw_mask = prop_def(i32_between(1, 3))
    result = result_def(Handle)
    traits = traits_def(Arity(3, tvm=5), CallArgument())


@irdl_op_definition
class StaticHandleOp(BuiltinOp):
    """Returns the address of a pointer-sized slot that starts null and lasts between calls.

    Each such op has a slot of its own.
    """

    name = "tir.tvm_static_handle"
    result = result_def(Handle)
    traits = traits_def(Arity(0), CallArgument())
    assembly_format = RESULT_ONLY


@irdl_op_definition
class ContextIdOp(BuiltinOp):
    """Returns a number that differs between workers that run at once.

    Outside a parallel loop it returns 0.
    """

    name = "tir.tvm_context_id"
    result = result_def(I32)
    traits = traits_def(Arity(0), Read())
    assembly_format = RESULT_ONLY


@irdl_op_definition
class ThreadContextOp(TirOp):
    """Returns the handle that its region yields, computed once per worker.

    The workers are those of the parallel loop around it. Outside such a loop it is computed once
    per call. The region uses no value defined inside the loops around it, and does not nest.
    """

    name = "tir.tvm_thread_context"
    result = result_def(Handle)
    body = region_def()
    traits = traits_def(Arity(0, tvm=1), Opaque(), EndsInYield())
    assembly_format = "$body attr-dict"

    def verify_(self) -> None:
        from xdsl.dialects import scf  # It is slow to import, and few programs have this op.

        verify_region(self.body, "region", takes=[], yields=[handle])
        outermost_loop: Operation = self
        parent = self.parent_op()
        while parent is not None:
            verify_that(not isinstance(parent, ThreadContextOp), "it cannot stand inside another")
            if isinstance(parent, ForOp | ReduceOp | scf.ForOp | scf.WhileOp):
                outermost_loop = parent
            parent = parent.parent_op()
        for op in self.body.walk():
            for value in op.operands:
                verify_that(
                    self.is_ancestor(value.owner) or not outermost_loop.is_ancestor(value.owner),
                    "its region runs once per worker, so {} in it cannot use a value that is "
                    "defined inside the loops around it",
                    op.name,
                )


@irdl_op_definition
class TupleOp(BuiltinOp):
    """Groups values under a nominal handle, for passes to read. It has no run-time meaning."""

    name = "tir.tvm_tuple"
    values = var_operand_def()
    result = result_def(Handle)
    traits = traits_def(Arity(0, or_more=True), Info())


@irdl_op_definition
class StringOp(TirOp):
    """Returns a constant C string."""

    name = "tir.string"
    value = prop_def(Text)
    result = result_def(exactly(string))
    traits = traits_def(Arity(0), Pure())
    assembly_format = "$value attr-dict"


@irdl_op_definition
class DeclBufferOp(BuiltinOp):
    """Returns a memref that views the memory at a handle. `sizes` gives its dynamic extents.

    A negative size counts as 0, and one past 2^48 as 2^48.
    """

    name = "tir.decl_buffer"
    handle = operand_def(Handle)
    sizes = var_operand_def(Index)
    result = result_def(AnyBuffer)
    traits = traits_def(Arity(1, or_more=True), Pure())

    def verify_(self) -> None:
        verify_size_count(self.result.type, len(self.sizes))
