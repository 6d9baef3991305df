"""Atomics on a GPU: its own float addition wherever that is exact, and fences where they matter.

    atomic_rmw addf x : f32   =>   if |x| ≥ 2^-100: the instruction;  else: the loop

In global memory the f32 instruction flushes subnormals to zero. With an x that large, a subnormal
element is below half of x's last place, and the sum is 0 or normal, so nothing is lost.
"""

from xdsl.dialects.builtin import ModuleOp, f16, f32, f64
from xdsl.dialects.func import FuncOp
from xdsl.ir import Operation

from ...dialects.builder import branch, exprs
from ...dialects.expr import emit
from ...dialects.tir.device import KERNEL
from ...dialects.upstream import nvvm
from ...passes.analysis.kinds import is_atomic
from ...passes.analysis.sides import callees
from ...passes.analysis.signatures import functions
from ...passes.analysis.views import root_of
from ...passes.gpu.memory import is_shared_allocation
from ...passes.utils.building import after, before, place, replace
from ...passes.utils.marks import BY_HARDWARE, mark
from ..to_llvm.atomics import kind_of_atomic
from ..to_llvm.context import FunctionContext
from .table import converts_in_kernels

_EXACT_FROM = 2.0**-100


def prepare_atomics(module: ModuleOp) -> None:
    """Fences the atomics whose order a kernel can see, and marks the exact float additions."""
    defined = functions(module)
    ordered: dict[Operation, None] = {}
    for kernel in (x for x in defined.values() if KERNEL in x.attributes):
        ops = _atomics_in([kernel, *callees(kernel.walk(), defined)])
        # Only through a result can a thread see that another has come first.
        if any(op.results[0].first_use for op in ops):
            ordered |= dict.fromkeys(ops)
    for op in ordered:
        _fence(op)
    for op in _atomics_in(list(defined.values())):
        if kind_of_atomic(op) == "addf":
            _add_in_hardware(op)


def _atomics_in(functions: list[FuncOp]) -> list[Operation]:
    return [op for function in functions for op in function.walk() if is_atomic(op)]


def _fence(op: Operation) -> None:
    """Puts a fence on each side of an atomic, since LLVM drops the ordering of `atomicrmw`."""
    scope = "cta" if is_shared_allocation(root_of(op.operands[1]).owner) else "gpu"
    for side in (before, after):
        with side(op):
            emit(nvvm.MemoryBarrierOp(properties={"scope": nvvm.MemScopeAttr(scope)}))


@converts_in_kernels(nvvm.MemoryBarrierOp)
def _keep(cx: FunctionContext, op: Operation) -> None:
    cx.code.add(op.clone())


def _add_in_hardware(op: Operation) -> None:
    x, buffer = exprs(op.operands[:2])
    if x.type in (f16, f64) or (
        x.type == f32 and is_shared_allocation(root_of(buffer.value).owner)
    ):
        mark(op, BY_HARDWARE)
    elif x.type == f32:
        mark(instruction := op.clone(), BY_HARDWARE)
        arms = (lambda y=y: exprs(place(y)) for y in (instruction, op.clone()))
        with before(op):
            replace(op, branch(abs(x) >= _EXACT_FROM, *arms))
