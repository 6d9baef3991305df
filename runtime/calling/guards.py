"""Guards: tests of Python objects that must hold for compiled code to be valid.

A `Place` says how to reach a value, as in "the attribute `dt` of the global `settings`". A `Guard`
tests the value at a place. A `GuardedCall` reads the places anew at each call, in native code
(guards.c), and runs the first version of a function whose guards all hold.
"""

import ctypes
import struct
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from datetime import date, time, timedelta
from decimal import Decimal
from enum import IntEnum
from fractions import Fraction
from functools import cache
from pathlib import PurePath
from types import FunctionType
from typing import Any, NamedTuple

import numpy as np

from .abi import python_api
from .jit import Library
from .loading import immortal, load, python_part
from .vectorcall import Fields, fields_of, offset_of_fields


class Read(IntEnum):
    """How a place's value is found."""

    ARGUMENT = 0
    """The value is the argument whose position is the key."""
    CONSTANT = 1
    """The value is the key itself."""
    GLOBAL = 2
    """The key is a name, a dict of globals, and the dict of builtins that stands behind that."""
    ATTRIBUTE = 3
    """The value is `getattr(owner, key)`."""
    ITEM = 4
    """The value is `owner[key]`."""
    APPLY = 5
    """The value is `key(owner)`."""
    SUBJECT = 6
    """The value is the `subject` that is passed to `GuardedFunction`, as a constant."""


class Test(IntEnum):
    """What a guard asks of its value."""

    ANY = 0
    """The value only has to exist."""
    IS = 1
    """The value is the expected object."""
    EQUAL = 2
    """The value has the `value_key` of the expected value."""
    TYPE = 3
    """The value's exact type is the expected one."""
    INT64 = 4
    """The value is a Python int that 64 bits can hold."""
    ALIAS = 5
    """The value is the object at the other place."""
    DISTINCT = 6
    """No two of the other places hold one object."""
    APART = 7
    """The value is an array that shares no memory with the argument at the other place."""


SHOWN_BY_REPR = (range, Decimal, Fraction, PurePath, date, time, timedelta)
"""The immutable types whose `repr` shows all of a value, and so can serve as its key."""


def value_key(x: Any) -> Hashable:
    """Returns a key that values share if they have one type and behave alike.

    An object of a type that is not known here shares its key only with itself.
    """
    if isinstance(x, np.generic):
        return type(x), x.dtype, x.tobytes()
    if isinstance(x, float | complex):
        return type(x), struct.pack("dd", x.real, x.imag)
    if isinstance(x, int | str | bytes | np.dtype):
        return type(x), x
    if isinstance(x, tuple | list):
        return type(x), *map(value_key, x)
    if isinstance(x, slice):
        return slice, value_key((x.start, x.stop, x.step))
    return (type(x), repr(x)) if isinstance(x, SHOWN_BY_REPR) else id(x)


class Keyed:
    """Wraps a value so that it hashes and compares by its `value_key`."""

    def __init__(self, value: Any, by_identity: bool = False):
        self.value, self._key = value, id(value) if by_identity else value_key(value)
        self._hash = hash(self._key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Keyed) and self._key == other._key

    def __hash__(self) -> int:
        return self._hash


class Place(NamedTuple):
    """A way to reach a value: one read, with a key, from the value at the place `owner`."""

    read: Read
    key: Keyed
    owner: "Place | None" = None

    def then(self, read: Read, key: Any) -> "Place":
        """Returns the place that is reached from this one by one more read."""
        return Place(read, Keyed(key), self)


def argument(position: int) -> Place:
    """Returns the place of the call's argument at a position."""
    return Place(Read.ARGUMENT, Keyed(position))


SUBJECT = Place(Read.SUBJECT, Keyed(None))


@dataclass(frozen=True)
class Guard:
    """A test of the value at a place, against an expected value or those at other places."""

    place: Place
    test: Test
    expected: Keyed = field(default_factory=lambda: Keyed(None))
    others: tuple[Place, ...] = ()


class Unspecialized(Exception):
    """A version's function raises this, before it runs, to let the next version try."""


def overlap(table: Any, given: object) -> bool:
    """Returns whether an argument, or an item of one, may share memory with the array `table`."""
    if isinstance(given, tuple):
        return any(overlap(table, item) for item in given)
    return isinstance(given, np.ndarray) and np.may_share_memory(table, given)


def _pack(*words: int) -> bytes:
    return struct.pack(f"{len(words)}q", *words)


_address_of = python_api("PyBytes_AsString", ctypes.c_ssize_t, ctypes.py_object)


