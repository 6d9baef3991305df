"""These ops are barriers, shuffles and reductions between the threads of a launch."""

from abc import ABC
from typing import Any, ClassVar

from xdsl.dialects.builtin import ArrayAttr, StringAttr
from xdsl.ir import Attribute
from xdsl.irdl import (
    VarConstraint,
    irdl_op_definition,
    operand_def,
    prop_def,
    region_def,
    result_def,
    traits_def,
    var_operand_def,
    var_result_def,
)

from ..diagnostics import type_list, verify_that
from ..traits import Arity, Opaque, verify_pure
from ..types import I32, UI32, Bool, Must, ValueLike, one_of
from .base import OPERANDS, RESULT_ONLY, SIGNATURE, BuiltinOp
from .constant import constant_int
from .control import EndsInYield, verify_region
from .launch import THREAD_AXES, WARP_SIZE, InsideLaunch, launch_around, thread_tag

__all__ = [
    "GlobalBarrierKinitOp",
    "StorageSyncOp",
    "ThreadAllreduceOp",
    "WarpActiveMaskOp",
    "WarpShuffleDownOp",
    "WarpShuffleOp",
    "WarpShuffleUpOp",
]


class ThreadOp(BuiltinOp, ABC):
    """An op that the threads of a launch run together. No pass may move, merge or remove it."""

    traits = traits_def(Opaque(), InsideLaunch())


@irdl_op_definition
class StorageSyncOp(ThreadOp):
    """Acts as a barrier and fence for the `"warp"`, block (`"shared"`) or grid (`"global"`).

    Every thread of the scope must reach this same op.
    """

    name = "tir.tvm_storage_sync"
    scope = prop_def(one_of("warp", "shared", "global"))
    traits = traits_def(Arity(0))
    assembly_format = "attr-dict"

    def verify_(self) -> None:
        if self.scope.data == "global" and (loops := list(launch_around(self))):
            ops = loops[-1].walk()
            first = next(op for op in ops if op is self or isinstance(op, GlobalBarrierKinitOp))
            message = 'a "global" sync needs a tir.tvm_global_barrier_kinit before it'
            verify_that(first is not self, message)


@irdl_op_definition
class GlobalBarrierKinitOp(ThreadOp):
    """Prepares the grid barrier. It must come before any `"global"` sync."""

    name = "tir.tvm_global_barrier_kinit"
    traits = traits_def(Arity(0))
    assembly_format = "attr-dict"


class ShuffleOp(ThreadOp, ABC):
    """An op that reads `value` from another lane of the warp, within groups of `width` lanes."""

    T: ClassVar = VarConstraint("T", ValueLike)
    mask = operand_def(UI32)
    value = operand_def(T)
    n = operand_def(I32)
    width = operand_def(I32)
    warp_size = operand_def(I32)
    result = result_def(T)
    traits = traits_def(Arity(5))
    assembly_format = f"{OPERANDS} `:` type($result)"

    def verify_(self) -> None:
        size, width = constant_int(self.warp_size), constant_int(self.width)
        verify_that(size in (None, WARP_SIZE), "a warp has {} lanes, got {}", WARP_SIZE, size)
        message = "the width must be a power of two up to {}, got {}"
        verify_that(width in (None, 1, 2, 4, 8, 16, 32), message, WARP_SIZE, width)


@irdl_op_definition
class WarpShuffleOp(ShuffleOp):
    """Returns `value` as held by lane n mod `width` of the caller's group of `width` lanes.

    Only n's low five bits count. The caller is in `mask`, and every lane in it makes the same
    call. Reading any other lane gives an unspecified value.
    """

    name = "tir.tvm_warp_shuffle"


@irdl_op_definition
class WarpShuffleUpOp(ShuffleOp):
    """Returns `value` as held n lanes below the caller.

    If that lane is outside the caller's group, the caller gets its own value.
    """

    name = "tir.tvm_warp_shuffle_up"


@irdl_op_definition
class WarpShuffleDownOp(ShuffleOp):
    """Returns `value` as held n lanes above the caller.

    If that lane is outside the caller's group, the caller gets its own value.
    """

    name = "tir.tvm_warp_shuffle_down"


@irdl_op_definition
class WarpActiveMaskOp(ThreadOp):
    """Returns a bit for each lane of the warp that is running here together with the caller."""

    name = "tir.tvm_warp_activemask"
    result = result_def(UI32)
    traits = traits_def(Arity(0))
    assembly_format = RESULT_ONLY


def _is_axis_list(attr: Attribute) -> bool:
    axes: tuple[Any, ...] = attr.data if isinstance(attr, ArrayAttr) else ()
    names = {axis.data for axis in axes if isinstance(axis, StringAttr)}
    return 0 < len(axes) == len(names.intersection(THREAD_AXES))


@irdl_op_definition
class ThreadAllreduceOp(ThreadOp):
    """Reduces n values over the threads along `axes`, and gives every thread the n results.

    `inputs` holds the n values and then their n identities, which a thread contributes if its
    `cond` is false. The pure region takes two n-tuples and yields their combination.
    """

    name = "tir.tvm_thread_allreduce"
    cond = operand_def(Bool)
    inputs = var_operand_def(ValueLike)
    axes = prop_def(Must("a list of distinct threadIdx axes", _is_axis_list))
    reduced = var_result_def(ValueLike)
    combiner = region_def()
    traits = traits_def(Arity(3, or_more=True), EndsInYield())
    assembly_format = f"{OPERANDS} {SIGNATURE} $combiner"

    def verify_(self) -> None:
        types, given = tuple(self.result_types), tuple(self.inputs.types)
        message = "it takes a value and then an identity for each result, so {}, got {}"
        verify_that(given == types * 2, message, type_list(types * 2), type_list(given))
        verify_region(self.combiner, "region", takes=types * 2, yields=types)
        verify_pure(self.combiner)
        bound = set(map(thread_tag, launch_around(self)))
        for axis in self.axes:
            verify_that(axis.data in bound, "no enclosing loop is bound to {}", axis)
