"""Copies parts of a loop's body to another place, with whatever they need computed again."""

from collections.abc import Container, Iterable, Mapping

from xdsl.ir import Operation, SSAValue

from ...dialects.expr import Expr
from ..analysis.nests import is_inside
from .building import place


def free_values(op: Operation) -> list[SSAValue]:
    """Returns the values that `op` and the ops inside it use but do not define."""
    if not op.regions:
        return list(op.operands)
    used = dict.fromkeys(x for inner in op.walk() for x in inner.operands)
    return [x for x in used if not is_inside(x, op)]


def free_values_of_all(ops: Iterable[Operation]) -> list[SSAValue]:
    """Returns the free values of each of the ops in turn."""
    return [x for op in ops for x in free_values(op)]


def backward_slice(
    values: Iterable[SSAValue], scope: Operation, given: Container[SSAValue] = ()
) -> list[Operation]:
    """Returns the backward slice of `values`: the ops inside `scope` that compute them.

    Each op comes after those that it needs. The slice stops at the values that are `given`.
    """
    found: dict[Operation, None] = {}
    pending: list[SSAValue | Operation] = list(values)
    while pending:
        if isinstance(item := pending.pop(), Operation):
            found[item] = None
        elif item in given or not is_inside(item, scope):
            continue
        elif isinstance(op := item.owner, Operation) and op not in found:
            pending += [op, *free_values(op)]
    return list(found)


def inputs_of(value: SSAValue, scope: Operation) -> set[SSAValue]:
    """Returns `value`, and all the values that it is computed from inside `scope`."""
    return {value, *(x for op in backward_slice([value], scope) for x in free_values(op))}


class Copier:
    """Emits copies of ops from `scope`, with the `given` values in place of the original ones."""

    def __init__(self, scope: Operation, given: Mapping[SSAValue, Expr]):
        self._scope, self._values = scope, {old: new.value for old, new in given.items()}

    def __getitem__(self, value: SSAValue) -> Expr:
        """Returns the copy of a value, emitting the ops that compute it if they are missing."""
        self._provide([value])
        return Expr(self._values.get(value, value))

    def run(self, ops: Iterable[Operation]) -> None:
        """Emits a copy of each op, after copies of whatever it needs from the scope."""
        for op in ops:
            self._provide(free_values(op))
            place(op.clone(self._values))

    def _provide(self, values: Iterable[SSAValue]) -> None:
        for op in backward_slice(values, self._scope, self._values):
            place(op.clone(self._values))
