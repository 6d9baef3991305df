"""Kernels, index expressions and rules in Python: `from xdsl_tir import frontend as T`.

    @T.kernel
    def relu(x, out):
        for i in range(x.shape[0]):
            out[i] = T.max(x[i], 0)

Each folder imports only those before it in this list.

| Folder | Its job |
|---|---|
| `values/` | Represents numbers and arrays, and applies Python's operators to them |
| `compute/` | Builds index expressions and tensors, and turns them into a function |
| `builtins/` | Defines the functions of `T`, such as `T.exp` and `T.parallel` |
| `numpy/` | Implements the functions of NumPy, `math` and Python itself |
| `kernels/` | Translates a function's source, and compiles it when it is called |
| `tvm_import/` | Translates TVM's programs |
"""

from ..passes import register_intrin_rule, rule_float_direct, rule_float_suffix
from ..runtime import register_func
from . import builtins
from .builtins import *  # noqa: F403

# `T.compute` is the function, not the folder. Python binds a folder's name only when it first loads
# the folder, so this import replaces that binding for good.
from .compute.tensors import Tensor, compute, create_func, placeholder
from .compute.terms import Domain, IterVar, Range, Var
from .kernels.kernel import Kernel, kernel
from .tvm_import.module import from_tvm

__all__ = [
    "Domain",
    "IterVar",
    "Kernel",
    "Range",
    "Tensor",
    "Var",
    "compute",
    "create_func",
    "from_tvm",
    "kernel",
    "placeholder",
    "register_func",
    "register_intrin_rule",
    "rule_float_direct",
    "rule_float_suffix",
]
__all__ += builtins.__all__
