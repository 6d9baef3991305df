"""Emits a loop that carries variables.

Their forms are found as a fixed point: the body is translated again until it widens none of them.
"""

from collections.abc import Callable, Sequence
from typing import Any

from xdsl.dialects import scf
from xdsl.dialects.builtin import StringAttr, i1
from xdsl.ir import Block, Region, SSAValue

from ...dialects import tir
from ...dialects.expr import Expr, const, emit
from ...dialects.types import index, is_buffer
from ...passes.utils.marks import REQUESTED
from ..values.building import into, name_value
from ..values.iteration import Iteration
from ..values.joins import Form, TupleForm, flatten, form_of, join_named, rebuild, types_of
from ..values.promotion import convert
from .launches import prepare_launch_loop

Step = Callable[[Sequence[Any], Expr | None], Any]
"""A function of the variables' values and of the induction variable, if the loop has one."""


class Loop:
    """A loop under construction. `step` emits its body, and returns the variables' next values."""

    def __init__(
        self, names: Sequence[str], initial: Sequence[Any], forms: Sequence[Form], step: Step
    ):
        self.forms = tuple(forms)
        self._names, self._initial, self._step = names, initial, step

    def _flatten(self, values: Sequence[Any]) -> list[SSAValue]:
        return flatten(values, TupleForm(self.forms))

    def _rebuild(self, values: Sequence[SSAValue]) -> Sequence[Any]:
        return rebuild(TupleForm(self.forms), iter(values))

    def _name(self, carried: Sequence[SSAValue]) -> None:
        """Names the numbers that a body starts with after their variables, for remarks."""
        pairs = zip(self._names, self.forms, strict=True)
        names = [name for name, form in pairs for _ in types_of(form)]
        for name, value in zip(names, carried, strict=True):
            if not is_buffer(value.type):
                name_value(value, name)

    def _body(self, counts: bool) -> tuple[Block, list[SSAValue]]:
        """Returns the body without its terminator, and the values for the next iteration."""
        counter_types = [index] if counts else []
        while True:
            block = Block(arg_types=[*counter_types, *types_of(TupleForm(self.forms))])
            with into(block):
                counter, carried = _split_counter(block.args, counts)
                self._name(carried)
                following = self._step(self._rebuild(carried), counter)
                forms = tuple(map(join_named, self._names, self.forms, map(form_of, following)))
                forms = tuple(map(join_named, self._names, forms, map(form_of, self._initial)))
                if forms == self.forms:
                    return block, self._flatten(following)
            self.forms = forms
            block.drop_all_references()

    def counted(self, over: Iteration) -> Sequence[Any]:
        """Emits a `for` that runs to its end, and returns the variables' final values."""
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
        """Emits a `while`, or a `for` that may end early, and returns the variables' final values.

        `goes_on` emits the test before each iteration.
        """
        counts = over is not None
        body, following = self._body(counts)
        with into(body):
            counter, _ = _split_counter(body.args, counts)
            if counter is not None:
                following.insert(0, (counter + 1).value)
            emit(scf.YieldOp(*following))
        test = Block(arg_types=body.arg_types)
        with into(test):
            counter, carried = _split_counter(test.args, counts)
            cond = goes_on(self._rebuild(carried), counter)
            emit(scf.ConditionOp(convert(cond, i1).value, *test.args))
        initial = self._flatten(self._initial)
        if over is not None:
            initial.insert(0, over.begin.value)
        loop = scf.WhileOp(initial, body.arg_types, [test], [body])
        if over is not None and over.kind == "parallel":  # It is refused, with a warning.
            loop.attributes[REQUESTED] = StringAttr(over.kind)
        _, final = _split_counter(emit(loop), counts)
        return self._rebuild(final)


def _split_counter(
    values: Sequence[SSAValue], counts: bool
) -> tuple[Expr | None, Sequence[SSAValue]]:
    """Separates the induction variable, which comes first if there is one, from the others."""
    if counts:
        return Expr(values[0]), values[1:]
    return None, values
