"""The dialect's own types, queries about any type, and the constraints that ops use.

A *scalar* is one of the bools, ints and floats of `scalars.py`. A *value* is a scalar or a
one-dimensional vector of them, a *buffer* is a memref of them, and a *tensor* a ranked tensor.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple, cast

from xdsl.dialects.builtin import (
    IntAttr,
    IntegerAttr,
    MemRefType,
    StridedLayoutAttr,
    StringAttr,
    TensorType,
    UnrankedMemRefType,
    UnrankedTensorType,
    VectorType,
    i1,
    i32,
)
from xdsl.ir import Attribute, ParametrizedAttribute, TypeAttribute
from xdsl.irdl import AttrConstraint, InferenceContext, irdl_attr_definition
from xdsl.irdl.constraints import VerificationContext
from xdsl.utils.exceptions import VerifyException

from ..support.memo import cached_by_identity
from .limits import MAX_LANES
from .scalars import BY_TYPE, Scalar, index, ui8, ui16, ui32, ui64

__all__ = ["HandleType", "StringType", "handle", "index", "string", "ui8", "ui16", "ui32", "ui64"]


@irdl_attr_definition
class HandleType(ParametrizedAttribute, TypeAttribute):
    """The type of an opaque pointer."""

    name = "tir.handle"


@irdl_attr_definition
class StringType(ParametrizedAttribute, TypeAttribute):
    """The type of a constant C string."""

    name = "tir.string"


handle = HandleType()
string = StringType()

_SHAPED = (VectorType, MemRefType, TensorType)
_UNRANKED = (UnrankedMemRefType, UnrankedTensorType)


@cached_by_identity
def element_type(type: Attribute) -> Attribute:
    """Returns what a vector, a memref or a tensor holds. Any other type is its own element."""
    if isinstance(type, _SHAPED + _UNRANKED):
        return cast(VectorType[Attribute], type).element_type
    return type


@cached_by_identity
def scalar_of(type: Attribute) -> Scalar:
    """Returns the description of a scalar type, or of the elements of a shaped type."""
    return BY_TYPE[element_type(type)]


@cached_by_identity
def lanes_of(type: Attribute) -> int | None:
    """Returns the length of a vector, or None for a scalar, which is not a `vector<1xT>`."""
    return type.shape.data[0].data if isinstance(type, VectorType) else None


@lru_cache(maxsize=1024)  # xDSL verifies each new type, which is slow.
def with_lanes(element: Attribute, lanes: int | None) -> Attribute:
    """Returns a vector of `element`, or `element` itself if `lanes` is None."""
    return element if lanes is None else VectorType(element, [lanes])


def with_element(type: Attribute, element: Attribute) -> Attribute:
    """Returns the type that has the lanes of `type` and another element."""
    return with_lanes(element, lanes_of(type))


@cached_by_identity
def is_scalar(type: Attribute) -> bool:
    """Returns whether `type` is one of tir's bools, ints and floats."""
    return not isinstance(type, _SHAPED) and type in BY_TYPE


@cached_by_identity
def is_vector(type: Attribute) -> bool:
    """Returns whether `type` is a vector of scalars, with one axis of a fixed, allowed length."""
    return (
        isinstance(type, VectorType)
        and type.get_num_dims() == 1
        and type.get_num_scalable_dims() == 0
        and 1 <= type.get_shape()[0] <= MAX_LANES
        and is_scalar(element_type(type))
    )


@cached_by_identity
def is_value(type: Attribute) -> bool:
    """Returns whether `type` is a scalar or a vector of scalars."""
    return is_scalar(type) or is_vector(type)


@cached_by_identity
def is_buffer(type: Attribute) -> bool:
    """Returns whether `type` is a memref of scalars."""
    return isinstance(type, MemRefType) and is_scalar(element_type(type))


@cached_by_identity
def is_tensor(type: Attribute) -> bool:
    """Returns whether `type` is a ranked tensor of scalars."""
    return isinstance(type, TensorType) and is_scalar(element_type(type))


@cached_by_identity
def shape_of(type: Attribute) -> tuple[int | None, ...]:
    """Returns the extents of a shaped type, with None for each that is dynamic."""
    if isinstance(type, _SHAPED):
        return tuple(n if n >= 0 else None for n in type.get_shape())
    return ()


def is_unranked(type: Attribute) -> bool:
    """Returns whether `type` is a memref or a tensor whose rank is known only at run time."""
    return isinstance(type, _UNRANKED)


def is_strided(type: Attribute) -> bool:
    """Returns whether `type` is a memref with an explicit `strided<...>` layout."""
    return isinstance(type, MemRefType) and isinstance(type.layout, StridedLayoutAttr)


class Layout(NamedTuple):
    """A memref's offset and strides, in elements. None stands for one known only at run time."""

    offset: int | None
    strides: tuple[int | None, ...]


