"""Evaluates a kernel's expressions. What is known while compiling stays a Python object."""

import ast
from collections import ChainMap
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np

from ...dialects.expr import Expr, require
from .. import calls, intrinsics, views
from ..arrays import Array
from ..building import name_value
from ..iteration import Iteration, iterate
from ..joins import UNBOUND, Maybe
from ..promotion import describe, to_index
from ..reductions import Generator, emit_reduction, filtered
from ..tables import pick
from ..terms import Term
from . import flow, library
from .callees import Inline, checked, stand_in_for
from .eagerness import is_harmless, is_plain_range, is_simple
from .operations import FrozenList, as_condition, either, is_constant, negation, operate
from .outside import Outside
from .source import FunctionSource, Unsupported, is_kernel, unsupported


class Evaluator:
    def __init__(self, source: FunctionSource, outside: Outside, call_kernel: Callable[..., Any]):
        self.source, self.outside, self._call_kernel = source, outside, call_kernel
        self.variables = ChainMap[str, Any]()
        self._enclosed: dict[str, Any] = {}
        """The variables of the lambdas and generators around the expression at hand."""

    def value(self, node: ast.expr) -> Any:
        with self.source.visiting(node):
            return self._value(node)

    def _value(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant():
                return node.value
            case ast.Name():
                return self.read(node.id)
            case ast.Tuple():
                return tuple(self._values(node.elts))
            case ast.List():
                return FrozenList(self._values(node.elts))
            case ast.Attribute():
                return self._attribute(self.value(node.value), node.attr)
            case ast.Subscript():
                return self.item(self.value(node.value), self.value(node.slice))
            case ast.Slice():
                bounds = [x and self.value(x) for x in (node.lower, node.upper, node.step)]
                return slice(*bounds)
            case ast.UnaryOp(op=ast.Not()):
                return negation(self.condition(node.operand))
            case ast.UnaryOp():
                return operate(node.op, self.value(node.operand))
            case ast.BinOp():
                return operate(node.op, self.value(node.left), self.value(node.right))
            case ast.BoolOp():
                return self._short_circuit(node.op, node.values, self.value)
            case ast.Compare():
                return self._compare(self.value(node.left), node.ops, node.comparators)
            case ast.IfExp():
                arms = (lambda x=x: self.value(x) for x in (node.body, node.orelse))
                return either(self.condition(node.test), *arms)
            case ast.Call():
                return self.call(node)
            case ast.GeneratorExp():
                return Generator(lambda kind: self._reduce(kind, node.generators, node.elt))
            case ast.Lambda():
                return self._lambda(node)
            case _:
                raise unsupported(node)

    def _values(self, nodes: Sequence[ast.expr]) -> Iterator[Any]:
        for node in nodes:
            if not isinstance(node, ast.Starred):
                yield self.value(node)
            elif isinstance(items := self.value(node.value), tuple | list):
                yield from items
            else:
                raise Unsupported(f"`*` on {describe(items)}")

    def condition(self, node: ast.expr) -> bool | Expr:
        """Only the truth of `and` and `or` matters here, so their operands need no common type."""
        with self.source.visiting(node):
            if isinstance(node, ast.BoolOp):
                return as_condition(self._short_circuit(node.op, node.values, self.condition))
            return as_condition(self._value(node))

    def read(self, name: str) -> Any:
        if name in self._enclosed:
            return self._enclosed[name]
        if name not in self.variables and name not in self.source.locals:
            outer = self.outside.name(self.source, name)
            if isinstance(outer, Term):
                raise TypeError(
                    f"{name} is an index expression, which only create_func can compile"
                )
            return outer
        value = self.variables.get(name, UNBOUND)
        if value is UNBOUND:
            raise NameError(f"{name} is read before it is assigned")
        if isinstance(value, Maybe):
            require(value.bound, "RuntimeError", f"{name} is read before it is assigned")
            return value.value
        return value

    def bind(self, target: ast.expr, value: Any, enclosed: bool = False) -> None:
        with self.source.visiting(target):
            match target:
                case ast.Name() if isinstance(value, Generator):
                    raise Unsupported("a generator in a variable; write it inside its reduction")
                case ast.Name():
                    (self._enclosed if enclosed else self.variables)[target.id] = value
                    if isinstance(value, Expr | Array):
                        name_value(
                            value.buffer if isinstance(value, Array) else value.value, target.id
                        )
                case ast.Subscript():
                    self.store(self.value(target.value), self.value(target.slice), value)
                case ast.Tuple() | ast.List():
                    for pair in zip(target.elts, _unpack(value, len(target.elts)), strict=True):
                        self.bind(*pair, enclosed)
                case ast.Attribute():
                    raise Unsupported("assignment to an attribute")
                case _:
                    raise unsupported(target)

    @contextmanager
    def inner_scope(self) -> Iterator[None]:
        outer, self.variables = self.variables, self.variables.new_child()
        try:
            yield
        finally:
            self.variables = outer

    @contextmanager
    def _enclosing(self, variables: dict[str, Any]) -> Iterator[None]:
        outer, self._enclosed = self._enclosed, dict(variables)
        try:
            yield
        finally:
            self._enclosed = outer

    def _attribute(self, owner: Any, name: str) -> Any:
        if isinstance(owner, Array) and name in ("shape", "ndim", "size", "dtype"):
            return getattr(owner, name)
        if isinstance(owner, Array) and name in library.METHODS:
            return Inline(checked(name, partial(library.METHODS[name], owner)))
        if isinstance(owner, Expr) and name in ("dtype", "astype"):
            return owner.dtype if name == "dtype" else Inline(lambda t: intrinsics.cast(owner, t))
        if not is_constant(owner):
            raise Unsupported(f"the attribute {name} of {describe(owner)}")
        return self.outside.attribute(owner, name)

    def item(self, container: Any, index: Any) -> Any:
        if isinstance(container, Array):
            return views.load(container, _basic(index))
        if isinstance(container, Expr):
            raise TypeError(f"{describe(container)} cannot be indexed")
        if is_constant(index):
            return self.outside.item(container, index)
        return pick(self.outside.whole(container), index)

    def store(self, container: Any, index: Any, value: Any) -> None:
        if not isinstance(container, Array):
            raise TypeError(
                "a kernel can write only an array that is an argument, or that T.zeros has made; "
                "lists, tuples and arrays from outside are constants"
            )
        views.store(container, _basic(index), value)

    def _short_circuit(
        self, sign: ast.boolop, nodes: Sequence[ast.expr], evaluate: Callable[[ast.expr], Any]
    ) -> Any:
        first = evaluate(nodes[0])
        if len(nodes) == 1:
            return first
        sure = not any(
            isinstance(self.variables.get(x), Maybe) for n in nodes for x in flow.read(n)
        )
        if (
            sure
            and all(map(is_harmless, nodes[1:]))
            and isinstance(first, Expr)
            and first.scalar.is_bool
        ):
            # With no branch, the range analysis and the vectoriser see all of the condition.
            bitwise = ast.BitAnd() if isinstance(sign, ast.And) else ast.BitOr()
            return operate(bitwise, first, self._short_circuit(sign, nodes[1:], evaluate))
        arms = [lambda: self._short_circuit(sign, nodes[1:], evaluate), lambda: first]
        return either(as_condition(first), *(arms if isinstance(sign, ast.And) else arms[::-1]))

    def _compare(self, left: Any, signs: Sequence[ast.cmpop], nodes: Sequence[ast.expr]) -> Any:
        right = self.value(nodes[0])
        holds = operate(signs[0], left, right)
        if len(signs) == 1:
            return holds
        if all(map(is_simple, nodes[1:])):
            return operate(ast.BitAnd(), holds, self._compare(right, signs[1:], nodes[1:]))
        return either(
            as_condition(holds), lambda: self._compare(right, signs[1:], nodes[1:]), lambda: False
        )

    def call(self, node: ast.Call, is_statement: bool = False) -> Any:
        function, first = self.value(node.func), next(iter(node.args), None)
        if function is intrinsics.if_then_else and len(node.args) == 3:
            arms = (lambda x=x: self.value(x) for x in node.args[1:])
            return intrinsics.guarded(self.value(node.args[0]), *arms)
        if (
            function is calls.address_of
            and len(node.args) == 1
            and isinstance(first, ast.Subscript)
        ):
            index = self.value(first.slice)
            return function(
                self.value(first.value), *(index if isinstance(index, tuple) else [index])
            )
        if function is intrinsics.if_then_else or any(x.arg is None for x in node.keywords):
            raise Unsupported("keywords here")
        arguments = tuple(self._values(node.args))
        keywords = {str(x.arg): self.value(x.value) for x in node.keywords}
        if function is calls.call_packed and is_statement:
            keywords.setdefault("dtype", None)
        constant = is_constant((*arguments, *keywords.values()))
        return self._callee(function, constant, ast.unparse(node.func))(*arguments, **keywords)

    def _callee(self, function: Any, on_constants: bool, name: str) -> Callable[..., Any]:
        if is_kernel(function):
            return partial(self._other_kernel, function)
        return stand_in_for(function, on_constants, name)

    def _other_kernel(self, kernel: Any, /, *arguments: Any, **keywords: Any) -> Any:
        if any(isinstance(x, Inline) and x.captures for x in (*arguments, *keywords.values())):
            raise Unsupported("a lambda that reads variables as an argument of another kernel")
        return self._call_kernel(kernel, arguments, keywords)

    def _lambda(self, node: ast.Lambda) -> "Inline":
        names, around = [x.arg for x in node.args.args], dict(self._enclosed)

        def inline(*arguments: Any) -> Any:
            if len(arguments) != len(names):
                raise TypeError(f"this lambda takes {len(names)} arguments, got {len(arguments)}")
            with self._enclosing(around | dict(zip(names, arguments, strict=True))):
                return self.value(node.body)

        free = flow.read(node.body).difference(names)
        return Inline(inline, captures=not free.isdisjoint({*self.source.locals, *around}))

    def iteration(self, node: ast.expr) -> Iteration:
        with self.source.visiting(node):
            return iterate(self._value(node))

    def _reduce(self, kind: str, clauses: Sequence[ast.comprehension], element: ast.expr) -> Any:
        """Clauses share a reduction until one has a filter, or needs an earlier one's variable."""
        if not clauses:
            return self.value(element)
        count = 1
        while (
            count < len(clauses)
            and not clauses[count - 1].ifs
            and is_plain_range(clauses[count].iter)
            and flow.read(clauses[count].iter).isdisjoint(
                flow.assigned(*(x.target for x in clauses[:count]))
            )
        ):
            count += 1

        def kept(tests: Sequence[ast.expr]) -> Any:
            if not tests:
                return self._reduce(kind, clauses[count:], element)
            return filtered(kind, self.condition(tests[0]), lambda: kept(tests[1:]))

        def body(items: Sequence[Any]) -> Any:
            with self._enclosing(self._enclosed):
                for clause, item in zip(clauses, items, strict=False):
                    self.bind(clause.target, item, enclosed=True)
                return kept(clauses[count - 1].ifs)

        return emit_reduction(kind, [self.iteration(x.iter) for x in clauses[:count]], body)


def _basic(index: Any) -> Any:
    """The index of an array, unless it needs NumPy's advanced indexing."""
    for x in index if type(index) is tuple else [index]:
        if x is None or isinstance(x, tuple | list | np.ndarray | Array):
            raise Unsupported(f"{'None' if x is None else 'a list or an array'} as an index")
    return index


def _unpack(value: Any, count: int) -> Sequence[Any]:
    if isinstance(value, Array) and value.ndim:
        length, message = (
            to_index(value.shape[0]),
            f"cannot unpack {{}} values into {count} variables",
        )
        require(length == count, "ValueError", message, length)
        return [value.load(i) for i in range(count)]
    if not isinstance(value, tuple | list | np.ndarray):
        raise TypeError(f"cannot unpack {describe(value)} into {count} variables")
    if len(value) != count:
        raise TypeError(f"cannot unpack {len(value)} values into {count} variables")
    return list(value)
