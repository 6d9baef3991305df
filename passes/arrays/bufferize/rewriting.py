"""Carries out a plan: replaces tensors by memrefs, and the ops on them by loops."""

import operator
from collections.abc import Sequence
from functools import reduce

from xdsl.dialects import memref, scf
from xdsl.dialects.builtin import FunctionType, ModuleOp, StringAttr, UnitAttr
from xdsl.dialects.func import FuncOp
from xdsl.ir import Attribute, Operation, SSAValue
from xdsl.rewriter import InsertPoint, Rewriter

from ....dialects import tir
from ....dialects.builder import branch, exprs, extent, values_of
from ....dialects.expr import Expr, emit, inserting, relocating
from ....dialects.tir.constant import constant_int
from ....dialects.types import is_buffer, is_tensor, lanes_of
from ....dialects.upstream.memref import GlobalOp
from ....dialects.upstream.shortcuts import walk
from ...analysis.signatures import is_public, mark_tensors
from ...analysis.structure import ancestors, blocks_of, terminator_of
from ...loops.parallel.overlap import are_disjoint
from ...utils.buffers import extents
from ...utils.building import before, inline
from ...utils.marks import BUFFER_NAME, CHECKED, DISJOINT, UNINITIALIZED
from ...utils.symbols import unused_symbols
from .checks import check_extents, check_reshape
from .emitting import allocate, buffer_type, copy_of, fill, load, store, view
from .plan import Plan

TENSOR_OPS = tuple(tir.FAMILIES[tir.tensors])

_ACCESSES = (tir.TensorLoadOp, tir.TensorStoreOp, tir.TensorPasteOp)


def rewrite(module: ModuleOp, plan: Plan, parts: set[Operation]) -> None:
    """Rewrites a module. `parts` are the computes that write into the pastes that follow them."""
    ops = list(walk(module))
    rewriter = _Rewriter(module, ops, plan, parts)
    for op in filter(_gains_from_disjoint, ops):
        op.attributes[DISJOINT] = UnitAttr()
    for op in plan.dropped:
        Rewriter.erase_op(op)
    for op in ops:
        _retype(op)
    for op in ops:
        if op.parent is not None and op not in parts:
            rewriter.rewrite(op)
    for op in rewriter.impure_branches:
        _replace_by_scf_if(op)


def _gains_from_disjoint(op: Operation) -> bool:
    """Returns whether `op` is a private function with nests, several tensors, and no memref.

    A parameter that it writes owns its buffer, and so is apart from all the others.
    """
    if not isinstance(op, FuncOp) or is_public(op):
        return False
    types = op.function_type.inputs.data
    has_nests = any(isinstance(x, tir.ComputeOp | tir.TensorPasteOp) for x in walk(op))
    return has_nests and sum(map(is_tensor, types)) > 1 and not any(map(is_buffer, types))


def _retype(op: Operation) -> None:
    """Gives the type of a memref to each tensor that an op defines."""
    for value in [*op.results, *(x for block in blocks_of(op) for x in block.args)]:
        if is_tensor(value.type):
            Rewriter.replace_value_with_new_type(value, buffer_type(value.type))
    if isinstance(op, FuncOp):
        if is_public(op):
            mark_tensors(op)
        types = op.function_type.inputs, op.function_type.outputs
        inputs, outputs = ([buffer_type(x) if is_tensor(x) else x for x in y] for y in types)
        op.function_type = FunctionType.from_lists(inputs, outputs)


