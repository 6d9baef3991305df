"""A legality check: refuses IR that is valid but cannot run, in the same words for every engine.

It refuses ops outside tir and `CORE`, types and layouts that the engines lack, calls of C functions
with a wrong signature, writes to constant globals and uses after a free. It changes nothing.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from xdsl.dialects import get_all_dialects, memref, scf
from xdsl.dialects.builtin import (
    MemRefType,
    ModuleOp,
    NoneAttr,
    TensorType,
    bf16,
    f16,
    f32,
    f64,
    i1,
    i32,
    i64,
)
from xdsl.dialects.func import CallOp, FuncOp
from xdsl.ir import Attribute, Operation
from xdsl.traits import IsTerminator

from ...dialects import tir
from ...dialects.diagnostics import CompileError, diagnose, type_list
from ...dialects.limits import MAX_EXTENT, MAX_RANK
from ...dialects.plugins import passes_beside
from ...dialects.tir.base import TirOp
from ...dialects.tir.constant import constant_int
from ...dialects.tir.device import DeviceOp
from ...dialects.tir.launch import BLOCK_AXES, THREAD_AXES, launch_around, thread_tag
from ...dialects.tir.packed import PackedCallOp
from ...dialects.types import (
    element_type,
    handle,
    index,
    is_buffer,
    is_shared,
    is_strided,
    is_tensor,
    is_value,
    is_vector,
    lanes_of,
    layout_of,
    scalar_of,
    shape_of,
    string,
    with_lanes,
)
from ...dialects.upstream.extensions import TARGET_DIALECTS
from ...dialects.upstream.unsupported import why_type_unsupported, why_unsupported
from ..analysis.accesses import access_of
from ..analysis.externs import C_MATH_SIGNATURES, VARIADIC_C_FUNCTIONS, extern_name
from ..analysis.globals import globals_of, misuses_of_global
from ..analysis.kinds import is_allocation, is_global
from ..analysis.lifetimes import misuses_after_free
from ..analysis.signatures import is_public
from ..analysis.views import is_checked_subview, users
from ..utils.base_pass import Pass

CORE = frozenset(
    f"{dialect}.{name}"
    for dialect, names in {
        "cf": "br cond_br",
        "func": "call func return",
        "memref": "alloc alloca atomic_rmw dealloc dim extract_strided_metadata get_global load "
        "reinterpret_cast store",
        "scf": "condition execute_region for if while yield",
        "vector": "extract insert load store",
    }.items()
    for name in names.split()
)
"""The ops that the engines run besides tir's. `normalize-to-core` rewrites others as these.

They are listed by name so that a program without vectors never loads xDSL's vector dialect, and
because `memref.atomic_rmw` may be parsed as either of two classes.
"""


_MIXED_C_MATH: dict[str, tuple[tuple[Attribute, ...], tuple[Attribute, ...]]] = {
    name + suffix: signature
    for suffix, real in (("", f64), ("f", f32))
    for names, signature in {
        "ldexp scalbn": ((real, i32), (real,)),
        "scalbln": ((real, i64), (real,)),
        "frexp modf": ((real, handle), (real,)),
        "ilogb": ((real,), (i32,)),
        "lrint llrint lround llround": ((real,), (i64,)),
        "remquo": ((real, real, handle), (real,)),
        "sincos": ((real, handle, handle), ()),
    }.items()
    for name in names.split()
}
"""The operand types and result types of C's math functions that do not work on floats alone."""


@dataclass(frozen=True)
class CheckRunnable(Pass):
    """Reports each op that no engine can run."""

    name = "check-runnable"

    def run(self, module: ModuleOp) -> None:
        if mistakes := [diagnose(*mistake) for mistake in _mistakes(module)]:
            raise CompileError(*mistakes)


def _mistakes(module: ModuleOp) -> Iterator[tuple[Operation, str]]:
    """Yields each op that cannot run, with the reason."""
    externs: dict[str, object] = {}
    buffers = globals_of(module)
    for buffer in buffers.values():
        if reason := wrong_type(buffer.type) or buffer.refusal_reason():
            yield buffer.op, reason
    for function in module.ops:
        if is_global(function):
            continue
        if not isinstance(function, FuncOp):
            reason = _advice_to_lower(function)
            yield function, reason or "only functions can run; put it inside a func.func"
            continue
        name = function.sym_name.data
        if "\0" in name:
            yield function, "a symbol's name cannot hold a NUL character"
        elif not function.body.blocks and name.startswith("llvm."):
            yield function, f"{name} is not a C function; use tir.call_llvm_intrin"
        results = function.function_type.outputs.data
        if is_public(function) and len(results) > 1 and {handle, string} & set(results):
            yield function, "a public function that returns a pointer can return nothing else"
        for op in function.walk():
            if reason := _refusal_reason(op) or _wrong_extern(op, externs):
                yield op, reason
            elif isinstance(op, memref.GetGlobalOp):
                yield from misuses_of_global(op, buffers)
        yield from misuses_after_free(function)


