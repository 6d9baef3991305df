"""Copies parts of a loop's body to another place, with whatever they need computed again."""

from collections.abc import Container, Iterable, Mapping

from xdsl.ir import Operation, SSAValue

from ...dialects.expr import Expr
from ..analysis.nests import is_inside
from .building import place


def free_values(op: Operation) -> list[SSAValue]:
    """What `op` and the ops inside it use, but do not define."""
    if not op.regions:
        return list(op.operands)
    used = dict.fromkeys(x for inner in op.walk() for x in inner.operands)
    return [x for x in used if not is_inside(x, op)]


def needs(ops: Iterable[Operation]) -> list[SSAValue]:
    return [x for op in ops for x in free_values(op)]


def slice_of(
    values: Iterable[SSAValue], scope: Operation, given: Container[SSAValue] = ()
) -> list[Operation]:
    """The ops inside `scope` that compute `values`, each after those that it needs."""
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
    """`value`, and all that it is computed from inside `scope`."""
    return {value, *(x for op in slice_of([value], scope) for x in free_values(op))}


class Copier:
    """Emits ops of `scope` again, with `given` in place of its counters."""

    def __init__(self, scope: Operation, given: Mapping[SSAValue, Expr]):
        self._scope, self._values = scope, {old: new.value for old, new in given.items()}

    def __getitem__(self, value: SSAValue) -> Expr:
        self._provide([value])
        return Expr(self._values.get(value, value))

    def run(self, ops: Iterable[Operation]) -> None:
        for op in ops:
            self._provide(free_values(op))
            place(op.clone(self._values))

    def _provide(self, values: Iterable[SSAValue]) -> None:
        for op in slice_of(values, self._scope, self._values):
            place(op.clone(self._values))
