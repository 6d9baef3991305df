"""A program as LLVM IR text. From here on, nothing needs xDSL."""

from collections.abc import Callable
from dataclasses import dataclass

from ...dialects.diagnostics import CompileError
from . import library, native
from .cpu import Cpu, LLVMGaveUp, in_child_process
from .cpu_guard import guarded
from .data import MAX_EXPORTED_BYTES, Data, fill_placeholders

_UNOPTIMISED = 0


@dataclass(frozen=True)
class LLVMCode:
    """A module of LLVM IR, and the CPU that it is to be compiled for."""

    text: str
    cpu: Cpu
    may_abort: bool
    """Whether it calls an intrinsic that LLVM may be unable to compile for the CPU."""
    is_foreign: bool = False
    """Whether it has not come from the pipeline, and so may hold anything that LLVM can parse."""
    is_scheduled: bool = False
    """Whether our passes have left LLVM no loop to vectorise or unroll, and no call to inline."""
    data: tuple[Data, ...] = ()
    """The large globals, which the text uses but does not declare."""

    def generate(self, form: str, standalone: bool = False) -> bytes:
        """Compiles the text to the form `"llvm"`, `"asm"` or `"obj"`.

        `standalone` code carries its own copy of the runtime library, and raises through tvm-ffi.
        Its entry points first check that the CPU has the features that it was compiled for.

        This raises `RuntimeError` if LLVM refuses the text, and `LLVMGaveUp` if LLVM aborts.
        """
        if form != "obj":
            return self._generate(self.text_with(Data.definition), form, standalone)
        if not standalone:
            return self._generate(self.text_with(Data.declaration), form, standalone)
        if (size := sum(len(x.contents) for x in self.data)) > MAX_EXPORTED_BYTES:
            limit = f"the limit of {MAX_EXPORTED_BYTES >> 20} MiB in an export"
            raise CompileError(f"the globals take {size >> 20} MiB, which is past {limit}")
        image = self._generate(self.text_with(Data.placeholder), form, standalone)
        return fill_placeholders(image, self.data)

    def text_with(self, spelling: Callable[[Data], str]) -> str:
        """Returns the text, with a line for each large global."""
        return "\n".join([self.text, *map(spelling, self.data)])

    def _generate(self, text: str, form: str, standalone: bool) -> bytes:
        cpu, texts = self.cpu, [text]
        if standalone:
            if not self.may_abort:  # An intrinsic may need a feature that an export would give up.
                cpu = cpu.for_export()
            texts = guarded(text, cpu, calls_intrinsics=self.may_abort)
            if library.PREFIX in self.text:
                texts += map(library.part, library.PARTS)
        job = (texts, form, *cpu.for_llvm, library.PREFIX)
        if not (self.may_abort or self.is_foreign or self._may_abort_once_optimised()):
            return native.generate(*job, is_scheduled=self.is_scheduled and not standalone)
        with native.LOCK:  # A mistake in the text is raised here, where it is not an abort.
            native.parse(text).close()
        try:
            return in_child_process(native.generate, *job)
        except LLVMGaveUp:
            if not self._may_abort_once_optimised():
                raise
        return in_child_process(native.generate, *job, _UNOPTIMISED)

    def _may_abort_once_optimised(self) -> bool:
        """Returns whether LLVM 22's optimiser can turn this text into a form on which LLVM aborts.

        Those are some shuffles that yield one lane and, on Arm, a bitcast of two bytes to an f16.
        """
        return "<1 x " in self.text or (self.cpu.architecture == "aarch64" and "half" in self.text)
