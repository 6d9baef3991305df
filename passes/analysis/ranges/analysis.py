"""Range analysis: each scalar int as a polynomial, and what holds of them at each op.

    tir.for %i = %c0 to %n {             i is an atom, with 0 ≤ i ≤ n − 1
      %j = tir.mul %i, %c4 : index       4·i, or an atom that equals 4·i unless it wraps
      scf.if (%j < %m) { ... }           inside, m − 1 − 4·i ≥ 0

A polynomial is always the exact value. Anything loaded, carried round a loop or passed in is an
atom that may hold any value of its type. The prover answers questions about them.
"""

import operator
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from xdsl.dialects import cf, memref, scf
from xdsl.ir import Block, Operation, SSAValue

from ....dialects import tir
from ....dialects.limits import MAX_EXTENT
from ....dialects.scalars import BY_TYPE
from ....dialects.tir.constant import constant_int
from ....dialects.tir.control import yielded
from ....dialects.tir.logic import ComparisonOp
from ....dialects.tir.tensors import TAKE_EXTENTS
from ....dialects.types import index, is_buffer, is_tensor, shape_of
from ....dialects.upstream.dominance import reverse_postorder
from ..flow import sources_of
from ..kinds import ALLOCATIONS
from ..linear import decode
from ..polynomial import INDEX, Atom, Interval, Polynomial
from ..structure import is_arithmetic
from .atoms import RANGES, Atoms
from .prover import BEFORE_ALL_ATOMS, Condition, Prover, Rank, all_of
from .sums import Update, updates_of
from .tables import interval_of_table

# Past these sizes the analysis forgets, so that its cost stays linear.
_MAX_TERMS, _MAX_DEGREE, _MAX_FACTS, _MAX_CLAUSES = 12, 4, 4, 32

_MAX_DEPTH = 6
"""How many ops `walk_alone` follows a value back."""

_SIZED_BY_OPERANDS = (*ALLOCATIONS, memref.ReinterpretCastOp, tir.DeclBufferOp)


class Loop(NamedTuple):
    """A loop around the op that the walk has reached."""

    op: Operation
    start: int
    """The point of the program just before the loop."""


