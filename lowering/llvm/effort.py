"""Decides whether a module needs the whole of LLVM's optimiser.

LLVM's pipeline inlines and simplifies, and then vectorises, unrolls and simplifies again. Where our
own passes have settled every innermost loop, most of that finds nothing to do. Such a module
is optimised only at level 1, which takes less time.
"""

from collections.abc import Iterator, Sequence

from xdsl.dialects import llvm
from xdsl.dialects.builtin import ModuleOp, StringAttr
from xdsl.ir import Block, Operation

from ...dialects.types import is_vector
from ...dialects.upstream.shortcuts import walk
from ...passes.utils.marks import UNROLL, marked
from .library import PREFIX

_NEEDS_NO_PASS = (StringAttr("cold"), StringAttr("noinline"))
"""The attributes of a function whose calls gain nothing from the passes over a whole module."""


def is_fully_scheduled(module: ModuleOp) -> bool:
    """Returns whether a module has vector loops, and nothing for LLVM to vectorise or inline."""
    functions = {op.sym_name.data: op for op in module.ops if isinstance(op, llvm.FuncOp)}
    loops = [loop for function in functions.values() for loop in _innermost_loops(function)]
    if not (all(map(_is_kept_rolled, loops)) and any(map(_has_vectors, loops))):
        return False
    # An entry point makes one call, which is not worth inlining.
    inner = (x for x in functions.values() if x.linkage.linkage.data == "internal")
    return not any(_needs_module_passes(op, functions) for x in inner for op in walk(x))


def _innermost_loops(function: llvm.FuncOp) -> Iterator[Sequence[Block]]:
    """Yields the blocks of each innermost loop, which the conversion has written in a row."""
    blocks = list(function.body.blocks)
    positions, previous_end = {block: n for n, block in enumerate(blocks)}, -1
    for end, block in enumerate(blocks):
        for start in (positions[x] for x in (block.last_op.successors if block.last_op else ())):
            if previous_end < start <= end:
                yield blocks[start : end + 1]
                previous_end = end


def _is_kept_rolled(blocks: Sequence[Block]) -> bool:
    """Returns whether LLVM is told neither to unroll a loop nor to vectorise it."""
    back_edge = blocks[-1].last_op
    return back_edge is not None and marked(back_edge, UNROLL) == 1


def _has_vectors(blocks: Sequence[Block]) -> bool:
    return any(is_vector(x.type) for block in blocks for op in block.ops for x in op.operands)


def _needs_module_passes(op: Operation, functions: dict[str, llvm.FuncOp]) -> bool:
    """Returns whether `op` is a call that LLVM may inline, or learn from about C's library."""
    if type(op) is not llvm.CallOp or op.callee is None:
        return False
    name = op.callee.root_reference.data
    attributes = (functions[name].passthrough if name in functions else None) or ()
    return not name.startswith(PREFIX) and not any(x in _NEEDS_NO_PASS for x in attributes)
