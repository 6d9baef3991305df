"""All that compiling a program produces, as data that the disk cache can hold."""

from dataclasses import dataclass
from typing import Protocol

from ..dialects.abi.signature import Signature
from ..dialects.abridged import Abridged
from ..dialects.diagnostics import Diagnostic
from ..lowering.device_program import DeviceProgram
from ..lowering.llvm.program import LLVMCode


class Text(Protocol):
    """A `Source`, or something that prints a program on demand."""

    @property
    def abridged(self) -> Abridged: ...


@dataclass(frozen=True)
class Artifact:
    """A compiled program, which any process can load. C functions are known only by name."""

    signatures: dict[str, Signature]
    uncallable: dict[str, str]
    """The refusal of each function that is written as public, but has no signature."""
    ir: Text
    """The program once users' rules have run, with its locations."""
    lowered: Text | None
    """The program in the llvm dialect, if users' rules took part in lowering it. Printing it takes
    as long as all the passes, so otherwise it is made again on demand."""
    code: LLVMCode
    image: bytes
    """The object file."""
    has_deferred_code: bool
    """Whether some function lacks a fallback, such as the code for arguments that overlap."""
    externs: dict[str, Diagnostic]
    """The C functions that it calls, each with the error to report if it is missing."""
    calls_back: bool
    """Whether it makes packed calls, which may come back to Python."""
    device: DeviceProgram | None
    """The kernels, if the target has a device."""
    on_gpu: dict[str, bool]
    """The functions that need the GPU, each with whether its arrays are there."""
