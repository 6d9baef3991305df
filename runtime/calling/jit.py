"""Loads an object file into this process."""

import struct
from collections.abc import Callable, Iterator, Sequence

from ...dialects.diagnostics import CompileError
from ...lowering.llvm import native
from ...lowering.llvm.cpu import host_cpu
from .symbols import find_symbol

_ELF_SYMBOL = struct.Struct("<I2xH16x")
"""Unpacks the offset of an ELF symbol's name, and its section, which is 0 if it is undefined."""


def _undefined_symbols(image: bytes) -> Iterator[str]:
    with native.llvm.ObjectFileRef.from_data(image) as file:
        sections = {section.name(): section.data() for section in file.sections()}
    for start, section in _ELF_SYMBOL.iter_unpack(sections.get(b".symtab") or b""):
        if start and not section:
            names = sections[b".strtab"]
            yield names[start : names.index(0, start)].decode()


class Library:
    """Machine code that stays mapped for as long as this object lives. Index it for an address."""

    def __init__(self, image: bytes, exports: Sequence[str], find: Callable[[str], int | None]):
        """Links an object file. `find` is asked for each undefined symbol before the system is."""
        builder = native.llvm.JITLibraryBuilder().add_object_img(image).add_current_process()
        for name in exports:
            builder.export_symbol(name)
        with native.LOCK:
            # ORC would name a missing symbol only on standard error.
            for name in _undefined_symbols(image):
                if address := find(name) or find_symbol(name):
                    builder.import_symbol(name, address)
                elif name != "_GLOBAL_OFFSET_TABLE_":
                    raise CompileError(f"the compiled code needs {name}, which this system lacks")
            with native.target_machine(*host_cpu().for_llvm) as machine:
                self._jit = native.llvm.create_lljit_compiler(machine, use_jit_link=True)
            self._code = builder.link(self._jit, "tir")
        self.exports = {name: self._code[name] for name in exports}

    def __getitem__(self, name: str) -> int:
        return self.exports[name]

    def __del__(self) -> None:
        vars(self).pop("_code", None)  # It must go before the JIT that it belongs to.
