"""Loads an object file into this process, and shows one that has line tables to gdb and perf.

A backtrace from such code goes on through the runtime library, so from then on that is shown too.
"""

import weakref
from collections.abc import Callable, Sequence

from ...dialects.diagnostics import CompileError
from ...lowering.llvm import native
from ...lowering.llvm.cpu import host_cpu
from ...lowering.llvm.data import Data
from ...lowering.llvm.elf import ElfFile, Symbol
from ...lowering.llvm.library import FUNCTION_PREFIX
from .data import DataSegment
from .symbols import find_symbol

_unshown: list["Library"] = []
"""The libraries that wait to be shown to gdb and perf, which are parts of the runtime library."""

_is_debugging = False
"""Whether code with line tables has been loaded."""


def _anchors(symbols: Sequence[Symbol]) -> list[Symbol]:
    """Returns a function of each section of code, which is a global one if there is any."""
    functions = sorted((x for x in symbols if x.is_function), key=lambda x: x.is_global)
    return list({x.section: x for x in functions}.values())


class Library:
    """Machine code that stays mapped for as long as this object lives. Index it for an address."""

    def __init__(
        self,
        image: bytes,
        exports: Sequence[str],
        find: Callable[[str], int | None],
        data: Sequence[Data] = (),
        is_runtime: bool = False,
    ):
        """Links an object file. An undefined symbol is one of `data`, or else `find` is asked for
        it before the system is."""
        self._file, self._data = ElfFile(image), DataSegment(data)
        symbols, has_lines = list(self._file.symbols()), self._file.has_section(".debug_line")
        # The linker tells the addresses only of global symbols, and those of sections follow.
        anchors = _anchors(symbols) if has_lines or is_runtime else []
        if local := [x for x in anchors if not x.is_global]:
            image = self._file.with_global_functions(local)
        builder = native.llvm.JITLibraryBuilder().add_object_img(image).add_current_process()
        for name in (*exports, *(x.name for x in anchors)):
            builder.export_symbol(name)
        with native.LOCK:
            # ORC would name a missing symbol only on standard error.
            for name in (x.name for x in symbols if not x.section):
                if address := self._data.addresses.get(name) or find(name) or find_symbol(name):
                    builder.import_symbol(name, address)
                elif name != "_GLOBAL_OFFSET_TABLE_":
                    raise CompileError(f"the compiled code needs {name}, which this system lacks")
            with native.target_machine(*host_cpu().for_llvm) as machine:
                self._jit = native.llvm.create_lljit_compiler(machine, use_jit_link=True)
            self._code = builder.link(self._jit, "tir")
            self._sections = {x.section: self._code[x.name] - x.value for x in anchors}
            if anchors:
                _show_when_debugging(self, has_lines)
        self.exports = {name: self._code[name] for name in exports}

    def __getitem__(self, name: str) -> int:
        return self.exports[name]

    def __del__(self) -> None:
        vars(self).pop("_code", None)  # It must go before the JIT that it belongs to.

    def show(self) -> None:
        """Tells gdb and perf of the code, for as long as it is mapped."""
        from . import gdb, perf

        functions = [
            perf.Function(
                self._sections[x.section] + x.value, x.size, x.name.removeprefix(FUNCTION_PREFIX)
            )
            for x in self._file.symbols()
            if x.is_function
        ]
        withdraw, retire = (
            gdb.register(self._file.placed_at(self._sections)),
            perf.register(functions),
        )
        unmap = self._code.close

        def unload() -> None:
            withdraw()  # The debugger removes its breakpoints from the code.
            unmap()
            retire()

        weakref.finalize(self, unload).atexit = False


def _show_when_debugging(library: Library, has_lines: bool) -> None:
    """Shows a library, but holds back the runtime's parts until some code has line tables."""
    global _is_debugging
    _is_debugging |= has_lines
    _unshown.append(library)
    while _is_debugging and _unshown:
        _unshown.pop().show()
