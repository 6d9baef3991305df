"""How functions call, allocate and fail: what `plain`, `checked` and a GPU each decide."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from xdsl.dialects import llvm
from xdsl.dialects.builtin import ModuleOp, f64, i32, i64
from xdsl.dialects.func import CallOp, FuncOp
from xdsl.ir import Attribute, Operation, SSAValue

from ...dialects.diagnostics import runtime_prefix
from ...passes.analysis.metering import Metering
from .context import FunctionContext, ModuleContext, flatten
from .types import ptr


@dataclass(frozen=True)
class Shown:
    """A value in a message, as `printf` takes it."""

    value: SSAValue
    format: str = "%lld"


Message = Sequence[str | Shown]


def format_of(message: Message) -> str:
    return "".join(x.replace("%", "%%") if isinstance(x, str) else x.format for x in message)


def printf(cx: FunctionContext, function: str, destination: SSAValue, message: Message) -> None:
    values = [x.value for x in message if isinstance(x, Shown)]
    assert all(value.type in (i64, f64, ptr) for value in values)
    signature = llvm.LLVMFunctionType([destination.type, ptr], i32, is_variadic=True)
    cx.module.symbols.declare(function, signature, ["cold"])
    cx.code.call(function, signature, destination, cx.string(format_of(message)), *values)


def require(
    cx: FunctionContext, op: Operation, cond: SSAValue, kind: str, *message: str | Shown
) -> None:
    """Fails with an error at `op` unless `cond` holds."""
    with cx.code.when(cx.code.negate(cond)):
        cx.module.convention.fail(cx, kind, [runtime_prefix(op), *message])


class Convention(ABC):
    @abstractmethod
    def reserved_names(self, functions: dict[str, FuncOp]) -> list[str]:
        """The symbols that the definitions will take."""

    @abstractmethod
    def define(self, module: ModuleContext, function: FuncOp) -> None: ...

    @abstractmethod
    def call(self, cx: FunctionContext, op: CallOp) -> Sequence[SSAValue]: ...

    @abstractmethod
    def fail(self, cx: FunctionContext, kind: str, message: Message) -> None:
        """Ends the current block by leaving the function with an error."""

    def freed_allocations(self, module: ModuleOp) -> list[SSAValue]:
        """The buffers to free as soon as nothing can reach them."""
        return []

    def metering(self, module: ModuleOp) -> Metering:
        """Where to spend fuel. Code that spends none cannot be interrupted."""
        return Metering()

    def in_its_space(self, cx: FunctionContext, pointer: SSAValue) -> SSAValue:
        """What a memref or a handle has become, in the address space that it is seen to have."""
        return cx[pointer]


class HostConvention(Convention):
    """One for code that has a heap and the support functions."""

    @abstractmethod
    def attempt(self, cx: FunctionContext, name: str, *operands: SSAValue) -> None:
        """Calls a support function that takes the state of the call first, and may fail."""

    @abstractmethod
    def allocate(
        self, cx: FunctionContext, size: SSAValue, alignment: int, zeroed: bool
    ) -> SSAValue:
        """The memory, which is also its own owner, or null."""

    @abstractmethod
    def release(self, cx: FunctionContext, owner: SSAValue) -> None:
        """Gives up a reference to one of the `freed_allocations`."""

    @abstractmethod
    def deallocate(self, cx: FunctionContext, data: SSAValue) -> None:
        """A `memref.dealloc` of any other buffer."""


def flat_signature(function: FuncOp) -> tuple[Sequence[Attribute], Sequence[Attribute]]:
    return flatten(function.function_type.inputs.data), flatten(function.function_type.outputs.data)
