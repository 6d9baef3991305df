"""`build`: a program as native code in this process."""

import os
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cache, cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from xdsl.dialects.builtin import ModuleOp

from ..compiler.artifact import Artifact
from ..compiler.keys import has_users_rules
from ..compiler.lookup import artifact_of
from ..compiler.tracing import Tracing
from ..dialects.abi import ffi
from ..dialects.abi.signature import Signature
from ..dialects.diagnostics import CompileError
from ..dialects.source import Source
from ..dialects.target import Target
from ..lowering.backend import BACKENDS, device_forms, find_backend, quoted_list
from ..lowering.llvm.cpu import LLVMGaveUp
from ..support.files import replacing
from ..support.progress import announce, showing_progress
from .calling.entry import Entry
from .calling.jit import Library
from .calling.layouts import Order
from .calling.library import find_runtime_symbol
from .calling.symbols import Libraries, library_names, registered_externs, resolve_externs
from .calling.trampoline import Passed, Trampoline, fallback_of
from .calling.variants import Blueprint, Variants
from .calling.views import Lender
from .export import write_library
from .module import Function, Module, Program, opened

if TYPE_CHECKING:
    from ..compiler.explanation import Explanation
    from .device.entry import Loader


def build(
    source: Program,
    target: str = "llvm",
    fuse_fma: bool = True,
    check_bounds: bool = True,
    sanitize: bool = False,
    *,
    libraries: Libraries = (),
    debug: bool = False,
    **tracing: Any,
) -> "CompiledModule":
    """Compiles MLIR text, a `pathlib.Path` to some, or a module of xDSL's or of MLIR's bindings.

    `target` is `"llvm"` for this CPU, or names another, as in `"llvm -mcpu=x86-64-v3"`.
    With `"cuda -arch=sm_90"`, kernel launches run on an NVIDIA GPU. With
    `fuse_fma`, a float a · b + c rounds once if the CPU can do that. With `check_bounds`, an access
    outside a buffer raises `IndexError`. With `sanitize`, bounds are checked too, and a kernel
    launch raises `RuntimeError` on a race and on the other mistakes that `docs/gpu.md` lists. C
    functions are looked for in the shared `libraries`, and then in this process. A mistake in the
    program raises `CompileError`. The code is kept in the disk cache, unless the variable
    `TIR_CACHE_DIR` is empty.

    With `debug`, the code has line tables for gdb and names for perf. The other keywords, such as
    `print_ir_after="vectorize-loops"` and `timing=True`, are in `docs/debugging.md`.
    """
    switches = {
        "fuse_fma": fuse_fma,
        "check_bounds": check_bounds,
        "sanitize": sanitize,
        "debug": debug,
    }
    options = {"target": target} | {name: bool(on) for name, on in switches.items()}
    builder = _Builder(options, first_options(options), Tracing.from_keywords(tracing))
    progress = nullcontext() if builder.tracing else showing_progress("compiling")
    with progress, opened(source) as program:
        artifact = builder.first(program)
        announce("loading")
        return CompiledModule(artifact, Blueprint(program), builder, library_names(libraries))


def first_options(keywords: dict[str, Any]) -> dict[str, Any]:
    """Returns the pipeline's options for a first build with some keywords of `build`.

    That leaves out the fallbacks: the code for overlapping arguments, and the checked versions of
    loops. A build for a named CPU keeps them, since it is often for export. So does one under
    users' rules, which may give other code the next time.
    """
    skipped = ("libraries", *Tracing.names())
    options = {name: value for name, value in keywords.items() if name not in skipped}
    may_defer = options.get("target", "llvm") == "llvm" and not has_users_rules()
    return options | {"defer_fallbacks": may_defer}


@dataclass(frozen=True)
class _Builder:
    """Compiles a module's program, and later its variants, with the options of its `build`."""

    options: dict[str, Any]
    first_options: dict[str, Any]
    tracing: Tracing

    def first(self, program: Source | ModuleOp) -> Artifact:
        return artifact_of(program, self.first_options, self.tracing)

    def complete(self, program: Source | ModuleOp, blueprint: Blueprint) -> Artifact:
        """Builds a program again, with the code that the first build has deferred."""
        with blueprint.rules():
            return artifact_of(program, self.options, self.tracing)


def _link(externs: dict[str, int], artifact: Artifact) -> Library:
    symbols = [ffi.SYMBOL_PREFIX + name for name in artifact.signatures]

    def find(name: str) -> int | None:
        return externs.get(name) or find_runtime_symbol(name)

    return Library(artifact.image, symbols, find, artifact.code.data)


