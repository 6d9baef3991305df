"""Expresses the extents of tensors as polynomials, so that they can be compared with indices."""

from collections.abc import Iterable

from xdsl.ir import Operation, SSAValue

from ...dialects import tir
from ...dialects.builder import as_expr
from ...dialects.expr import Expr
from ...dialects.tensor_builder import extent_of
from ...dialects.tir.constant import constant_int
from ...dialects.tir.tensors import TAKE_EXTENTS
from ...dialects.types import shape_of
from ..analysis.indices import Indices
from ..analysis.polynomial import INDEX, Atom, Polynomial
from ..utils.building import before, replace

_UPDATES = (tir.TensorStoreOp, tir.TensorPasteOp)


class Extents(Indices):
    """Maps ints to polynomials, in which every `tir.tensor_dim` of one extent is the same atom."""

    def __init__(self) -> None:
        super().__init__()
        self._originals: dict[SSAValue, SSAValue] = {}
        self._unknown: dict[tuple[SSAValue, int], Polynomial] = {}

    def of(self, tensor: SSAValue) -> list[Polynomial]:
        """Returns the extents of a tensor."""
        return [self._along(tensor, axis) for axis in range(len(shape_of(tensor.type)))]

    def fold_queries(self, ops: Iterable[Operation]) -> None:
        """Replaces each `tir.tensor_dim` by the extent, if a type or an operand gives it.

        Any other then asks the tensor from before all updates.
        """
        for op in ops:
            if isinstance(op, tir.TensorDimOp):
                tensor, axis = self._original(op.tensor), constant_int(op.axis) or 0
                if (
                    isinstance(tensor.owner, TAKE_EXTENTS)
                    or shape_of(tensor.type)[axis] is not None
                ):
                    op.result.name_hint = None
                    with before(op):
                        replace(op, [as_expr(extent_of(Expr(tensor), axis))])
                else:
                    op.operands[0] = tensor

    def _original(self, tensor: SSAValue) -> SSAValue:
        """Returns the tensor that a chain of stores and pastes starts from."""
        chain: list[SSAValue] = []
        while tensor not in self._originals and isinstance(tensor.owner, _UPDATES):
            chain.append(tensor)
            tensor = tensor.owner.tensor
        original = self._originals.get(tensor, tensor)
        self._originals.update(dict.fromkeys(chain, original))
        return original

    def _along(self, tensor: SSAValue, axis: int) -> Polynomial:
        if (static := shape_of(tensor.type)[axis]) is not None:
            return Polynomial.of(static)
        tensor = self._original(tensor)
        if isinstance(tensor.owner, TAKE_EXTENTS):
            return self[tensor.owner.extents[axis]]
        if (tensor, axis) not in self._unknown:
            rank = len(self._values), 0
            atom = Atom(rank, INDEX, lambda: as_expr(extent_of(Expr(tensor), axis)))
            self._values[atom], self._unknown[tensor, axis] = tensor, Polynomial.of(atom)
        return self._unknown[tensor, axis]

    def _evaluate(self, value: SSAValue, depth: int) -> Polynomial | None:
        if isinstance(op := value.owner, tir.TensorDimOp):
            return self._along(op.tensor, constant_int(op.axis) or 0)
        return super()._evaluate(value, depth)
