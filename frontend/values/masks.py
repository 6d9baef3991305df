"""Drops the overflow checks of ints of which only the low bits are used.

    h = (h * 31 + c) & 0xFFFFFFFF

The low 64 bits of a sum or a product depend only on those of its operands. So where every use of a
result ends in a mask, wrapping gives Python's answer, however large the result would be in Python.
This is a demanded-bits analysis with two states: all of a value's bits, or only its low 64.
"""

from xdsl.dialects import scf
from xdsl.dialects.builtin import StringAttr, UnitAttr
from xdsl.ir import Block, Operation, SSAValue, Use
from xdsl.rewriter import Rewriter

from ...dialects import tir
from ...dialects.expr import Expr, emit
from ...dialects.tir.base import ValueOp
from ...dialects.tir.constant import constant_int
from ...dialects.types import index, ui64
from ...passes.utils.building import owner_of

_GUARDS_NEXT = "tir.guards_next"
"""Marks an assertion that checks only that the op after it does not wrap."""

_PICKS_STORAGE = "tir.picks_storage"
"""Marks a comparison that only chooses between two versions of an op with the same low bits."""

_KEEP_LOW_BITS = (
    *(tir.AddOp, tir.SubOp, tir.MulOp, tir.ShiftLeftOp, tir.CastOp, tir.ConstantOp),
    *(tir.BitwiseAndOp, tir.BitwiseOrOp, tir.BitwiseXorOp, tir.BitwiseNotOp, tir.SelectOp),
)
"""The ops whose results' low bits depend only on their operands' low bits."""


def require_unless_masked(cond: Expr, message: str, *values: Expr) -> None:
    """Emits the check that the very next op does not overflow."""
    emit(
        tir.AssertOp.create(
            operands=[x.value for x in (cond, *values)],
            properties={"kind": StringAttr("OverflowError"), "message": StringAttr(message)},
            attributes={_GUARDS_NEXT: UnitAttr()},
        )
    )


def needs_a_sign(x: Expr) -> Expr:
    """Emits the test whether `x` is negative, so that an op on it must be done in signed ints."""
    is_negative = x < 0
    owner_of(is_negative).attributes[_PICKS_STORAGE] = UnitAttr()
    return is_negative


def drop_masked_checks(body: Block) -> None:
    """Erases the checks that masks make needless, in a block whose values have all their uses.

    It goes backwards, so that it sees each use before its definition.
    """
    masked: set[Operation] = set()
    for op in reversed(list(body.walk())):
        if _GUARDS_NEXT in op.attributes:
            if op.next_op in masked:
                _erase_with_its_test(op)
        elif _PICKS_STORAGE in op.attributes or (
            isinstance(op, _KEEP_LOW_BITS) and _is_masked(op.results[0], masked)
        ):
            masked.add(op)


def finalise_checks(root: Block | Operation) -> set[Operation]:
    """Removes this module's marks, so that the remaining checks stay wherever they are moved.

    It returns the ops that those checks guard.
    """
    checked: set[Operation] = set()
    for op in root.walk():
        op.attributes.pop(_PICKS_STORAGE, None)
        if op.attributes.pop(_GUARDS_NEXT, None) is not None and op.next_op is not None:
            checked.add(op.next_op)
    return checked


def _is_masked(x: SSAValue, masked: set[Operation]) -> bool:
    """Returns whether only the low bits of `x` are used. `masked` holds the later ops like that."""
    is_used = x.type in (index, ui64) and x.first_use is not None
    return is_used and all(_needs_only_low_bits(use, masked) for use in x.uses)


def _needs_only_low_bits(use: Use, masked: set[Operation]) -> bool:
    user, position = use.operation, use.index
    if isinstance(user, tir.BitwiseAndOp):
        mask = constant_int(user.operands[1 - position])
        return user in masked or (mask is not None and mask >= 0)
    if isinstance(user, tir.FloorModOp):
        divisor = constant_int(user.b) or 0
        return position == 0 and divisor > 0 and divisor.bit_count() == 1
    if isinstance(user, tir.YieldOp | scf.YieldOp):
        branch = user.parent_op()
        if not isinstance(branch, tir.IfThenElseOp | scf.IfOp):
            return False
        return _is_masked(branch.results[position], masked)
    is_a_count = isinstance(user, tir.ShiftLeftOp) and position == 1
    return user in masked and not is_a_count


def _erase_with_its_test(check: Operation) -> None:
    """Erases an assertion, and the ops that only computed its condition."""
    pending = [check.operands[0]]
    Rewriter.erase_op(check)
    while pending:
        op = pending.pop().owner
        if isinstance(op, ValueOp) and op.parent is not None and op.results[0].first_use is None:
            pending += op.operands
            Rewriter.erase_op(op)
