"""The tir dialect: its ops and types, what they mean, and how text becomes checked IR.

Importing this package loads neither LLVM nor NumPy, and changes nothing in xDSL.
"""

from ..support import forks as forks  # First, so that a fork waits for the imports that follow.
