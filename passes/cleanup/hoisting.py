"""Loop-invariant code motion, common subexpression elimination and if-conversion.

    for i: for j: y[i, j] = x[i + 1, j] * x[i + 1, j]   =>   for i: k = i + 1
                                                               for j: t = x[k, j]; y[i, j] = t * t

Each value is computed once, and outside the loops that it does not depend on. The loop passes rely
on that: to them a value is invariant if it is defined outside the loop. Loads are merged but never
moved, so no access happens that did not before.

One walk does all this, folds constants, and replaces a branch on a constant by its chosen arm. A
second walk erases what is unused.
"""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import NamedTuple

from xdsl.dialects.builtin import ModuleOp, i1
from xdsl.ir import Block, BlockArgument, Operation, Region, SSAValue
from xdsl.rewriter import InsertPoint, Rewriter
from xdsl.traits import AlwaysSpeculatable

from ...dialects import tir
from ...dialects.builder import exprs
from ...dialects.expr import Expr, select
from ...dialects.tir.base import ValueOp
from ...dialects.tir.constant import constant_int
from ...dialects.tir.control import yielded
from ...dialects.tir.folding import never_runs, simplify_value
from ...dialects.tir.launch import thread_tag
from ...dialects.traits import changes_state
from ...dialects.types import index, is_scalar, is_value, scalar_of
from ...dialects.upstream.shortcuts import walk
from ..analysis.accesses import Access, access_of
from ..analysis.aliasing import Overlap, overlap
from ..analysis.kinds import is_allocation, is_lane_extract, is_load
from ..analysis.linear import decode, wrap_signed
from ..analysis.signatures import functions
from ..analysis.structure import (
    BRANCHES,
    LOOPS,
    NESTS,
    always_ends,
    blocks_of,
    is_arithmetic,
    terminator_of,
)
from ..utils.base_pass import Pass
from ..utils.building import after, replace

_MAX_KNOWN_ELEMENTS = 64
"""The most elements of memory whose values are remembered. The limit keeps the cost linear."""

_ON_TENSORS = (
    tir.TensorConstantOp,
    tir.TensorEmptyOp,
    tir.TensorLoadOp,
    tir.TensorPasteOp,
    tir.TensorReshapeOp,
    tir.TensorStoreOp,
    tir.ToTensorOp,
)
"""The ops on tensors that have no regions, and are erased if unused."""

_KnownElements = dict[tuple[object, ...], Access]
"""Maps an element of memory to the earlier load or store that shows its value."""


@dataclass(frozen=True)
class HoistInvariants(Pass):
    """Moves loop-invariant ops out of loops, and merges equal values and loads."""

    name = "hoist-invariants"

    def run(self, module: ModuleOp) -> None:
        for function in functions(module).values():
            simplify_function(function)


def simplify_function(function: Operation) -> None:
    """Runs `hoist-invariants` on one function, as other passes do before and after their work."""
    for block in function.regions[0].blocks:
        _Hoister().visit(block, {})
        _erase_unused(block)


class _Affine(NamedTuple):
    """The index scale · base + offset, modulo 2^64. Two indices with the same form are equal."""

    scale: int
    base: SSAValue
    offset: int


@dataclass
class _Scope:
    """A block that the walk is inside."""

    block: Block
    current: Operation
    """The op of the block that is being visited. Hoisted ops go just before it."""
    values: list[Hashable] = field(default_factory=list)
    """The keys of the values that the block defines, which are forgotten at its end."""


