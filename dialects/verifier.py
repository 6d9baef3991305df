"""Finds every mistake in a module, and reports each at its own op.

xDSL's verifier stops at the first mistake, and lets through a use that its definition does not
dominate. This one walks the module itself, in the order of the dominator tree. At each op it runs
the op's own verifier, and the checks of `upstream/checks.py`.
"""

from collections.abc import Sequence

from xdsl.dialects.builtin import ModuleOp, StringAttr, VectorType
from xdsl.ir import Block, Operation, Region, SSAValue
from xdsl.traits import IsolatedFromAbove, IsTerminator, NoTerminator, SymbolTable
from xdsl.utils.exceptions import VerifyException

from ..support.recursion import raised_recursion_limit
from .diagnostics import CompileError, Diagnostic, diagnose, verify_that
from .limits import MAX_LANES, MAX_NESTING
from .tir.base import TirOp
from .traits import Arity
from .types import Must
from .upstream.checks import has_ordered_regions, reword, terminator_name, verify_op
from .upstream.dominance import walk_dominator_tree

__all__ = ["verify"]

Symbols = dict[str, Operation]


def verify(module: ModuleOp) -> None:
    """Raises a `CompileError` that lists every mistake in `module`."""
    with raised_recursion_limit():
        if mistakes := find_mistakes(module):
            raise CompileError(*mistakes)


def find_mistakes(module: ModuleOp) -> list[Diagnostic]:
    """Returns the diagnostics that `verify` would raise."""
    verifier = _Verifier()
    verifier.visit(module, depth=0, symbols={}, visible=set())
    return verifier.mistakes


def find_mistakes_in_fragment(module: ModuleOp) -> list[Diagnostic]:
    """Returns the mistakes that show in one op alone, for a module with skipped statements."""
    verifier = _Verifier()
    for op in module.walk():
        if isinstance(op, TirOp) and not op.regions and not op.has_trait(IsTerminator):
            verifier.check(op, {})
    return verifier.mistakes


class _Verifier:
    """One walk over a module. `visible` holds the values that dominate the op being visited."""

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
            inner_symbols = self.collect_symbols(op)
        for region in op.regions:
            self.visit_region(op, region, depth + 1, inner_symbols, set() if isolated else visible)
        # A function's or a module's own verifier would find the same mistakes again.
        if not (isolated and len(self.mistakes) > known_mistakes):
            self.check(op, symbols)

    def collect_symbols(self, table: Operation) -> Symbols:
        """Returns the ops that a symbol table defines, and reports each name that it repeats."""
        symbols: Symbols = {}
        for op in (op for region in table.regions for block in region.blocks for op in block.ops):
            name = op.get_attr_or_prop("sym_name")
            if not isinstance(name, StringAttr):
                continue
            if name.data in symbols:
                self.report(op, f"@{name.data} is already defined")
            else:
                symbols[name.data] = op
        return symbols

    def visit_region(
        self, owner: Operation, region: Region, depth: int, symbols: Symbols, visible: set[SSAValue]
    ) -> None:
        defined: set[SSAValue] = set()

        def define(values: Sequence[SSAValue]) -> None:
            visible.update(values)
            defined.update(values)

        if not has_ordered_regions(owner):
            define([v for block in region.blocks for op in block.ops for v in op.results])
        for block, finished_blocks in walk_dominator_tree(region):
            for finished in finished_blocks:
                visible.difference_update(finished.args, *(op.results for op in finished.ops))
            define(block.args)
            for op in block.ops:
                self.check_dominance(op, visible)
                self.visit(op, depth, symbols, visible)
                define(op.results)
            self.check_terminator(owner, block)
        visible -= defined

    def check_dominance(self, op: Operation, visible: set[SSAValue]) -> None:
        for position, operand in enumerate(op.operands):
            if operand not in visible:
                name = f"%{operand.name_hint}" if operand.name_hint else f"operand {position}"
                self.report(op, f"the definition of {name} does not dominate this use")

    def check_terminator(self, owner: Operation, block: Block) -> None:
        last = block.last_op
        is_terminated = last is not None and last.has_trait(IsTerminator)
        # The verifiers of our own ops say which terminator they want.
        if not (is_terminated or isinstance(owner, TirOp) or owner.has_trait(NoTerminator)):
            wanted = terminator_name(owner)
            self.report(last or owner, f"a block of {owner.name} must end in {wanted}")

    def check(self, op: Operation, symbols: Symbols) -> None:
        """Reports the first mistake in `op` itself, apart from the ops in its regions."""
        try:
            for arity in op.get_traits_of_type(Arity):
                arity.verify(op)
            if isinstance(op, TirOp):
                _check_lanes(op)
                _check_properties(op)
            verify_op(op, symbols)
        except VerifyException as error:
            self.report(op, reword(error))
        except Exception:  # xDSL's verifiers assume much about the shape of their ops.
            self.report(op, "this operation, or one that it depends on, is malformed")


def _check_lanes(op: TirOp) -> None:
    for type in op.result_types:
        if isinstance(type, VectorType):
            lanes = type.element_count()
            verify_that(lanes <= MAX_LANES, "{} is past the limit of {} lanes", type, MAX_LANES)


def _check_properties(op: TirOp) -> None:
    """Checks each property, with a message that names it. xDSL's message does not."""
    definitions = op.get_irdl_definition().properties
    for name, value in op.properties.items():
        if name in definitions and isinstance(must := definitions[name].constr, Must):
            verify_that(must.test(value), "property '{}' must be {}, got {}", name, must.be, value)
