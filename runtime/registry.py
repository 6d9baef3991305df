"""Registers the functions that a program may call by name: packed functions and C functions."""

import ctypes
from collections.abc import Callable
from typing import Any, TypeVar, overload

from .calling.symbols import registered_externs

F = TypeVar("F", bound=Callable[..., Any])

_ever_registered: list[object] = []
"""Keeps replaced C functions alive, since a module goes on calling the one it was built with."""


@overload
def register_func(name: str, f: F, override: bool = False) -> F: ...
@overload
def register_func(name: str, f: None = None, override: bool = False) -> Callable[[F], F]: ...
def register_func(name: str, f: Any = None, override: bool = False) -> Any:
    """Puts a Python function into tvm-ffi's global registry. Without `f`, this is a decorator.

    It receives ints, floats, bools and strings, handles as ints, and buffers as writable NumPy
    arrays, which it may keep. What it raises reaches the kernel's caller as the same object.
    """
    if not isinstance(name, str):
        raise TypeError('register_func needs a name first, as in @register_func("demo.show")')
    if f is None:
        return lambda function: register_func(name, function, override)
    if not callable(f):
        raise TypeError(f"the packed function {name!r} must be callable, got {f!r}")
    from .calling.packed import register

    register(name, f, override)
    return f


def register_extern(name: str, function: Any, override: bool = False) -> None:
    """Makes a ctypes or cffi function the C function `name`, for modules built from now on."""
    if name in registered_externs and not override:
        raise ValueError(f"the C function {name!r} is registered; pass override=True to replace it")
    if isinstance(function, ctypes._CFuncPtr):  # pyright: ignore[reportAttributeAccessIssue]
        address = ctypes.cast(function, ctypes.c_void_p).value
    elif type(function).__module__ == "_cffi_backend":
        import cffi  # pyright: ignore[reportMissingModuleSource]

        address = int(cffi.FFI().cast("uintptr_t", function))
    else:
        kind = type(function).__name__
        raise TypeError(f"expected a ctypes or cffi function, got a {kind}; see register_func")
    if not address:
        raise ValueError(f"the pointer for the C function {name!r} is null")
    _ever_registered.append(function)
    registered_externs[name] = address
