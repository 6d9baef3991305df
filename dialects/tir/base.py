"""The base classes of tir's ops. A base fixes arity, effect and syntax, and an op adds its name."""

from abc import ABC
from typing import ClassVar

from xdsl.ir import Attribute
from xdsl.irdl import (
    IRDLOperation,
    ParsePropInAttrDict,
    VarConstraint,
    operand_def,
    result_def,
    traits_def,
)
from xdsl.irdl.declarative_assembly_format import (
    CustomDirective,
    OperandsDirective,
    ParsingState,
    PrintingState,
    irdl_custom_directive,
)
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.utils.exceptions import VerifyException

from ..diagnostics import verify_that
from ..traits import Arity, Pure, PureCall, Vectorizable, count_with_noun
from ..types import BitsLike, FloatLike, IntLike, NumberLike, element_type, shape_of
from ..upstream.classes import WithoutVirtualSubclasses
from ..upstream.equivalence import ComparesResultTypes
from ..upstream.shortcuts import TakesShortcuts


@irdl_custom_directive
class Counted(CustomDirective):
    """Parses like the directive `operands`, but reports a wrong count in `Arity`'s words."""

    operands: OperandsDirective

    def parse(self, parser: Parser, state: ParsingState) -> None:
        start = parser.pos
        given = parser.parse_optional_undelimited_comma_separated_list(
            parser.parse_optional_unresolved_operand, parser.parse_unresolved_operand
        )
        arity = state.op_type.get_trait(Arity)
        assert arity is not None
        given = given or []
        if mismatch := arity.describe_mismatch(state.op_type.name, len(given)):
            parser.raise_error(mismatch, start)
        # Only an op's last operand is ever variadic, so it takes what is left.
        last = len(state.operands) - 1
        for position in range(last + 1):
            end = None if position == last else position + 1
            state.operands[position] = given[position:end]

    def print(self, printer: Printer, state: PrintingState, op: IRDLOperation) -> None:
        self.operands.print(printer, state, op)


# The pieces from which ops put their `assembly_format` together.
OPERANDS = "custom<Counted>(operands) attr-dict"
SIGNATURE = "`:` functional-type(operands, results)"
RESULT_ONLY = "attr-dict `:` type($result)"
STATEMENT = f"{OPERANDS} `:` type(operands)"
CONVERSION = f"{OPERANDS} `:` type($x) `to` type($result)"


def verify_index_count(buffer: Attribute, given: int) -> None:
    """Fails verification unless an op has one index for each axis of a buffer."""
    rank = len(shape_of(buffer))
    message = "{} needs an index for each of its {} axes, got {}"
    verify_that(given == rank, message, buffer, rank, given)


def verify_same_elements(a: Attribute, b: Attribute) -> None:
    """Fails verification unless two arrays, or an array and a scalar, have one type of element."""
    verify_that(element_type(a) == element_type(b), "{} and {} hold different types", a, b)


def verify_size_count(buffer: Attribute, given: int) -> None:
    """Fails verification unless an op has one size for each dynamic extent of a buffer."""
    dynamic = shape_of(buffer).count(None)
    message = "{} needs {}, got {}"
    verify_that(given == dynamic, message, buffer, count_with_noun(dynamic, "size"), given)


class TirOp(TakesShortcuts, ComparesResultTypes, metaclass=WithoutVirtualSubclasses):
    """The base of every op in the tir dialect."""

    custom_directives = (Counted,)

    def verify(self, verify_nested_ops: bool = True) -> None:
        # IRDL counts operands before it runs any trait, in words that leave out the op's name.
        for arity in self.get_traits_of_type(Arity):
            try:
                arity.verify(self)
            except VerifyException as error:
                self.emit_error(str(error), error)
        super().verify(verify_nested_ops)


class BuiltinOp(TirOp, ABC):
    """An op of mixed types, written with its properties in braces and its whole signature."""

    irdl_options = (ParsePropInAttrDict(),)
    assembly_format = f"{OPERANDS} {SIGNATURE}"


class ValueOp(TirOp, ABC):
    """An op that is a function from values to one value. `semantics.py` defines the function."""


class SameTypeOp(ValueOp, ABC):
    """An op whose operands and result share one type, and which works lane by lane."""

    traits = traits_def(Vectorizable())
    assembly_format = f"{OPERANDS} `:` type($result)"


class NumberUnaryOp(SameTypeOp, ABC):
    """An op on one int or float, or on a vector of them."""

    T: ClassVar = VarConstraint("T", NumberLike)
    x = operand_def(T)
    result = result_def(T)
    traits = traits_def(Arity(1), Pure())


class NumberBinaryOp(SameTypeOp, ABC):
    """An op on two ints or floats, or on vectors of them."""

    T: ClassVar = VarConstraint("T", NumberLike)
    a = operand_def(T)
    b = operand_def(T)
    result = result_def(T)
    traits = traits_def(Arity(2), Pure())


class IntBinaryOp(SameTypeOp, ABC):
    """An op on two ints, or on vectors of them."""

    T: ClassVar = VarConstraint("T", IntLike)
    a = operand_def(T)
    b = operand_def(T)
    result = result_def(T)
    traits = traits_def(Arity(2), Pure())


class BitwiseBinaryOp(SameTypeOp, ABC):
    """An op on two ints or bools, or on vectors of them."""

    T: ClassVar = VarConstraint("T", BitsLike)
    a = operand_def(T)
    b = operand_def(T)
    result = result_def(T)
    traits = traits_def(Arity(2), Pure())


class FloatUnaryOp(SameTypeOp, ABC):
    """A math function of one float, or of a vector of them. It never runs speculatively."""

    T: ClassVar = VarConstraint("T", FloatLike)
    x = operand_def(T)
    result = result_def(T)
    traits = traits_def(Arity(1), PureCall())


class FloatBinaryOp(SameTypeOp, ABC):
    """A math function of two floats, or of vectors of them. It never runs speculatively."""

    T: ClassVar = VarConstraint("T", FloatLike)
    x = operand_def(T)
    y = operand_def(T)
    result = result_def(T)
    traits = traits_def(Arity(2), PureCall())
