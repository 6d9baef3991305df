"""A structured op of linalg as a nest of loops: its extents, its subscripts and its body.

Every such op is a body that runs once for each point of a box. An affine map for each operand says
which element the body gets there, and the body yields a new element for each output.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from xdsl.dialects import cf
from xdsl.dialects.builtin import MemRefType, TensorType
from xdsl.dialects.linalg.ops import IndexOp, YieldOp
from xdsl.ir import Block, Operation, SSAValue
from xdsl.ir.affine import AffineBinaryOpExpr, AffineBinaryOpKind, AffineDimExpr, AffineMap
from xdsl.utils.exceptions import VerifyException

from ....dialects.builder import Index, as_expr, load, store
from ....dialects.diagnostics import position_in, type_list, verify_that
from ....dialects.expr import Expr
from ....dialects.tensor_builder import element_at, with_element_at
from ....dialects.traits import RAISES, changes_state, own_effects
from ....dialects.types import number
from ....dialects.upstream.linalg import element_types
from ...utils.building import place
from ...utils.copying import free_values
from ...utils.tensors import checked
from .checks import all_of, any_of, cannot_overflow, check
from .shapes import check_extent, extents_of_array


class Operand(NamedTuple):
    """An input or an output, with the argument by which the body knows its element."""

    value: SSAValue
    map: AffineMap
    argument: SSAValue


class Slice(NamedTuple):
    """Some of the body's ops, in order, and all the values that they use."""

    ops: list[Operation]
    needs: set[SSAValue]


