"""Constant folding of tensors: does the work that depends only on weights once, while compiling.

    s = compute (c): gain[c] / sqrt(variance[c] + ε)   =>   s = constant

A compute that only moves elements, as a transpose does, is left for `fuse-tensors`, which makes it
part of an index. So is one that would make a large tensor from small ones, as a broadcast does. One
that would raise is left to do so at run time.
"""

import math
from contextlib import suppress
from dataclasses import dataclass

from xdsl.ir import Operation, SSAValue
from xdsl.rewriter import Rewriter

from ...dialects import tir
from ...dialects.expr import const
from ...dialects.tir.constant import constant_int
from ...dialects.types import element_type, is_tensor, shape_of
from ...dialects.upstream.shortcuts import walk
from ..analysis.nests import has_loops
from ..analysis.tensors import is_constant, loads_from, loads_in, may_fail
from ..utils import remarks
from ..utils.building import before, replace
from .array_pass import ArrayPass
from .costs import cost_of_element

_ALWAYS_SMALL = 1 << 16
"""A tensor of this many elements may be folded even if it is larger than what it is made from."""


@dataclass(frozen=True)
class FoldWeights(ArrayPass):
    """Replaces the tensors that are computed from constants alone by their elements."""

    name = "fold-weights"

    def transform(self, function: Operation) -> None:
        sources: dict[SSAValue, int] = {}
        """Maps each tensor that comes from constants alone to the number of elements in those."""
        for op in [x for x in walk(function) if x.results and is_tensor(x.results[0].type)]:
            result = op.results[0]
            if isinstance(op, tir.TensorConstantOp):
                sources[result] = _size(result)
            elif isinstance(op, tir.TensorReshapeOp) and op.tensor in sources:
                sources[result] = sources[op.tensor]
            elif isinstance(op, tir.ComputeOp) and (inputs := _inputs(op)) <= sources.keys():
                sources[result] = sum(sources[x] for x in inputs)
                is_compact = _size(result) <= max(sources[result], _ALWAYS_SMALL)
                if inputs and is_compact and _does_work(op):
                    _fold(op, sources)
        for tensor in [x for x in sources if is_constant(x)]:
            _fold_known_loads(tensor)


def _size(tensor: SSAValue) -> int:
    return math.prod(n or 0 for n in shape_of(tensor.type))


def _does_work(op: tir.ComputeOp) -> bool:
    return cost_of_element(op) > 1 or has_loops(op) or may_fail(op)


def _inputs(op: tir.ComputeOp) -> set[SSAValue]:
    return {load.tensor for load in loads_in(op)}


def _fold(op: tir.ComputeOp, sources: dict[SSAValue, int]) -> None:
    from .evaluation import Evaluator, NotConstant, emit_constant  # NumPy is slow to import.

    del sources[op.result]
    try:
        elements, inputs = Evaluator()[op.result], _inputs(op)
    except NotConstant:
        return
    remarks.applied(op, "folded", "it depends only on constants", settles=True)
    with before(op):
        folded = emit_constant(elements, element_type(op.result.type))
    replace(op, [folded])
    sources[folded.value] = elements.size
    for tensor in inputs:  # At once, so that a model's weights are never held twice.
        if isinstance(tensor.owner, tir.TensorConstantOp) and tensor.first_use is None:
            del sources[tensor]
            Rewriter.erase_op(tensor.owner)


def _fold_known_loads(constant: SSAValue) -> None:
    """Replaces each load of a known element of a constant by that number."""
    for load in loads_from(constant):
        if None not in map(constant_int, load.indices):
            from .evaluation import Evaluator, NotConstant

            with suppress(NotConstant), before(load):
                replace(load, [const(Evaluator()[load.result].item(), load.result.type)])
