"""From a module of the llvm dialect to LLVM IR, assembly or an object, with errors at their ops."""

import re
from collections.abc import Sequence

from xdsl.dialects.builtin import ModuleOp, StringAttr
from xdsl.dialects.llvm import CallIntrinsicOp, GlobalOp
from xdsl.ir import Operation

from ...dialects.diagnostics import CompileError, Diagnostic, position_of, type_list
from ...dialects.types import element_type, is_value
from ...passes.utils.marks import TARGET, VETTED
from ...support.blobs import Spool
from ...support.progress import announce
from ...support.timing import timed
from . import native
from .cpu import Cpu, LLVMGaveUp, find_cpu
from .data import Data
from .debug_info import llvm_text
from .effort import is_fully_scheduled
from .program import LLVMCode
from .text import Line, private_bytes, to_llvm_lines

# Intrinsics that LLVM can compile for any CPU. A module with any other is compiled in a child.
_PORTABLE = re.compile(
    r"llvm\.(abs|[su](min|max)|ctpop|ctlz|cttz|bswap|bitreverse|fsh[lr]|[su](add|sub)\.sat"
    r"|fabs|copysign|sqrt|fma|floor|ceil|trunc|roundeven|minimum|maximum|fpto[su]i\.sat"
    r"|expect|lifetime\.(start|end)|memset|prefetch|stacksave|umul\.fix\.sat"
    r"|[su](add|sub|mul)\.with\.overflow|vector\.reduce\.(and|add|[su](min|max)))"
)


class LLVMRefusal(CompileError):
    """LLVM has refused some IR. That may be the fault of a user's intrinsic, or of a pass."""


def cpu_of(module: ModuleOp) -> Cpu:
    """Returns the CPU that a module was lowered for, or else this one."""
    target = module.attributes.get(TARGET)
    return find_cpu(target.data if isinstance(target, StringAttr) else "llvm")


def is_portable(op: CallIntrinsicOp) -> bool:
    """Returns whether LLVM is known to compile an intrinsic for any CPU, and so cannot abort."""
    types = [type for type in (*op.operand_types, *op.result_types) if is_value(type)]
    return (VETTED in op.attributes or bool(_PORTABLE.fullmatch(op.intrin.data))) and all(
        element_type(type).name != "bf16" for type in types
    )


def error_at(op: Operation, message: str) -> CompileError:
    """Returns an error at an op, which names the intrinsic if the op calls one."""
    subject = op.intrin.data if isinstance(op, CallIntrinsicOp) else op.name
    return LLVMRefusal(Diagnostic(position_of(op), f"{subject}: {message}"))


def _blame(suspects: Sequence[CallIntrinsicOp], printed: str) -> CallIntrinsicOp:
    """Returns the call whose intrinsic LLVM has printed, or else the first suspect."""
    named = [op for op in suspects if op.intrin.data in printed]
    return max(named, key=lambda op: len(op.intrin.data), default=suspects[0])


def _llvm_error(text: str) -> str | None:
    """Returns the error of LLVM's parser or verifier for some IR, if it has one."""
    try:
        with native.LOCK:
            native.parse(text).close()
    except RuntimeError as error:
        return str(error)
    return None


def _summary(complaint: str) -> str:
    match = re.search(r"error: (.*)", complaint)
    return match[1] if match else complaint.strip().splitlines()[0]


def locate_llvm_error(lines: Sequence[Line], module: ModuleOp, complaint: str) -> CompileError:
    """Returns LLVM's complaint about some IR as an error at the op that caused it.

    LLVM blames the first call of an intrinsic for another's mistake, so each call is tried alone.
    """
    calls = {
        re.sub(r"(?<= )(%v\d+|@[\w.]+)(?=[,)])", "poison", re.sub(r"^ *%v\d+ =", "", text)): op
        for text, op in reversed(lines)
        if isinstance(op, CallIntrinsicOp)
    }
    for call, op in reversed(calls.items()):
        if why := _llvm_error(f"define void @f() {{\n{call}\nret void\n}}"):
            given = f"({', '.join(map(str, op.operand_types))}) -> {type_list(op.result_types)}"
            return error_at(op, f"LLVM refuses this: {_summary(why)}; it is called as {given}")
    match = re.search(r":(\d+):\d+: error: ", complaint)
    culprit = lines[min(int(match[1]), len(lines)) - 1][1] if match else module
    return error_at(culprit, f"LLVM refuses this: {_summary(complaint)}")


def _large_globals(module: ModuleOp) -> dict[Operation, Data]:
    """Returns the globals whose bytes are to go around LLVM."""
    spool, found = Spool(), dict[Operation, Data]()
    for op in module.ops:
        if isinstance(op, GlobalOp) and (contents := private_bytes(op)) is not None:
            name, alignment = op.sym_name.data, op.alignment.value.data if op.alignment else 1
            found[op] = Data(name, spool.add(contents), alignment, op.constant is not None)
    return found


def compile_module(module: ModuleOp, form: str, standalone: bool = False) -> tuple[LLVMCode, bytes]:
    """Returns the module as LLVM IR, and the `form` that `LLVMCode.generate` makes of that."""
    announce("LLVM")
    with timed("Translation to LLVM IR"):
        data = _large_globals(module)
        lines = to_llvm_lines(module, skipped=data)
    risky = [op for _, op in lines if type(op) is CallIntrinsicOp and not is_portable(op)]
    cpu, is_foreign = cpu_of(module), TARGET not in module.attributes
    is_scheduled = not is_foreign and is_fully_scheduled(module)
    try:
        text = llvm_text(lines, module, data=data.values())
        code = LLVMCode(text, cpu, bool(risky), is_foreign, is_scheduled, tuple(data.values()))
        if form == "llvm" and is_foreign:
            with native.LOCK, native.parse(code.text_with(Data.definition)) as parsed:
                return code, str(parsed).encode()
        with timed("LLVM"):
            return code, code.generate(form, standalone)
    except RuntimeError as error:
        raise locate_llvm_error(lines, module, str(error)) from None
    except LLVMGaveUp as error:
        why = f"LLVM cannot compile it for {cpu.name}"
        if not risky:
            raise error_at(module, f"{why}: {_summary(str(error))}") from None
        raise error_at(_blame(risky, str(error)), f"{why}, with these types") from None
