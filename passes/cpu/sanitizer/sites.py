"""Numbers the accesses and shuffles of a module, so that a report can name one that ran earlier.

Each such op is a *site*. At run time, only numbers can be put into an assertion's message. So a
site's number stands for a line, a column and a *wording*, which is the fixed text. A report is one
assertion for each wording, of which only the matching one fails.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from xdsl.dialects.builtin import StringAttr
from xdsl.ir import Operation, SSAValue

from ....dialects import tir
from ....dialects.diagnostics import position_of
from ....dialects.expr import Expr, const, select
from ....dialects.tir.matrix import TileTransferOp
from ....dialects.tir.threads import ShuffleOp
from ....dialects.types import index
from ...analysis.accesses import access_of, atomic_of
from ...analysis.kinds import is_atomic, is_load, is_store
from ...analysis.views import root_of
from ...utils.marks import BUFFER_NAME
from .routines import Routines

READS, WRITES, UPDATES, SHUFFLES = "reads", "writes", "atomically updates", "shuffles"

_MAX_FILES = 4
"""The most files that reports can name for the earlier of two sites.

The limit keeps the number of messages linear in the number of sites.
"""


def verb_of(op: Operation) -> str | None:
    """Returns the verb that reports use for an op, or None if the op is not a site."""
    if is_load(op) or isinstance(op, tir.LoadMatrixSyncOp):
        return READS
    if is_store(op) or isinstance(op, tir.StoreMatrixSyncOp):
        return WRITES
    if is_atomic(op):
        return UPDATES
    return SHUFFLES if isinstance(op, ShuffleOp) else None


def pointer_of(op: Operation) -> SSAValue:
    """Returns the buffer or the handle through which a site accesses memory."""
    if isinstance(op, TileTransferOp):
        return op.handle
    access = access_of(op) or atomic_of(op)
    return op.operands[1] if access is None else access.buffer


def _buffer_name(op: Operation) -> str:
    pointer, given = pointer_of(op), op.attributes.get(BUFFER_NAME)
    buffer = root_of(pointer) if isinstance(op, TileTransferOp) else pointer
    name = given.data if isinstance(given, StringAttr) else buffer.name_hint
    return f"%{name}" if name else "a buffer"


class Wording(NamedTuple):
    """The fixed text with which a report describes a site."""

    verb: str
    place: str
    """The source position, with a `{}` for the line and one for the column."""
    buffer: str = ""
    """The name of the buffer, which is empty in the wording for an earlier site."""


class Description(NamedTuple):
    """The numbers that describe a site which is known only at run time."""

    own_wording: Expr
    """The number of the wording to use when this site raises."""
    earlier_wording: Expr
    """The number of the wording to use when a later site's report refers to this one."""
    line: Expr
    column: Expr


class Sites:
    """The table of a module's sites. Indexing it with an op returns that site's number."""

    def __init__(self, ops: Sequence[Operation], routines: Routines):
        self._routines = routines
        self._numbers: dict[Operation, int] = {}
        self._rows: list[tuple[int, ...]] = []
        self._wordings: dict[Wording, int] = {}
        files: dict[str, int] = {}
        for op in ops:
            if (verb := verb_of(op)) is None:
                continue
            file, line, column = position_of(op) or ("<unknown>", 0, 0)
            place = file.replace("{}", "{ }") + ":{}:{}"
            named = files.setdefault(file, len(files)) < _MAX_FILES
            earlier = Wording(verb, place if named else "line {}, column {} of another file")
            own = earlier if verb == SHUFFLES else Wording(verb, place, _buffer_name(op))
            numbers = [self._wordings.setdefault(x, len(self._wordings)) for x in (own, earlier)]
            self._numbers[op] = len(self._rows)
            self._rows.append((*numbers, line, column))

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, op: Operation) -> int:
        return self._numbers[op]

    def wordings(self, verbs: Sequence[str], earlier: bool) -> Iterator[tuple[int, Wording]]:
        """Yields the wordings that have one of `verbs`, each after its number.

        They are those for an `earlier` site, or else those for the site that raises, which also
        name its buffer.
        """
        for wording, number in self._wordings.items():
            is_for_earlier_site = not wording.buffer
            if wording.verb in verbs and is_for_earlier_site == earlier:
                yield number, wording

    def describe(self, site: Expr) -> Description:
        """Emits a look-up of a site's description by its number."""

        def look_up(site: Expr) -> list[Expr]:
            found = [const(0, index)] * len(Description._fields)
            for number, row in enumerate(self._rows):
                here = site == number
                found = [select(here, new, old) for new, old in zip(row, found, strict=True)]
            return found

        return Description(*self._routines.call("describe", look_up, [site]))
