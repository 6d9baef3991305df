"""Translates TVM's expressions to values.

A value wraps in its type, as in TVM. An index is computed in 64 bits, so that the offsets of a
large buffer do not wrap and the range analysis sees through them. That holds only for the sums and
products in an index: whatever it divides, compares or casts is a value, and wraps.

The range analysis must also see through guards and bindings. So their int32 arithmetic on counters
and sizes is done on indices and then wrapped, and `wrapping` removes the redundant wraps.
"""

from collections.abc import Callable, Sequence
from functools import partial

from xdsl.dialects.builtin import StringAttr, i1, i64
from xdsl.ir import Block, SSAValue

from ...dialects import tir
from ...dialects.builder import Index, load, store
from ...dialects.expr import Expr, apply, build_op, const, select
from ...dialects.types import element_type, index, lanes_of, scalar_of, string, with_lanes
from ...passes.utils.vectors import lane, load_lanes, store_lanes, with_lane
from ..values.building import join_arms
from .scope import Buffer, Node, Scope, Unsupported, ir_type_of, is_one, kind_of, nodes_in, op_name
from .script import Script
from .wrapping import wrap

_MODULAR = {"Add": tir.AddOp, "Sub": tir.SubOp, "Mul": tir.MulOp}
"""The ops whose results' low bits depend only on the low bits of their operands."""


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
    """Returns whether computing `node` could do harm where its value is not wanted."""

    def acts(inner: Node) -> bool:
        name = op_name(inner) or ""
        return kind_of(inner) == "TensorLoad" or "call_" in name or name == "atomic_add"

    return bool(nodes_in(node, acts))


def _is_index_arithmetic(node: Node) -> bool:
    return kind_of(node) in _ON_INDICES and str(node.ty.dtype) in _INDEX_TYPES


def _is_unit_ramp(node: Node) -> bool:
    return kind_of(node) == "Ramp" and kind_of(node.stride) == "IntImm" and node.stride.value == 1


def select_lazily(cond: Expr, then: Callable[[], Expr], otherwise: Callable[[], Expr]) -> Expr:
    """Emits a select that computes only the operand that it picks."""
    arms = then, otherwise
    return Expr(join_arms(cond, [Block(), Block()], lambda number: [arms[number]().value])[0])


