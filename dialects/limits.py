"""The limits on a program. Input past one is refused, with a message that names it."""

MAX_SOURCE_BYTES = 64 << 20
"""The most text in a source, apart from the long hex strings that hold weights."""

MAX_WEIGHT_BYTES = 8 << 30
"""The most bytes that those strings may spell, each in two digits."""

MAX_NESTING = 100
"""The most regions that may lie inside one another, the function's own included."""

MAX_LANES = 1024
"""The most lanes that a vector of tir may have."""

MAX_VECTOR_LANES = 1 << 24
"""The most lanes that a vector of ordinary MLIR may have. A long one is held as a tensor."""

MAX_CONSTANT_ELEMENTS = 1 << 26
"""The most elements in a constant that the text does not spell out, such as a splat.

xDSL stores each element, even if all are equal.
"""

MAX_RANK = 64
"""The most axes that a buffer may have, as in NumPy."""

MAX_EXTENT = 1 << 48
"""The most bytes in a buffer, and the greatest length of an axis even of an empty buffer.

No address space is larger. The range analysis relies on it to know that sums of extents
do not wrap.
"""

FUEL = 1 << 20
"""Compiled code runs about this many ops between two polls, in well under a millisecond."""

MIN_SHARED_WORK = 1 << 19
"""A threaded loop uses the pool from this many ops on, which take 30 to 100 µs."""

MIN_FOLLOWING_WORK = MIN_SHARED_WORK // 4
"""This is enough once a call has used the pool, since the data then lies in the workers' caches."""

MAX_CALL_DEPTH = 10_000
"""The most recursive calls that may be in progress at once."""
