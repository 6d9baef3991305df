"""A program as the test script sees it: a module, and the rest of the file that it came from.

Parsing loses comments and the pipeline of a crash reproducer, so a draft keeps them as text.
Comments from before the first op are printed before the module, and the others after it.
"""

import hashlib
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import NamedTuple

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp

from ...dialects.diagnostics import CompileError
from ...dialects.parsing import parse
from ...dialects.printing import to_text
from ...dialects.source import Source
from .modules import EDITS, reduction_by
from .search import Choices, Reduction, alternatives

_STRING = r'"(?:[^"\\\n]|\\.)*+"'
_GROUP = rf"\{{(?:{_STRING}|[^\"{{}}])*+\}}"
_HEADER = re.compile(r"(?:\s|//[^\n]*)*+")
# Strings are matched whole, so that what is in them counts for nothing.
_EXTRAS = re.compile(
    rf"{_STRING}|(?P<comment>//[^\n]*)"
    rf"|(?P<resources>\bexternal_resources\s*:\s*\{{(?:{_GROUP}|{_STRING}|[^\"{{}}])*+\}})"
)


class Comment(NamedTuple):
    text: str
    is_header: bool
    """Whether it comes before the first op."""


@dataclass(frozen=True)
class Draft:
    """A module, and the way to write it to a file."""

    module: ModuleOp
    context: Context
    resources: tuple[str, ...]
    """The `external_resources` of the file, which are always kept."""
    comments: tuple[Comment, ...] = ()
    locations: bool = False
    generic: bool = False

    @cached_property
    def _code(self) -> str:
        return to_text(self.module, generic=self.generic, locations=self.locations).rstrip("\n")

    @cached_property
    def text(self) -> str:
        header = (x.text for x in self.comments if x.is_header)
        footer = (x.text for x in self.comments if not x.is_header)
        resources = (f"{{-#\n  {x}\n#-}}" for x in self.resources)
        parts = (*header, self._code, *footer, *resources)
        return "".join(f"{part}\n" for part in parts if part)

    @cached_property
    def key(self) -> bytes | None:
        """A digest of the text, or None if the module cannot be printed."""
        try:
            return hashlib.sha256(self.text.encode()).digest()
        except Exception:  # An op's printer may assume more than its verifier checks.
            return None

    def reads_back(self) -> bool:
        """Returns whether the module prints as text that parses and verifies."""
        try:
            return self.key is not None and parse(self._code, self.context) is not None
        except CompileError:
            return False


def first_drafts(source: Source, context: Context) -> list[Draft]:
    """Returns the ways to print a source again, from the plainest to the most faithful.

    A file that is valid only in parts, between lines of `// -----`, gives each valid part.
    """
    parts: list[tuple[Draft, Draft]] = []
    try:
        parts.append(_read(source, context))
    except CompileError:
        for chunk in source.chunks():
            with suppress(CompileError):
                parts.append(_read(chunk, context))
        if not (parts := [part for part in parts if part[0].module.ops]):
            raise
    return [
        replace(draft, generic=generic, locations=locations)
        for locations, generic in product((False, True), repeat=2)
        for part in parts
        for draft in part
    ]


def _read(source: Source, context: Context) -> tuple[Draft, Draft]:
    """Returns a source's draft without its comments, and with them."""
    extras = list(_EXTRAS.finditer(source.text))
    resources = tuple(x["resources"] for x in extras if x["resources"])
    plain = Draft(parse(source, context), context, resources)
    first_op = len(source.text) - len(_HEADER.sub("", source.text, count=1))
    comments = (Comment(x[0].rstrip(), x.start() < first_op) for x in extras if x["comment"])
    return plain, replace(plain, comments=tuple(comments))


def _fewer_comments(draft: Draft) -> Choices[Draft]:
    def apply(chunk: slice) -> Draft:
        return replace(draft, comments=draft.comments[: chunk.start] + draft.comments[chunk.stop :])

    return Choices(len(draft.comments), apply)


def _empty(draft: Draft) -> Choices[Draft]:
    """The smallest program of all, which shows at once whether a script accepts anything."""
    return alternatives([replace(draft, module=ModuleOp([]))] if draft.module.ops else [])


REDUCTIONS: list[Reduction[Draft]] = [_fewer_comments, _empty, *map(reduction_by, EDITS)]
