"""Runs the pipeline up to `grant-requests`, and tests the parallel loops that the pass makes."""

from xdsl.dialects.builtin import StringAttr

from xdsl_tir.dialects import tir
from xdsl_tir.dialects.expr import Expr, emit
from xdsl_tir.dialects.parsing import make_context
from xdsl_tir.dialects.verifier import verify
from xdsl_tir.lowering.pipeline import TirPipeline
from xdsl_tir.passes.loops.parallel import GrantRequests
from xdsl_tir.passes.utils.building import before
from xdsl_tir.runtime import register_func


def granted(ir, **options):
    """Returns a copy of the module as it stands just after the pass."""
    context, pipeline, module = make_context(), TirPipeline(**options), ir.clone()
    for step in pipeline.passes():
        step.apply(context, module)
        if isinstance(step, GrantRequests):
            verify(module)
            return module


def run_backwards(module):
    """Reverses each parallel loop, and returns a list that will get the trips of those that run."""
    trips = []
    register_func("note_trips", trips.append, override=True)
    for loop in [op for op in module.walk() if isinstance(op, tir.ForOp) and op.is_parallel]:
        begin, end, uses = Expr(loop.begin), Expr(loop.end), list(loop.variable.uses)
        with before(loop):
            callee = {"callee": StringAttr("note_trips")}
            emit(tir.CallPackedOp.create(operands=[(end - begin).value], properties=callee))
        with before(loop.body.block.first_op):
            mirrored = begin + end - 1 - Expr(loop.variable)
        for use in uses:
            use.operation.operands[use.index] = mirrored.value
    return trips
