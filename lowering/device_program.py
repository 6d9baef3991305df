"""The code for a device, with what the host must know to launch it. All of it is plain data."""

import re
import struct
from abc import ABC, abstractmethod
from dataclasses import dataclass

from ..dialects.abi.kernel import KernelInfo

_CONVERSION = re.compile(r"%(%|[+ \d.]*(?:lld|llu|[eEfgGr]))")


@dataclass(frozen=True)
class DeviceProgram(ABC):
    """The kernels of a module. Each back end adds its code, and the disk cache pickles it."""

    kernels: dict[str, KernelInfo]

    @abstractmethod
    def source(self, form: str) -> str:
        """Returns the code in one of the forms that the back end has registered."""


@dataclass(frozen=True)
class Failure:
    """An error that a kernel may raise. The kernel records its values, and the host formats it."""

    kind: str
    """The name of the Python exception."""
    format: str
    """The message, as `printf` takes it."""

    @property
    def size(self) -> int:
        """The number of bytes that its values take."""
        return 8 * len(self._conversions())

    def message(self, values: bytes) -> str:
        """Returns the message for the values that a kernel has recorded."""
        codes = "".join({"d": "q", "u": "Q"}.get(x[-1], "d") for x in self._conversions())
        format = _CONVERSION.sub(lambda match: re.sub("ll[du]", "d", match[0]), self.format)
        return format % struct.unpack_from(codes, values)

    def _conversions(self) -> list[str]:
        return [x for x in _CONVERSION.findall(self.format) if x != "%"]
