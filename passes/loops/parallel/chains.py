"""Follows a running value through an iteration, to see whether it is only accumulated into.

    s1 = s + x[i];  s2 = s1 if c else s;  yield s2       a sum
    t = best[k];  if v > t: best[k] = v                  a max, in an element
    p2 = i if c else p;  yield p2                        the last value that is assigned

The *chain* is the running value and all that is computed from it. It may pass through branches
and inner loops. Nothing else may depend on it, but for the checks that a sum does not overflow,
and the variables that are assigned together with a new max or min.
"""

from collections.abc import Iterator, Sequence

from xdsl.dialects import memref, scf
from xdsl.ir import Attribute, Operation, SSAValue, Use

from ....dialects import tir
from ....dialects.tir.control import yielded
from ....dialects.types import is_scalar, scalar_of
from ...analysis.flow import sources_of, targets_of
from ...analysis.kinds import is_load
from ...analysis.nests import ops_before, writes
from ...analysis.structure import BRANCHES, is_arithmetic
from .choices import CHOICES, short_circuit
from .combiners import MIRRORED, OPPOSITE, ORDERINGS, SUM, Combiner
from .footprint import InOrder, Touch

_ASSOCIATIVE = (
    tir.AddOp,
    tir.BitwiseAndOp,
    tir.BitwiseOrOp,
    tir.BitwiseXorOp,
    tir.MaxOp,
    tir.MinOp,
    tir.MulOp,
)


