"""Large globals, whose bytes go around LLVM rather than through it.

LLVM is told only the name and the size of each. What it is told depends on where the code goes:

| For | The global is | And its bytes |
|---|---|---|
| The JIT | Declared | Are put in memory by the loader, which binds the name to them |
| An export | Defined as zeros, in a section that takes no room | Become that section's contents |
| Text | Defined in full | Are a string |
"""

from collections.abc import Sequence
from dataclasses import dataclass

from ...support.blobs import Blob
from .elf import ElfFile

MIN_DATA_BYTES = 4096
"""A smaller global stays in LLVM's text, where loads from it can be folded."""

MAX_EXPORTED_BYTES = (2 << 30) - (64 << 20)
"""Exported code reaches its data by 32-bit distances, which must span the code as well."""

_EMPTY_SECTION, _FILLED_SECTION = ".bss.tir_data", ".data.tir_data"


@dataclass(frozen=True)
class Data:
    """A global array of bytes. Its name needs no quotes."""

    name: str
    contents: Blob
    alignment: int
    is_constant: bool

    def declaration(self) -> str:
        return self._line("external", self.is_constant, "")

    def placeholder(self) -> str:
        """Returns a definition that reserves room, and whose value LLVM may not assume."""
        value = f' zeroinitializer, section "{_EMPTY_SECTION}"'
        return self._line("internal externally_initialized", False, value)

    def definition(self) -> str:
        return self._line("private", self.is_constant, " " + byte_string(bytes(self.contents)))

    def _line(self, linkage: str, is_constant: bool, value: str) -> str:
        kind, type = "constant" if is_constant else "global", f"[{len(self.contents)} x i8]"
        return f"@{self.name} = {linkage} {kind} {type}{value}, align {self.alignment}"


def is_all_zero(data: bytes) -> bool:
    """Returns whether the first byte is zero and each equals the next. This makes no copy."""
    return not any(data[:1]) and data.startswith(memoryview(data)[1:])


def byte_string(data: bytes) -> str:
    """Returns some bytes, of which there is at least one, as a string of LLVM IR."""
    return 'c"\\' + data.hex("\\") + '"'


def fill_placeholders(image: bytes, data: Sequence[Data]) -> bytes:
    """Returns an object file, with the contents of the globals that it has only made room for."""
    if not data or not (file := ElfFile(image)).has_section(_EMPTY_SECTION):
        return image
    by_name = {x.name: x.contents for x in data}  # LLVM has removed those that nothing uses.
    contents = {x.value: by_name[x.name].pieces() for x in file.symbols() if x.name in by_name}
    return file.with_contents(_EMPTY_SECTION, _FILLED_SECTION, contents)