class Ranges:
    """Walks a function, and answers questions about the op that `walk` last yielded.

    Indexing it with a scalar int gives the polynomial that is exactly its value.
    """

    def __init__(self) -> None:
        self.loops: list[Loop] = []
        """The loops around the current op, outermost first."""
        self._atoms = Atoms()
        self._values: dict[SSAValue, Polynomial] = {}
        self._extents: dict[SSAValue, list[Polynomial]] = {}
        self._facts: dict[Atom, list[Polynomial]] = defaultdict(list)
        self._assumed: list[Atom] = []

    def __getitem__(self, value: SSAValue) -> Polynomial:
        return self._values[value]

    def extent(self, buffer: SSAValue, axis: int) -> Polynomial:
        """Returns the extent of a buffer or a tensor along an axis."""
        return self._extents[buffer][axis]

    def condition(
        self, goals: Sequence[Polynomial], before: Loop | None = None, for_any_data: bool = False
    ) -> Condition:
        """Returns a condition that implies each goal ≥ 0 here, and is computable `before` a loop.

        Without a loop it is True or False. With `for_any_data`, it may allow for the whole range of
        a narrow type. That suits a test for overflow, but for an index it would make a condition
        that no real buffer meets.
        """
        prover = self._prover((before.start, 0) if before else BEFORE_ALL_ATOMS, for_any_data)
        return all_of(map(prover.condition, goals))

    def condition_on(self, counter: Atom, goal: Polynomial) -> Condition:
        """Returns a condition that implies goal ≥ 0 here, in a counter and the atoms before it."""
        return self._prover(counter.rank).condition(goal)

    def _prover(self, last: Rank, for_any_data: bool = False) -> Prover:
        return Prover(lambda atom: self._facts[atom][-_MAX_FACTS:], last, for_any_data)

    def proves(self, *goals: Polynomial) -> bool:
        """Returns whether every goal is shown to be at least 0 here."""
        return self.condition(goals) is True

    def walk(self, op: Operation) -> Iterator[Operation]:
        """Yields the ops inside `op`, each after those that dominate it."""
        is_loop = isinstance(op, tir.ForOp | tir.ReduceOp | scf.ForOp)
        if is_loop:
            self.loops.append(Loop(op, next(self._atoms.clock)))
        for position, region in enumerate(op.regions):
            for block in reverse_postorder(region):
                known_outside = len(self._assumed)
                self._enter(op, position, block)
                for inner in block.ops:
                    yield inner
                    if inner.regions:
                        yield from self.walk(inner)
                    self._define_results(inner)
                while len(self._assumed) > known_outside:
                    self._facts[self._assumed.pop()].pop()
        if is_loop:
            self.loops.pop()

    def walk_alone(self, op: Operation) -> Iterator[Operation]:
        """Is `walk` for one op of a function. Outside it, only nearby arithmetic is read."""
        for value in (x for inner in op.walk() for x in inner.operands):
            if not op.is_ancestor(value.owner):
                self._define_from_outside(value, _MAX_DEPTH)
        return self.walk(op)

    def _define_from_outside(self, value: SSAValue, depth: int) -> None:
        if value in self._values or value in self._extents:
            return
        if depth and isinstance(op := value.owner, Operation) and is_arithmetic(op):
            for operand in op.operands:
                self._define_from_outside(operand, depth - 1)
            self._define_results(op)
        else:
            self._define_unknown(value)

    def _enter(self, owner: Operation, position: int, block: Block) -> None:
        for argument in block.args:
            self._define_unknown(argument)
        if block.prev_block is not None:
            self._enter_by_branch(block)
            return
        match owner:
            case tir.ForOp() | tir.ReduceOp():
                for variable, begin, end in owner.ranges():
                    self._values[variable] = self._atoms.counter(
                        variable, self[begin], self[end], 1
                    )
            case tir.ComputeOp():
                for variable, end in owner.axes():
                    zero = Polynomial.of(0)
                    self._values[variable] = self._atoms.counter(variable, zero, self[end], 1)
            case scf.ForOp() if (variable := block.args[0]).type in RANGES:
                begin, end, step = (self[x] for x in owner.operands[:3])
                self._values[variable] = self._atoms.counter(
                    variable, begin, end, step.constant or 1
                )
            case tir.IfThenElseOp() | scf.IfOp():
                self._assume(owner.operands[0], holds=position == 0)
            case _:
                pass

    def _enter_by_branch(self, block: Block) -> None:
        """Assumes the condition of the edge into a block, if there is only one such edge."""
        edge = block.get_unique_use()
        if edge is not None and isinstance(edge.operation, cf.ConditionalBranchOp):
            self._assume(edge.operation.operands[0], holds=edge.index == 0)

    def _assume(self, cond: SSAValue, holds: bool) -> None:
        """Records the facts that follow from a condition's outcome, until the block ends."""
        pending = [(cond, holds)]
        for _ in range(_MAX_CLAUSES):
            if not pending:
                return
            cond, holds = pending.pop()
            match op := cond.owner:
                case tir.LikelyOp():
                    pending.append((op.operands[0], holds))
                case tir.BitwiseNotOp():
                    pending.append((op.operands[0], not holds))
                case tir.BitwiseAndOp() if holds:
                    pending += [(op.a, True), (op.b, True)]
                case tir.BitwiseOrOp() if not holds:
                    pending += [(op.a, False), (op.b, False)]
                case ComparisonOp() if op.a.type in RANGES:
                    for fact in self.implied(op, holds):
                        if fact.last is not None:
                            self._facts[fact.last].append(fact.tightened())
                            self._assumed.append(fact.last)
                case _:
                    pass

    def implied(self, op: ComparisonOp, holds: bool) -> list[Polynomial]:
        """Returns polynomials that are at least 0 wherever a comparison has this outcome."""
        excess = self[op.a] - self[op.b]
        if isinstance(op, tir.EqOp | tir.NeOp):
            if holds == isinstance(op, tir.EqOp):
                return [excess, -excess]
            return [side - 1 for side in (excess, -excess) if self.proves(side)]
        margin = excess if isinstance(op, tir.GtOp | tir.GeOp) else -excess
        if isinstance(op, tir.GtOp | tir.LtOp):
            margin -= 1
        return [margin if holds else -margin - 1]

    def outcome(self, test: ComparisonOp) -> bool | None:
        """Returns what a comparison of ints is proved to give here, or None."""
        if isinstance(test, tir.EqOp | tir.NeOp):
            excess = self[test.a] - self[test.b]
            differ = self.proves(excess - 1) or self.proves(-excess - 1)
            return isinstance(test, tir.NeOp) if differ else None
        return next((x for x in (True, False) if self.proves(*self.implied(test, x))), None)

    def _define_unknown(self, value: SSAValue) -> None:
        if value.type in RANGES:
            self._values[value] = Polynomial.of(self._atoms.unknown(value))
        elif is_buffer(value.type) or is_tensor(value.type):
            axes = range(len(shape_of(value.type)))
            self._extents[value] = [self._atoms.extent(value, axis) for axis in axes]

    def _define_results(self, op: Operation) -> None:
        if isinstance(op, tir.AssertOp):
            self._assume(op.cond, holds=True)
        elif isinstance(op, TAKE_EXTENTS):
            self._extents[op.result] = [self[n] for n in op.extents]
            return
        elif isinstance(op, _SIZED_BY_OPERANDS) and is_buffer(op.results[0].type):
            given = op.sizes if isinstance(op, memref.ReinterpretCastOp) else op.operands
            sizes = (self[size] for size in given if size.type == index)
            shape = shape_of(op.results[0].type)
            extents = [next(sizes) if n is None else Polynomial.of(n) for n in shape]
            # An implausible size makes the other ops raise, but a `decl_buffer` clamps it.
            clamps = isinstance(op, tir.DeclBufferOp)
            if not clamps or all(self.proves(n, Polynomial.of(MAX_EXTENT) - n) for n in extents):
                self._extents[op.results[0]] = extents
                return
        for result in op.results:
            known = self._evaluate(op, result) if result.type in RANGES else None
            if known is None or len(known.terms) > _MAX_TERMS or known.degree > _MAX_DEGREE:
                self._define_unknown(result)
            else:
                self._values[result] = known

    def _evaluate(self, op: Operation, result: SSAValue) -> Polynomial | None:
        """Returns the polynomial of a result, or None if nothing is known of it."""
        if (number := constant_int(result)) is not None:
            return Polynomial.of(number)
        if isinstance(op, memref.DimOp) and is_buffer(op.source.type):
            axis, rank = self[op.index].constant, len(shape_of(op.source.type))
            return (
                self.extent(op.source, axis) if axis in range(rank) and axis is not None else None
            )
        if isinstance(op, tir.TensorLoadOp) and (interval := interval_of_table(op.tensor)):
            return Polynomial.of(self._atoms.unknown(result, interval))
        if isinstance(op, tir.TensorDimOp):
            return self.extent(op.tensor, constant_int(op.axis) or 0)
        if isinstance(op, tir.ReduceOp | scf.ForOp):
            return self._sum(op, result)
        if isinstance(op, tir.IfThenElseOp | scf.IfOp):
            arms = [self[x].interval for x in sources_of(result)]
            hull = Interval(min(x.low for x in arms), max(x.high for x in arms))
            return Polynomial.of(self._atoms.unknown(result, hull))
        if op.regions or not op.operands or not all(x.type in RANGES for x in op.operands):
            return None
        atoms, scalar = self._atoms, BY_TYPE[result.type]
        if (formula := decode(op, lambda x: self[x].constant)) is not None:
            return atoms.wrapped(result, formula.unwrapped(self.__getitem__))
        a, b = self[op.operands[0]], self[op.operands[-1]]
        natural = a.interval.low >= 0 and b.interval.low >= 0
        count = b.constant if b.constant in range(min(63, scalar.bits)) else None
        match op:
            case tir.ShiftLeftOp() if natural and b.interval.high < scalar.bits:
                shifted = Interval(*map(operator.lshift, a.interval, b.interval))
                fits = shifted.within(RANGES[result.type])
                return Polynomial.of(atoms.unknown(result, shifted)) if fits else None
            case tir.PopcountOp():
                return Polynomial.of(atoms.unknown(result, Interval(0, scalar.bits)))
            case tir.BitwiseAndOp():
                return atoms.masked(result, a, b)
            case tir.SelectOp():
                given: list[list[Polynomial]] = [[], []]
                if isinstance(test := op.cond.owner, ComparisonOp) and test.a.type in RANGES:
                    given = [self.implied(test, holds) for holds in (True, False)]
                return atoms.either(result, self[op.a], b, given)
            case _ if not (a.interval.within(INDEX) and b.interval.within(INDEX)):
                return None  # The atoms below are computed on indices, which a ui64 may not fit.
            case tir.ShiftRightOp() if count is not None:
                return atoms.quotient(result, a, 2**count)
            case tir.FloorDivOp() | tir.DivOp() if (divisor := b.constant or 0) > 0:
                floors = natural or isinstance(op, tir.FloorDivOp)
                return atoms.quotient(result, a, divisor) if floors else None
            case tir.FloorModOp() | tir.ModOp() if b.interval.low >= 0:
                floors = natural or isinstance(op, tir.FloorModOp)
                return atoms.remainder(result, a, b) if floors else None
            case tir.AbsOp() if (-a).interval.within(RANGES[result.type]) or natural:
                return atoms.magnitude(result, a)
            case tir.BitwiseOrOp() | tir.BitwiseXorOp() if natural:
                bits = max(a.interval.high, b.interval.high).bit_length()
                return Polynomial.of(atoms.unknown(result, Interval(0, 2**bits - 1)))
            case tir.MinOp() | tir.MaxOp():
                return atoms.extreme(result, type(op), a, b)
            case _:
                return None

    def _sum(self, loop: tir.ReduceOp | scf.ForOp, result: SSAValue) -> Polynomial | None:
        """Bounds the result of a loop that adds up terms, by their number and their size."""
        if isinstance(loop, tir.ReduceOp):
            if loop.kind.data != "sum":
                return None
            start, terms = Polynomial.of(0), [self[yielded(loop.body.block)[0]].interval]
            ranges = [(begin, end) for _, begin, end in loop.ranges()]
        else:
            position = loop.results.index(result)
            if loop.lb.type not in RANGES or not (updates := updates_of(loop, position)):
                return None
            start, ranges = self[loop.iter_args[position]], [(loop.lb, loop.ub)]
            terms = list(map(self._added_per_iteration, updates))
        lengths = [self[end] - self[begin] for begin, end in ranges]
        return self._atoms.total(result, start, lengths, terms)

    def _added_per_iteration(self, update: Update) -> Interval:
        added = (self[update.term] * update.sign).interval
        for loop in update.inner:
            added = added.times(Interval(0, max(0, self.length(loop).interval.high)))
        return added

    def length(self, loop: Operation) -> Polynomial:
        """Returns the distance between the bounds of an `scf.for`, which bounds its trip count."""
        return self[loop.operands[1]] - self[loop.operands[0]]
