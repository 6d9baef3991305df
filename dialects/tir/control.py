"""These ops are loops, reductions, guards and assertions."""

import re
from collections.abc import Iterator, Sequence
from typing import Self

from xdsl.dialects.builtin import ArrayAttr, StringAttr
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue
from xdsl.irdl import (
    irdl_op_definition,
    operand_def,
    opt_operand_def,
    opt_prop_def,
    prop_def,
    region_def,
    result_def,
    traits_def,
    var_operand_def,
)
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import IsTerminator, OpTrait, RecursivelySpeculatable
from xdsl.utils.exceptions import VerifyException

from ..diagnostics import type_list, verify_that
from ..traits import Arity, EffectOfBody, Pure, PureRegions, Raises
from ..types import AnyScalar, Bool, Index, Must, NumberLike, Text, index, one_of, scalar_of
from ..upstream.equivalence import ComparesRegionTypes
from .base import STATEMENT, BuiltinOp, TirOp
from .launch import THREAD_TAGS, BindableLoop, verify_bound_loop

__all__ = ["AssertOp", "ForOp", "IfThenElseOp", "ReduceOp", "YieldOp"]

LOOP_KINDS = ("parallel", "vectorized", "unrolled")
REDUCTIONS = ("sum", "max", "min")
ERROR_KINDS = (
    "AssertionError",
    "IndexError",
    "MemoryError",
    "OverflowError",
    "RuntimeError",
    "TypeError",
    "ValueError",
    "ZeroDivisionError",
)


SHORTEST = "%r"
"""The format that shows a float with the fewest digits that read back the same."""

_INT_FORMAT = re.compile(r"|%[+ ]?\d{0,4}d")
_FLOAT_FORMAT = re.compile(rf"|{SHORTEST}|%[+ ]?\d{{0,4}}(\.\d{{1,2}})?[eEfgG]")


def _is_a_list_of_strings(attribute: Attribute) -> bool:
    return isinstance(attribute, ArrayAttr) and all(isinstance(x, StringAttr) for x in attribute)


class EndsInYield(OpTrait):
    """Each of the op's regions is one block that ends in `tir.yield`."""


def verify_region(
    region: Region, name: str, takes: Sequence[Attribute], yields: Sequence[Attribute]
) -> None:
    """Checks that a region is one block that takes and yields values of the given types."""
    last = region.block.last_op if len(region.blocks) == 1 else None
    verify_that(isinstance(last, YieldOp), "its {} must be one block that ends in tir.yield", name)
    assert last is not None
    for verb, wanted, given in (
        ("take", takes, region.block.arg_types),
        ("yield", yields, last.operand_types),
    ):
        if tuple(wanted) != tuple(given):
            raise VerifyException(
                f"its {name} must {verb} {type_list(wanted)}, got {type_list(given)}"
            )


@irdl_op_definition
class YieldOp(ComparesRegionTypes, TirOp):
    """Ends a region of a tir op, and hands its values to that op."""

    name = "tir.yield"
    values = var_operand_def()
    traits = traits_def(Arity(0, or_more=True), Pure(), IsTerminator())
    assembly_format = "attr-dict ($values^ `:` type($values))?"

    def verify_(self) -> None:
        if (parent := self.parent_op()) is not None:
            ours = parent.has_trait(EndsInYield)
            verify_that(ours, "it ends the regions of tir ops, not those of {}", parent.name)


def _parse_range(parser: Parser) -> tuple[Parser.Argument, SSAValue, SSAValue]:
    """Parses `%i = %begin to %end`."""
    variable = parser.parse_argument(expect_type=False).resolve(index)
    parser.parse_punctuation("=")
    begin = parser.parse_operand(index)
    parser.parse_keyword("to")
    return variable, begin, parser.parse_operand(index)


def _print_range(printer: Printer, variable: SSAValue, begin: SSAValue, end: SSAValue) -> None:
    printer.print_ssa_value(variable)
    printer.print_string(" = ")
    printer.print_ssa_value(begin)
    printer.print_string(" to ")
    printer.print_ssa_value(end)


