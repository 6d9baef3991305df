"""Tells the two sides of a program apart: the host's code, and the code of launches."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import cast

from xdsl.dialects.builtin import BoolAttr, DictionaryAttr, ModuleOp
from xdsl.dialects.func import CallOp, FuncOp
from xdsl.ir import Operation

from ...dialects.tir.launch import thread_tag
from ..utils.marks import ON_GPU
from .graphs import reachable
from .signatures import callee_of, callers_of, functions, is_public
from .structure import blocks_of


def outside_launches(op: Operation) -> Iterator[Operation]:
    """Yields the ops inside `op`, apart from the launches and what they hold."""
    for inner in [inner for block in blocks_of(op) for inner in block.ops]:
        if thread_tag(inner) is None:
            yield inner
            yield from outside_launches(inner)


def callees(ops: Iterable[Operation], defined: dict[str, FuncOp]) -> list[FuncOp]:
    """Returns the functions with a body that some of `ops` call, directly or through others."""
    found: dict[FuncOp, None] = {}
    pending = [op for op in ops if isinstance(op, CallOp)]
    while pending:
        function = defined[callee_of(pending.pop())]
        if function not in found and function.body.blocks:
            found[function] = None
            pending += [op for op in outside_launches(function) if isinstance(op, CallOp)]
    return list(found)


def launched_ops(module: ModuleOp) -> list[Operation]:
    """Returns the ops of every launch, without those of the functions that it calls."""
    on_host = {module, *outside_launches(module)}
    return [op for op in module.walk() if op not in on_host]


def device_only_functions(module: ModuleOp) -> list[FuncOp]:
    """Returns the functions that launches call, and that the host never runs."""
    defined = functions(module)
    on_device = dict.fromkeys(callees(launched_ops(module), defined))
    roots = [f for f in defined.values() if is_public(f) or f not in on_device]
    on_host = {*roots, *callees((op for f in roots for op in outside_launches(f)), defined)}
    return [function for function in on_device if function not in on_host]


def functions_linked_to_launches(module: ModuleOp) -> set[str]:
    """Returns the functions that may exchange a buffer with a launch, by any chain of calls."""
    defined = {name: f for name, f in functions(module).items() if f.body.blocks}
    neighbours: dict[str, set[str]] = defaultdict(set)
    for callee, callers in callers_of(module).items():
        if callee in defined:
            neighbours[callee] |= callers
            for caller in callers:
                neighbours[caller].add(callee)
    launching = (name for name, f in defined.items() if any(map(thread_tag, f.walk())))
    return reachable(launching, neighbours)


def device_only_ops(module: ModuleOp) -> set[Operation]:
    """Returns the ops that only the threads of launches run."""
    called = (op for function in device_only_functions(module) for op in function.walk())
    return {*launched_ops(module), *called}


def functions_on_gpu(module: ModuleOp) -> dict[str, bool]:
    """Returns what `place-buffers` has recorded as `ON_GPU`, or nothing if it has not run."""
    listed = cast(DictionaryAttr, module.attributes.get(ON_GPU, DictionaryAttr({})))
    return {name: arrays == BoolAttr.from_bool(True) for name, arrays in listed.data.items()}
