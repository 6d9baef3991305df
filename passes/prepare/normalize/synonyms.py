"""Gives memrefs the one spelling of their layout and memory space that the core has.

    memref<4x8xf32, affine_map<(i, j)[n] -> (i * n + j + 2)>, 1>
        =>   memref<4x8xf32, strided<[?, 1], offset: 2>>

On a CPU every numbered memory space is the same memory. A map that is not a sum of strides, such as
one that tiles, is left for `check-runnable` to report.
"""

from collections.abc import Sequence
from typing import Any

from xdsl.dialects import memref
from xdsl.dialects.builtin import (
    AffineMapAttr,
    FunctionType,
    IntegerAttr,
    MemRefType,
    NoneAttr,
    StridedLayoutAttr,
    UnrankedMemRefType,
)
from xdsl.ir import Attribute, Operation
from xdsl.ir.affine import (
    AffineBinaryOpExpr,
    AffineBinaryOpKind,
    AffineConstantExpr,
    AffineDimExpr,
    AffineExpr,
)
from xdsl.rewriter import Rewriter

from ....dialects.builder import exprs, values_of
from ....dialects.expr import emit
from ....dialects.types import layout_of
from ....support.memo import cached_by_identity
from ...utils.building import before, replace

_OFFSET = -1

Terms = dict[int, int | None]
"""The stride of each axis, and the `_OFFSET`. None stands for one that depends on a symbol."""


def respell_memrefs(ops: Sequence[Operation]) -> bool:
    """Changes the types that `ops` define, and returns whether any changed."""
    changed = False
    for op in ops:
        values: list[Any] = list(op.results)
        for region in op.regions:
            values += (argument for block in region.blocks for argument in block.args)
        for value in values:
            if (type := _respelled(value.type)) is not value.type:
                changed = True
                if isinstance(op, memref.AllocOp | memref.AllocaOp) and op.symbol_operands:
                    _reallocate(op, type)
                else:
                    Rewriter.replace_value_with_new_type(value, type)
        if not op.results and "sym_name" in op.properties:  # A function or a global.
            op.properties = {name: _respelled(x) for name, x in op.properties.items()}
    return changed


@cached_by_identity
def _respelled(type: Any) -> Any:
    """Returns the core's spelling of a type, which is the very same object if it has no other."""
    if isinstance(type, FunctionType):
        old = list(type.inputs), list(type.outputs)
        new = [list(map(_respelled, types)) for types in old]
        return type if tuple(new) == old else FunctionType.from_lists(*new)
    if not isinstance(type, MemRefType | UnrankedMemRefType):
        return type
    space = NoneAttr() if isinstance(type.memory_space, IntegerAttr) else type.memory_space
    if isinstance(type, UnrankedMemRefType):
        return type if space is type.memory_space else UnrankedMemRefType(type.element_type, space)
    layout = _as_strides(type.layout, type.get_num_dims()) or type.layout
    if layout is type.layout and space is type.memory_space:
        return type
    return MemRefType(type.element_type, type.shape, layout, space)


def _as_strides(layout: Attribute, rank: int) -> StridedLayoutAttr | None:
    if not isinstance(layout, AffineMapAttr) or layout.data.num_dims != rank:
        return None
    if len(layout.data.results) != 1 or (terms := _terms(layout.data.results[0])) is None:
        return None
    return StridedLayoutAttr([terms.get(axis, 0) for axis in range(rank)], terms.get(_OFFSET, 0))


def _terms(x: AffineExpr) -> Terms | None:
    """Returns the terms of an expression that is linear in the dimensions, or else None."""
    if not x.used_dims():
        return {_OFFSET: x.value if isinstance(x, AffineConstantExpr) else None}
    if isinstance(x, AffineDimExpr):
        return {x.position: 1}
    assert isinstance(x, AffineBinaryOpExpr)
    left, right = _terms(x.lhs), _terms(x.rhs)
    if left is None or right is None:
        return None
    if x.kind == AffineBinaryOpKind.Mul:
        factor = right[_OFFSET]
        return {key: None if n is None or factor is None else n * factor for key, n in left.items()}
    if x.kind != AffineBinaryOpKind.Add:
        return None
    pairs = {key: (left.get(key, 0), right.get(key, 0)) for key in left | right}
    return {key: None if m is None or n is None else m + n for key, (m, n) in pairs.items()}


def _reallocate(op: Any, type: Attribute) -> None:
    """Gives an allocation the symbols of a strided layout, where it has those of an affine map."""
    from .affine import evaluate

    symbols, old = op.symbol_operands, op.memref.type.layout
    with before(op):
        if isinstance(old, AffineMapAttr) and len(symbols) == old.data.num_symbols:
            axes, (offset, strides) = range(old.data.num_dims), layout_of(type)
            # The map gives the offset at the origin, and a stride more one step along an axis.
            points = [[int(axis == along) for axis in axes] for along in (None, *axes)]
            origin, *ahead = (evaluate(old.data, [*values_of(x), *symbols])[0] for x in points)
            numbers = zip((offset, *strides), (origin, *(x - origin for x in ahead)), strict=True)
            symbols = [dynamic.value for static, dynamic in numbers if static is None]
        operands, properties = [op.dynamic_sizes, symbols], {"alignment": op.alignment}
        new = op.build(operands=operands, result_types=[type], properties=properties)
        replace(op, exprs(emit(new)))
