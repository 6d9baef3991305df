"""Symbolic evaluation: writes the ints of one iteration of a loop as polynomials.

Arithmetic on `index` is exact, since a kernel raises before a Python int wraps. Arithmetic on
other ints is followed only where it is shown not to wrap. Anything else is an unknown, which two
iterations share if they compute it from the same inputs. In a loop that has not asked for threads,
`index` is taken to be exact only in formulas of counters, sizes and small constants.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from xdsl.dialects import memref
from xdsl.ir import BlockArgument, Operation, OpResult, SSAValue

from ....dialects import tir
from ....dialects.builder import extent
from ....dialects.expr import Expr
from ....dialects.limits import MAX_EXTENT
from ....dialects.tir.constant import constant_int
from ....dialects.tir.logic import ComparisonOp
from ....dialects.types import index, is_strided, layout_of, scalar_of, shape_of
from ...analysis.flow import sources_of
from ...analysis.kinds import is_allocation
from ...analysis.linear import decode
from ...analysis.nests import Axis, axes_of
from ...analysis.polynomial import INDEX, Interval, Polynomial
from ...analysis.ranges.atoms import RANGES
from ...analysis.structure import is_arithmetic
from ...utils.buffers import layout, row_major_strides
from .algebra import ZERO, Algebra, is_early
from .choices import CHOICES, increments, short_circuit
from .combiners import ORDERINGS
from .footprint import Footprint, Guard, Scope, Value

_MAX_DEPTH, _MAX_TERMS, _MAX_DEGREE, _MAX_GUARDS = 48, 16, 5, 64

_SMALL = 1 << 15
"""The largest coefficient with which counters and sizes do not wrap, in a loop that ever ends."""

_MANY_ITERATIONS = 64
"""The fewest iterations of a typical loop. A condition that needs fewer is not worth testing."""


class Layout(NamedTuple):
    """The offset, sizes and strides of a memref, in elements."""

    offset: Polynomial
    sizes: Sequence[Polynomial]
    strides: Sequence[Polynomial]


class Knowledge(NamedTuple):
    """What holds at one place in an iteration."""

    facts: list[Polynomial]
    """Polynomials that are at least 0."""
    equations: list[Polynomial]
    """Polynomials that are 0."""


class Iteration:
    """An arbitrary iteration of a loop. Indexing it by an int value returns a polynomial."""

    def __init__(
        self,
        footprint: Footprint,
        algebra: Algebra,
        after: "Iteration | None" = None,
        followed_by: int = 0,
    ):
        """Makes one that comes `after` another, and is `followed_by` at least so many more."""
        self.footprint, self.algebra = footprint, algebra
        self._forms: dict[Value, Polynomial] = {}
        self._depth = 0
        (axis,) = axes_of(footprint.loop)
        begin, end = self[Value(axis.begin)], self[Value(axis.end)]
        first = begin if after is None else after.counter + 1
        self.counter = algebra.between(first, end - 1 - followed_by)
        self._forms[Value(axis.variable)] = self.counter
        algebra.counters |= self.counter.atoms
        algebra.modest |= self.counter.atoms
        algebra.expectations.append(end - begin - _MANY_ITERATIONS)

    def __getitem__(self, value: Value) -> Polynomial:
        value = self.footprint.resolve(value)
        if (form := self._forms.get(value)) is None:
            self._depth += 1
            form = self._evaluate(value) if self._depth < _MAX_DEPTH else None
            self._depth -= 1
            if form is None or len(form.terms) > _MAX_TERMS or form.degree > _MAX_DEGREE:
                form = self._unknown(value)
            self._forms[value] = form
        return form

    def _unknown(self, value: Value) -> Polynomial:
        """Returns an unknown for a value. Iterations share it if the value is loop-invariant."""
        interval = RANGES[value.ssa.type]
        if not self.footprint.is_outside(value):
            return Polynomial.of(self.algebra.atom(interval))
        compute = (lambda: Expr(value.ssa).cast(index)) if interval.within(INDEX) else None
        return self.algebra.named(value, interval, compute)

    def _evaluate(self, value: Value) -> Polynomial | None:
        """Returns the polynomial for a value, or None if nothing is known of it."""
        ssa, op = value.ssa, value.ssa.owner
        if (number := constant_int(ssa)) is not None:
            return Polynomial.of(number)
        if isinstance(op, memref.DimOp):
            sizes, axis = self.layout(value.beside(op.source)).sizes, constant_int(op.index)
            return sizes[axis] if axis is not None and 0 <= axis < len(sizes) else None
        if isinstance(op, memref.ExtractStridedMetaDataOp) and isinstance(ssa, OpResult):
            offset, sizes, strides = self.layout(value.beside(op.source))
            return [offset, *sizes, *strides][ssa.index - 1]
        is_outside = self.footprint.is_outside(value)
        if not isinstance(op, Operation):
            form = self._unknown(value) if is_outside else self._induction_variable(value)
            if form is not None and any(x.variable is ssa for x in axes_of(op.parent_op())):
                self.algebra.modest |= form.atoms
            return form
        if isinstance(op, memref.LoadOp):
            return None if is_outside else self._load(op, value)
        if not is_arithmetic(op) or scalar_of(ssa.type).is_bool:
            return None
        if isinstance(op, tir.SelectOp):
            return self._select(op, value, is_outside)
        if not all(x.type in RANGES for x in op.operands):
            return None
        operands = [self[value.beside(x)] for x in op.operands]
        forms = dict(zip(op.operands, operands, strict=True))
        if (formula := decode(op, lambda x: forms[x].constant)) is not None:
            exact = formula.unwrapped(forms.__getitem__)
        else:
            exact = self._nonlinear(op, operands[0], operands[-1], is_outside)
        if exact is not None:
            low, high = RANGES[ssa.type]
            is_python_int = ssa.type == index and not isinstance(op, tir.CastOp)
            is_exact = is_python_int and (not self.footprint.may_wrap or self._is_modest(exact))
            if is_exact or self._establish(is_outside, exact - low, -exact + high):
                return exact
        key = type(op), ssa.type, *op.properties.values(), *operands
        return None if is_outside else self.algebra.named(key, RANGES[ssa.type])

    def _is_modest(self, x: Polynomial) -> bool:
        """Returns whether a polynomial has only counters, sizes and small coefficients."""
        return x.atoms <= self.algebra.modest and all(abs(c) <= _SMALL for c in x.terms.values())

    def _establish(self, is_outside: bool, *goals: Polynomial) -> bool:
        """Returns whether each goal is at least 0, assuming so if a test could show it.

        Nothing is assumed for a value from outside the loop, which is early as it stands.
        """
        if is_outside:
            return all(self.algebra.proves(goal) for goal in goals)
        return all(self.algebra.assume(goal) for goal in goals)

    def _nonlinear(
        self, op: Operation, a: Polynomial, b: Polynomial, is_outside: bool
    ) -> Polynomial | None:
        """Returns the result of a minimum, a maximum, a quotient or a remainder of a and b."""
        algebra = self.algebra
        constant = b.constant or 0
        if not RANGES[op.results[0].type].within(INDEX):
            is_capped = isinstance(op, tir.MinOp) and 0 < constant <= INDEX.high and not is_outside
            return algebra.between(ZERO, b) if is_capped else None  # Such is a strip's length.
        is_low_bit_mask = constant > 0 and constant & (constant + 1) == 0
        match op:
            case tir.MinOp() | tir.MaxOp():
                return algebra.extreme(a, b, isinstance(op, tir.MaxOp))
            case tir.ShiftRightOp() if 0 < constant < 63:
                return algebra.quotient(a, Polynomial.of(1 << constant))
            case tir.BitwiseAndOp() if is_low_bit_mask:
                return algebra.remainder(a, b + 1)
            case tir.FloorDivOp() if is_early(b) and self._establish(is_outside, b - 1):
                return algebra.quotient(a, b)
            case tir.FloorModOp() if is_early(b) and self._establish(is_outside, b - 1):
                return algebra.remainder(a, b)
            case _:
                return None

    def _select(self, op: tir.SelectOp, value: Value, is_outside: bool) -> Polynomial | None:
        """Evaluates a select as one of its arms, as a min or a max, or as either arm."""
        test = op.cond.owner
        if not isinstance(test, ComparisonOp) or test.a.type not in RANGES:
            return None
        if not all(RANGES[x.type].within(INDEX) for x in (test.a, op.a)):
            return None
        left, right = (self[value.beside(x)] for x in test.operands)
        # `x + n if x < 0 else x` is the bound of a slice, which seldom counts from the end.
        is_a_bound = isinstance(test, tir.LtOp) and test.a is op.b and right == ZERO
        if is_a_bound and self._establish(is_outside, left):
            return left
        a, b = (self[value.beside(x)] for x in (op.a, op.b))
        if isinstance(test, ORDERINGS) and {a, b} == {left, right}:
            takes_greater = isinstance(test, tir.GtOp | tir.GeOp) == (a == left)
            return self.algebra.extreme(a, b, takes_greater)
        for holds, other_arm in ((True, b), (False, a)):
            facts = _implied(test, left - right, holds)
            if any(self.algebra.proves(-fact - 1) for fact in facts):
                return other_arm
        return None if is_outside else self.algebra.either(a, b)

    def _load(self, op: memref.LoadOp, value: Value) -> Polynomial | None:
        """Returns an unknown that all loads of one element share, if the loop does not write it."""
        footprint = self.footprint
        buffer = footprint.resolve(value.beside(op.memref))
        if not footprint.is_outside(buffer) or footprint.base_of(buffer).ssa in footprint.written:
            return None
        if buffer.ssa in self.algebra.sorted_arrays:
            return self.algebra.sorted_element(buffer, self[value.beside(op.indices[0])])
        key = buffer, "element", *(self[value.beside(i)] for i in op.indices)
        return self.algebra.named(key, RANGES[value.ssa.type])

    def _induction_variable(self, value: Value) -> Polynomial | None:
        """Evaluates an inner loop's counter, or an index that it carries and only increases."""
        assert isinstance(value.ssa, BlockArgument)
        axes, sources = axes_of(value.ssa.block.parent_op()), sources_of(value.ssa)
        for axis in axes:
            if axis.variable is value.ssa:
                begin, end = self.bounds(axis, value)
                return self.algebra.between(begin, end - 1)
        if len(sources) != 2:  # The body of an `scf.while` takes what its test passes on.
            return self[value.beside(sources[0])] if sources else None
        if value.ssa.type != index or (steps := increments(sources[1], value.ssa)) is None:
            return None
        first = self[value.beside(sources[0])]
        if not axes:
            return self.algebra.between(first, Polynomial.of(INDEX.high))
        completed = self[value.beside(axes[0].variable)] - self[value.beside(axes[0].begin)]
        low, high = (first + completed * step for step in steps)
        return low if low == high else self.algebra.between(low, high)

    def bounds(self, axis: Axis, near: Value | Scope) -> tuple[Polynomial, Polynomial]:
        """Returns the begin and the end of an inner loop, in the frame of `near`."""
        return self[Value(axis.begin, near.frame)], self[Value(axis.end, near.frame)]

    def layout(self, buffer: Value) -> Layout:
        """Returns the layout of a memref, with an unknown for each part that is not known."""
        buffer = self.footprint.resolve(buffer)
        op, type = buffer.ssa.owner, buffer.ssa.type
        static = layout_of(type)

        def filled(known: Sequence[int | None], given: Sequence[SSAValue]) -> list[Polynomial]:
            """Returns the static numbers, with the next given value in place of each None."""
            dynamic = (self[buffer.beside(x)] for x in given)
            return [next(dynamic) if n is None else Polynomial.of(n) for n in known]

        if isinstance(op, memref.ReinterpretCastOp):
            (offset,) = filled([static.offset], op.offsets)
            sizes = filled(shape_of(type), op.sizes)
            if is_strided(type):
                return Layout(offset, sizes, filled(static.strides, op.strides))
        elif is_allocation(op) and not self.footprint.is_outside(buffer):
            sizes = filled(shape_of(type), op.operands)
        else:
            sizes = [self._extent(buffer, axis) for axis in range(len(shape_of(type)))]
            if is_strided(type):
                offset, *strides = (
                    self._stride(buffer, position) if n is None else Polynomial.of(n)
                    for position, n in enumerate((static.offset, *static.strides))
                )
                return Layout(offset, sizes, strides)
        return Layout(
            ZERO, sizes, row_major_strides(len(sizes), sizes.__getitem__, Polynomial.of(1))
        )

    def _extent(self, buffer: Value, axis: int) -> Polynomial:
        if (static := shape_of(buffer.ssa.type)[axis]) is not None:
            return Polynomial.of(static)
        key, interval = (buffer, "extent", axis), Interval(0, MAX_EXTENT)
        if self.footprint.is_outside(buffer):
            size = self.algebra.named(key, interval, lambda: extent(buffer.ssa, axis))
        else:
            size = self.algebra.named((self, key), interval)
        self.algebra.modest |= size.atoms
        return size

    def _stride(self, buffer: Value, position: int) -> Polynomial:
        """Returns the unknown for a buffer's offset at position 0, or else for a stride."""

        def compute() -> Expr:
            offset, strides = layout(buffer.ssa)
            return [offset, *strides][position]

        key = buffer, "stride", position
        if self.footprint.is_outside(buffer):
            return self.algebra.named(key, INDEX, compute)
        return self.algebra.named((self, key))

    def knowledge(self, scopes: Sequence[Scope], guards: Sequence[Guard]) -> Knowledge:
        """Returns what the loops and guards around a place imply for the values seen so far."""
        known = Knowledge([], [])
        for scope in scopes:
            for axis in axes_of(scope.block.parent_op()):
                if Value(axis.variable, scope.frame) in self._forms:
                    begin, end = self.bounds(axis, scope)
                    known.facts.append(end - begin - 1)
        for test, holds in (x for guard in guards[-_MAX_GUARDS:] for x in self._clauses(guard)):
            op = test.ssa.owner
            if not isinstance(op, ComparisonOp) or op.a.type not in RANGES:
                continue
            if not all(self._is_free_to_evaluate(test.beside(x)) for x in op.operands):
                continue
            excess = self[test.beside(op.a)] - self[test.beside(op.b)]
            known.facts.extend(_implied(op, excess, holds))
            if isinstance(op, tir.EqOp if holds else tir.NeOp):
                known.equations.append(excess)
        return known

    def _clauses(self, guard: Guard) -> Iterator[Guard]:
        """Yields the simple conditions whose outcomes follow from that of a compound one."""
        pending = [guard]
        for _ in range(_MAX_GUARDS):
            if not pending:
                return
            cond, holds = pending.pop()
            cond = self.footprint.resolve(cond)
            op = cond.ssa.owner
            if isinstance(op, tir.BitwiseNotOp):
                pending.append(Guard(cond.beside(op.x), not holds))
            elif isinstance(op, tir.BitwiseAndOp if holds else tir.BitwiseOrOp):
                pending += (Guard(cond.beside(x), holds) for x in op.operands)
            elif isinstance(op, CHOICES):
                # An `and` that holds, or an `or` that does not, has evaluated both its sides.
                if (sides := short_circuit(cond.ssa, stops_at=not holds)) is not None:
                    pending += (Guard(cond.beside(x), holds) for x in sides)
            else:
                yield Guard(cond, holds)

    def _is_free_to_evaluate(self, value: Value, depth: int = 4) -> bool:
        """Returns whether evaluating a value would assume nothing and add no unknown of its own."""
        value = self.footprint.resolve(value)
        op = value.ssa.owner
        if value in self._forms or self.footprint.is_outside(value):
            return True
        if not isinstance(op, Operation):
            return value.ssa.type == index and not sources_of(value.ssa)
        if isinstance(op, tir.ConstantOp | memref.DimOp):
            return True
        by_a_constant = isinstance(op, tir.FloorModOp | tir.BitwiseAndOp) and constant_int(op.b)
        is_simple = value.ssa.type == index and (decode(op) is not None or bool(by_a_constant))
        inputs = (value.beside(x) for x in op.operands)
        return (
            is_simple
            and depth > 0
            and all(
                x.ssa.type in RANGES and self._is_free_to_evaluate(x, depth - 1) for x in inputs
            )
        )


def _implied(test: ComparisonOp, excess: Polynomial, holds: bool) -> list[Polynomial]:
    """Returns what is at least 0 given the outcome of a comparison of a and b = a − excess."""
    if isinstance(test, tir.EqOp | tir.NeOp):
        return [excess, -excess] if holds == isinstance(test, tir.EqOp) else []
    margin = excess if isinstance(test, tir.GtOp | tir.GeOp) else -excess
    if isinstance(test, tir.GtOp | tir.LtOp):
        margin -= 1
    return [margin if holds else -margin - 1]
