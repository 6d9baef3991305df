"""The named ops of linalg, and the short forms of `map` and `reduce`, whose body is one op.

xDSL has few named ops, and their hidden bodies leave out the casts between element types.
"""

from abc import ABC
from collections.abc import Sequence
from typing import Any

from xdsl.dialects import linalg
from xdsl.dialects.builtin import (
    AffineMapAttr,
    ArrayAttr,
    DenseArrayBase,
    DenseIntElementsAttr,
    MemRefType,
    ShapedType,
    StringAttr,
    TensorType,
    VectorType,
    i64,
)
from xdsl.dialects.linalg.abstract_ops import LinalgStructuredOperation
from xdsl.dialects.linalg.attrs import IteratorType, IteratorTypeAttr
from xdsl.ir import Attribute, Block, Dialect, Operation, Region, SSAValue
from xdsl.ir.affine import AffineMap
from xdsl.irdl import (
    AttrSizedOperandSegments,
    IRDLOperation,
    irdl_attr_definition,
    irdl_op_definition,
    opt_prop_def,
    prop_def,
    region_def,
    var_operand_def,
    var_result_def,
)
from xdsl.parser import Parser

from ..diagnostics import verify_that
from ..types import element_type, shape_of
from .linalg_aggregates import PackOp, SoftmaxOp, UnpackOp, parse_packing, parse_softmax
from .linalg_formulas import ELEMENTWISE, SUBSCRIPTS, BodyBuilder, input_count, maps_of
from .lists import parse_group, parse_numbers
from .syntax import KeywordAttr, parse_arrow_types


@irdl_attr_definition
class TypeFnAttr(KeywordAttr):
    name = "linalg.type_fn"
    KEYWORDS = ("cast_signed", "cast_unsigned")


_KINDS = {x: x for x in ELEMENTWISE} | {"max_signed": "max", "min_signed": "min"}
"""Maps each kind of `linalg.elementwise` to the name of its formula."""


@irdl_attr_definition
class ElementwiseKindAttr(KeywordAttr):
    name = "linalg.elementwise_kind"
    KEYWORDS = tuple(_KINDS)


def operand_shape(type: Attribute) -> tuple[int | None, ...]:
    """Returns the extents of an operand. To linalg a vector is one element, as a scalar is."""
    return () if isinstance(type, VectorType) else shape_of(type)


def element_types(values: Sequence[SSAValue]) -> list[Attribute]:
    """Returns the types by which the body of an op knows these operands."""
    return [x.type if isinstance(x.type, VectorType) else element_type(x.type) for x in values]


def _elementwise_maps(values: Sequence[SSAValue]) -> ArrayAttr[AffineMapAttr]:
    """Returns maps that read each array at the same position, and a scalar everywhere."""
    types = [value.type for value in values]
    rank = max((len(operand_shape(type)) for type in types), default=0)
    of_array = AffineMapAttr(AffineMap.identity(rank))
    of_scalar = AffineMapAttr(AffineMap(rank, 0, ()))
    return ArrayAttr(
        of_array if isinstance(x, TensorType | MemRefType) else of_scalar for x in types
    )


class NamedOp(LinalgStructuredOperation, ABC):
    """A structured op whose name stands for its maps and its body."""

    cast = opt_prop_def(TypeFnAttr)
    kind = opt_prop_def(ElementwiseKindAttr)
    indexing_maps = opt_prop_def(ArrayAttr[AffineMapAttr])
    strides = opt_prop_def(DenseIntElementsAttr)
    dilations = opt_prop_def(DenseIntElementsAttr)
    irdl_options = (AttrSizedOperandSegments(as_property=True),)

    @property
    def is_beyond_xdsl(self) -> bool:
        """Whether the op has maps that xDSL's class would hold, but leave out when it prints."""
        return self.name == "linalg.matmul" and self.indexing_maps not in (
            None,
            self._default_maps(),
        )

    def verify_(self) -> None:
        # xDSL takes a vector for an array. Such an op is checked when it is lowered.
        if not any(isinstance(type, VectorType) for type in self.operand_types):
            super().verify_()

    def _default_maps(self) -> ArrayAttr[AffineMapAttr]:
        """Returns the indexing maps that the op's name stands for."""
        if subscripts := SUBSCRIPTS.get(self.name.removeprefix("linalg.")):
            count = subscripts.count("+")
            steps = [x.get_values() if x else (1,) * count for x in (self.strides, self.dilations)]
            fits = all(len(x) == count for x in steps)
            verify_that(fits, "it needs {} strides and as many dilations", count)
            return ArrayAttr(map(AffineMapAttr, maps_of(subscripts, *steps)))
        verify_that(self.name != "linalg.contract", "it needs indexing_maps")
        return _elementwise_maps(self.operands)

    def get_indexing_maps(self) -> ArrayAttr[AffineMapAttr]:
        return self.indexing_maps or self._default_maps()

    def get_iterator_types(self) -> ArrayAttr[IteratorTypeAttr]:
        written = self.get_indexing_maps().data[-1].data.used_dims()
        return ArrayAttr(
            IteratorTypeAttr.parallel() if loop in written else IteratorTypeAttr.reduction()
            for loop in range(self.get_num_loops())
        )


