"""Runs exported kernels on CPUs that this machine lacks: aarch64 under QEMU, AVX-512 under Bochs.

Each is linked with driver.c, which makes a list of calls and prints the last array of each.
"""

import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from xdsl_tir.dialects.abi import ffi
from xdsl_tir.dialects.scalars import BY_DTYPE

HERE = Path(__file__).parent

CLANG = ["clang-22", "-std=c23", "-O1", "-fuse-ld=lld"]

_UNUSED = "-Wl,--unresolved-symbols=ignore-all"
"""Most of tvm-ffi and of the C library is needed only by code that these programs never reach."""

_BOCHS = """
display_library: term
megs: 256
cpu: model=tigerlake, reset_on_triple_fault=0
romimage: file=/usr/share/bochs/BIOS-bochs-latest, options=fastboot
vgaromimage: file=/usr/share/vgabios/vgabios.bin
floppya: 1_44=boot.img, status=inserted
boot: floppy
port_e9_hack: enabled=1
speaker: enabled=0
sound: driver=dummy
panic: action=fatal
log: bochs.log
"""


def require(*tools):
    """Skips the test unless some programs and files exist. In CI, it fails instead."""
    if missing := [x for x in tools if not (shutil.which(x) or Path(x).exists())]:
        assert not os.environ.get("TIR_REQUIRE_EMULATORS"), f"not installed: {missing}"
        pytest.skip(f"needs {', '.join(missing)}, which .ci/run installs")


def require_arm():
    require("qemu-aarch64", "clang-22", "ld.lld-22", "/usr/aarch64-linux-gnu/lib/libc.a")


def require_bochs():
    firmware = "/usr/share/bochs/BIOS-bochs-latest", "/usr/share/vgabios/vgabios.bin"
    terminal = "/usr/lib/x86_64-linux-gnu/bochs/plugins/libbx_term_gui.so"
    require("bochs", "clang-22", "ld.lld-22", *firmware, terminal)


def link_for_arm(folder, *sources):
    """Links a static program for aarch64, and returns its path."""
    options = "--target=aarch64-linux-gnu", "-static", _UNUSED, f"-I{folder}", "-lm", "-pthread"
    subprocess.run([*CLANG, *sources, *options, "-o", "program"], cwd=folder, check=True)
    return folder / "program"


def run_on_arm(program, cpu, **environment):
    """Returns what a program prints on one of QEMU's CPUs."""
    command = ["qemu-aarch64", "-cpu", cpu, program]
    return subprocess.check_output(command, env=os.environ | environment, text=True, timeout=300)


def _load_in_pieces(program):
    """Returns the options that load a program. Bochs 2.7 loads only 128 KiB of each of 4 files."""
    image, size, options = program.read_bytes(), 128 << 10, ""
    assert len(image) <= 4 * size
    for number, start in enumerate(range(0, len(image), size), 1):
        (piece := program.with_suffix(f".{number}")).write_bytes(image[start : start + size])
        options += f"optramimage{number}: file={piece.name}, address={0x200000 + start:#x}\n"
    return options


def run_on_bochs(folder, *sources):
    """Returns what a program prints on an emulated Tiger Lake that has no operating system."""
    bare = [*CLANG, "--target=x86_64-linux-gnu", "-ffreestanding", "-nostdlib", "-static", _UNUSED]
    bare += [f"-I{folder}", "-Wl,--oformat=binary,--build-id=none"]
    boot = HERE / "boot.s", "-Wl,-Ttext=0x7c00,--image-base=0", "-Qunused-arguments"
    subprocess.run([*bare, *boot, "-o", "boot.img"], cwd=folder, check=True)
    os.truncate(folder / "boot.img", 1440 << 10)
    program = HERE / "bare.c", *sources, f"-Wl,-T,{HERE / 'bare.ld'}"
    subprocess.run([*bare, *program, "-o", "program.bin"], cwd=folder, check=True)
    (folder / "bochsrc").write_text(_BOCHS + _load_in_pieces(folder / "program.bin"))
    (folder / "commands").write_text("continue\nquit\n")  # Debian's build starts in its debugger.
    return subprocess.run(
        ["bochs", "-q", "-f", "bochsrc", "-rc", "commands"],
        cwd=folder,
        env=os.environ | {"TERM": "vt100"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        timeout=300,
    ).stdout


def write_calls(folder, calls):
    """Writes calls.h for driver.c. Each call is a function's name and then its arrays."""
    lines, rows = [], []
    for number, (name, *arrays) in enumerate(calls):
        tensors = []
        for position, array in enumerate(arrays):
            array.tofile(folder / (data := f"data_{number}_{position}"))
            lines.append(f'alignas(64) static uint8_t {data}[] = {{\n#embed "{data}"\n}};')
            dtype, shape = ffi.data_type(BY_DTYPE[array.dtype.name]), str(list(array.shape))[1:-1]
            tensors.append(f"{{{data}, 1, 0, {array.ndim}, {dtype}, (int64_t[]){{{shape}}}}}")
        lines.append(f"Entry __tvm_ffi_{name};")
        given = f"{len(arrays)}, (Tensor[]){{{', '.join(tensors)}}}"
        rows.append(f"{{__tvm_ffi_{name}, {given}, {arrays[-1].nbytes}}},")
    table = ["static Call calls[] = {", *rows, "};"]
    (folder / "calls.h").write_text("\n".join([*lines, *table, ""]))
    return HERE / "driver.c"


def results_in(printed, calls):
    """Returns the last array of each call, or the text of its error."""
    lines = [line[2:] for line in printed.splitlines() if line[:2] in ("= ", "! ")]
    assert len(lines) == len(calls), printed[-2000:]
    return [
        line if "Error" in line else np.frombuffer(bytes.fromhex(line), x.dtype).reshape(x.shape)
        for line, (*_, x) in zip(lines, calls, strict=True)
    ]
