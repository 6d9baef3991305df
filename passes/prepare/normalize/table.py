"""The table of lowerings, which each module of this package fills when it is first needed.

The table is keyed by an op's name rather than its class, for two reasons. The name tells which
module to load, so a program pays only for the dialects that it uses. And one op may be parsed as
either xDSL's class or that of `dialects/upstream/`. Ops that need different code are registered
separately, so that no lowering tests a name.

An op loads the module that is named after its dialect. A type that the core lacks loads a module
too, so `arith.addf` on tensors finds the lowering that `tensor.py` has for it.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any, NamedTuple, TypeVar

from xdsl.dialects.builtin import TensorType
from xdsl.ir import Attribute, Operation

from ....dialects.types import element_type, is_unranked
from ....support.memo import cached_by_identity
from ..runnable import wrong_type

Lowering = Callable[[Any], Any]
"""A function that emits the replacement of an op, and returns an `Expr` for each result.

It may emit ops of any dialect, which are lowered in turn. It returns `NotImplemented` to leave the
op to the next lowering, or as it is, and raises `VerifyException` to refuse it.
"""

TypeTest = Callable[[Attribute], bool]

L = TypeVar("L", bound=Lowering)


def any_type(type: Attribute) -> bool:
    """Accepts every type, for a lowering that only passes its operands on."""
    return True


class _Row(NamedTuple):
    lowering: Lowering
    on: TypeTest | None
    outer_first: bool


_ROWS = defaultdict[str, list[_Row]](list)

_MODULES_OF_TYPES = {
    "complex": "complex",
    "fun": "indirect_calls",
    "integer_type": "wide_ints",
    "memref": "compound",
    "tensor": "tensor",
    "unranked_memref": "unranked",
    "unranked_tensor": "unranked_tensors",
    "vector": "vector",
}
"""The module that lowers the ops of other dialects on each kind of type, by the type's name."""


def lowers(*names: str, on: TypeTest | None = None, outer_first: bool = False) -> Callable[[L], L]:
    """Registers a lowering for ops, or for a whole dialect.

    It gets the ops that have only scalars, vectors of one axis, pointers and buffers, or with `on`
    those that have an operand or a result whose type passes that test. The ops in an op's regions
    are lowered before it, unless `outer_first` is set.
    """

    def register(lowering: L) -> L:
        for name in names:
            _ROWS[name].append(_Row(lowering, on, outer_first))
        return lowering

    return register


def lowerings_for(op: Operation, outer_first: bool | None = None) -> Iterator[Lowering]:
    """Yields the lowerings to try on an op: those for its particular types, and then the others.

    In each group, those for its name precede those for its dialect. Those for unranked types are
    the very first, so that no other need expect one.
    """
    dialect = op.name.partition(".")[0]
    if not (_load(dialect) or op.name in _ROWS):
        return
    types = (*op.operand_types, *op.result_types)
    foreign = [type for type in types if not is_core(type)]
    for type in foreign:
        load_modules_of(type)
    rows = [*_ROWS.get(op.name, ()), *_ROWS.get(dialect, ())]
    rows = [row for row in rows if outer_first in (None, row.outer_first)]
    rows.sort(key=lambda row: row.on is not is_unranked)
    for lowering, on, _ in rows:
        if on is not None and on is not any_type and any(map(on, types)):
            yield lowering
    for lowering, on, _ in rows:
        if on is any_type or (on is None and not foreign):
            yield lowering


@cached_by_identity
def is_core(type: Attribute) -> bool:
    """Returns whether `type` is a scalar, a vector of one axis, a pointer or a buffer."""
    return not isinstance(type, TensorType) and wrong_type(type) is None


def load_modules_of(type: Attribute) -> None:
    """Loads the lowerings for a type that the core lacks, and for the type of its elements."""
    if type.name in _MODULES_OF_TYPES:
        _load(_MODULES_OF_TYPES[type.name])
    if not is_core(element := element_type(type)) and element is not type:
        load_modules_of(element)


@cache
def _load(name: str) -> bool:
    """Imports the module of this package that is called `name`, and returns whether it exists."""
    if not name.isidentifier() or find_spec(f".{name}", __package__) is None:
        return False
    import_module(f".{name}", __package__)
    return True
