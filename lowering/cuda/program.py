"""The kernels of a module as PTX, with what the host must know to launch them. It is plain data."""

import re
import struct
from dataclasses import dataclass

from ..llvm import library as support
from ..llvm import native
from ..llvm.cpu import in_child_process
from . import libdevice
from .gpu import Gpu

_SHOWN = re.compile(r"%(%|[+ \d.]*(?:lld|llu|[eEfgGr]))")


@dataclass(frozen=True)
class Failure:
    """An error that a kernel may raise."""

    kind: str
    format: str
    """As `printf` takes it."""

    @property
    def size(self) -> int:
        """The bytes of its values in the record."""
        return 8 * sum(spec != "%" for spec in _SHOWN.findall(self.format))

    def message(self, values: bytes) -> str:
        specs = [spec for spec in _SHOWN.findall(self.format) if spec != "%"]
        codes = "".join({"d": "q", "u": "Q"}.get(spec[-1], "d") for spec in specs)
        format = _SHOWN.sub(lambda spec: re.sub("ll[du]", "d", spec[0]), self.format)
        return format % struct.unpack_from(codes, values)


@dataclass(frozen=True)
class Kernel:
    where: str
    """What starts the message of an error at its launch."""
    threads: tuple[int, ...]
    is_cooperative: bool
    """Whether it has a grid barrier."""
    uses_record: bool
    """If it does, the host waits for it."""


@dataclass(frozen=True)
class DeviceCode:
    text: str
    """LLVM IR."""
    gpu: Gpu
    library: str | None
    """The path of libdevice, if it is needed."""

    def generate(self, form: str) -> str:
        """As `"llvm"` or `"asm"`. LLVM aborts on much that a GPU lacks, so a child runs it."""
        with native.LOCK:
            native.parse(self.text).close()
        texts = [self.text, support.part("device")]
        job = texts, form, *self.gpu.for_llvm, (support.PREFIX, libdevice.PREFIX), 3, self.library
        return in_child_process(native.generate, *job).decode()


@dataclass(frozen=True)
class DeviceProgram:
    code: DeviceCode
    ptx: str
    kernels: dict[str, Kernel]
    failures: tuple[Failure, ...]
    """The record numbers them from 1."""
