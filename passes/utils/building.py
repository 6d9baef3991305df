"""Builders for the loops, branches and accesses that passes write.

Each emits at the current insertion point, which `before` and `after` set:

    with before(op), for_each(0, n) as i:
        store(load(x, [i]) * 2, y, [i])
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager

from xdsl.dialects import memref, scf
from xdsl.dialects.builtin import DYNAMIC_INDEX, MemRefType, StringAttr
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue
from xdsl.rewriter import InsertPoint, Rewriter

from ...dialects import tir
from ...dialects.expr import Expr, const, emit, inserting
from ...dialects.types import index, shape_of
from ..analysis.structure import terminator_of
from .marks import UNINITIALIZED, mark

Index = Expr | int
"""An index, which is a Python int if it is known already. Arithmetic on those emits nothing."""


def before(op: Operation) -> AbstractContextManager[None]:
    """Makes the builders emit just before `op`, at its source location."""
    return inserting(InsertPoint.before(op), op.location)


def after(op: Operation) -> AbstractContextManager[None]:
    """Makes the builders emit just after `op`, at its source location."""
    return inserting(InsertPoint.after(op), op.location)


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


def exprs(values: Sequence[SSAValue]) -> list[Expr]:
    """Wraps SSA values, so that Python's operators emit ops on them."""
    return list(map(Expr, values))


def as_expr(x: Index) -> Expr:
    """Returns an index as a value, emitting a constant if it is a Python int."""
    return x if isinstance(x, Expr) else const(x, index)


def values_of(xs: Sequence[Index]) -> list[SSAValue]:
    """Unwraps indices or other expressions, emitting a constant for each Python int."""
    return [as_expr(x).value for x in xs]


def scratch(element: Attribute, shape: Sequence[Index], on_stack: bool = False) -> SSAValue:
    """Emits a buffer whose elements are undefined. It lasts until the end of its block."""
    type = MemRefType(element, [DYNAMIC_INDEX if isinstance(n, Expr) else n for n in shape])
    sizes = [n.value for n in shape if isinstance(n, Expr)]
    op = (memref.AllocaOp if on_stack else memref.AllocOp).build(
        operands=[sizes, []], result_types=[type]
    )
    mark(op, UNINITIALIZED)
    return emit(op)[0]


def load(buffer: SSAValue, position: Sequence[Index]) -> Expr:
    """Emits a load of one element."""
    return Expr(emit(memref.LoadOp.get(buffer, values_of(position)))[0])


def store(x: Expr, buffer: SSAValue, position: Sequence[Index]) -> None:
    """Emits a store of x to one element."""
    emit(memref.StoreOp.get(x.value, buffer, values_of(position)))


Body = Callable[..., Sequence[Expr]]
"""Emits the ops of a block. It takes the block's arguments, and returns the values to yield."""


Combiner = Callable[[Expr, Expr], Expr]
"""Emits the combination of two partial results of a reduction."""


def _fill(op: Operation, block: Block, body: Body, terminator: type[Operation]) -> None:
    with inserting(InsertPoint.at_end(block), op.location):
        emit(terminator.create(operands=values_of(body(*exprs(block.args)))))


def loop(begin: Index, end: Index, step: Index, initial: Sequence[Expr], body: Body) -> list[Expr]:
    """Emits an `scf.for`, and returns its results.

    `body` takes the induction variable and the carried values, and returns their next values.
    """
    first, last, stride = values_of([begin, end, step])
    block = Block(arg_types=[first.type, *(x.type for x in initial)])
    emit(op := scf.ForOp(first, last, stride, values_of(initial), block))
    _fill(op, block, body, scf.YieldOp)
    return exprs(op.results)


def while_loop(
    initial: Sequence[Expr], types: Sequence[Attribute], head: Body, rest: Body
) -> list[Expr]:
    """Emits an `scf.while`, and returns its results.

    `head` returns a condition and then values of `types`. These go to `rest` if the condition
    holds, and are the results otherwise.
    """
    blocks = Block(arg_types=[x.type for x in initial]), Block(arg_types=types)
    emit(op := scf.WhileOp(values_of(initial), types, [blocks[0]], [blocks[1]]))
    _fill(op, blocks[0], head, scf.ConditionOp)
    _fill(op, blocks[1], rest, scf.YieldOp)
    return exprs(op.results)


def repeat_while(initial: Sequence[Expr], test: Callable[..., Expr], body: Body) -> list[Expr]:
    """Emits an `scf.while` whose `test` and `body` both take the carried values."""
    types = [x.type for x in initial]
    return while_loop(initial, types, lambda *carried: [test(*carried), *carried], body)


@contextmanager
def for_each(begin: Index, end: Index, kind: str | None = None) -> Iterator[Expr]:
    """Emits a `tir.for` around what is emitted inside, and provides its induction variable."""
    bounds, block = values_of([begin, end]), Block([tir.YieldOp.create()], arg_types=[index])
    properties = {"kind": StringAttr(kind)} if kind else {}
    emit(op := tir.ForOp.create(operands=bounds, properties=properties, regions=[Region(block)]))
    with inserting(InsertPoint.before(terminator_of(block)), op.location):
        yield Expr(block.args[0])


def each_index(shape: Sequence[Index], body: Callable[[Sequence[Expr]], None]) -> None:
    """Emits a nest of loops over every position in `shape`, in row-major order."""
    with ExitStack() as nest:
        body([nest.enter_context(for_each(0, extent)) for extent in shape])


def reduce(kind: str, ranges: Sequence[tuple[Index, Index]], type: Attribute, body: Body) -> Expr:
    """Emits a `tir.reduce`, whose `body` takes the induction variables and returns one term."""
    block = Block(arg_types=[index] * len(ranges))
    op = tir.ReduceOp.create(
        operands=values_of([bound for both in ranges for bound in both]),
        result_types=[type],
        properties={"kind": StringAttr(kind)},
        regions=[Region(block)],
    )
    emit(op)
    _fill(op, block, body, tir.YieldOp)
    return Expr(op.result)


@contextmanager
def when(cond: Expr) -> Iterator[None]:
    """Emits an `scf.if` around what is emitted inside."""
    arm = Block([scf.YieldOp()])
    emit(op := scf.IfOp(cond.value, [], [arm]))
    with inserting(InsertPoint.before(terminator_of(arm)), op.location):
        yield


def branch(cond: Expr, types: Sequence[Attribute], then: Body, otherwise: Body) -> list[Expr]:
    """Emits an `scf.if` whose arms each return values of `types`, and returns its results."""
    arms = Block(), Block()
    emit(op := scf.IfOp(cond.value, types, [arms[0]], [arms[1]]))
    for arm, body in zip(arms, (then, otherwise), strict=True):
        _fill(op, arm, body, scf.YieldOp)
    return exprs(op.results)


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


def emit_extent(buffer: SSAValue, axis: int) -> Expr:
    """Emits the extent of a buffer along an axis, as a constant if it is static."""
    if (static := shape_of(buffer.type)[axis]) is not None:
        return const(static, index)
    return Expr(emit(memref.DimOp(buffer, const(axis, index).value))[0])