class Chain:
    """Raises `InOrder` if the value is used in any other way."""

    def __init__(self, start: SSAValue, end: Use | None = None):
        """`start` is a carried value with the `end` that passes it on, or a loaded element."""
        self.start, self._end = start, end
        self.values: dict[SSAValue, None] = {start: None}
        self.updates: list[Operation] = []
        """The ops that fold in a term. For a comparison, that is the choice which it decides."""
        self.checks: list[Operation] = []
        """The `add_fits` and `sub_fits` of those ops."""
        self.stores: list[Operation] = []
        self.decisions: list[Operation] = []
        """The choices that its comparisons decide, for other variables too."""
        self._combiners: set[Combiner] = set()
        self._comparisons: list[Operation] = []
        if not is_scalar(start.type):
            raise InOrder("it carries a value that is not a number")
        pending = [start]
        while pending:
            for use in pending.pop().uses:
                following = [x for x in self._follow(use) if x not in self.values]
                self.values.update(dict.fromkeys(following))
                pending += following
        for comparison in self._comparisons:
            self._add_comparison(comparison)
        self.combiner = next(iter(self._combiners), None)
        """None for a variable that is only assigned."""
        self._validate()

    def _follow(self, use: Use) -> Sequence[SSAValue]:
        op = use.operation
        if self._end is not None and op is self._end.operation:
            if use.index == self._end.index:
                return []
        elif merged := targets_of(op, use.index):
            return merged
        elif isinstance(op, _ASSOCIATIVE) or (isinstance(op, tir.SubOp) and use.index == 0):
            self._combiners.add(SUM if isinstance(op, tir.SubOp) else Combiner(type(op)))
            self.updates.append(op)
            return op.results
        elif comparisons := _comparisons_by(op):
            self._comparisons += comparisons
            return []
        elif isinstance(op, tir.CastOp) and _keeps_a_sum(op):
            return op.results
        elif isinstance(op, tir.AddFitsOp | tir.SubFitsOp):
            self.checks.append(op)
            return []
        elif isinstance(op, tir.AssertOp) and use.index > 0 and op.kind.data == "OverflowError":
            return []
        elif use.index == 0 and self._is_the_store(op):
            self.stores.append(op)
            return []
        raise InOrder(f"{op.name} needs a value that an earlier iteration left")

    def _is_the_store(self, op: Operation) -> bool:
        """Whether it stores to the element that the chain starts from."""
        load = self.start.owner
        if not isinstance(load, memref.LoadOp) or not isinstance(op, memref.StoreOp):
            return False
        return tuple(op.operands[1:]) == tuple(load.operands)

    def _add_comparison(self, test: Operation) -> None:
        (running, key), (other, _) = (self._without_casts(x) for x in test.operands)
        term, kind = test.operands[1], MIRRORED[type(test)]
        if other in self.values and running in self.values:
            raise InOrder("it compares a running value with itself")
        if other in self.values:
            (running, key), term, kind = self._without_casts(term), test.operands[0], type(test)
        term = _narrowest(term)
        if not all(_holds(type, term.type) for type in key):
            raise InOrder("it rounds a value that an earlier iteration left")
        choices = list(dict.fromkeys(_choices_under(test.results[0])))
        own = [x for x in choices if not x.results or any(y in self.values for y in x.results)]
        if not own or not all(_only_computes(x) for x in choices if x.results):
            raise InOrder("it does more than assign where it finds a new max or min")
        for choice in own:
            arms = [
                [arm if arm in self.values else _narrowest(arm) for arm in sources_of(result)]
                for result in choice.results
                if result in self.values
            ]
            if arms == [[term, running]] or self._stores_if_better(choice, running, term):
                combiner = Combiner(kind, key=key)
            elif arms == [[running, term]] and choice.operands[0] is test.results[0]:
                takes_nan = scalar_of(test.operands[0].type).is_float
                combiner = Combiner(OPPOSITE[kind], takes_nan, key)
            else:
                raise InOrder("it branches on a value that an earlier iteration left")
            if (
                key
                and scalar_of(key[-1]).is_float
                and (combiner.takes_nan or combiner.op in (tir.GeOp, tir.LeOp))
            ):
                raise InOrder("it rounds a value that an earlier iteration left")
            self._combiners.add(combiner)
        self.updates += own
        self.decisions += choices

    def _without_casts(self, value: SSAValue) -> tuple[SSAValue, tuple[Attribute, ...]]:
        """What a value is cast from, and the types that it passes through."""
        types: tuple[Attribute, ...] = ()
        while value not in self.values and isinstance(value.owner, tir.CastOp):
            value, types = value.owner.x, (value.type, *types)
        return value, types

    def _stores_if_better(self, choice: Operation, running: SSAValue, term: SSAValue) -> bool:
        """`if term > element: element = term`, with no store between the load and this."""
        ops = [op for op in choice.walk() if op is not choice and op.next_op is not None]
        if choice.results or len(ops) != 1 or running is not self.start:
            return False
        if not self._is_the_store(ops[0]):
            return False
        if (
            _narrowest(ops[0].operands[0]) is not term
            or ops[0].parent_region() is not choice.regions[0]
        ):
            return False
        self.stores += ops
        earlier = (op for op in ops_before(choice) if op is running.owner or writes(op))
        return next(earlier, None) is running.owner

    def _validate(self) -> None:
        if len(self._combiners) > 1:
            raise InOrder("it updates a value in more than one way")
        for op in self.updates:
            if not isinstance(op, CHOICES) and all(x in self.values for x in op.operands):
                raise InOrder("it combines a running value with itself")
        for check in self.checks:
            users = [use.operation for use in check.results[0].uses]
            if self.combiner != SUM or not all(isinstance(x, tir.AssertOp) for x in users):
                raise InOrder("it tests a value that an earlier iteration left")
        rounds = any(
            isinstance(x.owner, tir.CastOp) and scalar_of(x.type).is_float for x in self.values
        )
        if rounds and self.combiner != SUM:
            raise InOrder("it rounds a value that an earlier iteration left")
        if self.combiner is None:
            return
        merges = (x for x in self.values if x is not self.start and x.owner not in self.updates)
        sources = [source for x in merges for source in sources_of(x)]
        if self._end is not None:
            sources.append(self._end.operation.operands[self._end.index])
        if not all(x in self.values for x in sources):
            raise InOrder("it both accumulates into a value and assigns it")
        if self.combiner.op is tir.MulOp and scalar_of(self.start.type).is_float:
            raise InOrder("a product of floats keeps its order")

    @property
    def is_float_sum(self) -> bool:
        return self.combiner == SUM and scalar_of(self.start.type).is_float


def _comparisons_by(op: Operation) -> list[Operation]:
    """The op itself if it is a comparison, or those of a cast that serves nothing else."""
    if not isinstance(op, tir.CastOp):
        return [op] if isinstance(op, ORDERINGS) else []
    found = [_comparisons_by(use.operation) for use in op.result.uses]
    return [test for tests in found for test in tests] if all(found) else []


def _holds(wide: Attribute, narrow: Attribute) -> bool:
    """Whether one type holds every value of another."""
    a, b = scalar_of(wide), scalar_of(narrow)
    if a.is_float:
        return a == b or a.bits >= max(32, 2 * b.bits)
    return not b.is_float and a.lowest <= b.lowest and b.highest <= a.highest