class _Hoister:
    """Numbers the values of a function in one walk, and moves each op as far out as it may go."""

    def __init__(self) -> None:
        self._scopes: list[_Scope] = []
        self._depths: dict[object, int] = {}
        self._values: dict[Hashable, SSAValue] = {}
        self._affine: dict[SSAValue, _Affine] = {}

    def visit(self, block: Block, memory: _KnownElements) -> None:
        """Simplifies a block, where `memory` holds the elements that are known at its start."""
        self._depths[block] = len(self._scopes)
        scope = _Scope(block, terminator_of(block))
        self._scopes.append(scope)
        following = block.first_op
        while (op := following) is not None:
            scope.current, following = op, op.next_op
            if is_arithmetic(op):
                self._fold_merge_or_hoist(op)
            elif (access := access_of(op)) is not None:
                _merge_access(access, memory)
            elif isinstance(op, tir.TensorLoadOp):
                self._merge_tensor_load(op)
            # `SimplifyTirOp` also folds constant branches, empty loops and true assertions, but it
            # needs a pattern rewriter and takes only tir's ops. This walk takes `scf.if` too, and
            # must know from which op to go on.
            elif isinstance(op, BRANCHES) and _can_inline_known_arm(op):
                following = _inline_known_arm(op)
            elif isinstance(op, tir.ForOp) and never_runs(op):
                Rewriter.erase_op(op)
            elif isinstance(op, NESTS + BRANCHES):
                if (replacement := self._visit_regions(op, memory)) is not None:
                    following = replacement
            elif isinstance(op, tir.AssertOp) and constant_int(op.cond):
                Rewriter.erase_op(op)
            else:
                _forget_overwritten(op, memory)
        for key in self._scopes.pop().values:
            del self._values[key]

    def _visit_regions(self, op: Operation, memory: _KnownElements) -> Operation | None:
        """Visits the regions of `op`, and returns the first of any ops that then replace it."""
        if isinstance(op, LOOPS):
            _forget_overwritten(op, memory)
        for block in blocks_of(op):
            self.visit(block, dict(memory))
        if isinstance(op, NESTS):
            return None
        _forget_overwritten(op, memory)
        return _if_convert(op)

    def _fold_merge_or_hoist(self, op: Operation) -> None:
        """Replaces a pure op by a simpler or an earlier value, or else moves it out of loops."""
        (result,) = op.results
        if isinstance(op, ValueOp) and (outcome := simplify_value(op)) is not None:
            if isinstance(outcome, SSAValue):
                replace(op, [Expr(outcome)])
            else:
                constant = tir.ConstantOp.of(outcome, result.type)
                constant.location = op.location
                Rewriter.replace_op(op, constant)
                self._fold_merge_or_hoist(constant)
            return
        key: Hashable = type(op), result.type, *op.operands, *op.properties.values(), *op.attributes
        known = None
        if (affine := self._as_affine(op)) is not None:
            key = self._affine[result] = affine
            if (affine.scale, affine.offset) == (1, 0):
                known = affine.base
        if known is None:
            known = self._values.get(key)
        if known is not None:
            replace(op, [Expr(known)])
            return
        scope = self._scopes[self._hoisting_depth(op)]
        if scope is not self._scopes[-1]:
            op.detach()
            Rewriter.insert_op(op, InsertPoint.before(scope.current))
        self._values[key] = result
        scope.values.append(key)

    def _merge_tensor_load(self, op: tir.TensorLoadOp) -> None:
        """Replaces a load by an earlier one of the same element, which nothing can overwrite."""
        key = type(op), op.result.type, *op.operands
        if (known := self._values.get(key)) is not None:
            replace(op, [Expr(known)])
        else:
            self._values[key] = op.result
            self._scopes[-1].values.append(key)

    def _as_affine(self, op: Operation) -> _Affine | None:
        """Returns an index in terms of an earlier one, so that (i + 2) − 1 is found to be i + 1."""
        if (formula := decode(op)) is None or (parts := formula.as_affine()) is None:
            return None
        if any(type != index for type in (*op.operand_types, *op.result_types)):
            return None
        scale, operand, offset = parts
        inner = self._affine.get(operand, _Affine(1, operand, 0))
        scale, offset = scale * inner.scale, scale * inner.offset + offset
        return _Affine(wrap_signed(scale, 64), inner.base, wrap_signed(offset, 64))

    def _hoisting_depth(self, op: Operation) -> int:
        """Returns the depth of the scope to which `op` should move.

        Constants and scalar ints go as far out as they can, so that both arms of a branch share
        their indices. Other ops move only to leave a loop.
        """
        homes = [x.owner if type(x) is BlockArgument else x.owner.parent for x in op.operands]
        if not homes:
            return 0
        outermost, (result,) = max([self._depths.get(home, 0) for home in homes]), op.results
        if is_scalar(result.type) and not scalar_of(result.type).is_float:
            return outermost
        depth = best = len(self._scopes) - 1
        while depth > outermost:
            depth -= 1
            if thread_tag(self._scopes[depth].current):
                break  # A GPU's math may round otherwise than the host's.
            if isinstance(self._scopes[depth].current, NESTS):
                best = depth
            elif not op.has_trait(AlwaysSpeculatable):
                break
        return best


