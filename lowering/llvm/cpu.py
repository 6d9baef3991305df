"""The CPU that a target string stands for."""

import ctypes
import pickle
import re
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

from ...dialects.diagnostics import CompileError
from ...dialects.target import Target
from . import native
from .cpu_features import USED_UNASKED

T = TypeVar("T")

_ARCHITECTURES = {"x86_64": "x86_64", "aarch64": "aarch64", "arm64": "aarch64"}
_OPTIONS = ("mcpu", "mattr", "mtriple")

# The runtime library calls Linux's C library, and an export is an ELF file with 64-bit pointers.
_LINUX = re.compile(r"\w+((-\w+)?-linux(-(gnu|musl|android\d*))?)?")

_CHOSEN_BY = {
    "x86_64": ["fma", "avx2", "avxvnni", "avx512f", "avx512bw", "avx512vnni"],
    "aarch64": ["dotprod"],
}
"""The features by which the passes choose instructions, for each architecture."""


class LLVMGaveUp(Exception):
    """LLVM has aborted in a child process. The message is what it printed."""


def in_child_process(function: Callable[..., T], *arguments: Any) -> T:
    """Calls a function of `native` where LLVM may abort. A warning counts as a failure too."""
    script = sys.modules[function.__module__].__file__
    request = pickle.dumps((function.__name__, *arguments))
    child = subprocess.run([sys.executable, "-P", str(script)], input=request, capture_output=True)
    printed = child.stderr.decode(errors="replace")
    if child.returncode or "is not a recognized" in printed:
        raise LLVMGaveUp(printed.strip() or f"it ended with status {child.returncode}")
    return pickle.loads(child.stdout)


@dataclass(frozen=True)
class Cpu:
    """A model of CPU, as LLVM names it."""

    triple: str
    name: str
    flags: str
    """The features to add to the model's or take from it, in LLVM's spelling."""
    features: frozenset[str]
    """The features that it has. On a foreign architecture, only those of `_CHOSEN_BY`."""

    @property
    def architecture(self) -> str:
        return _ARCHITECTURES[self.triple.partition("-")[0]]

    @property
    def has_fma(self) -> bool:
        return self.architecture == "aarch64" or "fma" in self.features

    @property
    def vector_bits(self) -> int:
        return 512 if "avx512f" in self.features else 256 if "avx2" in self.features else 128

    @property
    def vector_registers(self) -> int:
        return 32 if self.architecture == "aarch64" or "avx512f" in self.features else 16

    @property
    def narrowest_dot(self) -> str:
        """The type of the left factor in its narrowest dot product instruction."""
        if {"avx512vnni", "avxvnni"} & self.features:
            return "ui8"
        return "i8" if "dotprod" in self.features else "i16"

    @property
    def for_llvm(self) -> tuple[str, str, str]:
        """The triple, the CPU name and the features that LLVM takes."""
        flags = [self.flags] if self.flags else []
        if "avx512f" in self.features:  # Intel's tunings keep to 256 bits unless told otherwise.
            flags.append("-prefer-256-bit")
        return self.triple, self.name, ",".join(flags)

    def for_export(self) -> "Cpu":
        """Returns it without AMD's SSE4a, which would only keep a library off Intel's CPUs."""
        if "sse4a" not in self.features or {"fma4", "xop"} & self.features:  # These imply it.
            return self
        flags = ",".join(filter(None, [self.flags, "-sse4a"]))
        return Cpu(self.triple, self.name, flags, self.features - {"sse4a"})

    def why_host_cannot_run(self) -> str | None:
        """Returns why code for this CPU cannot run on the host, or None if it can."""
        host = host_cpu()
        if self.architecture != host.architecture:
            return f"it is for {self.architecture}, and this CPU is {host.architecture}"
        if "-android" in self.triple and "-android" not in host.triple:
            return "it is for Android"
        missing = sorted(USED_UNASKED[self.architecture].keys() & (self.features - host.features))
        return f"this CPU lacks {', '.join(missing)}" if missing else None


def _auxiliary_value(type: int) -> int:
    """Returns an entry of the auxiliary vector, in which Linux describes the CPU to a process."""
    word = ctypes.c_ulong
    return ctypes.CFUNCTYPE(word, word)(("getauxval", ctypes.CDLL(None)))(type)


@cache
def _host_features() -> dict[str, bool]:
    """Returns whether this CPU has each feature. On Arm, LLVM looks for only a few of them."""
    features = dict(native.llvm.get_host_cpu_features())
    if native.llvm.get_process_triple().startswith("aarch64") and sys.platform == "linux":
        for name, report in USED_UNASKED["aarch64"].items():
            features[name] = _auxiliary_value(report.leaf) & report.mask >= report.least
    return features


@cache
def host_cpu() -> Cpu:
    features = _host_features()
    flags = ",".join(("+" if has else "-") + name for name, has in sorted(features.items()))
    present = frozenset(name for name, has in features.items() if has)
    return Cpu(native.llvm.get_process_triple(), native.llvm.get_host_cpu_name(), flags, present)


@cache
def find_cpu(text: str) -> Cpu:
    """Returns a target's CPU. Plain `llvm` is this one, and a child process tries out any other."""
    target, host = Target.parse(text), host_cpu()
    if target.name != "llvm":
        raise CompileError(f'host code is compiled for the target "llvm", got "{target.name}"')
    for key, value in target.options.items():
        if key not in _OPTIONS or not re.fullmatch(r"[\w.,+-]+", value, re.ASCII):
            known = ", ".join(f"-{option}=..." for option in _OPTIONS)
            raise CompileError(f"the target llvm takes {known}; got -{key}={value}")
    triple, name = target.options.get("mtriple", host.triple), target.options.get("mcpu")
    if triple.partition("-")[0] not in _ARCHITECTURES:
        raise CompileError(f"code can be compiled for x86_64 and aarch64, not for {triple}")
    if triple != host.triple and not _LINUX.fullmatch(triple):
        example = f"-mtriple={_ARCHITECTURES[triple.partition('-')[0]]}-linux-gnu"
        raise CompileError(f"code can be compiled for 64-bit Linux ({example}), not for {triple}")
    flags = [flag for flag in target.options.get("mattr", "").split(",") if flag]
    flags = [flag if flag[0] in "+-" else f"+{flag}" for flag in flags]
    if name == "native" or (name is None and "mtriple" not in target.options):
        if triple == host.triple and not flags:
            return host
        name, flags = host.name, [host.flags, *flags]
    cpu = Cpu(triple, name or "generic", ",".join(flags), frozenset())
    if cpu.architecture == host.architecture:
        candidates = sorted(USED_UNASKED[cpu.architecture].keys() & _host_features())
    else:
        candidates = _CHOSEN_BY[cpu.architecture]
    try:
        features = in_child_process(native.features_of, candidates, *cpu.for_llvm)
    except LLVMGaveUp as error:
        why = str(error).splitlines()[0].partition(" (ignoring")[0]
        raise CompileError(f'LLVM cannot compile for "{text}": {why}') from None
    return Cpu(cpu.triple, cpu.name, cpu.flags, frozenset(features))
