"""Computes each value once, and outside the loops that it does not depend on.

    for i: for j: y[i, j] = x[i + 1, j] * x[i + 1, j]   =>   for i: k = i + 1
                                                               for j: t = x[k, j]; y[i, j] = t * t

It also folds, takes the known arm of a branch, and erases what is unused, all in two walks. The
loop passes rely on it: to them a value is invariant if it is defined outside. Loads are merged but
never moved, so no access happens that did not before.
"""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import NamedTuple

from xdsl.dialects.builtin import ModuleOp, i1
from xdsl.ir import Block, Operation, SSAValue
from xdsl.rewriter import InsertPoint, Rewriter
from xdsl.traits import AlwaysSpeculatable

from ...dialects import tir
from ...dialects.expr import Expr, select
from ...dialects.tir.base import ValueOp
from ...dialects.tir.constant import constant_int
from ...dialects.tir.control import yielded
from ...dialects.tir.folding import never_runs, simplify_value
from ...dialects.tir.launch import thread_tag
from ...dialects.traits import changes_state
from ...dialects.types import index, is_scalar, is_value, scalar_of
from ..analysis.accesses import Access, access_of
from ..analysis.aliasing import Overlap, overlap
from ..analysis.kinds import is_allocation, is_lane_extract, is_load
from ..analysis.linear import decode, wrap_signed
from ..analysis.signatures import functions
from ..analysis.structure import (
    BRANCHES,
    LOOPS,
    always_ends,
    blocks_of,
    is_arithmetic,
    terminator_of,
)
from ..utils.base_pass import Pass
from ..utils.building import after, exprs, replace

_MAX_KNOWN = 64
"""Elements of memory whose value is remembered. It keeps the cost linear."""

_Memory = dict[tuple[object, ...], Access]


@dataclass(frozen=True)
class HoistInvariants(Pass):
    """Merges equal values and loads, and moves pure ops out of loops."""

    name = "hoist-invariants"

    def run(self, module: ModuleOp) -> None:
        for function in functions(module).values():
            simplify_function(function)


def simplify_function(function: Operation) -> None:
    for block in function.regions[0].blocks:
        _Hoister().visit(block, {})
        _erase_unused(block)


class _Affine(NamedTuple):
    """The index scale · base + offset, modulo 2^64. Indices that have the same one are equal."""

    scale: int
    base: SSAValue
    offset: int


@dataclass
class _Level:
    """A block that is being visited, and the op in it that is."""

    block: Block
    current: Operation
    values: list[Hashable] = field(default_factory=list)


class _Hoister:
    def __init__(self) -> None:
        self._levels: list[_Level] = []
        self._depths: dict[object, int] = {}
        self._values: dict[Hashable, SSAValue] = {}
        self._affine: dict[SSAValue, _Affine] = {}

    def visit(self, block: Block, memory: _Memory) -> None:
        self._depths[block] = len(self._levels)
        self._levels.append(level := _Level(block, terminator_of(block)))
        following = block.first_op
        while (op := following) is not None:
            level.current, following = op, op.next_op
            if is_arithmetic(op):
                self._place(op)
            elif (access := access_of(op)) is not None:
                _remember(access, memory)
            elif isinstance(op, BRANCHES) and _has_known_arm(op):
                following = _take_known_arm(op)
            elif isinstance(op, tir.ForOp) and never_runs(op):
                Rewriter.erase_op(op)
            elif isinstance(op, LOOPS + BRANCHES):
                following = self._enter(op, memory) or following
            elif isinstance(op, tir.AssertOp) and constant_int(op.cond):
                Rewriter.erase_op(op)
            else:
                _forget(op, memory)
        for key in self._levels.pop().values:
            del self._values[key]

    def _enter(self, op: Operation, memory: _Memory) -> Operation | None:
        """Visits the regions of `op`, and gives the first of any ops that then replace it."""
        if isinstance(op, LOOPS):
            _forget(op, memory)
        for block in blocks_of(op):
            self.visit(block, dict(memory))
        if isinstance(op, LOOPS):
            return None
        _forget(op, memory)
        return _choose_without_branching(op)

    def _place(self, op: Operation) -> None:
        result = op.results[0]
        if isinstance(op, ValueOp) and (outcome := simplify_value(op)) is not None:
            if isinstance(outcome, SSAValue):
                return replace(op, [Expr(outcome)])
            constant = tir.ConstantOp.of(outcome, result.type)
            constant.location = op.location
            Rewriter.replace_op(op, constant)
            return self._place(constant)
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
        level = self._levels[self._depth_for(op)]
        if level is not self._levels[-1]:
            op.detach()
            Rewriter.insert_op(op, InsertPoint.before(level.current))
        self._values[key] = result
        level.values.append(key)

    def _as_affine(self, op: Operation) -> _Affine | None:
        """Returns an index in terms of an earlier one, so that (i + 2) − 1 is found to be i + 1."""
        if any(type != index for type in (*op.operand_types, *op.result_types)):
            return None
        if (formula := decode(op)) is None or (parts := formula.as_affine()) is None:
            return None
        scale, operand, offset = parts
        inner = self._affine.get(operand, _Affine(1, operand, 0))
        scale, offset = scale * inner.scale, scale * inner.offset + offset
        return _Affine(wrap_signed(scale, 64), inner.base, wrap_signed(offset, 64))

    def _depth_for(self, op: Operation) -> int:
        """Ints go as far out as they can, so that both arms of a branch share their indices."""
        homes = (x.owner if isinstance(x.owner, Block) else x.owner.parent for x in op.operands)
        outermost = max((self._depths.get(home, 0) for home in homes), default=0)
        type = op.results[0].type
        if not op.operands or (is_scalar(type) and not scalar_of(type).is_float):
            return outermost
        depth = best = len(self._levels) - 1
        while depth > outermost:
            depth -= 1
            if thread_tag(self._levels[depth].current):
                break  # A GPU's math may round otherwise than the host's.
            if isinstance(self._levels[depth].current, LOOPS):
                best = depth
            elif not op.has_trait(AlwaysSpeculatable):
                break
        return best


