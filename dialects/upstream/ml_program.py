"""The loads and stores of ml_program's globals, in which a model keeps its state."""

from xdsl.dialects.builtin import SymbolRefAttr
from xdsl.ir import Dialect
from xdsl.irdl import IRDLOperation, irdl_op_definition, operand_def, prop_def, result_def


@irdl_op_definition
class GlobalLoadOp(IRDLOperation):
    name = "ml_program.global_load"
    symbol = prop_def(SymbolRefAttr, prop_name="global")
    result = result_def()
    assembly_format = "$global attr-dict `:` type($result)"


@irdl_op_definition
class GlobalLoadConstOp(IRDLOperation):
    """xDSL's op gives its property another name than MLIR does."""

    name = "ml_program.global_load_const"
    symbol = prop_def(SymbolRefAttr, prop_name="global")
    result = result_def()
    assembly_format = "$global attr-dict `:` type($result)"


@irdl_op_definition
class GlobalStoreOp(IRDLOperation):
    name = "ml_program.global_store"
    symbol = prop_def(SymbolRefAttr, prop_name="global")
    value = operand_def()
    assembly_format = "$global `=` $value attr-dict `:` type($value)"


ML_PROGRAM = Dialect("ml_program", [GlobalLoadOp, GlobalLoadConstOp, GlobalStoreOp])
