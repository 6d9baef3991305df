"""Comparisons, and the ops that use a bool as a value."""

from abc import ABC
from collections.abc import Mapping, Set
from dataclasses import dataclass
from typing import Any, ClassVar

from xdsl.dialects.builtin import i1
from xdsl.ir import Attribute
from xdsl.irdl import (
    AttrConstraint,
    InferenceContext,
    VarConstraint,
    irdl_op_definition,
    operand_def,
    result_def,
    traits_def,
)
from xdsl.irdl.constraints import VerificationContext
from xdsl.traits import Commutative
from xdsl.utils.exceptions import VerifyException

from ..traits import Annotation, Arity, Pure, Vectorizable
from ..types import BoolLike, FloatLike, IntLike, ValueLike, ValueOrHandle, with_element
from .base import OPERANDS, SameTypeOp, ValueOp

__all__ = [
    "AddFitsOp",
    "EqOp",
    "GeOp",
    "GtOp",
    "IsNanOp",
    "LeOp",
    "LikelyOp",
    "LtOp",
    "MulFitsOp",
    "NeOp",
    "SelectOp",
    "SubFitsOp",
]


@dataclass(frozen=True)
class MaskOfT(AttrConstraint[Any]):
    """One bool for each lane of the op's type T. The parser infers it from T."""

    def verify(self, attr: Attribute, constraint_context: VerificationContext) -> None:
        BoolLike.verify(attr, constraint_context)

    def can_infer(self, var_constraint_names: Set[str]) -> bool:
        return "T" in var_constraint_names

    def infer(self, context: InferenceContext) -> Attribute:
        type = context.get_variable("T")
        assert type is not None
        return with_element(type, i1)

    def mapping_type_vars(self, type_var_mapping: Mapping[Any, Any]) -> "MaskOfT":
        return self


def _verify_mask(role: str, mask: Attribute, of: Attribute) -> None:
    wanted = with_element(of, i1)
    if mask != wanted:
        raise VerifyException(
            f"the {role} must be {wanted}, a bool for each lane of {of}, got {mask}"
        )


class PredicateOp(ValueOp, ABC):
    """Gives a bool for each lane of its operands."""

    result = result_def(MaskOfT())
    traits = traits_def(Pure(), Vectorizable())

    def verify_(self) -> None:
        _verify_mask("result", self.result.type, of=self.operands[0].type)


class ComparisonOp(PredicateOp, ABC):
    T: ClassVar = VarConstraint("T", ValueLike)
    a = operand_def(T)
    b = operand_def(T)
    traits = traits_def(Arity(2))
    assembly_format = f"{OPERANDS} `:` type($a)"


@irdl_op_definition
class EqOp(ComparisonOp):
    """a == b. False with a NaN; −0 equals +0."""

    name = "tir.eq"
    traits = traits_def(Commutative())


@irdl_op_definition
class NeOp(ComparisonOp):
    """a != b. True with a NaN."""

    name = "tir.ne"
    traits = traits_def(Commutative())


@irdl_op_definition
class LtOp(ComparisonOp):
    """a < b. False with a NaN."""

    name = "tir.lt"


@irdl_op_definition
class LeOp(ComparisonOp):
    """a <= b. False with a NaN."""

    name = "tir.le"


@irdl_op_definition
class GtOp(ComparisonOp):
    """a > b. False with a NaN."""

    name = "tir.gt"


@irdl_op_definition
class GeOp(ComparisonOp):
    """a >= b. False with a NaN."""

    name = "tir.ge"


@irdl_op_definition
class IsNanOp(PredicateOp):
    """Whether x is a NaN."""

    name = "tir.isnan"
    T: ClassVar = VarConstraint("T", FloatLike)
    x = operand_def(T)
    traits = traits_def(Arity(1))
    assembly_format = f"{OPERANDS} `:` type($x)"


class FitsOp(PredicateOp, ABC):
    """Tells whether an operation on two ints gives its mathematical result, without wrapping."""

    T: ClassVar = VarConstraint("T", IntLike)
    a = operand_def(T)
    b = operand_def(T)
    traits = traits_def(Arity(2))
    assembly_format = f"{OPERANDS} `:` type($a)"


@irdl_op_definition
class AddFitsOp(FitsOp):
    """Whether a + b lies in the range of the type, so that `add` does not wrap."""

    name = "tir.add_fits"
    traits = traits_def(Commutative())


@irdl_op_definition
class SubFitsOp(FitsOp):
    """Whether a − b lies in the range of the type, so that `sub` does not wrap."""

    name = "tir.sub_fits"


@irdl_op_definition
class MulFitsOp(FitsOp):
    """Whether a · b lies in the range of the type, so that `mul` does not wrap."""

    name = "tir.mul_fits"
    traits = traits_def(Commutative())


@irdl_op_definition
class LikelyOp(SameTypeOp):
    """The bool `cond`, with the hint that it is usually true."""

    name = "tir.likely"
    T: ClassVar = VarConstraint("T", BoolLike)
    cond = operand_def(T)
    result = result_def(T)
    traits = traits_def(Arity(1), Annotation())


@irdl_op_definition
class SelectOp(SameTypeOp):
    """a where `cond` holds and b elsewhere. Both are already evaluated."""

    name = "tir.select"
    T: ClassVar = VarConstraint("T", ValueOrHandle)
    cond = operand_def(MaskOfT())
    a = operand_def(T)
    b = operand_def(T)
    result = result_def(T)
    traits = traits_def(Arity(3), Pure())

    def verify_(self) -> None:
        _verify_mask("condition", self.cond.type, of=self.result.type)