def _remember(access: Access, memory: _Memory) -> None:
    key = access.buffer, access.value.type, access.mask, *access.indices
    if access.writes:
        _forget(access.op, memory)
    elif key in memory:
        return replace(access.op, [Expr(memory[key].value)])
    if not (access.writes and access.mask is not None):
        memory[key] = access
    if len(memory) > _MAX_KNOWN:
        del memory[next(iter(memory))]


def _forget(op: Operation, memory: _Memory) -> None:
    """Drops what `op` may overwrite."""
    for inner in op.walk():
        if not memory:
            return
        if changes_state(inner):
            write = access_of(inner)
            for key, known in list(memory.items()):
                if write is None or overlap(write.buffer, known.buffer) is not Overlap.NONE:
                    del memory[key]


def _has_known_arm(op: Operation) -> bool:
    """An arm that allocates stays where it is, since its buffers are freed where it ends."""
    if (cond := constant_int(op.operands[0])) is None:
        return False
    ops = (inner for block in op.regions[not cond].blocks for inner in block.ops)
    return not any(is_allocation(inner) for inner in ops)


def _take_known_arm(op: Operation) -> Operation | None:
    """Gives the op from which to go on."""
    arm, following = op.regions[not constant_int(op.operands[0])], op.next_op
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


def _choose_without_branching(op: Operation) -> Operation | None:
    """If-conversion: a branch whose arms compute nothing gives its scalars by `select`.

    It stays for the sake of any assertions in it. The first of the new ops is returned.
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
            result.replace_all_uses_with(_chosen(op.operands[0], a, b).value)
    first = op.next_op
    if len(inside) == len(arms):
        Rewriter.erase_op(op)
    return first


def _chosen(cond: SSAValue, a: SSAValue, b: SSAValue) -> Expr:
    """A short-circuit `and` or `or` becomes the plain one, which the range analysis can read."""
    if a.type == i1 and (b is cond or constant_int(b) == 0):
        return Expr(cond) & Expr(a)
    if a.type == i1 and (a is cond or constant_int(a)):
        return Expr(cond) | Expr(b)
    return select(Expr(cond), Expr(a), Expr(b))


def _erase_unused(block: Block) -> bool:
    """Says whether all that is left of the block could be erased too."""
    removable = True
    for op in list(reversed(block.ops))[1:]:
        if isinstance(op, LOOPS + BRANCHES):
            idle = all(list(map(_erase_unused, blocks_of(op)))) and always_ends(op)
        else:
            lane = is_lane_extract(op) and is_value(op.results[0].type)
            idle = is_arithmetic(op) or is_load(op) or lane
        if idle and all(result.first_use is None for result in op.results):
            Rewriter.erase_op(op)
        else:
            removable &= idle
    return removable
