"""Translates TVM's blocks. One that reduces may do so in any order, so it becomes a `tir.reduce`.

    for k in 0..n:
      block:  init: c[i] = 0      =>   c[i] = reduce sum (k in 0..n): a[i, k]
              c[i] += a[i, k]

Any other block becomes its body, after its `init` under a test for the first iteration.
"""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext
from dataclasses import dataclass
from typing import Self

from tvm.sym import Analyzer
from tvm.tirx import ForKind, IterVar
from tvm_ffi import structural_equal

from ...dialects.builder import reduce, when
from ...dialects.expr import Expr
from ...dialects.scalars import Scalar
from ...dialects.types import is_scalar, scalar_of
from ...passes.utils.reducing import COMBINERS
from .allocations import allocate
from .calls import data_of
from .expressions import Expressions
from .scope import Node, ir_type_of, kind_of, nodes_in

Run = Callable[[Expressions, Node], None]
"""`statements.run`, which is passed in because that module imports this one."""

Counting = Callable[[Expressions, Node], AbstractContextManager[None]]
"""`statements.counting`, which emits the header of a loop, and is passed in like `Run`."""


_KINDS = {"Add": "sum", "Max": "max", "Min": "min"}


def _is_true(node: Node) -> bool:
    return kind_of(node) == "IntImm" and bool(node.value)


def _bind(e: Expressions, realize: Node, reducing: bool) -> list[Node]:
    """Binds either the block's reduction axes or its other axes, and returns those axes."""
    pairs = zip(realize.block.iter_vars, realize.iter_values, strict=True)
    chosen = [(x, value) for x, value in pairs if (x.iter_type == IterVar.CommReduce) == reducing]
    e.scope.values.update((axis.var, e.index(value)) for axis, value in chosen)
    return [axis for axis, _ in chosen]


def realize(e: Expressions, node: Node, run: Run) -> None:
    """Emits a block where it stands, with its `init` under a test for the first iteration."""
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
    """Returns whether the first iteration of `loops` is the one that runs the block's `init`.

    `init` runs where each reduction axis is at its start, which may be in a later iteration.
    """
    first_iteration = Analyzer()
    for loop in loops:
        first_iteration.bind(loop.loop_var, loop.min)
    pairs = zip(realize.block.iter_vars, realize.iter_values, strict=True)
    return all(
        first_iteration.can_prove_equal(value, axis.dom.min)
        for axis, value in pairs
        if axis.iter_type == IterVar.CommReduce
    )


def _variables(node: Node) -> set[Node]:
    return set(nodes_in(node, lambda x: kind_of(x) == "Var"))


def _are_reduction_loops(loops: Sequence[Node], realize: Node) -> bool:
    """Returns whether `loops` run over exactly the reduction axes of a block, and in a box."""
    counters = {loop.loop_var for loop in loops}
    axes, used = set[Node](), set[Node]()
    for axis, value in zip(realize.block.iter_vars, realize.iter_values, strict=True):
        if axis.iter_type == IterVar.CommReduce:
            axes.add(axis.var)
            used |= _variables(value)
        elif counters & _variables(value):
            return False
    if used != counters or axes & _variables(realize.block.init):
        return False
    bounds = [bound for loop in loops for bound in (loop.min, loop.extent)]
    return not any(counters & _variables(bound) for bound in bounds)


def _identity_in_tvm(kind: str, scalar: Scalar) -> float:
    """Returns the value that TVM starts a reduction from, when it means no initial value.

    For a float's max that is the lowest finite value, which would be the wrong result for −inf.
    """
    if kind == "sum":
        return 0
    if scalar.is_float:
        return -scalar.max_finite if kind == "max" else scalar.max_finite
    return scalar.lowest if kind == "max" else scalar.highest


@dataclass(frozen=True)
class Reduction:
    """A block with an `init`, directly inside all of the loops that it reduces over."""

    loops: Sequence[Node]
    realize: Node

    @classmethod
    def at(cls, loop: Node) -> Self | None:
        """Returns the reduction whose outermost loop is `loop`, if there is one."""
        loops, node = [], loop
        while kind_of(node) == "For" and node.kind == ForKind.SERIAL and node.step is None:
            loops.append(node)
            node = node.body
        if kind_of(node) != "SBlockRealize" or node.block.init is None or node.block.alloc_buffers:
            return None
        if not (_is_true(node.predicate) and _are_reduction_loops(loops, node)):
            return None
        return cls(loops, node) if _starts_with_init(loops, node) else None

    def emit(self, e: Expressions, run: Run, counting: Counting) -> None:
        """Emits a `tir.reduce` for a sum, a max or a min, and otherwise `init` and then loops."""
        _bind(e, self.realize, reducing=False)
        block = self.realize.block
        if (term := self._term(e)) is not None:
            with e.script.at(block.body):
                self._reduce(e, _KINDS[kind_of(block.body.value)], term)
            return
        run(e, block.init)
        with ExitStack() as nest:
            for loop in self.loops:
                nest.enter_context(counting(e, loop))
            _bind(e, self.realize, reducing=True)
            run(e, block.body)

    def _term(self, e: Expressions) -> Node | None:
        """Returns what the body combines into the element that `init` sets, if it does no more."""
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

        total, term, type = body.value.a, body.value.b, ir_type_of(body.value)
        is_update = reads_it(total) and is_the_element(total, total.source)
        is_number = is_scalar(type) and not scalar_of(type).is_bool
        simple = is_update and is_number and is_the_element(init, init.buffer)
        return term if simple and not nodes_in(term, reads_it) else None

    def _reduce(self, e: Expressions, kind: str, term: Node) -> None:
        init, type = self.realize.block.init, ir_type_of(term)

        def body(*counters: Expr) -> list[Expr]:
            e.scope.values.update(zip((x.loop_var for x in self.loops), counters, strict=True))
            _bind(e, self.realize, reducing=True)
            return [e.value(term)]

        ranges = [(e.size(x.min), e.size(x.min) + e.size(x.extent)) for x in self.loops]
        total = reduce(kind, ranges, body)
        identity = _identity_in_tvm(kind, scalar_of(type))
        if kind_of(init.value) not in ("IntImm", "FloatImm") or init.value.value != identity:
            total = COMBINERS[kind](e.value(init.value), total)
        e.store(total, init.buffer, init.indices, init)
