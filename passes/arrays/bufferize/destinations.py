"""Finds where a `tir.compute` can put its elements, other than in a new buffer.

    paste(compute i: d[k + i] * 2, d, k)   =>   for i: d[k + i] *= 2      into a paste's destination
    compute i: exp(t[i])                   =>   for i: t[i] = exp(t[i])   over an operand that dies

Either way, the compute may read that buffer only at the position that it is about to write.
"""

from bisect import bisect
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice

from xdsl.ir import Operation, SSAValue
from xdsl.rewriter import InsertPoint, Rewriter

from ....dialects import tir
from ....dialects.builder import as_expr, exprs
from ....dialects.expr import Expr
from ....dialects.tensor_builder import compute
from ....dialects.tir.constant import constant_int
from ....dialects.traits import own_effects
from ....dialects.types import element_type, is_scalar, shape_of
from ....dialects.upstream.shortcuts import walk
from ...analysis.nests import is_inside
from ...analysis.polynomial import Polynomial
from ...utils.building import before, inline, replace
from ..extents import Extents
from .uses import Uses

_MAX_PASSED = 200
"""The most ops that are searched for effects, to move a compute that has effects past them."""


def absorb_reshapes(ops: Sequence[Operation], extents: Extents) -> None:
    """Gives a compute the axes of extent 1 that a reshape adds to it just for a paste."""
    for op in ops:
        if not (isinstance(op, tir.TensorReshapeOp) and op.result.has_one_use()):
            continue
        (use,), part = op.result.uses, op.tensor.owner
        is_pasted = isinstance(use.operation, tir.TensorPasteOp) and use.index == 0
        if not (is_pasted and isinstance(part, tir.ComputeOp) and part.result.has_one_use()):
            continue
        old, new = (
            [axis for axis in zip(shape_of(x.type), extents.of(x), strict=True) if axis[0] != 1]
            for x in (op.tensor, op.result)
        )
        if old == new:
            _reshape_compute(part, op)


def _reshape_compute(part: tir.ComputeOp, reshape: tir.TensorReshapeOp) -> None:
    """Replaces a compute, and a reshape of it that changes only unit axes, by one compute."""
    old, new = shape_of(part.result.type), shape_of(reshape.result.type)
    dynamic = (x for x, n in zip(exprs(part.extents), old, strict=True) if n is None)
    sizes = [next(dynamic) if n is None else n for n in new]

    def element(*position: Expr) -> Expr:
        moving = (i for i, n in zip(position, new, strict=True) if n != 1)
        return inline(part.body.block, [as_expr(0) if n == 1 else next(moving) for n in old])[0]

    with before(part):
        replace(reshape, [compute(sizes, element)])
    Rewriter.erase_op(part)


def move_parts_to_pastes(uses: Uses, extents: Extents) -> set[Operation]:
    """Moves each compute that can write into a paste's destination to just before that paste.

    Returns those computes. One stays where it is if a tensor that it reads is updated on the way,
    since keeping that tensor alive would take a copy of all of it.
    """

    @cache
    def updates_of(root: SSAValue) -> list[int]:
        return [uses.position[x] for x in uses.users(root) if not isinstance(x, tir.TensorLoadOp)]

    def is_updated(root: SSAValue, part: Operation, paste: Operation) -> bool:
        first, last = uses.position[part], uses.position[paste] - 1
        return bisect(updates_of(root), first) != bisect(updates_of(root), last)

    moves = {
        part: paste
        for paste in uses.ops
        if isinstance(paste, tir.TensorPasteOp)
        and isinstance(part := paste.part.owner, tir.ComputeOp)
        and part.result.has_one_use()
        and part.parent is paste.parent
        and not any(is_updated(root, part, paste) for root in uses.inside(part))
        and _keeps_order_of_effects(part, paste)
        and _reads_only_its_target(part, paste, uses, extents)
    }
    for part, paste in moves.items():
        part.detach()
        Rewriter.insert_op(part, InsertPoint.before(paste))
    return set(moves)


def _has_effects(op: Operation) -> bool:
    return any(own_effects(inner) != frozenset() for inner in walk(op))


def _keeps_order_of_effects(part: Operation, paste: Operation) -> bool:
    def passed(op: Operation | None) -> Iterator[Operation]:
        while op is not None and op is not paste:
            yield op
            op = op.next_op

    if not _has_effects(part):
        return True
    between = list(islice(passed(part.next_op), _MAX_PASSED))
    return len(between) < _MAX_PASSED and not any(map(_has_effects, between))


def _reads_only_its_target(
    part: tir.ComputeOp, paste: tir.TensorPasteOp, uses: Uses, extents: Extents
) -> bool:
    """Returns whether a compute reads a paste's destination only where each element goes."""
    readers = uses.inside(part).get(uses.root(paste.tensor), ())
    targets: list[set[Polynomial]] = []
    for (i, n), offset, step in zip(part.axes(), paste.offsets, paste.steps, strict=True):
        targets.append({extents[offset] + extents[i] * extents[step]})
        if constant_int(n) == 1:
            targets[-1].add(extents[offset])
        elif readers and not constant_int(step):  # Two elements may go to one position.
            return False
    return all(_loads_at(op, paste.tensor, targets, extents) for op in readers)


def _loads_at(
    op: Operation, tensor: SSAValue, position: Sequence[set[Polynomial]], extents: Extents
) -> bool:
    """Returns whether `op` loads one element of a tensor, given the spellings of each index."""
    if not (isinstance(op, tir.TensorLoadOp) and op.tensor is tensor and is_scalar(op.result.type)):
        return False
    return all(extents[i] in forms for i, forms in zip(op.indices, position, strict=True))


def operands_to_overwrite(op: tir.ComputeOp, uses: Uses, extents: Extents) -> Iterator[SSAValue]:
    """Yields each tensor that dies in a compute, has its shape, and is read in step with it."""
    for root, readers in uses.inside(op).items():
        tensor = readers[0].operands[0]
        is_alike = (
            isinstance(readers[0], tir.TensorLoadOp)
            and element_type(tensor.type) == element_type(op.result.type)
            and shape_of(tensor.type) == shape_of(op.result.type)
        )
        if not is_alike or not uses.dies_at(root, op) or is_inside(tensor, op):
            continue
        position = [
            {extents[i], Polynomial.of(0)} if constant_int(n) == 1 else {extents[i]}
            for i, n in op.axes()
        ]
        is_in_step = all(_loads_at(x, tensor, position, extents) for x in readers)
        if is_in_step and extents.of(tensor) == extents.of(op.result):
            yield tensor
