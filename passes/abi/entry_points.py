"""ABI wrappers: gives each public function an entry point for tvm-ffi's calling convention.

    func.func @__tvm_ffi_scale(%sharing: i32, %a: f64, %x: memref<?xf32>, %y: memref<?xf32>)

An entry point takes what a tagged value can hold: an i64, an f64, a pointer or a tensor. It
converts them to the function's own types. If no written buffer overlaps another it calls the copy
that `specialize-disjoint` made, and otherwise the function itself. If that pass has deferred the
function, a call whose buffers overlap is refused. Where buffers overlap, each argument that was a
tensor is first copied, since a store to a memref must not change it.

A single scalar is returned. Other results are written to tensors that the caller passes after the
arguments. A memref is returned where it lies, and its tensor receives i64s: its owner, the address
of its first element, its extents, and its strides in elements. If the call allocated the memory,
the caller now holds a reference to the owner, which `__xdsl_tir_drop` gives up. Otherwise the owner
is 0. A call that fails hands nothing over.
"""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

from xdsl.dialects import func, memref, scf
from xdsl.dialects.builtin import (
    ModuleOp,
    SymbolRefAttr,
    f64,
    i1,
    i32,
    i64,
)
from xdsl.ir import Attribute, Block, Region, SSAValue
from xdsl.rewriter import InsertPoint

from ...dialects.abi import ffi
from ...dialects.abi.signature import Signature, returns_directly, tensor_for
from ...dialects.builder import as_expr, branch, store
from ...dialects.diagnostics import CompileError
from ...dialects.expr import Expr, build_op, call_extern, const, emit, inserting
from ...dialects.types import index, is_buffer, is_scalar, is_vector, scalar_of
from ..analysis.aliasing import in_place_positions
from ..analysis.sides import functions_on_gpu
from ..analysis.signatures import former_tensors, functions, signatures
from ..arrays.bufferize.emitting import copy_of
from ..safety.disjoint import specialization_of
from ..utils.base_pass import Pass
from ..utils.buffers import address_as_number, extents, layout, lent_address
from ..utils.marks import ENTRY

HAND_OVER = "__xdsl_tir_hand_over"
"""The runtime function that lets a result's memory outlive its call, and returns its owner."""

REFUSE_UNLESS = "__xdsl_tir_refuse_unless"
"""A call of this fails with the error `ffi.DEFERRED` unless its argument holds."""


class Sharing(IntEnum):
    """How much memory the written arguments of a call share with the others."""

    SOME = 0
    """They may overlap in any way."""
    SAME_BYTES = 1
    """They share nothing but whole buffers that may be passed in place."""
    NONE = 2
    """They share no memory."""


@dataclass(frozen=True)
class MakeEntryPoints(Pass):
    """Adds an entry point for each public function."""

    name = "make-entry-points"

    def run(self, module: ModuleOp) -> None:
        defined = functions(module)
        for name, function in defined.items():
            if name.startswith(ffi.SYMBOL_PREFIX):
                message = f"names that start with {ffi.SYMBOL_PREFIX} are kept for entry points"
                raise CompileError.at(function, message)
            if ENTRY in function.attributes:
                raise CompileError.at(function, f"the attribute {ENTRY} is kept for entry points")
        on_gpu = functions_on_gpu(module)
        for name, signature in signatures(module).items():
            disjoint = specialization_of(defined[name], defined)
            # On a GPU, the runtime has given each tensor memory of its own.
            may_change = any(p.written for p in signature.parameters) and not on_gpu.get(name)
            tensors = former_tensors(defined[name]) if may_change else []
            module.body.block.add_op(_entry_point(defined[name], signature, disjoint, tensors))


def _emit_may_run_disjoint(
    disjoint: func.FuncOp, sharing: Expr, arguments: Sequence[SSAValue]
) -> Expr:
    """Emits a test of whether the arguments allow the disjoint copy to run.

    Two arrays over the same bytes are the very same only if their shapes are equal too.
    """
    shapes = [extents(arguments[i]) for i in in_place_positions(disjoint)]
    same = sharing == int(Sharing.SAME_BYTES)
    for one, other in itertools.pairwise(shapes):
        for a, b in zip(one, other, strict=True):
            same &= as_expr(a) == as_expr(b)
    return (sharing == int(Sharing.NONE)) | same


