"""Python operators on SSA values, so that a rule reads as its formula.

    e = exp(-abs(x))
    return select(x < 0, e, 1) / (1 + e)

Each operator emits one tir op, through the emitter that `emitting` has installed. A literal takes
the type and lanes of the value beside it. Nothing else is converted: every change of type is
written out.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from numbers import Rational, Real
from typing import Any, NoReturn, Protocol

from xdsl.dialects.builtin import LocationAttr, StringAttr, i1
from xdsl.ir import Attribute, Operation, SSAValue
from xdsl.rewriter import InsertPoint

from . import literals, tir
from .scalars import Number, Scalar
from .types import index, is_value, lanes_of, scalar_of, with_element, with_lanes
from .upstream.shortcuts import create, insert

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
    """A function that decides where new ops go, and may simplify them on the way."""

    def __call__(self, op: Operation, /) -> Sequence[SSAValue]:
        """Places a new op, or whatever stands for it, and returns the results."""
        ...


_emitter: ContextVar[Emitter] = ContextVar("emitter")


@contextmanager
def emitting(emitter: Emitter) -> Iterator[None]:
    """Sends each op that is built inside the `with` block to `emitter`."""
    token = _emitter.set(emitter)
    try:
        yield
    finally:
        _emitter.reset(token)


@contextmanager
def inserting(point: InsertPoint, location: LocationAttr) -> Iterator[None]:
    """Emits ops at one place in the IR, and gives each the same source location."""

    def place(op: Operation) -> Sequence[SSAValue]:
        op.location = location
        insert(op, point.block, point.insert_before)
        return op.results

    with emitting(place):
        yield


@contextmanager
def relocating(location: LocationAttr) -> Iterator[None]:
    """Emits ops at the same place as before, but with another source location."""
    outer = _emitter.get()

    def relocate(op: Operation) -> Sequence[SSAValue]:
        results = outer(op)
        op.location = location
        return results

    with emitting(relocate):
        yield


def is_emitting() -> bool:
    """Returns whether there is an emitter, so that ops can be built."""
    return _emitter.get(None) is not None


def emit(op: Operation) -> Sequence[SSAValue]:
    """Hands a new op to the current emitter, and returns its results."""
    if (emitter := _emitter.get(None)) is None:
        places = "in a rule, or under `with inserting(point, location)`"
        raise RuntimeError(f"there is nowhere to put this {op.name}; build ops {places}")
    return emitter(op)


def build_op(op: type[Operation], type: Attribute, *operands: "Expr", **properties: Any) -> "Expr":
    """Emits an op with one result of `type`, and returns that result."""
    values = [operand.value for operand in operands]
    return Expr(emit(create(op, values, [type], properties))[0])


def apply(op: type[Operation], *operands: "Operand") -> "Expr":
    """Emits an op whose operands and result share one type."""
    values = _unify(op, operands)
    return build_op(op, values[0].type, *values)


def predicate(op: type[Operation], *operands: "Operand") -> "Expr":
    """Emits an op whose operands share one type, and which returns a bool for each lane."""
    values = _unify(op, operands)
    return build_op(op, with_element(values[0].type, i1), *values)


def _unify(op: type[Operation], operands: Sequence["Operand"]) -> list["Expr"]:
    """Checks that the operands share one type, and makes each literal a constant of it."""
    types = [operand.type for operand in operands if isinstance(operand, Expr)]
    if not types:
        raise TypeError(f"{op.name} has only literals, and no type for them; use const()")
    for other in types[1:]:
        if other is not types[0] and other != types[0]:
            raise TypeError(f"{op.name} mixes {types[0]} with {other}; cast one of them")
    return [x if isinstance(x, Expr) else const(x, types[0]) for x in operands]


def _operator(
    op: type[Operation], make: Callable[..., "Expr"] = apply, reflected: bool = False
) -> Callable[["Expr", "Operand"], "Expr"]:
    """Returns the method for a binary operator. A reflected one swaps its operands."""
    return lambda a, b: make(op, b, a) if reflected else make(op, a, b)


def _operator_and_reflection(
    op: type[Operation],
) -> tuple[Callable[["Expr", "Operand"], "Expr"], ...]:
    return _operator(op), _operator(op, reflected=True)


class Expr:
    """An SSA value with operators. `/` is `tir.div`, which truncates ints; `//` and `%` floor."""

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
        """Returns this value converted to another element type, with the same lanes."""
        type = with_element(self.type, scalar_of(parse_dtype(element)).type)
        return self if type == self.type else build_op(tir.CastOp, type, self)

    def reinterpret(self, element: Attribute | str) -> "Expr":
        """Returns this value's bits as another element type, with the same lanes."""
        type = with_element(self.type, scalar_of(parse_dtype(element)).type)
        return self if type == self.type else build_op(tir.ReinterpretOp, type, self)

    def broadcast(self, lanes: int | None) -> "Expr":
        """Returns a vector with this scalar in each lane, or the scalar if `lanes` is None."""
        if lanes is None:
            return self
        return build_op(tir.BroadcastOp, with_lanes(self.type, lanes), self)

    __add__, __radd__ = _operator_and_reflection(tir.AddOp)
    __sub__, __rsub__ = _operator_and_reflection(tir.SubOp)
    __mul__, __rmul__ = _operator_and_reflection(tir.MulOp)
    __truediv__, __rtruediv__ = _operator_and_reflection(tir.DivOp)
    __floordiv__, __rfloordiv__ = _operator_and_reflection(tir.FloorDivOp)
    __mod__, __rmod__ = _operator_and_reflection(tir.FloorModOp)
    __and__, __rand__ = _operator_and_reflection(tir.BitwiseAndOp)
    __or__, __ror__ = _operator_and_reflection(tir.BitwiseOrOp)
    __xor__, __rxor__ = _operator_and_reflection(tir.BitwiseXorOp)
    __lshift__, __rlshift__ = _operator_and_reflection(tir.ShiftLeftOp)
    __rshift__, __rrshift__ = _operator_and_reflection(tir.ShiftRightOp)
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
    """Returns a type's name in TVM's spelling, such as `"float32"`, `"int8x4"` or `"handle"`."""
    if not is_value(type):
        return str(type).removeprefix("!tir.")
    lanes = lanes_of(type)
    return scalar_of(type).dtype + ("" if lanes is None else f"x{lanes}")


