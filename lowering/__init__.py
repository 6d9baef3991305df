"""From tir to the llvm dialect, and from there to LLVM IR and machine code."""

from typing import TYPE_CHECKING

from ..support.lazy import lazy_exports

__all__ = ["ConvertTirToLLVM", "TirPipeline"]

if TYPE_CHECKING:
    from .pipeline import TirPipeline
    from .to_llvm.convert import ConvertTirToLLVM
else:
    __getattr__ = lazy_exports(
        __name__, {"to_llvm.convert": ["ConvertTirToLLVM"], "pipeline": ["TirPipeline"]}
    )
