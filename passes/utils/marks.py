"""The marks: every attribute that one pass leaves on an op for a later one.

Marks are printed with the IR, so a program may arrive with them. A mark that holds a value of the
wrong kind was written by hand, and its value is ignored.
"""

from xdsl.dialects import scf
from xdsl.dialects.builtin import IntegerAttr, StringAttr, UnitAttr, i32
from xdsl.ir import Attribute, Operation

from ...dialects import tir
from ...dialects.tir.constant import constant_int

# Marks on functions.

DISJOINT = "tir.disjoint"
"""Marks a function in which no memref argument that is written overlaps another, or itself."""

EXPOSED = "tir.exposed"
"""Marks a `DISJOINT` function whose arguments a handle or unknown code may also reach."""

IN_PLACE = "tir.in_place"
"""Lists the arguments of a `DISJOINT` function that may nevertheless be the very same array."""

OVERLAPPING = "tir.overlapping"
"""Marks a function that runs only when its arguments overlap, which is rare."""

DEFERRED = "tir.deferred"
"""Marks a public `DISJOINT` function. Its entry point refuses arguments that overlap.

On an assertion at the start of a function, it refuses the calls that need a loop's checked version.
"""

SPECIALIZED = "tir.specialized"
"""Names the `DISJOINT` copy of a function."""

OUTLINED = "tir.outlined"
"""Marks a function that neither `inline-calls` nor LLVM should inline."""

ENTRY = "tir.entry"
"""Marks an entry point, and names the function that it calls."""

TENSORS = "tir.tensors"
"""Lists the parameters of a public function, and then its results, that were tensors."""

UNCALLABLE = "tir.uncallable"
"""Holds the type for which `normalize-to-core` has made a public function private."""

# Marks on loops.

FINISHED = "tir.finished"
"""Marks a loop that no loop pass may transform, nor any loop inside it."""

UNROLL = "tir.unroll"
"""Holds the count by which LLVM should unroll a loop. A count of 1 keeps the loop rolled."""

ENTIRELY = 0
"""The `UNROLL` count that unrolls a loop with constant bounds fully, before LLVM merges loads."""

TRIPS = "tir.trips"
"""Estimates the trip count of a short loop. Only the vectoriser transforms such a loop."""

BRIEF_TRIPS = "tir.brief_trips"
"""Marks a loop whose iterations each take milliseconds at most, so inner loops need not poll."""

FALLBACK = "tir.fallback"
"""Marks a loop that runs only if a good guess turns out wrong. Remarks prefer its other version."""

TILED = "tir.tiled"
"""Marks a loop nest that is already in its best order."""

INDEPENDENT = "tir.independent"
"""Marks a loop that a pass has made of independent ones, where no analysis could show that."""

UNEVEN = "tir.uneven"
"""Marks a threaded loop whose estimate leaves out work that only running it can show."""

REQUESTED = "tir.requested"
"""Asks for a loop to be `"parallel"` or `"vectorized"`, if that would not change its result.

On the outermost loop of a launch, `"race-free"` asks to refuse it if its indices show a race.
"""

# Marks on the loops and ops of launches.

IN_ORDER = "tir.in_order"
"""Marks a loop over blocks that must run one after the other."""

FLAT = "tir.flat"
"""Marks the outermost loop of a launch that has been flattened."""

OF_ALLREDUCE = "tir.of_allreduce"
"""Marks a shuffle, a barrier or a shared buffer that the lowering of an allreduce has added."""

# Marks on memory and arithmetic.

LENT = "tir.lent"
"""Marks an op that makes or takes a handle which nothing keeps for longer than its buffer lasts."""

FREED_BY = "tir.freed_by"
"""Names the packed function that frees, by its address, the memory that a `decl_buffer` owns."""

UNINITIALIZED = "tir.uninitialized"
"""Marks an allocation that need not be cleared, as its elements are written before they matter."""

CHECKED = "tir.checked"
"""Marks a view, or an access to memory, a tensor or a lane, that is known to be in bounds."""

