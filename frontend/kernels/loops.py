"""Emits a loop that carries variables, whose types are found by trying its body."""

from collections.abc import Callable, Sequence
from typing import Any

from xdsl.dialects import scf
from xdsl.dialects.builtin import StringAttr, i1
from xdsl.ir import Block, Region, SSAValue

from ...dialects import tir
from ...dialects.expr import Expr, const, emit
from ...dialects.types import index
from ...passes.utils.marks import REQUESTED
from ..values.building import into
from ..values.iteration import Iteration
from ..values.joins import Form, Several, flatten, form_of, join_named, rebuild, types_of
from ..values.promotion import convert
from .launches import prepare_launch_loop

Step = Callable[[Sequence[Any], Expr | None], Any]
"""Takes the variables' values, and the index if the loop counts."""


class Loop:
    def __init__(
        self, names: Sequence[str], initial: Sequence[Any], forms: Sequence[Form], step: Step
    ):
        self.forms = tuple(forms)
        self._names, self._initial, self._step = names, initial, step

    def _flatten(self, values: Sequence[Any]) -> list[SSAValue]:
        return flatten(values, Several(self.forms))

    def _rebuild(self, values: Sequence[SSAValue]) -> Sequence[Any]:
        return rebuild(Several(self.forms), iter(values))

    def _body(self, counts: bool) -> tuple[Block, list[SSAValue]]:
        """The body without its terminator, and the values for the next trip."""
        while True:
            block = Block(arg_types=[*[index] * counts, *types_of(Several(self.forms))])
            with into(block):
                counter = Expr(block.args[0]) if counts else None
                following = self._step(self._rebuild(block.args[counts:]), counter)
                forms = tuple(map(join_named, self._names, self.forms, map(form_of, following)))
                forms = tuple(map(join_named, self._names, forms, map(form_of, self._initial)))
                if forms == self.forms:
                    return block, self._flatten(following)
            self.forms = forms
            block.drop_all_references()

    def counted(self, over: Iteration) -> Sequence[Any]:
        body, following = self._body(counts=True)
        bounds = over.begin.value, over.end.value
        with into(body):
            emit((scf.YieldOp if following else tir.YieldOp).create(operands=following))
        if following:
            loop = scf.ForOp(*bounds, const(1, index).value, self._flatten(self._initial), body)
        else:
            given = {"kind": None if over.is_a_request else over.kind, "thread": over.thread}
            properties = {key: StringAttr(value) for key, value in given.items() if value}
            loop = tir.ForOp.create(operands=bounds, properties=properties, regions=[Region(body)])
        if isinstance(loop, tir.ForOp) and over.thread:
            prepare_launch_loop(loop)
        elif over.kind and over.is_a_request:
            loop.attributes[REQUESTED] = StringAttr(over.kind)
        return self._rebuild(emit(loop))

    def general(self, over: Iteration | None, goes_on: Step) -> Sequence[Any]:
        """A `while`, or a `for` that may end early."""
        counts = over is not None
        body, following = self._body(counts)
        with into(body):
            emit(scf.YieldOp(*[(Expr(i) + 1).value for i in body.args[:counts]], *following))
        test = Block(arg_types=body.arg_types)
        with into(test):
            cond = goes_on(
                self._rebuild(test.args[counts:]), Expr(test.args[0]) if counts else None
            )
            emit(scf.ConditionOp(convert(cond, i1).value, *test.args))
        initial = [*([over.begin.value] if over else []), *self._flatten(self._initial)]
        return self._rebuild(emit(scf.WhileOp(initial, body.arg_types, [test], [body]))[counts:])
