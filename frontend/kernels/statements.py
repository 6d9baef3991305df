"""Turns a kernel's statements into structured control flow on SSA values.

`break`, `continue` and `return` set hidden variables, which are joined like any other. What follows
a statement that may have jumped runs only if it has not. A loop is compiled again whenever its body
shows that a variable needs a wider type, as `total = 0` does once a float is added to it.
"""

import ast
from collections import ChainMap
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from xdsl.dialects.builtin import i1

from ...dialects.expr import Expr, const, require
from ...dialects.tir.control import ERROR_KINDS
from ..joins import (
    UNBOUND,
    Form,
    Maybe,
    Several,
    choose,
    form_of,
    join_named,
)
from ..promotion import materialise
from . import flow
from .expressions import Evaluator
from .loops import Loop
from .operations import FrozenList, either, negation, operate
from .source import Unsupported, unsupported

JUMPED, BROKE, RETURNED, RESULT = "<jumped>", "<broke>", "<returned>", "the result"


class Translator:
    def __init__(self, evaluator: Evaluator, on_return: Callable[[Any], None]):
        self.evaluator, self._on_return = evaluator, on_return
        self._source, tree = evaluator.source, evaluator.source.tree
        self._live = flow.Liveness(tree, always=flow.captured(tree))
        self._live_by_name = flow.Liveness(tree)
        self._forms: dict[tuple[ast.stmt, str], Form] = {}

    @property
    def variables(self) -> ChainMap[str, Any]:
        return self.evaluator.variables

    def function(self) -> Any:
        """Emits the body, and gives what it returns."""
        self.variables.update({JUMPED: False, BROKE: False, RETURNED: False})
        self._run(self._source.tree.body, frozenset())
        result = self.variables.get(RESULT)
        if not isinstance(result, Maybe):
            return None if result is UNBOUND else result
        if result.value is not None:
            require(result.bound, "RuntimeError", "the kernel has ended without returning a value")
        return result.value

    def _run(self, body: Sequence[ast.stmt], live: flow.Names) -> None:
        """`live` is what may be read after the body, wherever that jumps to."""
        for position, node in enumerate(body):
            rest = body[position + 1 :]
            with self._source.visiting(node):
                if isinstance(node, ast.If) and flow.always_jumps(node.body):
                    # The rest is the other arm, where the range analysis knows the condition.
                    self._if(
                        self.evaluator.condition(node.test), node.body, [*node.orelse, *rest], live
                    )
                    return
                self._statement(node, live)
                if self.variables[JUMPED] is not False:
                    if rest:
                        self._if(self.variables[JUMPED], [], rest, live)
                    return

    def _statement(self, node: ast.stmt, live: flow.Names) -> None:
        evaluator = self.evaluator
        match node:
            case ast.Expr(value=ast.Call() as call):
                evaluator.call(call, is_statement=True)
            case ast.Expr():
                evaluator.value(node.value)
            case ast.Pass() | ast.AnnAssign(value=None):
                pass
            case ast.Assign():
                value = evaluator.value(node.value)
                for target in node.targets:
                    evaluator.bind(target, value)
            case ast.AnnAssign(value=ast.expr() as value):
                evaluator.bind(node.target, evaluator.value(value))
            case ast.AugAssign(target=ast.Subscript() as target):
                place = evaluator.value(target.value), evaluator.value(target.slice)
                evaluator.store(
                    *place, operate(node.op, evaluator.item(*place), evaluator.value(node.value))
                )
            case ast.AugAssign():
                if isinstance(old := evaluator.value(node.target), FrozenList | list):
                    raise Unsupported("a list that changes")
                evaluator.bind(node.target, operate(node.op, old, evaluator.value(node.value)))
            case ast.If():
                after = live | self._live.after[node]
                self._if(evaluator.condition(node.test), node.body, node.orelse, after)
            case ast.For() | ast.While():
                self._loop(node, live)
            case ast.Break() | ast.Continue():
                self.variables.update({JUMPED: True, BROKE: isinstance(node, ast.Break)})
            case ast.Return():
                self._on_return(result := node.value and evaluator.value(node.value))
                self.variables.update({JUMPED: True, BROKE: True, RETURNED: True, RESULT: result})
            case ast.Assert():
                self._require(
                    evaluator.condition(node.test),
                    "AssertionError",
                    node.msg,
                    f"assert {ast.unparse(node.test)}",
                )
            case ast.Raise(exc=ast.expr() as error):
                self._raise(error)
            case _:
                raise unsupported(node)

    def _require(self, cond: Any, kind: str, message: ast.expr | None, default: str) -> None:
        """The values in an f-string are shown as they are, whatever their format."""
        if cond is True:
            return
        parts = (
            message.values if isinstance(message, ast.JoinedStr) else [message] if message else []
        )

        def fail() -> None:
            shown = [
                self.evaluator.value(x.value if isinstance(x, ast.FormattedValue) else x)
                for x in parts
            ]
            text = "".join(
                "{}" if isinstance(x, Expr) else str(x).replace("{}", "{ }") for x in shown
            )
            values = [x for x in shown if isinstance(x, Expr)]
            require(const(False, i1) if lazy else materialise(cond), kind, text or default, *values)

        if lazy := not all(isinstance(x, ast.Constant) for x in parts):
            either(cond, lambda: None, fail)
        else:
            fail()

    def _raise(self, error: ast.expr) -> None:
        called = isinstance(error, ast.Call)
        kind = getattr(self.evaluator.value(error.func if called else error), "__name__", None)
        if kind not in ERROR_KINDS:
            raise Unsupported(f"`raise {kind}`; it can raise {', '.join(ERROR_KINDS)}")
        self._require(False, kind, error.args[0] if called and error.args else None, kind)

    def _names(self, changed: Iterable[str], live: flow.Names) -> list[str]:
        return [*sorted(live.intersection(changed)), JUMPED, BROKE, RETURNED, RESULT]

    def _current(self, names: Sequence[str]) -> tuple[Any, ...]:
        return tuple(self.variables.get(name, UNBOUND) for name in names)

    def _assign(self, changed: Iterable[str], names: Sequence[str], values: Sequence[Any]) -> None:
        self.variables.update(
            dict.fromkeys(changed, UNBOUND) | dict(zip(names, values, strict=True))
        )

    def _if(
        self, cond: Any, then: Sequence[ast.stmt], orelse: Sequence[ast.stmt], live: flow.Names
    ) -> None:
        if isinstance(cond, bool):
            self._run(then if cond else orelse, live)
            return
        changed = flow.assigned(*then, *orelse)
        names = self._names(changed, live)

        def arm(body: Sequence[ast.stmt]) -> tuple[Any, ...]:
            with self.evaluator.inner_scope():
                self._run(body, live)
                return self._current(names)

        def join_each(a: Any, b: Any) -> Form:
            return Several(tuple(map(join_named, names, a.items, b.items)))

        self._assign(
            changed, names, choose(cond, [lambda: arm(then), lambda: arm(orelse)], join_each)
        )

    def _loop(self, node: ast.For | ast.While, live: flow.Names) -> None:
        over = self.evaluator.iteration(node.iter) if isinstance(node, ast.For) else None
        live = live | self._live.at_head[node] | self._live.after[node]
        changed = flow.assigned(*node.body, *([node.target] if isinstance(node, ast.For) else []))
        names, ends_early = self._names(changed, live), flow.jumps_out(node.body)
        if over and over.thread:
            # Nothing is carried for a lambda's sake, so it sees only its own iteration's values.
            names = self._names(changed, self._live_by_name.at_head[node])
            _require_independent(names[:-4], ends_early)

        def step(values: Sequence[Any], i: Expr | None) -> tuple[Any, ...]:
            with self.evaluator.inner_scope():
                self._assign(changed, names, values)
                self.variables.update({JUMPED: False, BROKE: False, RETURNED: False})
                if isinstance(node, ast.For) and over and i is not None:
                    self.evaluator.bind(node.target, over.item(i))
                self._run(node.body, live)
                self.variables[JUMPED] = False
                return self._current(names)

        def goes_on(values: Sequence[Any], i: Expr | None) -> Any:
            with self.evaluator.inner_scope():
                self._assign(changed, names, values)
                if isinstance(node, ast.While):
                    test = partial(self.evaluator.condition, node.test)
                    return either(self.variables[BROKE], lambda: False, test)
                assert over and i is not None
                return operate(ast.BitAnd(), negation(self.variables[BROKE]), i < over.end)

        initial = self._current(names)
        forms = [
            join_named(name, form, self._forms.get((node, name), form))
            for name, x in zip(names, initial, strict=True)
            for form in [form_of(x, variable=name in changed)]
        ]
        loop = Loop(names, initial, forms, step)
        final = loop.counted(over) if over and not ends_early else loop.general(over, goes_on)
        self._forms.update(
            {(node, name): form for name, form in zip(names, loop.forms, strict=True)}
        )
        self._assign(changed, names, final)
        broke, returned = self.variables[BROKE], self.variables[RETURNED]
        self.variables.update({JUMPED: returned, BROKE: returned})
        if node.orelse:
            self._if(negation(broke), node.orelse, [], live)


def _require_independent(carried: Sequence[str], ends_early: bool) -> None:
    if ends_early:
        raise Unsupported("`break` or `return` in a thread_binding loop; use `continue`")
    if carried:
        raise TypeError(
            f"{carried[0]} passes from one iteration of this thread_binding loop to the next, "
            "or out of it; store it in an array, or use T.tvm_thread_allreduce"
        )
