"""The limits on a program. Input past one is refused, with a message that names it."""

MAX_SOURCE_BYTES = 64 << 20

MAX_NESTING = 100
"""Regions inside one another, the function's own included."""

MAX_LANES = 1024

MAX_CONSTANT_ELEMENTS = 1 << 26
"""In one dense attribute. xDSL spells out even a single repeated value."""

MAX_RANK = 64
"""As in NumPy."""

MAX_EXTENT = 1 << 48
"""The bytes in a buffer, and the length of any axis even of an empty one.

No address space is larger. The range analysis relies on it to know that sums of extents
do not wrap.
"""

FUEL = 1 << 20
"""About how many ops compiled code runs between two polls, which take well under a millisecond."""

MAX_CALL_DEPTH = 10_000
"""Recursive calls in progress at once."""