def _merge_access(access: Access, memory: _KnownElements) -> None:
    """Replaces a load of a known element by its value, or records what the access shows."""
    key = access.buffer, access.value.type, access.mask, *access.indices
    if access.writes:
        _forget_overwritten(access.op, memory)
    elif key in memory:
        replace(access.op, [Expr(memory[key].value)])
        return
    if not (access.writes and access.mask is not None):
        memory[key] = access
    if len(memory) > _MAX_KNOWN_ELEMENTS:
        del memory[next(iter(memory))]  # The oldest entry goes.


def _forget_overwritten(op: Operation, memory: _KnownElements) -> None:
    """Removes from `memory` the elements that `op` may overwrite."""
    for inner in walk(op):
        if not memory:
            return
        if changes_state(inner):
            write = access_of(inner)
            for key, known in list(memory.items()):
                if write is None or overlap(write.buffer, known.buffer) is not Overlap.NONE:
                    del memory[key]


def _known_arm(branch: Operation) -> Region:
    """Returns the arm that a branch on a constant takes."""
    then, otherwise = branch.regions
    return then if constant_int(branch.operands[0]) else otherwise


def _can_inline_known_arm(op: Operation) -> bool:
    """Returns whether a branch has a constant condition, and takes an arm that does not allocate.

    An arm that allocates stays where it is, since its buffers are freed where it ends.
    """
    if constant_int(op.operands[0]) is None:
        return False
    return not any(is_allocation(inner) for block in _known_arm(op).blocks for inner in block.ops)


def _inline_known_arm(op: Operation) -> Operation | None:
    """Replaces a branch by the arm that it takes, and returns the next op to visit."""
    arm, following = _known_arm(op), op.next_op
    if not arm.blocks:
        replace(op)
        return following
    *ops, end = arm.ops
    results = exprs(end.operands)
    for inner in ops:
        inner.detach()
    Rewriter.insert_op(ops, InsertPoint.before(op))
    replace(op, results)
    return ops[0] if ops else following


def _if_convert(op: Operation) -> Operation | None:
    """If-conversion: replaces the scalar results of a branch that computes nothing by `select`s.

    The branch stays if it holds assertions. Returns the first new op, or None if nothing changed.
    """
    arms, inside = list(blocks_of(op)), [x for region in op.regions for x in region.walk()]
    if not all(x.next_op is None or isinstance(x, (tir.AssertOp, *BRANCHES)) for x in inside):
        return None
    is_used = any(result.first_use is not None for result in op.results)
    if not (is_used and all(map(is_scalar, op.result_types))):
        return None
    pairs = list(zip(*map(yielded, arms), strict=True))
    if any(op.is_ancestor(x.owner) for pair in pairs for x in pair):
        return None
    with after(op):
        for result, (a, b) in zip(op.results, pairs, strict=True):
            result.replace_all_uses_with(_emit_select(op.operands[0], a, b).value)
    first = op.next_op
    if len(inside) == len(arms):  # Each arm holds only its terminator.
        Rewriter.erase_op(op)
    return first


def _emit_select(cond: SSAValue, a: SSAValue, b: SSAValue) -> Expr:
    """Emits `a if cond else b`.

    A short-circuit `and` or `or` becomes the bitwise one, which the range analysis can read.
    """
    if a.type == i1 and (b is cond or constant_int(b) == 0):
        return Expr(cond) & Expr(a)
    if a.type == i1 and (a is cond or constant_int(a)):
        return Expr(cond) | Expr(b)
    return select(Expr(cond), Expr(a), Expr(b))


def _erase_unused(block: Block) -> bool:
    """Erases the unused ops that have no effect, and returns whether the rest have none either."""
    is_block_pure = True
    for op in reversed(list(block.ops)[:-1]):
        if op.regions and isinstance(op, NESTS + BRANCHES):
            is_pure = True
            for inner in blocks_of(op):
                is_pure &= _erase_unused(inner)
            is_pure = is_pure and always_ends(op)
        else:
            reads_a_lane = is_lane_extract(op) and is_value(op.results[0].type)
            is_pure = is_arithmetic(op) or is_load(op) or reads_a_lane
            is_pure = is_pure or isinstance(op, _ON_TENSORS)
        if not is_pure:
            is_block_pure = False
        elif all(result.first_use is None for result in op.results):
            Rewriter.erase_op(op)
    return is_block_pure
