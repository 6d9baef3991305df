"""Replaces a constant buffer by a copy in another layout, which is made while compiling.

A buffer is constant if it is a constant global, or a parameter of a private function to which every
call passes one. Such a function gets a parameter for the copy. The old parameter and the old
globals are erased as soon as nothing reads them, so that weights are not held twice.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any, Protocol

from xdsl.dialects import memref
from xdsl.dialects.builtin import (
    BytesAttr,
    DenseIntOrFPElementsAttr,
    MemRefType,
    ModuleOp,
    StringAttr,
    SymbolRefAttr,
    TensorType,
    UnitAttr,
)
from xdsl.dialects.func import CallOp, FuncOp
from xdsl.ir import BlockArgument, Operation, SSAValue
from xdsl.rewriter import InsertPoint, Rewriter

from ...dialects.expr import emit
from ...dialects.types import element_type, scalar_of
from ...dialects.upstream.memref import GlobalOp
from ...dialects.upstream.shortcuts import walk
from ..analysis.globals import Global, global_name, globals_of
from ..analysis.signatures import functions, is_public
from ..utils.building import after, before


class Layout(Protocol):
    """Another arrangement of a buffer's elements. Equal layouts of one global share their copy."""

    @property
    def shape(self) -> Sequence[int]: ...

    def arrange(self, data: bytes, size: int) -> bytes:
        """Returns the contents of the copy, for elements of `size` bytes."""
        ...


class Constants:
    """The constant buffers of a module. It looks at the module only once it is asked to."""

    def __init__(self, module: ModuleOp, suffix: str):
        self._module, self._suffix = module, suffix
        self._copies: dict[tuple[str, Layout], str] = {}

    @cached_property
    def _globals(self) -> dict[str, Global]:
        return globals_of(self._module)

    @cached_property
    def _names(self) -> set[str]:
        return {*self._globals, *functions(self._module)}

    @cached_property
    def _users(self) -> dict[str, list[Operation]]:
        """Maps each symbol to the ops that name it."""
        users: dict[str, list[Operation]] = defaultdict(list)
        for op in walk(self._module):
            for attribute in (*op.properties.values(), *op.attributes.values()):
                if type(attribute) is SymbolRefAttr:
                    users[attribute.root_reference.data].append(op)
        return users

    def __bool__(self) -> bool:
        return bool(self._globals)

    def __contains__(self, buffer: SSAValue) -> bool:
        sources = [buffer]
        if isinstance(buffer, BlockArgument) and (calls := self._calls_that_pass(buffer)):
            sources = [call.operands[buffer.index] for call in calls]
        return all(map(self._is_constant_global, sources))

    @contextmanager
    def rearranged(self, buffer: SSAValue, layout: Layout) -> Iterator[SSAValue]:
        """Provides a copy of a constant buffer, and then erases the original if it is unused."""
        type = MemRefType(element_type(buffer.type), layout.shape)

        def get_copy(original: SSAValue) -> SSAValue:
            key = global_name(original.owner), layout
            if key not in self._copies:
                self._copies[key] = self._define_copy(*key, type)
            return emit(memref.GetGlobalOp(self._copies[key], type))[0]

        if isinstance(buffer, BlockArgument):
            for call in self._calls_that_pass(buffer):
                with before(call):
                    call.operands = [*call.operands, get_copy(call.operands[buffer.index])]
            copy = buffer.block.insert_arg(type, len(buffer.block.args))
            _function_of(buffer).update_function_type()
        else:
            with after(_op_of(buffer)):
                copy = get_copy(buffer)
        copy.name_hint = buffer.name_hint
        yield copy
        self._erase_if_unused(buffer)

    def _erase_if_unused(self, buffer: SSAValue) -> None:
        if buffer.first_use is not None:
            return
        if isinstance(buffer, BlockArgument):
            self._erase_parameter(buffer)
            return
        users = self._users[name := global_name(op := _op_of(buffer))]
        if op in users:  # Otherwise it is a new clone of one that is listed.
            users.remove(op)
            if not users:
                Rewriter.erase_op(self._globals.pop(name).op)
        Rewriter.erase_op(op)

    def _erase_parameter(self, parameter: BlockArgument) -> None:
        calls, position = self._calls_that_pass(parameter), parameter.index
        passed = dict.fromkeys(call.operands[position] for call in calls)
        for call in calls:
            call.operands = [*call.operands[:position], *call.operands[position + 1 :]]
        function = _function_of(parameter)
        parameter.block.erase_arg(parameter)
        function.update_function_type()
        for buffer in passed:
            self._erase_if_unused(buffer)

    def _calls_that_pass(self, parameter: BlockArgument) -> list[Operation]:
        """Returns the calls that supply a parameter, or none unless they are the only way to."""
        function = parameter.block.parent_op()
        if (
            not isinstance(function, FuncOp)
            or is_public(function)
            or parameter not in function.args
        ):
            return []
        users = self._users[function.sym_name.data]
        is_only_called = all(isinstance(op, CallOp) for op in users)
        return users if is_only_called and function.arg_attrs is None else []

    def _is_constant_global(self, buffer: SSAValue) -> bool:
        if not isinstance(buffer.owner, memref.GetGlobalOp):
            return False
        known = self._globals.get(global_name(buffer.owner))
        return known is not None and known.is_constant and known.refusal_reason() is None

    def _define_copy(self, name: str, layout: Layout, type: MemRefType) -> str:
        """Adds a global that holds the elements of another, and returns its name."""
        original, new, number = self._globals[name], f"{name}.{self._suffix}", 0
        while new in self._names:
            new = f"{name}.{self._suffix}{(number := number + 1)}"
        self._names.add(new)
        data = BytesAttr(layout.arrange(original.initial_bytes(), scalar_of(type).size))
        tensor: TensorType[Any] = TensorType(element_type(type), type.shape)
        op = GlobalOp.create(
            properties={
                "sym_name": StringAttr(new),
                "sym_visibility": StringAttr("private"),
                "type": type,
                "initial_value": DenseIntOrFPElementsAttr(tensor, data),
                "constant": UnitAttr(),
            }
        )
        op.location = original.op.location
        Rewriter.insert_op(op, InsertPoint.after(original.op))
        return new


def _op_of(buffer: SSAValue) -> Operation:
    assert isinstance(buffer.owner, Operation)
    return buffer.owner


def _function_of(parameter: BlockArgument) -> FuncOp:
    function = parameter.block.parent_op()
    assert isinstance(function, FuncOp)
    return function
