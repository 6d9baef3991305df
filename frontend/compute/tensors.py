"""Tensors that are defined element by element, and the function that computes them.

    A = placeholder((n, 64))
    B = compute((n,), lambda i: sum(A[i, k] * A[i, k], [k]))
    create_func([A, B])

A computed argument becomes a nest of loops that fills it. Any other computed tensor becomes a
`tir.compute`, which the array stage fuses, unless a call needs its memory or its body has effects.
"""

import inspect
from collections.abc import Callable, Sequence
from typing import Any

from xdsl.dialects import func
from xdsl.dialects.builtin import ModuleOp, f32, i32
from xdsl.ir import Attribute, Block, Region
from xdsl.rewriter import Rewriter

from ...dialects import tensor_builder
from ...dialects.builder import store
from ...dialects.expr import Expr, dtype_name, emit, emit_assert
from ...dialects.types import element_type, scalar_of
from ...passes.analysis.nests import writes
from ...passes.utils.building import owner_of
from ..values.arrays import Array, allocate, buffer_type
from ..values.building import at, into, name_value, with_positions
from ..values.conversions import as_element
from ..values.promotion import (
    FLOAT,
    INT,
    Type,
    Weak,
    is_constant_number,
    number_type_of,
    to_index,
    to_type,
)
from ..values.views import for_each_index
from .terms import (
    Applied,
    IterVar,
    Range,
    Scope,
    Term,
    Var,
    callers_position,
    defining_element,
    dry_run,
    map_terms,
    walk,
)


def _shape(shape: Any) -> tuple[Any, ...]:
    extents = shape if isinstance(shape, tuple | list) else (shape,)
    return tuple((x if isinstance(x, Range) else Range(x)).extent for x in extents)


class Tensor(Term):
    """An input tensor, or one whose `body` gives its value at each point of `axes`."""

    def __init__(
        self,
        shape: Any,
        element: Attribute,
        name: str,
        axes: Sequence[IterVar] = (),
        body: Any = None,
    ):
        self.shape, self.name, self.axes, self.body = _shape(shape), name, axes, body
        super().__init__(buffer_type(self.shape, element), False, [self.shape, body], eager=False)

    @property
    def dtype(self) -> str:
        return dtype_name(element_type(self.type))

    @property
    def ndim(self) -> int:
        return len(self.shape)

    def __getitem__(self, indices: Any) -> Any:
        return _Element(self, indices if isinstance(indices, tuple) else (indices,))

    def __call__(self, *indices: Any) -> Any:
        return self[indices]

    def __iter__(self) -> Any:
        raise TypeError(f"{self.name} has no elements until it runs; pass it in a list")

    def __str__(self) -> str:
        return self.name

    __eq__: Any = object.__eq__
    __hash__ = object.__hash__


class _Element(Term):
    """An element of a tensor, as in `A[i, j]`."""

    def __init__(self, tensor: Tensor, indices: tuple[Any, ...]):
        self.tensor, self.indices = tensor, indices
        dry_run(lambda stand_in: stand_in(tensor).indices(map_terms(stand_in, indices)))
        super().__init__(element_type(tensor.type), False, [tensor, indices])

    def emit(self, scope: Scope) -> Any:
        source, position = scope.evaluate(self.tensor), [scope.index(i) for i in self.indices]
        if isinstance(source, Array):
            return source.load(position)
        return tensor_builder.element_at(source, list(map(to_index, position)))

    def __str__(self) -> str:
        return f"{self.tensor}[{', '.join(map(str, self.indices))}]"


def placeholder(shape: Any, dtype: Any = "float32", name: str = "placeholder") -> Tensor:
    """Returns an input tensor. Each extent is an int, or an expression of `Var`s."""
    return Tensor(shape, to_type(dtype), name)


def compute(shape: Any, fcompute: Callable[..., Any], name: str = "compute") -> Tensor:
    """Returns the tensor whose element at each index is `fcompute(*index)`."""
    extents, parameters = _shape(shape), list(inspect.signature(fcompute).parameters)
    if len(parameters) == len(extents):
        names = parameters
    else:
        names = [f"i{k}" for k in range(len(extents))]
    axes = [IterVar(Range(n), name) for n, name in zip(extents, names, strict=True)]
    try:
        inspect.signature(fcompute).bind(*axes)
    except TypeError:
        raise TypeError(
            f"{name} has {len(axes)} axes, and its function must take as many"
        ) from None
    with defining_element(axes):
        body = fcompute(*axes)
    if isinstance(body, Tensor):
        raise TypeError(f"an element of {name} must be a number, got all of {body}; index it")
    type = Type(body.type, body.weak) if isinstance(body, Term) else number_type_of(body)
    element = {INT: i32, FLOAT: f32}.get(type, type.type)  # Python's numbers get TVM's types.
    return Tensor(extents, element, name, axes, body)


