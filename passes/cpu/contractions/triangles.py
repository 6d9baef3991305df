"""Triangular contractions, in which the bounds of one loop move with the counter of another.

    for i in 0..n: for j in 0..i + 1      is the box 0..n × 0..n, where j − i < 1

Such a nest is tiled as its box is, and each span is then *clipped* to the triangle. The box is the
smallest one, so a factor is read only where the program reads it. No term is added that the program
does not have, not even a zero, which an infinity would turn into a NaN.
"""

from collections.abc import Sequence
from typing import NamedTuple

from xdsl.ir import Operation, SSAValue

from ....dialects.expr import Expr, maximum, minimum
from ...analysis.indices import Indices
from ...analysis.nests import Axis, is_inside
from ...analysis.polynomial import Polynomial, emit_polynomial
from .spans import Span

_MODEST = 1 << 58
"""The size below which bounds can be added up here without overflow."""


class Triangle(NamedTuple):
    """The points with low <= inner − slope · outer < high. A bound that does not move is None."""

    inner: Axis
    outer: Axis
    slope: int
    low: Polynomial | None
    high: Polynomial | None


def match_triangle(inner: Axis, others: Sequence[Axis], nest: Operation) -> Triangle | None:
    """Returns the triangle, if each bound of `inner` that moves does so with one of `others`."""
    indices = Indices()
    for outer in others:
        low, high = (
            indices.split(indices[x], outer.variable) if is_inside(x, nest) else None
            for x in (inner.begin, inner.end)
        )
        moving = [x for x in (low, high) if x is not None]
        slopes = {slope.constant for slope, _ in moving}
        if slopes in ({1}, {-1}) and not any(indices.varies_in(rest, nest) for _, rest in moving):
            return Triangle(
                inner, outer, 1 if 1 in slopes else -1, low and low[1], high and high[1]
            )
    return None


class _Band(NamedTuple):
    """The x with low <= x − slope · y < high, for a given y."""

    slope: int
    low: Expr | None
    high: Expr | None

    def mirrored(self) -> "_Band":
        """Returns the band of y, for a given x."""
        if self.slope < 0:
            return self
        return _Band(1, *(None if x is None else 1 - x for x in (self.high, self.low)))

    def shifted(self, x: Expr, y: Expr) -> "_Band":
        """Returns the same band, with its coordinates counted from (x, y)."""
        shift = y * self.slope - x
        return _Band(self.slope, *(None if n is None else n + shift for n in (self.low, self.high)))

    def reach(self, ys: Span, every: bool = False) -> tuple[Expr | None, Expr | None]:
        """Emits the bounds of the x that are in the band for some of `ys`, or for all of them."""
        least, most = (ys.begin, ys.end - 1) if self.slope > 0 else (1 - ys.end, -ys.begin)
        if every:
            least, most = most, least
        return (
            None if self.low is None else self.low + least,
            None if self.high is None else self.high + most,
        )

    def clip(self, xs: Span, ys: Span, every: bool = False) -> Span:
        """Emits the part of `xs` within `reach`. If it is empty, it still lies in `xs`."""
        low, high = self.reach(ys, every)
        begin = xs.begin if low is None else minimum(maximum(xs.begin, low), xs.end)
        return Span(begin, xs.end if high is None else maximum(minimum(xs.end, high), begin))


Group = Sequence[Axis]
"""The rows, the columns or the depth of a contraction."""


class Domain:
    """The points of a contraction: a box, less what lies outside its triangle, if it has one."""

    def __init__(self, triangle: Triangle | None, keeps_outer: bool):
        """Emits the box. With `keeps_outer`, it has the outer points that have no inner ones."""
        self._bands: dict[tuple[SSAValue, SSAValue], _Band] = {}
        self._boxed: dict[Axis, Axis] = {}
        self.conditions: list[Expr] = []
        """What must hold for the box and the clipped spans to be right."""
        if triangle is None:
            return
        inner, outer, slope, *moving = triangle
        band = _Band(slope, *(None if x is None else emit_polynomial(x) for x in moving))
        ys = Span(Expr(outer.begin), Expr(outer.end))
        own = Expr(inner.begin), Expr(inner.end)
        xs = Span(*(old if x is None else x for old, x in zip(own, band.reach(ys), strict=True)))
        self.conditions = [(n > -_MODEST) & (n < _MODEST) for n in (*xs, *ys)]
        self.conditions.append(ys.begin < ys.end)
        if band.low is not None and band.high is not None:
            self.conditions.append(band.low < band.high)
        if not keeps_outer:
            ys = band.mirrored().clip(ys, xs)
        for axis, span in ((inner, xs), (outer, ys)):
            self._boxed[axis] = axis._replace(begin=span.begin.value, end=span.end.value)
        band = band.shifted(xs.begin, ys.begin)
        self._bands[inner.variable, outer.variable] = band
        self._bands[outer.variable, inner.variable] = band.mirrored()

    def boxed(self, group: Group) -> list[Axis]:
        """Returns some axes with the bounds of the box."""
        return [self._boxed.get(axis, axis) for axis in group]

    def clip(self, group: Group, span: Span, other: Group, at: Span, every: bool = False) -> Span:
        """Emits the part of a span that meets some of the points `at` of another group, or all."""
        band = self._bands.get((group[0].variable, other[0].variable)) if self._bands else None
        return span if band is None else band.clip(span, at, every)
