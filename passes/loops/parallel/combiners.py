"""The ways in which a loop may fold terms into a running value."""

from dataclasses import dataclass

from xdsl.dialects.builtin import i1
from xdsl.ir import Attribute, Operation

from ....dialects import tir
from ....dialects.expr import Expr, apply, build_op, const, select
from ....dialects.types import scalar_of

_ABOVE, _BELOW = (tir.GtOp, tir.GeOp), (tir.LtOp, tir.LeOp)
ORDERINGS = _ABOVE + _BELOW


@dataclass(frozen=True)
class Combiner:
    """The operator of a reduction. Calling it emits the fold of a term into a running value."""

    op: type[Operation]
    """An associative op, or the comparison by which a term beats the running value."""
    takes_nan: bool = False
    """Whether the term also wins where the two are unordered, as in `max(term, running)`."""
    key: tuple[Attribute, ...] = ()
    """The types through which the running value is cast, to be compared with a term."""

    @property
    def compares(self) -> bool:
        """Whether it chooses between the term and the running value by a comparison."""
        return self.op in ORDERINGS

    def identity(self, type: Attribute) -> Expr:
        """Emits the running value that a reduction of no terms has."""
        scalar = scalar_of(type)
        if self.takes_nan:
            return const(float("nan"), type)
        if self.op in (tir.MaxOp, *_ABOVE):
            return const(scalar.lowest, type)
        if self.op in (tir.MinOp, *_BELOW):
            return const(scalar.highest, type)
        if self.op is tir.BitwiseAndOp:
            return ~const(0, type)
        if scalar.is_float:  # This is a sum, since a product of floats keeps its order.
            return const(-0.0, type)
        return const(1 if self.op is tir.MulOp else 0, type)

    def wins(self, running: Expr, term: Expr) -> Expr:
        """Emits whether the term replaces the running value, for a combiner that compares."""
        for type in self.key:
            running, term = running.cast(type), term.cast(type)
        if self.takes_nan:
            return ~build_op(OPPOSITE[self.op], i1, term, running)
        return build_op(self.op, i1, term, running)

    def __call__(self, running: Expr, term: Expr) -> Expr:
        if self.compares:
            return select(self.wins(running, term), term, running)
        return apply(self.op, running, term)


SUM = Combiner(tir.AddOp)

OPPOSITE: dict[type[Operation], type[Operation]] = {
    tir.GtOp: tir.LeOp,
    tir.GeOp: tir.LtOp,
    tir.LtOp: tir.GeOp,
    tir.LeOp: tir.GtOp,
}
"""Maps each comparison to the one that gives the other answer, unless an operand is a NaN."""

MIRRORED: dict[type[Operation], type[Operation]] = {
    tir.GtOp: tir.LtOp,
    tir.GeOp: tir.LeOp,
    tir.LtOp: tir.GtOp,
    tir.LeOp: tir.GeOp,
}
"""Maps each comparison to the one that gives the same answer with its operands swapped."""