def parse_dtype(dtype: Attribute | str) -> Attribute:
    """Returns the type that a name in TVM's spelling stands for. A type is returned as it is."""
    if not isinstance(dtype, str):
        return dtype
    if dtype == "handle":
        return tir.HandleType()
    if dtype == "index":
        return index
    element, _, lanes = dtype.partition("x")
    return with_lanes(literals.find_scalar(element).type, int(lanes) if lanes else None)


def const(value: Number, dtype: Attribute | str) -> Expr:
    """Emits a constant, which fills every lane if `dtype` is a vector."""
    type = parse_dtype(dtype)
    if not is_value(type):
        raise TypeError(f"{value!r} cannot be a constant of {type}")
    if isinstance(value, Real) and not isinstance(value, Rational):
        value = float(value)  # NumPy's narrow floats are not Python's.
    return Expr(emit(tir.ConstantOp.of(literals.fit(value, scalar_of(type)), type))[0])


def select(cond: Expr, a: Operand, b: Operand) -> Expr:
    """Emits a choice of `a` where `cond` holds, and of `b` elsewhere."""
    a, b = _unify(tir.SelectOp, (a, b))
    return build_op(tir.SelectOp, a.type, cond, a, b)


def minimum(a: Operand, b: Operand) -> Expr:
    """Emits the lesser of two values, which is NaN if either is."""
    return apply(tir.MinOp, a, b)


def maximum(a: Operand, b: Operand) -> Expr:
    """Emits the greater of two values, which is NaN if either is."""
    return apply(tir.MaxOp, a, b)


def fma(a: Operand, b: Operand, c: Operand) -> Expr:
    """Emits a · b + c, rounded once."""
    return apply(tir.FmaOp, a, b, c)


def isnan(x: Expr) -> Expr:
    """Emits a test of each lane for a NaN."""
    return predicate(tir.IsNanOp, x)


def emit_assert(cond: Expr, kind: str, message: str, *values: Expr) -> None:
    """Emits a `tir.assert`, which raises the exception `kind` at run time unless `cond` holds."""
    properties = {"kind": StringAttr(kind), "message": StringAttr(message)}
    emit(tir.AssertOp.create(operands=[x.value for x in (cond, *values)], properties=properties))


def _call_emitter(op: type[Operation]) -> Callable[..., Expr]:
    def call(dtype: Attribute | str, name: str, *args: Operand) -> Expr:
        """Emits a call that returns `dtype`. A literal argument is an i32, an f32 or a bool."""
        values = [x if isinstance(x, Expr) else const(x, literals.Literal.of(x).type) for x in args]
        return build_op(op, parse_dtype(dtype), *values, callee=StringAttr(name))

    return call


call_extern = _call_emitter(tir.CallExternOp)
call_pure_extern = _call_emitter(tir.CallPureExternOp)
call_intrin = _call_emitter(tir.CallIntrinOp)
call_pure_intrin = _call_emitter(tir.CallPureIntrinOp)
call_llvm_intrin = _call_emitter(tir.CallLLVMPureIntrinOp)  # Pure, as in TVM's Python API.
call_opaque_llvm_intrin = _call_emitter(tir.CallLLVMIntrinOp)
