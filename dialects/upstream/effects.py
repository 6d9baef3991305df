"""The memory effects of the ops for which xDSL declares none, which would make them opaque."""

from collections.abc import Set

from xdsl.ir import Operation
from xdsl.traits import EffectInstance, MemoryEffectKind

READS = EffectInstance(MemoryEffectKind.READ)
WRITES = EffectInstance(MemoryEffectKind.WRITE)

MISSING_EFFECTS: dict[str, Set[EffectInstance]] = {
    "cf.br": set(),
    "cf.cond_br": set(),
    "scf.execute_region": set(),
    "vector.load": {READS},
    "vector.store": {WRITES},
}


def undeclared_effects(op: Operation) -> Set[EffectInstance] | None:
    """Returns the effects of `op` itself, or None if its traits can be trusted to give them."""
    if op.name.startswith("arith."):  # None has an effect, but xDSL leaves the trait off several.
        return frozenset()
    return MISSING_EFFECTS.get(op.name)
