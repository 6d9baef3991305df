"""The calling convention of `build`, under which a failure is returned and nothing aborts.

A function takes the state of the call before its arguments, and returns a failure flag before its
results. The state holds the error and a list of live allocations. The entry point owns the state:
it frees whatever is left, and raises the error.

Each parameter or result that is a reference-counted buffer has an owner, and the owners are passed
after all the other values.
"""

from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from typing import TypeVar

from xdsl.dialects import llvm
from xdsl.dialects.builtin import ModuleOp, StringAttr, SymbolRefAttr, i1, i32, i64
from xdsl.dialects.func import CallOp, FuncOp
from xdsl.ir import Attribute, SSAValue

from ...dialects.abi import ffi
from ...dialects.limits import MAX_CALL_DEPTH
from ...dialects.upstream.shortcuts import walk
from ...passes.analysis.aliasing import in_place_positions
from ...passes.analysis.flow import Variable, results_of
from ...passes.analysis.lifetimes import exposed_pointers, owns_memory
from ...passes.analysis.metering import Metering, plan_metering
from ...passes.analysis.signatures import callee_of, callers_of, functions, signatures
from ...passes.utils.frames import named, wants_debug_info
from ...passes.utils.marks import DISJOINT, ENTRY, EXPOSED, FREED_BY, OUTLINED, OVERLAPPING
from ..llvm.library import FUNCTION_PREFIX, STACK_BUDGET, State
from .code import Code
from .context import FunctionContext, HostConvention, ModuleContext, flat_signature, flatten
from .entry_points import SIGNATURE, write_entry_point
from .failures import fail_unless, printf
from .messages import Message
from .symbols import Attributes
from .types import ptr, struct_of

V = TypeVar("V", bound=Variable)

_MAX_UNGUARDED_DEPTH = 8
"""How deeply calls may nest with no check of the stack, so that they inline into vector loops."""


def _parameter_attributes(function: FuncOp) -> Iterator[list[str]]:
    """Yields the attributes of each flattened parameter: `noalias` where nothing overlaps it."""
    shared = in_place_positions(function)
    is_sealed = DISJOINT in function.attributes and EXPOSED not in function.attributes
    for position, type in enumerate(function.function_type.inputs):
        is_disjoint = is_sealed and position not in shared
        for part in flatten([type]):
            yield ["noalias"] if is_disjoint and part == ptr else []


def _function_attributes(function: FuncOp) -> Attributes:
    attributes: list[str | tuple[str, str]] = ["nounwind"]
    if DISJOINT in function.attributes:
        # LLVM would turn a short copy that is already vectorised into a call of memcpy.
        attributes += ["noinline", ("no-builtin-memcpy", "")]
    if OVERLAPPING in function.attributes:
        attributes += ["noinline", "optsize"]
    if OUTLINED in function.attributes:
        attributes.append("noinline")
    return attributes


def _counted(module: ModuleContext, variables: Sequence[V]) -> list[V]:
    """Returns those of `variables` that are reference-counted buffers."""
    return [variable for variable in variables if variable in module.ownership.counted]


