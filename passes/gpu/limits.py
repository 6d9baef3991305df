"""The limits that the passes assume when they run alone. A back end gives them its device's own."""

from ...dialects.scalars import BY_TYPE

MAX_BLOCKS = (2**31 - 1, 65535, 65535)
MAX_THREADS = (1024, 1024, 64)
SHARED_BYTES = 163 << 10
LOCAL_BYTES = 64 << 10
ARGUMENT_WORDS = 511

EXTENT_TOO_LARGE = "on a GPU the extent of {} may be at most {}, got {}"


FEATURES = ("warps", "matrices", "grid-barrier")
"""What a device may lack, besides scalar types."""


def check_extents(option: str, extents: tuple[int, ...]) -> None:
    """Refuses the option of a pass unless it has a limit for each of x, y and z."""
    if len(extents) != 3 or not all(0 < n < 2**63 for n in extents):
        raise ValueError(f"{option} must be three numbers from 1 to 2^63 - 1, for x, y and z")


def check_lacks(names: tuple[str, ...]) -> None:
    """Refuses the option `lacks` unless each name is that of a feature or of a scalar type."""
    known = [*FEATURES, *map(str, BY_TYPE)]
    if unknown := [name for name in names if name not in known]:
        raise ValueError(f"lacks takes some of {', '.join(known)}; got {unknown[0]}")
