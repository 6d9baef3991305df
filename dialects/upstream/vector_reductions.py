"""The ops of `vector` that combine the lanes of several axes, and `vector.mask`."""

from abc import ABC
from typing import Any

from xdsl.dialects.builtin import (
    AffineMapAttr,
    AnyFloat,
    ArrayAttr,
    BoolAttr,
    DenseArrayBase,
    IntegerAttr,
    StringAttr,
    VectorType,
    i1,
    i64,
)
from xdsl.dialects.vector import CombiningKindAttr, CombiningKindFlag
from xdsl.ir import Attribute, Block, Operation, SSAValue
from xdsl.irdl import (
    IRDLOperation,
    ParsePropInAttrDict,
    irdl_attr_definition,
    irdl_op_definition,
    operand_def,
    opt_operand_def,
    prop_def,
    region_def,
    result_def,
    traits_def,
    var_operand_def,
    var_result_def,
)
from xdsl.parser import Parser
from xdsl.traits import IsTerminator, Pure, RecursiveMemoryEffect

from ..diagnostics import verify_that
from ..types import element_type, number
from .syntax import KeywordAttr, parse_arrow_types, parse_colon_type, parse_operands
from .vector_shapes import Shape, axes_named_by, shape, verify_vector

_ADD = CombiningKindAttr(CombiningKindFlag.ADD)


@irdl_attr_definition
class IteratorTypeAttr(KeywordAttr):
    name = "vector.iterator_type"
    KEYWORDS = ("parallel", "reduction")


def verify_kind(kind: CombiningKindAttr, x: SSAValue) -> None:
    """Checks that a kind of combination, such as `maxsi`, exists for the elements of x."""
    name, element = str(kind.data), element_type(x.type)
    exists = name in ("add", "mul") or name.endswith("f") == isinstance(element, AnyFloat)
    verify_that(exists, "<{}> cannot combine values of {}", name, element)


def _without(extents: Shape, axes: Any) -> Shape:
    """Returns the extents that remain when `axes` are reduced."""
    exist = len(set(axes)) == len(axes) and all(axis in range(len(extents)) for axis in axes)
    verify_that(exist, "it must reduce distinct axes below {}", len(extents))
    return tuple(n for axis, n in enumerate(extents) if axis not in axes)


class _CombiningOp(IRDLOperation, ABC):
    traits = traits_def(Pure())
    irdl_options = (ParsePropInAttrDict(),)


@irdl_op_definition
class ContractOp(_CombiningOp):
    name = "vector.contract"
    lhs = operand_def(VectorType)
    rhs = operand_def(VectorType)
    acc = operand_def()
    result = result_def()
    indexing_maps = prop_def(ArrayAttr[AffineMapAttr])
    iterator_types = prop_def(ArrayAttr[IteratorTypeAttr])
    kind = prop_def(CombiningKindAttr, default_value=_ADD)

    def iterators(self) -> list[list[Any]]:
        """Returns, for each operand, the iterator that runs along each of its axes."""
        return [axes_named_by(map.data) for map in self.indexing_maps]

    def extents(self) -> Shape:
        """Returns the extent of each iterator."""
        lhs, rhs, _ = self.iterators()
        found = dict(zip(rhs + lhs, shape(self.rhs) + shape(self.lhs), strict=True))
        return tuple(found[iterator] for iterator in range(len(self.iterator_types)))

    def verify_(self) -> None:
        count, used = len(self.iterator_types), self.iterators()
        fits = (
            [len(axes) for axes in used] == [len(shape(x)) for x in self.operands]
            and all(map.data.num_dims == count for map in self.indexing_maps)
            and all(len(set(axes) - {None}) == len(axes) for axes in used)
            and len({*used[0], *used[1]}) == count
        )
        message = "its three indexing_maps must take {} iterators to the axes of its operands"
        verify_that(fits, message, count)
        parallel = {i for i, kind in enumerate(self.iterator_types) if kind.data == "parallel"}
        verify_that(set(used[2]) == parallel, "the result must have just the parallel iterators")
        extents, element = self.extents(), element_type(self.lhs.type)
        verify_vector("the second factor", self.rhs, [extents[i] for i in used[1]], element)
        total = element_type(self.result.type)
        for what, x in (("the accumulator", self.acc), ("the result", self.result)):
            verify_vector(what, x, [extents[i] for i in used[2]], total)
        verify_kind(self.kind, self.result)


