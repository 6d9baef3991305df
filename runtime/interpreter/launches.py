"""Runs a launch, by turning its nest of thread-bound loops into blocks of threads.

Blocks run one after another, unless there is a grid barrier. The ops between the loops run anew for
each block, so that each has shared buffers of its own.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ...dialects import tir
from ...dialects.tir.launch import BLOCK_AXES, THREAD_AXES, thread_tag
from .machine import Action, Body, Frame, Machine, Running
from .threads import Point, Thread, run_together


@dataclass
class _Axis:
    """One loop of a launch, which is bound to an axis such as `threadIdx.x`."""

    tag: str
    body: Body
    """The ops before the next loop, which yield its bounds. In the last loop, the thread's code."""


def prepare_launch(outermost: tir.ForOp, machine: Machine) -> Action:
    """Returns the action that runs every thread of the launch that starts at a loop."""
    axes = list(_axes(outermost, machine))
    has_grid_barrier = any(
        isinstance(op, tir.StorageSyncOp) and op.scope.data == "global" for op in outermost.walk()
    )

    def run(frame: Frame, begin: int, end: int) -> Running:
        blocks = _blocks(axes, frame, end)
        if has_grid_barrier:
            blocks = [[thread for block in blocks for thread in block]]
        for threads in blocks:
            for thread in threads:
                thread.grid = threads
            yield from run_together(threads)
        return ()

    return run


def _axes(loop: tir.ForOp, machine: Machine) -> Iterator[_Axis]:
    inner = next((op for op in loop.body.block.ops if thread_tag(op)), None)
    assert loop.thread is not None
    yield _Axis(loop.thread.data, machine.prepare(loop.body.block, until=inner))
    if isinstance(inner, tir.ForOp):
        yield from _axes(inner, machine)


def _points(
    axes: Sequence[_Axis], frame: Frame, extent: int, last: _Axis
) -> Iterator[dict[str, int]]:
    """Yields each index along `axes`, by tag. `extent` is that of the first axis.

    When an index is yielded, `frame` holds the values that follow from it.
    """
    if not axes:
        yield {}
        return
    axis, *inner = axes
    for i in range(extent):
        inner_extent = 0 if axis is last else axis.body.evaluate(frame, [i])[1]
        for rest in _points(inner, frame, inner_extent, last):
            yield {axis.tag: i, **rest}


def _blocks(axes: Sequence[_Axis], frame: Frame, extent: int) -> Iterator[list[Thread]]:
    """Yields the threads of each block, in the order of their numbers. None has started yet."""
    outer, last = [axis for axis in axes if axis.tag in BLOCK_AXES], axes[-1]
    for block_index in _points(outer, frame, extent, last):
        inner_extent = extent
        for axis in outer:
            if axis is not last:
                _, inner_extent = axis.body.evaluate(frame, [block_index[axis.tag]])
        block: list[Thread] = []
        for thread_index in _points(axes[len(outer) :], frame, inner_extent, last):
            own, index = Frame(dict(frame.values), frame.kept), block_index | thread_index
            running = last.body.run(own, [index[last.tag]])
            block.append(
                Thread(_along(BLOCK_AXES, index), _along(THREAD_AXES, index), 0, own, running)
            )
        block.sort(key=lambda thread: thread.index[::-1])
        for number, thread in enumerate(block):
            thread.number, thread.block = number, block
        yield block


def _along(tags: Sequence[str], index: dict[str, int]) -> Point:
    x, y, z = (index.get(tag, 0) for tag in tags)
    return x, y, z
