"""Writes the code that reports an error at run time."""

from xdsl.dialects import llvm
from xdsl.dialects.builtin import f64, i32, i64
from xdsl.ir import Operation, SSAValue

from ...dialects.abi import ffi
from ...dialects.diagnostics import runtime_prefix
from ..llvm.library import State
from .context import FunctionContext
from .messages import Message, Shown, format_of
from .types import ptr


def printf(cx: FunctionContext, function: str, destination: SSAValue, message: Message) -> None:
    """Calls a `printf`-like function, whose first argument says where the text goes."""
    values = [x.value for x in message if isinstance(x, Shown)]
    assert all(value.type in (i64, f64, ptr) for value in values)
    signature = llvm.LLVMFunctionType([destination.type, ptr], i32, is_variadic=True)
    cx.module.symbols.declare(function, signature, ["cold"])
    cx.code.call(function, signature, destination, cx.string(format_of(message)), *values)


def fail_unless(
    cx: FunctionContext, op: Operation, cond: SSAValue, kind: str, *message: str | Shown
) -> None:
    """Fails with an error at `op` unless `cond` holds."""
    with cx.code.when(cx.code.negate(cond)):
        cx.module.convention.fail(cx, kind, [runtime_prefix(op), *message])


def ask_for_deferred_code_unless(cx: FunctionContext, cond: SSAValue) -> None:
    """Refuses the call unless `cond` holds, with the error on which `build` compiles the rest."""
    with cx.code.when(cx.code.negate(cond)):
        cx.code.store(cx.string(ffi.DEFERRED), cx.state(State.KIND))
        cx.code.jump(cx.failure)
