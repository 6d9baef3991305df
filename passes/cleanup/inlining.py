"""Inlining: puts the body of a small function in place of each call, so that loops can be widened.

    func @square(%a) = a * a;  for i: y[i] = @square(x[i])   =>   for i: y[i] = x[i] * x[i]

A function is small if it has one block, calls nothing, and only computes, loads, stores and
asserts. The function itself is kept.
"""

from dataclasses import dataclass

from xdsl.dialects.builtin import ModuleOp, StringAttr
from xdsl.dialects.func import CallOp, FuncOp
from xdsl.ir import Operation, SSAValue

from ...dialects.builder import exprs
from ..analysis.accesses import access_of
from ..analysis.nests import accesses_in
from ..analysis.signatures import callee_of, functions
from ..utils.base_pass import Pass
from ..utils.building import before, place, replace
from ..utils.frames import inlined, wants_debug_info
from ..utils.marks import BUFFER_NAME

_MAX_OPS = 200
"""The most ops that a function may hold and still be inlined."""

_MAX_DEPTH = 16
"""The depth of nesting that neither a call nor an op of its callee may reach."""

_MAX_CALL_LEVELS = 4
"""The longest chain of calls that is inlined, starting from the innermost callee."""


@dataclass(frozen=True)
class InlineCalls(Pass):
    """Inlines small functions, through a few levels of calls."""

    name = "inline-calls"

    def run(self, module: ModuleOp) -> None:
        defined = functions(module)
        for _ in range(_MAX_CALL_LEVELS):
            calls = [x for x in module.walk() if isinstance(x, CallOp) and _depth(x) < _MAX_DEPTH]
            small = {name for name in set(map(callee_of, calls)) if _is_small(defined[name])}
            if not small:
                return
            for call in calls:
                if callee_of(call) in small:
                    inline_call(call, defined[callee_of(call)])


def _depth(op: Operation) -> int:
    """Returns the number of ops around `op`."""
    parent = op.parent_op()
    return 0 if parent is None else 1 + _depth(parent)


def _is_small(function: FuncOp) -> bool:
    if len(function.body.blocks) != 1:
        return False
    ops = list(function.body.walk())
    if len(ops) > _MAX_OPS or max(map(_depth, ops)) >= _MAX_DEPTH:
        return False
    statements = list(function.body.ops)[:-1]
    return all(accesses_in(op) is not None for op in statements)


def inline_call(call: CallOp, callee: FuncOp) -> None:
    """Replaces a call by a copy of the callee's one block.

    Each access keeps the callee's name for its buffer, so that error messages do not change.
    For debug information, each op's location also records the call.
    """
    *ops, end = callee.body.ops
    values: dict[SSAValue, SSAValue] = dict(zip(callee.args, call.operands, strict=True))
    records_call = wants_debug_info(call)
    with before(call):
        for op in ops:
            copy = op.clone(values)
            place(copy)
            for old, new in zip(op.walk(), copy.walk(), strict=True):
                if records_call:
                    new.location = inlined(old.location, callee, call)
                if (access := access_of(old)) is not None:
                    name = StringAttr(access.buffer.name_hint or "")
                    new.attributes.setdefault(BUFFER_NAME, name)
    replace(call, exprs([values[x] for x in end.operands]))
