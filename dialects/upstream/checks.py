"""The checks on upstream ops that xDSL's verifier leaves out, or makes too slowly.

Each raises a `VerifyException`. Dominance is checked by the walk in `dialects/verifier.py`.
"""

import dataclasses
import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from xdsl.dialects.builtin import (
    DenseIntOrFPElementsAttr,
    FunctionType,
    IntegerType,
    Signedness,
    SymbolRefAttr,
    UnregisteredOp,
)
from xdsl.ir import Attribute, Operation, Region
from xdsl.irdl import IRDLOperation, OpDef, traits_def
from xdsl.utils.exceptions import VerifyException

from ..diagnostics import type_list, verify_that
from ..types import element_type

_CALLEES = {"func.call": "func.func", "llvm.call": "llvm.func"}
"""Maps each kind of call to the kind of function that it calls."""

_ORDERED_DIALECTS = (
    "affine",
    "builtin",
    "func",
    "linalg",
    "llvm",
    "scf",
    "tensor",
    "tir",
    "tm_tensor",
)

_UNCHECKED_YIELDS = ("scf.execute_region", "scf.if", "scf.while")


def verify_op(op: Operation, symbols: Mapping[str, Operation]) -> None:
    """Runs the op's own verifier and the checks that it lacks. `symbols` are those in scope."""
    if op.name.startswith("arith."):
        _check_signless(op)
    if op.name in _CALLEES:
        _check_call(op, symbols)
    elif op.name == "linalg.index":
        _check_linalg_index(op)
    else:
        _check_successors(op)
        _check_branch_arguments(op)
        _check_terminator(op)
        _check_regions(op)
        op.verify_()


def has_ordered_regions(op: Operation) -> bool:
    """Returns whether definitions must dominate their uses in the regions of `op`.

    xDSL has no trait for this. An op of any other dialect may have graph regions.
    """
    return op.name.partition(".")[0] in _ORDERED_DIALECTS and not isinstance(op, UnregisteredOp)


def terminator_name(owner: Operation) -> str:
    """Returns the words for what must end a block of `owner`, for use in a message."""
    return "func.return" if owner.name == "func.func" else "a terminator"


def reword(error: VerifyException) -> str:
    """Returns xDSL's message for a broken constraint as one sentence."""
    message = re.sub(r" (expected )?at positions? [\d to]+ does not verify:\n", " ", str(error))
    message = re.sub(
        r"attribute (.*) expected from variable '\w+', but got",
        r"must have the same type as the others, \1, got",
        message,
    )
    return " ".join(message.split())


def _verify_types(what: str, given: Sequence[Attribute], wanted: Sequence[Attribute]) -> None:
    if tuple(given) != tuple(wanted):
        raise VerifyException(f"{what} must be {type_list(wanted)}, got {type_list(given)}")


def _check_signless(op: Operation) -> None:
    is_dense = isinstance(op.properties.get("value"), DenseIntOrFPElementsAttr)
    if is_dense or op.name == "arith.select":
        return  # These only move values, and MLIR lets them have any sign.
    for type in (*op.result_types, *op.operand_types):
        if isinstance(element := element_type(type), IntegerType):
            signless = element.signedness.data == Signedness.SIGNLESS
            verify_that(signless, "arith works on signless ints, got {}; use the tir op", type)


@cache
def _without_traits(op_type: type[IRDLOperation]) -> OpDef:
    return dataclasses.replace(op_type.get_irdl_definition(), traits=traits_def())


def _check_call(op: Operation, symbols: Mapping[str, Operation]) -> None:
    """Checks a call by one lookup. xDSL's trait searches the module, which takes quadratic time."""
    assert isinstance(op, IRDLOperation)
    _without_traits(type(op)).verify(op)
    name = op.properties.get("callee")
    if not isinstance(name, SymbolRefAttr):
        return
    callee = None if name.nested_references else symbols.get(name.root_reference.data)
    kind = _CALLEES[op.name]
    verify_that(callee is not None and callee.name == kind, "there is no {} {}", kind, name)
    assert callee is not None
    if isinstance(signature := callee.properties.get("function_type"), FunctionType):
        _verify_types(f"the arguments of {name}", op.operand_types, signature.inputs.data)
        _verify_types(f"the results of {name}", op.result_types, signature.outputs.data)


def _check_linalg_index(op: Any) -> None:
    """Allows the op in the body of any linalg op. xDSL allows it only in a `linalg.generic`."""
    _without_traits(type(op)).verify(op)
    is_placed = (parent := op.parent_op()) is not None and parent.dialect_name() == "linalg"
    verify_that(is_placed, "it must stand directly in the body of a linalg op")


def _check_successors(op: Operation) -> None:
    """Checks where a branch stands, and where it goes."""
    if not op.successors:
        return
    block, region = op.parent, op.parent_region()
    verify_that(block is not None and block.last_op is op, "a branch must end its block")
    for target in op.successors:
        verify_that(region is not None and target.parent is region, "it leaves its region")
        verify_that(target.prev_block is not None, "it cannot branch to the entry block")


def _check_branch_arguments(op: Any) -> None:
    match op.name:
        case "cf.br" | "llvm.br":
            _verify_types("the block's arguments", op.operand_types, op.successors[0].arg_types)
        case "cf.cond_br" | "llvm.cond_br":
            for arm, target in zip(("then", "else"), op.successors, strict=True):
                passed = [value.type for value in getattr(op, f"{arm}_arguments")]
                _verify_types(f"the {arm} block's arguments", passed, target.arg_types)
        case "cf.switch":
            passed = [op.default_operands, *op.case_operand]
            for values, target in zip(passed, op.successors, strict=True):
                _verify_types("the block's arguments", [x.type for x in values], target.arg_types)
        case _:
            pass


def _check_terminator(op: Operation) -> None:
    """Checks the values that a terminator hands to the op around it."""
    match op.name, op.parent_op():
        case "func.return", Operation(name="func.func") as function:
            signature = function.properties.get("function_type")
            if isinstance(signature, FunctionType):
                _verify_types("the returned values", op.operand_types, signature.outputs.data)
        case "scf.yield", Operation() as parent if parent.name in _UNCHECKED_YIELDS:
            carried = parent.operand_types if parent.name == "scf.while" else parent.result_types
            _verify_types("the yielded values", op.operand_types, carried)
        case "scf.condition", Operation(name="scf.while") as loop:
            _verify_types("the values passed on", op.operand_types[1:], loop.result_types)
        case _:
            pass


def _check_regions(op: Operation) -> None:
    """Checks the arguments and the terminators of an scf op's regions."""
    match op.name:
        case "scf.if":
            _verify_region(op.regions[0], "then", "scf.yield", takes=())
            if op.regions[1].blocks or op.results:
                verify_that(op.regions[1].blocks, "it has results, so it needs an else region")
                _verify_region(op.regions[1], "else", "scf.yield", takes=())
        case "scf.execute_region" if op.regions[0].blocks:
            _verify_types("the arguments of its region", op.regions[0].blocks[0].arg_types, ())
        case "scf.while":
            _verify_region(op.regions[0], "first", "scf.condition", takes=op.operand_types)
            _verify_region(op.regions[1], "second", "scf.yield", takes=op.result_types)
        case _:
            pass


def _verify_region(region: Region, name: str, end: str, takes: Sequence[Attribute]) -> None:
    last = region.block.last_op if len(region.blocks) == 1 else None
    message = "its {} region must be one block that ends in {}"
    verify_that(last is not None and last.name == end, message, name, end)
    _verify_types(f"the arguments of its {name} region", region.block.arg_types, takes)
