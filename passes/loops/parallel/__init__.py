"""Grants a kernel's `T.parallel` and `T.vectorized` as far as the result stays the serial loop's.

    for i {tir.requested = "parallel"}: y[i] = x[i]     =>   for parallel i: y[i] = x[i]
    for i {tir.requested = "parallel"}: s += x[i]       =>   for parallel c: part[c] = ...
    for i {tir.requested = "parallel"}: x[i] += x[i−1]  =>   for i: x[i] += x[i − 1]

Where that depends on what is known only at run time, such as whether two arrays overlap, a test
before the loop chooses between the granted loop and a copy that runs in order. Only the order of a
float sum under `"parallel"` may change. In a requested loop, arithmetic on `index` must not wrap.
"""

import functools
import operator
from dataclasses import dataclass

from xdsl.dialects import scf
from xdsl.dialects.builtin import ModuleOp, StringAttr
from xdsl.ir import Operation

from ....dialects import tir
from ....dialects.expr import Expr
from ....dialects.limits import MAX_NESTING
from ....dialects.tir.launch import launch_around, thread_tag
from ...analysis.nests import axes_of, must_be_pure
from ...analysis.signatures import functions
from ...analysis.structure import blocks_of
from ...cleanup.dead_values import remove_dead_values
from ...cleanup.hoisting import simplify_function
from ...utils.base_pass import Pass
from ...utils.building import before, branch, exprs, place
from ...utils.conditions import emit_condition
from ...utils.marks import OVERLAPPING, REQUESTED, mark_cold
from .chunks import count_chunks, run_in_chunks
from .footprint import Footprint, InOrder, Program
from .moving import surround
from .overlap import are_disjoint, has_distinct_elements
from .plans import Plan, make_plan
from .scatters import watch_scatters
from .segments import is_sorted
from .tags import settle_tags

_MAX_DEPTH = MAX_NESTING // 2
"""Of a loop that is granted, which nests it deeper."""


@dataclass(frozen=True)
class GrantRequests(Pass):
    """Runs requested loops on threads or lanes, as far as that changes no result."""

    name = "grant-requests"

    sanitize: bool = False
    """Whether to check stores through indices that are read from data."""

    on_gpu: bool = False
    """Whether the arrays of a launch are taken to be either disjoint or the very same."""

    def run(self, module: ModuleOp) -> None:
        program = Program(module)
        for function in functions(module).values():
            has_requests = any(map(_request_of, function.walk()))
            if has_requests and OVERLAPPING not in function.attributes:
                _settle_tags_in(function)
                granter = _Granter(self, program, function)
                granter.grant_inside(function, depth=0, is_nested=False)
                simplify_function(function)
        for inner in module.walk():
            if not thread_tag(inner):
                inner.attributes.pop(REQUESTED, None)


def _request_of(op: Operation) -> str | None:
    request = op.attributes.get(REQUESTED)
    if not isinstance(request, StringAttr) or request.data not in ("parallel", "vectorized"):
        return None
    is_ordinary = isinstance(op, tir.ForOp | scf.ForOp) and axes_of(op) and not thread_tag(op)
    return request.data if is_ordinary else None


def _settle_tags_in(function: Operation) -> None:
    loops = [op for op in function.walk() if _request_of(op) == "parallel"]
    settled = [settle_tags(op) for op in loops if isinstance(op, scf.ForOp) and _may_copy(op)]
    if any(settled):
        simplify_function(function)
        remove_dead_values(function)


def _may_copy(loop: Operation) -> bool:
    """Whether it neither is in a launch nor holds one."""
    return not any(launch_around(loop)) and not any(map(thread_tag, loop.walk()))


@dataclass(frozen=True)
class _Granter:
    options: GrantRequests
    program: Program
    function: Operation

    def grant_inside(self, op: Operation, depth: int, is_nested: bool) -> None:
        """Outer loops go first. One that `is_nested` in a parallel loop gains no threads."""
        for inner in [x for block in blocks_of(op) for x in block.ops if x.regions]:
            if depth >= _MAX_DEPTH:
                return
            if (request := _request_of(inner)) is None:
                self.grant_inside(inner, depth + 1, is_nested)
            else:
                del inner.attributes[REQUESTED]
                if not self._grant(inner, request, depth, is_nested, may_assume=True):
                    self.grant_inside(inner, depth + 1, is_nested)

    def _plan(
        self, loop: Operation, request: str, is_nested: bool, may_assume: bool
    ) -> Plan | None:
        in_a_launch = any(launch_around(loop)) or self.function in self.program.called_by_threads
        may_overlap_partly = not (in_a_launch and self.options.on_gpu)
        try:
            plan = make_plan(Footprint(loop, self.program), may_assume, may_overlap_partly)
        except InOrder:
            return None
        if in_a_launch and self.options.sanitize:
            return None
        if in_a_launch or (is_nested and request == "parallel"):
            return plan if plan.is_independent and not plan.needs_tests else None
        may_change = request == "parallel" and not must_be_pure(loop)
        return plan if plan.is_independent or may_change else None

    def _grant(
        self, loop: Operation, request: str, depth: int, is_nested: bool, may_assume: bool
    ) -> bool:
        """Returns whether the loop may now run otherwise than in order."""
        if (plan := self._plan(loop, request, is_nested, may_assume)) is None:
            return False
        with before(loop):
            chunks = None if plan.is_independent else count_chunks(plan)
            test = _emit_test(plan, chunks) if plan.needs_tests else None
        if test is not None:
            fallback = _add_fallback(loop, test)
            # Iterations that do meet may still only accumulate.
            may_retry = may_assume and plan.condition is not True
            is_granted = may_retry and self._grant(fallback, request, depth + 1, is_nested, False)
            # The copy seldom runs, unless it is for arrays that are too large for partial results.
            if not is_granted and not plan.accumulated:
                mark_cold(fallback)
        if self.options.sanitize and plan.scattered:
            watch_scatters(loop, plan.scattered, self.program)
        elif chunks is None:
            loop.properties["kind"] = StringAttr(request)
            self.grant_inside(loop, depth + 2, is_nested or request == "parallel")
        else:
            run_in_chunks(plan, chunks)
        return True


def _emit_test(plan: Plan, chunks: Expr | None) -> Expr:
    tests = [are_disjoint(a, b) for a, b in plan.disjoint]
    tests += map(has_distinct_elements, plan.distinct)
    tests += map(is_sorted, dict.fromkeys(plan.sorted))
    if plan.condition is not True:
        tests.append(emit_condition(plan.condition))
    if chunks is not None and plan.accumulated:
        tests += [chunks > 1, *(x for target in plan.accumulated for x in target.requirements())]
    return functools.reduce(operator.and_, tests)


def _add_fallback(loop: Operation, cond: Expr) -> Operation:
    """Runs the loop if `cond` holds, and otherwise the copy of it that this returns."""
    copy = loop.clone()
    arms = (lambda: exprs(place(loop))), (lambda: exprs(place(copy)))
    surround(loop, lambda: branch(cond, loop.result_types, *arms))
    return copy
