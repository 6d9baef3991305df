"""Lets loops, branches and calls use directly a buffer that they only ever pass on.

    r = for i (t = b): t[i] = 0;  yield t   =>   for i: b[i] = 0        and b stands for r

That is what a tensor becomes if it is updated in place. The loop passes then see which buffer each
access is to.
"""

from collections import defaultdict
from collections.abc import Sequence

from xdsl.dialects.builtin import ModuleOp
from xdsl.dialects.func import CallOp, FuncOp
from xdsl.ir import BlockArgument, SSAValue

from ....dialects.types import is_buffer
from ....dialects.upstream.shortcuts import walk
from ...analysis.flow import FunctionResult, Variable, flows_of, received_results
from ...analysis.lifetimes import home_of
from ...analysis.signatures import functions

_MAX_CALL_LEVELS = 4
"""The longest chain of calls through which a buffer is followed."""


def forward_buffers(module: ModuleOp) -> list[FuncOp]:
    """Replaces each join that only one buffer reaches by it, and returns the changed functions."""
    defined, returned, changed = functions(module), dict[FunctionResult, int](), set[FuncOp]()
    for _ in range(_MAX_CALL_LEVELS):
        known = len(returned)
        changed.update(f for f in defined.values() if _forward_in(f, defined, returned))
        if len(returned) == known:
            break
    return [function for function in defined.values() if function in changed]


def _forward_in(
    function: FuncOp, defined: dict[str, FuncOp], returned: dict[FunctionResult, int]
) -> bool:
    """Forwards in one function, and returns whether it changed.

    `returned` has, for some results of functions, the parameter that each always is.
    """
    changed = False
    targets: dict[Variable, list[Variable]] = defaultdict(list)
    for op in walk(function):
        if isinstance(op, CallOp):
            for result, value in received_results(op, defined):
                if result in returned:
                    targets[op.operands[returned[result]]].append(value)
        elif any(is_buffer(x.type) for x in op.operands):
            for flow in flows_of(op):
                if is_buffer(flow.source.type):
                    targets[flow.source] += flow.targets
    for join, origins in _origins(targets).items():
        if len(origins) != 1 or not isinstance(origin := origins[0], SSAValue):
            continue
        if isinstance(join, FunctionResult):
            if isinstance(origin, BlockArgument) and origin.block is function.body.first_block:
                returned[join] = origin.index
        elif _is_visible(origin, join):
            join.name_hint, changed = None, True
            join.replace_all_uses_with(origin)
    return changed


def _origins(targets: dict[Variable, list[Variable]]) -> dict[Variable, Sequence[Variable]]:
    """Returns, for each join, the first two values other than joins that may reach it."""
    found: dict[Variable, list[Variable]] = {x: [] for joins in targets.values() for x in joins}
    for origin in [x for x in targets if x not in found]:
        pending = list(targets[origin])
        while pending:
            origins = found[join := pending.pop()]
            if len(origins) < 2 and origin not in origins:
                origins.append(origin)
                pending += targets.get(join, ())
    return {**found}


def _is_visible(value: SSAValue, at: SSAValue) -> bool:
    region = home_of(value).parent
    return region is not None and region.is_ancestor(home_of(at))
