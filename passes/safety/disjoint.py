"""Gives a public function a copy that may assume its buffers do not overlap.

    func @scale(%x, %y)   =>   func @scale(%x, %y) {tir.specialized = @scale.disjoint}
                               func private @scale.disjoint(%x, %y) {tir.disjoint, tir.in_place}

The entry point compares the arguments and calls one of the two. Buffers that every loop walks in
step may also be the very same array, so a call in place is as fast as any.
"""

import itertools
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
from ..analysis.graphs import reachable
from ..analysis.sides import functions_linked_to_launches
from ..analysis.signatures import callers_of, functions, signatures
from ..utils.base_pass import Pass
from ..utils.marks import DISJOINT, IN_PLACE, OVERLAPPING, SPECIALIZED, mark_cold


@dataclass(frozen=True)
class SpecializeDisjoint(Pass):
    """Copies each public function that would gain from knowing its buffers to be disjoint."""

    name = "specialize-disjoint"

    on_gpu: bool = False
    """Whether to leave alone the functions whose arrays may be on a GPU. A copy would repeat their
    kernels, and gain nothing."""

    def run(self, module: ModuleOp) -> None:
        defined, callers = functions(module), callers_of(module)
        excluded = may_reach_any_memory(defined, callers)
        if self.on_gpu:
            excluded |= functions_linked_to_launches(module)
        for name, signature in signatures(module).items():
            function = defined[name]
            if name in excluded or SPECIALIZED in function.attributes or not _gains(signature):
                continue
            copy = function.clone()
            names = (f"{name}.disjoint{i or ''}" for i in itertools.count())
            copy.sym_name = StringAttr(next(n for n in names if n not in defined))
            copy.sym_visibility = StringAttr("private")
            copy.attributes[DISJOINT] = UnitAttr()
            if positions := _walked_in_step(function, signature):
                copy.attributes[IN_PLACE] = DenseArrayBase.from_list(i32, positions)
            module.body.block.add_op(copy)
            function.attributes[SPECIALIZED] = SymbolRefAttr(copy.sym_name)
            if not callers[name]:
                function.attributes[OVERLAPPING] = UnitAttr()
                mark_cold(function)


def specialization_of(function: FuncOp, defined: dict[str, FuncOp]) -> FuncOp | None:
    name = function.attributes.get(SPECIALIZED)
    copy = defined.get(name.root_reference.data) if isinstance(name, SymbolRefAttr) else None
    fits = copy is not None and copy.body.blocks and copy.function_type == function.function_type
    return copy if fits else None


def _is_unknown(op: Operation) -> bool:
    if op.regions or isinstance(op, CallOp) or edges_of(op):
        return False
    return own_effects(op) is None or op.has_trait(CallArgument) or handle in op.operand_types


def may_reach_any_memory(defined: dict[str, FuncOp], callers: dict[str, set[str]]) -> set[str]:
    """The functions that use handles or run unknown code, themselves or through a callee."""
    unknown = [
        n for n, f in defined.items() if not f.body.blocks or any(map(_is_unknown, f.walk()))
    ]
    return reachable(unknown, callers)


def _gains(signature: Signature) -> bool:
    buffers = [p for p in signature.parameters if is_buffer(p.type)]
    return any(p.written and (len(buffers) > 1 or is_strided(p.type)) for p in buffers)


def _outermost(op: Operation) -> Operation:
    """The op of the function's own body that holds `op`."""
    while not isinstance(parent := op.parent_op(), FuncOp):
        assert parent is not None
        op = parent
    return op


def _is_plain(access: Access | None) -> bool:
    """Whether it is indexed by counters alone."""
    return access is not None and all(isinstance(i.owner, Block) for i in access.indices)


def _walked_in_step(function: FuncOp, signature: Signature) -> list[int]:
    """The positions of a written argument, and of those that it costs nothing to confuse it with.

    That is a guess, and only speed depends on it: the passes take these arguments to overlap.
    """

    def places(argument: SSAValue) -> dict[Operation, set[tuple[int, ...]]] | None:
        """For each loop nest, the depths of the counters by which it indexes the argument."""
        found: dict[Operation, set[tuple[int, ...]]] = defaultdict(set)
        for op in (
            use.operation for use in argument.uses if not isinstance(use.operation, memref.DimOp)
        ):
            if (access := access_of(op)) is None or not _is_plain(access):
                return None
            found[_outermost(op)].add(tuple(map(_depth, access.indices)))
        return found

    arguments = function.body.blocks[0].args
    for output in (p for p in signature.parameters if p.written and not is_strided(p.type)):
        if not (written := places(arguments[output.position])):
            continue
        alike = (p.position for p in signature.parameters if p.type == output.type)
        group = [
            position
            for position in alike
            if (own := places(arguments[position]))
            and all(len(depths | written.get(nest, set())) == 1 for nest, depths in own.items())
        ]
        if len(group) > 1:
            return group
    return []


def _depth(counter: SSAValue) -> int:
    depth, op = 0, counter.owner.parent_op()
    while op is not None:
        depth, op = depth + 1, op.parent_op()
    return depth
