"""The ops of the llvm dialect that xDSL lacks, or that in xDSL reject vectors."""

from typing import Any, ClassVar, Self

from xdsl.dialects import llvm
from xdsl.dialects.builtin import AnyFloatConstr, IntegerAttr, VectorType, i1, i64
from xdsl.ir import Dialect
from xdsl.irdl import (
    AnyAttr,
    IRDLOperation,
    ParsePropInAttrDict,
    VarConstraint,
    irdl_op_definition,
    operand_def,
    prop_def,
    result_def,
    traits_def,
)
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import Pure

from ..types import BoolLike, exactly, with_element

FCMP_PREDICATES = [flag.value for flag in llvm.ALL_FCMP_FLAGS]
ICMP_PREDICATES = [flag.value for flag in llvm.ALL_ICMP_FLAGS]
ATOMIC_UPDATES = [
    "xchg",
    "add",
    "sub",
    "and",
    "nand",
    "or",
    "xor",
    "max",
    "min",
    "umax",
    "umin",
    "fadd",
]
"""The operations of `llvm.atomicrmw`. Its `bin_op` property is a position in this list."""

# MLIR's numbers for two of LLVM's atomic orderings.
ACQUIRE, ACQUIRE_RELEASE = IntegerAttr(4, i64), IntegerAttr(6, i64)


def _fast_math() -> Any:
    return prop_def(llvm.FastMathAttr, default_value=llvm.FastMathAttr(None))


@irdl_op_definition
class FCmpOp(IRDLOperation):
    name = "llvm.fcmp"
    T: ClassVar = VarConstraint("T", AnyFloatConstr | VectorType.constr(AnyFloatConstr))
    lhs = operand_def(T)
    rhs = operand_def(T)
    res = result_def(BoolLike)
    predicate = prop_def(IntegerAttr)
    fastmathFlags = _fast_math()
    traits = traits_def(Pure())

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        predicate = parser.parse_str_literal()
        if predicate not in FCMP_PREDICATES:
            parser.raise_error(f"{predicate!r} is not a predicate of llvm.fcmp")
        operands = parser.parse_comma_separated_list(
            parser.Delimiter.NONE, parser.parse_unresolved_operand
        )
        attributes = parser.parse_optional_attr_dict()
        parser.parse_punctuation(":")
        type = parser.parse_type()
        return cls.create(
            operands=[parser.resolve_operand(operand, type) for operand in operands],
            result_types=[with_element(type, i1)],
            properties={
                "predicate": IntegerAttr(FCMP_PREDICATES.index(predicate), i64),
                "fastmathFlags": attributes.pop("fastmathFlags", llvm.FastMathAttr(None)),
            },
            attributes=attributes,
        )

    def print(self, printer: Printer) -> None:
        printer.print_string(f' "{FCMP_PREDICATES[self.predicate.value.data]}" ')
        printer.print_list(self.operands, printer.print_ssa_value)
        flags = {"fastmathFlags": self.fastmathFlags} if self.fastmathFlags.data else {}
        printer.print_op_attributes(self.attributes | flags)
        printer.print_string(f" : {self.lhs.type}")


@irdl_op_definition
class SelectOp(IRDLOperation):
    name = "llvm.select"
    T: ClassVar = VarConstraint("T", AnyAttr())
    cond = operand_def(BoolLike)
    lhs = operand_def(T)
    rhs = operand_def(T)
    res = result_def(T)
    fastmathFlags = _fast_math()
    traits = traits_def(Pure())
    irdl_options = (ParsePropInAttrDict(),)
    assembly_format = "$cond `,` $lhs `,` $rhs attr-dict `:` type($cond) `,` type($res)"


@irdl_op_definition
class UIToFPOp(llvm.GenericCastOp):
    name = "llvm.uitofp"


@irdl_op_definition
class AddrSpaceCastOp(llvm.GenericCastOp):
    name = "llvm.addrspacecast"


@irdl_op_definition
class ExtractElementOp(IRDLOperation):
    name = "llvm.extractelement"
    ELEMENT: ClassVar = VarConstraint("ELEMENT", AnyAttr())
    vector = operand_def(VectorType.constr(ELEMENT))
    position = operand_def()
    res = result_def(ELEMENT)
    traits = traits_def(Pure())
    assembly_format = "$vector `[` $position `:` type($position) `]` attr-dict `:` type($vector)"


@irdl_op_definition
class AtomicRMWOp(IRDLOperation):
    name = "llvm.atomicrmw"
    ptr = operand_def()
    val = operand_def()
    res = result_def()
    bin_op = prop_def(IntegerAttr)
    ordering = prop_def(exactly(ACQUIRE_RELEASE))


@irdl_op_definition
class CmpXchgOp(IRDLOperation):
    name = "llvm.cmpxchg"
    ptr = operand_def()
    cmp = operand_def()
    val = operand_def()
    res = result_def()
    success_ordering = prop_def(exactly(ACQUIRE_RELEASE))
    failure_ordering = prop_def(exactly(ACQUIRE))


LLVM = Dialect(
    "llvm",
    [AddrSpaceCastOp, AtomicRMWOp, CmpXchgOp, ExtractElementOp, FCmpOp, SelectOp, UIToFPOp],
)
