"""The support functions of this process. Each part is compiled once, when it is first needed."""

import ctypes
import re
from collections.abc import Callable
from ctypes import c_int32, c_void_p
from functools import cache, partial
from typing import Any, TypeVar

import numpy as np

from ...compiler.cache import cached
from ...lowering.llvm import library as support
from ...lowering.llvm import native
from ...lowering.llvm.cpu import host_cpu
from .abi import Tagged, python_api
from .errors import Refused, raise_in_python
from .jit import Library

T = TypeVar("T")


def immortal(thing: T) -> T:
    """Keeps something that native code uses, even while Python shuts down."""
    python_api("Py_IncRef", None, ctypes.py_object)(thing)
    return thing


def _defined_in(text: str) -> list[str]:
    return re.findall(r"^define (?!internal).*?@(\w+)", text, re.MULTILINE)


def load(texts: list[str], **objects: object) -> Library:
    """Compiles LLVM IR for good. Each of `objects` is the address of an external global."""
    addresses = {name: id(immortal(thing)) for name, thing in objects.items()}
    job = partial(native.generate, texts, "obj", *host_cpu().for_llvm, level=1)
    image = cached(lambda: texts, job)
    exports = _defined_in("".join(texts))
    return immortal(Library(image, exports, lambda name: addresses.get(name) or find_support(name)))


def read_part(name: str) -> str:
    return support.read(__name__.rpartition(".")[0], name)


@cache
def core_library() -> Library:
    return load(
        [*map(read_part, ("crossing", "signals", "trampoline")), *map(support.part, support.CORE)],
        ndarray=np.ndarray,
        numpy_bool=np.bool_,
        numpy_floating=np.floating,
        numpy_integer=np.integer,
        raise_in_python=raise_in_python,
        Refused=Refused,
    )


@cache
def _pool_library() -> Library:
    return load([support.part("pool")])


def _packed_library() -> Library:
    from .packed import packed_library

    return packed_library()


def find_support(name: str) -> int | None:
    if not name.startswith(support.PREFIX):
        return None
    others: dict[str, Callable[[], Library]] = {"pool": _pool_library, "packed": _packed_library}
    with native.LOCK:
        part = next((part for part in others if name in _defined_in(support.part(part))), None)
        return (others[part]() if part else core_library()).exports.get(name)


# With this kind of prototype, ctypes raises the exception that the call leaves pending.
_Invoke = ctypes.PYFUNCTYPE(c_int32, c_void_p, c_void_p, c_int32, c_void_p)


def invoke(entry: int, slots: "ctypes.Array[Any]", result: Tagged) -> None:
    _Invoke(core_library()[support.PREFIX + "invoke"])(
        entry, slots, len(slots), ctypes.addressof(result)
    )


def support_call(name: str, *parameters: Any) -> Callable[..., None]:
    """A support function that takes a state first, as a Python function that raises its error."""
    begin, finish = (
        ctypes.PYFUNCTYPE(None, c_void_p)(find_support(support.PREFIX + step) or 0)
        for step in ("begin", "finish")
    )
    function = ctypes.CFUNCTYPE(None, c_void_p, *parameters)(
        find_support(support.PREFIX + name) or 0
    )

    def call(*arguments: Any) -> None:
        begin(state := (c_void_p * (support.State.SIZE // 8))())
        try:
            function(state, *arguments)
        finally:
            finish(state)

    return call
