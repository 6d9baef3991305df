"""The affine ops and custom forms that xDSL lacks, and subscripts that name symbols."""

from collections.abc import Callable
from typing import Any

from xdsl.dialects import affine
from xdsl.dialects.builtin import (
    DYNAMIC_INDEX,
    AffineMapAttr,
    ArrayAttr,
    BoolAttr,
    DenseArrayBase,
    DenseIntElementsAttr,
    IndexType,
    IntegerAttr,
    MemRefType,
    TensorType,
    UnitAttr,
    i32,
    i64,
)
from xdsl.ir import Attribute, Dialect, Operation, Region, SSAValue
from xdsl.ir.affine import AffineExpr, AffineMap
from xdsl.irdl import (
    AttrSizedOperandSegments,
    IRDLOperation,
    irdl_op_definition,
    operand_def,
    opt_prop_def,
    prop_def,
    region_def,
    result_def,
    traits_def,
    var_operand_def,
    var_result_def,
)
from xdsl.parser import Parser
from xdsl.traits import Pure

from ..types import element_type
from .builtin_types import SemiAffineParser
from .syntax import (
    parse_arrow_types,
    parse_body,
    parse_colon_type,
    parse_indices,
    parse_prefetch_hints,
)


@irdl_op_definition
class MaxOp(IRDLOperation):
    name = "affine.max"
    arguments = var_operand_def(IndexType)
    map = prop_def(AffineMapAttr)
    result = result_def(IndexType)
    traits = traits_def(Pure())


REDUCTIONS = (
    *("addf", "addi", "andi", "assign", "maximumf", "maxnumf", "maxs", "maxu"),
    *("minimumf", "minnumf", "mins", "minu", "mulf", "muli", "ori", "xori"),
)
"""The kinds of reduction. The generic form refers to one by its position here."""


@irdl_op_definition
class ParallelOp(IRDLOperation):
    name = "affine.parallel"
    map_operands = var_operand_def(IndexType)
    reductions = prop_def(ArrayAttr[IntegerAttr])
    lowerBoundsMap = prop_def(AffineMapAttr)
    lowerBoundsGroups = prop_def(DenseIntElementsAttr)
    upperBoundsMap = prop_def(AffineMapAttr)
    upperBoundsGroups = prop_def(DenseIntElementsAttr)
    steps = prop_def(ArrayAttr[IntegerAttr])
    res = var_result_def()
    body = region_def("single_block")


@irdl_op_definition
class PrefetchOp(IRDLOperation):
    name = "affine.prefetch"
    memref = operand_def(MemRefType)
    indices = var_operand_def(IndexType)
    map = prop_def(AffineMapAttr)
    isWrite = prop_def(BoolAttr)
    localityHint = prop_def(IntegerAttr)
    isDataCache = prop_def(BoolAttr)


@irdl_op_definition
class DelinearizeIndexOp(IRDLOperation):
    name = "affine.delinearize_index"
    linear_index = operand_def(IndexType)
    dynamic_basis = var_operand_def(IndexType)
    static_basis = prop_def(DenseArrayBase.constr(i64))
    multi_index = var_result_def(IndexType)
    traits = traits_def(Pure())


@irdl_op_definition
class LinearizeIndexOp(IRDLOperation):
    name = "affine.linearize_index"
    multi_index = var_operand_def(IndexType)
    dynamic_basis = var_operand_def(IndexType)
    static_basis = prop_def(DenseArrayBase.constr(i64))
    disjoint = opt_prop_def()
    linear_index = result_def(IndexType)
    irdl_options = (AttrSizedOperandSegments(as_property=True),)
    traits = traits_def(Pure())


def _parse_dims_and_symbols(parser: Parser) -> list[SSAValue]:
    """Parses `(%i, %j)[%n]`."""
    dims = parse_indices(parser, parser.Delimiter.PAREN)
    symbols = parser.parse_optional_comma_separated_list(
        parser.Delimiter.SQUARE, lambda: parser.parse_operand(IndexType())
    )
    return [*dims, *(symbols or ())]


