"""A differential fuzzer: every engine must give a random program the same meaning.

    cd test && python -m fuzz --programs 1000

`generator` makes a program from a seed, `check` runs it on each of the `engines`, `shrink` cuts a
failure down, and `report` prints it as a lit test. `campaign` does all that in child processes.
`kernels` is a second fuzzer, which compares Python kernels with CPython.
"""
