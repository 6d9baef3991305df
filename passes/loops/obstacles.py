"""Words for what the analyses find in the way of reordering a loop's iterations."""

from typing import NamedTuple

from xdsl.dialects import func, memref
from xdsl.ir import Operation, SSAValue

from ...dialects.tir.launch import thread_tag
from ...dialects.tir.packed import PackedCallOp
from ..analysis.accesses import Access, atomic_of
from ..analysis.aliasing import may_overlap_itself
from ..analysis.dependence import Conflict
from ..analysis.indices import Indices
from ..analysis.kinds import is_allocation
from ..analysis.nests import MAX_OPS, Axis, is_inside, opaque_op_in
from ..analysis.signatures import is_public
from ..analysis.structure import ancestors
from ..analysis.views import VIEWS, root_of
from ..utils.marks import DISJOINT
from ..utils.naming import UNNAMED, line_of, name_of_buffer, name_of_function, spell

ARGUMENTS_OVERLAP = "the arguments of this call overlap, so it runs the plain loops"


class Obstacle(NamedTuple):
    """A reason why a loop keeps its order."""

    text: str
    stops_llvm: bool = False
    """Whether LLVM's own vectoriser cannot get past it either."""
    is_overlap: bool = False
    """Whether the loop might be independent, if its buffers were known to be apart."""


def opaque_obstacle(loop: Operation) -> Obstacle:
    """Says why `accesses_in` cannot list the accesses of a loop."""
    if (op := opaque_op_in(loop)) is None:
        return Obstacle(f"it holds more than {MAX_OPS:,} ops")
    stops_llvm = atomic_of(op) is not None or isinstance(op, PackedCallOp)
    return Obstacle(describe_effect(op), stops_llvm)


def describe_effect(op: Operation) -> str:
    """Says what an op does besides computing, loading and storing."""
    where = line_of(op)
    if thread_tag(op):
        return f"it launches a kernel{where}"
    if atomic_of(op) is not None:
        return f"it updates {spell(op)} atomically"
    if is_allocation(op):
        return f"it allocates {op.memref.name_hint or 'an array'}{where}"
    if isinstance(op, (*VIEWS, memref.ExtractStridedMetaDataOp)):
        return f"it takes a view of {name_of_buffer(op.operands[0])}{where}"
    if isinstance(op, func.CallOp):
        return f"{spell(op)}{where} is not inlined"
    if op.regions:
        return f"the control flow of {op.name}{where} is not analysed"
    return f"{spell(op)}{where} has effects that must keep their order"


def conflict_obstacle(found: list[Conflict], axis: Axis) -> Obstacle:
    """Describes the conflict that tells the most. A real dependence outlasts any other's cure."""
    pairs = [pair for pair in found if pair is not None]
    if not pairs:
        return Obstacle("it has too many loads and stores to compare")
    same = [(a, b) for a, b in pairs if a.buffer is b.buffer]
    for a, b in sorted(same, key=lambda pair: pair[1].writes):
        if (distance := _distance(a, b, axis)) is not None:
            return _dependence(a, b, distance)
    for a, b in sorted(same, key=lambda pair: pair[0] is pair[1]):
        if not (may_overlap_itself(a.buffer) or is_inside(a.buffer, axis.loop)):
            return Obstacle(may_meet(a.op, b.op))
    a, b = pairs[0]
    return Obstacle(_describe_overlap(a, b, axis.loop), is_overlap=True)


def may_meet(write: Operation, other: Operation) -> str:
    """Says that two accesses to one buffer have not been shown to touch different elements."""
    if spell(write) == spell(other):
        return f"{spell(write)} may be the same element in two iterations"
    return f"{spell(write)} and {spell(other)} may be the same element in different iterations"


def describe_dependence(write: Access, other: Access, axis: Axis) -> str:
    """Describes a conflict between two accesses to one buffer."""
    distance = _distance(write, other, axis)
    return (
        may_meet(write.op, other.op)
        if distance is None
        else _dependence(write, other, distance).text
    )


def _distance(write: Access, other: Access, axis: Axis) -> int | None:
    """Returns how many iterations after the write the other access comes to its element.

    It is 0 for an element that never moves, and None unless the indices show a constant.
    """
    indices, distances = Indices(), set[int]()
    for i, j in zip(write.indices, other.indices, strict=True):
        slope, rest = indices.split(indices[i], axis.variable)
        step, gap = slope.constant, (indices[i] - indices[j]).constant
        if step is None or gap is None or indices.varies_in(rest, axis.loop):
            return None
        if gap % step if step else gap:
            return None
        distances |= {gap // step} if step else set()
    if not distances:
        return 0
    distance, *others = distances
    is_within_loop = axis.trips is None or abs(distance) < axis.trips
    return distance if distance and is_within_loop and not others else None


def _dependence(write: Access, other: Access, distance: int) -> Obstacle:
    written, touched = spell(write.op), spell(other.op)
    if distance == 0:
        return Obstacle(f"each iteration writes the same element, {written}")
    if other.writes:
        return Obstacle(f"{written} and {touched} write one element in different iterations")
    if distance < 0:
        return Obstacle(f"{written} overwrites what an earlier iteration reads as {touched}")
    return Obstacle(f"{written} depends on {touched}", stops_llvm=distance == 1)


def through_a_view(verb: str, buffer: SSAValue) -> str:
    """Says that a loop `"stores"` or `"loads"` through a slice or a row, and what to do instead."""
    name = name_of_buffer(root_of(buffer))
    advice = "" if name == UNNAMED else f"; write a loop that indexes {name} itself"
    return f"it {verb} through a view of {name}{advice}"


def _describe_overlap(write: Access, access: Access, loop: Operation) -> str:
    """Says that a written memref may overlap another or itself, and why that is not ruled out."""
    written, other, root = write.buffer, access.buffer, root_of(write.buffer)
    if written is other and root is not written:
        return through_a_view("stores", root)
    if root is root_of(other) and written is not other:
        return f"it uses two views of {name_of_buffer(root)}, which may overlap"
    names = [spell(x.op).partition("[")[0] for x in (write, access)]
    overlap = f"{names[0]} may overlap {'itself' if written is other else names[1]}"
    function = next((x for x in ancestors(loop) if isinstance(x, func.FuncOp)), None)
    if function is None or DISJOINT in function.attributes or is_public(function):
        return overlap
    return f"{overlap} in a call of {name_of_function(function.sym_name.data)}"
