"""Layout propagation: gives a function's memref parameters strides, to take arrays as they lie.

    func @f(%x: memref<?xf32>)   =>   func @f(%x: memref<?xf32, strided<[?], offset: ?>>)

The layout spreads to the parameter's views, through branches and loops, and into callees. Where it
meets another layout, both are cast to one that holds either. This runs before `normalize-to-core`,
which writes a view's strides into its arithmetic.

A parameter cannot take a layout if it reaches an op that may assume compact memory, such as one
that takes its address or passes it to C.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from xdsl.dialects import func, memref
from xdsl.dialects.builtin import (
    DYNAMIC_INDEX,
    FunctionType,
    MemRefType,
    ModuleOp,
    StridedLayoutAttr,
    StringAttr,
)
from xdsl.ir import Attribute, Operation, SSAValue
from xdsl.rewriter import InsertPoint, Rewriter

from ...dialects import tir
from ...dialects.types import is_buffer, is_strided, is_vector, layout_of, shape_of
from ..analysis.accesses import access_of
from ..analysis.flow import FunctionResult, Variable, flows_of, results_of
from ..analysis.graphs import reachable
from ..analysis.kinds import takes_any_layout
from ..analysis.signatures import callee_of, functions
from ..prepare.normalize.memref import kept_axes

Strides = tuple[int | None, ...]
"""The strides of a memref in elements, with None for each that is known only at run time."""

_Operand = tuple[Operation, int]

_Join = tuple[Variable, ...]
"""The targets of a flow, which must all have one type."""


def isolate(module: ModuleOp, name: str) -> None:
    """Erases the functions that `name` cannot reach, and leaves it as the only public one."""
    defined = functions(module)
    callees = {
        caller: [callee_of(op) for op in function.walk() if isinstance(op, func.CallOp)]
        for caller, function in defined.items()
    }
    reached = reachable([name], callees)
    for other, function in defined.items():
        if other not in reached:
            Rewriter.erase_op(function)
        elif other != name:
            function.sym_visibility = StringAttr("private")


def heeds_strides(module: ModuleOp, name: str) -> bool:
    """Returns whether no strided parameter reaches an op that may assume compact memory."""
    types = enumerate(functions(module)[name].function_type.inputs)
    declared = {position: layout_of(type).strides for position, type in types if is_strided(type)}
    return StridedParameters(module, name).can_take(declared)


class StridedParameters:
    """Propagates layouts from the parameters of one function through a module."""

    def __init__(self, module: ModuleOp, name: str):
        self._defined = functions(module)
        self._parameters = self._defined[name].body.blocks[0].args
        self._calls: dict[func.FuncOp, list[func.CallOp]] = defaultdict(list)
        self._join_of: dict[_Operand, _Join] = {}
        self._incoming: dict[_Join, list[_Operand]] = defaultdict(list)
        for op in module.walk():
            if isinstance(op, func.CallOp):
                self._calls[self._defined[callee_of(op)]].append(op)
            for position, source, targets in flows_of(op, self._defined):
                if is_buffer(source.type):
                    join = tuple(targets)
                    self._join_of[op, position] = join
                    self._incoming[join].append((op, position))

    def can_take(self, wanted: Mapping[int, Strides]) -> bool:
        """Returns whether the parameters at these positions can have these strides."""
        return self._propagate(wanted) is not None

    def give(self, wanted: Mapping[int, Strides]) -> None:
        """Gives the parameters these strides, for which `can_take` must hold.

        This changes the module, so this object must not be used afterwards.
        """
        found = self._propagate(wanted)
        assert found is not None
        for join, operands in self._incoming.items():
            if join in found:
                for op, position in operands:
                    _cast_operand(op, position, found.get(op.operands[position]), found[join])
        for value, strides in found.items():
            if isinstance(value, SSAValue):
                Rewriter.replace_value_with_new_type(value, _with_strides(value.type, strides))
        for function in self._defined.values():
            if function.body.blocks:
                results = [
                    _with_strides(x.type, found[(x,)]) if (x,) in found else x.type
                    for x in results_of(function)
                ]
                inputs = function.body.blocks[0].arg_types
                function.function_type = FunctionType.from_lists(inputs, results)

    def _values_of(self, join: _Join) -> Sequence[SSAValue]:
        """Returns the SSA values that must have a join's type."""
        match join:
            case (FunctionResult(function, position),):
                return [call.results[position] for call in self._calls[function]]
            case _:
                return [x for x in join if isinstance(x, SSAValue)]

    def _propagate(self, wanted: Mapping[int, Strides]) -> dict[SSAValue | _Join, Strides] | None:
        """Returns the strides of all that the parameters reach, or None if an op refuses them."""
        found: dict[SSAValue | _Join, Strides] = {}
        pending: list[SSAValue] = []

        def reach(value: SSAValue, strides: Strides) -> None:
            strides = _common_strides(found.get(value, strides), strides)
            if found.get(value) != strides:
                found[value] = strides
                pending.append(value)

        def meet(join: _Join) -> None:
            incoming = [op.operands[position] for op, position in self._incoming[join]]
            earlier = [found[x] for x in (join, *self._values_of(join)) if x in found]
            strides = (found.get(x, layout_of(x.type).strides) for x in incoming)
            found[join] = _common_strides(*earlier, *strides)
            for value in self._values_of(join):
                reach(value, found[join])

        for position, strides in wanted.items():
            parameter = self._parameters[position]
            reach(parameter, strides)
            if (parameter,) in self._incoming:  # The function calls itself.
                meet((parameter,))
        while pending:
            value = pending.pop()
            strides = found[value]
            for use in value.uses:
                op = use.operation
                if (join := self._join_of.get((op, use.index))) is not None:
                    meet(join)
                elif (view := _strides_of_view(op, strides)) is not None:
                    reach(op.results[0], view)
                elif not _accepts_strides(op, strides):
                    return None
        return found


