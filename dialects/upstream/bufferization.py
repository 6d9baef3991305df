"""The ops between tensors and memrefs, with the types and properties that MLIR allows them."""

from typing import ClassVar

from xdsl.dialects.builtin import IndexType, TensorType, UnitAttr
from xdsl.ir import Dialect
from xdsl.irdl import (
    AnyAttr,
    AttrSizedOperandSegments,
    IRDLOperation,
    ParsePropInAttrDict,
    VarConstraint,
    irdl_op_definition,
    operand_def,
    opt_operand_def,
    opt_prop_def,
    opt_result_def,
    result_def,
    var_operand_def,
)


@irdl_op_definition
class AllocTensorOp(IRDLOperation):
    name = "bufferization.alloc_tensor"
    T: ClassVar = VarConstraint("T", AnyAttr())
    dynamic_sizes = var_operand_def(IndexType)
    copy = opt_operand_def(T)
    size_hint = opt_operand_def(IndexType)
    memory_space = opt_prop_def()
    tensor = result_def(T)
    irdl_options = (AttrSizedOperandSegments(as_property=True), ParsePropInAttrDict())
    assembly_format = (
        "`(` $dynamic_sizes `)` (`copy` `(` $copy^ `)`)? (`size_hint` `=` $size_hint^)? "
        "attr-dict `:` type($tensor)"
    )


@irdl_op_definition
class CloneOp(IRDLOperation):
    name = "bufferization.clone"
    input = operand_def()
    output = result_def()
    assembly_format = "$input attr-dict `:` type($input) `to` type($output)"


@irdl_op_definition
class DeallocTensorOp(IRDLOperation):
    name = "bufferization.dealloc_tensor"
    tensor = operand_def()
    assembly_format = "$tensor attr-dict `:` type($tensor)"


@irdl_op_definition
class MaterializeInDestinationOp(IRDLOperation):
    name = "bufferization.materialize_in_destination"
    source = operand_def(TensorType)
    dest = operand_def()
    restrict = opt_prop_def(UnitAttr)
    writable = opt_prop_def(UnitAttr)
    result = opt_result_def(TensorType)
    assembly_format = (
        "$source `in` (`restrict` $restrict^)? (`writable` $writable^)? $dest "
        "attr-dict `:` functional-type(operands, results)"
    )


@irdl_op_definition
class ToBufferOp(IRDLOperation):
    name = "bufferization.to_buffer"
    tensor = operand_def()
    read_only = opt_prop_def(UnitAttr)
    memref = result_def()
    assembly_format = (
        "$tensor (`read_only` $read_only^)? attr-dict `:` type($tensor) `to` type($memref)"
    )

    @property
    def is_beyond_xdsl(self) -> bool:
        """Whether the op has attributes, which xDSL's class prints in the wrong place."""
        return bool(self.attributes)


BUFFERIZATION = Dialect(
    "bufferization",
    [AllocTensorOp, CloneOp, DeallocTensorOp, MaterializeInDestinationOp, ToBufferOp],
)
