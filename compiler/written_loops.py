"""The loops that a user has written, and how to know them again after passes have rewritten them.

A copy of an op keeps its location, so a position stands for a loop or an access in all its copies.
A pass may move a body into loops that have another position, as interchange does. The body is then
known by its loads and stores.

Inlining makes several *instances* of one loop, whose fates may differ. To tell those apart, each is
given location objects of its own. They equal the old ones, so the IR means and prints the same.
"""

import copy
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count
from typing import NamedTuple

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Attribute, Operation

from ..dialects.diagnostics import Position, position_in
from ..passes.analysis.accesses import access_of, atomic_of
from ..passes.analysis.structure import LOOPS, blocks_of
from ..passes.utils.naming import spell_from_ir


class Site(NamedTuple):
    """Where an op was written, and which instance of its loop it comes from."""

    position: Position
    instance: int


def own_ops(op: Operation) -> Iterator[Operation]:
    """Yields the ops inside `op` that are neither loops nor inside a deeper loop."""
    for inner in (x for block in blocks_of(op) for x in block.ops):
        if not isinstance(inner, LOOPS):
            yield inner
            yield from own_ops(inner)


class WrittenLoops:
    """A survey of a module's loops, which is taken before any is transformed."""

    def __init__(self, module: ModuleOp):
        self.positions: set[Position] = set()
        """The positions of all the loops."""
        self.innermost: dict[Position, set[Position]] = defaultdict(set)
        """Maps each loop that holds no other, and so ends a nest, to its accesses."""
        self.spellings: dict[Position, set[str]] = defaultdict(set)
        """The texts of the accesses at each position."""
        self._instances: dict[int, tuple[int, Attribute]] = {}
        """Maps the address of a location to its instance, and keeps that location alive."""
        self._numbers = count(1)
        outer: set[Operation | None] = set()
        for op in module.walk(region_first=True):
            if op in outer or isinstance(op, LOOPS):
                outer.add(op.parent_op())
            if (position := position_in(op.location)) is None:
                continue
            if (access := access_of(op) or atomic_of(op)) is not None:
                self.spellings[position].add(spell_from_ir(access))
            elif isinstance(op, LOOPS):
                self.positions.add(position)
                if op not in outer:
                    self.innermost[position] |= {x.position for x in self.accesses(op.walk())}
        self.number_instances(module)

    def number_instances(
        self, op: Operation, number: int = 0, loop: Attribute | None = None
    ) -> None:
        """Makes each loop in `op` an instance, unless it has the location of the `loop` around."""
        if isinstance(op, LOOPS) and op.location != loop:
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
        return {site for x in ops if access_of(x) or atomic_of(x) if (site := self.site_of(x))}
