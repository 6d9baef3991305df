"""The kernels of a module as PTX, with what the host must know to launch them. It is plain data."""

from dataclasses import dataclass

from ...support.timing import timed
from ..device_program import DeviceProgram, Failure
from ..llvm import library, native
from ..llvm.cpu import in_child_process
from . import libdevice
from .architectures import Architecture


@dataclass(frozen=True)
class DeviceCode:
    """The kernels as LLVM IR, before they are linked and optimised."""

    text: str
    architecture: Architecture
    libdevice_path: str | None
    """Where libdevice is, if it is needed."""

    def generate(self, form: str) -> str:
        """Returns `"llvm"` or `"asm"`, from a child process: LLVM aborts on what a GPU lacks."""
        with native.LOCK:
            native.parse(self.text).close()
        texts = [self.text, library.read(__name__.rpartition(".")[0], "device")]
        job = (
            texts,
            form,
            *self.architecture.for_llvm,
            (library.PREFIX, libdevice.PREFIX),
            3,
            self.libdevice_path,
        )
        with timed("LLVM, for the device"):
            return in_child_process(native.generate, *job).decode()


@dataclass(frozen=True)
class PtxProgram(DeviceProgram):
    """The kernels of a module, as PTX."""

    code: DeviceCode
    ptx: str
    failures: tuple[Failure, ...]
    """The errors that the kernels may raise. The record numbers them from 1."""
    using_record: frozenset[str]
    """The kernels that may fail or that have a grid barrier. The host waits for these."""

    def source(self, form: str) -> str:
        return self.ptx if form == "ptx" else self.code.generate("llvm")
