"""Compiles each C file of the support code to the LLVM IR beside it. `make support` runs this.

The IR is committed, so that users need no C compiler, and it must serve every 64-bit Linux. clang
has no neutral target, so this compiles for one real target and removes what names it. The C code
must then keep clear of whatever targets disagree on:

- It includes no system header, and declares what it needs of the C library and of CPython.
- It passes no struct of more than two words by value, and defines no variadic function.
- It has no `long double` and no thread-local variable.
"""

import re
import subprocess
from pathlib import Path

from . import CONSTANTS, GENERATED

CLANG = "clang-22"

_HERE = Path(__file__).parent

_FLAGS = (
    "--target=x86_64-unknown-linux-gnu",
    "-std=c23",
    "-nostdlibinc",
    "-Wall",
    "-Wextra",
    "-Werror",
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
    return sorted([*_HERE.glob("*.c"), *(_HERE.parents[2] / "runtime").rglob("*.c")])


def _literal(number: int) -> str:
    """C has no literal for the least int64, so a negative number is written as a complement."""
    return str(number) if number >= 0 else f"(~{~number}L)"


def _neutral(line: str) -> str:
    """A line of clang's output without what is particular to its target or its version."""
    if line.startswith(("; ", "source_filename", "target ", "!llvm.")) or "clang version" in line:
        return ""
    if line.startswith("attributes "):
        return re.sub(r' "[^"]*"(="[^"]*")?', "", line).replace("{ }", "{ nounwind }")
    if line.startswith("@"):
        return line
    # Compiled code passes a bool as a bare i1, and promises nothing about the rest of the register.
    line = line.replace("zeroext i1", "i1").replace("i1 zeroext", "i1")
    return re.sub(r" +; preds = .*", "", line)


def compile_to_ir(source: Path) -> str:
    constants = [f"-D{name}={_literal(value)}" for name, value in CONSTANTS.items()]
    command = [CLANG, *_FLAGS, *constants, f"-I{_HERE}", source.name, "-o", "-"]
    output = subprocess.check_output(command, cwd=source.parent, text=True)
    text = "".join(map(_neutral, output.splitlines(keepends=True)))
    return f"{GENERATED} from {source.name} by `make support`. Do not edit.\n{text}"


if __name__ == "__main__":
    for path in sources():
        generated, target = compile_to_ir(path), path.with_suffix(".ll")
        if not target.exists() or target.read_text() != generated:  # A new time empties the cache.
            target.write_text(generated)
