"""Runs a loop as a parallel loop over chunks, each of which keeps its iterations in order.

    for i: s += x[i]      =>      for parallel c: part[c] = the sum over chunk c
                                  for c: s += part[c]

The chunks depend on the loop's bounds and the arrays' sizes alone, so a result is the same for any
number of threads.
"""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import partial

from xdsl.dialects import memref, scf
from xdsl.dialects.builtin import f64
from xdsl.dialects.func import CallOp
from xdsl.ir import Block, Operation, SSAValue

from ....dialects import tir
from ....dialects.builder import as_expr, exprs, for_each, load, loop, store, when
from ....dialects.expr import Expr, maximum, minimum
from ...analysis.nests import axes_of, body_of
from ...analysis.polynomial import emit_polynomial
from ...analysis.structure import LOOPS, blocks_of
from ...analysis.views import root_of
from ...utils.building import before, owner_of, scratch
from .chains import Chain
from .elements import PartialResults
from .moving import place_part, surround
from .plans import Plan
from .private import make_private
from .scratch import Box
from .sums import BLOCK, Sums, find_sums, in_blocks, reassociate
from .variables import Variables

_MAX_CHUNKS = 256

_MAX_PARTIAL_ARRAYS, _MAX_PARTIAL_ELEMENTS = 64, 1 << 25
"""The most partial copies of an accumulated array, and the most elements in all the copies."""

_UNKNOWN_WORK, _MAX_WORK = 64, 1 << 24
"""The work that is guessed for a call or a loop of unknown length, and the cap on any guess."""


