"""Translates TVM's statements to ops."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import cast

from tvm.tirx import ForKind
from tvm_ffi import structural_equal
from xdsl.dialects.builtin import i1

from ...dialects import tir
from ...dialects.builder import Body, as_expr, branch, for_each, repeat_while, store, when
from ...dialects.expr import Expr, const, emit_assert
from ...dialects.tir.control import ERROR_KINDS
from ...dialects.tir.launch import THREAD_TAGS
from ...dialects.types import element_type
from ...passes.utils.building import owner_of
from ...passes.utils.launches import Launch, bound_loop
from ..values.building import name_value
from . import blocks, exits
from .allocations import allocate, declare
from .calls import evaluate
from .expressions import Expressions, select_lazily
from .scope import Node, Unsupported, is_one, kind_of, nodes_in

_KINDS = {
    ForKind.SERIAL: None,
    ForKind.PARALLEL: "parallel",
    ForKind.VECTORIZED: "vectorized",
    ForKind.UNROLLED: "unrolled",
}

_THREAD_EXTENT = "thread_extent"


def run(e: Expressions, node: Node, around: Node = None) -> None:
    """Emits a statement. `around` is the sequence that it stands in, if there is one."""
    try:
        with e.script.at(node):
            _run(e, node, around)
    except TypeError as error:  # TVM checks few types before it generates code.
        raise Unsupported(node, "this statement", error) from error
    except RecursionError:
        raise Unsupported(node, "an expression that is nested this deeply") from None


def _run(e: Expressions, node: Node, around: Node) -> None:
    match kind_of(node):
        case "SeqStmt":
            with ExitStack() as rest:
                for inner in node.seq:
                    run(e, inner, node)
                    rest.enter_context(exits.skipped_after(e.scope, inner))
        case _ if exits.jump_of(node):
            if kind_of(node) == "Return" and (result := e.scope.result) is not None:
                store(e.value(node.value).cast(element_type(result.type)), result)
            exits.jump(e.scope, node)
        case "For" | "While" if exits.jumps_from(e.scope, node.body):
            _loop_with_jumps(e, node)
        case "For":
            _for(e, node)
        case "SBlockRealize":
            blocks.realize(e, node, run)
        case "BufferStore":
            e.store(e.value(node.value), node.buffer, node.indices, node)
        case "Bind":
            e.scope.values[node.var] = e.wide(node.value)
        case "Evaluate":
            evaluate(e, node.value)
        case "IfThenElse" if node.else_case is None:
            with when(e.value(node.condition)):
                run(e, node.then_case)
        case "IfThenElse":
            arms = _as_body(e, node.then_case), _as_body(e, node.else_case)
            branch(e.value(node.condition), *arms)
        case "While":
            repeat_while([], lambda: e.value(node.condition), _as_body(e, node.body))
        case "AllocBuffer":
            allocate(e, node.buffer, node if around is None else around)
        case "DeclBuffer":
            declare(e, node)
        case "AssertStmt":
            _assert(e, node)
        case "AttrStmt":
            _attribute(e, node)
        case _:
            raise Unsupported(node)


def _as_body(e: Expressions, node: Node) -> Body:
    """Returns a function that emits a statement as the body of a region, and yields no values."""

    def body() -> list[Expr]:
        run(e, node)
        return []

    return body


@contextmanager
def counting(e: Expressions, node: Node) -> Iterator[None]:
    """Emits a loop around what is emitted inside, or no loop if it has just one iteration."""
    begin, extent = e.size(node.min), e.size(node.extent)
    if node.kind not in _KINDS:
        raise Unsupported(node, "a thread binding that TVM's passes have left")
    if is_one(extent):
        e.scope.values[node.loop_var] = as_expr(begin)
        yield
        return
    step = 1 if node.step is None else e.size(node.step)
    is_unit = is_one(step)
    bounds = (begin, begin + extent) if is_unit else (0, (extent + step - 1) // step)
    with for_each(*bounds, _KINDS[node.kind]) as i:
        name_value(i.value, node.loop_var.name)
        e.scope.values[node.loop_var] = i if is_unit else begin + i * step
        yield


def _for(e: Expressions, node: Node) -> None:
    if (reduction := blocks.Reduction.at(node)) is not None:
        reduction.emit(e, run, counting)
        return
    with counting(e, node):
        run(e, node.body)


def _loop_with_jumps(e: Expressions, node: Node) -> None:
    """Emits a `For` or a `While` that a jump may leave, as a serial loop whatever its kind."""
    initial, end, step = list[Expr](), 0, 1
    if kind_of(node) == "For":
        initial = [e.index(node.min)]
        step = 1 if node.step is None else e.size(node.step)
        end = initial[0] + e.size(node.extent)

    def goes_on(*counter: Expr) -> Expr:
        def test() -> Expr:
            return counter[0] < end if counter else e.value(node.condition)

        return select_lazily(exits.has_left(e.scope), lambda: const(False, i1), test)

    def iteration(*counter: Expr) -> list[Expr]:
        if counter:
            e.scope.values[node.loop_var] = counter[0]
        with exits.left_by(e.scope, "Continue"):
            run(e, node.body)
        return [i + step for i in counter]

    with exits.left_by(e.scope, "Break"):
        repeat_while(initial, goes_on, iteration)


def _assert(e: Expressions, node: Node) -> None:
    message = "".join(part.value for part in node.message_parts)
    kind = node.error_kind.value if node.error_kind.value in ERROR_KINDS else "RuntimeError"
    emit_assert(e.value(node.condition), kind, message)


def _attribute(e: Expressions, node: Node) -> None:
    """Emits an `AttrStmt`. Any attribute but a thread's extent or a reducer is an ignored hint."""
    if node.attr_key == _THREAD_EXTENT and e.scope.launch is None:
        _launch(e, node)
        return
    if node.attr_key == "reduce_scope":
        e.scope.reducer = node.node
    run(e, node.body)


def _launch(e: Expressions, node: Node) -> None:
    """Emits one nest of thread loops for all the thread axes at and inside `node`.

    In TVM the axes may nest in any order, with statements between them.
    """
    axes = nodes_in(node, lambda x: kind_of(x) == "AttrStmt" and x.attr_key == _THREAD_EXTENT)
    extents = {axis.node.thread_tag: axis.value for axis in axes}
    for axis in axes:
        if (tag := axis.node.thread_tag) not in THREAD_TAGS:
            raise Unsupported(axis, f'the thread tag "{tag}"')
        if not structural_equal(axis.value, extents[tag]):
            raise Unsupported(axis, f"a launch that gives {tag} two extents")
    sizes = {tag: as_expr(e.size(extents[tag])) for tag in THREAD_TAGS if tag in extents}
    sizes = {"blockIdx.x": as_expr(1), "threadIdx.x": 1} | sizes  # A launch needs these two.
    with ExitStack() as nest:
        ids = {
            tag: nest.enter_context(bound_loop(tag, sizes[tag]))
            for tag in THREAD_TAGS
            if tag in sizes
        }
        for axis in axes:
            e.scope.values[axis.node.var] = ids[axis.node.thread_tag]
            e.scope.axes[axis.node.var] = axis.node.thread_tag
        e.scope.launch = Launch([cast(tir.ForOp, owner_of(i)) for i in ids.values()])
        outside, e.scope.exits = e.scope.exits, []  # No jump may leave a launch.
        run(e, node.body)
        e.scope.launch, e.scope.exits = None, outside
