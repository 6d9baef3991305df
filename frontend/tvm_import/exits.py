"""`break`, `continue` and `return`, as flags that what follows them tests.

    if a[i] < 0: continue      =>      if a[i] < 0: left = True
    b[i] = 1                           if not left: b[i] = 1

A function, a loop and one trip of a loop each have a flag, if anything inside may leave them.
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from xdsl.dialects import memref
from xdsl.dialects.builtin import MemRefType, i1
from xdsl.ir import Attribute, SSAValue

from ...dialects.expr import Expr, const, emit
from ...passes.utils.building import load, store, when
from .scope import Node, Scope, Unsupported, kind_of, op_name

_BUILTINS = {"break_loop": "Break", "continue_loop": "Continue"}

_PARTS = ("body", "then_case", "else_case", "block", "init")


def jump_of(node: Node) -> str | None:
    """The kind of jump that a statement is, if any."""
    if (kind := kind_of(node)) == "Evaluate":
        return _BUILTINS.get(op_name(node.value) or "")
    return kind if kind in ("Break", "Continue", "Return") else None


def jumps_from(node: Node) -> set[str]:
    """The kinds that may leave a statement."""
    if kind := jump_of(node):
        return {kind}
    parts = node.seq if kind_of(node) == "SeqStmt" else (getattr(node, x, None) for x in _PARTS)
    kinds = {kind for part in parts if part is not None for kind in jumps_from(part)}
    return kinds & {"Return"} if kind_of(node) in ("For", "While") else kinds


def new_slot(type: Attribute) -> SSAValue:
    """It starts as zero."""
    return emit(memref.AllocaOp.build(operands=[[], []], result_types=[MemRefType(type, [])]))[0]


@contextmanager
def left_by(scope: Scope, jump: str) -> Iterator[None]:
    """That kind of jump goes to the end of what is emitted inside."""
    scope.exits.append((jump, new_slot(i1)))
    yield
    scope.exits.pop()


def has_left(scope: Scope) -> Expr:
    return load(scope.exits[-1][1], [])


def skipped_after(scope: Scope, statement: Node) -> AbstractContextManager[None]:
    """Emits what runs only if `statement` has not jumped past it."""
    return when(~has_left(scope)) if scope.exits and jumps_from(statement) else nullcontext()


def jump(scope: Scope, node: Node) -> None:
    kind = jump_of(node)
    for target, flag in reversed(scope.exits):
        store(const(True, i1), flag, [])
        if target == kind:
            return
    raise Unsupported(node, f"a {str(kind).lower()} that leaves a launch, or has no loop,")
