"""Kernel outlining: moves each launch to a function of the device module, which the host launches.

    for "blockIdx.x" b in 0..n:       launch_kernel "f_kernel" n, 1, 1, 0, x, n
      ... x ...                  =>   module @tir.device:
                                        func @f_kernel(x, n): for "blockIdx.x" b in 0..n: ... x ...

The kernel keeps its loops, so it is still valid tir. The device module also gets a copy of each
function and global that kernels use, and a description of each kernel for the host.
"""

import re
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

from xdsl.dialects import memref
from xdsl.dialects.builtin import (
    DenseArrayBase,
    DictionaryAttr,
    ModuleOp,
    StringAttr,
    i32,
)
from xdsl.dialects.func import CallOp, FuncOp, ReturnOp
from xdsl.ir import Block, Operation, Region, SSAValue
from xdsl.rewriter import InsertPoint, Rewriter

from ...dialects import tir
from ...dialects.abi.kernel import KernelInfo
from ...dialects.builder import Index, exprs, values_of, when
from ...dialects.diagnostics import CompileError, runtime_prefix
from ...dialects.expr import Expr, const, emit, emit_assert, inserting, relocating
from ...dialects.tir.constant import constant_int
from ...dialects.tir.device import DEVICE_MODULE, KERNEL
from ...dialects.tir.launch import BLOCK_AXES, THREAD_AXES
from ...dialects.types import (
    is_buffer,
    is_vector,
)
from ..analysis.globals import global_name, globals_of
from ..analysis.nests import outermost_loops
from ..analysis.sides import callees, device_only_functions, launched_ops
from ..analysis.signatures import callee_of, functions
from ..utils import remarks
from ..utils.base_pass import Pass
from ..utils.building import before, place
from ..utils.copying import free_values
from ..utils.grids import ops_between_loops
from ..utils.launches import Launch, launches_in, scope_of
from ..utils.vectors import lane, with_lane
from . import limits
from .memory import is_shared_allocation, shared_bytes
from .residence import is_in_a_global, is_pointer
from .words import word_types

_DESCRIPTIONS = "tir.kernels"
"""The attribute of the device module that holds the `KernelInfo` of each kernel."""

_CHEAP = (tir.AddOp, tir.SubOp, tir.MulOp, tir.ShiftLeftOp, tir.BitwiseAndOp, tir.CastOp)
"""The int ops that a kernel computes again, in place of taking their results as arguments."""

_MAX_DEPTH = 4
"""The longest chain of such ops."""


@dataclass(frozen=True)
class OutlineLaunches(Pass):
    """Makes each launch a kernel, in a module of its own."""

    name = "outline-launches"

    device: str = "GPUs"
    """What messages call the device."""
    max_blocks: tuple[int, ...] = limits.MAX_BLOCKS
    """The greatest extents of a grid. The host checks those that are known only at run time."""
    shared_bytes: int = limits.SHARED_BYTES
    """The most shared memory that a block may have."""
    argument_words: int = limits.ARGUMENT_WORDS
    """The most 64-bit words that a launch may pass."""

    def __post_init__(self) -> None:
        limits.check_extents("max-blocks", self.max_blocks)

    def run(self, module: ModuleOp) -> None:
        defined, unneeded = functions(module), device_only_functions(module)
        ops: list[Operation] = [x.clone() for x in callees(launched_ops(module), defined)]
        for function in ops:
            function.properties["sym_visibility"] = StringAttr("private")
        taken, kernels = {*defined, *globals_of(module)}, list[FuncOp]()
        for name, function in defined.items():
            for launch in list(launches_in(function)):
                kernels.append(self._outline(launch, _kernel_name(name, taken)))
        ops += kernels
        ops += _declarations(module, [op for function in ops for op in function.walk()])
        for function in unneeded:
            for loop in outermost_loops(function):
                remarks.applied(loop, "run on the GPU", "kernels call its function", settles=True)
            Rewriter.erase_op(function)
        module.body.block.add_op(device := ModuleOp(ops, sym_name=DEVICE_MODULE))
        describe_kernels(device)

    def _outline(self, launch: Launch, name: str) -> FuncOp:
        """Replaces a launch by a `launch_kernel`, and returns the kernel."""
        root, kernel = launch.root, _Kernel(launch.root)
        shared = list(filter(is_shared_allocation, ops_between_loops(launch)))
        self._check_arguments(root, kernel.passed)
        self._check_shared_memory(shared)
        how = f"it is a kernel with {launch.threads} threads in each block"
        remarks.applied(root, "run on the GPU", how, settles=True)
        with before(root), ExitStack() as guards:
            for extent in _grid(launch):
                if isinstance(extent, Expr):  # An empty grid launches nothing.
                    guards.enter_context(when(extent > 0))
            self._require_sizes(launch, shared)
            operands = values_of([*_grid(launch), sum(map(shared_bytes, shared)), *kernel.passed])
            properties = {"kernel": StringAttr(name)}
            emit(tir.LaunchKernelOp.create(operands=operands, properties=properties))
        function = FuncOp(name, (kernel.block.arg_types, ()), Region(kernel.block))
        threads = [launch.extent(axis) for axis in THREAD_AXES]
        function.attributes[KERNEL] = DenseArrayBase.from_list(i32, threads)
        function.location = root.location
        Rewriter.erase_op(root)
        return function

    def _check_arguments(self, root: Operation, arguments: list[Expr]) -> None:
        words = sum(len(word_types(x.type)) for x in arguments)
        if words > self.argument_words:
            limit = f"a kernel can take {self.argument_words} values from the host"
            raise CompileError.at(root, f"{limit}, and this needs {words}")

    def _check_shared_memory(self, allocations: list[Operation]) -> None:
        """Refuses static sizes that add up to too much. The runtime checks the dynamic ones."""
        total = 0
        for op in (op for op in allocations if not op.operands):
            size = shared_bytes(op)
            assert isinstance(size, int)
            total += size
            if total > self.shared_bytes:
                limit = f"on {self.device} a block may have {self.shared_bytes} bytes"
                needed = f"this needs {total} or more"
                raise CompileError.at(op, f"{limit} of shared memory, and {needed}")

    def _require_sizes(self, launch: Launch, shared: list[Operation]) -> None:
        """Emits the host's checks of the grid's extents, and of those of the shared buffers."""
        for axis, limit in zip(BLOCK_AXES, self.max_blocks, strict=True):
            if (loop := launch.loop_of(axis)) is not None:
                message, extent = limits.EXTENT_TOO_LARGE.format(axis, limit, "{}"), Expr(loop.end)
                with relocating(loop.location):
                    emit_assert(extent <= limit, "ValueError", message, extent)
        message = "a buffer cannot have the negative extent {}"
        for op in shared:
            with relocating(op.location):
                for size in exprs(op.operands):
                    emit_assert(size >= 0, "ValueError", message, size)


