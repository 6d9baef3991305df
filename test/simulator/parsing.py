"""Reads the PTX that LLVM writes."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from .numbers import TYPES

_FUNCTION = re.compile(
    r"\.(?:entry|func)\s+(?:\((?P<result>[^)]*)\)\s*)?(?P<name>[\w$]+)\s*"
    r"\((?P<parameters>[^)]*)\)(?P<directives>[^{;]*)\{\n(?P<body>.*?)^\}\n\s*(?=\.|\Z)",
    re.DOTALL | re.MULTILINE,
)
_LINE_DIRECTIVE = re.compile(r"^\t\.(?:loc|file)\t.*", re.MULTILINE)  # These have no semicolon.
_VARIABLE = r"\.(?P<type>[bsuf]\d+)(?: +\.\w+| +\d+)* +(?P<name>[\w$]+)(?:\[(?P<count>\d*)\])?"


class Statement(NamedTuple):
    guard: str | None
    opcode: str
    modifiers: list[str]
    operands: list[str]


@dataclass
class Function:
    parameters: dict[str, int]
    """With the size of each."""
    results: dict[str, int]
    threads: tuple[int, ...]
    statements: list[Statement] = field(default_factory=list)
    labels: dict[str, int] = field(default_factory=dict)
    tables: dict[str, list[str]] = field(default_factory=dict)
    local: dict[str, int] = field(default_factory=dict)


def _sizes(declarations: str) -> dict[str, int]:
    found = re.finditer(_VARIABLE, declarations)
    return {x["name"]: TYPES[x["type"]].bits // 8 * int(x["count"] or 1) for x in found}


def split(operands: str) -> list[str]:
    return [x.strip() for x in re.findall(r"\s*(\{[^}]*\}|\([^)]*\)|[^,]+)", operands)]


def _function(match: re.Match[str]) -> Function:
    threads = re.search(r"\.reqntid (.*)", match["directives"])
    extents = tuple(map(int, threads[1].split(","))) if threads else ()
    function = Function(_sizes(match["parameters"]), _sizes(match["result"] or ""), extents)
    for text in match["body"].split(";"):
        while label := re.match(r"[\s{}]*([\w$]+):", text):
            name, text = label[1], text[label.end() :]
            function.labels[name] = len(function.statements)
        text = " ".join(text.lstrip("{} \t\n").split())
        if text.startswith(".branchtargets"):
            function.tables[name] = split(text.partition(" ")[2])
        elif text.startswith(".local"):
            function.local |= _sizes(text)
        elif text and text[0] != ".":
            guard, words, operands = re.fullmatch(r"(?:@(\S+) )?([\w.:]+) ?(.*)", text).groups()
            opcode, *modifiers = words.split(".")
            function.statements.append(Statement(guard, opcode, modifiers, split(operands)))
    return function


def parse(ptx: str) -> tuple[dict[str, Function], dict[str, bytes]]:
    """The functions, and the initial bytes of the global variables."""
    ptx = _LINE_DIRECTIVE.sub("", ptx)
    ptx, variables = re.sub(r"//.*", "", ptx), {}
    pattern = rf"^(?:\.\w+ )?\.(?:global|const) .*?{_VARIABLE}(?: = \{{?(?P<values>[^}};]*)\}}?)?;"
    for x in re.finditer(pattern, ptx, re.MULTILINE):
        size, values = TYPES[x["type"]].bits // 8, split(x["values"] or "")
        data = b"".join((int(n) % 256**size).to_bytes(size, "little") for n in values)
        variables[x["name"]] = data.ljust(size * int(x["count"] or 1), b"\0")
    return {x["name"]: _function(x) for x in _FUNCTION.finditer(ptx)}, variables
