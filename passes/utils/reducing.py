"""What the passes need to spell a `tir.reduce` out."""

import operator
from collections.abc import Sequence

from xdsl.dialects.builtin import f32
from xdsl.ir import Attribute

from ...dialects.expr import Expr, const, maximum, minimum
from ...dialects.types import scalar_of, with_element
from .building import Body, Combiner, Index, loop

COMBINERS: dict[str, Combiner] = {"sum": operator.add, "max": maximum, "min": minimum}


def identity(kind: str, type: Attribute) -> Expr:
    scalar = scalar_of(type)
    return const({"sum": 0, "max": scalar.lowest, "min": scalar.highest}[kind], type)


def accumulator_type(type: Attribute) -> Attribute:
    scalar = scalar_of(type)
    return with_element(type, f32) if scalar.is_float and scalar.bits < 32 else type


def carry_through(
    ranges: Sequence[tuple[Index, Index]], initial: Sequence[Expr], body: Body
) -> Sequence[Expr]:
    """Nested loops, whose `body` takes a list of their counters and then the carried values."""

    def nest(counters: Sequence[Expr], *carried: Expr) -> Sequence[Expr]:
        if len(counters) == len(ranges):
            return body(counters, *carried)
        return loop(*ranges[len(counters)], 1, carried, lambda i, *xs: nest([*counters, i], *xs))

    return nest([], *initial)
