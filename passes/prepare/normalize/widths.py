"""Holds an int of an unusual width, or with an explicit sign, in the next wider int of tir.

    i4, si4     =>   i8, extended by its sign        ui4        =>   ui8, extended by zeros
    i24, si32   =>   i32                             si1, ui1   =>   i1

`widen_ints` changes every such type in place, which is all that an op needs if it only moves
values. An op that computes gets a note of the true widths, which `odd_ints.py` and the lowerings of
`vector` then follow. Ints of more than 64 bits are left to `wide_ints.py`.
"""

import operator
from collections.abc import Iterator, Sequence
from importlib import import_module
from typing import Any

from xdsl.dialects import builtin
from xdsl.dialects.builtin import ArrayAttr, DenseArrayBase, IntegerType, Signedness, i1, i32
from xdsl.ir import Operation, SSAValue, TypeAttribute
from xdsl.rewriter import Rewriter
from xdsl.traits import ConstantLike

from ....dialects.diagnostics import CompileError
from ....dialects.expr import Expr
from ....dialects.scalars import BY_DTYPE, BY_TYPE
from ....dialects.types import element_type, scalar_of
from ....support.memo import cached_by_identity
from ...analysis.kinds import is_atomic, is_load, is_select, is_store

WIDTHS = "tir.widths"
"""On an op whose ints were widened, the true width of each operand and then of each result."""

_HOLD_TYPES = (
    builtin.VectorType,
    builtin.MemRefType,
    builtin.TensorType,
    builtin.UnrankedMemRefType,
    builtin.UnrankedTensorType,
    builtin.FunctionType,
    builtin.IntegerAttr,
    builtin.DenseIntOrFPElementsAttr,  # xDSL already stores each element in the wider type.
)

_COMPUTING = ("arith", "math", "vector")


def _widened(attribute: Any) -> Any:
    """Returns a type or an attribute with its ints widened, or the same object if none is odd."""
    if isinstance(attribute, IntegerType):
        if attribute in BY_TYPE or not 0 < (bits := attribute.bitwidth) <= 64:
            return attribute
        if bits == 1:
            return i1
        kind = "uint" if attribute.signedness.data == Signedness.UNSIGNED else "int"
        return BY_DTYPE[f"{kind}{max(8, 1 << (bits - 1).bit_length())}"].type
    if not isinstance(attribute, (ArrayAttr, *_HOLD_TYPES)):
        return attribute
    old: Any = attribute.data if isinstance(attribute, ArrayAttr) else attribute.parameters
    new = tuple(map(_widened, old))
    return attribute if all(map(operator.is_, old, new)) else attribute.new(new)


_widened_type = cached_by_identity(_widened)


def _defined_by(op: Operation) -> Iterator[SSAValue]:
    yield from op.results
    for region in op.regions:
        for block in region.blocks:
            yield from block.args


def _has_odd_ints(op: Operation) -> bool:
    """Returns whether an op defines a value, a function or a global whose type holds an odd int."""
    types = [value.type for value in (_defined_by(op) if op.regions else op.results)]
    if "sym_name" in op.properties:
        types += [x for x in op.properties.values() if isinstance(x, TypeAttribute)]
    return any(_widened_type(type) is not type for type in types)


def widen_ints(ops: Sequence[Operation]) -> bool:
    """Widens the odd ints among all the ops of a module, and returns whether there were any."""
    if not (definers := list(filter(_has_odd_ints, ops))):
        return False
    import_module(".odd_ints", __package__)
    values = [x for op in definers for x in _defined_by(op) if _widened_type(x.type) is not x.type]
    for op in {*definers, *(use.operation for value in values for use in value.uses)}:
        op.properties = {name: _widened(x) for name, x in op.properties.items()}
        if _computes(op):
            elements = map(element_type, (*op.operand_types, *op.result_types))
            widths = [x.bitwidth if isinstance(x, IntegerType) else 0 for x in elements]
            op.attributes[WIDTHS] = DenseArrayBase.from_list(i32, widths)
    for value in values:
        Rewriter.replace_value_with_new_type(value, _widened_type(value.type))
    return True


def _computes(op: Operation) -> bool:
    """Returns whether what an op does may depend on the width of its ints."""
    if "unsignedCmp" in op.attributes or is_atomic(op):
        raise CompileError.at(op, "it is supported only on ints of 8, 16, 32 or 64 bits")
    only_moves = op.has_trait(ConstantLike) or is_select(op) or is_load(op) or is_store(op)
    return op.dialect_name() in _COMPUTING and not only_moves


def true_width(op: Operation, position: int) -> int:
    """Returns the bits of an element of an operand or, counting on from those, of a result."""
    widths: Any = op.attributes.get(WIDTHS)
    noted = 0 if widths is None else widths.get_values()[position]
    return noted or scalar_of((*op.operand_types, *op.result_types)[position]).bits


def wrapped(x: Expr, bits: int) -> Expr:
    """Emits the low bits of an int, extended by its sign if its type has one."""
    spare = x.scalar.bits - bits
    return x << spare >> spare if spare else x
