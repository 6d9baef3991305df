"""These ops compare values, or use a bool as a value."""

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
    """Constrains a type to one bool for each lane of the op's type T, and infers it from T."""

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
    """An op that returns a bool for each lane of its operands."""

    result = result_def(MaskOfT())
    traits = traits_def(Pure(), Vectorizable())

    def verify_(self) -> None:
        _verify_mask("result", self.result.type, of=self.operands[0].type)


class ComparisonOp(PredicateOp, ABC):
    """An op that compares two values of one type, lane by lane."""

    T: ClassVar = VarConstraint("T", ValueLike)
    a = operand_def(T)
    b = operand_def(T)
    traits = traits_def(Arity(2))
    assembly_format = f"{OPERANDS} `:` type($a)"


@irdl_op_definition
class EqOp(ComparisonOp):
    """Returns a == b. It is false if either is a NaN, and −0 equals +0."""

    name = "tir.eq"
    traits = traits_def(Commutative())


@irdl_op_definition
class NeOp(ComparisonOp):
    """Returns a != b. It is true if either is a NaN."""

    name = "tir.ne"
    traits = traits_def(Commutative())


@irdl_op_definition
class LtOp(ComparisonOp):
    """Returns a < b. It is false if either is a NaN."""

    name = "tir.lt"


@irdl_op_definition
class LeOp(ComparisonOp):
    """Returns a <= b. It is false if either is a NaN."""

    name = "tir.le"


@irdl_op_definition
class GtOp(ComparisonOp):
    """Returns a > b. It is false if either is a NaN."""

    name = "tir.gt"


@irdl_op_definition
class GeOp(ComparisonOp):
    """Returns a >= b. It is false if either is a NaN."""

    name = "tir.ge"


@irdl_op_definition
class IsNanOp(PredicateOp):
    """Returns whether x is a NaN."""

    name = "tir.isnan"
    T: ClassVar = VarConstraint("T", FloatLike)
    x = operand_def(T)
    traits = traits_def(Arity(1))
    assembly_format = f"{OPERANDS} `:` type($x)"


class FitsOp(PredicateOp, ABC):
    """An op that tests for overflow: it returns whether arithmetic on two ints would not wrap."""

    T: ClassVar = VarConstraint("T", IntLike)
    a = operand_def(T)
    b = operand_def(T)
    traits = traits_def(Arity(2))
    assembly_format = f"{OPERANDS} `:` type($a)"


@irdl_op_definition
class AddFitsOp(FitsOp):
    """Returns whether a + b lies in the range of the type, so that `add` does not wrap."""

    name = "tir.add_fits"
    traits = traits_def(Commutative())


@irdl_op_definition
class SubFitsOp(FitsOp):
    """Returns whether a − b lies in the range of the type, so that `sub` does not wrap."""

    name = "tir.sub_fits"


@irdl_op_definition
class MulFitsOp(FitsOp):
    """Returns whether a · b lies in the range of the type, so that `mul` does not wrap."""

    name = "tir.mul_fits"
    traits = traits_def(Commutative())


@irdl_op_definition
class LikelyOp(SameTypeOp):
    """Returns the bool `cond`, with the hint that it is usually true."""

    name = "tir.likely"
    T: ClassVar = VarConstraint("T", BoolLike)
    cond = operand_def(T)
    result = result_def(T)
    traits = traits_def(Arity(1), Annotation())


@irdl_op_definition
class SelectOp(SameTypeOp):
    """Returns a where `cond` holds, and b elsewhere. Both are already evaluated."""

    name = "tir.select"
    T: ClassVar = VarConstraint("T", ValueOrHandle)
    cond = operand_def(MaskOfT())
    a = operand_def(T)
    b = operand_def(T)
    result = result_def(T)
    traits = traits_def(Arity(3), Pure())

    def verify_(self) -> None:
        _verify_mask("condition", self.cond.type, of=self.result.type)
