"""Splits a program into host code and the kernels of a GPU.

| Pass | Afterwards |
|---|---|
| `preparation` | A launch holds only what a GPU can run, and the host knows its sizes |
| `guards` | No operand of a warp op can make the hardware fault |
| `tuning` | Short loops are vectors, and a launch has a version for aligned buffers |
| `placement` | Buffers that launches use are on the GPU, and the host reaches them by copies |
| `outlining` | Each launch is a function of the device module, and a packed call on the host |
"""
