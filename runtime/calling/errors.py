"""Turns an error of compiled code into a Python exception."""

import builtins
import ctypes
from typing import NoReturn

from ...dialects.abi import ffi
from .abi import ByteArray


class Refused(ValueError):
    """An entry point has refused its arguments. The trampoline then lets Python try them."""


class Deferred(Refused):
    """A call needs code that the first build has left out. Nothing has run yet."""


class _Object(ctypes.Structure):
    """The header of tvm-ffi's objects, `TVMFFIObject`."""

    _fields_ = (("count", ctypes.c_uint64), ("tag", ctypes.c_int32), ("deleter", ctypes.c_void_p))


class _PythonObject(_Object):
    """An object of tvm-ffi's that holds a Python object, if its tag says so."""

    _fields_ = (("content", ctypes.py_object),)


class _Error(_Object):
    """An error of tvm-ffi's: the header, and then a `TVMFFIErrorCell`."""

    _fields_ = (
        ("kind", ByteArray),
        ("message", ByteArray),
        ("backtrace", ByteArray),
        ("update_backtrace", ctypes.c_void_p),
        ("cause", ctypes.c_void_p),
        ("context", ctypes.POINTER(_PythonObject)),
    )


def _by_name(kind: bytes, message: bytes) -> BaseException:
    """Makes the built-in exception of a name, or else a `RuntimeError` that shows the name."""
    name, text = kind.decode(errors="replace"), message.decode(errors="replace")
    known = getattr(builtins, name, None)
    if isinstance(known, type) and issubclass(known, BaseException):
        try:
            return known(text)
        except TypeError:  # A few take more than a message.
            pass
    return RuntimeError(f"{name}: {text}")


def _from_ffi(error: _Error) -> BaseException:
    """Returns the exception that a call-back raised, or else one of the same name and message."""
    context = error.context.contents if error.context else None
    if (
        context
        and context.tag == ffi.Tag.PYTHON_OBJECT
        and isinstance(context.content, BaseException)
    ):
        return context.content
    return _by_name(error.kind.content(), error.message.content())


def raise_in_python(kind: bytes | None, address: int, started: int) -> NoReturn:
    """Raises the error of a call. The native `__xdsl_tir_raise` calls this.

    The address is that of the message or, if there is no kind, of a tvm-ffi error. `started` is 0
    if the entry point has refused its arguments.
    """
    if kind is None:
        raise _from_ffi(_Error.from_address(address))
    if kind == ffi.DEFERRED.encode():
        raise Deferred("the code for these arguments has been left out")
    message = ctypes.string_at(address) if address else b"there was no memory for the message"
    raise _by_name(kind, message) if started else Refused(message.decode(errors="replace"))