def print_body(printer: Printer, region: Region, terminator: bool = True) -> None:
    printer.print_string(" ")
    printer.print_region(region, print_entry_block_args=False, print_block_terminators=terminator)


@irdl_op_definition
class ForOp(TirOp, BindableLoop):
    """Runs its body for each index from `begin` up to, but not including, `end`.

    `parallel` and `vectorized` promise that the iterations are independent, and `unrolled` is a
    hint. A thread tag such as `"threadIdx.x"` makes the loop an axis of a kernel launch.

    `threaded(%work)` is written by `thread-loops`. It says that the iterations are independent, and
    are about `work` ops in all. With enough work they run on threads, and fail as if in order.
    """

    name = "tir.for"
    begin = operand_def(Index)
    end = operand_def(Index)
    work = opt_operand_def(Index)
    kind = opt_prop_def(one_of(*LOOP_KINDS))
    thread = opt_prop_def(one_of(*THREAD_TAGS))
    body = region_def()
    traits = traits_def(Arity(2, or_more=True), EffectOfBody(), EndsInYield())

    @property
    def is_parallel(self) -> bool:
        return self.kind is not None and self.kind.data == "parallel"

    @property
    def variable(self) -> SSAValue:
        """The loop's induction variable."""
        return self.body.block.args[0]

    def ranges(self) -> Iterator[tuple[SSAValue, SSAValue, SSAValue]]:
        """Yields the induction variable, begin and end, in the form of `ReduceOp.ranges`."""
        yield self.variable, self.begin, self.end

    def verify_(self) -> None:
        verify_region(self.body, "body", takes=[index], yields=[])
        if self.thread is not None:
            verify_that(
                self.kind is None, "a loop bound to {} cannot be {}", self.thread, self.kind
            )
            verify_that(self.work is None, "a loop bound to {} cannot be threaded", self.thread)
            verify_bound_loop(self)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        properties: dict[str, Attribute] = {}
        if (kind := parser.parse_optional_identifier()) is not None:
            properties["kind"] = StringAttr(kind)
        if (tag := parser.parse_optional_str_literal()) is not None:
            properties["thread"] = StringAttr(tag)
        variable, *operands = _parse_range(parser)
        if parser.parse_optional_keyword("threaded"):
            with parser.in_parens():
                operands.append(parser.parse_operand(index))
        body = parser.parse_region([variable])
        last = body.blocks[-1].last_op
        if last is None or not last.has_trait(IsTerminator, value_if_unregistered=False):
            body.blocks[-1].add_op(YieldOp.create())
        attributes = parser.parse_optional_attr_dict()
        return cls.create(
            operands=operands, properties=properties, attributes=attributes, regions=[body]
        )

    def print(self, printer: Printer) -> None:
        printer.print_string(f" {self.kind.data} " if self.kind is not None else " ")
        if self.thread is not None:
            printer.print_string(f"{self.thread} ")
        _print_range(printer, self.variable, self.begin, self.end)
        if self.work is not None:
            printer.print_string(" threaded")
            with printer.in_parens():
                printer.print_ssa_value(self.work)
        print_body(printer, self.body, terminator=False)
        printer.print_op_attributes(self.attributes)


