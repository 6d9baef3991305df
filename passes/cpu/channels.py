"""Unrolls short loops over channels, so that the loop over pixels or points gets the lanes.

    for j: for c in 0..3: y[j, c] = x[j, c] · w[c]
        =>   if both have 3 columns:          and x' and y' are flat views of x and y
               for j: y'[3·j] = x'[3·j] · w[0];  y'[3·j + 1] = ...;  y'[3·j + 2] = ...

The vectoriser then finds interleaved loads and stores, where it would gather and scatter. A last
axis whose extent is not known is guessed to end at the last channel that the loop uses. If the loop
takes all its channels, deep in a nest, the guess is three, and for bytes four as well. A wrong
guess runs the loop as it was. A loop over channels that stands outside the one over pixels moves
inside, if both are independent.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import reduce
from itertools import takewhile
from math import prod
from operator import and_
from typing import NamedTuple

from xdsl.dialects import memref
from xdsl.dialects.builtin import StringAttr
from xdsl.ir import Block, Operation, SSAValue

from ...dialects import tir
from ...dialects.builder import exprs, extent, for_each
from ...dialects.expr import Expr, const
from ...dialects.tir.constant import constant_int
from ...dialects.types import element_type, index, is_scalar, is_strided, shape_of, ui8
from ..analysis.accesses import Access, access_of
from ..analysis.dependence import is_independent
from ..analysis.interleaving import MAX_FACTOR
from ..analysis.nests import (
    Axis,
    accesses_in,
    axes_of,
    body_of,
    has_loops,
    is_inside,
    is_transformable,
    kind_of,
    loops_around,
    transformable_loops,
)
from ..analysis.searches import search_of
from ..analysis.structure import blocks_of
from ..analysis.uniformity import Strides
from ..analysis.vectorizability import lane_step
from ..loops.collapse import emit_flat_view
from ..loops.loop_pass import LoopPass
from ..loops.permutation import emit_body, is_permutable, perfect_nest
from ..loops.unrolling import unroll_loop
from ..utils import remarks
from ..utils.building import before, replace
from ..utils.copying import inputs_of
from ..utils.marks import FALLBACK, TILED, TRIPS, mark
from ..utils.naming import name_of_buffer
from ..utils.versioning import add_version

_COLOURS, _WITH_ALPHA = 3, 4
"""The guess for a last axis of which nothing is known, and the second one for an image of bytes."""

_FEW = range(1, MAX_FACTOR + 1)

_MIN_PIXELS = 16

_MAX_OPS = 400
"""The most ops that a loop may hold once its channels are unrolled."""

_MAX_OPS_ON_A_GUESS = 100
"""The same, where only the depth of the nest suggests that the last axis is short."""


class _Channels(NamedTuple):
    """A loop over pixels, with what it takes to interleave its accesses."""

    pixels: Axis
    counts: dict[SSAValue, int]
    """The number of channels of each buffer that has them on an axis of their own."""
    loops: dict[Axis, int]
    """The loops over channels, each with the end that it is known or guessed to have."""

    @property
    def guessed(self) -> list[Axis]:
        """The loops over channels whose ends are not known."""
        return [axis for axis in self.loops if not axis.trips]

    @property
    def outermost(self) -> Operation:
        around = (x.loop for x in self.loops if x.loop.is_ancestor(self.pixels.loop))
        return next(around, self.pixels.loop)


@dataclass(frozen=True)
class UnrollChannels(LoopPass):
    """Unrolls the loops over a short last axis, and joins that axis to the one before it."""

    name = "unroll-channels"

    def may_apply(self, function: Operation) -> bool:
        return any(_channels_of(op) for op in transformable_loops(function))

    def transform(self, function: Operation) -> bool:
        chosen: list[_Channels] = []
        for found in filter(None, map(_channels_of, transformable_loops(function))):
            scope = found.outermost
            if not any(_are_nested(scope, earlier.outermost) for earlier in chosen):
                chosen.append(found)
        for found in reversed(chosen):  # Its bounds may be the results of an earlier loop.
            _report(found)
            as_written = _specialize(found)
            if found.guessed and any(element_type(x.type) == ui8 for x in found.counts):
                _guess_again(as_written)
        return bool(chosen)


def _guess_again(loop: Operation) -> None:
    guesses = (_channels_of(op, _WITH_ALPHA) for op in (loop, *transformable_loops(loop)))
    if (found := next(filter(None, guesses), None)) is not None:
        _specialize(found)


def _report(found: _Channels) -> None:
    for axis, end in found.loops.items():
        guess = "" if axis.trips else f", if there are {end}"
        remarks.applied(axis.loop, "unrolled", f"its channels are interleaved{guess}")
    for buffer, count in found.counts.items():
        if shape_of(buffer.type)[-1] is None and not found.guessed:
            when = f"only if {name_of_buffer(buffer)} has {count} channels"
            remarks.guarded(found.pixels.loop, when)


def _are_nested(a: Operation, b: Operation) -> bool:
    return a.is_ancestor(b) or b.is_ancestor(a)


def _axis_counted_by(value: SSAValue) -> Axis | None:
    loop = value.owner.parent_op() if isinstance(value.owner, Block) else None
    return next((axis for axis in axes_of(loop) if axis.variable is value), None)


def _likely_end(axis: Axis, guess: int | None = None) -> int | None:
    """Returns the end of a loop that may be over channels, or None if it is not."""
    if constant_int(axis.begin) not in range(MAX_FACTOR):
        return None
    if len(axes := axes_of(axis.loop)) > 1 and not all(x.trips in _FEW for x in axes):
        return None
    if not is_transformable(axis.loop) or {TILED, TRIPS} & axis.loop.attributes.keys():
        return None
    if (end := constant_int(axis.end)) is not None:
        return end if axis.trips and end <= MAX_FACTOR else None
    size = axis.end.owner
    if not isinstance(size, memref.DimOp) or constant_int(axis.begin) != 0:
        return None
    return guess


def _channels_of(loop: Operation, guess: int = _COLOURS) -> _Channels | None:
    """Describes a loop whose accesses would be interleaved if its channels were unrolled."""
    if len(axes := axes_of(loop)) == 0 or {TILED, TRIPS} & loop.attributes.keys():
        return None
    pixels, accesses = axes[-1], accesses_in(loop) or []
    # Most loops walk along the last axis of all that they touch.
    suspects = [x for x in accesses if x.indices and x.indices[-1] is not pixels.variable]
    if pixels.likely_trips < _MIN_PIXELS or not suspects:
        return None
    if not all(is_scalar(x.value.type) for x in accesses):
        return None
    strides = Strides(body_of(loop), {pixels.variable: 1})
    found, by_buffer = _Channels(pixels, {}, {}), defaultdict[SSAValue, list[Access]](list)
    for access in accesses:
        by_buffer[access.buffer].append(access)
    for buffer, own in by_buffer.items():
        if not is_inside(buffer, loop):
            _add_axis_of_channels(found, own, strides, guess)
    for access in suspects:
        if 2 <= (lane_step(access, strides) or 0) <= MAX_FACTOR:
            found.loops.update(_short_loops_in(access.indices[-1], loop))
    if not (found.counts or found.loops):
        return None
    others = (x for x in suspects if x.buffer not in found.counts)
    if found.guessed and any(strides[i] for x in others for i in x.indices[:-1]):
        return None  # The loop would still walk down a column.
    return found if _is_worthwhile(found, accesses) else None


def _add_axis_of_channels(
    found: _Channels, accesses: Sequence[Access], strides: Strides, guess: int
) -> None:
    """Records a buffer if the pixels are on its last axis but one, and its last seems short."""
    buffer, ends, loops = accesses[0].buffer, list[int](), dict[Axis, int]()
    shape = shape_of(buffer.type)
    if len(shape) < 2 or is_strided(buffer.type):
        return
    steps = {tuple(strides[i] for i in access.indices) for access in accesses}
    along, fixed = (*[0] * (len(shape) - 2), 1, 0), (0,) * len(shape)
    if along not in steps or not steps <= {along, fixed}:
        return
    for *_, channel in (access.indices for access in accesses):
        if (number := constant_int(channel)) is not None:
            ends.append(number + 1)
        elif (axis := _axis_counted_by(channel)) and (end := _likely_end(axis, guess)):
            ends.append(end)
            loops[axis] = end
        else:
            return
    # Another loop may use channels that this one does not.
    elsewhere = (x.indices[-1] for use in buffer.uses if (x := access_of(use.operation)))
    count = shape[-1] or max(*ends, *((constant_int(i) or 0) + 1 for i in elsewhere))
    if max(2, *ends) <= count <= MAX_FACTOR:
        found.counts[buffer] = count
        found.loops.update({x: end if x.trips else count for x, end in loops.items()})


def _short_loops_in(position: SSAValue, loop: Operation) -> Iterator[tuple[Axis, int]]:
    """Yields the short loops inside `loop` on whose counters an index depends, with their ends."""
    inputs = inputs_of(position, loop)
    for axis in (axis for op in body_of(loop).walk() for axis in axes_of(op)):
        if axis.variable in inputs and axis.trips and (end := _likely_end(axis)):
            yield axis, end


def _is_worthwhile(found: _Channels, accesses: Sequence[Access]) -> bool:
    """Returns whether the loop over pixels could then be vectorised, at a fair size."""
    loop, scope = found.pixels.loop, found.outermost
    unrolled = {axis.loop for axis in found.loops}

    def size(op: Operation) -> int:
        copies = prod(x.trips or found.loops[x] for x in axes_of(op)) if op in unrolled else 1
        return 1 + copies * sum(size(x) for block in blocks_of(op) for x in block.ops)

    if size(scope) > (_MAX_OPS_ON_A_GUESS if found.guessed else _MAX_OPS):
        return False
    if not all(_may_be_few(axis, found, accesses) for axis in found.guessed):
        return False
    if any(is_inside(buffer, scope) for buffer in found.counts):
        return False
    if scope is not loop:
        nest = _nest_down_to(loop, scope)
        are_inside = all(axis.loop is scope or loop.is_ancestor(axis.loop) for axis in found.loops)
        return bool(nest) and are_inside and is_permutable(nest)
    can_widen = isinstance(loop, tir.ForOp | tir.ReduceOp) or search_of(loop) is not None
    return can_widen and is_independent(found.pixels)


def _may_be_few(channels: Axis, found: _Channels, accesses: Sequence[Access]) -> bool:
    """Returns whether a loop of unknown length is worth a version in which it is short.

    It is if it takes the colours of an image, or the coordinates of each pair of points. Otherwise
    it is most likely over the long rows of a matrix.
    """
    loop, pixels = channels.loop, found.pixels.loop
    if is_inside(channels.end, found.outermost) or (
        has_loops(loop) and loop is not found.outermost
    ):
        return False
    if loop.results and any(channels.variable in x.indices[:-1] for x in accesses):
        return False  # It sums down the columns of a matrix, as in a product.
    is_in_an_image = any(len(shape_of(buffer.type)) > 2 for buffer in found.counts)
    is_in_pairs = bool(loop.results) and pixels in loops_around(loop)[1:]
    return is_in_an_image or is_in_pairs


def _nest_down_to(inner: Operation, outer: Operation) -> list[Axis]:
    """Returns the perfect nest from one loop to another, which is empty if there is none."""
    nest = perfect_nest(outer)
    loops = [axis.loop for axis in nest]
    return nest[: loops.index(inner) + 1] if inner in loops else []


def _specialize(found: _Channels) -> Operation:
    """Unrolls a loop behind a test of its guesses, and returns the copy that runs if that fails."""
    scope, views = found.outermost, {buffer: _flat_view(buffer, found) for buffer in found.counts}
    with before(scope):
        tests = [Expr(axis.end) == end for axis, end in found.loops.items()]
        for buffer, count in found.counts.items():
            tests.append(extent(buffer, len(shape_of(buffer.type)) - 1) == count)
        holds = reduce(and_, tests)
    as_written = add_version(scope, holds)
    if not found.guessed:
        mark(as_written, FALLBACK)
    _unroll(found, views)
    return as_written


def _flat_view(buffer: SSAValue, found: _Channels) -> SSAValue:
    """Emits a view that joins a buffer's last two axes, outside as many loops as it can be."""
    loops = [found.outermost, *loops_around(found.outermost)]
    outside = list(takewhile(lambda op: is_transformable(op) and not is_inside(buffer, op), loops))
    with before(outside[-1]):
        return emit_flat_view(buffer, 2)


