"""Edits that erase ops, or their operands and attributes."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from xdsl.dialects import func, llvm
from xdsl.dialects.builtin import (
    AffineMapAttr,
    BytesAttr,
    DenseIntOrFPElementsAttr,
    ModuleOp,
    StringAttr,
    SymbolRefAttr,
    UnregisteredOp,
)
from xdsl.ir import Attribute, Operation
from xdsl.irdl import IRDLOperation, OptionalDef, VariadicDef
from xdsl.rewriter import Rewriter

from ...dialects.tir import YieldOp
from ...dialects.tir.base import TirOp
from ...passes.analysis.signatures import is_public
from .editing import (
    Edit,
    Edits,
    drop_operand,
    is_constant,
    is_function,
    is_terminator,
    is_used,
    last_first,
    replace_uses,
    symbol_of,
    users_of_symbols,
)
from .substitutes import Substitute, Substitutes

_STRUCTURAL = ("op_name__", "operandSegmentSizes", "resultSegmentSizes", "sym_name")
"""The attributes that are part of how an op is put together, whatever its dialect."""

_CONTENTS = ("value", "initial_value")
_EXTERNAL = llvm.LinkageAttr("external")


def erase_symbols(module: ModuleOp) -> Iterator[Edit]:
    """Erases the functions and globals to which nothing else refers."""
    users = users_of_symbols(module)
    for op in last_first(module):
        if (name := symbol_of(op)) is not None and all(map(op.is_ancestor, users[name])):
            yield Edit(op, partial(_erase_if_unused, op))


def is_hidden(op: Operation) -> bool:
    """Returns whether an op defines a function that only its own module can call."""
    if isinstance(op, llvm.FuncOp):
        return bool(op.body.blocks) and op.linkage != _EXTERNAL
    return isinstance(op, func.FuncOp) and bool(op.body.blocks) and not is_public(op)


def publish_functions(module: ModuleOp) -> Iterator[Edit]:
    """Makes functions public, so that a compiler still compiles them once their callers go."""
    for op in filter(is_hidden, last_first(module)):
        if isinstance(op, llvm.FuncOp):
            yield Edit(op, partial(op.properties.update, linkage=_EXTERNAL))
        else:
            yield Edit(op, partial(op.properties.pop, "sym_visibility"))


def erase_dead_ops(module: ModuleOp) -> Iterator[Edit]:
    """Erases the ops whose results are unused, or are used only by other such ops."""
    dead: set[Operation] = set()
    for op in last_first(module):
        users = (use.operation for result in op.results for use in result.uses)
        if op.results and not is_terminator(op) and dead.issuperset(users):
            dead.add(op)
            yield Edit(op, partial(_erase_if_unused, op))


def _erase_if_unused(op: Operation) -> None:
    if not is_used(op):
        Rewriter.erase_op(op)


def replace_ops(substitute: Substitute) -> Edits:
    """Erases any op but a constant that is in use, and gives the op's users substitutes."""

    def edits(module: ModuleOp) -> Iterator[Edit]:
        substitutes = Substitutes(module)
        for op in last_first(module):
            if not (is_terminator(op) or symbol_of(op) or (is_constant(op) and is_used(op))):
                yield Edit(op, partial(_replace, op, substitutes, substitute))

    return edits


def replace_constants(substitute: Substitute) -> Edits:
    """Erases constants, and gives their users substitutes."""

    def edits(module: ModuleOp) -> Iterator[Edit]:
        substitutes = Substitutes(module)
        for op in filter(is_constant, last_first(module)):
            yield Edit(op, partial(_replace, op, substitutes, substitute))

    return edits


def _replace(op: Operation, substitutes: Substitutes, substitute: Substitute) -> None:
    for result in op.results:
        replace_uses(result, partial(substitute, substitutes))
    _erase_if_unused(op)


def erase_regions(module: ModuleOp) -> Iterator[Edit]:
    """Makes a function a declaration, or takes a region such as `else` from an op."""
    for op in last_first(module):
        if (is_function(op) or len(op.regions) > 1) and op.regions[-1].blocks:
            yield Edit(op, partial(_erase_last_region, op))


def _erase_last_region(op: Operation) -> None:
    region = op.regions[-1]
    for block in list(region.blocks):
        region.erase_block(block, safe_erase=False)
    if isinstance(op, func.FuncOp):
        op.sym_visibility = StringAttr("private")
    elif isinstance(op, llvm.FuncOp):
        op.linkage = _EXTERNAL


def drop_operands(module: ModuleOp) -> Iterator[Edit]:
    """Drops operands of tir's variadic ops and of unknown ones.

    xDSL's verifiers would let many other ops pass with too few.
    """
    for op in last_first(module):
        if isinstance(op, TirOp):
            definitions = op.get_irdl_definition().operands
            is_variadic = any(isinstance(definition, VariadicDef) for _, definition in definitions)
        else:
            is_variadic = isinstance(op, UnregisteredOp)
        if is_variadic and not (op.regions or op.successors or isinstance(op, YieldOp)):
            for position in reversed(range(len(op.operands))):
                yield Edit(op, partial(drop_operand, op, position))


def drop_attributes(module: ModuleOp) -> Iterator[Edit]:
    """Drops the attributes and properties that an op can do without."""
    for op in module.walk():
        for table in (op.attributes, op.properties):
            for name, value in table.items():
                if _is_optional(op, name, value):
                    yield Edit(op, partial(table.pop, name))


def _is_optional(op: Operation, name: str, value: Attribute) -> bool:
    if name in _STRUCTURAL:
        return False
    if name == "sym_visibility" and is_function(op):
        return bool(op.regions[0].blocks)  # MLIR refuses a public declaration.
    if not isinstance(op, IRDLOperation):
        return True
    definitions = op.get_irdl_definition()
    if (definition := definitions.properties.get(name, definitions.attributes.get(name))) is None:
        return name in op.attributes
    # xDSL declares some callees and maps optional, where the operands make no sense without them.
    is_needed = isinstance(value, SymbolRefAttr | AffineMapAttr)
    return isinstance(definition, OptionalDef) and not (definition.default_value or is_needed)


def is_varied(attribute: Attribute) -> bool:
    """Returns whether an attribute is a dense array whose elements are not all the same."""
    return isinstance(attribute, DenseIntOrFPElementsAttr) and attribute != _splat(attribute)


def _splat(dense: DenseIntOrFPElementsAttr[Any]) -> Attribute:
    data, count = dense.data.data, max(len(dense), 1)
    return DenseIntOrFPElementsAttr.new((dense.type, BytesAttr(data[: len(data) // count] * count)))


def flatten_arrays(module: ModuleOp) -> Iterator[Edit]:
    """Fills the array of a constant or a global with its first element, to print as one number."""
    for op in module.walk():
        for name, value in op.properties.items():
            if (
                name in _CONTENTS
                and isinstance(value, DenseIntOrFPElementsAttr)
                and is_varied(value)
            ):
                yield Edit(op, partial(op.properties.update, {name: _splat(value)}))
