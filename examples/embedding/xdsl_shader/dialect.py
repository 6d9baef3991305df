from typing import ClassVar

from xdsl.dialects.builtin import AnyFloatConstr, MemRefType
from xdsl.ir import Dialect
from xdsl.irdl import (
    IRDLOperation,
    VarConstraint,
    irdl_op_definition,
    operand_def,
    result_def,
    traits_def,
)
from xdsl.traits import Pure
from xdsl.utils.exceptions import VerifyException


class ShaderOp(IRDLOperation):
    T: ClassVar = VarConstraint("T", AnyFloatConstr)

    low = operand_def(T)
    high = operand_def(T)
    x = operand_def(T)
    result = result_def(T)

    # With xDSL's own trait, the op may stand in an arm of tir.if_then_else.
    traits = traits_def(Pure())
    assembly_format = "operands attr-dict `:` type($result)"


@irdl_op_definition
class MixOp(ShaderOp):
    """The point that lies the fraction x of the way from low to high."""

    name = "shader.mix"


@irdl_op_definition
class SmoothStepOp(ShaderOp):
    """0 up to low, 1 from high on, and a smooth curve between."""

    name = "shader.smoothstep"


@irdl_op_definition
class FirOp(IRDLOperation):
    """A FIR filter: y[i] is the sum of h[k] * x[i + k] over the taps h."""

    name = "shader.fir"

    T: ClassVar = VarConstraint("T", AnyFloatConstr)

    x = operand_def(MemRefType.constr(T))
    h = operand_def(MemRefType.constr(T))
    y = operand_def(MemRefType.constr(T))

    assembly_format = "operands attr-dict `:` type(operands)"

    def verify_(self) -> None:
        if any(type.get_num_dims() != 1 for type in self.operand_types):
            raise VerifyException("each of its buffers must have one axis")


Shader = Dialect("shader", [MixOp, SmoothStepOp, FirOp])
