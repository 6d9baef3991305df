"""The compiling half of a back end, and the registry of back ends.

A back end serves the targets of one name. It gives the pipeline the passes that are particular to
it, and turns the kernels into plain data. So a module builds with no device at hand, and loads from
the disk cache with no passes. The running half is in `runtime/device/interface.py`.

A build that hits the cache imports this module and its target's back end. Both must be quick to
import, so a back end imports its passes only inside the methods that return them.
"""

import pkgutil
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from ..dialects.abi import ffi
from ..dialects.diagnostics import CompileError
from ..dialects.target import Target
from .device_program import DeviceProgram

HOST_FORMS = ("llvm", "asm", "obj")
"""The forms of the host's code, which every back end has."""


@dataclass(frozen=True)
class Options:
    """The options of `build` that a back end's passes may depend on."""

    fuse_fma: bool = True
    check_bounds: bool = True
    sanitize: bool = False


class Backend(ABC):
    """Compiles for one target string, such as `cuda -arch=sm_90`."""

    has_device: ClassVar[bool] = False
    """Whether kernel launches run on a device that has its own memory."""

    def __init__(self, target: str):
        self.target, self.name = target, Target.parse(target).name

    @property
    @abstractmethod
    def host(self) -> str:
        """The target of the CPU that runs everything but the device's kernels."""

    @abstractmethod
    def check(self, options: Options) -> None:
        """Raises `CompileError` if the target string or the options are wrong for this back end."""

    def cache_key(self) -> object:
        """Returns whatever else the code depends on, such as the version of a linked library."""
        return None

    def prepare_launches(self) -> Sequence[ModulePass]:
        """Returns the passes that must see each launch before it is copied for bounds checks."""
        return ()

    @abstractmethod
    def schedule(self, options: Options) -> Sequence[ModulePass]:
        """Returns the passes that fit loops and launches to the hardware. They leave no launch."""

    def lower(self, options: Options) -> Sequence[ModulePass]:
        """Returns the passes that lower the device's ops and kernels, ahead of the host's code."""
        return ()

    def emit(self, module: ModuleOp) -> DeviceProgram | None:
        """Returns the device's code for a module that has been through the pipeline."""
        return None

    def why_not_exportable(self) -> str | None:
        """Returns why no code for this target can be exported as a library, if that is so."""
        return None


@dataclass(frozen=True)
class Registration:
    """What is known of a back end without importing it. Classes are named as `module:Class`."""

    name: str
    backend: str
    """Its subclass of `Backend`."""
    device: str = ""
    """Its subclass of `runtime.device.interface.Device`, if it has a device."""
    forms: tuple[str, ...] = ()
    """The forms of its device's code, for `source()` and `tir-opt -t`."""
    dlpack_types: tuple[int, ...] = ()
    """The DLPack device types of the tensors that its kernels can use in place."""

    def device_class(self) -> Any:
        """Imports the running half."""
        return pkgutil.resolve_name(self.device)


BACKENDS: dict[str, Registration] = {}


def register_backend(registration: Registration) -> None:
    """Makes `build` and `tir-opt` accept the targets of a new name."""
    if registration.name in BACKENDS:
        raise ValueError(f"there is a back end named {registration.name!r} already")
    BACKENDS[registration.name] = registration


def find_backend(target: str) -> Backend:
    """Returns the back end for a target string, whose options it has not checked yet."""
    name = Target.parse(target).name
    if name not in BACKENDS:
        known = quoted_list(BACKENDS, "and")
        raise CompileError(f'only the targets {known} can be compiled, got "{name}"')
    return pkgutil.resolve_name(BACKENDS[name].backend)(target)


def device_forms() -> dict[str, str]:
    """Returns each form of device code, with the name of the target that has it."""
    return {form: row.name for row in BACKENDS.values() for form in row.forms}


def quoted_list(names: Iterable[str], conjunction: str) -> str:
    """Returns two or more names as a message lists them: `"a", "b" and "c"`."""
    *others, last = (f'"{name}"' for name in names)
    return f"{', '.join(others)} {conjunction} {last}"


_PACKAGE = __name__.rpartition(".lowering")[0]

register_backend(Registration("llvm", f"{_PACKAGE}.lowering.cpu.backend:CpuBackend"))
register_backend(
    Registration(
        "cuda",
        backend=f"{_PACKAGE}.lowering.cuda.backend:CudaBackend",
        device=f"{_PACKAGE}.runtime.cuda.device:CudaDevice",
        forms=("nvvm", "ptx"),
        dlpack_types=(ffi.CUDA, ffi.CUDA_MANAGED),
    )
)
