"""Runs the first few blocks of a launch in lockstep, without its arguments, to see what they touch.

An access is recorded only for the threads that surely make it, at an element that is surely known.
A barrier counts wherever it might run. Loops are followed for a few iterations.
"""

import itertools
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from xdsl.dialects import memref, scf
from xdsl.dialects.builtin import MemRefType, NoneAttr
from xdsl.dialects.func import CallOp, FuncOp
from xdsl.ir import Block, BlockArgument, Operation, SSAValue

from ....dialects import tir
from ....dialects.tir.constant import constant_int
from ....dialects.tir.control import yielded
from ....dialects.tir.launch import BLOCK_AXES, THREAD_AXES, WARP_SIZE, thread_tag
from ....dialects.tir.threads import ThreadOp
from ....dialects.traits import changes_state
from ....dialects.types import (
    is_buffer,
    is_scalar,
    is_shared,
    is_strided,
    layout_of,
    scalar_of,
    shape_of,
)
from ...analysis.accesses import atomic_of
from ...analysis.flow import FIRST_CARRIED
from ...analysis.kinds import is_atomic
from ...analysis.nests import axes_of, is_inside
from ...analysis.signatures import callee_of
from ...analysis.structure import BRANCHES, is_arithmetic
from ...utils.launches import Launch, scope_of
from .history import SCOPES, History, Threads
from .values import UNKNOWN, Level, Mask, Values, compute, hashed, known, merge, mix, ring_op

_MAX_STEPS = 6000
"""The most ops that one simulation runs."""

_MAX_ITERATIONS = 4
"""The most iterations of a loop that are followed."""

_MAX_CALL_DEPTH = 4

_MAX_THREADS = 2048
"""The budget of threads, which decides how many blocks are simulated along `blockIdx.x`."""


class _Finished(Exception):
    """Ends the simulation, when nothing more can be learned."""


class _Buffer(NamedTuple):
    """The abstract value of a memref."""

    root: int | None
    """A number that identifies the allocation, or None if its accesses are not recorded."""
    is_shared: bool
    offset: Values
    sizes: Sequence[Values]
    strides: Sequence[Values]


Contents = Values | _Buffer


