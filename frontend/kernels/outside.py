"""Everything that a kernel reads from outside itself goes through here, and leaves a guard.

    settings.dt * x     the global `settings` is a Settings, and its attribute `dt` equals 0.1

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
from ..values.joins import Fixed, Form, FrozenList, Several
from ..values.promotion import Type, describe, is_number
from . import contents, properties
from .source import FunctionSource, KernelBase, is_kernel


class Hidden(NamedTuple):
    """The arguments that stand for one outside number, array or sequence of numbers."""

    forms: Mapping[Place, Type]
    sequences: Sequence[Place] = ()
    """The tuples and lists that those are items of."""


class Outside:
    """Reads globals, closure cells and the objects that they lead to, for one program."""

    def __init__(self, hiding: Iterable[Hidden] = (), values: dict[Place, Any] | None = None):
        """`values` are those read so far. Tracing again with them sees the same outside."""
        self.hidden: dict[Place, Any] = {}
        """The form of each hidden argument."""
        self._spread_places: set[Place] = set()
        for forms, sequences in hiding:
            self.hidden.update(forms)
            self._spread_places.update(sequences)
        self.values = {} if values is None else values
        for place in [*self.hidden, *self._spread_places]:
            self._spread_places.update(self._tuples_around(place))
        self._parts_of_arguments: set[Place] = set()
        """What was read along with an argument, before there was a function to hide it in."""
        self.constants: dict[Place, Any] = {}
        """The values and the plain lists that have been compiled in."""
        self._guards: dict[Guard, None] = {}
        self._stand_ins: dict[Place, Any] = {}
        self._followed: dict[Place, Any] = {}
        """The objects that matter by what is read from them."""
        self._copied_functions: dict[object, Place] = {}
        """Where the function of each unpickled kernel is."""
        # The rest go by the id of a followed object.
        self._first_place: dict[int, Place] = {}
        self._looked_into: set[int] = set()
        self._used_whole: set[int] = set()
        self._elements_read: set[int] = set()
        self._must_stay: set[int] = set()

    def name(self, source: FunctionSource, name: str) -> Any:
        """The value of a name that is not one of the function's own variables."""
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
        """Reads through the copy, so that the guards serve any other copy of the kernel too."""
        for scope in ("__globals__", "__builtins__"):
            names = function.then(Read.ATTRIBUTE, scope)
            if name in self.value_at(names):
                return self._read(names.then(Read.ITEM, name))
            self._guard(names.then(Read.APPLY, _has_key(name)), Test.IS, False)
        raise NameError(f"name {name!r} is not defined")

    def attribute(self, owner: Any, name: str) -> Any:
        """`owner.name`, where the owner is known while compiling."""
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
        properties.require_settled(owner, name, value)
        for attribute in properties.arrays_behind(owner, name) if contents.is_value(value) else ():
            # As a table, the array must not share memory with an argument that is written.
            if isinstance(array := self._read(place.then(Read.ATTRIBUTE, attribute)), np.ndarray):
                self._looked_into.add(id(array))
                self._elements_read.add(id(array))
                self._must_stay.add(id(array))

    def item(self, container: Any, index: Any) -> Any:
        """`container[index]`, where the index is known while compiling."""
        self.whole(index)
        if (place := self._place_of(container)) is None:
            return container[index]
        for key in index if isinstance(index, tuple) else [index]:
            self._pin(key)
            if isinstance(container, np.ndarray) and is_number(key) and key < 0:
                self._must_stay.add(id(self._outermost_array(place)))
        self._elements_read.add(id(container))
        return self._read(place.then(Read.ITEM, index))

    def note_table(self, array: np.ndarray) -> None:
        """Records that the program reads elements of an array, without guarding their values."""
        if self._place_of(array) is not None:
            self._elements_read.add(id(array))

    def whole(self, thing: Any) -> Any:
        """Gives back `thing`, all of whose content the caller is about to use."""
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
        """Meanwhile, these run-time values stand for the hidden ones."""
        outer, self._stand_ins = self._stand_ins, dict(zip(self.hidden, stand_ins, strict=True))
        try:
            yield
        finally:
            self._stand_ins = outer

    def passed(self) -> tuple[Any, ...]:
        """The run-time values that stand for the hidden ones in the function at hand."""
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
        """The NumPy arrays whose elements may have been compiled in."""
        return {
            place: thing
            for place, thing in self._followed.items()
            if isinstance(thing, np.ndarray)
            and (id(thing) in self._elements_read or id(thing) not in self._looked_into)
            and self._outermost_array(place) is thing
        }

    def must_stay(self, place: Place) -> bool:
        """Whether a run-time value would not behave as the object at this place does."""
        places = {place, *self._tuples_around(place)}
        is_pinned = any(id(self.values[x]) in self._must_stay for x in places)
        return is_pinned or not places.isdisjoint(self._parts_of_arguments)

    def guards(self) -> list[Guard]:
        """All that the program assumes, in the order in which it was read."""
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
        """None if all that can be read from the owner is guarded already."""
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
        """The value at a place, which is read only once."""
        if place not in self.values:
            key = place.key.value
            if place.owner is None:
                self.values[place] = _look_up(*key)
            else:
                read = getattr if place.read == Read.ATTRIBUTE else operator.getitem
                self.values[place] = read(self.value_at(place.owner), key)
        return self.values[place]

    def _read(self, place: Place) -> Any:
        value = self.value_at(place)
        if place in self.hidden:
            return self._stand_ins[place]
        if place in self._spread_places:
            return self._spread(place, value)
        if contents.is_value(value):
            self._guard(place, Test.IS if contents.is_singleton(value) else Test.EQUAL, value)
            self.constants[place] = value
        elif place not in self._followed:
            self._follow(place, value)
        return value

    def _follow(self, place: Place, thing: Any) -> None:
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

    def _spread(self, place: Place, sequence: Any) -> Any:
        """A sequence with run-time values in place of its hidden items."""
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
        """The tuples that the value at this place is an item of, at any depth."""
        while place.read == Read.ITEM and place.owner:
            place = place.owner
            if not isinstance(self.value_at(place), tuple):
                return
            yield place

    def _outermost_array(self, place: Place) -> Any:
        """The array that the one at this place is a row or another view of, or else that one."""
        while place.owner and isinstance(self.value_at(place.owner), np.ndarray):
            place = place.owner
        return self.values[place]


@cache
def _has_key(name: str) -> Callable[[Any], bool]:
    return operator.methodcaller("__contains__", name)


def _look_up(name: str, *scopes: dict[str, Any]) -> Any:
    for names in scopes:
        if name in names:
            return names[name]
    raise NameError(f"name {name!r} is not defined")


def _things_in(form: Form) -> Iterator[Any]:
    if isinstance(form, Fixed):
        yield form.thing
    elif isinstance(form, Several):
        for item in form.items:
            yield from _things_in(item)
