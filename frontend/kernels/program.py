"""Translates a kernel and those that it calls into one module.

Kernels are monomorphised: each gets a function for each combination of forms that it is called
with.
"""

import ast
import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from types import MethodType
from typing import Any

from xdsl.dialects import func
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block, Operation, Region

from ...dialects.expr import emit
from ..values.building import into
from ..values.errors import Unsupported
from ..values.joins import (
    ConstantForm,
    Form,
    TupleForm,
    flatten,
    form_of,
    join_named,
    rebuild,
    types_of,
)
from ..values.masks import drop_masked_checks, finalise_checks
from .binding import Binder
from .expressions import Evaluator
from .fusing import mark_strict_products
from .outside import Outside
from .results import for_python
from .source import FunctionSource, KernelBase
from .statements import RESULT, Translator


@dataclass
class _Instance:
    """One function of the module."""

    name: str
    fuse_fma: bool | None
    """The kernel's option. A kernel that does not set it inherits False from its caller."""
    is_public: bool
    result: Form | None = None
    """The form of the result. During translation, it is the join of the `return`s so far."""
    assumed: Form | None = None
    """The form that a recursive call took the result to have."""


class Program:
    """A translated kernel, with the kernels that it calls.

    Each function takes its kernel's arguments, and then all the hidden ones of `outside`.
    """

    def __init__(self, kernel: KernelBase, forms: TupleForm, outside: Outside):
        self._instances: dict[tuple[KernelBase, TupleForm, bool | None], _Instance] = {}
        self._functions: list[func.FuncOp] = []
        self._hidden = TupleForm(tuple(outside.hidden.values()))
        self.outside = outside
        self.checked_ops: set[Operation] = set()
        """The ops on Python ints that are checked for overflow."""
        self.result = self._instance(kernel, forms, None).result or ConstantForm(None)
        self.module = ModuleOp(list(reversed(self._functions)))
        self.kernels = list(dict.fromkeys(kernel for kernel, *_ in self._instances))
        """The kernel itself, followed by those that it calls."""
        outside.finish(self.result)

    def _call(
        self, caller: _Instance, kernel: Any, arguments: Sequence[Any], keywords: dict[str, Any]
    ) -> Any:
        """Emits a call of a kernel or of a bound kernel, and returns its result."""
        if type(kernel) is MethodType:
            arguments = self.outside.attribute(kernel, "__self__"), *arguments
            kernel = self.outside.attribute(kernel, "__func__")
        values = Binder(kernel.source.function).in_kernel(self.outside, arguments, keywords)
        forms = TupleForm(tuple(form_of(x, variable=True) for x in values))
        callee = self._instance(kernel, forms, False if caller.fuse_fma is False else None)
        result = callee.assumed = callee.result or ConstantForm(None)
        operands = [*flatten(values, forms), *flatten(self.outside.passed(), self._hidden)]
        return rebuild(result, iter(emit(func.CallOp(callee.name, operands, types_of(result)))))

    def _instance(self, kernel: KernelBase, forms: TupleForm, inherited: bool | None) -> _Instance:
        """Returns the function for a kernel and some forms, and translates it if it is new.

        A recursive kernel is translated again until its result has the form that its calls assumed.
        """
        source, fuse_fma = kernel.source, kernel.options.get("fuse_fma", inherited)
        if (key := (kernel, forms, fuse_fma)) not in self._instances:
            stem, taken = source.function.__name__, {x.name for x in self._instances.values()}
            names = (f"{stem}.{i}" if i else stem for i in itertools.count())
            name = next(name for name in names if name not in taken)
            instance = _Instance(name, fuse_fma, not self._instances)
            visibility = None if instance.is_public else "private"
            self._instances[key] = instance
            with source.visiting(source.tree):
                block = self._body(source, forms, instance)
                while instance.assumed not in (None, instance.result):
                    instance.assumed = None
                    block = self._body(source, forms, instance)
            type = (block.arg_types, types_of(instance.result or ConstantForm(None)))
            self._functions.append(func.FuncOp(instance.name, type, Region(block), visibility))
            self._functions[-1].location = source.position(source.tree).to_attribute()
        return self._instances[key]

    def _body(self, source: FunctionSource, forms: TupleForm, instance: _Instance) -> Block:
        def on_return(value: Any) -> None:
            form = form_of(value, variable=True)
            instance.result = join_named(RESULT, instance.result or form, form)

        declared = source.tree.args
        if declared.vararg or declared.kwarg:
            raise Unsupported("*args or **kwargs")
        block = Block(arg_types=[*types_of(forms), *types_of(self._hidden)])
        evaluator = Evaluator(source, self.outside, partial(self._call, instance))
        values = iter(block.args)
        given, hidden = rebuild(forms, values), rebuild(self._hidden, values)
        with into(block), self.outside.passing(hidden):
            parameters = [*declared.posonlyargs, *declared.args, *declared.kwonlyargs]
            for parameter, value in zip(parameters, given, strict=True):
                evaluator.bind(ast.copy_location(ast.Name(parameter.arg), parameter), value)
            result = Translator(evaluator, on_return).function()
            on_return(result)
            if instance.is_public and instance.assumed is None:
                returned, instance.result = for_python(
                    result, instance.result or ConstantForm(None)
                )
            else:
                returned = flatten(result, instance.result or ConstantForm(None))
            emit(func.ReturnOp(*returned))
        drop_masked_checks(block)
        self.checked_ops |= finalise_checks(block)
        mark_strict_products(block, instance.fuse_fma)
        return block
