"""Buffer placement: puts the buffers of launches on the GPU, and has the host use copies.

    %b = alloc(%n)        =>   %b = device_alloc(%n)
    %x = load %b[%i]      =>   device_copy 1 element of %b[%i] to %copy;  %x = load %copy[0]

Each access by the host waits for the GPU, so it is correct but slow. The array arguments of a
public function that launches are on the GPU too, and the runtime moves them there.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from xdsl.dialects import memref
from xdsl.dialects.builtin import BoolAttr, DictionaryAttr, ModuleOp, StringAttr, UnitAttr
from xdsl.dialects.func import CallOp, FuncOp, ReturnOp
from xdsl.ir import Attribute, Operation, SSAValue

from ...dialects import tir
from ...dialects.builder import Index, exprs, values_of
from ...dialects.diagnostics import CompileError, diagnose
from ...dialects.expr import Expr, build_op, emit
from ...dialects.tir.calls import ExternCallOp, LLVMCallOp
from ...dialects.tir.launch import thread_tag
from ...dialects.tir.packed import PackedCallOp
from ...dialects.types import element_type, is_buffer, is_strided, lanes_of
from ..analysis.accesses import Access, access_of, atomic_of
from ..analysis.flow import Variable
from ..analysis.kinds import is_allocation, is_load
from ..analysis.lifetimes import exposed_pointers
from ..analysis.sides import outside_launches
from ..analysis.signatures import callee_of, callers_of, functions, is_public
from ..utils.base_pass import Pass
from ..utils.buffers import extents
from ..utils.building import after, before, replace, scratch
from ..utils.marks import ON_GPU
from .residence import Residence

_DEREFERENCING = (
    ExternCallOp,
    LLVMCallOp,
    PackedCallOp,
    tir.MaskedLoadOp,
    tir.MaskedStoreOp,
    tir.StackMakeArrayOp,
    tir.StructGetOp,
    tir.StructSetOp,
)
"""The host's ops that use a pointer in a way that no copy can stand in for."""

_HOST_STORAGE = (tir.StackAllocaOp, tir.StackMakeArrayOp, tir.StackMakeShapeOp, tir.StaticHandleOp)
"""The ops whose result points into memory that cannot move to the GPU."""


@dataclass(frozen=True)
class PlaceBuffers(Pass):
    """Allocates the buffers of launches on the GPU, and turns the host's accesses into copies."""

    name = "place-buffers"

    def run(self, module: ModuleOp) -> None:
        gpu, exposed = Residence(module), exposed_pointers(module)
        if mistakes := [diagnose(*mistake) for mistake in _mistakes(module, gpu)]:
            raise CompileError(*mistakes)
        names = {function.sym_name.data for function in gpu.users}
        public: dict[str, Attribute] = {}
        for function in (function for function in gpu.host if function in gpu.users):
            if is_public(function):
                arrays = any(x in gpu for x in function.args if is_buffer(x.type))
                public[function.sym_name.data] = BoolAttr.from_bool(arrays)
            _place(function, gpu, exposed, names)
        module.attributes[ON_GPU] = DictionaryAttr(public)


def _mistakes(module: ModuleOp, gpu: Residence) -> Iterator[tuple[Operation, str]]:
    """Yields each op of the host that needs its memory on the wrong side, with the reason."""
    defined, callers = functions(module), callers_of(module)
    for function in gpu.host:
        for op in outside_launches(function):
            arrays = [x for x in op.operands if x in gpu and gpu.is_in_an_array(x)]
            is_extern = isinstance(op, CallOp) and not defined[callee_of(op)].body.blocks
            if arrays and (is_extern or isinstance(op, _DEREFERENCING)):
                yield op, "it runs on the host, but is given a buffer that is on the GPU"
            elif isinstance(op, _HOST_STORAGE) and op.results[0] in gpu:
                yield op, "its memory is the host's, so a launch cannot use it; use memref.alloc"
            elif isinstance(op, memref.GetGlobalOp) and op.memref in gpu:
                yield op, "on a GPU a global cannot be passed on; get it where the launch is"
            elif arrays and isinstance(op, ReturnOp) and is_public(function):
                plain = all(is_buffer(x.type) and not is_strided(x.type) for x in arrays)
                if not plain or callers[function.sym_name.data]:
                    why = "has a layout, or if the function is also called by another"
                    yield op, f"a buffer cannot be returned from the GPU if it {why}"


def _place(function: FuncOp, gpu: Residence, exposed: set[Variable], users: set[str]) -> None:
    """Rewrites one function of the host. `users` names the functions that need the GPU."""
    ops = list(outside_launches(function))
    allocations = [op for op in ops if is_allocation(op) and op.memref in gpu]

    def needs_the_gpu(op: Operation) -> bool:
        calls = isinstance(op, CallOp) and callee_of(op) in users
        return calls or bool(thread_tag(op)) or any(x in gpu for x in op.operands)

    for op in ops:
        # Only the thread that made the call has its queue.
        if isinstance(op, tir.ForOp) and op.is_parallel and any(map(needs_the_gpu, op.walk())):
            del op.properties["kind"]
    for op in ops:
        if access := access_of(op) or atomic_of(op):
            if access.buffer in gpu:
                _access_a_copy(access)
        elif isinstance(op, ReturnOp) and is_public(function):
            with before(op):
                op.operands = [
                    _copy_to_host(x) if is_buffer(x.type) and x in gpu else x for x in op.operands
                ]
    for op in allocations:
        _allocate(op, op.memref in exposed)


def _allocate(op: Operation, is_exposed: bool) -> None:
    """Moves an allocation to the GPU. If its address is exposed, it lasts for the whole call."""
    buffer = op.results[0]
    properties = {"until_return": UnitAttr()} if is_exposed else {}
    with before(op):
        placed = build_op(tir.DeviceAllocOp, buffer.type, *exprs(op.operands), **properties)
    placed.value.name_hint = buffer.name_hint
    replace(op, [placed])


def _emit_copy(
    to: str, count: Index, host: SSAValue, device: SSAValue, position: Sequence[Index]
) -> None:
    operands = [*values_of([count]), host, device, *values_of(position)]
    emit(tir.DeviceCopyOp.create(operands=operands, properties={"to": StringAttr(to)}))


def _access_a_copy(access: Access) -> None:
    """Redirects a load, a store or an atomic to a copy of its elements on the host's stack."""
    op, buffer, position = access.op, access.buffer, exprs(access.indices)
    lanes = lanes_of(access.value.type) or 1
    with before(op):
        copy = scratch(element_type(buffer.type), [lanes], on_stack=True)
        if op.results:
            _emit_copy("host", lanes, copy, buffer, position)
        op.operands = [*op.operands[: access.buffer_position], copy, *values_of([0])]
    if not is_load(op):
        with after(op):
            _emit_copy("device", lanes, copy, buffer, position)


def _copy_to_host(buffer: SSAValue) -> SSAValue:
    """Returns a new buffer on the host that holds the elements of one on the GPU."""
    shape = extents(buffer)
    sizes = [n.value for n in shape if isinstance(n, Expr)]
    (copy,) = emit(memref.AllocOp(sizes, [], buffer.type))
    _emit_copy("host", math.prod(shape), copy, buffer, [0] * len(shape))
    return copy
