"""Recognises scatters: stores through indices read from data, such as `out[perm[i]] = x[i]`.

No analysis can tell whether two iterations meet there, so the request is taken as the user's word
that they do not. The sanitizer checks that word: it runs the loop in order, and notes for each
element the first iteration that stored to it.
"""

from collections.abc import Sequence

from xdsl.dialects import memref
from xdsl.dialects.func import CallOp
from xdsl.ir import Operation, SSAValue

from ....dialects.builder import exprs, load, store, when
from ....dialects.expr import Expr, emit_assert
from ....dialects.tir.logic import ComparisonOp
from ....dialects.types import index, is_buffer, scalar_of
from ...analysis.accesses import Access, access_of
from ...analysis.flow import sources_of
from ...analysis.nests import axes_of
from ...analysis.structure import is_arithmetic
from ...cleanup.inlining import inline_call
from ...utils.buffers import address_as_number, lent_address, reach, zeros
from ...utils.building import before
from ...utils.launches import bits_of
from .conflicts import Conflicts
from .footprint import Footprint, Kind, Program, Touch, Value

_MAX_DEPTH = 32


def is_scatter(footprint: Footprint, root: SSAValue) -> bool:
    """Returns whether the loop only stores to a root, and only data can make iterations meet."""
    touches = footprint.touches[root]
    if not all(x.kind is Kind.WRITE and x.indices is not None for x in touches):
        return False
    origins, conflicts = _Origins(footprint), Conflicts(footprint, may_assume=False)
    trusted = set(filter(origins.is_placed_by_data, touches))
    others = ((a, b) for a in touches for b in touches if not {a, b} <= trusted)
    return bool(trusted) and conflicts.never_meet(others) is True


class _Origins:
    """Tells which ints come from data that each iteration reads for itself."""

    def __init__(self, footprint: Footprint):
        self._footprint, self._known = footprint, dict[Value, bool]()
        self._conflicts = Conflicts(footprint, may_assume=True)
        touches = (x for same_root in footprint.touches.values() for x in same_root)
        self._reads = {(x.op, x.frame): x for x in touches if x.indices is not None}

    def is_placed_by_data(self, touch: Touch, depth: int = 0) -> bool:
        """Returns whether the view or an index of an access comes from such data."""
        values = [touch.view, *(Value(i, touch.frame) for i in touch.indices or ())]
        return any(self._is_data(x, depth) for x in values)

    def _is_data(self, value: Value, depth: int) -> bool:
        value = self._footprint.resolve(value)
        if self._footprint.is_outside(value) or depth > _MAX_DEPTH:
            return False
        if value not in self._known:
            self._known[value] = True  # A carried value is data if it starts and goes on as data.
            self._known[value] = self._examine(value, depth + 1)
        return self._known[value]

    def _examine(self, value: Value, depth: int) -> bool:
        """Returns whether a value is data, judging by the op or the loop that defines it."""
        op, inputs = value.ssa.owner, list[SSAValue]()
        if merged := sources_of(value.ssa):
            return all(self._is_data(value.beside(x), depth) for x in merged)
        if not isinstance(op, Operation):
            inputs = [x.begin for x in axes_of(op.parent_op()) if x.variable is value.ssa]
        elif (read := self._reads.get((op, value.frame))) is not None:
            is_its_own = self._conflicts.never_meet([(read, read)]) is not False
            return is_its_own or self.is_placed_by_data(read, depth)
        elif isinstance(op, memref.ReinterpretCastOp):
            inputs = list(op.offsets)
        elif is_arithmetic(op) and not isinstance(op, ComparisonOp):
            inputs = [x for x in op.operands if not is_buffer(x.type)]
        return any(self._is_data(value.beside(x), depth) for x in inputs)


def watch_scatters(loop: Operation, roots: Sequence[SSAValue], program: Program) -> None:
    """Makes the loop raise where two iterations store different bits to one element."""
    while True:
        footprint = Footprint(loop, program)
        calls = {x.frame[0] for root in roots for x in footprint.touches[root] if x.frame}
        if not calls:
            break
        for call in [op for op in loop.walk() if isinstance(op, CallOp) and op in calls]:
            inline_call(call, footprint.callee(call))
    for root in roots:
        with before(loop):
            low, high = reach(root)
            lowest = address_as_number(lent_address(root)) + low * scalar_of(root.type).size
            writers = zeros(index, [high - low])
        for access in filter(None, (access_of(x.op) for x in footprint.touches[root])):
            _check_store(access, loop, writers, lowest)


def _check_store(access: Access, loop: Operation, writers: SSAValue, lowest: Expr) -> None:
    """Emits the check before one store.

    `writers` has an entry for each element from the address `lowest` on. That is 0, or the number
    of the iteration that first stored there, counting from 1.
    """
    (axis,), position = axes_of(loop), exprs(access.indices)
    with before(access.op):
        old = load(access.buffer, *position)  # This raises for an index that is out of bounds.
        address = address_as_number(lent_address(access.buffer, position))
        element = (address - lowest) // scalar_of(access.buffer.type).size
        writer, iteration = load(writers, element), Expr(axis.variable) - Expr(axis.begin) + 1
        with when(writer == 0):
            store(iteration, writers, element)
        name = f"%{access.buffer.name_hint}" if access.buffer.name_hint else "an array"
        emit_assert(
            (writer == 0) | (writer == iteration) | (bits_of(old) == bits_of(Expr(access.value))),
            "RuntimeError",
            f"data race: iterations {{}} and {{}} of a parallel loop both store to {name}"
            f"[{', '.join(['{}'] * len(position))}]",
            writer - 1 + Expr(axis.begin),
            Expr(axis.variable),
            *position,
        )