def _narrowest(value: SSAValue) -> SSAValue:
    """The same number before any casts that only widen it."""
    while isinstance(op := value.owner, tir.CastOp) and _holds(value.type, op.x.type):
        value = op.x
    return value


def _keeps_a_sum(cast: tir.CastOp) -> bool:
    """Whether it only rounds a float, or renames the type of an int."""
    source, result = scalar_of(cast.x.type), scalar_of(cast.result.type)
    if source.is_float or result.is_float:
        return source.is_float and result.is_float
    return (source.lowest, source.highest) == (result.lowest, result.highest)


def _only_computes(choice: Operation) -> bool:
    inner = (op for op in choice.walk() if op is not choice and op.next_op is not None)
    return all(is_arithmetic(op) or is_load(op) or isinstance(op, BRANCHES) for op in inner)


def _choices_under(cond: SSAValue) -> Iterator[Operation]:
    """The choices that a condition decides, alone or in a conjunction with others."""
    for use in cond.uses:
        op, merged = use.operation, targets_of(use.operation, use.index)
        if isinstance(op, tir.BitwiseAndOp):
            yield from _choices_under(op.result)
        elif len(merged) == 1 and short_circuit(merged[0], stops_at=False):
            yield from _choices_under(merged[0])
        elif not isinstance(op, CHOICES) or use.index > 0:
            raise InOrder("it compares a value that an earlier iteration left")
        elif len(op.results) == 1 and short_circuit(op.results[0], stops_at=False):
            if not _only_computes(op):
                raise InOrder("it branches on a value that an earlier iteration left")
            yield from _choices_under(op.results[0])
        else:
            yield op


def carried_chains(loop: Operation) -> list[Chain]:
    if not isinstance(loop, scf.ForOp):
        return []
    body = loop.body.block
    assert body.last_op is not None
    return [Chain(x, Use(body.last_op, position)) for position, x in enumerate(body.args[1:])]


def leaders(loop: Operation, chains: Sequence[Chain]) -> dict[int, int]:
    """For each variable that is assigned together with a max or a min, the position of that."""
    ends, found = yielded(loop.regions[0].block), dict[int, int]()
    for position, chain in enumerate(chains):
        decided = {x for op in chain.decisions for x in op.results if x not in chain.values}
        for other, follower in enumerate(chains):
            if decided.isdisjoint(follower.values):
                continue
            is_plain = follower.combiner is None and other not in found
            if not is_plain or not _in_step(chain, follower, ends[position], ends[other]):
                raise InOrder("it updates a variable where it finds a new max or min")
            found[other] = position
            decided.difference_update(follower.values)
        if decided:
            raise InOrder("it computes with the outcome of a running max or min")
    return found


def _in_step(leader: Chain, follower: Chain, *ends: SSAValue) -> bool:
    """Whether two chains take the same path through every branch and loop."""
    pending, seen = [ends], {(leader.start, follower.start)}
    while pending:
        a, b = pending.pop()
        if (a, b) in seen or (a not in leader.values and b not in follower.values):
            continue
        seen.add((a, b))
        if a not in leader.values or b not in follower.values or a is leader.start:
            return False
        x, y = a.owner, b.owner
        if b is follower.start or not (x is y or _choose_alike(x, y)):
            return False
        pending += zip(sources_of(a), sources_of(b), strict=True)
    return True


def _choose_alike(a: object, b: object) -> bool:
    return isinstance(a, CHOICES) and isinstance(b, CHOICES) and a.operands[0] is b.operands[0]


def element_chains(touches: Sequence[Touch]) -> list[Chain]:
    """The chains of a buffer whose elements are all accumulated into in one way."""
    if not all(
        isinstance(x.op, memref.LoadOp | memref.StoreOp) and x.indices is not None for x in touches
    ):
        raise InOrder("its iterations may touch one element")
    chains = [Chain(op.results[0]) for op in dict.fromkeys(x.op for x in touches if not x.writes)]
    combiners = {chain.combiner for chain in chains}
    stores = {store for chain in chains for store in chain.stores}
    combiner = next(iter(combiners), None)
    if len(combiners) != 1 or combiner is None or combiner.takes_nan or combiner.key:
        raise InOrder("its iterations may touch one element")
    if stores != {x.op for x in touches if x.writes} or any(chain.checks for chain in chains):
        raise InOrder("it both accumulates into an array and assigns it")
    for chain in chains:
        if any(x not in chain.values for op in chain.decisions for x in op.results):
            raise InOrder("it computes with the outcome of a running max or min")
    return chains
