"""The functions of `T` that a kernel can call. Most of them emit one of tir's ops.

A function that one of these modules lists in `__all__` is public as `T.name`.
"""

# ruff: noqa: F403

from . import atomics, calls, intrinsics, loops, reductions
from .atomics import *
from .calls import *
from .intrinsics import *
from .loops import *
from .reductions import *

__all__: list[str] = []
__all__ += atomics.__all__
__all__ += calls.__all__
__all__ += intrinsics.__all__
__all__ += loops.__all__
__all__ += reductions.__all__
