"""Finds the ops of a launch that run on the CPU, but that a GPU cannot run."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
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
from ...dialects.tir.threads import ShuffleOp
from ...dialects.types import element_type, is_buffer, is_value, shape_of, string
from ..analysis.globals import global_name, globals_of
from ..analysis.kinds import is_allocation
from ..analysis.lifetimes import alignment_of
from ..analysis.sides import callees, device_only_ops, launched_ops, outside_launches
from ..analysis.signatures import callee_of, functions
from ..analysis.views import DERIVED, root_of, users
from ..utils.launches import scope_of
from ..utils.tiles import MATRIX_OPS
from .limits import EXTENT_TOO_LARGE
from .memory import SHARED_ALIGNMENT, is_shared_allocation, static_bytes

_HOST_ONLY_OPS = (
    tir.ContextIdOp,
    tir.StackAllocaOp,
    tir.StackMakeArrayOp,
    tir.StackMakeShapeOp,
    tir.StaticHandleOp,
    tir.ThreadContextOp,
    tir.ThrowLastErrorOp,
)


_WARP_OPS = (ShuffleOp, tir.WarpActiveMaskOp, tir.ThreadAllreduceOp)


@dataclass(frozen=True)
class KernelLimits:
    """The limits of a device that a kernel's own ops can exceed."""

    max_extents: Mapping[str, int]
    """The greatest extent of each block axis and thread axis."""
    local_bytes: int
    lacks: tuple[str, ...]


def refusals(module: ModuleOp, limits: KernelLimits) -> Iterator[tuple[Operation, str]]:
    """Yields each op that a GPU cannot run, with the reason."""
    defined, launched = functions(module), launched_ops(module)
    called = callees(launched, defined)
    inside = [op for function in called for op in function.body.walk()]
    for op in dict.fromkeys([*launched, *inside]):
        if reason := _refusal_of(op, limits):
            yield op, reason
    for op in filter(thread_tag, inside):
        yield op, "a kernel cannot call a function that launches another"
    yield from _recursive_calls(called)
    yield from _globals_on_both_sides(module, [*launched, *inside])


def _features_used_by(op: Operation) -> Iterator[str]:
    """Yields what a device must have in order to run `op`, by the names of `lacks`."""
    if isinstance(op, _WARP_OPS) or scope_of(op) == "warp":
        yield "warps"
    if isinstance(op, (*MATRIX_OPS, tir.AllocFragmentOp)):
        yield "matrices"
    if scope_of(op) == "global":
        yield "grid-barrier"
    for type in (*op.operand_types, *op.result_types):
        if is_value(type) or is_buffer(type):
            yield str(element_type(type))


def _refusal_of(op: Operation, limits: KernelLimits) -> str | None:
    if limits.lacks and (lacking := [x for x in _features_used_by(op) if x in limits.lacks]):
        return f"it needs {lacking[0]}, which this device lacks"
    if isinstance(op, PackedCallOp | LoweredCallOp):
        return "a kernel on a GPU cannot make a packed call, and so cannot trace or print"
    if isinstance(op, _HOST_ONLY_OPS):
        return "it has no meaning on a GPU"
    if string in op.operand_types:
        return "a kernel on a GPU cannot use a string, and so cannot print"
    if (tag := thread_tag(op)) is not None:
        extent, limit = constant_int(op.operands[1]) or 0, limits.max_extents[tag]
        return EXTENT_TOO_LARGE.format(tag, limit, extent) if extent > limit else None
    if is_allocation(op):
        return _refusal_of_allocation(op, limits.local_bytes)
    if isinstance(op, TileTransferOp):
        source = root_of(op.handle).owner
        if is_allocation(source) and _is_local_allocation(source):
            return "on a GPU a tile must lie in shared or global memory, not in a thread's own"
    return None


def _is_local_allocation(op: Operation) -> bool:
    return any(launch_around(op)) and not is_shared_allocation(op)


def _refusal_of_allocation(op: Operation, local_bytes: int) -> str | None:
    buffer = op.results[0]
    if alignment_of(op) > SHARED_ALIGNMENT:
        return f"a kernel on a GPU can align a buffer to at most {SHARED_ALIGNMENT} bytes"
    if is_shared_allocation(op):
        return None
    if None in shape_of(buffer.type) or static_bytes(buffer.type) > local_bytes:
        return f"on a GPU a thread's buffer needs a constant size of at most {local_bytes} bytes"
    if any(user.has_trait(IsTerminator) for user in users(buffer)):
        return "on a GPU a thread's buffer cannot leave the block that allocates it"
    return None


def _recursive_calls(called: list[FuncOp]) -> Iterator[tuple[Operation, str]]:
    """Yields a recursive call. A kernel that overran its small stack would break the GPU."""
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
    """Yields the host's uses of a mutable global that kernels use, since each has its own copy."""
    sources = (root_of(x).owner for op in on_device for x in op.operands)
    names = {global_name(op) for op in sources if isinstance(op, memref.GetGlobalOp)}
    known, device_ops = globals_of(module), device_only_ops(module)
    for op in outside_launches(module):
        name = global_name(op) if isinstance(op, memref.GetGlobalOp) else None
        if name in names and not known[name].is_constant:
            for user in (x for x in users(op.results[0]) if not isinstance(x, DERIVED)):
                if user not in device_ops:
                    yield user, f"@{name} is on the GPU, so the host can use it only if constant"
