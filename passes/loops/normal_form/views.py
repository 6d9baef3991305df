"""View folding: makes the loads and stores of a subview those of the buffer behind it.

    v = a[i, 2:n];  v[k]   =>   assert 0 <= k < len(v);  a[i, 2 + k]

The loop passes then compare indices where they would see unrelated buffers. An index must still lie
inside the view, so the access leaves an assertion and needs no further check. Only the subviews and
casts that `normalize-to-core=keep-subviews` has left are folded, and only into scalar accesses.
Those that still have uses become `memref.reinterpret_cast`s, as they would have without the option.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from xdsl.dialects import memref
from xdsl.dialects.builtin import ModuleOp, UnitAttr
from xdsl.ir import SSAValue

from ....dialects import tir
from ....dialects.builder import Index, as_expr, exprs, extent, values_of
from ....dialects.expr import Expr, emit_assert
from ....dialects.tir.constant import constant_int
from ....dialects.types import is_scalar, shape_of
from ...analysis.accesses import Access, access_of
from ...analysis.views import is_checked_subview
from ...prepare.normalize import expand_subviews
from ...prepare.normalize.memref import kept_axes, written_lists
from ...utils.base_pass import Pass
from ...utils.building import before, replace
from ...utils.marks import CHECKED

_View = memref.SubviewOp | memref.CastOp


@dataclass(frozen=True)
class FoldViews(Pass):
    """Rewrites accesses to subviews as accesses to whole buffers."""

    name = "fold-views"

    check_bounds: bool = True
    """Whether to assert that each index lies inside its view."""

    def run(self, module: ModuleOp) -> None:
        views = [op for op in module.walk() if is_checked_subview(op)]
        for view in reversed(views):  # A view of a view goes first, and leaves uses of its source.
            self._fold_uses(view)
        if views:
            expand_subviews(module)

    def _fold_uses(self, view: _View) -> None:
        (result,) = view.results
        for op in [use.operation for use in result.uses]:
            if isinstance(op, memref.DimOp) and (axis := constant_int(op.index)) is not None:
                with before(op):
                    replace(op, [_size_of(view, axis)])
            elif (access := access_of(op)) is not None and is_scalar(access.value.type):
                with before(op):
                    if self.check_bounds and CHECKED not in op.attributes:
                        _check_indices(access, view)
                    _redirect(access, view)
        if result.first_use is None:
            replace(view, [Expr(view.source)])


def _size_of(view: _View, axis: int) -> Expr:
    if isinstance(view, memref.CastOp):
        is_static = shape_of(view.dest.type)[axis] is not None
        return extent(view.dest if is_static else view.source, axis)
    _, sizes, _ = written_lists(view)
    return as_expr(sizes[kept_axes(view)[axis]])


def _check_indices(access: Access, view: _View) -> None:
    for axis, i in enumerate(exprs(access.indices)):
        size = _size_of(view, axis)
        emit_assert((i >= 0) & (i < size), "IndexError", access.out_of_bounds(axis), i, size)


def _redirect(access: Access, view: _View) -> None:
    """Makes an access that is in bounds for a view access the same element of its source."""
    position: Sequence[Index] = exprs(access.indices)
    if isinstance(view, memref.SubviewOp):
        firsts, _, steps = written_lists(view)
        own = dict(zip(kept_axes(view), position, strict=True))
        position = [
            _unclamped(first, view.source, axis) + own[axis] * step if axis in own else first
            for axis, (first, step) in enumerate(zip(firsts, steps, strict=True))
        ]
    stored = access.op.operands[: access.buffer_position]
    access.op.operands = [*stored, view.source, *values_of(position)]
    access.op.attributes[CHECKED] = UnitAttr()


def _unclamped(first: Index, source: SSAValue, axis: int) -> Index:
    """Returns x for the start `min(x, extent)`, since a slice from the extent on is empty."""
    clamp = first.value.owner if isinstance(first, Expr) else None
    if isinstance(clamp, tir.MinOp) and _is_extent(clamp.b, source, axis):
        return Expr(clamp.a)
    return first


def _is_extent(value: SSAValue, buffer: SSAValue, axis: int) -> bool:
    if (static := shape_of(buffer.type)[axis]) is not None:
        return constant_int(value) == static
    op = value.owner
    return isinstance(op, memref.DimOp) and op.source is buffer and constant_int(op.index) == axis
