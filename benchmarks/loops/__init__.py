"""Plain loops of the shapes that people write, against NumPy and Numba."""