def _common_strides(*layouts: Strides) -> Strides:
    """Returns the strides on which all the layouts agree, with None for the others."""
    return tuple(axis[0] if len(set(axis)) == 1 else None for axis in zip(*layouts, strict=True))


def _strides_of_view(op: Operation, source: Strides) -> Strides | None:
    """Returns the strides of the result of `op`, if it is a view that suits any source."""
    if isinstance(op, memref.SubviewOp) and len(op.static_strides) == len(source):
        steps = op.static_strides.get_values()
        strides = [
            None if stride is None or step == DYNAMIC_INDEX else stride * step
            for stride, step in zip(source, steps, strict=True)
        ]
        return tuple(strides[axis] for axis in kept_axes(op))
    if isinstance(op, memref.ExpandShapeOp) and source:
        return (*[None] * (len(shape_of(op.result.type)) - 1), source[-1])
    return source if isinstance(op, memref.CastOp) and is_buffer(op.dest.type) else None


def _accepts_strides(op: Operation, strides: Strides) -> bool:
    """Returns whether `op` means the same on a memref with these strides as on a compact one."""
    if access := access_of(op):
        return not is_vector(access.value.type) or access.is_scattered or strides[-1] == 1
    if isinstance(op, tir.AddressOfOp):
        return all(isinstance(use.operation, tir.PrefetchOp) for use in op.results[0].uses)
    return takes_any_layout(op)


def _with_strides(type: Attribute, strides: Strides) -> MemRefType:
    assert isinstance(type, MemRefType)
    layout = StridedLayoutAttr(strides, None)
    return MemRefType(type.element_type, type.shape, layout, type.memory_space)


def _cast_operand(op: Operation, position: int, has: Strides | None, wanted: Strides) -> None:
    """Casts an operand to the `wanted` strides, unless it has them."""
    if has != wanted:
        operand = op.operands[position]
        cast = memref.CastOp.get(operand, _with_strides(operand.type, wanted))
        cast.location = op.location
        Rewriter.insert_op(cast, InsertPoint.before(op))
        op.operands[position] = cast.dest
