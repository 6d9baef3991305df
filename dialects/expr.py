"""Python operators on SSA values, so that a rule reads as its formula.

    e = exp(-abs(x))
    return select(x < 0, e, 1) / (1 + e)

Each operator emits one tir op, through whoever called `emitting`. A literal takes the type and
lanes of the value beside it. Nothing else is converted: every change of type is written out.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, NoReturn, Protocol

from xdsl.dialects.builtin import LocationAttr, StringAttr, i1
from xdsl.ir import Attribute, Operation, SSAValue
from xdsl.rewriter import InsertPoint, Rewriter

from . import literals, tir
from .scalars import Number, Scalar
from .types import is_value, lanes_of, scalar_of, with_element, with_lanes

__all__ = [
    "Expr",
    "call_extern",
    "call_intrin",
    "call_llvm_intrin",
    "call_pure_extern",
    "call_pure_intrin",
    "const",
    "fma",
    "inserting",
    "isnan",
    "maximum",
    "minimum",
    "select",
]


class Emitter(Protocol):
    def __call__(self, op: Operation, /) -> Sequence[SSAValue]:
        """Places a new op, or whatever stands for it, and gives the results."""
        ...


_emitter: ContextVar[Emitter] = ContextVar("emitter")


@contextmanager
def emitting(emitter: Emitter) -> Iterator[None]:
    token = _emitter.set(emitter)
    try:
        yield
    finally:
        _emitter.reset(token)


@contextmanager
def inserting(point: InsertPoint, location: LocationAttr) -> Iterator[None]:
    """Emits at one place in the IR, giving each op a source location."""

    def insert(op: Operation) -> Sequence[SSAValue]:
        op.location = location
        Rewriter.insert_op(op, point)
        return op.results

    with emitting(insert):
        yield


@contextmanager
def relocating(location: LocationAttr) -> Iterator[None]:
    """Emits at the same place as before, with another source location."""
    outer = _emitter.get()

    def insert(op: Operation) -> Sequence[SSAValue]:
        results = outer(op)
        op.location = location
        return results

    with emitting(insert):
        yield


def is_emitting() -> bool:
    return _emitter.get(None) is not None


def emit(op: Operation) -> Sequence[SSAValue]:
    if (emitter := _emitter.get(None)) is None:
        raise RuntimeError(f"{op.name} can be built only while a rule runs")
    return emitter(op)


def build_op(op: type[Operation], type: Attribute, *operands: "Expr", **properties: Any) -> "Expr":
    values = [operand.value for operand in operands]
    return Expr(emit(op.create(operands=values, result_types=[type], properties=properties))[0])


def apply(op: type[Operation], *operands: "Operand") -> "Expr":
    """An op whose operands and result share one type."""
    values = _unify(op, operands)
    return build_op(op, values[0].type, *values)


def predicate(op: type[Operation], *operands: "Operand") -> "Expr":
    """An op whose operands share one type, and which gives a bool for each lane."""
    values = _unify(op, operands)
    return build_op(op, with_element(values[0].type, i1), *values)


def _unify(op: type[Operation], operands: Sequence["Operand"]) -> list["Expr"]:
    types = [operand.type for operand in operands if isinstance(operand, Expr)]
    if not types:
        raise TypeError(f"{op.name} has only literals, and no type for them; use const()")
    for other in types[1:]:
        if other != types[0]:
            raise TypeError(f"{op.name} mixes {types[0]} with {other}; cast one of them")
    return [x if isinstance(x, Expr) else const(x, types[0]) for x in operands]


def _operator(
    op: type[Operation], make: Callable[..., "Expr"] = apply, reflected: bool = False
) -> Callable[["Expr", "Operand"], "Expr"]:
    return lambda a, b: make(op, b, a) if reflected else make(op, a, b)


def _both_ways(op: type[Operation]) -> tuple[Callable[["Expr", "Operand"], "Expr"], ...]:
    return _operator(op), _operator(op, reflected=True)


class Expr:
    """An SSA value. `/` is `tir.div`, so on ints it truncates; `//` and `%` floor."""

    def __init__(self, value: SSAValue):
        self.value = value

    @property
    def type(self) -> Attribute:
        return self.value.type

    @property
    def scalar(self) -> Scalar:
        return scalar_of(self.type)

    @property
    def lanes(self) -> int | None:
        return lanes_of(self.type)

    @property
    def dtype(self) -> str:
        """The type as TVM names it: `"float32"`, `"int8x4"` or `"handle"`."""
        return dtype_name(self.type)

    def cast(self, element: Attribute | str) -> "Expr":
        """This value in another element type, with the same lanes."""
        type = with_element(self.type, scalar_of(parse_dtype(element)).type)
        return self if type == self.type else build_op(tir.CastOp, type, self)

    def reinterpret(self, element: Attribute | str) -> "Expr":
        """These bits as another element type, with the same lanes."""
        type = with_element(self.type, scalar_of(parse_dtype(element)).type)
        return self if type == self.type else build_op(tir.ReinterpretOp, type, self)

    def broadcast(self, lanes: int | None) -> "Expr":
        return (
            self if lanes is None else build_op(tir.BroadcastOp, with_lanes(self.type, lanes), self)
        )

    __add__, __radd__ = _both_ways(tir.AddOp)
    __sub__, __rsub__ = _both_ways(tir.SubOp)
    __mul__, __rmul__ = _both_ways(tir.MulOp)
    __truediv__, __rtruediv__ = _both_ways(tir.DivOp)
    __floordiv__, __rfloordiv__ = _both_ways(tir.FloorDivOp)
    __mod__, __rmod__ = _both_ways(tir.FloorModOp)
    __and__, __rand__ = _both_ways(tir.BitwiseAndOp)
    __or__, __ror__ = _both_ways(tir.BitwiseOrOp)
    __xor__, __rxor__ = _both_ways(tir.BitwiseXorOp)
    __lshift__, __rlshift__ = _both_ways(tir.ShiftLeftOp)
    __rshift__, __rrshift__ = _both_ways(tir.ShiftRightOp)
    __lt__ = _operator(tir.LtOp, predicate)
    __le__ = _operator(tir.LeOp, predicate)
    __gt__ = _operator(tir.GtOp, predicate)
    __ge__ = _operator(tir.GeOp, predicate)

    def __eq__(self, other: Any) -> "Expr":  # pyright: ignore[reportIncompatibleMethodOverride]
        return predicate(tir.EqOp, self, other)

    def __ne__(self, other: Any) -> "Expr":  # pyright: ignore[reportIncompatibleMethodOverride]
        return predicate(tir.NeOp, self, other)

    __hash__ = object.__hash__

    def __neg__(self) -> "Expr":
        return apply(tir.NegOp, self)

    def __abs__(self) -> "Expr":
        return apply(tir.AbsOp, self)

    def __invert__(self) -> "Expr":
        return apply(tir.BitwiseNotOp, self)

    def __bool__(self) -> NoReturn:
        raise TypeError("an Expr has no truth value until the program runs; use select, & or |")

    def __repr__(self) -> str:
        return f"<Expr of {self.type}>"


Operand = Expr | Number


def dtype_name(type: Attribute) -> str:
    if not is_value(type):
        return str(type).removeprefix("!tir.")
    lanes = lanes_of(type)
    return scalar_of(type).dtype + ("" if lanes is None else f"x{lanes}")


def parse_dtype(dtype: Attribute | str) -> Attribute:
    if not isinstance(dtype, str):
        return dtype
    if dtype == "handle":
        return tir.HandleType()
    element, _, lanes = dtype.partition("x")
    return with_lanes(literals.find_scalar(element).type, int(lanes) if lanes else None)


def const(value: Number, dtype: Attribute | str) -> Expr:
    """A constant, in every lane if `dtype` is a vector."""
    type = parse_dtype(dtype)
    if not is_value(type):
        raise TypeError(f"{value!r} cannot be a constant of {type}")
    return Expr(emit(tir.ConstantOp.of(literals.fit(value, scalar_of(type)), type))[0])


def select(cond: Expr, a: Operand, b: Operand) -> Expr:
    a, b = _unify(tir.SelectOp, (a, b))
    return build_op(tir.SelectOp, a.type, cond, a, b)


def minimum(a: Operand, b: Operand) -> Expr:
    return apply(tir.MinOp, a, b)


def maximum(a: Operand, b: Operand) -> Expr:
    return apply(tir.MaxOp, a, b)


def fma(a: Operand, b: Operand, c: Operand) -> Expr:
    return apply(tir.FmaOp, a, b, c)


def isnan(x: Expr) -> Expr:
    return predicate(tir.IsNanOp, x)


def require(cond: Expr, kind: str, message: str, *values: Expr) -> None:
    """Emits a `tir.assert`."""
    properties = {"kind": StringAttr(kind), "message": StringAttr(message)}
    emit(tir.AssertOp.create(operands=[x.value for x in (cond, *values)], properties=properties))


def _call(op: type[Operation]) -> Callable[..., Expr]:
    def call(dtype: Attribute | str, name: str, *args: Operand) -> Expr:
        """A call with a result of `dtype`. A literal argument is an i32, an f32 or a bool."""
        values = [x if isinstance(x, Expr) else const(x, literals.Literal.of(x).type) for x in args]
        return build_op(op, parse_dtype(dtype), *values, callee=StringAttr(name))

    return call


call_extern = _call(tir.CallExternOp)
call_pure_extern = _call(tir.CallPureExternOp)
call_intrin = _call(tir.CallIntrinOp)
call_pure_intrin = _call(tir.CallPureIntrinOp)
call_llvm_intrin = _call(tir.CallLLVMPureIntrinOp)  # Pure, as in TVM's Python API.
call_opaque_llvm_intrin = _call(tir.CallLLVMIntrinOp)
