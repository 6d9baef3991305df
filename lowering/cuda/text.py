"""Prints the nvvm dialect as LLVM IR, along with the llvm dialect."""

from typing import Any

from xdsl.dialects import llvm

from ...dialects.upstream import nvvm
from ..llvm.spelling import type_text
from ..llvm.text import FunctionPrinter


class KernelPrinter(FunctionPrinter):
    """The printer of a kernel, or of a function that kernels call."""

    DIALECTS = ("llvm", "nvvm")

    def calling_convention(self, function: llvm.FuncOp) -> list[str]:
        return ["ptx_kernel"] if nvvm.KERNEL in function.attributes else []

    def target_attributes(self, function: llvm.FuncOp) -> list[str]:
        threads: Any = function.attributes.get(nvvm.THREADS)
        if threads is None:
            return []
        return [f'"{nvvm.THREADS}"="{",".join(map(str, threads.get_values()))}"']

    def operation(self, op: Any) -> str:
        if isinstance(op, llvm.CallIntrinsicOp):
            return super().operation(op) + _call_attributes(op.intrin.data)
        if not isinstance(op, nvvm.NvvmOp):
            return super().operation(op)
        result = type_text(op.results[0].type) if op.results else "void"
        arguments = "i32 0" if isinstance(op, nvvm.Barrier0Op) else self.typed(*op.operands)
        return f"call {result} @{op.intrinsic}({arguments}){_call_attributes(op.intrinsic)}"


def _call_attributes(intrinsic: str) -> str:
    """Returns `convergent` for a matrix op, which needs a whole warp. LLVM does not declare it."""
    return " convergent" if intrinsic.startswith("llvm.nvvm.wmma.") else ""
