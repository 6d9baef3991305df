"""Reduction recognition: follows a running value, to see whether it is only accumulated into.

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
from ...utils.naming import line_of
from .choices import CHOICES, short_circuit
from .combiners import MIRRORED, OPPOSITE, ORDERINGS, SUM, Combiner
from .footprint import MustRunInOrder, Touch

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
    """A running value, and everything that one iteration computes from it.

    The constructor raises `MustRunInOrder` unless the value is only accumulated into or only
    assigned.
    """

    def __init__(self, start: SSAValue, end: Use | None = None):
        """Follows `start`: a carried value with the `end` that yields it, or a loaded element."""
        self.start, self._end = start, end
        self.values: dict[SSAValue, None] = {start: None}
        """The values of the chain, as an ordered set."""
        self.updates: list[Operation] = []
        """The ops that fold in a term. For a comparison, that is the choice which it decides."""
        self.checks: list[Operation] = []
        """The `add_fits` and `sub_fits` that check the updates for overflow."""
        self.stores: list[Operation] = []
        """The stores that write the chain back to the element that it starts from."""
        self.decisions: list[Operation] = []
        """The choices that the chain's comparisons decide, including those of other variables."""
        self._combiners: set[Combiner] = set()
        self._comparisons: list[Operation] = []
        if not is_scalar(start.type):
            raise MustRunInOrder("it carries a value that is not a number")
        pending = [start]
        while pending:
            for use in pending.pop().uses:
                following = [x for x in self._follow(use) if x not in self.values]
                self.values.update(dict.fromkeys(following))
                pending += following
        for comparison in self._comparisons:
            self._add_comparison(comparison)
        self.combiner = next(iter(self._combiners), None)
        """The way in which terms are folded in, or None for a variable that is only assigned."""
        self._validate()

    def _follow(self, use: Use) -> Sequence[SSAValue]:
        """Records one use of a value of the chain, and returns the values that it leads to."""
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
        elif use.index == 0 and self._stores_to_start(op):
            self.stores.append(op)
            return []
        raise MustRunInOrder(f"the code{line_of(op)} needs a value that an earlier iteration left")

    def _stores_to_start(self, op: Operation) -> bool:
        """Returns whether an op stores to the element that the chain starts from."""
        load = self.start.owner
        if not isinstance(load, memref.LoadOp) or not isinstance(op, memref.StoreOp):
            return False
        return tuple(op.operands[1:]) == tuple(load.operands)

    def _add_comparison(self, test: Operation) -> None:
        """Records a comparison with a term, which must choose a new max or min."""
        # `kind` is the comparison as it reads with the term on the left.
        running, key = self._without_casts(test.operands[0])
        other, _ = self._without_casts(test.operands[1])
        term, kind = test.operands[1], MIRRORED[type(test)]
        if other in self.values and running in self.values:
            raise MustRunInOrder("it compares a running value with itself")
        if other in self.values:
            running, key = self._without_casts(test.operands[1])
            term, kind = test.operands[0], type(test)
        term = _narrowest(term)
        if not all(_can_represent(type, term.type) for type in key):
            raise MustRunInOrder("it rounds a value that an earlier iteration left")
        choices = list(dict.fromkeys(_choices_under(test.results[0])))
        own = [x for x in choices if not x.results or any(y in self.values for y in x.results)]
        if not own or not all(_only_computes(x) for x in choices if x.results):
            raise MustRunInOrder("it does more than assign where it finds a new max or min")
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
                raise MustRunInOrder("it branches on a value that an earlier iteration left")
            if (
                key
                and scalar_of(key[-1]).is_float
                and (combiner.takes_nan or combiner.op in (tir.GeOp, tir.LeOp))
            ):
                raise MustRunInOrder("it rounds a value that an earlier iteration left")
            self._combiners.add(combiner)
        self.updates += own
        self.decisions += choices

    def _without_casts(self, value: SSAValue) -> tuple[SSAValue, tuple[Attribute, ...]]:
        """Returns what a value is cast from, and the types that it passes through."""
        types: tuple[Attribute, ...] = ()
        while value not in self.values and isinstance(value.owner, tir.CastOp):
            value, types = value.owner.x, (value.type, *types)
        return value, types

    def _stores_if_better(self, choice: Operation, running: SSAValue, term: SSAValue) -> bool:
        """Matches `if term > element: element = term`, and records the store.

        Nothing may be written between the load of the element and the choice.
        """
        ops = [op for op in choice.walk() if op is not choice and op.next_op is not None]
        if choice.results or len(ops) != 1 or running is not self.start:
            return False
        if not self._stores_to_start(ops[0]):
            return False
        if (
            _narrowest(ops[0].operands[0]) is not term
            or ops[0].parent_region() is not choice.regions[0]
        ):
            return False
        self.stores += ops
        for earlier in ops_before(choice):
            if earlier is running.owner:
                return True
            if writes(earlier):
                return False
        return False

    def _validate(self) -> None:
        """Raises `MustRunInOrder` unless the recorded uses make up one reduction or assignment."""
        if len(self._combiners) > 1:
            raise MustRunInOrder("it updates a value in more than one way")
        for op in self.updates:
            if not isinstance(op, CHOICES) and all(x in self.values for x in op.operands):
                raise MustRunInOrder("it combines a running value with itself")
        for check in self.checks:
            users = [use.operation for use in check.results[0].uses]
            if self.combiner != SUM or not all(isinstance(x, tir.AssertOp) for x in users):
                raise MustRunInOrder("it tests a value that an earlier iteration left")
        rounds = any(
            isinstance(x.owner, tir.CastOp) and scalar_of(x.type).is_float for x in self.values
        )
        if rounds and self.combiner != SUM:
            raise MustRunInOrder("it rounds a value that an earlier iteration left")
        if self.combiner is None:
            return
        merges = (x for x in self.values if x is not self.start and x.owner not in self.updates)
        sources = [source for x in merges for source in sources_of(x)]
        if self._end is not None:
            sources.append(self._end.operation.operands[self._end.index])
        if not all(x in self.values for x in sources):
            raise MustRunInOrder("it both accumulates into a value and assigns it")
        if self.combiner.op is tir.MulOp and scalar_of(self.start.type).is_float:
            raise MustRunInOrder("a product of floats keeps its order")

    @property
    def is_float_sum(self) -> bool:
        return self.combiner == SUM and scalar_of(self.start.type).is_float


