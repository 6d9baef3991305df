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
from ....dialects.limits import FUEL, MAX_EXTENT

PREFIX = "__xdsl_tir_"

CORE = ("arguments", "calls", "memory", "polling")
"""The parts that every call may need."""

PARTS = (*CORE, "export", "packed", "pool")

STACK_BUDGET = 2 << 20
"""What recursion may use of the stack, on a thread that has enough."""


class State(IntEnum):
    """Offsets into the state of a call, which support.h describes and checks."""

    KIND = 8
    MESSAGE = 16
    DROP_ERROR = 24
    CALLEES = 32
    DROP_CALLEE = 40
    DEPTH = 48
    STACK_LIMIT = 56
    WORKER = 64
    FUEL = 72
    SIZE = 120


class Record(IntEnum):
    """Offsets into the GPU memory that the threads of a launch share with the host."""

    FAILURE = 0
    """The number of the first failure, or 0."""
    ARRIVALS = 8
    """How often a block has come to a grid barrier."""
    VALUES = 16
    """Those in the failure's message."""


class Kind(IntEnum):
    """What an entry point expects of an argument."""

    TENSOR = 0
    INT = 1
    UINT64 = 2
    FLOAT = 3
    HANDLE = 4
    STRING = 5
    STRIDED = 6


ANY_STRIDE = -(2**63)
"""In the row of a strided tensor, a stride that is dynamic."""


CONSTANTS: dict[str, int] = {
    **{f"{e.__name__}_{x.name}": x.value for e in (State, Record, Kind, ffi.Tag) for x in e},
    "ANY_SIZE": ffi.ANY_SIZE,
    "ANY_STRIDE": ANY_STRIDE,
    "CPU": ffi.CPU,
    "DLTENSOR_SIZE": ffi.DLTENSOR_SIZE,
    "FUEL": FUEL,
    "MAX_EXTENT": MAX_EXTENT,
    "OBJECT_HEADER_SIZE": ffi.OBJECT_HEADER_SIZE,
    "STACK_ASSUMED": 16 << 10,
    "STACK_BUDGET": STACK_BUDGET,
    "STACK_RESERVE": 512 << 10,
    "WORKER_STACK": 4 * STACK_BUDGET,
}
"""The numbers that Python shares with support code. In C, each is a macro."""


@cache
def read(package: str, name: str) -> str:
    """Returns the LLVM IR of the file `name`.c in a package."""
    return (resources.files(package) / f"{name}.ll").read_text()


def part(name: str) -> str:
    """Returns the LLVM IR of one of this folder's C files."""
    if name == "device":
        return read("xdsl_tir.lowering.cuda", name)
    return read(__name__, name)