class _MapReader:
    """Reads expressions such as `symbol(%n) - %j` as the results of one map."""

    def __init__(self, parser: Parser):
        self._parser, self._results = parser, list[AffineExpr]()
        self._dims, self._symbols = dict[SSAValue, int](), dict[SSAValue, int]()

    def _variable(self) -> AffineExpr | None:
        parser, dims, symbols = self._parser, self._dims, self._symbols
        if parser.parse_optional_keyword("symbol"):
            with parser.in_parens():
                value = parser.parse_operand(IndexType())
            return AffineExpr.symbol(symbols.setdefault(value, len(symbols)))
        value = parser.parse_optional_operand(IndexType())
        return None if value is None else AffineExpr.dimension(dims.setdefault(value, len(dims)))

    def expression(self) -> None:
        """Parses one expression, and appends it to the map's results."""
        inner = SemiAffineParser(self._parser._parser_state)
        self._results.append(inner._parse_affine_expr(self._variable))

    def finish(self) -> tuple[AffineMapAttr, list[SSAValue]]:
        """Returns the map and its operands, with the dims before the symbols."""
        map = AffineMap(len(self._dims), len(self._symbols), tuple(self._results))
        return AffineMapAttr(map), [*self._dims, *self._symbols]


def _parse_subscripts(parser: Parser) -> tuple[AffineMapAttr, list[SSAValue]]:
    """Parses `[%i + 1, symbol(%n) - %j]`."""
    reader = _MapReader(parser)
    parser.parse_comma_separated_list(parser.Delimiter.SQUARE, reader.expression)
    return reader.finish()


def _parse_access(parser: Parser, op: type[Operation]) -> Operation:
    stored = None
    if issubclass(op, affine.StoreOp | affine.VectorStoreOp):
        stored = parser.parse_unresolved_operand()
        parser.parse_punctuation(",")
    buffer = parser.parse_unresolved_operand()
    map, inputs = _parse_subscripts(parser)
    attributes = parser.parse_optional_attr_dict()
    type = parse_colon_type(parser)
    value = parser.parse_type() if parser.parse_optional_punctuation(",") else element_type(type)
    values = [parser.resolve_operand(buffer, type), *inputs]
    return op.create(
        operands=[parser.resolve_operand(stored, value), *values] if stored else values,
        result_types=[] if stored else [value],
        properties={"map": map},
        attributes=attributes,
    )


def _parse_prefetch(parser: Parser, op: type[Operation]) -> Operation:
    buffer = parser.parse_unresolved_operand()
    map, inputs = _parse_subscripts(parser)
    properties = {"map": map, **parse_prefetch_hints(parser)}
    attributes = parser.parse_optional_attr_dict()
    values = [parser.resolve_operand(buffer, parse_colon_type(parser)), *inputs]
    return op.create(operands=values, properties=properties, attributes=attributes)


def _parse_max(parser: Parser, op: type[Operation]) -> Operation:
    return op.create(
        properties={"map": parser.parse_attribute()},
        operands=_parse_dims_and_symbols(parser),
        attributes=parser.parse_optional_attr_dict(),
        result_types=[IndexType()],
    )


def _parse_if(parser: Parser, op: type[Operation]) -> Operation:
    condition = parser.parse_attribute()
    values = _parse_dims_and_symbols(parser)
    types = parse_arrow_types(parser)
    then = parse_body(parser, affine.YieldOp)
    otherwise = (
        parse_body(parser, affine.YieldOp) if parser.parse_optional_keyword("else") else Region()
    )
    return op.create(
        operands=values,
        result_types=types,
        properties={"condition": condition},
        attributes=parser.parse_optional_attr_dict(),
        regions=[then, otherwise],
    )


def _parse_bounds(
    parser: Parser, side: str, extreme: str
) -> tuple[dict[str, Attribute], list[SSAValue]]:
    """Parses the lower or upper bounds of an `affine.parallel`, such as `(0, max(%i, 2))`."""
    reader = _MapReader(parser)

    def group() -> int:
        if parser.parse_optional_keyword(extreme):
            return len(parser.parse_comma_separated_list(parser.Delimiter.PAREN, reader.expression))
        reader.expression()
        return 1

    sizes = parser.parse_comma_separated_list(parser.Delimiter.PAREN, group)
    groups = DenseIntElementsAttr.from_list(TensorType(i32, [len(sizes)]), sizes)
    map, inputs = reader.finish()
    return {f"{side}BoundsMap": map, f"{side}BoundsGroups": groups}, inputs


