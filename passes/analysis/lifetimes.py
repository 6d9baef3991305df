"""Escape analysis: what may refer to a buffer besides the memrefs that a program passes around.

A buffer is *confined* if it and its views are only loaded, stored, or lent for the length of a
call, so that no other value can refer to it. It may then lie on the stack.

A buffer is *lent* if native code or a handle is given its address for a while. It then lasts until
the end of its block, or until the program deallocates it there.

A buffer is *exposed* if its address goes where we cannot follow it. It then lasts until the
outermost call returns, whatever `memref.dealloc` says, so that no program can reach freed memory.
"""

from collections import defaultdict
from collections.abc import Iterator

from xdsl.dialects import memref
from xdsl.dialects.builtin import ModuleOp
from xdsl.dialects.func import CallOp
from xdsl.ir import Block, Operation, SSAValue

from ...dialects import tir
from ...dialects.diagnostics import CompileError
from ...dialects.types import handle, is_buffer, number, string
from ..utils.marks import FREED_BY, LENT
from .flow import Variable, edges_of, flows_of, links_of
from .graphs import reachable
from .kinds import is_allocation, is_atomic, is_compare_exchange, is_load, is_store
from .signatures import functions
from .views import ADDRESSES, VIEWS, users

ALIGNMENT = 64
"""The alignment of every allocation in bytes: that of a cache line, and of the widest vector."""


_FOREIGN_CALLS = (CallOp, tir.CallExternOp, tir.CallPackedOp, tir.CallTracePackedOp)
_LAYOUT_QUERIES = (memref.DimOp, memref.ExtractStridedMetaDataOp)


def _uses_directly(op: Operation) -> bool:
    """Returns whether `op` is done with a buffer or a handle as soon as it has run."""
    if is_load(op) or is_store(op) or is_atomic(op) or is_compare_exchange(op):
        return True
    return isinstance(op, (*_LAYOUT_QUERIES, memref.DeallocOp, tir.IsNullPtrOp, tir.PrefetchOp))


def _is_pointer(value: SSAValue) -> bool:
    return is_buffer(value.type) or value.type in (handle, string)


def _only_borrows(user: Operation) -> bool:
    """Returns whether `user` keeps no pointer that it is given, once it has run."""
    if isinstance(user, _FOREIGN_CALLS):
        return not any(_is_pointer(x) and x.first_use is not None for x in user.results)
    return _uses_directly(user) or LENT in user.attributes


def owns_memory(op: Operation) -> bool:
    """Returns whether the result of `op` has memory of its own, which must be freed in the end."""
    owns_foreign_memory = isinstance(op, tir.DeclBufferOp) and FREED_BY in op.attributes
    return owns_foreign_memory or is_allocation(op)


def _is_followed_address(op: Operation, freed: set[SSAValue]) -> bool:
    """Returns whether `op` takes an address whose uses decide whether its buffer escapes.

    Any other address escapes, since C may keep it. A program that deallocates the buffer has
    promised that C does not.
    """
    if not isinstance(op, ADDRESSES):
        return False
    uses = op.results[0].uses
    return op.operands[0] in freed or all(_uses_directly(use.operation) for use in uses)


def _unfollowed(module: ModuleOp, follows_control: bool) -> set[Variable]:
    """Returns the memrefs and handles that something we do not follow may come to refer to.

    A view, an address and a parameter are linked to what they come from, and so is each buffer that
    control passes on if `follows_control`. An op that may keep a pointer taints all its sources.
    """
    defined = functions(module)
    sources: dict[Variable, list[Variable]] = defaultdict(list)
    freed = {op.operands[0] for op in module.walk() if isinstance(op, memref.DeallocOp)}
    kept: list[Variable] = []
    for op in module.walk():
        if isinstance(op, CallOp) and edges_of(op, defined):
            for source, target in links_of(op, defined):
                sources[target].append(source)
        elif _only_borrows(op):
            pass
        elif isinstance(op, VIEWS) or _is_followed_address(op, freed):
            sources[op.results[0]].append(op.operands[0])
        elif follows_control and edges_of(op, defined):
            for source, target in links_of(op, defined):
                if is_buffer(source.type):
                    sources[target].append(source)
            kept += (x for x in op.operands if x.type in (handle, string))
        else:
            kept += filter(_is_pointer, op.operands)
    return reachable(kept, sources)


