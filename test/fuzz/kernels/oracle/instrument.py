"""Rewrites the kernels of a case so that each operation calls the model, whose name is `_`.

    if a + b > 0:   =>   if _.test(_.compare(_.operate(1, "Add", a, b), ("Gt", lambda: 0))):

Statements keep their places, so CPython still runs the loops, the jumps and the calls.
"""

import ast
import copy
import itertools
from dataclasses import dataclass, field
from types import CodeType
from typing import Any, NamedTuple

from ..case import MAIN, Case
from .joins import Kinds


@dataclass
class Instrumented:
    code: CodeType = field(init=False)
    running_sums: dict[int, int] = field(default_factory=dict)
    """For each site that adds to a running sum in a loop, which of its operands is the term."""
    parallel_sums: set[int] = field(default_factory=set)
    """Those of them that are under `T.parallel` or `T.vectorized`."""
    elementwise_sums: set[int] = field(default_factory=set)
    """Those of them that update another element on each trip, as `y[i] += a * x[i]` does."""
    has_uint64: bool = False


def instrument(case: Case) -> Instrumented:
    tree, first = ast.parse(case.source), case.calls[0]
    changes = [change for call in case.calls for change in call.changes]
    memory = [f"{name} = np.array()" for name, _ in first.memory]
    around = ast.parse("\n".join([*changes, *memory, first.expression]))
    result = Instrumented(has_uint64="uint64" in case.source + repr(first))
    rewriter = _Rewriter(Kinds(ast.Module([*tree.body, *around.body], [])), result)
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.FunctionDef) and node.decorator_list:
            node.body = [rewriter.visit(statement) for statement in node.body]
            if node.name == MAIN:
                arguments = (ast.Name(x.arg, ast.Load()) for x in node.args.args)
                node.body.insert(0, ast.Expr(_hook("enter", *arguments)))
    result.code = compile(ast.fix_missing_locations(tree), "<instrumented>", "exec")
    return result


def _hook(name: str, *arguments: Any) -> ast.Call:
    nodes = [x if isinstance(x, ast.AST) else ast.Constant(x) for x in arguments]
    return ast.Call(ast.Attribute(ast.Name("_", ast.Load()), name, ast.Load()), nodes, [])


def _delayed(body: ast.expr) -> ast.Lambda:
    return ast.Lambda(ast.arguments([], [], None, [], [], None, []), body)


def _name(op: ast.AST) -> str:
    return type(op).__name__


def _is_sum(node: ast.AST) -> bool:
    return isinstance(node, ast.BinOp | ast.AugAssign) and isinstance(node.op, ast.Add | ast.Sub)


def _indices(node: ast.expr) -> set[str]:
    if not isinstance(node, ast.Subscript):
        return set()
    parts = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
    return {*map(ast.unparse, parts), *_indices(node.value)}


class _Loop(NamedTuple):
    counter: str
    is_parallel: bool


