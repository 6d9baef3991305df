"""Turns a kernel's statements into structured control flow on SSA values.

`break`, `continue` and `return` set flags, which are joined like any other variable. What follows a
statement that may have jumped runs only if it has not.

    if c: break          jumped = broke = c
    f()           =>     if not jumped: f()

A loop is translated again whenever its body shows that a variable needs a wider type, as
`total = 0` does once a float is added to it.
"""

import ast
import builtins
from collections import ChainMap
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

from ...dialects.expr import Expr, emit_assert
from ...dialects.tir.control import ERROR_KINDS
from ..values.conditions import Condition, either, negation
from ..values.constants import is_constant
from ..values.errors import Unsupported
from ..values.joins import (
    UNBOUND,
    UNUSED,
    Absent,
    Form,
    FrozenList,
    MaybeBound,
    TupleForm,
    choose,
    form_of,
    join_named,
)
from ..values.promotion import describe
from . import flow
from .chains import MAX_NESTED_ARMS, first_that_holds
from .expressions import Evaluator
from .loops import Loop
from .messages import Field, raise_error
from .syntax import apply_operator, unsupported

# The control variables, whose names no variable of Python's can have.
JUMPED = "<jumped>"
"""Whether the rest of the loop's body, or of the function, is skipped."""
BROKE = "<broke>"
"""Whether the innermost loop ends after this iteration."""
RETURNED = "<returned>"
"""Whether a `return` has run."""
RESULT = "the result"
"""The value that is returned. Messages call it by this name."""

_CONTROL_VARIABLES = (JUMPED, BROKE, RETURNED, RESULT)
_NO_JUMP = {JUMPED: False, BROKE: False, RETURNED: False}

_EXCEPTIONS = [getattr(builtins, kind) for kind in ERROR_KINDS]

Body = Sequence[ast.stmt]


