"""Removes the wraps of int32 arithmetic where no overflow can happen.

    for i in 0..n: y[i] = x[min(wrap(i + 1), n − 1)]   =>   if n < 2³¹:  the loop without the wrap
                                                            else:        the loop as it was

The importer computes on counters and sizes as on indices, and wraps each result whose high bits
matter. A wrap hides from the loop passes that an index or a guard is linear. So a wrap that the
range analysis proves redundant is erased. If it is redundant only for small enough sizes, the loop
nest is versioned on those sizes, and the wrap is erased from the version for small ones.
"""

from collections import defaultdict
from collections.abc import Collection

from xdsl.dialects.builtin import i32
from xdsl.ir import Operation, SSAValue

from ...dialects import tir
from ...dialects.builder import branch, exprs
from ...dialects.expr import Expr
from ...dialects.tir.launch import thread_tag
from ...dialects.types import index
from ...passes.analysis.ranges import Condition, Ranges, all_of
from ...passes.utils.building import before, owner_of, place, replace
from ...passes.utils.conditions import emit_condition
from ...passes.utils.marks import UNROLL, mark, mark_cold

_LIMIT = 2**31

_MAX_FACTOR = 2**20
"""A value with a larger factor, such as a hash, is meant to wrap, and gets no second version."""


def wrap(x: Expr) -> Expr:
    """Emits the index that x becomes when it wraps as an int32."""
    return x.cast(i32).cast(index)


def remove_redundant_wraps(function: Operation, wraps: Collection[SSAValue]) -> None:
    """Erases those of `wraps`, the results of `wrap`, that cannot change their operand."""
    if not wraps:
        return
    ranges, redundant = Ranges(), list[Operation]()
    conditional: dict[Operation, dict[Operation, Condition]] = defaultdict(dict)
    for op in ranges.walk(function):
        if not (isinstance(op, tir.CastOp) and op.result in wraps):
            continue
        exact = ranges[_unwrapped(op)]
        # Both of these are at least zero if the exact value fits an int32.
        goals = exact + _LIMIT, -exact + (_LIMIT - 1)
        factors = (abs(factor) for atoms, factor in exact.terms.items() if atoms)
        if ranges.proves(*goals):
            redundant.append(op)
        elif ranges.loops and max(factors, default=0) <= _MAX_FACTOR:
            nest = ranges.loops[0]
            if condition := ranges.condition(goals, before=nest):
                conditional[nest.op][op] = condition
    # Every condition comes first, since one may use a value that is about to be replaced.
    are_small: dict[Operation, Expr] = {}
    for nest, conditions in conditional.items():
        with before(nest):
            are_small[nest] = emit_condition(all_of(conditions.values()))
    for op in redundant:
        _erase(op)
    for nest, conditions in conditional.items():
        _add_wrapping_version(nest, are_small[nest])
        for op in conditions:
            _erase(op)


def _unwrapped(wrap: Operation) -> SSAValue:
    return owner_of(Expr(wrap.operands[0])).operands[0]


def _erase(wrap: Operation) -> None:
    narrowing = owner_of(Expr(wrap.operands[0]))
    replace(wrap, [Expr(_unwrapped(wrap))])
    narrowing.detach()
    narrowing.erase()


def _add_wrapping_version(nest: Operation, are_small: Expr) -> None:
    """Runs `nest` if the sizes are small, and otherwise a copy of it as it stands now."""
    copy = nest.clone()
    if thread_tag(copy):  # Its own loops must still unroll, to keep its tiles in registers.
        mark(copy, UNROLL)
    else:
        mark_cold(copy)
    uses = [list(result.uses) for result in nest.results]

    def original() -> list[Expr]:
        nest.detach()
        return exprs(place(nest))

    with before(nest):
        results = branch(are_small, original, lambda: exprs(place(copy)))
    for result, its_uses in zip(results, uses, strict=True):
        for use in its_uses:
            use.operation.operands[use.index] = result.value
