"""NVIDIA's library of math functions, which comes as LLVM bitcode."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from ..llvm import native

if TYPE_CHECKING:
    from importlib.metadata import Distribution

PREFIX = "__nv_"

PACKAGE = "nvidia-cuda-nvcc-cu12"


def _distribution() -> "Distribution | None":
    from importlib import metadata  # It is slow to import.

    return next(iter(metadata.distributions(name=PACKAGE)), None)


def version() -> str | None:
    """Returns the version of the package that holds libdevice, if it is installed."""
    found = _distribution()
    return None if found is None else found.version


def find() -> Path | None:
    """Returns the path of libdevice, if it is installed."""
    if (found := _distribution()) is None:
        return None
    return Path(str(found.locate_file("nvidia/cuda_nvcc/nvvm/libdevice/libdevice.10.bc")))


@cache
def signatures(path: Path) -> dict[str, str]:
    """Returns the type of each function, as LLVM writes it."""
    with (
        native.LOCK,
        native.llvm.parse_bitcode(path.read_bytes(), native.llvm.create_context()) as m,
    ):
        return {f.name: str(f.global_value_type) for f in m.functions if f.name.startswith(PREFIX)}
