"""Converts `memref.atomic_rmw` to LLVM's instruction for ints, or to a compare-and-swap loop.

    atomic_rmw addf x, m[i]   =>   do: old = seen;  seen = compare_exchange(m[i], old, old + x)
                                   while seen and old differ in their bits

The loop is written in tir's ops, so it rounds and treats NaN just as they do.
"""

import operator
from collections.abc import Callable

from xdsl.dialects import llvm
from xdsl.dialects.builtin import IntegerAttr, IntegerType, i1, i64
from xdsl.ir import Operation, SSAValue
from xdsl.irdl import IRDLOperation, irdl_op_definition, operand_def, result_def, var_operand_def

from ...dialects.builder import exprs, load, while_loop
from ...dialects.expr import Expr, build_op, maximum, minimum
from ...dialects.types import scalar_of
from ...dialects.upstream.llvm import (
    ACQUIRE,
    ACQUIRE_RELEASE,
    ATOMIC_UPDATES,
    AtomicRMWOp,
    CmpXchgOp,
)
from ...passes.prepare.raise_to_tir import ignoring_nan
from ...passes.utils.building import before, replace
from ...passes.utils.marks import BY_HARDWARE
from .context import FunctionContext
from .memory import address_in
from .table import converts

_INSTRUCTIONS = {
    "addf": "fadd",
    "addi": "add",
    "andi": "and",
    "assign": "xchg",
    "maxs": "max",
    "maxu": "umax",
    "mins": "min",
    "minu": "umin",
    "ori": "or",
    "xori": "xor",
}

_Update = Callable[[Expr, Expr], Expr]


_FORMULAS: dict[str, _Update] = {
    "addf": operator.add,
    "maximumf": maximum,
    "maxnumf": ignoring_nan(maximum),
    "minimumf": minimum,
    "minnumf": ignoring_nan(minimum),
    "mulf": operator.mul,
    "muli": operator.mul,
}


@irdl_op_definition
class _CompareExchangeOp(IRDLOperation):
    """Stores `new` if the element has the bits of `expected`, and returns what was there."""

    name = "tir.compare_exchange"
    expected = operand_def()
    new = operand_def()
    buffer = operand_def()
    indices = var_operand_def()
    seen = result_def()


def kind_of_atomic(op: Operation) -> str:
    """Returns the kind of a `memref.atomic_rmw`, such as "addf"."""
    from ...dialects.upstream.memref import atomic_kind  # That module is slow to import.

    return atomic_kind(op)


def _bits(x: Expr) -> Expr:
    return x.reinterpret(IntegerType(x.scalar.bits))


def expand_atomic(op: Operation) -> None:
    """Replaces an atomic update by a compare-and-swap loop, unless one instruction can do it."""
    update = _FORMULAS.get(kind_of_atomic(op))
    if update is None or BY_HARDWARE in op.attributes:
        return
    x, buffer, *position = exprs(op.operands)

    def attempt(old: Expr) -> list[Expr]:
        seen = build_op(_CompareExchangeOp, x.type, old, update(old, x), buffer, *position)
        return [_bits(seen) != _bits(old), seen]

    with before(op):
        first = load(buffer.value, *position)
        replace(op, while_loop([first], [x.type], attempt, lambda seen: [seen]))


def _as_int(cx: FunctionContext, value: SSAValue) -> SSAValue:
    return cx.code.bitcast(cx[value], IntegerType(scalar_of(value.type).bits))


@converts("memref.atomic_rmw")
def _read_modify_write(cx: FunctionContext, op: Operation) -> SSAValue:
    value, buffer, *position = op.operands
    address = address_in(cx, buffer, cx.flat(position), inbounds=True)
    x = cx[value] if BY_HARDWARE in op.attributes else _as_int(cx, value)
    update = IntegerAttr(ATOMIC_UPDATES.index(_INSTRUCTIONS[kind_of_atomic(op)]), i64)
    old = cx.code.make(AtomicRMWOp, x.type, address, x, bin_op=update, ordering=ACQUIRE_RELEASE)
    return cx.code.bitcast(old, cx[value].type)


@converts(_CompareExchangeOp)
def _compare_exchange(cx: FunctionContext, op: _CompareExchangeOp) -> SSAValue:
    address = address_in(cx, op.buffer, cx.flat(op.indices), inbounds=True)
    expected, new = _as_int(cx, op.expected), _as_int(cx, op.new)
    type = llvm.LLVMStructType.from_type_list([new.type, i1])
    orderings = {"success_ordering": ACQUIRE_RELEASE, "failure_ordering": ACQUIRE}
    outcome = cx.code.make(CmpXchgOp, type, address, expected, new, **orderings)
    return cx.code.bitcast(cx.code.member(outcome, 0), cx[op.new].type)
