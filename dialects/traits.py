"""What passes may ask of an op: its arity, its effect, and whether it can be widened.

Each effect is also one of xDSL's, so that its stock `cse`, `dce`, `licm` and
`control-flow-hoist` treat tir ops correctly.
"""

from collections.abc import Set
from dataclasses import dataclass
from typing import ClassVar

from xdsl.ir import Operation, Region
from xdsl.traits import (
    AlwaysSpeculatable,
    EffectInstance,
    MemoryEffect,
    MemoryEffectKind,
    OpTrait,
    RecursiveMemoryEffect,
    Resource,
    get_effects,
)
from xdsl.utils.exceptions import VerifyException

from .types import lanes_of
from .upstream.effects import READS, WRITES, undeclared_effects

__all__ = [
    "Annotation",
    "Arity",
    "CallArgument",
    "Effect",
    "EffectOfBody",
    "Info",
    "Opaque",
    "Pure",
    "PureCall",
    "Raises",
    "Read",
    "Update",
    "Vectorizable",
]

Effects = Set[EffectInstance] | None
"""None stands for anything at all."""


def count(n: int, noun: str) -> str:
    return f"{n} {noun}{'' if n == 1 else 's'}"


@dataclass(frozen=True)
class Arity(OpTrait):
    """How many SSA operands an op takes."""

    operands: int
    or_more: bool = False
    tvm: int | None = None
    """The count that TVM v0.7 declares, where it is another."""

    def __str__(self) -> str:
        return "at least " * self.or_more + count(self.operands, "operand")

    def complaint(self, name: str, given: int) -> str | None:
        fits = given >= self.operands if self.or_more else given == self.operands
        return None if fits else f"{name} takes {self}, got {given}"

    def verify(self, op: Operation) -> None:
        if complaint := self.complaint(op.name, len(op.operands)):
            raise VerifyException(complaint)


class Vectorizable(OpTrait):
    """The op works lane by lane, so it means the same on wider operands."""

    def applies_to(self, op: Operation) -> bool:
        return True


class VectorizableAtEqualLanes(Vectorizable):
    def applies_to(self, op: Operation) -> bool:
        return lanes_of(op.operands[0].type) == lanes_of(op.results[0].type)


@dataclass(frozen=True)
class _PendingError(Resource):
    def name(self) -> str:
        return "tir.error"


RAISES = EffectInstance(MemoryEffectKind.WRITE, resource=_PendingError())


def own_effects(op: Operation) -> Effects:
    """Returns what `op` itself does, apart from the ops in its regions."""
    if (effects := undeclared_effects(op)) is not None:
        return effects
    if op.regions and op.has_trait(RecursiveMemoryEffect, value_if_unregistered=False):
        return frozenset()
    return get_effects(op)


def changes_state(op: Operation) -> bool:
    """Whether `op` itself may write, free or do the unknown. Raising does not count."""
    effects = own_effects(op)
    changes = (MemoryEffectKind.WRITE, MemoryEffectKind.FREE)
    return effects is None or any(e.kind in changes and e != RAISES for e in effects)


def verify_pure(region: Region, advice: str = "") -> None:
    for inner in region.walk():
        if changes_state(inner):
            verb = "is opaque" if own_effects(inner) is None else "writes"
            raise VerifyException(f"its regions must be pure, but {inner.name} {verb}{advice}")


class Effect(MemoryEffect):
    """What an op does besides computing its results. Every tir op has exactly one."""

    label: ClassVar[str]
    effects: ClassVar[Effects] = frozenset()

    @classmethod
    def get_effects(cls, op: Operation) -> Effects:
        return cls.effects


class PureCall(Effect):
    """Touches no state, so it may be merged or removed. It never runs speculatively."""

    label = "pure"


class Pure(PureCall, AlwaysSpeculatable):
    """Touches no state, so it may be merged, removed or hoisted."""


class Annotation(Pure):
    """A hint, equal to its operand."""

    label = "annotation"


class Info(Effect):
    """Carries information for passes and has no run-time meaning."""

    label = "info"


class Read(Effect):
    """Reads state: removed when unused, never moved past a write."""

    label = "read"
    effects = frozenset({READS})


class Update(Effect):
    """Writes state."""

    label = "update"
    effects = frozenset({WRITES})


class Opaque(Effect):
    """May do anything: never removed, merged or reordered."""

    label = "opaque"
    effects = None


class Raises(Effect):
    """May raise: never removed or speculated, yet allowed in a pure region."""

    label = "raises"
    effects = frozenset({RAISES})


class CallArgument(Effect):
    """Describes an argument of another call: removed when unused, never merged or duplicated."""

    label = "call-arg"

    @classmethod
    def get_effects(cls, op: Operation) -> Effects:
        # That is just how xDSL treats an op that allocates its own result.
        return {EffectInstance(MemoryEffectKind.ALLOC, result) for result in op.results}


class EffectOfBody(Effect, RecursiveMemoryEffect):
    """Does whatever the ops in its regions do."""

    label = "its body's"

    @classmethod
    def get_effects(cls, op: Operation) -> Effects:
        total: set[EffectInstance] = set()
        for region in op.regions:
            for inner in region.walk():
                if (effects := own_effects(inner)) is None:
                    return None
                total |= effects
        return total


class PureRegions(EffectOfBody, PureCall):
    """Pure, with the reads and asserts of its regions. None of them may write or be opaque."""

    label = "pure"

    def verify(self, op: Operation) -> None:
        for region in op.regions:
            verify_pure(region, "; use scf.if for arms that do")
