"""Files, lazy imports, progress and forks. Nothing here knows about compilers."""
