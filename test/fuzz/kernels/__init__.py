"""A differential fuzzer for Python kernels: each must give what CPython and NumPy give.

    cd test && python -m fuzz --kernels --programs 1000

`generator` writes a kernel and some calls from a seed, as Python text. `oracle` runs that text with
no compiler, `check` compares the two, and `shrink` cuts a failure down to a small script.
`campaign` does all that in child processes.
"""
