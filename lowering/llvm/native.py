"""Everything that calls LLVM's optimiser and code generator.

LLVM ends the process when it meets a CPU or an intrinsic that it cannot handle. So this file also
runs as a script, to do the same work in a process that may die. It then imports only llvmlite.
"""

import pickle
import sys
import threading
from collections.abc import Sequence
from functools import cache

import llvmlite.binding as llvm

LOCK = threading.RLock()
"""Held around every use of llvmlite's objects, and so that a fork never catches LLVM at work."""

if __name__ != "__main__":
    from ...support.forks import hold_during_forks

    hold_during_forks(LOCK)
    # llvmlite's own lock is also taken by finalizers, and by its other users, such as Numba.
    hold_during_forks(llvm.ffi.lib._lock._lock)


@cache
def initialize() -> None:
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()


def target_machine(triple: str, cpu: str, features: str) -> llvm.TargetMachine:
    initialize()
    return llvm.Target.from_triple(triple).create_target_machine(
        cpu=cpu, features=features, opt=3, reloc="pic", codemodel="default"
    )


def parse(text: str, *more: str, bitcode: str | None = None) -> llvm.ModuleRef:
    """Raises `RuntimeError` with LLVM's message. A context of its own frees the constants."""
    context = llvm.create_context()
    module = llvm.parse_assembly(text, context)
    for other in more:
        module.link_in(llvm.parse_assembly(other, context))
    module.verify()
    if bitcode is not None:
        with open(bitcode, "rb") as file:
            module.link_in(llvm.parse_bitcode(file.read(), context))
    return module


def _optimize(module: llvm.ModuleRef, machine: llvm.TargetMachine, level: int) -> None:
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    options = llvm.create_pipeline_tuning_options(speed_level=level)
    options.slp_vectorization = True
    builder = llvm.create_pass_builder(machine, options)
    passes = builder.getModulePassManager()
    passes.run(module, builder)
    # llvmlite 0.50 never frees a pass manager, which leaks 60 KB.
    llvm.ffi.lib.LLVMPY_DisposeNewModulePassManger(passes)
    passes.detach()


def generate(
    texts: Sequence[str],
    form: str,
    triple: str,
    cpu: str,
    features: str,
    hidden: str | tuple[str, ...] = (),
    level: int = 3,
    bitcode: str | None = None,
) -> bytes:
    """Links and optimises LLVM IR, and gives it as `"llvm"`, `"asm"` or `"obj"`.

    Functions whose names start with `hidden` are not exported. `bitcode` is a library's path.
    """
    with (
        LOCK,
        target_machine(triple, cpu, features) as machine,
        parse(*texts, bitcode=bitcode) as module,
    ):
        for function in module.functions:
            if function.name.startswith(hidden) and not function.is_declaration:
                function.linkage = "internal"
        _optimize(module, machine, level)
        if form == "obj":
            return machine.emit_object(module)
        return (str(module) if form == "llvm" else machine.emit_assembly(module)).encode()


def features_of(candidates: Sequence[str], triple: str, cpu: str, features: str) -> set[str]:
    """Those that the CPU has. LLVM inlines a function that needs a feature only where it exists."""
    given = f"{features}," if features else ""
    text = "".join(
        f'define internal i32 @"needs {name}"(ptr %p) "target-features"="{given}+{name}" {{\n'
        "  %x = load volatile i32, ptr %p\n  ret i32 %x\n}\n"
        f'define i32 @"tries {name}"(ptr %p) {{\n'
        f'  %x = call i32 @"needs {name}"(ptr %p)\n  ret i32 %x\n}}\n'
        for name in candidates
    )
    generate(["define void @f() { ret void }"], "obj", triple, cpu, features)
    left = generate([text], "llvm", triple, cpu, features).decode()
    return {name for name in candidates if f'@"needs {name}"' not in left}


if __name__ == "__main__":
    name, *arguments = pickle.load(sys.stdin.buffer)
    pickle.dump(globals()[name](*arguments), sys.stdout.buffer)
