"""Lowers the ops of memref that concern memory itself: its size, its bytes and its address.

memref.alloc() : memref<4xf32, strided<[2]>>   =>   a view of memref.alloc() : memref<7xf32>
memref.realloc %m(%n)                          =>   an allocation, and a loop that copies
"""

from collections.abc import Sequence
from typing import Any

from xdsl.dialects import memref
from xdsl.dialects.builtin import (
    DYNAMIC_INDEX,
    DenseIntOrFPElementsAttr,
    MemRefType,
    StringAttr,
    TensorType,
    UnitAttr,
)
from xdsl.ir import Attribute, Operation, SSAValue

from ....dialects import tir
from ....dialects.builder import Index, as_expr, exprs, for_each, load, store
from ....dialects.diagnostics import CompileError, verify_that
from ....dialects.expr import Expr, build_op, emit, minimum
from ....dialects.limits import MAX_EXTENT
from ....dialects.types import (
    element_type,
    handle,
    is_strided,
    layout_of,
    scalar_of,
    shape_of,
)
from ...utils.buffers import address_as_number, extents, lent_address, shape_allocated_by
from ...utils.building import before, inline, replace
from .checks import all_of, cannot_overflow, check, check_size, product_of
from .conversion import first_part_type, is_converted, parts, whole
from .layouts import View, describe, is_memref, root, span, unchecked_view, unless_empty
from .table import is_core, lowers


def allocate(element: Attribute, shape: Sequence[Index]) -> SSAValue:
    """Emits a zeroed buffer, which lasts for as long as something refers to it."""
    type = MemRefType(element, [DYNAMIC_INDEX if isinstance(n, Expr) else n for n in shape])
    return emit(memref.AllocOp([n.value for n in shape if isinstance(n, Expr)], [], type))[0]


def _has_layout(type: Attribute) -> bool:
    return is_strided(type) and is_memref(type)


@lowers("memref.alloc", "memref.alloca", on=_has_layout)
def _allocate_with_layout(op: Any) -> Expr:
    """The symbols are the offset and then the strides, as far as the type leaves them dynamic."""
    type: Any = op.memref.type
    static, symbols = layout_of(type), iter(exprs(op.symbol_operands))
    wanted = (static.offset, *static.strides).count(None)
    verify_that(len(op.symbol_operands) == wanted, "its layout needs {} symbols", wanted)
    offset, *strides = (next(symbols) if n is None else n for n in (static.offset, *static.strides))
    view = View(offset, shape_allocated_by(op), strides)
    for size in view.sizes:
        check_size(size)
    low, high = span(view)
    is_exact = all_of(offset <= MAX_EXTENT, *map(cannot_overflow, view.sizes, strides))
    message = "a layout with the offset {} and these sizes and strides leaves its buffer"
    check(all_of(is_exact, offset >= -low), "ValueError", message, offset)
    length = as_expr(unless_empty(view, offset + high + 1))
    flat = MemRefType(type.element_type, [DYNAMIC_INDEX], memory_space=type.memory_space)
    properties = {"alignment": op.alignment}
    new = op.build(operands=[[length.value], []], result_types=[flat], properties=properties)
    return unchecked_view(emit(new)[0], type, view)


@lowers("memref.global")
def _global(op: Operation) -> Any:
    """Converts the type of a global, and defines a private one that is only declared."""
    given, changes = dict(op.properties), dict[str, Any]()
    value = given.get("initial_value")
    if value is None and given.get("sym_visibility") == StringAttr("private"):
        changes["initial_value"] = UnitAttr()
    if is_converted(given["type"]):
        type = changes["type"] = first_part_type(given["type"])
        if isinstance(value, DenseIntOrFPElementsAttr):
            tensor = TensorType(type.element_type, type.get_shape())
            changes["initial_value"] = DenseIntOrFPElementsAttr(tensor, value.data)
    if not changes:
        return NotImplemented
    emit(op.create(properties=given | changes, attributes=op.attributes))
    return None


@lowers("memref.realloc", on=is_memref)
def _reallocate(op: Any) -> Expr:
    sizes = [] if op.size is None else [op.size]
    (new,) = emit(memref.AllocOp(sizes, [], op.result.type, op.alignment))
    with for_each(0, minimum(*(as_expr(extents(x)[0]) for x in (op.source, new)))) as i:
        store(load(op.source, i), new, i)
    return Expr(new)


@lowers("memref.view", on=is_memref)
def _view_bytes(op: memref.ViewOp) -> Expr:
    """Declares a buffer at the address of a byte, since no view can change the element type."""
    type, shift, sizes = op.result.type, Expr(op.byte_shift), exprs(op.sizes)
    if not is_core(held_as := first_part_type(type)):
        return NotImplemented
    dynamic, size = iter(sizes), scalar_of(held_as).size
    shape = [next(dynamic) if n is None else n for n in shape_of(held_as)]
    for extent in shape:
        check_size(extent)
    (length, is_exact), (available,) = product_of([*shape, size]), extents(op.source)
    inside = all_of(is_exact, shift >= 0, shift <= available, length <= available - shift)
    message = "a view from byte {} on leaves its buffer of {} bytes"
    check(inside, "IndexError", message, shift, available)
    is_aligned = address_as_number(lent_address(op.source, [shift])) % size == 0
    check(is_aligned, "ValueError", f"byte {{}} is not aligned for {element_type(type)}", shift)
    address = build_op(tir.AddressOfOp, handle, Expr(op.source), shift)
    return whole(type, [build_op(tir.DeclBufferOp, held_as, address, *sizes)])


def base_address(buffer: SSAValue) -> Expr:
    """Emits the address from which a memref's offset counts, as a number that reaches nothing."""
    buffer = root(parts(buffer)[0].value)
    first = address_as_number(lent_address(buffer))
    return first - describe(buffer).offset * scalar_of(buffer.type).size


@lowers("memref.extract_aligned_pointer_as_index", on=is_memref)
def _aligned_pointer(op: Operation) -> Expr:
    return base_address(op.operands[0])


def expand_generic_atomic(op: Any) -> None:
    """Replaces a `memref.generic_atomic_rmw` by a load, its body and a store.

    That is atomic in serial code, so this must wait until the op has kept the loops around it so.
    """
    outer = op.parent_op()
    while outer is not None:
        if isinstance(outer, tir.ForOp) and (outer.kind or outer.thread):
            raise CompileError.at(
                op, "it is not supported in a tir.for with a kind or a thread tag"
            )
        outer = outer.parent_op()
    with before(op):
        position = exprs(op.indices)
        old = load(op.memref, *position)
        store(inline(op.body.block, [old])[0], op.memref, *position)
    replace(op, [old])