def _unroll(found: _Channels, views: dict[SSAValue, SSAValue]) -> None:
    """Makes a loop's accesses go through the views, and unrolls its loops over channels."""
    loop, scope = found.pixels.loop, found.outermost
    for access in accesses_in(loop) or ():
        if access.buffer in views:
            with before(access.op):
                pixel, channel = exprs(access.indices[-2:])
                position = pixel * found.counts[access.buffer] + channel
            kept = access.op.operands[:-2]
            access.op.operands = [*(views.get(x, x) for x in kept), position.value]
    if isinstance(loop, tir.ForOp) and kind_of(loop) != "parallel":
        # The loop's kind records that it is independent, which the views would hide.
        loop.properties["kind"] = StringAttr("vectorized")
    ends = {axis.loop: end for axis, end in found.loops.items()}
    for inner in [op for op in loop.walk(region_first=True) if op in ends]:
        if constant_int(inner.operands[1]) is None:
            with before(inner):
                inner.operands[1] = const(ends[inner], index).value
        unroll_loop(inner)
    if scope is not loop:
        channels, *others = nest = _nest_down_to(loop, scope)
        with before(scope), ExitStack() as loops:
            given = {
                x.variable: loops.enter_context(
                    for_each(Expr(x.begin), Expr(x.end), kind_of(x.loop))
                )
                for x in others
            }
            for channel in range(constant_int(channels.begin) or 0, ends[scope]):
                emit_body(nest, given | {channels.variable: const(channel, index)})
        replace(scope)