class Simulation:
    """Interprets a launch on abstract values, and records its accesses in `history`."""

    def __init__(self, launch: Launch, functions: dict[str, FuncOp], calls: dict[FuncOp, CallOp]):
        """Takes in `calls` one call of each called function, to give its parameters values."""
        self._launch, self._functions, self._calls = launch, functions, calls
        self._contents: dict[SSAValue, Contents] = {}
        self._names = itertools.count(1)
        self._versions: dict[int | None, int] = {}
        """The number of stores to each root so far."""
        self._steps = self._call_depth = 0
        self._block = np.zeros(1, np.int64)
        self._counters = self._choose_threads()
        thread = np.arange(len(next(iter(self._counters.values()))))
        self._block = thread // launch.threads
        warp = self._block * launch.warps + thread % launch.threads // WARP_SIZE
        self.history = History(Threads(thread, warp, self._block))

    def _choose_threads(self) -> dict[Operation, np.ndarray]:
        """Returns each bound loop's counter in each thread, with a block's threads together."""
        tags = (*reversed(BLOCK_AXES), *reversed(THREAD_AXES))
        loops = [loop for tag in tags if (loop := self._launch.loop_of(tag)) is not None]
        extents = [self._launch.extent(thread_tag(loop) or "") for loop in loops]
        for position, loop in enumerate(loops):
            if thread_tag(loop) in BLOCK_AXES:
                has_room = 8 * self._launch.threads <= _MAX_THREADS
                is_roomy = has_room and thread_tag(loop) == "blockIdx.x"
                extents[position] = 4 if is_roomy else 2
        counters = np.indices(extents, np.int64).reshape(len(loops), -1)
        return dict(zip(loops, counters, strict=True))

    def run(self) -> None:
        with suppress(_Finished):
            self._run_op(self._launch.root, np.ones(len(self._block), bool))

    def _get(self, value: SSAValue) -> Contents:
        """Returns what a value holds. One from outside the launch is evaluated on first use."""
        if value not in self._contents:
            self._contents[value] = self._unknown(value, Level.HASH)
            owner = value.owner
            if isinstance(value, BlockArgument):
                self._contents[value] = self._parameter(value)
            elif isinstance(owner, Operation) and (results := self._evaluate(owner)) is not None:
                self._contents.update(zip(owner.results, results, strict=True))
        return self._contents[value]

    def _values(self, value: SSAValue) -> Values:
        return found if isinstance(found := self._get(value), Values) else UNKNOWN

    def _buffer(self, value: SSAValue) -> _Buffer:
        found = self._get(value)
        return found if isinstance(found, _Buffer) else self._new_buffer(value, is_traced=False)

    def _parameter(self, value: BlockArgument) -> Contents:
        """Returns what a block argument from outside the launch holds."""
        function = value.block.parent_op()
        if not isinstance(function, FuncOp) or value.block.prev_block is not None:
            return self._contents[value]
        if function in self._calls:
            return self._get(self._calls[function].operands[value.index])
        is_an_int = is_scalar(value.type) and scalar_of(value.type).is_int
        return self._unknown(value, Level.SIZE if is_an_int else Level.HASH)

    def _unknown(self, value: SSAValue, level: Level) -> Contents:
        """Returns a new unknown that is the same in all threads."""
        return self._new_buffer(value) if is_buffer(value.type) else self._fresh(level)

    def _fresh(self, level: Level) -> Values:
        return Values(mix(next(self._names)), level)

    def _new_buffer(
        self, value: SSAValue, given: Sequence[SSAValue] = (), is_traced: bool = True
    ) -> _Buffer:
        type, dynamic = value.type, map(self._values, given)
        assert isinstance(type, MemRefType)
        sizes = [
            known(n) if n is not None else next(dynamic, None) or self._fresh(Level.SIZE)
            for n in shape_of(type)
        ]
        strides = [known(1)]
        for size in reversed(sizes[1:]):
            strides.insert(0, ring_op(tir.MulOp, strides[0], size))
        if is_strided(type):
            static = layout_of(type).strides
            strides = [self._fresh(Level.HASH) if n is None else known(n) for n in static]
        is_outside = not is_inside(value, self._launch.root)
        is_common = isinstance(type.memory_space, NoneAttr) and is_outside
        is_own = self._call_depth > 0 or not (is_common or is_shared(type))
        root = next(self._names) if is_traced and not is_own else None
        return _Buffer(root, is_shared(type), known(0), sizes, strides[: len(sizes)])

    def _evaluate(self, op: Operation) -> Sequence[Contents] | None:
        """Returns the results of an op that neither reads nor writes, if it is understood."""
        match op:
            case tir.ConstantOp():
                number = constant_int(op.result)
                return [hashed(str(op.properties)) if number is None else known(number)]
            case memref.AllocOp() | memref.AllocaOp() if is_buffer(op.memref.type):
                return [self._new_buffer(op.memref, op.operands)]
            case memref.DimOp() if (axis := constant_int(op.index)) is not None:
                sizes = self._buffer(op.source).sizes
                return [sizes[axis]] if 0 <= axis < len(sizes) else None
            case memref.ExtractStridedMetaDataOp():
                source = self._buffer(op.source)
                return [UNKNOWN, source.offset, *source.sizes, *source.strides]
            case memref.ReinterpretCastOp():
                type, static = op.result.type, layout_of(op.result.type)
                (offset,) = self._static_or_dynamic([static.offset], op.offsets)
                sizes = self._static_or_dynamic(shape_of(type), op.sizes)
                strides = self._static_or_dynamic(static.strides, op.strides)
                return [
                    self._buffer(op.source)._replace(offset=offset, sizes=sizes, strides=strides)
                ]
            case _ if is_arithmetic(op) and not isinstance(op, memref.DimOp):
                return [compute(op, list(map(self._values, op.operands)), self._block)]
            case _:
                return None

    def _static_or_dynamic(
        self, static: Sequence[int | None], given: Sequence[SSAValue]
    ) -> list[Values]:
        """Returns the static numbers, with the next of the `given` values for each None."""
        dynamic = map(self._values, given)
        return [next(dynamic) if n is None else known(n) for n in static]

    def _run_block(
        self, block: Block, arguments: Sequence[Contents], active: Mask
    ) -> list[Contents]:
        """Runs a block in the `active` threads, which surely reach it. Returns what it yields."""
        self._contents.update(zip(block.args, arguments, strict=True))
        for op in list(block.ops)[:-1]:
            self._steps += 1
            if self._steps > _MAX_STEPS:
                raise _Finished
            if isinstance(op, tir.AssertOp):
                active = active & ~self._values(op.cond).surely(False)
            else:
                results = self._evaluate(op)
                if results is None:
                    results = self._run_op(op, active)
                if not results:
                    results = [UNKNOWN] * len(op.results)
                self._contents.update(zip(op.results, results, strict=True))
        return list(map(self._get, yielded(block)))

    def _run_op(self, op: Operation, active: Mask) -> Sequence[Contents] | None:
        """Runs an op with effects or regions, and returns its results if any are known."""
        match op:
            case memref.LoadOp():
                return [self._access(op, op.memref, op.indices, active)]
            case memref.StoreOp():
                self._access(op, op.memref, op.indices, active, self._values(op.value))
            case tir.ForOp() if thread_tag(op):
                self._run_bound_loop(op, active)
            case _ if isinstance(op, BRANCHES):
                return self._run_branch(op, active)
            case _ if len(axes_of(op)) == 1:
                return self._run_counted(op, active)
            case scf.WhileOp():
                return self._run_while(op, active)
            case CallOp() if self._call_depth < _MAX_CALL_DEPTH:
                return self._run_call(op, active)
            case _:
                self._approximate(op, active)
        return None

    def _run_bound_loop(self, loop: tir.ForOp, active: Mask) -> None:
        """Runs the body of a loop over a block or thread axis, in the threads that surely exist."""
        counter, end = self._counters[loop], self._values(loop.end)
        if end.level is Level.NUMBER:
            exists = counter < end.numbers
        elif end.level is Level.SIZE:
            exists = counter < 2
        else:
            exists = counter < 1
        active = active & exists & end.valid
        self._run_block(loop.body.block, [Values(counter, Level.NUMBER)], active)

    def _approximate(self, op: Operation, active: Mask) -> None:
        """Records the barriers and the possible stores of an op that is not followed."""
        if (atomic := atomic_of(op)) is not None:  # It races with a store, as a load does.
            self._access(op, atomic.buffer, atomic.indices, active)
        for inner in op.walk():
            if isinstance(inner, ThreadOp):
                implied = "shared" if isinstance(inner, tir.ThreadAllreduceOp) else "warp"
                self.history.pass_barrier(scope_of(inner) or implied)
            if changes_state(inner) and scope_of(inner) is None:
                self._forget_memory()

    def _forget_memory(self) -> None:
        """Makes later loads differ from earlier ones, as after a store to every buffer."""
        self._versions = {root: version + 1 for root, version in self._versions.items()}

    def _access(
        self,
        op: Operation,
        memory: SSAValue,
        indices: Sequence[SSAValue],
        active: Mask,
        stored: Values | None = None,
    ) -> Values:
        """Records a load or a store, and returns what the element held."""
        if (buffer := self._buffer(memory)).root is None:
            return UNKNOWN
        distance = buffer.offset
        for i, size, stride in zip(
            map(self._values, indices), buffer.sizes, buffer.strides, strict=True
        ):
            distance = ring_op(tir.AddOp, distance, ring_op(tir.MulOp, i, stride))
            if i.level is Level.NUMBER:
                is_below = (i.numbers < size.numbers) | (size.level is not Level.NUMBER)
                active = active & (i.numbers >= 0) & is_below
        address = mix(buffer.root, self._block if buffer.is_shared else 0, distance.numbers)
        self.history.record(op, active & distance.valid, address, stored)
        version = self._versions.get(buffer.root, 0)
        self._versions[buffer.root] = version if stored is None else version + 1
        return Values(mix(address, version), Level.HASH, distance.valid)

    def _run_branch(self, op: Operation, active: Mask) -> list[Contents]:
        cond = self._values(op.operands[0])
        masks = [active & cond.surely(outcome) for outcome in (True, False)]
        arms = zip(op.regions, masks, strict=True)
        then, otherwise = (
            self._run_block(r.block, [], mask) if r.blocks else [] for r, mask in arms
        )
        return _merge_all(masks[0], then, masks[1], otherwise)

    def _run_counted(self, loop: Operation, active: Mask) -> list[Contents]:
        """Runs the first iterations of a counted loop. If its end is a size, only one is sure."""
        (axis,), barriers = axes_of(loop), list(self.history.barriers)
        begin, end = self._values(axis.begin), self._values(axis.end)
        carried = [self._get(x) for x in loop.operands[FIRST_CARRIED:]]
        trips, finished = ring_op(tir.SubOp, end, begin), np.zeros(1, bool)
        is_known = trips.valid & (trips.level is Level.NUMBER)
        for iteration in range(_MAX_ITERATIONS):
            is_first = trips.valid & (trips.level is Level.SIZE and iteration == 0)
            running = active & (is_first | (is_known & (trips.numbers > iteration)))
            if iteration > 0 and not running.any():
                break
            counter = ring_op(tir.AddOp, begin, known(iteration))
            following = self._run_block(loop.regions[0].block, [counter, *carried], running)
            carried = _merge_all(running, following[: len(carried)], ~running, carried)
            finished = is_known & (trips.numbers <= iteration + 1)
        self._leave_loop(barriers, active & ~finished)
        unknown = [UNKNOWN] * len(carried)
        return _merge_all(finished, carried, ~finished, unknown)

    def _run_while(self, loop: scf.WhileOp, active: Mask) -> list[Contents]:
        if any(is_atomic(op) for op in loop.before_region.walk()):
            raise _Finished  # It may be a lock.
        barriers, carried = list(self.history.barriers), list(map(self._get, loop.operands))
        results: list[Contents] = [UNKNOWN] * len(loop.results)
        running, finished = active, np.zeros(1, bool)
        for iteration in range(_MAX_ITERATIONS):
            cond, *passed = self._run_block(loop.before_region.block, carried, running)
            assert isinstance(cond, Values)
            leaving, running = running & cond.surely(False), running & cond.surely(True)
            results, finished = _merge_all(leaving, passed, finished, results), finished | leaving
            if iteration > 0 and not running.any():
                break
            carried = self._run_block(loop.after_region.block, passed, running)
        self._leave_loop(barriers, active & ~finished)
        return results

    def _leave_loop(self, barriers_before: Sequence[int], unfinished: Mask) -> None:
        """Allows for the iterations that were not followed, which may store and pass barriers."""
        if unfinished.any():
            self._forget_memory()
            for scope, then, now in zip(
                SCOPES, barriers_before, list(self.history.barriers), strict=True
            ):
                if now > then:
                    self.history.pass_barrier(scope)

    def _run_call(self, call: CallOp, active: Mask) -> list[Contents] | None:
        body = self._functions[callee_of(call)].body
        if len(body.blocks) != 1:
            self._approximate(call, active)
            return None
        arguments, outer = list(map(self._get, call.operands)), dict(self._contents)
        self._call_depth += 1
        results = self._run_block(body.block, arguments, active)
        self._call_depth -= 1
        self._contents = outer
        return results


def _merge_all(
    first: Mask, these: Sequence[Contents], second: Mask, those: Sequence[Contents]
) -> list[Contents]:
    """Merges two lists of values, pair by pair. A buffer chosen at run time becomes unknown."""
    return [
        merge(first, a, second, b) if isinstance(a, Values) and isinstance(b, Values) else UNKNOWN
        for a, b in zip(these, those, strict=True)
    ]
