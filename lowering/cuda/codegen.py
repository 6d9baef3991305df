"""From a device module of the llvm and nvvm dialects to PTX, with errors at their ops."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from xdsl.dialects import llvm
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation

from ...dialects.diagnostics import CompileError, Diagnostic, position_of, runtime_prefix
from ...dialects.upstream import nvvm
from ...passes.gpu.sides import device_module
from ..llvm import library as support
from ..llvm.codegen import TARGET, error_at, is_portable, rejected
from ..llvm.cpu import LLVMGaveUp
from ..llvm.text import Line, to_llvm_lines, type_text
from . import libdevice
from .convert import FAILURES
from .gpu import find_gpu
from .program import DeviceCode, DeviceProgram, Failure, Kernel


def compile_device(module: ModuleOp) -> DeviceProgram:
    device: Any = device_module(module)
    if device is None or TARGET not in device.attributes:
        raise CompileError('there are no kernels to print; run tir-pipeline with target="cuda"')
    lines, gpu = to_llvm_lines(device), find_gpu(device.attributes[TARGET].data)
    code = DeviceCode("".join(f"{line}\n" for line, _ in lines), gpu, _libdevice_for(lines))
    calls = [op for _, op in lines if isinstance(op, llvm.CallIntrinsicOp)]
    try:
        ptx = code.generate("asm")
    except RuntimeError as error:
        raise rejected(lines, device, str(error)) from None
    except LLVMGaveUp as error:
        raise _gave_up(device, calls, str(error), gpu.name) from None
    # LLVM writes a call for an intrinsic that it has no instruction for.
    if missing := re.findall(r"^\.extern \.func.*", ptx, re.MULTILINE):
        raise _gave_up(device, calls, "".join(missing), gpu.name)
    kernels = {
        op.sym_name.data: _kernel(op, ptx) for op in device.ops if nvvm.KERNEL in op.attributes
    }
    failures = (Failure(kind.data, format.data) for kind, format in device.attributes[FAILURES])
    return DeviceProgram(code, ptx, kernels, tuple(failures))


def _callee(op: Operation) -> str:
    return op.callee.root_reference.data if isinstance(op, llvm.CallOp) and op.callee else ""


def _kernel(function: Any, ptx: str) -> Kernel:
    return Kernel(
        where=runtime_prefix(function),
        threads=function.attributes[nvvm.THREADS].get_values(),
        is_cooperative=f"{support.PREFIX}grid_barrier" in map(_callee, function.walk()),
        # LLVM proves many checks that we could not, so it is the PTX that knows.
        uses_record=f"[{function.sym_name.data}_param_0]" in ptx,
    )


def _libdevice_for(lines: Sequence[Line]) -> str | None:
    """Its path, if the kernels call it. They can call no other C function."""
    declared = {op.sym_name.data: op for _, op in lines if isinstance(op, llvm.FuncOp)}
    calls = [op for _, op in lines if _callee(op) and not declared[_callee(op)].body.blocks]
    if not (calls := [op for op in calls if not _callee(op).startswith(support.PREFIX)]):
        return None
    path = libdevice.find()
    mistakes = ((op, _why_not(declared[_callee(op)], path)) for op in calls)
    if errors := [Diagnostic(position_of(op), why) for op, why in mistakes if why]:
        raise CompileError(*dict.fromkeys(errors))
    return str(path)


def _why_not(callee: llvm.FuncOp, path: Path | None) -> str | None:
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


def _gave_up(
    device: ModuleOp, calls: Sequence[llvm.CallIntrinsicOp], printed: str, gpu: str
) -> CompileError:
    suspects = [op for op in calls if not is_portable(op) and op.intrin.data != "llvm.assume"]
    named = [op for op in calls if op.intrin.data in printed]
    foreign = [op for op in suspects if not op.intrin.data.startswith("llvm.nvvm.")]
    if culprits := named or foreign or suspects:
        return error_at(culprits[0], f"LLVM cannot compile it for {gpu}, with these types")
    why = f"LLVM cannot compile the kernels for {gpu}: {printed.splitlines()[0]}"
    return CompileError(Diagnostic(position_of(device.body.block.first_op), why))