class Translator:
    """Translates the statements of one function. `on_return` is told each value that it returns."""

    def __init__(self, evaluator: Evaluator, on_return: Callable[[Any], None]):
        self.evaluator, self._on_return = evaluator, on_return
        self._source, tree = evaluator.source, evaluator.source.tree
        self._live = flow.Liveness(tree, always=flow.captured(tree))
        """The liveness of variables, with those that lambdas capture live throughout."""
        self._live_by_name = flow.Liveness(tree)
        """The liveness of variables, by the places where they are named alone."""
        self._forms: dict[tuple[ast.stmt, str], Form] = {}
        """The form that each loop last needed for each variable.

        An inner loop starts from it when the loop around it is translated again.
        """
        self._live_after_a_jump: flow.Names = frozenset()
        """The variables that may be read after a `break` or a `continue` of the loop at hand."""

    @property
    def variables(self) -> ChainMap[str, Any]:
        return self.evaluator.variables

    def function(self) -> Any:
        """Emits the function's body, and returns its result."""
        self.variables.update(_NO_JUMP)
        self._run(self._source.tree.body, frozenset())
        result = self.variables.get(RESULT)
        if not isinstance(result, MaybeBound):
            return None if isinstance(result, Absent) else result
        if result.value is not None:
            emit_assert(
                result.bound, "RuntimeError", "the kernel has ended without returning a value"
            )
        return result.value

    def _run(self, body: Body, live: flow.Names) -> None:
        """Emits some statements.

        `live` holds what may be read after them, wherever they jump to.
        """
        jumping = [position for position, node in enumerate(body) if flow.may_jump(node)]
        # What follows a jump lies one level deeper, so a long body is run in parts, side by side.
        starts = [0, *jumping[MAX_NESTED_ARMS::MAX_NESTED_ARMS]]
        for start, end in zip(starts, [*starts[1:], len(body)], strict=True):
            needed = live if end == len(body) else live | self._live.after[body[end - 1]]
            self._unless_jumped(body[start:end], needed)

    def _unless_jumped(self, body: Body, live: flow.Names) -> None:
        """Emits some statements, under a branch if an earlier one may have jumped."""
        jumped = self.variables[JUMPED]
        if jumped is False:
            self._run_nested(body, live)
        elif isinstance(jumped, Expr) and body:

            def go_on() -> None:
                self.variables.update(_NO_JUMP)
                self._run_nested(body, live)

            arms = [lambda: self.variables.update({JUMPED: True}), go_on]
            self._join(partial(choose, jumped), arms, flow.assigned(*body), live)

    def _run_nested(self, body: Body, live: flow.Names) -> None:
        """Emits some statements, and nests under each one that may jump those that follow it."""
        for position, node in enumerate(body):
            rest = body[position + 1 :]
            with self._source.visiting(node):
                if isinstance(node, ast.If) and flow.always_jumps(node.body):
                    # The rest is the other arm, where the range analysis knows the condition.
                    self._if_statement(node, rest, live)
                    return
                self._statement(node, live)
                if self.variables[JUMPED] is not False:
                    self._unless_jumped(rest, live)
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
                array, index = evaluator.value(target.value), evaluator.value(target.slice)
                old = evaluator.item(array, index)
                new = apply_operator(node.op, old, evaluator.content(node.value))
                evaluator.store(array, index, new)
            case ast.AugAssign():
                old = evaluator.content(node.target)
                if (is_constant(old) and not isinstance(old, Hashable)) or type(old) is FrozenList:
                    raise Unsupported(f"{describe(old)} that changes")
                evaluator.bind(
                    node.target, apply_operator(node.op, old, evaluator.content(node.value))
                )
            case ast.If():
                self._if_statement(node, [], live | self._live.after[node])
            case ast.For() | ast.While():
                self._loop(node, live)
            case ast.Break() | ast.Continue():
                self.variables.update({JUMPED: True, BROKE: isinstance(node, ast.Break)})
            case ast.Return():
                result = None if node.value is None else evaluator.value(node.value)
                self._on_return(result)
                self.variables.update({JUMPED: True, BROKE: True, RETURNED: True, RESULT: result})
            case ast.Assert():
                self._assert(node)
            case ast.Raise(exc=ast.expr() as error, cause=None | ast.Constant(value=None)):
                self._raise(error)
            case _:
                raise unsupported(node)

    def _fields(self, message: ast.expr) -> Iterator[Field]:
        """Evaluates the parts of a message, which may be an f-string."""
        for part in message.values if isinstance(message, ast.JoinedStr) else [message]:
            if not isinstance(part, ast.FormattedValue):
                yield Field(self.evaluator.content(part))
                continue
            pieces = list(self._fields(part.format_spec)) if part.format_spec else []
            if not all(is_constant(piece.value) for piece in pieces):
                raise Unsupported("a format that depends on a run-time value")
            conversion = chr(part.conversion) if part.conversion > 0 else None
            specification = "".join(str(piece.value) for piece in pieces)
            yield Field(self.evaluator.content(part.value), conversion, specification)

    def _assert(self, node: ast.Assert) -> None:
        cond, message = self.evaluator.condition(node.test), node.msg
        if message is None:
            message = ast.copy_location(ast.Constant(f"assert {ast.unparse(node.test)}"), node)

        def fail(unless: Expr | None = None) -> None:
            raise_error("AssertionError", list(self._fields(message)), unless)

        if isinstance(cond, Expr) and isinstance(message, ast.Constant):
            fail(unless=cond)
        else:
            either(cond, lambda: None, fail)

    def _raise(self, error: ast.expr) -> None:
        call = error if isinstance(error, ast.Call) else ast.Call(error, [], [])
        kind = self.evaluator.value(call.func)
        if not any(kind is known for known in _EXCEPTIONS):
            name = ast.unparse(call.func)
            raise Unsupported(f"`raise {name}`; it can raise {', '.join(ERROR_KINDS)}")
        if len(call.args) > 1 or call.keywords:
            raise Unsupported("an exception with several arguments; use one f-string")
        fields = list(self._fields(call.args[0])) if call.args else [Field(kind.__name__)]
        raise_error(kind.__name__, fields)
        self.variables.update(dict.fromkeys(_CONTROL_VARIABLES, UNUSED))

    def _carried_names(self, changed: Iterable[str], live: flow.Names) -> list[str]:
        """Returns the variables that a branch or a loop must carry."""
        return [*sorted(live.intersection(changed)), *_CONTROL_VARIABLES]

    def _current_values(self, names: Sequence[str]) -> tuple[Any, ...]:
        """Returns the values of some variables, with `UNUSED` for those that a jump made dead."""
        jumped = self.variables[JUMPED]
        if jumped is False or isinstance(jumped, Expr):
            needed = names
        elif jumped is UNUSED or self.variables[RETURNED] is True:
            needed = _CONTROL_VARIABLES
        else:
            needed = {*_CONTROL_VARIABLES, *self._live_after_a_jump}
        return tuple(self.variables.get(x, UNBOUND) if x in needed else UNUSED for x in names)

    def _assign(self, changed: Iterable[str], names: Sequence[str], values: Sequence[Any]) -> None:
        """Sets the carried variables, and unbinds those that have changed but are not carried."""
        self.variables.update(
            dict.fromkeys(changed, UNBOUND) | dict(zip(names, values, strict=True))
        )

    def _if_statement(self, node: ast.If, rest: Body, live: flow.Names) -> None:
        """Emits an `if`, and the `rest` that follows it. There is a rest only if its body jumps."""
        chain = [node]
        while len(chain[-1].orelse) == 1 and isinstance(following := chain[-1].orelse[0], ast.If):
            chain.append(following)
        if len(chain) <= MAX_NESTED_ARMS:
            cond = self.evaluator.condition(node.test)
            self._if(cond, node.body, [*node.orelse, *rest], live)
            return
        tests = [partial(self.evaluator.condition, link.test) for link in chain]
        bodies, after = [*(x.body for x in chain), chain[-1].orelse], live | self._live.after[node]

        def select(arms: Sequence[Callable[[], Any]], join: Callable[[Form, Form], Form]) -> Any:
            return first_that_holds(tests, arms, partial(choose, join=join))

        self._join(
            select, [partial(self._run, x, after) for x in bodies], flow.assigned(node), after
        )
        self._unless_jumped(rest, live)

    def _if(self, cond: Condition, then: Body, orelse: Body, live: flow.Names) -> None:
        if isinstance(cond, bool):
            self._run(then if cond else orelse, live)
            return
        arms = [partial(self._run, body, live) for body in (then, orelse)]
        self._join(partial(choose, cond), arms, flow.assigned(*then, *orelse), live)

    def _join(
        self,
        select: Callable[..., Any],
        arms: Sequence[Callable[[], None]],
        changed: flow.Names,
        live: flow.Names,
    ) -> None:
        """Lets `select` choose among the arms, and joins the variables that they have changed."""
        names = self._carried_names(changed, live)

        def state_after(arm: Callable[[], None]) -> tuple[Any, ...]:
            with self.evaluator.inner_scope():
                arm()
                return self._current_values(names)

        def join_each(a: Any, b: Any) -> Form:
            return TupleForm(tuple(map(join_named, names, a.items, b.items)))

        self._assign(changed, names, select([partial(state_after, x) for x in arms], join_each))

    def _loop(self, node: ast.For | ast.While, live: flow.Names) -> None:
        over = self.evaluator.iteration(node.iter) if isinstance(node, ast.For) else None
        live = live | self._live.at_head[node] | self._live.after[node]
        changed = flow.assigned(*node.body, *([node.target] if isinstance(node, ast.For) else []))
        names, ends_early = self._carried_names(changed, live), flow.jumps_out(node.body)
        if over and over.thread:
            # Nothing is carried for a lambda's sake, so it sees only its own iteration's values.
            names = self._carried_names(changed, self._live_by_name.at_head[node])
            _require_independent(names[: -len(_CONTROL_VARIABLES)], ends_early)

        def step(values: Sequence[Any], i: Expr | None) -> tuple[Any, ...]:
            with self.evaluator.inner_scope():
                self._assign(changed, names, values)
                self.variables.update(_NO_JUMP)
                if isinstance(node, ast.For) and over and i is not None:
                    self.evaluator.bind(node.target, over.item(i))
                outer, self._live_after_a_jump = self._live_after_a_jump, live
                self._run(node.body, live)
                state = dict(zip(names, self._current_values(names), strict=True))
                self._live_after_a_jump = outer
                return tuple((state | {JUMPED: False}).values())

        def goes_on(values: Sequence[Any], i: Expr | None) -> Any:
            with self.evaluator.inner_scope():
                self._assign(changed, names, values)
                if isinstance(node, ast.While):
                    test = partial(self.evaluator.condition, node.test)
                    return either(self.variables[BROKE], lambda: False, test)
                assert over and i is not None
                return apply_operator(ast.BitAnd(), negation(self.variables[BROKE]), i < over.end)

        initial = self._current_values(names)
        forms: list[Form] = []
        for name, x in zip(names, initial, strict=True):
            form = form_of(x, variable=name in changed)
            forms.append(join_named(name, form, self._forms.get((node, name), form)))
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
    """Refuses a thread-bound loop whose iterations depend on each other through variables."""
    if ends_early:
        raise Unsupported("`break` or `return` in a thread_binding loop; use `continue`")
    if carried:
        raise TypeError(
            f"{carried[0]} passes from one iteration of this thread_binding loop to the next, "
            "or out of it; store it in an array, or use T.tvm_thread_allreduce"
        )
