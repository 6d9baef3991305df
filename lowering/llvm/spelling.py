"""How LLVM IR spells strings, symbols, types and constants."""

import re
import struct
from typing import Any

from xdsl.dialects import llvm
from xdsl.dialects.builtin import (
    IntegerType,
    NoneAttr,
    VectorType,
    bf16,
    f16,
    f32,
    f64,
    i1,
)
from xdsl.ir import Attribute

from ...dialects.literals import Value, is_splat
from ...dialects.types import element_type, scalar_of
from ...support.memo import cached_by_identity

_FLOATS: dict[Attribute, str] = {f16: "half", bf16: "bfloat", f32: "float", f64: "double"}


class Untranslatable(Exception):
    """Something has no LLVM IR. The message names it, as the subject of a sentence."""


def quoted(text: str) -> str:
    """Returns a string in LLVM's syntax, whatever characters it holds."""
    escaped = re.sub(rb"[^ !#-\[\]-~]", lambda byte: b"\\%02X" % byte[0][0], text.encode())
    return f'"{escaped.decode()}"'


def symbol_text(name: str) -> str:
    """Returns the name of a function or a global as LLVM writes it."""
    return "@" + (name if re.fullmatch(r"[A-Za-z_][\w.]*", name, re.ASCII) else quoted(name))


@cached_by_identity
def type_text(type: Any) -> str:
    """Returns a type as LLVM writes it."""
    match type:
        case IntegerType():
            return f"i{type.width.data}"
        case VectorType() if type.get_num_dims() == 1:
            return f"<{type.get_shape()[0]} x {type_text(type.element_type)}>"
        case llvm.LLVMPointerType(addr_space=space):
            return "ptr" if isinstance(space, NoneAttr) else f"ptr addrspace({space.data})"
        case llvm.LLVMStructType():
            return f"{{{', '.join(map(type_text, type.types))}}}"
        case llvm.LLVMArrayType():
            return f"[{type.size.data} x {type_text(type.type)}]"
        case llvm.LLVMVoidType():
            return "void"
        case _ if type in _FLOATS:
            return _FLOATS[type]
        case _:
            raise Untranslatable(f"the type {type}")


def constant_text(value: Value, type: Attribute) -> str:
    """Returns a scalar or a vector as LLVM writes it, without its type."""
    element = element_type(type)
    if isinstance(value, tuple):
        value = value[:1] if is_splat(value) else value
        lanes = [f"{type_text(element)} {constant_text(lane, element)}" for lane in value]
        return f"splat ({lanes[0]})" if len(set(lanes)) == 1 else f"<{', '.join(lanes)}>"
    if element in (f16, bf16):
        return f"0x{'H' if element == f16 else 'R'}{scalar_of(element).to_bits(value):04X}"
    if element in (f32, f64):  # Both are written as the bits of a double.
        return f"0x{struct.pack('>d', value).hex().upper()}"
    return str(value).lower() if element == i1 else str(value)
