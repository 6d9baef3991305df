"""Functions as values, which xDSL lacks: `func.constant` and `func.call_indirect`."""

from xdsl.dialects.builtin import FunctionType, SymbolRefAttr
from xdsl.ir import Dialect, Operation
from xdsl.irdl import (
    IRDLOperation,
    irdl_op_definition,
    operand_def,
    opt_prop_def,
    prop_def,
    result_def,
    traits_def,
    var_operand_def,
    var_result_def,
)
from xdsl.parser import Parser
from xdsl.traits import Pure

from ..diagnostics import verify_that


@irdl_op_definition
class ConstantOp(IRDLOperation):
    name = "func.constant"
    value = prop_def(SymbolRefAttr)
    result = result_def(FunctionType)
    traits = traits_def(Pure())


@irdl_op_definition
class CallIndirectOp(IRDLOperation):
    name = "func.call_indirect"
    callee = operand_def(FunctionType)
    arguments = var_operand_def()
    res = var_result_def()
    arg_attrs = opt_prop_def()
    res_attrs = opt_prop_def()

    def verify_(self) -> None:
        used = FunctionType.from_lists(self.arguments.types, self.result_types)
        verify_that(used == self.callee.type, "it calls a {} as a {}", self.callee.type, used)


def _parse_constant(parser: Parser, op: type[Operation]) -> Operation:
    attributes = parser.parse_optional_attr_dict()
    properties = {"value": SymbolRefAttr(parser.parse_symbol_name())}
    parser.parse_punctuation(":")
    types = [parser.parse_function_type()]
    return op.create(result_types=types, properties=properties, attributes=attributes)


def _parse_call_indirect(parser: Parser, op: type[Operation]) -> Operation:
    start, callee = parser.pos, parser.parse_unresolved_operand()
    given = parser.parse_op_args_list()
    attributes = parser.parse_optional_attr_dict()
    parser.parse_punctuation(":")
    type = parser.parse_function_type()
    values = parser.resolve_operands([callee, *given], [type, *type.inputs], start)
    return op.create(operands=values, result_types=type.outputs.data, attributes=attributes)


FUNC = Dialect("func", [CallIndirectOp, ConstantOp])

SYNTAX = {"func.call_indirect": _parse_call_indirect, "func.constant": _parse_constant}
