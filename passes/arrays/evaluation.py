"""Evaluates tensors that depend only on constants, with NumPy, a whole tensor at a time.

Each scalar of a compute's body becomes an array with an axis for each counter around it, of length
1 where the scalar does not depend on that counter. Exact ops give the bits that they would at run
time. A sum may add in another order, and a math function gives what the interpreter does.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any, cast

import numpy as np
from xdsl.dialects.builtin import BytesAttr, DenseIntOrFPElementsAttr, TensorType
from xdsl.ir import Attribute, Block, Operation, SSAValue

from ...dialects import tir
from ...dialects.expr import Expr, build_op
from ...dialects.scalars import Scalar
from ...dialects.tir.base import ValueOp
from ...dialects.tir.constant import constant_value
from ...dialects.tir.control import yielded
from ...dialects.tir.semantics import meaning, reduction_identity
from ...dialects.types import is_scalar, is_tensor, scalar_of, shape_of
from ..analysis.structure import BRANCHES, blocks_of
from ..utils.marks import CHECKED

Array = np.ndarray[Any, np.dtype[Any]]

_MAX_POINTS = 1 << 27
"""The most points that a compute may have, with those of the reductions in it."""

_MAX_SINGLY = 1 << 17
"""The most elements for which an op that NumPy lacks is evaluated one at a time."""

_ON_ANY: dict[type[Operation], Callable[..., Any]] = {
    tir.AddOp: np.add,
    tir.SubOp: np.subtract,
    tir.MulOp: np.multiply,
    tir.NegOp: np.negative,
    tir.AbsOp: np.abs,
    tir.EqOp: np.equal,
    tir.NeOp: np.not_equal,
    tir.LtOp: np.less,
    tir.LeOp: np.less_equal,
    tir.GtOp: np.greater,
    tir.GeOp: np.greater_equal,
    tir.SelectOp: np.where,
    tir.BitwiseAndOp: np.bitwise_and,
    tir.BitwiseOrOp: np.bitwise_or,
    tir.BitwiseXorOp: np.bitwise_xor,
    tir.BitwiseNotOp: np.invert,
}
_ON_INTS = _ON_ANY | {tir.MinOp: np.minimum, tir.MaxOp: np.maximum}
_ON_FLOATS = _ON_ANY | {tir.DivOp: np.divide, tir.SqrtOp: np.sqrt, tir.IsNanOp: np.isnan}
"""The ops for which NumPy has our meaning. Its `maximum` of floats ignores the sign of a zero."""


class NotConstant(Exception):
    """The value is not known until run time, may raise, or would take too long to evaluate."""


def _dtype(type: Attribute) -> np.dtype[Any]:
    if not (is_scalar(type) or is_tensor(type)) or scalar_of(type).dtype == "bfloat16":
        raise NotConstant
    return np.dtype(scalar_of(type).dtype)


def array_of(constant: tir.TensorConstantOp) -> Array:
    """Returns the elements of a constant, without copying them unless they are bools."""
    value = cast(DenseIntOrFPElementsAttr, constant.value)
    type, data, shape = value.type, value.data.data, value.get_shape()
    if scalar_of(type).is_bool:
        return (np.frombuffer(data, np.uint8) != 0).reshape(shape)
    return np.frombuffer(data, _dtype(type)).reshape(shape)


def emit_constant(elements: Array, element: Attribute) -> Expr:
    """Emits a `tir.tensor_constant`."""
    type: Any = TensorType(element, elements.shape)
    if scalar_of(element).is_bool:  # xDSL keeps true as the i1 −1.
        elements = -elements.astype(np.int8)
    value = DenseIntOrFPElementsAttr(type, BytesAttr(elements.tobytes()))
    return build_op(tir.TensorConstantOp, type, value=value)


class Evaluator:
    """Gives the values that the program defines, at all the points of some counters at once."""

    def __init__(self, tensors: dict[SSAValue, Array] | None = None):
        self._tensors = {} if tensors is None else tensors
        self._scalars: dict[SSAValue, Array] = {}
        self._grid: tuple[int, ...] = ()
        """The trip counts of the counters, outermost first."""
        self._active: Array = np.array(True)
        """Whether each point of the grid comes to the block that is being evaluated."""

    def __getitem__(self, value: SSAValue) -> Array:
        """Returns a whole tensor, or a scalar at each point. It may raise `NotConstant`."""
        known = self._tensors if is_tensor(value.type) else self._scalars
        if value not in known:
            if not isinstance(op := value.owner, Operation) or len(op.results) != 1:
                raise NotConstant
            dtype = _dtype(value.type)
            with np.errstate(all="ignore"):
                known[value] = np.asarray(self._evaluate(op), dtype)
        return known[value]

    def within(self, counters: dict[SSAValue, range]) -> "Evaluator":
        """Returns an evaluator for the body of a loop over these counters."""
        inner, added = Evaluator(self._tensors), (1,) * len(counters)
        inner._grid = (*self._grid, *map(len, counters.values()))
        if math.prod(inner._grid) > _MAX_POINTS:
            raise NotConstant
        inner._active = self._active.reshape(self._active.shape + added)
        inner._scalars = {value: x.reshape(x.shape + added) for value, x in self._scalars.items()}
        for axis, (counter, steps) in enumerate(counters.items(), start=len(self._grid)):
            shape = [-1 if n == axis else 1 for n in range(len(inner._grid))]
            inner._scalars[counter] = np.arange(steps.start, steps.stop).reshape(shape)
        return inner

    def _number(self, value: SSAValue) -> int:
        if (x := self[value]).size != 1:
            raise NotConstant
        return x.item()

    def _evaluate(self, op: Operation) -> Any:
        match op:
            case tir.ConstantOp():
                return constant_value(op.result)
            case tir.TensorConstantOp():
                return array_of(op)
            case tir.TensorReshapeOp() if None not in shape_of(op.result.type):
                shape = [self._number(extent) for extent in op.extents]
                if math.prod(shape) != self[op.tensor].size:
                    raise NotConstant
                return self[op.tensor].reshape(shape)
            case tir.ComputeOp() if None not in shape_of(op.result.type):
                axes = {variable: range(self._number(extent)) for variable, extent in op.axes()}
                inner = Evaluator(self._tensors).within(axes)
                return np.broadcast_to(inner._run(op.body.block), inner._grid)
            case tir.TensorLoadOp():
                return self._load(op)
            case tir.ReduceOp():
                return self._reduce(op)
            case ValueOp() if not isinstance(op, tir.ReinterpretOp):
                return _apply(op, [self[x] for x in op.operands])
            case _ if isinstance(op, BRANCHES):
                return self._branch(op)
            case _:
                raise NotConstant

    def _run(self, block: Block) -> Array:
        """Evaluates all the ops of a block, and returns what it yields."""
        for op in list(block.ops)[:-1]:
            if isinstance(op, tir.AssertOp):
                self._require(self[op.cond])
            elif len(op.results) == 1:
                self[op.results[0]]
            else:
                raise NotConstant
        return self[yielded(block)[0]]

    def _require(self, holds: Array) -> None:
        if not (holds | ~self._active).all():
            raise NotConstant

    def _load(self, op: tir.TensorLoadOp) -> Array:
        elements, position = self[op.tensor], list[Array]()
        if elements.size == 0:
            raise NotConstant
        for value, extent in zip(op.indices, elements.shape, strict=True):
            i = self[value]
            if CHECKED not in op.attributes:
                self._require((i >= 0) & (i < extent))
            position.append(np.clip(i, 0, extent - 1))  # For the points that are not active.
        return elements[tuple(position)]

    def _branch(self, op: Operation) -> Array:
        cond, outer, results = self[op.operands[0]], self._active, list[Array]()
        for block, taken in zip(blocks_of(op), (cond, ~cond), strict=True):
            self._active = outer & taken
            results.append(self._run(block))
        self._active = outer
        return np.where(cond, *results)

    def _reduce(self, op: tir.ReduceOp) -> Array:
        scalar, kind = scalar_of(op.result.type), op.kind.data
        if scalar.is_float and kind != "sum":
            raise NotConstant
        ranges = {k: range(self._number(begin), self._number(end)) for k, begin, end in op.ranges()}
        inner = self.within(ranges)
        terms = np.broadcast_to(inner._run(op.body.block), inner._grid)
        combine = {"sum": np.add, "max": np.maximum, "min": np.minimum}[kind]
        return combine.reduce(
            terms,
            axis=tuple(range(len(self._grid), terms.ndim)),
            dtype=np.float64 if scalar.is_float else terms.dtype,
            initial=reduction_identity(kind, scalar),
        )


def _apply(op: ValueOp, operands: Sequence[Array]) -> Any:
    """Applies an op on scalars to arrays of them."""
    source, target = op.operands[0].type, op.results[0].type
    table = _ON_FLOATS if scalar_of(source).is_float else _ON_INTS
    if (function := table.get(type(op))) is not None:
        return function(*operands)
    if isinstance(op, tir.CastOp) and not _saturates(scalar_of(source), scalar_of(target)):
        return operands[0].astype(_dtype(target))
    if np.broadcast(*operands).size > _MAX_SINGLY:
        raise NotConstant
    return np.frompyfunc(meaning(type(op), source, target), len(operands), 1)(*operands)


def _saturates(source: Scalar, target: Scalar) -> bool:
    return source.is_float and target.is_int
