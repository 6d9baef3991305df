"""What the importer's modules share: helpers that read TVM's nodes, and the table of variables."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, cast

from tvm_ffi import Object, WalkResult, structural_walk
from xdsl.dialects import memref
from xdsl.dialects.builtin import DYNAMIC_INDEX, MemRefType
from xdsl.ir import Attribute, SSAValue

from ...dialects.builder import Index, as_expr, exprs
from ...dialects.expr import Expr, emit, maximum, parse_dtype
from ...dialects.types import element_type, is_strided, shape_of
from ...passes.utils.buffers import extents
from ...passes.utils.launches import Launch

Node = Any
"""Any node of TVM's IR. TVM's classes have no types that a checker can read."""


class Unsupported(Exception):
    """Raised for a node that has no translation. The error will underline that node."""

    def __init__(self, node: Node, what: str = "", why: object = None):
        what = what or f"the node {kind_of(node)}"
        super().__init__(f"{what} is not supported" + (f": {why}" if why else ""))
        self.node = node


def kind_of(node: Node) -> str:
    """Returns the name of the node's class, such as "For" or "IntImm"."""
    return type(node).__name__


def op_name(node: Node) -> str | None:
    """Returns the name of the builtin that `node` calls, without its namespace, or None."""
    is_builtin = kind_of(node) == "Call" and kind_of(node.op) == "Op"
    return str(node.op.name).partition(".")[2] if is_builtin else None


def nodes_in(node: Node, test: Callable[[Node], object]) -> list[Node]:
    """Returns the nodes that pass `test`, among `node` and all that it holds, innermost first."""
    found: list[Node] = []

    def visit(inner: Node) -> None:
        if test(inner):
            found.append(inner)

    structural_walk(node, (Object, visit))
    return found


def outermost_in(node: Node, test: Callable[[Node], object]) -> list[Node]:
    """Returns the nodes of `nodes_in` that are not inside another of them."""
    found: list[Node] = []

    def visit(inner: Node) -> WalkResult | None:
        if not test(inner):
            return None
        found.append(inner)
        return WalkResult.SKIP

    structural_walk(node, (Object, visit), order="pre")
    return found


def ir_type_of(node: Node, type: Node = None) -> Attribute:
    """Returns our type for the node's own type, or for TVM's `type` if that is given."""
    type = node.ty if type is None else type
    name = "handle" if kind_of(type) == "PointerType" else str(getattr(type, "dtype", type))
    try:
        return parse_dtype(name)
    except (TypeError, ValueError):
        raise Unsupported(node, f"the type {name}") from None


def is_one(n: Index) -> bool:
    """Returns whether `n` is known while compiling to be 1."""
    return isinstance(n, int) and n == 1


@dataclass(frozen=True)
class Buffer:
    """The memref that holds one of TVM's buffers, and where the buffer's elements lie in it."""

    memory: SSAValue
    strides: Sequence[Index] | None = None
    """The strides of a view into `memory`, which then has one axis. None if it is no view."""
    offset: Index = 0

    def position(self, indices: Sequence[Expr]) -> list[Expr]:
        """Returns the indices into `memory` of the element that TVM names by `indices`."""
        if self.strides is None:
            return list(indices)
        pairs = zip(indices, self.strides, strict=True)
        terms = [i if is_one(n) else i * _with_lanes_of(n, i) for i, n in pairs]
        has_no_offset = isinstance(self.offset, int) and self.offset == 0
        if not (has_no_offset and terms):
            terms.append(as_expr(self.offset))
        lanes = next((x.lanes for x in terms if x.lanes), None)
        first, *rest = (x if x.lanes else x.broadcast(lanes) for x in terms)
        return [sum(rest, first)]


def _with_lanes_of(n: Index, model: Expr) -> Index:
    return n.broadcast(model.lanes) if isinstance(n, Expr) else n


def strides_of(memory: SSAValue) -> list[Expr]:
    """Emits the strides of a memref, in elements."""
    metadata = memref.ExtractStridedMetaDataOp(memory)
    emit(metadata)
    return exprs(metadata.strides)


def flattened(memory: SSAValue) -> SSAValue:
    """Returns a view with one axis that runs from the first element to the last, gaps included."""
    if is_strided(memory.type):
        pairs = zip(map(as_expr, extents(memory)), strides_of(memory), strict=True)
        count: Index = maximum(1 + sum(((n - 1) * step for n, step in pairs), as_expr(0)), 0)
    elif len(shape_of(memory.type)) == 1:
        return memory
    else:
        count = math.prod(extents(memory))
    space = cast(MemRefType, memory.type).memory_space
    static = DYNAMIC_INDEX if isinstance(count, Expr) else count
    type = MemRefType(element_type(memory.type), [static], memory_space=space)
    size = count.value if isinstance(count, Expr) else count
    (view,) = emit(memref.ReinterpretCastOp.from_dynamic(memory, [0], [size], [1], type))
    view.name_hint = memory.name_hint
    return view


@dataclass
class Scope:
    """Records what each of TVM's variables has become, and what surrounds the current statement.

    Each name is bound before it is used, so one table serves a whole function.
    """

    values: dict[Node, Expr] = field(default_factory=dict)
    buffers: dict[Node, Buffer] = field(default_factory=dict)
    sources: dict[Node, Node] = field(default_factory=dict)
    """For each view, the address that it starts from, which is never that of another view."""
    fragments: dict[Node, Expr] = field(default_factory=dict)
    launch: Launch | None = None
    axes: dict[Node, str] = field(default_factory=dict)
    """The tag of each variable that is bound to a thread."""
    reducer: Node = None
    """The reducer of the latest `reduce_scope`, which a `tvm_thread_allreduce` applies."""
    exits: list[tuple[str, SSAValue]] = field(default_factory=list)
    """The kinds of jump that may be taken from here, outermost first, each with its flag."""
    jumps: dict[Node, set[str]] = field(default_factory=dict)
    """The answers of `exits.jumps_from` so far, which save it from walking a statement twice."""
    result: SSAValue | None = None
    """The slot that a `return` stores its value in."""
