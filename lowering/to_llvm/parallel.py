"""Outlines the body of a parallel `tir.for` as a function that each worker of the pool calls once.

    i1 worker(state, closure, cursor):
        while next_range(cursor, &range): for i in range: body

The closure holds the values that the body takes from around the loop. The runtime library's
`pool.c` hands out the ranges, and carries the first error back.
"""

from collections.abc import Sequence

from xdsl.dialects import llvm
from xdsl.dialects.builtin import i1, i32, i64
from xdsl.dialects.func import FuncOp
from xdsl.ir import Block, Operation, SSAValue

from ...dialects import tir
from ...dialects.types import is_value, lanes_of, scalar_of
from ...passes.analysis.structure import ancestors
from ...passes.utils.frames import named, source_name, wants_debug_info
from ..llvm.library import FUNCTION_PREFIX, State
from .code import Code
from .context import FunctionContext, flatten
from .control import convert_range
from .table import converts
from .types import ptr

_WORKER = llvm.LLVMFunctionType([ptr, ptr, ptr], i1)


def _free_values(loop: tir.ForOp) -> list[SSAValue]:
    """Returns the values that the loop's body uses but does not define, in order of first use."""
    ops = list(loop.body.walk())
    blocks = (block for op in (loop, *ops) for region in op.regions for block in region.blocks)
    inside = {*ops, *blocks}
    return list(dict.fromkeys(x for op in ops for x in op.operands if x.owner not in inside))


def _offsets(values: Sequence[SSAValue]) -> list[int]:
    """Returns the offset in the closure of each part of `values`, and then its total size."""
    offsets = [0]
    for type in flatten([value.type for value in values]):
        size = scalar_of(type).size * (lanes_of(type) or 1) if is_value(type) else 8
        offsets.append(offsets[-1] + size + -size % 8)  # Each part is padded to 8 bytes.
    return offsets


def _function_around(op: Operation) -> FuncOp:
    return next(outer for outer in ancestors(op) if isinstance(outer, FuncOp))


def _define_worker(
    outer: FunctionContext, loop: tir.ForOp, captured: list[SSAValue], constants: list[Operation]
) -> str:
    """Defines the function that runs the loop's body, and returns its name.

    It loads `captured` from the closure, and has its own copies of `constants`.
    """
    code = Code(_WORKER.inputs.data, loop.location)
    state, closure, cursor = code.parameters
    cx = FunctionContext(outer.module, code, state)
    parts = zip(flatten([value.type for value in captured]), _offsets(captured), strict=False)
    cx.bind(captured, [code.load(type, code.offset(closure, at), 8) for type, at in parts])
    for constant in constants:
        cx.convert(constant)
    cx.fuel.take()
    bounds, header = code.stack_slot(16), Block()
    code.jump(header)
    code.start(header)
    with code.when(cx.support("next_range", i1, cursor, bounds)):
        convert_range(cx, loop, *(code.load(i64, code.offset(bounds, at)) for at in (0, 8)))
        code.jump(header)
    cx.fuel.put_back()
    code.add(llvm.ReturnOp(code.constant(False, i1)))
    code.start(cx.failure)
    code.add(llvm.ReturnOp(code.constant(True, i1)))
    stem, location = "tir.worker", loop.location
    if wants_debug_info(loop):
        shown = f"{source_name(_function_around(loop))}.parallel"
        stem, location = FUNCTION_PREFIX + shown, named(shown, location)
    name = cx.module.symbols.fresh_name(stem)
    worker = cx.module.symbols.define(name, _WORKER, code, attributes=["nounwind"])
    worker.location = location
    return name


@converts(tir.ForOp)
def _for(cx: FunctionContext, op: tir.ForOp) -> None:
    if not op.is_parallel or cx.call_state is None:
        convert_range(cx, op, cx[op.begin], cx[op.end])
        return
    code, free = cx.code, _free_values(op)
    constants: list[Operation] = [x.owner for x in free if isinstance(x.owner, tir.ConstantOp)]
    captured = [x for x in free if not isinstance(x.owner, tir.ConstantOp)]
    *offsets, size = _offsets(captured)
    closure = code.stack_slot(size)
    for part, offset in zip(cx.flat(captured), offsets, strict=True):
        code.store(part, code.offset(closure, offset), 8)
    worker = code.address_of(_define_worker(cx, op, captured, constants))
    with cx.fuel.lent():
        cx.module.host.attempt(cx, "parallel_for", worker, closure, cx[op.begin], cx[op.end])


@converts(tir.ContextIdOp)
def _context_id(cx: FunctionContext, op: tir.ContextIdOp) -> SSAValue:
    if cx.call_state is None:
        return cx.code.constant(0, i32)
    return cx.code.load(i32, cx.state(State.WORKER))
