"""Which of the host's memrefs and handles point into the GPU's memory.

Pointers that may flow into one another form a group. A group is on the GPU if a launch uses one of
them. The array arguments of a public function form one group, so that they may overlap.
"""

import itertools
from collections.abc import Iterable, Iterator, Sequence

from xdsl.dialects import memref, scf
from xdsl.dialects.builtin import ModuleOp
from xdsl.dialects.func import CallOp, FuncOp, ReturnOp
from xdsl.ir import Operation, SSAValue
from xdsl.utils.disjoint_set import DisjointSet

from ...dialects import tir
from ...dialects.types import handle, is_buffer
from ..analysis.signatures import callee_of, callers_of, functions, is_public
from ..analysis.views import DERIVED
from ..utils.buffers import source_of
from ..utils.copying import free_values
from ..utils.launches import launches_in
from .sides import device_only_functions, outside_launches

_Flow = tuple[Sequence[SSAValue], Sequence[SSAValue]]


def is_pointer(value: SSAValue) -> bool:
    return is_buffer(value.type) or value.type == handle


def is_in_a_global(value: SSAValue) -> bool:
    """A kernel has its own copy of a global."""
    return isinstance(source_of(value).owner, memref.GetGlobalOp)


class Residence:
    def __init__(self, module: ModuleOp):
        defined, elsewhere = functions(module), set(device_only_functions(module))
        self.host = [f for f in defined.values() if f.body.blocks and f not in elsewhere]
        self._groups = DisjointSet[SSAValue]()
        self._known: set[SSAValue] = set()
        for function in self.host:
            if is_public(function):
                self._join(_arrays(function))
            for op in outside_launches(function):
                for sources, targets in _flows(op, defined):
                    for pair in zip(sources, targets, strict=True):
                        self._join(filter(is_pointer, pair))
        launching = _with_callers((f for f in self.host if any(launches_in(f))), module)
        used = [x for launch in launches_in(module) for x in free_values(launch.root)]
        used += [x for function in launching if is_public(function) for x in _arrays(function)]
        self._on_gpu = {self._group(x) for x in used if is_pointer(x) and not is_in_a_global(x)}
        arrays = [x for function in self.host if is_public(function) for x in _arrays(function)]
        ops = (op for function in self.host for op in outside_launches(function))
        arrays += [op.memref for op in ops if isinstance(op, memref.AllocOp | memref.AllocaOp)]
        self._placed = set(map(self._group, arrays))
        touching = (f for f in self.host if any(x in self for op in f.walk() for x in op.operands))
        self.users = _with_callers([*launching, *touching], module)
        """The functions that need the GPU."""

    def __contains__(self, value: SSAValue) -> bool:
        return is_pointer(value) and self._group(value) in self._on_gpu

    def is_in_an_array(self, pointer: SSAValue) -> bool:
        """Any other handle is the program's own business, such as one from `cudaMalloc`."""
        is_seen = is_buffer(pointer.type) or isinstance(pointer.owner, DERIVED)
        return is_seen or self._group(pointer) in self._placed

    def _group(self, value: SSAValue) -> SSAValue:
        if value not in self._known:
            self._known.add(value)
            self._groups.add(value)
        return self._groups.find(value)

    def _join(self, values: Iterable[SSAValue]) -> None:
        for a, b in itertools.pairwise(list(map(self._group, values))):
            self._groups.union(a, b)


def _arrays(function: FuncOp) -> list[SSAValue]:
    return [x for x in function.args if is_buffer(x.type)]


def _with_callers(found: Iterable[FuncOp], module: ModuleOp) -> set[FuncOp]:
    defined, callers = functions(module), callers_of(module)
    pending, result = list(found), set[FuncOp]()
    while pending:
        if (function := pending.pop()) not in result:
            result.add(function)
            pending += (defined[name] for name in callers[function.sym_name.data])
    return result


def _flows(op: Operation, defined: dict[str, FuncOp]) -> Iterator[_Flow]:
    """Lists of values, each of which may become the one at its place in another list."""
    parent = op.parent_op()
    assert parent is not None
    match op:
        case CallOp() if (callee := defined[callee_of(op)]).body.blocks:
            yield op.operands, callee.args
            ends = (block.last_op for block in callee.body.blocks)
            yield from ((end.operands, op.results) for end in ends if isinstance(end, ReturnOp))
        case tir.SelectOp():
            yield op.operands[1:], [op.result] * 2
        case scf.ForOp():
            yield op.iter_args, op.body.block.args[1:]
            yield op.iter_args, op.results
        case scf.WhileOp():
            yield op.operands, op.before_region.block.args
            yield op.results, op.after_region.block.args
        case scf.ConditionOp():
            yield op.args, parent.results
        case scf.YieldOp() if isinstance(parent, scf.WhileOp):
            yield op.operands, parent.operands
        case scf.YieldOp() | tir.YieldOp():
            yield op.operands, parent.results
        case _ if op.successors:
            passed = [x for block in op.successors for x in block.args]
            yield op.operands[len(op.operands) - len(passed) :], passed
        case _ if isinstance(op, (*DERIVED, tir.DeclBufferOp, memref.ExtractStridedMetaDataOp)):
            yield op.operands[:1], op.results[:1]
