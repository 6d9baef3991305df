"""Builders that write a `tir.reduce` out as loops."""

import operator
from collections.abc import Sequence

from xdsl.dialects.builtin import f32
from xdsl.ir import Attribute

from ...dialects.builder import Body, Index, loop
from ...dialects.expr import Expr, const, maximum, minimum
from ...dialects.types import scalar_of, with_element
from .building import Combiner

COMBINERS: dict[str, Combiner] = {"sum": operator.add, "max": maximum, "min": minimum}


def identity(kind: str, type: Attribute) -> Expr:
    """Emits the result of a reduction over an empty range."""
    scalar = scalar_of(type)
    return const({"sum": 0, "max": scalar.lowest, "min": scalar.highest}[kind], type)


def accumulator_type(type: Attribute) -> Attribute:
    """Returns the type in which to reduce values of `type`: f32 for narrower floats."""
    scalar = scalar_of(type)
    return with_element(type, f32) if scalar.is_float and scalar.bits < 32 else type


def carry_through(
    ranges: Sequence[tuple[Index, Index]], initial: Sequence[Expr], body: Body
) -> Sequence[Expr]:
    """Emits a nest of `scf.for` loops that carries values, and returns their final values.

    `body` takes a list of the induction variables, and then the carried values.
    """

    def nest(counters: Sequence[Expr], *carried: Expr) -> Sequence[Expr]:
        if len(counters) == len(ranges):
            return body(counters, *carried)
        return loop(*ranges[len(counters)], 1, carried, lambda i, *xs: nest([*counters, i], *xs))

    return nest([], *initial)
