"""Converts the loops that may run on the thread pool. The body of each becomes one function.

Each worker calls that of a parallel `tir.for` once, and the pool hands it ranges:

    i1 worker(state, closure, cursor):
        while next_range(cursor, &range): for i in range: body

That of a threaded loop runs one range. With little work it is called directly:

    if work < MIN_FOLLOWING_WORK: body(state, closure, begin, end, buffers...)
    else:                         threaded_for(state, body, closure, begin, end, work, flags)

The runtime library's `pool.c` describes how the two are shared out, and how they fail.
"""

from collections.abc import Sequence

from xdsl.dialects import llvm
from xdsl.dialects.builtin import i1, i32, i64
from xdsl.ir import Block, Operation, SSAValue

from ...dialects import tir
from ...dialects.limits import MIN_FOLLOWING_WORK
from ...dialects.tir.constant import constant_int
from ...dialects.types import is_buffer
from ...passes.analysis.accesses import access_of
from ...passes.analysis.aliasing import Overlap, overlap
from ...passes.analysis.views import root_of
from ...passes.utils.marks import UNEVEN
from ..llvm.library import UNALIASED_BUFFERS, State, Threading
from .closures import Closure
from .context import FunctionContext
from .control import convert_range
from .table import converts
from .types import ptr

_WORKER = llvm.LLVMFunctionType([ptr, ptr, ptr], i1)
_RANGE_BODY = llvm.LLVMFunctionType([ptr, ptr, i64, i64, *[ptr] * UNALIASED_BUFFERS], i1)


@converts(tir.ForOp)
def _for(cx: FunctionContext, op: tir.ForOp) -> None:
    if cx.call_state is not None and op.is_parallel:
        _convert_parallel(cx, op)
    elif cx.call_state is not None and op.work is not None and _may_have_enough_work(op):
        _convert_threaded(cx, op, cx[op.work])
    else:
        convert_range(cx, op, cx[op.begin], cx[op.end])


def _may_have_enough_work(loop: tir.ForOp) -> bool:
    """Returns false if constants have come to show that a threaded loop never uses the pool."""
    begin, end, work = map(constant_int, loop.operands)
    if begin is not None and end is not None and end - begin < 2:
        return False
    return work is None or work >= MIN_FOLLOWING_WORK or UNEVEN in loop.attributes


def _convert_parallel(outer: FunctionContext, loop: tir.ForOp) -> None:
    def write_loop(cx: FunctionContext) -> None:
        code, cursor = cx.code, cx.code.parameters[2]
        bounds, header = code.stack_slot(16), Block()
        code.jump(header)
        code.start(header)
        with code.when(cx.support("next_range", i1, cursor, bounds)):
            convert_range(cx, loop, *(code.load(i64, code.offset(bounds, at)) for at in (0, 8)))
            code.jump(header)

    closure = Closure(loop)
    worker = outer.code.address_of(closure.define(outer, _WORKER, write_loop))
    operands = worker, closure.store(outer), outer[loop.begin], outer[loop.end]
    with outer.fuel.lent():
        outer.module.host.attempt(outer, "parallel_for", *operands)


def _convert_threaded(outer: FunctionContext, loop: tir.ForOp, work: SSAValue) -> None:
    def write_loop(cx: FunctionContext) -> None:
        convert_range(cx, loop, *cx.code.parameters[2:4])

    code, closure = outer.code, Closure(loop)
    buffers = _unaliased_buffers(loop, list(closure.values))
    closure.start_with(buffers, UNALIASED_BUFFERS)
    # LLVM would turn a short copy that is already vectorised into a call of memcpy.
    body = closure.define(outer, _RANGE_BODY, write_loop, ["noinline", ("no-builtin-memcpy", "")])
    is_uneven = UNEVEN in loop.attributes
    is_nested = any(isinstance(op, tir.ForOp) and op.work for op in loop.body.walk())
    flags = code.constant(Threading.UNEVEN * is_uneven | Threading.NESTED * is_nested, i32)

    begin, end, after = outer[loop.begin], outer[loop.end], Block()
    with code.when(code.icmp("slt", begin, end)), outer.fuel.lent():
        operands = closure.store(outer), begin, end
        if not is_uneven:
            with code.when(code.icmp("ult", work, MIN_FOLLOWING_WORK)):
                unused = [code.undef(ptr)] * (UNALIASED_BUFFERS - len(buffers))
                addresses = *(outer[buffer] for buffer in buffers), *unused
                outer.leave_if(code.call(body, _RANGE_BODY, outer.state(), *operands, *addresses))
                code.jump(after)
        address = code.address_of(body)
        outer.module.host.attempt(outer, "threaded_for", address, *operands, work, flags)
        code.jump(after)
        code.start(after)


def _unaliased_buffers(loop: Operation, captured: Sequence[SSAValue]) -> list[SSAValue]:
    """Returns some captured buffers that overlap no other, and first those that are stored to."""
    buffers = [x for x in captured if is_buffer(x.type)]
    alone = [x for x in buffers if all(x is y or overlap(x, y) is Overlap.NONE for y in buffers)]
    stored = {root_of(x.buffer) for x in map(access_of, loop.walk()) if x and x.writes}
    return sorted(alone, key=lambda x: root_of(x) not in stored)[:UNALIASED_BUFFERS]


@converts(tir.ContextIdOp)
def _context_id(cx: FunctionContext, op: tir.ContextIdOp) -> SSAValue:
    if cx.call_state is None:
        return cx.code.constant(0, i32)
    return cx.code.load(i32, cx.state(State.WORKER))
