"""The ranges with which a kernel says how one of its loops should run."""

from dataclasses import replace
from typing import Any

from ...dialects.tir.launch import THREAD_TAGS
from ..values.iteration import Iteration, over_range

__all__ = ["parallel", "thread_binding", "unrolled", "vectorized"]


def parallel(*bounds: Any) -> Iteration:
    """Returns a range whose iterations run on the thread pool, as far as that changes no result."""
    return replace(over_range(*bounds), kind="parallel")


def vectorized(*bounds: Any) -> Iteration:
    """Returns a range whose iterations run as vector lanes, as far as that changes no result."""
    return replace(over_range(*bounds), kind="vectorized")


def unrolled(*bounds: Any) -> Iteration:
    """Returns a range whose loop is worth unrolling."""
    return replace(over_range(*bounds), kind="unrolled")


def thread_binding(extent: Any, thread: str) -> Iteration:
    """Returns an axis of a kernel launch, such as `"threadIdx.x"`, to loop over."""
    if thread not in THREAD_TAGS:
        raise ValueError(f"a thread tag is one of {', '.join(THREAD_TAGS)}, got {thread!r}")
    return replace(over_range(extent), thread=thread)
