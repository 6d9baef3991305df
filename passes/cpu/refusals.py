"""Says why the vectoriser has left a loop alone.

Several things may be in the way of one loop. The reason is the one that would remain if the others
were cured: an op with effects, then a dependence, then a carried variable, then overlap,
and last the cost.
"""

from collections.abc import Callable, Iterator

from xdsl.dialects import scf
from xdsl.ir import Operation, SSAValue

from ...dialects import tir
from ...dialects.tir.constant import constant_int
from ...dialects.tir.launch import thread_tag
from ...dialects.types import is_scalar, is_vector, scalar_of
from ..analysis.accesses import access_of
from ..analysis.dependence import conflicts_along
from ..analysis.interleaving import interleaved_in
from ..analysis.nests import accesses_in, axes_of, body_of, is_inside
from ..analysis.searches import search_of
from ..analysis.uniformity import Strides
from ..analysis.vectorizability import is_contiguous
from ..analysis.views import VIEWS
from ..loops.costs import runs_lane_by_lane, trips
from ..loops.obstacles import (
    ARGUMENTS_OVERLAP,
    Obstacle,
    conflict_obstacle,
    opaque_obstacle,
    through_a_view,
)
from ..loops.updates import Updates
from ..utils.marks import OVERLAPPING, is_finished
from ..utils.naming import (
    had_reassoc_flag,
    line_of,
    listing,
    name_of_carried,
    name_of_dimension,
    spell,
)

_FEW_TRIPS = 4
"""A loop with fewer iterations than this would gain nothing, whatever else were cured."""

_LEFT_TO_LLVM = " (left to LLVM)"
"""Ends each reason that LLVM's own vectoriser, which runs later, may get past."""


def why_not_vectorized(loop: Operation, otherwise: Callable[[], str]) -> str:
    """Returns the reason for a loop that the vectoriser has looked at.

    `otherwise` gives the reason if nothing else is in the way.
    """
    obstacle = next(_obstacles(loop), None) or Obstacle(otherwise())
    along = f"along {name}, " if (name := name_of_dimension(loop)) else ""
    return along + obstacle.text + ("" if obstacle.stops_llvm else _LEFT_TO_LLVM)


def why_skipped(loop: Operation, function: Operation) -> str:
    """Returns the reason for a loop that no loop pass looks at."""
    if OVERLAPPING in function.attributes:
        return ARGUMENTS_OVERLAP + _LEFT_TO_LLVM
    op: Operation | None = loop
    while op is not None and op.parent_op() is not None:
        if thread_tag(op):
            return "it is part of a kernel launch"
        if is_finished(op):
            return "it is marked tir.finished or tir.unroll" + _LEFT_TO_LLVM
        if isinstance(op, scf.ExecuteRegionOp):
            return f"it is inside the unstructured control flow{line_of(op)}" + _LEFT_TO_LLVM
        op = op.parent_op()
    return "its function nests too deeply" + _LEFT_TO_LLVM


def _obstacles(loop: Operation) -> Iterator[Obstacle]:
    """Yields what is in the way of a loop, worst first. Only the first is ever asked for."""
    if any(is_vector(x.value.type) for x in map(access_of, loop.walk()) if x):
        yield Obstacle("it already works on vectors", stops_llvm=True)
    if isinstance(loop, scf.WhileOp):
        yield Obstacle("it is a while loop or may end early, so its trip count is not known")
    if accesses_in(loop) is None:
        yield opaque_obstacle(loop)
    conflicts = [
        conflict_obstacle(found, axis)
        for axis in axes_of(loop)[-1:]
        if (found := list(conflicts_along(axis)))
    ]
    yield from (x for x in conflicts if not x.is_overlap)
    is_constant = all(axis.trips is not None for axis in axes_of(loop))
    if any(axis.trips == 0 for axis in axes_of(loop)):
        yield Obstacle("it never runs", stops_llvm=True)
    if is_constant and (count := trips(loop)) < _FEW_TRIPS:
        yield Obstacle(f"{count} iterations are too few" if count > 1 else "it never repeats")
    if (search := search_of(loop)) is not None:
        costly = costly_parts(loop, Strides(body_of(loop), {axes_of(loop)[0].variable: 1}))
        reason = f"vectors would gain too little in its search for a {search.kind}imum"
        yield Obstacle(f"{reason}, since {costly}" if costly else reason)
    if isinstance(loop, scf.ForOp):
        yield from _ordered_variables(loop)
    yield from conflicts
    if isinstance(loop, scf.ForOp):
        yield from _obstacles_of_scf_for(loop)


