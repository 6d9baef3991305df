"""The back end for CPUs, which also runs the host code of every other back end."""
