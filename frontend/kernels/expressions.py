"""Evaluates a kernel's expressions, by partial evaluation.

What is known while compiling stays a Python object, and Python itself computes with it. Anything
else emits ops, and is a `RunTimeValue`, or a tuple that holds some.
"""

import ast
import inspect
from collections import ChainMap
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np

from ...dialects.expr import Expr, emit_assert
from ..builtins import calls, intrinsics
from ..builtins.reductions import emit_reduction, filtered
from ..compute.terms import Term
from ..numpy.registry import find_attribute, find_method
from ..values import views
from ..values.arrays import Array
from ..values.building import name_value
from ..values.conditions import Condition, as_condition, either, logical_and, logical_or, negation
from ..values.constants import is_constant
from ..values.errors import Unsupported
from ..values.iteration import Generator, Iteration, iterate
from ..values.joins import UNBOUND, FrozenList, MaybeBound
from ..values.promotion import Choice, describe, to_index
from ..values.tables import is_large_table, pick
from . import flow
from .callees import Inline, call_function
from .chains import MAX_NESTED_ARMS, first_that_holds
from .outside import Outside
from .source import FunctionSource, is_kernel
from .syntax import apply_operator, unsupported


class Evaluator:
    """Evaluates the expressions of one function, and holds its variables."""

    def __init__(self, source: FunctionSource, outside: Outside, call_kernel: Callable[..., Any]):
        self.source, self.outside, self._call_kernel = source, outside, call_kernel
        self.variables = ChainMap[str, Any]()
        self._enclosed: dict[str, Any] = {}
        """The variables of the lambdas and generators around the expression at hand."""

    def value(self, node: ast.expr) -> Any:
        """Evaluates an expression. Of an outside object, this guards only what has been read."""
        with self.source.visiting(node):
            value = self._value(node)
            if _is_iterator(value):
                what = "generator" if isinstance(value, Generator) else "loop's iterator"
                raise Unsupported(f"a {what} in a variable or a tuple; write it where it is used")
            return value

    def content(self, node: ast.expr) -> Any:
        """Evaluates an expression for a use that reads all of its content, and guards that."""
        return self.outside.whole(self.value(node))

    def _iterable_content(self, node: ast.expr) -> Any:
        """Evaluates as `content` does, for a use that can also take a generator or an iterator."""
        with self.source.visiting(node):
            return self.outside.whole(self._value(node))

    def _value(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant(value=complex()):
                raise Unsupported("a complex number")
            case ast.Constant():
                return node.value
            case ast.Name():
                return self.read(node.id)
            case ast.Tuple():
                return tuple(self._values(node.elts, self.value))
            case ast.List():
                return FrozenList(self._values(node.elts, self.value))
            case ast.Attribute():
                return self._attribute(self.value(node.value), node.attr)
            case ast.Subscript():
                return self.item(self.value(node.value), self.value(node.slice))
            case ast.Slice():
                bounds = node.lower, node.upper, node.step
                return slice(*(None if x is None else self.value(x) for x in bounds))
            case ast.UnaryOp(op=ast.Not()):
                return negation(self.condition(node.operand))
            case ast.UnaryOp():
                return apply_operator(node.op, self.content(node.operand))
            case ast.BinOp():
                return apply_operator(node.op, self.content(node.left), self.content(node.right))
            case ast.BoolOp():
                return self._short_circuit(node, self.content)
            case ast.Compare():
                return self._compare(self.value(node.left), node.ops, node.comparators)
            case ast.IfExp():
                return self._conditional(node)
            case ast.Call():
                return self.call(node)
            case ast.GeneratorExp():
                return Generator(lambda kind: self._reduce(kind, node.generators, node.elt))
            case ast.Lambda():
                return self._lambda(node)
            case _:
                raise unsupported(node)

    def _values(
        self, nodes: Sequence[ast.expr], evaluate: Callable[[ast.expr], Any]
    ) -> Iterator[Any]:
        """Evaluates the items of a tuple or the arguments of a call, and expands each `*`."""
        for node in nodes:
            if not isinstance(node, ast.Starred):
                yield evaluate(node)
            elif isinstance(items := self.content(node.value), tuple | list):
                yield from items
            else:
                raise Unsupported(f"`*` on {describe(items)}")

    def condition(self, node: ast.expr) -> Condition:
        """Evaluates an expression's truth, so the sides of `and` and `or` may differ in type."""
        with self.source.visiting(node):
            if isinstance(node, ast.BoolOp):
                return as_condition(self._short_circuit(node, self.condition))
            return as_condition(self.content(node))

    def read(self, name: str) -> Any:
        """Returns the value of a variable or of an outside name."""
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
        if isinstance(value, MaybeBound):
            emit_assert(value.bound, "RuntimeError", f"{name} is read before it is assigned")
            return value.value
        return value

    def bind(self, target: ast.expr, value: Any, enclosed: bool = False) -> None:
        """Assigns a value to a target. An `enclosed` target belongs to a generator."""
        with self.source.visiting(target):
            match target:
                case ast.Name():
                    variables = self._enclosed if enclosed else self.variables
                    variables[target.id] = value
                    if isinstance(value, Array):
                        name_value(value.buffer, target.id)
                    elif isinstance(value, Expr):
                        name_value(value.value, target.id)
                case ast.Subscript():
                    self.store(self.value(target.value), self.value(target.slice), value)
                case ast.Tuple() | ast.List():
                    if starred := [x for x in target.elts if isinstance(x, ast.Starred)]:
                        raise unsupported(starred[0])
                    items = _unpack(self.outside.whole(value), len(target.elts))
                    for pair in zip(target.elts, items, strict=True):
                        self.bind(*pair, enclosed)
                case ast.Attribute():
                    raise Unsupported("assignment to an attribute")
                case _:
                    raise unsupported(target)

    @contextmanager
    def inner_scope(self) -> Iterator[None]:
        """Undoes, at the end of the `with`, the assignments that are made inside it."""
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
        if is_constant(owner):
            return self.outside.attribute(owner, name)
        if method := find_method(owner, name):
            return Inline(method)
        if read := find_attribute(owner, name):
            return read()
        if name in getattr(owner, "_fields", ()):  # It is a named tuple of run-time values.
            return getattr(owner, name)
        raise Unsupported(f"the attribute {name} of {describe(owner)}")

    def item(self, container: Any, index: Any) -> Any:
        """Evaluates `container[index]`."""
        if isinstance(container, Array):
            return views.load(container, _basic_index(index))
        if isinstance(container, Expr | Choice):
            raise TypeError(f"{describe(container)} cannot be indexed")
        if is_constant(index):
            return self.outside.item(container, index)
        if is_large_table(container):
            # `pick` refuses it, and the kernel is then translated again with the table passed in.
            # A guard on its content would copy it for nothing.
            self.outside.note_table(container)
        else:
            self.outside.whole(container)
        return pick(container, index)

    def store(self, container: Any, index: Any, value: Any) -> None:
        """Executes `container[index] = value`."""
        if not isinstance(container, Array):
            raise TypeError(
                "a kernel can write only an array that is an argument, or that T.zeros has made; "
                "lists, tuples and arrays from outside are constants"
            )
        views.store(container, _basic_index(index), self.outside.whole(value))

    def _short_circuit(self, node: ast.BoolOp, evaluate: Callable[[ast.expr], Any]) -> Any:
        combine = logical_and if isinstance(node.op, ast.And) else logical_or
        result = evaluate(node.values[0])
        for operand in node.values[1:]:
            result = combine(result, partial(evaluate, operand))
        return result

    def _compare(self, left: Any, signs: Sequence[ast.cmpop], nodes: Sequence[ast.expr]) -> Any:
        """Evaluates a chain of comparisons, such as `a < b <= c`, whose first operand is `left`."""
        right = self.value(nodes[0])
        if not isinstance(signs[0], ast.Is | ast.IsNot):
            self.outside.whole((left, right))
        holds = apply_operator(signs[0], left, right)
        if len(signs) == 1:
            return holds
        return logical_and(holds, lambda: self._compare(right, signs[1:], nodes[1:]))

    def _conditional(self, node: ast.IfExp) -> Any:
        chain = [node]
        while isinstance(following := chain[-1].orelse, ast.IfExp):
            chain.append(following)
        if len(chain) <= MAX_NESTED_ARMS:
            arms = (partial(self.value, x) for x in (node.body, node.orelse))
            return either(self.condition(node.test), *arms)
        results = [*(link.body for link in chain), following]
        tests = [partial(self.condition, link.test) for link in chain]
        return first_that_holds(tests, [partial(self.value, x) for x in results])

    def call(self, node: ast.Call, is_statement: bool = False) -> Any:
        """Evaluates a call. If it `is_statement`, its result is not needed."""
        function = self.value(node.func)
        # Two functions of `T` are special forms, whose arguments are not evaluated first.
        if function is intrinsics.if_then_else:
            return self._if_then_else(node)
        if function is calls.address_of:
            match node.args:
                case [ast.Subscript() as element]:
                    return self._address_of(element)
        if any(x.arg is None for x in node.keywords):
            raise Unsupported("keywords here")
        is_user_code = is_kernel(function) or isinstance(function, Inline)
        evaluate = self.value if is_user_code else self._iterable_content
        arguments = tuple(self._values(node.args, evaluate))
        keywords = {str(x.arg): evaluate(x.value) for x in node.keywords}
        if is_kernel(function):
            return self._other_kernel(function, *arguments, **keywords)
        if function is calls.call_packed and is_statement:
            keywords.setdefault("dtype", None)
        return call_function(function, ast.unparse(node.func), arguments, keywords)

    def _if_then_else(self, node: ast.Call) -> Any:
        if len(node.args) != 3:
            raise Unsupported("keywords here")
        cond, a, b = node.args
        return intrinsics.guarded(self.value(cond), lambda: self.value(a), lambda: self.value(b))

    def _address_of(self, element: ast.Subscript) -> Any:
        index = self.value(element.slice)
        indices = index if isinstance(index, tuple) else (index,)
        return calls.address_of(self.value(element.value), *indices)

    def _other_kernel(self, kernel: Any, /, *arguments: Any, **keywords: Any) -> Any:
        if any(map(_refers_to_variables, (*arguments, *keywords.values()))):
            raise Unsupported(
                "a lambda that reads variables, or a range, as an argument of another kernel"
            )
        return self._call_kernel(kernel, arguments, keywords)

    def _lambda(self, node: ast.Lambda) -> Inline:
        signature, around = self._signature(node.args), dict(self._enclosed)

        def inline(*arguments: Any, **keywords: Any) -> Any:
            try:
                bound = signature.bind(*arguments, **keywords)
            except TypeError as error:
                raise TypeError(f"this lambda cannot take these arguments: {error}") from None
            bound.apply_defaults()
            with self._enclosing(around | bound.arguments):
                return self.value(node.body)

        free = flow.read(node.body).difference(signature.parameters)
        defaults = tuple(parameter.default for parameter in signature.parameters.values())
        reads_variables = not free.isdisjoint({*self.source.locals, *around})
        return Inline(inline, captures=reads_variables or not is_constant(defaults))

    def _signature(self, declared: ast.arguments) -> inspect.Signature:
        """Returns the signature of a lambda. Its defaults are evaluated where it is written."""
        if declared.kwarg:
            raise Unsupported("**kwargs")
        kinds, positional = inspect.Parameter, [*declared.posonlyargs, *declared.args]
        defaults = {
            **dict(zip(reversed(positional), reversed(declared.defaults), strict=False)),
            **dict(zip(declared.kwonlyargs, declared.kw_defaults, strict=True)),
        }
        groups = {
            kinds.POSITIONAL_ONLY: declared.posonlyargs,
            kinds.POSITIONAL_OR_KEYWORD: declared.args,
            kinds.VAR_POSITIONAL: [declared.vararg] if declared.vararg else [],
            kinds.KEYWORD_ONLY: declared.kwonlyargs,
        }
        parameters: list[inspect.Parameter] = []
        for kind, names in groups.items():
            for name in names:
                given = defaults.get(name)
                default = kinds.empty if given is None else self.value(given)
                parameters.append(inspect.Parameter(name.arg, kind, default=default))
        return inspect.Signature(parameters)

    def iteration(self, node: ast.expr) -> Iteration:
        """Evaluates the iterable of a `for`."""
        with self.source.visiting(node):
            return iterate(self._iterable_content(node))

    def _reduce(self, kind: str, clauses: Sequence[ast.comprehension], element: ast.expr) -> Any:
        """Emits a reduction over a generator expression, given its clauses and its element."""
        if not clauses:
            return self.value(element)
        count = flow.count_rectangular(clauses)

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


def _is_iterator(x: Any) -> bool:
    """Returns whether `x` remembers how much of it has been read, which a kernel cannot track."""
    return isinstance(x, Generator) or (isinstance(x, Iteration) and x.is_an_iterator)


def _refers_to_variables(x: Any) -> bool:
    """Returns whether `x` holds run-time values of this function that a call cannot pass along."""
    if isinstance(x, tuple):
        return any(map(_refers_to_variables, x))
    return isinstance(x, Iteration) or (isinstance(x, Inline) and x.captures)


def _basic_index(index: Any) -> Any:
    """Returns the index of an array, or refuses it if it needs NumPy's advanced indexing."""
    for x in index if type(index) is tuple else [index]:
        if x is None or isinstance(x, tuple | list | np.ndarray | Array):
            raise Unsupported(f"{'None' if x is None else 'a list or an array'} as an index")
    return index


def _unpack(value: Any, count: int) -> Sequence[Any]:
    """Returns the items of a value that is assigned to `count` targets."""
    if isinstance(value, Array) and value.ndim:
        length = to_index(value.shape[0])
        message = f"cannot unpack {{}} values into {count} variables"
        emit_assert(length == count, "ValueError", message, length)
        return [value.load(i) for i in range(count)]
    if not isinstance(value, tuple | list | np.ndarray):
        raise TypeError(f"cannot unpack {describe(value)} into {count} variables")
    if len(value) != count:
        raise TypeError(f"cannot unpack {len(value)} values into {count} variables")
    return list(value)