@irdl_op_definition
class ReduceOp(TirOp):
    """Returns the sum, max or min of what its body yields over one or more ranges, in any order.

    `bounds` holds the begin and end of each range in turn. Over an empty range the result is 0,
    or the type's lowest or highest value, which for floats is an infinity. A sum of f16 or bf16
    accumulates in f32. A long float sum is added up in blocks or in a wider type, so its error
    grows no faster than that of pairwise summation.
    """

    name = "tir.reduce"
    bounds = var_operand_def(Index)
    kind = prop_def(one_of(*REDUCTIONS))
    result = result_def(NumberLike)
    body = region_def()
    traits = traits_def(Arity(2, or_more=True), EffectOfBody(), EndsInYield())

    def ranges(self) -> Iterator[tuple[SSAValue, SSAValue, SSAValue]]:
        """Yields the induction variable, begin and end of each range, outermost first."""
        return zip(self.body.block.args, self.bounds[::2], self.bounds[1::2], strict=True)

    def verify_(self) -> None:
        axes, odd = divmod(len(self.bounds), 2)
        verify_that(not odd, "each range needs a begin and an end, got {} bounds", len(self.bounds))
        verify_region(self.body, "body", takes=[index] * axes, yields=[self.result.type])

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        kind = parser.expect(parser.parse_optional_identifier, "expected sum, max or min")
        ranges = parser.parse_comma_separated_list(
            parser.Delimiter.PAREN, lambda: _parse_range(parser)
        )
        parser.parse_punctuation("->")
        type = parser.parse_type()
        body = parser.parse_region([variable for variable, _, _ in ranges])
        return cls.create(
            operands=[bound for _, begin, end in ranges for bound in (begin, end)],
            result_types=[type],
            properties={"kind": StringAttr(kind)},
            attributes=parser.parse_optional_attr_dict(),
            regions=[body],
        )

    def print(self, printer: Printer) -> None:
        printer.print_string(f" {self.kind.data} ")
        with printer.in_parens():
            printer.print_list(self.ranges(), lambda axis: _print_range(printer, *axis))
        printer.print_string(f" -> {self.result.type}")
        print_body(printer, self.body)
        printer.print_op_attributes(self.attributes)


@irdl_op_definition
class IfThenElseOp(TirOp):
    """Returns what the chosen arm yields. Only that arm runs, so it can guard a load.

    The arms may read and assert. Use `scf.if` for arms that write.
    """

    name = "tir.if_then_else"
    cond = operand_def(Bool)
    result = result_def()
    then_region = region_def()
    else_region = region_def()
    traits = traits_def(Arity(1, tvm=3), PureRegions(), RecursivelySpeculatable(), EndsInYield())
    assembly_format = "$cond `->` type($result) $then_region `else` $else_region attr-dict"

    def verify_(self) -> None:
        verify_region(self.then_region, "then arm", takes=[], yields=[self.result.type])
        verify_region(self.else_region, "else arm", takes=[], yields=[self.result.type])


@irdl_op_definition
class AssertOp(BuiltinOp):
    """Raises the Python exception `kind` unless `cond` holds.

    Each `{}` in `message` stands for the next of `values`, and any that are left are listed after
    it. `formats` may give each value a conversion of `printf`, such as `"%.2f"` or `"%5d"`. There
    `"%r"` shows a float as Python does, and `""` is the default. If several checks fail, any one of
    them is reported.
    """

    name = "tir.assert"
    cond = operand_def(Bool)
    values = var_operand_def(AnyScalar)
    kind = prop_def(one_of(*ERROR_KINDS))
    message = prop_def(Text)
    formats = opt_prop_def(Must("a list of strings", _is_a_list_of_strings))
    traits = traits_def(Arity(1, or_more=True), Raises())
    assembly_format = STATEMENT

    def verify_(self) -> None:
        formats = self.value_formats()
        verify_that(len(formats) == len(self.values), "it needs a format for each value")
        for format, type in zip(formats, self.values.types, strict=True):
            pattern = _FLOAT_FORMAT if scalar_of(type).is_float else _INT_FORMAT
            verify_that(pattern.fullmatch(format), "{} is no format for {}", repr(format), type)

    def value_formats(self) -> list[str]:
        """Returns the format of each value, with `""` for the default."""
        return [""] * len(self.values) if self.formats is None else [x.data for x in self.formats]

    def text_around_values(self) -> list[str]:
        """Returns the pieces of the message: one before each value, and one after the last."""
        pieces: list[str] = self.message.data.split("{}", len(self.values))
        if unplaced := len(self.values) + 1 - len(pieces):
            pieces[-1] += " ("
            pieces += [", "] * (unplaced - 1) + [")"]
        return pieces


def yielded(block: Block) -> Sequence[SSAValue]:
    """Returns the operands of a block's terminator, of whichever dialect."""
    last: Operation | None = block.last_op
    return () if last is None else last.operands
