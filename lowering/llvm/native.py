"""Everything that calls LLVM's optimiser and code generator.

LLVM ends the process when it meets a CPU or an intrinsic that it cannot handle. So this file also
runs as a script, to do the same work in a process that may die. It then imports only llvmlite.
"""

import pickle
import sys
import threading
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

import llvmlite.binding as llvm

LOCK = threading.RLock()
"""Every use of llvmlite's objects holds this lock. So does a fork, which must find LLVM idle."""

LLVMLITE_LOCK = llvm.ffi.lib._lock._lock
"""llvmlite holds this during each call, also for finalizers and for its other users, like Numba."""

if __name__ != "__main__":
    from ...support.forks import hold_during_forks

    hold_during_forks(LOCK)
    hold_during_forks(LLVMLITE_LOCK)


@cache
def initialize() -> None:
    """Makes all of LLVM's targets available."""
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()


def target_machine(triple: str, cpu: str, features: str) -> llvm.TargetMachine:
    """Returns a generator of optimised, position-independent code, which the caller must close."""
    initialize()
    return llvm.Target.from_triple(triple).create_target_machine(
        cpu=cpu, features=features, opt=3, reloc="pic", codemodel="default"
    )


_shared_machine = lru_cache(maxsize=4)(target_machine)
"""A machine sets up its CPU's tables at its first use, which takes as long as a small function."""


def parse(text: str, *more: str, bitcode: str | None = None) -> llvm.ModuleRef:
    """Parses, links and verifies modules, or raises `RuntimeError` with LLVM's message.

    `bitcode` is the path of one more module to link in.
    """
    context = llvm.create_context()  # The global context would never free the module's constants.
    module = llvm.parse_assembly(text, context)
    for other in more:
        module.link_in(llvm.parse_assembly(other, context))
    module.verify()
    if bitcode is not None:
        with open(bitcode, "rb") as file:
            module.link_in(llvm.parse_bitcode(file.read(), context))
    return module


def _optimize(module: llvm.ModuleRef, machine: llvm.TargetMachine, level: int) -> None:
    """Runs one pipeline on the whole module, since llvmlite leaks a kilobyte with each run."""
    options = llvm.create_pipeline_tuning_options(speed_level=level)
    options.slp_vectorization = True
    builder = llvm.create_pass_builder(machine, options)  # A run leaves stale call-backs in it.
    passes: Any = builder.getModulePassManager()
    passes.run(module, builder)
    llvm.newpassmanagers.NewPassManager._dispose(passes)  # llvmlite 0.50 never frees them.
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
    is_scheduled: bool = False,
) -> bytes:
    """Links and optimises LLVM IR, and returns it in the form `"llvm"`, `"asm"` or `"obj"`.

    Functions whose names start with `hidden` are not exported. `bitcode` is the path of a library
    to link in. Code that `is_scheduled` is optimised at level 1 at most.
    """
    with LOCK, parse(*texts, bitcode=bitcode) as module:
        machine = _shared_machine(triple, cpu, features)
        for function in module.functions:
            if function.name.startswith(hidden) and not function.is_declaration:
                function.linkage = "internal"
        module.triple, module.data_layout = machine.triple, str(machine.target_data)
        _optimize(module, machine, min(level, 1) if is_scheduled else level)
        if form == "obj":
            return machine.emit_object(module)
        return (str(module) if form == "llvm" else machine.emit_assembly(module)).encode()


def features_of(candidates: Sequence[str], triple: str, cpu: str, features: str) -> set[str]:
    """Returns those of the candidate features that a CPU has.

    llvmlite cannot be asked directly. But LLVM inlines a function that needs a feature only into
    one that has it, so this sees which probes are inlined. They are written as IR because each has
    attributes that depend on the question.
    """
    given = f"{features}," if features else ""
    probes = "".join(
        f'define internal i32 @"needs {name}"(ptr %p) "target-features"="{given}+{name}" {{\n'
        "  %x = load volatile i32, ptr %p\n  ret i32 %x\n}\n"
        f'define i32 @"tries {name}"(ptr %p) {{\n'
        f'  %x = call i32 @"needs {name}"(ptr %p)\n  ret i32 %x\n}}\n'
        for name in candidates
    )
    # Only the code generator objects to a CPU that it cannot handle, so it is run once as well.
    generate(["define void @f() { ret void }"], "obj", triple, cpu, features)
    optimised = generate([probes], "llvm", triple, cpu, features).decode()
    return {name for name in candidates if f'@"needs {name}"' not in optimised}


if __name__ == "__main__":
    # `cpu.in_child_process` sends the name of a function of this file, and its arguments.
    name, *arguments = pickle.load(sys.stdin.buffer)
    pickle.dump(globals()[name](*arguments), sys.stdout.buffer)
