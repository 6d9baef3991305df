"""The numbers and layouts of tvm-ffi's C ABI and of DLPack, on a 64-bit target."""

from enum import IntEnum

from xdsl.dialects.builtin import bf16, f64, i1, i32, i64
from xdsl.ir import Attribute

from ..scalars import Kind, Scalar
from ..types import handle, is_buffer, is_scalar, scalar_of, string, ui8, ui16, ui64

SYMBOL_PREFIX = "__tvm_ffi_"

PRINT = "xdsl_tir.print"
"""The packed function behind a kernel's `print`. In an export it is the trace action."""

DEFERRED = "xdsl_tir.Deferred"
"""The kind of the error with which a call asks for the code that a first build has left out."""

# The sizes of C's structs, in bytes.
ANY_SIZE = 16
DLTENSOR_SIZE = 48
OBJECT_HEADER_SIZE = 24

# DLPack's device types.
CPU, CUDA, CUDA_HOST, CUDA_MANAGED = 1, 2, 3, 13


class Tag(IntEnum):
    """The type index of a tagged value, `TVMFFIAny`."""

    NONE = 0
    INT = 1
    BOOL = 2
    FLOAT = 3
    POINTER = 4
    DLTENSOR = 7
    C_STRING = 8
    SMALL_STRING = 11
    UINT64 = 63
    """This tag is ours alone. A ui64 that crosses to tvm-ffi goes as an int or a big int."""
    FIRST_OBJECT = 64
    """From this tag up, the payload is a counted reference."""
    STRING = 65
    TENSOR = 70
    PYTHON_OBJECT = 74
    BIG_INT = 78


class Field(IntEnum):
    """A field that `tir.tvm_struct_get` can read. A `DLTensor`'s come before a tagged value's."""

    ADDRESS = 0
    DATA = 1
    SHAPE = 2
    STRIDES = 3
    NDIM = 4
    TYPE_CODE = 5
    TYPE_BITS = 6
    TYPE_LANES = 7
    BYTE_OFFSET = 8
    DEVICE_ID = 9
    DEVICE_TYPE = 10
    TYPE_INDEX = 13
    PADDING = 14
    PAYLOAD = 15

    @property
    def offset(self) -> int:
        """The field's offset in its struct, in bytes."""
        return _LAYOUT[self][0]

    @property
    def types(self) -> tuple[Attribute, ...]:
        """The types that the field may be read or written as."""
        return _LAYOUT[self][1:]

    @property
    def struct_size(self) -> int:
        """The size of the struct that holds the field, in bytes."""
        return ANY_SIZE if self >= Field.TYPE_INDEX else DLTENSOR_SIZE


_LAYOUT: dict[Field, tuple[int, *tuple[Attribute, ...]]] = {
    Field.ADDRESS: (0, handle),
    Field.DATA: (0, handle),
    Field.DEVICE_TYPE: (8, i32),
    Field.DEVICE_ID: (12, i32),
    Field.NDIM: (16, i32),
    Field.TYPE_CODE: (20, ui8),
    Field.TYPE_BITS: (21, ui8),
    Field.TYPE_LANES: (22, ui16),
    Field.SHAPE: (24, handle),
    Field.STRIDES: (32, handle),
    Field.BYTE_OFFSET: (40, ui64),
    Field.TYPE_INDEX: (0, i32),
    Field.PADDING: (4, i32),
    Field.PAYLOAD: (8, i64, f64, handle, string),
}


def type_code(scalar: Scalar) -> int:
    """Returns DLPack's `DLDataTypeCode` for a scalar type."""
    codes = {Kind.SIGNED: 0, Kind.UNSIGNED: 1, Kind.FLOAT: 2, Kind.BOOL: 6}
    return 4 if scalar.type == bf16 else codes[scalar.kind]


def data_type(scalar: Scalar) -> int:
    """Returns the four bytes of a `DLDataType` (code, bits, lanes) as a little-endian number."""
    return type_code(scalar) | (8 * scalar.size) << 8 | 1 << 16


def tag_of(type: Attribute) -> Tag:
    """Returns the tag with which a value of `type` is packed."""
    if is_scalar(type):
        special = {i1: Tag.BOOL, ui64: Tag.UINT64}
        return Tag.FLOAT if scalar_of(type).is_float else special.get(type, Tag.INT)
    if is_buffer(type):
        return Tag.DLTENSOR
    return Tag.C_STRING if type == string else Tag.POINTER
