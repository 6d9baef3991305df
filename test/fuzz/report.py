"""A failure as a lit test, which expects what the interpreter gives."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from xdsl.dialects import func
from xdsl.dialects.builtin import MemRefType, StringAttr, i1
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue
from xdsl.rewriter import InsertPoint

from xdsl_tir.dialects import tir
from xdsl_tir.dialects.expr import Expr, build_op, const, emit, emitting, inserting
from xdsl_tir.dialects.literals import write
from xdsl_tir.dialects.printing import to_text
from xdsl_tir.dialects.scalars import Number, Scalar
from xdsl_tir.dialects.types import handle, index, scalar_of, shape_of
from xdsl_tir.passes.analysis.signatures import Parameter, signatures
from xdsl_tir.tools.universe import PASSES
from xdsl_tir.tools.values import show_value

from .check import Failure, reference
from .engines import STOCK_PASSES, Engine
from .program import MAIN, Inputs, Program, View


def lit_test(program: Program, failure: Failure, runnable: bool = True) -> str:
    """Unless the interpreter can run the program, the test has the calls but expects nothing."""
    summary = f"Seed {program.seed}, with {failure.engine}: {failure.detail}"
    lines = [_run_line(program, failure.engine), "", *summary.splitlines()]
    if not program.main.function_type.outputs and not _written(program):
        program = _with_a_result(program)
    calls = []
    for inputs in program.calls:
        one = replace(program, calls=(inputs,))
        if len(program.calls) == 1 and _overlaps(inputs) and not program.has_tensors:
            lines.append("The fuzzer passed these overlapping views straight to @viewed.")
            program = one = _with_views_inside(one)
        calls.append(f"EXPECT: {_call(one)} {_expectation(one) if runnable else '?'}")
    return _comments(lines) + to_text(program.module) + _comments(calls)


def _comments(lines: Sequence[str]) -> str:
    return "".join(f"// {line}\n" if line else "\n" for line in lines)


def _run_line(program: Program, engine: Engine) -> str:
    options = "--expect" + " --no-fuse-fma" * (not program.fuse_fma)
    if not engine.passes:
        target = f' --target "{engine.target}"' if engine.target else ""
        return f"RUN: tir-run %s {options}{target}"
    named = [step for step in engine.passes if step.name in PASSES or step in STOCK_PASSES]
    pipeline = ",".join(str(step.pipeline_pass_spec()) for step in named)
    transform = f"tir-opt %s -p '{pipeline}'" if named else "tir-opt %s"
    return f"RUN: {transform} > %t && grep '^// EXPECT' %s >> %t && tir-run %t {options}"


def _literal(x: Number, scalar: Scalar) -> str:
    return hex(scalar.to_bits(x)) if x != x else write(x, scalar)


def _call(program: Program) -> str:
    (inputs,), types = program.calls, program.main.function_type.inputs

    def show(x: Any, scalar: Scalar) -> str:
        if isinstance(x, View):
            bits = inputs.pools[x.pool].bits[x.offset :][: math.prod(x.shape)]
            lanes = np.array([scalar.from_bits(b) for b in bits], object)
            return show(lanes.reshape(x.shape).tolist(), scalar)
        if isinstance(x, list | tuple):
            return f"[{', '.join(show(item, scalar) for item in x)}]"
        return _literal(x, scalar)

    return f"@{MAIN}({', '.join(map(show, inputs.arguments, map(scalar_of, types)))})"


def _written(program: Program) -> list[Parameter]:
    return [p for p in signatures(program.module)[MAIN].parameters if p.written]


def _with_a_result(program: Program) -> Program:
    """EXPECT has no words for a call that only returns."""
    program = replace(program, module=program.module.clone())
    end = program.main.get_return_op()
    with inserting(InsertPoint.before(end), end.location):
        end.operands = [const(True, i1).value]
    program.main.update_function_type()
    return program


def _expectation(program: Program) -> str:
    (outcome,), results = reference(program), program.main.function_type.outputs
    if outcome.error:
        return f"raises {type(outcome.error).__name__}"
    written = _written(program)
    parts = {
        "==": ", ".join(map(show_value, outcome.results, results)),
        "writes": ", ".join(show_value(outcome.arguments[p.position], p.type) for p in written),
        "within": f"{max(program.ulps.values())} ulp" if program.ulps else "",
    }
    return " ".join(f"{keyword} {text}" for keyword, text in parts.items() if text)


def _overlaps(inputs: Inputs) -> bool:
    pools = Counter(x.pool for x in inputs.arguments if isinstance(x, View))
    return any(count > 1 for count in pools.values())


def _with_views_inside(program: Program) -> Program:
    """EXPECT cannot pass buffers that overlap, so a new main takes whole pools and cuts them up."""
    program = replace(program, module=program.module.clone())
    (inputs,), viewed, body = program.calls, program.main, Block()
    viewed.sym_name, viewed.sym_visibility = StringAttr("viewed"), StringAttr("private")
    arguments: list[Any] = [View(n, 0, (len(x.bits),)) for n, x in enumerate(inputs.pools)]
    for pool in inputs.pools:
        body.insert_arg(MemRefType(pool.scalar.type, [len(pool.bits)]), len(body.args))

    def append(op: Operation) -> Sequence[SSAValue]:
        body.add_op(op)
        return op.results

    def operand(x: Any, type: Attribute) -> SSAValue:
        if not isinstance(x, View):
            arguments.append(x)
            return body.insert_arg(type, len(body.args))
        start = build_op(tir.AddressOfOp, handle, Expr(body.args[x.pool]), const(x.offset, index))
        extents = zip(x.shape, shape_of(type), strict=True)
        sizes = [const(n, index) for n, static in extents if static is None]
        return build_op(tir.DeclBufferOp, type, start, *sizes).value

    results = viewed.function_type.outputs.data
    with emitting(append):
        operands = list(map(operand, inputs.arguments, viewed.function_type.inputs))
        emit(func.ReturnOp(*emit(func.CallOp("viewed", operands, results))))
    program.module.body.block.add_op(func.FuncOp(MAIN, (body.arg_types, results), Region(body)))
    return replace(program, calls=(Inputs(tuple(arguments), inputs.pools),))
