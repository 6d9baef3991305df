"""Adds debug metadata to LLVM IR, from which LLVM writes DWARF's line tables.

    define void @f() {        define void @f() uwtable !dbg !3 {
      ret void           =>     ret void, !dbg !4
    }                         }
                              !4 = !DILocation(line: 2, column: 3, scope: !3)

Functions, inlined calls and positions are described, and the source's variables are not. A file
keeps the name that it was given, with no working directory, so the result depends on the IR alone
and can be cached. A debugger looks for a relative name in its own working directory.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from xdsl.dialects import llvm
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Attribute

from ...dialects.diagnostics import Position, position_of
from ...passes.utils.frames import frames_in, wants_debug_info
from . import native
from .data import Data
from .library import FUNCTION_PREFIX
from .spelling import quoted
from .text import Line

_UNKNOWN = "<unknown>"
_NOWHERE = Position(_UNKNOWN, 0, 0)

_MAX_LINE, _MAX_COLUMN = 2**31 - 1, 2**16 - 1
"""The largest numbers that LLVM and debuggers take. Any other becomes 0, which means unknown."""


def llvm_text(
    lines: Sequence[Line], module: ModuleOp, for_device: bool = False, data: Iterable[Data] = ()
) -> str:
    """Joins the lines of a module's LLVM IR, and adds debug metadata if the module asks for that.

    Code `for_device` gets only line directives. `data` are the globals that the lines leave out.
    This may raise `RuntimeError` for invalid IR.
    """
    text = "".join(f"{line}\n" for line, _ in lines)
    if not wants_debug_info(module):
        return text
    with native.LOCK:  # LLVM's parser aborts on invalid IR that has debug metadata.
        native.parse(text + "\n".join(map(Data.declaration, data))).close()
    return _Metadata(lines, for_device).text()


def _list(nodes: Iterable[str]) -> str:
    return f"!{{{', '.join(nodes)}}}"


def _within(number: int, limit: int) -> int:
    return number if 0 <= number <= limit else 0


class _Metadata:
    """The debug metadata of one module. Each method that makes a node returns its name."""

    def __init__(self, lines: Sequence[Line], for_device: bool):
        self._lines, self._for_device = lines, for_device
        self._first_number = sum(text.startswith("!") for text, _ in lines)
        self._nodes: dict[str, str] = {}
        self._variables: dict[str, list[str]] = {}
        """The variables of each subprogram."""
        self._uniqued = cache(self._add)
        self._inlined_subprogram = cache(self._subprogram)
        self._file = cache(self._new_file)
        self._location = cache(self._new_location)
        definitions = (op for text, op in lines if text.startswith("define "))
        first = next(filter(None, map(position_of, definitions)), _NOWHERE)
        # Under `LineTablesOnly`, LLVM would leave out most functions, and so their names.
        kind = "DebugDirectivesOnly" if for_device else "FullDebug"
        self._unit = self._add(
            f"distinct !DICompileUnit(language: DW_LANG_C, file: {self._file(first.file)},"
            f' producer: "xdsl-tir", isOptimized: true, emissionKind: {kind}, nameTableKind: None)'
        )

    def text(self) -> str:
        """Returns the module's text, in which each function and instruction names its node."""
        output = list(self._annotated_lines())
        flags = '!{i32 2, !"Debug Info Version", i32 3}', '!{i32 7, !"Dwarf Version", i32 4}'
        output.append(f"!llvm.module.flags = {_list(map(self._add, flags))}")
        output.append(f"!llvm.dbg.cu = {_list([self._unit])}")
        for name, node in self._nodes.items():
            if variables := self._variables.get(name):
                node = f"{node.removesuffix(')')}, retainedNodes: {_list(variables)})"
            output.append(f"{name} = {node}")
        return "".join(f"{line}\n" for line in output)

    def _annotated_lines(self) -> Iterator[str]:
        unwinding = "" if self._for_device else "uwtable "
        subprogram = scope = file = ""
        for text, op in self._lines:
            if not isinstance(op, llvm.FuncOp):
                if text.startswith(" "):  # An instruction.
                    text += f", !dbg {self._location(op.location, scope, file)}"
            elif text.startswith("define "):
                name, start = frames_in(op.location)[-1]
                name = name or op.sym_name.data.removeprefix(FUNCTION_PREFIX)
                file, line, _ = start or _NOWHERE
                subprogram = scope = self._subprogram(name, file, line)
                text = f"{text.removesuffix('{')}{unwinding}!dbg {subprogram} {{"
            elif text.endswith(":") and not self._for_device:
                scope = self._block(subprogram, file)
            yield text

    def _add(self, node: str) -> str:
        name = f"!{self._first_number + len(self._nodes)}"
        self._nodes[name] = node
        return name

    def _string(self, text: str) -> str:
        """Quotes a name, as one line, since LLVM may copy it into a comment of the assembly."""
        if self._for_device:  # Its assembler takes only ASCII, and has no escapes.
            text = re.sub(r'[^ -~]|["\\]', "?", text)
        return quoted("".join(c if c.isprintable() else "?" for c in text) or _UNKNOWN)

    def _new_file(self, name: str) -> str:
        return self._add(f'!DIFile(filename: {self._string(name)}, directory: "")')

    def _subprogram(self, name: str, file: str, line: int = 0) -> str:
        line, type = _within(line, _MAX_LINE), self._uniqued("!DISubroutineType(types: !{})")
        return self._add(
            f"distinct !DISubprogram(name: {self._string(name)}, file: {self._file(file)},"
            f" line: {line}, scopeLine: {line}, type: {type}, unit: {self._unit},"
            " spFlags: DISPFlagDefinition | DISPFlagOptimized)"
        )

    def _block(self, subprogram: str, file: str) -> str:
        """Gives a basic block a scope of its own.

        gdb sets a line's breakpoint once in each scope, and would otherwise miss all but one of the
        copies that versioning and vectorising make. LLVM drops a scope that has no variable.
        """
        where = f"scope: {subprogram}, file: {self._file(file)}"
        block = self._add(f"distinct !DILexicalBlock({where})")
        type = self._uniqued('!DIBasicType(name: "char", size: 8, encoding: DW_ATE_signed_char)')
        placeholder = self._add(f'!DILocalVariable(name: "__scope", scope: {block}, type: {type})')
        self._variables.setdefault(subprogram, []).append(placeholder)
        return block

    def _new_location(self, location: Attribute, scope: str, file: str) -> str:
        """Describes an instruction in a `scope` of the file `file`."""
        *callees, (_, position) = frames_in(location)
        if position and position.file != file:
            where = f"scope: {scope}, file: {self._file(position.file)}"
            scope = self._uniqued(f"!DILexicalBlockFile({where}, discriminator: 0)")
        node = self._place(position, f"scope: {scope}")
        for name, position in reversed(callees):
            scope = self._inlined_subprogram(name or _UNKNOWN, (position or _NOWHERE).file)
            node = self._place(position, f"scope: {scope}, inlinedAt: {node}")
        return node

    def _place(self, position: Position | None, context: str) -> str:
        _, line, column = position or _NOWHERE
        line, column = _within(line, _MAX_LINE), _within(column, _MAX_COLUMN)
        return self._uniqued(f"!DILocation(line: {line}, column: {column}, {context})")
