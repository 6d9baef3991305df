"""Device memory and kernel launches, as the host sees them once kernels are outlined.

Programs do not hold these ops. A back end's passes write them, in place of the allocations,
accesses and launch loops of a program, and later lower them for their device.
"""

from xdsl.dialects.builtin import FunctionType, ModuleOp, StringAttr, UnitAttr
from xdsl.ir import Operation
from xdsl.irdl import (
    irdl_op_definition,
    operand_def,
    opt_prop_def,
    prop_def,
    result_def,
    traits_def,
    var_operand_def,
)

from ..diagnostics import type_list, verify_that
from ..traits import Arity, Opaque
from ..types import (
    AnyBuffer,
    Index,
    Must,
    Name,
    element_type,
    exactly,
    handle,
    is_buffer,
    is_scalar,
    is_strided,
    one_of,
    ui32,
)
from .base import RESULT_ONLY, STATEMENT, BuiltinOp, verify_index_count, verify_size_count

__all__ = ["DeviceAllocOp", "DeviceCopyOp", "LaunchKernelOp", "LiveLanesOp"]

DEVICE_MODULE = StringAttr("tir.device")
"""The name of the module, inside the program's own, that holds the kernels."""

KERNEL = "tir.kernel"
"""The attribute that makes a function a kernel. It holds the three extents of a block."""

KernelArgument = Must(
    "a scalar, a handle or a memref", lambda t: is_scalar(t) or t == handle or is_buffer(t)
)


def device_module(module: Operation) -> ModuleOp | None:
    """Returns the module that holds a program's kernels, if they have been outlined."""
    inner = (op for op in reversed(module.regions[0].block.ops) if isinstance(op, ModuleOp))
    return next((op for op in inner if op.sym_name == DEVICE_MODULE), None)


class DeviceOp(BuiltinOp):
    """An op by which the host uses a device."""


@irdl_op_definition
class DeviceAllocOp(DeviceOp):
    """A buffer of zeros in the device's memory. `sizes` gives its dynamic extents.

    The host may take views of it and pass it on, but reaches its elements only by `device_copy`.
    It is freed when nothing can reach it, or with `until_return` when the outermost call returns.
    """

    name = "tir.device_alloc"
    sizes = var_operand_def(Index)
    until_return = opt_prop_def(exactly(UnitAttr()))
    result = result_def(AnyBuffer)
    traits = traits_def(Arity(0, or_more=True), Opaque())

    def verify_(self) -> None:
        verify_size_count(self.result.type, len(self.sizes))


@irdl_op_definition
class DeviceCopyOp(DeviceOp):
    """Copies `elements` neighbouring elements between the host and the device, and waits for that.

    They start at the first element of `host`, and at the element `indices` of `device`.
    """

    name = "tir.device_copy"
    elements = operand_def(Index)
    host = operand_def(AnyBuffer)
    device = operand_def(AnyBuffer)
    indices = var_operand_def(Index)
    to = prop_def(one_of("host", "device"))
    traits = traits_def(Arity(3, or_more=True), Opaque())
    assembly_format = STATEMENT

    def verify_(self) -> None:
        host, device = self.host.type, self.device.type
        message = "it cannot convert, so {} and {} must have the same element type"
        verify_that(element_type(host) == element_type(device), message, host, device)
        verify_that(not is_strided(host), "the host's buffer cannot have a layout, got {}", host)
        verify_index_count(device, len(self.indices))


@irdl_op_definition
class LaunchKernelOp(DeviceOp):
    """Starts a kernel of the module `@tir.device` on a grid of `x` × `y` × `z` blocks.

    Each block gets `shared_bytes` of shared memory. The kernel's own attribute `tir.kernel` gives
    the extents of a block. Launches and copies take effect in the order in which they run.
    """

    name = "tir.launch_kernel"
    x = operand_def(Index)
    y = operand_def(Index)
    z = operand_def(Index)
    shared_bytes = operand_def(Index)
    args = var_operand_def(KernelArgument)
    kernel = prop_def(Name)
    traits = traits_def(Arity(4, or_more=True), Opaque())
    assembly_format = f"$kernel {STATEMENT}"

    def verify_(self) -> None:
        kernel = self._callee()
        verify_that(kernel is not None, "the module @tir.device has no kernel {}", self.kernel)
        signature = kernel.properties.get("function_type") if kernel else None
        if isinstance(signature, FunctionType):  # Otherwise the kernel has been lowered already.
            wanted, given = signature.inputs.data, tuple(x.type for x in self.args)
            message = "the kernel takes {}, got {}"
            verify_that(wanted == given, message, type_list(wanted), type_list(given))

    def _callee(self) -> Operation | None:
        program = self.parent_op()
        while program is not None and not isinstance(program, ModuleOp):
            program = program.parent_op()
        if program is None or (device := device_module(program)) is None:
            return None
        kernels = (op for op in device.ops if KERNEL in op.attributes)
        return next((op for op in kernels if op.get_attr_or_prop("sym_name") == self.kernel), None)


@irdl_op_definition
class LiveLanesOp(BuiltinOp):
    """Waits for the lanes of the warp, and gives the mask of those that have not ended.

    On a GPU, a thread that fails a check ends early. A matrix op needs all 32, so it asks first.
    """

    name = "tir.live_lanes"
    result = result_def(exactly(ui32))
    traits = traits_def(Arity(0), Opaque())
    assembly_format = RESULT_ONLY