def _refusal_reason(op: Operation) -> str | None:
    """Returns why `op` cannot run, or None if it can."""
    if not _is_known(op) and not _terminates_unknown_op(op) and (advice := _advice_to_lower(op)):
        return advice
    sources = [x.owner for x in op.operands]
    if not isinstance(op, tir.TupleOp) and any(isinstance(x, tir.TupleOp) for x in sources):
        return "it uses the handle of a tir.tvm_tuple, which has no run-time meaning"
    if _forwards_operands(op) and any(isinstance(x, tir.StackMakeArrayOp) for x in sources):
        return "a tir.tvm_stack_make_array is a tensor only where a packed call uses it directly"
    if isinstance(op, DeviceOp):
        return "only a back end's passes may write this op, and lower-device-ops must follow them"
    if isinstance(op, tir.LiveLanesOp):
        return "only a back end's passes may write this op; use tir.tvm_warp_activemask"
    if isinstance(op, tir.AllocFragmentOp):
        return None  # No other op may have a fragment as its result.
    types = list(op.result_types)
    if isinstance(op, FuncOp):
        if not isinstance(op.parent_op(), ModuleOp):
            return "a function cannot stand inside another"
        types = [*op.function_type.inputs, *op.function_type.outputs]
    for type in types:
        if reason := wrong_type(type):
            return reason
    if any(map(wrong_type, op.operand_types)):
        return None  # The operand is reported where it is defined.
    if not _is_known(op) and not _terminates_unknown_op(op):
        return "this op cannot run"
    return (
        _wrong_layout(op)
        or _misplaced_shared_buffer(op)
        or _wrong_use(op)
        or _wrong_vector_access(op)
    )


def _advice_to_lower(op: Operation) -> str | None:
    """Returns what to do about an op that is unsupported or another project's, or else None."""
    if reason := why_unsupported(op.name):
        return reason
    dialect = op.dialect_name()
    if isinstance(op, TirOp) or dialect in TARGET_DIALECTS or dialect in get_all_dialects():
        return None
    passes = passes_beside(dialect)
    offer = f"; its plug-in has {', '.join(passes)}" if passes else ""
    how = "with `tir-run -p PASS`, or by applying a pass to the module"
    return f"this op cannot run, so lower it first, {how}{offer}"


def _wrong_use(op: Operation) -> str | None:
    if isinstance(op, memref.ExtractStridedMetaDataOp) and op.base_buffer.first_use is not None:
        return "only a memref.reinterpret_cast or a memref.dealloc may use the base buffer"
    if isinstance(op, scf.ForOp) and op.lb.type == i1:
        return "a loop cannot count in bools"
    if isinstance(op, tir.ToBufferOp) and is_shared(op.result.type):
        return "its result cannot be a shared buffer; allocate one, and copy to it"
    if isinstance(op, memref.DimOp):
        rank, axis = len(shape_of(op.source.type)), constant_int(op.index)
        if rank == 0 or not (axis is None or 0 <= axis < rank):
            return f"{op.source.type} has no axis {'at all' if axis is None else axis}"
    return None


def _wrong_vector_access(op: Operation) -> str | None:
    access = access_of(op)
    if access is None or not is_vector(access.value.type):
        return None
    buffer = access.buffer.type
    if access.mask is None and not shape_of(buffer):
        return f"{buffer} has no axis for the lanes to lie along"
    if not access.is_scattered and layout_of(buffer).strides[-1] != 1:
        return f"the last axis of {buffer} must have the stride 1"
    return None


def _forwards_operands(op: Operation) -> bool:
    """Returns whether an operand of `op` may reappear as a result or a block's argument."""
    forwards = isinstance(op, tir.SelectOp | CallOp) or bool(op.regions)
    return forwards or op.has_trait(IsTerminator, value_if_unregistered=False)


def _is_known(op: Operation) -> bool:
    return isinstance(op, TirOp) or op.name in CORE or is_checked_subview(op)


def _terminates_unknown_op(op: Operation) -> bool:
    """Returns whether `op` ends a block of an unknown op, which is reported in its place."""
    parent = op.parent_op()
    return parent is not None and not _is_known(parent) and op.next_op is None