class CompiledModule(Module):
    """The module that `build` returns. Index it by a function's name."""

    _engine = "build"

    def __init__(
        self,
        artifact: Artifact,
        blueprint: Blueprint,
        builder: _Builder,
        libraries: tuple[str, ...],
    ):
        options = builder.options
        super().__init__(artifact.signatures, artifact.ir, options | {"libraries": libraries})
        self.uncallable = artifact.uncallable
        self._artifact, self._blueprint, self._builder = artifact, blueprint, builder
        self._target = Target.parse(options["target"]).name
        self._why_not_here = artifact.code.cpu.why_host_cannot_run()
        self._externs = {} if self._why_not_here else resolve_externs(artifact.externs, libraries)
        self._in_process_only = sorted(self._externs.keys() & registered_externs.keys())
        can_run = self.signatures and not self._why_not_here
        self._entries = self._load(artifact, blueprint.program) if can_run else {}

    def _load(self, artifact: Artifact, program: Source | ModuleOp) -> dict[str, Entry]:
        """Links the artifact of a program, and returns the entry point of each function."""
        link = partial(_link, self._externs)
        complete = partial(self._builder.complete, program, self._blueprint)
        first, later = link(artifact), cache(lambda: link(complete()))
        return {name: Entry(x, first, later) for name, x in artifact.signatures.items()}

    @cached_property
    def _loader(self) -> "Loader":
        from .device.entry import Loader

        assert self._artifact.device is not None
        return Loader(BACKENDS[self._target], self._artifact.device)

    def _function(self, signature: Signature) -> Callable[..., Any]:
        if self._why_not_here:
            raise RuntimeError(f"{signature.name} cannot run here: {self._why_not_here}")
        entry = self._entries[signature.name]
        if (arrays_on_gpu := self._artifact.on_gpu.get(signature.name)) is not None:
            from .device.entry import DeviceEntry

            return Function(self, signature.name, DeviceEntry(entry, self._loader, arrays_on_gpu))
        native = self._native_function(entry)
        if not self._artifact.calls_back:
            return native

        def lending(*arguments: Any) -> Any:
            with Lender(arguments):
                return native(*arguments)

        return Function(self, signature.name, lending)

    def _native_function(self, entry: Entry) -> Callable[..., Any]:
        """Returns a built-in function, which compiles a variant for each new layout of arrays."""
        name, positions = entry.signature.name, range(len(entry.signature.parameters))

        def build_variant(module: ModuleOp, orders: dict[int, Order]) -> Entry:
            variant = self._load(self._builder.first(module), module)[name]
            trampoline.add(variant, [Passed(order=orders.get(i)) for i in positions])
            return variant

        def repeats() -> bool:
            return self._builder.first(self._blueprint.program).code == self._artifact.code

        general = Function(self, name, Variants(entry, self._blueprint, build_variant, repeats))
        trampoline = Trampoline.falling_back_on(general)
        trampoline.add(entry, [Passed() for _ in positions])
        return trampoline.function()

    def source(self, form: str = "llvm") -> str:
        """Returns the code as `"mlir"` in the llvm dialect, optimised `"llvm"` IR, or as `"asm"`.

        The last two give the host's code. A target that has a device has further forms for its
        kernels, such as `"nvvm"` and `"ptx"` for `cuda`.
        """
        owners = device_forms()
        if form not in (forms := ["mlir", "llvm", "asm", *owners]):
            raise ValueError(f"the form must be {quoted_list(forms, 'or')}, got {form!r}")
        if form == "mlir":
            from ..compiler.driver import lowered_text

            kept = self._artifact.lowered
            return (
                str(kept.abridged) if kept else lowered_text(self._ir, self._builder.first_options)
            )
        if form in owners:
            if self._artifact.device is None or owners[form] != self._target:
                raise ValueError(f'only a module built for the target "{owners[form]}" has {form}')
            return self._artifact.device.source(form)
        return self._artifact.code.generate(form).decode()

    def explain(self) -> "Explanation":
        """Says what the compiler has done to each loop, or why not. This runs the passes again."""
        from ..compiler.explaining import explain

        with self._blueprint.rules():
            return explain(self._blueprint.program, self._builder.first_options)

    def export(self, path: str | os.PathLike[str]) -> None:
        """Writes a `.o` file, or links a `.so` with `cc`. It needs tvm-ffi, and nothing of ours."""
        file = Path(path)
        if file.suffix not in (".o", ".so"):
            raise ValueError(f"the name of an export must end in .so or .o, got {file.name!r}")
        if not file.parent.is_dir():
            raise FileNotFoundError(f"cannot export to {file}: there is no folder {file.parent}")
        if file.suffix == ".so" and self._in_process_only:
            names = ", ".join(self._in_process_only)
            raise CompileError(f"cannot export calls to {names}, which only this process has")
        if why := find_backend(self._options["target"]).why_not_exportable():
            raise CompileError(why)
        artifact = self._artifact
        if artifact.has_deferred_code:
            artifact = self._builder.complete(self._blueprint.program, self._blueprint)
        try:
            image = artifact.code.generate("obj", standalone=True)
        except (RuntimeError, LLVMGaveUp) as error:
            raise CompileError(f"cannot export to {file}: LLVM refuses this: {error}") from None
        if file.suffix == ".so":
            write_library(file, image, self._options["libraries"])
        else:
            with replacing(file) as new:
                new.write_bytes(image)


def native_entry_of(function: Callable[..., Any]) -> Entry | None:
    """Returns the entry point of a function of `build`, unless Python must wrap its calls."""
    general = fallback_of(function)
    if isinstance(general, Function) and isinstance(general.run, Variants):
        return general.run.plain if isinstance(general.run.plain, Entry) else None
    return None
