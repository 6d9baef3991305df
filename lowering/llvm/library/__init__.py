"""The runtime library: the functions that compiled code calls.

Each part is a C file, from which `generate` makes the LLVM IR beside it. That IR is committed, so
users need no C compiler. A process compiles each part once and shares it between modules, while an
object file carries its own copy.

The library needs a *host* to raise errors, print and handle signals. In Python that is the C code
of `runtime/calling/`, and in an object file it is export.c.
"""

from enum import IntEnum
from functools import cache
from importlib import resources

from ....dialects.abi import ffi
from ....dialects.limits import FUEL, MAX_EXTENT, MIN_FOLLOWING_WORK, MIN_SHARED_WORK

PREFIX = "__xdsl_tir_"
"""The start of the symbol of each function that compiled code may call."""

FUNCTION_PREFIX = "tir.func."
"""The start of the symbol of a program's function. It keeps one named `exp` apart from C's."""

CORE = ("arena", "arguments", "calls", "memory", "polling", "threaded")
"""The parts that every call may need."""

POOL = ("pool", "pool_size")
"""The parts that make up the thread pool."""

PARTS = (*CORE, *POOL, "export", "packed", "returning")
"""The parts that are linked into an object file. LLVM drops the functions that it does not call."""

STACK_BUDGET = 2 << 20
"""The most bytes of stack that recursion may use, on a thread that has that many."""

UNALIASED_BUFFERS = 6
"""How many buffers the body of a threaded loop takes as `noalias` parameters."""


class Threading(IntEnum):
    """The flags that describe a threaded loop to the pool."""

    UNEVEN = 1
    """Its iterations differ in their work, and the estimate is only a lower bound."""
    NESTED = 2
    """It holds another threaded loop."""


class State(IntEnum):
    """The offsets of the fields in the state of a call, which library.h describes and checks."""

    KIND = 8
    MESSAGE = 16
    DROP_ERROR = 24
    CALLEES = 32
    DROP_CALLEE = 40
    DEPTH = 48
    STACK_LIMIT = 56
    WORKER = 64
    FUEL = 72
    SIZE = 136


class Record(IntEnum):
    """The offsets of the fields in the GPU memory that a launch's threads share with the host."""

    FAILURE = 0
    """The number of the first failure, or 0."""
    ARRIVALS = 8
    """How often a block has come to a grid barrier."""
    VALUES = 16
    """The values that the failure's message shows."""


class Kind(IntEnum):
    """The kind of argument that a row of an entry point's table expects. See arguments.c."""

    TENSOR = 0
    INT = 1
    UINT64 = 2
    FLOAT = 3
    HANDLE = 4
    STRING = 5
    STRIDED = 6


class Result(IntEnum):
    """The kind of result that an exported function returns. See returning.c."""

    NUMBER = 0
    VECTOR = 1
    ARRAY = 2


ANY_STRIDE = -(2**63)
"""This stands for a dynamic stride in the row of a strided tensor."""


CONSTANTS: dict[str, int] = {
    **{
        f"{enum.__name__}_{member.name}": member.value
        for enum in (State, Record, Kind, Result, Threading, ffi.Tag)
        for member in enum
    },
    "ANY_SIZE": ffi.ANY_SIZE,
    "ANY_STRIDE": ANY_STRIDE,
    "ARENA_BYTES": 256 << 20,  # The most memory that is kept for temporary buffers between calls.
    "CPU": ffi.CPU,
    "DLTENSOR_SIZE": ffi.DLTENSOR_SIZE,
    "FUEL": FUEL,
    "MAX_EXTENT": MAX_EXTENT,
    "MIN_FOLLOWING_WORK": MIN_FOLLOWING_WORK,
    "MIN_SHARED_WORK": MIN_SHARED_WORK,
    "OBJECT_HEADER_SIZE": ffi.OBJECT_HEADER_SIZE,
    "STACK_ASSUMED": 16 << 10,  # A call may use this much stack before it measures the real one.
    "STACK_BUDGET": STACK_BUDGET,
    "STACK_RESERVE": 512 << 10,  # This much is kept for the last callee and whatever that calls.
    "UNALIASED_BUFFERS": UNALIASED_BUFFERS,
    "WORKER_STACK": 4 * STACK_BUDGET,  # The size of the stack of each thread in the pool.
}
"""The numbers that Python shares with the runtime library. In C, each is a macro."""


@cache
def read(package: str, name: str) -> str:
    """Returns the LLVM IR of the file `name`.c in a package."""
    return (resources.files(package) / f"{name}.ll").read_text()


def part(name: str) -> str:
    """Returns the LLVM IR of one of this folder's C files."""
    return read(__name__, name)