def _parse_parallel(parser: Parser, op: type[Operation]) -> Operation:
    def listed(item: Callable[[], Any]) -> list[Any]:
        return parser.parse_comma_separated_list(parser.Delimiter.PAREN, item)

    def reduction() -> int:
        start = parser.pos
        kind = parser.parse_str_literal()
        if kind not in REDUCTIONS:
            parser.raise_error(f"expected one of {', '.join(REDUCTIONS)}", start)
        return REDUCTIONS.index(kind)

    variables = listed(lambda: parser.parse_argument(expect_type=False).resolve(IndexType()))
    parser.parse_punctuation("=")
    lower, lower_inputs = _parse_bounds(parser, "lower", "max")
    parser.parse_keyword("to")
    upper, upper_inputs = _parse_bounds(parser, "upper", "min")
    has_steps = parser.parse_optional_keyword("step")
    steps = listed(parser.parse_integer) if has_steps else [1] * len(variables)
    kinds = listed(reduction) if parser.parse_optional_keyword("reduce") else []
    lists = {"steps": steps, "reductions": kinds}
    numbers = {key: ArrayAttr(IntegerAttr(x, i64) for x in items) for key, items in lists.items()}
    return op.create(
        operands=[*lower_inputs, *upper_inputs],
        result_types=parse_arrow_types(parser),
        properties={**lower, **upper, **numbers},
        regions=[parse_body(parser, affine.YieldOp, variables)],
        attributes=parser.parse_optional_attr_dict(),
    )


def _parse_basis(parser: Parser, keyword: str) -> tuple[dict[str, Attribute], list[SSAValue]]:
    """Parses `into (4, %n)` or `by (4, %n)`."""
    parser.parse_keyword(keyword)
    items = parser.parse_comma_separated_list(
        parser.Delimiter.PAREN,
        lambda: parser.parse_optional_operand(IndexType()) or parser.parse_integer(),
    )
    static = [x if isinstance(x, int) else DYNAMIC_INDEX for x in items]
    dynamic: list[SSAValue] = [x for x in items if not isinstance(x, int)]
    return {"static_basis": DenseArrayBase.from_list(i64, static)}, dynamic


def _parse_delinearize(parser: Parser, op: type[Operation]) -> Operation:
    linear = parser.parse_operand(IndexType())
    properties, dynamic = _parse_basis(parser, "into")
    attributes = parser.parse_optional_attr_dict()
    parser.parse_punctuation(":")
    return op.create(
        operands=[linear, *dynamic],
        result_types=parser.parse_comma_separated_list(parser.Delimiter.NONE, parser.parse_type),
        properties=properties,
        attributes=attributes,
    )


def _parse_linearize(parser: Parser, op: type[LinearizeIndexOp]) -> Operation:
    flags = {"disjoint": UnitAttr()} if parser.parse_optional_keyword("disjoint") else {}
    position = parse_indices(parser, parser.Delimiter.SQUARE)
    properties, dynamic = _parse_basis(parser, "by")
    return op.build(
        operands=[position, dynamic],
        properties={**properties, **flags},
        attributes=parser.parse_optional_attr_dict(),
        result_types=[parse_colon_type(parser)],
    )


AFFINE = Dialect("affine", [DelinearizeIndexOp, LinearizeIndexOp, MaxOp, ParallelOp, PrefetchOp])

SYNTAX = {
    **{
        f"affine.{name}": _parse_access for name in ("load", "store", "vector_load", "vector_store")
    },
    "affine.if": _parse_if,
    "affine.delinearize_index": _parse_delinearize,
    "affine.linearize_index": _parse_linearize,
    "affine.max": _parse_max,
    "affine.parallel": _parse_parallel,
    "affine.prefetch": _parse_prefetch,
}
