"""Finds which of the host's memrefs and handles point into the GPU's memory.

This is a unification-based points-to analysis. Pointers that may flow into one another form a
group, and a group is on the GPU if a launch uses any of its members. The array arguments of a
public function form one group, so that they may overlap.
"""

import itertools
from collections.abc import Iterable

from xdsl.dialects import memref
from xdsl.dialects.builtin import ModuleOp
from xdsl.dialects.func import CallOp, FuncOp
from xdsl.ir import Operation, SSAValue
from xdsl.utils.disjoint_set import DisjointSet

from ...dialects import tir
from ...dialects.types import handle, is_buffer
from ..analysis.flow import Variable, links_of
from ..analysis.graphs import reachable
from ..analysis.kinds import is_allocation
from ..analysis.sides import device_only_functions, outside_launches
from ..analysis.signatures import callee_of, callers_of, functions, is_public
from ..analysis.views import DERIVED, root_of
from ..utils.copying import free_values
from ..utils.launches import launches_in

_SAME_MEMORY = (*DERIVED, tir.DeclBufferOp, memref.ExtractStridedMetaDataOp)
"""The ops whose first result points into the memory of their first operand."""


def is_pointer(value: Variable) -> bool:
    """Returns whether a value is a memref or a handle."""
    return is_buffer(value.type) or value.type == handle


def is_in_a_global(value: SSAValue) -> bool:
    """Returns whether a pointer is derived from a global, of which a kernel has its own copy."""
    return isinstance(root_of(value).owner, memref.GetGlobalOp)


class Residence:
    """The analysis of one module. `value in residence` says whether a pointer is on the GPU."""

    def __init__(self, module: ModuleOp):
        defined, device_only = functions(module), set(device_only_functions(module))
        self.host = [f for f in defined.values() if f.body.blocks and f not in device_only]
        """The functions that run on the host."""
        self._groups, self._known = DisjointSet[Variable](), set[Variable]()
        ops = [op for function in self.host for op in outside_launches(function)]
        public = [function for function in self.host if is_public(function)]
        for function in public:
            self._join(_arrays(function))
        for op in ops:
            for link in _links(op, defined):
                self._join(filter(is_pointer, link))

        launching = _with_callers((f for f in self.host if any(launches_in(f))), module)
        used = [x for launch in launches_in(module) for x in free_values(launch.root)]
        used += [x for function in public if function in launching for x in _arrays(function)]
        self._on_gpu = {self._group(x) for x in used if is_pointer(x) and not is_in_a_global(x)}

        arrays = [x for function in public for x in _arrays(function)]
        arrays += [op.memref for op in ops if is_allocation(op)]
        self._with_arrays = set(map(self._group, arrays))

        touching = (f for f in self.host if any(x in self for op in f.walk() for x in op.operands))
        self.users = _with_callers([*launching, *touching], module)
        """The functions that need the GPU."""

    def __contains__(self, value: SSAValue) -> bool:
        return is_pointer(value) and self._group(value) in self._on_gpu

    def is_in_an_array(self, pointer: SSAValue) -> bool:
        """Returns whether a pointer may point into a memref. A handle from C does not."""
        is_derived = is_buffer(pointer.type) or isinstance(pointer.owner, DERIVED)
        return is_derived or self._group(pointer) in self._with_arrays

    def _group(self, value: Variable) -> Variable:
        if value not in self._known:
            self._known.add(value)
            self._groups.add(value)
        return self._groups.find(value)

    def _join(self, values: Iterable[Variable]) -> None:
        for a, b in itertools.pairwise(list(map(self._group, values))):
            self._groups.union(a, b)


def _arrays(function: FuncOp) -> list[SSAValue]:
    return [x for x in function.args if is_buffer(x.type)]


def _with_callers(found: Iterable[FuncOp], module: ModuleOp) -> set[FuncOp]:
    """Returns some functions, and all that call them, directly or through others."""
    defined, names = functions(module), (function.sym_name.data for function in found)
    return {defined[name] for name in reachable(names, callers_of(module))}


def _links(op: Operation, defined: dict[str, FuncOp]) -> Iterable[tuple[Variable, Variable]]:
    """Returns the pairs of values that `op` makes point to the same side."""
    if isinstance(op, _SAME_MEMORY):
        return [(op.operands[0], op.results[0])]
    if isinstance(op, CallOp) and defined[callee_of(op)].is_declaration:
        return []  # Each call of a C function may return a pointer to either side.
    return links_of(op, defined)
