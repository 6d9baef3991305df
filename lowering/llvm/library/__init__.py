"""The functions that compiled code calls, as LLVM IR, so that users need no C compiler.

A process compiles each part once and shares it between modules; an object file carries its own
copy. A part with a C file beside it is made from that by `generate`. The others are written by
hand, and in those `$NAME` stands for one of `CONSTANTS` and `string "text"` for a C string.
"""

import re
from enum import IntEnum
from functools import cache
from importlib import resources
from string import Template

from ....dialects.abi import ffi
from ....dialects.limits import FUEL, MAX_EXTENT

PREFIX = "__xdsl_tir_"

CORE = ("arguments", "calls", "memory", "polling")
"""The parts that every call may need."""

PARTS = (*CORE, "export", "packed", "pool")

GENERATED = "; Generated"
"""How the IR of a C file starts."""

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


def read(package: str, name: str, **constants: object) -> str:
    """A file of LLVM IR. One that is written by hand also gets the shared types and constants."""
    text = (resources.files(package) / f"{name}.ll").read_text()
    if text.startswith(GENERATED):
        return text
    types = (resources.files(__name__) / "types.ll").read_text()
    text = Template(types + text).substitute(CONSTANTS | constants)
    return re.sub(
        r'= string "(.*)"',
        lambda m: f'= private constant [{len(m[1]) + 1} x i8] c"{m[1]}\\00"',
        text,
    )


@cache
def part(name: str) -> str:
    return read(__name__, name)
