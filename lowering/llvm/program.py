"""A program as LLVM IR text. From here on, nothing needs xDSL."""

from dataclasses import dataclass

from . import library, native
from .cpu import Cpu, LLVMGaveUp, in_child_process
from .cpu_guard import guarded

_UNOPTIMISED = 0


@dataclass(frozen=True)
class LLVMCode:
    text: str
    cpu: Cpu
    may_abort: bool
    """Whether it calls an intrinsic that LLVM may be unable to compile for the CPU."""

    def generate(self, form: str, standalone: bool = False) -> bytes:
        """Raises `RuntimeError` if LLVM refuses the text, and `LLVMGaveUp` if LLVM aborts.

        `standalone` code carries the support functions that it calls, and raises through tvm-ffi.
        Its entry points first check that the CPU has the features that it was compiled for.
        """
        parts = library.PARTS if standalone and library.PREFIX in self.text else ()
        cpu = self.cpu.for_export() if standalone and not self.may_abort else self.cpu
        texts = guarded(self.text, cpu, self.may_abort) if standalone else [self.text]
        job = ([*texts, *map(library.part, parts)], form, *cpu.for_llvm, library.PREFIX)
        # LLVM 22's optimiser aborts on some shuffles that give one lane, and makes them itself.
        has_single_lanes = "<1 x " in self.text
        if not (self.may_abort or has_single_lanes):
            return native.generate(*job)
        with native.LOCK:
            native.parse(self.text).close()
        try:
            return in_child_process(native.generate, *job)
        except LLVMGaveUp:
            if not has_single_lanes:
                raise
        return in_child_process(native.generate, *job, _UNOPTIMISED)
