"""Plans the reference counting that frees each buffer as soon as nothing can reach it.

    %u = scf.for ... iter_args(%a = %first) {      the reference of %first moves to %a
      %b = memref.alloc                            %b has one reference
      ... reads %a, writes %b ...                  release %a after its last use
      scf.yield %b                                 the reference of %b moves to %a
    }

A memref that may lie in an allocation is *counted*. At run time it comes with an *owner*, which is
that allocation or else null, and it holds one reference from its definition to its last use. A view
has no reference of its own: a use of the view counts as a use of its root. Where control passes a
buffer on, the reference moves with it if that is its last use, and a new one is taken otherwise. So
a buffer that is only loaded and stored is never retained, and is released once.

A loop that yields no buffer only *borrows* those around it, since they outlive it and it cannot
pass them on. Inside it they have no owner. Parallel loops are of this kind, so no two threads ever
count references to one allocation. A function that neither makes nor returns buffers borrows too.

`memref.dealloc` decides nothing here, so it cannot free too early. The plan leaves errors alone,
because a call that fails frees all that it has allocated.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from xdsl.dialects import scf
from xdsl.dialects.builtin import ModuleOp, SymbolRefAttr
from xdsl.dialects.func import CallOp, FuncOp
from xdsl.ir import Block, Operation, Region, SSAValue

from ...dialects import tir
from ...dialects.types import is_buffer
from ...dialects.upstream.dominance import reverse_postorder
from ...dialects.upstream.shortcuts import walk
from ..utils.marks import SPECIALIZED
from .flow import Edge, Flow, Variable, edges_of, links_of, received_results, results_of
from .graphs import reachable
from .lifetimes import ends_of_loan, home_of, lent_buffers, owns_memory, touches_memory
from .signatures import functions, is_public
from .structure import terminator_of
from .views import root_of, users

Buffers = dict[SSAValue, None]
"""A set of buffers that keeps its order, so that a program always compiles to the same code."""

_RUN_ONE_REGION_ONCE = (scf.IfOp, scf.ExecuteRegionOp, tir.IfThenElseOp)


class Transfer(NamedTuple):
    """The passing of one reference to the variables that a buffer flows into."""

    source: SSAValue | None
    """The counted buffer whose owner the targets get, or None if they get no owner."""
    targets: Sequence[Variable]
    moves: bool
    """Whether the source gives up its own reference. If not, it is retained."""


class Handover(NamedTuple):
    """The transfers and releases that happen just before control takes an edge."""

    transfers: Sequence[Transfer]
    releases: Sequence[SSAValue] = ()


@dataclass
class Ownership:
    """The plan of a module's reference counting. An empty plan counts nothing."""

    counted: set[Variable] = field(default_factory=set)
    handovers: dict[Operation, list[Handover]] = field(default_factory=dict)
    """For each op that passes control on, a handover for each of its edges."""
    releases: dict[Operation | Block, list[SSAValue]] = field(default_factory=dict)
    """The buffers to release after an op, or at the start of a block."""
    temporary: set[SSAValue] = field(default_factory=set)
    """The counted allocations that no public function can return."""


def plan_ownership(module: ModuleOp, allocations: Sequence[SSAValue]) -> Ownership:
    """Plans when to free `allocations`. Any other memory is taken to outlive the call."""
    if not allocations:
        return Ownership()
    planner = _Planner(module, allocations)
    for function in functions(module).values():
        planner.plan_region(function.body, {})
    planner.plan.temporary = set(allocations).difference(_returned(module))
    return planner.plan


def _returned(module: ModuleOp) -> set[Variable]:
    """Returns the variables whose memory a public function, or its disjoint copy, may return."""
    defined = functions(module)
    public = [function for function in defined.values() if is_public(function)]
    copies = {function.attributes.get(SPECIALIZED) for function in public}
    called = [*public, *(f for name, f in defined.items() if SymbolRefAttr(name) in copies)]
    if not (results := [x for f in called for x in results_of(f) if is_buffer(x.type)]):
        return set()
    sources: dict[Variable, list[Variable]] = defaultdict(list)
    for op in walk(module):
        for source, target in links_of(op, defined):
            sources[target].append(root_of(source) if isinstance(source, SSAValue) else source)
    return reachable(results, sources)


