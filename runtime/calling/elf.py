"""Reads and patches the section headers and the symbols of a 64-bit, little-endian ELF file."""

import struct
from collections.abc import Iterator, Mapping
from mmap import mmap
from typing import NamedTuple

_SECTION_TABLE = struct.Struct("<40xQ12xHH")
"""Unpacks from the file's header the table's offset, its length, and the section of its names."""

_SECTION = struct.Struct("<I4xQ8xQQ24x")
"""Unpacks a section's name, flags, offset and size."""

_PLACEMENT, _PLACEMENT_OFFSET = struct.Struct("<QQ"), 8
"""A section's flags and address, and where they are in its header."""

_SYMBOL, _INFO_OFFSET = struct.Struct("<IBxHQQ"), 4
"""Unpacks a symbol's name, info, section, value and size."""

_SHF_ALLOC = 2
_STT_FUNC, _STB_GLOBAL = 2, 1


class _Section(NamedTuple):
    name_offset: int
    flags: int
    offset: int
    size: int


class Symbol(NamedTuple):
    """An entry of the symbol table."""

    number: int
    name: str
    info: int
    section: int
    """The number of its section, which is 0 if the symbol is undefined."""
    value: int
    """Its offset in its section, or in a shared library its offset from the library's base."""
    size: int

    @property
    def is_function(self) -> bool:
        return self.info & 0xF == _STT_FUNC and self.section != 0

    @property
    def is_global(self) -> bool:
        return self.info >> 4 == _STB_GLOBAL


class ElfFile:
    """An object file or a shared library."""

    def __init__(self, data: bytes | mmap):
        self._data = data
        self._table, count, names = _SECTION_TABLE.unpack_from(data)
        headers = data[self._table : self._table + count * _SECTION.size]
        self._sections = list(map(_Section._make, _SECTION.iter_unpack(headers)))
        start = self._sections[names].offset
        self._by_name = {self._string(start + x.name_offset): x for x in self._sections}

    def _string(self, offset: int) -> str:
        return self._data[offset : self._data.find(b"\0", offset)].decode(errors="replace")

    def has_section(self, name: str) -> bool:
        """Returns whether the file has a section of this name."""
        return name in self._by_name

    def symbols(self, prefix: str = "") -> Iterator[Symbol]:
        """Yields the symbols that have names, or those whose names start with `prefix`."""
        if not self.has_section(".symtab"):
            return
        table, names, wanted = self._by_name[".symtab"], self._by_name[".strtab"], prefix.encode()
        entries = _SYMBOL.iter_unpack(self._data[table.offset : table.offset + table.size])
        for number, entry in enumerate(entries):
            start = names.offset + entry[0]
            if entry[0] and self._data[start : start + len(wanted)] == wanted:
                yield Symbol(number, self._string(start), *entry[1:])

    def with_global_functions(self, functions: list[Symbol]) -> bytes:
        """Returns a copy of the file, in which a linker can be asked for these functions."""
        copy = bytearray(self._data)
        for function in functions:
            entry = self._by_name[".symtab"].offset + function.number * _SYMBOL.size
            copy[entry + _INFO_OFFSET] = _STB_GLOBAL << 4 | _STT_FUNC
        return bytes(copy)

    def placed_at(self, addresses: Mapping[int, int]) -> bytes:
        """Returns a copy of an object file, whose headers say where some sections were loaded.

        The other sections are marked as not loaded. They still get an address near the rest, since
        the unwind tables refer to code by 32-bit distances.
        """
        copy, nearby = bytearray(self._data), min(addresses.values())
        for number, section in enumerate(self._sections):
            if section.flags & _SHF_ALLOC:
                flags = section.flags if number in addresses else section.flags & ~_SHF_ALLOC
                offset = self._table + number * _SECTION.size + _PLACEMENT_OFFSET
                _PLACEMENT.pack_into(copy, offset, flags, addresses.get(number, nearby))
        return bytes(copy)
