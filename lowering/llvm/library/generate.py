"""Compiles each C file of the runtime library to the LLVM IR beside it. `make support` runs this.

The IR is committed, so that users need no C compiler, and it must serve every 64-bit Linux. clang
has no neutral target, so this compiles for one real target and removes what names it. The C code
must then keep clear of whatever targets disagree on:

- It includes no system header, and declares what it needs of the C library, CPython and tvm-ffi.
- It passes no struct of more than two words by value, and defines no variadic function.
- It has no `long double`, no thread-local variable and no inline assembly.

A file that runs on a device instead names its triple in a line such as
`// Target: nvptx64-nvidia-cuda`, and may then use clang's built-in functions for that device. Its
atomics must be relaxed, and have the scope of the device.
"""

import re
import subprocess
from pathlib import Path

from . import CONSTANTS

CLANG = "clang-22"

_HERE = Path(__file__).parent
_ROOT = _HERE.parents[2]

_STAND_IN_TRIPLE = "x86_64-unknown-linux-gnu"
"""The target that clang compiles for when a file is meant for every CPU."""

_FLAGS = (
    "-std=c23",
    "-nostdlibinc",
    "-Wall",
    "-Wextra",
    "-Werror",
    "-Wno-unused-command-line-argument",  # A device has no use for some of these flags.
    "-O1",
    "-fPIC",
    "-fno-asynchronous-unwind-tables",
    "-fno-discard-value-names",
    "-fno-stack-protector",
    "-fno-strict-aliasing",
    "-ffp-contract=off",
    "-Xclang=-no-enable-noundef-analysis",
    "-S",
    "-emit-llvm",
)


def sources() -> list[Path]:
    """Returns the path of every C file of the runtime library."""
    return sorted([*_ROOT.glob("lowering/**/*.c"), *_ROOT.glob("runtime/**/*.c")])


def device_triple(source: Path) -> str | None:
    """Returns the triple that a C file names, or None if the file is meant for every CPU."""
    match = re.search(r"^// Target: (\S+)$", source.read_text(), re.MULTILINE)
    return match[1] if match else None


def _literal(number: int) -> str:
    """Writes a number for C, which has no literal for the least int64 and so needs a complement."""
    return str(number) if number >= 0 else f"(~{~number}L)"


def _neutral(line: str) -> str:
    """Removes from a line of clang's output whatever is particular to its target or version."""
    if line.startswith(("; ", "source_filename", "target ", "!llvm.")) or "clang version" in line:
        return ""
    if line.startswith("attributes "):
        return re.sub(r' "[^"]*"(="[^"]*")?', "", line).replace("{ }", "{ nounwind }")
    if line.startswith("@"):
        return line
    # Compiled code passes a bool as a bare i1, and promises nothing about the rest of the register.
    line = line.replace("zeroext i1", "i1").replace("i1 zeroext", "i1")
    return re.sub(r" +; preds = .*", "", line)


def _with_device_scope(text: str) -> str:
    """Restores the scope of relaxed atomics, since clang 22 drops `__MEMORY_SCOPE_DEVICE`."""
    up_to_ordering = r"( = (?:atomicrmw|cmpxchg) .*?) monotonic"
    return re.sub(up_to_ordering, r'\1 syncscope("device") monotonic', text)


def compile_to_ir(source: Path) -> str:
    """Runs clang on a C file, and returns the text that its `.ll` file should have."""
    constants = [f"-D{name}={_literal(value)}" for name, value in CONSTANTS.items()]
    device = device_triple(source)
    target = f"--target={device or _STAND_IN_TRIPLE}"
    command = [CLANG, target, *_FLAGS, *constants, f"-I{_HERE}", source.name, "-o", "-"]
    output = subprocess.check_output(command, cwd=source.parent, text=True)
    text = "".join(map(_neutral, output.splitlines(keepends=True)))
    if device:
        text = _with_device_scope(text)
    return f"; Generated from {source.name} by `make support`. Do not edit.\n{text}"


def main() -> None:
    for source in sources():
        text, output = compile_to_ir(source), source.with_suffix(".ll")
        # Rewriting a file that is current would change its time, and so invalidate the disk cache.
        if not output.exists() or output.read_text() != text:
            output.write_text(text)


if __name__ == "__main__":
    main()
