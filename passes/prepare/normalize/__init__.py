"""Lowers MLIR's ordinary dialects to the few core ops that both engines run.

    memref.subview %m[%i] [4] [1]   =>   assert 0 <= i <= len(m) - 4;  memref.reinterpret_cast ...

The lowerings are in `table.py`'s table, and each module of them loads only for a program that needs
it. A type that the core lacks is converted to parts that it has, as `conversion.py` describes.
Afterwards every block can be reached and follows those that dominate it, and besides tir only the
ops of `runnable.CORE` and those that `raise-to-tir` takes are left. An op that has no lowering, or
a type that has no conversion, is left for `check-runnable` to report. Running the pass again
changes nothing.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from xdsl.dialects.builtin import ModuleOp
from xdsl.dialects.func import FuncOp
from xdsl.ir import Block, Operation, Region
from xdsl.rewriter import InsertPoint, Rewriter
from xdsl.utils.exceptions import VerifyException

from ....dialects.diagnostics import CompileError, Diagnostic, diagnose
from ....dialects.expr import Expr, inserting
from ....dialects.tir.launch import thread_tag
from ....dialects.upstream.dominance import reverse_postorder
from ....dialects.verifier import reword, verify
from ...analysis.views import is_checked_subview
from ...utils.base_pass import Pass
from .boundaries import convert_boundaries
from .conversion import parts_at_hand
from .synonyms import respell_memrefs
from .table import Lowering, lowerings_for
from .widths import widen_ints

_GENERIC_ATOMIC = "memref.generic_atomic_rmw"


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
        names, is_launch = {op.name for op in ops}, any(map(thread_tag, ops))
        changed = widen_ints(ops)
        changed |= _rewrite_module(module, ops, names, is_launch)
        driver = _Driver()
        driver.lower_inside(module)
        if driver.mistakes:
            raise CompileError(*driver.mistakes)
        if _GENERIC_ATOMIC in names:
            from .storage import expand_generic_atomic

            for op in [op for op in module.walk() if op.name == _GENERIC_ATOMIC]:
                expand_generic_atomic(op)
        if convert_boundaries(module) or changed or driver.changed:
            verify(module)  # xDSL lets through ops whose types disagree.
        if not self.keep_subviews or is_launch:
            expand_subviews(module)


def _rewrite_module(
    module: ModuleOp, ops: list[Operation], names: set[str], is_launch: bool
) -> bool:
    """Makes the changes that need the whole module, and returns whether there were any."""
    # On a GPU the numbers of memory spaces matter, and tir has its own way to say so.
    changed = not is_launch and respell_memrefs(ops)
    if not names.isdisjoint(("func.constant", "func.call_indirect")):
        from .indirect_calls import make_calls_direct

        make_calls_direct(module, ops)
        changed = True
    if any(isinstance(op, FuncOp) and not op.body.blocks for op in module.ops):
        from .runner import define_utilities

        changed |= define_utilities(list(module.walk()))
    return changed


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


class _Driver:
    """Lowers ops in the order in which they run, and then the ops that each lowering emits."""

    def __init__(self) -> None:
        self.changed = False
        self.mistakes: list[Diagnostic] = []
        self.finished: set[Operation] = set()
        """The ops that stay. A lowering may move them, and they are not looked at again."""

    def lower_inside(self, op: Operation) -> None:
        for region in op.regions:
            block = region.first_block
            while block is not None:  # A lowering may add blocks.
                self._lower_block(block)
                block = block.next_block

    def _lower_block(self, block: Block) -> None:
        op = block.first_op
        while op is not None:
            previous = op.prev_op
            if op in self.finished or not self._lower(op):
                self.finished.add(op)
                op = op.next_op
            else:
                self.changed = True
                op = previous.next_op if previous and previous.parent is block else block.first_op

    def _lower(self, op: Operation) -> bool:
        """Replaces an op, or else lowers those inside it. Returns whether it was replaced."""
        if not op.regions:
            return self._try(op, lowerings_for(op))
        if self._try(op, lowerings_for(op, outer_first=True)):
            return True
        self.lower_inside(op)
        return self._try(op, lowerings_for(op, outer_first=False))

    def _try(self, op: Operation, lowerings: Iterable[Lowering]) -> bool:
        for lowering in lowerings:
            try:
                if _replace(op, lowering):
                    return True
            except VerifyException as error:
                self.mistakes.append(diagnose(op, reword(error)))
                break
            except Exception as error:  # xDSL's verifiers let much through, and its passes assert.
                why = str(error).partition("\n")[0] or type(error).__name__
                message = f"this operation is malformed or cannot run ({why})"
                self.mistakes.append(diagnose(op, message))
                break
        return False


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
        for value in (new.value, *(parts_at_hand(new.value) or ())):
            value.name_hint = value.name_hint or old.name_hint
        old.replace_all_uses_with(new.value)
    if op.parent is not None:
        Rewriter.erase_op(op)
    return True
