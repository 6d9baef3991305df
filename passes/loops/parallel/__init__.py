"""Parallelisation, with privatisation and reductions, of the loops that a kernel asks for.

`T.parallel` and `T.vectorized` are requests. Each is granted as far as the result stays that of
the serial loop.

    for i {tir.requested = "parallel"}: y[i] = x[i]     =>   for parallel i: y[i] = x[i]
    for i {tir.requested = "parallel"}: s += x[i]       =>   for parallel c: part[c] = ...
    for i {tir.requested = "parallel"}: x[i] += x[i−1]  =>   for i: x[i] += x[i − 1]

Where that depends on what is known only at run time, such as whether two arrays overlap, a test
before the loop chooses between the granted loop and a copy that runs in order. Only the order of a
float sum under `"parallel"` may change. In a requested loop, arithmetic on `index` must not wrap.
"""

# The modules of this package, in an order for reading. A loop is first analysed into a plan. If
# its iterations are independent it is just marked, and otherwise it is rewritten to run in chunks.
#
# | Step    | Module     | Its job                                                             |
# |---------|------------|---------------------------------------------------------------------|
# | Plan    | plans      | Decides how each buffer and variable is treated, and what is tested |
# |         | footprint  | Lists what an iteration reads and writes, through views and calls   |
# | Prove   | conflicts  | Tests whether two iterations can touch one element                  |
# |         | places     | Finds the coordinates of an access in its root buffer               |
# |         | iterations | Evaluates the ints of an iteration as polynomials                   |
# |         | algebra    | Makes the unknowns of those polynomials, and proves inequalities    |
# | Match   | chains     | Recognises reductions, in variables and in elements                 |
# |         | combiners  | Describes the operator of a reduction, and its identity             |
# |         | choices    | Recognises short circuits and conditional counters                  |
# |         | scratch    | Finds the buffers that can be privatised                            |
# |         | scatters   | Recognises stores through indices from data, and can check them     |
# | Test    | segments   | Finds arrays of offsets, and tests at run time that they are sorted |
# |         | overlap    | Tests at run time that buffers share no memory                      |
# | Rewrite | chunks     | Runs a loop as a parallel loop over chunks of iterations            |
# |         | variables  | Starts and combines each chunk's copy of the carried variables      |
# |         | shadows    | Adds a carried value that records what happened to another          |
# |         | elements   | Starts and combines each chunk's copy of an accumulated array       |
# |         | private    | Gives a chunk its own copy of a buffer                              |
# |         | sums       | Keeps long float sums accurate                                      |
# |         | moving     | Moves a loop into new code that surrounds it                        |
# | Prepare | tags       | Before planning, peels the iterations in which a type still changes |
# | Unasked | unasked    | Is the pass that finds the loops for threads with no request        |
# |         | workload   | Estimates whether such a loop has enough work for threads           |
# | Report  | reports    | Makes the remarks on what comes of each request                     |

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
from ...utils import remarks
from ...utils.base_pass import Pass
from ...utils.building import before
from ...utils.conditions import emit_condition
from ...utils.marks import OVERLAPPING, REQUESTED, mark_cold
from ...utils.versioning import add_version
from .chunks import count_chunks, run_in_chunks
from .footprint import Footprint, MustRunInOrder, Program
from .overlap import are_disjoint, has_distinct_elements
from .plans import Plan, make_plan
from .reports import IN_A_LAUNCH, Answers, fails_in_interior
from .scatters import watch_scatters
from .segments import is_sorted
from .tags import peel_until_tags_are_stable

_MAX_DEPTH = MAX_NESTING // 2
"""The deepest nesting at which a loop is granted, since granting nests it deeper still."""

_PARALLEL = StringAttr("parallel")

_AT_THE_ENDS = "at most in the first and last iterations of an outer loop"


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
        answers = {function: Answers(function) for function in module.ops}
        for function in functions(module).values():
            if remarks.are_wanted():
                answers[function].report_promises()
            has_requests = any(map(_request_of, function.walk()))
            if has_requests and OVERLAPPING not in function.attributes:
                _stabilize_tags_in(function)
                granter = _Granter(self, program, function, answers[function])
                granter.grant_inside(function, depth=0, is_nested=False)
                simplify_function(function)
        for function in module.ops:
            for op in function.walk():
                request = None if thread_tag(op) else op.attributes.pop(REQUESTED, None)
                if request == _PARALLEL and remarks.are_wanted():
                    answers[function].report_unplanned(op)


def _request_of(op: Operation) -> str | None:
    """Returns "parallel" or "vectorized" for an ordinary counted loop that requests it."""
    request = op.attributes.get(REQUESTED)
    if not isinstance(request, StringAttr) or request.data not in ("parallel", "vectorized"):
        return None
    is_ordinary = isinstance(op, tir.ForOp | scf.ForOp) and axes_of(op) and not thread_tag(op)
    return request.data if is_ordinary else None


def _stabilize_tags_in(function: Operation) -> None:
    """Peels each requested parallel loop of a function until its type tags are stable."""
    loops = [op for op in function.walk() if _request_of(op) == "parallel"]
    changed = False
    for loop in loops:
        if isinstance(loop, scf.ForOp) and _may_copy(loop):
            changed |= peel_until_tags_are_stable(loop)
    if changed:
        simplify_function(function)
        remove_dead_values(function)


