"""Utilities for files, lazy imports, progress and forks. Nothing here knows about compilers."""
