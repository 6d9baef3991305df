"""Puts the buffers that launches use in the GPU's memory, and lets the host reach them there.

    %b = alloc(%n)        =>   %b = decl_buffer(call_packed "allocate"(4, %n), %n)
    %x = load %b[%i]      =>   call_packed "read"(&copy, &%b[%i], 4);  %x = load copy[0]

Each access by the host waits for the GPU, so it is correct but slow.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import cast

from xdsl.context import Context
from xdsl.dialects import memref
from xdsl.dialects.builtin import BoolAttr, DictionaryAttr, ModuleOp, StringAttr
from xdsl.dialects.func import CallOp, FuncOp, ReturnOp
from xdsl.ir import Attribute, Operation, SSAValue
from xdsl.passes import ModulePass

from ...dialects import tir
from ...dialects.diagnostics import CompileError, diagnose, runtime_prefix
from ...dialects.expr import Expr, build_op, emit
from ...dialects.tir.calls import ExternCallOp, LLVMCallOp
from ...dialects.tir.launch import thread_tag
from ...dialects.tir.packed import PackedCallOp
from ...dialects.types import element_type, handle, is_buffer, is_strided, lanes_of, scalar_of
from ...support.recursion import raised_recursion_limit
from ..analysis.accesses import access_of
from ..analysis.flow import Variable
from ..analysis.lifetimes import exposed_pointers
from ..analysis.signatures import callee_of, callers_of, functions, is_public
from ..utils.buffers import address_as_number, extents, lent_address, shape_allocated_by
from ..utils.building import Index, after, before, exprs, owner_of, replace, scratch, values_of
from ..utils.marks import FREED_BY
from .residence import Residence
from .services import Service, ask
from .sides import outside_launches

ON_GPU = "tir.on_gpu"
"""On a module: each public function that needs the GPU, and whether its arrays are there."""

_NATIVE = (
    ExternCallOp,
    LLVMCallOp,
    PackedCallOp,
    tir.MaskedLoadOp,
    tir.MaskedStoreOp,
    tir.StackMakeArrayOp,
    tir.StructGetOp,
    tir.StructSetOp,
)

_HOST_STORAGE = (tir.StackAllocaOp, tir.StackMakeArrayOp, tir.StackMakeShapeOp, tir.StaticHandleOp)


@dataclass(frozen=True)
class PlaceBuffers(ModulePass):
    """Allocates the buffers of launches on the GPU, and turns the host's accesses into copies."""

    name = "place-buffers"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        with raised_recursion_limit():
            gpu, exposed = Residence(op), exposed_pointers(op)
            if mistakes := [diagnose(*mistake) for mistake in _mistakes(op, gpu)]:
                raise CompileError(*mistakes)
            names = {function.sym_name.data for function in gpu.users}
            public: dict[str, Attribute] = {}
            for function in (function for function in gpu.host if function in gpu.users):
                if is_public(function):
                    arrays = any(x in gpu for x in function.args if is_buffer(x.type))
                    public[function.sym_name.data] = BoolAttr.from_bool(arrays)
                _place(function, gpu, exposed, names)
        op.attributes[ON_GPU] = DictionaryAttr(public)


def functions_on_gpu(module: ModuleOp) -> dict[str, bool]:
    listed = cast(DictionaryAttr, module.attributes[ON_GPU])
    return {name: arrays == BoolAttr.from_bool(True) for name, arrays in listed.data.items()}


def _mistakes(module: ModuleOp, gpu: Residence) -> Iterator[tuple[Operation, str]]:
    defined, callers = functions(module), callers_of(module)
    for function in gpu.host:
        for op in outside_launches(function):
            arrays = [x for x in op.operands if x in gpu and gpu.is_in_an_array(x)]
            is_extern = isinstance(op, CallOp) and not defined[callee_of(op)].body.blocks
            if arrays and (is_extern or isinstance(op, _NATIVE)):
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
    ops = list(outside_launches(function))
    allocations = [x for x in ops if isinstance(x, memref.AllocOp | memref.AllocaOp)]
    allocations = [op for op in allocations if op.memref in gpu]

    def needs_the_gpu(op: Operation) -> bool:
        calls = isinstance(op, CallOp) and callee_of(op) in users
        return calls or bool(thread_tag(op)) or any(x in gpu for x in op.operands)

    for op in ops:
        # Only the thread that made the call has its stream.
        if isinstance(op, tir.ForOp) and op.is_parallel and any(map(needs_the_gpu, op.walk())):
            del op.properties["kind"]
    for op in ops:
        if access_of(op) or op.name == "memref.atomic_rmw":
            position = 0 if op.name.endswith("load") else 1
            if op.operands[position] in gpu:
                _access_a_copy(op, position)
        elif isinstance(op, ReturnOp) and is_public(function):
            with before(op):
                op.operands = [
                    _fetch(x) if is_buffer(x.type) and x in gpu else x for x in op.operands
                ]
    for op in allocations:
        _allocate(op, op.memref in exposed)


def _allocate(op: Operation, is_exposed: bool) -> None:
    """The buffer is freed when nothing can reach it, or when the call ends if it is exposed."""
    buffer = op.results[0]
    with before(op):
        size, shape = scalar_of(buffer.type).size, shape_allocated_by(op)
        (data,) = ask(Service.ALLOCATE, runtime_prefix(op), size, *shape, gives=handle)
        view = build_op(tir.DeclBufferOp, buffer.type, data, *exprs(op.operands))
    if not is_exposed:
        owner_of(view).attributes[FREED_BY] = StringAttr(Service.FREE.value)
    view.value.name_hint = buffer.name_hint
    replace(op, [view])


def _copy(service: Service, here: SSAValue, there: Expr, count: Index) -> None:
    addresses = map(address_as_number, (lent_address(here), there))
    ask(service, *addresses, count * scalar_of(here.type).size)


def _access_a_copy(op: Operation, position: int) -> None:
    """`position` is that of the buffer among the operands."""
    buffer, *indices = op.operands[position:]
    lanes = lanes_of((op.operands[0] if position else op.results[0]).type) or 1
    with before(op):
        copy = scratch(element_type(buffer.type), [lanes], on_stack=True)
        there = lent_address(buffer, exprs(indices))
        if op.results:
            _copy(Service.READ, copy, there, lanes)
        op.operands = [*op.operands[:position], copy, *values_of([0])]
    if position:
        with after(op):
            _copy(Service.WRITE, copy, there, lanes)


def _fetch(buffer: SSAValue) -> SSAValue:
    """A copy on the host."""
    shape = extents(buffer)
    sizes = [n.value for n in shape if isinstance(n, Expr)]
    (copy,) = emit(memref.AllocOp(sizes, [], buffer.type))
    _copy(Service.READ, copy, lent_address(buffer), math.prod(shape))
    return copy
