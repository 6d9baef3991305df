"""Runs a loop as a parallel loop over chunks, each of which keeps its iterations in order.

    for i: s += x[i]      =>      for parallel c: part[c] = the sum over chunk c
                                  for c: s += part[c]

The chunks depend on the loop's bounds and the arrays' sizes alone, so a result is the same for any
number of threads.
"""

from collections.abc import Sequence
from contextlib import ExitStack

from xdsl.dialects import memref
from xdsl.dialects.builtin import f64
from xdsl.dialects.func import CallOp
from xdsl.ir import Block, Operation, SSAValue

from ...dialects.expr import Expr, maximum, minimum
from ..aliasing import root_of
from ..building import as_expr, exprs, for_each, load, loop, scratch, store, when
from ..hoisting import LOOPS, blocks_of
from ..loops.nests import axes_of, body_of, open_loops
from ..loops.promotion import promote
from ..ranges import emit_polynomial
from .chains import Chain
from .elements import PartialResults
from .moving import place_part, surround
from .plans import Plan
from .private import make_private
from .scratch import Box
from .sums import BLOCK, over_blocks, reassociate
from .variables import Variables

_MAX_CHUNKS = 256

_MAX_PARTIAL_ARRAYS, _MAX_PARTIAL_ELEMENTS = 64, 1 << 25
"""For the arrays that are accumulated into: of copies, and of the elements in all of them."""

_UNKNOWN_WORK, _MAX_WORK = 64, 1 << 24


def count_chunks(plan: Plan) -> Expr:
    """Emits their number. Partial arrays must cost less to merge than the loop does to run."""
    op = plan.loop
    trips = maximum(Expr(op.operands[1]) - Expr(op.operands[0]), 0)
    if not plan.accumulated:
        return minimum(trips, _MAX_CHUNKS)
    work = minimum(trips, _MAX_WORK) * _work(body_of(op), op)
    affordable = minimum(work // 2, _MAX_PARTIAL_ELEMENTS) // _partial_size(plan)
    return minimum(minimum(trips, _MAX_PARTIAL_ARRAYS), affordable)


def _partial_size(plan: Plan) -> Expr:
    return maximum(sum((target.size() for target in plan.accumulated), as_expr(0)), 1)


def _work(block: Block, outermost: Operation) -> Expr:
    """Emits a guess at how many innermost iterations one run of a block takes."""
    work = as_expr(1)
    for op in block.ops:
        trips = as_expr(_UNKNOWN_WORK if isinstance(op, (*LOOPS, CallOp)) else 1)
        for axis in axes_of(op)[:1]:
            if axis.is_fixed_in(outermost):
                trips = minimum(Expr(axis.end) - Expr(axis.begin), _MAX_WORK)
        if isinstance(op, CallOp):
            work = maximum(work, trips)
        for inner in blocks_of(op):
            work = maximum(work, minimum(trips * _work(inner, outermost), _MAX_WORK))
    return work


def run_in_chunks(plan: Plan, chunks: Expr) -> None:
    op, variables = plan.loop, Variables(plan.loop)
    chains = [*variables.chains, *_chains_of_elements(plan)]

    def run_all() -> list[Expr]:
        parts = [scratch(x.type, [chunks]) for x in variables.initial]
        arrays = [PartialResults(target, chunks) for target in plan.accumulated]
        with for_each(0, chunks, "parallel") as chunk:
            results = _run_chunk(plan, variables, arrays, chunk, chunks)
            for result, buffer in zip(results, parts, strict=True):
                store(result, buffer, [chunk])
        for array in arrays:
            array.merge()
        return _fold(variables, parts, chunks)

    surround(op, run_all)
    reassociate(op, chains, in_any_order=not (plan.scratch or plan.accumulated or plan.flags))


def _chains_of_elements(plan: Plan) -> list[Chain]:
    """An element that an inner loop sums into is kept in a variable, to be summed like one."""
    roots = [target.root for target in plan.accumulated if target.is_float_sum]

    def loads_in(op: Operation) -> list[Operation]:
        return [x for x in op.walk() if isinstance(x, memref.LoadOp) and root_of(x.memref) in roots]

    for inner in reversed(list(open_loops(plan.loop))):
        if loads_in(inner):
            promote(inner)
    return [Chain(op.results[0]) for op in loads_in(plan.loop)]


def _run_chunk(
    plan: Plan, variables: Variables, arrays: Sequence[PartialResults], chunk: Expr, chunks: Expr
) -> list[Expr]:
    op = plan.loop
    begin, end = exprs(op.operands[:2])
    share, extra = (end - begin) // chunks, (end - begin) % chunks
    first, last = (begin + c * share + minimum(c, extra) for c in (chunk, chunk + 1))
    own_scratch = [make_private(op, found.root) for found in plan.scratch]
    own_arrays = [array.start_chunk(op, chunk) for array in arrays]

    def run_block(start: Expr, stop: Expr, carried: Sequence[Expr]) -> list[Expr]:
        results = place_part(op, start, stop, carried)
        for array, private in zip(arrays, own_arrays, strict=True):
            array.flush(private, chunk)
        return results

    if any(target.is_float_sum for target in plan.accumulated):
        # On average, an element then takes a block of terms between two flushes.
        length = maximum(BLOCK * _partial_size(plan) // _work(body_of(op), op), BLOCK)
        sums = [i for i, chain in enumerate(variables.chains) if chain.is_float_sum]
        results = over_blocks(first, last, length, variables.starts(), sums, run_block)
    else:
        results = run_block(first, last, variables.starts())
    for found, private in zip(plan.scratch, own_scratch, strict=True):
        for box in found.kept:
            with when(chunk == chunks - 1):
                _copy(box, private, found.root)
    return results


def _fold(variables: Variables, parts: Sequence[SSAValue], chunks: Expr) -> list[Expr]:
    def take(chunk: Expr, *totals: Expr) -> list[Expr]:
        return variables.fold(totals, [load(buffer, [chunk]) for buffer in parts])

    initial = list(variables.initial)
    for position, chain in enumerate(variables.chains):
        if chain.is_float_sum:
            initial[position] = initial[position].cast(f64)
    return variables.finish(loop(0, chunks, 1, initial, take)) if initial else []


def _copy(box: Box, source: SSAValue, destination: SSAValue) -> None:
    with ExitStack() as nest:
        position = [nest.enter_context(for_each(*map(emit_polynomial, ends))) for ends in box]
        store(load(source, position), destination, position)
