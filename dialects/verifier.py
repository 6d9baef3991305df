"""Finds every mistake in a module, each at its own op.

Besides each op's own verifier, this checks what xDSL 0.75 lets through: that definitions
dominate their uses, that branches and yields pass what their targets take, and that arith
works on signless ints.
"""

import dataclasses
import re
from collections.abc import Sequence
from functools import cache

from xdsl.dialects.builtin import (
    FunctionType,
    IntegerType,
    ModuleOp,
    Signedness,
    StringAttr,
    SymbolRefAttr,
    VectorType,
)
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue
from xdsl.irdl import IRDLOperation, OpDef, traits_def
from xdsl.traits import IsolatedFromAbove, IsTerminator, NoTerminator, SymbolTable
from xdsl.utils.exceptions import VerifyException

from ..support.recursion import raised_recursion_limit
from .diagnostics import CompileError, Diagnostic, diagnose
from .limits import MAX_LANES, MAX_NESTING
from .tir.base import TirOp, require, type_list
from .traits import Arity
from .types import Must, element_type
from .upstream.dominance import walk_dominator_tree

__all__ = ["verify"]

# Other dialects may have graph regions, where a use can come before its definition.
_ORDERED_DIALECTS = ("affine", "builtin", "func", "llvm", "scf", "tir")

_UNCHECKED_YIELDS = ("scf.execute_region", "scf.if", "scf.while")


def verify(module: ModuleOp) -> None:
    """Raises a `CompileError` that lists every mistake in `module`."""
    with raised_recursion_limit():
        if mistakes := find_mistakes(module):
            raise CompileError(*mistakes)


def find_mistakes(module: ModuleOp) -> list[Diagnostic]:
    verifier = _Verifier()
    verifier.visit(module, depth=0, symbols={}, visible=set())
    return verifier.mistakes


def find_mistakes_in_fragment(module: ModuleOp) -> list[Diagnostic]:
    """The mistakes that show in one op alone, for a module that the parser left holes in."""
    verifier = _Verifier()
    for op in module.walk():
        if isinstance(op, TirOp) and not op.regions and not op.has_trait(IsTerminator):
            verifier.check(op, {})
    return verifier.mistakes


Symbols = dict[str, Operation]


class _Verifier:
    def __init__(self) -> None:
        self.mistakes: list[Diagnostic] = []

    def report(self, op: Operation, message: str) -> None:
        self.mistakes.append(diagnose(op, message))

    def visit(self, op: Operation, depth: int, symbols: Symbols, visible: set[SSAValue]) -> None:
        known_mistakes = len(self.mistakes)
        if op.regions and depth > MAX_NESTING:
            self.report(op, f"regions are nested deeper than the limit of {MAX_NESTING}")
            return
        isolated = op.has_trait(IsolatedFromAbove, value_if_unregistered=False)
        inner_symbols = symbols
        if op.has_trait(SymbolTable, value_if_unregistered=False):
            inner_symbols = self.symbols_of(op)
        for region in op.regions:
            self.visit_region(op, region, depth + 1, inner_symbols, set() if isolated else visible)
        # A function's or a module's own verifier would find the same mistakes again.
        if not (isolated and len(self.mistakes) > known_mistakes):
            self.check(op, symbols)

    def symbols_of(self, table: Operation) -> Symbols:
        symbols: Symbols = {}
        for op in (op for region in table.regions for block in region.blocks for op in block.ops):
            name = op.get_attr_or_prop("sym_name")
            if isinstance(name, StringAttr) and symbols.setdefault(name.data, op) is not op:
                self.report(op, f"@{name.data} is already defined")
        return symbols

    def visit_region(
        self, owner: Operation, region: Region, depth: int, symbols: Symbols, visible: set[SSAValue]
    ) -> None:
        ordered = owner.name.partition(".")[0] in _ORDERED_DIALECTS and _is_registered(owner)
        defined: set[SSAValue] = set()

        def define(values: Sequence[SSAValue]) -> None:
            visible.update(values)
            defined.update(values)

        if not ordered:
            define([v for block in region.blocks for op in block.ops for v in op.results])
        for block, finished in walk_dominator_tree(region):
            for left in finished:
                visible.difference_update(left.args, *(op.results for op in left.ops))
            define(block.args)
            for op in block.ops:
                for position, operand in enumerate(op.operands):
                    if operand not in visible:
                        name = (
                            f"%{operand.name_hint}" if operand.name_hint else f"operand {position}"
                        )
                        self.report(op, f"the definition of {name} does not dominate this use")
                self.visit(op, depth, symbols, visible)
                define(op.results)
            self.check_terminator(owner, block)
        visible -= defined

    def check_terminator(self, owner: Operation, block: Block) -> None:
        last = block.last_op
        ends_well = last is not None and last.has_trait(IsTerminator)
        # The verifiers of our own ops say which terminator they want.
        if not (ends_well or isinstance(owner, TirOp) or owner.has_trait(NoTerminator)):
            wanted = {"func.func": "func.return"}.get(owner.name, "a terminator")
            self.report(last or owner, f"a block of {owner.name} must end in {wanted}")

    def check(self, op: Operation, symbols: Symbols) -> None:
        try:
            for arity in op.get_traits_of_type(Arity):
                arity.verify(op)
            _check_types(op)
            if isinstance(op, TirOp):
                _check_properties(op)
            if op.name in ("func.call", "llvm.call"):
                _check_call(op, symbols)
            else:
                _check_control_flow(op)
                op.verify_()
        except VerifyException as error:
            self.report(op, reword(error))
        except Exception:  # xDSL's verifiers assume much about the shape of their ops.
            self.report(op, "this operation, or one that it depends on, is malformed")


