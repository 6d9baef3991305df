"""Outlining: moves the nests of a long function into functions, which equal nests share.

    for i: t[i] = exp(x[i])            call @nest(x, t)
    for i: u[i] = exp(t[i])     =>     call @nest(t, u)

The layers of a network repeat a few shapes, so most then need no compiling, and no later pass has a
long function to walk. A nest stays unless it cannot raise, so each error keeps its source line, and
unless the buffers that it writes are known to be apart from the others.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from xdsl.dialects import func
from xdsl.dialects.builtin import ModuleOp, UnitAttr
from xdsl.ir import Block, Operation, Region, SSAValue
from xdsl.rewriter import Rewriter

from ...dialects import tir
from ...dialects.builder import values_of
from ...dialects.expr import emit
from ...dialects.tir.constant import constant_int
from ...dialects.tir.launch import thread_tag
from ...dialects.types import index, is_buffer
from ...dialects.upstream.shortcuts import children_with_regions, walk
from ..analysis.accesses import access_of
from ..analysis.aliasing import Overlap, may_overlap_itself, overlap
from ..analysis.nests import accesses_in
from ..analysis.signatures import functions
from ..analysis.structure import blocks_of
from ..utils import remarks
from ..utils.base_pass import Pass
from ..utils.building import before
from ..utils.copying import free_values
from ..utils.marks import CHECKED, DISJOINT, OUTLINED
from ..utils.naming import line_of
from ..utils.symbols import unused_symbols

_MIN_NESTS = 12
"""The fewest nests that make a function long. Fewer are left together, where they may be fused."""


@dataclass(frozen=True)
class OutlineNests(Pass):
    """Moves the nests of a long function into functions, one for all those that are equal."""

    name = "outline-nests"

    def run(self, module: ModuleOp) -> None:
        equals: dict[Hashable, list[_Nest]] = defaultdict(list)
        for function in functions(module).values():
            loops = children_with_regions(function)
            nests = list(filter(_can_outline, loops)) if len(loops) >= _MIN_NESTS else []
            for nest in map(_Nest, nests if len(nests) >= _MIN_NESTS else ()):
                equals[nest.key].append(nest)
        for nests, name in zip(equals.values(), unused_symbols(module, "nest"), strict=False):
            module.body.block.add_op(_outline(nests, name))


def _can_outline(nest: Operation) -> bool:
    accesses = accesses_in(nest) if isinstance(nest, tir.ForOp) and not thread_tag(nest) else None
    if accesses is None or any(isinstance(op, tir.AssertOp) for op in walk(nest)):
        return False
    if not all(CHECKED in access.op.attributes for access in accesses):
        return False
    buffers = [x for x in free_values(nest) if is_buffer(x.type)]
    return not any(
        may_overlap_itself(written)
        or any(x is not written and overlap(written, x) is not Overlap.NONE for x in buffers)
        for written in {access.buffer for access in accesses if access.writes}
    )


def _is_an_offset(op: Operation, position: int) -> bool:
    """Returns whether an operand is a constant that only shifts an index."""
    x = op.operands[position]
    is_constant = isinstance(x.owner, tir.ConstantOp) and x.type == index
    if (access := access_of(op)) is not None:
        return is_constant and position > access.buffer_position
    return is_constant and isinstance(op, tir.AddOp)


class _Nest:
    """A nest, taken apart into what equal nests share and what they may differ in."""

    def __init__(self, loop: Operation):
        self.loop = loop
        self.arguments = [x for x in free_values(loop) if not isinstance(x.owner, tir.ConstantOp)]
        self.offsets: list[tuple[Operation, int]] = []
        """The uses of constant offsets, such as the step's number in an unrolled recurrence."""
        numbers = {x: number for number, x in enumerate(self.arguments)}
        parts: list[Hashable] = [x.type for x in self.arguments]
        for op in walk(loop):
            for position, x in enumerate(op.operands):
                if _is_an_offset(op, position):
                    self.offsets.append((op, position))
                    parts.append(None)
                elif isinstance(x.owner, tir.ConstantOp):
                    parts.append(x.owner.value)
                else:
                    parts.append(numbers[x])
            blocks = list(blocks_of(op))
            defined = [*op.results, *(x for block in blocks for x in block.args)]
            parts += type(op), len(blocks), tuple(x.type for x in defined)
            parts += tuple(op.properties.items()), tuple(op.attributes.items())
            for x in defined:
                numbers[x] = len(numbers)
        self.key: Hashable = tuple(parts)

    def offset(self, number: int) -> int:
        op, position = self.offsets[number]
        return constant_int(op.operands[position]) or 0


def _outline(nests: Sequence[_Nest], name: str) -> func.FuncOp:
    """Replaces equal nests by calls, and returns the function that the first has become."""
    first, *others = nests
    varying = [n for n in range(len(first.offsets)) if len({x.offset(n) for x in nests}) > 1]
    for nest in nests:
        with before(nest.loop):
            offsets = values_of([nest.offset(n) for n in varying])
            emit(func.CallOp(name, [*nest.arguments, *offsets], []))
    for nest in others:
        how = f"it runs the code of an equal nest{line_of(first.loop)}"
        remarks.applied(nest.loop, "shared", how, settles=True)
        Rewriter.erase_op(nest.loop)

    block = Block(arg_types=[x.type for x in first.arguments])
    values: dict[SSAValue, SSAValue] = dict(zip(first.arguments, block.args, strict=True))
    for old, new in values.items():
        new.name_hint = old.name_hint
    for op, position in (first.offsets[n] for n in varying):
        op.operands[position] = block.insert_arg(index, len(block.args))
    constants = [x.owner for x in free_values(first.loop) if isinstance(x.owner, tir.ConstantOp)]
    block.add_ops([*(op.clone(values) for op in (*constants, first.loop)), end := func.ReturnOp()])
    callee = func.FuncOp(name, (block.arg_types, []), Region(block), "private")
    callee.attributes |= dict.fromkeys((DISJOINT, OUTLINED), UnitAttr())
    callee.location = end.location = first.loop.location
    Rewriter.erase_op(first.loop)
    return callee