def count_chunks(plan: Plan) -> Expr:
    """Emits the number of chunks.

    It is small enough that merging the partial arrays costs less than running the loop.
    """
    op = plan.loop
    iterations = maximum(Expr(op.operands[1]) - Expr(op.operands[0]), 0)
    if not plan.accumulated:
        return minimum(iterations, _MAX_CHUNKS)
    work = minimum(iterations, _MAX_WORK) * _estimate_work(body_of(op), op)
    size = sum((target.size() for target in plan.accumulated), as_expr(0))
    affordable = minimum(work // 2, _MAX_PARTIAL_ELEMENTS) // maximum(size, 1)
    return minimum(minimum(iterations, _MAX_PARTIAL_ARRAYS), affordable)


def _estimate_work(block: Block, outermost: Operation) -> Expr:
    """Emits a guess at how many innermost iterations one run of a block takes."""
    work = as_expr(1)
    for op in block.ops:
        iterations = as_expr(_UNKNOWN_WORK if isinstance(op, (*LOOPS, CallOp)) else 1)
        for axis in axes_of(op)[:1]:
            if axis.is_fixed_in(outermost):
                iterations = minimum(Expr(axis.end) - Expr(axis.begin), _MAX_WORK)
        if isinstance(op, CallOp):
            work = maximum(work, iterations)
        for inner in blocks_of(op):
            work = maximum(work, minimum(iterations * _estimate_work(inner, outermost), _MAX_WORK))
    return work


def run_in_chunks(plan: Plan, chunks: Expr) -> None:
    """Rewrites the plan's loop as a parallel loop over chunks, and combines their results."""
    op, variables = plan.loop, Variables(plan.loop)
    summed = [target.root for target in plan.accumulated if target.is_float_sum]
    loads = (x for x in op.walk() if isinstance(x, memref.LoadOp) and root_of(x.memref) in summed)
    element_sums = [Chain(x.res) for x in loads]
    sums = find_sums(op, [*variables.chains, *element_sums])

    def run_all() -> list[Expr]:
        parts = [scratch(x.type, [chunks]) for x in variables.initial]
        arrays = [PartialResults(target, chunks) for target in plan.accumulated]
        with for_each(0, chunks, "parallel") as chunk:
            for array in arrays:
                array.start_chunk(op, chunk)
            results = _run_chunk(plan, variables, chunk, chunks)
            for result, buffer in zip(results, parts, strict=True):
                store(result, buffer, chunk)
            for array in arrays:
                array.flush()
        if summed:
            _flush_often(op, [x for x in arrays if x.is_float_sum], element_sums, sums)
        for array in arrays:
            array.merge()
        return _combine_chunks(variables, parts, chunks)

    surround(op, run_all)
    shares_buffers = plan.scratch or plan.accumulated or plan.flags
    reassociate(sums, independent=None if shares_buffers else op)


def _run_chunk(plan: Plan, variables: Variables, chunk: Expr, chunks: Expr) -> list[Expr]:
    """Places the loop so that it runs one chunk, and returns the chunk's results."""
    begin, end = exprs(plan.loop.operands[:2])
    share, extra = (end - begin) // chunks, (end - begin) % chunks
    first, last = (begin + c * share + minimum(c, extra) for c in (chunk, chunk + 1))
    own_scratch = [make_private(plan.loop, found.root) for found in plan.scratch]
    results = place_part(plan.loop, first, last, variables.starts())
    for found, private in zip(plan.scratch, own_scratch, strict=True):
        for box in found.kept:
            with when(chunk == chunks - 1):
                _copy_box(box, private, found.root)
    return results


def _flush_often(
    outermost: Operation,
    arrays: Sequence[PartialResults],
    updates: Sequence[Chain],
    sums: Sums,
) -> None:
    """Strip-mines loops, so that an element takes about `BLOCK` terms between two flushes."""
    lengths: dict[Operation, Expr] = {}
    for op in (outermost, *_loops_around_whole_updates(outermost, updates)):
        with before(op):
            size = sum((array.size for array in arrays), as_expr(0))
            lengths[op] = maximum(BLOCK * size // _estimate_work(body_of(op), op), 1)

    def flush_if_full(length: Expr, iterations: Expr) -> None:
        with when(iterations == length):
            for array in arrays:
                array.flush()

    for op, length in lengths.items():
        in_blocks(op, length, sums[op], partial(flush_if_full, length))


def _loops_around_whole_updates(op: Operation, updates: Sequence[Chain]) -> Iterator[Operation]:
    """Yields the inner loops that update elements and never run between a load and its store."""
    order = {inner: position for position, inner in enumerate(op.walk())}
    spans = [
        (order[owner_of(Expr(x.start))], max(map(order.__getitem__, x.stores), default=0))
        for x in updates
    ]

    def search(parent: Operation) -> Iterator[Operation]:
        for inner in (x for block in blocks_of(parent) for x in block.ops if x.regions):
            if not any(first < order[inner] < last for first, last in spans):
                is_updated = any(inner.is_ancestor(x.start.owner) for x in updates)
                if is_updated and isinstance(inner, tir.ForOp | scf.ForOp) and axes_of(inner):
                    yield inner
                yield from search(inner)

    return search(op)


def _combine_chunks(variables: Variables, parts: Sequence[SSAValue], chunks: Expr) -> list[Expr]:
    """Emits a loop that combines the chunks' results in order, and returns the final values."""

    def take(chunk: Expr, *totals: Expr) -> list[Expr]:
        return variables.fold(totals, [load(buffer, chunk) for buffer in parts])

    initial = list(variables.initial)
    for position, chain in enumerate(variables.chains):
        if chain.is_float_sum:
            initial[position] = initial[position].cast(f64)
    return variables.finish(loop(0, chunks, 1, initial, take)) if initial else []


def _copy_box(box: Box, source: SSAValue, destination: SSAValue) -> None:
    """Emits loops that copy the elements of a box."""
    with ExitStack() as nest:
        ranges = [(emit_polynomial(first), emit_polynomial(end)) for first, end in box]
        position = [nest.enter_context(for_each(first, end)) for first, end in ranges]
        store(load(source, *position), destination, *position)