class Checked(HostConvention):
    """The convention in which each function reports failure to its caller."""

    def __init__(self, module: ModuleOp):
        self._signatures, callers = signatures(module), callers_of(module)
        self._deep = set(functions(module))
        """The functions below which calls may nest deeper than `_MAX_UNGUARDED_DEPTH`."""
        for _ in range(_MAX_UNGUARDED_DEPTH):
            self._deep = {caller for name in self._deep for caller in callers[name]}
        marks = (op.attributes.get(FREED_BY) for op in walk(module))
        self._foreign_free = next((x.data for x in marks if isinstance(x, StringAttr)), None)
        """The packed function that frees the module's buffers on a device, if it has any."""

    def freed_allocations(self, module: ModuleOp) -> list[SSAValue]:
        buffers = [op.results[0] for op in walk(module) if owns_memory(op)]
        exposed = exposed_pointers(module) if buffers else ()
        return [buffer for buffer in buffers if buffer not in exposed]

    def metering(self, module: ModuleOp) -> Metering:
        return plan_metering(module)

    def reserved_names(self, functions: dict[str, FuncOp]) -> list[str]:
        return [self._symbol(function) for function in functions.values() if function.body.blocks]

    def _symbol(self, function: FuncOp) -> str:
        name = function.sym_name.data
        return name if ENTRY in function.attributes else FUNCTION_PREFIX + name

    def _signature(self, module: ModuleContext, function: FuncOp) -> llvm.LLVMFunctionType:
        inputs, outputs = flat_signature(function)
        owners_in = [ptr for _ in _counted(module, function.args)]
        owners_out = [ptr for _ in _counted(module, results_of(function))]
        returned = struct_of([i1, *outputs, *owners_out])
        return llvm.LLVMFunctionType([ptr, *inputs, *owners_in], returned)

    def define(self, module: ModuleContext, function: FuncOp) -> None:
        marks = function.attributes
        signature = SIGNATURE if ENTRY in marks else self._signature(module, function)
        cx = FunctionContext(module, Code(signature.inputs.data, function.location))
        parameters = []
        if isinstance(target := marks.get(ENTRY), SymbolRefAttr):
            write_entry_point(cx, function, self._signatures[target.root_reference.data])
        else:
            self._write_body(cx, function, signature.output)
            parameters = [[], *_parameter_attributes(function)]
            parameters += [[] for _ in _counted(module, function.args)]
        definition = module.symbols.define(
            self._symbol(function),
            signature,
            cx.code,
            exported=ENTRY in marks,
            attributes=_function_attributes(function),
            parameter_attributes=parameters,
        )
        definition.location = function.location
        if ENTRY in marks and wants_debug_info(function):  # It is no copy of what it calls.
            definition.location = named(function.sym_name.data, function.location)

    def _write_body(self, cx: FunctionContext, function: FuncOp, returned: Attribute) -> None:
        code = cx.code
        cx.call_state, *arguments = code.parameters
        owners = arguments[len(flatten(function.function_type.inputs.data)) :]
        for parameter, owner in zip(_counted(cx.module, function.args), owners, strict=True):
            cx.owners.define(parameter, owner)
        if function in cx.module.metering.spenders:
            cx.fuel.take()
        results = cx.convert_region(function.body, arguments, function.function_type.outputs.data)
        cx.fuel.put_back()
        results = [*results, *cx.owners.passed_to(_counted(cx.module, results_of(function)))]
        code.add(llvm.ReturnOp(code.struct(returned, [code.constant(False, i1), *results])))
        code.start(cx.failure)
        code.add(llvm.ReturnOp(code.struct(returned, [code.constant(True, i1)])))

    def call(self, cx: FunctionContext, op: CallOp) -> Sequence[SSAValue]:
        code, callee = cx.code, cx.module.functions[callee_of(op)]
        depth = self._guard_depth(cx, op) if callee_of(op) in self._deep else None
        owners = cx.owners.passed_to(_counted(cx.module, callee.args))
        operands = (cx.state(), *cx.flat(op.operands), *owners)
        signature = self._signature(cx.module, callee)
        with cx.fuel.lent() if op in cx.module.metering.spenders else nullcontext():
            returned = code.call(self._symbol(callee), signature, *operands)
        if depth is not None:
            code.store(depth, cx.state(State.DEPTH))
        cx.leave_if(code.member(returned, 0))
        results = [code.member(returned, 1 + i) for i in range(len(flatten(op.result_types)))]
        for position, buffer in enumerate(_counted(cx.module, op.results), 1 + len(results)):
            cx.owners.define(buffer, code.member(returned, position))
        return results

    def _guard_depth(self, cx: FunctionContext, op: CallOp) -> SSAValue:
        """Checks the call depth and the stack, counts one more call, and returns the old count."""
        code = cx.code
        depth = code.load(i64, cx.state(State.DEPTH))
        limit = f"more than {MAX_CALL_DEPTH} calls are in progress"
        fail_unless(cx, op, code.icmp("ult", depth, MAX_CALL_DEPTH), "RecursionError", limit)
        stack_pointer = code.make(llvm.PtrToIntOp, i64, code.intrinsic("llvm.stacksave", ptr))

        def has_room() -> SSAValue:
            return code.icmp("ugt", stack_pointer, code.load(i64, cx.state(State.STACK_LIMIT)))

        with code.when(code.negate(has_room())):
            cx.support("measure_stack", None, cx.state())
            limit = f"more than {STACK_BUDGET >> 20} MiB of stack, or more than this thread has"
            fail_unless(cx, op, has_room(), "RecursionError", f"the calls in progress need {limit}")
        code.store(code.binary(llvm.AddOp, depth, 1), cx.state(State.DEPTH))
        return depth

    def fail(self, cx: FunctionContext, kind: str, message: Message) -> None:
        cx.code.store(cx.string(kind), cx.state(State.KIND))
        printf(cx, "asprintf", cx.state(State.MESSAGE), message)
        cx.code.jump(cx.failure)

    def attempt(self, cx: FunctionContext, name: str, *operands: SSAValue) -> None:
        cx.leave_if(cx.support(name, i1, cx.state(), *operands))

    def allocate(
        self, cx: FunctionContext, size: SSAValue, alignment: int, zeroed: bool, temporary: bool
    ) -> SSAValue:
        options = cx.code.constant(alignment), cx.code.constant(zeroed, i1)
        routine = "allocate_temporary" if temporary else "allocate"
        return cx.support(routine, ptr, cx.state(), size, *options)

    def release(self, cx: FunctionContext, owner: SSAValue) -> None:
        code, foreign = cx.code, cx.support("release", ptr, owner)
        if self._foreign_free is None:
            return
        with code.when(code.negate(code.is_null(foreign))):
            slots = code.stack_slot(2 * ffi.ANY_SIZE)  # The argument, and then the result.
            code.store(code.constant(int(ffi.Tag.INT)), slots)
            code.store(foreign, code.offset(slots, ffi.Field.PAYLOAD.offset))
            where, name = cx.string(""), cx.string(self._foreign_free)
            self.attempt(cx, "call_packed", where, name, slots, code.constant(1, i32))

    def deallocate(self, cx: FunctionContext, data: SSAValue) -> None:
        pass  # The buffer is an argument or a global, or is exposed and freed by the entry point.
