"""TVM's expressions as values.

A value wraps in its type, as in TVM. An index is computed in 64 bits, so that the offsets of a
large buffer do not wrap and the range analysis sees through them. That goes only for its sums and
products: what it divides, compares or casts is a value.

Guards and bindings are values that the range analysis must see through too. So int32 arithmetic on
counters and sizes is done there on indices and then wrapped, and `wrapping` removes the idle wraps.
"""

from collections.abc import Callable, Sequence

from xdsl.dialects.builtin import StringAttr, i1, i64
from xdsl.ir import Block, SSAValue

from ...dialects import tir
from ...dialects.expr import Expr, apply, build_op, const, select
from ...dialects.types import element_type, index, lanes_of, scalar_of, string, with_lanes
from ...passes.utils.building import Index, load, store
from ...passes.utils.vectors import lane, load_lanes, store_lanes, with_lane
from ..values.building import branch
from .scope import Buffer, Node, Scope, Unsupported, is_one, kind_of, nodes_in, op_name, type_of
from .script import Script
from .wrapping import wrap

_MODULAR = {"Add": tir.AddOp, "Sub": tir.SubOp, "Mul": tir.MulOp}
"""The low bits of their results depend only on those of their operands."""

_ON_INDICES = _MODULAR | {
    "Div": tir.DivOp,
    "Mod": tir.ModOp,
    "FloorDiv": tir.FloorDivOp,
    "FloorMod": tir.FloorModOp,
    "Min": tir.MinOp,
    "Max": tir.MaxOp,
}
_BINARY = _ON_INDICES | {
    "And": tir.BitwiseAndOp,
    "Or": tir.BitwiseOrOp,
    "BitwiseAnd": tir.BitwiseAndOp,
    "BitwiseOr": tir.BitwiseOrOp,
    "BitwiseXor": tir.BitwiseXorOp,
    "LShift": tir.ShiftLeftOp,
    "RShift": tir.ShiftRightOp,
}
_COMPARISONS = {
    "EQ": tir.EqOp,
    "NE": tir.NeOp,
    "LT": tir.LtOp,
    "LE": tir.LeOp,
    "GT": tir.GtOp,
    "GE": tir.GeOp,
}

_INDEX_TYPES = ("int32", "int64")


def _needs_guard(node: Node) -> bool:
    """Whether it could do harm to compute it where its value is not wanted."""

    def acts(inner: Node) -> bool:
        name = op_name(inner) or ""
        return kind_of(inner) == "TensorLoad" or "call_" in name or name == "atomic_add"

    return bool(nodes_in(node, acts))


def _is_index_arithmetic(node: Node) -> bool:
    return kind_of(node) in _ON_INDICES and str(node.ty.dtype) in _INDEX_TYPES


def _is_unit_ramp(node: Node) -> bool:
    return kind_of(node) == "Ramp" and kind_of(node.stride) == "IntImm" and node.stride.value == 1


def lazily(cond: Expr, *arms: Callable[[], Expr]) -> Expr:
    return Expr(branch(cond, [Block(), Block()], lambda number: [arms[number]().value])[0])


