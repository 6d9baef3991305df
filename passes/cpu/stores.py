"""Store sinking: takes stores out of branches, since on most CPUs a store under a mask is slow.

    if c: y[i] = a  else: y[i] = b    =>   y[i] = (a if c else b)
    t = y[i];  if c: y[i] = a         =>   t = y[i];  y[i] = (a if c else t)

Only a store that ends its arm is moved.
"""

import itertools

from xdsl.dialects import memref, scf
from xdsl.ir import Block, Operation, SSAValue
from xdsl.rewriter import Rewriter

from ...dialects.expr import emit
from ...dialects.types import is_scalar
from ..analysis.accesses import Access, access_of
from ..analysis.nests import ops_before, writes
from ..analysis.structure import blocks_of, terminator_of
from ..utils.building import before, place

_MAX_LOOKBACK = 16
"""How many ops before a branch are searched for a load of the element."""


def _last_store(block: Block) -> Access | None:
    """Returns the store that comes just before a block's terminator, if there is one."""
    last = terminator_of(block).prev_op
    access = None if last is None else access_of(last)
    return access if access is not None and access.writes else None


def _with_value(value: SSAValue, store: Access) -> Operation:
    """Returns a copy of `store` that stores another value, at the same indices."""
    copy = store.op.clone()
    copy.operands[0] = value
    return copy


def _store_old_value(op: scf.IfOp) -> None:
    """Gives `if c: y[i] = a` the arm `else: y[i] = y[i]`, if that element has just been read."""
    store = _last_store(op.true_region.block)
    if store is None or not is_scalar(store.value.type):
        return
    if any(x.next_op for x in op.false_region.walk()):
        return
    for earlier in itertools.islice(ops_before(op), _MAX_LOOKBACK):
        if writes(earlier):
            return
        if isinstance(earlier, memref.LoadOp) and earlier.operands[:] == store.op.operands[1:]:
            for block in list(op.false_region.blocks):
                op.false_region.erase_block(block)
            restore = _with_value(earlier.results[0], store)
            op.false_region.add_block(Block([restore, scf.YieldOp()]))
            return


def merge_stores(op: Operation) -> None:
    """If both arms of a branch end in a store to one element, moves that store after the branch."""
    if not isinstance(op, scf.IfOp) or op.results:
        return
    _store_old_value(op)
    if not op.false_region.blocks:
        return
    ends = [terminator_of(block) for block in blocks_of(op)]
    for end in ends:
        if end.prev_op is not None:
            merge_stores(end.prev_op)
    a, b = map(_last_store, blocks_of(op))
    if a is None or b is None or a.value.type != b.value.type:
        return
    if a.op.operands[1:] != b.op.operands[1:]:
        return
    for end, store in zip(ends, (a, b), strict=True):
        end.operands = [store.value]
    then, otherwise = map(op.detach_region, list(op.regions))
    with before(op):
        (value,) = emit(scf.IfOp(op.cond, [a.value.type], then, otherwise))
        place(_with_value(value, a))
    for stale in (a.op, b.op, op):
        Rewriter.erase_op(stale)
