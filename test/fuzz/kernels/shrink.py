"""Cuts a failing case down, with the search of `tir-reduce` and with edits of Python syntax."""

import ast
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from xdsl_tir.tools.reduce.search import Choices, alternatives, minimize

from .case import MAIN, Case

Cut = Callable[[Case], Iterator[Case]]


def shrink(case: Case, still_fails: Callable[[Case], bool]) -> Case:
    cuts: list[Cut] = [_fewer_calls, _fewer_statements, _smaller_expressions, _fewer_parameters]
    cuts += [_fewer_changes, _less_memory]
    reductions = [partial(_choices, cut) for cut in cuts]
    return minimize(case, reductions, lambda x: _is_closed(x) and still_fails(x), key=lambda x: x)


def _choices(cut: Cut, case: Case) -> Choices[Case]:
    return alternatives(list(cut(case)))


def _is_closed(case: Case) -> bool:
    """Whether each of the generator's names that is read is also bound. They end in a digit."""
    nodes = list(ast.walk(ast.parse(case.source)))
    names = [x for x in nodes if isinstance(x, ast.Name) and x.id[-1].isdigit()]
    bound = {x.id for x in names if isinstance(x.ctx, ast.Store)}
    bound |= {x.arg for x in nodes if isinstance(x, ast.arg)}
    bound |= {x.name for x in nodes if isinstance(x, ast.FunctionDef)}
    return {x.id for x in names} <= bound and f"def {MAIN}(" in case.source


def _without(items: tuple, position: int) -> tuple:
    return items[:position] + items[position + 1 :]


def _fewer_calls(case: Case) -> Iterator[Case]:
    if len(case.calls) > 1:
        yield replace(case, calls=case.calls[-1:])
        for position in range(len(case.calls)):
            yield replace(case, calls=_without(case.calls, position))


def _fewer_changes(case: Case) -> Iterator[Case]:
    for number, call in enumerate(case.calls):
        for position in range(len(call.changes)):
            calls = list(case.calls)
            calls[number] = replace(call, changes=_without(call.changes, position))
            yield replace(case, calls=tuple(calls))


def _less_memory(case: Case) -> Iterator[Case]:
    """Drops the memory that no argument is a view of."""
    calls = []
    for call in case.calls:
        used = set(re.findall(r"\w+", call.expression))
        calls.append(replace(call, memory=tuple(x for x in call.memory if x[0] in used)))
    yield replace(case, calls=tuple(calls))


def _fewer_parameters(case: Case) -> Iterator[Case]:
    for position in range(len(case.calls[0].arguments)):
        tree = ast.parse(case.source)
        (main,) = (x for x in ast.walk(tree) if isinstance(x, ast.FunctionDef) and x.name == MAIN)
        del main.args.args[position]
        calls = (replace(x, arguments=_without(x.arguments, position)) for x in case.calls)
        yield Case(case.seed, ast.unparse(tree) + "\n", tuple(calls))


def _edited(
    case: Case, tree: ast.AST, node: ast.AST, field: str, values: Iterator[object]
) -> Iterator[Case]:
    """The case with each of these values in one field of one node."""
    old = getattr(node, field)
    for value in list(values):
        setattr(node, field, value)
        yield replace(case, source=ast.unparse(tree) + "\n")
    setattr(node, field, old)


def _fewer_statements(case: Case) -> Iterator[Case]:
    """Deletes a statement, or puts its body in its place."""

    def shorter(block: list[ast.stmt], may_be_empty: bool) -> Iterator[list[ast.stmt]]:
        for position, statement in reversed(list(enumerate(block))):
            before, after = block[:position], block[position + 1 :]
            if before or after or may_be_empty:
                yield before + after
            if isinstance(statement, ast.If | ast.For | ast.While):
                for inner in filter(None, (statement.body, statement.orelse)):
                    yield before + inner + after
            if isinstance(statement, ast.Assign) and after and isinstance(after[-1], ast.Return):
                yield [*before, ast.Return(statement.value)]

    tree = ast.parse(case.source)
    for node in list(ast.walk(tree)):
        for field in ("body", "orelse"):
            if isinstance(block := getattr(node, field, None), list):
                yield from _edited(case, tree, node, field, shorter(block, field == "orelse"))


def _parts(node: ast.AST) -> Iterator[ast.expr]:
    """What may stand in the place of an expression."""
    match node:
        case ast.BinOp():
            yield from (node.left, node.right)
        case ast.UnaryOp():
            yield node.operand
        case ast.BoolOp():
            yield from node.values
        case ast.Compare():
            yield from (node.left, *node.comparators)
        case ast.IfExp():
            yield from (node.body, node.orelse, node.test)
        case ast.Call():
            yield from node.args
        case ast.Tuple(ctx=ast.Load()):
            yield from node.elts
            for position in range(len(node.elts) if len(node.elts) > 2 else 0):
                yield ast.Tuple(list(_without(tuple(node.elts), position)), ast.Load())
    is_leaf = isinstance(node, ast.Constant | ast.Attribute | ast.Slice | ast.Tuple | ast.Lambda)
    is_written = isinstance(getattr(node, "ctx", None), ast.Store)
    if isinstance(node, ast.expr) and not (is_leaf or is_written):
        yield ast.Constant(1)


def _smaller_expressions(case: Case) -> Iterator[Case]:
    def with_part(items: list[ast.AST]) -> Iterator[list[ast.AST]]:
        for position, item in enumerate(items):
            for part in _parts(item):
                yield [*items[:position], part, *items[position + 1 :]]

    tree = ast.parse(case.source)
    for node in list(ast.walk(tree)):
        for field, value in ast.iter_fields(node):
            is_base = isinstance(node, ast.Attribute | ast.Subscript) and field == "value"
            if field not in ("func", "decorator_list") and not is_base:
                smaller = with_part(value) if isinstance(value, list) else _parts(value)
                yield from _edited(case, tree, node, field, smaller)
