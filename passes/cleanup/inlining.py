"""Inlining: puts the body of a small function in place of each call, so that loops can be widened.

    func @square(%a) = a * a;  for i: y[i] = @square(x[i])   =>   for i: y[i] = x[i] * x[i]

A function can be inlined if it has one block, calls nothing, and only computes, loads, stores,
asserts, allocates and takes views. It must be small, unless it is private and called only once. A
private function is erased with its last call.
"""

from collections import defaultdict
from dataclasses import dataclass

from xdsl.dialects import memref
from xdsl.dialects.builtin import ModuleOp, StringAttr
from xdsl.dialects.func import CallOp, FuncOp
from xdsl.ir import Operation, SSAValue
from xdsl.rewriter import Rewriter

from ...dialects.builder import exprs
from ...dialects.tir.launch import launch_around
from ..analysis.accesses import access_of
from ..analysis.kinds import ALLOCATIONS
from ..analysis.nests import MAX_OPS, is_opaque
from ..analysis.signatures import callee_of, functions, is_public
from ..analysis.structure import ancestors
from ..analysis.views import VIEWS
from ..utils.base_pass import Pass
from ..utils.building import before, place, replace
from ..utils.frames import inlined, wants_debug_info
from ..utils.marks import BUFFER_NAME, OUTLINED

_MAX_OPS = 200
"""The most ops that a function may hold and still be copied to several places."""

_ON_BUFFERS = (*ALLOCATIONS, *VIEWS, memref.ExtractStridedMetaDataOp)
"""The ops that make and describe buffers."""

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
            calls: dict[FuncOp, list[CallOp]] = defaultdict(list)
            for op in module.walk():
                if isinstance(op, CallOp):
                    calls[defined[callee_of(op)]].append(op)
            chosen = {callee: _calls_to_inline(callee, sites) for callee, sites in calls.items()}
            if not any(chosen.values()):
                return
            for callee, sites in chosen.items():
                for call in sites:
                    inline_call(call, callee)
                if sites == calls[callee] and not is_public(callee):
                    Rewriter.erase_op(callee)


def _depth(op: Operation) -> int:
    """Returns the number of ops around `op`."""
    return sum(1 for _ in ancestors(op))


def _calls_to_inline(callee: FuncOp, calls: list[CallOp]) -> list[CallOp]:
    """Returns which of all the calls of a function should be inlined."""
    if len(callee.body.blocks) != 1 or OUTLINED in callee.attributes:
        return []
    ops = list(callee.body.walk())[:-1]
    only_moves = len(calls) == 1 and not is_public(callee)
    if len(ops) >= (MAX_OPS if only_moves else _MAX_OPS):
        return []
    opaque = list(filter(is_opaque, ops))
    if not all(isinstance(op, _ON_BUFFERS) for op in opaque):
        return []
    if any(_depth(op) >= _MAX_DEPTH for op in ops):
        return []
    # In a launch, the place of an allocation decides which threads share it.
    allowed = (call for call in calls if not (opaque and any(launch_around(call))))
    return [call for call in allowed if _depth(call) < _MAX_DEPTH]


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