def _comparisons_by(op: Operation) -> list[Operation]:
    """Returns the op if it is a comparison, or the comparisons that alone use a cast."""
    if not isinstance(op, tir.CastOp):
        return [op] if isinstance(op, ORDERINGS) else []
    found = [_comparisons_by(use.operation) for use in op.result.uses]
    return [test for tests in found for test in tests] if all(found) else []


def _can_represent(wide: Attribute, narrow: Attribute) -> bool:
    """Returns whether the type `wide` can represent every value of `narrow`."""
    a, b = scalar_of(wide), scalar_of(narrow)
    if a.is_float:
        return a == b or a.bits >= max(32, 2 * b.bits)
    return not b.is_float and a.lowest <= b.lowest and b.highest <= a.highest


def _narrowest(value: SSAValue) -> SSAValue:
    """Returns a value as it was before any casts that only widen it."""
    while isinstance(op := value.owner, tir.CastOp) and _can_represent(value.type, op.x.type):
        value = op.x
    return value


def _keeps_a_sum(cast: tir.CastOp) -> bool:
    """Returns whether a cast is between floats, or between int types of the same range."""
    source, result = scalar_of(cast.x.type), scalar_of(cast.result.type)
    if source.is_float or result.is_float:
        return source.is_float and result.is_float
    return (source.lowest, source.highest) == (result.lowest, result.highest)


