"""The traits that passes ask of an op: its arity, its effect, and whether it can be vectorised.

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
"""The effects of an op, or None if it may do anything at all."""


def count_with_noun(n: int, noun: str) -> str:
    """Returns a number with its noun, as in "1 operand" or "2 operands"."""
    return f"{n} {noun}{'' if n == 1 else 's'}"


@dataclass(frozen=True)
class Arity(OpTrait):
    """The op takes this many SSA operands, or at least this many."""

    operands: int
    or_more: bool = False
    tvm: int | None = None
    """The count that TVM v0.7 declares, where that differs."""

    def __str__(self) -> str:
        operands = count_with_noun(self.operands, "operand")
        return f"at least {operands}" if self.or_more else operands

    def describe_mismatch(self, name: str, given: int) -> str | None:
        """Returns the message for an op with `given` operands, or None if that count is right."""
        fits = given >= self.operands if self.or_more else given == self.operands
        return None if fits else f"{name} takes {self}, got {given}"

    def verify(self, op: Operation) -> None:
        if mismatch := self.describe_mismatch(op.name, len(op.operands)):
            raise VerifyException(mismatch)


class Vectorizable(OpTrait):
    """The op works lane by lane, so it means the same on wider operands."""

    def applies_to(self, op: Operation) -> bool:
        """Returns whether the trait holds for this particular op."""
        return True


class VectorizableAtEqualLanes(Vectorizable):
    """The op works lane by lane only if its operand and its result have the same lanes."""

    def applies_to(self, op: Operation) -> bool:
        return lanes_of(op.operands[0].type) == lanes_of(op.results[0].type)


@dataclass(frozen=True)
class _PendingError(Resource):
    """The state that an op writes by raising. It is distinct from all memory."""

    def name(self) -> str:
        return "tir.error"


RAISES = EffectInstance(MemoryEffectKind.WRITE, resource=_PendingError())


def own_effects(op: Operation) -> Effects:
    """Returns what `op` itself does, apart from the ops in its regions."""
    if (effects := undeclared_effects(op)) is not None:
        return effects
    if not op.regions and op.has_trait(PureCall, value_if_unregistered=False):
        return PureCall.effects  # Most ops end here, and asking xDSL is slow.
    if op.regions and op.has_trait(RecursiveMemoryEffect, value_if_unregistered=False):
        return frozenset()
    return get_effects(op)


def changes_state(op: Operation) -> bool:
    """Returns whether `op` itself may write, free or do the unknown. Raising does not count."""
    effects = own_effects(op)
    changes = (MemoryEffectKind.WRITE, MemoryEffectKind.FREE)
    return effects is None or any(e.kind in changes and e != RAISES for e in effects)


def verify_pure(region: Region, advice: str = "") -> None:
    """Checks that no op in `region` changes state. `advice` ends the message if one does."""
    for inner in region.walk():
        if changes_state(inner):
            verb = "is opaque" if own_effects(inner) is None else "writes"
            raise VerifyException(f"its regions must be pure, but {inner.name} {verb}{advice}")


class Effect(MemoryEffect):
    """An effect says what an op does besides computing its results. Each tir op has exactly one."""

    label: ClassVar[str]
    """The effect's name in the reference of ops."""
    effects: ClassVar[Effects] = frozenset()

    @classmethod
    def get_effects(cls, op: Operation) -> Effects:
        return cls.effects


class PureCall(Effect):
    """The op touches no state, so it may be merged or removed. It never runs speculatively."""

    label = "pure"


class Pure(PureCall, AlwaysSpeculatable):
    """The op touches no state, so it may be merged, removed or hoisted."""


class Annotation(Pure):
    """The op is a hint, and its result equals its operand."""

    label = "annotation"


class Info(Effect):
    """The op carries information for passes, and has no run-time meaning."""

    label = "info"


class Read(Effect):
    """The op reads state. It is removed when unused, and never moved past a write."""

    label = "read"
    effects = frozenset({READS})


class Update(Effect):
    """The op writes state."""

    label = "update"
    effects = frozenset({WRITES})


class Opaque(Effect):
    """The op may do anything, so it is never removed, merged or reordered."""

    label = "opaque"
    effects = None


class Raises(Effect):
    """The op may raise. It is never removed or speculated, yet is allowed in a pure region."""

    label = "raises"
    effects = frozenset({RAISES})


class CallArgument(Effect):
    """The op describes a call's argument. It is removed if unused, but never merged or copied."""

    label = "call-arg"

    @classmethod
    def get_effects(cls, op: Operation) -> Effects:
        # That is just how xDSL treats an op that allocates its own result.
        return {EffectInstance(MemoryEffectKind.ALLOC, result) for result in op.results}


class EffectOfBody(Effect, RecursiveMemoryEffect):
    """The op does whatever the ops in its regions do."""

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
    """The op has only the reads and asserts of its regions, which may not write or be opaque."""

    label = "pure"

    def verify(self, op: Operation) -> None:
        for region in op.regions:
            verify_pure(region, "; use scf.if for arms that do")
