"""Converts structured loops, reductions and branches to basic blocks."""

from collections.abc import Sequence

from xdsl.dialects import llvm, scf
from xdsl.dialects.builtin import IntegerAttr, i64
from xdsl.dialects.utils import FastMathFlag
from xdsl.ir import Block, Operation, SSAValue

from ...dialects import tir
from ...dialects.scalars import Number, Scalar
from ...dialects.tir.constant import constant_int
from ...dialects.types import element_type, lanes_of, number, scalar_of
from ...passes.utils.marks import UNROLL, unrolling_of
from ...passes.utils.vectors import reduced_vector
from .code import Code
from .context import FunctionContext, flatten
from .failures import fail_unless
from .messages import Shown
from .table import converts
from .types import register_type
from .values import instruction_for

_ANY_ORDER = llvm.FastMathAttr([FastMathFlag.REASSOC])


def _unrolling(loop: Operation) -> int | None:
    count = unrolling_of(loop).get(UNROLL)
    return number(count) if isinstance(count, IntegerAttr) else None


def convert_range(cx: FunctionContext, loop: tir.ForOp, begin: SSAValue, end: SSAValue) -> None:
    """Writes a serial loop that runs the body of `loop` from `begin` up to `end`."""
    body = loop.body.block

    def run(i: SSAValue, carried: Sequence[SSAValue]) -> Sequence[SSAValue]:
        return cx.convert_block(body, [i])

    cx.fuel.count(body.args[0], begin, end, [], run, unroll=_unrolling(loop))


def _combine(code: Code, kind: str, scalar: Scalar, a: SSAValue, b: SSAValue) -> SSAValue:
    op = {"sum": tir.AddOp, "max": tir.MaxOp, "min": tir.MinOp}[kind]
    return instruction_for(op, scalar)(code, a, b)


def _reduce_lanes(code: Code, kind: str, scalar: Scalar, x: SSAValue) -> SSAValue:
    """Reduces the lanes of a vector to a scalar. Floats are combined pairwise, in a tree.

    LLVM may not reorder that, so the sum is the same whichever of its passes run.
    """
    if not scalar.is_float:
        sign = "s" if scalar.is_signed else "u"
        name = "add" if kind == "sum" else sign + kind
        return code.intrinsic(f"llvm.vector.reduce.{name}", element_type(x.type), x)
    while (lanes := lanes_of(x.type) or 1) > 2:
        halves = (code.shuffle(x, x, range(k, k + lanes // 2)) for k in (0, lanes // 2))
        x = _combine(code, kind, scalar, *halves)
    first = code.lane(x, 0)
    x = _combine(code, kind, scalar, first, code.lane(x, 1)) if lanes == 2 else first
    # A sum starts from +0, so it is never −0.
    return _combine(code, kind, scalar, x, code.constant(0, x.type)) if kind == "sum" else x


@converts(tir.ReduceOp)
def _reduce(cx: FunctionContext, op: tir.ReduceOp) -> SSAValue:
    kind, scalar, ranges = op.kind.data, scalar_of(op.result.type), list(op.ranges())
    if (vector := reduced_vector(op)) is not None:
        return _reduce_lanes(cx.code, kind, scalar, cx[vector])

    def accumulate(indices: Sequence[SSAValue], total: SSAValue) -> SSAValue:
        if len(indices) == len(ranges):
            (term,) = cx.convert_block(op.body.block, indices)
            if kind == "sum" and scalar.is_float:
                return cx.code.binary(llvm.FAddOp, total, term, fastmathFlags=_ANY_ORDER)
            return _combine(cx.code, kind, scalar, total, term)
        counter, begin, end = ranges[len(indices)]

        def body(i: SSAValue, carried: Sequence[SSAValue]) -> list[SSAValue]:
            return [accumulate([*indices, i], *carried)]

        return cx.fuel.count(counter, cx[begin], cx[end], [total], body, unroll=_unrolling(op))[0]

    identity: Number = {"sum": 0, "max": scalar.lowest, "min": scalar.highest}[kind]
    return accumulate([], cx.code.constant(identity, register_type(op.result.type)))


@converts(tir.IfThenElseOp, scf.IfOp)
def _if(cx: FunctionContext, op: Operation) -> Sequence[SSAValue]:
    code, arms, after = cx.code, (Block(), Block()), Block(arg_types=flatten(op.result_types))
    code.branch(cx[op.operands[0]], *arms)
    for arm, region in zip(arms, op.regions, strict=True):
        code.start(arm)
        code.jump(after, *(cx.convert_block(region.block) if region.blocks else ()))
    return code.start(after)


@converts(scf.ExecuteRegionOp)
def _execute_region(cx: FunctionContext, op: scf.ExecuteRegionOp) -> Sequence[SSAValue]:
    return cx.convert_region(op.region, (), op.result_types)


@converts(scf.ForOp)
def _stepped_for(cx: FunctionContext, op: scf.ForOp) -> Sequence[SSAValue]:
    code, initial = cx.code, cx.flat(op.iter_args)
    counter, (begin, end, step) = op.body.block.args[0], cx.flat(op.operands[:3])

    def run(i: SSAValue, carried: Sequence[SSAValue]) -> Sequence[SSAValue]:
        return cx.convert_block(op.body.block, [i, *carried])

    if constant_int(op.operands[2]) == 1:
        return cx.fuel.count(counter, begin, end, initial, run, unroll=_unrolling(op))
    if (constant_int(op.operands[2]) or 0) <= 0:
        positive = code.icmp("sgt", step, 0)
        given = Shown(code.resize(step, i64, signed=True))
        fail_unless(
            cx, op, positive, "ValueError", "the step of a loop must be positive, got ", given
        )
    # The loop counts its iterations, since stepping past the end could overflow.
    from_zero = constant_int(op.lb) == 0
    last = code.binary(llvm.SubOp, end if from_zero else code.binary(llvm.SubOp, end, begin), 1)
    count = code.binary(llvm.AddOp, code.binary(llvm.UDivOp, last, step), 1)
    count = code.select(code.icmp("slt", begin, end), count, 0)

    def body(iteration: SSAValue, carried: Sequence[SSAValue]) -> Sequence[SSAValue]:
        offset = code.binary(llvm.MulOp, iteration, step)
        return run(offset if from_zero else code.binary(llvm.AddOp, begin, offset), carried)

    zero = code.constant(0, count.type)
    return cx.fuel.count(counter, zero, count, initial, body, signed=False, unroll=_unrolling(op))


@converts(scf.WhileOp)
def _while(cx: FunctionContext, op: scf.WhileOp) -> Sequence[SSAValue]:
    code, header = cx.code, Block(arg_types=flatten(op.operand_types))
    code.jump(header, *cx.flat(op.operands))
    cond, *passed = cx.convert_block(op.before_region.block, code.start(header))
    with code.when(cond):
        code.jump(header, *cx.convert_block(op.after_region.block, passed))
    return passed
