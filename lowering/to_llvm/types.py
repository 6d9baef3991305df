"""Maps tir's types to LLVM's. LLVM's ints have no sign, so the signs move into the ops."""

from collections.abc import Sequence
from functools import cache

from xdsl.dialects.builtin import ArrayAttr, IntegerType, MemRefType, StringAttr, bf16, i8, i64
from xdsl.dialects.llvm import LLVMPointerType, LLVMStructType
from xdsl.ir import Attribute

from ...dialects.types import is_strided, is_value, scalar_of, shape_of, with_element
from ...support.memo import cached_by_identity

ptr = LLVMPointerType()


@cached_by_identity
@cache
def register_type(type: Attribute) -> Attribute:
    """Returns the LLVM type that holds a scalar, a vector or a pointer in a register.

    A bf16 is held as its bits. LLVM would widen and narrow a `bfloat` even to move it, and on some
    CPUs narrowing flushes subnormals.
    """
    if not is_value(type):
        return ptr
    scalar = scalar_of(type)
    if scalar.is_float and scalar.type != bf16:
        return type
    return with_element(type, IntegerType(scalar.bits))


def memory_type(type: Attribute) -> Attribute:
    """Returns the LLVM type in memory, which is `register_type` except that a bool takes a byte."""
    is_bool = is_value(type) and scalar_of(type).is_bool
    return with_element(type, i8) if is_bool else register_type(type)


def struct_of(types: Sequence[Attribute]) -> LLVMStructType:
    """Returns the unnamed LLVM struct with these members."""
    return LLVMStructType(StringAttr(""), ArrayAttr(types))


@cached_by_identity
@cache
def flat_types(type: Attribute) -> Sequence[Attribute]:
    """Returns the types of the LLVM values that stand for one value of `type`.

    A memref is the address of its first element, then its dynamic extents. With a strided layout,
    its offset and all of its strides follow.
    """
    dynamic = shape_of(type).count(None) if isinstance(type, MemRefType) else 0
    if is_strided(type):
        dynamic += 1 + len(shape_of(type))
    return [register_type(type), *[i64] * dynamic]
