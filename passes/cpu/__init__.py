"""The CPU's schedule: tiling, vectorising, and running kernel launches on vectors."""
