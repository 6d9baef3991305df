"""Compiles parts of the runtime library for this process, and links them to Python's objects.

Each part is compiled when it is first needed, or read from the disk cache, and is never unloaded.
A part may call the core, which is loaded here, but no other part.
"""

import ctypes
import os
import re
from functools import cache
from typing import TypeVar

import numpy as np

from ...compiler.cache import cached
from ...lowering.llvm import library, native
from ...lowering.llvm.cpu import host_cpu
from .abi import python_api
from .errors import Refused, raise_in_python
from .jit import Library

T = TypeVar("T")


def immortal(thing: T) -> T:
    """Keeps an object that native code uses alive for good, even while Python shuts down."""
    python_api("Py_IncRef", None, ctypes.py_object)(thing)
    return thing


def python_part(name: str) -> str:
    """Returns the LLVM IR of one of this folder's C files, which all call CPython."""
    return library.read(__name__.rpartition(".")[0], name)


@cache
def functions_defined_in(text: str) -> tuple[str, ...]:
    """Returns the names of the functions that some LLVM IR defines for others to call."""
    return tuple(re.findall(r"^define (?!internal).*?@(\w+)", text, re.MULTILINE))


def _with_unwind_tables(text: str) -> str:
    """Asks for unwind tables, which backtraces need once any module is built for debugging."""
    return re.sub(r"^(define .*) \{$", r"\1 uwtable {", text, flags=re.MULTILINE)


def load(texts: list[str], **objects: object) -> Library:
    """Compiles and loads modules of LLVM IR.

    Each keyword binds the C code's `extern PyObject` of that name to a Python object.
    """
    addresses = {name: id(immortal(thing)) for name, thing in objects.items()}

    def find(name: str) -> int | None:
        if name.startswith(library.PREFIX):
            return core_library()[name]
        return addresses.get(name)

    def generate() -> bytes:
        modules = list(map(_with_unwind_tables, texts))
        return native.generate(modules, "obj", *host_cpu().for_llvm, level=1)

    image = cached(lambda: texts, generate)
    return immortal(Library(image, functions_defined_in("".join(texts)), find, is_runtime=True))


@cache
def core_library() -> Library:
    """Loads the parts that every call may need."""
    python_parts = map(python_part, ("crossing", "signals", "trampoline"))
    return load(
        [*python_parts, *map(library.part, library.CORE)],
        load_pool=_load_pool,
        ndarray=np.ndarray,
        numpy_bool=np.bool_,
        numpy_floating=np.floating,
        numpy_integer=np.integer,
        raise_in_python=raise_in_python,
        Refused=Refused,
    )


@cache
def pool_library() -> Library:
    """Loads the thread pool."""
    return load(list(map(library.part, library.POOL)))


def _load_pool() -> int:
    """Returns the address of the pool's `share`, to the first threaded loop that is large."""
    if os.environ.get("TIR_NUM_THREADS") == "1":  # That spares the time to load it.
        return 0
    with native.LOCK:
        return pool_library()[library.PREFIX + "share"]
