"""Converts the device module to the llvm and nvvm dialects.

    tir.for "threadIdx.x" %t = ...   =>   %t = nvvm.read.ptx.sreg.tid.x

It lowers the kernels' intrinsics first, by the rules for `cuda`. Host code is left alone.
"""

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ArrayAttr, ModuleOp, StringAttr
from xdsl.dialects.func import CallOp
from xdsl.passes import ModulePass

from ...dialects.diagnostics import CompileError
from ...dialects.expr import call_llvm_intrin, call_pure_extern
from ...dialects.upstream import nvvm
from ...passes.analysis.externs import C_MATH, extern_name
from ...passes.analysis.signatures import callee_of, functions
from ...passes.gpu.memory import is_of_the_block, shared_bytes
from ...passes.gpu.sides import device_module
from ...passes.rules.lower_intrin import LowerIntrin
from ...passes.utils.building import before, exprs, replace
from ...support.recursion import raised_recursion_limit
from ..llvm.codegen import TARGET
from ..to_llvm.convert import convert_functions
from ..to_llvm.legalize import legalize
from . import libdevice

# Importing each of these registers its conversions.
from . import matrices as matrices
from . import shifts as shifts
from . import threads as threads
from .atomics import prepare_atomics
from .convention import OnDevice
from .gpu import Gpu, find_gpu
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
        gpu = find_gpu(self.target)
        if (device := device_module(op)) is None:
            raise CompileError.at(op, "there are no kernels to convert; run outline-launches first")
        with raised_recursion_limit():
            _require_room(device, gpu)
            LowerIntrin(self.target, self.fuse_fma).apply(ctx, device)
            _call_libdevice(device)
            prepare_atomics(device)
            legalize(device)
            convert_functions(device, convention := OnDevice(), conversions=KERNEL_CONVERSIONS)
        failures = (map(StringAttr, (x.kind, x.format)) for x in convention.failures)
        device.attributes[FAILURES] = ArrayAttr(map(ArrayAttr, failures))
        device.attributes[TARGET] = StringAttr(self.target)


def _require_room(device: ModuleOp, gpu: Gpu) -> None:
    for kernel in (x for x in device.ops if nvvm.KERNEL in x.attributes):
        total = 0
        for op in (op for op in kernel.walk() if is_of_the_block(op) and not op.operands):
            size = shared_bytes(op)
            assert isinstance(size, int)
            if (total := total + size) > gpu.shared_bytes:
                limit = f"a block may have {gpu.shared_bytes} bytes of shared memory"
                raise CompileError.at(op, f"on {gpu.name} {limit}, and this needs {total} or more")


def _call_libdevice(device: ModuleOp) -> None:
    """In place of C's math library. libdevice's own square root is only approximate."""
    defined = functions(device)
    for op in list(device.walk()):
        called = defined[callee_of(op)] if isinstance(op, CallOp) else op
        name = extern_name(called) if op.parent_op() is not device else None
        if name is None or (name := name.removeprefix(libdevice.PREFIX)) not in C_MATH:
            continue
        if not op.results or len({*op.operand_types, *op.result_types}) > 1:
            continue  # It is reported once the types are LLVM's.
        type, operands = op.results[0].type, exprs(op.operands)
        with before(op):
            if name in ("sqrt", "sqrtf"):
                replace(op, [call_llvm_intrin(type, "llvm.sqrt", *operands)])
            else:
                replace(op, [call_pure_extern(type, libdevice.PREFIX + name, *operands)])
