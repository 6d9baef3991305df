"""Translates `break`, `continue` and `return` to flags, which the statements after them test.

    if a[i] < 0: continue      =>      if a[i] < 0: left = True
    b[i] = 1                           if not left: b[i] = 1

A function, a loop and one iteration each have a flag, if anything inside may leave them.
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from xdsl.dialects.builtin import i1

from ...dialects.builder import load, store, when
from ...dialects.expr import Expr, const
from ...passes.utils.buffers import zeros
from .scope import Node, Scope, Unsupported, kind_of, op_name

_BUILTINS = {"break_loop": "Break", "continue_loop": "Continue"}

_PARTS = ("body", "then_case", "else_case", "block", "init")
"""The fields in which a statement may hold another."""


def jump_of(node: Node) -> str | None:
    """Returns "Break", "Continue" or "Return" if the statement is such a jump, or else None."""
    if (kind := kind_of(node)) == "Evaluate":
        return _BUILTINS.get(op_name(node.value) or "")
    return kind if kind in ("Break", "Continue", "Return") else None


def jumps_from(scope: Scope, node: Node) -> set[str]:
    """Returns the kinds of jump that may leave a statement."""
    if kind := jump_of(node):
        return {kind}
    if node not in scope.jumps:
        is_sequence = kind_of(node) == "SeqStmt"
        parts = node.seq if is_sequence else [getattr(node, name, None) for name in _PARTS]
        kinds = {kind for part in parts if part is not None for kind in jumps_from(scope, part)}
        scope.jumps[node] = kinds & {"Return"} if kind_of(node) in ("For", "While") else kinds
    return scope.jumps[node]


@contextmanager
def left_by(scope: Scope, jump: str) -> Iterator[None]:
    """Makes that kind of jump go to the end of what is emitted inside."""
    scope.exits.append((jump, zeros(i1, [])))
    yield
    scope.exits.pop()


def has_left(scope: Scope) -> Expr:
    """Emits a test of whether a jump has left the innermost function, loop or iteration."""
    return load(scope.exits[-1][1])


def skipped_after(scope: Scope, statement: Node) -> AbstractContextManager[None]:
    """Makes what is emitted inside run only if `statement` has not jumped past it."""
    if scope.exits and jumps_from(scope, statement):
        return when(~has_left(scope))
    return nullcontext()


def jump(scope: Scope, node: Node) -> None:
    """Emits a jump, by setting the flag of everything that it leaves."""
    kind = jump_of(node)
    for target, flag in reversed(scope.exits):
        store(const(True, i1), flag)
        if target == kind:
            return
    raise Unsupported(node, f"a {str(kind).lower()} that leaves a launch, or has no loop,")