class _Rewriter(ast.NodeTransformer):
    def __init__(self, kinds: Kinds, result: Instrumented):
        self._kinds, self._result, self._sites = kinds, result, itertools.count()
        self._loops: list[_Loop] = []
        """Those around the node at hand."""
        self._sums: dict[ast.AST, tuple[ast.expr, int]] = {}
        """For each addition to a variable or an element: that, and which operand is the term."""

    def visit(self, node: ast.AST) -> Any:
        can_choose = isinstance(node, ast.IfExp | ast.BoolOp | ast.Call)
        is_read = isinstance(getattr(node, "ctx", None), ast.Load)
        if (can_choose or is_read) and self._kinds.may_join(node):
            return _hook("join", next(self._sites), super().visit(node))
        if isinstance(node, ast.expr) and self._kinds.may_widen_a_bool(node):
            return _hook("join", None, super().visit(node))
        return super().visit(node)

    def _site(self, node: ast.AST) -> int:
        site = next(self._sites)
        if node in self._sums and self._loops:
            total, self._result.running_sums[site] = self._sums[node]
            if any(loop.is_parallel for loop in self._loops):
                self._result.parallel_sums.add(site)
            if {loop.counter for loop in self._loops} <= _indices(total):
                self._result.elementwise_sums.add(site)
        return site

    def _find_terms(self, total: ast.expr, node: ast.expr) -> bool:
        """Returns whether `node` is `total` with terms added, and notes each such addition."""
        if not _is_sum(node):
            return ast.unparse(node) == ast.unparse(total)
        for term, rest in enumerate((node.right, node.left)):
            if self._find_terms(total, rest):
                self._sums[node] = total, term
                return True
        return False

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        self._find_terms(copy.deepcopy(node.targets[0]), node.value)
        return self.generic_visit(node)

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        if _is_sum(node):
            self._sums[node] = node.target, 1
        site, value = self._site(node), self.visit(node.value)
        if isinstance(node.target, ast.Name):
            old = self.visit(ast.Name(node.target.id, ast.Load()))
            return ast.Assign([node.target], _hook("operate", site, _name(node.op), old, value))
        element = self.visit(node.target)
        element.value = _hook("updated", element.value, site, _name(node.op))
        return ast.Assign([element], _delayed(value))

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        container = _hook("indexed", next(self._sites), self.visit(node.value))
        return ast.Subscript(container, self.visit(node.slice), node.ctx)

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if isinstance(node.value, ast.Name) and node.value.id in ("np", "math", "T"):
            return node
        return _hook("attribute", self.visit(node.value), node.attr)

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        operands = self.visit(node.left), self.visit(node.right)
        return _hook("operate", self._site(node), _name(node.op), *operands)

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.AST:
        if isinstance(node.op, ast.USub) and isinstance(node.operand, ast.Constant):
            return _hook("read", node)  # The least int64 is one literal.
        return _hook("operate", self._site(node), _name(node.op), self.visit(node.operand))

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        return _hook("read", node) if type(node.value) is int and node.value >= 2**63 else node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        links = (
            ast.Tuple([ast.Constant(_name(op)), _delayed(self.visit(x))], ast.Load())
            for op, x in zip(node.ops, node.comparators, strict=True)
        )
        return _hook("compare", self.visit(node.left), *links)

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.AST:
        operands = (_delayed(self.visit(x)) for x in node.values)
        return _hook("first_that_is", isinstance(node.op, ast.Or), *operands)

    def visit_IfExp(self, node: ast.IfExp) -> ast.AST:
        arms = (_delayed(self.visit(x)) for x in (node.body, node.orelse))
        return _hook("choose", self.visit(node.test), *arms)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        call = _hook("call", next(self._sites), node.func, *node.args)
        call.keywords = node.keywords
        return call

    def visit_If(self, node: ast.If) -> ast.AST:
        self.generic_visit(node)
        node.test = _hook("test", node.test)
        return node

    def visit_While(self, node: ast.While) -> ast.AST:
        self._loops.append(_Loop("", is_parallel=False))
        self.generic_visit(node)
        self._loops.pop()
        node.test = _hook("test", node.test)
        return node

    def visit_For(self, node: ast.For) -> ast.AST:
        is_parallel = ast.unparse(node.iter).startswith(("T.parallel", "T.vectorized"))
        self._loops.append(_Loop(ast.unparse(node.target), is_parallel))
        self.generic_visit(node)
        self._loops.pop()
        node.iter = _hook("over", node.iter)
        return node

    def visit_comprehension(self, node: ast.comprehension) -> ast.AST:
        self.generic_visit(node)
        node.iter, node.ifs = _hook("over", node.iter), [_hook("test", x) for x in node.ifs]
        return node

    def visit_Assert(self, node: ast.Assert) -> ast.AST:
        failure = ast.Expr(_hook("fail", ast.Name("AssertionError", ast.Load())))
        return ast.If(_hook("test", self.visit(node.test)), [ast.Pass()], [failure])

    def visit_Raise(self, node: ast.Raise) -> ast.AST:
        return ast.Expr(
            _hook("fail", node.exc.func if isinstance(node.exc, ast.Call) else node.exc)
        )

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        return ast.Expr(_hook("use", self.visit(node.value)))  # A statement's error is certain.
