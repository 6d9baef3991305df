"""Calls a function with arrays of any layout, by building it again for each layout that it meets.

Each such build is a *variant*. An array that no variant can take goes through a copy. Both `build`
and `interpret` call their functions in this way.
"""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any, Protocol

from xdsl.dialects.builtin import ModuleOp

from ...compiler.keys import has_users_rules
from ...dialects.abi.signature import Signature
from ...dialects.diagnostics import CompileError
from ...dialects.source import Source
from ...dialects.types import is_buffer, shape_of
from ...support.recursion import raised_recursion_limit
from .arguments import Placed, convert, laid_out
from .layouts import Order, fits, is_addressable, order_of

if TYPE_CHECKING:
    from ...passes.rules.registry import Rules


class Runner(Protocol):
    """Runs one function of a module."""

    signature: Signature

    def run(self, values: Sequence[Any], buffers: Sequence[Placed] = ()) -> Any:
        """Calls the function with what `laid_out` yields.

        A result may be a view of one of the `buffers`.
        """


class Blueprint:
    """What it takes to build a variant later: the program as given, and the rules then in force."""

    def __init__(self, program: Source | ModuleOp):
        with raised_recursion_limit():
            self.program = program if isinstance(program, Source) else program.clone()
        self._users_rules: Rules | None = None
        if has_users_rules():
            from ...passes.rules.registry import rules_in_force

            self._users_rules = rules_in_force()

    def rules(self) -> AbstractContextManager[None]:
        """Returns a context in which the rules are those of the first build."""
        from ...passes.rules.registry import only_built_in_rules, only_rules

        return only_rules(self._users_rules) if self._users_rules else only_built_in_rules()

    def variant(self, name: str, orders: dict[int, Order]) -> ModuleOp | None:
        """Returns the function `name`, with strided parameters for arrays of the given orders.

        The keys of `orders` are positions, and a parameter that cannot be strided is left alone.
        The result is None if none can be, or if the function has state that a second build would
        not share.
        """
        from ...compiler.ir import own_copy
        from ...passes.abi.strided_parameters import StridedParameters, Strides, isolate
        from ...passes.analysis.globals import keeps_state
        from ...passes.analysis.signatures import functions

        with own_copy(self.program) as module:
            isolate(module, name)
            if keeps_state(module):
                return None
            types = functions(module)[name].function_type.inputs.data
            parameters, chosen = StridedParameters(module, name), dict[int, Strides]()
            for position, order in orders.items():
                more = chosen | {position: order.strides(len(shape_of(types[position])))}
                if parameters.can_take(more):
                    chosen = more
            parameters.give(chosen)
            return module if chosen else None


class Variants:
    """A function that takes arrays of any layout. It builds each variant when a call needs it."""

    def __init__(
        self,
        plain: Runner,
        blueprint: Blueprint,
        build: Callable[[ModuleOp, dict[int, Order]], Runner],
        repeats: Callable[[], bool],
    ):
        """`plain` runs the function as it was written.

        `build` takes a variant's IR, and the orders of the arrays that it is wanted for.
        `repeats` builds the program again as it was written, and says whether the code is the same.
        """
        self.plain, self._blueprint, self._build, self._repeats = plain, blueprint, build, repeats
        self._known: dict[tuple[tuple[int, Order], ...], Runner] = {(): plain}

    def __call__(self, *given: Any) -> Any:
        values = convert(self.plain.signature, given)
        runner = self._runner_for(values)
        with laid_out(runner.signature, values) as used:
            buffers = [
                Placed(p.type, given[p.position], values[p.position], used[p.position])
                for p in runner.signature.parameters
                if is_buffer(p.type)
            ]
            return runner.run(used, buffers)

    def _runner_for(self, values: Sequence[Any]) -> Runner:
        misfits = tuple(
            (p.position, order_of(value))
            for p, value in zip(self.plain.signature.parameters, values, strict=True)
            if is_buffer(p.type) and is_addressable(value) and not fits(value, p.type)
        )
        if misfits not in self._known:
            self._known[misfits] = self._variant(dict(misfits))
        return self._known[misfits]

    def _variant(self, orders: dict[int, Order]) -> Runner:
        if (module := self._blueprint.variant(self.plain.signature.name, orders)) is None:
            return self.plain
        try:
            with self._blueprint.rules():
                # A user's rule may read a variable that has changed since the first build.
                if has_users_rules() and not self._repeats():
                    return self.plain
                return self._build(module, orders)
        except CompileError:  # Some op has refused the layout, so the arrays must be copied.
            return self.plain
