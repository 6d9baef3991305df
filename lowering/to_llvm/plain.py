"""The calling convention that `convert-tir-to-llvm` uses when it runs by itself.

A function keeps its name and its signature, so that other LLVM code can call it. A failure prints
its message and aborts. A parallel loop runs on the caller's thread. Buffers have no owners: one
that stays in its function is freed after its last use, and any other by `memref.dealloc`.
"""

from collections.abc import Sequence

from xdsl.dialects import llvm
from xdsl.dialects.builtin import ModuleOp, i1, i32
from xdsl.dialects.func import CallOp, FuncOp
from xdsl.dialects.memref import AllocaOp, AllocOp
from xdsl.ir import SSAValue

from ...dialects.diagnostics import CompileError
from ...passes.analysis.lifetimes import escaping_pointers, is_confined
from ...passes.analysis.signatures import callee_of, is_public
from ...passes.analysis.views import users
from ..llvm.library import State
from .code import Code
from .context import FunctionContext, HostConvention, ModuleContext, flat_signature, flatten
from .failures import printf
from .messages import Message
from .types import ptr, struct_of


class Plain(HostConvention):
    """The convention in which functions keep their signatures, and a failure aborts."""

    def freed_allocations(self, module: ModuleOp) -> list[SSAValue]:
        escaping = escaping_pointers(module)
        allocations = (op for op in module.walk() if isinstance(op, AllocOp | AllocaOp))
        buffers = (op.results[0] for op in allocations)
        # A callee may deallocate its argument.
        return [
            buffer
            for buffer in buffers
            if is_confined(buffer, escaping)
            and not any(isinstance(user, CallOp) for user in users(buffer))
        ]

    def reserved_names(self, functions: dict[str, FuncOp]) -> list[str]:
        return [name for name, function in functions.items() if function.body.blocks]

    def _signature(self, function: FuncOp) -> llvm.LLVMFunctionType:
        inputs, outputs = flat_signature(function)
        if len(outputs) > 1:
            return llvm.LLVMFunctionType(inputs, struct_of(outputs))
        return llvm.LLVMFunctionType(inputs, outputs[0] if outputs else None)

    def define(self, module: ModuleContext, function: FuncOp) -> None:
        if function.sym_name.data.startswith("llvm."):
            raise CompileError.at(function, 'LLVM keeps names that start with "llvm." for itself')
        signature = self._signature(function)
        code = Code(signature.inputs.data, function.location)
        cx, types = FunctionContext(module, code), function.function_type.outputs.data
        results = cx.convert_region(function.body, code.parameters, types)
        if len(results) > 1:
            results = [code.struct(signature.output, results)]
        code.add(llvm.ReturnOp(*results))
        name, exported = function.sym_name.data, is_public(function)
        definition = module.symbols.define(name, signature, code, exported=exported)
        definition.location = function.location

    def call(self, cx: FunctionContext, op: CallOp) -> Sequence[SSAValue]:
        signature = self._signature(cx.module.functions[callee_of(op)])
        result = cx.code.call(callee_of(op), signature, *cx.flat(op.operands))
        count = len(flatten(op.result_types))
        return [cx.code.member(result, i) for i in range(count)] if count > 1 else [result]

    def fail(self, cx: FunctionContext, kind: str, message: Message) -> None:
        standard_error = cx.code.constant(2, i32)
        printf(cx, "dprintf", standard_error, [f"{kind}: ", *message, "\n"])
        cx.call_c("abort", None)
        cx.code.add(llvm.UnreachableOp())

    def attempt(self, cx: FunctionContext, name: str, *operands: SSAValue) -> None:
        state = cx.code.stack_slot(State.SIZE)
        cx.support("begin", None, state)
        failed = cx.support(name, i1, state, *operands)
        cx.support("finish", i32, state)
        with cx.code.when(failed):
            self.fail(cx, "RuntimeError", ["a packed call has failed"])

    def allocate(
        self, cx: FunctionContext, size: SSAValue, alignment: int, zeroed: bool, temporary: bool
    ) -> SSAValue:
        code = cx.code
        # `aligned_alloc` needs a multiple of the alignment. This is the next, which is never 0.
        last_byte = code.binary(llvm.OrOp, size, alignment - 1)
        size = code.binary(llvm.AddOp, last_byte, 1)
        data = cx.call_c("aligned_alloc", ptr, code.constant(alignment), size)
        if zeroed:
            code.zero(data, code.select(code.is_null(data), 0, size))
        return data

    def release(self, cx: FunctionContext, owner: SSAValue) -> None:
        cx.call_c("free", None, owner)

    def deallocate(self, cx: FunctionContext, data: SSAValue) -> None:
        cx.call_c("free", None, data)
