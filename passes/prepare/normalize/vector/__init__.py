"""Lowers the `vector` dialect to tir's ops on vectors of one axis, or on tensors.

| Module | Its job |
|---|---|
| `layout.py` | How a vector of any shape is held: as rows in registers, or as a tensor |
| `tabulation.py` | Makes code, unrolled or in loops, from a formula for each element of a result |
| `recipes.py` | Lets a reduction see through the broadcasts and products before it |
| `elementwise.py` | Constants, masks, and the ops that treat each lane alike |
| `shapes.py` | The ops that rearrange lanes |
| `reductions.py` | Contractions, reductions and scans |
| `memory.py`, `access.py` | Loads, stores and transfers |
| `masking.py` | `vector.mask` |
| `printing.py` | `vector.print` |
"""

# Importing a module registers its lowerings.
# ruff: noqa: F401
# pyright: reportUnusedImport=false

from . import elementwise, masking, memory, printing, reductions, shapes
