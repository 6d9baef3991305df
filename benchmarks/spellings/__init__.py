"""One computation, written in many ways. See `python -m benchmarks.spellings --help`."""