def _buffer_flows(edge: Edge) -> list[Flow]:
    return [flow for flow in edge.flows if is_buffer(flow.source.type)]


def _up_to(op: Operation, buffer: SSAValue) -> list[Operation]:
    """Returns `op` and the ops around it, as far out as the region that defines `buffer`."""
    chain, region = [op], home_of(buffer).parent
    while chain[-1].parent_region() is not region and (parent := chain[-1].parent_op()):
        chain.append(parent)
    return chain


def _gives_buffers(op: Operation) -> bool:
    return any(map(is_buffer, op.result_types))


def _borrows_parameters(function: FuncOp) -> bool:
    """Returns whether nothing is gained by freeing an argument before the function returns."""
    return not any(map(is_buffer, function.function_type.outputs)) and not any(
        owns_memory(op) or (isinstance(op, CallOp) and _gives_buffers(op)) for op in function.walk()
    )


def _owned_root(buffer: SSAValue, user: Operation) -> SSAValue | None:
    """Returns the root of a buffer, or None if that is only borrowed where `user` stands."""
    root = root_of(buffer)
    loops = (op for op in _up_to(user, root)[1:] if not isinstance(op, _RUN_ONE_REGION_ONCE))
    return root if all(map(_gives_buffers, loops)) else None


def _counted(module: ModuleOp, allocations: Iterable[SSAValue]) -> set[Variable]:
    """Returns the variables that an allocation may reach together with a reference."""
    defined = functions(module)
    borrowed = {
        x for f in defined.values() if f.body.blocks and _borrows_parameters(f) for x in f.args
    }
    becomes: dict[Variable, list[Variable]] = defaultdict(list)
    for op in module.walk():
        flows = (flow for edge in edges_of(op, defined) for flow in _buffer_flows(edge))
        for _, source, targets in flows:
            if (root := _owned_root(source, op)) is not None:
                becomes[root] += (target for target in targets if target not in borrowed)
        for result, value in received_results(op, defined):
            becomes[result].append(value)
    return reachable(allocations, becomes)