@irdl_op_definition
class OuterProductOp(_CombiningOp):
    name = "vector.outerproduct"
    lhs = operand_def(VectorType)
    rhs = operand_def()
    acc = opt_operand_def(VectorType)
    result = result_def(VectorType)
    kind = prop_def(CombiningKindAttr, default_value=_ADD)

    def verify_(self) -> None:
        lhs, rhs, element = shape(self.lhs), shape(self.rhs), element_type(self.lhs.type)
        fits = len(lhs) == 1 and len(rhs) <= 1 and element_type(self.rhs.type) == element
        verify_that(fits, "it cannot multiply {} by {}", self.lhs.type, self.rhs.type)
        verify_vector("the result", self.result, lhs + rhs, element)
        if self.acc is not None:
            verify_vector("the accumulator", self.acc, lhs + rhs, element)
        verify_kind(self.kind, self.result)


@irdl_op_definition
class MultiReductionOp(_CombiningOp):
    name = "vector.multi_reduction"
    source = operand_def(VectorType)
    acc = operand_def()
    result = result_def()
    kind = prop_def(CombiningKindAttr)
    reduction_dims = prop_def(DenseArrayBase.constr(i64))

    def verify_(self) -> None:
        kept = _without(shape(self.source), self.reduction_dims.get_values())
        for what, x in (("the accumulator", self.acc), ("the result", self.result)):
            verify_vector(what, x, kept, element_type(self.source.type))
        verify_kind(self.kind, self.result)


@irdl_op_definition
class ScanOp(_CombiningOp):
    name = "vector.scan"
    source = operand_def(VectorType)
    initial = operand_def(VectorType)
    result = result_def(VectorType)
    last = result_def(VectorType)
    kind = prop_def(CombiningKindAttr)
    reduction_dim = prop_def(IntegerAttr)
    inclusive = prop_def(BoolAttr)

    def verify_(self) -> None:
        kept = _without(shape(self.source), [number(self.reduction_dim)])
        verify_vector("the initial value", self.initial, kept, element_type(self.source.type))
        verify_kind(self.kind, self.source)


@irdl_op_definition
class YieldOp(IRDLOperation):
    name = "vector.yield"
    values = var_operand_def()
    traits = traits_def(IsTerminator(), Pure())
    assembly_format = "attr-dict ($values^ `:` type($values))?"


@irdl_op_definition
class MaskOp(IRDLOperation):
    name = "vector.mask"
    mask = operand_def(VectorType.constr(i1))
    passthru = opt_operand_def()
    outputs = var_result_def()
    body = region_def("single_block")
    traits = traits_def(RecursiveMemoryEffect())

    def verify_(self) -> None:
        *masked, last = self.body.block.ops
        fits = (
            isinstance(last, YieldOp)
            and len(masked) <= 1
            and all(tuple(op.results) == tuple(last.operands) for op in masked)
            and last.operand_types == self.result_types
        )
        verify_that(fits, "it must hold at most one op, and yield and return that op's results")
        if self.passthru is not None:
            fits = self.result_types == (self.passthru.type,)
            verify_that(fits, "it must return one value of the passthru's type")


def _take_properties(op: Any, attributes: dict[str, Attribute]) -> dict[str, Any]:
    """Removes and returns the entries of a parsed dictionary that are properties of `op`."""
    names = op.get_irdl_definition().properties
    return {name: attributes.pop(name) for name in names if name in attributes}


def _parse_types(parser: Parser) -> list[Attribute]:
    parser.parse_punctuation(":")
    return parser.parse_comma_separated_list(parser.Delimiter.NONE, parser.parse_type)


