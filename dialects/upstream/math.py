"""The math ops that xDSL lacks."""

from abc import ABC
from typing import ClassVar

from xdsl.dialects.arith import floatingPointLike
from xdsl.dialects.builtin import i1
from xdsl.ir import Dialect, Operation
from xdsl.irdl import (
    IRDLOperation,
    VarConstraint,
    irdl_op_definition,
    operand_def,
    result_def,
    traits_def,
)
from xdsl.parser import Parser
from xdsl.traits import Pure

from ..diagnostics import verify_that
from .arith import fast_math_property, shaped_like
from .syntax import parse_colon_type, parse_operands, resolve_all

_FLAGS_AND_TYPE = "(`fastmath` `` $fastmath^)? attr-dict `:` type($operand)"


class _FloatOp(IRDLOperation, ABC):
    T: ClassVar = VarConstraint("T", floatingPointLike)
    operand = operand_def(T)
    fastmath = fast_math_property()
    traits = traits_def(Pure())


@irdl_op_definition
class ErfcOp(_FloatOp):
    name = "math.erfc"
    result = result_def(_FloatOp.T)
    assembly_format = f"$operand {_FLAGS_AND_TYPE}"


@irdl_op_definition
class SinCosOp(_FloatOp):
    name = "math.sincos"
    sin = result_def(_FloatOp.T)
    cos = result_def(_FloatOp.T)
    assembly_format = f"$operand {_FLAGS_AND_TYPE}"


@irdl_op_definition
class ClampFOp(IRDLOperation):
    name = "math.clampf"
    operand = operand_def(_FloatOp.T)
    low = operand_def(_FloatOp.T)
    high = operand_def(_FloatOp.T)
    result = result_def(_FloatOp.T)
    fastmath = fast_math_property()
    traits = traits_def(Pure())
    assembly_format = f"$operand `to` ` ` `[` $low `,` $high `]` {_FLAGS_AND_TYPE}"


class _ClassificationOp(_FloatOp, ABC):
    result = result_def()

    def verify_(self) -> None:
        mask = shaped_like(self.operand.type, i1)
        verify_that(
            self.result.type == mask, "the result must be {}, got {}", mask, self.result.type
        )


@irdl_op_definition
class IsFiniteOp(_ClassificationOp):
    name = "math.isfinite"


@irdl_op_definition
class IsInfOp(_ClassificationOp):
    name = "math.isinf"


@irdl_op_definition
class IsNanOp(_ClassificationOp):
    name = "math.isnan"


@irdl_op_definition
class IsNormalOp(_ClassificationOp):
    name = "math.isnormal"


def _parse_classification(parser: Parser, op: type[Operation]) -> Operation:
    given = parse_operands(parser)
    attributes = parser.parse_optional_attr_dict()
    type = parse_colon_type(parser)
    values = resolve_all(parser, given, type)
    return op.create(operands=values, result_types=[shaped_like(type, i1)], attributes=attributes)


_CLASSIFICATIONS = (IsFiniteOp, IsInfOp, IsNanOp, IsNormalOp)

MATH = Dialect("math", [ErfcOp, SinCosOp, ClampFOp, *_CLASSIFICATIONS])

SYNTAX = {op.name: _parse_classification for op in _CLASSIFICATIONS}
