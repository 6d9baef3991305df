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
    return (found := _distribution()) and found.version


def find() -> Path | None:
    file = "nvidia/cuda_nvcc/nvvm/libdevice/libdevice.10.bc"
    return (found := _distribution()) and Path(str(found.locate_file(file)))


@cache
def signatures(path: Path) -> dict[str, str]:
    """The type of each function, as LLVM writes it."""
    with (
        native.LOCK,
        native.llvm.parse_bitcode(path.read_bytes(), native.llvm.create_context()) as m,
    ):
        return {f.name: str(f.global_value_type) for f in m.functions if f.name.startswith(PREFIX)}
