"""Whether a target is `cuda`."""

from ...dialects.target import Target


def is_cuda(text: str) -> bool:
    return Target.parse(text).name == "cuda"
