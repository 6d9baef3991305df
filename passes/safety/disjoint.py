"""Function versioning: gives a function a copy that may assume its buffers do not overlap.

    func @scale(%x, %y)   =>   func @scale(%x, %y) {tir.specialized = @scale.disjoint}
                               func private @scale.disjoint(%x, %y) {tir.disjoint, tir.in_place}

The entry point compares the arguments and calls one of the two. Buffers that every loop walks in
step may also be the very same array, so a call in place is as fast as any.

A call from another function goes straight to a copy, if its arguments are known to be apart.

Few calls have arguments that overlap. So `build` defers the code for those: the function is not
copied, its entry point refuses them, and the module is built again in full if such a call comes.
"""

from collections import defaultdict
from dataclasses import dataclass
from itertools import combinations

from xdsl.dialects import memref
from xdsl.dialects.builtin import DenseArrayBase, ModuleOp, StringAttr, SymbolRefAttr, UnitAttr, i32
from xdsl.dialects.func import CallOp, FuncOp
from xdsl.ir import Block, Operation, SSAValue
from xdsl.rewriter import Rewriter

from ...dialects import tir
from ...dialects.abi.signature import Signature
from ...dialects.tir.launch import launch_around
from ...dialects.traits import CallArgument, own_effects
from ...dialects.types import handle, is_buffer, is_strided
from ..analysis.accesses import Access, access_of
from ..analysis.aliasing import Overlap, is_apart_from_globals, may_overlap_itself, overlap
from ..analysis.flow import edges_of
from ..analysis.globals import keeps_state
from ..analysis.graphs import reachable
from ..analysis.nests import has_loops
from ..analysis.sides import functions_linked_to_launches
from ..analysis.signatures import (
    callee_of,
    callers_of,
    functions,
    is_public,
    signatures,
    written_values,
)
from ..analysis.structure import LOOPS
from ..utils.base_pass import Pass
from ..utils.marks import DEFERRED, DISJOINT, EXPOSED, IN_PLACE, OVERLAPPING, SPECIALIZED, mark_cold
from ..utils.symbols import unused_symbol


@dataclass(frozen=True)
class SpecializeDisjoint(Pass):
    """Copies each function that would gain from knowing its buffers to be disjoint."""

    name = "specialize-disjoint"

    on_gpu: bool = False
    """Whether to leave alone the functions whose arrays may be on a GPU. A copy would repeat their
    kernels, and gain nothing."""
    defer: bool = False
    """Whether to leave out the code for arguments that overlap, where nothing else calls it."""

    def run(self, module: ModuleOp) -> None:
        versions = _Versions(module, self.on_gpu)
        may_defer = self.defer and not keeps_state(module)
        for name, signature in signatures(module).items():
            versions.specialize_public(name, signature, may_defer)
        versions.redirect_calls()


class _Versions:
    """Makes the disjoint copies of a module's functions, at most one of each."""

    def __init__(self, module: ModuleOp, on_gpu: bool):
        self._module, self._defined, self._callers = module, functions(module), callers_of(module)
        self._excluded = functions_linked_to_launches(module) if on_gpu else set[str]()
        self._exposed = may_reach_any_memory(self._defined, self._callers)
        self._written = written_values(module)
        self._copies: dict[FuncOp, FuncOp] = {}

    def specialize_public(self, name: str, signature: Signature, may_defer: bool) -> None:
        """Gives a public function a copy for its entry point to choose, if it would gain."""
        function = self._defined[name]
        if not self._gains_from_copy(function):
            return
        if may_defer and not self._callers[name]:
            disjoint = self._assume_disjoint(function, name)
        else:
            disjoint = self._copy_of(function)
            function.attributes[SPECIALIZED] = SymbolRefAttr(disjoint.sym_name)
        if positions := _walked_in_step(function, signature):
            disjoint.attributes[IN_PLACE] = DenseArrayBase.from_list(i32, positions)
        if disjoint is function:
            function.attributes[DEFERRED] = UnitAttr()
        elif not self._callers[name]:
            function.attributes[OVERLAPPING] = UnitAttr()
            mark_cold(function)

    def redirect_calls(self) -> None:
        """Makes each call whose arguments are known not to overlap call a disjoint copy."""
        caller = self._module.body.block.first_op
        while caller is not None:
            for call in [op for op in caller.walk() if isinstance(op, CallOp)]:
                callee = self._defined.get(callee_of(call))
                if callee is not None and has_loops(callee) and self._may_redirect(call, callee):
                    call.callee = SymbolRefAttr(self._copy_of(callee).sym_name)
            caller = caller.next_op  # This also reaches the copies that have just been added.
        callers = callers_of(self._module)
        for function in self._copies:
            name = function.sym_name.data
            if not is_public(function) and callers[name] <= {name}:
                Rewriter.erase_op(function)

    def _may_redirect(self, call: CallOp, callee: FuncOp) -> bool:
        is_wanted = callee in self._copies or self._gains_from_copy(callee)
        if not is_wanted or any(launch_around(call)):
            return False
        pairs = zip(call.arguments, callee.args, strict=True)
        buffers = [(x, inside in self._written) for x, inside in pairs if is_buffer(x.type)]
        if not all(is_apart_from_globals(x) for x, _ in buffers):
            return False
        return not any(may_overlap_itself(x) for x, is_written in buffers if is_written) and all(
            overlap(x, y) is Overlap.NONE
            for (x, writes_x), (y, writes_y) in combinations(buffers, 2)
            if writes_x or writes_y
        )

    def _gains_from_copy(self, function: FuncOp) -> bool:
        """Returns whether a function writes a buffer that may overlap another, or itself."""
        name = function.sym_name.data
        if name in self._excluded or {SPECIALIZED, DISJOINT} & function.attributes.keys():
            return False
        if name in self._exposed:  # LLVM cannot gain then, and a copy would have slots of its own.
            kinds = set(map(type, function.walk()))
            if tir.StaticHandleOp in kinds or kinds.isdisjoint((*LOOPS, CallOp)):
                return False
        buffers = [x for x in function.args if is_buffer(x.type)]
        return any(x in self._written and (len(buffers) > 1 or is_strided(x.type)) for x in buffers)

    def _copy_of(self, function: FuncOp) -> FuncOp:
        if function not in self._copies:
            name, copy = function.sym_name.data, function.clone()
            copy.sym_name = StringAttr(unused_symbol(self._module, f"{name}.disjoint"))
            copy.sym_visibility = StringAttr("private")
            self._module.body.block.add_op(copy)
            self._copies[function] = self._assume_disjoint(copy, name)
        return self._copies[function]

    def _assume_disjoint(self, function: FuncOp, original: str) -> FuncOp:
        function.attributes[DISJOINT] = UnitAttr()
        if original in self._exposed:
            function.attributes[EXPOSED] = UnitAttr()
        return function


