"""Runs kernel launches on the CPU, with a warp as a vector of 32 lanes.

| Pass | Afterwards |
|---|---|
| `allreduce` | Threads meet only in shuffles, barriers and matrix ops |
| `flattening` | A launch is one block loop around one thread loop |
| `fragments` | Tiles lie in shared buffers |
| `local_buffers` | So do the buffers of each thread |
| `barriers` | A launch is one block with no barrier but those of warps |
| `widening` | No launch is left |
"""