def _ordered_variables(loop: scf.ForOp) -> Iterator[Obstacle]:
    """Yields an obstacle for each carried variable whose updates must keep their order."""
    names = [name_of_carried(loop, position) for position in range(len(loop.results))]
    kinds = [Updates(loop, position).kind for position in range(len(loop.results))]
    for name, kind, carried in zip(names, kinds, loop.body.block.args[1:], strict=True):
        if kind is None:
            yield from _obstacles_of_variable(name, carried)
    for name, kind, carried in zip(names, kinds, loop.body.block.args[1:], strict=True):
        if kind == "sum" and is_scalar(carried.type) and scalar_of(carried.type).is_float:
            text = f"{name} is a float sum that keeps its order"
            if any(had_reassoc_flag(use.operation) for use in carried.uses):
                text += ", since fast-math flags allow no reordering here"
            yield Obstacle(f"{text}; T.sum or tir.reduce would allow vectors", stops_llvm=True)


def _obstacles_of_scf_for(loop: scf.ForOp) -> Iterator[Obstacle]:
    """Yields why a loop has not become a `tir.reduce`, which is its only way to be widened."""
    names = [name_of_carried(loop, position) for position in range(len(loop.results))]
    if constant_int(loop.step) is None:
        yield Obstacle("its step is not a constant")
    if len(names) > 1:
        yield Obstacle(f"it carries {listing(names)}; a loop for each could be a reduction")
    for store in (x for x in accesses_in(loop) or () if x.writes and names):
        yield Obstacle(f"it both carries {names[0]} and stores {spell(store.op)}; split it in two")
    if names:
        yield Obstacle(f"it carries {names[0]}, and has not been raised to a tir.reduce")
    yield Obstacle("it is an scf.for that normalize-loops has not made a tir.for")


def _obstacles_of_variable(name: str, carried: SSAValue) -> Iterator[Obstacle]:
    """Yields what is wrong with a carried variable whose updates make no reduction."""
    users = [use.operation for use in carried.uses]
    if any(isinstance(op, tir.AddFitsOp | tir.SubFitsOp) for op in users):
        yield Obstacle(f"{name} is a Python int, which is checked for overflow at each step")
    if all(isinstance(op, tir.SelectOp) or op.next_op is None for op in users):
        yield Obstacle(f"{name} must end with the last value that is assigned to it")
    yield Obstacle(f"{name} depends on its value in the previous iteration")


def why_not_widened(loop: Operation) -> str:
    """Returns the reason for a loop whose body has no vector form."""
    if any(x.writes for x in accesses_in(loop) or ()) and len(axes_of(loop)) > 1:
        return "it is a reduction over several ranges that also stores"
    for access in accesses_in(loop) or ():
        if isinstance(access.buffer.owner, VIEWS) and is_inside(access.buffer, loop):
            return through_a_view("stores" if access.writes else "loads", access.buffer)
    if not all(is_scalar(type) for op in body_of(loop).walk() for type in op.result_types):
        return "it works on values that are not scalars"
    return "it has no data to put in lanes"


def costly_parts(loop: Operation, strides: Strides) -> str:
    """Names what would still run one lane at a time, as the end of a sentence, if anything."""
    gathered, scalar, interleaved = list[str](), list[str](), interleaved_in(loop, strides)
    for op in body_of(loop).walk():
        if op.next_op is None or (strides.are_uniform(op.operands) and not op.regions):
            continue
        if (access := access_of(op)) is not None:
            if not (is_contiguous(access, strides) or op in interleaved):
                gathered.append(spell(op))
        elif op.results and not op.regions and strides[op.results[0]] is None:
            scalar += [_name_of_math(op)] if runs_lane_by_lane(op) else []
    if scalar:
        return f"{listing(scalar)} {'runs' if len(set(scalar)) == 1 else 'run'} one lane at a time"
    if gathered:
        return f"{listing(gathered)} {'is' if len(set(gathered)) == 1 else 'are'} not contiguous"
    return ""


def _name_of_math(op: Operation) -> str:
    if isinstance(op, tir.MulFitsOp):
        return f"the overflow check of the product{line_of(op)}"
    if isinstance(op, tir.CallPureExternOp) or not is_scalar(type := op.results[0].type):
        return spell(op)
    return f"{op.name.removeprefix('tir.')} on {scalar_of(type).dtype}"
