"""Lowers MLIR's ordinary dialects to the few core ops that both engines run.

    memref.subview %m[%i] [4] [1]   =>   assert 0 <= i <= len(m) - 4;  memref.reinterpret_cast ...

Each module is named after a dialect, and loads only for a program that needs it. Afterwards every
block can be reached and follows those that dominate it, and besides tir only the ops of
`runnable.CORE` and those that `raise-to-tir` takes are left. An op that has no lowering, or a type
that cannot run, is left for `check-runnable` to report. Running the pass again changes nothing.
"""

from dataclasses import dataclass
from functools import cache
from importlib import import_module

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation, Region
from xdsl.rewriter import InsertPoint, Rewriter
from xdsl.utils.exceptions import VerifyException

from ....dialects.diagnostics import CompileError, Diagnostic, diagnose
from ....dialects.expr import Expr, inserting
from ....dialects.tir.launch import thread_tag
from ....dialects.upstream.dominance import reverse_postorder
from ....dialects.verifier import reword, verify
from ...analysis.views import is_checked_subview
from ...utils.base_pass import Pass
from ..runnable import wrong_type
from .table import LOWERINGS, Lowering

_DIALECTS = ("affine", "arith", "cf", "linalg", "math", "memref", "printf", "scf", "ub", "vector")


@cache
def _lowering(name: str) -> Lowering | None:
    """Returns the lowering for ops of this name, after loading the module of their dialect."""
    dialect = name.partition(".")[0]
    if dialect not in _DIALECTS:
        return None
    import_module(f".{dialect}", __name__)
    return LOWERINGS.get(name) or LOWERINGS.get(dialect)


@dataclass(frozen=True)
class Normalize(Pass):
    """Rewrites affine, linalg, and the rest of MLIR's ordinary dialects in a small core."""

    name = "normalize-to-core"

    keep_subviews: bool = False
    """Whether to leave subviews and casts, once checked, for `fold-views`. A module with a kernel
    launch never keeps them."""

    def run(self, module: ModuleOp) -> None:
        ops = list(module.walk())
        for region in [region for op in reversed(ops) for region in op.regions]:
            if region.first_block is not region.last_block:
                _order_blocks(region)
        # linalg goes first, since it becomes ops of the other dialects.
        changed = _lower([op for op in ops if op.dialect_name() == "linalg"])
        changed |= _lower(list(module.walk(region_first=True)))
        if changed:
            verify(module)  # xDSL lets through ops whose types disagree.
        if not self.keep_subviews or any(map(thread_tag, ops)):
            expand_subviews(module)


def expand_subviews(root: Operation) -> None:
    """Replaces each subview and cast that has been checked by a `memref.reinterpret_cast`."""
    for op in list(root.walk()):
        if is_checked_subview(op):
            from .memref import expand_view

            expand_view(op)


def _order_blocks(region: Region) -> None:
    """Drops the unreachable blocks of `region`, and sorts the rest in reverse postorder."""
    order = reverse_postorder(region)
    for block in set(region.blocks).difference(order):
        region.detach_block(block).drop_all_references()
    for block in order:
        region.add_block(region.detach_block(block))


def _lower(ops: list[Operation]) -> bool:
    """Lowers each of `ops` that has a lowering, and returns whether any changed."""
    changed, mistakes = False, list[Diagnostic]()
    for op in ops:
        if op.parent is None or (lowering := _lowering(op.name)) is None:
            continue
        if any(map(wrong_type, (*op.operand_types, *op.result_types))):
            continue
        try:
            changed |= _replace(op, lowering)
        except VerifyException as error:
            mistakes.append(diagnose(op, reword(error)))
        except Exception as error:  # xDSL's verifiers let much through, and its lowerings assert.
            why = str(error).partition("\n")[0] or type(error).__name__
            mistakes.append(diagnose(op, f"this operation is malformed or cannot run ({why})"))
    if mistakes:
        raise CompileError(*mistakes)
    return changed


def _replace(op: Operation, lowering: Lowering) -> bool:
    """Replaces `op` by what `lowering` emits, and returns False if the lowering declines."""
    with inserting(InsertPoint.before(op), op.location):
        outcome = lowering(op)
    if outcome is NotImplemented:
        return False
    if isinstance(outcome, Expr):
        outcome = [outcome]
    results = () if outcome is None else outcome
    for old, new in zip(op.results, results, strict=True):
        if old.type != new.type:
            raise VerifyException(f"the result must be {new.type}, got {old.type}")
        new.value.name_hint = new.value.name_hint or old.name_hint
        old.replace_all_uses_with(new.value)
    if op.parent is not None:
        Rewriter.erase_op(op)
    return True
