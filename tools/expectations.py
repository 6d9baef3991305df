"""Checks the `EXPECT` comments of a file on every engine, for `tir-run --expect`.

    // EXPECT: @scale(3, 0x40000000, 31, 0) == 2
    // EXPECT: @exp(1.0) == 2.7182817 within 1 ulp
    // EXPECT: @double([1, 2], [0, 0]) writes [2, 4]
    // EXPECT: @get([1, 2], 2) raises IndexError: index 2 is out of bounds

The engines are the source interpreted, the lowered IR interpreted, and compiled code. The first to
fail shows whether the fault is in the op's meaning, in its rule or in the conversion to LLVM.
"""

import math
import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from xdsl.ir import Attribute

from ..dialects.abi.signature import is_array
from ..dialects.diagnostics import CompileError, Diagnostic, PassError, Position
from ..dialects.source import Source
from ..dialects.traits import count_with_noun
from ..dialects.types import is_value, scalar_of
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
        raise ValueError(f"the function has {count_with_noun(len(types), noun)}, not {len(items)}")
    return list(map(read_value, items, types))


def _ordinal(x: float, type: Attribute) -> int:
    """Returns the place of a float in the order of its type, so that neighbours differ by 1."""
    magnitude = scalar_of(type).to_bits(abs(x))
    return -magnitude if x < 0 else magnitude


def _agree(got: Any, wanted: Any, type: Attribute, ulp: int) -> bool:
    """Returns whether two values are the same, or are floats at most `ulp` places apart."""
    if show_value(got, type) == show_value(wanted, type):
        return True
    is_float = (is_value(type) or is_array(type)) and scalar_of(type).is_float
    if not (ulp and is_float and np.shape(got) == np.shape(wanted)):
        return False
    lanes = (
        from_array(x, scalar_of(type)) if isinstance(x, np.ndarray) else [x] for x in (got, wanted)
    )
    return all(_is_within_ulp(a, b, type, ulp) for a, b in zip(*lanes, strict=True))


def _is_within_ulp(a: float, b: float, type: Attribute, ulp: int) -> bool:
    if math.isnan(a) or math.isnan(b):
        return math.isnan(a) and math.isnan(b)
    return abs(_ordinal(a, type) - _ordinal(b, type)) <= ulp


def _all_agree(
    values: Sequence[Any], types: Sequence[Attribute], text: str, noun: str, ulp: int
) -> bool:
    """Returns whether `values` are those that `text` lists. `noun` names one in a message."""
    triples = zip(values, _read_values(text, types, noun), types, strict=True)
    return all(_agree(got, wanted, type, ulp) for got, wanted, type in triples)


def _describe_mismatch(match: re.Match[str], module: Module) -> str | None:
    """Makes the call, and returns what it did instead of what is expected, or None if it passed.

    A malformed comment raises `ValueError`.
    """
    if (signature := module.signatures.get(match["name"])) is None:
        raise ValueError(f"there is no public function @{match['name']}")
    if not (match["error"] or match["results"] or match["written"]):
        raise ValueError("it expects nothing; add `== results`, `writes buffers` or `raises Error`")
    arguments = _read_values(match["arguments"], [p.type for p in signature.parameters], "argument")
    try:
        returned = module[signature.name](*arguments)
    except PassError:  # A call may compile, for a new layout or for overlap.
        raise
    except Exception as error:
        expected = type(error).__name__ == match["error"] and (match["message"] or "") in str(error)
        return None if expected else f"it raised {type(error).__name__}: {error}"
    if match["error"]:
        return "it raised nothing"
    ulp = int(match["ulp"] or 0)
    if match["results"]:
        results = returned if isinstance(returned, tuple) else [returned]
        if not _all_agree(results, signature.results, match["results"], "result", ulp):
            return f"it gave {', '.join(map(show_value, results, signature.results))}"
    if match["written"]:
        written = [p for p in signature.parameters if p.written]
        buffers, types = [arguments[p.position] for p in written], [p.type for p in written]
        if not _all_agree(buffers, types, match["written"], "written buffer", ulp):
            return f"it wrote {', '.join(map(show_value, buffers, types))}"
    return None


def find_expectations(source: Source) -> Iterator[tuple[Position, str]]:
    """Yields the position of each `EXPECT` comment, and the text that follows the word."""
    for row, line in enumerate(source.lines):
        if (mention := _MENTION.search(line)) and line[mention.end(1) :].lstrip()[:1] in (":", "@"):
            where = Position(source.name, source.first_line + row, mention.start(1) + 1)
            yield where, line[mention.end() :]


def check_expectations(source: Source, engines: dict[str, Module]) -> None:
    """Raises a `CompileError` that names, for each comment, the first engine to fail it."""
    failures: list[Diagnostic] = []
    for where, text in find_expectations(source):
        try:
            if (match := _EXPECTATION.fullmatch(text)) is None:
                raise ValueError("write it as `@function(arguments) == results`")
            for engine, module in engines.items():
                if mismatch := _describe_mismatch(match, module):
                    failures.append(Diagnostic(where, f"with {engine}, {mismatch}"))
                    break
        except (ValueError, TypeError) as error:
            failures.append(Diagnostic(where, f"cannot read this EXPECT: {error}"))
    if failures:
        raise CompileError(*failures)