class Expressions:
    """Emits the expressions of one function. The rest of the importer passes it around as `e`."""

    def __init__(self, call: Callable[["Expressions", Node], Expr | None], script: Script):
        """`call` is `calls.call`, which is passed in because that module imports this one."""
        self.scope, self.script = Scope(), script
        self.call = partial(call, self)
        self.wraps: set[SSAValue] = set()

    def value(self, node: Node) -> Expr:
        """Emits `node` in the type that TVM gives it."""
        if _is_index_arithmetic(node):
            return apply(_ON_INDICES[kind_of(node)], self.value(node.a), self.value(node.b))
        if kind_of(node) == "Cast" and _is_index_arithmetic(node.value):
            return self.value(node.value).cast(ir_type_of(node))
        x = self.wide(node)
        return x.cast(ir_type_of(node)) if x.type == index else x

    def index(self, node: Node) -> Expr:
        """Emits `node` as an `index`, with sums and products that do not wrap at 32 bits."""
        if not _is_index_arithmetic(node):
            return self.wide(node).cast(index)
        a, b = self.index(node.a), self.index(node.b)
        if kind_of(node) not in _MODULAR:
            a, b = self._wrapped(node.a, a), self._wrapped(node.b, b)
        return apply(_ON_INDICES[kind_of(node)], a, b)

    def _wrapped(self, node: Node, x: Expr) -> Expr:
        """Returns the value of `node`, given an x for it that may have overflowed its type."""
        if x.type == index and kind_of(node) in _MODULAR and str(node.ty.dtype) == "int32":
            x = wrap(x)
            self.wraps.add(x.value)
        return x

    def _low_bits(self, node: Node) -> Expr:
        """Emits `node` as `wide` does, but an `index` is right only in the bits of its type."""
        kind = kind_of(node)
        return self._binary(node, kind) if kind in _MODULAR else self.wide(node)

    def size(self, node: Node) -> Index:
        """Returns `node` as a Python int if it is a constant, and otherwise emits an `index`."""
        return node.value if kind_of(node) == "IntImm" else self.index(node)

    def wide(self, node: Node) -> Expr:
        """Emits the value of `node`, as an `index` if it depends on counters and sizes alone."""
        match kind := kind_of(node):
            case "IntImm" if str(node.ty.dtype) in _INDEX_TYPES:
                return const(node.value, index)
            case "IntImm" | "FloatImm":
                type = ir_type_of(node)
                scalar = scalar_of(type)
                return const((scalar.round if scalar.is_float else scalar.wrap)(node.value), type)
            case "StringImm":
                return build_op(tir.StringOp, string, value=StringAttr(node.value))
            case "Var" if node in self.scope.values:
                x = self.scope.values[node]
                wraps = x.type == index and str(node.ty.dtype) not in _INDEX_TYPES
                return x.cast(ir_type_of(node)) if wraps else x
            case "Var":
                raise Unsupported(node, f"the variable {node.name}, which has no value here,")
            case "TensorLoad":
                return self._load(node)
            case "Cast":
                x, type = self.wide(node.value), ir_type_of(node)
                stays = x.type == index and type in (i64, ir_type_of(node.value))
                return x if stays else x.cast(type)
            case "Not" | "BitwiseNot":
                return ~self.value(node.a)
            case "And" | "Or" if ir_type_of(node) == i1 and _needs_guard(node.b):
                return self._short_circuit(node)
            case _ if kind in _BINARY:
                return self._wrapped(node, self._binary(node, kind))
            case _ if kind in _COMPARISONS:
                a, b = self._in_one_type(node.a, node.b)
                return build_op(_COMPARISONS[kind], ir_type_of(node), a, b)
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
                return self.value(node.value).broadcast(lanes_of(ir_type_of(node)))
            case "Ramp":
                return build_op(
                    tir.RampOp, ir_type_of(node), self.value(node.base), self.value(node.stride)
                )
            case "Shuffle":
                return self._shuffle(node)
            case _:
                raise Unsupported(node)

    def _short_circuit(self, node: Node) -> Expr:
        """Emits an `And` or an `Or` that computes its second operand only if that matters."""
        first, second = self.value(node.a), partial(self.value, node.b)
        if kind_of(node) == "And":
            return select_lazily(first, second, lambda: const(False, i1))
        return select_lazily(first, lambda: const(True, i1), second)

    def _in_one_type(self, a: Node, b: Node, is_modular: bool = False) -> tuple[Expr, Expr]:
        """Emits two operands, both as indices if both can be, and otherwise in TVM's type."""
        x, y = map(self._low_bits if is_modular else self.wide, (a, b))
        if x.type == y.type:
            return x, y
        return x.cast(ir_type_of(a)), y.cast(ir_type_of(a))

    def _binary(self, node: Node, kind: str) -> Expr:
        if kind not in _ON_INDICES:
            a = self.value(node.a)
            return apply(_BINARY[kind], a, self.value(node.b).cast(a.type))
        a, b = self._in_one_type(node.a, node.b, is_modular=kind in _MODULAR)
        if kind.startswith("Floor") and a.scalar.is_float:
            quotient = apply(tir.FloorOp, a / b)
            return quotient if kind == "FloorDiv" else a - quotient * b
        return apply(_BINARY[kind], a, b)

    def _choose(self, cond: Node, a: Node, b: Node) -> Expr:
        """Emits a select. As in TVM, it does not load what its condition rules out."""
        test = self.value(cond)
        if test.lanes is None and (_needs_guard(a) or _needs_guard(b)):
            return select_lazily(test, lambda: self.value(a), lambda: self.value(b))
        x, y = self._in_one_type(a, b)
        return select(test if test.lanes else test.broadcast(x.lanes), x, y)

    def _shuffle(self, node: Node) -> Expr:
        vectors = list(map(self.value, node.vectors))
        lanes = [lane(x, i) if x.lanes else x for x in vectors for i in range(x.lanes or 1)]
        if any(kind_of(i) != "IntImm" or not 0 <= i.value < len(lanes) for i in node.indices):
            raise Unsupported(node, "a Shuffle whose lanes are not constants")
        if lanes_of(type := ir_type_of(node)) is None:
            return lanes[node.indices[0].value]
        result = const(0, type)
        for position, i in enumerate(node.indices):
            result = with_lane(result, position, lanes[i.value])
        return result

    def buffer(self, var: Node, user: Node) -> Buffer:
        """Returns what the buffer `var` has become, or blames `user` if it is not in memory."""
        if var not in self.scope.buffers:
            raise Unsupported(user, f"this use of the buffer {var.name}")
        return self.scope.buffers[var]

    def _place(
        self, buffer: Buffer, indices: Sequence[Node]
    ) -> tuple[list[Expr], int | None, Expr | None]:
        """Returns an access's position, its lanes, and a mask if those are not side by side."""
        lanes = lanes_of(ir_type_of(indices[-1])) if indices else None
        if lanes and _is_unit_ramp(indices[-1]) and is_one((buffer.strides or [1])[-1]):
            start = [*indices[:-1], indices[-1].base]
            return buffer.position(list(map(self.index, start))), lanes, None
        mask = const(True, with_lanes(i1, lanes)) if lanes else None
        return buffer.position(list(map(self.index, indices))), lanes, mask

    def _load(self, node: Node) -> Expr:
        buffer = self.buffer(node.source, node)
        position, lanes, mask = self._place(buffer, list(node.indices))
        if lanes is None:
            return load(buffer.memory, *position)
        return load_lanes(buffer.memory, position, lanes, mask)

    def store(self, x: Expr, var: Node, indices: Sequence[Node], user: Node) -> None:
        """Emits a store of `x` to the buffer `var`, for the statement `user`."""
        buffer = self.buffer(var, user)
        position, lanes, mask = self._place(buffer, list(indices))
        x = x.cast(element_type(buffer.memory.type))
        if lanes is None:
            store(x, buffer.memory, *position)
        else:
            store_lanes(x, buffer.memory, position, mask)
