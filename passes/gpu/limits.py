"""The limits that the passes assume when they run alone. A back end gives them its device's own."""

MAX_BLOCKS = (2**31 - 1, 65535, 65535)
MAX_THREADS = (1024, 1024, 64)
SHARED_BYTES = 163 << 10
LOCAL_BYTES = 64 << 10
ARGUMENT_WORDS = 511

EXTENT_TOO_LARGE = "on a GPU the extent of {} may be at most {}, got {}"


def check_extents(option: str, extents: tuple[int, ...]) -> None:
    """Refuses the option of a pass unless it has a limit for each of x, y and z."""
    if len(extents) != 3:
        raise ValueError(f"{option} must be three numbers, for x, y and z")
