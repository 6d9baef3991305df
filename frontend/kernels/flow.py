"""Analyses a kernel's syntax tree: what its statements assign and read, and where they may jump.

Branches and loops carry only the variables that are assigned in them and live afterwards.
"""

import ast
from collections.abc import Iterator, Sequence
from functools import lru_cache

Names = frozenset[str]


def _own_nodes(root: ast.AST) -> Iterator[ast.AST]:
    """Yields a tree's nodes, except those in the separate scopes of generators and lambdas."""
    pending = [root]
    while pending:
        node = pending.pop()
        yield node
        if not isinstance(node, ast.GeneratorExp | ast.Lambda):
            pending += ast.iter_child_nodes(node)


@lru_cache(maxsize=1024)
def assigned(*nodes: ast.AST) -> Names:
    """Returns the variables that some statements or targets may assign."""
    names = (x for node in nodes for x in _own_nodes(node) if isinstance(x, ast.Name))
    return frozenset(x.id for x in names if isinstance(x.ctx, ast.Store))


@lru_cache(maxsize=1024)
def read(node: ast.AST) -> Names:
    """Returns the free names that a statement or an expression may read."""
    if isinstance(node, ast.Name):
        return frozenset([node.id] if isinstance(node.ctx, ast.Load) else [])
    names = frozenset[str]().union(*map(read, ast.iter_child_nodes(node)))
    if isinstance(node, ast.GeneratorExp):
        targets = assigned(*(x.target for x in node.generators))
        # The first iterable is evaluated outside the generator's scope.
        return (names - targets) | read(node.generators[0].iter)
    if isinstance(node, ast.Lambda):
        parameters = {x.arg for x in ast.walk(node.args) if isinstance(x, ast.arg)}
        return (names - parameters) | read(node.args)
    return names | assigned(node.target) if isinstance(node, ast.AugAssign) else names


def captured(function: ast.FunctionDef) -> Names:
    """Returns the names that a function's lambdas read, which they may do at any later time."""
    lambdas = (x for x in ast.walk(function) if isinstance(x, ast.Lambda))
    return frozenset[str]().union(*map(read, lambdas))


def jumps_out(body: Sequence[ast.stmt], inner_loop: bool = False) -> bool:
    """Returns whether a loop's body may end that loop. A `break` of an `inner_loop` does not."""
    for node in body:
        if isinstance(node, ast.Return) or (isinstance(node, ast.Break) and not inner_loop):
            return True
        if isinstance(node, ast.If | ast.For | ast.While):
            is_in_a_loop = inner_loop or not isinstance(node, ast.If)
            if jumps_out(node.body, is_in_a_loop) or jumps_out(node.orelse, inner_loop):
                return True
    return False


@lru_cache(maxsize=1024)
def may_jump(node: ast.stmt) -> bool:
    """Returns whether the statements after this one may be skipped."""
    return any(isinstance(x, ast.Break | ast.Continue | ast.Return) for x in ast.walk(node))


def _is_plain_range(node: ast.expr) -> bool:
    """Returns whether a node is a call, such as `range(n - 1)`, that can be evaluated early."""
    return isinstance(node, ast.Call) and len(node.args) <= 2 and all(map(_is_simple, node.args))


def _is_simple(node: ast.expr) -> bool:
    match node:
        case ast.Constant() | ast.Name():
            return True
        case ast.BinOp(op=ast.Add() | ast.Sub() | ast.Mult()):
            return _is_simple(node.left) and _is_simple(node.right)
        case ast.Subscript(
            value=ast.Attribute(value=ast.Name(), attr="shape"), slice=ast.Constant()
        ):
            return True
        case _:
            return False


def always_jumps(body: Sequence[ast.stmt]) -> bool:
    """Returns whether a body ends in `break`, `continue` or `return`."""
    return bool(body) and isinstance(body[-1], ast.Break | ast.Continue | ast.Return)


class Liveness:
    """A backward analysis of which variables may still be read at each point of a function.

    The variables in `always` count as live everywhere.
    """

    def __init__(self, function: ast.FunctionDef, always: Names = frozenset()):
        self.after: dict[ast.stmt, Names] = {}
        """The variables that are live after each statement."""
        self.at_head: dict[ast.stmt, Names] = {}
        """The variables that are live where each loop decides whether to run another iteration."""
        self._targets: list[tuple[Names, Names]] = []
        """The variables that are live after a `break` and a `continue` of each enclosing loop."""
        self._always = always
        self._before(function.body, frozenset())

    def _before(self, body: Sequence[ast.stmt], live: Names) -> Names:
        """Returns the variables that are live before a body, given those that are live after it."""
        for statement in reversed(body):
            self.after[statement] = live | self._always
            live = self._before_one(statement, live | self._always)
        return live

    def _before_one(self, node: ast.stmt, live: Names) -> Names:
        match node:
            case ast.If():
                return (
                    read(node.test)
                    | self._before(node.body, live)
                    | self._before(node.orelse, live)
                )
            case ast.For() | ast.While():
                return self._before_loop(node, live)
            case ast.Break() | ast.Continue():
                after_break, after_continue = self._targets[-1]
                return after_break if isinstance(node, ast.Break) else after_continue
            case ast.Return():
                return read(node)
            case ast.AnnAssign(value=None):
                return live
            case _:
                return (live - assigned(node)) | read(node)

    def _before_loop(self, node: ast.For | ast.While, live: Names) -> Names:
        """Iterates over a loop's body until the set of live variables reaches a fixed point."""
        is_for = isinstance(node, ast.For)
        head = self.at_head.get(node, frozenset()) | self._before(node.orelse, live)
        if not is_for:
            head |= read(node.test)
        while True:
            self._targets.append((live, head))
            needed = self._before(node.body, head)
            self._targets.pop()
            if is_for:
                needed = (needed - assigned(node.target)) | read(node.target)
            if needed <= head:
                self.at_head[node] = head
                return head | read(node.iter) if is_for else head
            head |= needed


def count_rectangular(clauses: Sequence[ast.comprehension]) -> int:
    """Returns how many of a generator's first clauses can be the axes of one reduction.

    They end after a clause with a filter, or before one whose range cannot be evaluated up front.
    """
    for count in range(1, len(clauses)):
        earlier, iterable = clauses[:count], clauses[count].iter
        variables = assigned(*(clause.target for clause in earlier))
        is_independent = _is_plain_range(iterable) and read(iterable).isdisjoint(variables)
        if earlier[-1].ifs or not is_independent:
            return count
    return len(clauses)
