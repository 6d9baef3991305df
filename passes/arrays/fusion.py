"""Producer-consumer fusion: computes a tensor's elements where they are read.

    p = compute (i, j): sum over k of a[i, k] · b[k, j]
    q = compute (i, j): p[i, j] + bias[j]
    r = compute (i, j): max(q[i, j], 0)
                        =>   r = compute (i, j): max((sum over k of a[i, k] · b[k, j]) + bias[j], 0)

A producer with a loop in it moves only into a consumer that reads each element once, which becomes
its *epilogue*. Any other is copied to all its loads, those in reductions too, if computing it again
costs less than storing it. A producer that may raise stays, so no error is lost.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from xdsl.ir import Operation
from xdsl.rewriter import Rewriter

from ...dialects import tir
from ...dialects.expr import Expr
from ...dialects.traits import changes_state
from ...dialects.upstream.shortcuts import walk
from ..analysis.indices import Indices
from ..analysis.kinds import is_load
from ..analysis.nests import has_loops
from ..analysis.structure import ops_around
from ..analysis.tensors import (
    element_of,
    is_checked_load,
    is_only_loaded,
    loads_from,
    loads_in,
    may_fail,
)
from ..cleanup.hoisting import simplify_function
from ..utils import remarks
from ..utils.building import before, replace
from ..utils.copying import Copier
from ..utils.naming import line_of
from .array_pass import ArrayPass, computes_in
from .bufferize.checks import check_extents
from .costs import cost_of_element, repeats_of

_MAX_REPEATED = 8
"""The most cost that recomputing may add for each element. Storing it costs about as much."""

_MAX_OPS = 300
"""The size past which a consumer takes no more producers. The loop passes take only small nests."""

_READS_TENSORS = (tir.TensorLoadOp, tir.TensorDimOp)


@dataclass(frozen=True)
class FuseTensors(ArrayPass):
    """Fuses producers into their consumers, and gives products and reductions their epilogues."""

    name = "fuse-tensors"

    def transform(self, function: Operation) -> None:
        # Epilogues come first, or their ops would go on to later consumers and leave the loop.
        _Fuser(function).fuse_epilogues()
        _Fuser(function).fuse_cheap_producers()
        simplify_function(function)
        _Fuser(function).fuse_epilogues()  # Several consumers may have become one.


class _Site(NamedTuple):
    """A load of the producer's result."""

    load: tir.TensorLoadOp
    around: Sequence[Operation]
    """The ops around the load, innermost first, up to one in the producer's block."""

    @property
    def consumer(self) -> Operation:
        return self.around[-1] if self.around else self.load


