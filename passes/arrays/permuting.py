"""Stores a tensor with its axes in another order, and makes its users follow.

Loads follow, and so do concatenations and the reshapes that merge only axes which stay side by
side. Any other user gets a copy in the old layout.
"""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from xdsl.ir import Operation, SSAValue
from xdsl.rewriter import Rewriter

from ...dialects import tir
from ...dialects.builder import exprs
from ...dialects.expr import Expr
from ...dialects.tensor_builder import compute, empty, extents_of, paste, reshape
from ...dialects.types import element_type
from ..analysis.tensors import is_checked_load, is_only_loaded, loads_from
from ..utils.building import after, before, inline, owner_of
from ..utils.tensors import read
from .reshapes import merged_axes

_Item = TypeVar("_Item")

Order = Sequence[int]
"""The old number of each axis of a permuted tensor."""


class _Stored(NamedTuple):
    tensor: Expr
    order: Order


class Permuter:
    """Permutes the tensors of one function, each after those that it is made from."""

    def __init__(self) -> None:
        self.chosen: set[SSAValue] = set()
        """The tensors whose layout suits a product, or follows one that does."""
        self._originals: dict[SSAValue, _Stored] = {}
        """Maps each copy in an old layout to the tensor that it is a copy of."""

    def permute(self, op: tir.ComputeOp, order: Order) -> None:
        """Replaces a compute by one with its axes in this order."""
        with before(op):
            extents = _permuted(extents_of(Expr(op.result)), order)
            new = compute(extents, lambda *at: inline(op.body.block, _restored(at, order))[0])
        self._replace(op, new, order)

    def follow_parts(self, last: tir.TensorPasteOp) -> None:
        """Gives the concatenation that ends with this op the layout of a part that is permuted."""
        start, pastes = _concatenation(last)
        parts = [self._originals[op.part] for op in pastes if op.part in self._originals]
        if not (start and parts and is_free_to_permute(last.result, order := parts[0].order)):
            return
        with before(start):
            extents = _permuted(extents_of(Expr(start.result)), order)
            whole = empty(element_type(start.result.type), extents)
        owner_of(whole).attributes |= start.attributes
        for op in pastes:
            with before(op):
                placement = (_permuted(exprs(x), order) for x in (op.offsets, op.steps))
                whole = paste(self._in_order(op.part, order), whole, *placement)
            owner_of(whole).attributes |= op.attributes
        self._replace(last, whole, order)

    def _in_order(self, tensor: SSAValue, order: Order) -> Expr:
        """Returns a tensor with its axes in this order, which takes a copy unless it is at hand."""
        stored = self._originals.get(tensor)
        return stored.tensor if stored and stored.order == order else _transposed(tensor, order)

    def _replace(self, op: Operation, new: Expr, order: Order) -> None:
        (old,) = op.results
        new.value.name_hint = old.name_hint
        self._redirect_loads(old, new.value, order)
        for user in [use.operation for use in old.uses]:
            if own_order := _order_of_reshape(user, order):
                with before(user):
                    view = reshape(new, _permuted(extents_of(Expr(user.results[0])), own_order))
                self._redirect_loads(user.results[0], view.value, own_order)
                Rewriter.erase_op(user)
        with after(op):
            copy = _transposed(new.value, _restored(range(len(order)), order)).value
        self._originals[copy] = _Stored(new, order)
        old.replace_all_uses_with(copy)
        Rewriter.erase_op(op)

    def _redirect_loads(self, old: SSAValue, new: SSAValue, order: Order) -> None:
        self.chosen.add(new)
        for load in filter(is_checked_load, loads_from(old)):
            load.operands = [new, *_permuted(load.indices, order)]


def is_free_to_permute(tensor: SSAValue, order: Order) -> bool:
    """Returns whether all the users of a tensor can follow it to another layout."""
    return all(
        is_checked_load(op := use.operation)
        or _order_of_reshape(op, order)
        or (isinstance(op, tir.TensorPasteOp) and use.index == 0)
        for use in tensor.uses
    )


def _permuted(items: Sequence[_Item], order: Order) -> list[_Item]:
    return [items[axis] for axis in order]


def _restored(items: Sequence[_Item], order: Order) -> list[_Item]:
    """Undoes `_permuted`."""
    return [items[order.index(axis)] for axis in range(len(order))]


def _transposed(tensor: SSAValue, order: Order) -> Expr:
    extents = _permuted(extents_of(Expr(tensor)), order)
    return compute(extents, lambda *at: read(Expr(tensor), _restored(at, order)))


def _concatenation(
    last: tir.TensorPasteOp,
) -> tuple[tir.TensorEmptyOp | None, list[tir.TensorPasteOp]]:
    """Returns the empty tensor that a run of pastes fills, if it does, and those pastes."""
    users = (use for use in last.result.uses if isinstance(use.operation, tir.TensorPasteOp))
    if any(use.index == 1 for use in users):
        return None, []
    pastes = [last]
    while isinstance(op := pastes[-1].tensor.owner, tir.TensorPasteOp) and op.result.has_one_use():
        pastes.append(op)
    return op if isinstance(op, tir.TensorEmptyOp) else None, pastes[::-1]


def _order_of_reshape(user: Operation, order: Order) -> list[int]:
    """Returns the order that a reshape's axes take if those of its source take this one.

    There is none unless it is only loaded from, and merges only axes that stay side by side.
    """
    if not (isinstance(user, tir.TensorReshapeOp) and is_only_loaded(user.result)):
        return []
    groups = merged_axes(user) or []
    result = sorted(range(len(groups)), key=lambda n: [order.index(x) for x in groups[n][:1]])
    merged = [axis for n in result for axis in groups[n]]
    return result if merged == [axis for axis in order if axis in merged] else []
