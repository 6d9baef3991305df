"""Writes a lowered module in one of the forms of `tir-opt -t`."""

from xdsl.dialects.builtin import ModuleOp, StringAttr

from ..dialects.diagnostics import CompileError
from ..dialects.tir.device import device_module
from ..passes.utils.marks import TARGET
from .backend import HOST_FORMS, Backend, device_forms, find_backend
from .llvm.codegen import compile_module


def generate(module: ModuleOp, form: str) -> bytes:
    """Returns the host's code as LLVM IR, assembly or an object file, or the device's code.

    LLVM IR is optimised only once a target has been chosen. An object file stands alone.
    """
    backend = _device_backend(module)
    if form in HOST_FORMS:
        if form == "obj" and backend is not None and (why := backend.why_not_exportable()):
            raise CompileError(why)
        return compile_module(module, form, standalone=form == "obj")[1]
    wanted = device_forms()[form]
    if backend is None or backend.name != wanted or (program := backend.emit(module)) is None:
        advice = f'run tir-pipeline with target="{wanted}"'
        raise CompileError(f"there are no kernels to print; {advice}")
    return program.source(form).encode()


def _device_backend(module: ModuleOp) -> Backend | None:
    """Returns the back end that has lowered the module's kernels, if one has."""
    device = device_module(module)
    target = None if device is None else device.attributes.get(TARGET)
    return find_backend(target.data) if isinstance(target, StringAttr) else None
