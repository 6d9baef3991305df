"""Runs programs: compiled to native code, or interpreted.

build(source)["saxpy"](2.5, x, y)
"""

from typing import TYPE_CHECKING

from ..dialects.diagnostics import CompileError, PassError
from ..support.lazy import lazy_exports
from .compiled import CompiledModule, build
from .registry import register_extern, register_func

__all__ = [
    "CompileError",
    "CompiledModule",
    "InterpretedModule",
    "PassError",
    "build",
    "interpret",
    "register_extern",
    "register_func",
]

if TYPE_CHECKING:
    from .interpreter import InterpretedModule, interpret
else:
    __getattr__ = lazy_exports(__name__, {"interpreter": ["InterpretedModule", "interpret"]})