FLATTENED = "tir.flattened"
"""Marks a view of all of a compact buffer, in which one axis replaces the last few."""

BUFFER_NAME = "tir.buffer_name"
"""Holds the source's name for the buffer of an access that has been inlined, for error messages."""

STRICT = "tir.strict"
"""Marks a float `add` or `mul` that must round by itself, and so is never fused."""

IN_UPDATE = "tir.in_update"
"""Marks a `STRICT` product that is added to an element, and may fuse if a loop sums into that."""

ANY_ORDER = "tir.any_order"
"""Marks a float `add` to a running sum whose terms may be added in any order."""

ORDINARY = "tir.ordinary"
"""Marks a math op whose operand has been tested, and is none of the function's special cases."""

# Marks that the lowering leaves on modules and ops.

ON_GPU = "tir.on_gpu"
"""Lists a module's public functions that need the GPU, and whether their arrays are there."""

TARGET = "tir.target"
"""Names the target for which a module has been lowered."""

DEBUG = "tir.debug"
"""Marks a module whose code is to have line tables and unwind tables."""

VETTED = "tir.vetted"
"""Marks a call of an intrinsic that the CPU is known to have."""

BY_HARDWARE = "tir.by_hardware"
"""Marks an atomic float addition that one of the target's instructions does exactly."""

RESULT_TYPE = "tir.result_type"
"""Holds the type that the f64 result of a packed call must fit in, since it is then narrowed."""

_MAX_UNROLLED = 16
"""The most iterations that an `unrolled` loop may have and still be unrolled fully."""

_MAX_NUMBER = 1024
"""The largest number that a mark can hold."""


def mark(op: Operation, name: str, number: int = 1) -> None:
    """Sets a mark that holds a number, which is capped at `_MAX_NUMBER`."""
    op.attributes[name] = IntegerAttr(min(number, _MAX_NUMBER), i32)


def marked(op: Operation, name: str) -> int | None:
    """Returns the number that a mark holds, or None if it is absent or holds anything else."""
    attribute = op.attributes.get(name)
    if isinstance(attribute, IntegerAttr) and 0 <= attribute.value.data <= _MAX_NUMBER:
        return attribute.value.data
    return None


def mark_finished(loop: Operation, unroll: int = 1) -> None:
    """Keeps later passes away from a loop, and tells LLVM by how much to unroll it."""
    loop.attributes[FINISHED] = UnitAttr()
    mark(loop, UNROLL, unroll)


def is_finished(loop: Operation) -> bool:
    """Returns whether the loop passes must leave a loop alone.

    A loop that has only an `UNROLL` count is left alone too, as the count was chosen for its body.
    """
    return FINISHED in loop.attributes or UNROLL in loop.attributes


def mark_cold(op: Operation) -> None:
    """Keeps the passes and LLVM from spending time on the loops of code that seldom runs."""
    for inner in op.walk():
        if isinstance(inner, tir.ForOp | tir.ReduceOp | scf.ForOp):
            mark_finished(inner)


def unrolling_of(loop: Operation) -> dict[str, Attribute]:
    """Returns the `UNROLL` mark that a loop has, or that stands for its being `unrolled` or short.

    The result is a dictionary of attributes, which is empty if LLVM is to decide.
    """
    begin, end = (constant_int(x) for x in loop.operands[:2])
    trips = None if begin is None or end is None else end - begin
    if loop.properties.get("kind") == StringAttr("unrolled") and 0 < (trips or 0) <= _MAX_UNROLLED:
        return {UNROLL: IntegerAttr(ENTIRELY, i32)}
    if marked(loop, UNROLL) is not None:
        return {UNROLL: loop.attributes[UNROLL]}
    # Sorting a few iterations into an unrolled loop and a remainder would cost more than they do.
    is_short = trips is None and marked(loop, TRIPS) is not None
    return {UNROLL: IntegerAttr(1, i32)} if is_short else {}