class StructuredOp:
    """Emits the parts of one op. Making it emits the checks of the op's extents."""

    def __init__(self, op: Operation, maps: Sequence[AffineMap], output_count: int, body: Block):
        verify_that(isinstance(last := body.last_op, YieldOp), "its body must end in linalg.yield")
        assert last is not None
        _verify_types("its body must take", body.arg_types, op.operands)
        self.operands = list(map(Operand, op.operands, maps, body.args))
        self.outputs = self.operands[len(self.operands) - output_count :]
        _verify_types("its body must yield", last.operand_types, [x.value for x in self.outputs])
        self.yielded = list(last.operands)
        self.ops = list(body.ops)[:-1]
        for inner in self.ops:  # A named op's body is not in the source.
            if position_in(inner.location) is None:
                inner.location = op.location
        self.extents = {x: extents_of_array(Expr(x)) for x in op.operands}
        self.loops = self._find_loops()
        """The trip count of each loop."""
        accessed = [x for x in self.operands if x.argument.first_use or x in self.outputs]
        is_on_tensors = bool(op.results)  # Accesses to memrefs get their checks later.
        self._in_bounds = {x.argument for x in accessed if is_on_tensors and self._check_reach(x)}

    def _find_loops(self) -> list[Index]:
        """Takes each trip count from an axis that the loop runs along, and checks the others."""
        axes = [
            (subscript.position, self.extents[operand.value][axis], axis, position)
            for position, operand in enumerate(self.operands)
            for axis, subscript in enumerate(operand.map.results)
            if isinstance(subscript, AffineDimExpr)
        ]
        trips: dict[int, Index] = {}
        for loop, extent, axis, position in sorted(axes, key=lambda x: isinstance(x[1], Expr)):
            check_extent(extent, trips.setdefault(loop, extent), axis, f"operand {position}")
        return [trips[loop] for loop in range(len(trips))]

    def _check_reach(self, operand: Operand) -> bool:
        """Emits a check for each subscript such as `2 * i + k`. Returns whether all are linear."""
        is_linear = True
        for axis, subscript in enumerate(operand.map.results):
            if not _is_linear(subscript):
                is_linear = False
            elif not isinstance(subscript, AffineDimExpr):
                self._check_subscript(subscript, operand, axis)
        return is_linear

    def _check_subscript(self, subscript: Any, operand: Operand, axis: int) -> None:
        loops = range(len(self.loops))
        low = high = first = subscript.eval([0 for _ in loops], [])
        is_short = []
        for loop, trips in enumerate(self.loops):
            step = subscript.eval([int(other == loop) for other in loops], []) - first
            is_short.append(cannot_overflow(trips, step))
            if step > 0:
                high += (trips - 1) * step
            elif step < 0:
                low += (trips - 1) * step
        extent = self.extents[operand.value][axis]
        if (inside := all_of(*is_short, low >= 0, high < extent)) is not True:
            where = f"axis {axis} of operand {self.operands.index(operand)}"
            message = f"indices {{}} to {{}} are out of bounds for {where}, whose extent is {{}}"
            never_runs = (trips == 0 for trips in self.loops)
            check(any_of(inside, *never_runs), "IndexError", message, low, high, extent)

    def reduced_loops(self, output: Operand) -> list[int]:
        """Returns the loops that keep coming back to one element of an output."""
        used = output.map.used_dims()
        return [loop for loop in range(len(self.loops)) if loop not in used]

    def load(self, operand: Operand, counters: Sequence[Any], array: Expr | None = None) -> Expr:
        """Emits an operand's element at a point. `array` may give a tensor's latest state."""
        array = Expr(operand.value) if array is None else array
        if not isinstance(array.type, TensorType | MemRefType):
            return array
        position: Any = operand.map.eval(counters, [])
        if isinstance(array.type, MemRefType):
            return load(array, *position)
        return self._marked(element_at(array, position), operand)

    def store(self, x: Expr, output: Operand, counters: Sequence[Any], array: Expr) -> Expr:
        """Emits a store to an output's element at a point, and returns the array's next state."""
        position: Any = output.map.eval(counters, [])
        if isinstance(array.type, MemRefType):
            store(x, array, *position)
            return array
        return self._marked(with_element_at(array, position, x), output)

    def _marked(self, x: Expr, operand: Operand) -> Expr:
        return checked(x) if operand.argument in self._in_bounds else x

    def is_pure(self) -> bool:
        """Returns whether the body does nothing but compute, read and assert."""
        inside = (inner for op in self.ops for inner in op.walk())
        return all(isinstance(x, IndexOp | cf.AssertOp) or not changes_state(x) for x in inside)

    def assertions(self) -> list[Operation]:
        """Returns the ops of a pure body that must run, although nothing uses them."""
        return [op for op in self.ops if any(map(_is_assertion, op.walk()))]

    def slice(self, values: Iterable[SSAValue], statements: Iterable[Operation] = ()) -> Slice:
        """Returns the part of the body that computes `values`, and runs `statements`."""
        needs, forced, ops = set(values), set(statements), list[Operation]()
        for op in reversed(self.ops):
            if op in forced or not needs.isdisjoint(op.results):
                ops.append(op)
                needs.update(free_values(op))
        return Slice(ops[::-1], needs)

    def run(
        self,
        part: Slice,
        counters: Sequence[Any],
        given: dict[SSAValue, Expr],
        wanted: Sequence[SSAValue],
    ) -> list[Expr]:
        """Emits a part of the body at one point, and returns the copies of the `wanted` values.

        It loads each argument that the part needs and that is not `given`.
        """
        copies = {argument: x.value for argument, x in given.items()}
        for operand in self.operands:
            if operand.argument in part.needs and operand.argument not in given:
                copies[operand.argument] = self.load(operand, counters).value
        for op in part.ops:
            if isinstance(op, IndexOp):
                loop = number(op.dim)
                verify_that(0 <= loop < len(counters), "it has no loop {} for linalg.index", loop)
                copies[op.result] = as_expr(counters[loop]).value
            else:
                place(op.clone(copies))
        return [Expr(copies.get(x, x)) for x in wanted]


def _verify_types(what: str, given: Sequence[Any], operands: Sequence[SSAValue]) -> None:
    if list(given) != (wanted := element_types(operands)):
        raise VerifyException(f"{what} {type_list(wanted)}, got {type_list(given)}")


def _is_linear(subscript: Any) -> bool:
    if not isinstance(subscript, AffineBinaryOpExpr):
        return True
    lhs, rhs = subscript.lhs, subscript.rhs
    if subscript.kind == AffineBinaryOpKind.Mul and lhs.used_dims() and rhs.used_dims():
        return False
    is_sum_or_product = subscript.kind in (AffineBinaryOpKind.Add, AffineBinaryOpKind.Mul)
    return is_sum_or_product and _is_linear(lhs) and _is_linear(rhs)


def _is_assertion(op: Operation) -> bool:
    return isinstance(op, cf.AssertOp) or RAISES in (own_effects(op) or ())