class _Rewriter:
    """Replaces ops whose tensors already have the types of memrefs."""

    def __init__(self, module: ModuleOp, ops: list[Operation], plan: Plan, parts: set[Operation]):
        self._module, self._plan, self._parts = module, plan, parts
        self._names = {op: op.tensor.name_hint for op in ops if isinstance(op, _ACCESSES)}
        """The name of each access's tensor. Its buffer may have had another tensor's first."""
        self._free_symbols = map(StringAttr, unused_symbols(module, "constant"))
        self._globals: dict[tuple[int, Attribute], GlobalOp] = {}
        self._first_op = module.body.block.first_op
        self.impure_branches: dict[tir.IfThenElseOp, None] = {}
        """The branches that must not write, and whose arms now do."""

    def rewrite(self, op: Operation) -> None:
        copied = self._plan.copied.get(op, ())
        if not copied and not isinstance(op, TENSOR_OPS):
            return
        if copied or not isinstance(op, tir.TensorLoadOp | tir.TensorDimOp):
            around = (x for x in ancestors(op) if isinstance(x, tir.IfThenElseOp))
            self.impure_branches.update(dict.fromkeys(around))
        with before(op):
            for position in copied:
                op.operands[position] = copy_of(op.operands[position])
            if not isinstance(op, TENSOR_OPS):
                return
            new, (old,) = self._replacement(op), op.results
        if new in op.operands or op in self._plan.overwritten:
            old.name_hint = None  # It would pass to a buffer that is not the op's own.
        old.replace_all_uses_with(new)
        for replaced in filter(None, [op, self._part_of(op)]):
            Rewriter.erase_op(replaced)

    def _part_of(self, op: Operation) -> tir.ComputeOp | None:
        """Returns the compute that is to write into the destination of `op`, a paste."""
        part = op.part.owner if isinstance(op, tir.TensorPasteOp) else None
        return part if isinstance(part, tir.ComputeOp) and part in self._parts else None

    def _replacement(self, op: Operation) -> SSAValue:
        match op:
            case tir.ComputeOp():
                return self._compute(op)
            case tir.TensorConstantOp():
                return self._constant(op)
            case tir.TensorEmptyOp():
                check_extents(op.extents)
                return allocate(op.result.type, op.extents, UNINITIALIZED not in op.attributes)
            case tir.TensorDimOp():
                return extent(op.tensor, constant_int(op.axis) or 0).value
            case tir.TensorLoadOp():
                lanes = lanes_of(op.result.type)
                return load(op.tensor, exprs(op.indices), self._marks(op), lanes).value
            case tir.TensorStoreOp():
                store(Expr(op.value), op.tensor, exprs(op.indices), self._marks(op))
                return op.tensor
            case tir.TensorPasteOp():
                self._paste(op)
                return op.tensor
            case tir.TensorReshapeOp():
                if CHECKED not in op.attributes:
                    check_reshape(extents(op.tensor), op.extents)
                return view(op.tensor, op.result.type, op.extents)
            case tir.ToTensorOp():
                return self._snapshot(op)
            case _:
                return op.operands[0]

    def _marks(
        self, op: tir.TensorLoadOp | tir.TensorStoreOp | tir.TensorPasteOp
    ) -> dict[str, Attribute]:
        """Returns the attributes of the load or the store that an op becomes."""
        marks = dict(op.attributes)
        if CHECKED not in marks or self._names[op] not in (None, op.tensor.name_hint):
            marks.setdefault(BUFFER_NAME, StringAttr(self._names[op] or ""))
        return marks

    def _compute(self, op: tir.ComputeOp) -> SSAValue:
        check_extents(op.extents)
        if (reader := self._plan.overwritten.get(op)) is not None:
            buffer = reader.operands[0]
        else:
            buffer = allocate(op.result.type, op.extents, zeroed=False)
            buffer.name_hint = op.result.name_hint
        with fill(exprs(op.extents)) as position:
            store(_element(op, position, buffer, position), buffer, position)
        return buffer

    def _paste(self, op: tir.TensorPasteOp) -> None:
        part = self._part_of(op)
        with inserting(InsertPoint.before(op), (part or op).location):
            if part:
                check_extents(part.extents)
            with fill(exprs(part.extents) if part else extents(op.part)) as position:
                placed = zip(position, op.offsets, op.steps, strict=True)
                target = [_index_in_whole(*axis) for axis in placed]
                x = _element(part, position, op.tensor, target) if part else load(op.part, position)
                with relocating(op.location):
                    store(x, op.tensor, target, self._marks(op))

    def _snapshot(self, op: tir.ToTensorOp) -> SSAValue:
        """Emits a tensor's memref, or a copy if that overlaps one of the buffers to be written."""
        if not (written := self._plan.guarded.get(op)):
            return op.buffer
        is_apart = reduce(operator.and_, (are_disjoint(op.buffer, x) for x in written))
        return branch(is_apart, lambda: Expr(op.buffer), lambda: Expr(copy_of(op.buffer))).value

    def _constant(self, op: tir.TensorConstantOp) -> SSAValue:
        type = op.result.type
        key = id(op.value.data.data), type  # To hash the bytes would take too long.
        if key not in self._globals:
            properties = {
                "sym_name": next(self._free_symbols),
                "sym_visibility": StringAttr("private"),
                "type": type,
                "initial_value": op.value,
                "constant": UnitAttr(),
            }
            self._globals[key] = defined = GlobalOp.create(properties=properties)
            defined.location = op.location
            Rewriter.insert_op(defined, InsertPoint(self._module.body.block, self._first_op))
        return emit(memref.GetGlobalOp(self._globals[key].sym_name.data, type))[0]


def _element(
    op: tir.ComputeOp, position: Sequence[Expr], buffer: SSAValue, target: Sequence[Expr]
) -> Expr:
    """Moves the body of a compute to the insertion point, and returns the element.

    That is to go to `target` in `buffer`, which the body reads nowhere else. Those reads get the
    store's very indices, by which the loop passes know an update.
    """
    for inner in walk(op):
        if isinstance(inner, tir.TensorLoadOp | memref.LoadOp) and inner.operands[0] is buffer:
            inner.operands = [buffer, *values_of(target)]
    return inline(op.body.block, position)[0]


def _index_in_whole(i: Expr, offset: SSAValue, step: SSAValue) -> Expr:
    if constant_int(i.value) == 0:
        return Expr(offset)
    distance = i if constant_int(step) == 1 else i * Expr(step)
    return distance if constant_int(offset) == 0 else Expr(offset) + distance


def _replace_by_scf_if(op: tir.IfThenElseOp) -> None:
    for block in blocks_of(op):
        end = terminator_of(block)
        Rewriter.replace_op(end, new_end := scf.YieldOp(*end.operands))
        new_end.location = end.location
    then, otherwise = map(op.detach_region, op.regions)
    branch = scf.IfOp(op.cond, op.result_types, then, otherwise)
    branch.location = op.location
    Rewriter.replace_op(op, branch)
