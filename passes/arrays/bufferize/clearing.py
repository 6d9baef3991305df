"""Finds the empty tensors that are wholly overwritten before they are read, and so need no zeros.

    e = empty(m + n);  paste(b, paste(a, e, 0), m)                        a concatenation
    for i in 0..n step 8 (t = empty(n)): paste(<min(8, n - i) elements>, t, i)        a tiled loop

It follows the chain of pastes, stores and loops that starts at the tensor, and keeps one box that
they have covered. It gives up at a read, and at a part that does not extend the box along one axis.
"""

from collections.abc import Sequence
from typing import NamedTuple

from xdsl.dialects import scf
from xdsl.ir import Operation, SSAValue, Use

from ....dialects import tir
from ....dialects.tir.constant import constant_int
from ....dialects.types import is_scalar
from ...analysis.flow import FIRST_CARRIED
from ...analysis.polynomial import Polynomial
from ...utils.building import before, place
from ...utils.marks import UNINITIALIZED, mark
from ..extents import Extents


class _Span(NamedTuple):
    """The indices from `begin` up to, but not including, `end`."""

    begin: Polynomial
    end: Polynomial


_Box = list[_Span]


def skip_clearing(ops: Sequence[Operation], extents: Extents) -> None:
    """Marks each empty tensor among `ops` that is wholly overwritten.

    An op that fills an empty tensor first gets one of its own, which is cheaper than a copy and
    takes no memory until it is needed.
    """
    for op in ops:
        if isinstance(op, tir.TensorEmptyOp):
            for use in list(filter(_is_update, op.result.uses)):
                with before(use.operation):
                    (own,) = place(copy := op.clone())
                use.operation.operands[use.index] = own
                whole = [_Span(Polynomial.of(0), n) for n in extents.of(own)]
                if _cover(own, extents, whole)[0] == whole:
                    mark(copy, UNINITIALIZED)


def _is_update(use: Use) -> bool:
    """Returns whether a tensor is used as the one that a store, a paste or a loop starts from."""
    if isinstance(use.operation, tir.TensorStoreOp | tir.TensorPasteOp):
        return use.index == 1
    return isinstance(use.operation, scf.ForOp)


def _only_use(tensor: SSAValue) -> Use | None:
    uses = [use for use in tensor.uses if not isinstance(use.operation, tir.TensorDimOp)]
    return uses[0] if len(uses) == 1 else None


def _cover(
    tensor: SSAValue, extents: Extents, enough: _Box | None = None
) -> tuple[_Box | None, SSAValue]:
    """Follows the updates of a tensor, and returns the box that they write and the last tensor."""
    box: _Box | None = None
    while (use := _only_use(tensor)) is not None and _is_update(use):
        part = _written_by(use, extents)
        if part is None or (larger := part if box is None else _join(box, part)) is None:
            break
        position = use.index - FIRST_CARRIED if isinstance(use.operation, scf.ForOp) else 0
        box, tensor = larger, use.operation.results[position]
        if box == enough:
            break
    return box, tensor


def _join(a: _Box, b: _Box) -> _Box | None:
    """Returns the box that two make up, if one goes on where the other ends."""
    differing = [axis for axis, (x, y) in enumerate(zip(a, b, strict=True)) if x != y]
    if len(differing) == 1:
        (axis,) = differing
        for first, second in ((a[axis], b[axis]), (b[axis], a[axis])):
            if first.end == second.begin:
                return [*a[:axis], _Span(first.begin, second.end), *a[axis + 1 :]]
    return None


def _written_by(use: Use, extents: Extents) -> _Box | None:
    """Returns a box that an update writes, or None if it may read or the box is unknown."""
    match op := use.operation:
        case tir.TensorStoreOp() if is_scalar(op.value.type):
            return [_Span(extents[i], extents[i] + 1) for i in op.indices]
        case tir.TensorPasteOp() if all(constant_int(step) == 1 for step in op.steps):
            pairs = zip(op.offsets, extents.of(op.part), strict=True)
            return [_Span(extents[offset], extents[offset] + n) for offset, n in pairs]
        case scf.ForOp():
            position = use.index - FIRST_CARRIED
            tile, last = _cover(op.body.block.args[1 + position], extents)
            end = _only_use(last)
            is_carried = end and (end.operation, end.index) == (op.body.block.last_op, position)
            return _sweep(tile, op, extents) if tile and is_carried else None
        case _:
            return None


def _sweep(tile: _Box, loop: scf.ForOp, extents: Extents) -> _Box | None:
    """Returns a box that a loop writes, if each iteration's tile follows the last along an axis."""
    moving = [
        axis for axis, span in enumerate(tile) if any(extents.varies_in(x, loop) for x in span)
    ]
    if len(moving) != 1:
        return None
    (axis,), counter = moving, loop.body.block.args[0]
    slope, start = extents.split(tile[axis].begin, counter)
    if extents.varies_in(slope, loop) or extents.varies_in(start, loop):
        return None
    size, stride = tile[axis].end - tile[axis].begin, slope * extents[loop.step]
    begin, end = (start + slope * extents[bound] for bound in (loop.lb, loop.ub))
    if size != stride and not _is_minimum(size, {stride, end - tile[axis].begin}, extents):
        return None
    return [*tile[:axis], _Span(begin, end), *tile[axis + 1 :]]


def _is_minimum(size: Polynomial, of: set[Polynomial], extents: Extents) -> bool:
    match extents.values_in(size):
        case [value] if isinstance(op := value.owner, tir.MinOp) and size == extents[value]:
            return {extents[op.a], extents[op.b]} == of
        case _:
            return False
