"""The fuzzer's programs give on a GPU what they give in the interpreter."""

import dataclasses
import itertools

from fuzz.check import reference
from fuzz.generator import generate, generate_launch
from fuzz.outcome import call, difference
from fuzz.program import MAIN
from xdsl.dialects import func, memref
from xdsl.dialects.builtin import MemRefType, StringAttr
from xdsl.ir import Block, Region
from xdsl.rewriter import InsertPoint

from xdsl_tir.dialects import tir
from xdsl_tir.dialects.expr import Expr, emit, inserting
from xdsl_tir.dialects.types import shape_of
from xdsl_tir.passes.utils.launches import bound_loop
from xdsl_tir.passes.utils.slots import Slots
from xdsl_tir.runtime.cuda.driver import device


def pytest_generate_tests(metafunc):
    metafunc.parametrize("number", range(metafunc.config.getoption("--gpu-programs")))


def is_for_a_gpu(op) -> bool:
    """A GPU does not promise which lanes run together, and a thread has no heap."""
    if isinstance(op, memref.AllocOp | memref.AllocaOp):
        return None not in shape_of(op.memref.type)
    return not isinstance(op, tir.WarpActiveMaskOp)


def first_from(seed: int, generate):
    programs = map(generate, itertools.count(seed))
    return next(x for x in programs if all(map(is_for_a_gpu, x.module.walk())))


def in_one_thread(program):
    """Its module, with `main` called from a kernel. The results come back through buffers."""
    module, type = program.module.clone(), program.main.function_type
    inner = next(op for op in module.ops if op.sym_name.data == MAIN)
    inner.sym_name, inner.sym_visibility = StringAttr("inner"), StringAttr("private")

    def allocate(element, shape):
        return emit(memref.AllocOp([], [], MemRefType(element, shape)))[0]

    with inserting(InsertPoint.at_end(block := Block(arg_types=type.inputs)), inner.location):
        results = [Slots(result, 1, allocate) for result in type.outputs]
        with bound_loop("threadIdx.x", 1):
            given = emit(func.CallOp("inner", block.args, type.outputs.data))
            for slots, x in zip(results, given, strict=True):
                slots[0] = Expr(x)
        emit(func.ReturnOp(*(slots[0].value for slots in results)))
    module.body.block.add_op(func.FuncOp(MAIN, type, Region(block)))
    return module


def compare(gpu, program, module):
    target = f"cuda -arch=sm_{90 if device(0).capability >= 90 and program.seed % 2 else 80}"
    main = gpu(module, target, fuse_fma=program.fuse_fma)[MAIN]
    program = dataclasses.replace(program, ulps={n: ulps + 4 for n, ulps in program.ulps.items()})
    for inputs, wanted in zip(program.calls, reference(program), strict=True):
        got = call(main, inputs)
        # A load whose value is unused need not raise.
        if not isinstance(wanted.error, IndexError) or got.error or got.trampled:
            assert not difference(program, got, wanted), f"seed {program.seed}"


def test_a_launch(gpu, number):
    program = first_from(100 * number, generate_launch)
    compare(gpu, program, program.module)


def test_a_program_in_one_thread(gpu, number):
    program = first_from(100 * number, generate)
    compare(gpu, program, in_one_thread(program))