def layout_of(type: Attribute) -> Layout:
    """Returns a memref's explicit layout, or else the row-major one of its shape."""
    assert isinstance(type, MemRefType)
    if isinstance(type.layout, StridedLayoutAttr):
        return Layout(type.layout.get_offset(), tuple(type.layout.get_strides()))
    strides: list[int | None] = []
    stride: int | None = 1
    for extent in reversed(shape_of(type)):
        strides.append(stride)
        stride = None if stride is None or extent is None else stride * extent
    return Layout(0, tuple(reversed(strides)))


def bit_width(type: Attribute) -> int:
    """Returns the total number of bits in a scalar, a vector or a handle."""
    return 64 if type == handle else scalar_of(type).bits * (lanes_of(type) or 1)


def is_shared(type: Attribute) -> bool:
    """Returns whether `type` is a memref in the shared memory of a block of threads."""
    return isinstance(type, MemRefType) and type.memory_space == StringAttr("shared")


_deferred = ContextVar("deferred", default=False)


@contextmanager
def constraints_deferred() -> Iterator[None]:
    """Leaves each `Must` to the verifier. xDSL's parser would check it without naming the op."""
    token = _deferred.set(True)
    try:
        yield
    finally:
        _deferred.reset(token)


@dataclass(frozen=True)
class Must(AttrConstraint[Any]):
    """A constraint that can say what it wants. xDSL's own say only `Unexpected attribute`."""

    be: str
    """The words that follow "must be" in a message, such as "an int"."""
    test: Callable[[Attribute], bool] = field(compare=False)
    only: Attribute | None = None
    """The one attribute that passes, if there is just one. The parser infers it."""

    def verify(self, attr: Attribute, constraint_context: VerificationContext) -> None:
        if not (_deferred.get() or self.test(attr)):
            raise VerifyException(f"must be {self.be}, got {attr}")

    def can_infer(self, var_constraint_names: Any) -> bool:
        return self.only is not None

    def infer(self, context: InferenceContext) -> Any:
        return self.only

    def mapping_type_vars(self, type_var_mapping: Mapping[Any, Any]) -> "Must":
        return self


def exactly(type: Attribute) -> Must:
    """Returns a constraint that only `type` meets."""
    return Must(str(type), lambda attr: attr == type, only=type)


def _scalar_or_vector(what: str, test: Callable[[Scalar], bool]) -> Must:
    return Must(f"{what} or a vector of them", lambda t: is_value(t) and test(scalar_of(t)))


def one_of(*choices: str) -> Must:
    """Returns a constraint on a string property with a fixed set of values."""
    allowed = [StringAttr(choice) for choice in choices]
    return Must("one of " + ", ".join(map(str, allowed)), lambda attr: attr in allowed)


def i32_between(low: int, high: int = 2**31 - 1) -> Must:
    """Returns a constraint on an i32 property. Both bounds are inclusive."""

    def test(attr: Attribute) -> bool:
        return isinstance(attr, IntegerAttr) and attr.type == i32 and low <= number(attr) <= high

    span = f"of at least {low}" if high == 2**31 - 1 else f"from {low} to {high}"
    return Must(f"an i32 {span}", test)


def number(attr: IntegerAttr[Any] | IntAttr) -> int:
    """Returns the Python int that an integer attribute holds."""
    return attr.data if isinstance(attr, IntAttr) else attr.value.data


def _is_c_string(attr: Attribute) -> bool:
    return isinstance(attr, StringAttr) and "\0" not in attr.data


# The constraints of operands, results and properties. One that ends in `Like` allows a vector too.
BoolLike = _scalar_or_vector("a bool", lambda s: s.is_bool)
IntLike = _scalar_or_vector("an int", lambda s: s.is_int)
I32Like = _scalar_or_vector("an i32", lambda s: s.type == i32)
BitsLike = _scalar_or_vector("an int, a bool", lambda s: not s.is_float)
FloatLike = _scalar_or_vector("a float", lambda s: s.is_float)
NumberLike = _scalar_or_vector("an int, a float", lambda s: not s.is_bool)
ValueLike = _scalar_or_vector("a bool, an int, a float", lambda s: True)
AnyScalar = Must("a bool, an int or a float", is_scalar)
AnyInt = Must("an int", lambda t: is_scalar(t) and scalar_of(t).is_int)
AnyNumber = Must("an int or a float", lambda t: is_scalar(t) and t != i1)
AnyVector = Must("a vector of bools, ints or floats", is_vector)
AnyBuffer = Must("a memref of bools, ints or floats", is_buffer)
AnyTensor = Must("a ranked tensor of bools, ints or floats", is_tensor)
ValueOrHandle = Must("a scalar, a vector or a handle", lambda t: is_value(t) or t == handle)
Bool, I32, Index, UI32, Handle = map(exactly, (i1, i32, index, ui32, handle))
Text = Must("a string with no NUL character", _is_c_string)
Name = Must("a name with no NUL character", lambda a: _is_c_string(a) and a != StringAttr(""))
