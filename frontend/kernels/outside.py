"""Reads what a kernel uses from outside itself, and records a guard for each read.

    settings.dt * x     the global `settings` is a Settings, and its attribute `dt` equals 0.1

A *place* is the path by which a value was reached, and a *guard* is a test of the value at a place.
Compiled code serves a call only if all its guards hold.

An instance or a container is guarded by its type and by what is read from it, so another one with
the same content needs no new code. A *hidden* number or array is guarded by its type alone: the
program takes it as an extra argument, and reading it gives a run-time value.
"""

import operator
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from types import FunctionType, MethodType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from ...dialects.types import shape_of
from ...runtime.calling.guards import Guard, Keyed, Place, Read, Test
from ..values.errors import Unsupported
from ..values.joins import ConstantForm, Form, FrozenList, TupleForm
from ..values.promotion import Type, describe, is_constant_number
from . import contents, properties
from .source import FunctionSource, KernelBase, is_kernel


class Hidden(NamedTuple):
    """The arguments that stand for one outside number, array or sequence of numbers."""

    forms: Mapping[Place, Type]
    sequences: Sequence[Place] = ()
    """The places of the tuples and lists that hold those numbers."""


class Outside:
    """Reads globals, closure cells and the objects that they lead to, for one program."""

    def __init__(self, hiding: Iterable[Hidden] = (), values: dict[Place, Any] | None = None):
        """Takes the `values` read so far, so that each translation sees the same ones."""
        self.hidden: dict[Place, Any] = {}
        """The form of each hidden argument."""
        self._unpacked_places: set[Place] = set()
        """The sequences that hold hidden numbers, and so are read item by item."""
        for forms, sequences in hiding:
            self.hidden.update(forms)
            self._unpacked_places.update(sequences)
        self.values = {} if values is None else values
        for place in [*self.hidden, *self._unpacked_places]:
            self._unpacked_places.update(self._tuples_around(place))
        self._parts_of_arguments: set[Place] = set()
        """The places that were read along with an argument, before anything could be hidden."""
        self.constants: dict[Place, Any] = {}
        """The values and the plain lists that have been compiled in."""
        self._guards: dict[Guard, None] = {}
        self._stand_ins: dict[Place, Any] = {}
        self._followed: dict[Place, Any] = {}
        """The objects that matter by what is read from them."""
        self._copied_functions: dict[object, Place] = {}
        """The place of each unpickled kernel's function."""
        # The remaining fields refer to followed objects by their `id`.
        self._first_place: dict[int, Place] = {}
        """The place at which each object was first found."""
        self._looked_into: set[int] = set()
        """The objects of which an attribute or an item has been read."""
        self._used_whole: set[int] = set()
        """The objects whose whole content is guarded."""
        self._elements_read: set[int] = set()
        """The objects of which more than the shape and the dtype has been read."""
        self._must_stay: set[int] = set()
        """The objects that cannot be hidden."""

    def name(self, source: FunctionSource, name: str) -> Any:
        """Returns the value of a name that is not one of the function's own variables."""
        function, free = source.function, source.function.__code__.co_freevars
        of_copy = self._copied_functions.get(function)
        if name not in free:
            if of_copy:
                return self._global_of_copy(of_copy, name)
            return self._global(name, function.__globals__, function.__builtins__)
        assert function.__closure__ is not None
        if of_copy:
            cell = of_copy.then(Read.ATTRIBUTE, "__closure__").then(Read.ITEM, free.index(name))
        else:
            cell = self._constant(function.__closure__[free.index(name)])
        try:
            return self._read(cell.then(Read.ATTRIBUTE, "cell_contents"))
        except ValueError:
            raise NameError(f"{name} has no value in the enclosing function") from None

    def _global(self, name: str, globals: dict[str, Any], builtins: dict[str, Any]) -> Any:
        return self._read(Place(Read.GLOBAL, Keyed((name, globals, builtins))))

    def _global_of_copy(self, function: Place, name: str) -> Any:
        """Reads a global through an unpickled kernel, so the guards serve other copies too."""
        for scope in ("__globals__", "__builtins__"):
            names = function.then(Read.ATTRIBUTE, scope)
            if name in self.value_at(names):
                return self._read(names.then(Read.ITEM, name))
            self._guard(names.then(Read.APPLY, _has_key(name)), Test.IS, False)
        raise NameError(f"name {name!r} is not defined")

    def attribute(self, owner: Any, name: str) -> Any:
        """Evaluates `owner.name`, where the owner is known while compiling."""
        if type(owner) is ModuleType and contents.is_singleton(owner) and name in vars(owner):
            return self._global(name, vars(owner), vars(owner))  # That is quicker to check.
        if (place := self._place_of(owner)) is None:
            return getattr(owner, name)
        if name not in ("shape", "ndim", "size", "dtype"):
            self._elements_read.add(id(owner))
        if properties.is_property(owner, name) and not is_kernel(owner):
            self._check_property(place, owner, name)
        return self._read(place.then(Read.ATTRIBUTE, name))

    def _check_property(self, place: Place, owner: Any, name: str) -> None:
        value = self.value_at(place.then(Read.ATTRIBUTE, name))
        properties.require_stable(owner, name, value)
        if not contents.is_value(value):
            return
        for attribute in properties.arrays_behind(owner, name):
            # As a table, the array must not share memory with an argument that is written.
            if isinstance(array := self._read(place.then(Read.ATTRIBUTE, attribute)), np.ndarray):
                self._looked_into.add(id(array))
                self._elements_read.add(id(array))
                self._must_stay.add(id(array))

    def item(self, container: Any, index: Any) -> Any:
        """Evaluates `container[index]`, where the index is known while compiling."""
        self.whole(index)
        if (place := self._place_of(container)) is None:
            return container[index]
        for key in index if isinstance(index, tuple) else [index]:
            self._pin(key)
            if isinstance(container, np.ndarray) and is_constant_number(key) and key < 0:
                # A hidden array would raise for a negative index.
                self._must_stay.add(id(self._outermost_array(place)))
        self._elements_read.add(id(container))
        return self._read(place.then(Read.ITEM, index))

    def note_table(self, array: np.ndarray) -> None:
        """Records that the program reads elements of an array, without guarding their values."""
        if self._place_of(array) is not None:
            self._elements_read.add(id(array))

    def whole(self, thing: Any) -> Any:
        """Guards all the content of `thing`, which the caller is about to use, and returns it."""
        if isinstance(thing, tuple):
            if id(thing) in self._first_place:
                contents.require_checkable(thing)
            for item in thing:
                self.whole(item)
        elif isinstance(thing, slice):
            self.whole((thing.start, thing.stop, thing.step))
        elif id(thing) in self._first_place and not is_kernel(thing):
            self._guard_content(self._first_place[id(thing)], thing)
        return thing

    def given(self, place: Place, thing: Any) -> None:
        """Makes something that comes with the call, such as `self`, an outside object."""
        self.values[place] = thing
        self._follow(place, thing)
        self._parts_of_arguments.update(guard.place for guard in self._guards)

    @contextmanager
    def passing(self, stand_ins: Sequence[Any]) -> Iterator[None]:
        """Makes these run-time values stand for the hidden ones inside the `with`."""
        outer, self._stand_ins = self._stand_ins, dict(zip(self.hidden, stand_ins, strict=True))
        try:
            yield
        finally:
            self._stand_ins = outer

    def passed(self) -> tuple[Any, ...]:
        """Returns the run-time values that stand for the hidden ones in the function at hand."""
        return tuple(self._stand_ins.values())

    def finish(self, result: Form) -> None:
        """Guards what the program returns, and what it has used without looking into it."""
        for thing in _things_in(result):
            self._pin(thing)
        for place, thing in list(self._followed.items()):
            if id(thing) in self._looked_into or place.read == Read.ARGUMENT:
                continue
            try:
                if contents.is_container(thing):
                    self.whole(thing)
                elif not contents.is_bound_method(thing):
                    contents.require_checkable(thing)
            except Unsupported:
                self._pin(thing)

    def tables(self) -> dict[Place, np.ndarray]:
        """Returns the NumPy arrays whose elements may have been compiled in."""
        return {
            place: thing
            for place, thing in self._followed.items()
            if isinstance(thing, np.ndarray)
            and (id(thing) in self._elements_read or id(thing) not in self._looked_into)
            and self._outermost_array(place) is thing
        }

    def must_stay(self, place: Place) -> bool:
        """Returns whether a place must stay constant, because hiding it would change behaviour."""
        places = {place, *self._tuples_around(place)}
        is_pinned = any(id(self.values[x]) in self._must_stay for x in places)
        return is_pinned or not places.isdisjoint(self._parts_of_arguments)

    def guards(self) -> list[Guard]:
        """Returns guards for all that the program assumes, in the order in which it was read."""
        by_type: dict[type, list[Place]] = defaultdict(list)
        for place in self._first_place.values():
            by_type[type(self.values[place])].append(place)
        # The program may have asked whether one object `is` another.
        groups = [places for places in by_type.values() if len(places) > 1]
        distinct = [Guard(places[0], Test.DISTINCT, others=tuple(places)) for places in groups]
        hidden = [guard for place in self.hidden for guard in self._guards_of_hidden(place)]
        return [*self._guards, *distinct, *hidden]

    def _guard(self, place: Place, test: Test, expected: Any) -> None:
        self._guards[Guard(place, test, Keyed(expected, by_identity=test == Test.IS))] = None

    def _guards_of_hidden(self, place: Place) -> Iterator[Guard]:
        value = self.value_at(place)
        if type(value) is int:
            yield Guard(place, Test.INT64)
        else:
            yield Guard(place, Test.TYPE, Keyed(type(value)))
        if isinstance(value, np.ndarray):
            extents = "ndim" if None in shape_of(self.hidden[place].type) else "shape"
            for name in ("dtype", extents):
                expected = Keyed(getattr(value, name))
                yield Guard(place.then(Read.ATTRIBUTE, name), Test.EQUAL, expected)

    def _constant(self, thing: Any) -> Place:
        place = Place(Read.CONSTANT, Keyed(thing, by_identity=True))
        self.values[place] = thing
        return place

    def _place_of(self, owner: Any) -> Place | None:
        """Returns an object's place, or None if all that can be read from it is guarded already."""
        if place := self._first_place.get(id(owner)):
            self._looked_into.add(id(owner))
            return place
        if type(owner) is FunctionType and owner in self._copied_functions:
            return self._copied_functions[owner]
        if isinstance(owner, np.finfo | np.iinfo) or contents.is_container(owner):
            return None
        if contents.is_value(owner) and not contents.is_singleton(owner):
            return None
        return self._constant(owner)

    def value_at(self, place: Place) -> Any:
        """Returns the value at a place, which is read only once."""
        if place not in self.values:
            key = place.key.value
            if place.owner is None:
                self.values[place] = _look_up(*key)
            else:
                read = getattr if place.read == Read.ATTRIBUTE else operator.getitem
                self.values[place] = read(self.value_at(place.owner), key)
        return self.values[place]

    def _read(self, place: Place) -> Any:
        """Returns what the kernel sees at a place, and guards it."""
        value = self.value_at(place)
        if place in self.hidden:
            return self._stand_ins[place]
        if place in self._unpacked_places:
            return self._unpack(place, value)
        if contents.is_value(value):
            self._guard(place, Test.IS if contents.is_singleton(value) else Test.EQUAL, value)
            self.constants[place] = value
        elif place not in self._followed:
            self._follow(place, value)
        return value

    def _follow(self, place: Place, thing: Any) -> None:
        """Guards an object's type, and records its place so that reads from it can be guarded."""
        self._followed[place] = thing
        if (first := self._first_place.setdefault(id(thing), place)) != place:
            self._guards[Guard(place, Test.ALIAS, others=(first,))] = None
            return
        self._guard(place, Test.TYPE, type(thing))
        if isinstance(thing, tuple):  # The evaluator takes tuples apart by itself.
            self._items(place, thing)
        elif isinstance(thing, KernelBase):
            self.attribute(thing, "origin")
            source = place.then(Read.ATTRIBUTE, "source")
            self._copied_functions[thing.source.function] = source.then(Read.ATTRIBUTE, "function")
        elif type(thing) is MethodType:
            self.attribute(thing, "__func__")
            self.attribute(thing, "__self__")
        elif contents.is_bound_method(thing):
            self.attribute(thing, "__name__")
            with suppress(Unsupported):  # Calling the method will be refused.
                self.whole(self.attribute(thing, "__self__"))

    def _items(self, place: Place, sequence: Sequence[Any]) -> list[Any]:
        self._guard(place.then(Read.APPLY, len), Test.EQUAL, len(sequence))
        return [self._read(place.then(Read.ITEM, i)) for i in range(len(sequence))]

    def _unpack(self, place: Place, sequence: Any) -> Any:
        """Returns a sequence with run-time values in place of its hidden items."""
        self._guard(place, Test.TYPE, type(sequence))
        kind = FrozenList if type(sequence) is list else type(sequence)
        return tuple.__new__(kind, self._items(place, sequence))

    def _guard_content(self, place: Place, thing: Any) -> None:
        if id(thing) in self._used_whole:
            return
        try:
            if contents.is_plain(thing):
                self.constants[place] = contents.copy_of_plain(thing)
                self._guard(place, Test.EQUAL, self.constants[place])
            else:
                expected = contents.content(thing)
                self._guard(place.then(Read.APPLY, contents.content), Test.EQUAL, expected)
        except RecursionError:
            raise Unsupported(f"{describe(thing)} that contains itself") from None
        self._used_whole.add(id(thing))
        self._elements_read.add(id(thing))

    def _pin(self, thing: Any) -> None:
        """Guards the identity of an object."""
        if place := self._first_place.get(id(thing)):
            self._guard(place, Test.IS, thing)
            self._must_stay.add(id(thing))

    def _tuples_around(self, place: Place) -> Iterator[Place]:
        """Yields the places of the tuples that hold the value at this place, at any depth."""
        while place.read == Read.ITEM and place.owner:
            place = place.owner
            if not isinstance(self.value_at(place), tuple):
                return
            yield place

    def _outermost_array(self, place: Place) -> Any:
        """Returns the array of which the one at this place is a view, or else that array itself."""
        while place.owner and isinstance(self.value_at(place.owner), np.ndarray):
            place = place.owner
        return self.values[place]


@cache
def _has_key(name: str) -> Callable[[Any], bool]:
    """Returns a test for a key. It is cached, so that equal guards compare equal."""
    return operator.methodcaller("__contains__", name)


def _look_up(name: str, *scopes: dict[str, Any]) -> Any:
    for names in scopes:
        if name in names:
            return names[name]
    raise NameError(f"name {name!r} is not defined")


def _things_in(form: Form) -> Iterator[Any]:
    """Yields the constants in a form."""
    if isinstance(form, ConstantForm):
        yield form.thing
    elif isinstance(form, TupleForm):
        for item in form.items:
            yield from _things_in(item)
