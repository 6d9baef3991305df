"""Splits a program into host code and the kernels of a GPU. Nothing here names a vendor.

| Module | After its pass |
|---|---|
| `preparation` | A launch holds only what the GPU can run, and the host knows its sizes |
| `guards` | No operand of a warp op can make the hardware fault |
| `allreduce` | Reductions between threads are shuffles, shared memory and barriers |
| `tuning` | Short loops are vectors, and a launch has a version for aligned buffers |
| `placement` | The buffers of launches are on the GPU, and the host reaches them by copies |
| `outlining` | Each launch is a function of the device module, and a `launch_kernel` on the host |
| `device_calls` | The host's allocations, copies and launches are calls into the runtime |
"""