def specialization_of(function: FuncOp, defined: dict[str, FuncOp]) -> FuncOp | None:
    """Returns the disjoint copy of a function, if it has one with a body and the same type.

    A deferred function is its own.
    """
    if DEFERRED in function.attributes:
        return function
    name = function.attributes.get(SPECIALIZED)
    copy = defined.get(name.root_reference.data) if isinstance(name, SymbolRefAttr) else None
    fits = copy is not None and copy.body.blocks and copy.function_type == function.function_type
    return copy if fits else None


def _may_touch_any_memory(op: Operation) -> bool:
    """Returns whether an op itself uses a handle or runs unknown code."""
    if op.regions or isinstance(op, CallOp) or edges_of(op):
        return False
    return own_effects(op) is None or op.has_trait(CallArgument) or handle in op.operand_types


def may_reach_any_memory(defined: dict[str, FuncOp], callers: dict[str, set[str]]) -> set[str]:
    """Returns the functions that use handles or run unknown code, themselves or in a callee."""
    unknown = [
        n
        for n, f in defined.items()
        if not f.body.blocks or any(map(_may_touch_any_memory, f.walk()))
    ]
    return reachable(unknown, callers)


def _outermost(op: Operation) -> Operation:
    """Returns the op of the function's own body that holds `op`."""
    while not isinstance(parent := op.parent_op(), FuncOp):
        assert parent is not None
        op = parent
    return op


def _is_indexed_by_counters(access: Access | None) -> bool:
    """Returns whether each index of an access is a block argument, as an induction variable is."""
    return access is not None and all(isinstance(i.owner, Block) for i in access.indices)


def _walked_in_step(function: FuncOp, signature: Signature) -> list[int]:
    """Returns the positions of a written argument and of those that it may alias at no cost.

    That is a guess, and only speed depends on it: the passes take these arguments to overlap.
    """

    def index_depths(argument: SSAValue) -> dict[Operation, set[tuple[int, ...]]] | None:
        """Returns, for each nest, the depths of the counters by which it indexes the argument."""
        found: dict[Operation, set[tuple[int, ...]]] = defaultdict(set)
        for use in argument.uses:
            op = use.operation
            if isinstance(op, memref.DimOp):
                continue
            if (access := access_of(op)) is None or not _is_indexed_by_counters(access):
                return None
            found[_outermost(op)].add(tuple(map(_depth, access.indices)))
        return found

    arguments = function.body.blocks[0].args
    for output in (p for p in signature.parameters if p.written and not is_strided(p.type)):
        if not (written := index_depths(arguments[output.position])):
            continue
        group: list[int] = []
        for parameter in signature.parameters:
            if parameter.type != output.type:
                continue
            own = index_depths(arguments[parameter.position])
            if own and all(len(own[nest] | written.get(nest, set())) == 1 for nest in own):
                group.append(parameter.position)
        if len(group) > 1:
            return group
    return []


def _depth(counter: SSAValue) -> int:
    """Returns the number of ops around the definition of an induction variable."""
    depth, op = 0, counter.owner.parent_op()
    while op is not None:
        depth, op = depth + 1, op.parent_op()
    return depth
