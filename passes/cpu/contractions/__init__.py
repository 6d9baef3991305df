"""Tiling and packing of matrix products and other contractions, for the caches and the registers.

    for i, j: c[i, j] = f(sum over k of g(i, k) · h(k, j))

Each of i, j and k may be several loops, in any order, and g, h and f any pure expressions. So this
covers transposed and batched products, convolutions, and epilogues. The bounds of one loop may move
with the counter of another, as in a triangular product. Each of g and h is read in place or copied
to a buffer, whichever is cheaper, and a constant is packed while compiling. The terms of each
element are added in their original order, but for those of a `tir.reduce`, which are added in
blocks.
"""

# `matching` finds a contraction, and `blocking` is the cost model. `microkernel` emits the inner
# loop, and `tiling` the loops around that. `factors` feeds it, from `in_place`, `packing` or
# `prepacking`, and `sums` takes its results, with the help of `prefetching`. `spans` loops over
# several axes as one, and `triangles` clips spans.

from dataclasses import dataclass
from functools import partial

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation

from ...analysis.nests import transformable_loops
from ...loops.loop_pass import LoopPass
from ...utils import remarks
from ...utils.vectors import check_vector_bits
from ..constants import Constants
from .matching import MIN_EXTENT, MIN_WORK, Contraction, find_contraction
from .microkernel import DOTS, Microkernel, choose_microkernel
from .prepacking import can_prepack, prepacked
from .tiling import tile
from .unmatched import report_unmatched_products


@dataclass(frozen=True)
class TileContractions(LoopPass):
    """Blocks each contraction for the caches, and keeps a tile of its sums in registers."""

    name = "tile-contractions"

    vector_bits: int = 256
    """The width of the CPU's vectors."""
    registers: int = 16
    """How many vector registers the CPU has."""
    dot: str = "i16"
    """The narrowest factors that the CPU's dot products take: i16, ui8 or i8."""

    def __post_init__(self) -> None:
        check_vector_bits(self.vector_bits)
        if self.registers not in (16, 32):
            raise ValueError("registers must be 16 or 32")
        if self.dot not in DOTS:
            raise ValueError(f"dot must be one of {', '.join(DOTS)}")

    def run(self, module: ModuleOp) -> None:
        self.transform_each(module, partial(self.transform, constants=Constants(module, "packed")))

    def transform(self, function: Operation, constants: Constants | None = None) -> bool:
        def can_pack(found: Contraction) -> bool:
            # Dot products take their factors in a layout of their own.
            is_constant = constants is not None and can_prepack(found, constants)
            return is_constant and self._microkernel(found).group == 1

        if remarks.are_wanted():
            report_unmatched_products(function)
        last_tiled: Operation | None = None
        for loop in list(transformable_loops(function)):
            if last_tiled is not None and last_tiled.is_ancestor(loop):
                continue
            if (found := find_contraction(loop, can_pack)) is not None:
                last_tiled = loop
                kernel = self._microkernel(found)
                remarks.applied(loop, "tiled", _describe(found, kernel), settles=True)
                if constants is not None and found.is_prepacked:
                    with prepacked(found, kernel.lanes, constants) as packed:
                        tile(found, kernel, packed)
                else:
                    tile(found, kernel, None)
        return last_tiled is not None

    def _microkernel(self, found: Contraction) -> Microkernel:
        return choose_microkernel(found, self.vector_bits, self.registers, self.dot)


def _describe(found: Contraction, kernel: Microkernel) -> str:
    how = f"a product in vectorized tiles of {kernel.rows} x {kernel.lanes}"
    if found.is_prepacked:
        return f"{how}, with its constant factor packed while compiling"
    if any(axis.trips is None for axis in (*found.rows, *found.columns, *found.depth)):
        how += f", unless it has an extent below {MIN_EXTENT} or under {MIN_WORK:,} terms"
    return how
