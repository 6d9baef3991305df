"""The state of a conversion to the llvm dialect, and the conventions that parameterise it.

A `ModuleContext` holds what all functions share. A `FunctionContext`, called `cx` everywhere, walks
one function and remembers what each value has become. A `Convention` decides how functions are
defined and called, and how they fail.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, cast

from xdsl.dialects.builtin import ModuleOp
from xdsl.dialects.func import CallOp, FuncOp
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue

from ...dialects.diagnostics import CompileError
from ...dialects.upstream.dominance import reverse_postorder
from ...passes.analysis.flow import Variable
from ...passes.analysis.metering import Metering
from ...passes.analysis.ownership import Ownership
from .code import Code
from .frame import Frame
from .fuel import Fuel
from .messages import Message
from .owners import Owners
from .symbols import SymbolClash, Symbols
from .types import flat_types
from .wrapping_indices import write_annotation

Conversion = Callable[["FunctionContext", Any], Sequence[SSAValue] | SSAValue | None]
"""A function that writes the code for an op, and returns its converted results, flattened."""


def flatten(types: Sequence[Attribute]) -> list[Attribute]:
    """Returns the LLVM types that stand for some tir types. A memref becomes several."""
    return [flat for type in types for flat in flat_types(type)]


def flat_signature(function: FuncOp) -> tuple[Sequence[Attribute], Sequence[Attribute]]:
    """Returns the LLVM types of a function's parameters, and those of its results."""
    return flatten(function.function_type.inputs.data), flatten(function.function_type.outputs.data)


@dataclass
class ModuleContext:
    """What the conversions of all the functions of a module share."""

    symbols: Symbols
    functions: dict[str, FuncOp]
    convention: "Convention"
    conversions: Mapping[str, Conversion]
    escaping: set[Variable]
    ownership: Ownership
    metering: Metering
    features: frozenset[str]
    """The features of the CPU that the code may use."""
    globals: dict[str, str] = field(default_factory=dict)
    """The LLVM symbol of each `memref.global`."""
    wrapping_index_ops: set[Operation] = field(default_factory=set)
    """The ops whose loops LLVM must not vectorise."""

    @property
    def host(self) -> "HostConvention":
        """The convention, as seen by the conversions of ops that never stand in a kernel."""
        return cast("HostConvention", self.convention)