def _abi_type(type: Attribute) -> Attribute:
    """Returns the type in which an entry point takes or returns a value of this type."""
    if is_scalar(type):
        return f64 if scalar_of(type).is_float else i64
    return tensor_for(type) if is_vector(type) else type


def _entry_point(
    function: func.FuncOp, signature: Signature, disjoint: func.FuncOp | None, tensors: list[int]
) -> func.FuncOp:
    """Builds the entry point of a function, which calls it or its disjoint copy.

    It copies the arguments at the positions `tensors` if any buffers overlap.
    """
    direct, types = returns_directly(signature.results), [p.type for p in signature.parameters]
    outputs = [] if direct else list(map(tensor_for, signature.results))
    block = Block(arg_types=[i32, *map(_abi_type, types), *outputs])
    sharing, *given = block.args

    def call(callee: func.FuncOp) -> Sequence[SSAValue]:
        return emit(func.CallOp(callee.sym_name.data, arguments, signature.results))

    with inserting(InsertPoint.at_end(block), function.location):
        arguments = list(map(_convert, given, types))
        arguments = [
            _unshared(x, Expr(sharing)) if i in tensors else x for i, x in enumerate(arguments)
        ]
        if disjoint is None:
            results = call(function)
        elif disjoint is function:
            fits = _emit_may_run_disjoint(disjoint, Expr(sharing), arguments)
            call_extern(i1, REFUSE_UNLESS, fits)
            results = call(function)
        else:
            arms = [Block(), Block()]
            for arm, callee in zip(arms, (disjoint, function), strict=True):
                with inserting(InsertPoint.at_end(arm), function.location):
                    emit(scf.YieldOp(*call(callee)))
            fits = _emit_may_run_disjoint(disjoint, Expr(sharing), arguments).value
            results = emit(scf.IfOp(fits, signature.results, [arms[0]], [arms[1]]))
        for value, destination in zip(results, given[len(types) :], strict=False):
            if is_buffer(value.type):
                _hand_over(value, destination)
            else:
                _store_value(value, destination)
        returned = [_convert(x, _abi_type(x.type)) for x in results] if direct else []
        emit(func.ReturnOp(*returned))
    type = (block.arg_types, [value.type for value in returned])
    entry = func.FuncOp(ffi.SYMBOL_PREFIX + signature.name, type, Region(block), "private")
    entry.attributes[ENTRY] = SymbolRefAttr(signature.name)
    entry.location = function.location
    return entry


def _unshared(tensor: SSAValue, sharing: Expr) -> SSAValue:
    """Emits a tensor argument, or a copy of it if the call may write memory that it lies in."""
    is_apart = sharing == int(Sharing.NONE)
    return branch(is_apart, lambda: Expr(tensor), lambda: Expr(copy_of(tensor))).value


def _convert(value: SSAValue, type: Attribute) -> SSAValue:
    """Casts a scalar to `type`, or loads a vector from its tensor. Other values are unchanged."""
    if is_vector(type):
        from xdsl.dialects import vector

        return build_op(vector.LoadOp, type, Expr(value), const(0, index)).value
    return Expr(value).cast(type).value if is_scalar(type) else value


def _hand_over(buffer: SSAValue, destination: SSAValue) -> None:
    """Stores a returned buffer's owner, address, extents and strides to its result's tensor."""
    owner = call_extern(index, HAND_OVER, Expr(buffer))
    _, strides = layout(buffer)
    words = [
        owner,
        address_as_number(lent_address(buffer)),
        *map(as_expr, extents(buffer)),
        *strides,
    ]
    for position, word in enumerate(words):
        store(word.cast(i64), destination, position)


def _store_value(value: SSAValue, destination: SSAValue) -> None:
    """Stores a returned scalar or vector to its result's tensor."""
    if is_vector(value.type):
        from xdsl.dialects import vector

        emit(vector.StoreOp.create(operands=[value, destination, const(0, index).value]))
    else:
        emit(memref.StoreOp.get(value, destination, []))
