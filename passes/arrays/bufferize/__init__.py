"""Bufferization: gives each tensor a buffer, and updates that in place wherever no one can tell.

    u = compute i: x[i] * 2                    u = alloc;  for i: u[i] = x[i] * 2
    v = compute i: exp(u[i])          =>       for i: u[i] = exp(u[i])
    w = store(0, v, k)                         u[k] = 0

An op that updates a tensor takes over its buffer if the tensor dies there, and works on a copy
otherwise. A public function never writes a tensor argument, and returns each tensor in a buffer of
its own. Nothing is freed here, since the lowering frees every buffer after its last use.

| Module | Its job |
|---|---|
| `uses` | Liveness |
| `clearing` | Finds the empty tensors that need not be cleared |
| `ordering` | Delays updates until the old tensor is dead |
| `destinations` | Finds where a compute could put its elements, other than in a new buffer |
| `snapshots` | Finds when a tensor can share memory with one of the program's own memrefs |
| `plan` | Decides which tensors own their buffers, and so where to copy |
| `steps` | Runs the others in order |
| `rewriting`, `emitting`, `checks` | Replace the ops |
| `forwarding` | Lets loops and branches use directly a buffer that they pass on unchanged |
"""

from dataclasses import dataclass

from xdsl.dialects.builtin import ModuleOp
from xdsl.dialects.func import FuncOp
from xdsl.ir import Operation

from ....dialects.types import is_tensor
from ....dialects.upstream.shortcuts import walk
from ...utils.base_pass import Pass


@dataclass(frozen=True)
class Bufferize(Pass):
    """Replaces tensors by memrefs, and the ops on them by loops."""

    name = "bufferize"

    def run(self, module: ModuleOp) -> None:
        if any(map(_defines_tensors, walk(module))):
            from .steps import bufferize  # Most programs need none of it.

            bufferize(module)


def _defines_tensors(op: Operation) -> bool:
    if isinstance(op, FuncOp):
        return any(map(is_tensor, (*op.function_type.inputs, *op.function_type.outputs)))
    return any(is_tensor(result.type) for result in op.results)
