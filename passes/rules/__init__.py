"""The rules of `lower-intrin`, and the driver that applies them.

A rule implements one intrinsic on one target, as a formula in other ops. Each target has a module
here, and importing that module registers its rules.
"""

from . import cuda as cuda
from . import default as default
from . import llvm as llvm
from . import opencl as opencl
from . import vulkan as vulkan
from .registry import mark_built_in, register_intrin_rule, rule
from .stock import rule_float_direct, rule_float_suffix

__all__ = ["register_intrin_rule", "rule", "rule_float_direct", "rule_float_suffix"]

mark_built_in()
