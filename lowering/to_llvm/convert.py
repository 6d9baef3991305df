"""Converts a module of tir, func, scf, memref and vector ops to the llvm dialect.

    %s = tir.shift_left %a, %n : i32   =>   select(n <u 32, shl(a, n), 0)

It writes a new function for each old one, in one walk. Ordinary MLIR is brought to the core first.
Intrinsics must already have been lowered. Nothing here checks bounds or makes loops fast.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass
from xdsl.traits import IsTerminator

from ...dialects.diagnostics import CompileError, diagnose
from ...passes.analysis.globals import globals_of
from ...passes.analysis.lifetimes import escaping_pointers
from ...passes.analysis.ownership import plan_ownership
from ...passes.analysis.signatures import functions
from ...passes.gpu.sides import device_module
from ...passes.prepare.normalize import Normalize
from ...passes.prepare.raise_to_tir import RaiseToTir
from ...passes.prepare.runnable import CheckRunnable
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
from .context import ON_CPU, Conversion, ModuleContext, is_convertible, why_unconverted
from .convention import Convention
from .legalize import legalize
from .plain import Plain
from .symbols import Symbols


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
                for step in (Normalize(), RaiseToTir(), CheckRunnable()):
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
    conversions: Mapping[str, Conversion] = ON_CPU,
) -> None:
    """Replaces all that a legalized module holds."""
    ops = (op for function in module.ops for region in function.regions for op in region.walk())
    if left := [
        x for x in ops if not (is_convertible(x, conversions) or x.has_trait(IsTerminator))
    ]:
        # A function may have been copied, and each mistake is reported once.
        raise CompileError(*dict.fromkeys(diagnose(op, why_unconverted(op)) for op in left))
    defined, escaping = functions(module), escaping_pointers(module)
    symbols = Symbols(convention.reserved_names(defined))
    ownership = plan_ownership(module, convention.freed_allocations(module))
    metering = convention.metering(module)
    context = ModuleContext(
        symbols, defined, convention, conversions, escaping, ownership, metering, features
    )
    for buffer in globals_of(module).values():
        context.globals[buffer.name] = symbols.buffer(buffer)
    for function in defined.values():
        if function.body.blocks:
            convention.define(context, function)
    for old in list(module.ops):
        module.body.block.erase_op(old)
    module.body.block.add_ops(symbols.ops)
