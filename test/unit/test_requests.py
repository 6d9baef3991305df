"""`T.parallel` and `T.vectorized` change the speed of a loop, and not its result.

The oracle is the interpreter, which runs a requested loop in order.
"""

import inspect

import numpy as np
import pytest
from requested_loops import IN_ORDER, PARALLEL
from xdsl.dialects.builtin import StringAttr

from xdsl_tir import frontend as T
from xdsl_tir.dialects import tir
from xdsl_tir.dialects.expr import Expr, emit
from xdsl_tir.dialects.parsing import make_context
from xdsl_tir.dialects.verifier import verify
from xdsl_tir.lowering.pipeline import TirPipeline
from xdsl_tir.passes.building import before
from xdsl_tir.passes.parallel import GrantRequests
from xdsl_tir.runtime import build, interpret, register_func


def arguments_for(function, n):
    """Floats are small whole numbers, so that their sums are exact in any order."""
    rng = np.random.default_rng(n)

    def floats(*shape):
        return rng.integers(-20, 20, shape).astype(float)

    makers = {
        "x": lambda: floats(n),
        "y": lambda: floats(n),
        "m": lambda: floats(n // 3, 6),
        "out": lambda: floats(n // 3, 6),
        "square": lambda: floats(9, 9),
        "cube": lambda: floats(3, 4, 5),
        "strided": lambda: np.asfortranarray(floats(n // 3, 6)),
        "small": lambda: floats(8),
        "odd": lambda: np.where(rng.random(n) < 0.1, np.nan, floats(n)),
        "keys": lambda: rng.integers(0, 8, n),
        "counts": lambda: rng.integers(0, 8, 8),
        "perm": lambda: rng.permutation(n),
        "starts": lambda: np.sort(rng.integers(0, n, 9)),
        "two": lambda: 2,
        "three": lambda: 3,
    }
    return [makers[name]() for name in inspect.signature(function).parameters]


def outcome(module, function, n):
    """The bits of the result and of the arguments."""
    arguments = arguments_for(function, n)
    result = module[function.__name__](*arguments)
    results = result if isinstance(result, tuple) else [result]
    return [repr(np.asarray(x).tolist()) for x in (*results, *arguments)]


def granted(ir, **options):
    """The module as it stands just after the pass."""
    context, pipeline, module = make_context(), TirPipeline(**options), ir.clone()
    pipeline.run_front(context, module)
    for step in pipeline.back():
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


def ir_of(function):
    return T.kernel(function).ir(*arguments_for(function, 30))


@pytest.mark.parametrize("function", PARALLEL + IN_ORDER, ids=lambda f: f.__name__)
def test_a_loop_runs_in_parallel_just_where_the_order_does_not_matter(function):
    ir = ir_of(function)
    module = granted(ir)
    trips = run_backwards(module)
    assert outcome(interpret(module), function, 60) == outcome(interpret(ir), function, 60)
    assert (max(trips, default=0) > 1) == (function in PARALLEL)


@pytest.mark.sweep
@pytest.mark.parametrize("function", PARALLEL + IN_ORDER, ids=lambda f: f.__name__)
def test_compiled_code_gives_what_the_loop_gives_in_order(function):
    ir = ir_of(function)
    serial = ir.clone()
    for op in serial.walk():
        op.attributes.pop("tir.requested", None)
    compiled, reference = build(ir), build(serial)
    for n in (27, 1000, 5003):
        assert outcome(compiled, function, n) == outcome(reference, function, n)
