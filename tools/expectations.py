"""`tir-run --expect`: the `EXPECT` comments of a file, checked on every engine.

    // EXPECT: @scale(3, 0x40000000, 31, 0) == 2
    // EXPECT: @exp(1.0) == 2.7182817 within 1 ulp
    // EXPECT: @double([1, 2], [0, 0]) writes [2, 4]
    // EXPECT: @get([1, 2], 2) raises IndexError: index 2 is out of bounds

The first engine to fail points at the meaning, the rule or the conversion to LLVM.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from xdsl.ir import Attribute

from ..dialects.diagnostics import CompileError, Diagnostic, Position
from ..dialects.source import Source
from ..dialects.traits import count
from ..dialects.types import is_buffer, is_value, scalar_of
from ..runtime.calling.arguments import from_array
from ..runtime.module import Module
from .values import read_value, show_value, split_list

_MENTION = re.compile(r"//\s*(EXPECT\b):?\s*")
_EXPECTATION = re.compile(
    r"@(?P<name>[\w$.]+)\((?P<arguments>.*?)\)\s*"
    r"(?:raises\s+(?P<error>\w+)(?::\s*(?P<message>.*?))?"
    r"|(?:==\s*(?P<results>.+?))??\s*(?:writes\s+(?P<written>.+?))??"
    r"\s*(?:within\s+(?P<ulp>\d+)\s+ulp)?)\s*"
)


def _read_values(text: str, types: Sequence[Attribute], noun: str) -> list[Any]:
    items = split_list(text[1:-1] if text.startswith("(") and text.endswith(")") else text)
    if len(items) != len(types):
        raise ValueError(f"the function has {count(len(types), noun)}, not {len(items)}")
    return list(map(read_value, items, types))


def _ordinal(x: float, type: Attribute) -> int:
    """The place of a float among all those of its type, in order."""
    magnitude = scalar_of(type).to_bits(abs(x))
    return -magnitude if x < 0 else magnitude


def _agree(got: Any, wanted: Any, type: Attribute, ulp: int) -> bool:
    if show_value(got, type) == show_value(wanted, type):
        return True
    is_float = (is_value(type) or is_buffer(type)) and scalar_of(type).is_float
    if not (ulp and is_float and np.shape(got) == np.shape(wanted)):
        return False
    lanes = (
        from_array(x, scalar_of(type)) if isinstance(x, np.ndarray) else [x] for x in (got, wanted)
    )
    return all(
        abs(_ordinal(a, type) - _ordinal(b, type)) <= ulp
        if a == a and b == b
        else repr(a) == repr(b)
        for a, b in zip(*lanes, strict=True)
    )


def _disappointment(match: re.Match[str], module: Module) -> str | None:
    """What the engine did instead of what is expected. A malformed comment raises `ValueError`."""
    if (signature := module.signatures.get(match["name"])) is None:
        raise ValueError(f"there is no public function @{match['name']}")
    if not (match["error"] or match["results"] or match["written"]):
        raise ValueError("it expects nothing; add `== results`, `writes buffers` or `raises Error`")
    arguments = _read_values(match["arguments"], [p.type for p in signature.parameters], "argument")
    try:
        returned = module[signature.name](*arguments)
    except Exception as error:
        expected = type(error).__name__ == match["error"] and (match["message"] or "") in str(error)
        return None if expected else f"it raised {type(error).__name__}: {error}"
    if match["error"]:
        return "it raised nothing"
    written = [p for p in signature.parameters if p.written]
    results = returned if isinstance(returned, tuple) else [returned]
    for key, noun, verb, values, types in (
        ("results", "result", "gave", results, signature.results),
        (
            "written",
            "written buffer",
            "wrote",
            [arguments[p.position] for p in written],
            [p.type for p in written],
        ),
    ):
        if match[key]:
            triples = zip(values, _read_values(match[key], types, noun), types, strict=True)
            if not all(_agree(*triple, int(match["ulp"] or 0)) for triple in triples):
                return f"it {verb} {', '.join(map(show_value, values, types))}"
    return None


def find_expectations(source: Source) -> Iterator[tuple[Position, str]]:
    for row, line in enumerate(source.lines):
        if (mention := _MENTION.search(line)) and line[mention.end(1) :].lstrip()[:1] in (":", "@"):
            where = Position(source.name, source.first_line + row, mention.start(1) + 1)
            yield where, line[mention.end() :]


def check_expectations(source: Source, engines: dict[str, Module]) -> None:
    failures: list[Diagnostic] = []
    for where, text in find_expectations(source):
        try:
            if (match := _EXPECTATION.fullmatch(text)) is None:
                raise ValueError("write it as `@function(arguments) == results`")
            for engine, module in engines.items():
                if why := _disappointment(match, module):
                    failures.append(Diagnostic(where, f"with {engine}, {why}"))
                    break
        except (ValueError, TypeError) as error:
            failures.append(Diagnostic(where, f"cannot read this EXPECT: {error}"))
    if failures:
        raise CompileError(*failures)