def _wrong_layout(op: Operation) -> str | None:
    needs_compact = isinstance(op, tir.AccessPtrOp | tir.DeclBufferOp | PackedCallOp)
    if needs_compact or is_allocation(op) or isinstance(op, tir.ToBufferOp):
        for type in (*op.operand_types, *op.result_types):
            if is_strided(type):
                return f"it needs a memref with no layout, got {type}"
    return None


def _misplaced_shared_buffer(op: Operation) -> str | None:
    if not is_allocation(op) or not is_shared(op.results[0].type):
        return None
    own = set(map(thread_tag, launch_around(op)))
    used = {thread_tag(x) for user in users(op.results[0]) for x in launch_around(user)}
    if own.intersection(THREAD_AXES) or (not own and used.intersection(BLOCK_AXES)):
        return "allocate a shared buffer inside the blockIdx loops and outside the threadIdx loops"
    return None


@lru_cache(maxsize=256)
def wrong_type(type: Attribute) -> str | None:
    """Returns why no engine can hold a value of `type`, or None if they can."""
    if is_buffer(type):
        assert isinstance(type, MemRefType)
        if not (isinstance(type.layout, NoneAttr) or is_strided(type)):
            return why_type_unsupported(type)
        offset, strides = layout_of(type)
        if len(strides) != type.get_num_dims():
            return f"{type} needs a stride for each axis"
        if is_strided(type) and any(abs(n or 0) > MAX_EXTENT for n in (offset, *strides)):
            return f"{type} has a stride or an offset past the limit of {MAX_EXTENT}"
        if not (isinstance(type.memory_space, NoneAttr) or is_shared(type)):
            return f'the memory space of {type} is not supported; use "shared" or none'
        if type.get_num_dims() > MAX_RANK:
            return f"a memref may have {MAX_RANK} axes, not {type.get_num_dims()}"
    elif is_tensor(type):
        assert isinstance(type, TensorType)
        if not isinstance(type.encoding, NoneAttr):
            return f"tensors with an encoding are not supported, and this is a {type}"
        if type.get_num_dims() > MAX_RANK:
            return f"a tensor may have {MAX_RANK} axes, not {type.get_num_dims()}"
    elif not (is_value(type) or type in (handle, string)):
        return why_type_unsupported(type)
    return None


def _wrong_extern(op: Operation, seen: dict[str, object]) -> str | None:
    """Returns what is wrong with a call or a declaration of a C function, if anything is.

    `seen` has the signature of each function so far, since all uses of one must agree.
    """
    if (name := extern_name(op)) is None:
        return None
    inputs, outputs = op.operand_types, op.result_types
    if isinstance(op, FuncOp):
        inputs, outputs = op.function_type.inputs.data, op.function_type.outputs.data
        if len(outputs) > 1 or any(map(is_buffer, outputs)):
            return f"the C function {name} can return one scalar, handle or string, or nothing"
    if any(map(is_tensor, (*inputs, *outputs))):
        return f"a tensor cannot be passed to or from the C function {name}; use a memref"
    given = f"({', '.join(map(str, inputs))}) -> {type_list(outputs)}"
    if name in C_MATH_SIGNATURES:
        element, arity = C_MATH_SIGNATURES[name]
        type = with_lanes(element, lanes_of(outputs[0]) if outputs else None)
        if (*inputs, *outputs) != (type,) * (arity + 1) or not outputs:
            return f"{name} is ({', '.join([str(element)] * arity)}) -> {element} in C, got {given}"
        return None
    for type in (*inputs, *outputs):
        if is_value(type) and (lanes_of(type) or element_type(type) in (f16, bf16)):
            return f"{type} cannot be passed to or from the C function {name}"
    if (fixed := VARIADIC_C_FUNCTIONS.get(name)) is not None:
        inputs, extra = inputs[:fixed], inputs[fixed:]
        if any(t == f32 or (is_value(t) and scalar_of(t).bits < 32) for t in extra):
            return f"{name} reads no float but f64, and no int below 32 bits; cast the others"
    # Handles, strings and memrefs are all just pointers to C.
    as_c = [[t if is_value(t) else handle for t in types] for types in (inputs, outputs)]
    known = _MIXED_C_MATH.get(name)
    signature = tuple(tuple(i64 if type == index else type for type in types) for types in as_c)
    if known is not None and known != signature:
        wanted = f"({', '.join(map(str, known[0]))}) -> {type_list(known[1])}"
        return f"{name} is {wanted} in C, got {given}"
    if seen.setdefault(name, as_c) != as_c:
        return f"{name} is called as {given} here, but with another signature before"
    return None
