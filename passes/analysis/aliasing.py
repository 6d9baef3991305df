"""Alias analysis: whether two memrefs of one function can share memory.

Distinct allocations and distinct globals never overlap. Parameters may, unless their function is
marked `DISJOINT`. A memref that a loop or a branch passes on is apart from another if all that
it may come from is, and a new allocation is apart from what came before. Any other may overlap all.
"""

from enum import Enum, auto

from xdsl.dialects import memref
from xdsl.dialects.builtin import DenseArrayBase
from xdsl.dialects.func import FuncOp
from xdsl.ir import Block, BlockArgument, SSAValue

from ...dialects import tir
from ...dialects.types import is_buffer, is_strided
from ..utils.marks import DISJOINT, IN_PLACE
from .flow import sources_of
from .globals import global_name
from .kinds import ALLOCATIONS, is_allocation
from .structure import BRANCHES, LOOPS
from .views import root_of

_MAX_PAIRS, _MAX_DISTANCE = 32, 500
"""The most pairs of buffers that one query compares, and the most ops between the two of a pair."""


class Overlap(Enum):
    """The ways in which two memrefs may share memory."""

    NONE = auto()
    ALIGNED = auto()
    """If the memrefs overlap at all, the same indices give the same element in both."""
    UNKNOWN = auto()


def function_taking(buffer: SSAValue) -> FuncOp | None:
    """Returns the function of which `buffer` is a parameter, if it is one."""
    if isinstance(buffer, BlockArgument) and buffer.block.prev_block is None:
        owner = buffer.block.parent_op()
        return owner if isinstance(owner, FuncOp) else None
    return None


def in_place_positions(function: FuncOp) -> list[int]:
    """Returns the positions of the parameters that the `IN_PLACE` mark allows to be one array.

    There are none unless all the buffers that the mark lists have one type.
    """
    mark, types = function.attributes.get(IN_PLACE), function.function_type.inputs.data
    listed = mark.get_values() if isinstance(mark, DenseArrayBase) else ()
    positions = [i for i, type in enumerate(types) if i in listed and is_buffer(type)]
    return positions if len({types[i] for i in positions}) == 1 else []


def may_overlap_itself(buffer: SSAValue) -> bool:
    """Returns whether two positions of a memref may be one element, given that it is written."""
    if not is_strided(buffer.type):
        return False
    function = function_taking(buffer)
    return function is None or DISJOINT not in function.attributes


def is_apart_from_globals(buffer: SSAValue) -> bool:
    """Returns whether a memref overlaps no global, given that one of the two is written."""
    function = function_taking(root := root_of(buffer))
    return is_allocation(root.owner) or (function is not None and DISJOINT in function.attributes)


def overlap(a: SSAValue, b: SSAValue) -> Overlap:
    """Returns how two memrefs may overlap, given that one of them is written."""
    if a is b:
        return Overlap.ALIGNED
    x, y = root_of(a), root_of(b)
    if not (_is_origin(x) and _is_origin(y)):
        return Overlap.NONE if _are_apart(x, y, set()) else Overlap.UNKNOWN
    how = _overlap_of_origins(x, y)
    return Overlap.UNKNOWN if how is Overlap.ALIGNED and (a, b) != (x, y) else how


def _is_origin(root: SSAValue) -> bool:
    return isinstance(root.owner, (*ALLOCATIONS, memref.GetGlobalOp)) or bool(function_taking(root))


def _overlap_of_origins(x: SSAValue, y: SSAValue) -> Overlap:
    if x is y:
        return Overlap.UNKNOWN
    if is_allocation(x.owner) or is_allocation(y.owner):
        return Overlap.NONE
    if isinstance(x.owner, memref.GetGlobalOp) and isinstance(y.owner, memref.GetGlobalOp):
        same = global_name(x.owner) == global_name(y.owner)
        return Overlap.UNKNOWN if same else Overlap.NONE
    function = function_taking(x) or function_taking(y)
    if function is None or DISJOINT not in function.attributes:
        return Overlap.UNKNOWN
    if not {x, y} <= {function.body.blocks[0].args[i] for i in in_place_positions(function)}:
        return Overlap.NONE
    return Overlap.ALIGNED


def _are_apart(x: SSAValue, y: SSAValue, assumed: set[frozenset[SSAValue]]) -> bool:
    """Returns whether two roots that are in scope at one point share no memory there.

    It proves that of each pair of buffers that the two may have come from. For a loop that is
    induction, in which the pairs that have been `assumed` hold for the iteration before.
    """
    if _is_origin(x) and _is_origin(y):
        return _overlap_of_origins(x, y) is Overlap.NONE
    if x is y or len(assumed) >= _MAX_PAIRS:
        return False
    if (pair := frozenset((x, y))) in assumed:
        return True
    assumed.add(pair)
    if x.owner is y.owner:  # Each edge passes both, so their sources are in the same order.
        pairs = list(zip(_sources(x), _sources(y), strict=True))
    elif (later := _defined_later(x, y)) is None:
        return False
    else:
        earlier = y if later is x else x
        if is_allocation(later.owner):
            return not isinstance(earlier.owner, tir.DeclBufferOp)
        if isinstance(later.owner, memref.GetGlobalOp):  # It is the same wherever it is taken.
            later, earlier = earlier, later
        pairs = [(source, earlier) for source in _sources(later)]
    return bool(pairs) and all(_are_apart(*sources, assumed) for sources in pairs)


def _sources(root: SSAValue) -> list[SSAValue]:
    """Returns the roots that a loop or a branch may pass to `root`. Any other root has none."""
    op = root.owner.parent_op() if isinstance(root.owner, Block) else root.owner
    return list(map(root_of, sources_of(root))) if isinstance(op, (*LOOPS, *BRANCHES)) else []


def _defined_later(x: SSAValue, y: SSAValue) -> SSAValue | None:
    """Returns the one of two values that the other dominates, if a short search shows which."""
    for first, second in ((x, y), (y, x)):
        op = second.owner.first_op if isinstance(second.owner, Block) else second.owner
        home = first.owner if isinstance(first.owner, Block) else first.owner.parent
        if home is None or op is None or home is second.owner:
            continue
        if (op := home.find_ancestor_op_in_block(op)) is not None and home is first.owner:
            return second
        for _ in range(_MAX_DISTANCE):
            if op is None:
                break
            if (op := op.prev_op) is first.owner:
                return second
    return None
