"""The ops of `vector` that load and store, on vectors of any rank, and on tensors too."""

from abc import ABC
from typing import Any

from xdsl.dialects.builtin import (
    AffineMapAttr,
    ArrayAttr,
    BoolAttr,
    DenseArrayBase,
    IndexType,
    IntegerType,
    MemRefType,
    TensorType,
    VectorType,
    i1,
    i32,
)
from xdsl.ir import Attribute, Operation, SSAValue
from xdsl.ir.affine import AffineConstantExpr, AffineMap
from xdsl.irdl import (
    AttrSizedOperandSegments,
    IRDLOperation,
    ParsePropInAttrDict,
    irdl_op_definition,
    operand_def,
    opt_operand_def,
    opt_prop_def,
    opt_result_def,
    prop_def,
    result_def,
    traits_def,
    var_operand_def,
)
from xdsl.parser import Parser
from xdsl.traits import MemoryReadEffect, MemoryWriteEffect, Pure

from ..diagnostics import type_list, verify_that
from ..types import element_type, shape_of
from .syntax import parse_colon_type, parse_indices, parse_operands
from .vector_shapes import axes_named_by, shape, verify_vector


class _AccessOp(IRDLOperation, ABC):
    """An op that moves a vector to or from `base`, starting at `indices`."""

    def verify_access(self, base: SSAValue, indices: Any, vector: SSAValue) -> None:
        rank = len(shape_of(base.type))
        verify_that(len(indices) == rank, "it needs an index for each axis of {}", base.type)
        holds = element_type(element_type(base.type)) == element_type(vector.type)
        verify_that(holds, "{} does not hold the elements of {}", base.type, vector.type)

    def verify_updated(self, base: SSAValue) -> None:
        """Checks that a store to a tensor returns the new tensor, and one to a memref nothing."""
        wanted = (base.type,) if isinstance(base.type, TensorType) else ()
        if wanted != tuple(self.result_types):
            given = type_list(self.result_types)
            verify_that(False, "it must return {}, got {}", type_list(wanted), given)


def _verify_rank(base: SSAValue, vector: SSAValue) -> None:
    message = "{} has too few axes for the lanes of {} to lie along"
    verify_that(len(shape(vector)) <= len(shape_of(base.type)), message, base.type, vector.type)


class _WholeOp(_AccessOp, ABC):
    nontemporal = opt_prop_def(BoolAttr)
    irdl_options = (ParsePropInAttrDict(),)

    def verify_whole(self, base: SSAValue, indices: Any, vector: SSAValue) -> None:
        self.verify_access(base, indices, vector)
        if isinstance(element := element_type(base.type), VectorType):
            verify_vector("the vector", vector, element.get_shape(), element_type(element))
        else:
            _verify_rank(base, vector)


@irdl_op_definition
class LoadOp(_WholeOp):
    name = "vector.load"
    base = operand_def(MemRefType)
    indices = var_operand_def(IndexType)
    result = result_def(VectorType)
    assembly_format = "$base `[` $indices `]` attr-dict `:` type($base) `,` type($result)"

    def verify_(self) -> None:
        self.verify_whole(self.base, self.indices, self.result)


@irdl_op_definition
class StoreOp(_WholeOp):
    name = "vector.store"
    vector = operand_def(VectorType)
    base = operand_def(MemRefType)
    indices = var_operand_def(IndexType)
    assembly_format = (
        "$vector `,` $base `[` $indices `]` attr-dict `:` type($base) `,` type($vector)"
    )

    def verify_(self) -> None:
        self.verify_whole(self.base, self.indices, self.vector)


_MASKED = (
    "$base `[` $indices `]` `,` $mask `,` $value attr-dict "
    "`:` type($base) `,` type($mask) `,` type($value)"
)


class _MaskedOp(_AccessOp, ABC):
    """`value` is the vector to store or, for a load, what the lanes that are off get."""

    base = operand_def(MemRefType)
    indices = var_operand_def(IndexType)
    mask = operand_def(VectorType)
    value = operand_def(VectorType)

    def verify_(self) -> None:
        self.verify_access(self.base, self.indices, self.value)
        _verify_rank(self.base, self.value)
        verify_vector("the mask", self.mask, shape(self.value), i1)


class _MaskedLoadOp(_MaskedOp, ABC):
    result = result_def(VectorType)
    traits = traits_def(MemoryReadEffect())


