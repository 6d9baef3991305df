"""The symbols of the LLVM module being written: functions, declarations and strings."""

from collections.abc import Sequence

from xdsl.dialects import llvm
from xdsl.dialects.builtin import (
    ArrayAttr,
    BytesAttr,
    DenseIntOrFPElementsAttr,
    DictionaryAttr,
    StringAttr,
    TensorType,
    UnitAttr,
    i8,
    i64,
)
from xdsl.ir import Attribute, Operation

from ...passes.analysis.globals import Global
from ..llvm.data import MIN_DATA_BYTES, is_all_zero
from .code import Code

Attributes = Sequence[str | tuple[str, str]]
"""LLVM's attributes of a function. Each is a keyword, or a key with its value."""


class SymbolClash(Exception):
    """Raised when one symbol's name is needed for two different things."""


class Symbols:
    """Collects the top-level ops of an LLVM module in `ops`, and keeps their names distinct."""

    def __init__(self, reserved: Sequence[str] = ()):
        self.ops: list[Operation] = []
        self._reserved = set(reserved)
        self._declared: dict[str, llvm.LLVMFunctionType] = {}
        self._strings: dict[str, str] = {}
        self._shared: str | None = None

    def fresh_name(self, stem: str) -> str:
        """Reserves and returns an unused name: `stem`, with a number added if it is taken."""
        name, number = stem, len(self._reserved)
        while name in self._reserved or name in self._declared:
            name, number = f"{stem}.{number}", number + 1
        self._reserved.add(name)
        return name

    def define(
        self,
        name: str,
        signature: llvm.LLVMFunctionType,
        code: Code | None,
        *,
        exported: bool = False,
        attributes: Attributes = (),
        parameter_attributes: Sequence[Sequence[str]] = (),
    ) -> llvm.FuncOp:
        """Adds a function with `code` as its body, or a declaration if `code` is None."""
        linkage = llvm.LinkageAttr("external" if exported or code is None else "internal")
        function = llvm.FuncOp(name, signature, linkage, body=code.finish() if code else None)
        if attributes:
            function.passthrough = ArrayAttr(map(_function_attribute, attributes))
        if any(parameter_attributes):
            function.arg_attrs = ArrayAttr(
                DictionaryAttr({f"llvm.{name}": UnitAttr() for name in names})
                for names in parameter_attributes
            )
        self.ops.append(function)
        return function

    def declare(
        self, name: str, signature: llvm.LLVMFunctionType, attributes: Attributes = ()
    ) -> None:
        """Declares a C function, once."""
        if name in self._reserved:
            raise SymbolClash(f"it needs the C function {name}, so @{name} needs another name")
        if name not in self._declared:
            self._declared[name] = signature
            self.define(name, signature, None, attributes=attributes)
        elif (known := self._declared[name]) != signature:
            raise SymbolClash(f"the C function {name} is needed as both {known} and {signature}")

    def string(self, text: str) -> str:
        """Returns the name of a constant that holds `text` as a C string."""
        if text not in self._strings:
            name = self._strings[text] = self.fresh_name("tir.string")
            type = llvm.LLVMArrayType(len(text.encode()) + 1, i8)
            value = StringAttr(text + "\0")
            self.ops.append(llvm.GlobalOp(type, name, "private", constant=True, value=value))
        return self._strings[text]

    def table(self, words: Sequence[int], constant: bool = True) -> str:
        """Adds an array of i64 that holds `words`, and returns its name."""
        name, type = self.fresh_name("tir.table"), llvm.LLVMArrayType(len(words), i64)
        value = DenseIntOrFPElementsAttr.from_list(
            TensorType(i64, [len(words)]), list(map(int, words))
        )
        self.ops.append(llvm.GlobalOp(type, name, "private", constant=constant, value=value))
        return name

    def shared_memory(self, space: int, alignment: int) -> str:
        """Returns the name of the shared memory that each block of a launch on a GPU is given."""
        if self._shared is None:
            name = self._shared = self.fresh_name("tir_shared")
            type = llvm.LLVMArrayType(0, i8)
            self.ops.append(llvm.GlobalOp(type, name, "external", space, alignment=alignment))
        return self._shared

    def buffer(self, buffer: Global) -> str:
        """Adds the storage of a `memref.global`, and returns its name.

        A small one is always writable, since LLVM finds out for itself if nothing writes it. A
        large one that is not all zero shares its bytes with the op, and LLVM never sees them.
        """
        data, name = buffer.initial_bytes(), self.fresh_name("tir.global")
        is_large = len(data) >= MIN_DATA_BYTES and not is_all_zero(data)
        element, count = (i8, len(data)) if is_large else (i64, len(data) // 8 + 1)
        contents = BytesAttr(data if is_large else data.ljust(8 * count, b"\0"))
        self.ops.append(
            llvm.GlobalOp(
                llvm.LLVMArrayType(count, element),
                name,
                "private",
                constant=is_large and buffer.is_constant,
                value=DenseIntOrFPElementsAttr(TensorType(element, [count]), contents),
                alignment=buffer.placement,
            )
        )
        return name


def _function_attribute(attribute: str | tuple[str, str]) -> Attribute:
    if isinstance(attribute, str):
        return StringAttr(attribute)
    return ArrayAttr(map(StringAttr, attribute))
