"""Leaves out the checked version of a loop, until some call needs it.

    ...                                       refuse the call unless n <= len(y)
    if n <= len(y): the fast loop       =>    ...
    else:           the checked loop          the fast loop

Few calls fail the test before a versioned loop. If that test needs only the function's arguments,
it moves to the start of the function, where nothing has been stored yet. A call that fails it is
refused, and `build` then compiles the module in full and repeats the call.

A loop in a branch keeps both versions, since the calls that skip it often fail its test.
"""

from xdsl.dialects.builtin import ModuleOp, StringAttr, UnitAttr, i1
from xdsl.dialects.func import FuncOp
from xdsl.ir import Operation, SSAValue
from xdsl.rewriter import InsertPoint, Rewriter

from ...dialects import tir
from ...dialects.tir.constant import constant_int
from ..analysis.globals import keeps_state
from ..analysis.signatures import callers_of, functions, is_public
from ..analysis.structure import LOOPS, ancestors, is_arithmetic
from ..utils.copying import backward_slice
from ..utils.marks import DEFERRED, SPECIALIZED

_MESSAGE = "this call needs the checked version of a loop, which has been left out"
"""What the interpreter says of a refused call. Compiled code asks for that version instead."""


def functions_that_may_refuse(module: ModuleOp) -> list[FuncOp]:
    """Returns the functions whose calls can be repeated in another build of the module."""
    if keeps_state(module):
        return []
    callers = callers_of(module)
    return [
        function
        for name, function in functions(module).items()
        if is_public(function) and not callers[name] and SPECIALIZED not in function.attributes
    ]


def can_test_on_entry(test: SSAValue, loop: Operation, function: FuncOp) -> bool:
    """Returns whether the test before a loop can be made at the start of its function instead."""
    *around, _, _ = loop, *ancestors(loop)  # The last two are the function and the module.
    if not all(isinstance(op, LOOPS) for op in around):
        return False
    if around[-1].parent is not function.body.first_block:
        return False
    ops = backward_slice([test], function)
    known = {*function.args, *(result for op in ops for result in op.results)}
    # A test that cannot be computed exactly has a constant False in it, and may refuse every call.
    has_false = any(x.type == i1 and constant_int(x) == 0 for x in known)
    return not has_false and all(is_arithmetic(op) and known.issuperset(op.operands) for op in ops)


def refuse_unless(test: SSAValue, function: FuncOp) -> None:
    """Moves a test to the start of its function, which then refuses the calls that fail it."""
    properties = {"kind": StringAttr("RuntimeError"), "message": StringAttr(_MESSAGE)}
    refusal = tir.AssertOp.create(operands=[test], properties=properties)
    refusal.attributes[DEFERRED], refusal.location = UnitAttr(), function.location
    ops = backward_slice([test], function)
    for op in ops:
        op.detach()
    Rewriter.insert_op([*ops, refusal], InsertPoint.at_start(function.body.blocks[0]))
