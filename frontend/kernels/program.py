"""A kernel and those that it calls, as one module with a function for each use of each."""

import ast
import inspect
import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from xdsl.dialects import func
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block, Region

from ...dialects.expr import emit
from ..building import into
from ..joins import Fixed, Form, Several, flatten, form_of, join_named, rebuild, types_of
from .expressions import Evaluator
from .outside import Outside
from .source import FunctionSource, Unsupported, unsupported
from .statements import RESULT, Translator


class HasSource(Protocol):
    source: FunctionSource


def bind_arguments(
    source: FunctionSource, arguments: Sequence[Any], keywords: dict[str, Any]
) -> tuple[Any, ...]:
    try:
        bound = inspect.signature(source.function, follow_wrapped=False).bind(
            *arguments, **keywords
        )
    except TypeError as error:
        raise TypeError(f"{source.function.__name__}: {error}") from None
    bound.apply_defaults()
    return tuple(bound.arguments.values())


@dataclass
class _Instance:
    name: str
    result: Form | None = None
    """While it is being compiled, what its `return`s have given so far."""
    assumed: Form | None = None
    """What a recursive call took the result to be."""


class Program:
    def __init__(self, source: FunctionSource, forms: Several):
        self._instances: dict[tuple[FunctionSource, Several], _Instance] = {}
        self._functions: list[func.FuncOp] = []
        self.outside = Outside()
        self.result = self._instance(source, forms).result
        self.module = ModuleOp(list(reversed(self._functions)))

    def _call(self, kernel: HasSource, arguments: Sequence[Any], keywords: dict[str, Any]) -> Any:
        values = bind_arguments(kernel.source, arguments, keywords)
        forms = Several(tuple(form_of(x, variable=True) for x in values))
        callee = self._instance(kernel.source, forms)
        result = callee.assumed = callee.result or Fixed(None)
        return rebuild(
            result, iter(emit(func.CallOp(callee.name, flatten(values, forms), types_of(result))))
        )

    def _instance(self, source: FunctionSource, forms: Several) -> _Instance:
        if (source, forms) not in self._instances:
            stem, taken = source.function.__name__, {x.name for x in self._instances.values()}
            names = (f"{stem}.{i}" if i else stem for i in itertools.count())
            instance = _Instance(next(name for name in names if name not in taken))
            visibility = "private" if self._instances else None
            self._instances[source, forms] = instance
            with source.visiting(source.tree):
                block = self._body(source, forms, instance)
                while instance.assumed not in (None, instance.result):
                    instance.assumed = None
                    block = self._body(source, forms, instance)
            type = (block.arg_types, types_of(instance.result or Fixed(None)))
            self._functions.append(func.FuncOp(instance.name, type, Region(block), visibility))
            self._functions[-1].location = source.position(source.tree).to_attribute()
        return self._instances[source, forms]

    def _body(self, source: FunctionSource, forms: Several, instance: _Instance) -> Block:
        def on_return(value: Any) -> None:
            form = form_of(value, variable=True)
            instance.result = join_named(RESULT, instance.result or form, form)

        if not isinstance(source.tree, ast.FunctionDef):
            raise unsupported(source.tree)
        declared = source.tree.args
        if declared.vararg or declared.kwarg:
            raise Unsupported("*args or **kwargs")
        block = Block(arg_types=types_of(forms))
        evaluator = Evaluator(source, self.outside, self._call)
        with into(block):
            parameters = [*declared.posonlyargs, *declared.args, *declared.kwonlyargs]
            for parameter, value in zip(parameters, rebuild(forms, iter(block.args)), strict=True):
                evaluator.bind(ast.copy_location(ast.Name(parameter.arg), parameter), value)
            on_return(result := Translator(evaluator, on_return).function())
            emit(func.ReturnOp(*flatten(result, instance.result or Fixed(None))))
        return block
