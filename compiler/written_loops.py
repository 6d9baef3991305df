"""The loops that a user has written, and how to know them again after passes have rewritten them.

A copy of an op keeps its location, so a position stands for a loop or an access in all its copies.
A pass may move a body into loops that have another position, as interchange does. The body is then
known by its loads and stores.

Inlining makes several *instances* of one loop, whose fates may differ. To tell those apart, each is
given location objects of its own. They equal the old ones, so the IR means and prints the same.
"""

import copy
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import count
from typing import NamedTuple

from xdsl.dialects.builtin import ModuleOp, StringAttr
from xdsl.dialects.func import FuncOp
from xdsl.ir import Attribute, Block, Operation, Region

from ..dialects import tir
from ..dialects.diagnostics import Position, position_in
from ..dialects.tir.logic import ComparisonOp
from ..passes.analysis.accesses import Access, access_of, atomic_of
from ..passes.analysis.nests import kind_of
from ..passes.analysis.structure import NESTS, ancestors, blocks_of
from ..passes.utils.marks import REQUESTED
from ..passes.utils.naming import spell_from_ir


class Site(NamedTuple):
    """Where an op was written, and which instance of its loop it comes from."""

    position: Position
    instance: int


def _written_access(op: Operation) -> Access | None:
    """Describes an access to memory, or an op on tensors that becomes one."""
    if isinstance(op, tir.TensorLoadOp):
        return Access(op, op.tensor, op.indices, op.result)
    if isinstance(op, tir.YieldOp) and isinstance(compute := op.parent_op(), tir.ComputeOp):
        return Access(op, compute.result, compute.body.block.args, op.values[0])
    return access_of(op) or atomic_of(op)


def own_ops(op: Operation) -> Iterator[Operation]:
    """Yields the ops inside `op` that are neither loops nor inside a deeper loop."""
    for inner in (x for block in blocks_of(op) for x in block.ops):
        if not isinstance(inner, NESTS):
            yield inner
            yield from own_ops(inner)


def function_around(op: Operation) -> str:
    """Returns the name of the function that holds an op."""
    return next((x.sym_name.data for x in (op, *ancestors(op)) if isinstance(x, FuncOp)), "")


def _loop_headers(region: Region) -> Iterator[Block]:
    """Yields each block that a back edge leads to, in a depth-first search of the branches."""

    def successors(block: Block) -> Iterator[Block]:
        return iter(block.last_op.successors if block.last_op else ())

    path = {entry: successors(entry)} if (entry := region.first_block) else {}
    seen = set(path)
    while path:
        block = next(path[next(reversed(path))], None)
        if block is None:
            path.popitem()
        elif block in path:
            yield block
        elif block not in seen:
            seen.add(block)
            path[block] = successors(block)


def _wants_lanes(loop: Operation) -> bool:
    return kind_of(loop) == "vectorized" or loop.attributes.get(REQUESTED) == StringAttr(
        "vectorized"
    )


class WrittenLoops:
    """A survey of a module's loops, which is taken before any is transformed."""

    def __init__(self, module: ModuleOp):
        self.positions: set[Position] = set()
        """The positions of all the loops."""
        self.innermost: dict[Position, set[Position]] = defaultdict(set)
        """Maps each loop that holds no other, and so ends a nest, to its accesses."""
        self.spellings: dict[Position, set[str]] = defaultdict(set)
        """The texts of the accesses at each position."""
        self.wanting_lanes: dict[Position, set[Position | None]] = {}
        """Maps each loop that asks to be vectorized to the loops inside it."""
        self.unstructured: set[Position] = set()
        """The branches that end the headers of the loops which are made of branches."""
        self.guards: set[Position] = set()
        """The comparisons, minima and maxima, other than those that a loop itself stands for."""
        self.compound: set[Position] = set()
        """The statements that stand for several loops in a row, as `x[1:] = x[:-1]` does."""
        self._instances: dict[int, tuple[int, Attribute]] = {}
        """Maps the address of a location to its instance, and keeps that location alive."""
        self._numbers = count(1)
        outer: set[Operation | None] = set()
        nests = Counter[tuple[str, Position]]()
        for op in module.walk(region_first=True):
            for header in (x for region in op.regions for x in _loop_headers(region)):
                if header.last_op and (position := position_in(header.last_op.location)):
                    self.unstructured.add(position)
            if op in outer or isinstance(op, NESTS):
                outer.add(op.parent_op())
            if (position := position_in(op.location)) is None:
                continue
            if (access := _written_access(op)) is not None:
                self.spellings[position].add(spell_from_ir(access))
            elif isinstance(op, NESTS):
                self.positions.add(position)
                if _wants_lanes(op):
                    inner = (x for x in op.walk() if isinstance(x, NESTS))
                    self.wanting_lanes[position] = {position_in(x.location) for x in inner}
                if op not in outer:
                    self.innermost[position] |= {x.position for x in self.accesses(op.walk())}
                    nests[function_around(op), position] += 1
            elif isinstance(op, ComparisonOp | tir.MinOp | tir.MaxOp):
                self.guards.add(position)
        self.guards -= self.positions
        self.compound = {position for (_, position), number in nests.items() if number > 1}
        self.number_instances(module)

    def number_instances(
        self, op: Operation, number: int = 0, loop: Attribute | None = None
    ) -> None:
        """Makes each loop in `op` an instance, unless it has the location of the `loop` around."""
        if isinstance(op, NESTS) and op.location != loop:
            number, loop = next(self._numbers), op.location
        if number:
            op.location = copy.copy(op.location)
            self._instances[id(op.location)] = number, op.location
        for inner in (x for block in blocks_of(op) for x in block.ops):
            self.number_instances(inner, number, loop)

    def site_of(self, op: Operation) -> Site | None:
        """Returns the site of an op, or None if it has no position."""
        number, _ = self._instances.get(id(op.location), (0, None))
        return Site(position, number) if (position := position_in(op.location)) else None

    def accesses(self, ops: Iterable[Operation]) -> set[Site]:
        """Returns the sites of the loads, stores and atomic updates among some ops."""
        return {site for x in ops if _written_access(x) if (site := self.site_of(x))}
