"""Lowers the host's device ops to packed calls, which the runtime passes on to the device's queue.

    %b = device_alloc(%n)        =>   %b = decl_buffer(call_packed "allocate"(4, %n), %n)
    launch_kernel "f" ... %b     =>   call_packed "launch"("f", ..., &%b[0], %n)

From here on, a buffer on the device is an address. Host code adds offsets to it and passes it on,
but never loads through it, so a device whose buffers are opaque may make its addresses up.
"""

from dataclasses import dataclass

from xdsl.dialects.builtin import ModuleOp, StringAttr
from xdsl.ir import Attribute

from ...dialects import tir
from ...dialects.abi.device_calls import DeviceCall
from ...dialects.builder import Index, exprs, values_of
from ...dialects.diagnostics import runtime_prefix
from ...dialects.expr import Expr, build_op, emit
from ...dialects.types import handle, scalar_of, string
from ..analysis.signatures import functions
from ..utils.base_pass import Pass
from ..utils.buffers import address_as_number, lent_address, shape_allocated_by
from ..utils.building import before, owner_of, replace
from ..utils.marks import FREED_BY
from .words import emit_words


@dataclass(frozen=True)
class LowerDeviceOps(Pass):
    """Rewrites `device_alloc`, `device_copy` and `launch_kernel` as calls into the runtime."""

    name = "lower-device-ops"

    def run(self, module: ModuleOp) -> None:
        for function in functions(module).values():
            for op in list(function.walk()):
                if isinstance(op, tir.DeviceAllocOp):
                    _lower_allocation(op)
                elif isinstance(op, tir.DeviceCopyOp):
                    _lower_copy(op)
                elif isinstance(op, tir.LaunchKernelOp):
                    _lower_launch(op)


def _emit_call(
    callee: DeviceCall, *arguments: Index | str, result: Attribute | None = None
) -> list[Expr]:
    operands = [
        build_op(tir.StringOp, string, value=StringAttr(x)) if isinstance(x, str) else x
        for x in arguments
    ]
    call = tir.CallPackedOp.create(
        operands=values_of(operands),
        result_types=[result] if result else [],
        properties={"callee": StringAttr(callee.value)},
    )
    return exprs(emit(call))


def _lower_allocation(op: tir.DeviceAllocOp) -> None:
    type = op.result.type
    with before(op):
        arguments = runtime_prefix(op), scalar_of(type).size, *shape_allocated_by(op)
        (data,) = _emit_call(DeviceCall.ALLOCATE, *arguments, result=handle)
        view = build_op(tir.DeclBufferOp, type, data, *exprs(op.sizes))
    if op.until_return is None:  # Otherwise the runtime frees it, when the call ends.
        owner_of(view).attributes[FREED_BY] = StringAttr(DeviceCall.FREE.value)
    view.value.name_hint = op.result.name_hint
    replace(op, [view])


def _lower_copy(op: tir.DeviceCopyOp) -> None:
    with before(op):
        host = address_as_number(lent_address(op.host))
        device = address_as_number(lent_address(op.device, exprs(op.indices)))
        size = Expr(op.elements) * scalar_of(op.host.type).size
        callee = DeviceCall.READ if op.to.data == "host" else DeviceCall.WRITE
        _emit_call(callee, host, device, size)
    replace(op)


def _lower_launch(op: tir.LaunchKernelOp) -> None:
    with before(op):
        sizes = exprs([op.x, op.y, op.z, op.shared_bytes])
        words = [word for x in exprs(op.args) for word in emit_words(x)]
        _emit_call(DeviceCall.LAUNCH, op.kernel.data, *sizes, *words)
    replace(op)
