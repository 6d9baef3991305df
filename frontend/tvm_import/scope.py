"""What TVM's variables and buffers have become, and the error for what nothing can stand for."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, cast

from tvm_ffi import Object, structural_walk
from xdsl.dialects import memref
from xdsl.dialects.builtin import DYNAMIC_INDEX, MemRefType
from xdsl.ir import Attribute, SSAValue

from ...dialects.expr import Expr, emit, maximum, parse_dtype
from ...dialects.types import element_type, is_strided, shape_of
from ...passes.utils.buffers import extents
from ...passes.utils.building import Index, as_expr, exprs
from ...passes.utils.launches import Launch

Node = Any
"""One of TVM's. Its classes have no types that a checker can read."""


class Unsupported(Exception):
    def __init__(self, node: Node, what: str = "", why: object = None):
        what = what or f"the node {kind_of(node)}"
        super().__init__(f"{what} is not supported" + (f": {why}" if why else ""))
        self.node = node


def kind_of(node: Node) -> str:
    return type(node).__name__


def op_name(node: Node) -> str | None:
    """Without its namespace, if `node` calls one of TVM's builtins."""
    is_builtin = kind_of(node) == "Call" and kind_of(node.op) == "Op"
    return str(node.op.name).partition(".")[2] if is_builtin else None


def nodes_in(node: Node, test: Callable[[Node], object]) -> list[Node]:
    found: list[Node] = []
    structural_walk(node, (Object, lambda inner: found.append(inner) if test(inner) else None))
    return found


def type_of(node: Node, type: Node = None) -> Attribute:
    type = node.ty if type is None else type
    name = "handle" if kind_of(type) == "PointerType" else str(getattr(type, "dtype", type))
    try:
        return parse_dtype(name)
    except (TypeError, ValueError):
        raise Unsupported(node, f"the type {name}") from None


def is_one(n: Index) -> bool:
    """Whether it is known to be."""
    return isinstance(n, int) and n == 1


@dataclass(frozen=True)
class Buffer:
    memory: SSAValue
    strides: Sequence[Index] | None = None
    """If there are any, the memory has one axis, and this is a view of it."""
    offset: Index = 0

    def position(self, indices: Sequence[Expr]) -> list[Expr]:
        if self.strides is None:
            return list(indices)
        pairs = zip(indices, self.strides, strict=True)
        terms = [i if is_one(n) else i * _like(n, i) for i, n in pairs]
        if not (isinstance(self.offset, int) and self.offset == 0 and terms):
            terms.append(as_expr(self.offset))
        lanes = next(filter(None, (x.lanes for x in terms)), None)
        first, *rest = (x if x.lanes else x.broadcast(lanes) for x in terms)
        return [sum(rest, first)]


def _like(n: Index, model: Expr) -> Index:
    return n.broadcast(model.lanes) if isinstance(n, Expr) else n


def strides_of(memory: SSAValue) -> list[Expr]:
    return exprs(emit(memref.ExtractStridedMetaDataOp(memory)))[2 + len(shape_of(memory.type)) :]


def flattened(memory: SSAValue) -> SSAValue:
    """A view with one axis, from the first element to the last, over any gaps between them."""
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
    """Each name is bound before it is used, so one table serves a whole function."""

    values: dict[Node, Expr] = field(default_factory=dict)
    buffers: dict[Node, Buffer] = field(default_factory=dict)
    sources: dict[Node, Node] = field(default_factory=dict)
    """For each view, the address that it starts from, which is never that of another view."""
    fragments: dict[Node, Expr] = field(default_factory=dict)
    launch: Launch | None = None
    axes: dict[Node, str] = field(default_factory=dict)
    """The tag of each variable that is bound to a thread."""
    reducer: Node = None
    exits: list[tuple[str, SSAValue]] = field(default_factory=list)
    """Where each kind of jump would go, outermost first, with the flag that says that one has."""
    result: SSAValue | None = None
