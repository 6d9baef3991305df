"""Converts the device module to the llvm and nvvm dialects.

    tir.for "threadIdx.x" %t = ...   =>   %t = nvvm.read.ptx.sreg.tid.x

It lowers the kernels' intrinsics first, by the rules for `cuda`. Host code is left alone.
"""

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ArrayAttr, ModuleOp, StringAttr
from xdsl.dialects.func import CallOp
from xdsl.passes import ModulePass

from ...dialects.builder import exprs
from ...dialects.diagnostics import CompileError
from ...dialects.expr import call_llvm_intrin, call_pure_extern
from ...dialects.tir.device import KERNEL, device_module
from ...dialects.upstream import nvvm
from ...passes.analysis.externs import C_MATH_SIGNATURES, extern_name
from ...passes.analysis.signatures import callee_of, functions
from ...passes.gpu.outlining import describe_kernels
from ...passes.rules.lower_intrin import LowerIntrin
from ...passes.utils.building import before, replace
from ...passes.utils.marks import TARGET
from ...support.recursion import raised_recursion_limit
from ..to_llvm.convert import convert_functions
from ..to_llvm.legalize import legalize
from . import libdevice

# Importing each of these registers its conversions.
from . import matrices as matrices
from . import shifts as shifts
from . import threads as threads
from .architectures import find_architecture
from .atomics import prepare_atomics
from .convention import OnDevice
from .table import KERNEL_CONVERSIONS

FAILURES = "tir.failures"
"""On the device module: the kind and the format of each error that its kernels may raise."""


@dataclass(frozen=True)
class ConvertTirToNVVM(ModulePass):
    """Converts the kernels that `outline-launches` made to the llvm and nvvm dialects."""

    name = "convert-tir-to-nvvm"

    target: str = "cuda"
    fuse_fma: bool = True

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        find_architecture(self.target)
        if (device := device_module(op)) is None:
            raise CompileError.at(op, "there are no kernels to convert; run outline-launches first")
        with raised_recursion_limit():
            _adopt_nvvm_kernels(device)
            LowerIntrin(self.target, self.fuse_fma).apply(ctx, device)
            _call_libdevice(device)
            prepare_atomics(device)
            legalize(device)
            convert_functions(device, convention := OnDevice(), conversions=KERNEL_CONVERSIONS)
        failures = (map(StringAttr, (x.kind, x.format)) for x in convention.failures)
        device.attributes[FAILURES] = ArrayAttr(map(ArrayAttr, failures))
        device.attributes[TARGET] = StringAttr(self.target)


def _adopt_nvvm_kernels(device: ModuleOp) -> None:
    """Takes a function with nvvm's attributes for a kernel, as text of format 1 marks them."""
    for function in functions(device).values():
        if nvvm.KERNEL in function.attributes and nvvm.THREADS in function.attributes:
            function.attributes[KERNEL] = function.attributes[nvvm.THREADS]
    if functions(device):
        describe_kernels(device)


def _call_libdevice(device: ModuleOp) -> None:
    """Redirects calls of C's math library to libdevice, whose square root is too inexact."""
    defined = functions(device)
    for op in list(device.walk()):
        called = defined[callee_of(op)] if isinstance(op, CallOp) else op
        name = extern_name(called) if op.parent_op() is not device else None
        if name is None or (name := name.removeprefix(libdevice.PREFIX)) not in C_MATH_SIGNATURES:
            continue
        if not op.results or len({*op.operand_types, *op.result_types}) > 1:
            continue  # It is reported once the types are LLVM's.
        type, operands = op.results[0].type, exprs(op.operands)
        with before(op):
            if name in ("sqrt", "sqrtf"):
                replace(op, [call_llvm_intrin(type, "llvm.sqrt", *operands)])
            else:
                replace(op, [call_pure_extern(type, libdevice.PREFIX + name, *operands)])