class FunctionContext(Frame):
    """The conversion of one function. `cx[value]` is what a value has become."""

    def __init__(self, module: ModuleContext, code: Code, call_state: SSAValue | None = None):
        super().__init__(module.symbols, code, call_state)
        self.module = module
        self.stack_bytes = 0
        """How much of the stack the function's buffers have taken so far."""
        self.owners = Owners(self, module.ownership, lambda x: module.host.release(self, x))
        self.fuel = Fuel(self, module.metering)
        self._values: dict[SSAValue, Sequence[SSAValue]] = {}

    def __getitem__(self, value: SSAValue) -> SSAValue:
        """Returns what a value has become. For a memref, that is its data pointer."""
        return self._values[value][0]

    def flat(self, values: Sequence[SSAValue]) -> list[SSAValue]:
        """Returns all the LLVM values that some values have become."""
        return [part for value in values for part in self._values[value]]

    def bind(self, values: Sequence[SSAValue], parts: Sequence[SSAValue]) -> None:
        """Records what some values have become. It is the inverse of `flat`."""
        start = 0
        for value in values:
            end = start + len(flat_types(value.type))
            self._values[value], start = parts[start:end], end

    def convert_block(self, block: Block, arguments: Sequence[SSAValue] = ()) -> list[SSAValue]:
        """Converts a block in line, and returns the converted operands of its terminator."""
        terminator = self._convert_ops(block, arguments)
        self.owners.hand_over(terminator)
        return self.flat(terminator.operands)

    def convert_region(
        self, region: Region, arguments: Sequence[SSAValue], result_types: Sequence[Attribute]
    ) -> Sequence[SSAValue]:
        """Converts blocks that branch to one another, and returns what leaves the region."""
        entry, *others = reverse_postorder(region)
        if not others:
            return self.convert_block(entry, arguments)
        starts = {block: Block(arg_types=flatten(block.arg_types)) for block in others}
        after = Block(arg_types=flatten(result_types))
        self._convert_terminator(self._convert_ops(entry, arguments), starts, after)
        for block in others:
            self._convert_terminator(
                self._convert_ops(block, self.code.start(starts[block])), starts, after
            )
        return self.code.start(after)

    def _convert_ops(self, block: Block, arguments: Sequence[SSAValue]) -> Operation:
        """Converts all ops of a block but its terminator, and returns the terminator."""
        around = self.code.location
        self.bind(block.args, arguments)
        self.owners.release_dead(block)
        *ops, terminator = block.ops
        for op in ops:
            self.convert(op)
        self.code.location = around
        self.fuel.pay_before(terminator)
        return terminator

    def _convert_terminator(
        self, terminator: Any, starts: dict[Block, Block], after: Block
    ) -> None:
        """Converts a branch to the blocks in `starts`, or an exit from the region to `after`."""
        targets = [starts[block] for block in terminator.successors] or [after]

        def take(edge: int, operands: Sequence[SSAValue]) -> None:
            self.owners.hand_over(terminator, edge)
            self.code.jump(targets[edge], *self.flat(operands))

        if len(targets) == 1:
            take(0, terminator.operands)
            return
        # Each edge gets a block, since both may lead to one target with different arguments.
        with self.code.when(self[terminator.cond]):
            take(0, terminator.then_arguments)
        take(1, terminator.else_arguments)

    def convert(self, op: Operation) -> None:
        """Converts one op, with the polling and the reference counting that are due around it."""
        self.code.location = op.location
        self.fuel.pay_before(op)
        self.owners.hand_over(op)
        if op in self.module.wrapping_index_ops:
            write_annotation(self.code)
        try:
            results = self.module.conversions[op.name](self, op)
            self.bind(op.results, [results] if isinstance(results, SSAValue) else results or ())
            self.owners.release_dead(op)
        except SymbolClash as clash:
            raise CompileError.at(op, str(clash)) from None


class Convention(ABC):
    """How the converted functions are defined and called, and how they fail."""

    converts_launches: ClassVar[bool] = False
    """Whether a loop that is bound to a block or thread axis can be converted."""

    @abstractmethod
    def reserved_names(self, functions: dict[str, FuncOp]) -> list[str]:
        """Returns the symbols that the definitions will take."""

    @abstractmethod
    def define(self, module: ModuleContext, function: FuncOp) -> None:
        """Converts a function that has a body."""

    @abstractmethod
    def call(self, cx: FunctionContext, op: CallOp) -> Sequence[SSAValue]:
        """Converts a call to such a function, and returns its flattened results."""

    @abstractmethod
    def fail(self, cx: FunctionContext, kind: str, message: Message) -> None:
        """Ends the current block by leaving the function with an error."""

    def freed_allocations(self, module: ModuleOp) -> list[SSAValue]:
        """Returns the buffers to free as soon as nothing can reach them."""
        return []

    def metering(self, module: ModuleOp) -> Metering:
        """Plans where code spends fuel. Code that spends none cannot be interrupted."""
        return Metering()

    def in_its_space(self, cx: FunctionContext, pointer: SSAValue) -> SSAValue:
        """Returns a converted memref or handle, cast to its address space if that is known."""
        return cx[pointer]


class HostConvention(Convention):
    """A convention for code that has a heap and the runtime library."""

    @abstractmethod
    def attempt(self, cx: FunctionContext, name: str, *operands: SSAValue) -> None:
        """Calls a function of the runtime library that takes the call's state, and may fail."""

    @abstractmethod
    def allocate(
        self, cx: FunctionContext, size: SSAValue, alignment: int, zeroed: bool, temporary: bool
    ) -> SSAValue:
        """Returns new memory, which is also its own owner, or null if there is none.

        `temporary` promises that no result of a public function lies in it.
        """

    @abstractmethod
    def release(self, cx: FunctionContext, owner: SSAValue) -> None:
        """Gives up a reference to one of the `freed_allocations`."""

    @abstractmethod
    def deallocate(self, cx: FunctionContext, data: SSAValue) -> None:
        """Converts a `memref.dealloc` of a buffer that is not among the `freed_allocations`."""
