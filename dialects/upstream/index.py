"""MLIR's `index` dialect, which xDSL lacks: arithmetic on values of the type `index`."""

from abc import ABC
from enum import auto

from xdsl.dialects.builtin import BoolAttr, IndexType, IntegerAttr, IntegerType, i1
from xdsl.dialects.utils import EnumAttribute
from xdsl.ir import Dialect, Operation, SpacedOpaqueSyntaxAttribute
from xdsl.irdl import (
    IRDLOperation,
    irdl_attr_definition,
    irdl_op_definition,
    operand_def,
    prop_def,
    result_def,
    traits_def,
)
from xdsl.parser import Parser
from xdsl.traits import Pure
from xdsl.utils.str_enum import StrEnum

from ..diagnostics import verify_that
from .syntax import parse_indices

AS_IN_ARITH = {
    "add": "addi",
    "and": "andi",
    "ceildivs": "ceildivsi",
    "ceildivu": "ceildivui",
    "divs": "divsi",
    "divu": "divui",
    "floordivs": "floordivsi",
    "maxs": "maxsi",
    "maxu": "maxui",
    "mins": "minsi",
    "minu": "minui",
    "mul": "muli",
    "or": "ori",
    "rems": "remsi",
    "remu": "remui",
    "shl": "shli",
    "shrs": "shrsi",
    "shru": "shrui",
    "sub": "subi",
    "xor": "xori",
}
"""The binary ops, each with the op of `arith` that means the same."""


class Predicate(StrEnum):
    """The comparisons, in the order in which `arith.cmpi` numbers them."""

    EQ, NE = auto(), auto()
    SLT, SLE, SGT, SGE = auto(), auto(), auto(), auto()
    ULT, ULE, UGT, UGE = auto(), auto(), auto(), auto()


@irdl_attr_definition
class PredicateAttr(EnumAttribute[Predicate], SpacedOpaqueSyntaxAttribute):
    name = "index.cmp_predicate"


class _BinaryOp(IRDLOperation, ABC):
    lhs = operand_def(IndexType)
    rhs = operand_def(IndexType)
    result = result_def(IndexType)
    traits = traits_def(Pure())
    assembly_format = "$lhs `,` $rhs attr-dict"


class _CastOp(IRDLOperation, ABC):
    input = operand_def(IndexType | IntegerType)
    result = result_def(IndexType | IntegerType)
    traits = traits_def(Pure())
    assembly_format = "$input attr-dict `:` type($input) `to` type($result)"

    def verify_(self) -> None:
        indices = [x for x in (self.input, self.result) if isinstance(x.type, IndexType)]
        verify_that(len(indices) == 1, "it casts an index to an int, or an int to an index")


def _define(base: type[IRDLOperation], name: str) -> type[Operation]:
    return irdl_op_definition(type(f"{name.title()}Op", (base,), {"name": f"index.{name}"}))


@irdl_op_definition
class CmpOp(IRDLOperation):
    name = "index.cmp"
    lhs = operand_def(IndexType)
    rhs = operand_def(IndexType)
    pred = prop_def(PredicateAttr)
    result = result_def(i1)
    traits = traits_def(Pure())


@irdl_op_definition
class ConstantOp(IRDLOperation):
    name = "index.constant"
    value = prop_def(IntegerAttr[IndexType])
    result = result_def(IndexType)
    traits = traits_def(Pure())


@irdl_op_definition
class BoolConstantOp(IRDLOperation):
    name = "index.bool.constant"
    value = prop_def(BoolAttr)
    result = result_def(i1)
    traits = traits_def(Pure())


@irdl_op_definition
class SizeOfOp(IRDLOperation):
    name = "index.sizeof"
    result = result_def(IndexType)
    traits = traits_def(Pure())
    assembly_format = "attr-dict"


def _parse_comparison(parser: Parser, op: type[Operation]) -> Operation:
    return op.create(
        properties={"pred": PredicateAttr(parser.parse_str_enum(Predicate))},
        operands=parse_indices(parser, parser.Delimiter.PAREN),
        attributes=parser.parse_optional_attr_dict(),
        result_types=[i1],
    )


def _parse_constant(parser: Parser, op: type[Operation]) -> Operation:
    attributes = parser.parse_optional_attr_dict()
    if op is BoolConstantOp:
        value = BoolAttr.from_bool(parser.parse_boolean())
    else:
        value = IntegerAttr(parser.parse_integer(allow_boolean=False), IndexType())
    return op.create(properties={"value": value}, attributes=attributes, result_types=[value.type])


INDEX = Dialect(
    "index",
    [
        *(_define(_BinaryOp, name) for name in AS_IN_ARITH),
        *(_define(_CastOp, name) for name in ("casts", "castu")),
        *(BoolConstantOp, CmpOp, ConstantOp, SizeOfOp),
    ],
    [PredicateAttr],
)

SYNTAX = {
    "index.bool.constant": _parse_constant,
    "index.cmp": _parse_comparison,
    "index.constant": _parse_constant,
}