class GuardedFunction:
    """A function of the values at some places, which is valid while its guards hold.

    `record` is the `Version` of guards.c. It points only to what this object keeps alive.
    """

    def __init__(
        self,
        function: Callable[..., Any],
        argument_count: int,
        guards: Sequence[Guard],
        passed: Sequence[Place],
        subject: object,
    ):
        self._argument_count, self._subject = argument_count, subject
        self._registers = {argument(i): i for i in range(argument_count)}
        self._steps: list[list[int]] = []
        self._kept: list[object] = [function, tuple(guards)]
        for guard in guards:
            self._add_step(guard)
        registers = list(map(self._register, passed))
        steps = self._pointer(b"".join(_pack(*step) for step in self._steps)), len(self._steps)
        self.record = _pack(id(function), *steps, self._pointer(_pack(*registers)), len(registers))
        self.room = argument_count + len(self._steps) + len(registers)
        """The number of words that a call needs for its registers and the passed values."""

    def _pointer(self, data: bytes) -> int:
        """Keeps some bytes alive, and returns their address."""
        self._kept.append(data)
        return _address_of(data)

    def _register(self, place: Place) -> int:
        """Returns the register that holds the value at a place, after adding any step it needs."""
        if place not in self._registers:
            self._add_step(Guard(place, Test.ANY))
        register = self._registers[place]
        if place.read == Read.GLOBAL:
            # Later steps may run code that rebinds the name, so the step sets its `is_kept`.
            self._steps[register - self._argument_count][-1] = True
        return register

    def _add_step(self, guard: Guard) -> None:
        """Appends a `Step` of guards.c for a guard.

        Each place is read only once, so all guards and the function see one value of it.
        """
        place, others = guard.place, list(map(self._register, guard.others))
        self._kept.append(place)
        if place in self._registers:
            reading = Read.ARGUMENT, self._register(place), 0, 0, 0
        elif place.read == Read.SUBJECT:
            reading = Read.CONSTANT, 0, id(self._subject), 0, 0
        elif place.read == Read.GLOBAL:
            reading = place.read, 0, *map(id, place.key.value)
        else:
            owner = self._register(place.owner) if place.owner else 0
            reading = place.read, owner, id(place.key.value), 0, 0
        testing = guard.test, id(guard.expected.value), self._pointer(_pack(*others)), len(others)
        self._registers.setdefault(place, self._argument_count + len(self._steps))
        is_kept = reading[0] in (Read.ATTRIBUTE, Read.ITEM, Read.APPLY) or (
            reading[0] == Read.GLOBAL and guard.test not in (Test.IS, Test.TYPE)
        )
        self._steps.append([*reading, *testing, is_kept])


class Binding(NamedTuple):
    """How a call with keywords or defaults gets a tuple of values for a function's parameters."""

    function: FunctionType
    echo: FunctionType
    """A function that returns the tuple. It is valid while it has the defaults of `function`."""
    bind: Callable[..., tuple[Any, ...]]
    """A slower function that always returns the tuple or raises, and brings `echo` up to date."""


class GuardedCall:
    """Makes `call`, a built-in function that runs the first of its versions that is valid."""

    def __init__(self, binding: Binding):
        self._binding = binding
        self._current: list[object] = []
        self.call: Callable[..., Any] = _new_function(_definition(), self._current, None)

    def serve(self, instance: object) -> None:
        """Takes over the calls of an instance of a class that was made by `with_vectorcall`.

        The instance must keep this object alive.
        """
        offset = offset_of_fields(instance) + Fields.context.offset
        library = _library()
        ctypes.PYFUNCTYPE(None, ctypes.c_ssize_t)(library["set_context_offset"])(offset)
        fields = fields_of(instance)
        fields.context = id(self._current)
        fields.function = library["guarded_vectorcall"]

    def set_versions(
        self, versions: Sequence[GuardedFunction], miss: Callable[[int, tuple[Any, ...]], Any]
    ) -> None:
        """Replaces the versions, which are tried in order.

        `miss` makes the calls that no version takes. It gets the position of the first version that
        raised `Unspecialized`, or -1, and the arguments.
        """
        code = self._binding.function.__code__
        count = code.co_argcount + code.co_kwonlyargcount
        positional = -1 if code.co_kwonlyargcount else count
        room = max([count, *(version.room for version in versions)])
        head = _pack(*map(id, self._binding), id(miss), positional, room, len(versions))
        table = head + b"".join(version.record for version in versions)
        self._current[:] = [(table, self._binding, miss, *versions)]


_new_function = python_api(
    "PyCFunction_NewEx", ctypes.py_object, ctypes.c_void_p, ctypes.py_object, ctypes.c_void_p
)

_FAST_WITH_KEYWORDS = 0x80 | 0x2  # CPython's `METH_FASTCALL | METH_KEYWORDS`.


@cache
def _library() -> Library:
    return load(
        [python_part("guards")],
        Unspecialized=Unspecialized,
        equal_values=lambda a, b: value_key(a) == value_key(b),
        overlap=overlap,
    )


@cache
def _definition() -> int:
    """Returns the address of the `PyMethodDef` of guards.c's function."""
    name = _address_of(immortal(b"call"))
    return _address_of(immortal(_pack(name, _library()["guarded_call"], _FAST_WITH_KEYWORDS, 0)))
