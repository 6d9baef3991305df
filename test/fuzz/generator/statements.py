"""Ops that are there for their effect."""

import math
from collections.abc import Callable

from xdsl.ir import Attribute, BlockArgument

from xdsl_tir.dialects.expr import Expr, const, emit_assert
from xdsl_tir.dialects.tir.math import WithinUlp
from xdsl_tir.dialects.types import index, lanes_of

from . import control, indices, memory, values
from .builder import Builder, Role


def statement(g: Builder) -> None:
    at_top = g.scope.block is g.main
    weights = {
        memory.store: 6,
        _loop: 2 * g.can_repeat(g.width) * g.has_room,
        _guard: 1 * g.has_room,
        _assertion: 0.3 * g.has_room,
        memory.scratch: 0.8 * g.can_repeat(g.width) * g.has_room,
        independent_loop: 2 * at_top,
        _approximation: 2.5 * at_top,
    }
    g.choose(weights)(g)


def _block(g: Builder) -> None:
    statement(g)
    if g.has_room and g.chance(0.4):
        statement(g)


def _loop(g: Builder) -> None:
    control.loop(g, *indices.bounds(g), None, lambda i: _block(g))


def _guard(g: Builder) -> None:
    otherwise = (lambda: _block(g)) if g.chance(0.4) else (lambda: None)
    control.branch(g, control.condition(g, 1), None, lambda: _block(g), otherwise)


def _assertion(g: Builder) -> None:
    # Any one of the checks that fail may be reported, so all must be of one kind.
    emit_assert(indices.comparison(g), "IndexError", "it fails on {}", indices.wild(g, 0))
    statement(g)


def _map(g: Builder, type: Attribute, element: Callable[[], Expr]) -> BlockArgument:
    """A loop whose iterations each write their own part of a new buffer, and nothing else."""
    lanes = lanes_of(type) or 1
    out = g.parameter(memory.buffer_type(g, type, rank=1), Role.OUTPUT)
    end = indices.as_index(memory.extent(out, 0) // lanes if lanes > 1 else memory.extent(out, 0))

    def body(i: Expr) -> None:
        g.scope.may_write = False
        x = element()
        with g.pinned():
            at = i * lanes if lanes > 1 else i
        memory.write(x, out, [at.value])

    kind = g.rng.choice(("parallel", "vectorized", None))
    control.counted(g, const(0, index), end, body, kind)
    return out


def independent_loop(g: Builder) -> None:
    op = g.rng.choice(values.EXACT_OPS)
    type = values.any_result_type(g, op)
    _map(g, type, lambda: values.by_op(g, op, type, 2))


def _approximation(g: Builder) -> None:
    op = g.rng.choice(values.APPROXIMATE_OPS)
    type = values.any_result_type(g, op)
    out = _map(g, type, lambda: values.by_op(g, op, type, 1))
    # Just below a power of two an error spans twice as many floats, and the reference rounds too.
    g.ulps[out.index] = math.ceil(2 * op.get_trait(WithinUlp).bound) + 1
