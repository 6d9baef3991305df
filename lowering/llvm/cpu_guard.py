"""Makes an exported library raise an error on a CPU that lacks its features, rather than crash.

    __tvm_ffi_f(...): body   =>   __tvm_ffi_f(...):  if the CPU has the features: f.body(...)
                                  f.body(...): body

The new entry points and the check, library/features.c, are compiled for the architecture's oldest
CPU. LLVM inlines no function into one with fewer features, so nothing newer runs before the check.

Two things differ from one library to the next, and so are written here as LLVM IR rather than in C:
the table of the features that it needs, and the wrapper of each entry point, which has its name.
So are the bodies of `cpuid` and `xgetbv`, which C could express only as inline assembly.
"""

import re

from . import library, native
from .cpu import Cpu
from .cpu_features import USED_BY_INTRINSICS, USED_UNASKED, Report

_ENTRY_POINT = re.compile(r'^define i32 @("?)__tvm_ffi_([^"\n]*?)\1\(', re.MULTILINE)

_BASELINE = {
    "x86_64": '"target-cpu"="x86-64" "target-features"="+sse2"',
    "aarch64": '"target-cpu"="generic" "target-features"="+neon"',
}
"""The function attributes that make LLVM compile for each architecture's oldest CPU."""

_REPORTER = {"x86_64": "report_by_cpuid", "aarch64": "report_by_hwcap"}
"""The function of features.c that asks a CPU of each architecture about a feature."""

# These are machine code because llvmlite can parse assembly only for the host's architecture, and
# an export may be for another.
_CPUID = (
    "53"  # push rbx
    "89 f8  89 f1  48 89 d7"  # mov eax, edi;  mov ecx, esi;  mov rdi, rdx
    "0f a2"  # cpuid
    "89 07  89 5f 04  89 4f 08  89 57 0c"  # store eax, ebx, ecx and edx at rdi
    "5b  c3"  # pop rbx;  ret
)
_XGETBV = "31 c9  0f 01 d0  c3"  # xor ecx, ecx;  xgetbv;  ret


def guarded(text: str, cpu: Cpu, calls_intrinsics: bool) -> list[str]:
    """Returns LLVM modules that together do what `text` does, after checking the CPU's features.

    `calls_intrinsics` tells whether the code calls one of the architecture's own intrinsics, which
    may need more features.
    """
    entry_points = _ENTRY_POINT.findall(text)
    if not entry_points:
        return [text]
    features = _needed_features(cpu, calls_intrinsics)
    if not features:
        return [text]
    baseline = _BASELINE[cpu.architecture]
    renamed = _ENTRY_POINT.sub(rf"define i32 @\1{library.PREFIX}body.\2\1(", text)
    check = re.sub(r"(?m)^attributes #\d+ = \{", rf"\g<0> {baseline}", library.part("features"))
    reporter = f"@{library.PREFIX}{_REPORTER[cpu.architecture]}"
    guards = [
        f"declare i1 @{library.PREFIX}require_features(ptr, ptr)",
        f"declare i64 {reporter}(ptr)",
        *_table(features),
        *(_entry_point(name, reporter, baseline) for _, name in entry_points),
    ]
    if cpu.architecture == "x86_64":
        guards.append(_machine_code("void", "cpuid(i32, i32, ptr)", _CPUID, baseline))
        guards.append(_machine_code("i32", "xgetbv()", _XGETBV, baseline))
    return [renamed, check, "\n".join(guards)]


def _needed_features(cpu: Cpu, calls_intrinsics: bool) -> dict[str, Report]:
    """Returns the features that `cpu` has and that the code may therefore use."""
    reports = dict(USED_UNASKED[cpu.architecture])
    if calls_intrinsics:
        reports |= USED_BY_INTRINSICS[cpu.architecture]
    return {name: reports[name] for name in sorted(native.features_of([*reports], *cpu.for_llvm))}


def _table(features: dict[str, Report]) -> list[str]:
    """Returns the lines that define `@features`, an array of the C code's `Feature`."""
    lines = ["%Feature = type {ptr, i64, i64, i32, i32, i32, i32}"]
    rows: list[str] = []
    for number, (name, report) in enumerate(features.items()):
        lines.append(f'@name{number} = private constant [{len(name) + 1} x i8] c"{name}\\00"')
        rows.append(
            f"%Feature {{ptr @name{number}, i64 {report.mask}, i64 {report.least}, "
            f"i32 {report.leaf}, i32 {report.subleaf}, i32 {report.word}, i32 {report.state}}}"
        )
    rows.append("%Feature zeroinitializer")
    return [*lines, f"@features = private constant [{len(rows)} x %Feature] [{', '.join(rows)}]"]


def _entry_point(name: str, reporter: str, baseline: str) -> str:
    """Returns the IR of one checking entry point. `name` is spelled with LLVM's escapes."""
    body = f'@"{library.PREFIX}body.{name}"'
    parameters = "ptr %self, ptr %args, i32 %n, ptr %result"
    return f"""
declare i32 {body}({parameters})
define i32 @"__tvm_ffi_{name}"({parameters}) nounwind {baseline} {{
  %found = call i1 @{library.PREFIX}require_features(ptr @features, ptr {reporter})
  br i1 %found, label %run, label %refuse
run:
  %status = tail call i32 {body}({parameters})
  ret i32 %status
refuse:
  ret i32 -1
}}"""


def _machine_code(result: str, signature: str, code: str, baseline: str) -> str:
    """Returns the IR of a function whose whole body is `code`, which is in hexadecimal.

    The bytes are the function's prologue data. LLVM assumes nothing about a `naked` function.
    """
    data = bytes.fromhex(code)
    escaped = "".join(f"\\{byte:02X}" for byte in data)
    return f"""
define {result} @{library.PREFIX}{signature} naked noinline optnone {baseline}
    prologue [{len(data)} x i8] c"{escaped}" {{
  unreachable
}}"""
