"""Keeps LLVM's vectoriser away from the loops that it would miscompile.

    for i in 0..32:                 LLVM 22 takes both accesses for consecutive ones, and so stores
      j = (u8(i) & 3) + k           to x[k .. k + 31], where only x[k .. k + 3] is meant.
      x[j] = y[j - 16]

LLVM vectorises an index that may wrap by testing, before the loop, that it does not. But it takes
the test for one width (8 bits here) to imply the test for a narrower one (the 2 bits of the mask),
and drops that. So a loop must not offer it a recurrence that wraps at fewer than 32 bits.

Beside each op that may make one, the conversion writes an annotation. That is no instruction, but
LLVM's analysis of a loop's accesses gives up on it, in any kind of loop and after any inlining.
Our own vectoriser is not affected.
"""

from collections import defaultdict

from xdsl.dialects import cf, scf
from xdsl.dialects.builtin import ModuleOp, i32
from xdsl.dialects.func import CallOp, FuncOp
from xdsl.ir import Operation, SSAValue

from ...dialects import tir
from ...dialects.tir.base import ValueOp
from ...dialects.types import is_scalar, scalar_of
from ...dialects.upstream.shortcuts import walk
from ...passes.analysis.accesses import access_of
from ...passes.analysis.flow import flows_of
from ...passes.analysis.graphs import reachable
from ...passes.analysis.signatures import callers_of, functions
from ...passes.analysis.structure import blocks_of
from ...passes.utils.marks import ENTRY
from .code import Code

_MAY_MASK = (
    tir.BitwiseAndOp,
    tir.BitwiseOrOp,
    tir.BitwiseXorOp,
    tir.DivOp,
    tir.FloorDivOp,
    tir.FloorModOp,
    tir.ModOp,
    tir.ShiftRightOp,
    CallOp,
)
"""The ops in which LLVM may find a mask of the low bits, as it does in `x - x / 4 * 4`."""

_EXITS = (tir.AssertOp, scf.ConditionOp, cf.ConditionalBranchOp)
"""The ops that may leave a loop. LLVM derives its trip count under the same kind of test."""


def wrapping_index_ops(module: ModuleOp) -> set[Operation]:
    """Returns the ops that may narrow a counter on its way to an index or to a loop's exit."""
    defined, callers = functions(module), callers_of(module)
    entry_points = {name for name, function in defined.items() if ENTRY in function.attributes}
    return {
        op
        for name, function in defined.items()
        for op in _in_function(function, is_called=bool(callers[name] - entry_points))
    }


def _in_function(function: FuncOp, is_called: bool) -> list[Operation]:
    _, *ops = walk(function)
    # The first block is in no loop, unless the function is inlined into one.
    in_loops = ops if is_called else [x for x in ops if x.parent is not function.body.first_block]
    if not (candidates := list(filter(_may_narrow, in_loops))):
        return []
    # A parameter may be a caller's counter, and the argument of any other block a loop's own.
    blocks = [block for op in (function, *ops) for block in blocks_of(op)]
    counters = [x for block in blocks[0 if is_called else 1 :] for x in block.args]
    ends: list[SSAValue] = []
    forwards: dict[SSAValue, list[SSAValue]] = defaultdict(list)
    backwards: dict[SSAValue, list[SSAValue]] = defaultdict(list)
    for op in ops:
        if (access := access_of(op)) is not None:
            ends += access.indices
        elif isinstance(op, _EXITS):
            ends.append(op.operands[0])
        elif isinstance(op, CallOp):
            ends += op.operands
        for source, target in _int_links(op):
            forwards[source].append(target)
            backwards[target].append(source)
    on_the_way = reachable(counters, forwards) & reachable(ends, backwards)
    return [op for op in candidates if not on_the_way.isdisjoint(op.results)]


def _int_links(op: Operation) -> list[tuple[SSAValue, SSAValue]]:
    """Returns the pairs of ints or bools in which `op` computes the second from the first."""
    if isinstance(op, ValueOp | CallOp):
        pairs = [(x, result) for x in op.operands for result in op.results]
    else:
        pairs = [(flow.source, x) for flow in flows_of(op) for x in flow.targets]
    return [(a, b) for a, b in pairs if isinstance(b, SSAValue) and _bits(a) and _bits(b)]


def _bits(value: SSAValue) -> int:
    """Returns the width of a scalar int or bool, and 0 for any other value."""
    is_int = is_scalar(value.type) and not scalar_of(value.type).is_float
    return scalar_of(value.type).bits if is_int else 0


def _may_narrow(op: Operation) -> bool:
    if isinstance(op, tir.CastOp):
        return any(1 < _bits(x) < 32 for x in (op.x, op.result))
    return isinstance(op, _MAY_MASK) and any(_bits(x) > 1 for x in op.results)


def write_annotation(code: Code) -> None:
    """Writes a call that costs nothing, and past which LLVM does not analyse a loop."""
    null, line = code.null(), code.constant(0, i32)
    code.vetted_intrinsic("llvm.var.annotation", None, null, null, null, line, null)
