"""What passes need besides `dialects/builder.py`: ways to place, move and replace ops.

Each builder emits at the current insertion point, which `before` and `after` set:

    with before(op), for_each(0, n) as i:
        store(load(x, i) * 2, y, i)
"""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, ExitStack

from xdsl.dialects import memref, scf
from xdsl.dialects.builtin import DYNAMIC_INDEX, MemRefType
from xdsl.ir import Attribute, Block, Operation, SSAValue
from xdsl.rewriter import InsertPoint, Rewriter

from ...dialects import tir
from ...dialects.builder import Index, exprs, for_each
from ...dialects.expr import Expr, emit, inserting
from ..analysis.structure import terminator_of
from .marks import UNINITIALIZED, mark


def before(op: Operation) -> AbstractContextManager[None]:
    """Makes the builders emit just before `op`, at its source location."""
    return inserting(InsertPoint.before(op), op.location)


def after(op: Operation) -> AbstractContextManager[None]:
    """Makes the builders emit just after `op`, at its source location."""
    return inserting(InsertPoint.after(op), op.location)


def at_start(block: Block) -> AbstractContextManager[None]:
    """Makes the builders emit before all that a block holds, at the location of its owner."""
    owner = block.parent_op()
    assert owner is not None and block.first_op is not None
    return inserting(InsertPoint.before(block.first_op), owner.location)


def place(op: Operation) -> Sequence[SSAValue]:
    """Emits an op that keeps its own source location, and returns its results."""
    location = op.location
    emit(op)
    op.location = location
    return op.results


def replace(op: Operation, results: Sequence[Expr] = ()) -> None:
    """Erases `op`, and makes the users of its results use `results` instead."""
    for old, new in zip(op.results, results, strict=True):
        old.replace_all_uses_with(new.value)
    Rewriter.erase_op(op)


def owner_of(x: Expr) -> Operation:
    """Returns the op that defines x, as a result or as an argument of one of its blocks."""
    owner = x.value.owner
    op = owner if isinstance(owner, Operation) else owner.parent_op()
    assert op is not None
    return op


def scratch(element: Attribute, shape: Sequence[Index], on_stack: bool = False) -> SSAValue:
    """Emits a buffer whose elements are undefined. It lasts until the end of its block."""
    type = MemRefType(element, [DYNAMIC_INDEX if isinstance(n, Expr) else n for n in shape])
    sizes = [n.value for n in shape if isinstance(n, Expr)]
    op = (memref.AllocaOp if on_stack else memref.AllocOp).build(
        operands=[sizes, []], result_types=[type]
    )
    mark(op, UNINITIALIZED)
    return emit(op)[0]


Combiner = Callable[[Expr, Expr], Expr]
"""Emits the combination of two partial results of a reduction."""


def each_index(shape: Sequence[Index], body: Callable[[Sequence[Expr]], None]) -> None:
    """Emits a nest of loops over every position in `shape`, in row-major order."""
    with ExitStack() as nest:
        body([nest.enter_context(for_each(0, extent)) for extent in shape])


def inline(block: Block, arguments: Sequence[Expr] = ()) -> list[Expr]:
    """Moves the ops of a block to the insertion point, and returns what the block yields."""
    for parameter, argument in zip(block.args, arguments, strict=True):
        parameter.replace_all_uses_with(argument.value)
    *ops, terminator = block.ops
    for op in ops:
        op.detach()
        place(op)
    yielded = exprs(terminator.operands)
    Rewriter.erase_op(terminator)
    return yielded


def replace_by_tir_for(op: scf.ForOp) -> None:
    """Replaces a loop that counts in `index` by 1, and carries nothing, by a `tir.for`."""
    Rewriter.replace_op(terminator_of(op.body.block), last := tir.YieldOp.create())
    new = tir.ForOp.create(
        operands=[op.lb, op.ub], attributes=op.attributes, regions=[op.detach_region(op.body)]
    )
    new.location = last.location = op.location
    Rewriter.replace_op(op, new)
