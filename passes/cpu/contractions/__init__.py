"""Tiles matrix products, and all that has their shape, for the caches and the registers.

    for i, j: c[i, j] = f(sum over k of g(i, k) · h(k, j))

Each of i, j and k may be several loops, in any order, and g, h and f any pure expressions. So this
covers transposed and batched products, convolutions, and epilogues. Blocks of g and h are copied to
buffers, and multiplied in registers. The terms of each element are added in their original order,
but for those of a float `tir.reduce sum`, which are added in blocks for accuracy.
"""

from dataclasses import dataclass

from xdsl.ir import Operation

from ...analysis.nests import transformable_loops
from ...loops.loop_pass import LoopPass
from .matching import find_contraction
from .microkernel import DOTS, choose_microkernel
from .tiling import tile


@dataclass(frozen=True)
class TileContractions(LoopPass):
    """Gives each contraction packed operands and a tile of sums in registers."""

    name = "tile-contractions"

    vector_bits: int = 256
    registers: int = 16
    dot: str = "i16"
    """The narrowest factors that the CPU's dot products take: i16, ui8 or i8."""

    def __post_init__(self) -> None:
        if self.vector_bits not in (128, 256, 512) or self.registers not in (16, 32):
            raise ValueError("vector-bits must be 128, 256 or 512, and registers 16 or 32")
        if self.dot not in DOTS:
            raise ValueError(f"dot must be one of {', '.join(DOTS)}")

    def transform(self, function: Operation) -> bool:
        done: list[Operation] = []
        for loop in list(transformable_loops(function)):
            handled = any(nest.is_ancestor(loop) for nest in done[-1:])
            if not handled and (found := find_contraction(loop)) is not None:
                done.append(loop)
                tile(found, choose_microkernel(found, self.vector_bits, self.registers, self.dot))
        return bool(done)
