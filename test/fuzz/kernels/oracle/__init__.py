"""Says what a kernel may do, by running its text in CPython. It imports nothing of the compiler.

The text runs twice. The plain run is the reference. The other is the `model`: the same text, with
each operation going through a hook that knows where a kernel may depart from CPython. Where the
model meets no such place, the two runs must agree, which checks the model.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from ..case import Call, Case, Module
from ..outcome import Outcome, difference
from . import plain
from .instrument import instrument
from .model import Model
from .record import Plan, Record
from .values import unwrap

_MOST_PLANS = 64


class Oracle:
    def __init__(self, case: Case):
        self._case, self._instrumented = case, instrument(case)
        self._plain = compile(case.source, "<plain>", "exec")
        self._types_seen = defaultdict(lambda: defaultdict(set))
        """For each state of the outside names, the types that each join has had."""

    def _module_before(self, position: int, module: Module) -> Module:
        for call in self._case.calls[: position + 1]:
            module.change(call)
        return module

    def _call(self, position: int) -> Call:
        return self._case.calls[position]

    def in_cpython(self, position: int) -> Outcome:
        """The plain run of a call. It may not end unless the model has called it `is_feasible`."""
        module = self._module_before(position, Module(self._plain, T=plain))
        return module.run(self._call(position))

    def modelled(self, position: int, plan: Plan = Plan()) -> Record:  # noqa: B008
        changes = sum(bool(call.changes) for call in self._case.calls[: position + 1])
        record = Record(plan)
        model = Model(self._instrumented, record, self._types_seen[changes])
        module = self._module_before(position, Module(self._instrumented.code, T=plain, _=model))
        outcome = module.run(self._call(position))
        model.finish()
        record.finish(outcome._replace(result=unwrap(outcome.result, record)))
        return record

    def reference(self, position: int, record: Record) -> Outcome:
        """The outcome that a record stands for. That is CPython's own, wherever it can be."""
        if record.differences or record.unspecified or not record.is_feasible:
            return record.outcome
        outcome = self.in_cpython(position)
        if record.errors:
            # CPython stops at the first error, even if its value is never used.
            assert isinstance(outcome.error, type(record.errors[0])), (outcome, record.errors)
            return record.outcome
        assert not outcome.error, outcome.error
        assert not (departure := difference(record.outcome, outcome)), departure
        return outcome

    def alternatives(self, position: int) -> Iterator[Record]:
        """A run for each way to take or leave the optional differences, the fewest first."""
        plans = [Plan()]
        for plan in plans:
            yield (record := self.modelled(position, plan))
            for option in record.options_left:
                wider = replace(plan, taken=plan.taken | {option})
                if wider not in plans and len(plans) < _MOST_PLANS:
                    plans.append(wider)

    def bounds(self, position: int, record: Record) -> list[Outcome]:
        """The outcomes with each math function at either end of its error bound."""
        plans = (replace(record.plan, error_sign=sign) for sign in (-1, 1))
        return [self.modelled(position, plan).outcome for plan in plans]