def _is_registered(op: Operation) -> bool:
    return op.name != "builtin.unregistered"


def reword(error: VerifyException) -> str:
    """xDSL's message for a broken constraint, as one sentence."""
    message = re.sub(r" (expected )?at positions? [\d to]+ does not verify:\n", " ", str(error))
    message = re.sub(
        r"attribute (.*) expected from variable '\w+', but got",
        r"must have the same type as the others, \1, got",
        message,
    )
    return " ".join(message.split())


def _check_types(op: Operation) -> None:
    arguments = (arg for region in op.regions for block in region.blocks for arg in block.args)
    is_arith = op.name.startswith("arith.")
    for value in (*op.results, *arguments, *(op.operands if is_arith else ())):
        type = value.type
        if isinstance(type, VectorType):
            lanes = type.element_count()
            require(lanes <= MAX_LANES, "{} is past the limit of {} lanes", type, MAX_LANES)
        if is_arith and isinstance(element := element_type(type), IntegerType):
            signless = element.signedness.data == Signedness.SIGNLESS
            require(signless, "arith works on signless ints, got {}; use the tir op", type)


def _check_properties(op: TirOp) -> None:
    """xDSL checks them too, but does not say which one is wrong."""
    definitions = op.get_irdl_definition().properties
    for name, value in op.properties.items():
        if name in definitions and isinstance(must := definitions[name].constr, Must):
            require(must.test(value), "property '{}' must be {}, got {}", name, must.be, value)


def _require_types(what: str, given: Sequence[Attribute], wanted: Sequence[Attribute]) -> None:
    if tuple(given) != tuple(wanted):
        raise VerifyException(f"{what} must be {type_list(wanted)}, got {type_list(given)}")


@cache
def _without_traits(op_type: type[IRDLOperation]) -> OpDef:
    return dataclasses.replace(op_type.get_irdl_definition(), traits=traits_def())


def _check_call(op: Operation, symbols: Symbols) -> None:
    """xDSL's own check searches the module for each call, which is quadratic."""
    assert isinstance(op, IRDLOperation)
    _without_traits(type(op)).verify(op)
    name = op.properties.get("callee")
    if not isinstance(name, SymbolRefAttr):
        return
    callee = None if name.nested_references else symbols.get(name.root_reference.data)
    expected = op.name.replace("call", "func")
    require(callee is not None and callee.name == expected, "there is no {} {}", expected, name)
    assert callee is not None
    if isinstance(signature := callee.properties.get("function_type"), FunctionType):
        _require_types(f"the arguments of {name}", op.operand_types, signature.inputs.data)
        _require_types(f"the results of {name}", op.result_types, signature.outputs.data)


def _check_control_flow(op: Operation) -> None:
    parent, given = op.parent_op(), op.operand_types
    if op.successors:
        block = op.parent
        require(block is not None and block.last_op is op, "a branch must end its block")
        for target in op.successors:
            region = op.parent_region()
            require(region is not None and target.parent is region, "it leaves its region")
            require(target.prev_block is not None, "it cannot branch to the entry block")
    match op.name:
        case "cf.br" | "llvm.br":
            _require_types("the block's arguments", given, op.successors[0].arg_types)
        case "cf.cond_br" | "llvm.cond_br":
            for arm, target in zip(("then", "else"), op.successors, strict=True):
                passed = [value.type for value in getattr(op, f"{arm}_arguments")]
                _require_types(f"the {arm} block's arguments", passed, target.arg_types)
        case "cf.switch":
            default, *cases = op.successors
            passed = [op.default_operands, *op.case_operand]  # pyright: ignore[reportAttributeAccessIssue]
            for values, target in zip(passed, (default, *cases), strict=True):
                _require_types("the block's arguments", [x.type for x in values], target.arg_types)
        case "func.return" if parent is not None and parent.name == "func.func":
            signature = parent.properties.get("function_type")
            if isinstance(signature, FunctionType):
                _require_types("the returned values", given, signature.outputs.data)
        case "scf.yield" if parent is not None and parent.name in _UNCHECKED_YIELDS:
            carried = parent.operand_types if parent.name == "scf.while" else parent.result_types
            _require_types("the yielded values", given, carried)
        case "scf.condition" if parent is not None and parent.name == "scf.while":
            _require_types("the values passed on", given[1:], parent.result_types)
        case "scf.if":
            _require_ending(op.regions[0], "then", "scf.yield", takes=())
            if op.regions[1].blocks or op.results:
                require(op.regions[1].blocks, "it has results, so it needs an else region")
                _require_ending(op.regions[1], "else", "scf.yield", takes=())
        case "scf.execute_region" if op.regions[0].blocks:
            _require_types("the arguments of its region", op.regions[0].blocks[0].arg_types, ())
        case "scf.while":
            _require_ending(op.regions[0], "first", "scf.condition", takes=given)
            _require_ending(op.regions[1], "second", "scf.yield", takes=op.result_types)
        case _:
            pass


def _require_ending(region: Region, name: str, end: str, takes: Sequence[Attribute]) -> None:
    last = region.block.last_op if len(region.blocks) == 1 else None
    message = "its {} region must be one block that ends in {}"
    require(last is not None and last.name == end, message, name, end)
    _require_types(f"the arguments of its {name} region", region.block.arg_types, takes)
