"""Finds our own ops, attributes and syntax for upstream dialects, on behalf of the parser.

Each extended dialect has a module of its name in this package, which is imported when the parser
first meets the dialect. The module `arith`, for example, defines:

- `ARITH`, a `Dialect` of just the ops and attributes that xDSL lacks or defines too narrowly;
- optionally `SYNTAX`, which maps the name of an op to a function that parses its custom form.

The parser looks here before it looks in its context, so it reads the same text with any context.
"""

from collections.abc import Callable, Mapping
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

from xdsl.ir import Attribute, Dialect, Operation, Region
from xdsl.irdl import IRDLOperation
from xdsl.parser import Parser
from xdsl.utils.exceptions import VerifyException

SOURCE_DIALECTS = (
    "affine",
    "arith",
    "bufferization",
    "complex",
    "func",
    "index",
    "linalg",
    "math",
    "memref",
    "ml_program",
    "scf",
    "tensor",
    "tm_tensor",
    "transform",
    "vector",
)
"""Programs are written in these. An op gets xDSL's class if it can, so that xDSL's passes apply."""

TARGET_DIALECTS = ("llvm", "nvvm")
"""Programs are lowered to these. An op keeps our class, as if the lowering had just built it."""

MODIFIERS = (
    "alignment",
    "fastmath",
    "isExact",
    "no_inline",
    "overflowFlags",
    "roundingmode",
    "unsignedCmp",
)
"""xDSL refuses these properties on some ops. MLIR reads them as plain attributes just as well."""

Syntax = Callable[[Parser, Any], Operation]
"""A function that parses what follows the name of an op, given the op's class."""


class Extension(NamedTuple):
    """What we add to one dialect. Each table is keyed by a full name, such as `arith.remf`."""

    ops: Mapping[str, type[Operation]]
    attributes: Mapping[str, type[Attribute]]
    syntax: Mapping[str, Syntax]


_NO_EXTENSION = Extension({}, {}, {})


def extension_for(name: str) -> Extension:
    """Returns what we add to the dialect of the op or attribute called `name`."""
    dialect = name.partition(".")[0]
    if dialect in SOURCE_DIALECTS or dialect in TARGET_DIALECTS:
        return _load(dialect)
    return _NO_EXTENSION


@cache
def _load(dialect: str) -> Extension:
    module = import_module(f".{dialect}", __package__)
    additions: Dialect = getattr(module, dialect.upper())
    return Extension(
        ops={op.name: op for op in additions.operations},
        attributes={attribute.name: attribute for attribute in additions.attributes},
        syntax=getattr(module, "SYNTAX", {}),
    )


def prefer_stock_class(op: Operation, stock: type[Operation] | None) -> Operation:
    """Returns a newly parsed op as an instance of xDSL's class `stock`, if that can hold it."""
    if not isinstance(op, IRDLOperation) or op.dialect_name() not in SOURCE_DIALECTS:
        return op
    _move_modifiers_to_attributes(op)
    if stock is None or isinstance(op, stock) or not issubclass(stock, IRDLOperation):
        return op
    if _must_keep_its_class(op):
        return op
    candidate = stock.create(
        operands=op.operands,
        result_types=op.result_types,
        properties=dict(op.properties),
        attributes=op.attributes,
        regions=_take_regions(op),
        location=op.location,
    )
    try:
        candidate.verify_()
    except (VerifyException, AssertionError):
        for region in _take_regions(candidate):
            op.add_region(region)
        candidate.drop_all_references()
        return op
    op.drop_all_references()
    return candidate


def _move_modifiers_to_attributes(op: IRDLOperation) -> None:
    for name in MODIFIERS:
        if name in op.properties and name not in op.get_irdl_definition().properties:
            op.attributes[name] = op.properties.pop(name)


def _must_keep_its_class(op: Operation) -> bool:
    """Returns whether xDSL's class would accept the op wrongly, or lose a part of it."""
    try:
        op.verify_()
    except VerifyException:
        return True  # The verifier will report it, in our words.
    return getattr(op, "is_beyond_xdsl", False)


def _take_regions(op: Operation) -> list[Region]:
    return [op.detach_region(region) for region in op.regions]
