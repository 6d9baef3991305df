"""Vectorises, unrolls and versions launches, for 128-bit accesses and tiles in registers.

    for vectorized k in 0..4:        if x and y start at multiples of 16 bytes:
      y[4·t + k] = x[4·t + k]   =>     launch: assume so;  y[4·t : +4] = x[4·t : +4]
                                     else:
                                       launch: y[4·t : +4] = x[4·t : +4]

In a buffer of several axes, every row must start at such a multiple too.
"""

import functools
import operator
from dataclasses import dataclass

from xdsl.dialects import memref, scf
from xdsl.dialects.builtin import ModuleOp, StringAttr
from xdsl.ir import Block, Operation, SSAValue

from ...dialects import tir
from ...dialects.builder import branch
from ...dialects.expr import Expr, emit
from ...dialects.tir.constant import constant_int
from ...dialects.types import is_scalar, is_vector, layout_of, scalar_of
from ..analysis.accesses import access_of
from ..analysis.nests import Axis, axes_of, is_inside, kind_of, statements_of
from ..analysis.uniformity import Strides
from ..analysis.vectorizability import is_contiguous, is_elementwise
from ..analysis.views import root_of
from ..utils import remarks
from ..utils.base_pass import Pass
from ..utils.buffers import address_as_number, layout, lent_address
from ..utils.building import before, place, replace
from ..utils.copying import inputs_of
from ..utils.launches import Launch, launches_in
from ..utils.marks import ENTIRELY, UNROLL, is_finished, mark
from ..utils.tiles import tiles_of
from ..utils.widener import Widener
from .memory import VECTOR_BYTES

_MAX_TRIPS = 16
"""The most iterations that a loop may have and still be widened or unrolled."""


@dataclass(frozen=True)
class TuneKernels(Pass):
    """Widens short `vectorized` loops, and copies launches for buffers that are aligned."""

    name = "tune-kernels"

    def run(self, module: ModuleOp) -> None:
        for launch in list(launches_in(module)):
            for op in list(launch.body.walk(region_first=True)):
                if kind_of(op) == "vectorized":
                    _widen(*axes_of(op))
            _unroll_around_tiles(launch)
            if not is_finished(launch.root):
                _add_aligned_version(launch)


def _widen(axis: Axis) -> None:
    """Turns a short loop into vector ops, or unrolls it if that would need masks."""
    if not 1 < (lanes := axis.trips or 0) <= _MAX_TRIPS:
        why = f"a GPU thread widens only a constant count of 2 to {_MAX_TRIPS} iterations"
        remarks.missed(axis.loop, "widened", why)
        return
    body = axis.loop.regions[0].block
    strides = Strides(body, {axis.variable: 1})

    def fits(op: Operation) -> bool:
        if (access := access_of(op)) is None:
            return isinstance(op, tir.ConstantOp | memref.DimOp) or is_elementwise(op)
        uniform = not access.writes and strides.are_uniform(op.operands)
        return is_scalar(access.value.type) and (uniform or is_contiguous(access, strides))

    if not all(map(fits, statements_of(axis.loop))):
        remarks.applied(axis.loop, "unrolled", "vectors would need a mask or a gather")
        mark(axis.loop, UNROLL, ENTIRELY)
        return
    remarks.applied(axis.loop, "widened", f"each thread works on vectors of {lanes} lanes")
    with before(axis.loop):
        Widener(strides, lanes).run(body, [Expr(axis.begin)])
    replace(axis.loop)


def _unroll_around_tiles(launch: Launch) -> None:
    """Unrolls the loops that index tiles, which stay in registers only at constant indices."""
    indices = {i for op in launch.body.walk() for _, i in tiles_of(op)}
    for x in {x for i in indices for x in inputs_of(i, launch.loops[-1])}:
        loop = x.owner.parent_op() if isinstance(x.owner, Block) else None
        if isinstance(loop, tir.ForOp | scf.ForOp) and loop not in launch.loops:
            begin, end = map(constant_int, loop.operands[:2])
            if begin is not None and end is not None and end - begin <= _MAX_TRIPS:
                mark(loop, UNROLL, ENTIRELY)


def _alignments(buffers: list[SSAValue]) -> list[Expr]:
    """Emits the conditions under which each row of each buffer is aligned for a vector."""
    facts: list[Expr] = []
    for buffer in buffers:
        facts.append(address_as_number(lent_address(buffer)) & (VECTOR_BYTES - 1) == 0)
        lanes = VECTOR_BYTES // scalar_of(buffer.type).size
        pairs = list(zip(layout_of(buffer.type).strides, layout(buffer)[1], strict=True))
        facts += [stride & (lanes - 1) == 0 for static, stride in pairs[:-1] if static is None]
    return facts


def _add_aligned_version(launch: Launch) -> None:
    """Gives a launch that has vector accesses a copy, which assumes its buffers to be aligned."""
    accesses = filter(None, map(access_of, launch.body.walk()))
    buffers = [
        buffer
        for buffer in dict.fromkeys(x.buffer for x in accesses if is_vector(x.value.type))
        if not is_inside(buffer, launch.root)
        and not isinstance(root_of(buffer).owner, memref.GetGlobalOp)
    ]
    if not buffers:
        return

    def version(aligned: bool) -> list[Expr]:
        place(root := launch.root.clone())
        with Launch.at(root).at_start():
            for fact in _alignments(buffers) if aligned else ():
                assume = {"callee": StringAttr("llvm.assume")}
                emit(tir.CallLLVMIntrinOp.create(operands=[fact.value], properties=assume))
        return []

    with before(launch.root):
        holds = functools.reduce(operator.and_, _alignments(buffers))
        branch(holds, lambda: version(True), lambda: version(False))
    replace(launch.root)
