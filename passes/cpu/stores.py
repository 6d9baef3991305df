"""Takes stores out of branches, since on most CPUs a store under a mask is slow.

if c: y[i] = a  else: y[i] = b    =>   y[i] = (a if c else b)
t = y[i];  if c: y[i] = a         =>   t = y[i];  y[i] = (a if c else t)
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


def _storing(value: SSAValue, store: Access) -> Operation:
    """A copy of `store` with another value. Its old one may be its index too."""
    copy = store.op.clone()
    copy.operands[0] = value
    return copy


def _store_old_value(op: scf.IfOp) -> None:
    """Gives `if c: y[i] = a` the arm `else: y[i] = y[i]`, if that element has just been read."""
    last = terminator_of(op.true_region.block).prev_op
    store = last and access_of(last)
    if not (store and store.writes and is_scalar(store.value.type)):
        return
    if any(x.next_op for x in op.false_region.walk()):
        return
    for earlier in itertools.islice(ops_before(op), 16):
        if writes(earlier):
            return
        if isinstance(earlier, memref.LoadOp) and earlier.operands[:] == store.op.operands[1:]:
            for block in list(op.false_region.blocks):
                op.false_region.erase_block(block)
            restore = _storing(earlier.results[0], store)
            return op.false_region.add_block(Block([restore, scf.YieldOp()]))


def merge_stores(op: Operation) -> None:
    if not isinstance(op, scf.IfOp) or op.results:
        return
    _store_old_value(op)
    if not op.false_region.blocks:
        return
    ends = [terminator_of(block) for block in blocks_of(op)]
    for end in ends:
        if end.prev_op is not None:
            merge_stores(end.prev_op)
    a, b = (end.prev_op and access_of(end.prev_op) for end in ends)
    if not (a and b and a.writes and b.writes and a.value.type == b.value.type):
        return
    if a.op.operands[1:] != b.op.operands[1:]:
        return
    for end, store in zip(ends, (a, b), strict=True):
        end.operands = [store.value]
    then, otherwise = map(op.detach_region, list(op.regions))
    with before(op):
        (value,) = emit(scf.IfOp(op.cond, [a.value.type], then, otherwise))
        place(_storing(value, a))
    for stale in (a.op, b.op, op):
        Rewriter.erase_op(stale)
