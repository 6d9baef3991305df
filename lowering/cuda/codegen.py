"""From a device module of the llvm and nvvm dialects to PTX, with errors at their ops."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from xdsl.dialects import llvm
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation

from ...dialects.abi.kernel import KernelInfo
from ...dialects.diagnostics import CompileError, Diagnostic, position_of
from ..device_program import Failure
from ..llvm import library
from ..llvm.codegen import error_at, is_portable, locate_llvm_error
from ..llvm.cpu import LLVMGaveUp
from ..llvm.debug_info import llvm_text
from ..llvm.spelling import type_text
from ..llvm.text import Line, to_llvm_lines
from . import libdevice
from .architectures import Architecture
from .convert import FAILURES
from .program import DeviceCode, PtxProgram
from .text import KernelPrinter


def compile_kernels(
    device: ModuleOp, kernels: dict[str, KernelInfo], architecture: Architecture
) -> PtxProgram:
    """Returns the PTX of a module that `convert-tir-to-nvvm` has converted."""
    lines = to_llvm_lines(device, KernelPrinter)
    libdevice_path = _libdevice_for(lines)
    calls = [op for _, op in lines if isinstance(op, llvm.CallIntrinsicOp)]
    try:
        code = DeviceCode(llvm_text(lines, device, for_device=True), architecture, libdevice_path)
        ptx = code.generate("asm")
    except RuntimeError as error:
        raise locate_llvm_error(lines, device, str(error)) from None
    except LLVMGaveUp as error:
        raise _blame_intrinsic(device, calls, str(error), architecture.name) from None
    # LLVM writes a call for an intrinsic that it has no instruction for.
    if missing := re.findall(r"^\.extern \.func.*", ptx, re.MULTILINE):
        raise _blame_intrinsic(device, calls, "".join(missing), architecture.name)
    recorded: Any = device.attributes[FAILURES]
    failures = tuple(Failure(kind.data, format.data) for kind, format in recorded)
    # LLVM proves many checks that we could not, so only the PTX shows which kernels can still fail.
    using_record = frozenset(name for name in kernels if f"[{name}_param_0]" in ptx)
    return PtxProgram(kernels, code, ptx, failures, using_record)


def _callee(op: Operation) -> str:
    return op.callee.root_reference.data if isinstance(op, llvm.CallOp) and op.callee else ""


def _libdevice_for(lines: Sequence[Line]) -> str | None:
    """Returns the path of libdevice if the kernels call it. Any other C call is an error."""
    declared = {op.sym_name.data: op for _, op in lines if isinstance(op, llvm.FuncOp)}
    calls = [op for _, op in lines if _callee(op) and not declared[_callee(op)].body.blocks]
    if not (calls := [op for op in calls if not _callee(op).startswith(library.PREFIX)]):
        return None
    path = libdevice.find()
    mistakes = ((op, _why_not_callable(declared[_callee(op)], path)) for op in calls)
    if errors := [Diagnostic(position_of(op), why) for op, why in mistakes if why]:
        raise CompileError(*dict.fromkeys(errors))
    return str(path)


def _why_not_callable(callee: llvm.FuncOp, path: Path | None) -> str | None:
    name, signature = callee.sym_name.data, callee.function_type
    if not name.startswith(libdevice.PREFIX):
        return f"a kernel on a GPU cannot call the C function {name}; it has only libdevice's"
    if path is None:
        return f'{name} is in {libdevice.PACKAGE}; install that, or our extra "cuda"'
    wanted = libdevice.signatures(path).get(name)
    given = f"{type_text(signature.output)} ({', '.join(map(type_text, signature.inputs))})"
    if wanted is None:
        return f"libdevice has no function {name}"
    return None if wanted == given else f"{name} is {wanted} in libdevice, got {given}"


def _blame_intrinsic(
    device: ModuleOp, calls: Sequence[llvm.CallIntrinsicOp], printed: str, gpu: str
) -> CompileError:
    """Returns an error at the call that most likely made LLVM give up and print `printed`."""
    suspects = [op for op in calls if not is_portable(op) and op.intrin.data != "llvm.assume"]
    named = [op for op in calls if op.intrin.data in printed]
    foreign = [op for op in suspects if not op.intrin.data.startswith("llvm.nvvm.")]
    if culprits := named or foreign or suspects:
        return error_at(culprits[0], f"LLVM cannot compile it for {gpu}, with these types")
    why = f"LLVM cannot compile the kernels for {gpu}: {printed.splitlines()[0]}"
    return CompileError(Diagnostic(position_of(device.body.block.first_op), why))
