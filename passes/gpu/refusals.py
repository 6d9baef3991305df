"""What is valid in a launch, and runs on the CPU, but has no meaning on a GPU."""

from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter

from xdsl.dialects import memref
from xdsl.dialects.builtin import ModuleOp
from xdsl.dialects.func import CallOp, FuncOp
from xdsl.ir import Operation
from xdsl.traits import IsTerminator

from ...dialects import tir
from ...dialects.tir.constant import constant_int
from ...dialects.tir.launch import launch_around, thread_tag
from ...dialects.tir.matrix import TileTransferOp
from ...dialects.tir.packed import LoweredCallOp, PackedCallOp
from ...dialects.types import shape_of, string
from ..analysis.globals import global_name, globals_of
from ..analysis.lifetimes import alignment_of
from ..analysis.signatures import callee_of, functions
from ..analysis.views import DERIVED, users
from ..utils.buffers import source_of
from .memory import LOCAL_BYTES, SHARED_ALIGNMENT, is_of_the_block, static_bytes
from .sides import callees, device_only_ops, launched_ops, outside_launches

MAX_EXTENTS = {
    "blockIdx.x": 2**31 - 1,
    "blockIdx.y": 65535,
    "blockIdx.z": 65535,
    "threadIdx.z": 64,
}

TOO_LONG = "on a GPU the extent of {} may be at most {}, got {}"

_OF_THE_HOST = (
    tir.ContextIdOp,
    tir.StackAllocaOp,
    tir.StackMakeArrayOp,
    tir.StackMakeShapeOp,
    tir.StaticHandleOp,
    tir.ThreadContextOp,
    tir.ThrowLastErrorOp,
)


def refusals(module: ModuleOp) -> Iterator[tuple[Operation, str]]:
    defined, launched = functions(module), launched_ops(module)
    called = callees(launched, defined)
    inside = [op for function in called for op in function.body.walk()]
    for op in dict.fromkeys([*launched, *inside]):
        if why := _why_not(op):
            yield op, why
    for op in filter(thread_tag, inside):
        yield op, "a kernel cannot call a function that launches another"
    yield from _recursion(called)
    yield from _globals_on_both_sides(module, [*launched, *inside])


def _why_not(op: Operation) -> str | None:
    if isinstance(op, PackedCallOp | LoweredCallOp):
        return "a kernel on a GPU cannot make a packed call, and so cannot trace or print"
    if isinstance(op, _OF_THE_HOST):
        return "it has no meaning on a GPU"
    if string in op.operand_types:
        return "a kernel on a GPU cannot use a string, and so cannot print"
    if (tag := thread_tag(op)) in MAX_EXTENTS:
        extent, limit = constant_int(op.operands[1]) or 0, MAX_EXTENTS[tag]
        return TOO_LONG.format(tag, limit, extent) if extent > limit else None
    if isinstance(op, memref.AllocOp | memref.AllocaOp):
        return _why_not_allocated(op)
    if isinstance(op, TileTransferOp):
        source = source_of(op.handle).owner
        if isinstance(source, memref.AllocOp | memref.AllocaOp) and _is_of_a_thread(source):
            return "on a GPU a tile must lie in shared or global memory, not in a thread's own"
    return None


def _is_of_a_thread(op: Operation) -> bool:
    return any(launch_around(op)) and not is_of_the_block(op)


def _why_not_allocated(op: Operation) -> str | None:
    buffer = op.results[0]
    if alignment_of(op) > SHARED_ALIGNMENT:
        return f"a kernel on a GPU can align a buffer to at most {SHARED_ALIGNMENT} bytes"
    if is_of_the_block(op):
        return None
    if None in shape_of(buffer.type) or static_bytes(buffer.type) > LOCAL_BYTES:
        return f"on a GPU a thread's buffer needs a constant size of at most {LOCAL_BYTES} bytes"
    if any(user.has_trait(IsTerminator) for user in users(buffer)):
        return "on a GPU a thread's buffer cannot leave the block that allocates it"
    return None


def _recursion(called: list[FuncOp]) -> Iterator[tuple[Operation, str]]:
    """A thread's stack is small, and a kernel that overruns it ends every later one too."""
    calls = {
        function.sym_name.data: {callee_of(x): x for x in function.walk() if isinstance(x, CallOp)}
        for function in called
    }
    try:
        TopologicalSorter(calls).prepare()
    except CycleError as error:
        callee, caller, *_ = error.args[1]
        yield calls[caller][callee], "a kernel on a GPU cannot call a function recursively"


def _globals_on_both_sides(
    module: ModuleOp, on_device: list[Operation]
) -> Iterator[tuple[Operation, str]]:
    """Each side has its own copy of a global, so one that changes can serve only one of them."""
    sources = (source_of(x).owner for op in on_device for x in op.operands)
    names = {global_name(op) for op in sources if isinstance(op, memref.GetGlobalOp)}
    known, device_ops = globals_of(module), device_only_ops(module)
    for op in outside_launches(module):
        name = global_name(op) if isinstance(op, memref.GetGlobalOp) else None
        if name in names and not known[name].is_constant:
            for user in (x for x in users(op.results[0]) if not isinstance(x, DERIVED)):
                if user not in device_ops:
                    yield user, f"@{name} is on the GPU, so the host can use it only if constant"
