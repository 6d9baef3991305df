"""Which code runs on the GPU: the launches, and the functions that they call."""

from collections.abc import Iterable, Iterator

from xdsl.dialects.builtin import ModuleOp, StringAttr
from xdsl.dialects.func import CallOp, FuncOp
from xdsl.ir import Operation

from ...dialects.tir.launch import thread_tag
from ..analysis.signatures import callee_of, functions, is_public
from ..analysis.structure import blocks_of
from ..utils.launches import launches_in

DEVICE = StringAttr("tir.device")
"""The name of the module, inside the program's own, that holds the kernels."""


def device_module(module: ModuleOp) -> ModuleOp | None:
    inner = (op for op in module.ops if isinstance(op, ModuleOp))
    return next((op for op in inner if op.sym_name == DEVICE), None)


def outside_launches(op: Operation) -> Iterator[Operation]:
    """The ops inside `op`, apart from the launches and what they hold."""
    for inner in [inner for block in blocks_of(op) for inner in block.ops]:
        if thread_tag(inner) is None:
            yield inner
            yield from outside_launches(inner)


def callees(ops: Iterable[Operation], defined: dict[str, FuncOp]) -> list[FuncOp]:
    """The functions with a body that some of `ops` call, directly or through others."""
    found: dict[FuncOp, None] = {}
    pending = [op for op in ops if isinstance(op, CallOp)]
    while pending:
        function = defined[callee_of(pending.pop())]
        if function not in found and function.body.blocks:
            found[function] = None
            pending += [op for op in outside_launches(function) if isinstance(op, CallOp)]
    return list(found)


def launched_ops(module: ModuleOp) -> list[Operation]:
    return [op for launch in launches_in(module) for op in launch.root.walk()]


def device_only_functions(module: ModuleOp) -> list[FuncOp]:
    defined = functions(module)
    on_device = dict.fromkeys(callees(launched_ops(module), defined))
    roots = [f for f in defined.values() if is_public(f) or f not in on_device]
    on_host = {*roots, *callees((op for f in roots for op in outside_launches(f)), defined)}
    return [function for function in on_device if function not in on_host]


def device_only_ops(module: ModuleOp) -> set[Operation]:
    called = (op for function in device_only_functions(module) for op in function.walk())
    return {*launched_ops(module), *called}
