"""Decides which tensors own their buffers, and so which ops work in place and which copy.

A tensor *owns* its buffer if the buffer may be overwritten once the tensor is dead. Whatever an op
computes does. A constant and a public function's argument only *borrow* theirs.

A *join* is a variable that tensors flow into: a block argument, a parameter, or the result of a
branch, a loop or a function. A join that owns takes the buffer of each tensor that flows in, or a
copy if that tensor cannot give its buffer up. A join that borrows copies nothing, but *pins* those
tensors, which may not be overwritten while it is needed. A join owns if that takes no copy, or if
it is *wanted*: something downstream updates it or returns it, and would have to copy it anyway.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from xdsl.dialects import scf
from xdsl.dialects.builtin import ModuleOp
from xdsl.dialects.func import CallOp, FuncOp
from xdsl.ir import Block, Operation, SSAValue

from ....dialects import tir
from ....dialects.types import is_tensor
from ....dialects.upstream.shortcuts import walk
from ...analysis.flow import FunctionResult, Variable, flows_of, received_results, results_of
from ...analysis.graphs import reachable
from ...analysis.nests import loops_around
from ...analysis.signatures import functions, is_public
from ...analysis.structure import LOOPS, ancestors
from ...utils import remarks
from ...utils.naming import line_of
from ..extents import Extents
from .destinations import operands_to_overwrite
from .snapshots import Snapshots, deallocations_of
from .uses import Uses


@dataclass
class Plan:
    """What bufferization is to do. It names only ops, since each tensor is about to be replaced."""

    copied: dict[Operation, list[int]] = field(default_factory=dict)
    """For each op, the positions of the operands that it must get a copy of."""
    overwritten: dict[Operation, Operation] = field(default_factory=dict)
    """For each compute that works in place, a load of the tensor that it overwrites."""
    guarded: dict[Operation, list[SSAValue]] = field(default_factory=dict)
    """For some `to_tensor`s, the buffers that the memref must not overlap unless it is copied."""
    dropped: list[Operation] = field(default_factory=list)
    """The deallocations of memrefs whose memory is now a tensor's."""


class _Passing(NamedTuple):
    """The flow of a tensor into a join."""

    op: Operation
    position: int
    root: SSAValue
    join: Variable


def make_plan(module: ModuleOp, uses: Uses, extents: Extents, parts: set[Operation]) -> Plan:
    """Plans a module. `parts` are the computes that write into the pastes that follow them."""
    return _Planner(module, uses, extents, parts).plan()


