"""Reads and patches the section headers and the symbols of a 64-bit, little-endian ELF file."""

import io
import struct
from collections.abc import Iterable, Iterator, Mapping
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

_NAME_AND_TYPE = struct.Struct("<II")
"""The first fields of a section's header."""

_EXTENT, _EXTENT_OFFSET = struct.Struct("<QQ"), 24
"""A section's offset and size, and where they are in its header."""

_PAGE = 4096
_SHT_PROGBITS = 1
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
        self._names = self._sections[names]
        start = self._names.offset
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

    def with_contents(
        self, name: str, new_name: str, contents: Mapping[int, Iterable[bytes]]
    ) -> bytes:
        """Returns a copy of an object file, in which a section of zeros is filled and renamed.

        `contents` maps offsets in the section to bytes. They are added at the end of the file,
        after a longer copy of the table of names.
        """
        section, names, file = self._by_name[name], self._names, io.BytesIO()
        table = self._data[names.offset : names.offset + names.size] + new_name.encode() + b"\0"
        start = len(self._data) + len(table)
        start += -start % _PAGE
        file.seek(start + section.size)
        file.write(b"\0")  # This gives the file its size, and fills the gaps with zeros.
        patches = {
            0: [bytes(self._data), table],
            self._header(section): [_NAME_AND_TYPE.pack(names.size, _SHT_PROGBITS)],
            self._header(section) + _EXTENT_OFFSET: [_EXTENT.pack(start, section.size)],
            self._header(names) + _EXTENT_OFFSET: [_EXTENT.pack(len(self._data), len(table))],
            **{start + offset: pieces for offset, pieces in contents.items()},
        }
        for offset, pieces in patches.items():
            file.seek(offset)
            file.writelines(pieces)
        return file.getvalue()

    def _header(self, section: _Section) -> int:
        return self._table + self._sections.index(section) * _SECTION.size
