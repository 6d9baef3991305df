"""The state of converting one function, and the table of how each op converts."""

from collections import ChainMap
from collections.abc import Callable, Mapping, MutableMapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar, cast

from xdsl.dialects import llvm
from xdsl.dialects.func import FuncOp
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue

from ...dialects import tir
from ...dialects.diagnostics import CompileError
from ...dialects.tir.base import TirOp
from ...dialects.tir.calls import UserCallOp
from ...dialects.tir.launch import InsideLaunch, thread_tag
from ...dialects.tir.packed import PackedCallOp
from ...dialects.upstream.dominance import reverse_postorder
from ...passes.analysis.buffer_flow import Variable
from ...passes.analysis.metering import Metering
from ...passes.analysis.ownership import Ownership
from ..llvm.library import PREFIX
from .code import Code
from .fuel import Fuel
from .owners import Owners
from .symbols import Attributes, SymbolClash, Symbols
from .types import flat_types

if TYPE_CHECKING:
    from .convention import Convention, HostConvention

Conversion = Callable[["FunctionContext", Any], Sequence[SSAValue] | SSAValue | None]
"""Writes the code for an op, and gives the values that stand for its results, flattened."""

Op = type[Operation] | str
"""An op is given by name where its dialect is slow to import."""

C = TypeVar("C", bound=Conversion)

ON_CPU: dict[str, Conversion] = {}
ON_GPU = ChainMap[str, Conversion]({}, ON_CPU)


def _registering(table: MutableMapping[str, Conversion], *ops: Op) -> Callable[[C], C]:
    def register(conversion: C) -> C:
        for op in ops:
            table[op if isinstance(op, str) else op.name] = conversion
        return conversion

    return register


def converts(*ops: Op) -> Callable[[C], C]:
    """Registers a conversion. A GPU uses it too, unless it has its own."""
    return _registering(ON_CPU, *ops)


def converts_on_gpu(*ops: Op) -> Callable[[C], C]:
    return _registering(ON_GPU, *ops)


def flatten(types: Sequence[Attribute]) -> list[Attribute]:
    return [flat for type in types for flat in flat_types(type)]


@dataclass
class ModuleContext:
    symbols: Symbols
    functions: dict[str, FuncOp]
    convention: "Convention"
    conversions: Mapping[str, Conversion]
    escaping: set[Variable]
    ownership: Ownership
    metering: Metering
    features: frozenset[str]
    """Those of the CPU that the code may use."""
    globals: dict[str, str] = field(default_factory=dict)
    """The symbol of each `memref.global`."""

    @property
    def host(self) -> "HostConvention":
        """For the ops that no kernel holds."""
        return cast("HostConvention", self.convention)


@dataclass
class FunctionContext:
    module: ModuleContext
    code: Code
    call_state: SSAValue | None = None
    """Where errors are recorded, and under the checked convention live allocations too."""
    failure: Block = field(default_factory=Block)
    """Where to go once an error is recorded, under the checked convention."""
    stack_bytes: int = 0
    free_shared_memory: SSAValue | None = None
    """In a kernel, where the next shared buffer starts."""
    _values: dict[SSAValue, Sequence[SSAValue]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.owners, self.fuel = Owners(self), Fuel(self)

    def __getitem__(self, value: SSAValue) -> SSAValue:
        """What a value has become. For a memref, that is its data pointer."""
        return self._values[value][0]

    def flat(self, values: Sequence[SSAValue]) -> list[SSAValue]:
        return [part for value in values for part in self._values[value]]

    def bind(self, values: Sequence[SSAValue], parts: Sequence[SSAValue]) -> None:
        start = 0
        for value in values:
            end = start + len(flat_types(value.type))
            self._values[value], start = parts[start:end], end

    def string(self, text: str) -> SSAValue:
        return self.code.address_of(self.module.symbols.string(text))

    def call_c(
        self, name: str, result: Attribute | None, *operands: SSAValue, attributes: Attributes = ()
    ) -> Any:
        """Calls a function of the C library."""
        signature = llvm.LLVMFunctionType([x.type for x in operands], result)
        self.module.symbols.declare(name, signature, attributes)
        return self.code.call(name, signature, *operands)

    def support(
        self, name: str, result: Attribute | None, *operands: SSAValue, attributes: Attributes = ()
    ) -> Any:
        return self.call_c(PREFIX + name, result, *operands, attributes=attributes)

    def state(self, offset: int = 0) -> SSAValue:
        assert self.call_state is not None
        return self.code.offset(self.call_state, int(offset))

    def leave_if(self, failed: SSAValue) -> None:
        """Passes on an error that a callee has recorded."""
        after = Block()
        self.code.branch(failed, self.failure, after)
        self.code.start(after)

    def convert_block(self, block: Block, arguments: Sequence[SSAValue] = ()) -> list[SSAValue]:
        """Writes a block in line, and gives the operands of its terminator."""
        terminator = self._convert_ops(block, arguments)
        self.owners.hand_over(terminator)
        return self.flat(terminator.operands)

    def convert_region(
        self, region: Region, arguments: Sequence[SSAValue], result_types: Sequence[Attribute]
    ) -> Sequence[SSAValue]:
        """Writes blocks that branch to one another, and gives what leaves the region."""
        entry, *others = reverse_postorder(region)
        if not others:
            return self.convert_block(entry, arguments)
        starts = {block: Block(arg_types=flatten(block.arg_types)) for block in others}
        after = Block(arg_types=flatten(result_types))
        self._leave(self._convert_ops(entry, arguments), starts, after)
        for block in others:
            self._leave(self._convert_ops(block, self.code.start(starts[block])), starts, after)
        return self.code.start(after)

    def _convert_ops(self, block: Block, arguments: Sequence[SSAValue]) -> Operation:
        """Writes all but the terminator, and gives that."""
        around = self.code.location
        self.bind(block.args, arguments)
        self.owners.release_dead(block)
        *ops, terminator = block.ops
        for op in ops:
            self.convert(op)
        self.code.location = around
        self.fuel.pay_before(terminator)
        return terminator

    def _leave(self, terminator: Any, starts: dict[Block, Block], after: Block) -> None:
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
        self.code.location = op.location
        self.fuel.pay_before(op)
        self.owners.hand_over(op)
        try:
            results = self.module.conversions[op.name](self, op)
            self.bind(op.results, [results] if isinstance(results, SSAValue) else results or ())
            self.owners.release_dead(op)
        except SymbolClash as clash:
            raise CompileError.at(op, str(clash)) from None


def is_convertible(op: Operation, conversions: Mapping[str, Conversion]) -> bool:
    return op.name in conversions and (conversions is ON_GPU or thread_tag(op) is None)


def why_unconverted(op: Operation) -> str:
    if thread_tag(op) or op.has_trait(InsideLaunch):
        return "a kernel launch has no direct translation to LLVM; run tir-pipeline instead"
    if isinstance(op, UserCallOp):
        return (
            f"no rule has lowered {op.callee}; "
            "register one with register_intrin_rule, and run lower-intrin first"
        )
    if isinstance(op, PackedCallOp | tir.StackMakeShapeOp | tir.StackMakeArrayOp):
        return "this op has no direct translation to LLVM; run lower-tvm-builtin first"
    if isinstance(op, TirOp):
        return "this op has no direct translation to LLVM; run lower-intrin first"
    return "this op cannot be compiled"