@irdl_op_definition
class MapOp(IRDLOperation):
    name = "linalg.map"
    buffers = var_operand_def()
    result = var_result_def(TensorType)
    mapper = region_def("single_block")


@irdl_op_definition
class ReduceOp(IRDLOperation):
    """A reduction that may have several inputs, and as many outputs."""

    name = "linalg.reduce"
    arrays = var_operand_def(ShapedType)
    result = var_result_def(TensorType)
    combiner = region_def("single_block")
    dimensions = prop_def(DenseArrayBase.constr(i64))

    def verify_(self) -> None:
        verify_that(self.arrays and len(self.arrays) % 2 == 0, "it needs as many outs as ins")


def _parse_named(parser: Parser, op: type[NamedOp]) -> Operation:
    start, attributes = parser.pos, dict[str, Any]()
    for key in ("kind", "indexing_maps"):
        if parser.parse_optional_keyword(key):
            parser.parse_punctuation("=")
            attributes[key] = parser.parse_attribute()
    attributes |= parser.parse_optional_attr_dict()
    inputs = parse_group(parser, "ins")
    outputs = parse_group(parser, "outs")
    attributes |= parser.parse_optional_attr_dict()
    names = [key for key in op.get_irdl_definition().properties if key in attributes]
    properties = {key: attributes.pop(key) for key in names}
    formula = op.name.removeprefix("linalg.")
    if formula == "elementwise":
        if not isinstance(kind := properties.get("kind"), ElementwiseKindAttr):
            parser.raise_error(f"{op.name}: expected kind=#linalg.elementwise_kind<...>", start)
        formula = _KINDS[kind.data]
        properties.setdefault("indexing_maps", _elementwise_maps([*inputs, *outputs]))
    count = input_count(formula)
    if len(inputs) != count or len(outputs) != 1:
        parser.raise_error(f"{op.name}: it takes {count} of ins and 1 of outs", start)
    signed = properties.get("cast") != TypeFnAttr("cast_unsigned")
    builder = BodyBuilder(element_types([*inputs, *outputs]), parser.ctx.get_op, signed)
    return op.build(
        operands=[inputs, outputs],
        result_types=[parse_arrow_types(parser)],
        properties=properties,
        attributes=attributes,
        regions=[builder.build(formula)],
    )


def _parse_generic(parser: Parser, op: type[Operation]) -> Operation:
    """Parses a `linalg.generic`. xDSL cannot read several results in brackets."""
    start, properties = parser.pos, parser.parse_optional_attr_dict()
    attributes = {
        key: properties.pop(key) for key in list(properties) if key not in _GENERIC_PROPERTIES
    }
    kinds = properties.get("iterator_types")
    if "indexing_maps" not in properties or not isinstance(kinds, ArrayAttr):
        parser.raise_error(f"{op.name}: it needs indexing_maps and iterator_types", start)
    try:
        properties["iterator_types"] = ArrayAttr(map(_iterator_type, kinds))
    except ValueError:
        parser.raise_error(f'{op.name}: an iterator must be "parallel" or "reduction"', start)
    inputs, outputs = parse_group(parser, "ins"), parse_group(parser, "outs")
    if parser.parse_optional_keyword("attrs"):
        parser.parse_punctuation("=")
        attributes |= parser.parse_optional_attr_dict()
    body = parser.parse_region()
    return linalg.ops.GenericOp.build(
        operands=[inputs, outputs],
        result_types=[parse_arrow_types(parser)],
        properties=properties,
        attributes=attributes,
        regions=[body],
    )


