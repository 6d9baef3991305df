"""Writes an entry point in tvm-ffi's calling convention.

    i32 __tvm_ffi_saxpy(void* self, TVMFFIAny* args, i32 count, TVMFFIAny* result)

The runtime library's `arguments.c` checks the count of the arguments, and each one's type, shape
and layout, against a table that is written here. That keeps modules small and quick to compile.
In an export, `returning.c` also makes tvm-ffi's tensors of the arrays that a function returns.
"""

import math
from dataclasses import replace

from xdsl.dialects import llvm
from xdsl.dialects.builtin import MemRefType, TensorType, f64, i32, i64
from xdsl.dialects.func import FuncOp
from xdsl.ir import Attribute, SSAValue

from ...dialects.abi import ffi
from ...dialects.abi.ffi import Field
from ...dialects.abi.signature import Parameter, Signature, is_array, returns_directly, tensor_for
from ...dialects.scalars import BY_TYPE
from ...dialects.traits import count_with_noun
from ...dialects.types import (
    element_type,
    handle,
    is_scalar,
    is_strided,
    is_vector,
    layout_of,
    scalar_of,
    shape_of,
    string,
    ui64,
)
from ...passes.analysis.aliasing import in_place_positions
from ...passes.analysis.nests import has_loops
from ...passes.analysis.signatures import former_tensors
from ...passes.safety.disjoint import specialization_of
from ..llvm.library import ANY_STRIDE, Kind, Result, State
from .context import FunctionContext, flatten
from .types import ptr

SIGNATURE = llvm.LLVMFunctionType([ptr, ptr, i32, ptr], i32)

_WRITTEN, _IN_PLACE = 1, 2
"""The flags in the row of a tensor, as `arguments.c` reads them."""


def scalar_row(type: Attribute) -> list[int]:
    """Returns the table's row for a scalar or a pointer: its kind and its range of values."""
    if not is_scalar(type):
        return [Kind.HANDLE if type == handle else Kind.STRING, 0, 0]
    scalar = scalar_of(type)
    if scalar.is_float:
        return [Kind.FLOAT, 0, BY_TYPE[f64].to_bits(scalar.max_finite)]
    kind = Kind.UINT64 if type == ui64 else Kind.INT
    return [kind, int(scalar.lowest), min(int(scalar.highest), 2**63 - 1)]


def _expectation(parameter: Parameter, in_place: bool) -> tuple[str, list[int]]:
    """Returns what an argument must be, both in words and as a row without its message's offset."""
    type = parameter.type
    if is_scalar(type) or type in (handle, string):
        return f"a value of {type}", [*scalar_row(type), 0]
    shape = [-1 if n is None else n for n in shape_of(type)]
    flags = (_WRITTEN if parameter.written else 0) | (_IN_PLACE if in_place else 0)
    row = [Kind.TENSOR, ffi.data_type(scalar_of(type)), flags, len(shape), *shape]
    if is_strided(type):
        strides = [ANY_STRIDE if n is None else n for n in layout_of(type).strides]
        return f"an aligned CPU tensor for {type}", [Kind.STRIDED, *row[1:], *strides]
    return f"a contiguous, aligned CPU tensor for {type}", row


def _as_written(signature: Signature, function: FuncOp) -> Signature:
    """Returns a signature in which the parameters that were tensors have those types again."""
    parameters, tensors = list(signature.parameters), former_tensors(function)
    for p in signature.parameters:
        if p.position in tensors and isinstance(p.type, MemRefType):
            parameters[p.position] = replace(p, type=TensorType(element_type(p.type), p.type.shape))
    return replace(signature, parameters=tuple(parameters))


def _describe(signature: Signature, in_place: list[int]) -> tuple[list[int], str]:
    """Returns the table of a function's arguments, and the messages that the table points into."""
    parameters = list(signature.parameters)
    if not returns_directly(signature.results):  # A tensor follows for each result.
        for i, type in enumerate(signature.results):
            parameters.append(Parameter(len(parameters), f"result {i + 1}", tensor_for(type), True))
    given = signature.parameters if _returns_arrays(signature) else parameters
    messages = [f"{signature.name} takes {count_with_noun(len(given), 'argument')}\0"]
    table, offset = [len(parameters)], 0
    for parameter in parameters:
        words, (kind, *numbers) = _expectation(parameter, parameter.position in in_place)
        offset += len(messages[-1].encode())
        table += [kind, offset, *numbers]
        messages.append(f"{signature.name}: {parameter} must be {words}\0")
    return table, "".join(messages)


def _returns_arrays(signature: Signature) -> bool:
    return any(map(is_array, signature.results))


def _describe_results(signature: Signature) -> tuple[list[int], int]:
    """Returns the table that `returning.c` reads, and how many bytes of scratch space it needs."""
    table, size = [len(signature.results)], ffi.ANY_SIZE * len(signature.parameters)
    for type in signature.results:
        kind = Result.ARRAY if is_array(type) else Result.NUMBER
        if is_vector(type):
            kind = Result.VECTOR
        length = math.prod(tensor_for(type).get_shape())
        table += [kind, ffi.data_type(scalar_of(type)), len(shape_of(type)), length]
        size += ffi.DLTENSOR_SIZE + ffi.ANY_SIZE + 8 * length
    return table, size


def write_entry_point(cx: FunctionContext, entry: FuncOp, signature: Signature) -> None:
    """Writes the body of `entry`, which unpacks the arguments, calls, and reports any error."""
    code, types = cx.code, flatten(entry.function_type.inputs.data[1:])
    _, args, given, result = code.parameters
    function = cx.module.functions[signature.name]
    disjoint = specialization_of(function, cx.module.functions)
    in_place = in_place_positions(disjoint) if disjoint else []
    table, messages = _describe(_as_written(signature, function), in_place)
    words = code.stack_slot(8 * max(len(types), 1))
    constants = code.address_of(cx.module.symbols.table(table)), cx.string(messages)
    returning: list[SSAValue] = []
    if _returns_arrays(signature):
        rows, size = _describe_results(signature)
        returning = [code.address_of(cx.module.symbols.table(rows)), code.stack_slot(size)]
    unpack = "unpack_returning" if returning else "unpack"
    status = cx.support(unpack, i32, args, given, *constants, words, *returning)
    with code.when(code.icmp("slt", status, 0)):
        code.add(llvm.ReturnOp(status))
    arguments = [code.load(type, code.offset(words, i, i64)) for i, type in enumerate(types)]
    cx.call_state = code.stack_slot(State.SIZE)
    cx.support("begin", None, cx.call_state)
    if has_loops(entry):  # It may copy tensors.
        cx.fuel.take()
    for value in cx.convert_block(entry.body.block, [status, *arguments]):
        code.store(code.constant(int(ffi.tag_of(signature.results[0])), i32), result)
        code.store(value, code.offset(result, Field.PAYLOAD.offset))
        if signature.results[0] == ui64:
            cx.support("to_caller", None, result)
    code.jump(cx.failure)  # Success leaves this way too: the state says which it was.
    code.start(cx.failure)
    status = cx.support("finish", i32, cx.call_state)
    if returning:
        status = cx.support("pack_results", i32, status, *returning, result)
    code.add(llvm.ReturnOp(status))
