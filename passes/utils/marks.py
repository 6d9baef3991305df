"""The attributes by which one pass tells a later one what it knows."""

from xdsl.dialects import scf
from xdsl.dialects.builtin import IntegerAttr, StringAttr, i32
from xdsl.ir import Attribute, Operation

from ...dialects import tir
from ...dialects.tir.constant import constant_int

DISJOINT = "tir.disjoint"
"""On a function: no memref argument that it writes overlaps another, or itself."""

IN_PLACE = "tir.in_place"
"""On a `DISJOINT` function: the positions of arguments that may also be the very same array."""

OVERLAPPING = "tir.overlapping"
"""On a function that runs only when its arguments overlap, which is rare."""

SPECIALIZED = "tir.specialized"
"""On a function: the name of its `DISJOINT` copy."""

OUTLINED = "tir.outlined"
"""On a function that LLVM should not inline."""

UNROLL = "tir.unroll"
"""On a loop that is finished: by how much LLVM should unroll it. Nothing else transforms it."""

ENTIRELY = 0
"""As that count, for a loop with constant bounds. LLVM then unrolls it before it merges loads."""

TRIPS = "tir.trips"
"""On a loop: about how often it runs, where that is seldom. Only the vectoriser transforms it."""

BRIEF_TRIPS = "tir.brief_trips"
"""On a loop: each trip ends within milliseconds, so the loops inside it need not poll."""

TILED = "tir.tiled"
"""On a loop: it and those inside it are already in their best order."""

REQUESTED = "tir.requested"
"""On an ordinary loop: `"parallel"` or `"vectorized"`, if that would not change its result.

On the outermost loop of a launch: `"race-free"`, to refuse it if its indices show a race.
"""

LENT = "tir.lent"
"""On an op that gives or takes a handle: nothing keeps the address for longer than its buffer."""

FREED_BY = "tir.freed_by"
"""On a `decl_buffer` that owns its memory: the packed function that frees it, by its address."""

UNINITIALIZED = "tir.uninitialized"
"""On an allocation whose elements are written before they matter."""

_MAX_UNROLLED = 16

_MAX_NUMBER = 1024
"""In a mark. One that holds anything else was written by hand, and is ignored."""


def mark(op: Operation, name: str, number: int = 1) -> None:
    op.attributes[name] = IntegerAttr(min(number, _MAX_NUMBER), i32)


def mark_cold(op: Operation) -> None:
    """Keeps the passes and LLVM from spending time on the loops of code that seldom runs."""
    for inner in op.walk():
        if isinstance(inner, tir.ForOp | tir.ReduceOp | scf.ForOp):
            mark(inner, UNROLL)


def marked(op: Operation, name: str) -> int | None:
    attribute = op.attributes.get(name)
    number = attribute.value.data if isinstance(attribute, IntegerAttr) else -1
    return number if 0 <= number <= _MAX_NUMBER else None


def unrolling_of(loop: Operation) -> dict[str, Attribute]:
    """The `UNROLL` mark that a loop has, or that stands for its being `unrolled` or short."""
    begin, end = (constant_int(x) for x in loop.operands[:2])
    trips = None if begin is None or end is None else end - begin
    if loop.properties.get("kind") == StringAttr("unrolled") and 0 < (trips or 0) <= _MAX_UNROLLED:
        return {UNROLL: IntegerAttr(ENTIRELY, i32)}
    if marked(loop, UNROLL) is not None:
        return {UNROLL: loop.attributes[UNROLL]}
    # Sorting a few trips into an unrolled loop and its remainder would cost more than they do.
    is_short = trips is None and marked(loop, TRIPS) is not None
    return {UNROLL: IntegerAttr(1, i32)} if is_short else {}


STRICT = "tir.strict"
"""Marks a float `add` or `mul` that must round by itself."""


ENTRY = "tir.entry"
"""Marks an entry point, with the name of its function."""


CHECKED = "tir.checked"
"""Marks a view or a lane's access that the ops before it have shown to be in bounds."""


OF_ALLREDUCE = "tir.of_allreduce"
"""On a shuffle, a barrier or a shared buffer that is not the program's own."""


IN_ORDER = "tir.in_order"
"""On a block loop whose blocks must run one after the other."""


FLAT = "tir.flat"
"""On the outermost loop of a launch that has been flattened."""


BUFFER_NAME = "tir.buffer_name"
"""On an access that has moved to another function: what its source calls the buffer."""
