"""Keeps the running result of a vectorised reduction, with a partial result in each lane."""

from collections.abc import Sequence

from xdsl.dialects.builtin import f32, i32
from xdsl.ir import SSAValue

from ...dialects import tir
from ...dialects.expr import Expr, select
from ...dialects.tir.control import yielded
from ...dialects.types import scalar_of, ui32, with_lanes
from ..utils.reducing import COMBINERS, accumulator_type, identity
from ..utils.vectors import fold_halves, reduce_lanes

_NEGATIVE_INFINITY = 0xFF800000


class Accumulator:
    """Emits the code that starts, updates and finishes the running result of a `tir.reduce`.

    That result is a list of vectors, its *parts*. All but the max and min of floats have one part.
    """

    def __init__(self, op: tir.ReduceOp):
        self._kind, self._result = op.kind.data, op.result.type
        self.term: SSAValue = yielded(op.body.block)[0]
        if (
            self._kind == "sum"
            and isinstance(cast := self.term.owner, tir.CastOp)
            and _narrows(cast)
        ):
            self.term = cast.x  # The low bits of a sum need only those of its terms.
        self._type = accumulator_type(self.term.type)
        self._parts = [(self._kind, self._type)]

    @staticmethod
    def of(op: tir.ReduceOp) -> "Accumulator":
        """Returns the kind of accumulator that suits a reduction."""
        by_bits = op.kind.data != "sum" and accumulator_type(op.result.type) == f32
        return _FloatMaxOrMin(op) if by_bits else Accumulator(op)

    def start(self, lanes: int) -> list[Expr]:
        """Emits the parts of a reduction of no terms."""
        return [identity(kind, with_lanes(type, lanes)) for kind, type in self._parts]

    def add(self, totals: Sequence[Expr], term: Expr, mask: Expr | None) -> list[Expr]:
        """Emits the parts after one more term. Lanes outside the mask keep their old values."""
        parts = zip(self._parts, totals, self._split(term.cast(self._type)), strict=True)
        updated = [COMBINERS[kind](total, x) for (kind, _), total, x in parts]
        if mask is None:
            return updated
        return [select(mask, new, old) for new, old in zip(updated, totals, strict=True)]

    def narrow(self, totals: Sequence[Expr], lanes: int) -> list[Expr]:
        """Emits parts with fewer lanes, by combining their halves."""
        parts = zip(self._parts, totals, strict=True)
        return [fold_halves(total, lanes, COMBINERS[kind]) for (kind, _), total in parts]

    def finish(self, totals: Sequence[Expr]) -> Expr:
        """Combines all the lanes into the scalar result."""
        parts = zip(self._parts, totals, strict=True)
        return self._join(*(reduce_lanes(kind, x) for (kind, _), x in parts)).cast(self._result)

    def _split(self, term: Expr) -> list[Expr]:
        """Emits what a term contributes to each part."""
        return [term]

    def _join(self, *parts: Expr) -> Expr:
        """Emits the result from the parts, once each is reduced to a scalar."""
        return parts[0]


def _narrows(op: tir.CastOp) -> bool:
    """Returns whether a cast is from an int to a narrower one."""
    source, target = scalar_of(op.x.type), scalar_of(op.result.type)
    return source.is_int and target.is_int and source.bits > target.bits


class _FloatMaxOrMin(Accumulator):
    """Finds the max of floats from three maxima and minima of their bits, and the min as −max(−x).

    x86 has one instruction for each of those, and needs five for a max that minds NaNs and zeros.
    If any float has no sign, the largest bits as an i32 are the answer, or a NaN. If all have one,
    the smallest bits are. A NaN with a sign shows in the largest bits as a ui32.
    """

    def __init__(self, op: tir.ReduceOp):
        super().__init__(op)
        self._parts = [("max", i32), ("min", ui32), ("max", ui32)]

    def start(self, lanes: int) -> list[Expr]:
        return self._split(identity(self._kind, with_lanes(f32, lanes)))

    def _split(self, term: Expr) -> list[Expr]:
        x = term if self._kind == "max" else -term
        return [x.reinterpret(type) for _, type in self._parts]

    def _join(self, *parts: Expr) -> Expr:
        signed, lowest, highest = parts
        bits = select(signed >= 0, signed.reinterpret(ui32), lowest)
        x = select(highest > _NEGATIVE_INFINITY, highest, bits).reinterpret(f32)
        return x if self._kind == "max" else -x
