"""The ops of MLIR's nvvm dialect that kernels need, under its names and in its syntax.

Each stands for one LLVM intrinsic, which takes its operands in the same order.
"""

from abc import ABC, abstractmethod
from enum import auto

from xdsl.dialects.builtin import IntegerAttr, i32
from xdsl.dialects.llvm import LLVMPointerType
from xdsl.dialects.utils import EnumAttribute
from xdsl.ir import Dialect, SpacedOpaqueSyntaxAttribute
from xdsl.irdl import (
    IRDLOperation,
    ParsePropInAttrDict,
    irdl_attr_definition,
    irdl_op_definition,
    operand_def,
    prop_def,
    result_def,
    traits_def,
    var_operand_def,
)
from xdsl.traits import Pure
from xdsl.utils.str_enum import StrEnum

from ..types import number
from .syntax import KeywordAttr

KERNEL = "nvvm.kernel"
"""The attribute of a function that the host can launch."""

THREADS = "nvvm.reqntid"
"""The attribute of a kernel that holds the three extents of its blocks."""

GLOBAL_SPACE, SHARED_SPACE = 1, 3


@irdl_attr_definition
class MmaTypeAttr(KeywordAttr):
    name = "nvvm.mma_type"
    KEYWORDS = ("f16", "f32", "s8", "u8", "s32")


@irdl_attr_definition
class MmaFragAttr(KeywordAttr):
    name = "nvvm.mma_frag"
    KEYWORDS = ("a", "b", "c")


@irdl_attr_definition
class MmaLayoutAttr(KeywordAttr):
    name = "nvvm.mma_layout"
    KEYWORDS = ("row", "col")


@irdl_attr_definition
class MemScopeAttr(KeywordAttr):
    name = "nvvm.mem_scope"
    KEYWORDS = ("cta", "gpu")


class ShflKind(StrEnum):
    """The ways in which a shuffle chooses the lane that it reads."""

    IDX = auto()
    UP = auto()
    DOWN = auto()


@irdl_attr_definition
class ShflKindAttr(EnumAttribute[ShflKind], SpacedOpaqueSyntaxAttribute):
    name = "nvvm.shfl_kind"


class NvvmOp(IRDLOperation, ABC):
    """An op that stands for one call of an LLVM intrinsic."""

    @property
    def intrinsic(self) -> str:
        return f"llvm.{self.name}"


class SpecialRegisterOp(NvvmOp, ABC):
    """An op that reads one index of the running thread or block."""

    res = result_def(i32)
    traits = traits_def(Pure())
    assembly_format = "attr-dict `:` type($res)"


@irdl_op_definition
class ThreadIdXOp(SpecialRegisterOp):
    name = "nvvm.read.ptx.sreg.tid.x"


@irdl_op_definition
class ThreadIdYOp(SpecialRegisterOp):
    name = "nvvm.read.ptx.sreg.tid.y"


@irdl_op_definition
class ThreadIdZOp(SpecialRegisterOp):
    name = "nvvm.read.ptx.sreg.tid.z"


@irdl_op_definition
class BlockIdXOp(SpecialRegisterOp):
    name = "nvvm.read.ptx.sreg.ctaid.x"


@irdl_op_definition
class BlockIdYOp(SpecialRegisterOp):
    name = "nvvm.read.ptx.sreg.ctaid.y"


@irdl_op_definition
class BlockIdZOp(SpecialRegisterOp):
    name = "nvvm.read.ptx.sreg.ctaid.z"


@irdl_op_definition
class Barrier0Op(NvvmOp):
    """The intrinsic takes one operand more: the barrier's number, 0."""

    name = "nvvm.barrier0"
    assembly_format = "attr-dict"

    @property
    def intrinsic(self) -> str:
        return "llvm.nvvm.barrier.cta.sync.aligned.all"


@irdl_op_definition
class SyncWarpOp(NvvmOp):
    name = "nvvm.bar.warp.sync"
    mask = operand_def(i32)
    assembly_format = "$mask attr-dict `:` type($mask)"


@irdl_op_definition
class MemoryBarrierOp(NvvmOp):
    name = "nvvm.memory.barrier"
    scope = prop_def(MemScopeAttr)
    assembly_format = "$scope attr-dict"

    @property
    def intrinsic(self) -> str:
        return f"llvm.nvvm.membar.{'gl' if self.scope.data == 'gpu' else 'cta'}"


