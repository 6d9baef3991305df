"""Emits a group of interleaved loads or stores, as whole vectors and shuffles."""

from collections.abc import Sequence

from xdsl.dialects.builtin import i1
from xdsl.ir import SSAValue

from ...dialects.expr import Expr
from .vectors import concatenate, load_lanes, numbers, permute, store_lanes


def load_interleaved(
    buffer: SSAValue,
    position: Sequence[Expr],
    factor: int,
    count: int,
    lanes: int,
    mask: Expr | None,
) -> list[Expr]:
    """Emits `count` vectors. Lane l of vector c is the element c + l · `factor` after `position`.

    Nothing is read past the last of those elements, so the last vector that is loaded may overlap
    the one before it.
    """
    *outer, first = position
    total = (lanes - 1) * factor + count
    size = total if count == factor else lanes
    starts = [min(start, total - size) for start in range(0, total, size)]
    pieces: list[Expr] = []
    for start in starts:
        places, own = range(start, start + size), mask
        if mask is not None:
            own = permute(mask, numbers([n // factor for n in places]))
            own &= numbers([n % factor < count for n in places], i1)
        pieces.append(load_lanes(buffer, [*outer, first + start], size, own))
    loaded = _joined(pieces)
    moved = [n // size * size + n - starts[n // size] for n in range(total)]
    return [permute(loaded, numbers(moved[c::factor])) for c in range(count)]


def store_interleaved(
    vectors: Sequence[Expr], buffer: SSAValue, position: Sequence[Expr], mask: Expr | None
) -> None:
    """Emits a store of the first lane of each of the vectors, then of the second, and so on."""
    factor, lanes = len(vectors), vectors[0].lanes or 1
    places = range(factor * lanes)
    merged = permute(_joined(vectors), numbers([n % factor * lanes + n // factor for n in places]))
    own = None if mask is None else permute(mask, numbers([n // factor for n in places]))
    store_lanes(merged, buffer, position, own)


def _joined(vectors: Sequence[Expr]) -> Expr:
    """Emits the lanes of all the vectors, and then any that make their number a power of two."""
    missing = (1 << (len(vectors) - 1).bit_length()) - len(vectors)
    return concatenate([*vectors, *[vectors[-1]] * missing])
