"""Finds a module's functions and calls, and which buffers each public function may write."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from xdsl.dialects import scf
from xdsl.dialects.builtin import DenseArrayBase, MemRefType, ModuleOp, StringAttr, i32
from xdsl.dialects.func import CallOp, FuncOp, ReturnOp
from xdsl.dialects.memref import CopyOp, DeallocOp
from xdsl.ir import Attribute, Operation, SSAValue

from ...dialects import tir
from ...dialects.abi.signature import Parameter, Signature
from ...dialects.traits import READS, own_effects
from ...dialects.types import handle, is_buffer, is_tensor, number
from ...dialects.upstream.shortcuts import walk
from ...support.memo import cached_by_identity
from ..utils.marks import LENT, TENSORS
from .flow import Variable, flows_of
from .graphs import reachable


def functions(module: ModuleOp) -> dict[str, FuncOp]:
    """Returns the functions of a module by name, declarations included."""
    return {op.sym_name.data: op for op in module.ops if isinstance(op, FuncOp)}


def is_public(function: FuncOp) -> bool:
    """Returns whether a function has a body and can be called from outside its module."""
    return bool(function.body.blocks) and function.sym_visibility in (None, StringAttr("public"))


def mark_tensors(function: FuncOp) -> None:
    """Records which of a function's parameters and results are tensors, before they are memrefs."""
    types = (*function.function_type.inputs, *function.function_type.outputs)
    if positions := [i for i, type in enumerate(types) if is_tensor(type)]:
        function.attributes[TENSORS] = DenseArrayBase.from_list(i32, positions)


def former_tensors(function: FuncOp) -> list[int]:
    """Returns the positions of the memrefs that were tensors, among parameters and then results."""
    mark = function.attributes.get(TENSORS)
    listed = set(mark.get_values()) if isinstance(mark, DenseArrayBase) else ()
    types = (*function.function_type.inputs, *function.function_type.outputs)
    return [i for i, type in enumerate(types) if i in listed and is_buffer(type)]


def callee_of(call: CallOp) -> str:
    """Returns the name of the function that is called."""
    return call.callee.root_reference.data


def callers_of(module: ModuleOp) -> dict[str, set[str]]:
    """Maps the name of each function to the names of those that call it directly."""
    callers: dict[str, set[str]] = defaultdict(set)
    for name, function in functions(module).items():
        for op in walk(function):
            if type(op) is CallOp:
                callers[callee_of(op)].add(name)
    return callers


def signatures(module: ModuleOp) -> dict[str, Signature]:
    """Returns what a caller needs to know of each public function: its types and its writes."""
    written = written_values(module)
    return {
        name: Signature(
            name,
            tuple(
                Parameter(arg.index, arg.name_hint, arg.type, arg in written and _is_memref(arg))
                for arg in function.body.blocks[0].args
            ),
            function.function_type.outputs.data,
        )
        for name, function in functions(module).items()
        if is_public(function)
    }


def _is_memref(value: SSAValue) -> bool:
    return isinstance(value.type, MemRefType)


def _pointers(values: Iterable[SSAValue]) -> list[SSAValue]:
    return [value for value in values if _is_pointer(value.type)]


@cached_by_identity
def _is_pointer(type: Attribute) -> bool:
    return isinstance(type, MemRefType) or type == handle


def written_values(module: ModuleOp) -> set[SSAValue]:
    """Returns the memrefs and handles through which something may be written.

    Each pointer is linked to those that it may come from, and writing spreads along the links.
    """
    defined = functions(module)
    sources: dict[Variable, list[Variable]] = defaultdict(list)
    pending: list[Variable] = []
    for op in walk(module):
        if not (pointers := _pointers(op.operands)):
            continue
        flows = flows_of(op, defined)
        for flow in flows:
            for target in flow.targets:
                sources[target].append(flow.source)
        if isinstance(op, CallOp) and flows:
            pass  # The callee's own ops say what it writes.
        elif isinstance(op, CopyOp):
            pending.append(op.destination)
        elif _may_write_through(op):
            pending += pointers
        if isinstance(op, CallOp) or not flows:
            for derived in _pointers(_derived_from_operands(op)):
                sources[derived] += pointers
    return {x for x in reachable(pending, sources) if isinstance(x, SSAValue)}


def _may_write_through(op: Operation) -> bool:
    match op:
        case tir.PrefetchOp() | tir.LoadMatrixSyncOp():
            return False
        case tir.AccessPtrOp():
            return number(op.rw_mask) != 1
        case tir.ReinterpretOp():  # The pointer becomes a number, and we lose track of it.
            return LENT not in op.attributes
        case ReturnOp() | scf.ConditionOp() | scf.WhileOp() | DeallocOp():
            return False
        case _:
            effects = own_effects(op)
            return effects is None or bool(effects - {READS})


def _derived_from_operands(op: Operation) -> Iterator[SSAValue]:
    """Yields all that may come from the operands of a call, or of an op whose flows are unknown."""
    if isinstance(op, tir.AccessPtrOp):  # Its `rw_mask` already says whether it is written.
        return
    if op.successors:
        yield from (arg for block in op.successors for arg in block.args)
        return
    owner = op.parent_op() if op.next_op is None else op
    assert owner is not None
    yield from owner.results
    yield from (arg for region in owner.regions if region.blocks for arg in region.blocks[0].args)
