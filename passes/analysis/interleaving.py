"""Finds interleaved accesses: those that share vectors of neighbouring elements between them.

    x[3·i], x[3·i + 1], x[3·i + 2]      one load of three vectors, and a shuffle for each

The lanes of each lie a few elements apart. A group of loads runs at the first of them, and a group
of stores at the last, so nothing in between may touch their elements. Stores must leave no gaps.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from xdsl.ir import Block, Operation, SSAValue

from ...dialects.traits import own_effects
from ...dialects.types import is_scalar
from ..utils.marks import FLATTENED
from .accesses import Access, access_of
from .aliasing import Overlap, overlap
from .indices import Indices
from .structure import blocks_of
from .uniformity import Strides
from .vectorizability import lane_step
from .views import VIEWS

MAX_FACTOR = 4
"""The most elements that lanes may lie apart. Past it, the shuffles cost as much as a gather."""


@dataclass(eq=False)
class Group:
    """Loads or stores in one block, whose elements in each lane lie within `factor` neighbours."""

    first: Access
    factor: int
    offsets: dict[Operation, int] = field(default_factory=dict)
    """The position of each member's element among those neighbours, in the order of the ops."""

    def has(self, offsets: Iterable[int]) -> bool:
        """Returns whether each of the offsets is that of a member."""
        return set(self.offsets.values()).issuperset(offsets)


def interleaved_groups(block: Block, strides: Strides) -> dict[Operation, Group]:
    """Returns the group of each access of a block that has one."""
    places = _places(block, strides)
    groups, growing = dict[Operation, Group](), dict[object, Group]()
    for op in block.ops if places else ():
        access, (start, offset) = access_of(op), places.get(op, (None, 0))
        touched = {offset}
        if access is not None and start is not None:
            key, factor = (access.buffer, access.writes, start), lane_step(access, strides) or 1
            if key not in growing or (not access.writes and growing[key].has(touched)):
                growing[key] = Group(access, factor)
            groups[op] = growing[key]
            groups[op].offsets[op] = offset
            if access.writes:  # The earlier stores of its group may move here.
                touched = set(groups[op].offsets.values())
        for key, group in list(growing.items()):
            is_beside = start == places[group.first.op][0]
            if op not in group.offsets and _ends(group, op, touched if is_beside else None):
                del growing[key]
    return {op: x for op, x in groups.items() if x.has(range(x.factor)) or not x.first.writes}


def interleaved_in(loop: Operation, strides: Strides) -> dict[Operation, Group]:
    """Returns the group of each access that has one, at any depth in a loop."""
    blocks = (block for op in loop.walk() for block in blocks_of(op))
    return {op: x for block in blocks for op, x in interleaved_groups(block, strides).items()}


def _places(block: Block, strides: Strides) -> dict[Operation, tuple[object, int]]:
    """Returns where the neighbours of each candidate start, and its own offset from there."""
    indices, rows = Indices(), defaultdict[object, dict[Operation, int]](dict)
    factors: dict[Operation, int] = {}
    for access in filter(None, map(access_of, block.ops)):
        factor = lane_step(access, strides) or 0
        if (
            2 <= factor <= MAX_FACTOR
            and is_scalar(access.value.type)
            and strides[access.buffer] == 0
        ):
            form, factors[access.op] = indices[access.indices[-1]], factor
            constant = form.terms.get((), 0)
            rows[factor, form - constant, *access.indices[:-1]][access.op] = constant
    places: dict[Operation, tuple[object, int]] = {}
    for row, constants in rows.items():
        least = min(constants.values())
        for op, constant in constants.items():
            number, offset = divmod(constant - least, factors[op])
            places[op] = (row, number), offset
    return places


def _ends(group: Group, op: Operation, touched: set[int] | None) -> bool:
    """Returns whether no member of a group may move past `op`.

    `touched` are the offsets of the op's elements, if its indices put them among the group's.
    """
    if (access := access_of(op)) is None:
        # An assertion may be what keeps a later member in bounds.
        return bool(op.regions) or own_effects(op) != set() or not op.results
    how = _overlap(access.buffer, group.first.buffer)
    if how is Overlap.NONE or not (access.writes or group.first.writes):
        return False
    if how is Overlap.UNKNOWN or touched is None:
        return True
    if group.first.writes:
        return not touched.isdisjoint(group.offsets.values())
    return not group.has(touched)  # A later member may want an element that has not been read.


def _overlap(a: SSAValue, b: SSAValue) -> Overlap:
    """Returns how two memrefs overlap. Two that are flattened alike do so as their sources do."""
    views = [x.owner for x in (a, b) if isinstance(x.owner, VIEWS)]
    sources = [view.source for view in views if FLATTENED in view.attributes]
    return overlap(*sources) if len(sources) == 2 and a.type == b.type else overlap(a, b)
