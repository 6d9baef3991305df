"""Lowers `vector.mask`, by handing its mask to the lowering of the op that it holds."""

from collections.abc import Callable
from typing import Any, TypeVar

from xdsl.dialects.builtin import i1
from xdsl.ir import SSAValue

from .....dialects.builder import exprs
from .....dialects.diagnostics import verify_that
from .....dialects.expr import Expr, build_op, relocating
from .....dialects.upstream.arith import SelectOp
from .....dialects.upstream.vector_shapes import Shape, verify_vector
from ..table import any_type, lowers
from .layout import can_lower, layout, lowers_vector

Maskable = Callable[[Any, SSAValue | None], Any]
"""A lowering that also takes the mask around its op, if there is one."""

M = TypeVar("M", bound=Maskable)

_MASKABLE: dict[str, Maskable] = {}


def lowers_maskable(name: str) -> Callable[[M], M]:
    """Registers a lowering for an op of `vector`, both alone and inside a `vector.mask`."""

    def register(lowering: M) -> M:
        _MASKABLE[f"vector.{name}"] = lowering
        lowers_vector(name)(lambda op: lowering(op, None))
        return lowering

    return register


def verify_mask(mask: SSAValue | None, shape: Shape) -> None:
    """Checks the shape of a mask, if there is one."""
    if mask is not None:
        verify_vector("the mask", mask, shape, i1)


@lowers("vector.mask", on=any_type, outer_first=True)
def _mask(op: Any) -> Any:
    *inside, last = op.body.block.ops
    if not all(map(can_lower, (op, *inside))):
        return NotImplemented
    results = exprs(last.operands)
    for masked in inside:
        verify_that(masked.name in _MASKABLE, "{} cannot be masked", masked.name)
        with relocating(masked.location):
            outcome = _MASKABLE[masked.name](masked, op.mask)
        results = [outcome] if isinstance(outcome, Expr) else outcome
    if op.passthru is None:
        return results
    (result,) = results
    verify_mask(op.mask, layout(result.type).shape)
    return build_op(SelectOp, result.type, Expr(op.mask), result, Expr(op.passthru))
