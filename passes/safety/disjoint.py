"""Function versioning: gives a public function a copy that may assume its buffers do not overlap.

    func @scale(%x, %y)   =>   func @scale(%x, %y) {tir.specialized = @scale.disjoint}
                               func private @scale.disjoint(%x, %y) {tir.disjoint, tir.in_place}

The entry point compares the arguments and calls one of the two. Buffers that every loop walks in
step may also be the very same array, so a call in place is as fast as any.

Few calls have arguments that overlap. So `build` defers the code for those: the function is not
copied, its entry point refuses them, and the module is built again in full if such a call comes.
"""

from collections import defaultdict
from dataclasses import dataclass

from xdsl.dialects import memref
from xdsl.dialects.builtin import DenseArrayBase, ModuleOp, StringAttr, SymbolRefAttr, UnitAttr, i32
from xdsl.dialects.func import CallOp, FuncOp
from xdsl.ir import Block, Operation, SSAValue

from ...dialects.abi.signature import Signature
from ...dialects.traits import CallArgument, own_effects
from ...dialects.types import handle, is_buffer, is_strided
from ..analysis.accesses import Access, access_of
from ..analysis.flow import edges_of
from ..analysis.globals import keeps_state
from ..analysis.graphs import reachable
from ..analysis.sides import functions_linked_to_launches
from ..analysis.signatures import callers_of, functions, signatures
from ..utils.base_pass import Pass
from ..utils.marks import DEFERRED, DISJOINT, IN_PLACE, OVERLAPPING, SPECIALIZED, mark_cold


@dataclass(frozen=True)
class SpecializeDisjoint(Pass):
    """Copies each public function that would gain from knowing its buffers to be disjoint."""

    name = "specialize-disjoint"

    on_gpu: bool = False
    """Whether to leave alone the functions whose arrays may be on a GPU. A copy would repeat their
    kernels, and gain nothing."""
    defer: bool = False
    """Whether to leave out the code for arguments that overlap, where nothing else calls it."""

    def run(self, module: ModuleOp) -> None:
        defined, callers = functions(module), callers_of(module)
        excluded = may_reach_any_memory(defined, callers)
        if self.on_gpu:
            excluded |= functions_linked_to_launches(module)
        may_defer = self.defer and not keeps_state(module)
        for name, signature in signatures(module).items():
            function = defined[name]
            if (
                name in excluded
                or SPECIALIZED in function.attributes
                or not _gains_from_copy(signature)
            ):
                continue
            if may_defer and not callers[name]:
                _assume_disjoint(function, signature)
                function.attributes[DEFERRED] = UnitAttr()
                continue
            copy = function.clone()
            copy.sym_name = StringAttr(_name_for_copy(name, defined))
            copy.sym_visibility = StringAttr("private")
            _assume_disjoint(copy, signature)
            module.body.block.add_op(copy)
            function.attributes[SPECIALIZED] = SymbolRefAttr(copy.sym_name)
            if not callers[name]:
                function.attributes[OVERLAPPING] = UnitAttr()
                mark_cold(function)


def _assume_disjoint(function: FuncOp, signature: Signature) -> None:
    function.attributes[DISJOINT] = UnitAttr()
    if positions := _walked_in_step(function, signature):
        function.attributes[IN_PLACE] = DenseArrayBase.from_list(i32, positions)


def _name_for_copy(name: str, defined: dict[str, FuncOp]) -> str:
    """Returns `name.disjoint`, with a number after it if that name is taken."""
    candidate, number = f"{name}.disjoint", 0
    while candidate in defined:
        number += 1
        candidate = f"{name}.disjoint{number}"
    return candidate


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


def may_touch_any_memory(op: Operation) -> bool:
    """Returns whether an op itself uses a handle or runs unknown code."""
    if op.regions or isinstance(op, CallOp) or edges_of(op):
        return False
    return own_effects(op) is None or op.has_trait(CallArgument) or handle in op.operand_types


def may_reach_any_memory(defined: dict[str, FuncOp], callers: dict[str, set[str]]) -> set[str]:
    """Returns the functions that use handles or run unknown code, themselves or in a callee."""
    unknown = [
        n
        for n, f in defined.items()
        if not f.body.blocks or any(map(may_touch_any_memory, f.walk()))
    ]
    return reachable(unknown, callers)


def _gains_from_copy(signature: Signature) -> bool:
    """Returns whether a function writes a buffer that may overlap another, or itself."""
    buffers = [p for p in signature.parameters if is_buffer(p.type)]
    return any(p.written and (len(buffers) > 1 or is_strided(p.type)) for p in buffers)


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