def _bind_sizes(tensors: Sequence[Tensor], arguments: Sequence[Term], scope: Scope) -> None:
    """Binds each `Var` to the first extent that it names, and checks that the others agree."""
    unchecked: list[tuple[Tensor, int, Any, Expr]] = []
    for tensor in tensors:
        extents = scope.evaluate(tensor).shape
        for axis, (size, extent) in enumerate(zip(tensor.shape, extents, strict=True)):
            if isinstance(size, Var) and size not in scope.known:
                scope.known[size] = extent if size.weak else extent.cast(size.type)
            elif not is_constant_number(size):
                unchecked.append((tensor, axis, size, extent))
    for tensor, axis, size, extent in unchecked:
        number = next(i for i, argument in enumerate(arguments, 1) if argument is tensor)
        who = f"axis {axis} of argument {number} ({tensor})".replace("{}", "{ }")
        wanted = to_index(scope.index(size))
        with at(tensor.position):
            emit_assert(
                extent == wanted,
                "ValueError",
                f"{who} has the extent {{}}, but {size} is {{}}",
                extent,
                wanted,
            )


def _element(tensor: Tensor, position: Sequence[Expr], scope: Scope) -> Expr:
    """Emits the element of a computed tensor at a position."""
    inner = scope.inner(
        {axis: Weak(i.value) for axis, i in zip(tensor.axes, position, strict=True)}
    )
    with with_positions():
        return as_element(inner.value(tensor.body), scalar_of(tensor.type))


def _fill(tensor: Tensor, scope: Scope) -> None:
    """Emits the nest of loops that computes a tensor into its buffer."""

    def fill_element(position: Sequence[Expr]) -> None:
        store(_element(tensor, position, scope), scope.evaluate(tensor).buffer, *position)

    for_each_index([scope.index(n) for n in tensor.shape], fill_element)


def _define(tensor: Tensor, scope: Scope, needs_memory: bool) -> None:
    """Emits a computed tensor that is not an argument."""
    shape = [scope.index(n) for n in tensor.shape]
    if not needs_memory:
        extents = [int(n) if is_constant_number(n) else to_index(n) for n in shape]
        value = tensor_builder.compute(extents, lambda *at: _element(tensor, at, scope))
        if not writes(op := owner_of(value)):
            name_value(value.value, tensor.name)
            scope.known[tensor] = value
            return
        Rewriter.erase_op(op)
    array = scope.known[tensor] = allocate(shape, element_type(tensor.type))
    name_value(array.buffer, tensor.name)
    _fill(tensor, scope)


def create_func(args: Sequence[Tensor | Var], name: str = "main") -> ModuleOp:
    """Returns a module with one function, which takes `args` and writes the computed ones."""
    if not isinstance(args, list | tuple) or not all(isinstance(x, Tensor | Var) for x in args):
        raise TypeError(f"create_func takes a list of tensors and Vars, got {args}")
    if len(set(map(id, args))) < len(args):
        raise ValueError(f"an argument is listed twice in {args}")
    block, scope = Block(arg_types=[x.type for x in args]), Scope()
    with at(callers_position()), into(block):
        for argument, value in zip(args, block.args, strict=True):
            name_value(value, argument.name)
            if isinstance(argument, Tensor):
                scope.known[argument] = Array(value)
            elif argument.is_index:
                scope.known[argument] = to_index(Expr(value))
            else:
                scope.known[argument] = Expr(value)
        _bind_sizes([x for x in args if isinstance(x, Tensor)], args, scope)
        terms = list(walk(args))
        passed = {part for x in terms if isinstance(x, Applied) for part in x.parts}
        for tensor in (x for x in terms if isinstance(x, Tensor)):
            if tensor.body is None and tensor not in scope.known:
                raise ValueError(f"{tensor.position}: the placeholder {tensor} is not an argument")
            with at(tensor.position):
                if tensor not in scope.known:
                    _define(tensor, scope, needs_memory=tensor in passed)
                elif tensor.body is not None:
                    _fill(tensor, scope)
        emit(func.ReturnOp())
    function = func.FuncOp(name, (block.arg_types, []), Region(block))
    function.location = callers_position().to_attribute()
    return ModuleOp([function])