class _Fuser:
    """Fuses the computes of one function. Ops only ever move into others, so their order holds."""

    def __init__(self, function: Operation):
        self._computes = computes_in(function)
        self._order = {op: number for number, op in enumerate(walk(function))}
        self._writes = [number for op, number in self._order.items() if changes_state(op)]

    def fuse_epilogues(self) -> None:
        for producer in self._computes:
            if has_loops(producer) and is_only_loaded(producer.result):
                match self._sites_of(producer):
                    case [site] if _can_be_epilogue(site):
                        self._fuse(producer, [site])
                    case _:
                        pass

    def fuse_cheap_producers(self) -> None:
        # The last comes first, so that each is judged, and copied, where it will finally run.
        for producer in reversed(self._computes):
            sites = [] if has_loops(producer) else self._sites_of(producer)
            if sites and _is_worth_copying(producer, sites):
                self._fuse(producer, sites)

    def _sites_of(self, producer: tir.ComputeOp) -> list[_Site]:
        """Returns the loads of a compute that are in bounds, if it can move to all of them."""
        sites: list[_Site] = []
        for load in _distinct(loads_from(producer.result)):
            if is_checked_load(load):
                if (around := ops_around(load, producer)) is None:
                    return []
                sites.append(_Site(load, around))
        if not sites or may_fail(producer):
            return []
        is_small = all(_size(x.around[0]) + _size(producer) <= _MAX_OPS for x in sites if x.around)
        last = max((x.consumer for x in sites), key=self._order.__getitem__)
        return sites if is_small and self._inputs_last_until(producer, last) else []

    def _inputs_last_until(self, producer: tir.ComputeOp, consumer: Operation) -> bool:
        """Returns whether what a producer reads is still there, for free, all through a consumer.

        A tensor never changes. But if an op could have updated it in place, reading it after that
        op would cost a copy of all of it.
        """
        assert consumer.next_op is not None
        begin, end = self._order[producer], self._order[consumer.next_op]
        if any(map(is_load, walk(producer))):
            following = self._writes[bisect_right(self._writes, begin) :][:1]
            if any(number < end for number in following):
                return False
        users = (use.operation for x in loads_in(producer) for use in x.tensor.uses)
        return not any(begin < self._order[op] < end for op in users if _may_update(op))

    def _fuse(self, producer: tir.ComputeOp, sites: Sequence[_Site]) -> None:
        for load, _ in sites:
            given = {x: Expr(i) for (x, _), i in zip(producer.axes(), load.indices, strict=True)}
            with self._before(load):
                element = Copier(producer, given)[element_of(producer)]
            replace(load, [element])
        if producer.result.first_use is None:
            _report(producer, sites[0].consumer)
            with self._before(producer):
                check_extents(producer.extents)
            Rewriter.erase_op(producer)

    @contextmanager
    def _before(self, op: Operation) -> Iterator[None]:
        """Is `before`, and gives the new ops the place of `op` in the order."""
        previous, new = op.prev_op, op
        with before(op):
            yield
        while (new := new.prev_op) is not previous and new is not None:
            self._order |= dict.fromkeys(walk(new), self._order[op])


def _distinct(loads: Sequence[tir.TensorLoadOp]) -> list[tir.TensorLoadOp]:
    """Merges the loads of one element in one block, and returns those that are left."""
    indices, first = Indices(), dict[object, tir.TensorLoadOp]()
    for load in loads:
        key = load.parent, load.result.type, *(indices[i] for i in load.indices)
        if (other := first.setdefault(key, load)) is not load:
            first[key], later = (load, other) if load.is_before_in_block(other) else (other, load)
            replace(later, [Expr(first[key].result)])
    return list(first.values())


def _is_worth_copying(producer: tir.ComputeOp, sites: Sequence[_Site]) -> bool:
    """Returns whether computing an element at each of its loads costs less than storing it."""
    added = cost_of_element(producer) - 1  # Reading a stored element takes a load as well.
    if added <= 0:
        return True
    if not is_only_loaded(producer.result):  # It is stored anyway.
        return False
    times = sum(repeats_of(*site).times for site in sites)
    return times <= 1 or (added * (times - 1) <= _MAX_REPEATED and not _saves_a_store(producer))


def _saves_a_store(producer: tir.ComputeOp) -> bool:
    """Returns whether a compute could take in a costly input, which is stored if it does not.

    That is so for the product in x · sigmoid(x).
    """
    return any(
        isinstance(op := load.tensor.owner, tir.ComputeOp)
        and cost_of_element(op) > _MAX_REPEATED
        and load.tensor.has_one_use()
        and repeats_of(load, [producer]).times <= 1
        for load in loads_in(producer)
    )


def _can_be_epilogue(site: _Site) -> bool:
    """Returns whether a load reads each element once, in a nest that has no other loop."""
    nest = site.around
    if not nest or not all(isinstance(op, tir.ComputeOp | tir.ForOp) for op in nest):
        return False
    if has_loops(nest[0]) or any(isinstance(op, tir.AssertOp) for op in walk(nest[0])):
        return False
    return repeats_of(*site) == (1, True)


def _may_update(op: Operation) -> bool:
    """Returns whether an op may take over the memory of a tensor that it uses, and write to it."""
    return not isinstance(op, _READS_TENSORS)


def _size(op: Operation) -> int:
    return sum(1 for _ in walk(op))


def _report(producer: tir.ComputeOp, consumer: Operation) -> None:
    if consumer.location != producer.location:
        how = f"into the code{line_of(consumer)} that reads its result, which is never stored"
        remarks.applied(producer, "fused", how, settles=not has_loops(producer))
