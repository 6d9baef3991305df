"""Alias analysis: whether two memrefs of one function can share memory.

Distinct allocations and distinct globals never overlap. Parameters may, unless their function is
marked `DISJOINT`. A memref whose root is anything else, such as a loop's result, may overlap all.
"""

from enum import Enum, auto

from xdsl.dialects import memref
from xdsl.dialects.builtin import DenseArrayBase
from xdsl.dialects.func import FuncOp
from xdsl.ir import BlockArgument, SSAValue

from ...dialects.types import is_buffer, is_strided
from ..utils.marks import DISJOINT, IN_PLACE
from .globals import global_name
from .kinds import ALLOCATIONS, is_allocation
from .views import root_of


class Overlap(Enum):
    """The ways in which two memrefs may share memory."""

    NONE = auto()
    ALIGNED = auto()
    """If the memrefs overlap at all, the same indices give the same element in both."""
    UNKNOWN = auto()


def _function_taking(buffer: SSAValue) -> FuncOp | None:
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
    function = _function_taking(buffer)
    return function is None or DISJOINT not in function.attributes


def is_apart_from_globals(buffer: SSAValue) -> bool:
    """Returns whether a memref overlaps no global, given that one of the two is written."""
    function = _function_taking(root := root_of(buffer))
    return is_allocation(root.owner) or (function is not None and DISJOINT in function.attributes)


def overlap(a: SSAValue, b: SSAValue) -> Overlap:
    """Returns how two memrefs may overlap, given that one of them is written."""
    if a is b:
        return Overlap.ALIGNED
    x, y = root_of(a), root_of(b)
    origins = (*ALLOCATIONS, memref.GetGlobalOp)
    if x is y or not all(isinstance(z.owner, origins) or _function_taking(z) for z in (x, y)):
        return Overlap.UNKNOWN
    if is_allocation(x.owner) or is_allocation(y.owner):
        return Overlap.NONE
    if isinstance(x.owner, memref.GetGlobalOp) and isinstance(y.owner, memref.GetGlobalOp):
        same = global_name(x.owner) == global_name(y.owner)
        return Overlap.UNKNOWN if same else Overlap.NONE
    function = _function_taking(x) or _function_taking(y)
    if function is None or DISJOINT not in function.attributes:
        return Overlap.UNKNOWN
    if not {x, y} <= {function.body.blocks[0].args[i] for i in in_place_positions(function)}:
        return Overlap.NONE
    return Overlap.ALIGNED if (a, b) == (x, y) else Overlap.UNKNOWN
