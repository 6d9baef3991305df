"""Converts a module of tir, func, scf, memref and vector ops to the llvm dialect.

    %s = tir.shift_left %a, %n : i32   =>   select(n <u 32, shl(a, n), 0)

It writes a new function for each old one, in one walk. Ordinary MLIR is brought to the core first.
Intrinsics must already have been lowered. Nothing here checks bounds or makes loops fast.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation
from xdsl.passes import ModulePass
from xdsl.traits import IsTerminator

from ...dialects import tir
from ...dialects.diagnostics import CompileError, diagnose
from ...dialects.tir.base import TirOp
from ...dialects.tir.calls import UserCallOp
from ...dialects.tir.device import device_module
from ...dialects.tir.launch import InsideLaunch, thread_tag
from ...dialects.tir.packed import PackedCallOp
from ...dialects.upstream.shortcuts import walk
from ...passes.analysis.globals import globals_of
from ...passes.analysis.kinds import is_allocation
from ...passes.analysis.lifetimes import escaping_pointers
from ...passes.analysis.ownership import plan_ownership
from ...passes.analysis.signatures import functions
from ...passes.prepare.stage import preparation
from ...passes.rules.registry import has_users_rules
from ...passes.utils.marks import ENTRY
from ...support.recursion import raised_recursion_limit
from ..llvm.cpu import find_cpu

# Importing each of these registers its conversions.
from . import assertions as assertions
from . import atomics as atomics
from . import calls as calls
from . import control as control
from . import lanes as lanes
from . import memory as memory
from . import packed as packed
from . import parallel as parallel
from . import values as values
from .checked import Checked
from .context import Convention, Conversion, HostConvention, ModuleContext
from .legalize import legalize
from .plain import Plain
from .symbols import Symbols
from .table import CONVERSIONS
from .wrapping_indices import wrapping_index_ops


@dataclass(frozen=True)
class ConvertTirToLLVM(ModulePass):
    """Converts every function to the llvm dialect."""

    name = "convert-tir-to-llvm"

    target: str = ""
    """A CPU whose own instructions may be used. With none, the result suits any."""

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        if (device := device_module(op)) is not None:
            device.detach()
        with raised_recursion_limit():
            # In the pipeline these have run, and since then only a user's rule can have gone wrong.
            if not _has_entry_points(op) or has_users_rules():
                for step in preparation():
                    step.apply(ctx, op)
            legalize(op)
            features = find_cpu(self.target).features if self.target else frozenset()
            convert_functions(op, Checked(op) if _has_entry_points(op) else Plain(), features)
        if device is not None:
            op.body.block.add_op(device)


def _has_entry_points(module: ModuleOp) -> bool:
    return any(ENTRY in op.attributes for op in module.ops)


def convert_functions(
    module: ModuleOp,
    convention: Convention,
    features: frozenset[str] = frozenset(),
    conversions: Mapping[str, Conversion] = CONVERSIONS,
) -> None:
    """Replaces everything in a legalized module by ops of the llvm dialect."""
    _require_convertible(module, convention, conversions)
    defined = functions(module)
    escaping = escaping_pointers(module) if any(map(is_allocation, walk(module))) else set()
    symbols = Symbols(convention.reserved_names(defined))
    ownership = plan_ownership(module, convention.freed_allocations(module))
    metering = convention.metering(module)
    context = ModuleContext(
        symbols, defined, convention, conversions, escaping, ownership, metering, features
    )
    if isinstance(convention, HostConvention):  # LLVM vectorises no loop for a GPU.
        context.wrapping_index_ops = wrapping_index_ops(module)
    for buffer in globals_of(module).values():
        context.globals[buffer.name] = symbols.buffer(buffer)
    for function in defined.values():
        if function.body.blocks:
            convention.define(context, function)
    for old in list(module.ops):
        old.detach()  # Erasing it would unlink each of its values, for nothing.
    module.body.block.add_ops(symbols.ops)


def _require_convertible(
    module: ModuleOp, convention: Convention, conversions: Mapping[str, Conversion]
) -> None:
    def is_convertible(op: Operation) -> bool:
        if thread_tag(op) and not convention.converts_launches:
            return False
        return op.name in conversions or op.has_trait(IsTerminator)

    ops = (op for function in module.ops for op in walk(function) if op is not function)
    mistakes = [diagnose(op, _advice_for(op)) for op in ops if not is_convertible(op)]
    if mistakes:  # A function may have been copied, and each mistake is reported once.
        raise CompileError(*dict.fromkeys(mistakes))


def _advice_for(op: Operation) -> str:
    """Returns the message for an op that has no conversion, which names the missing pass."""
    if thread_tag(op) or op.has_trait(InsideLaunch):
        return "a kernel launch has no direct translation to LLVM; run tir-pipeline instead"
    if isinstance(op, UserCallOp):
        return (
            f"no rule has lowered {op.callee}; "
            "register one with register_intrin_rule, and run lower-intrin first"
        )
    if isinstance(op, PackedCallOp | tir.StackMakeShapeOp | tir.StackMakeArrayOp):
        return "this op has no direct translation to LLVM; run lower-tvm-builtin first"
    if isinstance(op, TirOp):
        return "this op has no direct translation to LLVM; run lower-intrin first"
    return "this op cannot be compiled"
