"""Moves each launch to a kernel in the device module, and has the host launch it.

    for "blockIdx.x" b in 0..n:       call_packed "launch"("f_0", n, 1, 1, 0, n, &x, len(x))
      ... x ...                  =>   module @tir.device:
                                        func @f_0(n, x): for "blockIdx.x" b in 0..n: ... x ...

The kernel keeps its loops, so it is still valid tir. The host passes a 64-bit word for each value
that the kernel's parameters become in LLVM.
"""

import re
from contextlib import ExitStack
from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects import memref
from xdsl.dialects.builtin import DenseArrayBase, ModuleOp, StringAttr, UnitAttr, i32
from xdsl.dialects.func import CallOp, FuncOp, ReturnOp
from xdsl.ir import Block, Operation, Region, SSAValue
from xdsl.passes import ModulePass
from xdsl.rewriter import InsertPoint, Rewriter

from ...dialects import tir
from ...dialects.diagnostics import CompileError
from ...dialects.expr import Expr, const, emit, inserting, relocating, require
from ...dialects.tir.constant import constant_int
from ...dialects.tir.launch import BLOCK_AXES, THREAD_AXES
from ...dialects.types import (
    handle,
    index,
    is_buffer,
    is_strided,
    is_vector,
    shape_of,
)
from ...dialects.upstream import nvvm
from ...support.recursion import raised_recursion_limit
from ..analysis.globals import global_name, globals_of
from ..analysis.signatures import callee_of, functions
from ..utils.buffers import address_as_number, layout, lent_address
from ..utils.building import Index, before, emit_extent, exprs, place, when
from ..utils.copying import free_values
from ..utils.grids import between
from ..utils.launches import Launch, bits_of, launches_in
from ..utils.vectors import lane, with_lane
from .memory import is_of_the_block, shared_bytes
from .refusals import MAX_EXTENTS, TOO_LONG
from .residence import is_in_a_global, is_pointer
from .services import Service, ask
from .sides import DEVICE, callees, device_only_functions, launched_ops

MAX_WORDS = 511
"""A kernel's parameters may take 4 KiB, and one word is the runtime's own."""

_CHEAP = (tir.AddOp, tir.SubOp, tir.MulOp, tir.ShiftLeftOp, tir.BitwiseAndOp, tir.CastOp)
_MAX_DEPTH = 4


@dataclass(frozen=True)
class OutlineLaunches(ModulePass):
    """Makes each launch a kernel, in a module of its own."""

    name = "outline-launches"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        with raised_recursion_limit():
            defined, unneeded = functions(op), device_only_functions(op)
            ops: list[Operation] = [x.clone() for x in callees(launched_ops(op), defined)]
            for function in ops:
                function.properties["sym_visibility"] = StringAttr("private")
            taken = {*defined, *globals_of(op)}
            for name, function in defined.items():
                for launch in list(launches_in(function)):
                    ops.append(_outline(launch, _kernel_name(name, taken)))
            ops += _declarations(op, [inner for function in ops for inner in function.walk()])
            for function in unneeded:
                Rewriter.erase_op(function)
            op.body.block.add_op(ModuleOp(ops, sym_name=DEVICE))


def _kernel_name(function: str, taken: set[str]) -> str:
    """PTX takes only letters, digits and underscores."""
    stem, number = re.sub(r"\W|^(?![a-z])", "k", function, flags=re.A | re.I), 0
    while (name := f"{stem}_kernel{number or ''}") in taken:
        number += 1
    taken.add(name)
    return name


def _declarations(module: ModuleOp, ops: list[Operation]) -> list[Operation]:
    """Copies of the globals and of the C functions that `ops` name."""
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
            for value in sorted(needed, key=lambda x: not is_buffer(x.type)):
                self._provide(value, depth=0)
            place(root.clone(self._values))
            emit(ReturnOp())

    def _provide(self, value: SSAValue, depth: int) -> None:
        if value in self._values:
            return
        if isinstance(op := value.owner, Operation) and self._repeats(op, depth):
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

    def _repeats(self, op: Operation, depth: int) -> bool:
        """Whether the kernel runs `op` again. LLVM then sees that 4 · n is a multiple of 4."""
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


def _words(x: Expr) -> list[Expr]:
    """As `lowering/to_llvm/types.py` flattens it."""
    if not is_buffer(x.type):
        return [address_as_number(x) if x.type == handle else bits_of(x).cast(index)]
    sizes = [emit_extent(x.value, axis) for axis, n in enumerate(shape_of(x.type)) if n is None]
    if is_strided(x.type):
        offset, strides = layout(x.value)
        sizes += [offset, *strides]
    return [address_as_number(lent_address(x.value)), *sizes]


def _grid(launch: Launch) -> list[Index]:
    loops = map(launch.loop_of, BLOCK_AXES)
    return [1 if loop is None else Expr(loop.end) for loop in loops]


def _outline(launch: Launch, name: str) -> FuncOp:
    root, kernel = launch.root, _Kernel(launch.root)
    shared = list(filter(is_of_the_block, between(launch)))
    with before(root), ExitStack() as guards:
        for extent in (n for n in _grid(launch) if isinstance(n, Expr)):
            guards.enter_context(when(extent > 0))
        _require_sizes(launch, shared)
        words = [word for x in kernel.passed for word in _words(x)]
        ask(Service.LAUNCH, name, *_grid(launch), sum(map(shared_bytes, shared)), *words)
    if len(words) > MAX_WORDS:
        message = f"a kernel can take {MAX_WORDS} values from the host, and this needs {len(words)}"
        raise CompileError.at(root, message)
    function = FuncOp(name, (kernel.block.arg_types, ()), Region(kernel.block))
    threads = DenseArrayBase.from_list(i32, list(map(launch.extent, THREAD_AXES)))
    function.attributes |= {nvvm.KERNEL: UnitAttr(), nvvm.THREADS: threads}
    function.location = root.location
    Rewriter.erase_op(root)
    return function


def _require_sizes(launch: Launch, shared: list[Operation]) -> None:
    for axis in BLOCK_AXES:
        if (loop := launch.loop_of(axis)) is not None:
            message, extent = TOO_LONG.format(axis, MAX_EXTENTS[axis], "{}"), Expr(loop.end)
            with relocating(loop.location):
                require(extent <= MAX_EXTENTS[axis], "ValueError", message, extent)
    for op in shared:
        with relocating(op.location):
            for size in exprs(op.operands):
                require(
                    size >= 0, "ValueError", "a buffer cannot have the negative extent {}", size
                )
