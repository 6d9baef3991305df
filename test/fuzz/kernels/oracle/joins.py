"""Finds the expressions that may be a Python int on one path and a NumPy number on another.

The analysis ignores the order of statements, and knows a variable by its name alone, since the
generator never reuses one. So it finds too many, and the model takes them as joins that a kernel
may or may not have. An array or a tuple has the kinds of its elements, and a function those of its
result.
"""

import ast
from collections import defaultdict
from enum import Flag, auto


class Kind(Flag):
    NONE = 0
    BOOL = auto()
    INT = auto()
    FLOAT = auto()
    NUMPY = auto()


_OF_CONSTANTS = {bool: Kind.BOOL, int: Kind.INT, float: Kind.FLOAT}
_GIVE_INTS = {"int", "len", "round", "range", "T.parallel", "T.vectorized", "T.unrolled"}
_GIVE_INTS |= {"math.floor", "math.ceil", "math.trunc", "np.ndindex"}
_GIVE_BOOLS = {"bool", "math.isnan", "math.isinf", "math.isfinite"}
_WHOLE = Kind.BOOL | Kind.INT


def has_joins(source: str) -> bool:
    """Whether any number can come by more than one path."""

    def is_join(node: ast.AST) -> bool:
        match node:
            case (
                ast.If() | ast.For() | ast.While() | ast.IfExp() | ast.BoolOp() | ast.GeneratorExp()
            ):
                return True
            case ast.Call(func=ast.Name("min" | "max")):
                return True
            case ast.Compare():
                return len(node.ops) > 1  # A chain is an `and`.
            case ast.Subscript(value=ast.Name(name)):
                return name.startswith("t")  # A tuple of the kernel's own.
            case _:
                return False

    return any(map(is_join, ast.walk(ast.parse(source))))


def _arithmetic(*operands: Kind) -> Kind:
    kinds = Kind.NONE
    if any(Kind.NUMPY in x for x in operands):
        kinds |= Kind.NUMPY
    if all(x & _WHOLE for x in operands):
        kinds |= Kind.INT
    if all(x & ~Kind.NUMPY for x in operands) and any(Kind.FLOAT in x for x in operands):
        kinds |= Kind.FLOAT
    return kinds


class Kinds:
    def __init__(self, program: ast.Module):
        self._names: dict[str, Kind] = defaultdict(lambda: Kind.NONE)
        self._parameters: dict[str, list[str]] = {}
        nodes = list(ast.walk(program))
        while True:
            before = dict(self._names)
            for node in nodes:
                self._learn(node)
            if before == self._names:
                return

    def may_join(self, node: ast.expr) -> bool:
        return Kind.INT | Kind.NUMPY in self._of(node)

    def may_widen_a_bool(self, node: ast.expr) -> bool:
        """Whether an operator may make a Python int of a bool that is elsewhere a NumPy number."""
        if not isinstance(node, ast.BinOp | ast.UnaryOp) or not self.may_join(node):
            return False
        operands = (x for x in ast.iter_child_nodes(node) if isinstance(x, ast.expr))
        return any(Kind.BOOL | Kind.NUMPY in self._of(x) for x in operands)

    def _learn(self, node: ast.AST) -> None:
        match node:
            case ast.Assign(targets=[ast.Name(name)], value=ast.Lambda() as function):
                self._define(name, function.args, [function.body])
            case ast.FunctionDef():
                results = [x.value for x in ast.walk(node) if isinstance(x, ast.Return) and x.value]
                self._define(node.name, node.args, results)
            case ast.Assign():
                for target in node.targets:
                    self._assign(target, node.value)
            case ast.AugAssign(target=ast.Name(name)):
                self._names[name] |= self._of(ast.BinOp(node.target, node.op, node.value))
            case ast.For() | ast.comprehension():
                self._assign(node.target, node.iter)
            case ast.keyword(arg=str(name)):
                self._names[name] |= self._of(node.value)
            case ast.Call(func=ast.Name(name)):
                for parameter, x in zip(self._parameters.get(name, ()), node.args, strict=False):
                    self._names[parameter] |= self._of(x)

    def _define(self, name: str, declared: ast.arguments, results: list[ast.expr]) -> None:
        self._parameters[name] = [x.arg for x in declared.args]
        self._names[name] |= self._union(results)
        defaults = zip(reversed(declared.args), reversed(declared.defaults), strict=False)
        for parameter, x in (
            *defaults,
            *zip(declared.kwonlyargs, declared.kw_defaults, strict=True),
        ):
            self._names[parameter.arg] |= self._of(x) if x else Kind.NONE

    def _assign(self, target: ast.expr, value: ast.expr) -> None:
        match target, value:
            case (ast.Name(name) | ast.Attribute(attr=name), _):
                self._names[name] |= self._of(value)
            case (ast.Tuple([counter, item]), ast.Call(ast.Name("enumerate"), [items, *_])):
                self._assign(counter, ast.Constant(0))
                self._assign(item, items)
            case (ast.Tuple(), ast.Tuple(parts) | ast.Call(ast.Name("zip"), parts)):
                for pair in zip(target.elts, parts, strict=False):
                    self._assign(*pair)
            case (ast.Tuple(), _):
                for item in target.elts:
                    self._assign(item, value)

    def _union(self, nodes: list[ast.expr]) -> Kind:
        kinds = Kind.NONE
        for node in nodes:
            kinds |= self._of(node)
        return kinds

    def _of(self, node: ast.expr) -> Kind:
        match node:
            case ast.Constant():
                return _OF_CONSTANTS.get(type(node.value), Kind.NONE)
            case ast.Attribute(attr="shape" | "size" | "ndim"):
                return Kind.INT
            case ast.Attribute(value=ast.Name("math")):
                return Kind.FLOAT
            case ast.Attribute(attr="T"):
                return Kind.NUMPY
            case ast.Name(name) | ast.Attribute(attr=name):
                return self._names.get(name, Kind.NONE)
            case ast.Tuple(items) | ast.List(items) | ast.BoolOp(values=items):
                return self._union(items)
            case ast.Subscript(value=inner) | ast.GeneratorExp(elt=inner):
                return self._of(inner)
            case ast.IfExp():
                return self._union([node.body, node.orelse])
            case ast.UnaryOp(op=ast.Not()):
                return Kind.BOOL
            case ast.UnaryOp():
                return _arithmetic(self._of(node.operand))
            case ast.BinOp():
                return _arithmetic(self._of(node.left), self._of(node.right))
            case ast.Compare():
                return Kind.BOOL | (self._union([node.left, *node.comparators]) & Kind.NUMPY)
            case ast.Call():
                return self._of_call(ast.unparse(node.func), node.args)
            case _:
                return Kind.NONE

    def _of_call(self, name: str, arguments: list[ast.expr]) -> Kind:
        if name in _GIVE_INTS:
            return Kind.INT
        if name in _GIVE_BOOLS:
            return Kind.BOOL
        if name == "float" or name.startswith("math."):
            return Kind.FLOAT
        if name in ("min", "max", "reversed", "zip", "enumerate"):
            return self._union(arguments)
        if name in ("abs", "pow", "divmod"):
            return _arithmetic(*map(self._of, arguments))
        if name == "T.sum" and any(isinstance(x, ast.GeneratorExp) for x in arguments):
            return Kind.INT | self._union(arguments)
        return self._names.get(name, Kind.NUMPY)