class _Planner:
    def __init__(self, module: ModuleOp, uses: Uses, extents: Extents, parts: set[Operation]):
        self._uses, self._parts, self._defined = uses, parts, functions(module)
        self._snapshots, self._plan = Snapshots(module, uses), Plan()
        self._joins: dict[Variable, Variable] = {}
        """Maps each join to one of those that get the same tensors, as a loop's result does."""
        self._passings = list(self._find_passings())
        self._updates: list[tuple[Operation, int]] = []
        """The operands whose buffers are written."""
        self._lent: dict[tir.ToBufferOp, int] = {}
        """For each memref that borrows a tensor's buffer, the position up to which it does."""
        self._candidates: dict[Operation, list[SSAValue]] = {}
        self._borrowers: set[Variable] = set()
        for op in uses.ops:
            self._classify(op, extents)
        self._borrowers |= self._borrowing_joins()
        self._pins = self._find_pins()

    def _find_passings(self) -> Iterator[_Passing]:
        for op in self._uses.ops:
            if any(is_tensor(x.type) for x in op.operands):
                for position, source, targets in flows_of(op, self._defined):
                    if is_tensor(source.type):
                        self._joins.update(dict.fromkeys(targets, targets[0]))
                        yield _Passing(op, position, self._uses.root(source), targets[0])
            for result, value in received_results(op, self._defined):
                if is_tensor(value.type):
                    self._joins[value] = result

    def _classify(self, op: Operation, extents: Extents) -> None:
        """Records what an op asks of its operands' buffers, and whether its result only borrows."""
        match op:
            case tir.TensorStoreOp() | tir.TensorPasteOp():
                self._updates.append((op, 1))
            case tir.ComputeOp() if op not in self._parts:
                candidates = operands_to_overwrite(op, self._uses, extents)
                self._candidates[op] = [x for x in candidates if self._gains_in_place(op, x)]
            case tir.ToBufferOp():
                if (last := self._snapshots.last_read(op)) is None:
                    self._updates.append((op, 0))
                else:
                    self._lent[op] = last
                    self._plan.dropped += deallocations_of(op.result)
            case tir.TensorConstantOp():
                self._borrowers.add(op.result)
            case tir.ToTensorOp() if self._snapshots.may_adopt(op):
                self._plan.dropped += deallocations_of(op.buffer)
            case tir.ToTensorOp():
                self._borrowers.add(op.result)
            case FuncOp() if is_public(op):
                self._borrowers.update(x for x in op.args if is_tensor(x.type))
            case _:
                pass

    def _gains_in_place(self, op: tir.ComputeOp, tensor: SSAValue) -> bool:
        """Returns whether a compute should overwrite a tensor, given that it can.

        A tiled product keeps partial sums in its output, and so prefers one that it does not read.
        That matters less than to keep a loop on one buffer.
        """
        return _is_carried(self._uses.root(tensor)) or not any(
            isinstance(x, LOOPS) for x in walk(op)
        )

    def _variable(self, root: Variable) -> Variable:
        return self._joins.get(root, root)

    def _is_last_use(self, root: SSAValue, op: Operation) -> bool:
        return self._uses.dies_at(root, op) and root not in self._uses.inside(op)

    def _operands_in(self, op: Operation) -> dict[SSAValue, int]:
        """Counts the operands of an op that each root accounts for."""
        counts: dict[SSAValue, int] = defaultdict(int)
        for operand in op.operands:
            if is_tensor(operand.type):
                counts[self._uses.root(operand)] += 1
        return counts

    def _borrowing_joins(self) -> set[Variable]:
        """Returns the joins that are not wanted, and that could own only at the cost of a copy."""
        counts = {op: self._operands_in(op) for op in {x.op for x in self._passings}}
        moves = {
            x
            for x in self._passings
            if counts[x.op][x.root] == 1 and self._is_last_use(x.root, x.op)
        }

        def needing_copies(passings: list[_Passing]) -> set[Variable]:
            onward: dict[Variable, list[Variable]] = defaultdict(list)
            for x in passings:
                onward[self._variable(x.root)].append(x.join)
            shared = (x.join for x in passings if x not in moves)
            return reachable([*self._borrowers, *shared], onward)

        # These would copy on each iteration of a loop, whatever tensor the loop starts from.
        costly = needing_copies([x for x in self._passings if not isinstance(x.op, LOOPS)])
        wanted = self._wanted(moves, costly)
        return needing_copies([x for x in self._passings if x.join not in wanted])

    def _wanted(self, moves: set[_Passing], costly: set[Variable]) -> set[Variable]:
        """Returns the variables from which a buffer could move to an update or a public result."""

        def wanting(root: SSAValue) -> list[Variable]:
            is_copied_after_loop = isinstance(root.owner, LOOPS) and self._variable(root) in costly
            return [] if is_copied_after_loop else [self._variable(root)]

        sources: dict[Variable, list[Variable]] = defaultdict(list)
        for x in moves:
            if x.join not in self._borrowers:
                sources[x.join] += wanting(x.root)
        public = filter(is_public, self._defined.values())
        pending: list[Variable] = [x for function in public for x in results_of(function)]
        for op, position in self._updates:
            if self._is_last_use(root := self._uses.root(op.operands[position]), op):
                pending += wanting(root)
        for candidates in self._candidates.values():
            carried = map(self._variable, filter(_is_carried, map(self._uses.root, candidates)))
            pending += [x for x in carried if x not in costly][:1]
        return reachable(pending, sources)

    def _holder(self, root: Variable) -> Variable:
        """Returns what stands for a tensor when pins are traced. Each call's result is its own."""
        join = self._variable(root)
        return join if join in self._borrowers and isinstance(join, SSAValue) else root

    def _find_pins(self) -> dict[Variable, int]:
        """Returns, for each tensor that others borrow, the position up to which they need it."""
        lenders: dict[Variable, list[Variable]] = defaultdict(list)
        needed: dict[Variable, int] = {}
        for op, last in self._lent.items():
            lenders[op.result], needed[op.result] = [self._uses.root(op.tensor)], last
        for op, _, root, join in self._passings:
            if join in self._borrowers:  # A callee may return what it has borrowed.
                for borrower in op.results if isinstance(op, CallOp) else [join]:
                    lenders[borrower].append(root)
        for value, join in self._joins.items():
            if join in self._borrowers:
                is_returned = isinstance(value, FunctionResult)
                last = len(self._uses.ops) if is_returned else self._uses.last_needed(value)
                needed[self._holder(value)] = max(needed.get(self._holder(value), -1), last)
        pins: dict[Variable, int] = {}
        for borrower in sorted(needed, key=needed.__getitem__, reverse=True):
            pending = list(lenders.get(borrower, ()))
            while pending:
                if (lender := self._holder(pending.pop())) not in pins:
                    pins[lender] = needed[borrower]
                    if self._joins.get(lender) in self._borrowers:
                        pending += lenders.get(lender, ())
        return pins

    def plan(self) -> Plan:
        for op in self._uses.ops:
            if isinstance(op, tir.ToTensorOp) and op.result in self._borrowers:
                self._plan_snapshot(op)
        taken: dict[Operation, list[int]] = defaultdict(list)
        for op, position in self._updates:
            taken[op].append(position)
        for op, position, _, join in self._passings:
            if join not in self._borrowers:
                taken[op].append(position)
        for op, positions in taken.items():
            self._plan_operands(op, positions)
        self._plan_computes()
        return self._plan

    def _plan_computes(self) -> None:
        """Chooses the tensor that each compute overwrites, if any.

        The vectoriser must see that its buffer is apart from the others that the compute reads.
        """
        onward: dict[Variable, list[Variable]] = defaultdict(list)
        for x in self._passings:
            onward[self._variable(x.root)].append(x.join)
        updated = [(op, op.operands[position]) for op, position in self._updates]
        updated += [(op, x) for op, candidates in self._candidates.items() for x in candidates]
        for op, tensor in updated:
            onward[self._variable(self._uses.root(tensor))].append(op.results[0])
        obscure = reachable(filter(_is_obscure, self._joins.values()), onward)
        for op, candidates in self._candidates.items():
            read = self._uses.inside(op)
            if len(read) == 1 or obscure.isdisjoint(map(self._variable, read)):
                roots = sorted(map(self._uses.root, candidates), key=_is_carried, reverse=True)
                if free := [root for root in roots if self._may_overwrite(root, op)]:
                    self._plan.overwritten[op] = read[free[0]][0]

    def _plan_snapshot(self, op: tir.ToTensorOp) -> None:
        first, last = self._uses.position[op], self._uses.last_needed(op.result)
        if op.result in self._pins or op.parent is None or op.parent.prev_block is not None:
            # It may be needed at an earlier position, in a later iteration.
            function = next(x for x in ancestors(op) if isinstance(x, FuncOp))
            first, last = self._uses.position[function], max(last, self._pins.get(op.result, -1))
        is_returned = last == len(self._uses.ops)
        if is_returned or (written := self._snapshots.hazards(op, first, last)) is None:
            self._plan.copied[op] = [0]
            self._borrowers.remove(op.result)
        else:
            self._plan.guarded[op] = written

    def _plan_operands(self, op: Operation, taken: list[int]) -> None:
        """Plans the operands whose buffers an op takes. Of several with one root, the last may."""
        left = self._operands_in(op)
        start = op.prev_op if op.prev_op in self._parts else op
        assert start is not None
        for position in taken:
            root = self._uses.root(op.operands[position])
            left[root] -= 1
            if left[root] or not (self._is_last_use(root, op) and self._may_overwrite(root, start)):
                self._plan.copied.setdefault(op, []).append(position)
                _report_copy(op, root, is_borrowed=self._variable(root) in self._borrowers)

    def _may_overwrite(self, root: SSAValue, op: Operation) -> bool:
        """Returns whether a tensor owns its buffer, and nothing borrows that from `op` on."""
        is_pinned = self._pins.get(root, -1) >= self._uses.position[op]
        return self._variable(root) not in self._borrowers and not is_pinned


def _report_copy(op: Operation, root: SSAValue, is_borrowed: bool) -> None:
    """Reports a copy that a loop makes in each iteration."""
    if remarks.are_wanted() and (loops := loops_around(op)):
        why = "its memory is not its own" if is_borrowed else "its old value is still needed"
        what = root.name_hint or "a tensor"
        remarks.missed(loops[0], "copy avoided", f"{what} is copied{line_of(op)}, since {why}")


def _is_obscure(join: Variable) -> bool:
    """Returns whether alias analysis cannot follow a buffer back through a join."""
    if not isinstance(join, SSAValue):
        return True
    owner = join.owner
    return (
        owner.prev_block is not None
        if isinstance(owner, Block)
        else isinstance(owner, scf.ExecuteRegionOp)
    )


def _is_carried(root: SSAValue) -> bool:
    """Returns whether a tensor is an argument of a block other than a function's first."""
    block = root.owner
    return isinstance(block, Block) and not (
        isinstance(block.parent_op(), FuncOp) and block.prev_block is None
    )
