"""Finds when a tensor and one of the program's own memrefs can be the same memory.

t = to_tensor(m)     adopts m, if m is a local buffer that is never touched again;
                     otherwise borrows m, unless m may be written while t is needed;
                         and if only stores to parameters may do that, tests their addresses
m = to_buffer(t)     borrows t, if m is only read; otherwise it is an update of t
"""

from bisect import bisect_left, bisect_right
from functools import cached_property
from itertools import chain, islice

from xdsl.dialects import memref
from xdsl.dialects.builtin import ModuleOp
from xdsl.dialects.func import CallOp
from xdsl.ir import Operation, SSAValue

from ....dialects import tir
from ....dialects.tir.launch import launch_around
from ....dialects.traits import changes_state
from ....dialects.types import is_shared, is_strided
from ....dialects.upstream.shortcuts import walk
from ...analysis.accesses import access_of
from ...analysis.aliasing import function_taking
from ...analysis.globals import global_name, globals_of
from ...analysis.graphs import reachable
from ...analysis.kinds import is_allocation, is_load
from ...analysis.lifetimes import touches_memory
from ...analysis.signatures import callee_of, callers_of, functions
from ...analysis.views import root_of, users
from .uses import Uses

_MAX_HAZARDS = 8
"""The most stores whose buffers are compared with a tensor's at run time, to spare a copy."""


class Snapshots:
    """Answers questions about the `to_tensor` and `to_buffer` ops of a module."""

    def __init__(self, module: ModuleOp, uses: Uses):
        self._module, self._uses, self._globals = module, uses, globals_of(module)
        self._local: dict[SSAValue, list[Operation] | None] = {}
        self._local_writes: dict[SSAValue, list[int]] = {}

    def may_adopt(self, op: tir.ToTensorOp) -> bool:
        """Returns whether a tensor can have its memref's memory for its own."""
        origin = op.buffer.owner
        if not (isinstance(origin, memref.AllocOp | tir.ToBufferOp) and origin.parent is op.parent):
            return False
        accesses = self._accesses_to(op.buffer) if self._is_plain(op) else None
        if accesses is None or next(filter(touches_memory, reversed(accesses))) is not op:
            return False
        first = self._uses.position[origin]  # A block before it in the text may run after it.
        return not any(
            self._uses.position[x] < first or (isinstance(x, tir.ToTensorOp) and x is not op)
            for x in accesses
        )

    def hazards(self, op: tir.ToTensorOp, first: int, last: int) -> list[SSAValue] | None:
        """Returns the parameters by which a tensor's memref may change between two positions.

        Whether they overlap it shows only at run time. The result is None if anything else may
        change the memref.
        """
        root = root_of(op.buffer)
        if not self._is_plain(op):
            return None
        if isinstance(root.owner, memref.GetGlobalOp):
            known = self._globals.get(global_name(root.owner))
            if known is not None and known.is_constant:
                return []
        writes, written = self._writes_to(root), dict[SSAValue, None]()
        numbers = range(bisect_left(writes, first), bisect_right(writes, last))
        if len(numbers) > _MAX_HAZARDS:
            return None
        for store in (self._uses.ops[writes[number]] for number in numbers):
            if (access := access_of(store)) is None or any(launch_around(store)):
                return None
            if (buffer := root_of(access.buffer)) is root or not function_taking(buffer):
                return None
            written[buffer] = None
        return list(written)

    def last_read(self, op: tir.ToBufferOp) -> int | None:
        """Returns the position up to which a new memref is needed, if it is only ever loaded."""
        accesses, block = self._accesses_to(op.result), op.parent
        if accesses is None or not all(is_load(x) or not touches_memory(x) for x in accesses):
            return None
        assert block is not None
        statements = [block.find_ancestor_op_in_block(x) for x in accesses]
        if None in statements:
            return None
        return max((self._uses.end(x) for x in statements if x is not None), default=-1)

    def _is_plain(self, op: tir.ToTensorOp) -> bool:
        """Returns whether a memref is laid out as a tensor, and no other thread may write it."""
        type = op.buffer.type
        return not (is_strided(type) or is_shared(type) or any(launch_around(op)))

    def _accesses_to(self, root: SSAValue) -> list[Operation] | None:
        """Returns in order the ops that touch or free a local buffer, or None if it may escape."""
        if root not in self._local:
            is_local = is_allocation(root.owner) or isinstance(root.owner, tir.ToBufferOp)
            found = [
                x
                for x in (users(root) if is_local else ())
                if touches_memory(x) or isinstance(x, memref.DeallocOp)
            ]
            is_confined = is_local and all(
                access_of(x) or isinstance(x, tir.ToTensorOp | memref.DeallocOp) for x in found
            )
            found.sort(key=self._uses.position.__getitem__)
            self._local[root] = found if is_confined else None
        return self._local[root]

    def _writes_to(self, root: SSAValue) -> list[int]:
        """Returns the positions of the ops that may write or free a buffer."""
        if (accesses := self._accesses_to(root)) is None:
            return self._other_writes
        if root not in self._local_writes:
            self._local_writes[root] = [
                self._uses.position[x] for x in accesses if changes_state(x)
            ]
        return self._local_writes[root]

    @cached_property
    def _other_writes(self) -> list[int]:
        """The positions of the ops that may write anything but a local buffer."""
        defined = functions(self._module)
        writes: dict[str, list[Operation]] = {}
        calls: list[CallOp] = []
        for name, function in defined.items():
            for op in islice(walk(function), 1, None):
                if isinstance(op, CallOp) and defined[callee_of(op)].body.blocks:
                    calls.append(op)
                elif op.next_op is not None and changes_state(op) and not self._is_local(op):
                    writes.setdefault(name, []).append(op)
        writing = reachable(writes, callers_of(self._module))
        ops = chain(*writes.values(), (op for op in calls if callee_of(op) in writing))
        return sorted(self._uses.position[op] for op in ops)

    def _is_local(self, op: Operation) -> bool:
        """Returns whether `op` stores to or frees a buffer that does not escape."""
        if isinstance(op, memref.DeallocOp):
            return self._accesses_to(op.memref) is not None
        access = access_of(op)
        return access is not None and self._accesses_to(root_of(access.buffer)) is not None


def deallocations_of(buffer: SSAValue) -> list[Operation]:
    """Returns the ops that free a buffer."""
    return [op for op in users(buffer) if isinstance(op, memref.DeallocOp)]
