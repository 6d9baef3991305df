"""The parts of MLIR 22 that cannot run here, each with what to do instead.

A parser that lacks an op, or reads only some of its forms, would report a valid program as a
mistake. These tables let it, and `check-runnable`, say that the lack is ours.
"""

import re

from xdsl.dialects.builtin import AffineMapAttr, AnyFloat, IntegerType, MemRefType, VectorType
from xdsl.ir import Attribute

from ..types import element_type, is_scalar


def _flags(*names: str) -> str:
    return f"run `mlir-opt {' '.join(f'--{name}' for name in names)}` first"


_AS_LAUNCH = "write the kernel as a launch of tir's"
_AS_PARALLEL = "use scf.parallel"

_DIALECTS: dict[str, str | None] = {
    **dict.fromkeys(("amdgpu", "gpu", "nvgpu", "rocdl", "spirv"), _AS_LAUNCH),
    **dict.fromkeys(("xegpu", "xevm"), _AS_LAUNCH),
    **dict.fromkeys(("acc", "async", "omp"), _AS_PARALLEL),
    **dict.fromkeys(
        ("amx", "arm_neon", "arm_sme", "arm_sve", "x86vector"), "use the vector dialect"
    ),
    **dict.fromkeys(("emitc", "irdl", "mpi", "pdl", "pdl_interp", "ptr", "shard", "smt"), None),
    **dict.fromkeys(
        ("stablehlo", "torch"), 'export the model with output_type="linalg-on-tensors"'
    ),
    "llvm": "use the program as it was before it was lowered",
    "quant": _flags("lower-quant-ops", "strip-func-quant-types", "canonicalize"),
    "shape": _flags("shape-to-shape-lowering", "convert-shape-to-std"),
    "sparse_tensor": "use dense tensors",
    "tosa": _flags("tosa-to-linalg-pipeline", "tosa-to-arith", "tosa-to-tensor", "canonicalize"),
    "wasmssa": None,
    "transform": _flags("test-transform-dialect-erase-schedule"),
}

_OPS: dict[str, str | None] = {
    **dict.fromkeys(("affine.dma_start", "affine.dma_wait"), "use memref.copy"),
    **dict.fromkeys(("memref.dma_start", "memref.dma_wait"), "use memref.copy"),
    **dict.fromkeys(("arith.scaling_extf", "arith.scaling_truncf"), None),
    **{
        f"linalg.winograd_{part}_transform": "use linalg.conv_2d_nhwc_fhwc"
        for part in ("filter", "input", "output")
    },
    **{
        f"ml_program.{name}": "use func.func"
        for name in ("func", "global_load_graph", "global_store_graph", "output", "return")
    },
    **dict.fromkeys(("ml_program.subgraph", "ml_program.token"), "use func.func"),
    **dict.fromkeys(("tm_tensor.attention", "tm_tensor.topk"), None),
    "bufferization.dealloc": _flags("bufferization-lower-deallocations"),
    "builtin.unrealized_conversion_cast": _flags("reconcile-unrealized-casts"),
    "ub.unreachable": "use a cf.assert that fails, and a return",
}

_UNKNOWN_NAME = re.compile(r"([\w.]+)'? is not registered")
_SPARSE_CONSTANT = re.compile(r"[^\n]*\bsparse<")
_OP_NAME = re.compile(r'"?([\w.]+)')


def why_unsupported(name: str) -> str | None:
    """Returns the refusal of an op, a type or an attribute of MLIR's, or None for any other."""
    dialect = name.partition(".")[0]
    if name in _OPS:
        subject, advice = name, _OPS[name]
    elif dialect in _DIALECTS:
        subject, advice = f"the {dialect} dialect", _DIALECTS[dialect]
    else:
        return None
    return f"{subject} is not supported" + (f"; {advice}" if advice else "")


def why_type_unsupported(type: Attribute) -> str:
    """Returns the refusal of a type that cannot run."""
    element = element_type(type)
    if isinstance(type, VectorType) and type.get_num_scalable_dims():
        return f"{type} is scalable, which is not supported; use a vector of a fixed length"
    if isinstance(type, MemRefType) and isinstance(type.layout, AffineMapAttr):
        advice = _flags("normalize-memrefs")
        return f"the layout of {type} is not supported, since it has no strides; {advice}"
    if isinstance(element, IntegerType) and not 1 <= element.bitwidth <= 64:
        return f"{type} is not supported, since ints have 1 to 64 bits here"
    if isinstance(element, AnyFloat) and not is_scalar(element):
        return f"{type} is not supported, since the floats here are f16, bf16, f32 and f64"
    return why_unsupported(element.name) or f"{type} is not one of the types that can run"


def without_blame(message: str, text: str = "", name_offset: int = 0) -> str:
    """Returns a parser's message about the op at an offset, or the refusal that explains it."""
    if _SPARSE_CONSTANT.match(text, name_offset):
        return "sparse<...> is not supported; write the constant as dense<...>"
    for match in (_UNKNOWN_NAME.search(message), _OP_NAME.match(text, name_offset)):
        if match and (reason := why_unsupported(match[1])):
            return reason if match.re is _UNKNOWN_NAME else f"{reason} (cannot read it: {message})"
    return message
