"""What the lowerings to tir's tensor ops share: fitting extents to types, and checking them."""

from collections.abc import Callable, Sequence
from typing import Any

from xdsl.dialects.builtin import (
    ComplexType,
    MemRefType,
    NoneAttr,
    TensorType,
    UnrankedMemRefType,
    UnrankedTensorType,
)
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue

from ....dialects import tir
from ....dialects.builder import Index, as_expr, define_results, exprs, fill_block, store
from ....dialects.diagnostics import verify_that
from ....dialects.expr import Expr, build_op, emit
from ....dialects.tensor_builder import empty, extents_of, reshape
from ....dialects.tir.base import verify_same_elements
from ....dialects.types import element_type, is_scalar, shape_of
from ....support.memo import cached_by_identity
from ...utils import buffers
from ...utils.building import each_index, owner_of
from ...utils.marks import UNINITIALIZED, mark
from ...utils.tensors import checked, read
from .checks import Condition, check, equal
from .table import L, TypeTest, lowers


def is_ranked(type: Attribute) -> bool:
    """Returns whether `type` is a ranked tensor, whatever it holds."""
    return isinstance(type, TensorType)


@cached_by_identity
def _is_left_alone(type: Attribute) -> bool:
    """Returns whether a type is unranked, or a tensor that `check-runnable` is going to refuse."""
    if not isinstance(type, TensorType):
        return isinstance(type, UnrankedTensorType | UnrankedMemRefType)
    element = element_type(type)
    is_known = is_scalar(element) or isinstance(element, ComplexType)
    return not (is_known and isinstance(type.encoding, NoneAttr))


def lowers_ranked(
    *names: str, on: TypeTest = is_ranked, outer_first: bool = False
) -> Callable[[L], L]:
    """Registers a lowering, as `lowers` does, for ops whose tensors are all ranked and dense."""

    def register(lowering: L) -> L:
        @lowers(*names, on=on, outer_first=outer_first)
        def _(op: Operation) -> Any:
            declines = any(map(_is_left_alone, (*op.operand_types, *op.result_types)))
            return NotImplemented if declines else lowering(op)

        return lowering

    return register


def blank(element: Attribute, extents: Sequence[Index]) -> Expr:
    """Emits a tensor of which every element is going to be replaced."""
    tensor = empty(element, extents)
    mark(owner_of(tensor), UNINITIALIZED)
    return tensor


def guarded(cond: Condition, then: Callable[[], Expr], otherwise: Callable[[], Expr]) -> Expr:
    """Emits a `tir.if_then_else`, or only the arm that is known to run."""
    if isinstance(cond, bool):
        return then() if cond else otherwise()
    arms = Block(), Block()
    emit(op := tir.IfThenElseOp.create(operands=[cond.value], regions=list(map(Region, arms))))
    types = fill_block(op, arms[0], then, tir.YieldOp, "an arm")
    fill_block(op, arms[1], otherwise, tir.YieldOp, "an arm")
    return define_results(op, types)[0]


def require(cond: Condition, message: str, *values: Index) -> None:
    """Emits a check of some extents that raises `ValueError`, or refuses an op that fails it."""
    verify_that(cond is not False, message, *values)
    check(cond, "ValueError", message, *values)


def written_extents(type: Attribute, dynamic: Sequence[SSAValue]) -> list[Index]:
    """Returns the extents of a type, given a value for each that is dynamic."""
    shape, values = shape_of(type), iter(exprs(dynamic))
    wanted = shape.count(None)
    verify_that(wanted == len(dynamic), "{} needs {} extents, got {}", type, wanted, len(dynamic))
    return [next(values) if n is None else n for n in shape]


def fit_extents(extents: Sequence[Index], type: Attribute) -> list[Index]:
    """Checks that `type` can have these extents, and returns them, static just where it is."""
    shape, fitted = shape_of(type), list[Index]()
    verify_that(len(shape) == len(extents), "{} must have the rank {}", type, len(extents))
    for axis, (static, n) in enumerate(zip(shape, extents, strict=True)):
        if static is not None and (agrees := n == static) is not True:
            require(agrees, f"{type} cannot have {{}} elements on axis {axis}", n)
        fitted.append(as_expr(n) if static is None else static)
    return fitted


def reshaped(tensor: Expr, extents: Sequence[Index], type: Attribute) -> Expr:
    """Emits a tensor as one of `type`, under extents that are known to hold as many elements."""
    verify_same_elements(tensor.type, type)
    return checked(reshape(tensor, fit_extents(extents, type)))


def cast_to(tensor: Expr, type: Attribute) -> Expr:
    """Emits a tensor as one of a type in which other extents are static."""
    return tensor if tensor.type == type else reshaped(tensor, extents_of(tensor), type)


def extents_of_array(array: Expr) -> list[Index]:
    """Returns the extents of a tensor or a memref. A scalar has none."""
    return buffers.extents(array.value) if isinstance(array.type, MemRefType) else extents_of(array)


def as_tensor(array: Expr) -> Expr:
    """Returns a tensor as it is, or emits what a memref holds now."""
    if not isinstance(type := array.type, MemRefType):
        return array
    return build_op(tir.ToTensorOp, TensorType(element_type(type), type.shape), array)


def copy_into(buffer: Expr, tensor: Expr) -> None:
    """Emits stores of a tensor's elements to a memref that is known to have the same extents."""
    each_index(extents_of(tensor), lambda at: store(read(tensor, at), buffer, *at))


def check_extent(extent: Index, wanted: Index, axis: int, what: str) -> None:
    """Emits a check that an axis of `what`, such as "operand 1", has the extent `wanted`."""
    if (agrees := equal(extent, wanted)) is not True:
        message = f"axis {axis} of {what} has the extent {{}}, but must have {{}}"
        require(agrees, message, extent, wanted)


def check_extents(array: Expr, wanted: Sequence[Index], what: str) -> None:
    """Emits checks that an array has these extents, and refuses it if it never can."""
    extents = extents_of_array(array)
    verify_that(len(extents) == len(wanted), "{} must have the rank {}", what, len(wanted))
    for axis, (m, n) in enumerate(zip(extents, wanted, strict=True)):
        check_extent(m, n, axis, what)