def describe_kernels(device: ModuleOp) -> None:
    """Records on a device module the `KernelInfo` of each kernel, while that is still tir."""
    kernels = {name: f for name, f in functions(device).items() if KERNEL in f.attributes}
    descriptions = {name: _describe(kernel).to_attribute() for name, kernel in kernels.items()}
    device.attributes[_DESCRIPTIONS] = DictionaryAttr(descriptions)


def kernels_of(device: ModuleOp) -> dict[str, KernelInfo]:
    """Returns the description of each kernel of a device module, which may have been lowered."""
    try:
        descriptions: Any = device.attributes[_DESCRIPTIONS]
        return {name: KernelInfo.from_attribute(x) for name, x in descriptions.data.items()}
    except (AttributeError, KeyError, TypeError):
        raise CompileError.at(device, f"it lacks the {_DESCRIPTIONS} of outline-launches") from None


def _describe(kernel: FuncOp) -> KernelInfo:
    threads: Any = kernel.attributes[KERNEL]
    if not isinstance(threads, DenseArrayBase) or threads.elt_type != i32 or len(threads) != 3:
        raise CompileError.at(kernel, f"{KERNEL} must be three i32 extents, got {threads}")
    return KernelInfo(
        where=runtime_prefix(kernel),
        threads=tuple(map(int, threads.get_values())),
        words=tuple(word for type in kernel.function_type.inputs for word in word_types(type)),
        has_grid_barrier=any(scope_of(op) == "global" for op in kernel.walk()),
    )


def _kernel_name(function: str, taken: set[str]) -> str:
    """Returns a new name of letters, digits and underscores, which any device takes."""
    stem, number = re.sub(r"\W|^(?![a-z])", "k", function, flags=re.A | re.I), 0
    while (name := f"{stem}_kernel{number or ''}") in taken:
        number += 1
    taken.add(name)
    return name


def _declarations(module: ModuleOp, ops: list[Operation]) -> list[Operation]:
    """Returns copies of the globals and of the C functions that `ops` name."""
    defined, known = functions(module), globals_of(module)
    buffers = [known[global_name(op)].op for op in ops if isinstance(op, memref.GetGlobalOp)]
    called = (defined[callee_of(op)] for op in ops if isinstance(op, CallOp))
    return [
        op.clone() for op in dict.fromkeys([*buffers, *(f for f in called if f.is_declaration)])
    ]


class _Kernel:
    """The body of a kernel, and the values of the host that its parameters stand for."""

    def __init__(self, root: Operation):
        self.block, self.passed = Block(), list[Expr]()
        self._root, self._values = root, dict[SSAValue, SSAValue]()
        needed = free_values(root)
        with inserting(InsertPoint.at_end(self.block), root.location):
            # Buffers come first, so that their extents need not be passed twice.
            for value in sorted(needed, key=lambda x: not is_buffer(x.type)):
                self._provide(value, depth=0)
            place(root.clone(self._values))
            emit(ReturnOp())

    def _provide(self, value: SSAValue, depth: int) -> None:
        """Makes a value of the host available in the kernel. A vector is passed lane by lane."""
        if value in self._values:
            return
        if isinstance(op := value.owner, Operation) and self._is_rematerialised(op, depth):
            for operand in op.operands:
                self._provide(operand, depth + 1)
            place(op.clone(self._values))
        elif is_vector(value.type):
            vector = const(0, value.type)
            for i in range(vector.lanes or 1):
                with before(self._root):
                    x = lane(Expr(value), i)
                vector = with_lane(vector, i, self._parameter(x))
            self._values[value] = vector.value
        else:
            self._values[value] = self._parameter(Expr(value)).value

    def _is_rematerialised(self, op: Operation, depth: int) -> bool:
        """Returns whether the kernel computes `op` again. It then sees that 4 divides 4 · n."""
        result = op.results[0]
        if isinstance(op, tir.ConstantOp) or (is_pointer(result) and is_in_a_global(result)):
            return True
        if isinstance(op, memref.DimOp):
            return op.source in self._values and constant_int(op.index) is not None
        if not isinstance(op, _CHEAP) or depth >= _MAX_DEPTH:
            return False
        return not any(x.scalar.is_float for x in exprs([result, *op.operands]))

    def _parameter(self, x: Expr) -> Expr:
        self.passed.append(x)
        argument = self.block.insert_arg(x.type, len(self.block.args))
        argument.name_hint = x.value.name_hint
        return Expr(argument)


def _grid(launch: Launch) -> list[Index]:
    loops = map(launch.loop_of, BLOCK_AXES)
    return [1 if loop is None else Expr(loop.end) for loop in loops]
