"""Which variables a statement assigns, and which are read after it. Only those are carried."""

import ast
from collections.abc import Iterator, Sequence

Names = frozenset[str]

_LOOPS = (ast.For, ast.While)


def _own_nodes(root: ast.AST) -> Iterator[ast.AST]:
    """Leaves out the variables of generators and lambdas, which are not the function's."""
    pending = [root]
    while pending:
        yield (node := pending.pop())
        if not isinstance(node, ast.GeneratorExp | ast.Lambda):
            pending += ast.iter_child_nodes(node)


def assigned(*nodes: ast.AST) -> Names:
    names = (x for node in nodes for x in _own_nodes(node) if isinstance(x, ast.Name))
    return frozenset(x.id for x in names if isinstance(x.ctx, ast.Store))


def read(node: ast.AST) -> Names:
    if isinstance(node, ast.Name):
        return frozenset([node.id] if isinstance(node.ctx, ast.Load) else [])
    names = frozenset[str]().union(*map(read, ast.iter_child_nodes(node)))
    if isinstance(node, ast.GeneratorExp):
        return names - assigned(*(x.target for x in node.generators)) | read(
            node.generators[0].iter
        )
    if isinstance(node, ast.Lambda):
        parameters = {x.arg for x in ast.walk(node.args) if isinstance(x, ast.arg)}
        return names - parameters | read(node.args)
    return names | assigned(node.target) if isinstance(node, ast.AugAssign) else names


def captured(function: ast.FunctionDef) -> Names:
    """What its lambdas read, which they may do at any later time."""
    lambdas = (x for x in ast.walk(function) if isinstance(x, ast.Lambda))
    return frozenset[str]().union(*map(read, lambdas))


def jumps_out(body: Sequence[ast.stmt], inner_loop: bool = False) -> bool:
    """Whether the body of a loop may end that loop."""
    return any(
        isinstance(x, ast.Return)
        or (isinstance(x, ast.Break) and not inner_loop)
        or (isinstance(x, (ast.If, *_LOOPS)) and jumps_out(x.orelse, inner_loop))
        or (
            isinstance(x, (ast.If, *_LOOPS))
            and jumps_out(x.body, inner_loop or isinstance(x, _LOOPS))
        )
        for x in body
    )


def may_jump(node: ast.stmt) -> bool:
    """Whether the statements after this one may be skipped."""
    return any(isinstance(x, ast.Break | ast.Continue | ast.Return) for x in ast.walk(node))


def is_plain_range(node: ast.expr) -> bool:
    """Whether it is a call, such as `range(x.shape[0] - 1)`, that may be evaluated early."""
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
    return bool(body) and isinstance(body[-1], ast.Break | ast.Continue | ast.Return)


class Liveness:
    def __init__(self, function: ast.FunctionDef, always: Names = frozenset()):
        self.after: dict[ast.stmt, Names] = {}
        self.at_head: dict[ast.stmt, Names] = {}
        """For a loop: what is needed just before it decides whether to go round again."""
        self._targets: list[tuple[Names, Names]] = []
        self._always = always
        self._before(function.body, frozenset())

    def _before(self, body: Sequence[ast.stmt], live: Names) -> Names:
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
                return self._targets[-1][isinstance(node, ast.Continue)]
            case ast.Return():
                return read(node)
            case ast.AnnAssign(value=None):
                return live
            case _:
                return live - assigned(node) | read(node)

    def _before_loop(self, node: ast.For | ast.While, live: Names) -> Names:
        is_for = isinstance(node, ast.For)
        head = self.at_head.get(node, frozenset()) | self._before(node.orelse, live)
        head |= frozenset() if is_for else read(node.test)
        while True:
            self._targets.append((live, head))
            needed = self._before(node.body, head)
            self._targets.pop()
            needed = needed - assigned(node.target) | read(node.target) if is_for else needed
            if needed <= head:
                self.at_head[node] = head
                return head | read(node.iter) if is_for else head
            head |= needed
