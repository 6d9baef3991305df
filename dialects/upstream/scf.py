"""`scf.forall`, and the custom forms of scf that xDSL cannot read, or reads only in part."""

from xdsl.dialects import scf
from xdsl.dialects.builtin import DenseArrayBase, IndexType, TensorType, UnitAttr, i1, i64
from xdsl.dialects.utils import parse_assignment
from xdsl.ir import Attribute, Block, Dialect, Operation, Region, SSAValue
from xdsl.irdl import (
    AttrSizedOperandSegments,
    IRDLOperation,
    irdl_op_definition,
    opt_prop_def,
    prop_def,
    region_def,
    traits_def,
    var_operand_def,
    var_result_def,
)
from xdsl.parser import Parser
from xdsl.traits import IsTerminator, NoTerminator

from ..diagnostics import type_list, verify_that
from .lists import parse_mixed_list
from .syntax import parse_arrow_types, parse_body, parse_indices, parse_operands, resolve_all


@irdl_op_definition
class InParallelOp(IRDLOperation):
    name = "scf.forall.in_parallel"
    region = region_def("single_block")
    traits = traits_def(IsTerminator(), NoTerminator())

    def verify_(self) -> None:
        loop = self.parent_op()
        verify_that(loop is None or isinstance(loop, ForallOp), "it must end an scf.forall")


@irdl_op_definition
class ForallOp(IRDLOperation):
    name = "scf.forall"
    dynamicLowerBound = var_operand_def(IndexType)
    dynamicUpperBound = var_operand_def(IndexType)
    dynamicStep = var_operand_def(IndexType)
    outputs = var_operand_def(TensorType)
    staticLowerBound = prop_def(DenseArrayBase.constr(i64))
    staticUpperBound = prop_def(DenseArrayBase.constr(i64))
    staticStep = prop_def(DenseArrayBase.constr(i64))
    mapping = opt_prop_def()
    res = var_result_def(TensorType)
    body = region_def("single_block")
    irdl_options = (AttrSizedOperandSegments(as_property=True),)

    def verify_(self) -> None:
        rank, block, types = len(self.staticUpperBound), self.body.block, self.outputs.types
        is_even = len(self.staticLowerBound) == len(self.staticStep) == rank
        verify_that(is_even, "each axis needs two bounds and a step")
        verify_that(self.res.types == types, "its results must be {}", type_list(types))
        takes = (IndexType(),) * rank + types
        verify_that(block.arg_types == takes, "its body must take {}", type_list(takes))
        last = block.last_op
        verify_that(isinstance(last, InParallelOp), "its body must end in {}", InParallelOp.name)
        assert isinstance(last, InParallelOp)
        for update in last.region.block.ops:
            is_insertion = update.name == "tensor.parallel_insert_slice"
            fits = is_insertion and update.operands[1] in block.args[rank:]
            verify_that(fits, "{} may only insert slices into the shared_outs", last.name)


def _parse_assignments(parser: Parser) -> tuple[list[Parser.Argument], list[SSAValue]]:
    """Parses `(%x = %a, %y = %b) -> (f32, f32)`: the arguments of a region, and their values."""
    start = parser.pos
    pairs = parser.parse_comma_separated_list(
        parser.Delimiter.PAREN, lambda: parse_assignment(parser)
    )
    types = parse_arrow_types(parser)
    values = parser.resolve_operands([value for _, value in pairs], types, start)
    return [x.resolve(type) for (x, _), type in zip(pairs, types, strict=True)], list(values)


def _parse_for(parser: Parser, op: type[scf.ForOp]) -> Operation:
    flags = {"unsignedCmp": UnitAttr()} if parser.parse_optional_keyword("unsigned") else {}
    variable, begin = parse_assignment(parser)
    parser.parse_keyword("to")
    end = parser.parse_unresolved_operand()
    parser.parse_keyword("step")
    step = parser.parse_unresolved_operand()
    carries = parser.parse_optional_keyword("iter_args")
    arguments, initial = _parse_assignments(parser) if carries else ([], [])
    counter = parser.parse_type() if parser.parse_optional_punctuation(":") else IndexType()
    first, last, stride = resolve_all(parser, [begin, end, step], counter)
    body = parse_body(parser, scf.YieldOp, [variable.resolve(counter), *arguments])
    parsed = op(first, last, stride, initial, body)
    parsed.attributes |= parser.parse_optional_attr_dict() | flags
    return parsed


