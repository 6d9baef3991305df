"""How functions call and fail on a GPU.

Each takes the launch's record first. A thread that fails writes its error there, if it is the first
to, and ends. That releases any barrier that waits for it, where a trap would make the GPU unusable
for the rest of the process. The host turns the record into the exception.
"""

from collections.abc import Sequence

from xdsl.dialects import llvm
from xdsl.dialects.builtin import IntAttr, UnitAttr, i1
from xdsl.dialects.func import CallOp, FuncOp
from xdsl.ir import SSAValue

from ...dialects.tir.device import KERNEL
from ...dialects.upstream import nvvm
from ...dialects.upstream.llvm import AddrSpaceCastOp
from ...passes.analysis.signatures import callee_of
from ...passes.analysis.views import root_of
from ...passes.gpu.memory import is_shared_allocation
from ..device_program import Failure
from ..llvm.library import FUNCTION_PREFIX, Record
from ..to_llvm.code import Code
from ..to_llvm.context import Convention, FunctionContext, ModuleContext, flat_signature, flatten
from ..to_llvm.messages import Message, Shown, format_of
from ..to_llvm.types import ptr, struct_of


class OnDevice(Convention):
    """The convention of kernels, and of the functions that they call."""

    converts_launches = True

    def __init__(self) -> None:
        self.failures: list[Failure] = []
        """The errors that the converted code may record."""
        self.free_shared_memory: dict[FunctionContext, SSAValue] = {}
        """For each kernel, the address at which its next shared buffer starts."""

    def reserved_names(self, functions: dict[str, FuncOp]) -> list[str]:
        return [self._symbol(function) for function in functions.values() if function.body.blocks]

    def _symbol(self, function: FuncOp) -> str:
        name = function.sym_name.data
        return name if KERNEL in function.attributes else FUNCTION_PREFIX + name

    def _signature(self, function: FuncOp) -> llvm.LLVMFunctionType:
        inputs, outputs = flat_signature(function)
        return llvm.LLVMFunctionType([ptr, *inputs], struct_of(outputs) if outputs else None)

    def define(self, module: ModuleContext, function: FuncOp) -> None:
        signature, is_kernel = self._signature(function), KERNEL in function.attributes
        code = Code(signature.inputs.data, function.location)
        record, *arguments = code.parameters
        cx = FunctionContext(module, code, record)
        results = cx.convert_region(function.body, arguments, function.function_type.outputs.data)
        code.add(llvm.ReturnOp(code.struct(signature.output, results) if results else None))
        attributes = ["convergent", "nounwind"]
        if not is_kernel:
            attributes.append("alwaysinline")
        new = module.symbols.define(
            self._symbol(function), signature, code, exported=is_kernel, attributes=attributes
        )
        new.location = function.location
        if is_kernel:
            threads = function.attributes[KERNEL]
            new.attributes |= {KERNEL: threads, nvvm.KERNEL: UnitAttr(), nvvm.THREADS: threads}

    def call(self, cx: FunctionContext, op: CallOp) -> Sequence[SSAValue]:
        callee, operands = cx.module.functions[callee_of(op)], (cx.state(), *cx.flat(op.operands))
        results = cx.code.call(self._symbol(callee), self._signature(callee), *operands)
        return [cx.code.member(results, i) for i in range(len(flatten(op.result_types)))]

    def in_its_space(self, cx: FunctionContext, pointer: SSAValue) -> SSAValue:
        """Casts a pointer into shared memory. LLVM infers that too late to see its alignment."""
        is_shared = is_shared_allocation(root_of(pointer, through_declarations=True).owner)
        return in_space(cx.code, cx[pointer], nvvm.SHARED_SPACE) if is_shared else cx[pointer]

    def fail(self, cx: FunctionContext, kind: str, message: Message) -> None:
        code, shown = cx.code, [x for x in message if isinstance(x, Shown)]
        self.failures.append(Failure(kind, format_of(message)))
        with code.when(cx.support("claim", i1, cx.state(), code.constant(len(self.failures)))):
            for i, x in enumerate(shown):
                code.store(x.value, cx.state(Record.VALUES + 8 * i), 8)
        code.add(nvvm.ExitOp())
        code.add(llvm.UnreachableOp())


def in_space(code: Code, pointer: SSAValue, space: int) -> SSAValue:
    """Casts a generic pointer to an address space."""
    return code.make(AddrSpaceCastOp, llvm.LLVMPointerType(IntAttr(space)), pointer)
