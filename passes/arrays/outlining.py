"""Outlining: moves the nests of a long function into functions, which equal nests share.

    for i: t[i] = exp(x[i])            call @main.nest(x, t)
    for i: u[i] = exp(t[i])     =>     call @main.nest(t, u)

The layers of a network repeat a few shapes, so most then need no compiling, and no later pass has a
long function to walk. A nest stays unless it cannot raise, so each error keeps its source line, and
unless the buffers that it writes are known to be apart from the others.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import chain, count

from xdsl.dialects import func
from xdsl.dialects.builtin import ModuleOp, StringAttr, UnitAttr
from xdsl.ir import Block, Operation, Region, SSAValue
from xdsl.rewriter import Rewriter

from ...dialects import tir
from ...dialects.expr import emit
from ...dialects.tir.launch import thread_tag
from ...dialects.types import is_buffer
from ...dialects.upstream.shortcuts import children_with_regions, walk
from ..analysis.aliasing import Overlap, may_overlap_itself, overlap
from ..analysis.nests import accesses_in
from ..analysis.signatures import functions
from ..utils import remarks
from ..utils.base_pass import Pass
from ..utils.building import before
from ..utils.copying import free_values
from ..utils.marks import CHECKED, DISJOINT, OUTLINED
from ..utils.naming import line_of

_MIN_NESTS = 12
"""The fewest nests that make a function long. Fewer are left together, where they may be fused."""


@dataclass(frozen=True)
class OutlineNests(Pass):
    """Moves the nests of a long function into functions, one for all those that are equal."""

    name = "outline-nests"

    def run(self, module: ModuleOp) -> None:
        outliner = _Outliner(module)
        for name, function in functions(module).items():
            loops = children_with_regions(function)
            if len(loops) >= _MIN_NESTS:
                nests = list(filter(_can_outline, loops))
                for nest in nests if len(nests) >= _MIN_NESTS else ():
                    outliner.outline(nest, name)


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


class _Outliner:
    """Adds a module's functions for nests, at most one for each."""

    def __init__(self, module: ModuleOp):
        self._module, self._callees = module, dict[Hashable, func.FuncOp]()
        self._names = {op.properties.get("sym_name") for op in module.ops}
        self._numbers = count(1)

    def outline(self, nest: Operation, caller: str) -> None:
        """Replaces a nest by a call."""
        free = free_values(nest)
        arguments = [x for x in free if not isinstance(x.owner, tir.ConstantOp)]
        constants = [x.owner for x in free if isinstance(x.owner, tir.ConstantOp)]
        key = _structure(arguments, [*constants, nest])
        if key not in self._callees:
            self._callees[key] = self._define(caller, arguments, [*constants, nest])
        else:
            how = f"it runs the code of an equal nest{line_of(self._callees[key])}"
            remarks.applied(nest, "shared", how, settles=True)
        with before(nest):
            emit(func.CallOp(self._callees[key].sym_name.data, arguments, []))
        Rewriter.erase_op(nest)

    def _define(
        self, caller: str, arguments: Sequence[SSAValue], ops: Sequence[Operation]
    ) -> func.FuncOp:
        block = Block(arg_types=[x.type for x in arguments])
        values: dict[SSAValue, SSAValue] = dict(zip(arguments, block.args, strict=True))
        for old, new in values.items():
            new.name_hint = old.name_hint
        block.add_ops([*(op.clone(values) for op in ops), end := func.ReturnOp()])
        names = (f"{caller}.nest{number}" for number in self._numbers)
        name = next(x for x in names if StringAttr(x) not in self._names)
        callee = func.FuncOp(name, (block.arg_types, []), Region(block), "private")
        callee.attributes |= dict.fromkeys((DISJOINT, OUTLINED), UnitAttr())
        callee.location = end.location = ops[-1].location
        self._module.body.block.add_op(callee)
        return callee


def _structure(arguments: Sequence[SSAValue], ops: Sequence[Operation]) -> Hashable:
    """Returns a key that is equal for ops which differ only in their names and locations."""
    numbers = {x: number for number, x in enumerate(arguments)}
    parts: list[Hashable] = [x.type for x in arguments]
    for op in chain(*map(walk, ops)):
        blocks = [block for region in op.regions for block in region.blocks]
        defined = [*op.results, *(x for block in blocks for x in block.args)]
        parts += type(op), tuple(numbers[x] for x in op.operands), tuple(x.type for x in defined)
        parts += tuple(op.properties.items()), tuple(op.attributes.items()), len(blocks)
        for x in defined:
            numbers[x] = len(numbers)
    return tuple(parts)
