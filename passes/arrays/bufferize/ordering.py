"""Delays an update until after the last read of the old tensor, so that it needs no copy.

    u = store(a, t, 0);  b = t[0];  store(b, u, i)   =>   b = t[0];  u = store(a, t, 0);  ...

Further updates of the new tensor move along with it. If anything else needs the new tensor before
that read, both versions are live at once, and nothing moves.
"""

from xdsl.ir import Operation
from xdsl.rewriter import InsertPoint, Rewriter

from ....dialects import tir
from .uses import Uses

_UPDATES = (tir.TensorStoreOp, tir.TensorPasteOp)

_MAX_PASSED = 200
"""The most ops that an update moves past."""


def delay_updates(uses: Uses) -> bool:
    """Moves each store and paste that can then work in place, and returns whether any has moved."""
    changed = False
    for op in uses.ops:
        if not isinstance(op, _UPDATES):
            continue
        root = uses.root(op.tensor)
        reader = uses.last_beside(root, op)
        only_reads = isinstance(reader, tir.TensorLoadOp) or root in uses.inside(reader)
        if only_reads and uses.dies_at(root, reader):
            for update in reversed(_updates_before(op, reader)):
                update.detach()
                Rewriter.insert_op(update, InsertPoint.after(reader))
                changed = True
    return changed


def _updates_before(first: Operation, reader: Operation) -> list[Operation]:
    """Returns an update and those that need it before `reader`, or none if another op does."""
    block, op = first.parent, first
    updates, waiting = list[Operation](), {first}
    assert block is not None
    for _ in range(_MAX_PASSED):
        if op in waiting:
            if not isinstance(op, _UPDATES):
                break
            updates.append(op)
            users = (block.find_ancestor_op_in_block(use.operation) for use in op.result.uses)
            waiting.update(filter(None, users))
        elif op is reader:
            return updates
        if (op := op.next_op) is None:
            break
    return []
