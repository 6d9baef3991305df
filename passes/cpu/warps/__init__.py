"""Runs kernel launches on the CPU, with a warp as a vector of 32 lanes.

Loop fission removes the barriers, and whole-function vectorisation then turns the threads into
lanes. The passes run in this order, once allreduces have been lowered to shuffles and barriers.

| Module | What holds after its passes |
|---|---|
| `flattening` | A launch is one block loop around one thread loop |
| `fragments` | Matrix tiles are in shared buffers, and no matrix op is left |
| `local_buffers` | The buffers of each thread are parts of shared buffers |
| `barriers` | A launch is one block, and its only barriers are those of warps |
| `widening` | No launch is left |
"""