def escaping_pointers(module: ModuleOp) -> set[Variable]:
    """Returns the memrefs and handles that are exposed, or that control passes on."""
    return _unfollowed(module, follows_control=False)


def exposed_pointers(module: ModuleOp) -> set[Variable]:
    """Returns the memrefs and handles whose address goes where we cannot follow it."""
    return _unfollowed(module, follows_control=True)


def lent_buffers(module: ModuleOp) -> set[Variable]:
    """Returns the buffers whose address is taken or given to native code.

    That may happen through a view, or in a callee. A prefetch needs no valid address.
    """
    defined = functions(module)
    sources: dict[Variable, list[Variable]] = defaultdict(list)
    lent: list[Variable] = []
    for op in module.walk():
        if isinstance(op, CallOp) and (flows := flows_of(op, defined)):
            for _, argument, (parameter,) in flows:
                sources[parameter].append(argument)
        elif isinstance(op, VIEWS):
            sources[op.results[0]].append(op.operands[0])
        elif isinstance(op, _FOREIGN_CALLS + ADDRESSES) and not _only_prefetches(op):
            lent += (x for x in op.operands if is_buffer(x.type))
    return reachable(lent, sources)


def _only_prefetches(op: Operation) -> bool:
    return isinstance(op, ADDRESSES) and all(
        isinstance(use.operation, tir.PrefetchOp) for use in op.results[0].uses
    )


def ends_of_loan(buffer: SSAValue) -> list[Operation]:
    """Returns the ops up to which the address of a lent buffer must stay valid."""
    home = home_of(buffer)
    statements = set(map(home.find_ancestor_op_in_block, users(buffer)))
    frees = [op for op in statements if isinstance(op, memref.DeallocOp)]
    if frees and None not in statements and not _has_handles(buffer):
        last = [op for op in home.ops if op in statements][-1]
        if last in frees:
            return [last]
    return [block.last_op for block in _dominated_by(home) if block.last_op]


def _has_handles(buffer: SSAValue) -> bool:
    return any(isinstance(op, ADDRESSES) and LENT not in op.attributes for op in users(buffer))


def _dominated_by(home: Block) -> list[Block]:
    """Returns `home`, and the blocks of its region that control reaches only through it."""
    assert home.parent is not None
    blocks = list(home.parent.blocks)
    successors = {x: x.last_op.successors for x in blocks if x is not home and x.last_op}
    bypassing = reachable(blocks[:1], successors) - {home}
    return [block for block in blocks if block not in bypassing]


def touches_memory(user: Operation) -> bool:
    """Returns whether an op may reach a buffer's elements, rather than only its layout."""
    return not isinstance(user, (*VIEWS, *_LAYOUT_QUERIES, memref.DeallocOp))


def home_of(buffer: SSAValue) -> Block:
    """Returns the block that defines a buffer, as an argument or by one of its ops."""
    block = buffer.owner if isinstance(buffer.owner, Block) else buffer.owner.parent
    assert block is not None
    return block


def _stays_in_its_block(buffer: SSAValue) -> bool:
    return all(map(home_of(buffer).is_ancestor, users(buffer)))


def is_confined(buffer: SSAValue, escaping: set[Variable]) -> bool:
    """Returns whether a buffer may lie on the stack, given the module's `escaping_pointers`."""
    in_scope = home_of(buffer).prev_block is None or _stays_in_its_block(buffer)
    return in_scope and buffer not in escaping


def alignment_of(op: Operation) -> int:
    """Returns the alignment that an allocation gets, or raises if it asks for an invalid one."""
    asked = op.get_attr_or_prop("alignment")
    alignment = 1 if asked is None else number(asked)  # pyright: ignore[reportArgumentType]
    if not 0 < alignment <= 1 << 30 or alignment.bit_count() != 1:
        raise CompileError.at(
            op, f"the alignment must be a power of two up to 2^30, got {alignment}"
        )
    return max(alignment, ALIGNMENT)


def misuses_after_free(function: Operation) -> Iterator[tuple[Operation, str]]:
    """Yields each use of a buffer after a `memref.dealloc` of the same value must have run."""
    freed_in: dict[SSAValue, Block | None] = {}
    for op in function.walk():
        for operand in op.operands:
            block = freed_in.get(operand)
            if block is not None and block.is_ancestor(op):
                name = f"%{operand.name_hint}" if operand.name_hint else "its buffer"
                yield op, f"{name} has already been deallocated"
        if isinstance(op, memref.DeallocOp):
            freed_in[op.memref] = op.parent
