"""Translates the buffers that a function allocates, and its views of them."""

import math
from contextlib import nullcontext
from typing import cast

from xdsl.dialects import memref
from xdsl.dialects.builtin import DYNAMIC_INDEX, IntegerAttr, MemRefType, NoneAttr, StringAttr, i32
from xdsl.ir import Attribute, SSAValue

from ...dialects import tir
from ...dialects.builder import Index, as_expr
from ...dialects.expr import Expr, build_op, emit
from ...dialects.types import element_type, is_scalar, scalar_of
from ...passes.utils.buffers import extents
from ...passes.utils.tiles import tile_shape
from ..builtins.calls import fragment
from ..values.building import name_value
from .calls import data_of
from .expressions import Expressions
from .scope import Buffer, Node, Unsupported, flattened, ir_type_of, kind_of, nodes_in, op_name

_MAX_STACK_ELEMENTS = 1024
"""The most elements that a buffer may have and still be allocated on the stack."""


_OPS_WITH_TILE_SHAPE = ("tvm_fill_fragment", "tvm_load_matrix_sync", "tvm_store_matrix_sync")


def element_of(var: Node) -> Attribute:
    """Returns the type of the elements of one of TVM's buffers, which must be scalars."""
    if not is_scalar(element := ir_type_of(var, var.ty.dtype)):
        raise Unsupported(var, f"a buffer of {var.ty.dtype}")
    return element


def _strides(e: Expressions, var: Node) -> list[Index]:
    if var.ty.strides:
        return list(map(e.size, var.ty.strides))
    shape = list(map(e.size, var.ty.shape))
    return [math.prod(shape[axis + 1 :]) for axis in range(len(shape))]


def allocate(e: Expressions, var: Node, body: Node) -> None:
    """Emits the allocation of the buffer `var`, all of whose uses are in `body`."""
    scope, launch = var.ty.storage_scope, e.scope.launch
    if scope.startswith("wmma."):
        e.scope.fragments[var] = _allocate_fragment(var, body)
        return
    if scope.partition(".")[0] not in ("global", "local", "shared"):
        raise Unsupported(var, f'the storage scope "{scope}"')
    is_shared = launch is not None and scope.startswith("shared")
    with launch.in_each_block() if launch and is_shared else nullcontext():
        shape, strides = list(map(e.size, var.ty.shape)), None
        if var.ty.strides:
            strides = _strides(e, var)
            shape = [1 + sum((n - 1) * stride for n, stride in zip(shape, strides, strict=True))]
        memory = _allocate(element_of(var), shape, is_shared)
    name_value(memory, var.name)
    e.scope.buffers[var] = Buffer(memory, strides)


def _allocate(element: Attribute, shape: list[Index], is_shared: bool) -> SSAValue:
    static = [DYNAMIC_INDEX if isinstance(n, Expr) else n for n in shape]
    type = MemRefType(
        element, static, memory_space=StringAttr("shared") if is_shared else NoneAttr()
    )
    sizes = [n.value for n in shape if isinstance(n, Expr)]
    is_small = not (sizes or is_shared) and math.prod(static) <= _MAX_STACK_ELEMENTS
    op = memref.AllocaOp if is_small else memref.AllocOp
    return emit(op.build(operands=[sizes, []], result_types=[type]))[0]


def _allocate_fragment(var: Node, body: Node) -> Expr:
    """Emits the allocation of a wmma buffer as matrix fragments.

    TVM's buffer has only a size, so the shape and layout of its tiles come from the ops that use
    it.
    """
    views = nodes_in(body, lambda x: kind_of(x) == "DeclBuffer" and var.same_as(data_of(x.data)))
    names = {var, *(view.buffer for view in views)}
    uses = nodes_in(
        body, lambda x: op_name(x) in _OPS_WITH_TILE_SHAPE and data_of(x.args[0]) in names
    )
    role = var.ty.storage_scope.removeprefix("wmma.")
    layouts = [x.args[7].value for x in uses if op_name(x) == "tvm_load_matrix_sync"]
    if not uses or any(kind_of(n) != "IntImm" for n in var.ty.shape):
        raise Unsupported(var, "a wmma buffer of no constant size, or that no matrix op fills,")
    m, n, k = (x.value for x in list(uses[0].args)[1:4])
    layout = layouts[0] if layouts else "row_major"
    if role == "accumulator":
        layout = ""
    type = cast(tir.FragmentType, fragment(role, m, n, k, str(var.ty.dtype.dtype), layout))
    count = -(-math.prod(n.value for n in var.ty.shape) // math.prod(tile_shape(type)))
    return build_op(tir.AllocFragmentOp, type, count=IntegerAttr(count, i32))


def declare(e: Expressions, node: Node) -> None:
    """Translates a `DeclBuffer`, a view that may reach anywhere in the memory that it shares."""
    var = node.buffer
    data = e.scope.sources[var] = e.scope.sources.get(data_of(node.data), node.data)
    if (source := data_of(data)) in e.scope.fragments:
        e.scope.fragments[var] = e.scope.fragments[source]
        return
    element, strides, offset = element_of(var), _strides(e, var), e.size(var.ty.elem_offset)
    if source is None:  # The memory is behind a raw pointer, so only the view tells its size.
        pairs = zip(map(e.size, var.ty.shape), strides, strict=True)
        count = offset + 1 + sum((n - 1) * stride for n, stride in pairs)
    else:
        whole = flattened(e.buffer(source, node).memory)
        if element_type(whole.type) == element:
            e.scope.buffers[var] = Buffer(whole, strides, offset)
            return
        count = extents(whole)[0] * scalar_of(whole.type).size // scalar_of(element).size
    type = MemRefType(element, [DYNAMIC_INDEX])
    memory = build_op(tir.DeclBufferOp, type, e.value(data), as_expr(count)).value
    name_value(memory, var.name)
    e.scope.buffers[var] = Buffer(memory, strides, offset)
