"""How each op of a kernel converts: as on the CPU, unless this folder says otherwise."""

from collections import ChainMap
from functools import partial

from ..to_llvm.table import CONVERSIONS, Table, converts

KERNEL_CONVERSIONS: Table = ChainMap({}, CONVERSIONS)

converts_in_kernels = partial(converts, table=KERNEL_CONVERSIONS)