def _only_computes(choice: Operation) -> bool:
    """Returns whether the arms of a choice hold only arithmetic, loads and branches."""
    inner = (op for op in choice.walk() if op is not choice and op.next_op is not None)
    return all(is_arithmetic(op) or is_load(op) or isinstance(op, BRANCHES) for op in inner)


def _choices_under(cond: SSAValue) -> Iterator[Operation]:
    """Yields the choices that a condition decides, alone or in a conjunction with others."""
    for use in cond.uses:
        op, merged = use.operation, targets_of(use.operation, use.index)
        if isinstance(op, tir.BitwiseAndOp):
            yield from _choices_under(op.result)
        elif len(merged) == 1 and short_circuit(merged[0], stops_at=False):
            yield from _choices_under(merged[0])
        elif not isinstance(op, CHOICES) or use.index > 0:
            raise MustRunInOrder("it compares a value that an earlier iteration left")
        elif len(op.results) == 1 and short_circuit(op.results[0], stops_at=False):
            if not _only_computes(op):
                raise MustRunInOrder("it branches on a value that an earlier iteration left")
            yield from _choices_under(op.results[0])
        else:
            yield op


def carried_chains(loop: Operation) -> list[Chain]:
    """Returns the chain of each value that a loop carries, or raises `MustRunInOrder`."""
    if not isinstance(loop, scf.ForOp):
        return []
    body = loop.body.block
    assert body.last_op is not None
    return [Chain(x, Use(body.last_op, position)) for position, x in enumerate(body.args[1:])]


def find_leaders(loop: Operation, chains: Sequence[Chain]) -> dict[int, int]:
    """Maps the position of each follower to that of its leader, or raises `MustRunInOrder`.

    A *leader* is a running max or min. A *follower* is a variable that is assigned whenever its
    leader is, such as the index in an argmax.
    """
    ends, found = yielded(loop.regions[0].block), dict[int, int]()
    for position, chain in enumerate(chains):
        decided = {x for op in chain.decisions for x in op.results if x not in chain.values}
        for other, follower in enumerate(chains):
            if decided.isdisjoint(follower.values):
                continue
            is_plain = follower.combiner is None and other not in found
            if not is_plain or not _take_same_path(chain, follower, ends[position], ends[other]):
                raise MustRunInOrder("it updates a variable where it finds a new max or min")
            found[other] = position
            decided.difference_update(follower.values)
        if decided:
            raise MustRunInOrder("it computes with the outcome of a running max or min")
    return found


def _take_same_path(leader: Chain, follower: Chain, *ends: SSAValue) -> bool:
    """Returns whether two chains take the same path through every branch and loop."""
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
    """Returns whether two ops are choices on the same condition."""
    return isinstance(a, CHOICES) and isinstance(b, CHOICES) and a.operands[0] is b.operands[0]


def element_chains(touches: Sequence[Touch]) -> list[Chain]:
    """Returns a chain for each load of a buffer that is accumulated into.

    Raises `MustRunInOrder` unless all its accesses accumulate, and in the same way.
    """
    if not all(
        isinstance(x.op, memref.LoadOp | memref.StoreOp) and x.indices is not None for x in touches
    ):
        raise MustRunInOrder("its iterations may touch one element")
    chains = [Chain(op.results[0]) for op in dict.fromkeys(x.op for x in touches if not x.writes)]
    combiners = {chain.combiner for chain in chains}
    stores = {store for chain in chains for store in chain.stores}
    combiner = next(iter(combiners), None)
    if len(combiners) != 1 or combiner is None or combiner.takes_nan or combiner.key:
        raise MustRunInOrder("its iterations may touch one element")
    if stores != {x.op for x in touches if x.writes} or any(chain.checks for chain in chains):
        raise MustRunInOrder("it both accumulates into an array and assigns it")
    for chain in chains:
        if any(x not in chain.values for op in chain.decisions for x in op.results):
            raise MustRunInOrder("it computes with the outcome of a running max or min")
    return chains