@irdl_op_definition
class ExitOp(NvvmOp):
    name = "nvvm.exit"
    assembly_format = "attr-dict"


@irdl_op_definition
class ShflOp(NvvmOp):
    name = "nvvm.shfl.sync"
    thread_mask = operand_def(i32)
    val = operand_def()
    offset = operand_def(i32)
    mask_and_clamp = operand_def(i32)
    kind = prop_def(ShflKindAttr)
    res = result_def()
    assembly_format = (
        "$kind $thread_mask `,` $val `,` $offset `,` $mask_and_clamp attr-dict "
        "`:` type($val) `->` type($res)"
    )

    @property
    def intrinsic(self) -> str:
        return f"llvm.{self.name}.{self.kind.data}.{self.val.type}"


def wmma_intrinsic(m: int, n: int, k: int, variant: str) -> str:
    """Returns the name of LLVM's intrinsic for one variant of a matrix op on a shape."""
    return f"llvm.nvvm.wmma.m{m}n{n}k{k}.{variant}"


class WmmaOp(NvvmOp, ABC):
    """An op on a warp's tile of a matrix."""

    m = prop_def(IntegerAttr)
    n = prop_def(IntegerAttr)
    k = prop_def(IntegerAttr)
    irdl_options = (ParsePropInAttrDict(),)

    @property
    def intrinsic(self) -> str:
        return wmma_intrinsic(number(self.m), number(self.n), number(self.k), self.variant)

    @property
    @abstractmethod
    def variant(self) -> str: ...


@irdl_op_definition
class WmmaLoadOp(WmmaOp):
    """It has only the generic form, since MLIR 22 cannot read the custom one that it prints."""

    name = "nvvm.wmma.load"
    ptr = operand_def(LLVMPointerType)
    stride = operand_def(i32)
    frag = prop_def(MmaFragAttr)
    layout = prop_def(MmaLayoutAttr)
    eltype = prop_def(MmaTypeAttr)
    res = result_def()

    @property
    def variant(self) -> str:
        return f"load.{self.frag.data}.{self.layout.data}.stride.{self.eltype.data}"


@irdl_op_definition
class WmmaStoreOp(WmmaOp):
    name = "nvvm.wmma.store"
    ptr = operand_def(LLVMPointerType)
    args = var_operand_def()
    stride = operand_def(i32)
    layout = prop_def(MmaLayoutAttr)
    eltype = prop_def(MmaTypeAttr)
    assembly_format = "$ptr `,` $stride `,` $args attr-dict `:` type($ptr) `,` type($args)"

    @property
    def variant(self) -> str:
        return f"store.d.{self.layout.data}.stride.{self.eltype.data}"


@irdl_op_definition
class WmmaMmaOp(WmmaOp):
    """`eltypeA` is the type of both factors, and `eltypeB` that of both accumulators."""

    name = "nvvm.wmma.mma"
    args = var_operand_def()
    layoutA = prop_def(MmaLayoutAttr)
    layoutB = prop_def(MmaLayoutAttr)
    eltypeA = prop_def(MmaTypeAttr)
    eltypeB = prop_def(MmaTypeAttr)
    res = result_def()
    assembly_format = "$args attr-dict `:` functional-type(operands, results)"

    @property
    def variant(self) -> str:
        factors, sums = self.eltypeA.data, self.eltypeB.data
        types = f"{sums}.{sums}" if factors == "f16" else factors
        return f"mma.{self.layoutA.data}.{self.layoutB.data}.{types}"


NVVM = Dialect(
    "nvvm",
    [
        Barrier0Op,
        BlockIdXOp,
        BlockIdYOp,
        BlockIdZOp,
        ExitOp,
        MemoryBarrierOp,
        ShflOp,
        SyncWarpOp,
        ThreadIdXOp,
        ThreadIdYOp,
        ThreadIdZOp,
        WmmaLoadOp,
        WmmaMmaOp,
        WmmaStoreOp,
    ],
    [MemScopeAttr, MmaFragAttr, MmaLayoutAttr, MmaTypeAttr, ShflKindAttr],
)
