"""The values that can stand in for one whose definition is to go."""

import math
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import takewhile
from typing import Any

from xdsl.dialects import arith, llvm
from xdsl.dialects.builtin import (
    ArrayAttr,
    DenseIntOrFPElementsAttr,
    DictionaryAttr,
    IntegerType,
    ModuleOp,
    Signedness,
)
from xdsl.ir import Attribute, Block, Operation, OpResult, SSAValue
from xdsl.rewriter import InsertPoint, Rewriter
from xdsl.traits import IsolatedFromAbove

from ...dialects import tir
from ...dialects.literals import attribute_of
from ...dialects.tir.base import TirOp
from ...dialects.types import element_type, is_tensor, is_value, scalar_of, shape_of
from .editing import (
    function_around,
    is_constant,
    is_function,
    set_signature,
    signature_of,
    symbol_of,
    users_of_symbols,
)

Substitute = Callable[["Substitutes", SSAValue], SSAValue | None]
"""One of the methods of `Substitutes`."""

_MAX_ELEMENTS = 1 << 16
"""The most elements in a tensor that a constant may stand for."""


class Substitutes:
    """Each method finds or makes another value of the same type, which dominates the given one.

    It returns None if there is no such value.
    """

    def __init__(self, module: ModuleOp):
        self._module = module

    def zero(self, value: SSAValue) -> SSAValue | None:
        return self._constant(value, 0)

    def one(self, value: SSAValue) -> SSAValue | None:
        return self._constant(value, 1)

    def parameter(self, value: SSAValue) -> SSAValue | None:
        """Returns a new parameter of the function, or zero if the function has callers."""
        function = function_around(value)
        if function is None or symbol_of(function) in self._used_symbols:
            return self.zero(value)
        inputs, outputs = signature_of(function)
        set_signature(function, [*inputs, value.type], outputs)
        if isinstance(attributes := function.properties.get("arg_attrs"), ArrayAttr):
            function.properties["arg_attrs"] = ArrayAttr([*attributes, DictionaryAttr({})])
        entry = function.regions[0].blocks[0]
        return entry.insert_arg(value.type, len(entry.args))

    def simplest(self, value: SSAValue) -> SSAValue | None:
        """Returns zero, or a new parameter for a type that has no constants."""
        return self.zero(value) or self.parameter(value)

    def first_operand(self, value: SSAValue) -> SSAValue | None:
        return next(iter(_operands_like(value)), None)

    def second_operand(self, value: SSAValue) -> SSAValue | None:
        return next(iter(_operands_like(value)[1:]), None)

    def last_operand(self, value: SSAValue) -> SSAValue | None:
        return next(reversed(_operands_like(value)), None)

    def nearest(self, value: SSAValue) -> SSAValue | None:
        """Returns the last value of the same type that is defined before this one."""
        return next((x for x in _values_before(value) if x.type == value.type), None)

    def earliest(self, value: SSAValue) -> SSAValue | None:
        """Returns the first value of the same type in scope, which is often a parameter."""
        return next((x for x in list(_values_before(value))[::-1] if x.type == value.type), None)

    @cached_property
    def _used_symbols(self) -> set[str | None]:
        return set(users_of_symbols(self._module))

    @cached_property
    def _has_tir(self) -> bool:
        return any(isinstance(op, TirOp) for op in self._module.walk())

    def _constant(self, value: SSAValue, number: int) -> SSAValue | None:
        """Returns a constant from the start of the function, which it puts there if need be."""
        *_, entry = _blocks_around(value)
        if (new := self._make_constant(value.type, number, entry.parent_op())) is None:
            return None
        for old in takewhile(is_constant, entry.ops):
            # Attributes compare as numbers, and so would take -0.0 for 0.0.
            if old.result_types == new.result_types and str(old.properties) == str(new.properties):
                return old.results[0]
        if isinstance(value, OpResult):
            new.location = value.op.location
        Rewriter.insert_op(new, InsertPoint.at_start(entry))
        return new.results[0]

    def _make_constant(
        self, type: Attribute, number: int, function: Operation | None
    ) -> Operation | None:
        """Returns a constant in a dialect that the tools which read the module will know."""
        is_llvm = isinstance(function, llvm.FuncOp)
        if is_tensor(type) and None not in shape_of(type):
            return self._make_tensor(type, number)
        if not is_value(type):
            return llvm.ZeroOp.create(result_types=[type]) if is_llvm and number == 0 else None
        scalar, element = scalar_of(type), element_type(type)
        if is_llvm:
            kind = llvm.ConstantOp
        elif self._has_tir:
            kind = tir.ConstantOp
        elif isinstance(element, IntegerType) and element.signedness.data != Signedness.SIGNLESS:
            return None
        else:
            kind = arith.ConstantOp
        attribute = attribute_of(float(number) if scalar.is_float else scalar.wrap(number), type)
        return kind.create(result_types=[type], properties={"value": attribute})

    def _make_tensor(self, type: Any, number: int) -> Operation | None:
        """Returns a constant tensor whose elements are all the same, unless it would be large."""
        if not 0 < math.prod(type.get_shape()) <= _MAX_ELEMENTS:
            return None
        value = float(number) if scalar_of(type).is_float else number
        kind = tir.TensorConstantOp if self._has_tir else arith.ConstantOp
        dense = DenseIntOrFPElementsAttr.from_list(type, [value])
        return kind.create(result_types=[type], properties={"value": dense})


def _operands_like(value: SSAValue) -> list[SSAValue]:
    """Returns the distinct operands of the value's op that have the value's type."""
    operands = value.op.operands if isinstance(value, OpResult) else ()
    return list(dict.fromkeys(x for x in operands if x.type == value.type))


def _blocks_around(value: SSAValue) -> Iterator[Block]:
    """Yields blocks that dominate a value, from its own out to the entry of its function."""
    block = value.owner if isinstance(value.owner, Block) else value.owner.parent
    while block is not None and block.parent is not None and (op := block.parent_op()):
        yield block
        if block.prev_block is not None:
            yield block.parent.blocks[0]
        is_isolated = op.has_trait(IsolatedFromAbove, value_if_unregistered=False)
        block = None if is_isolated or is_function(op) else op.parent


def _values_before(value: SSAValue) -> Iterator[SSAValue]:
    """Yields values that dominate `value`, the nearest first."""
    for block in _blocks_around(value):
        if block is value.owner:
            yield from reversed(block.args[: block.args.index(value)])
            continue
        inner = value.owner if isinstance(value.owner, Operation) else value.owner.parent_op()
        ancestor = inner and block.find_ancestor_op_in_block(inner)
        op = ancestor.prev_op if ancestor else block.last_op
        while op is not None:
            yield from op.results
            op = op.prev_op
        yield from reversed(block.args)
