"""TVM's blocks. One that reduces may do so in any order, and so becomes a `tir.reduce`.

for k in 0..n:
  block:  init: c[i] = 0      =>   c[i] = reduce sum (k in 0..n): a[i, k]
          c[i] += a[i, k]
"""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext
from dataclasses import dataclass
from typing import Self

from tvm.sym import Analyzer
from tvm.tirx import ForKind, IterVar
from tvm_ffi import structural_equal

from ...dialects.expr import Expr
from ...dialects.types import is_scalar, scalar_of
from ...passes.utils.building import reduce, when
from ...passes.utils.reducing import COMBINERS
from .allocations import allocate
from .calls import data_of
from .expressions import Expressions
from .scope import Node, kind_of, nodes_in, type_of

Run = Callable[[Expressions, Node], None]
Counting = Callable[[Expressions, Node], AbstractContextManager[None]]

_KINDS = {"Add": "sum", "Max": "max", "Min": "min"}


def _is_true(node: Node) -> bool:
    return kind_of(node) == "IntImm" and bool(node.value)


def _bind(e: Expressions, realize: Node, reducing: bool) -> list[Node]:
    """Gives their values to the block's axes of one kind."""
    pairs = zip(realize.block.iter_vars, realize.iter_values, strict=True)
    chosen = [(x, value) for x, value in pairs if (x.iter_type == IterVar.CommReduce) == reducing]
    e.scope.values.update((axis.var, e.index(value)) for axis, value in chosen)
    return [axis for axis, _ in chosen]


def realize(e: Expressions, node: Node, run: Run) -> None:
    block = node.block
    with nullcontext() if _is_true(node.predicate) else when(e.value(node.predicate)):
        _bind(e, node, reducing=False)
        axes = _bind(e, node, reducing=True)
        for var in block.alloc_buffers:
            allocate(e, var, block.body)
        if block.init is not None:
            with ExitStack() as first:
                for axis in axes:
                    first.enter_context(when(e.scope.values[axis.var] == e.index(axis.dom.min)))
                run(e, block.init)
        run(e, block.body)


def _starts_with_init(loops: Sequence[Node], realize: Node) -> bool:
    """`init` runs where each reduction axis is at its start, which need not be the first trip."""
    first_trip = Analyzer()
    for loop in loops:
        first_trip.bind(loop.loop_var, loop.min)
    pairs = zip(realize.block.iter_vars, realize.iter_values, strict=True)
    return all(
        first_trip.can_prove_equal(value, axis.dom.min)
        for axis, value in pairs
        if axis.iter_type == IterVar.CommReduce
    )


@dataclass(frozen=True)
class Reduction:
    """A block with an `init`, directly inside all of the loops that it reduces over."""

    loops: Sequence[Node]
    realize: Node

    @classmethod
    def at(cls, loop: Node) -> Self | None:
        loops, node = [], loop
        while kind_of(node) == "For" and node.kind == ForKind.SERIAL and node.step is None:
            loops, node = [*loops, node], node.body
        if kind_of(node) != "SBlockRealize" or node.block.init is None or node.block.alloc_buffers:
            return None
        counters = {x.loop_var for x in loops}

        def variables(expression: Node) -> set[Node]:
            return set(nodes_in(expression, lambda x: kind_of(x) == "Var"))

        for axis, value in zip(node.block.iter_vars, node.iter_values, strict=True):
            used = variables(value)
            if not (
                used <= counters
                if axis.iter_type == IterVar.CommReduce
                else used.isdisjoint(counters)
            ):
                return None
        axes = {x.var for x in node.block.iter_vars if x.iter_type == IterVar.CommReduce}
        if axes & variables(node.block.init):
            return None
        reduced = {x for value in node.iter_values for x in variables(value)}
        bounds = {x for inner in loops for n in (inner.min, inner.extent) for x in variables(n)}
        fits = _is_true(node.predicate) and counters <= reduced and counters.isdisjoint(bounds)
        return cls(loops, node) if fits and _starts_with_init(loops, node) else None

    def emit(self, e: Expressions, run: Run, counting: Counting) -> None:
        _bind(e, self.realize, reducing=False)
        block = self.realize.block
        if (term := self._term(e)) is not None:
            with e.script.at(block.body):
                return self._reduce(e, _KINDS[kind_of(block.body.value)], term)
        run(e, block.init)
        with ExitStack() as nest:
            for loop in self.loops:
                nest.enter_context(counting(e, loop))
            _bind(e, self.realize, reducing=True)
            run(e, block.body)

    def _term(self, e: Expressions) -> Node | None:
        """What the body adds to the element that `init` sets, if it does no more."""
        init, body = self.realize.block.init, self.realize.block.body
        if {kind_of(init), kind_of(body)} != {"BufferStore"} or kind_of(body.value) not in _KINDS:
            return None

        def is_the_element(node: Node, var: Node) -> bool:
            return var.same_as(body.buffer) and structural_equal(node.indices, body.indices)

        def owner(var: Node) -> Node:
            source = data_of(e.scope.sources[var]) if var in e.scope.sources else None
            return var if source is None else source

        def reads_it(node: Node) -> bool:
            return kind_of(node) == "TensorLoad" and owner(node.source).same_as(owner(body.buffer))

        total, term, type = body.value.a, body.value.b, type_of(body.value)
        is_update = reads_it(total) and is_the_element(total, total.source)
        is_number = is_scalar(type) and not scalar_of(type).is_bool
        simple = is_update and is_number and is_the_element(init, init.buffer)
        return term if simple and not nodes_in(term, reads_it) else None

    def _reduce(self, e: Expressions, kind: str, term: Node) -> None:
        init, type = self.realize.block.init, type_of(term)

        def body(*counters: Expr) -> list[Expr]:
            e.scope.values.update(zip((x.loop_var for x in self.loops), counters, strict=True))
            _bind(e, self.realize, reducing=True)
            return [e.value(term)]

        ranges = [(e.size(x.min), e.size(x.min) + e.size(x.extent)) for x in self.loops]
        total, scalar = reduce(kind, ranges, type, body), scalar_of(type)
        # TVM starts a float's max from the lowest finite value, which is wrong for −inf.
        bound = scalar.max_finite if scalar.is_float else scalar.highest
        identity = {"sum": 0, "max": -bound if scalar.is_float else scalar.lowest, "min": bound}[
            kind
        ]
        if kind_of(init.value) not in ("IntImm", "FloatImm") or init.value.value != identity:
            total = COMBINERS[kind](e.value(init.value), total)
        e.store(total, init.buffer, init.indices, init)