def _parse_kind(parser: Parser) -> Attribute:
    kind = CombiningKindAttr(CombiningKindAttr.parse_parameter(parser))
    parser.parse_punctuation(",")
    return kind


def _resolve(parser: Parser, given: Any, types: list[Attribute]) -> list[SSAValue]:
    return list(parser.resolve_operands(given, types, parser.pos))


def _parse_contract(parser: Parser, op: type[Operation]) -> Operation:
    trait: Any = parser.parse_attribute()
    given = parse_operands(parser)
    attributes = dict(getattr(trait, "data", {})) | parser.parse_optional_attr_dict()
    types = _parse_types(parser)
    parser.parse_keyword("into")
    types.append(parser.parse_type())
    properties = {"kind": _ADD} | _take_properties(op, attributes)
    if isinstance(iterators := properties.get("iterator_types"), ArrayAttr):
        properties["iterator_types"] = ArrayAttr(
            IteratorTypeAttr(x.data) if x in map(StringAttr, IteratorTypeAttr.KEYWORDS) else x
            for x in iterators.data
        )
    values = _resolve(parser, given, types)
    return op.create(
        operands=values, result_types=types[-1:], properties=properties, attributes=attributes
    )


def _parse_outer_product(parser: Parser, op: type[Operation]) -> Operation:
    given = parse_operands(parser)
    attributes = parser.parse_optional_attr_dict()
    types = _parse_types(parser)
    factors: list[Any] = [type for type in types if isinstance(type, VectorType)]
    result = VectorType(
        element_type(types[0]),
        [n for type in factors for n in type.get_shape()],
        ArrayAttr(flag for type in factors for flag in type.scalable_dims),
    )
    values = _resolve(parser, given, types + [result] * (len(given) == 3))
    properties = {"kind": _ADD} | _take_properties(op, attributes)
    return op.create(
        operands=values, result_types=[result], properties=properties, attributes=attributes
    )


def _parse_multi_reduction(parser: Parser, op: type[Operation]) -> Operation:
    kind, given = _parse_kind(parser), parse_operands(parser)
    attributes = parser.parse_optional_attr_dict()
    axes = parser.parse_comma_separated_list(parser.Delimiter.SQUARE, parser.parse_integer)
    source = parse_colon_type(parser)
    parser.parse_keyword("to")
    result = parser.parse_type()
    properties = {"kind": kind, "reduction_dims": DenseArrayBase.from_list(i64, axes)}
    values = _resolve(parser, given, [source, result])
    return op.create(
        operands=values, result_types=[result], properties=properties, attributes=attributes
    )


def _parse_scan(parser: Parser, op: type[Operation]) -> Operation:
    kind, given = _parse_kind(parser), parse_operands(parser)
    attributes = parser.parse_optional_attr_dict()
    types = _parse_types(parser)
    properties = {"kind": kind} | _take_properties(op, attributes)
    values = _resolve(parser, given, types)
    return op.create(
        operands=values, result_types=types, properties=properties, attributes=attributes
    )


def _parse_mask(parser: Parser, op: type[Operation]) -> Operation:
    """Parses a `vector.mask`, whose text may leave out the yield of its op's results."""
    given, body = parse_operands(parser), parser.parse_region()
    attributes = parser.parse_optional_attr_dict()
    mask, results = parse_colon_type(parser), parse_arrow_types(parser)
    if not body.blocks:
        body.add_block(Block())
    if not isinstance(last := body.blocks[-1].last_op, YieldOp):
        body.blocks[-1].add_op(YieldOp.create(operands=last.results if last else ()))
    values = _resolve(parser, given, [mask, *results[: len(given) - 1]])
    return op.create(operands=values, result_types=results, attributes=attributes, regions=[body])


OPS = [ContractOp, MaskOp, MultiReductionOp, OuterProductOp, ScanOp, YieldOp]

SYNTAX = {
    "vector.contract": _parse_contract,
    "vector.mask": _parse_mask,
    "vector.multi_reduction": _parse_multi_reduction,
    "vector.outerproduct": _parse_outer_product,
    "vector.scan": _parse_scan,
}
