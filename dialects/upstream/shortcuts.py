"""Quicker ways to create, insert and walk ops, with the same results as xDSL's.

A build spends much of its time on these. xDSL's `create` runs each setter as if the op already
had operands and successors, and its `walk` passes each op up through three generators for every
level of nesting.
"""

# pyright: reportPrivateUsage=false

from abc import ABC
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from operator import attrgetter
from typing import Any, Self, TypeVar

from xdsl.dialects.builtin import UNKNOWN_LOC
from xdsl.ir import Attribute, Block, Operation, OpResult, SSAValue, SSAValues, Use
from xdsl.irdl import IRDLOperation, VariadicDef
from xdsl.rewriter import InsertPoint, Rewriter
from xdsl.traits import OpTrait

_Op = TypeVar("_Op", bound=Operation)


def walk(root: Operation) -> Iterator[Operation]:
    """Yields an op and all those inside it, in order. The caller may erase the op that it gets."""
    yield root
    pending: list[Operation | None] = [*_first_ops(root)]
    while pending:
        op = pending.pop()
        while op is not None:
            following = op._next_op
            yield op
            if op.regions:
                pending += following, *_first_ops(op)
                break
            op = following


def _first_ops(op: Operation) -> Iterator[Operation | None]:
    """Yields the first op of each block of `op`, from the last block to the first."""
    for region in reversed(op.regions):
        block = region._last_block
        while block is not None:
            yield block._first_op
            block = block._prev_block


def children_with_regions(parent: Operation) -> list[Operation]:
    """Returns the ops directly inside `parent` that hold others, such as loops and branches."""
    found: list[Operation] = []
    for op in reversed([*_first_ops(parent)]):
        while op is not None:
            if op.regions:
                found.append(op)
            op = op._next_op
    return found


def insert(op: Operation, block: Block, before: Operation | None = None) -> None:
    """Puts a detached op into a block, before another op or else at the end.

    xDSL checks that the op does not hold the block. That takes long, and needs it to have regions.
    """
    previous = block._last_op if before is None else before._prev_op
    if op.regions or op.parent or previous is None or previous.parent is not block:
        Rewriter.insert_op(op, InsertPoint(block, before))
        return
    op.parent = block
    previous._insert_next_op(op)
    if before is None:
        block._last_op = op


class _Result(OpResult[Any]):
    """A result whose most used methods run no Python code."""

    __hash__ = object.__hash__
    type = property(attrgetter("_type"))  # pyright: ignore[reportIncompatibleMethodOverride]
    owner = property(attrgetter("op"))  # pyright: ignore[reportIncompatibleMethodOverride]


class _Values(SSAValues[Any]):
    """Values that are as quick to index as a tuple. Only a variadic op needs slices of xDSL's."""

    __getitem__ = tuple.__getitem__  # pyright: ignore


def create(
    kind: type[_Op],
    operands: Sequence[SSAValue] = (),
    result_types: Sequence[Attribute] = (),
    properties: Mapping[str, Attribute] = {},
) -> _Op:
    """Returns a new op that has no regions and no successors."""
    op = object.__new__(kind)
    is_simple = _is_simple(kind)
    sequence: Any = _Values if is_simple else SSAValues
    op._operands = values = sequence(operands)
    uses: list[Use] = []
    for position, value in enumerate(values):
        uses.append(use := Use(op, position))
        value.add_use(use)
    op._operand_uses = tuple(uses)
    op.results = sequence([_Result(type, op, i) for i, type in enumerate(result_types)])
    op.properties, op.attributes, op.location = dict(properties), {}, UNKNOWN_LOC
    if not is_simple:
        op.__post_init__()
    return op


@cache
def _is_simple(kind: type[Operation]) -> bool:
    """Returns whether an op has nothing variadic, and nothing for `__post_init__` to fill in."""
    if not issubclass(kind, IRDLOperation) or kind.__post_init__ is not IRDLOperation.__post_init__:
        return False
    definition = kind.get_irdl_definition()
    if any(isinstance(x, VariadicDef) for _, x in (*definition.operands, *definition.results)):
        return False
    fields = *definition.properties.values(), *definition.attributes.values()
    return all(field.default_value is None for field in fields)


@cache
def _has_trait(traits: frozenset[OpTrait], wanted: type[OpTrait] | OpTrait) -> bool:
    if isinstance(wanted, type):
        return any(isinstance(trait, wanted) for trait in traits)
    return wanted in traits


class TakesShortcuts(IRDLOperation, ABC):
    """An op that is quick to create, to walk, to hash and to ask for a trait."""

    __hash__ = object.__hash__

    @classmethod
    def create(
        cls,
        *,
        operands: Sequence[SSAValue] = (),
        result_types: Sequence[Attribute] = (),
        properties: Mapping[str, Attribute] = {},
        **others: Any,
    ) -> Self:
        if not others:
            return create(cls, operands, result_types, properties)
        return super().create(
            operands=operands, result_types=result_types, properties=properties, **others
        )

    def walk(self, *, reverse: bool = False, region_first: bool = False) -> Iterator[Operation]:
        if reverse or region_first:
            return super().walk(reverse=reverse, region_first=region_first)
        return walk(self) if self.regions else iter((self,))

    @classmethod
    def has_trait(
        cls, trait: type[OpTrait] | OpTrait, *, value_if_unregistered: bool = True
    ) -> bool:
        return _has_trait(cls.traits.traits, trait)
