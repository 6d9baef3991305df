"""Turns edits of IR into reductions, whose every candidate is valid and smaller than its source.

Sizes are tuples of counts that compare in order, so no chain of smaller modules is endless.
"""

from dataclasses import replace
from typing import Any, ClassVar, Protocol, TypeVar

from xdsl.dialects.builtin import ModuleOp

from ...dialects.verifier import find_mistakes
from . import control, operations, signatures
from .editing import Edits, is_constant, is_function, signature_of
from .search import Choices, Reduction
from .substitutes import Substitutes

EDITS: tuple[Edits, ...] = (
    operations.erase_symbols,
    operations.publish_functions,
    operations.erase_symbols,
    # A parameter comes before a constant, which a pass may fold along with the cause of its bug.
    operations.replace_ops(Substitutes.parameter),
    operations.erase_dead_ops,
    operations.erase_symbols,  # Those whose last use has just gone.
    signatures.drop_function_results,
    signatures.drop_unused_parameters,
    control.erase_unreachable_blocks,
    control.fold_branches(0),
    control.merge_blocks,
    control.inline_regions(0),
    control.inline_regions(1),
    control.inline_regions(2),
    signatures.drop_region_results,
    signatures.drop_block_arguments,
    operations.erase_dead_ops,
    # These leave a function's parameters alone, for a test that calls the function.
    operations.replace_ops(Substitutes.first_operand),
    operations.replace_ops(Substitutes.zero),
    operations.replace_ops(Substitutes.second_operand),
    operations.replace_ops(Substitutes.last_operand),
    operations.replace_ops(Substitutes.one),
    operations.replace_ops(Substitutes.earliest),
    operations.replace_ops(Substitutes.nearest),
    operations.erase_dead_ops,
    control.fold_branches(1),
    control.return_early,
    control.inline_calls,
    operations.erase_regions,
    signatures.return_operands,
    operations.drop_operands,
    operations.replace_constants(Substitutes.parameter),
    operations.replace_constants(Substitutes.nearest),
    signatures.merge_parameters,
    operations.drop_attributes,
    operations.flatten_arrays,
)
"""Every kind of edit, in the order in which to try them: those that take the most come first."""


class HasModule(Protocol):
    """A dataclass that holds a module, with whatever else its test needs."""

    __dataclass_fields__: ClassVar[dict[str, Any]]

    @property
    def module(self) -> ModuleOp: ...


Case = TypeVar("Case", bound=HasModule)


def size_of(module: ModuleOp) -> tuple[int, ...]:
    """Returns the counts by which modules are compared, the one that matters most first."""
    ops = list(module.walk())
    blocks = [block for op in ops for region in op.regions for block in region.blocks]
    attributes = [x for op in ops for x in (*op.attributes.values(), *op.properties.values())]
    return (
        sum(not is_constant(op) for op in ops),
        len(blocks) + sum(len(op.successors) for op in ops),
        sum(len(op.results) for op in ops) + sum(len(block.args) for block in blocks),
        sum(len(op.operands) for op in ops),
        len(ops),
        sum(len(types) for op in ops if is_function(op) for types in signature_of(op)),
        len(attributes) + sum(map(operations.is_varied, attributes)),
        sum(map(operations.is_hidden, ops)),
    )


def reduction_by(edits: Edits) -> Reduction[Case]:
    """Returns the reduction that applies edits of one kind to copies of a case's module."""

    def choices(case: Case) -> Choices[Case]:
        size = size_of(case.module)

        def apply(chunk: slice) -> Case | None:
            module = case.module.clone()
            for edit in list(edits(module))[chunk]:
                if module.is_ancestor(edit.op):
                    edit.apply()
            is_better = size_of(module) < size and not find_mistakes(module)
            return replace(case, module=module) if is_better else None

        return Choices(len(list(edits(case.module))), apply)

    return choices