def _may_copy(loop: Operation) -> bool:
    """Returns whether a loop neither is in a launch nor holds one."""
    return not any(launch_around(loop)) and not any(map(thread_tag, loop.walk()))


@dataclass(frozen=True)
class _Granter:
    """Grants the requests in one function."""

    options: GrantRequests
    program: Program
    function: Operation
    answers: Answers

    def grant_inside(self, op: Operation, depth: int, is_nested: bool) -> None:
        """Grants the requested loops inside `op`, outer ones first.

        `is_nested` means that a parallel loop is around them. They then gain no threads, so they
        are granted only if that needs no test and no rewriting.
        """
        for inner in [x for block in blocks_of(op) for x in block.ops if x.regions]:
            if depth >= _MAX_DEPTH:
                return
            if (request := _request_of(inner)) is None:
                self.grant_inside(inner, depth + 1, is_nested)
            else:
                del inner.attributes[REQUESTED]
                if not self._grant(inner, request, depth, is_nested, may_assume=True):
                    self.grant_inside(inner, depth + 1, is_nested)

    def _is_in_a_launch(self, loop: Operation) -> bool:
        return any(launch_around(loop)) or self.function in self.program.called_by_threads

    def _try_plan(
        self, loop: Operation, request: str, is_nested: bool, may_assume: bool
    ) -> Plan | MustRunInOrder:
        try:
            return self._plan(loop, request, is_nested, may_assume)
        except MustRunInOrder as refusal:
            return refusal

    def _plan(self, loop: Operation, request: str, is_nested: bool, may_assume: bool) -> Plan:
        """Returns the plan for a loop where it stands, or raises `MustRunInOrder`."""
        in_a_launch = self._is_in_a_launch(loop)
        may_overlap_partly = not (in_a_launch and self.options.on_gpu)
        plan = make_plan(Footprint(loop, self.program), may_assume, may_overlap_partly)
        if in_a_launch and self.options.sanitize:
            raise MustRunInOrder(IN_A_LAUNCH)
        if in_a_launch or (is_nested and request == "parallel"):
            if plan.needs_tests or not plan.is_independent:
                raise MustRunInOrder("it would need a test or a rewrite, and gain no threads")
        elif not plan.is_independent and request != "parallel":
            raise MustRunInOrder(f"its iterations all write {plan.name_shared()}")
        elif not plan.is_independent and must_be_pure(loop):
            raise MustRunInOrder("it needs partial results, where nothing may be stored")
        return plan

    def _report(self, loop: Operation, request: str, outcome: Plan | MustRunInOrder) -> None:
        """Says what comes of a request. If one for lanes is granted, the vectoriser says that."""
        if request != "parallel":
            if isinstance(outcome, MustRunInOrder):
                remarks.missed(loop, remarks.VECTORIZED, str(outcome), requested=True)
        elif self._is_in_a_launch(loop):
            self.answers.refuse(loop, IN_A_LAUNCH)
        else:
            self.answers.report(loop, outcome, self.options.sanitize)

    def _grant(
        self, loop: Operation, request: str, depth: int, is_nested: bool, may_assume: bool
    ) -> bool:
        """Plans and rewrites one loop, and returns whether its request was granted."""
        plan = self._try_plan(loop, request, is_nested, may_assume)
        is_reported = may_assume and remarks.are_wanted()
        if isinstance(plan, MustRunInOrder):
            if is_reported:
                self._report(loop, request, plan)
            return False
        with before(loop):
            chunks = None if plan.is_independent else count_chunks(plan)
            test = _emit_test(plan, chunks) if plan.needs_tests else None
        is_futile = False
        if is_reported:
            is_futile = test is not None and fails_in_interior(test.value, loop, self.function)
            usual = self._try_plan(loop, request, is_nested, False) if is_futile else plan
            self._report(loop, request, usual)
        if test is not None:
            fallback = add_version(loop, test)
            # Iterations that do meet may still only accumulate.
            is_granted = False
            if may_assume and plan.condition is not True:
                is_granted = self._grant(fallback, request, depth + 1, is_nested, may_assume=False)
            # The copy seldom runs, unless it is for arrays that are too large for partial results.
            if not is_granted and not plan.accumulated:
                mark_cold(fallback)
                remarks.guarded(loop, _AT_THE_ENDS if is_futile else plan.describe_guard)
        if self.options.sanitize and plan.scattered:
            watch_scatters(loop, plan.scattered, self.program)
        elif chunks is None:
            loop.properties["kind"] = StringAttr(request)
            self.grant_inside(loop, depth + 2, is_nested or request == "parallel")
        else:
            for inner in loop.walk() if remarks.are_wanted() else ():
                if inner.attributes.get(REQUESTED) == _PARALLEL:
                    self.answers.defer(inner)
            run_in_chunks(plan, chunks)
        return True


def _emit_test(plan: Plan, chunks: Expr | None) -> Expr:
    """Emits the run-time test of everything that the plan depends on."""
    tests = [are_disjoint(a, b) for a, b in plan.disjoint]
    tests += map(has_distinct_elements, plan.distinct)
    tests += map(is_sorted, dict.fromkeys(plan.sorted))
    if plan.condition is not True:
        tests.append(emit_condition(plan.condition))
    if chunks is not None and plan.accumulated:
        tests += [chunks > 1, *(x for target in plan.accumulated for x in target.requirements())]
    return functools.reduce(operator.and_, tests)
