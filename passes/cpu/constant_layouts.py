"""Data layout transformation: permutes a constant's axes, so that vectors can be loaded from it.

    for c: y[i, c] = sum over r of x[i + r, c] · w[c, r]   =>   ... x[i + r, c] · w.permuted[r, c]

That is a depthwise convolution with its channels last. An axis moves to the end if a loop walks
along it, while that loop is contiguous in another array that it reads alongside. A constant that
the function uses in any other way is left alone, and so is one of bools.
"""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from xdsl.dialects import memref
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation, SSAValue

from ...dialects import tir
from ...dialects.types import element_type, is_scalar, scalar_of, shape_of
from ..analysis.indices import Indices
from ..analysis.nests import accesses_in, loops_around, transformable_loops
from ..loops.loop_pass import LoopPass
from ..utils import remarks
from .constants import Constants

_MIN_EXTENT = 8
"""The shortest axis that is worth moving to the end."""


class _AxisLast(NamedTuple):
    """The layout of an array in which one axis has moved to the end."""

    extents: tuple[int, ...]
    axis: int

    @property
    def order(self) -> list[int]:
        return [*(n for n in range(len(self.extents)) if n != self.axis), self.axis]

    @property
    def shape(self) -> list[int]:
        return [self.extents[n] for n in self.order]

    def arrange(self, data: bytes, size: int) -> bytes:
        import numpy as np

        return np.frombuffer(data, f"u{size}").reshape(self.extents).transpose(self.order).tobytes()


@dataclass(frozen=True)
class PermuteConstants(LoopPass):
    """Lays out each constant array in the order in which loops read it."""

    name = "permute-constants"

    def run(self, module: ModuleOp) -> None:
        if constants := Constants(module, "permuted"):
            self.transform_each(module, partial(self.transform, constants=constants))

    def transform(self, function: Operation, constants: Constants | None = None) -> bool:
        ops = (op for loop in transformable_loops(function) for op in loop.regions[0].walk())
        buffers = dict.fromkeys(op.memref for op in ops if isinstance(op, memref.LoadOp))
        for buffer in buffers:
            if constants and buffer in constants and (layout := _better_layout(buffer, constants)):
                with constants.rearranged(buffer, layout) as copy:
                    for load in [use.operation for use in buffer.uses]:
                        remarks.applied(loops_around(load)[0], "permuted", "a constant's axes")
                        load.operands = [copy, *(load.operands[1 + n] for n in layout.order)]
        return False


def _better_layout(buffer: SSAValue, constants: Constants) -> _AxisLast | None:
    """Returns the layout that all uses of a constant would prefer, if there is one."""
    extents = tuple(n or 0 for n in shape_of(buffer.type))
    if not is_scalar(element_type(buffer.type)) or scalar_of(buffer.type).is_bool:
        return None
    axis, *others = {_axis_for_lanes(use.operation, constants) for use in buffer.uses}
    if others or axis is None or axis == len(extents) - 1 or extents[axis] < _MIN_EXTENT:
        return None
    return _AxisLast(extents, axis)


def _axis_for_lanes(op: Operation, constants: Constants) -> int | None:
    """Returns the axis along which a load should be contiguous, as the loads around it are."""
    loops = loops_around(op)
    loop = next((x for x in loops if isinstance(x, tir.ForOp)), None)
    if not isinstance(op, memref.LoadOp) or loop is None:
        return None
    indices = Indices()
    others = [x for x in accesses_in(loops[0]) or () if x.buffer not in constants]
    if not any(indices.step(access, loop.variable) == 1 for access in others):
        return None
    slopes = [indices.split(indices[i], loop.variable)[0].constant for i in op.indices]
    moving = [axis for axis, slope in enumerate(slopes) if slope != 0]
    return moving[0] if len(moving) == 1 and slopes[moving[0]] == 1 else None
