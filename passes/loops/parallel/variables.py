"""Scalar reductions: splits the variables that a loop carries among chunks, and combines them.

Each chunk starts a variable from its identity. The chunks' results are then folded in order, so a
max keeps the first of equal terms, and an assigned variable keeps the last value. Three kinds of
variable need a shadow for that:

| Variable | Its shadow |
|---|---|
| One that is only assigned, and not on every path | Whether the chunk has assigned it |
| A sum that raises on overflow | How often the chunk's sum has wrapped, upwards less downwards |
| A max or min that a NaN restarts | Whether the chunk has had no term, only numbers, or a NaN |
"""

from collections.abc import Sequence

from xdsl.dialects import scf
from xdsl.dialects.builtin import i1
from xdsl.ir import Operation, SSAValue
from xdsl.rewriter import Rewriter

from ....dialects import tir
from ....dialects.builder import exprs
from ....dialects.expr import Expr, build_op, const, emit_assert, isnan, maximum, select
from ....dialects.tir.constant import constant_int
from ....dialects.types import index, scalar_of
from ...analysis.flow import FIRST_CARRIED, sources_of
from .chains import Chain, carried_chains, find_leaders
from .shadows import add_shadow, make_room_for_shadows

_NO_TERM, _ONLY_NUMBERS, _A_NAN = range(3)
"""The states of the shadow of a max or min that a NaN restarts."""

_SMALL_BITS = 32


class Variables:
    """The values that a loop carries, and the code that starts and combines them for chunks.

    The constructor adds the shadows to the loop, after the values that it carried before.
    """

    def __init__(self, loop: Operation):
        self._loop, self.count = loop, len(loop.results)
        if loop.results:
            make_room_for_shadows(loop)
        self.chains = carried_chains(loop)
        self._leaders = find_leaders(loop, self.chains)
        self._shadows: dict[int, int] = {}
        for position, chain in enumerate(self.chains):
            assert isinstance(loop, scf.ForOp)
            self._add_shadow(loop, position, chain)
        self.initial = exprs(loop.operands[FIRST_CARRIED:])

    def _add_shadow(self, loop: scf.ForOp, position: int, chain: Chain) -> None:
        def note_term(choice: Operation, state: Expr) -> Expr:
            result = next(x for x in choice.results if x in chain.values)
            is_nan = isnan(Expr(sources_of(result)[1]))
            return maximum(state, select(is_nan, const(_A_NAN, index), _ONLY_NUMBERS))

        if chain.combiner is None and chain.start.first_use is not None:
            self._shadows[position] = add_shadow(loop, position, chain, lambda _, same: same)
        elif chain.combiner is not None and chain.combiner.takes_nan:
            self._shadows[position] = add_shadow(loop, position, chain, note_term)
        elif chain.checks and not _has_small_terms(chain):
            self._shadows[position] = add_shadow(loop, position, chain, _count_wraps)
            for use in [use for check in chain.checks for use in check.results[0].uses]:
                Rewriter.erase_op(use.operation)

    def starts(self) -> list[Expr]:
        """Emits the values that a chunk starts from.

        A max or min that is compared through casts starts from the loop's initial value, since the
        types of those casts may not hold its identity.
        """
        own = [
            x if chain.combiner is None or chain.combiner.key else chain.combiner.identity(x.type)
            for x, chain in zip(self.initial, self.chains, strict=False)
        ]
        return [*own, *self.initial[self.count :]]

    def fold(self, totals: Sequence[Expr], parts: Sequence[Expr]) -> list[Expr]:
        """Emits the totals after one more chunk. A float sum's total may be wider than its part."""
        folded = list(totals)
        for position, chain in enumerate(self.chains):
            total, part, shadow = totals[position], parts[position], self._shadows.get(position)
            if chain.combiner is None:
                is_set = const(True, i1) if shadow is None else parts[shadow] != 0
                if position in self._leaders:
                    is_set &= self._wins(self._leaders[position], totals, parts)
                folded[position] = select(is_set, part, total)
            elif chain.combiner.compares:
                folded[position] = select(self._wins(position, totals, parts), part, total)
            else:
                folded[position] = chain.combiner(total, part.cast(total.type))
                if shadow is not None:
                    folded[shadow] = (
                        totals[shadow] + parts[shadow] + _wraps(tir.AddFitsOp, total, part)
                    )
                elif chain.checks:
                    _require_no_overflow(build_op(tir.AddFitsOp, i1, total, part), total)
        return folded

    def _wins(self, position: int, totals: Sequence[Expr], parts: Sequence[Expr]) -> Expr:
        """Emits whether a chunk's max or min replaces that of the chunks before it."""
        combiner = self.chains[position].combiner
        assert combiner is not None
        wins = combiner.wins(totals[position], parts[position])
        if not combiner.takes_nan:
            return wins
        state = parts[self._shadows[position]]
        return (state == _A_NAN) | ((state != _NO_TERM) & wins)

    def finish(self, totals: Sequence[Expr]) -> list[Expr]:
        """Checks the sums for overflow, and returns the loop's results and then its shadows'."""
        for position, shadow in self._shadows.items():
            if self.chains[position].checks:
                _require_no_overflow(totals[shadow] == 0, totals[position])
        return [x.cast(y.type) for x, y in zip(totals, self.initial, strict=True)]


def _has_small_terms(chain: Chain) -> bool:
    """Returns whether a chunk's sum needs 2^31 terms to overflow, so that its checks can stay."""

    def is_small(term: SSAValue) -> bool:
        while isinstance(term.owner, tir.CastOp) and scalar_of(term.type).bits > _SMALL_BITS:
            term = term.owner.x
        if (number := constant_int(term)) is not None:
            return abs(number) < 1 << _SMALL_BITS
        return not scalar_of(term.type).is_float and scalar_of(term.type).bits <= _SMALL_BITS

    scalar = scalar_of(chain.start.type)
    terms = (x for op in chain.updates for x in op.operands if x not in chain.values)
    return scalar.is_signed and scalar.bits > _SMALL_BITS and all(map(is_small, terms))


def _wraps(fits: type[Operation], a: Expr, b: Expr) -> Expr:
    """Emits 1 if a sum or difference overflows upwards, −1 if downwards, and otherwise 0."""
    rises = b > 0 if fits is tir.AddFitsOp else b < 0
    return select(build_op(fits, i1, a, b), 0, select(rises, const(1, index), -1))


def _count_wraps(update: Operation, count: Expr) -> Expr:
    fits = tir.SubFitsOp if isinstance(update, tir.SubOp) else tir.AddFitsOp
    return count + _wraps(fits, *exprs(update.operands))


def _require_no_overflow(fits: Expr, total: Expr) -> None:
    dtype = "int64" if total.type == index else total.dtype
    emit_assert(fits, "OverflowError", f"a sum in this loop is out of range for {dtype}")
