"""Emits the run-time test of a condition that the range prover has found, as versioning needs."""

import operator
from functools import reduce

from xdsl.dialects.builtin import i1

from ...dialects.expr import Expr, const
from ..analysis.polynomial import INDEX, Interval, emit_polynomial
from ..analysis.ranges.prover import Condition, Junction


def emit_condition(condition: Condition) -> Expr:
    """Emits a bool that is true only if `condition` holds. It may be false for huge values."""
    if isinstance(condition, bool):
        return const(condition, i1)
    if isinstance(condition, Junction):
        join = operator.and_ if condition.needs_all else operator.or_
        return reduce(join, map(emit_condition, condition.parts))
    atoms = dict.fromkeys(atom for monomial in condition.terms for atom in monomial)
    if not all(atom.interval.within(INDEX) for atom in atoms):
        return const(False, i1)
    # Where the polynomial could overflow, also ask that its atoms are small enough that it cannot.
    for bits in (64, 62, 48, 30, 20, 10):
        small = Interval(-(2**bits), 2**bits)
        intervals = {atom: atom.interval.cut_to(small) for atom in atoms}
        span = condition.interval_given(intervals.__getitem__)
        if span.low >= 0 or span.within(INDEX):
            tests = [] if span.low >= 0 else [emit_polynomial(condition) >= 0]
            for atom in atoms:
                if not atom.interval.within(small):
                    x = atom.compute()
                    tests.append((x >= small.low) & (x <= small.high))
            return reduce(operator.and_, tests)
    return const(False, i1)
