"""The form of an edit of IR, and the small changes that edits of any op are made of."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from xdsl.dialects import func, llvm
from xdsl.dialects.builtin import (
    ArrayAttr,
    DenseArrayBase,
    DictionaryAttr,
    FunctionType,
    ModuleOp,
    StringAttr,
    SymbolRefAttr,
)
from xdsl.ir import Attribute, Operation, ParametrizedAttribute, SSAValue, SSAValues
from xdsl.traits import ConstantLike, IsTerminator

T = TypeVar("T")

CALLS = (func.CallOp, llvm.CallOp)

_SEGMENT_SIZES = ("operandSegmentSizes", "case_operand_segments")
"""The attributes that divide an op's operands, or the last of them, into groups."""


class Edit(NamedTuple):
    """One way to make a module smaller. It may leave the module invalid, or as it was.

    Edits are applied in runs, so each must allow for what those before it have done. One whose op
    has been erased is skipped.
    """

    op: Operation
    apply: Callable[[], object]


Edits = Callable[[ModuleOp], Iterable[Edit]]
"""Lists the edits of one kind that a module allows. It changes nothing itself."""


def last_first(module: ModuleOp) -> list[Operation]:
    """Returns the ops in a module from the last to the first, so that uses precede definitions."""
    return list(module.body.walk())[::-1]


def without(items: Iterable[T], position: int) -> list[T]:
    return [item for index, item in enumerate(items) if index != position]


def is_constant(op: Operation) -> bool:
    is_marked = op.has_trait(ConstantLike, value_if_unregistered=False)
    return is_marked or isinstance(op, llvm.ConstantOp | llvm.ZeroOp)


def is_terminator(op: Operation) -> bool:
    """Returns whether an op must end its block. An unknown op may, if nothing follows it."""
    may_end = op.next_op is None and not isinstance(op.parent_op(), ModuleOp)
    return may_end and op.has_trait(IsTerminator)


def is_used(op: Operation) -> bool:
    return any(result.first_use is not None for result in op.results)


def replace_uses(value: SSAValue, substitute: Callable[[SSAValue], SSAValue | None]) -> bool:
    """Gives the users of a value its substitute, and returns whether none is left."""
    if value.first_use is not None and (new := substitute(value)) is not None:
        value.replace_all_uses_with(new)
    return value.first_use is None


def symbol_of(op: Operation) -> str | None:
    """Returns the name of a function, a global or any other op that defines a symbol."""
    name = op.get_attr_or_prop("sym_name")
    return name.data if isinstance(name, StringAttr) else None


def users_of_symbols(module: ModuleOp) -> dict[str | None, list[Operation]]:
    """Maps the name of each symbol to the ops that refer to it."""
    users: dict[str | None, list[Operation]] = defaultdict(list)
    for op in module.walk():
        for name in dict.fromkeys(_symbols_in([*op.properties.values(), *op.attributes.values()])):
            users[name].append(op)
    return users


def _symbols_in(attributes: Iterable[Attribute]) -> Iterator[str]:
    for attribute in attributes:
        if isinstance(attribute, SymbolRefAttr):
            yield from (x.data for x in (attribute.root_reference, *attribute.nested_references))
        elif isinstance(attribute, ArrayAttr):
            yield from _symbols_in(attribute.data)
        elif isinstance(attribute, DictionaryAttr):
            yield from _symbols_in(attribute.data.values())
        elif isinstance(attribute, ParametrizedAttribute):
            yield from _symbols_in(attribute.parameters)


def drop_operand(op: Operation, position: int) -> None:
    """Removes an operand, and shortens the group that it was in."""
    for table in (op.properties, op.attributes):
        for name in _SEGMENT_SIZES:
            if isinstance(segments := table.get(name), DenseArrayBase):
                table[name] = _shortened(segments, position - len(op.operands))
    op.operands = without(op.operands, position)


def _shortened(segments: DenseArrayBase[Any], position: int) -> Attribute:
    """Returns the sizes of groups without the operand at `position`, which counts from the end."""
    sizes = list(segments.get_values())
    for group in reversed(range(len(sizes))):
        if (position := position + sizes[group]) >= 0:
            sizes[group] -= 1
            break
    return DenseArrayBase.from_list(segments.elt_type, sizes)


def drop_result(op: Operation, position: int) -> None:
    """Removes an unused result. The op stays the same object, which later edits rely on."""
    op.results = SSAValues(without(op.results, position))
    for index, result in enumerate(op.results):
        result.index = index


def is_function(op: Operation) -> bool:
    """Returns whether an op of any dialect is a function, with a body or without one."""
    type = op.properties.get("function_type")
    return isinstance(type, FunctionType | llvm.LLVMFunctionType) and len(op.regions) == 1


def function_around(value: SSAValue) -> Operation | None:
    op = value.owner.parent_op()
    while op is not None and not is_function(op):
        op = op.parent_op()
    return op


def signature_of(function: Operation) -> tuple[Sequence[Attribute], Sequence[Attribute]]:
    """Returns the types of a function's parameters, and those of its results."""
    type = function.properties["function_type"]
    if isinstance(type, llvm.LLVMFunctionType):
        return type.inputs.data, () if type.output == llvm.LLVMVoidType() else (type.output,)
    assert isinstance(type, FunctionType)
    return type.inputs.data, type.outputs.data


def set_signature(
    function: Operation, inputs: Sequence[Attribute], outputs: Sequence[Attribute]
) -> None:
    type = function.properties["function_type"]
    if isinstance(type, llvm.LLVMFunctionType):
        type = llvm.LLVMFunctionType(inputs, outputs[0] if outputs else None, type.is_variadic)
    else:
        type = FunctionType.from_lists(inputs, outputs)
    function.properties["function_type"] = type
