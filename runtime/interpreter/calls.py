"""Runs calls: to the module's own functions, to C, and to the intrinsics that rules emit."""

import ctypes
from typing import Any

from xdsl.dialects import func
from xdsl.ir import Attribute, Operation
from xdsl.utils.exceptions import VerifyException

from ...dialects import tir
from ...dialects.diagnostics import CompileError, type_list
from ...dialects.tir.base import ValueOp
from ...dialects.tir.calls import GLSL_INSTRUCTIONS, ExternCallOp, LLVMCallOp, UserCallOp
from ...dialects.tir.semantics import lanewise, meaning
from ...dialects.types import is_buffer, is_value, lanes_of, number, scalar_of
from ...passes.analysis.signatures import callee_of
from .machine import Action, Call, Frame, Machine, Running, runs
from .memory import Buffer

_INTRINSICS: dict[str, type[ValueOp]] = {
    "llvm.ceil": tir.CeilOp,
    "llvm.ctpop": tir.PopcountOp,
    "llvm.floor": tir.FloorOp,
    "llvm.fma": tir.FmaOp,
    "llvm.roundeven": tir.RoundOp,
    "llvm.sqrt": tir.SqrtOp,
    "llvm.trunc": tir.TruncOp,
}
"""The LLVM intrinsics that the interpreter knows, each with the op that means the same."""


@runs(func.CallOp)
def _call(op: func.CallOp, machine: Machine) -> Action:
    callee = callee_of(op)
    if not machine.functions[callee].body.blocks:
        return _call_c(op, machine.externs[callee])

    def run(frame: Frame, *arguments: Any) -> Running:
        return (yield Call(op, callee, arguments))

    return run


@runs(tir.CallExternOp, tir.CallPureExternOp)
def _call_extern(op: ExternCallOp, machine: Machine) -> Action:
    return _call_c(op, machine.externs[op.callee.data])


def _c_type(type: Attribute) -> Any:
    if not is_value(type):
        return ctypes.c_size_t
    name = scalar_of(type).dtype
    return getattr(ctypes, "c_" + {"float32": "float", "float64": "double"}.get(name, name))


def _call_c(op: Operation, address: int) -> Action:
    """Returns an action that calls the C function at an address, once for each lane."""
    result_type, lanes = None, None
    if op.results:
        result_type, lanes = _c_type(op.results[0].type), lanes_of(op.results[0].type)
    prototype = ctypes.CFUNCTYPE(result_type, *map(_c_type, op.operand_types))
    function = lanewise(prototype(address), lanes)
    if not any(map(is_buffer, op.operand_types)):
        return lambda frame, *arguments: function(*arguments)

    def call_with_handles(frame: Frame, *arguments: Any) -> Any:
        return function(*(x.handle(frame) if isinstance(x, Buffer) else x for x in arguments))

    return call_with_handles


def _as_op(op: Operation, equivalent: type[ValueOp]) -> Action:
    """Returns an action that computes what an op of the class `equivalent` would."""
    function = meaning(equivalent, op.operands[0].type, op.results[0].type)
    return lambda frame, *operands: function(*operands)


@runs(tir.CallLLVMIntrinOp, tir.CallLLVMPureIntrinOp)
def _call_intrinsic(op: LLVMCallOp, machine: Machine) -> Action:
    name = op.callee.data
    if (equivalent := _INTRINSICS.get(name)) is None:
        known = ", ".join(_INTRINSICS)
        raise CompileError.at(op, f"the interpreter does not know {name}; it knows {known}")
    # The equivalent op's verifier checks the types of the call.
    stand_in = equivalent.create(operands=op.operands, result_types=op.result_types)
    try:
        stand_in.verify_()
    except VerifyException:
        given = f"{type_list(op.operand_types)} -> {type_list(op.result_types)}"
        raise CompileError.at(op, f"{name} cannot have the type {given}") from None
    finally:
        stand_in.drop_all_references()
    return _as_op(op, equivalent)


@runs(tir.CallSpirvPureGlsl450Op)
def _call_glsl(op: tir.CallSpirvPureGlsl450Op, machine: Machine) -> Action:
    return _as_op(op, GLSL_INSTRUCTIONS[number(op.instruction)])


@runs(tir.CallIntrinOp, tir.CallPureIntrinOp)
def _call_users_intrinsic(op: UserCallOp, machine: Machine) -> Action:
    message = f"no rule has lowered {op.callee}; register one with register_intrin_rule"
    raise CompileError.at(op, message)
