"""Maps Python's syntax to operators, and names the syntax that a kernel refuses."""

import ast
import operator
from collections.abc import Callable
from typing import Any

from ..values.conditions import negation
from ..values.errors import Unsupported
from ..values.operations import are_identical, is_member, operate

_OPERATORS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Invert: operator.invert,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
"""The function of the module `operator` that each of Python's operators calls."""


_WORDS = {
    ast.AsyncFunctionDef: "`async def`",
    ast.ClassDef: "`class`",
    ast.Delete: "`del`",
    ast.Dict: "a dict",
    ast.DictComp: "a dict comprehension",
    ast.FunctionDef: "a nested `def`; make it a kernel of its own",
    ast.ImportFrom: "`import`",
    ast.JoinedStr: "an f-string outside `assert` and `raise`; give `print` the parts",
    ast.ListComp: "a list comprehension",
    ast.MatMult: "the operator `@`",
    ast.NamedExpr: "the operator `:=`",
    ast.Set: "a set",
    ast.SetComp: "a set comprehension",
    ast.Starred: "`*` here",
    ast.TryStar: "`try`",
    ast.YieldFrom: "`yield from`",
}
"""The words for syntax that is refused, where the name of the node's class would not do."""


def unsupported(node: ast.AST) -> Unsupported:
    """Returns the error that refuses a node of the syntax tree."""
    return Unsupported(_WORDS.get(type(node), f"`{type(node).__name__.lower()}`"))


def apply_operator(node: ast.AST, *operands: Any) -> Any:
    """Evaluates the operator that a node such as `ast.Add()` stands for."""
    match node:
        case ast.Is():
            return are_identical(*operands)
        case ast.IsNot():
            return negation(are_identical(*operands))
        case ast.In():
            return is_member(*operands)
        case ast.NotIn():
            return negation(is_member(*operands))
        case _ if type(node) in _OPERATORS:
            return operate(_OPERATORS[type(node)], *operands)
        case _:
            raise unsupported(node)