@irdl_op_definition
class MaskedLoadOp(_MaskedLoadOp):
    name = "vector.maskedload"
    assembly_format = f"{_MASKED} `into` type($result)"


@irdl_op_definition
class ExpandLoadOp(_MaskedLoadOp):
    name = "vector.expandload"
    assembly_format = f"{_MASKED} `into` type($result)"


@irdl_op_definition
class MaskedStoreOp(_MaskedOp):
    name = "vector.maskedstore"
    traits = traits_def(MemoryWriteEffect())
    assembly_format = _MASKED


@irdl_op_definition
class CompressStoreOp(_MaskedOp):
    name = "vector.compressstore"
    traits = traits_def(MemoryWriteEffect())
    assembly_format = _MASKED


_INDEXED = (
    "$base `[` $indices `]` `[` $offsets `]` `,` $mask `,` $value attr-dict "
    "`:` type($base) `,` type($offsets) `,` type($mask) `,` type($value)"
)


class _IndexedOp(_AccessOp, ABC):
    base = operand_def(MemRefType | TensorType)
    indices = var_operand_def(IndexType)
    offsets = operand_def(VectorType)
    mask = operand_def(VectorType)
    value = operand_def(VectorType)

    def verify_indexed(self) -> None:
        offsets, value = self.offsets, self.value
        self.verify_access(self.base, self.indices, value)
        verify_that(self.indices, "{} has no axis for the lanes to lie along", self.base.type)
        verify_vector("the mask", self.mask, shape(value), i1)
        are_ints = isinstance(element_type(offsets.type), IntegerType | IndexType)
        fits = are_ints and shape(offsets) == shape(value)
        verify_that(fits, "{} cannot index {}", offsets.type, value.type)


@irdl_op_definition
class GatherOp(_IndexedOp):
    name = "vector.gather"
    result = result_def(VectorType)
    traits = traits_def(MemoryReadEffect())
    assembly_format = f"{_INDEXED} `into` type($result)"

    def verify_(self) -> None:
        self.verify_indexed()


@irdl_op_definition
class ScatterOp(_IndexedOp):
    name = "vector.scatter"
    result = opt_result_def(TensorType)
    traits = traits_def(MemoryWriteEffect())
    assembly_format = f"{_INDEXED} (`->` type($result)^)?"

    def verify_(self) -> None:
        self.verify_indexed()
        self.verify_updated(self.base)


@irdl_op_definition
class TypeCastOp(IRDLOperation):
    name = "vector.type_cast"
    source = operand_def(MemRefType)
    result = result_def(MemRefType)
    traits = traits_def(Pure())
    assembly_format = "$source attr-dict `:` type($source) `to` type($result)"

    def verify_(self) -> None:
        def contents(type: Attribute) -> tuple[Any, ...]:
            element = element_type(type)
            return (*shape_of(type), *shape_of(element), element_type(element))

        source, result = self.source.type, self.result.type
        same = contents(source) == contents(result) and None not in shape_of(source)
        verify_that(same, "{} and {} must have the same static extents and scalars", source, result)


def mask_axes(map: AffineMap) -> list[int]:
    """Returns the vector's axis for each axis of a transfer's mask.

    A mask is in the order of the axes in memory, and lacks those that are broadcast.
    """
    along = axes_named_by(map)
    return [along.index(axis) for axis in range(map.num_dims) if axis in along]


def transfer_mask_type(vector: VectorType[Any], map: AffineMap) -> VectorType[Any]:
    """Returns the type of a transfer's mask, which has one lane if it would have no axis."""
    if not (axes := mask_axes(map)):
        return VectorType(i1, [1])
    scalable = ArrayAttr(vector.scalable_dims.data[axis] for axis in axes)
    return VectorType(i1, [vector.get_shape()[axis] for axis in axes], scalable)