class _Planner:
    """A backward liveness analysis of the counted buffers, which records where each one dies."""

    def __init__(self, module: ModuleOp, allocations: Sequence[SSAValue]):
        self.plan = Ownership(_counted(module, allocations))
        self._defined, lent = functions(module), lent_buffers(module)
        self._used: dict[Operation, Buffers] = defaultdict(dict)
        """The counted buffers that each op needs, for itself or for the ops inside it."""
        self._used_inside: dict[Operation, Buffers] = defaultdict(dict)
        for op in module.walk():
            arguments = (x for region in op.regions for block in region.blocks for x in block.args)
            for buffer in self._only_counted([*op.results, *arguments]):
                self._record_uses(buffer, is_lent=buffer in lent)

    def _only_counted(self, values: Iterable[SSAValue]) -> Buffers:
        return dict.fromkeys(x for x in values if x in self.plan.counted)

    def _record_uses(self, buffer: SSAValue, is_lent: bool) -> None:
        needing = list(filter(touches_memory, users(buffer)))
        if is_lent:
            needing += ends_of_loan(buffer)
        for user in needing:
            self._used[user][buffer] = None
            for around in _up_to(user, buffer)[1:]:
                self._used[around][buffer] = self._used_inside[around][buffer] = None

    def _defined_in(self, block: Block) -> Buffers:
        return self._only_counted([*block.args, *(x for op in block.ops for x in op.results)])

    def plan_region(self, region: Region, inherited: Buffers) -> None:
        """Plans a region so that every path releases its own buffers and those `inherited`."""
        if not (blocks := reverse_postorder(region)):
            return
        owned = inherited | {x: None for block in blocks for x in self._defined_in(block)}
        live_in = self._live_in(blocks, owned)
        for block in blocks:
            live = self._plan_block(block, owned, live_in)
            arriving = self._only_counted(block.args) | (inherited if block is blocks[0] else {})
            self._release_at(block, [x for x in arriving if x not in live])

    def _live_in(self, blocks: Sequence[Block], owned: Buffers) -> dict[Block, Buffers]:
        """Returns, for each block, the buffers of `owned` that are live on entry to it."""
        local = {block: self._defined_in(block) for block in blocks}
        live_in: dict[Block, Buffers] = {}
        for block in blocks:
            used = (x for op in block.ops for x in self._used.get(op, ()))
            live_in[block] = {x: None for x in used if x in owned and x not in local[block]}
        changed = True
        while changed:
            changed = False
            for block in reversed(blocks):
                later = [x for after in terminator_of(block).successors for x in live_in[after]]
                new = [x for x in later if x not in local[block] and x not in live_in[block]]
                if new:
                    live_in[block] |= dict.fromkeys(new)
                    changed = True
        return live_in

    def _plan_block(self, block: Block, owned: Buffers, live_in: dict[Block, Buffers]) -> Buffers:
        """Plans a block, and returns the buffers that are live at its start, arguments included."""
        *ops, end = block.ops
        live = {x: None for x in self._used.get(end, ()) if x in owned}
        for successor in end.successors:
            live |= live_in[successor]
        handovers: list[Handover] = []
        for edge in edges_of(end, self._defined):
            survivors = live_in[edge.successor] if edge.successor else {}
            dying = {x: None for x in live if x not in survivors}
            transfers = self._transfers(end, edge, movable=dying)
            handovers.append(Handover(transfers, _not_moved(dying, transfers)))
        self.plan.handovers[end] = handovers
        for op in reversed(ops):
            results = self._only_counted(op.results)
            dying = {x: None for x in self._used.get(op, ()) if x in owned and x not in live}
            self._release_at(
                op, [*self._plan_op(op, dying), *(x for x in results if x not in live)]
            )
            for result in results:
                live.pop(result, None)
            live |= dying
        return live

    def _plan_op(self, op: Operation, dying: Buffers) -> list[SSAValue]:
        """Plans the last user of the `dying` buffers, and returns those to release after it."""
        if isinstance(op, _RUN_ONE_REGION_ONCE) and all(region.blocks for region in op.regions):
            for region in op.regions:
                self.plan_region(region, dying)
            return []
        for region in op.regions:
            self.plan_region(region, {})
        if not (edges := edges_of(op, self._defined)):
            return list(dying)
        (edge,) = edges
        # A buffer that the op also borrows must keep its reference until the op has ended.
        borrowed = {
            root_of(x)
            for _, x, targets in _buffer_flows(edge)
            if targets[0] not in self.plan.counted
        }
        borrowed.update(self._used_inside.get(op, ()))
        transfers = self._transfers(op, edge, {x: None for x in dying if x not in borrowed})
        self.plan.handovers[op] = [Handover(transfers)]
        return _not_moved(dying, transfers)

    def _transfers(self, op: Operation, edge: Edge, movable: Buffers) -> list[Transfer]:
        """Returns the transfers along an edge. The first of each `movable` buffer is a move."""
        transfers, unmoved = list[Transfer](), set(movable)
        for _, buffer, targets in _buffer_flows(edge):
            if targets[0] in self.plan.counted:
                root = _owned_root(buffer, op)
                source = root if root in self.plan.counted else None
                transfers.append(Transfer(source, targets, moves=source in unmoved))
                unmoved.discard(source)
        return transfers

    def _release_at(self, place: Operation | Block, buffers: list[SSAValue]) -> None:
        if buffers:
            self.plan.releases[place] = buffers


def _not_moved(buffers: Buffers, transfers: Sequence[Transfer]) -> list[SSAValue]:
    moved = {transfer.source for transfer in transfers if transfer.moves}
    return [x for x in buffers if x not in moved]
