"""A kernel launch as one object, and the threads and warps that its code can ask about."""

import math
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import Self

from xdsl.dialects import memref, scf
from xdsl.dialects.builtin import DYNAMIC_INDEX, IntegerType, MemRefType, StringAttr, i32
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue
from xdsl.rewriter import InsertPoint

from ...dialects import tir
from ...dialects.builder import Body, Index, exprs, for_each, values_of
from ...dialects.expr import Expr, apply, build_op, const, emit, inserting
from ...dialects.tir.constant import constant_int
from ...dialects.tir.launch import BLOCK_AXES, THREAD_AXES, WARP_SIZE, thread_tag
from ...dialects.types import index, ui32
from ...dialects.upstream.shortcuts import children_with_regions
from .building import after, before, owner_of

ALL_LANES = (1 << WARP_SIZE) - 1


@dataclass(frozen=True)
class Launch:
    """A nest of loops over blocks and threads."""

    loops: list[tir.ForOp]
    """The loops that are bound to an axis, outermost first."""

    @classmethod
    def at(cls, root: tir.ForOp) -> Self:
        """Returns the launch whose outermost loop is `root`."""
        loops = [root]
        while inner := next(filter(thread_tag, loops[-1].body.ops), None):
            assert isinstance(inner, tir.ForOp)
            loops.append(inner)
        return cls(loops)

    @property
    def root(self) -> tir.ForOp:
        return self.loops[0]

    @property
    def body(self) -> Block:
        """The block that each thread runs."""
        return self.loops[-1].body.block

    def loop_of(self, axis: str) -> tir.ForOp | None:
        """Returns the loop that is bound to an axis, if there is one."""
        return next((loop for loop in self.loops if thread_tag(loop) == axis), None)

    def extent(self, axis: str) -> int:
        """Returns the extent of a thread axis, which is 1 if no loop is bound to it."""
        loop = self.loop_of(axis)
        return 1 if loop is None else max(0, constant_int(loop.end) or 0)

    @property
    def threads(self) -> int:
        return math.prod(map(self.extent, THREAD_AXES))

    @property
    def warps(self) -> int:
        return -(-self.threads // WARP_SIZE)

    def thread(self) -> Expr:
        """Emits the number of the running thread in its block, counted along x first."""
        terms, weight = list[Expr](), 1
        for axis in THREAD_AXES:
            if (loop := self.loop_of(axis)) is not None:
                terms.append(Expr(loop.variable) * weight if weight > 1 else Expr(loop.variable))
                weight *= self.extent(axis)
        return sum(terms[1:], terms[0])

    def in_each_block(self) -> AbstractContextManager[None]:
        """Sets the insertion point to where each block allocates its shared buffers."""
        return before(next(loop for loop in self.loops if thread_tag(loop) not in BLOCK_AXES))

    def at_start(self) -> AbstractContextManager[None]:
        """Sets the insertion point to the start of each thread."""
        return inserting(InsertPoint.at_start(self.body), self.root.location)

    def share(self, element: Attribute, shape: list[Index]) -> SSAValue:
        """Emits a shared buffer of zeros. Its sizes must be defined outside the launch."""
        static = [DYNAMIC_INDEX if isinstance(n, Expr) else n for n in shape]
        type = MemRefType(element, static, memory_space=StringAttr("shared"))
        sizes = [n.value for n in shape if isinstance(n, Expr)]
        with self.in_each_block():
            return emit(memref.AllocOp.build(operands=[sizes, []], result_types=[type]))[0]


def launches_in(op: Operation) -> Iterator[Launch]:
    """Yields the launches inside `op`. The caller may replace each as it comes."""
    for inner in children_with_regions(op):
        if isinstance(inner, tir.ForOp) and inner.thread is not None:
            yield Launch.at(inner)
        else:
            yield from launches_in(inner)


@contextmanager
def bound_loop(axis: str, extent: Index) -> Iterator[Expr]:
    """Emits a loop that is bound to `axis`, around the ops that are emitted inside."""
    with for_each(0, extent) as i:
        owner_of(i).properties["thread"] = StringAttr(axis)
        yield i


def synchronize(scope: str) -> Operation:
    """Emits a barrier, and returns it."""
    emit(op := tir.StorageSyncOp.create(properties={"scope": StringAttr(scope)}))
    return op


def scope_of(op: Operation) -> str | None:
    """Returns the scope of a barrier, such as `warp`, or None for any other op."""
    return op.scope.data if isinstance(op, tir.StorageSyncOp) else None


def shuffle(kind: type[Operation], x: Expr, n: Expr | int, mask: Expr | None = None) -> Expr:
    """Emits a shuffle across the whole warp."""
    mask, size = const(ALL_LANES, ui32) if mask is None else mask, const(WARP_SIZE, i32)
    n = n.cast(i32) if isinstance(n, Expr) else const(n, i32)
    return build_op(kind, x.type, mask, x, n, size, size)


def one_by_one(types: Sequence[Attribute], body: Body) -> list[Expr]:
    """Emits a region that the threads of a warp run in turn, as scalar code."""
    emit(op := scf.ExecuteRegionOp(types, Region(block := Block())))
    with inserting(InsertPoint.at_end(block), op.location):
        emit(scf.YieldOp(*values_of(body())))
    return exprs(op.results)


def as_bits(mask: Expr) -> Expr:
    """Returns a vector of 32 bools as one int, with a bit for each lane."""
    return build_op(tir.ReinterpretOp, ui32, mask)


def lowest_lane(bits: Expr) -> Expr:
    """Returns the first lane whose bit is set in a mask."""
    return apply(tir.PopcountOp, ~bits & (bits - 1)).cast(index)


def has_lane(bits: Expr, lane: Expr) -> Expr:
    """Returns whether the bit of a lane is set in a mask."""
    return (bits >> lane.cast(ui32)) & 1 != 0


def bits_of(x: Expr) -> Expr:
    """Returns the bits of x as an int, so that NaNs and signed zeros compare by their bits."""
    return x.reinterpret(IntegerType(x.scalar.bits))


def where_defined(value: SSAValue) -> AbstractContextManager[None]:
    """Sets the insertion point to the first place that can use `value`."""
    if isinstance(value.owner, Operation):
        return after(value.owner)
    return inserting(InsertPoint.at_start(value.owner), owner_of(Expr(value)).location)