class _TransferOp(_AccessOp, ABC):
    permutation_map = prop_def(AffineMapAttr)
    in_bounds = prop_def(ArrayAttr[BoolAttr])
    irdl_options = (AttrSizedOperandSegments(as_property=True),)

    @property
    def is_beyond_xdsl(self) -> bool:
        """Whether there is no lane or there is a broadcast, for which xDSL infers no mask."""
        along = axes_named_by(self.permutation_map.data)
        return not along or None in along

    def verify_transfer(self: Any, vector: Any) -> None:
        self.verify_access(self.source, self.indices, vector)
        map, element = self.permutation_map.data, element_type(self.source.type)
        inner = shape_of(element)
        rank = len(shape(vector)) - len(inner)
        message = "{} must end in the axes of {}"
        verify_that(shape(vector)[rank:] == inner, message, vector.type, element)
        named = [axis for axis in axes_named_by(map) if axis is not None]
        zeros = map.results.count(AffineConstantExpr(0)) if isinstance(self, TransferReadOp) else 0
        fits = (map.num_dims, map.num_symbols, len(map.results)) == (len(self.indices), 0, rank)
        message = "the permutation_map must take {} indices to {} distinct ones, or in a read to 0"
        verify_that(fits and len(set(named)) + zeros == rank, message, len(self.indices), rank)
        verify_that(len(self.in_bounds) == rank, "in_bounds must have {} entries", rank)
        if self.mask is not None:
            wanted = transfer_mask_type(vector.type, map)
            verify_vector("the mask", self.mask, wanted.get_shape(), i1)


@irdl_op_definition
class TransferReadOp(_TransferOp):
    name = "vector.transfer_read"
    source = operand_def(MemRefType | TensorType)
    indices = var_operand_def(IndexType)
    padding = operand_def()
    mask = opt_operand_def(VectorType)
    result = result_def(VectorType)

    def verify_(self) -> None:
        self.verify_transfer(self.result)
        element = element_type(self.source.type)
        verify_vector("the padding", self.padding, shape_of(element), element_type(element))  # pyright: ignore[reportArgumentType]


@irdl_op_definition
class TransferWriteOp(_TransferOp):
    name = "vector.transfer_write"
    vector = operand_def(VectorType)
    source = operand_def(MemRefType | TensorType)
    indices = var_operand_def(IndexType)
    mask = opt_operand_def(VectorType)
    result = opt_result_def(TensorType)

    def verify_(self) -> None:
        self.verify_transfer(self.vector)
        self.verify_updated(self.source)


def _parse_transfer(parser: Parser, op: type[Operation]) -> Operation:
    """Parses `%m[%i], %padding, %mask` or `%v, %m[%i], %mask`, and then attributes and types."""
    reads, start = op is TransferReadOp, parser.pos
    before = parse_operands(parser)
    indices = parse_indices(parser, parser.Delimiter.SQUARE)
    after = parse_operands(parser) if parser.parse_optional_punctuation(",") else []
    attributes = parser.parse_optional_attr_dict()
    first = parse_colon_type(parser)
    parser.parse_punctuation(",")
    source, vector = (first, parser.parse_type()) if reads else (parser.parse_type(), first)
    has_mask = len(before) + len(after) == 3
    is_complete = len(before) == 2 - reads and len(after) == reads + has_mask
    is_array = isinstance(source, MemRefType | TensorType)
    if not (is_complete and is_array and isinstance(vector, VectorType)):
        parser.raise_error(f"{op.name}: these operands and types do not make a transfer", start)

    rank = len(vector.shape) - len(shape_of(element_type(source)))
    map = attributes.pop("permutation_map", None)
    if map is None and 0 <= rank <= len(shape_of(source)):
        map = AffineMapAttr(AffineMap.minor_identity(len(shape_of(source)), rank))
    if not isinstance(map, AffineMapAttr) or len(map.data.results) != rank:
        parser.raise_error(f"{op.name}: {vector} needs a permutation_map of {rank} results", start)

    types = [source, element_type(source)] if reads else [vector, source]
    types += [transfer_mask_type(vector, map.data)] * has_mask
    values = [parser.resolve_operand(*pair) for pair in zip(before + after, types, strict=True)]
    values[len(before) : len(before)] = indices
    sizes = [1, len(indices), 1, has_mask] if reads else [1, 1, len(indices), has_mask]
    properties = {
        "permutation_map": map,
        "in_bounds": attributes.pop("in_bounds", ArrayAttr([BoolAttr.from_bool(False)] * rank)),
        "operandSegmentSizes": DenseArrayBase.from_list(i32, sizes),
    }
    results = [vector] if reads else [source] * isinstance(source, TensorType)
    return op.create(
        operands=values, result_types=results, properties=properties, attributes=attributes
    )


OPS = [
    CompressStoreOp,
    ExpandLoadOp,
    GatherOp,
    LoadOp,
    MaskedLoadOp,
    MaskedStoreOp,
    ScatterOp,
    StoreOp,
    TransferReadOp,
    TransferWriteOp,
    TypeCastOp,
]

SYNTAX = {"vector.transfer_read": _parse_transfer, "vector.transfer_write": _parse_transfer}
