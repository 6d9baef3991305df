"""Lets instances of a Python class be called as cheaply as a built-in function.

Python calls an instance by packing the arguments in a tuple and looking up `__call__`, which costs
more than all of a kernel's guards. A class that is made through the C API can instead keep a C
function in each instance, as PEP 590 describes. While that is null, `__call__` is used.
"""

import ctypes
from ctypes import c_char_p, c_int, c_ssize_t, c_uint, c_void_p, py_object
from typing import TypeVar

from .abi import python_api
from .loading import immortal

Class = TypeVar("Class", bound=type)

# CPython's `Py_TPFLAGS_HAVE_VECTORCALL`, `Py_tp_members`, `T_PYSSIZET` and `READONLY`.
_HAVE_VECTORCALL = 1 << 11
_MEMBERS_SLOT, _SSIZE_T, _READ_ONLY = 72, 19, 1


class Fields(ctypes.Structure):
    """The fields at the end of each instance: the C function to call, and a word for its use."""

    _fields_ = (("function", c_void_p), ("context", c_void_p))


class _Member(ctypes.Structure):
    """CPython's `PyMemberDef`."""

    _fields_ = (
        ("name", c_char_p),
        ("type", c_int),
        ("offset", c_ssize_t),
        ("flags", c_int),
        ("doc", c_char_p),
    )


class _Slot(ctypes.Structure):
    """CPython's `PyType_Slot`."""

    _fields_ = (("slot", c_int), ("value", c_void_p))


class _Specification(ctypes.Structure):
    """CPython's `PyType_Spec`."""

    _fields_ = (
        ("name", c_char_p),
        ("basicsize", c_int),
        ("itemsize", c_int),
        ("flags", c_uint),
        ("slots", ctypes.POINTER(_Slot)),
    )


def with_vectorcall(base: Class) -> Class:
    """Decorates a class, replacing it by a subclass whose instances end in `Fields`."""
    offset = _Member(b"__vectorcalloffset__", _SSIZE_T, base.__basicsize__, _READ_ONLY)
    members = immortal((_Member * 2)(offset))  # A zeroed item ends each array.
    slots = (_Slot * 2)(_Slot(_MEMBERS_SLOT, ctypes.addressof(members)))
    name = f"{base.__module__}.{base.__name__}".encode()
    size = base.__basicsize__ + ctypes.sizeof(Fields)
    specification = immortal(_Specification(name, size, 0, _HAVE_VECTORCALL, slots))
    create = python_api("PyType_FromSpecWithBases", py_object, c_void_p, py_object)
    made = create(ctypes.addressof(specification), (base,))
    made.__doc__ = base.__doc__
    return made


def offset_of_fields(instance: object) -> int:
    """Returns how many bytes of an instance come before its `Fields`."""
    return type(instance).__basicsize__ - ctypes.sizeof(Fields)


def fields_of(instance: object) -> Fields:
    """Returns the `Fields` of an instance, in place, so that they can be written."""
    return Fields.from_address(id(instance) + offset_of_fields(instance))
