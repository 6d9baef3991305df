"""Statements that pass tensors through loops, branches, blocks and calls."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from xdsl.dialects import cf, func, scf
from xdsl.ir import Block, Region
from xdsl.rewriter import InsertPoint

from xdsl_tir.dialects import builder, tir
from xdsl_tir.dialects.builder import as_expr, define_results, exprs, fill_block
from xdsl_tir.dialects.expr import Expr, emit, inserting
from xdsl_tir.dialects.types import index

from .updates import store_element, update_tile
from .writer import MAX_DEPTH, USABLE, Shape, Tensor, Writer


def _some(g: Writer) -> list[Tensor]:
    return [g.pick() for _ in range(g.rng.choice((1, 1, 2, 2, 3)))]


def _named(values: Sequence[Expr], models: Sequence[Tensor]) -> list[Tensor]:
    return [Tensor(x, t.shape) for x, t in zip(values, models, strict=True)]


def _add(g: Writer, results: Sequence[Expr], models: Sequence[Tensor]) -> None:
    for t in _named(results, models):
        g.add(t)


def _body(g: Writer, models: Sequence[Tensor]) -> list[Expr]:
    """Writes a few statements, and returns a tensor of each shape that is wanted."""
    g.statements(g.rng.choice((0, 1, 2, 2, 3, 4)))
    results: list[Tensor] = []
    for t in models:
        is_other = g.chance(0.8)
        fresh = g.pick(lambda u, t=t: u.shape == t.shape and not any(u is x for x in results))
        results.append(fresh if fresh and is_other else g.like(t))
    return [t.x for t in results]


def _trips(g: Writer) -> Expr:
    return g.n % 4 if g.chance(0.5) else as_expr(g.rng.choice((0, 1, 2, 3, 3, 3, 3)))


def counted_loop(g: Writer) -> None:
    if g.depth < MAX_DEPTH:
        carried = _some(g)

        def body(i: Expr, *values: Expr) -> list[Expr]:
            with g.scope(_named(values, carried), i):
                return _body(g, carried)

        _add(g, builder.loop(0, _trips(g), 1, [t.x for t in carried], body), carried)


def repetition(g: Writer) -> None:
    """Updates a tensor from outside in each iteration of a loop, which must start afresh."""
    if g.depth < MAX_DEPTH:
        t = g.pick()
        own = g.compute(t.shape, lambda *at: g.at(t, at), USABLE) or t
        with builder.for_each(0, _trips(g)) as i, g.scope([own], i):
            if updated := g.rng.choice((store_element, update_tile))(g):
                g.record(updated)
            g.statements(g.rng.randrange(2))


def while_loop(g: Writer) -> None:
    if g.depth >= MAX_DEPTH:
        return
    carried, trips = _some(g), _trips(g)

    def head(i: Expr, *values: Expr) -> list[Expr]:
        with g.scope(_named(values, carried), i):
            return [i < trips, i, *(values if g.chance(0.6) else _body(g, carried))]

    def rest(i: Expr, *values: Expr) -> list[Expr]:
        with g.scope(_named(values, carried), i):
            return [i + 1, *_body(g, carried)]

    initial = [as_expr(0), *(t.x for t in carried)]
    _, *results = builder.while_loop(initial, [x.type for x in initial], head, rest)
    _add(g, results, carried)


def branch(g: Writer) -> None:
    if g.depth < MAX_DEPTH + 1:
        models = _some(g)

        def arm() -> list[Expr]:
            with g.scope():
                return _body(g, models)

        _add(g, builder.branch(g.condition(), arm, arm), models)


def if_then_else(cond: Expr, then: Callable[[], Expr], otherwise: Callable[[], Expr]) -> Expr:
    blocks = Block(), Block()
    emit(op := tir.IfThenElseOp.create(operands=[cond.value], regions=list(map(Region, blocks))))
    types = fill_block(op, blocks[0], then, tir.YieldOp, "an arm")
    fill_block(op, blocks[1], otherwise, tir.YieldOp, "an arm")
    return define_results(op, types)[0]


def choice(g: Writer) -> Tensor:
    """Chooses between two tensors, in arms that are pure."""
    t = g.pick()

    def arm() -> Expr:
        u = g.like(t)
        doubled = g.chance(0.25) and g.compute(u.shape, lambda *at: g.at(u, at) * 2, 128)
        return (doubled or u).x

    chosen = Tensor(if_then_else(g.condition(), arm, arm), t.shape)
    if g.chance(0.5):  # Others may be updated before the choice is looked at.
        g.statements(2)
        g.record(chosen)
    return chosen


def blocks(g: Writer) -> None:
    """Writes a loop or a fork as blocks, which pass some tensors and use others directly."""
    if g.depth >= MAX_DEPTH:
        return
    carried, trips, is_loop = _some(g), _trips(g), g.chance(0.6)
    types = [t.x.type for t in carried]
    entry, head = Block(), Block(arg_types=[index, *types])
    body, done = (Block(arg_types=types if g.chance(0.5) else []) for _ in range(2))
    emit(op := scf.ExecuteRegionOp(types, Region([entry, head, body, done])))
    i, *values = exprs(head.args)

    def at_end(block: Block):
        return inserting(InsertPoint.at_end(block), op.location)

    def passed_to(block: Block) -> list:
        return [g.like(t).x.value for t in carried] if block.args else []

    def arriving(block: Block) -> list[Tensor]:
        return _named(exprs(block.args), carried) if block.args else []

    with at_end(entry):
        emit(cf.BranchOp(head, as_expr(0).value, *(t.x.value for t in carried)))
    with g.scope(current := _named(values, carried), i):
        with at_end(head):
            g.statements(g.rng.randrange(3))
            more = (i < trips).value
            emit(cf.ConditionalBranchOp(more, body, passed_to(body), done, passed_to(done)))
        with at_end(body), g.scope(arriving(body)):
            if g.chance(0.5):
                g.record(g.rng.choice(current))
            following = [x.value for x in _body(g, carried)]
            if is_loop:
                emit(cf.BranchOp(head, (i + 1).value, *following))
            else:
                emit(cf.BranchOp(done, *following[: len(done.args)]))
        with at_end(done), g.scope(arriving(done)):
            probe(g)
            emit(scf.YieldOp(*(x.value for x in _body(g, carried))))
    _add(g, exprs(op.results), carried)


class _Callee(NamedTuple):
    function: func.FuncOp
    tensors: list[Shape]
    buffers: list[Shape]
    results: list[Shape]


def _define(g: Writer, tensors: list[Tensor], buffers: list[Tensor]) -> _Callee:
    entry = Block(arg_types=[index, *(t.x.type for t in (*tensors, *buffers))])
    n, *parameters = exprs(entry.args)
    own = _named(parameters, [*tensors, *buffers])
    inner = replace(g, n=n, counters=[], log=None, depth=g.depth + 1)
    inner.tensors, inner.buffers = own[: len(tensors)], own[len(tensors) :]
    with inserting(InsertPoint.at_end(entry), g.module.location):
        inner.statements(g.rng.randint(0, 4))
        results = _some(inner)
        emit(end := func.ReturnOp(*(t.x.value for t in results)))
    types, visibility = (entry.arg_types, end.operand_types), None if g.chance(0.1) else "private"
    function = func.FuncOp(f"f{len(g.callees)}", types, Region(entry), visibility)
    g.module.body.block.add_op(function)
    shapes = ([t.shape for t in group] for group in (tensors, buffers, results))
    g.callees.append(_Callee(function, *shapes))
    return g.callees[-1]


def call(g: Writer) -> None:
    """Calls a new function, or one that has been called with other tensors."""
    if g.depth >= MAX_DEPTH:
        return
    tensors, buffers = {t.shape for t in g.tensors}, {m.shape: m for m in g.buffers}
    known = [f for f in g.callees if tensors >= {*f.tensors} and buffers.keys() >= {*f.buffers}]
    if known and g.chance(0.6):
        callee = g.rng.choice(known)
    else:
        callee = _define(g, _some(g), g.buffers[-1:] * g.chance(0.4))
    arguments = [g.pick(lambda t, shape=shape: t.shape == shape) for shape in callee.tensors]
    arguments += [buffers[shape] for shape in callee.buffers]
    name, types = callee.function.sym_name.data, callee.function.function_type.outputs.data
    results = emit(func.CallOp(name, [g.n.value, *(t.x.value for t in arguments)], types))
    for x, shape in zip(exprs(results), callee.results, strict=True):
        g.add(Tensor(x, shape))


def probe(g: Writer) -> None:
    """Looks at a tensor that may be several statements old."""
    g.record(g.rng.choice(g.tensors[-5:]))
