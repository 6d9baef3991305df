"""Finishes type conversion: functions, calls, branches and loops pass parts in place of wholes.

    scf.for ... iter_args(%z = %z0) -> complex<f32>
        =>   scf.for ... iter_args(%re = %re0, %im = %im0) -> (f32, f32)

The casts that `parts` and `whole` have left then meet in pairs, and cancel. One that remains stands
beside an op that has no lowering for such a type, and that op is reported.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from xdsl.dialects.builtin import FunctionType, ModuleOp, StringAttr, UnrealizedConversionCastOp
from xdsl.dialects.func import CallOp, FuncOp
from xdsl.ir import Attribute, Block, Operation, SSAValue
from xdsl.rewriter import Rewriter

from ....dialects.builder import exprs
from ....dialects.diagnostics import CompileError, Diagnostic, diagnose
from ....dialects.expr import Expr, emit
from ....dialects.upstream.shortcuts import walk
from ....dialects.upstream.unsupported import why_unsupported
from ...analysis.signatures import callee_of, is_public
from ...utils.building import at_start, before, replace
from ...utils.marks import UNCALLABLE
from .conversion import is_converted, part_types, parts, parts_at_hand, whole

_PASS_VALUES_ON = frozenset(
    f"{dialect}.{name}"
    for dialect, names in {
        "cf": "br cond_br",
        "func": "call func return",
        "scf": "condition execute_region for if while yield",
    }.items()
    for name in names.split()
)


def convert_boundaries(module: ModuleOp) -> bool:
    """Converts each op that passes on a converted type, and returns whether anything changed."""
    changed, casts = False, False
    declared: dict[str, Attribute] = {}
    calls: list[CallOp] = []
    for op in list(walk(module)):
        casts |= type(op) is UnrealizedConversionCastOp
        if op.name not in _PASS_VALUES_ON:
            continue
        for block in (block for region in op.regions for block in region.blocks):
            changed |= _convert_arguments(block)
        if isinstance(op, FuncOp):
            changed |= _convert_signature(op, declared)
        elif any(map(is_converted, (*op.operand_types, *op.result_types))):
            changed = True
            if isinstance(new := _convert(op), CallOp):
                calls.append(new)
    mistakes = [
        diagnose(call, f"passing {declared[name]} to or from a C function is not supported")
        for call in calls
        if (name := callee_of(call)) in declared
    ]
    if changed or casts:
        mistakes += _cancel_casts(module)
    if mistakes:
        raise CompileError(*mistakes)
    return changed


def _leaf_types(types: Sequence[Attribute]) -> Iterator[Attribute]:
    """Yields the types that hold values of `types` in the end: their parts, and those parts'."""
    for type in types:
        inner = part_types(type)
        yield from (type,) if inner is None else _leaf_types(inner)


def _leaves(values: Sequence[SSAValue]) -> Iterator[SSAValue]:
    for value in values:
        if is_converted(value.type):
            yield from _leaves([part.value for part in parts(value)])
        else:
            yield value


def _from_leaves(type: Attribute, leaves: Iterator[Expr]) -> Expr:
    """Emits a value of `type`, from as many of `leaves` as it takes."""
    if (inner := part_types(type)) is None:
        return next(leaves)
    return whole(type, [_from_leaves(part, leaves) for part in inner])


def _convert_arguments(block: Block) -> bool:
    converted = [argument for argument in block.args if is_converted(argument.type)]
    for old in converted:
        leaves = [block.insert_arg(type, old.index) for type in _leaf_types([old.type])]
        for leaf in leaves:
            leaf.name_hint = old.name_hint
        with at_start(block):
            old.replace_all_uses_with(_from_leaves(old.type, iter(exprs(leaves))).value)
        block.erase_arg(old)
    return bool(converted)


def _convert_signature(function: FuncOp, declared: dict[str, Attribute]) -> bool:
    """Converts a function's type. A declaration is erased, and noted in `declared`."""
    inputs, outputs = function.function_type.inputs.data, function.function_type.outputs.data
    if (culprit := next(filter(is_converted, (*inputs, *outputs)), None)) is None:
        return False
    if not function.body.blocks:
        declared[function.sym_name.data] = culprit
        Rewriter.erase_op(function)
        return True
    if is_public(function):
        function.sym_visibility = StringAttr("private")
        function.attributes[UNCALLABLE] = StringAttr(str(culprit))
    function.arg_attrs = function.res_attrs = None
    types = list(_leaf_types(inputs)), list(_leaf_types(outputs))
    function.function_type = FunctionType.from_lists(*types)
    return True


def _convert(op: Any) -> Operation:
    """Replaces an op by one that takes and gives leaves, and returns the new op."""
    with before(op):
        if len(op.successors) == 2:  # A conditional branch records how many operands go each way.
            then, otherwise = list(_leaves(op.then_arguments)), list(_leaves(op.else_arguments))
            new = type(op)(op.cond, op.then_block, then, op.else_block, otherwise)
        else:
            new = op.create(
                operands=list(_leaves(op.operands)),
                result_types=list(_leaf_types(op.result_types)),
                properties={k: v for k, v in op.properties.items() if not k.endswith("_attrs")},
                successors=list(op.successors),
                regions=[op.detach_region(region) for region in op.regions],
            )
        new.attributes = op.attributes
        leaves = iter(exprs(emit(new)))
        results = [_from_leaves(type, leaves) for type in op.result_types]
    replace(op, results)
    return new


def _cancel_casts(module: ModuleOp) -> list[Diagnostic]:
    """Erases the casts, and returns a diagnostic for each op that keeps one from going."""
    casts = [op for op in walk(module) if type(op) is UnrealizedConversionCastOp]
    for cast in casts:  # A definition precedes its uses, so parts of parts are found in turn.
        given = parts_at_hand(cast.operands[0]) if len(cast.operands) == 1 else None
        if given is not None and [x.type for x in given] == list(cast.result_types):
            replace(cast, exprs(given))
    culprits: dict[Operation, Attribute] = {}
    for cast in reversed([cast for cast in casts if cast.parent is not None]):
        if all(result.first_use is None for result in cast.results):
            Rewriter.erase_op(cast)
        elif parts_at_hand(result := cast.results[0]) is not None:
            culprits |= {use.operation: result.type for use in result.uses}
        elif len(cast.operands) == 1 and is_converted((value := cast.operands[0]).type):
            owner = value.owner if isinstance(value.owner, Operation) else value.owner.parent_op()
            culprits[owner or cast] = value.type
    ordered = [op for op in walk(module) if op in culprits] if culprits else []
    return [
        diagnose(op, why_unsupported(op.name) or f"this op is not supported on {culprits[op]}")
        for op in ordered
    ]