_GENERIC_PROPERTIES = ("doc", "indexing_maps", "iterator_types", "library_call")


def _iterator_type(kind: Attribute) -> Attribute:
    return IteratorTypeAttr(IteratorType(kind.data)) if isinstance(kind, StringAttr) else kind


def _parse_map_or_reduce(parser: Parser, op: type[Operation]) -> Operation:
    """Parses `{ arith.addf } ins(...) outs(...) dimensions = [1]`, or the form with a region."""
    reduces = op is not MapOp
    combiner, flags = None, {}
    if parser.parse_optional_punctuation("{"):
        combiner = parser.ctx.get_op(parser.parse_identifier())
        flags = parser.parse_optional_attr_dict()
        parser.parse_punctuation("}")
    inputs = parse_group(parser, "ins")
    outputs = parse_group(parser, "outs")
    properties: dict[str, Attribute] = {}
    if reduces:
        parser.parse_keyword("dimensions")
        parser.parse_punctuation("=")
        properties["dimensions"] = parse_numbers(parser)
    attributes = parser.parse_optional_attr_dict()
    if combiner is None:
        region = parser.parse_region(
            parser.parse_comma_separated_list(
                parser.Delimiter.PAREN, lambda: _parse_argument(parser)
            )
        )
    else:
        block = Block(arg_types=element_types([*inputs, *outputs]))
        region = Region(block)
        combined = block.args[::-1] if reduces else block.args[:-1]
        step = combiner.create(
            operands=combined, result_types=element_types(outputs), properties=flags
        )
        block.add_ops([step, linalg.ops.YieldOp(step)])
    return op.create(
        operands=[*inputs, *outputs],
        result_types=[x.type for x in outputs if isinstance(x.type, TensorType)],
        properties=properties,
        attributes=attributes,
        regions=[region],
    )


def _parse_copy_along_axes(parser: Parser, op: type[Any]) -> Operation:
    """Parses a `transpose` or a `broadcast`. xDSL reads no attributes, and only ints and floats."""
    start, arrays = parser.pos, [*parse_group(parser, "ins"), *parse_group(parser, "outs")]
    if len(arrays) != 2:
        parser.raise_error(f"{op.name}: it takes 1 of ins and 1 of outs", start)
    key = parser.parse_keyword("permutation" if op is linalg.ops.TransposeOp else "dimensions")
    parser.parse_punctuation("=")
    block = Block(arg_types=element_types(arrays))
    block.add_op(linalg.ops.YieldOp(block.args[0]))
    return op.create(
        operands=arrays,
        result_types=[x.type for x in arrays[1:] if isinstance(x.type, TensorType)],
        properties={key: parse_numbers(parser)},
        attributes=parser.parse_optional_attr_dict(),
        regions=[Region(block)],
    )


def _parse_argument(parser: Parser) -> Parser.Argument:
    argument = parser.parse_argument()
    argument.location = parser.parse_optional_location()
    return argument


_NAMED_OPS = [
    irdl_op_definition(type(name, (NamedOp,), {"name": f"linalg.{name}"}))
    for name in (*SUBSCRIPTS, *ELEMENTWISE, "contract", "elementwise", "fill_rng_2d")
    if name not in ("max_unsigned", "min_unsigned")  # These are only kinds of `elementwise`.
]

LINALG = Dialect(
    "linalg",
    [*_NAMED_OPS, MapOp, PackOp, ReduceOp, SoftmaxOp, UnpackOp],
    [TypeFnAttr, ElementwiseKindAttr],
)

SYNTAX = {
    **{op.name: _parse_named for op in _NAMED_OPS},
    "linalg.broadcast": _parse_copy_along_axes,
    "linalg.generic": _parse_generic,
    "linalg.map": _parse_map_or_reduce,
    "linalg.pack": parse_packing,
    "linalg.reduce": _parse_map_or_reduce,
    "linalg.softmax": parse_softmax,
    "linalg.transpose": _parse_copy_along_axes,
    "linalg.unpack": parse_packing,
}