class Expressions:
    def __init__(self, call: Callable[["Expressions", Node], Expr | None], script: Script):
        self.scope, self.script, self.call = Scope(), script, lambda node: call(self, node)
        self.wraps: set[SSAValue] = set()

    def value(self, node: Node) -> Expr:
        """In the type that TVM gives it."""
        if _is_index_arithmetic(node):
            return apply(_ON_INDICES[kind_of(node)], self.value(node.a), self.value(node.b))
        if kind_of(node) == "Cast" and _is_index_arithmetic(node.value):
            return self.value(node.value).cast(type_of(node))
        x = self.wide(node)
        return x.cast(type_of(node)) if x.type == index else x

    def index(self, node: Node) -> Expr:
        if not _is_index_arithmetic(node):
            return self.wide(node).cast(index)
        a, b = self.index(node.a), self.index(node.b)
        if kind_of(node) not in _MODULAR:
            a, b = self._wrapped(node.a, a), self._wrapped(node.b, b)
        return apply(_ON_INDICES[kind_of(node)], a, b)

    def _wrapped(self, node: Node, x: Expr) -> Expr:
        """The value of `node`, from an x that may have overflowed its type."""
        if x.type == index and kind_of(node) in _MODULAR and str(node.ty.dtype) == "int32":
            self.wraps.add((x := wrap(x)).value)
        return x

    def _low_bits(self, node: Node) -> Expr:
        """As `wide`, but an `index` is right only in the bits that the node's type has."""
        kind = kind_of(node)
        return self._binary(node, kind) if kind in _MODULAR else self.wide(node)

    def size(self, node: Node) -> Index:
        return node.value if kind_of(node) == "IntImm" else self.index(node)

    def wide(self, node: Node) -> Expr:
        """Its value, as an `index` if it is computed from counters and sizes alone."""
        match kind := kind_of(node):
            case "IntImm" if str(node.ty.dtype) in _INDEX_TYPES:
                return const(node.value, index)
            case "IntImm" | "FloatImm":
                type = type_of(node)
                scalar = scalar_of(type)
                return const((scalar.round if scalar.is_float else scalar.wrap)(node.value), type)
            case "StringImm":
                return build_op(tir.StringOp, string, value=StringAttr(node.value))
            case "Var" if node in self.scope.values:
                x = self.scope.values[node]
                wraps = x.type == index and str(node.ty.dtype) not in _INDEX_TYPES
                return x.cast(type_of(node)) if wraps else x
            case "Var":
                raise Unsupported(node, f"the variable {node.name}, which has no value here,")
            case "TensorLoad":
                return self._load(node)
            case "Cast":
                x, type = self.wide(node.value), type_of(node)
                stays = x.type == index and type in (i64, type_of(node.value))
                return x if stays else x.cast(type)
            case "Not" | "BitwiseNot":
                return ~self.value(node.a)
            case "And" | "Or" if type_of(node) == i1 and _needs_guard(node.b):
                arms = lambda: self.value(node.b), lambda: const(kind == "Or", i1)
                return lazily(self.value(node.a), *arms[:: 1 if kind == "And" else -1])
            case _ if kind in _BINARY:
                return self._wrapped(node, self._binary(node, kind))
            case _ if kind in _COMPARISONS:
                a, b = self._alike(node.a, node.b)
                return build_op(_COMPARISONS[kind], type_of(node), a, b)
            case "Select":
                return self._choose(node.condition, node.true_value, node.false_value)
            case "Call" if op_name(node) == "if_then_else":
                return self._choose(*node.args)
            case "Call" if (result := self.call(node)) is not None:
                return result
            case "Let":
                self.scope.values[node.var] = self.wide(node.value)
                return self.wide(node.body)
            case "Broadcast":
                return self.value(node.value).broadcast(lanes_of(type_of(node)))
            case "Ramp":
                return build_op(
                    tir.RampOp, type_of(node), self.value(node.base), self.value(node.stride)
                )
            case "Shuffle":
                return self._shuffle(node)
            case _:
                raise Unsupported(node)

    def _alike(self, a: Node, b: Node, is_modular: bool = False) -> tuple[Expr, Expr]:
        x, y = map(self._low_bits if is_modular else self.wide, (a, b))
        if x.type == y.type:
            return x, y
        return x.cast(type_of(a)), y.cast(type_of(a))

    def _binary(self, node: Node, kind: str) -> Expr:
        if kind not in _ON_INDICES:
            a = self.value(node.a)
            return apply(_BINARY[kind], a, self.value(node.b).cast(a.type))
        a, b = self._alike(node.a, node.b, is_modular=kind in _MODULAR)
        if kind.startswith("Floor") and a.scalar.is_float:
            quotient = apply(tir.FloorOp, a / b)
            return quotient if kind == "FloorDiv" else a - quotient * b
        return apply(_BINARY[kind], a, b)

    def _choose(self, cond: Node, a: Node, b: Node) -> Expr:
        """TVM too keeps a `Select` from loading what its condition rules out."""
        test = self.value(cond)
        if test.lanes is None and (_needs_guard(a) or _needs_guard(b)):
            return lazily(test, lambda: self.value(a), lambda: self.value(b))
        x, y = self._alike(a, b)
        return select(test if test.lanes else test.broadcast(x.lanes), x, y)

    def _shuffle(self, node: Node) -> Expr:
        vectors = list(map(self.value, node.vectors))
        lanes = [lane(x, i) if x.lanes else x for x in vectors for i in range(x.lanes or 1)]
        if any(kind_of(i) != "IntImm" or not 0 <= i.value < len(lanes) for i in node.indices):
            raise Unsupported(node, "a Shuffle whose lanes are not constants")
        if lanes_of(type := type_of(node)) is None:
            return lanes[node.indices[0].value]
        result = const(0, type)
        for position, i in enumerate(node.indices):
            result = with_lane(result, position, lanes[i.value])
        return result

    def buffer(self, var: Node, user: Node) -> Buffer:
        if var not in self.scope.buffers:
            raise Unsupported(user, f"this use of the buffer {var.name}")
        return self.scope.buffers[var]

    def _place(
        self, buffer: Buffer, indices: Sequence[Node]
    ) -> tuple[list[Expr], int | None, Expr | None]:
        """The position, the lanes, and a mask if the lanes do not lie side by side."""
        lanes = lanes_of(type_of(indices[-1])) if indices else None
        if lanes and _is_unit_ramp(indices[-1]) and is_one((buffer.strides or [1])[-1]):
            start = [*indices[:-1], indices[-1].base]
            return buffer.position(list(map(self.index, start))), lanes, None
        mask = const(True, with_lanes(i1, lanes)) if lanes else None
        return buffer.position(list(map(self.index, indices))), lanes, mask

    def _load(self, node: Node) -> Expr:
        buffer = self.buffer(node.source, node)
        position, lanes, mask = self._place(buffer, list(node.indices))
        if lanes is None:
            return load(buffer.memory, position)
        return load_lanes(buffer.memory, position, lanes, mask)

    def store(self, x: Expr, var: Node, indices: Sequence[Node], user: Node) -> None:
        buffer = self.buffer(var, user)
        position, lanes, mask = self._place(buffer, list(indices))
        x = x.cast(element_type(buffer.memory.type))
        if lanes is None:
            return store(x, buffer.memory, position)
        store_lanes(x, buffer.memory, position, mask)