def _parse_if(parser: Parser, op: type[scf.IfOp]) -> Operation:
    cond = parser.parse_operand(i1)
    types = parse_arrow_types(parser)
    then = parse_body(parser, scf.YieldOp)
    has_else = parser.parse_optional_keyword("else")
    otherwise = parse_body(parser, scf.YieldOp) if has_else else Region()
    return op(cond, types, then, otherwise, parser.parse_optional_attr_dict())


def _parse_execute_region(parser: Parser, op: type[Operation]) -> Operation:
    types = parse_arrow_types(parser)
    flags = {"no_inline": UnitAttr()} if parser.parse_optional_keyword("no_inline") else {}
    region = parse_body(parser, scf.YieldOp)
    attributes = parser.parse_optional_attr_dict() | flags
    return op.create(result_types=types, regions=[region], attributes=attributes)


def _parse_index_switch(parser: Parser, op: type[Operation]) -> Operation:
    value = parser.parse_operand(IndexType())
    attributes = parser.parse_optional_attr_dict()
    types = parse_arrow_types(parser)
    cases: list[int] = []
    regions: list[Region] = []
    while parser.parse_optional_keyword("case"):
        cases.append(parser.parse_integer())
        regions.append(parse_body(parser, scf.YieldOp))
    parser.parse_keyword("default")
    return op.create(
        operands=[value],
        result_types=types,
        properties={"cases": DenseArrayBase.from_list(i64, cases)},
        attributes=attributes,
        regions=[parse_body(parser, scf.YieldOp), *regions],
    )


def _parse_variables(parser: Parser) -> list[Parser.Argument]:
    """Parses `(%i, %j)`."""
    return parser.parse_comma_separated_list(
        parser.Delimiter.PAREN,
        lambda: parser.parse_argument(expect_type=False).resolve(IndexType()),
    )


def _parse_parallel(parser: Parser, op: type[scf.ParallelOp]) -> Operation:
    variables = _parse_variables(parser)
    parser.parse_punctuation("=")
    begins = parse_indices(parser, parser.Delimiter.PAREN)
    parser.parse_keyword("to")
    ends = parse_indices(parser, parser.Delimiter.PAREN)
    parser.parse_keyword("step")
    steps = parse_indices(parser, parser.Delimiter.PAREN)
    start = parser.pos
    given = []
    if parser.parse_optional_keyword("init"):
        with parser.in_parens():
            given = parse_operands(parser)
    initial = parser.resolve_operands(given, parse_arrow_types(parser), start)
    region = parse_body(parser, scf.ReduceOp, variables)
    parsed = op(begins, ends, steps, region, initial)
    parsed.attributes |= parser.parse_optional_attr_dict()
    return parsed


def _parse_forall(parser: Parser, op: type[ForallOp]) -> Operation:
    def parse_list() -> tuple[list[SSAValue], Attribute]:
        return parse_mixed_list(parser, parser.Delimiter.PAREN)

    variables = _parse_variables(parser)
    if parser.parse_optional_keyword("in"):
        begins, steps = (([], DenseArrayBase.from_list(i64, [n] * len(variables))) for n in (0, 1))
        ends = parse_list()
    else:
        parser.parse_punctuation("=")
        begins = parse_list()
        parser.parse_keyword("to")
        ends = parse_list()
        parser.parse_keyword("step")
        steps = parse_list()
    shares = parser.parse_optional_keyword("shared_outs")
    arguments, outputs = _parse_assignments(parser) if shares else ([], [])
    body = parser.parse_region([*variables, *arguments])
    if body.blocks and not isinstance(body.blocks[-1].last_op, InParallelOp):
        body.blocks[-1].add_op(InParallelOp.create(regions=[Region(Block())]))
    attributes = parser.parse_optional_attr_dict()
    return op.build(
        operands=[begins[0], ends[0], steps[0], outputs],
        result_types=[[x.type for x in outputs]],
        properties={
            "staticLowerBound": begins[1],
            "staticUpperBound": ends[1],
            "staticStep": steps[1],
            "mapping": attributes.pop("mapping", None),
        },
        attributes=attributes,
        regions=[body],
    )


def _parse_in_parallel(parser: Parser, op: type[Operation]) -> Operation:
    region = parser.parse_region()
    if not region.blocks:
        region.add_block(Block())
    return op.create(regions=[region], attributes=parser.parse_optional_attr_dict())


SCF = Dialect("scf", [ForallOp, InParallelOp])

SYNTAX = {
    "scf.execute_region": _parse_execute_region,
    "scf.for": _parse_for,
    "scf.forall": _parse_forall,
    "scf.forall.in_parallel": _parse_in_parallel,
    "scf.if": _parse_if,
    "scf.index_switch": _parse_index_switch,
    "scf.parallel": _parse_parallel,
}
